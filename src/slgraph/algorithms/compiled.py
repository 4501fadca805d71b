"""The one way in which loops are compiled."""

from collections.abc import Callable
from typing import Any, TypeVar, cast

import numba

F = TypeVar("F", bound=Callable[..., Any])


def kernel(function: F) -> F:
    """Compile on first use and keep the result on disk. Threads can run kernels side by side."""
    return cast(F, numba.njit(cache=True, nogil=True, error_model="numpy")(function))


def reordering_kernel(function: F) -> F:
    """A kernel whose sums may be taken in any order, which lets them be vectorised."""
    flags = {"reassoc", "contract", "nsz", "nnan"}
    return cast(F, numba.njit(cache=True, nogil=True, error_model="numpy", fastmath=flags)(function))
