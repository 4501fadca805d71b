"""What lines with one alteration depend on."""

import numpy as np

from slgraph.graph.connection import Graph
from slgraph.reports import plots
from slgraph.reports.page import Report, Section
from slgraph.workflows.context import Context, pull
from slgraph.workflows.panel.inputs import SUBJECTS, Question
from slgraph.workflows.panel.lines import CellLines
from slgraph.workflows.panel.run import answer
from slgraph.workflows.reporting.provenance import behind

DRAWN, LISTED = 6, 50


def build(graph: Graph, name: str, organism: str | None) -> Report:
    def is_feature(context: Context) -> bool:
        features = CellLines(context, organism or "human").features.columns
        return name.partition("=")[0].lower() in map(str.lower, features)

    found = answer(graph, organism, Question(feature=name) if pull(graph, is_feature) else Question(gene=name), None)
    panel, table = found.panel, found.table.sort_values(["p_value", "t"], ignore_index=True)
    pairs = {}
    for row in table.head(DRAWN).itertuples():
        biomarker = (panel.biomarkers["altered"] == row.altered) & (panel.biomarkers["alteration"] == row.alteration)
        states = panel.altered[biomarker.argmax()]
        effects = panel.effects[panel.targets.searchsorted(panel.genes.positions([row.target_id])[0])]
        title = f"{row.target}, FDR {row.fdr:.2g}\n{row.altered} {row.alteration.replace('group', '')}"
        pairs[title] = (effects[(states == 0) & np.isfinite(effects)], effects[(states == 1) & np.isfinite(effects)])
    sections = [
        Section(
            "Effect by alteration",
            "A point per cell line, with the median. The points are as measured; the test allows for the covariates.",
            plots.effects_by_alteration(pairs),
        ),
        Section(
            "All targets",
            "P-values are calibrated by shuffling within lineages.",
            plots.volcano(table),
            table=table.head(LISTED),
        ),
    ]
    sources, settings = pull(graph, lambda context: behind(context.catalogue, context.about(found.organism, *SUBJECTS)))
    settings.loc[len(settings)] = [
        "panel",
        "",
        f"effects = {panel.dataset}, covariates = {', '.join(panel.terms) or 'none'}, seed = 0",
    ]
    summary = (
        f"{(table['fdr'] <= 0.05).sum():,} of {len(table):,} tests have an FDR of at most 0.05, in {panel.dataset}."
    )
    title = f"Dependencies of cell lines with {'altered ' * bool(table['altered_id'][0])}{table['altered'][0]}"
    return Report(title, summary, sections, table, sources, settings)
