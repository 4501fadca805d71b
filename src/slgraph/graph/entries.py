"""What the graph records of each dataset and run, and whether it is still current."""

import hashlib
import json
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from typing import Any, Literal

EntryKind = Literal["Dataset", "Run"]


@dataclass(frozen=True)
class Entry:
    kind: EntryKind
    properties: Mapping[str, Any]

    def __getitem__(self, key: str) -> Any:
        return self.properties[key]

    def get(self, key: str, default: Any = None) -> Any:
        return self.properties.get(key, default)

    @property
    def name(self) -> str:
        return str(self["name"])

    @property
    def settings(self) -> dict[str, Any]:
        settings: dict[str, Any] = json.loads(self["settings"])
        return settings


@dataclass(frozen=True)
class Catalogue:
    """Every dataset and run in the graph, in order of name."""

    entries: list[Entry]

    def about(self, *topics: str) -> list[Entry]:
        return [entry for entry in self.entries if not set(topics).isdisjoint(entry["topics"])]

    def named(self, kind: EntryKind, name: str) -> Entry | None:
        return next((entry for entry in self.entries if (entry.kind, entry.name) == (kind, name)), None)

    def organisms(self) -> list[str]:
        topics = (topic.rpartition(":") for entry in self.entries for topic in entry["topics"])
        return sorted({organism for organism, _, subject in topics if subject == "genes"})

    def provenance(self, name: str, reads: Iterable[str], settings: Mapping[str, Any]) -> dict[str, Any]:
        """What to record on a result, so that it can later be told current or stale."""
        topics = sorted(set(reads))
        sources = [entry for entry in self.about(*topics) if entry.name != name]
        content = json.dumps([(entry.name, entry["fingerprint"]) for entry in sources])
        return {
            "reads": topics,
            "inputs": [entry.name for entry in sources],
            "inputs_fingerprint": hashlib.sha256(content.encode()).hexdigest(),
            "settings": json.dumps(settings, sort_keys=True),
        }

    def is_stale(self, entry: Entry) -> bool:
        """Whether what `entry` was made from has changed since, directly or through another run."""
        now = self.provenance(entry.name, entry["reads"], {})
        runs = [run for run in self.about(*entry["reads"]) if run.kind == "Run" and run is not entry]
        return now["inputs_fingerprint"] != entry["inputs_fingerprint"] or any(map(self.is_stale, runs))

    def current(self, kind: EntryKind, name: str, provenance: Mapping[str, Any]) -> Entry | None:
        """The stored result, if making it again would give the same."""
        entry = self.named(kind, name)
        same = entry and all(entry[key] == provenance[key] for key in ("inputs_fingerprint", "settings"))
        return entry if same else None
