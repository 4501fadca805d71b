"""The same tables from one process and from a real Dask scheduler with two workers on loopback."""

import subprocess
import sys
import threading
import time
from contextlib import ExitStack

import pandas as pd
import pytest
from distributed import Client

import slgraph

JOBS = [
    lambda graph: slgraph.sl_evaluate(graph, folds=3),
    lambda graph: slgraph.screen_connectivity(graph, "simulated_screen", draws=300),
    lambda graph: slgraph.modules_evaluate(graph, "simulated_screen", sets="complexes", folds=10),
    lambda graph: slgraph.sl_panel(graph),
    lambda graph: slgraph.screen_test(graph, "simulated_screen", "copy"),
    lambda graph: predictions(graph),
]


def predictions(graph):
    slgraph.remove(graph, "human default predictions")
    slgraph.sl_predict(graph)
    return slgraph.export(graph, "human default predictions")


@pytest.fixture
def dask(tmp_path):
    """A client and the workers' processes."""
    file = tmp_path / "scheduler.json"
    with ExitStack() as stack:

        def start(module, *options):
            command = [sys.executable, "-m", f"distributed.cli.{module}", "--scheduler-file", file, *options]
            local = ["--host", "127.0.0.1", "--no-dashboard", "--dashboard-address", "127.0.0.1:0"]
            process = stack.enter_context(subprocess.Popen([*command, *local], stderr=subprocess.DEVNULL))
            stack.callback(process.kill)
            return process

        start("dask_scheduler", "--port", "0")
        workers = [start("dask_worker", "--nthreads", "1", "--no-nanny", "--name", number) for number in "01"]
        client = stack.enter_context(Client(scheduler_file=str(file), timeout=60, set_as_default=False))
        client.wait_for_workers(2)
        yield client, workers


def test_two_workers_give_the_same_tables_also_when_one_is_killed(human_graph, dask, cli):
    client, workers = dask
    file = slgraph.status(human_graph).set_index("name")["origin"]["simulated_screen"]
    slgraph.screen_add(human_graph, file, name="copy", direction="low", cutoff=-2)
    expected = [job(human_graph) for job in JOBS]

    def busy(dask_scheduler):
        return [int(worker.name) for worker in dask_scheduler.workers.values() if worker.processing]

    def kill_one_at_work():
        while not (numbers := client.run_on_scheduler(busy)):
            time.sleep(0.01)
        workers[numbers[0]].kill()
        workers[numbers[0]].wait()

    with slgraph.cluster(client.scheduler.address):
        for job, table in zip(JOBS, expected, strict=True):
            done = client.run_on_scheduler(lambda dask_scheduler: dask_scheduler.n_tasks)
            pd.testing.assert_frame_equal(job(human_graph), table)
            assert client.run_on_scheduler(lambda dask_scheduler: dask_scheduler.n_tasks) > done
        killer = threading.Thread(target=kill_one_at_work, daemon=True)
        killer.start()
        for _ in range(5):
            pd.testing.assert_frame_equal(JOBS[0](human_graph), expected[0])
            killer.join(1)
            if not killer.is_alive():
                break
    assert [worker.poll() for worker in workers].count(None) == 1
    command = ["screen", "connectivity", "copy", "--draws", 300, "--format", "tsv"]
    assert cli(*command, "--scheduler", client.scheduler.address).stdout == cli(*command).stdout != ""
