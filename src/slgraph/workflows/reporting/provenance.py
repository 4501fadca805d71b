"""The data versions and settings behind a report."""

from collections.abc import Sequence

import pandas as pd

from slgraph.core.progress import note, some
from slgraph.graph.entries import Catalogue, Entry


def behind(catalogue: Catalogue, entries: Sequence[Entry]) -> tuple[pd.DataFrame, pd.DataFrame]:
    """The datasets among `entries` or read by them, and the entries' own settings."""
    names = {name for entry in entries for name in (entry.name, *entry["inputs"])}
    sources = [
        (own.name, own["organism"], own["version"], own["licence"], own["rows_kept"], own["checksum"][:12])
        for own in catalogue.entries
        if own.kind == "Dataset" and own.name in names
    ]
    settings = []
    for entry in entries:
        if catalogue.is_stale(entry):
            note(f"The run '{entry.name}' is stale, as its inputs have changed: run it again.")
        given = {key: value for key, value in entry.settings.items() if key not in ("genes", "hits", "checksum")}
        words = [
            f"{key} = {some(value) if isinstance(value, list) else value}"
            for key, value in given.items()
            if value or value == 0
        ]
        if entry.kind == "Run" or entry.get("reading"):
            settings.append((entry.name, entry["written"][:10], entry.get("reading") or ", ".join(words) or "defaults"))
    return (
        pd.DataFrame(sources, columns=["dataset", "organism", "version", "licence", "rows", "SHA-256"]),
        pd.DataFrame(settings, columns=["name", "date", "settings"]),
    )
