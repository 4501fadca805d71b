"""Facts that several formats state, each turned into nodes and relationships in one place."""

from collections.abc import Sequence
from typing import Literal

import numpy as np
import pandas as pd

from slgraph.core.errors import InputError
from slgraph.core.organisms import ANY_ORGANISM
from slgraph.loaders.load import Load

SetKind = Literal["complexes", "pathways", "sets", "coessential"]
SET_LABELS = {"complexes": "Complex", "pathways": "Pathway", "sets": "GeneSet", "coessential": "GeneSet"}
EXPERIMENTAL, TEXT_MINING, PREDICTED = "experimental", "text mining", "predicted"


def add_members(load: Load, rows: pd.DataFrame, kind: SetKind, prefix: str | None = None) -> None:
    """`source` is a member of `set`, which is called `name`. Without `prefix`, ids are this dataset's own."""
    rows = load.keep(rows, rows["set"] != "", "in no set", "source")
    rows = rows.assign(target=f"{prefix or load.name}:" + rows["set"])
    names = rows["name"].where(rows["name"] != "", rows["set"].array).str.replace(r"</?\w+>", "", regex=True)
    load.declare(SET_LABELS[kind], rows["target"], name=names)
    load.add(kind, "MEMBER_OF", rows)


def add_annotations(load: Load, rows: pd.DataFrame, *gene_columns: str) -> None:
    """Rows with `term`, `evidence` and `qualifier`."""
    denied = rows["qualifier"].str.contains(r"(?i)(?:^|[| ])NOT(?:$|[| ])")
    rows = load.keep(rows, ~denied, "denying the annotation (NOT)", "term")
    rows = load.keep(rows, rows["evidence"] != "ND", "saying that nothing is known (ND)", "term")
    rows = rows.assign(target=rows["term"].map(load.known.go_terms()).astype("str"))
    rows = load.keep(rows, rows["target"].notna(), "with a term that the loaded ontology lacks", "term")
    rows = load.keep(rows, rows["target"] != "", "with an obsolete term that has no replacement", "term")
    load.add("annotations", "ANNOTATED_TO", load.genes(rows, "source", *gene_columns, proteins=True), "evidence")


def add_domains(load: Load, rows: pd.DataFrame) -> None:
    """`source` has `domain`, a Pfam accession, which may be called `name`."""
    rows = rows.assign(target=_domain_ids(rows["domain"]))
    load.declare("Domain", rows["target"], name=rows.get("name", ""))
    load.add("domains", "HAS_DOMAIN", rows)


def add_domain_pairs(load: Load, rows: pd.DataFrame) -> None:
    rows = load.keep(rows, (rows["a"] != "") & (rows["b"] != ""), "with one domain only", "a")
    rows = rows.assign(source=_domain_ids(rows["a"]), target=_domain_ids(rows["b"]))
    load.declare("Domain", pd.concat([rows["source"], rows["target"]]))
    load.add("domain-pairs", "BINDS", rows, about=ANY_ORGANISM)


def add_purifications(load: Load, rows: pd.DataFrame) -> None:
    """In `purification`, the bait `source` brought down the prey `target`."""
    ids = f"{load.name}:" + rows["purification"]
    load.declare("Purification", ids, name=rows["source"].map(load.resolver.symbols) + " pull-down")
    load.add("purifications", "BAIT", pd.DataFrame({"source": ids, "target": rows["source"]}))
    preys = pd.DataFrame({"source": ids, "target": rows["target"]})
    load.add("purifications", "PREY", preys[(rows["source"] != rows["target"]).to_numpy()])


def add_phenotype(load: Load, rows: pd.DataFrame, phenotype: str) -> None:
    """`source` has the phenotype, or was tested and lacks it, as `value` says."""
    rows = rows.assign(target=f"phenotype:{load.organism.name}:{phenotype}")
    load.declare("Phenotype", rows["target"].head(1), name=phenotype, organism=load.organism.name)
    load.add(f"phenotype {phenotype}", "HAS_PHENOTYPE", rows, "value")


def add_drivers(load: Load, rows: pd.DataFrame) -> None:
    """`source` drives `cancer_type`, in the `role` that the provider's wording gives."""
    names = rows["cancer_type"].where(rows["cancer_type"] != "", "cancer")
    role = rows["role"].str.lower()
    loss = np.where(role.str.contains("lof|tsg|suppressor"), "tumour suppressor", "")
    gain = np.where(role.str.contains(r"\bact\b|\bog\b|oncogene"), "oncogene", "")
    roles = pd.array(np.char.add(np.char.add(loss, "|"), gain), dtype="str")
    rows = rows.assign(target="cancer:" + names.str.lower(), roles=roles)
    load.declare("CancerType", rows["target"], name=names)
    load.add("drivers", "DRIVER_OF", rows, "roles")


def add_drug_targets(load: Load, rows: pd.DataFrame, *properties: str) -> None:
    """`drug` acts on the gene `target` by `mechanisms`. Not every interaction is an inhibition."""
    rows = load.keep(rows, rows["drug"] != "", "with no drug name", "target")
    inhibits = rows["mechanisms"].str.contains("(?i)inhibit|antagonist|blocker|inverse agonist|degrader|negative")
    rows = rows.assign(source="drug:" + rows["drug"].str.lower(), inhibits=inhibits)
    load.declare("Drug", rows["source"], name=rows["drug"].str.lower())
    load.add("drugs", "TARGETS", rows, "mechanisms", "inhibits", *properties)


def add_orthologs(load: Load, rows: pd.DataFrame, own: Sequence[str], theirs: Sequence[str], other: str) -> None:
    """Resolve each side in its own organism. `identity` is a fraction, or NaN."""
    rows = load.genes(load.genes(rows, "source", *own), "target", *theirs, organism=other)
    load.add("orthologs", "ORTHOLOG_OF", rows, "identity", about=species_pair(load.organism.name, other))


def species_pair(one: str, other: str) -> str:
    return "-".join(sorted((one, other)))


def fractions(load: Load, cells: pd.Series) -> pd.Series:
    """Identities as fractions, from a column of fractions or of percentages."""
    values = pd.Series(load.numbers(cells), index=cells.index)
    if (values > 100).any() or (values < 0).any():
        raise InputError(f"{load.path} has identities outside 0 to 100: check the column.")
    return values / 100 if (values > 1).any() else values


def years(papers: pd.Series) -> pd.Series:
    """The year in a citation such as 'Tong AH (2004)'."""
    return papers.str.extract(r"\((\d{4})\)")[0].astype("Int64")


def _domain_ids(accessions: pd.Series) -> pd.Series:
    return "Pfam:" + accessions.str.replace(r"^Pfam:|\.\d+$", "", regex=True)
