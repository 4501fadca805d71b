"""Genes that are deleted along with an altered one, and may be the true cause of a dependency."""

import numpy as np
import pandas as pd

from slgraph.core.arrays import Flags
from slgraph.workflows.context import Context
from slgraph.workflows.panel.alterations import LOSS
from slgraph.workflows.panel.inputs import Panel

NEAR_BASES = 1_000_000
# The least share of the altered lines that have lost a neighbour too.
TOGETHER = 0.3
SHOWN = 5


class Places:
    def __init__(self, context: Context, organism: str) -> None:
        defaults = {"chromosome": "", "start": np.nan, "cytoband": ""}
        rows = context.view.listed(context.about(organism, "genes", "names", "values"), defaults)
        rows = rows[["id", *defaults]].replace(["", "-"], None).groupby("id").first()
        rows = rows.reindex(context.genes(organism).ids)
        self._chromosomes, self._bands = (pd.factorize(rows[column])[0] for column in ("chromosome", "cytoband"))
        self._starts = rows["start"].to_numpy(float)

    def is_known(self, gene: int) -> bool:
        return bool(self._bands[gene] >= 0 or np.isfinite(self._starts[gene]))

    def near(self, gene: int) -> Flags:
        """Within a megabase or, where the gene has no position, in its cytoband."""
        if np.isfinite(self._starts[gene]):
            close = np.abs(self._starts - self._starts[gene]) <= NEAR_BASES
            return np.asarray(close & (self._chromosomes == self._chromosomes[gene]))
        return np.asarray((self._bands == self._bands[gene]) & (self._bands >= 0))


def co_deleted(panel: Panel, places: Places) -> list[str]:
    """For each biomarker, in words: the neighbours that are lost with it, then those whose loss is not recorded.

    Where a gene has no place, the genes that are lost in mostly the same lines stand in.
    """
    if panel.losses is None:
        return [""] * len(panel.biomarkers)
    recorded = np.asarray(np.isfinite(panel.losses).any(axis=1))
    lost, known = (panel.losses[recorded] == 1).astype(np.float32), np.isfinite(panel.losses[recorded])
    remarks = []
    for row, states in zip(panel.biomarkers.itertuples(), panel.altered, strict=True):
        if row.alteration != LOSS:
            remarks.append("")
            continue
        share, returned, both = np.zeros(len(recorded)), np.zeros(len(recorded)), lost[:, states == 1].sum(axis=1)
        share[recorded] = both / np.maximum(known[:, states == 1].sum(axis=1), 1)
        returned[recorded] = both / np.maximum(lost @ np.isfinite(states), 1)
        near = places.near(row.gene) if places.is_known(row.gene) else (share >= 0.5) & (returned >= 0.8)
        near &= panel.genes.coding & (np.arange(len(near)) != row.gene)
        chosen = np.flatnonzero(near & ((share >= TOGETHER) | ~recorded))
        chosen = chosen[np.argsort(-share[chosen], kind="stable")]
        words = [
            panel.genes.symbols[gene] + (f" ({share[gene]:.0%} of lines)" if recorded[gene] else " (nearby)")
            for gene in chosen[:SHOWN]
        ]
        remarks.append(", ".join(words) + f" and {len(chosen) - SHOWN} more" * (len(chosen) > SHOWN))
    return remarks
