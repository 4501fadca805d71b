"""Write a subgraph as GraphML, in the shape that Cytoscape reads."""

import re
from pathlib import Path
from typing import Any

import networkx
import pandas as pd

NOT_XML = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\ud800-\udfff\ufffe\uffff]")


def save_graphml(nodes: pd.DataFrame, edges: pd.DataFrame, path: Path) -> None:
    """Cytoscape labels a node by `name` and an edge by `interaction`, and needs edge ids to be distinct."""
    network = networkx.MultiDiGraph()
    network.add_nodes_from(zip(nodes["id"].map(_text), _attributes(nodes.drop(columns="id")), strict=True))
    details = edges.drop(columns=["source", "target", "source_id", "target_id"]).rename(columns={"type": "interaction"})
    ends = (edges[column].map(_text) for column in ("source_id", "target_id"))
    network.add_edges_from(zip(*ends, (f"e{i}" for i in range(len(edges))), _attributes(details), strict=True))
    networkx.write_graphml_xml(network, path, named_key_ids=False)


def _attributes(table: pd.DataFrame) -> list[dict[str, Any]]:
    """GraphML has one type per attribute, and no lists."""
    columns = {}
    for name, column in table.convert_dtypes().items():
        plain = column if column.dtype.kind in "fiub" else column.map(_text, na_action="ignore")
        columns[_text(name)] = plain.astype(object).where(column.notna(), None).tolist()
    return [
        {name: value for name, value in zip(columns, values, strict=True) if value is not None}
        for values in zip(*columns.values(), strict=True)
    ]


def _text(value: object) -> str:
    return NOT_XML.sub(" ", ", ".join(map(str, value)) if isinstance(value, list) else str(value))
