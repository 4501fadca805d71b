"""Fetch Neo4j Community's jars once, into a cache that all homes share.

Neo4j is GPL software: it is downloaded and run as a separate process, never bundled.
"""

import os
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from slgraph.core.errors import DownloadError
from slgraph.core.folders import cache_folder
from slgraph.core.progress import track

JAR_LIST = Path(__file__).with_name("neo4j-jars.txt")


def class_path(jar_list: Path = JAR_LIST) -> str:
    folder = cache_folder() / "neo4j"
    sums = dict(line.split() for line in jar_list.read_text().splitlines())
    if missing := [path for path in sums if not (folder / path).exists()]:
        with ThreadPoolExecutor(8) as pool:
            fetched = pool.map(lambda path: _fetch(path, sums[path], folder), missing)
            list(track(fetched, "Downloading Neo4j (190 MB, once)", len(missing)))
    return os.pathsep.join(str(folder / path) for path in sums)


def _fetch(path: str, checksum: str, folder: Path) -> None:
    from jgo.constants import MAVEN_CENTRAL_URL

    from slgraph.core.download import download, sha256

    def check(file: Path) -> None:
        if sha256(file) != checksum:
            raise DownloadError(f"{path} arrived with the wrong checksum")

    repository = os.environ.get("SLGRAPH_MAVEN_MIRROR") or MAVEN_CENTRAL_URL
    try:
        download(f"{repository.rstrip('/')}/{path}", folder / path, check=check)
    except DownloadError as error:
        raise DownloadError(
            f"Neo4j could not be downloaded ({error}): check the network, or set SLGRAPH_MAVEN_MIRROR to a "
            "Maven mirror or NEO4J_URI to a running server."
        ) from error
