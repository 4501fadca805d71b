"""Find each source's file: where the user put it, in the cache, or at the provider."""

import hashlib
import shutil
import time
import zipfile
from contextlib import suppress
from functools import partial
from pathlib import Path

from slgraph.core.download import download
from slgraph.core.errors import DownloadError, InputError
from slgraph.core.folders import cache_folder
from slgraph.core.progress import note, step
from slgraph.loaders.files import open_bytes, require_file
from slgraph.loaders.recipe import Source

# Most providers serve their newest release at one address, so an older copy is fetched again.
FRESH_SECONDS = 30 * 24 * 3600
MAGIC = {".gz": b"\x1f\x8b", ".zip": b"PK"}


def cached_path(source: Source) -> Path:
    return cache_folder() / "downloads" / hashlib.sha256(source.url.encode()).hexdigest()[:16] / source.path.name


def obtain(source: Source, *, refreshed_since: float | None = None) -> Path:
    """The source's file. A copy cached before `refreshed_since`, by default a month ago, is fetched again."""
    if source.path.exists() or not source.url:
        require_file(source.path)
        return source.path
    cached = cached_path(source)
    if cached.exists() and cached.stat().st_mtime >= (refreshed_since or time.time() - FRESH_SECONDS):
        return cached
    try:
        with step(f"Downloading {source.name}") as advance:
            download(source.url, cached, check=partial(_check, source), advance=advance)
    except DownloadError as error:
        if not cached.exists():
            raise DownloadError(f"{error}: download it by hand to {source.path.resolve()}") from error
        note(f"{error}, so the copy from an earlier download is used.")
    return cached


def forget(source: Source) -> None:
    """Drop a download that its reader refused, so that the next attempt fetches it anew."""
    if source.url:
        with suppress(FileNotFoundError):
            shutil.rmtree(cached_path(source).parent)


def _check(source: Source, file: Path) -> None:
    """Providers answer 200 with error pages and empty bodies, and archives have arrived cut off."""
    with file.open("rb") as raw:
        start = raw.read(512)
    if not start.strip():
        raise DownloadError(f"{source.url} sent an empty file")
    if start.lstrip().lower().startswith((b"<!doctype", b"<html", b"<?xml", b"query error", b'{"')):
        raise DownloadError(f"{source.url} sent a web page instead of the data")
    if not start.startswith(MAGIC.get(file.suffix, b"")) or (file.suffix == ".zip" and not zipfile.is_zipfile(file)):
        raise DownloadError(f"{source.url} sent a damaged or cut-off archive")
    if file.suffix == ".zip":
        return
    last = b""
    try:
        with open_bytes(file, source.options.get("member")) as stream:
            while chunk := stream.read(1 << 22):
                last = (last + chunk)[-100:]
    except InputError as error:
        raise DownloadError(f"{source.url} sent a damaged or cut-off archive") from error
    if "completionStamp" in source.url and not last.rstrip().endswith(b"[success]"):
        raise DownloadError(f"{source.url} broke off before the end of the table")
