"""Time a whole command, with its peak memory."""

import subprocess
import sys
import time
from contextlib import suppress
from tempfile import TemporaryFile

import psutil


def measured(*arguments):
    """Seconds and peak gigabytes of a Python process. The database server is not counted."""
    with TemporaryFile() as errors:
        start, peak = time.perf_counter(), 0
        process = psutil.Popen([sys.executable, *map(str, arguments)], stdout=subprocess.DEVNULL, stderr=errors)
        while process.poll() is None:
            with suppress(psutil.Error):
                peak = max(peak, process.memory_info().rss)
            time.sleep(0.005)
        if process.returncode:
            errors.seek(0)
            raise RuntimeError(f"{arguments} failed: {errors.read().decode()[-2000:]}")
    return time.perf_counter() - start, peak / 1e9


def command(home, *arguments):
    return measured("-m", "slgraph", "--home", home, *arguments)
