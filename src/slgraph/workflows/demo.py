"""The main job on a small simulated data set, in a graph of its own."""

import os
import shlex
import subprocess
from dataclasses import dataclass
from pathlib import Path

import pandas as pd

from slgraph.core.folders import home_folder
from slgraph.graph.connection import connect
from slgraph.simulate.demo_data import write_demo
from slgraph.simulate.world import World
from slgraph.workflows.lethality.partners import partners
from slgraph.workflows.main_job import run


@dataclass(frozen=True)
class Demo:
    home: Path
    tables: dict[str, pd.DataFrame]
    next_commands: list[str]


def demo(*, home: str | Path | None = None, seed: int = 0) -> Demo:
    """Run in the folder `demo` inside `home`, whatever NEO4J_URI says, so that real data stays apart."""
    own = home_folder(home) / "demo"
    recipe = write_demo(own / "data", seed=seed)
    yeast, human = World("yeast", seed=seed), World("human", seed=seed)
    gene, driver = yeast.genes["symbol"][0], human.genes["symbol"][0]
    planted = yeast.at("symbol", yeast.lethal.query("a == 0 and not reported")["b"]).tolist()
    with connect(home=own) as graph:
        run(graph, recipe, seed=seed)
        predicted, transferred = (
            partners(graph, gene, organism="yeast", top=10),
            partners(graph, driver, organism="human", top=5),
        )
    titles = (
        f"Partners of the simulated yeast gene {gene}. Its pairs with {', '.join(planted)} were planted but never "
        "reported:",
        f"Partners of the simulated cancer gene {driver}, transferred from yeast:",
    )
    tables = (
        predicted[["partner", "score", "rank", "known"]],
        transferred[["partner", "score", "rank", "known", "yeast_pair"]],
    )
    quote = subprocess.list2cmdline if os.name == "nt" else shlex.join
    commands = [
        ["explain", gene, predicted["partner"][0]], ["sl", "evaluate", "--organism", "yeast"],
        ["screen", "rescore", "simulated_screen"], ["modules", "simulated_screen"], ["status"], ["db", "stop"],
    ]  # fmt: skip
    next_commands = [quote(["slgraph", "--home", str(own), *command]) for command in commands]
    return Demo(own, dict(zip(titles, tables, strict=True)), [*next_commands, "slgraph run yeast    (real data)"])
