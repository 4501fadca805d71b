"""Pull complexes, pathways, GO terms and other gene sets as one matrix."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
import pandas as pd
from scipy import sparse

from slgraph.algorithms.ontology import ASPECTS
from slgraph.core.errors import InputError, MissingDataError
from slgraph.core.progress import some
from slgraph.graph.entries import Entry
from slgraph.workflows.context import ONTOLOGY, Context
from slgraph.workflows.ontology import pull_annotations, pull_ontology

SUBJECTS = ("complexes", "pathways", "sets", "coessential")
GO_KINDS = dict(zip(("go", "go-function", "go-component"), ASPECTS, strict=True))
DEFAULT_KINDS = ("complexes", "pathways", "go")


@dataclass(frozen=True)
class ModuleSets:
    """`matrix` has a row per row of `table` (`module`, `name`), and a column per gene."""

    table: pd.DataFrame
    matrix: sparse.csr_array
    topics: list[str]


def pull_modules(context: Context, organism: str, sets: Sequence[str] = (), without: Sequence[str] = ()) -> ModuleSets:
    """Each of `sets` is a dataset or a kind: complexes, pathways, sets, coessential, go, go-function, go-component.

    GO annotations are propagated to ancestors, less those with only the evidence codes in `without`.
    """
    parts = [part for name in dict.fromkeys(sets or DEFAULT_KINDS) if (part := _pull(context, organism, name, without))]
    if len(parts) < len(set(sets)) or not parts:
        wanted = " or ".join(sets or DEFAULT_KINDS)
        raise MissingDataError(f"No {organism} sets are loaded for {wanted}: add some, or give a GMT file with --sets.")
    table = pd.concat([part.table for part in parts], ignore_index=True)
    first = np.flatnonzero(~table["module"].duplicated())
    matrix = sparse.csr_array(sparse.vstack([part.matrix for part in parts], format="csr"))[first]
    return ModuleSets(
        table.iloc[first].reset_index(drop=True), matrix, [topic for part in parts for topic in part.topics]
    )


def _pull(context: Context, organism: str, name: str, without: Sequence[str]) -> ModuleSets | None:
    annotated = [*context.about(organism, "annotations"), *context.catalogue.about(ONTOLOGY)]
    if name.lower() in GO_KINDS or name in [entry.name for entry in annotated]:
        return _go_terms(context, organism, GO_KINDS.get(name.lower(), ASPECTS[0]), without)
    loaded = context.about(organism, *SUBJECTS)
    entries = context.about(organism, name) if name in SUBJECTS else [entry for entry in loaded if entry.name == name]
    if not entries and name not in SUBJECTS:
        choices = some([*SUBJECTS, *GO_KINDS, *(entry.name for entry in loaded)], 20)
        raise InputError(f"'{name}' is neither a GMT file nor loaded {organism} sets: choose from {choices}.")
    return _member_sets(context, organism, entries) if entries else None


def _member_sets(context: Context, organism: str, entries: list[Entry]) -> ModuleSets:
    members, ids = context.genes(organism).memberships(context.view.edges("MEMBER_OF", entries))
    table = pd.DataFrame({"module": ids, "name": ids.map(context.view.names(list(ids)))})
    return ModuleSets(table, sparse.csr_array(members.T), [topic for entry in entries for topic in entry["topics"]])


def _go_terms(context: Context, organism: str, aspect: str, without: Sequence[str]) -> ModuleSets | None:
    if not context.about(organism, "annotations") or not context.catalogue.about(ONTOLOGY):
        return None
    ontology, terms = pull_ontology(context)
    members = sparse.csr_array(ontology.propagate(pull_annotations(context, organism, terms, without)).T)
    # The root would only say that a gene has been studied.
    used = np.flatnonzero(
        (ontology.aspects == aspect) & (np.diff(members.indptr) > 0) & (np.diff(ontology.ancestors.indptr) > 1)
    )
    return ModuleSets(
        terms.iloc[used].rename(columns={"id": "module"}), members[used], [f"{organism}:annotations", ONTOLOGY]
    )
