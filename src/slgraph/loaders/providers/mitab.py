"""PSI-MITAB 2.5 to 2.7. Providers word the header differently, so columns go by position."""

import pandas as pd

from slgraph.loaders.load import Load
from slgraph.loaders.relations import EXPERIMENTAL
from slgraph.loaders.streams import Dialect

COLUMNS = {
    "ids_a": 1, "ids_b": 2, "others_a": 3, "others_b": 4, "aliases_a": 5, "aliases_b": 6, "papers": 9,
    "taxon_a": 10, "taxon_b": 11, "type": 12, "negative": 36,
}  # fmt: skip
GENE_ID = r"(?:uniprotkb|flybase|wormbase|sgd|entrez gene/locuslink|ensembl):\"?([\w.-]+)"
GENE_NAME = r":\"*([^|\"]+?)\"*\((?:gene name|public_name)\)"
GENETIC = "genetic|synthetic|suppress|epistas|phenotyp|enhancement"


def read(load: Load) -> None:
    for rows in load.stream(COLUMNS, Dialect(comments=("#", '"#', "ID interactor", "ID(s)"), empty="-", width=15)):
        rows = load.keep(rows, rows["negative"].str.lower() != "true", "denying the interaction", "ids_a")
        rows = load.keep(rows, (rows["ids_a"] != "") & (rows["ids_b"] != ""), "with one participant", "ids_a")
        rows = rows.assign(**{f"taxon_{side}": _first(rows[f"taxon_{side}"], r"taxid:(-?\d+)") for side in "ab"})
        rows = load.own_species(rows, "taxon_a", "taxon_b")
        for side in "ab":
            rows = rows.assign(
                **{
                    f"id_{side}": _first(rows[f"ids_{side}"], GENE_ID),
                    f"other_{side}": _first(rows[f"others_{side}"], GENE_ID),
                    f"name_{side}": _first(rows[f"aliases_{side}"], GENE_NAME),
                }
            )
        rows = load.pairs(rows, ["id_a", "other_a", "name_a"], ["id_b", "other_b", "name_b"], proteins=True)
        papers = rows["papers"].str.findall(r"pubmed:(\d+)").str.join("|").astype("str")
        system = _first(rows["type"], r"\((.*?)\)\"?(?:\||$)")
        rows = rows.assign(
            papers=papers.str.replace(r"(\d+)", r"PMID:\1", regex=True), system=system, systems=system,
            evidence=EXPERIMENTAL,
        )  # fmt: skip
        genetic, lethal = (system.str.contains(words).to_numpy(bool) for words in (GENETIC, "synthetic lethal"))
        load.add("physical", "INTERACTS_WITH", rows[~genetic], "systems", "papers")
        load.add("sl", "SYNTHETIC_LETHAL", rows[lethal], "evidence", "papers")
        load.add("genetic", "GENETIC_INTERACTION", rows[genetic & ~lethal], "system", "papers")


def _first(cells: pd.Series, pattern: str) -> pd.Series:
    return cells.str.extract(pattern)[0].fillna("").astype("str")
