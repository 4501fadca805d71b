import json
import socket
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor

import psutil
import pytest

import slgraph
from slgraph.graph import jars
from slgraph.graph.server import LocalServer


@pytest.fixture(scope="module")
def server(tmp_path_factory):
    own = LocalServer(tmp_path_factory.mktemp("second hôme"))
    yield own
    own.stop()


def test_commands_started_at_once_share_one_private_server(server, cli):
    with ThreadPoolExecutor(4) as pool:
        results = list(pool.map(lambda _: cli("db", "start", "--home", server.home), range(4)))
    assert [result.returncode for result in results] == [0] * 4
    assert len({result.stdout for result in results}) == 1
    process = server.process()
    listening = [c.laddr.ip for c in process.net_connections() if c.status in (psutil.CONN_LISTEN, psutil.CONN_NONE)]
    assert [address.removeprefix("::ffff:") for address in listening] == ["127.0.0.1"] * 2
    assert server.password_file.stat().st_mode & 0o077 == 0
    assert server.password not in " ".join(process.cmdline()) + results[0].stdout + server.log_file.read_text()
    with slgraph.connect(home=server.home) as graph:
        setting = graph.fetch("SHOW SETTINGS 'dbms.usage_report.enabled' YIELD value")
        assert setting[0][0] == "false"


def test_a_wrong_password_is_one_sentence(server, cli):
    server.start()
    result = cli("status", NEO4J_URI=server.uri, NEO4J_PASSWORD="not the one")
    assert (result.returncode, result.stderr.count("\n")) == (1, 1)
    assert "refused the password" in result.stderr


def test_the_graph_survives_a_crash_a_taken_port_and_a_lost_password(server):
    with slgraph.connect(home=server.home) as graph:
        graph.driver.execute_query("CREATE (:Kept)")
    old_uri = server.uri
    server.process().kill()
    server.stop()
    while server.process():
        pass
    server.password_file.unlink()
    with _taken(int(old_uri.rpartition(":")[2])), slgraph.connect(home=server.home) as graph:
        assert graph.uri != old_uri
        assert graph.fetch("MATCH (n:Kept) RETURN count(n)")[0][0] == 1


def _taken(port):
    while True:
        try:
            return socket.create_server(("127.0.0.1", port))
        except OSError:  # the killed server has not let go of it yet
            continue


def test_a_stale_process_id_is_not_killed(tmp_path):
    stale = LocalServer(tmp_path)
    stale.folder.mkdir()
    with subprocess.Popen([sys.executable, "-c", "input()"], stdin=subprocess.PIPE) as other:
        (stale.folder / "server.json").write_text(json.dumps({"pid": other.pid, "bolt": 1, "http": 2}))
        assert not stale.stop()
        assert other.poll() is None
        other.communicate(b"\n")


def test_a_jar_with_the_wrong_checksum_is_not_kept(provider, tmp_path, monkeypatch):
    (provider.folder / "bad.jar").write_text("tampered")
    (tmp_path / "jars.txt").write_text(f"bad.jar {'0' * 64}\n")
    monkeypatch.setenv("SLGRAPH_MAVEN_MIRROR", provider.url)
    monkeypatch.setenv("SLGRAPH_CACHE", str(tmp_path))
    with pytest.raises(slgraph.DownloadError, match="wrong checksum"):
        jars.class_path(tmp_path / "jars.txt")
    assert not list((tmp_path / "neo4j").glob("*.jar"))
