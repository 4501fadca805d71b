"""Show what the resolver makes of a list of names."""

import pandas as pd

from slgraph.graph.connection import Graph
from slgraph.loaders.gene_lists import GeneList, read_names
from slgraph.workflows.context import Context, pull


def resolve(graph: Graph, genes: GeneList, *, organism: str | None = None) -> pd.DataFrame:
    """A row per name in a file or list: `input`, `gene` (empty if unresolved), `status` and `gene_id`."""

    def resolved(context: Context) -> pd.DataFrame:
        species = context.organism(organism).name
        rows = read_names(genes, context.known(), species, least=0.01)
        rows.insert(1, "gene", rows["gene_id"].map(context.resolver(species).symbols).fillna("").astype("str"))
        return rows[["input", "gene", "status", "gene_id", "candidates"]]

    return pull(graph, resolved)
