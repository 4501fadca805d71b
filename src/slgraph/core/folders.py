"""Where slgraph keeps things on disk."""

import os
from pathlib import Path

import platformdirs


def home_folder(home: str | Path | None = None) -> Path:
    """The folder of the local graph."""
    chosen = home or os.environ.get("SLGRAPH_HOME") or platformdirs.user_data_path("slgraph", appauthor=False)
    return Path(chosen).expanduser().resolve()


def cache_folder() -> Path:
    """Downloads and computed arrays, shared by all homes. It can be deleted at any time."""
    chosen = os.environ.get("SLGRAPH_CACHE") or platformdirs.user_cache_path("slgraph", appauthor=False)
    return Path(chosen).expanduser().resolve()


def remote_uri(uri: str | None, home: str | Path | None) -> str | None:
    """The address of another server, if one is meant. An argument outranks the environment."""
    return uri or (None if home else os.environ.get("NEO4J_URI")) or None
