"""Write a report as one HTML file, and its plots as pictures."""

import logging
import re
from dataclasses import replace
from importlib.metadata import version
from pathlib import Path
from typing import Literal

import pandas as pd

from slgraph.core.errors import InputError
from slgraph.core.progress import inform, log
from slgraph.graph.connection import Graph
from slgraph.reports import drawing, tables
from slgraph.workflows.reporting import evaluation, gene, modules, panel, screen

KINDS = {
    "gene": gene.build, "screen": screen.build, "panel": panel.build, "modules": modules.build,
    "evaluation": evaluation.build,
}  # fmt: skip


def report(
    graph: Graph, kind: Literal["gene", "screen", "panel", "modules", "evaluation"], name: str, out: str | Path, *,
    organism: str | None = None, plots: str | Path | None = None, plot_format: Literal["svg", "png"] = "svg",
) -> pd.DataFrame:  # fmt: skip
    """Write the report to `out`, and return its main table. With `plots`, each plot is saved in that folder too.

    `name` is a gene; a screen; an altered gene or a feature such as msi; the hits of a module run; or a
    stored evaluation or its organism. A module run or an evaluation that is not stored is made with defaults.
    """
    if kind not in KINDS or plot_format not in ("svg", "png"):
        raise InputError(f"A report is of the kind {', '.join(KINDS)}, with plots as svg or png.")
    if Path(out).suffix.lower() not in (".html", ".htm"):
        raise InputError(f"A report is an HTML file, so {out} must end in .html. --plots FOLDER saves its pictures.")
    tables.file_format(Path(out), "html")
    notes = _Notes(logging.WARNING)
    log.addHandler(notes)
    try:
        made = KINDS[kind](graph, name, organism)
    finally:
        log.removeHandler(notes)
    Path(out).write_text(replace(made, notes=list(notes.texts)).html(version("slgraph")), encoding="utf-8", newline="")
    inform(f"Wrote {out}.")
    if plots:
        Path(plots).mkdir(parents=True, exist_ok=True)
        for heading, figure in made.figures().items():
            file = Path(plots, f"{Path(out).stem}-{re.sub('[^a-z0-9]+', '-', heading.lower())}.{plot_format}")
            file.write_bytes(drawing.as_bytes(figure, plot_format))
            inform(f"Wrote {file}.")
    return made.table


class _Notes(logging.Handler):
    """What a command would say on the terminal, a report must say to whoever it is sent to."""

    def __init__(self, level: int) -> None:
        super().__init__(level)
        self.texts: dict[str, None] = {}

    def emit(self, record: logging.LogRecord) -> None:
        self.texts[record.getMessage()] = None
