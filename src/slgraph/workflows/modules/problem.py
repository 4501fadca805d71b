"""Pull a list of hits, its background and the modules that might explain it."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np
from scipy import sparse

from slgraph.core.arrays import Flags, Ints
from slgraph.core.errors import InputError
from slgraph.core.genes import Genes
from slgraph.core.progress import inform, note, some
from slgraph.graph.connection import Graph
from slgraph.loaders.files import plain_name
from slgraph.loaders.gene_lists import GeneList
from slgraph.workflows.context import Context, pull
from slgraph.workflows.gene_groups import GeneGroup, organism_of, pull_group
from slgraph.workflows.module_sets import ModuleSets, pull_modules

Sets = str | Path | Sequence[str | Path] | None


@dataclass(frozen=True)
class Problem:
    """`modules` and `hits` cover only the `background`, which holds gene positions."""

    organism: str
    genes: Genes
    group: GeneGroup
    sets: ModuleSets
    background: Ints
    modules: sparse.csr_array
    hits: Flags


def stored_sets(graph: Graph, sets: Sets, hits: GeneList, organism: str | None) -> list[str]:
    """The sets by name. A GMT file is loaded first, so that its modules can be written about."""
    from slgraph.workflows.datasets import add

    names = []
    for given in [sets] if isinstance(sets, str | Path) else sets or []:
        if Path(given).is_file():
            species = pull(graph, lambda context: organism_of(context, hits, organism))
            name = f"{plain_name(Path(given))} ({species} sets)"
            add(graph, "gmt", given, organism=species, name=name, options={"kind": "sets"})
            names.append(name)
        else:
            names += str(given).split(",")
    return names


def pull_problem(
    context: Context, hits: GeneList, organism: str | None, background: GeneList | None, sets: Sequence[str]
) -> Problem:
    species = organism_of(context, hits, organism)
    genes, group = context.genes(species), pull_group(context, species, hits)
    if background is not None:
        given = pull_group(context, species, background)
        among, source = given.members if given.examined is None else given.examined, given.name
    elif group.examined is not None:
        among, source = group.examined, "those examined"
    else:
        among, source = genes.coding | group.members, "all protein-coding genes; --background narrows that"
    if not group.members.any():
        raise InputError(f"{group.name} has no hit: there is nothing to explain.")
    if not (group.members & among).any():
        raise InputError(
            f"None of the {group.members.sum():,} genes of {group.name} is in the background: check both lists."
        )
    if (outside := group.members & ~among).any():
        note(f"{outside.sum():,} hits are outside the background and left out: {some(genes.symbols[outside], 10)}.")
    if group.members[among].all():
        raise InputError(f"Every background gene is a hit in {group.name}: the background must hold the non-hits too.")
    inform(f"{group.name}: {group.members[among].sum():,} hits among {among.sum():,} genes ({source}).")
    modules, positions = pull_modules(context, species, sets), np.flatnonzero(among)
    if "essential" in group.name.lower() and f"{species}:annotations" in modules.topics:
        note("GO annotations from mutant phenotypes (IMP, HMP) can echo essentiality itself.")
    return Problem(
        species,
        genes,
        group,
        modules,
        positions,
        sparse.csr_array(modules.matrix[:, positions]),
        group.members[positions],
    )
