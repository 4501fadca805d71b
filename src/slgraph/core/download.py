"""Fetch a file whole or not at all."""

import hashlib
from collections.abc import Callable
from pathlib import Path

import requests
import tenacity
from filelock import FileLock

from slgraph.core.errors import DownloadError
from slgraph.core.limits import FILE_BYTES
from slgraph.core.progress import Advance

# Reactome refuses the default agents of Python's HTTP libraries.
HEADERS = {"User-Agent": "slgraph"}


def sha256(path: Path) -> str:
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()


def download(url: str, target: Path, *, check: Callable[[Path], None], advance: Advance = lambda _: None) -> None:
    """Put `url` at `target`, once `check` has accepted the complete file."""
    target.parent.mkdir(parents=True, exist_ok=True)
    partial = target.with_name("partial-" + target.name)
    with FileLock(target.with_name(target.name + ".lock")):
        try:
            _fetch(url, partial, advance)
            check(partial)
            partial.replace(target)
        except requests.HTTPError as error:
            raise DownloadError(f"{url} answered {error.response.status_code}") from error
        except requests.exceptions.ChunkedEncodingError as error:
            raise DownloadError(f"{url} broke off before the end of the file") from error
        except requests.RequestException as error:
            raise DownloadError(f"{url} could not be reached") from error
        finally:
            partial.unlink(missing_ok=True)


def _may_pass(error: BaseException) -> bool:
    if isinstance(error, requests.HTTPError):
        return error.response.status_code == 429 or error.response.status_code >= 500
    return isinstance(error, requests.RequestException)


@tenacity.retry(
    retry=tenacity.retry_if_exception(_may_pass),
    stop=tenacity.stop_after_attempt(3),
    wait=tenacity.wait_exponential(multiplier=0.5),
    reraise=True,
)
def _fetch(url: str, target: Path, advance: Advance) -> None:
    with requests.get(url, headers=HEADERS, stream=True, timeout=(15, 300)) as response:
        response.raise_for_status()
        with target.open("wb") as file:
            for chunk in response.iter_content(1 << 20):
                advance(file.write(chunk))
                if file.tell() > FILE_BYTES:
                    raise DownloadError(f"{url} is larger than the limit of {FILE_BYTES >> 30} GB")
