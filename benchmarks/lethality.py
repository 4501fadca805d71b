"""The default ranker: on the usual benchmarks, on tested pairs, and against LightGBM's own scoring."""

import lightgbm
import numpy as np
import pandas as pd

import slgraph
from benchmarks.common import DATA, Result, at_least, at_most, faster, real_graph, timed
from slgraph.algorithms.lethality.evaluation import paralog_identity
from slgraph.algorithms.lethality.labels import random_pairs
from slgraph.algorithms.lethality.scoring import top_partners
from slgraph.algorithms.metrics import ranking_quality
from slgraph.core.arrays import key_pairs
from slgraph.workflows.context import pull
from slgraph.workflows.lethality.inputs import pull_inputs
from slgraph.workflows.lethality.models import ModelRun

SCREENS = {
    "Dede": ["dede2020"],
    "Ito": ["ito2021"],
    "Thompson": ["thompson2021"],
    "CHyMErA": ["chymera2020_hap1", "chymera2020_rpe1"],
}


def paralog_pairs():
    """De Kegel's pairs by gene id, with their published score and identity."""
    table = pd.read_csv(DATA / "human/dekegel2021_paralog_pairs.tsv.gz", sep="\t").sample(frac=1, random_state=0)
    resolver = pull(real_graph(), lambda context: context.resolver("human"))
    ids = [
        [
            resolver.match(str(entrez)).gene or resolver.match(symbol).gene
            for entrez, symbol in table[[f"entrezgene_{side}", f"symbol_{side}"]].to_numpy()
        ]
        for side in ("A1", "A2")
    ]
    table = table.assign(source=list(map(min, *ids)), target=list(map(max, *ids))).query(
        "source != '' and source != target"
    )
    return table.drop_duplicates(["source", "target"])


def paralog_screens():
    """Each screen's tested pairs, and those among De Kegel's with `hit`."""
    tested = pull(real_graph(), lambda context: context.edges("TESTED_WITH", "human", "tested", hit=False))
    peer = paralog_pairs()
    for name, files in SCREENS.items():
        own = tested[tested["origin"].isin([f"{file}_zdlfc" for file in files])]
        own = own.groupby(["source", "target"], as_index=False)["hit"].max()
        yield name, own[["source", "target"]], own.merge(peer).sample(frac=1, random_state=0)


def tested_pairs():
    qualities = []
    for name, hidden, pairs in paralog_screens():
        ours = slgraph.sl_score(real_graph(), pairs[["source", "target"]], organism="human", hide=hidden)["score"]
        scores = (ours, pairs["prediction_score"], pairs["sequence_identity_pct"])
        qualities.append([ranking_quality(own.to_numpy(), pairs["hit"].to_numpy())[0] for own in scores])
        ours, peer, identity = np.array(qualities[-1])[:, 0]
        yield Result(
            f"AUROC on {name}'s paralogs, left out", f"{ours:.3f}", f"De Kegel {peer:.3f}; identity {identity:.3f}"
        )
    ours, peer, identity = np.mean(qualities, axis=0)
    yield at_least("Their mean AUROC", ours[0], f"De Kegel {peer[0]:.3f}; identity {identity[0]:.3f}", 0.8)
    yield at_least(
        "Their mean average precision", ours[1], f"De Kegel {peer[1]:.3f}; identity {identity[1]:.3f}", peer[1]
    )


def other_screens():
    table = slgraph.sl_evaluate(real_graph(), organism="human", split="screens").set_index("scorer")["auroc"]
    for screen in ("horlbeck2018_k562_gi", "han2017_k562_gi"):
        ours, degree = (table[f"{scorer}: other pairs of {screen}"] for scorer in ("default", "degree"))
        yield at_least(f"AUROC on the non-paralog pairs of {screen}, left out", ours, f"degree {degree:.3f}", 0.6)


def _splits(name, targets, **options):
    for split, target in zip(("pairs", "one-gene", "both-genes"), targets, strict=True):
        table = slgraph.sl_evaluate(real_graph(), split=split, **options).set_index("scorer")
        ours, degree = table.loc["default"], table.loc["degree"]
        beside = f"degree {degree.auroc:.3f}; AP {ours.average_precision:.2f} against {degree.average_precision:.2f}"
        yield at_least(f"AUROC, {name}, 5 folds by {split}", ours.auroc, beside, target)


