"""The hits and the best non-hits on confident links, grouped into named modules."""

import networkx
import numpy as np
import pandas as pd
from scipy import sparse

from slgraph.algorithms.modules.enrichment import hypergeometric
from slgraph.core.arrays import row_members
from slgraph.core.errors import MissingDataError
from slgraph.graph.connection import Graph
from slgraph.workflows.context import Context, pull
from slgraph.workflows.module_sets import ModuleSets, pull_modules
from slgraph.workflows.screens.rescore import Pulled, pull_networks, rescored_table


def screen_subnetwork(
    graph: Graph, name: str, *, non_hits: int = 50, min_score: float = 0.9, network: str | None = None, seed: int = 0
) -> pd.DataFrame:
    """A row per gene, with its `module`, the set that the module matches best, and its `links` in the subnetwork.

    Links without a score count as confident. Module 0 holds the genes with no confident link.
    """

    def read(context: Context) -> tuple[Pulled, ModuleSets | None]:
        pulled = pull_networks(context, name, network)
        try:
            return pulled, pull_modules(context, pulled.placed.screen.organism)
        except MissingDataError:
            return pulled, None

    pulled, sets = pull(graph, read)
    table, screen = rescored_table(pulled).dropna(subset="rank"), pulled.placed.screen
    chosen = pd.concat([table[table["hit"]], table[~table["hit"]].head(non_hits)])
    positions = chosen.index.to_numpy()
    links = sparse.csr_array(next(iter(pulled.networks.values()))[positions][:, positions] >= min_score)
    found = networkx.community.louvain_communities(networkx.from_scipy_sparse_array(links.astype(float)), seed=seed)
    modules, names, p_values = (
        np.zeros(len(chosen), int),
        np.full(len(chosen), "", object),
        np.full(len(chosen), np.nan),
    )
    library = table.index.to_numpy()
    candidates = sets.matrix[:, library] if sets else None
    for number, members in enumerate(sorted((sorted(m) for m in found if len(m) > 1), key=lambda m: (-len(m), m)), 1):
        modules[members] = number
        if sets:
            tests = hypergeometric(candidates, np.isin(library, positions[members]))
            if tests.min() * len(tests) < 0.05:
                names[members], p_values[members] = sets.table["name"][tests.argmin()], tests.min()
    partners = [", ".join(screen.genes.symbols[positions[row_members(links, row)]]) for row in range(len(chosen))]
    rows = chosen.assign(
        module=modules, module_name=names, module_p_value=p_values, links=partners, unlinked=modules == 0
    )
    columns = ["gene", "module", "module_name", "module_p_value", "hit", "rank", "verdict", "links", "gene_id"]
    return rows.sort_values(["unlinked", "module", "rank"], ignore_index=True)[columns]
