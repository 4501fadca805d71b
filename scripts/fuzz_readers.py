"""Fuzz the readers with atheris. Any exception other than slgraph's own errors is a finding.

    python scripts/fuzz_readers.py providers|tables [LIBFUZZER OPTIONS, such as -max_total_time=120]

An input's first byte picks one of the group's formats, and the rest is the file. Simulated files are the seeds.
"""

import logging
import sys
from contextlib import suppress
from pathlib import Path
from tempfile import TemporaryDirectory

import atheris
import pandas as pd

with atheris.instrument_imports(include=["slgraph"]):
    from slgraph.core.errors import SlgraphError
    from slgraph.core.names import Resolver
    from slgraph.core.organisms import ORGANISMS
    from slgraph.loaders.formats import FORMATS, prepare
    from slgraph.loaders.load import Known, Layout, Load
    from slgraph.simulate.providers import WRITERS
    from slgraph.simulate.world import World, go_term

WORLD = World("human", 24)
OPTIONS = {
    "depmap": {"measure": "gene-effect"}, "matrix": {"measure": "expression"}, "pairs": {"relation": "sl"},
    "screen": {"direction": "low"}, "alliance": {"other": "yeast"}, "phenotype": {"phenotype": "essential"},
    "pair-screen": {"hit": "SL"}, "cell-lines": {"id": 1, "msi": "MSIScore"}, "orthologs": {"other": "yeast"},
}  # fmt: skip


def reader(format):
    with suppress(SlgraphError):  # it needs options that only its user knows
        return prepare(format, OPTIONS.get(format, {}))[0]


def seeds(format):
    """The simulated file of this format, or else any real sample and a plain table."""
    if format in WRITERS:
        text = WRITERS[format](WORLD, **OPTIONS["depmap"]) if format == "depmap" else WRITERS[format](WORLD)
        return ["".join(text.splitlines(keepends=True)[:12]).encode()]
    return [b"gene_a,gene_b,score\nHSIM1,HSIM2,1.5\nHSIM3,HSIM4,-2\n", *samples]


def resolver(organism):
    genes = WORLD.genes
    ids = [[*own, f"9606.SIMP{own[0]}"] for own in genes[["entrez", "locus", "protein"]].to_numpy()]
    names = pd.DataFrame({"id": genes["id"], "symbol": genes["symbol"], "ids": ids, "previous": [[]] * len(genes)})
    return Resolver(ORGANISMS[organism], names.assign(aliases=genes["alias"].map(lambda alias: [alias])))


def read(data):
    file.write_bytes(data[1:])
    with suppress(SlgraphError):
        load = Load(file, "fuzzed", WORLD.organism, known, Layout(min_resolved=0))
        readers[formats[sum(data[:1]) % len(formats)]](load)
        load.finish().fingerprint()


logging.disable()
readers = {format: own for format in FORMATS if (own := reader(format))}
formats = [name for name in readers if ("providers" in FORMATS[name].read.__module__) == (sys.argv[1] == "providers")]
terms = {go_term(aspect, 2, n): go_term(aspect, 2, n) for aspect in range(3) for n in range(3)}
known = Known({name: resolver(name) for name in ORGANISMS}.get, [], lambda: terms)
real = Path(__file__).parents[2] / "shared" / "data" / "formats"
samples = [b"".join(path.read_bytes().splitlines(keepends=True)[:3])[:3000] for path in sorted(real.glob("*.t[sxa]*"))]
with TemporaryDirectory() as folder:
    file, corpus = Path(folder, "input.txt"), Path(folder, "corpus")
    corpus.mkdir()
    for number, format in enumerate(formats):
        for index, seed in enumerate(seeds(format)):
            (corpus / f"{number}-{index}").write_bytes(bytes([number]) + seed)
    atheris.Setup([sys.argv[0], *sys.argv[2:], str(corpus)], read)
    atheris.Fuzz()
