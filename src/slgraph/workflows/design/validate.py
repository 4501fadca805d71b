"""Score a design's frozen predictions against the screen that tested them."""

from collections.abc import Sequence
from typing import Literal

import numpy as np
import pandas as pd

from slgraph.algorithms.metrics import ranking_quality
from slgraph.core.errors import InputError, MissingDataError
from slgraph.core.progress import inform, note, some
from slgraph.graph.connection import Graph
from slgraph.graph.entries import Entry
from slgraph.workflows.context import Context, pull

DESIGN = {"role": "", "score": np.nan, "identity": 0.0}
RESAMPLES = 1000


def sl_validate(
    graph: Graph,
    design: str | None = None,
    *,
    screens: Sequence[str] = (),
    table: Literal["summary", "pairs"] = "summary",
) -> pd.DataFrame:
    """Hit rates by role, and how well the frozen scores rank the tested pairs, beside paralog identity.

    By default the design is the latest, and the screens are the pair screens that were loaded after it.
    `table="pairs"` gives each designed pair with its outcome instead.
    """
    rows = pull(graph, lambda context: _outcomes(context, design, [screens] if isinstance(screens, str) else screens))
    if table == "pairs":
        return rows
    tested = rows.dropna(subset="hit")
    if len(tested) < len(rows):
        note(f"{len(rows) - len(tested):,} of the {len(rows):,} designed pairs are not in the screen.")
    summary = []
    for role, designed in [*rows.groupby("role", sort=False), ("all", rows)]:
        own = designed.dropna(subset="hit")
        hits = own["hit"].to_numpy(bool)
        row = {"role": role, "pairs": len(designed), "tested": len(own), "hits": hits.sum()}
        row["hit_rate"] = hits.mean() if len(own) else np.nan
        if hits.any() and not hits.all():
            quality = ranking_quality(own["score"].to_numpy(), hits, resamples=RESAMPLES)
            low, high = np.quantile(quality[1:, 0], [0.025, 0.975])
            row |= {"auroc": quality[0, 0], "auroc_low": low, "auroc_high": high, "average_precision": quality[0, 1]}
            row["identity_auroc"] = ranking_quality(own["identity"].to_numpy(), hits)[0, 0]
        summary.append(row)
    measures = ["auroc", "auroc_low", "auroc_high", "average_precision", "identity_auroc"]
    return pd.DataFrame(summary, columns=["role", "pairs", "tested", "hits", "hit_rate", *measures])


def _outcomes(context: Context, name: str | None, screens: Sequence[str]) -> pd.DataFrame:
    design = _design(context, name)
    genes, loaded = context.genes(design["organism"]), context.about(design["organism"], "tested")
    if unknown := set(screens) - {entry.name for entry in loaded}:
        raise InputError(f"No pair screen is called {some(unknown)}: choose from {some((e.name for e in loaded), 20)}.")
    chosen = [e for e in loaded if (e.name in screens if screens else e["slgraph_load"] > design["slgraph_load"])]
    rows = context.view.edges("DESIGNED_WITH", [design], DESIGN)
    results = context.view.edges("TESTED_WITH", chosen, {"hit": False, "score": np.nan})
    results = results.assign(key=genes.keys(results))[np.isin(genes.keys(results), genes.keys(rows))]
    if results.empty:
        raise MissingDataError(
            f"No screen that was loaded after {design.name} tests its pairs: add yours with "
            "`slgraph add pair-screen FILE -o cutoff=-3`, or name a loaded one with --screen."
        )
    inform(f"{design.name}, frozen on {design['written'][:10]}, against {some(results['origin'].unique())}.")
    results = results.groupby("key").agg({"hit": "max", "score": "min"}).astype({"hit": "boolean"})
    results, (a, b) = results.reindex(genes.keys(rows)), genes.ends(rows)
    rows = rows.assign(
        **genes.columns("gene_a", a), **genes.columns("gene_b", b), hit=results["hit"].array,
        screen_score=results["score"].array,
    )  # fmt: skip
    columns = ["gene_a", "gene_b", "role", "score", "hit", "screen_score", "identity", "gene_a_id", "gene_b_id"]
    return rows.sort_values(["role", "score", "gene_a_id"], ascending=[True, False, True], ignore_index=True)[columns]


def _design(context: Context, name: str | None) -> Entry:
    designs = context.everywhere("designs")
    if not (chosen := [entry for entry in designs if name in (None, entry.name)]):
        cure = f"choose from {some((e.name for e in designs), 20)}" if designs else "make one with `slgraph sl design`"
        raise InputError(f"There is no design{f' {name!r}' if name else ''}: {cure}.")
    return chosen[0]
