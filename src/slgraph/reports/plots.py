"""Each plot, from the table that it shows."""

from collections.abc import Mapping
from typing import Any

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.ticker import FuncFormatter, NullFormatter

from slgraph.core.arrays import Floats
from slgraph.reports.drawing import BLUE, GREEN, GREY, ORANGE, PINK, RED, short, styled

SCORERS = ((BLUE, "-"), (ORANGE, "--"), (GREEN, "-."), (PINK, ":"))


@styled
def partner_scores(partners: pd.DataFrame) -> Figure:
    figure, axes = _bars(partners["partner"], "score")
    supported = partners["known"].str.contains("reported|hit in [1-9]") | (partners["panel"] != "")
    for chosen, label, (colour, hatch) in (
        (supported, "has experimental support", (BLUE, "")),
        (~supported, "predicted only", (ORANGE, "//")),
    ):
        if chosen.any():
            axes.barh(
                np.flatnonzero(chosen),
                partners["score"][chosen],
                label=label,
                edgecolor="white",
                color=colour,
                hatch=hatch,
            )
    figure.legend(loc="outside upper right", ncols=2)
    return figure


@styled
def old_and_new_ranks(genes: pd.DataFrame) -> Figure:
    figure = Figure((6.5, 5.2))
    axes = figure.subplots()
    looks = {"supported": (BLUE, "o"), "unsupported": (RED, "x"), "possibly missed": (GREEN, "^")}
    others = genes[~genes["verdict"].isin(looks)]
    axes.scatter(others["raw_rank"], others["rank"], 4, "#CCCCCC", label="other genes", rasterized=True)
    for verdict, (colour, marker) in looks.items():
        own = genes[genes["verdict"] == verdict]
        axes.scatter(
            own["raw_rank"], own["rank"], 14, colour, marker=marker, linewidths=0.8, label=f"{verdict} ({len(own):,})"
        )
    risen = genes[genes["verdict"] == "possibly missed"].head(30)
    _name_points(axes, risen["raw_rank"], risen["rank"], risen["gene"], np.log10)
    axes.plot([1, len(genes)], [1, len(genes)], color=GREY, linewidth=0.6, zorder=0)
    axes.set(xscale="log", yscale="log", xlabel="rank in the screen", ylabel="rank after rescoring")
    for axis in (axes.xaxis, axes.yaxis):
        axis.set_major_formatter(FuncFormatter(lambda value, _: f"{value:,.0f}"))
        axis.set_minor_formatter(NullFormatter())
        axis.set_inverted(True)
    axes.legend(loc="upper left")
    return figure


@styled
def rank_test(methods: pd.DataFrame) -> Figure:
    figure, axes = _bars(methods["method"], "mean relative rank (chance is 0.5)")
    axes.scatter(methods["fn_rank"], range(len(methods)), color=BLUE, label="a hit relabelled: higher is better")
    axes.scatter(
        methods["fp_rank"], range(len(methods)), color=ORANGE, marker="s", label="a non-hit relabelled: lower is better"
    )
    axes.axvline(0.5, color=GREY, linewidth=0.8)
    axes.set_xlim(0, 1)
    figure.legend(loc="outside upper right", ncols=2)
    return figure


@styled
def volcano(targets: pd.DataFrame) -> Figure:
    figure = Figure((6.5, 4.2))
    axes, height, found = figure.subplots(), -np.log10(targets["p_value"].clip(lower=1e-300)), targets["fdr"] <= 0.05
    axes.scatter(targets["effect"][~found], height[~found], 5, "#BBBBBB", rasterized=True, label="other targets")
    axes.scatter(targets["effect"][found], height[found], 18, BLUE, marker="D", label="FDR of at most 0.05")
    best = targets.nsmallest(8, "p_value")
    _name_points(axes, best["effect"], height[best.index], best["target"], np.asarray)
    axes.set(xlabel="effect (negative: the altered lines depend more)", ylabel="-log10 p")
    axes.legend(loc="upper right")
    return figure


