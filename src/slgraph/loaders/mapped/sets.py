"""Tables that put genes into groups: sets, families, domains, GO terms, cancer types and drug targets."""

import re
from typing import Literal

import numpy as np
import pandas as pd

from slgraph.core.errors import InputError
from slgraph.loaders import relations
from slgraph.loaders.load import Load
from slgraph.loaders.mapped.options import Name, Names, gene_rows, numbered
from slgraph.loaders.relations import SetKind

LARGEST_FAMILY = 2_000


def read_sets(
    load: Load, *, kind: SetKind | Literal["families"] = "sets", set: Name | None = None,
    gene: Names | None = None, name_column: Name | None = None, separator: str = "",
) -> None:  # fmt: skip
    """A row per member, a row per set with `separator` between its genes, or without `set` a set per line.

    Genes of one family become paralogs of each other.
    """
    if set is None:
        grid = load.grid()
        lines, _ = np.nonzero(grid.cells != "")
        rows = pd.DataFrame({"gene": grid.cells[grid.cells != ""], "name": ""}, grid.lines[lines], dtype="str")
        load.ledger.rows += len(rows)
        rows = load.genes(rows.assign(set=rows.index.astype("str")), "source", "gene")
    else:
        rows = gene_rows(load, gene, {"set": set, "name": name_column}, split=re.escape(separator))
    if kind != "families":
        relations.add_members(load, rows, kind)
        return
    members = load.keep(rows, rows["set"] != "", "in no family", "source")[["set", "source"]].drop_duplicates()
    if len(members) and members["set"].value_counts().max() > LARGEST_FAMILY:
        raise InputError(f"{load.path} has a family of over {LARGEST_FAMILY:,} genes: check the column set.")
    pairs = members.merge(members.rename(columns={"source": "target"}), on="set")
    load.add("paralogs", "PARALOG_OF", pairs[pairs["source"] < pairs["target"]])


def read_domains(load: Load, *, domain: Name, gene: Names | None = None, name_column: Name | None = None) -> None:
    rows = gene_rows(load, gene, {"domain": domain, "name": name_column})
    relations.add_domains(load, load.keep(rows, rows["domain"] != "", "with no domain", "gene0"))


def read_domain_pairs(load: Load, *, domain_a: Name = 1, domain_b: Name = 2) -> None:
    relations.add_domain_pairs(load, load.rows({"a": domain_a, "b": domain_b}))


def read_annotations(
    load: Load, *, gene: Names, term: Name, evidence: Name | None = None, qualifier: Name | None = None
) -> None:
    genes = numbered("gene", gene)
    rows = load.rows({**genes, "term": term, "evidence": evidence, "qualifier": qualifier})
    relations.add_annotations(load, rows, *genes)


def read_drivers(
    load: Load, *, gene: Names | None = None, cancer_type: Name | None = None, role: Name | None = None
) -> None:
    relations.add_drivers(load, gene_rows(load, gene, {"cancer_type": cancer_type, "role": role}))


def read_drug_targets(
    load: Load, *, drug: Name, gene: Name, mechanism: Name | None = None, phase: Name | None = None,
    separator: str = "|",
) -> None:  # fmt: skip
    rows = gene_rows(load, gene, {"drug": drug, "mechanisms": mechanism, "phase": phase}, split=re.escape(separator))
    relations.add_drug_targets(load, rows.assign(target=rows["source"]), "phase")
