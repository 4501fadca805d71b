"""Send the parallel map's tasks to a Dask cluster."""

import pickle
import threading
import uuid
import warnings
from collections import deque
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from contextvars import ContextVar
from itertools import islice
from typing import Any

from slgraph.core.errors import ClusterError
from slgraph.core.progress import step

CONNECT_SECONDS = 15
# Tasks in flight per worker thread. More would only pile up results that wait their turn.
AHEAD = 3


class Cluster:
    def __init__(self, client: Any) -> None:
        self._client = client

    def map(self, function: Callable[[Any, Any], Any], shared: Any, items: Sequence[Any]) -> Iterator[Any]:
        import cloudpickle
        from distributed import KilledWorker

        client, token = self._client, uuid.uuid4().hex
        with step("Waiting for a Dask worker"):
            client.wait_for_workers(1)
        # As a task's argument, unlike scattered data, it stays with the scheduler and so outlives any worker.
        with warnings.catch_warnings(action="ignore", category=UserWarning):
            packed = client.submit(bytes, cloudpickle.dumps(shared), key=f"slgraph-shared-{token}")
        submitted = (client.submit(_on_worker, function, token, packed, item, pure=False) for item in items)
        flying = deque(islice(submitted, AHEAD * max(sum(client.nthreads().values()), 1)))
        try:
            while flying:
                result = flying.popleft().result()
                flying.extend(islice(submitted, 1))
                yield result
        except KilledWorker as error:
            raise ClusterError("Several Dask workers died on one task: give them more memory.") from error
        except ModuleNotFoundError as error:
            raise ClusterError(f"A Dask worker lacks {error.name}: install this slgraph on every worker.") from error


current_cluster: ContextVar[Cluster | None] = ContextVar("current_cluster", default=None)


@contextmanager
def cluster(scheduler: str) -> Iterator[None]:
    """Within this block, heavy work runs on the Dask cluster whose scheduler has this address."""
    try:
        from distributed import Client
    except ImportError as error:
        raise ClusterError("--scheduler needs Dask: in slgraph's folder, run `pip install '.[cluster]'`.") from error
    try:
        client: Any = Client(scheduler, timeout=CONNECT_SECONDS, set_as_default=False)  # type: ignore[no-untyped-call]
    except (OSError, ValueError) as error:
        raise ClusterError(f"No Dask scheduler answers at {scheduler}: check it, as in tcp://host:8786.") from error
    token = current_cluster.set(Cluster(client))
    try:
        yield
    finally:
        current_cluster.reset(token)
        client.close()


# A worker unpacks what tasks share once, and keeps only the latest.
_unpacked: dict[str, Any] = {}
_unpacking = threading.Lock()


def _on_worker(function: Callable[[Any, Any], Any], token: str, packed: bytes, item: Any) -> Any:
    with _unpacking:
        if token not in _unpacked:
            _unpacked.clear()
            _unpacked[token] = pickle.loads(packed)
        shared = _unpacked[token]
    # Dask hands arrays over read-only, for which every kernel would be compiled again.
    return function(shared, pickle.loads(pickle.dumps(item)))