@styled
def effects_by_alteration(pairs: Mapping[str, tuple[Floats, Floats]]) -> Figure:
    """Each title's gene effects in the unaltered and in the altered lines."""
    figure, rng = Figure((8.5, 2.7 * -(-len(pairs) // 3))), np.random.default_rng(0)
    for number, (title, sides) in enumerate(pairs.items()):
        axes = figure.add_subplot(-(-len(pairs) // 3), 3, number + 1)
        for place, (effects, colour) in enumerate(zip(sides, (GREY, BLUE), strict=True)):
            axes.scatter(place + rng.uniform(-0.25, 0.25, len(effects)), effects, 8, colour, alpha=0.7, linewidths=0)
            axes.hlines(np.median(effects), place - 0.35, place + 0.35, color="black")
        axes.set_xticks([0, 1], [f"unaltered ({len(sides[0])})", f"altered ({len(sides[1])})"])
        axes.set_title(title, fontsize=9)
        axes.set_ylabel("" if number % 3 else "gene effect")
    return figure


@styled
def posteriors(modules: pd.DataFrame) -> Figure:
    figure, axes = _bars(modules["name"], "probability")
    axes.barh(range(len(modules)), modules["posterior"], xerr=2 * modules["error"], color=BLUE, label="posterior")
    axes.scatter(
        modules["penetrance"],
        range(len(modules)),
        color=ORANGE,
        edgecolors="black",
        linewidths=0.5,
        marker="D",
        label="penetrance",
        zorder=3,
    )
    axes.set_xlim(0, 1.03)
    figure.legend(loc="outside upper right", ncols=2)
    return figure


@styled
def overlap(modules: pd.DataFrame) -> Figure:
    members = [set(genes) for genes in modules["genes"]]
    figure = Figure((8.5, 1.5 + 0.17 * len(members)))
    axes, numbers = figure.subplots(), range(1, len(members) + 1)
    image = axes.imshow(
        [[len(own & other) / len(own) for other in members] for own in members],
        cmap="Blues",
        aspect="auto",
        vmin=0,
        vmax=1,
    )
    axes.set_yticks(
        range(len(members)), [f"{short(name)}  {n}" for n, name in zip(numbers, modules["name"], strict=True)]
    )
    axes.set_xticks(range(len(members)), map(str, numbers), fontsize=7)
    figure.colorbar(image, shrink=0.7, label="share of the row's hits in the column")
    return figure


@styled
def curves(by_scorer: Mapping[str, Mapping[str, Any]], prevalence: float) -> Figure:
    figure = Figure((8.5, 4))
    roc, precision = figure.subplots(1, 2)
    for (name, own), (colour, dashes) in zip(by_scorer.items(), SCORERS, strict=False):
        steps = np.linspace(0, 1, len(own["roc"]))
        roc.plot([0, *steps**2], [0, *own["roc"]], dashes, color=colour, label=name.replace("_", " "))
        precision.plot(steps[1:], own["precision"][1:], dashes, color=colour)
    roc.plot([0, 1], [0, 1], color=GREY, linewidth=0.6, label="chance")
    precision.axhline(prevalence, color=GREY, linewidth=0.6)
    roc.set(xlabel="false-positive rate", ylabel="true-positive rate")
    precision.set(xlabel="recall", ylabel="precision", ylim=(0, 1.02))
    roc.legend(loc="lower right")
    return figure


@styled
def calibration(bins: pd.DataFrame) -> Figure:
    figure = Figure((4.8, 4))
    axes, top = figure.subplots(), 1.1 * bins[["score", "observed"]].max(axis=None)
    errors = 1.96 * np.sqrt(bins["observed"] * (1 - bins["observed"]) / bins["pairs"])
    axes.errorbar(bins["score"], bins["observed"], errors, fmt="o-", color=BLUE)
    axes.plot([0, top], [0, top], color=GREY, linewidth=0.6)
    axes.set(xlabel="mean score", ylabel="share of lethal pairs")
    return figure


@styled
def importance(drops: pd.Series) -> Figure:
    figure, axes = _bars(drops.index.to_series(), "AUROC lost when the feature is shuffled", 80)
    axes.barh(range(len(drops)), drops, color=BLUE)
    return figure


def _bars(names: pd.Series, label: str, width: int = 45) -> tuple[Figure, Axes]:
    figure = Figure((8, 1 + 0.22 * len(names)))
    axes = figure.subplots()
    axes.set_yticks(range(len(names)), [short(name, width) for name in names])
    axes.set(xlabel=label, ylim=(len(names) - 0.4, -0.6))
    return figure, axes


def _name_points(axes: Axes, x: pd.Series, y: pd.Series, names: pd.Series, scale: Any) -> None:
    """In order, skipping a name that would cover an earlier one."""
    points, named = np.column_stack([scale(x), scale(y)]), list[Floats]()
    room = np.abs(np.diff(scale(np.reshape(axes.dataLim.bounds, (2, 2)).cumsum(axis=0)), axis=0))[0] * [0.13, 0.035]
    for point, *place, name in zip(points, x, y, names, strict=True):
        if not any((np.abs(point - other) < room).all() for other in named):
            axes.annotate(name, (place[0], place[1]), (4, 3), textcoords="offset points", fontsize=8)
            named.append(point)
