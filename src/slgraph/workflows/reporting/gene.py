"""A gene's partners, the evidence for the best, and their network."""

import pandas as pd

from slgraph.graph.connection import Graph
from slgraph.reports import plots
from slgraph.reports.network import Network
from slgraph.reports.page import Report, Section
from slgraph.workflows.context import Context, pull
from slgraph.workflows.lethality.explain import explain_pairs
from slgraph.workflows.lethality.known import known_pairs
from slgraph.workflows.lethality.partners import partners, prediction_run
from slgraph.workflows.reporting.provenance import behind

DRAWN, EXPLAINED = 20, 5


def build(graph: Graph, name: str, organism: str | None) -> Report:
    species, gene = pull(graph, lambda context: context.gene(name, organism))
    table = partners(graph, gene, organism=species)
    best = table.head(DRAWN)

    def read(context: Context) -> tuple[str, Network, tuple[pd.DataFrame, pd.DataFrame]]:
        run = prediction_run(context, species)
        entries = [*filter(None, [run]), *context.about(species, "transfer", "panel", "sl", "tested", "genes", "drugs")]
        symbol = context.view.names([gene])[gene]
        return symbol, _network(context, species, gene, symbol, best), behind(context.catalogue, entries)

    symbol, network, provenance = pull(graph, read)
    scored = best.dropna(subset="score")
    sections = [
        Section(
            "Network", f"The best {len(best)} partners. A dashed link has no experiment behind it.", network=network
        ),
        Section(
            "Partners",
            "A score ranks pairs, and is a probability only where the note says so. Dependencies that were measured in "
            "a panel of cell lines come first.",
            plots.partner_scores(scored) if len(scored) else None,
            table=table,
        ),
    ]
    explained = best.head(EXPLAINED)
    for partner, evidence in zip(
        explained["partner"], explain_pairs(graph, species, gene, explained["partner_id"].tolist()), strict=True
    ):
        sections.append(Section(f"Evidence for {symbol} and {partner}", table=evidence))
    summary = f"Candidate synthetic lethal partners of the {species} gene {symbol} ({gene})."
    return Report(f"Partners of {symbol}", summary, sections, table, *provenance)


def _network(context: Context, organism: str, gene: str, symbol: str, best: pd.DataFrame) -> Network:
    ids = best["partner_id"].tolist()
    details = [
        "; ".join(
            filter(
                None,
                [
                    f"rank {row.rank}",
                    row.known,
                    row.panel and f"panel: {row.panel}",
                    row.inhibitors and f"inhibitors: {row.inhibitors}",
                ],
            )
        )
        for row in best.itertuples()
    ]
    kinds = ["partner with an inhibitor" if drugs else "partner" for drugs in best["inhibitors"]]
    nodes = pd.DataFrame(
        {"id": [gene, *ids], "name": [symbol, *best["partner"]], "kind": [symbol, *kinds], "details": [gene, *details]}
    )
    known = known_pairs(context, organism, [gene])
    measured = best["partner_id"].isin(known["target"][known["supported"] == 2]) | (best["panel"] != "")
    spokes = pd.DataFrame({"source": gene, "target": ids, "details": details}).assign(
        style=measured.map({True: "measured", False: "predicted"}).array,
        kind=measured.map({True: "has experimental support", False: "predicted only"}).array,
    )
    links = context.edges("INTERACTS_WITH", organism, "physical", ids)[["source", "target"]].drop_duplicates()
    links = links[links["target"].isin(ids) & (links["source"] < links["target"])].sort_values(["source", "target"])
    links = links.assign(style="other", kind="physical interaction", details="physical interaction")
    return Network(nodes, pd.concat([links, spokes]), ("partner with an inhibitor", "partner", symbol))
