"""Gene sets in GMT: a name, a description or id, then the genes."""

import re

import pandas as pd

from slgraph.core.errors import InputError
from slgraph.loaders.load import Load
from slgraph.loaders.relations import SetKind, add_members
from slgraph.loaders.streams import records
from slgraph.loaders.tables import read_text


def read(load: Load, *, kind: SetKind | None = None) -> None:
    """By default Reactome's sets are pathways, and others plain sets."""
    members = []
    for line, fields in records(load.path, read_text(load.path, load.layout.member).splitlines(True), quoted=True):
        if len(fields) < 2:
            raise InputError(
                f"{load.path}, line {line}: a GMT line needs a name, a description and genes, between tabs."
            )
        name, description, *genes = (field.strip() for field in fields)
        identifier = description if re.fullmatch(r"R-[A-Z]{3}-\d+", description) else name
        members += [(line, identifier, name, gene) for gene in [gene for gene in genes if gene] or [""]]
    rows = pd.DataFrame(members, columns=["line", "set", "name", "gene"]).set_index("line").astype("str")
    load.ledger.rows += len(rows)
    from_reactome = rows["set"].str.fullmatch(r"R-[A-Z]{3}-\d+").all()
    rows = load.genes(rows, "source", "gene", proteins=True)
    add_members(load, rows, kind or ("pathways" if from_reactome else "sets"), "Reactome" if from_reactome else None)
