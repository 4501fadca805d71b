"""Modules that are lethal together, and likely new members of causal modules."""

import numpy as np
import pandas as pd

from slgraph.algorithms.lethality.labels import Labels
from slgraph.algorithms.modules import links
from slgraph.algorithms.modules.causal import CALLED
from slgraph.algorithms.modules.enrichment import ALPHA, representatives
from slgraph.core.arrays import row_sizes
from slgraph.core.errors import MissingDataError
from slgraph.core.facts import Facts
from slgraph.core.progress import note
from slgraph.graph import writer
from slgraph.graph.connection import Graph
from slgraph.loaders.gene_lists import GeneList
from slgraph.workflows.context import Context, pull
from slgraph.workflows.lethality.inputs import reported_pairs
from slgraph.workflows.module_sets import pull_modules
from slgraph.workflows.modules.find import checked_settings, fit_problem
from slgraph.workflows.modules.problem import Sets, pull_problem, stored_sets
from slgraph.workflows.networks import pull_network
from slgraph.workflows.ontology import FROM_GENETIC_INTERACTIONS

# Links between larger sets say little about either.
LARGEST_MODULE = 100
MOST_WRITTEN = 20_000


def modules_pairs(graph: Graph, *, organism: str | None = None, sets: Sets = "complexes") -> pd.DataFrame:
    """Pairs of modules, or single ones, with more reported SL pairs than their genes' degrees explain.

    Those with an FDR below 0.05 are returned, and written back as SL_WITH.
    """
    names = stored_sets(graph, sets, [], organism)

    def compute(context: Context) -> tuple[pd.DataFrame, str, dict[str, object]]:
        species = context.organism(organism).name
        if not context.about(species, "sl"):
            raise MissingDataError(f"No {species} SL pairs are loaded: add some, as from BioGRID or SynLethDB.")
        modules = pull_modules(context, species, names, FROM_GENETIC_INTERACTIONS)
        small = np.flatnonzero(row_sizes(modules.matrix) <= LARGEST_MODULE)
        kept = small[np.unique(representatives(modules.matrix[small], np.zeros(len(small))))]
        network = Labels(reported_pairs(context, species)).network(modules.matrix.shape[1])
        found = links.linked_modules(modules.matrix[kept], network)
        found = found[found["fdr"] < ALPHA].sort_values(["p_value", "a", "b"], ignore_index=True)
        ends = [modules.table.iloc[kept[found[side]]].add_suffix(f"_{side}").reset_index(drop=True) for side in "ab"]
        table = pd.concat([*ends, found.drop(columns=["a", "b"]).assign(within=found["a"] == found["b"])], axis=1)
        run = f"{species} module pairs"
        return (
            table,
            run,
            context.catalogue.provenance(run, [*modules.topics, f"{species}:sl"], {"sets": names})
            | {"organism": species},
        )

    table, run, provenance = pull(graph, compute)
    if table.empty or len(table) > MOST_WRITTEN:
        note(
            f"{len(table):,} pairs of modules have an FDR below {ALPHA}; at most {MOST_WRITTEN:,} are written to the "
            "graph."
        )
    edges = (
        table.head(MOST_WRITTEN)
        .rename(columns={"module_a": "source", "module_b": "target"})
        .drop(columns=["name_a", "name_b", "within"])
    )
    writer.write(graph, "Run", run, Facts(edges={"SL_WITH": edges}), provenance)
    return table


def modules_extend(
    graph: Graph, hits: GeneList = "essential", *, organism: str | None = None, background: GeneList | None = None,
    sets: Sets = None, network: str | None = None, top: int = 10, seed: int = 0,
) -> pd.DataFrame:  # fmt: skip
    """For each called module, up to `top` outside genes with more neighbours in it than their degree explains."""
    names = stored_sets(graph, sets, hits, organism)
    problem, matrix = pull(
        graph,
        lambda context: (
            own := pull_problem(context, hits, organism, background, names),
            pull_network(context, own.organism, network),
        ),
    )
    fit = fit_problem(problem, checked_settings("bayes", None, None), seed)
    called = np.flatnonzero(fit.leads & (fit.posterior >= CALLED))
    found = links.likely_members(problem.sets.matrix[called], matrix)
    found = (
        found[found["fdr"] < ALPHA].sort_values(["p_value", "gene"]).groupby("module").head(top).reset_index(drop=True)
    )
    if found.empty:
        note(f"{len(called)} modules are called, and no outside gene is significantly linked to one.")
    genes = pd.DataFrame(problem.genes.columns("gene", found["gene"].to_numpy())).assign(
        hit=problem.group.members[found["gene"]]
    )
    modules = problem.sets.table.iloc[called[found["module"]]].reset_index(drop=True)
    return pd.concat([modules, genes, found.drop(columns=["module", "gene"])], axis=1)
