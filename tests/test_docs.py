"""The tutorials run, with simulated genes in place of the real ones, and the reference pages miss nothing."""

import re
import shlex
from pathlib import Path

import pandas as pd
import pytest
import typer

import slgraph
from slgraph.cli.app import app
from slgraph.core.facts import COMPUTED_TYPES, LOADED_TYPES, NODE_LABELS
from slgraph.simulate import providers
from slgraph.simulate.world import World

ROOT = Path(__file__).parents[1]
DOCS = ROOT / "docs"
STAND_INS = {"SMARCA4": "HSIM1", "SMARCA2": "HSIM2", "ARID1A": "HSIM17", "A549": "SIM1"}


@pytest.mark.parametrize("page", sorted((DOCS / "tutorials").glob("*.md")), ids=lambda page: page.stem)
def test_a_tutorial_runs(human_graph, page, tmp_path, monkeypatch, capsys):
    world, opened = World("human"), []
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr("webbrowser.open", opened.append)
    Path("my_screen.tsv").write_text(providers.screen(world))
    Path("library.txt").write_text("\n".join(world.genes["symbol"]))
    Path("hits.txt").write_text("\n".join(world.genes["symbol"][world.screen() < -2.5]))
    text = re.sub("|".join(STAND_INS), lambda name: STAND_INS[name[0]], page.read_text(encoding="utf-8"))
    for language, block in re.findall(r"```(sh|python)\n(.*?)```", text, re.DOTALL):
        if language == "python":
            exec(block)
        # The fixture stands for `run human`, which would download.
        for line in block.splitlines() if language == "sh" and "run human" not in block else ():
            if "results.csv" in line:
                library = pd.read_csv("library.tsv", sep="\t")[["gene_a", "gene_b"]]
                library.assign(SIM1=library.index % 4 * -1.1).to_csv("results.csv", index=False)
            app(shlex.split(line)[1:], standalone_mode=False)
            written, rows = re.search(r"--out (\S+)", line), capsys.readouterr().out.count("\n") - 1
            # The simulated complexes lack no member.
            assert Path(written[1]).stat().st_size if written else rows > 0 or "modules extend" in line, line


def command_names(command, path=""):
    for name, own in command.commands.items():
        yield from command_names(own, f"{path}{name} ") if hasattr(own, "commands") else [path + name]


@pytest.mark.parametrize(
    ("page", "names"),
    [
        ("commands", [*command_names(typer.main.get_command(app))]),
        ("formats", slgraph.formats()["format"].tolist()),
        ("schema", [*NODE_LABELS, *LOADED_TYPES, *COMPUTED_TYPES]),
    ],
)
def test_a_reference_page_names_everything(page, names):
    text = (DOCS / f"{page}.md").read_text(encoding="utf-8")
    assert [name for name in names if not re.search(rf"`:?{name}[` ]", text)] == []


def test_links_lead_somewhere():
    for page in [*ROOT.glob("*.md"), *DOCS.rglob("*.md")]:
        for target in re.findall(r"\]\(([^)#:]+)[)#]", page.read_text(encoding="utf-8")):
            assert (page.parent / target).exists(), (page, target)
