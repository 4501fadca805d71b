"""Turn the rows of any gene table into genes, names and proteins."""

import pandas as pd

from slgraph.core.names import ACCESSION
from slgraph.loaders.load import Load
from slgraph.loaders.merging import joined

NAME_COLUMNS = ("ids", "previous", "aliases")
PLACE_COLUMNS = ("chromosome", "start", "cytoband")


def add_genes(load: Load, rows: pd.DataFrame) -> None:
    """`rows` has `id`, `symbol` and `kind`; it may have names (joined by "|"), a place and a `description`.

    An organism's first gene table sets its genes and their current symbols. A later table adds its names
    to those genes, and adds only the genes that no id connects with them.
    """
    rows = rows.assign(**{name: "" for name in (*NAME_COLUMNS, "description") if name not in rows})
    rows = load.keep(rows, ~rows["id"].str.fullmatch(r"([^:]*:)?"), "with no gene id", "symbol")
    own_ids = rows["id"].str.replace(r"^(?!HGNC:)[^:]+:", "", regex=True) if len(rows) else rows["id"]
    rows = rows.assign(
        source=rows["id"],
        symbol=rows["symbol"].where(rows["symbol"] != "", own_ids.array),
        ids=joined(own_ids, rows["ids"]),
    )
    is_first = load.organism.name not in load.known.organisms
    new = rows
    if not is_first:
        rows, new = _attach(load, rows)
    load.declare(
        "Gene", new["source"], name=new["symbol"], symbol=new["symbol"], organism=load.organism.name,
        kind=new["kind"], description=new["description"],
    )  # fmt: skip
    place = [column for column in PLACE_COLUMNS if column in rows]
    load.describe("genes" if is_first else "names", rows, *NAME_COLUMNS, *place)
    if "proteins" in rows:
        add_proteins(load, rows)


def add_proteins(load: Load, rows: pd.DataFrame) -> None:
    """Link each gene in `source` to the UniProt accessions in `proteins`, and let those resolve to it."""
    links = rows[["source"]].assign(accession=rows["proteins"].str.split("|")).explode("accession")
    links["accession"] = links["accession"].astype("str").str.strip()
    links = links[links["accession"].str.fullmatch(ACCESSION).to_numpy()]
    links = links.assign(target="UniProtKB:" + links["accession"], ids=links["accession"])
    load.declare("Protein", links["target"], name=links["accession"])
    load.add("proteins", "ENCODES", links)
    load.describe("names" if load.organism.name in load.known.organisms else "genes", links, "ids")


def _attach(load: Load, rows: pd.DataFrame) -> tuple[pd.DataFrame, pd.DataFrame]:
    resolver = load.resolver
    sources, kept_ids = [], []
    for gene, ids in zip(rows["id"], rows["ids"], strict=True):
        owners = {name: resolver.by_id(name) for name in (gene, *ids.split("|"))}
        source = next((found[0] for found in owners.values() if len(found) == 1), gene)
        sources.append(source)
        # An id that the first table gives to another gene stays with that gene.
        kept_ids.append("|".join(name for name, found in owners.items() if not found or source in found))
    rows = rows.assign(source=sources, ids=kept_ids, previous=joined(rows["symbol"], rows["previous"]))
    new = rows[~rows["source"].isin(resolver.symbols)]
    taken = new["symbol"].isin(resolver.symbols.values())
    return rows, new.assign(symbol=new["symbol"].mask(taken, new["source"].array))
