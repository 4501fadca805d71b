"""Every command and named query: on the demo's size, on real data, and on simulated data of two sizes."""

import contextlib
import io
import os
import re
import shlex
import shutil
import statistics
from pathlib import Path
from tempfile import TemporaryDirectory

import pandas as pd

import slgraph
from benchmarks.common import DATA, HOME, Result, real_graph, scratch_home, timed
from benchmarks.processes import command
from slgraph.cli.app import app
from slgraph.core.folders import cache_folder
from slgraph.cypher.library import named_queries
from slgraph.simulate.demo_data import DEMO, HUMAN, write_demo

HEADER = ("Measure", "400 genes; real human data", "3,000 genes; 30,000 genes", "Growth", "Met")
# The demo's, and two that are ten times apart.
SIZES = (400, 3000, 30_000)
MOST_GROWTH, MOST_REPEATED_SECONDS = 15, 20
SIMULATED = {"gene": "HSIM1", "other": "HSIM2", "screen": "simulated_screen", "cancer_type": "SIMA"}
REAL = {"gene": "SMARCA4", "other": "SMARCA2", "screen": "timed_screen", "cancer_type": "LUAD"}
COMMANDS = [
    "status", "resolve {list} --organism human", "add gene-list {list} --organism human --name timed_list",
    "remove timed_list", "screen add {scores} --name {screen} --organism human --direction low --cutoff {cutoff}",
    "sl score {pairs} --organism human", "partners {gene}", "explain {gene} {other}", "sl design {gene} --pairs 50",
    "sl evaluate --organism human --folds 2", "sl importance --organism human", "sl transfer", "sl panel",
    "sl panel --gene {gene}", "screen rescore {screen}", "screen test {screen}", "screen nephe {screen}",
    "screen connectivity {screen}", "screen robustness {screen}", "screen subnetwork {screen}",
    "screen compare {screen} --with {list}", "modules {screen}", "modules evaluate {screen} --folds 10",
    "modules extend {screen}", "modules pairs --organism human", "modules agreement {screen} {list} --organism human",
    "query pair-evidence -p gene={gene} -p other={other}", "export {screen} --out {out}.parquet",
    "browse {gene} --no-open", "report gene {gene} --out {out}.html", "report screen {screen} --out {out}.html",
    "report modules {screen} --out {out}.html", "report panel {gene} --out {out}.html",
]  # fmt: skip


def _time_commands(home, names, scores, cutoff, folder):
    """Seconds and gigabytes of each command from the shell, then its seconds when repeated in a running Python."""
    with slgraph.connect(home=home) as graph:
        genes = graph.fetch("MATCH (g:Gene {organism: 'human', kind: 'protein-coding'}) RETURN g.symbol ORDER BY g.id")
    genes = [row[0] for row in genes[::20]]
    (folder / "list.txt").write_text("\n".join(genes))
    (folder / "pairs.tsv").write_text("".join(f"{a}\t{b}\n" for a, b in zip(genes, genes[::-1], strict=True)))
    files = {"list": folder / "list.txt", "pairs": folder / "pairs.tsv", "out": folder / "out", "scores": scores}
    times = {}
    for template in COMMANDS:
        arguments = [part.format(**names, **files, cutoff=cutoff) for part in shlex.split(template)]
        times[template] = command(home, *arguments)
        if arguments[0] != "remove" and times[template][0] < MOST_REPEATED_SECONDS:
            with contextlib.redirect_stdout(io.StringIO()):
                times[template] += (timed(app, ["--home", str(home), *arguments], standalone_mode=False)[0],)
    return times


def _time_queries(graph, names):
    times = {}
    for name, own in named_queries().items():
        values = own.examples | {"organism": "human", "hits": names["screen"]} | names
        times[f"Cypher {name}"] = statistics.median(timed(graph.fetch, own.text, **values)[0] for _ in range(15))
    return times


def _simulated(size):
    yeast = [(f"yeast_{name}", own) for name, own in DEMO if name in ("sgd-features", "biogrid", "alliance")]
    with scratch_home() as home:
        recipe = write_demo(home / "data", [*HUMAN, *yeast], size=size)
        slgraph.db_start(home=home)
        times = {"load": command(home, "load", recipe)}
        times["sl score, fitting the model"] = command(home, "sl", "score", _one_pair(home), "--organism", "human")
        times |= _time_commands(home, SIMULATED, home / "data" / "simulated_screen.txt", -2.5, home)
        with slgraph.connect(home=home) as graph:
            queries = _time_queries(graph, SIMULATED)
        times["db backup"] = command(home, "db", "backup", home / "graph.dump")
        times["db restore"] = command(home, "db", "restore", home / "graph.dump", "--overwrite")
    return times, queries


def _one_pair(folder):
    (folder / "one.tsv").write_text("HSIM1\tHSIM2\n")
    return folder / "one.tsv"


def _real():
    slgraph.sl_predict(real_graph(), organism="human")
    with TemporaryDirectory() as folder:
        table = pd.read_csv(DATA / "screens/brass2008_hiv_sirna_scores.csv.gz")
        table.iloc[:, [0, table.columns.get_loc("PercInfected.Zscore")]].to_csv(Path(folder, "z.csv"), index=False)
        return _time_commands(HOME, REAL, Path(folder, "z.csv"), -2, Path(folder)), _time_queries(real_graph(), REAL)


def _cell(times):
    return "{:.1f} s, {:.1f} GB".format(*times) + "".join(f" ({again:.2g} s)" for again in times[2:]) if times else "-"


def everything():
    with TemporaryDirectory() as cache:
        # Nothing that was derived earlier may be found.
        shutil.copytree(cache_folder() / "neo4j", Path(cache, "neo4j"))
        os.environ["SLGRAPH_CACHE"] = cache
        runs = [_simulated(SIZES[0]), _real(), _simulated(SIZES[1]), _simulated(SIZES[2])]
        del os.environ["SLGRAPH_CACHE"]
    for name in runs[0][0]:
        demo, real, small, large = (times.get(name, ()) for times, _ in runs)
        growth = [large[i] / small[i] for i in (0, 1)]
        label = re.sub(r" \{\w+}| (--(organism|out|name|direction|cutoff)|-p) \S+", "", name)
        cells = (f"{_cell(demo)}; {_cell(real)}", f"{_cell(small)}; {_cell(large)}", "{:.1f}, {:.1f}".format(*growth))
        yield Result(f"`{label}`", *cells, max(growth) <= MOST_GROWTH)
    for name in runs[0][1]:
        demo, real, small, large = (queries[name] * 1000 for _, queries in runs)
        cells = (f"{demo:.0f} ms; {real:.0f} ms", f"{small:.0f} ms; {large:.0f} ms", f"{large / small:.1f}")
        yield Result(name, *cells, real < 100 and large / small <= MOST_GROWTH)


MEASURES = [everything]
