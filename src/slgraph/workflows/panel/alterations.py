"""Which lines have lost or gained each gene, from whatever kinds of matrix are loaded."""

import warnings

import numpy as np
import pandas as pd

from slgraph.core.arrays import Flags, Floats
from slgraph.core.progress import note, some
from slgraph.workflows.context import Context
from slgraph.workflows.panel.lines import CellLines

CALLS = ("damaging-mutations", "hotspot-mutations", "losses", "gains", "alterations")
LOSS, GAIN = "loss", "gain"
# Copy number, as a share of the usual one.
DELETED, AMPLIFIED = 0.25, 2.0
# Expression as log2(TPM + 1): a gene is silenced where it is below the first and usually above the second.
SILENT, USUALLY_EXPRESSED = 0.5, 3.0


def pull_states(context: Context, organism: str, lines: CellLines, ids: pd.Index) -> dict[str, Floats]:
    """For loss and for gain, genes by lines: 1 if any source says so, 0 if none does, NaN if none covers it."""
    genes = context.genes(organism)
    states = {kind: np.full((len(genes), len(ids)), np.nan, np.float32) for kind in (LOSS, GAIN)}
    suppressor, oncogene = _roles(context, organism)
    for measure in CALLS:
        for entry in context.about(organism, measure):
            calls = np.sign(np.abs(lines.matrix(entry, ids)))
            rows = {
                "damaging-mutations": {LOSS: True}, "losses": {LOSS: True}, "gains": {GAIN: True},
                # A tumour suppressor's hotspots, as TP53's, disable it.
                "hotspot-mutations": {LOSS: suppressor, GAIN: ~suppressor},
                "alterations": {LOSS: suppressor, GAIN: oncogene},
            }[measure]  # fmt: skip
            for kind, chosen in rows.items():  # type: ignore[attr-defined]
                np.fmax(states[kind], calls, out=states[kind], where=np.reshape(chosen, (-1, 1)))
            if measure == "alterations" and (unclear := np.isfinite(calls).any(axis=1) & ~suppressor & ~oncogene).any():
                note(
                    f"{entry.name}: {some(genes.symbols[unclear])} are left out, as no role says whether an "
                    "alteration is a loss or a gain. Add one with the format gene-values and labels.role."
                )
    with warnings.catch_warnings(action="ignore", category=RuntimeWarning):  # genes with no value
        for entry in context.about(organism, "copy-number"):
            copies = lines.matrix(entry, ids)
            usual = np.nanmedian(copies[::10])
            # Log ratios lie around 0, ratios around 1 and absolute copies around 2.
            copies = 2**copies if usual < 0.5 else copies / usual
            for kind, changed in ((LOSS, copies < DELETED), (GAIN, copies > AMPLIFIED)):
                uncalled = np.isnan(states[kind]).all(axis=1, keepdims=True)
                states[kind][uncalled & np.isfinite(copies)] = 0
                states[kind][changed & (states[kind] == 0)] = 1
        for entry in context.about(organism, "line-expression"):
            levels = lines.matrix(entry, ids)
            expressed = np.nanmedian(levels, axis=1, keepdims=True) >= USUALLY_EXPRESSED
            states[LOSS][(levels < SILENT) & expressed & (states[LOSS] == 0)] = 1
    return states


def _roles(context: Context, organism: str) -> tuple[Flags, Flags]:
    """Tumour suppressors and oncogenes: by a gene's own `role`, or else by what most driver records say."""
    genes = context.genes(organism)
    entries = [entry for entry in context.about(organism, "values") if "role" in entry["properties"]]
    given = context.view.listed(entries, {"role": ""}).rename(columns={"id": "source"})
    drivers = (
        context.edges("DRIVER_OF", organism, "drivers", roles=[]).explode("roles").rename(columns={"roles": "role"})
    )
    votes = np.zeros(len(genes))
    for table in (drivers, given):
        roles = table["role"].astype("str").str.lower()
        own = roles.str.contains("tsg|suppressor|lof|loss") * 1 - roles.str.contains("^og|oncogene|^act|gain")
        counted = np.bincount(genes.positions(table["source"]), own.to_numpy(float), len(genes))
        votes = np.where(counted != 0, counted, votes)
    return votes > 0, votes < 0
