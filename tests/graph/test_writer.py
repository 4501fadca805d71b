import subprocess
import sys
import time
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pandas as pd
import pytest

import slgraph
from slgraph.core.facts import Facts
from slgraph.graph import turns, view, writer

ABOUT = {"organism": "yeast", "reads": []}
KILLED_WRITER = """
import sys, slgraph
sys.path.insert(0, sys.argv[1])
from test_writer import write_version
from slgraph.graph import turns, writer
writer.BATCH_ROWS, turns.DELETE_BATCH, turns.LEASE_MILLISECONDS = 100, 100, 300
with slgraph.connect() as graph:
    print("ready", flush=True)
    for version in range(1, 1000):
        write_version(graph, version)
"""


def write_version(graph, version, name="links"):
    """500 links that all carry the version, between genes whose names carry it too."""
    ids = [f"gene:{i}" for i in range(501)]
    nodes = pd.DataFrame({"id": ids, "name": f"v{version}", "organism": "yeast"})
    edges = pd.DataFrame({"source": ids[:-1], "target": ids[1:], "score": float(version)})
    writer.write(
        graph, "Dataset", name, Facts({"Gene": nodes}, {"INTERACTS_WITH": edges}, details={"number": version}), ABOUT
    )


def stored_version(graph):
    """Read without any filter, so that a leftover would show."""

    def pull(seen):
        links = graph.fetch("MATCH ()-[r:INTERACTS_WITH]->() RETURN r.score, count(*)")
        names = graph.fetch("MATCH (g:Gene) RETURN collect(DISTINCT g.name)")[0][0]
        return seen.catalogue.named("Dataset", "links")["number"], [tuple(row) for row in links], names

    version, links, names = view.read(graph, pull)
    assert (links, names) == ([(version, 500)], [f"v{version}"])
    return version


def test_writing_again_replaces_and_removing_leaves_nothing(graph):
    write_version(graph, 1)
    write_version(graph, 2)
    assert stored_version(graph) == 2
    writer.remove(graph, "dataset:links")
    assert graph.fetch("MATCH (n) RETURN collect(labels(n))")[0][0] == [["SlgraphState"]]


def test_a_failed_write_leaves_the_earlier_version(graph):
    write_version(graph, 1)
    broken = pd.DataFrame({"source": ["gene:0"], "target": "missing"})
    facts = Facts({"Gene": pd.DataFrame({"id": ["gene:0", "new"], "name": "v2"})}, {"INTERACTS_WITH": broken})
    with pytest.raises(slgraph.DatabaseError):
        writer.write(graph, "Dataset", "links", facts, ABOUT)
    assert stored_version(graph) == 1


def test_a_killed_writer_leaves_a_whole_version(graph, request):
    write_version(graph, 0)
    versions = []
    for delay in np.random.default_rng(0).uniform(0.2, 1.5, 6):
        command = [sys.executable, "-c", KILLED_WRITER, str(request.path.parent)]
        with subprocess.Popen(command, stdout=subprocess.PIPE) as process:
            assert process.stdout.readline() == b"ready\n"
            time.sleep(delay)
            process.kill()
        versions.append(stored_version(graph))
    assert max(versions) > 0


def test_writers_take_turns_from_the_very_first_and_readers_see_no_half(graph):
    def work(version):
        write_version(graph, version)
        return stored_version(graph)

    with ThreadPoolExecutor(6) as pool:
        assert set(pool.map(work, range(1, 7))) <= set(range(1, 7))


def test_a_writer_that_lost_its_turn_cannot_commit(graph, monkeypatch):
    monkeypatch.setattr(turns, "LEASE_MILLISECONDS", 200)
    with turns.take_turn(graph) as frozen:
        monkeypatch.undo()
        write_version(graph, 1)
        with pytest.raises(turns.TurnLostError):
            frozen.commit(lambda tx: tx.run("MATCH (g:Gene) SET g.name = 'spoilt'").consume())
    assert stored_version(graph) == 1


def test_other_peoples_data_is_never_touched(graph):
    write_version(graph, 1)
    graph.driver.execute_query("""
        MATCH (ours:Slgraph {id: 'gene:0'})
        CREATE (:Gene {id: 'gene:0'}), (:Dataset {name: 'links'}), (:Note)-[:ABOUT]->(ours),
               (:Gene {id: 'a'})-[:INTERACTS_WITH {dataset: 'links', load: 1}]->(:Gene {id: 'b'})
    """)
    write_version(graph, 2)
    writer.remove(graph, "dataset:links")
    assert graph.fetch("MATCH (n) WHERE NOT n:Slgraph AND NOT n:SlgraphState RETURN count(n)")[0][0] == 5
    assert graph.fetch("MATCH ()-[r]->() RETURN count(r)")[0][0] == 2


def test_a_newer_format_is_refused_untouched(graph):
    write_version(graph, 1)
    assert graph.fetch("MATCH (s:SlgraphState) RETURN s.format")[0][0] == 1
    graph.driver.execute_query("MATCH (s:SlgraphState) SET s.format = 2")
    for action in (lambda: write_version(graph, 2), lambda: slgraph.status(graph)):
        with pytest.raises(slgraph.DatabaseError, match="upgrade slgraph"):
            action()
    assert graph.fetch("MATCH (s:SlgraphState) RETURN s.turn")[0][0] == 1
