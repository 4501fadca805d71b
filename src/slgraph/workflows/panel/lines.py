"""Cell lines by any of their names, and matrices lined up on them."""

import re
from collections.abc import Iterable
from difflib import get_close_matches

import numpy as np
import pandas as pd

from slgraph.core.arrays import Floats
from slgraph.core.errors import InputError
from slgraph.core.progress import note, some
from slgraph.graph.entries import Entry
from slgraph.workflows.context import Context

MEASURES = (
    "gene-effect", "line-expression", "damaging-mutations", "hotspot-mutations", "copy-number", "losses", "gains",
    "alterations",
)  # fmt: skip


def plain(name: str) -> str:
    """Providers write one line as NCI-H1299, NCIH1299 and ncih1299."""
    return re.sub(r"[\W_]", "", name).upper()


class CellLines:
    """`features` has a row per listed line. A matrix's sample that no table lists is a line of its own."""

    def __init__(self, context: Context, organism: str) -> None:
        self._context, self._organism = context, organism
        entries = context.about(organism, "cell-lines")
        properties = sorted({name for entry in entries for name in entry["properties"]})
        rows = context.view.listed(entries, {"aliases": [], **dict.fromkeys(properties, "")}, label="CellLine")
        self.features = rows[["id", "name", *properties]].replace("", None).groupby("id").first().infer_objects()
        names = rows.explode("aliases").dropna(subset="aliases")
        owners = names.groupby(names["aliases"].map(plain))["id"].unique()
        self._owners: dict[str, list[str]] = {name: list(ids) for name, ids in owners.items()}
        self.names: dict[str, str] = self.features.pop("name").to_dict()
        for entry in context.about(organism, *MEASURES):
            for sample in entry["samples"]:
                if plain(sample) not in self._owners:
                    self._owners[plain(sample)], self.names[sample] = [sample], sample

    def ids(self, names: Iterable[str]) -> list[str]:
        """Each name's line, or an empty string unless exactly one fits."""
        owners = (self._owners.get(plain(name), []) for name in names)
        return [ids[0] if len(ids) == 1 else "" for ids in owners]

    def line(self, name: str) -> str:
        if line := self.ids([name])[0]:
            return line
        if owners := self._owners.get(plain(name)):
            raise InputError(f"'{name}' fits the cell lines {some(owners).replace('line:', '')}: give the id.")
        near = get_close_matches(plain(name), self._owners, 8, 0.5)
        nearest = dict.fromkeys(self.names[self._owners[alias][0]] for alias in near)
        cure = f"the nearest names are {some(list(nearest)[:4])}" if near else "load its expression, or check the name"
        raise InputError(f"No cell line is called '{name}': {cure}.")

    def matrix(self, entry: Entry, lines: pd.Index) -> Floats:
        """Genes by `lines`. Where several samples are one line, their mean."""
        samples = np.array(entry["samples"])
        ids = np.array(self.ids(samples))
        if (ids == "").any():
            note(
                f"{entry.name}: these samples each fit several cell lines, and are left out: "
                f"{some(samples[ids == ''])}."
            )
        places = lines.get_indexer(ids)
        values = self._context.matrix(entry, self._context.genes(self._organism))[:, places >= 0]
        places = places[places >= 0]
        if len(set(places)) < len(places):
            values, places = pd.DataFrame(values.T).groupby(places).mean().to_numpy().T, np.unique(places)
        matrix = np.full((len(values), len(lines)), np.nan, np.float32)
        matrix[:, places] = values
        return matrix
