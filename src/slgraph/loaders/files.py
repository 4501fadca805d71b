"""Open a file that may be compressed or inside an archive, within the limits on size."""

import io
import tarfile
import zipfile
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from fnmatch import fnmatchcase
from pathlib import Path, PurePosixPath
from typing import IO, Any

from xopen import xopen

from slgraph.core.errors import InputError
from slgraph.core.limits import FILE_BYTES, LINE_CHARACTERS, TABLE_BYTES, UNPACKED_BYTES, UNPACKED_RATIO
from slgraph.core.progress import some

COMPRESSION_SUFFIXES = (".gz", ".bz2", ".xz", ".zip", ".tgz", ".tar")


def require_file(path: Path) -> None:
    if not path.is_file():
        what = "a folder, not a file" if path.is_dir() else "missing"
        raise InputError(f"{path} is {what}: check the path.")
    if path.stat().st_size > FILE_BYTES:
        raise InputError(f"{path} is larger than the limit of {FILE_BYTES >> 30} GB: cut it down first.")


def plain_name(path: Path) -> str:
    """The file's name without its extension and the marks of compression."""
    while path.suffix.lower() in COMPRESSION_SUFFIXES:
        path = path.with_suffix("")
    return path.stem


@contextmanager
def open_bytes(path: Path, member: str | None = None) -> Iterator[IO[bytes]]:
    """The unpacked content. In an archive, `member` is a pattern that must fit exactly one file's name.

    Unpacking is far quicker than parsing, so a first pass finds damage and excess before any work is spent.
    """
    require_file(path)
    try:
        with _unpacked(path, member) as stream:
            size = 0
            while chunk := stream.read(1 << 22):
                check_unpacked_size(path, size := size + len(chunk))
    except InputError:
        raise
    except PermissionError as error:
        raise InputError(f"{path} may not be read: check its permissions.") from error
    except Exception as error:  # each decompressor has error classes of its own
        raise InputError(f"{path} is damaged or cut off ({error}): fetch or save it again.") from error
    with _unpacked(path, member) as stream:
        yield stream


def check_unpacked_size(path: Path, size: int) -> None:
    if size > UNPACKED_BYTES:
        raise InputError(f"{path} unpacks to over {UNPACKED_BYTES >> 30} GB: cut it down first.")
    if size > TABLE_BYTES and size > UNPACKED_RATIO * path.stat().st_size:
        raise InputError(f"{path} unpacks to over {UNPACKED_RATIO} times its size: if that is right, unpack it first.")


def text_lines(path: Path, member: str | None = None) -> Iterator[str]:
    """The lines of a provider's file, which is UTF-8, with their endings."""
    with open_bytes(path, member) as stream, io.TextIOWrapper(stream, "utf-8-sig", errors="replace") as text:
        while line := text.readline(LINE_CHARACTERS):
            if len(line) == LINE_CHARACTERS:
                raise InputError(f"{path} has a line of over {LINE_CHARACTERS >> 20} MB: it is not a table.")
            yield line


@contextmanager
def _unpacked(path: Path, member: str | None) -> Iterator[IO[bytes]]:
    with ExitStack() as stack:
        source: Any = path
        if zipfile.is_zipfile(path):
            archive = stack.enter_context(zipfile.ZipFile(path))
            files = [name for name in archive.namelist() if not name.endswith("/")]
            source = stack.enter_context(archive.open(_choose(path, files, member)))
        elif ".tar" in path.suffixes or path.suffix == ".tgz":
            bundle = stack.enter_context(tarfile.open(path))
            for entry in bundle:  # to list a tar file is to unpack it
                check_unpacked_size(path, entry.offset_data + entry.size)
            source = bundle.extractfile(_choose(path, [entry.name for entry in bundle if entry.isfile()], member))
        yield stack.enter_context(xopen(source, "rb", threads=0))


def _choose(path: Path, files: list[str], member: str | None) -> str:
    names = {file: PurePosixPath(file).name for file in files}
    names = {file: name for file, name in names.items() if not name.startswith(".")}
    if member:
        chosen = [file for file, name in names.items() if fnmatchcase(name, member) or file == member]
    else:
        chosen = [file for file, name in names.items() if not name.upper().startswith(("README", "LICEN"))]
    if len(chosen) != 1:
        wanted = f"{len(chosen)} files like '{member}'" if member else f"{len(chosen)} files"
        raise InputError(f"{path} holds {wanted}: name one of {some(names.values())} with the option member.")
    return chosen[0]
