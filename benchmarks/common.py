"""What the benchmarks share: the data, the graph, a stopwatch and the shape of a result."""

import os
import time
from contextlib import contextmanager
from functools import cache
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import NamedTuple

import slgraph

ROOT = Path(__file__).parents[1]
DATA = Path(os.environ.get("SLGRAPH_TEST_DATA", ROOT.parent / "shared" / "data"))
# The benchmarks add screens and runs, so they never use the user's own graph.
HOME = Path(os.environ.get("SLGRAPH_BENCHMARK_HOME", ROOT / ".benchmarks"))


class Result(NamedTuple):
    what: str
    ours: str
    beside: str = ""
    target: str = ""
    met: bool | None = None


def faster(what, ours, peer, theirs, target, unit="s"):
    beside = f"{peer} {theirs:.3g} {unit}: {theirs / ours:.3g} times as long"
    return Result(what, f"{ours:.3g} {unit}", beside, f"{target} times", theirs / ours >= target)


def at_least(what, ours, beside, target):
    return Result(what, f"{ours:.3g}", beside, f"≥ {target:.3g}", bool(ours >= target))


def at_most(what, ours, beside, target, unit=""):
    return Result(what, f"{ours:.3g} {unit}".strip(), beside, f"≤ {target:.3g} {unit}".strip(), bool(ours <= target))


def timed(function, *arguments, **options):
    start = time.perf_counter()
    result = function(*arguments, **options)
    return time.perf_counter() - start, result


def recipe(organism):
    return ROOT / "benchmarks" / "recipes" / f"{organism}.toml"


@cache
def real_graph():
    graph = slgraph.connect(home=HOME)
    for organism in ("yeast", "human", "fly", "worm"):
        slgraph.load(graph, recipe(organism), data=DATA)
    return graph


@contextmanager
def scratch_home():
    with TemporaryDirectory() as folder:
        try:
            yield Path(folder)
        finally:
            slgraph.db_stop(home=folder)
