"""A small network, laid out once for the page and for a saved picture."""

from dataclasses import dataclass
from typing import Any

import networkx
import numpy as np
import pandas as pd
from matplotlib.figure import Figure
from matplotlib.lines import Line2D

from slgraph.core.arrays import Floats
from slgraph.reports.drawing import BLUE, GREEN, GREY, ORANGE, PINK, SKY, styled, wrapped

WIDTH, HEIGHT, MARGIN = 960, 600, 60
# Colour, width and dashes. What is predicted is dashed, so that colour is not the only cue.
LINES = {"measured": (BLUE, 2.5, False), "predicted": (ORANGE, 1.5, True), "other": ("#BBBBBB", 1.0, False)}
FILLS = (SKY, "#DDDDDD", PINK, GREEN, GREY)


@dataclass(frozen=True)
class Network:
    """`nodes` has `id`, `name`, `kind` and `details`, and may have `level`, from 0 at the top.

    `edges` has `source`, `target`, `style` (a key of `LINES`), `kind` and `details`.
    """

    nodes: pd.DataFrame
    edges: pd.DataFrame
    kinds: tuple[str, ...]

    def data(self) -> dict[str, Any]:
        fills, places = (
            dict(zip(self.kinds, FILLS, strict=False)),
            dict(zip(self.nodes["id"], range(len(self.nodes)), strict=True)),
        )
        nodes = [
            {
                "lines": wrapped(row.name),
                "details": f"{row.name}: {row.details}",
                "fill": fills[row.kind],
                "x": x,
                "y": y,
            }
            for row, (x, y) in zip(self.nodes.itertuples(), self._positions().round(1).tolist(), strict=True)
        ]
        edges = [
            {"a": places[row.source], "b": places[row.target], "details": row.details, "line": LINES[row.style]}
            for row in self.edges.itertuples()
        ]
        legend = {
            "nodes": [(kind, fill) for kind, fill in fills.items() if (self.nodes["kind"] == kind).any()],
            "edges": [
                (kind, LINES[style]) for kind, style in self.edges[["kind", "style"]].drop_duplicates().to_numpy()
            ],
        }
        return {"nodes": nodes, "edges": edges, "legend": legend, "width": WIDTH, "height": HEIGHT}

    @styled
    def figure(self) -> Figure:
        data, figure = self.data(), Figure((9.6, 6.4))
        axes, nodes = figure.subplots(), data["nodes"]
        for edge in data["edges"]:
            ends = nodes[edge["a"]], nodes[edge["b"]]
            axes.plot([end["x"] for end in ends], [end["y"] for end in ends], zorder=1, **_line(*edge["line"]))
        for node in nodes:
            axes.scatter(node["x"], node["y"], 170, node["fill"], edgecolors="#555555", linewidths=0.6, zorder=2)
            axes.text(node["x"], node["y"] + 12, "\n".join(node["lines"]), ha="center", va="top", fontsize=8)
        marks = [Line2D([], [], marker="o", ls="", color=fill, label=kind) for kind, fill in data["legend"]["nodes"]]
        marks += [Line2D([], [], label=kind, **_line(*line)) for kind, line in data["legend"]["edges"]]
        figure.legend(handles=marks, loc="outside lower center", ncols=4)
        axes.set(xlim=(0, WIDTH), ylim=(HEIGHT, 0))
        axes.axis("off")
        return figure

    def _positions(self) -> Floats:
        network = networkx.Graph()
        network.add_nodes_from(self.nodes["id"])
        network.add_edges_from(zip(self.edges["source"], self.edges["target"], strict=True))
        unit = self._in_levels(network) if "level" in self.nodes else _spread(network)
        return np.asarray(MARGIN + unit * [WIDTH - 2 * MARGIN, HEIGHT - 2 * MARGIN])

    def _in_levels(self, network: networkx.Graph) -> Floats:
        """Each node under the mean of its parents, evenly spaced in its row."""
        across, rows = dict[str, float](), self.nodes.groupby("level")["id"]
        for _, ids in rows:
            order = sorted(ids, key=lambda node: np.mean([across[n] for n in network[node] if n in across] or [0.5]))
            across |= {node: (place + 0.5) / len(order) for place, node in enumerate(order)}
        return np.column_stack([self.nodes["id"].map(across), self.nodes["level"] / max(self.nodes["level"].max(), 1)])


def _spread(network: networkx.Graph) -> Floats:
    """Path lengths become distances. Then nodes that are too close for their labels push each other apart."""
    lengths = dict(networkx.shortest_path_length(network))
    distances = {a: {b: min(lengths[a].get(b, 4), 4) for b in network} for a in network}
    points = np.array(list(networkx.kamada_kawai_layout(network, distances).values()))
    points = (points - points.min(axis=0)) / np.maximum(np.ptp(points, axis=0), 1e-9)
    room = min(0.75 / np.sqrt(len(points)), 0.16)
    for _ in range(200):
        offsets = points[:, None] - points
        apart = np.linalg.norm(offsets, axis=2, keepdims=True)
        points = np.clip(points + 0.3 * (offsets * np.maximum(room - apart, 0) / np.maximum(apart, 1e-9)).sum(1), 0, 1)
    return np.asarray(points)


def _line(colour: str, width: float, dashed: bool) -> dict[str, Any]:
    return {"color": colour, "linewidth": 0.75 * width, "linestyle": "--" if dashed else "-"}
