import io
import json
import shlex
import socket
import subprocess
import sys

import pandas as pd
import pytest

import slgraph


def test_the_demo_keeps_to_its_own_graph_and_its_suggestions_run(cli, tmp_path):
    with socket.create_server(("127.0.0.1", 0)) as unused:
        elsewhere = f"bolt://127.0.0.1:{unused.getsockname()[1]}"
    try:
        result = cli("demo", SLGRAPH_HOME=str(tmp_path / "my home"), NEO4J_URI=elsewhere)
        assert result.returncode == 0, result.stderr
        assert "YSIM1-YSIM11" in result.stdout
        suggested = [
            shlex.split(line)[1:] for line in result.stdout.splitlines() if line.startswith("  slgraph --home")
        ]
        assert [cli(*command, NEO4J_URI=elsewhere).returncode for command in suggested] == [0] * len(suggested) != []
    finally:
        slgraph.db_stop(home=tmp_path / "my home" / "demo")
    unreachable = cli("status", NEO4J_URI=elsewhere)
    assert (unreachable.returncode, unreachable.stderr.count("\n")) == (1, 1)
    assert "cannot be reached" in unreachable.stderr


def test_every_format_holds_the_same_table(demo_graph, cli, tmp_path):
    expected = slgraph.partners(demo_graph, "YSIM1", top=3)[["partner", "score"]]
    readers = {
        "tsv": lambda text: pd.read_csv(io.StringIO(text), sep="\t"),
        "json": lambda text: pd.DataFrame(json.loads(text)),
    }
    for format, read in readers.items():
        pd.testing.assert_frame_equal(
            read(cli("partners", "YSIM1", "--top", 3, "--format", format).stdout)[["partner", "score"]], expected
        )
    assert cli("partners", "YSIM1", "--top", 3, "--out", tmp_path / "p.parquet").stdout == ""
    assert pd.read_parquet(tmp_path / "p.parquet")["partner"].tolist() == expected["partner"].tolist()


def test_a_name_that_looks_like_a_formula_stays_text(demo_graph, cli, tmp_path):
    (tmp_path / "names.txt").write_text("YSIM1\n=1+1\n")
    lines = cli("resolve", tmp_path / "names.txt", "--organism", "yeast", "--format", "csv").stdout.splitlines()
    assert [line.split(",")[:3] for line in lines] == [
        ["input", "gene", "status"],
        ["YSIM1", "YSIM1", "symbol"],
        ["'=1+1", "", "unknown"],
    ]


@pytest.mark.parametrize(
    ("command", "words"),
    [
        ("partners YSIM1x --organism yeast", "nearest names are YSIM1"),
        ("partners YSIM1 --organism dodo", "no organism 'dodo'"),
        ("add gmt missing.gmt --organism yeast", "missing.gmt is missing"),
        ("add biogird x --organism yeast", "try biogrid"),
        ("load nothing.toml", "no recipe"),
        ("sl evaluate --organism yeast --split screens", "a screen of pairs"),
        ("sl predict", "choose one with --organism"),
        ("screen rescore simulated", "nearest names are simulated_screen"),
        ("modules nothing.txt --organism yeast", "not a file"),
        ("status --out no/such/folder.tsv", "cannot be written"),
        ("status --uri localhost", "not a Neo4j address"),
    ],
)
def test_a_mistake_ends_in_one_sentence(demo_graph, cli, command, words):
    result = cli(*command.split())
    assert (result.returncode, result.stdout) == (1, "")
    assert words in result.stderr.splitlines()[-1]
    assert "Traceback" not in result.stderr


def test_help_and_import_load_no_heavy_library():
    code = "import sys, slgraph.cli.app; print([m for m in ('numpy', 'pandas', 'neo4j', 'numba') if m in sys.modules])"
    assert subprocess.run([sys.executable, "-c", code], capture_output=True, text=True).stdout == "[]\n"
