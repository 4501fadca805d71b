"""Merge the rows that state one fact, so that it is stored once per dataset."""

import numpy as np
import pandas as pd
import pyarrow as pa

from slgraph.core.facts import UNDIRECTED_TYPES

# Readers give these as text joined by "|". They are stored as sorted lists without repeats.
LIST_PROPERTIES = {
    "alleles", "aliases", "cell_lines", "evidence", "ids", "mechanisms", "papers", "previous", "roles",
    "sources", "systems",
}  # fmt: skip
# Other properties keep their greatest value, or for text the first.
LEAST = {"year", "p_value", "fdr", "start"}


def merge_edges(kind: str, edges: pd.DataFrame) -> pd.DataFrame:
    edges = edges.reset_index(drop=True)
    if kind in UNDIRECTED_TYPES:
        edges = ordered_ends(edges)
    keys = ["source", "target", *(["system"] if kind == "GENETIC_INTERACTION" else [])]
    if kind == "GENETIC_INTERACTION" and "score" in edges:
        edges = edges.sort_values("score", key=np.abs, ascending=False, kind="stable")
    groups = edges.groupby(keys, sort=True)
    rules = {column: _rule(kind, edges[column]) for column in edges if column not in {*keys, *LIST_PROPERTIES}}
    merged = (groups.agg(rules) if rules else groups.size().to_frame()[[]]).reset_index()
    for column in sorted(LIST_PROPERTIES.intersection(edges)):
        if edges[column].dtype == "str":
            merged[column] = _distinct_lists(edges[column], groups.ngroup(), len(merged))
        else:  # the reader has merged its rows itself
            merged[column] = groups[column].first().array
    return merged.dropna(axis="columns", how="all")


def ordered_ends(edges: pd.DataFrame) -> pd.DataFrame:
    source, target = edges["source"], edges["target"]
    ordered = (source <= target).to_numpy()
    return edges.assign(source=source.where(ordered, target.array), target=target.where(ordered, source.array))


def joined(*columns: pd.Series) -> pd.Series:
    """Several columns as one list property."""
    together = columns[0]
    for column in columns[1:]:
        together = together + "|" + column.array
    return together


def _rule(kind: str, column: pd.Series) -> str:
    is_quantity = column.dtype.kind in "fiub" and (kind, column.name) != ("GENETIC_INTERACTION", "score")
    return "first" if not is_quantity else "min" if column.name in LEAST else "max"


def _distinct_lists(texts: pd.Series, groups: pd.Series, count: int) -> pd.arrays.ArrowExtensionArray:
    lists = pa.compute.split_pattern(pa.chunked_array(pa.array(texts.fillna(""))).combine_chunks(), "|")
    owners = groups.to_numpy()[pa.compute.list_parent_indices(lists).to_numpy()]
    items = pd.DataFrame({"group": owners, "item": pd.Series(lists.flatten(), dtype="str").str.strip()})
    items = items[items["item"] != ""].drop_duplicates().sort_values(["group", "item"])
    sizes = np.bincount(items["group"], minlength=count)
    offsets = pa.array(np.concatenate([[0], np.cumsum(sizes)]), pa.int32())
    values = pa.array(items["item"].tolist(), pa.string())
    return pd.arrays.ArrowExtensionArray(pa.ListArray.from_arrays(offsets, values, mask=pa.array(sizes == 0)))
