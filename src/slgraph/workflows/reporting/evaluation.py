"""An evaluation's curves against the baselines, its calibration, and which features mattered."""

import io
import json

import pandas as pd

from slgraph.algorithms.lethality.features import BY_NAME
from slgraph.core.errors import InputError
from slgraph.core.progress import some
from slgraph.graph.connection import Graph
from slgraph.graph.entries import Entry
from slgraph.reports import plots
from slgraph.reports.page import Report, Section
from slgraph.workflows.context import Context, pull
from slgraph.workflows.lethality.evaluate import sl_evaluate
from slgraph.workflows.reporting.provenance import behind

FEATURES_SHOWN = 15


def build(graph: Graph, name: str, organism: str | None) -> Report:
    if not pull(graph, lambda context: _stored(context, name, organism)):
        sl_evaluate(graph, organism=name)
    run, catalogue = pull(graph, lambda context: (_stored(context, name, organism)[0], context.catalogue))
    table, shapes, model = pd.read_json(io.StringIO(run["table"])), json.loads(run["shapes"]), run.settings["model"]
    own = table.set_index("scorer").loc[model]
    drops = pd.Series(shapes["importance"]).nlargest(FEATURES_SHOWN).rename(lambda feature: BY_NAME[feature].words)
    sections = [
        Section(
            "ROC and precision-recall curves",
            "Means over the folds. Degree ranks a pair by its genes' numbers of known partners, and so shows how much "
            "of the result is only a matter of which genes get studied.",
            plots.curves(shapes["curves"], own["prevalence"]),
            table=table.drop(columns="split"),
        ),
        Section(
            "Calibration",
            "A score is a probability only where the points lie on the line, and only for pairs drawn as these were.",
            plots.calibration(pd.DataFrame(shapes["calibration"])),
        ),
        Section(
            "Feature importance",
            "On held-out pairs. Features that say the same hide each other's worth.",
            plots.importance(drops),
        ),
    ]
    summary = (
        f"The {model} model on {own['positives']:,} lethal and {own['negatives']:,} other {run['organism']} pairs, "
        "split by "
        f"{own['split']}: AUROC {own['auroc']:.3f}, average precision {own['average_precision']:.3f}."
    )
    return Report(run.name[0].upper() + run.name[1:], summary, sections, table, *behind(catalogue, [run]))


def _stored(context: Context, name: str, organism: str | None) -> list[Entry]:
    """By a run's name, organism, model or split, the latest first."""
    runs = [run for run in context.everywhere("evaluations") if organism in (None, run["organism"])]
    found = [run for run in runs if name in (run.name, run["organism"], run.settings["model"], run.settings["split"])]
    if not found and name not in context.catalogue.organisms():
        choices = some([*context.catalogue.organisms(), *(repr(run.name) for run in runs)], 12)
        raise InputError(f"No evaluation is called '{name}': choose from {choices}.")
    return found
