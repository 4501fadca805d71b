"""The one parallel map: on the local cores, or on a Dask cluster."""

from collections.abc import Callable, Iterator, Sequence
from contextvars import ContextVar
from typing import Any, TypeVar

import joblib
from threadpoolctl import threadpool_limits

from slgraph.core.cluster import current_cluster
from slgraph.core.progress import track

Shared = TypeVar("Shared")
Item = TypeVar("Item")
Result = TypeVar("Result")

_own_cores: ContextVar[int | None] = ContextVar("own_cores", default=None)


def cores() -> int:
    """How many cores the calling code may use: all, or inside a task that task's share."""
    return _own_cores.get() or int(joblib.cpu_count())


def parallel_map(
    function: Callable[[Shared, Item], Result], shared: Shared, items: Sequence[Item], description: str, *,
    brief: bool = False,
) -> Iterator[Result]:  # fmt: skip
    """Yield `function(shared, item)` for each item, in order. `function` must not change `shared`.

    Locally the work runs in threads, so `shared` is never copied: NumPy, LightGBM and the Numba kernels all
    release the interpreter lock. A `brief` map stays local, as sending it would cost more than doing it. A random
    task takes its seed from its item, so that the number of workers never changes a result.
    """
    cluster, workers = current_cluster.get(), max(min(cores(), len(items)), 1)
    if cluster and not brief and len(items) > 1:
        yield from track(cluster.map(_task, (function, shared, 1), items), description, len(items))
        return
    work = (function, shared, cores() // workers)
    # Inside a task, the outer map has set the limit already.
    with threadpool_limits(None if _own_cores.get() else 1, "blas"):
        run = joblib.Parallel(n_jobs=workers, backend="threading", return_as="generator", batch_size=1)
        yield from track(run(joblib.delayed(_task)(work, item) for item in items), description, len(items))


def _task(work: tuple[Callable[[Any, Any], Result], Any, int], item: Any) -> Result:
    function, shared, share = work
    token = _own_cores.set(share)
    try:
        return function(shared, item)
    finally:
        _own_cores.reset(token)
