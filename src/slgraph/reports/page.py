"""One HTML file that needs nothing else."""

import base64
import hashlib
from dataclasses import dataclass, field
from pathlib import Path

import jinja2
import pandas as pd
from markupsafe import Markup
from matplotlib.figure import Figure

from slgraph.reports import drawing
from slgraph.reports.network import Network
from slgraph.reports.tables import cell_text

TEMPLATES = Path(__file__).with_name("templates")


@dataclass(frozen=True)
class Section:
    heading: str
    text: str = ""
    figure: Figure | None = None
    network: Network | None = None
    table: pd.DataFrame | None = None


@dataclass(frozen=True)
class Report:
    title: str
    summary: str
    sections: list[Section]
    # The main result, the datasets that it came from, and the settings of its runs.
    table: pd.DataFrame
    sources: pd.DataFrame
    settings: pd.DataFrame
    notes: list[str] = field(default_factory=list)

    def html(self, version: str) -> str:
        environment = jinja2.Environment(
            loader=jinja2.FileSystemLoader(TEMPLATES), autoescape=True, undefined=jinja2.StrictUndefined,
            trim_blocks=True, lstrip_blocks=True,
        )  # fmt: skip
        environment.filters |= {"image": _data_address, "columns": _columns}
        script = (TEMPLATES / "network.js").read_text(encoding="utf-8")
        # The page may run this script and nothing else, and may fetch nothing.
        digest = base64.b64encode(hashlib.sha256(script.encode()).digest()).decode()
        page = environment.get_template("report.html")
        return page.render(report=self, script=Markup(script), digest=digest, version=version, zip=zip)

    def figures(self) -> dict[str, Figure]:
        """By heading. A network is drawn in its first layout."""
        drawn = {s.heading: s.figure or (s.network and s.network.figure()) for s in self.sections}
        return {heading: figure for heading, figure in drawn.items() if figure}


def _data_address(figure: Figure) -> str:
    return "data:image/svg+xml;base64," + base64.b64encode(drawing.as_bytes(figure, "svg")).decode()


def _columns(table: pd.DataFrame) -> list[tuple[str, bool, list[str]]]:
    """Each column that says something: its title, whether it holds numbers, and its cells."""
    columns = [
        (str(name).replace("_", " "), column.dtype.kind in "fiu", [cell_text(value) for value in column.tolist()])
        for name, column in table.items()
        if not str(name).endswith("_id")
    ]
    return [column for column in columns if any(column[2])]
