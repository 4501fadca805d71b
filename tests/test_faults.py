"""Faults in the middle of a write. SLGRAPH_FAULT_KILLS sets how many kills of each kind; 50 is the full test."""

import os
import socket
import subprocess
import sys
import threading
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress

import numpy as np
import pytest

import slgraph
from slgraph.graph import turns
from slgraph.graph.server import LocalServer
from slgraph.simulate.demo_data import write_demo

KILLS = int(os.environ.get("SLGRAPH_FAULT_KILLS", 2))
# More than one batch, so that a write can be caught between two commits.
LINKS = [(a, b) for a in range(1, 351) for b in range(1, a)]


@pytest.fixture(scope="module")
def server(tmp_path_factory):
    own = LocalServer(tmp_path_factory.mktemp("faults"))
    with slgraph.connect(home=own.home) as graph:
        slgraph.run(graph, write_demo(own.home / "data"))
    yield own
    own.stop()


def load(folder, version):
    file = folder / f"version{version}.csv"
    file.write_text("a,b,s\n" + "".join(f"YSIM{a},YSIM{b},{version}\n" for a, b in LINKS))
    return [
        "add",
        "pairs",
        file,
        "--name",
        "links",
        "--organism",
        "yeast",
        "-o",
        "relation=functional",
        "-o",
        "score=s",
    ]


def write_back(_, version):
    return ["sl", "predict", "--organism", "yeast", "--top", 120 + version]


def start(server, arguments):
    command = [sys.executable, "-m", "slgraph", "--home", *map(str, [server.home, *arguments])]
    return subprocess.Popen(command, stdout=subprocess.DEVNULL, stderr=subprocess.PIPE, text=True)


def wait_for_write(server, process):
    with slgraph.connect(home=server.home) as graph:
        while not turns.read_state(graph).held:
            assert process.poll() is None, process.stderr.read()
            time.sleep(0.01)


def assert_whole(home):
    """Counted with no filter: each dataset and run has all its relationships, and nothing else is there."""
    with slgraph.connect(home=home) as graph:
        found = graph.fetch("MATCH ()-[r]->() RETURN r.slgraph_load, count(*)")
        listed = graph.fetch("MATCH (e:Dataset|Run) WHERE e.relationships > 0 RETURN e.slgraph_load, e.relationships")
        assert dict(map(tuple, found)) == dict(map(tuple, listed))
        assert not graph.fetch("MATCH (n:Slgraph) WHERE n.slgraph_load IS NULL AND NOT (n)--() RETURN n")
        versions = graph.fetch("MATCH ()-[r:ASSOCIATED_WITH {dataset: 'links'}]->() RETURN r.score, count(*)")
        assert [count for _, count in versions] in ([], [len(LINKS)])
        return [version for version, _ in versions]


@pytest.fixture(scope="module")
def write_seconds(server):
    """How long a load and a write-back hold the turn here."""
    seconds = {}
    for job in (load, write_back):
        for version in (-2, -1):
            with start(server, job(server.home, version)) as process:
                wait_for_write(server, process)
                began = time.monotonic()
                assert process.wait() == 0
                seconds[job] = time.monotonic() - began
    return seconds


@pytest.mark.parametrize("number", range(KILLS))
@pytest.mark.parametrize("victim", ["command", "server"])
def test_a_kill_leaves_everything_whole(server, write_seconds, cli, victim, number):
    job, version = (load, write_back)[number % 2], 2 * number + (victim == "server")
    with start(server, job(server.home, version)) as process:
        wait_for_write(server, process)
        time.sleep(np.random.default_rng(version).uniform(0, 0.8) * write_seconds[job])
        (process if victim == "command" else server.process()).kill()
        assert "Traceback" not in process.stderr.read()
    after = cli("--home", server.home, "partners", "YSIM1", "--top", 1)
    assert (after.returncode, after.stdout.count("\n")) == (0, 2), after.stderr
    assert_whole(server.home)


def test_eight_commands_at_once_on_a_stopped_server(server, cli):
    reading = ["query", "MATCH ()-[r:ASSOCIATED_WITH {dataset: 'links'}]->() RETURN count(r) AS n, stDev(r.score) AS s"]
    assert cli("--home", server.home, *load(server.home, 200)).returncode == 0
    server.stop()
    commands = [command for version in (201, 202, 203, 204) for command in (load(server.home, version), reading)]
    with ThreadPoolExecutor(8) as pool:
        results = list(pool.map(lambda command: cli("--home", server.home, *command), commands))
    assert [result.returncode for result in results] == [0] * 8, [result.stderr for result in results]
    assert {tuple(result.stdout.split()) for result in results[1::2]} == {("n", "s", str(len(LINKS)), "0")}
    assert server.log_file.read_text().count("Started.") == 1
    assert assert_whole(server.home)[0] > 200


def relay(source, target, budget):
    with suppress(OSError):
        while budget > 0 and (data := source.recv(1 << 16)):
            budget -= len(data)
            target.sendall(data)
    for end in (source, target):
        with suppress(OSError):
            end.shutdown(socket.SHUT_RDWR)


def test_a_dropped_connection_costs_only_time(server, cli):
    """A relay on loopback cuts the first two connections that carry a batch."""
    server.start()
    upstream, connections = ("127.0.0.1", int(server.uri.rpartition(":")[2])), []

    def serve(listener):
        with suppress(OSError):
            while True:
                connections.append((listener.accept()[0], socket.create_connection(upstream)))
                near, far = connections[-1]
                for ends in ((near, far, 700_000 if len(connections) < 3 else np.inf), (far, near, np.inf)):
                    threading.Thread(target=relay, args=ends, daemon=True).start()

    with socket.create_server(("127.0.0.1", 0)) as listener:
        threading.Thread(target=serve, args=[listener], daemon=True).start()
        uri = f"bolt://127.0.0.1:{listener.getsockname()[1]}"
        result = cli("--uri", uri, *load(server.home, 300), NEO4J_USERNAME="neo4j", NEO4J_PASSWORD=server.password)
    for end in np.ravel(connections):
        end.close()
    assert (result.returncode, len(connections) > 1) == (0, True), result.stderr
    assert assert_whole(server.home) == [300]


@pytest.fixture
def small_disk(tmp_path):
    disk = tmp_path / "disk"
    disk.mkdir()
    mount = ["mount", "-t", "tmpfs", "-o", "size=200m", "tmpfs", disk]
    if sys.platform != "linux" or subprocess.run(mount, capture_output=True).returncode:
        pytest.skip("a small disk needs the right to mount a tmpfs")
    yield disk
    LocalServer(disk / "home").stop()
    subprocess.run(["umount", "--lazy", disk], check=True)


def test_after_a_full_disk_the_next_command_needs_only_space(server, small_disk, cli):
    home, ballast = small_disk / "home", small_disk / "ballast"
    with slgraph.connect(home=home) as graph:
        slgraph.add(graph, "sgd-features", server.home / "data" / "simulated_sgd_features.txt", organism="yeast")
    assert cli("--home", home, *load(server.home, 1)).returncode == 0
    ballast.write_bytes(bytes(os.statvfs(home).f_bavail * os.statvfs(home).f_frsize - (1 << 20)))
    full = cli("--home", home, *load(server.home, 2))
    assert full.returncode == 1
    assert "free some space" in full.stderr.splitlines()[-1]
    ballast.unlink()
    assert cli("--home", home, "status").returncode == 0
    assert assert_whole(home) == [1]
    assert cli("--home", home, *load(server.home, 2)).returncode == 0
    assert assert_whole(home) == [2]