def feng():
    labels = DATA / "human/feng2024_benchmark_sl_pairs.tsv.gz"
    yield from _splits("Feng 2024", (0.97, 0.93, 0.87), organism="human", labels=labels)


def yeast():
    yield from _splits("yeast", (0.99, 0.97, 0.93), organism="yeast")
    ours, degree = slgraph.sl_evaluate(real_graph(), organism="yeast", split="year:2007")["average_precision"][:2]
    yield at_least(
        "Average precision at 1:50, yeast pairs reported after 2007", ours, f"degree {degree:.3f}", 2 * degree
    )
    ours, degree = slgraph.sl_evaluate(real_graph(), organism="yeast", features="metasl")["auroc"][:2]
    yield at_least("AUROC, yeast pairs, MetaSL's 17 features alone", ours, f"degree {degree:.3f}", 0.871)


def partners():
    graph = real_graph()
    slgraph.sl_predict(graph, organism="human")
    for gene, partner in (("SMARCA4", "SMARCA2"), ("ARID1A", "ARID1B")):
        rank = slgraph.partners(graph, gene).set_index("partner")["rank"][partner]
        yield at_most(f"Rank of {partner} for {gene}", rank, "", 3)
    drivers = [
        row[0] for row in graph.fetch("MATCH (g:Gene {organism: 'human'})-[:DRIVER_OF]->() RETURN DISTINCT g.symbol")
    ]
    lists = pd.concat(
        slgraph.partners(graph, gene, organism="human", novel=True, top=10)["partner"] for gene in drivers
    )
    shares = lists.value_counts() / len(drivers)
    yield at_most(
        f"Share of {len(drivers)} cancer genes' novel top 10 with one partner", shares.iloc[0], shares.index[0], 0.1
    )
    validated = pd.read_csv(DATA / "human/dekegel2021_validated_paralog_sl.csv.gz")
    pairs = pd.concat([validated.set_axis(["source", "target"], axis=1), paralog_pairs()[["source", "target"]]])
    scored = slgraph.sl_score(graph, pairs, organism="human", hide=validated)
    inputs = pull(graph, lambda context: pull_inputs(context, "human"))
    keys = inputs.genes.keys(scored.rename(columns={"gene_a_id": "source", "gene_b_id": "target"}))
    both = scored.assign(identity=paralog_identity(inputs.evidence, keys))[["score", "identity"]]
    ours, identity = both.rank(pct=True)[: len(validated)].median() * 100
    yield at_least(
        "Median percentile of 12 validated paralog pairs, hidden", ours, f"identity {identity:.1f}", identity
    )


def scoring_speed():
    for organism in ("yeast", "human"):
        run, inputs = pull(
            real_graph(), lambda c, o=organism: (ModelRun(c, o, "default", None, None), pull_inputs(c, o))
        )
        run.obtain(real_graph(), inputs)
        run, genes = (
            pull(real_graph(), lambda c, o=organism: ModelRun(c, o, "default", None, None)),
            inputs.evidence.candidates,
        )

        def everything(run=run, inputs=inputs, genes=genes):
            model, features = run.obtain(real_graph(), inputs)
            top_partners(model, features, genes, np.zeros(0, np.int64), 50)
            return features

        took, features = timed(everything)
        keys = np.concatenate(
            [inputs.labels.positives_among(genes), random_pairs(genes, genes, 200_000, [], np.random.default_rng(0))]
        )
        values = np.ascontiguousarray(features.values(*key_pairs(keys)).T)
        booster = lightgbm.train(
            {"objective": "binary", "verbosity": -1},
            lightgbm.Dataset(values, np.arange(len(keys)) < len(keys) - 200_000),
            300,
        )
        stock, count = timed(booster.predict, values[-200_000:])[0] / 200_000, len(genes) * (len(genes) - 1) / 2
        what = f"A pair, features included ({count / 1e6:.0f} million {organism} pairs in {took:.0f} s)"
        yield faster(what, took / count * 1e6, "LightGBM's `predict` alone", stock * 1e6, 3, "µs")


MEASURES = [tested_pairs, other_screens, feng, yeast, partners, scoring_speed]
