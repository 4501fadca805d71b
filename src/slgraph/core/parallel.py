"""The one parallel map."""

from collections.abc import Callable, Iterator, Sequence
from typing import TypeVar

import joblib
from threadpoolctl import threadpool_limits

from slgraph.core.progress import track

Shared = TypeVar("Shared")
Item = TypeVar("Item")
Result = TypeVar("Result")


def parallel_map(
    function: Callable[[Shared, Item], Result], shared: Shared, items: Sequence[Item], description: str
) -> Iterator[Result]:
    """Yield `function(shared, item)` for each item, in order, on all cores.

    The work runs in threads, so `shared` is never copied: NumPy, LightGBM and the Numba kernels all
    release the interpreter lock. A random task takes its seed from its item, so that the number of
    workers never changes a result.
    """
    with threadpool_limits(1):
        run = joblib.Parallel(n_jobs=-1, prefer="threads", return_as="generator", batch_size=1)
        results = run(joblib.delayed(function)(shared, item) for item in items)
        yield from track(results, description, len(items))
