"""The main job: load a recipe, then make every prediction that its data allows."""

from collections.abc import Callable
from pathlib import Path

import pandas as pd

from slgraph.core.errors import MissingDataError
from slgraph.core.facts import Facts
from slgraph.core.progress import note
from slgraph.graph import writer
from slgraph.graph.connection import Graph
from slgraph.loaders.recipe import read_recipe
from slgraph.workflows.context import Context, pull
from slgraph.workflows.datasets import load_sources, raise_failures
from slgraph.workflows.lethality.inputs import pull_inputs
from slgraph.workflows.lethality.predict import sl_predict
from slgraph.workflows.lethality.transfer import update_transfer
from slgraph.workflows.panel.run import update_panel
from slgraph.workflows.runs import outcome
from slgraph.workflows.status import unmet_needs


def run(
    graph: Graph, recipe: str | Path, *, data: str | Path | None = None, refresh: bool = False, seed: int = 0
) -> pd.DataFrame:
    """A row per step. One that is up to date is not repeated, and one that lacks inputs is skipped with a note."""
    plan = read_recipe(recipe, Path(data) if data else None)
    loaded, failures = load_sources(graph, plan, refresh)
    outcomes = [
        pd.DataFrame(
            {"step": [row.dataset], "outcome": row.outcome, "details": f"{row.rows_kept:,} of {row.rows:,} rows kept"}
        )
        for row in loaded.itertuples()
    ]
    organism, catalogue = plan.organism, pull(graph, lambda context: context.catalogue)
    steps: dict[str, Callable[[], pd.DataFrame]] = {
        "complex prediction": lambda: _write_predicted_complexes(graph, organism),
        "sl predict": lambda: sl_predict(graph, organism=organism, seed=seed),
    }
    if organism in ("yeast", "human"):
        steps["sl transfer"] = lambda: update_transfer(graph)
    if organism == "human":
        steps["sl panel"] = lambda: update_panel(graph, organism)
    for name, step in steps.items():
        try:
            if needs := unmet_needs(catalogue, organism, name):
                raise MissingDataError(f"It needs {' and '.join(needs)}.")
            outcomes.append(step())
        except MissingDataError as error:
            note(f"Skipped {name} for {organism}. {error}")
            outcomes.append(pd.DataFrame({"step": [name], "outcome": "skipped", "details": str(error)}))
    raise_failures(failures)
    return pd.concat(outcomes, ignore_index=True)


def _write_predicted_complexes(graph: Graph, organism: str) -> pd.DataFrame:
    """COACH's complexes, for browsing. Features derive them from the interactions, never from this run."""
    name = f"{organism} predicted complexes"

    def compute(context: Context) -> tuple[Facts | None, dict[str, object]]:
        provenance = context.catalogue.provenance(name, [f"{organism}:physical"], {})
        if context.catalogue.current("Run", name, provenance):
            return None, provenance
        inputs = pull_inputs(context, organism)
        complexes, members = inputs.evidence.predicted_complexes.T.nonzero()
        ids = [f"coach:{organism}:{number + 1}" for number in complexes]
        nodes = pd.DataFrame({"id": ids, "name": [f"predicted complex {number + 1}" for number in complexes]})
        edges = pd.DataFrame({"source": inputs.genes.ids[members], "target": ids})
        return Facts({"PredictedComplex": nodes.drop_duplicates()}, {"PREDICTED_MEMBER_OF": edges}), provenance

    facts, provenance = pull(graph, compute)
    if facts:
        writer.write(graph, "Run", name, facts, provenance | {"organism": organism})
    return outcome(name, facts)
