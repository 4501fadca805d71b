"""A screen before and after rescoring, its rank test and its subnetwork."""

import pandas as pd

from slgraph.graph.connection import Graph
from slgraph.reports import plots
from slgraph.reports.network import Network
from slgraph.reports.page import Report, Section
from slgraph.workflows.context import pull
from slgraph.workflows.reporting.provenance import behind
from slgraph.workflows.screens.rescore import screen_rescore
from slgraph.workflows.screens.subnetwork import screen_subnetwork
from slgraph.workflows.screens.thesis import screen_test
from slgraph.workflows.stored_results import screen_entry

LISTED, DRAWN = 200, 60


def build(graph: Graph, name: str, organism: str | None) -> Report:
    entry = pull(graph, lambda context: screen_entry(context, name))
    earlier = pull(graph, lambda context: context.catalogue.named("Run", f"{name} rescored"))
    network = earlier.settings["network"] if earlier else None
    table, methods = screen_rescore(graph, name, network=network), screen_test(graph, name, network=network)
    linked = screen_subnetwork(graph, name, network=network).query("module > 0")
    modules = linked.groupby("module").agg(
        name=("module_name", "first"),
        p_value=("module_p_value", "first"),
        hits=("hit", "sum"),
        genes=("gene", ", ".join),
    )
    sections = [
        Section(
            "Raw against new rank",
            "Genes above the line rose on their neighbours' evidence. An unsupported hit may still be real: the "
            "network "
            "only has nothing to say for it.",
            plots.old_and_new_ranks(table),
            table=table.head(LISTED),
        ),
        Section(
            "Rank test",
            "Each gene in turn gets the wrong label. A useful network score still ranks a relabelled hit high, and a "
            "relabelled non-hit low.",
            plots.rank_test(methods),
        ),
        Section(
            "Subnetwork",
            f"The best {min(DRAWN, len(linked))} genes that have a confident link, and the modules of all such genes.",
            network=_network(linked.nsmallest(DRAWN, "rank")) if len(linked) else None,
            table=modules.reset_index(),
        ),
    ]
    catalogue = pull(graph, lambda context: context.catalogue)
    provenance = behind(catalogue, [entry, *filter(None, [catalogue.named("Run", f"{name} rescored")])])
    verdicts = table["verdict"].value_counts()
    counts = ", ".join(f"{verdicts.get(own, 0):,} {own}" for own in ("supported", "unsupported", "possibly missed"))
    summary = f"{table['hit'].sum():,} hits among {len(table):,} {entry['organism']} genes: {counts}."
    return Report(f"Screen {name}", summary, sections, table, *provenance)


def _network(genes: pd.DataFrame) -> Network:
    links = genes.assign(source=genes["gene"], target=genes["links"].str.split(", ")).explode("target")
    links = links[links["target"].isin(genes["gene"]) & (links["source"] < links["target"])]
    genes = genes[genes["gene"].isin([*links["source"], *links["target"]]) | links.empty]
    nodes = pd.DataFrame(
        {"id": genes["gene"], "name": genes["gene"], "kind": genes["hit"].map({True: "hit", False: "non-hit"})}
    )
    nodes["details"] = [
        f"rank {row.rank:.0f}, {row.verdict}; module {row.module} {row.module_name}" for row in genes.itertuples()
    ]
    return Network(nodes, links.assign(style="other", kind="confident link", details=""), ("hit", "non-hit"))
