"""Writing and pulling a network against py2neo, loading the largest files, and starting up."""

import statistics

import numpy as np
import pandas as pd
import py2neo
from py2neo import bulk
from scipy import sparse

import slgraph
from benchmarks.common import DATA, HOME, Result, at_most, faster, real_graph, recipe, scratch_home, timed
from benchmarks.processes import command, measured
from slgraph.core.facts import Facts
from slgraph.graph import writer
from slgraph.simulate import providers
from slgraph.simulate.world import World
from slgraph.workflows.context import pull

BARE_SCRIPT = """
import sys, neo4j
with neo4j.GraphDatabase.driver(sys.argv[1], auth=("neo4j", open(sys.argv[2]).read().strip())) as driver:
    print(driver.execute_query(sys.argv[3], gene="SMARCA4", organism="human", top=50, database_="neo4j").records)
"""


def against_py2neo():
    with scratch_home() as home, slgraph.connect(home=home) as graph:
        slgraph.add(graph, "hgnc", DATA / "human/hgnc_genes.tsv.gz", organism="human")
        options = {"relation": "functional", "score": "combined_score", "scale": 1000}
        slgraph.add(graph, "pairs", DATA / "human/string_v11_5_700.tsv.gz", organism="human", options=options)
        edges = pull(graph, lambda context: context.edges("ASSOCIATED_WITH", "human", "functional", score=1.0))
        edges = edges[["source", "target", "score"]].sort_values(["source", "target"])
        genes, peer = pull(graph, lambda context: context.genes("human")), _py2neo(graph)

        def pull_ours():
            return genes.network(
                pull(graph, lambda c: c.edges("ASSOCIATED_WITH", "human", "functional", score=1.0)), "score"
            )

        def pull_theirs():
            query = "MATCH (a:Gene)-[r:ASSOCIATED_WITH]->(b) RETURN a.id AS source, b.id AS target, r.score AS score"
            table = peer.run(query).to_data_frame()
            return sparse.csr_array((table["score"], genes.ends(table)), shape=(len(genes),) * 2)

        ours, theirs = (min(timed(way)[0] for _ in range(4)) for way in (pull_ours, pull_theirs))
        yield faster(f"Pull {len(edges):,} STRING edges into a sparse matrix", ours, "py2neo", theirs, 4)

        def write_ours():
            writer.write(graph, "Dataset", "copy", Facts(edges={"ASSOCIATED_WITH": edges}), {"organism": "human"})

        def write_theirs():
            rows = [(a, {"score": score, "dataset": "peer"}, b) for a, b, score in edges.itertuples(index=False)]
            for start in range(0, len(rows), 20_000):
                ends = {"start_node_key": ("Slgraph", "id"), "end_node_key": ("Slgraph", "id")}
                bulk.merge_relationships(peer.auto(), rows[start : start + 20_000], "ASSOCIATED_WITH", **ends)

        slgraph.remove(graph, "string_v11_5_700")
        ours, theirs = [], []
        for _ in range(3):
            ours.append(timed(write_ours)[0])
            writer.remove(graph, "dataset:copy")
            theirs.append(timed(write_theirs)[0])
            peer.run("MATCH ()-[r:ASSOCIATED_WITH]->() DELETE r")
        yield faster("Write them, whole or not at all", min(ours), "py2neo's bulk merge", min(theirs), 2)


def recipes():
    for organism, verb, seconds, gigabytes in (("yeast", "run", 300, 4), ("human", "load", 180, 3)):
        with scratch_home() as home:
            took, peak = command(home, verb, recipe(organism), "--data", DATA)
            yield at_most(f"`{verb}` of the {organism} recipe, from an empty home", took, "", seconds, "s")
            yield at_most("Its peak memory", peak, "", gigabytes, "GB")
            yield Result("The same again", f"{command(home, verb, recipe(organism), '--data', DATA)[0]:.2g} s")
    with scratch_home() as home:
        yield at_most("`demo`, from an empty home", command(home, "demo")[0], "", 60, "s")
        slgraph.db_stop(home=home / "demo")


def large_files():
    """Simulated, in the providers' layouts. STRING's weak links are dropped by the default cut, as in the real file."""
    world, rng = World("human", 20_000), np.random.default_rng(0)
    with scratch_home() as home:
        for format in ("hgnc", "string-info"):
            (home / format).write_text(providers.WRITERS[format](world))
            command(home, "add", format, home / format, "--organism", "human")
        with (home / "string").open("w") as file:
            for part in range(13):
                a, b = ("9606.SIMP" + world.at("entrez", side) for side in rng.integers(20_000, size=(2, 1_000_000)))
                scores = np.minimum(150 + rng.exponential(160, len(a)), 999).astype(int)
                table = pd.DataFrame({"protein1": a, "protein2": b, "combined_score": scores})
                table.to_csv(file, sep=" ", index=False, header=not part)
        header, *rows = providers.biogrid(world).splitlines()
        with (home / "biogrid").open("w") as file:
            file.write(header + "\tQualifications\n")
            while file.tell() < 1.5e9:
                file.writelines(f"{row}\t{'x' * 400}\n" for row in rows)
        for format, what in (("string", "13 million lines of STRING"), ("biogrid", "1.5 GB of BioGRID")):
            took, peak = command(home, "add", format, home / format, "--organism", "human")
            yield at_most(f"Peak memory to load {what} (simulated)", peak, f"in {took:.0f} s", 3, "GB")


def start_up():
    graph = real_graph()
    slgraph.sl_predict(graph, organism="human")
    bare = ("-c", BARE_SCRIPT, graph.uri, graph.server.password_file, slgraph.query_text("partners"))
    rounds = [(command(HOME, "--help"), command(HOME, "partners", "SMARCA4"), measured(*bare)) for _ in range(15)]
    usage, ours, theirs = (statistics.median(took for took, _ in own) for own in zip(*rounds, strict=True))
    yield at_most("`slgraph --help`", usage, "", 0.3, "s")
    yield at_most("`slgraph partners`, over a bare script", ours / theirs, f"{ours:.2f} s against {theirs:.2f} s", 1.5)


def _py2neo(graph):
    return py2neo.Graph(graph.uri, auth=("neo4j", graph.server.password))


MEASURES = [against_py2neo, recipes, large_files, start_up]
