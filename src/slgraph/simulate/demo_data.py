"""Simulated files with their recipe: the demo's yeast, and a human graph with screens of pairs and a panel."""

import json
from collections.abc import Sequence
from pathlib import Path
from typing import Any

from slgraph.simulate.providers import WRITERS
from slgraph.simulate.world import World

# The dataset's name, and its entry in a recipe.
Source = tuple[str, dict[str, Any]]
SHARED_FORMATS = ("obo", "3did", "uniprot", "gaf", "biogrid", "complex-portal", "biomart", "string-info", "string")
MEASURES = ("gene-effect", "damaging-mutations", "line-expression")


def _sources(organism: str, *formats: str, **options: Any) -> list[Source]:
    return [(options.get("measure", own), {"format": own, "organism": organism, **options}) for own in formats]


DEMO = [
    *_sources("yeast", *SHARED_FORMATS, "sgd-features", "sgd-pathways", "sgd-phenotypes"),
    *_sources("yeast", "matrix", measure="expression"),
    *_sources("yeast", "screen", direction="low", cutoff=-2.5),
    *_sources("yeast", "alliance", other="human"),
    *_sources("human", "hgnc", "intogen"),
]
HUMAN = [
    *_sources("human", *SHARED_FORMATS, "hgnc", "intogen", "reactome", "dgidb", "synlethdb", "depmap-models"),
    *_sources("human", "pair-screen", gene_a="A1_ensembl", gene_b="A2_ensembl", hit="SL"),
    *_sources("human", "cell-lines", id=1, msi="MSIScore"),
    *_sources("human", "phenotype", phenotype="common essential", gene="Essentials"),
    *(source for measure in MEASURES for source in _sources("human", "depmap", measure=measure)),
    *_sources("human", "screen", direction="low", cutoff=-2.5),
]


def write_demo(folder: Path, sources: Sequence[Source] = DEMO, *, size: int = 400, seed: int = 0) -> Path:
    """Write the simulated files into `folder`, and return their recipe."""
    folder.mkdir(parents=True, exist_ok=True)
    recipe = [f'# Simulated data, with made-up genes.\norganism = "{sources[0][1]["organism"]}"\n']
    for name, source in sources:
        file = folder / f"simulated_{name.replace('-', '_')}.txt"
        options = {"measure": name} if source["format"] == "depmap" else {}
        file.write_text(WRITERS[source["format"]](World(source["organism"], size, seed), **options), encoding="utf-8")
        entry = source | {"path": file.name, "version": "simulated"}
        recipe.append("[[source]]\n" + "".join(f"{key} = {json.dumps(value)}\n" for key, value in entry.items()))
    (folder / "recipe.toml").write_text("\n".join(recipe), encoding="utf-8")
    return folder / "recipe.toml"
