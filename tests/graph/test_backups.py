from pathlib import Path

import pytest

import slgraph
from slgraph.graph import backups
from slgraph.graph.schema import FORMAT_VERSION
from slgraph.graph.server import LocalServer

FORMAT_1 = Path(__file__).with_name("format1.dump")


def contents(home):
    with slgraph.connect(home=home) as graph:
        nodes = graph.fetch("MATCH (n:Slgraph) RETURN n.id, labels(n), properties(n)")
        links = graph.fetch("MATCH (a)-[r]->(b) RETURN a.id, type(r), b.id, properties(r)")
    return sorted(repr((*row[:-1], sorted(row[-1].items()))) for row in map(tuple, nodes + links))


@pytest.fixture(scope="module")
def home(tmp_path_factory):
    own = tmp_path_factory.mktemp("a restored home")
    slgraph.db_restore(FORMAT_1, home=own)
    yield own
    slgraph.db_stop(home=own)


def test_a_graph_of_format_1_opens_whole(home):
    """Never make this dump again: it stands for the graphs that users have stored."""
    with slgraph.connect(home=home) as graph:
        status = slgraph.status(graph)
        stored = graph.fetch("MATCH ()-[r]->() RETURN count(r)")[0][0]
        assert stored == status["relationships"].sum() == 9156
        assert status["kind"].value_counts()["dataset"] == 22
        assert slgraph.partners(graph, "HSIM1", paralogs=True)["partner"].tolist() == ["HSIM2"]
        assert slgraph.sl_score(graph, [("HSIM1", "HSIM2")])["score"].between(0, 1).all()
        assert slgraph.query(graph, "causal-modules", hits="simulated_screen")["posterior"].min() > 0.7
        assert len(slgraph.export(graph, "design-1")) == 20


def test_a_backup_restores_to_the_same_graph_and_never_unasked(home, tmp_path, cli):
    before, file = contents(home), tmp_path / "my graph.dump"
    assert cli("db", "backup", file, "--home", home).returncode == 0
    with slgraph.connect(home=home) as graph:
        slgraph.remove(graph, "simulated_string")
    changed = contents(home)
    assert changed != before
    (tmp_path / "cut.dump").write_bytes(file.read_bytes()[:50_000])
    for arguments, words in (
        (["backup", file], "exists already"),
        (["restore", file], "add --overwrite"),
        (["restore", tmp_path / "cut.dump", "--overwrite"], "not a whole backup"),
    ):
        assert words in cli("db", *arguments, "--home", home).stderr
    assert contents(home) == changed
    assert cli("db", "restore", file, "--overwrite", "--home", home).returncode == 0
    assert contents(home) == before


def test_a_backup_of_a_newer_format_is_refused_untouched(home, tmp_path):
    with slgraph.connect(home=home) as graph:
        graph.driver.execute_query("MATCH (s:SlgraphState) SET s.format = $format", format=FORMAT_VERSION + 1)
    backups.dump(LocalServer(home), tmp_path / "newer.dump")
    with pytest.raises(slgraph.DatabaseError, match="upgrade slgraph"):
        slgraph.db_restore(tmp_path / "newer.dump", home=tmp_path / "other")
    assert not (tmp_path / "other" / "neo4j" / "data").exists()


@pytest.mark.parametrize("verb", ["backup", "restore"])
def test_with_a_remote_server_both_say_what_to_use(cli, tmp_path, verb):
    assert "neo4j-admin database" in cli("db", verb, tmp_path / "graph.dump", "--uri", "bolt://127.0.0.1:1").stderr
