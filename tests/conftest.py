"""Tests run against a real Neo4j: a private one, or the empty database at NEO4J_URI."""

import os
import subprocess
import sys
import threading
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path

import pytest
from hypothesis import settings

import slgraph
from slgraph.core.folders import cache_folder
from slgraph.graph import jars
from slgraph.simulate.demo_data import HUMAN, write_demo

settings.register_profile("quick", derandomize=True, max_examples=40, deadline=None, database=None)
settings.load_profile("quick")
DATA = Path(os.environ.get("SLGRAPH_TEST_DATA", Path(__file__).parents[2] / "shared" / "data"))


@pytest.fixture(scope="session", autouse=True)
def own_folders(tmp_path_factory):
    """A home and a cache apart from the user's. Only the downloaded Neo4j is shared."""
    jars.class_path()
    cache = tmp_path_factory.mktemp("cache")
    (cache / "neo4j").symlink_to(cache_folder() / "neo4j")
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("SLGRAPH_CACHE", str(cache))
        patch.setenv("SLGRAPH_HOME", str(tmp_path_factory.mktemp("a home with spaces")))
        yield


@pytest.fixture(scope="session")
def connection():
    with slgraph.connect() as graph:
        if graph.fetch("MATCH (n) RETURN n LIMIT 1"):
            pytest.exit("The tests erase the database, and the one at NEO4J_URI is not empty.", 2)
        yield graph
        erase(graph)
    if graph.server:
        graph.server.stop()


def erase(graph):
    with graph.driver.session(database=graph.database) as session:
        session.run("MATCH ()-[r]->() CALL (r) { DELETE r } IN TRANSACTIONS OF 50000 ROWS").consume()
        session.run("MATCH (n) DELETE n").consume()


@pytest.fixture
def graph(connection):
    """An empty graph."""
    erase(connection)
    return connection


@pytest.fixture(scope="module")
def module_graph(connection):
    erase(connection)
    return connection


@pytest.fixture(scope="module")
def demo_graph(module_graph, tmp_path_factory):
    """The demo's simulated data, loaded and run."""
    slgraph.run(module_graph, write_demo(tmp_path_factory.mktemp("demo")))
    return module_graph


@pytest.fixture(scope="module")
def human_graph(module_graph, tmp_path_factory):
    """Simulated human data with a pair screen and a panel, loaded and run. HSIM1 is a driver, HSIM2 its paralog."""
    slgraph.run(module_graph, write_demo(tmp_path_factory.mktemp("human"), HUMAN))
    return module_graph


@pytest.fixture(scope="session")
def data():
    if not DATA.is_dir():
        pytest.skip(f"no real data in {DATA}: set SLGRAPH_TEST_DATA")
    return DATA


@pytest.fixture
def cli():
    def run(*arguments, **environment):
        command = [sys.executable, "-m", "slgraph", *map(str, arguments)]
        return subprocess.run(command, capture_output=True, text=True, env=os.environ | environment)

    return run


class Provider(SimpleHTTPRequestHandler):
    """Serves a folder. /cut/NAME breaks off early, and /flaky/NAME fails the first time."""

    def do_GET(self):
        self.server.requests.append(self.path)
        kind, _, name = self.path[1:].partition("/")
        if kind == "flaky" and self.server.requests.count(self.path) == 1:
            return self.send_error(503)
        if kind == "cut":
            self.send_response(200)
            self.send_header("Content-Length", "100000")
            self.end_headers()
            return self.wfile.write(b"gene\n")
        self.path = "/" + name if kind == "flaky" else self.path
        return super().do_GET()

    def log_message(self, *_):
        pass


@pytest.fixture
def provider(tmp_path):
    """A web server on loopback, with its `folder`, its `url` and the `requests` that it got."""
    folder = tmp_path / "provider"
    folder.mkdir()
    with ThreadingHTTPServer(("127.0.0.1", 0), partial(Provider, directory=folder)) as server:
        server.folder, server.url, server.requests = folder, f"http://127.0.0.1:{server.server_port}", []
        threading.Thread(target=server.serve_forever, kwargs={"poll_interval": 0.02}).start()
        yield server
        server.shutdown()
