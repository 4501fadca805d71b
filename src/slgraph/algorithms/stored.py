"""Fitted models as plain arrays. Loading one runs no code, as loading a pickle would."""

import io
from dataclasses import fields
from typing import Any, ClassVar

import numpy as np

from slgraph.core.arrays import Arrays


class Stored:
    """A dataclass whose fields are arrays, None, other `Stored` objects or tuples of those."""

    kinds: ClassVar[dict[str, type["Stored"]]] = {}

    def __init_subclass__(cls) -> None:
        Stored.kinds[cls.__name__] = cls

    def to_bytes(self) -> bytes:
        buffer = io.BytesIO()
        np.savez_compressed(buffer, allow_pickle=False, **_flatten(self, "model"))
        return buffer.getvalue()

    @staticmethod
    def from_bytes(data: bytes) -> Any:
        with np.load(io.BytesIO(data), allow_pickle=False) as arrays:
            return _rebuild(dict(arrays), "model")


def _flatten(value: Any, path: str) -> Arrays:
    if isinstance(value, Stored):
        kind, parts = type(value).__name__, {f.name: getattr(value, f.name) for f in fields(value)}  # type: ignore[arg-type]
    elif isinstance(value, tuple):
        kind, parts = f"tuple of {len(value)}", dict(enumerate(value))  # type: ignore[arg-type]
    else:
        return {} if value is None else {path: np.asarray(value)}
    flat = {f"{path}.kind": np.array(kind)}
    for name, part in parts.items():
        flat |= _flatten(part, f"{path}/{name}")
    return flat


def _rebuild(arrays: Arrays, path: str) -> Any:
    if f"{path}.kind" not in arrays:
        value = arrays.get(path)
        return value.item() if value is not None and value.ndim == 0 else value
    kind = str(arrays[f"{path}.kind"])
    if kind.startswith("tuple of "):
        return tuple(_rebuild(arrays, f"{path}/{i}") for i in range(int(kind.removeprefix("tuple of "))))
    cls: Any = Stored.kinds[kind]
    return cls(**{field.name: _rebuild(arrays, f"{path}/{field.name}") for field in fields(cls)})
