"""Run the named parts, or all, and print their results as Markdown."""

import argparse
import logging
import sys
from importlib import import_module

PARTS = ("similarity", "store", "metasl", "lethality", "screens", "modules", "panel", "scaling")

parser = argparse.ArgumentParser(prog="python -m benchmarks", description=__doc__)
parser.add_argument("parts", nargs="*", default=PARTS, help=f"of {', '.join(PARTS)}; PART.NAME is one measurement")
logging.getLogger("slgraph").setLevel(logging.ERROR)
for part in parser.parse_args().parts:
    name, _, only = part.partition(".")
    module = import_module(f"benchmarks.{name}")
    header = " | ".join(getattr(module, "HEADER", ("Measure", "slgraph", "Beside it", "Target", "Met")))
    print(f"\n## {part}\n\n| {header} |\n|---|---|---|---|---|", flush=True)
    for measure in [getattr(module, only)] if only else module.MEASURES:
        print(f"Measuring {name}.{measure.__name__}", file=sys.stderr, flush=True)
        for result in measure():
            print("|", " | ".join([*result[:4], {True: "yes", False: "**no**", None: ""}[result.met]]), "|", flush=True)
