"""Which genes can show a genetic interaction in a screen: those that are expressed and not lethal alone."""

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from slgraph.core.progress import note
from slgraph.workflows.context import Context
from slgraph.workflows.panel.lines import CellLines
from slgraph.workflows.screens.screen import essential_genes

# log2(TPM + 1), and DepMap's gene effect, on which a typical essential gene has -1.
EXPRESSED, LETHAL = 1.0, -1.0


def obstacles(context: Context, organism: str, cell_line: str | None, keep_lethal: bool) -> NDArray[np.str_]:
    """For each gene, what keeps it out of a library, or an empty string."""
    genes = context.genes(organism)
    reasons = {"not protein-coding": ~genes.coding, "lethal alone": essential_genes(context, organism)}
    if cell_line:
        lines = CellLines(context, organism)
        line = lines.line(cell_line)
        name, levels = lines.names[line], _in_line(context, organism, "line-expression", lines, line)
        if levels.empty:
            note(f"No expression is loaded for {name}, so genes that it does not express may be chosen.")
        else:
            reasons[f"not expressed in {name}"] = (levels.mean() < EXPRESSED).to_numpy()
            reasons[f"of unknown expression in {name}"] = levels.mean().isna().to_numpy()
        if len(effects := _in_line(context, organism, "gene-effect", lines, line)):
            reasons[f"lethal alone in {name}"] = (effects.min() <= LETHAL).to_numpy()
    reasons = {reason: marked for reason, marked in reasons.items() if not (keep_lethal and "lethal" in reason)}
    return np.select(list(reasons.values()), list(reasons), "")


def _in_line(context: Context, organism: str, measure: str, lines: CellLines, line: str) -> pd.DataFrame:
    """A row per dataset that has the line, and a column per gene."""
    entries = [entry for entry in context.about(organism, measure) if line in lines.ids(entry["samples"])]
    return pd.DataFrame(np.array([lines.matrix(entry, pd.Index([line]))[:, 0] for entry in entries]))
