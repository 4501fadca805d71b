"""Notes and progress bars, on standard error."""

import logging
import sys
import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager
from typing import TYPE_CHECKING

from slgraph.core.progress import Advance, current_bar, log

if TYPE_CHECKING:
    from rich.progress import Progress

SECONDS_BETWEEN_LINES = 5


@contextmanager
def reporting() -> Iterator[None]:
    handler = _Notes()
    log.addHandler(handler)
    log.setLevel(logging.INFO)
    token = current_bar.set(_Bars().bar if sys.stderr.isatty() else _lines)
    try:
        yield
    finally:
        current_bar.reset(token)
        log.removeHandler(handler)


class _Notes(logging.Handler):
    def emit(self, record: logging.LogRecord) -> None:
        # Looked up each time, since Rich swaps it while bars are showing.
        print(("Note: " if record.levelno > logging.INFO else "") + record.getMessage(), file=sys.stderr)


class _Bars:
    def __init__(self) -> None:
        self._progress: Progress | None = None

    @contextmanager
    def bar(self, description: str, total: int | None) -> Iterator[Advance]:
        from rich.console import Console
        from rich.markup import escape
        from rich.progress import Progress

        progress = self._progress = self._progress or Progress(console=Console(stderr=True), transient=True)
        task = progress.add_task(escape(description), total=total)
        progress.start()
        try:
            yield lambda done: progress.advance(task, done)
        finally:
            progress.remove_task(task)
            if not progress.tasks:
                progress.stop()
                self._progress = None


@contextmanager
def _lines(description: str, total: int | None) -> Iterator[Advance]:
    """In a log file, a line now and then stands in for a bar."""
    done, last, lock = 0, time.monotonic(), threading.Lock()

    def advance(more: int) -> None:
        nonlocal done, last
        with lock:
            done += more
            if total and time.monotonic() - last > SECONDS_BETWEEN_LINES:
                last = time.monotonic()
                print(f"{description}: {done / total:.0%}", file=sys.stderr)

    yield advance
