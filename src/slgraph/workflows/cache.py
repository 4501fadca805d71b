"""Keep on disk what is slow to pull or derive, under a name made from the content that it came from."""

import hashlib
import pickle
import uuid
from collections.abc import Callable
from contextlib import suppress
from functools import cache
from typing import TypeVar

from slgraph.core.folders import cache_folder

T = TypeVar("T")
KEPT_PER_KIND = 6


def cached(kind: str, content: object, compute: Callable[[], T]) -> T:
    """`content` must change whenever the result would."""
    folder = cache_folder() / "arrays"
    file = folder / f"{kind}-{hashlib.sha256(repr((_code_version(), content)).encode()).hexdigest()[:32]}.pickle"
    with suppress(OSError, EOFError, pickle.UnpicklingError):
        found: T = pickle.loads(file.read_bytes())
        file.touch()
        return found
    result = compute()
    partial = file.with_suffix(f".{uuid.uuid4().hex}")
    with suppress(OSError):  # a cache that cannot be written only costs time
        folder.mkdir(mode=0o700, parents=True, exist_ok=True)
        partial.write_bytes(pickle.dumps(result, pickle.HIGHEST_PROTOCOL))
        partial.replace(file)
        for old in sorted(folder.glob(f"{kind}-*"), key=lambda path: path.stat().st_mtime)[:-KEPT_PER_KIND]:
            old.unlink()
    with suppress(OSError):
        partial.unlink()
    return result


@cache
def _code_version() -> list[str]:
    from importlib.metadata import version

    return [version(package) for package in ("slgraph", "numpy", "scipy", "pandas")]
