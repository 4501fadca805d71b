"""Notes and progress. The library only reports them; the command line decides how they look."""

import logging
from collections.abc import Callable, Iterable, Iterator, Sized
from contextlib import AbstractContextManager, contextmanager, nullcontext
from contextvars import ContextVar
from typing import TypeVar

T = TypeVar("T")
Advance = Callable[[int], None]
Bar = Callable[[str, int | None], AbstractContextManager[Advance]]

log = logging.getLogger("slgraph")
current_bar: ContextVar[Bar | None] = ContextVar("current_bar", default=None)


def note(message: str) -> None:
    """Something the user should know to read the result rightly. Shown in Python too."""
    log.warning(message)


def inform(message: str) -> None:
    """What slgraph is doing. Shown by the command line, and in Python at log level INFO."""
    log.info(message)


@contextmanager
def step(description: str, total: int | None = None) -> Iterator[Advance]:
    bar = current_bar.get()
    with bar(description, total) if bar else nullcontext(lambda _: None) as advance:
        yield advance


def track(items: Iterable[T], description: str, total: int | None = None) -> Iterator[T]:
    with step(description, len(items) if isinstance(items, Sized) else total) as advance:
        for item in items:
            yield item
            advance(1)


def some(names: Iterable[object], shown: int = 5) -> str:
    """The first few names, for a message."""
    listed = [str(name) for name in names]
    rest = f" and {len(listed) - shown:,} more" if len(listed) > shown else ""
    return ", ".join(listed[:shown]) + rest
