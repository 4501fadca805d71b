"""A module run: posteriors, overlap, and the called terms' place in the Gene Ontology."""

import networkx
import numpy as np
import pandas as pd

from slgraph.core.errors import MissingDataError
from slgraph.graph.connection import Graph
from slgraph.reports import plots
from slgraph.reports.network import Network
from slgraph.reports.page import Report, Section
from slgraph.workflows.context import ONTOLOGY, Context, pull
from slgraph.workflows.modules.find import modules
from slgraph.workflows.ontology import pull_ontology
from slgraph.workflows.reporting.provenance import behind
from slgraph.workflows.stored_results import modules_run

DRAWN, PLACED = 25, 8
STORED = {"posterior": 0.0, "error": 0.0, "penetrance": 0.0, "p_value": 1.0, "fdr": 1.0, "size": 0, "genes": []}


def build(graph: Graph, name: str, organism: str | None) -> Report:
    try:
        pull(graph, lambda context: modules_run(context, name, organism))
    except MissingDataError:
        modules(graph, name, organism=organism)
    return pull(graph, lambda context: _build(context, name, organism))


def _build(context: Context, name: str, organism: str | None) -> Report:
    run = modules_run(context, name, organism)
    rows = context.view.edges("EXPLAINS", [run], STORED).rename(columns={"source": "module"})
    rows = rows.assign(
        name=rows["module"].map(context.view.names(rows["module"].tolist())), rounded=rows["posterior"].round(2)
    )
    table = rows.sort_values(["rounded", "p_value"], ascending=[False, True], ignore_index=True)[
        ["name", "module", *STORED]
    ]
    best, sections = table.head(DRAWN), []
    if len(table):
        words = "The posterior is the chance that a module is a cause, and the penetrance its genes' chance of a hit."
        sections.append(Section("Posteriors", words, plots.posteriors(best), table=table))
    if len(table) > 1:
        sections.append(Section("Overlap", f"The hits that the best {len(best)} modules share.", plots.overlap(best)))
    if context.catalogue.about(ONTOLOGY) and (hierarchy := _hierarchy(context, table)):
        words = "The best called terms and their ancestors. Ancestors with a single branch are skipped."
        sections.append(Section("Place in the Gene Ontology", words, network=hierarchy))
    summary = (
        f"{len(table):,} modules explain {table['genes'].explode().nunique():,} {run['organism']} hits, at a prior of "
        f"{run['prior']:.2g}. Other causes make a gene a hit with a chance of {run['p_other']:.2g}."
    )
    return Report(f"Modules behind {run['hits']}", summary, sections, table, *behind(context.catalogue, [run]))


def _hierarchy(context: Context, called: pd.DataFrame) -> Network | None:
    ontology, terms = pull_ontology(context)
    places = pd.Index(terms["id"]).get_indexer(called["module"])
    own = dict(zip(places[places >= 0][:PLACED].tolist(), called["posterior"][places >= 0], strict=False))
    if not own:
        return None
    parents, tree = (
        networkx.from_scipy_sparse_array(ontology.parents(), create_using=networkx.DiGraph),
        networkx.DiGraph(),
    )
    for term in own:
        paths = networkx.single_source_shortest_path(parents, term)
        networkx.add_path(tree, next(path for end, path in paths.items() if not parents.out_degree(end))[::-1])
    # A chain of lone ancestors only makes the picture taller. The one below the root names the branch, and stays.
    roots = {term for term in tree if not tree.in_degree(term)}
    for term in [term for term in tree if term not in own and roots.isdisjoint([term, *tree.predecessors(term)])]:
        if tree.in_degree(term) == tree.out_degree(term) == 1:
            tree.add_edge(*tree.predecessors(term), *tree.successors(term))
            tree.remove_node(term)
    levels = {term: level for level, row in enumerate(networkx.topological_generations(tree)) for term in row}
    nodes = terms.iloc[list(levels)].assign(
        level=list(levels.values()), kind=np.where([term in own for term in levels], "called", "ancestor")
    )
    nodes["details"] = nodes["id"] + [f", posterior {own[term]:.2f}" if term in own else "" for term in levels]
    edges = pd.DataFrame(terms["id"].to_numpy()[np.array(tree.edges)], columns=["source", "target"])
    return Network(nodes, edges.assign(style="other", kind="is a, or is part of", details=""), ("called", "ancestor"))
