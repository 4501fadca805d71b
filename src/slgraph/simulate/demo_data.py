"""The demo's files and their recipe."""

import json
from pathlib import Path
from typing import Any

from slgraph.simulate.providers import WRITERS
from slgraph.simulate.world import World

SOURCES: list[tuple[str, str, dict[str, Any]]] = [
    *(
        ("yeast", format, {})
        for format in ("obo", "3did", "sgd-features", "uniprot", "gaf", "biogrid", "complex-portal")
    ),
    *(("yeast", format, {}) for format in ("sgd-pathways", "sgd-phenotypes", "biomart", "string-info", "string")),
    ("yeast", "matrix", {"measure": "expression"}),
    ("yeast", "screen", {"direction": "low", "cutoff": -2.5}),
    ("yeast", "alliance", {"other": "human"}),
    ("human", "hgnc", {}),
    ("human", "intogen", {}),
]


def write_demo(folder: Path, *, size: int = 400, seed: int = 0) -> Path:
    """Write the simulated files into `folder`, and return their recipe."""
    folder.mkdir(parents=True, exist_ok=True)
    recipe = ['# Simulated data, with made-up genes.\norganism = "yeast"\n']
    for organism, format, options in SOURCES:
        file = folder / f"simulated_{format.replace('-', '_')}.txt"
        file.write_text(WRITERS[format](World(organism, size, seed)), encoding="utf-8")
        source = {"format": format, "path": file.name, "organism": organism, "version": "simulated", **options}
        recipe.append("[[source]]\n" + "".join(f"{key} = {json.dumps(value)}\n" for key, value in source.items()))
    (folder / "recipe.toml").write_text("\n".join(recipe), encoding="utf-8")
    return folder / "recipe.toml"
