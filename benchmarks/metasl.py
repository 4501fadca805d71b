"""MetaSL under its paper's protocol, against WEKA, and against its members' stock predictions."""

import os
import subprocess
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
import pandas as pd

import slgraph
from benchmarks.common import HOME, Result, at_least, at_most, faster, real_graph, timed
from benchmarks.processes import command
from slgraph.algorithms.classifiers.ensembles import MetaSL, ten_classifiers
from slgraph.algorithms.lethality import evaluation
from slgraph.algorithms.lethality.labels import random_pairs
from slgraph.algorithms.lethality.metasl import MetaSLModel, Scaling
from slgraph.algorithms.lethality.scoring import top_partners
from slgraph.algorithms.metrics import auroc
from slgraph.core.arrays import key_pairs
from slgraph.workflows.context import pull
from slgraph.workflows.lethality.inputs import pull_inputs
from slgraph.workflows.lethality.models import prepare_features

WEKA_JAR = os.environ.get("WEKA_JAR", "/usr/share/java/weka.jar")
WEKA = {
    "random_forest": "trees.RandomForest", "j48": "trees.J48",
    "bayesian_logistic_regression": "bayes.BayesianLogisticRegression", "bayesian_network": "bayes.BayesNet",
    "part": "rules.PART", "rbf_network": "functions.RBFNetwork", "bagging": "meta.Bagging",
    "classification_via_regression": "meta.ClassificationViaRegression",
}  # fmt: skip
EGFR_PARTNERS = ("AURKA", "PRKACB", "PRKCD", "PRKCE", "PRKCZ", "RPS6KA5")


def _one_split():
    inputs, rng = pull(real_graph(), lambda context: pull_inputs(context, "yeast")), np.random.default_rng(0)
    features = prepare_features(inputs, "metasl")
    train, test = next(evaluation.paper_rounds(inputs.labels, inputs.evidence.candidates, 1, rng))
    known, new = (features.values(*key_pairs(fold.keys)) for fold in (train, test))
    scaling = Scaling.fitted(known)
    return features, scaling, (scaling(known), train.is_lethal), (scaling(new), test.is_lethal)


def against_weka():
    """A repeat is five folds for the weights, a fit on all training pairs, and the test."""
    _, _, train, test = _one_split()
    ensemble = MetaSL([ten_classifiers(0)[name] for name in WEKA], 0)
    ensemble.fit(train[0][::20], train[1][::20])  # compiles
    ours, _ = timed(lambda: ensemble.fit(*train).predict_proba(test[0]))
    theirs = 0
    with TemporaryDirectory() as folder:
        files = [_arff(Path(folder, f"{name}.arff"), *part) for name, part in (("train", train), ("test", test))]
        for (name, weka), member in zip(WEKA.items(), ensemble.members_, strict=True):
            start = ["java", "-cp", WEKA_JAR, f"weka.classifiers.{weka}", "-t", files[0]]
            runs = [
                timed(subprocess.run, [*start, *more], capture_output=True, text=True, check=True)
                for more in (["-x", "5", "-p", "0"], ["-T", files[1], "-p", "0", "-distribution"])
            ]
            theirs += runs[0][0] + runs[1][0]
            lines = [line for line in runs[1][1].stdout.splitlines() if "," in line]
            oracle = auroc(np.array([float(line.split(",")[1].strip("* ")) for line in lines]), test[1])
            yield at_least(
                f"AUC of {name}", auroc(member.scorer_(test[0]), test[1]), f"WEKA {oracle:.3f}", oracle - 0.02
            )
    yield faster("One repeat of the protocol, eight members", ours, "WEKA", theirs, 2)


def scoring_speed():
    features, scaling, train, _ = _one_split()
    ensemble, genes = MetaSL(random_state=0).fit(*train), features.evidence.candidates
    sample = scaling(features.values(*key_pairs(random_pairs(genes, genes, 20_000, [], np.random.default_rng(0)))))
    stock, exact = timed(ensemble.predict_proba, sample)
    yield at_most(
        "Greatest difference from the stock predictions", np.abs(ensemble.scorer_(sample) - exact[:, 1]).max(), "", 1e-5
    )
    model = MetaSLModel(np.array(features.names), scaling, ensemble.scorer_)
    ours = timed(top_partners, model, features, genes, np.zeros(0, np.int64), 50)[0] / (
        len(genes) * (len(genes) - 1) / 2
    )
    yield faster(
        "A pair, with ten members and features", ours * 1e6, "stock `predict`", stock / len(sample) * 1e6, 15, "µs"
    )


def predict():
    real_graph()
    took, peak = command(HOME, "sl", "predict", "--organism", "yeast", "--model", "metasl", "--seed", os.getpid())
    yield at_most("Peak memory of `sl predict --model metasl`, yeast", peak, f"in {took:.0f} s, with the fit", 4, "GB")


def protocol(repeats=10):
    table = slgraph.sl_evaluate(real_graph(), organism="yeast", model="metasl", split="paper", repeats=repeats)
    table = table.set_index("scorer")
    yield at_least(
        f"MetaSL's AUC, {repeats} repeats",
        table["auroc"]["metasl"],
        f"paper 0.871; degree {table['auroc']['degree']:.3f}",
        0.89,
    )
    yield at_least("Its accuracy", table["accuracy"]["metasl"], "paper 0.787; chance 0.5", 0.8)
    for name, row in table.drop(["degree", "paralog_identity"]).iterrows():
        yield Result(f"{name}: AUC, accuracy, F", f"{row.auroc:.3f}, {row.accuracy:.3f}, {row.f_measure:.3f}")


def feature_groups():
    options = {"organism": "yeast", "model": "metasl", "split": "paper", "repeats": 3, "features": "groups"}
    table = slgraph.sl_evaluate(real_graph(), **options).set_index("scorer")["auroc"]
    for group in ("similarity", "lethality"):
        yield Result(
            f"AUC on {group} features alone, 3 repeats",
            f"{table[f'metasl: {group} features']:.3f}",
            f"both {table['metasl']:.3f}",
        )


def transfer():
    graph = real_graph()
    slgraph.sl_predict(graph, organism="yeast")
    pairs = slgraph.sl_transfer(graph, cancer_genes=["RAD54B", "EGFR"], top=10**6).set_index(["gene_a", "gene_b"])
    yield Result(
        "RAD54B-FEN1",
        pairs["yeast_pair"].get(("RAD54B", "FEN1"), "absent"),
        "paper RAD54-RAD27",
        "found",
        ("RAD54B", "FEN1") in pairs.index,
    )
    ranked = pairs.query("gene_a == 'EGFR'").droplevel(0).assign(place=lambda rows: np.arange(len(rows)) + 1)
    for partner in EGFR_PARTNERS:
        row = ranked.loc[partner] if partner in ranked.index else None
        found = (
            "absent"
            if row is None
            else f"{row.place} of {len(ranked)}, from {row.yeast_pair} ({row.basis}, {row.ortholog})"
        )
        yield Result(f"EGFR-{partner}", found)
    for row in slgraph.sl_transfer(graph, table="sets").itertuples():
        yield Result(
            f"Set {row.basis} by {row.ortholog}: pairs, in one pathway, GO similarity",
            f"{row.pairs:,}, {row.share_in_one_pathway:.0%}, {row.go_similarity:.2f}",
            f"{row.reported} reported in human, {row.expected:.1f} by degree (p = {row.p_value:.2g})",
        )


def _arff(path, rows, lethal):
    header = "".join(f"@attribute f{i} numeric\n" for i in range(rows.shape[1]))
    body = pd.DataFrame(rows).assign(label=lethal.astype(int)).to_csv(header=False, index=False)
    path.write_text(f"@relation pairs\n{header}@attribute label {{0,1}}\n@data\n{body}")
    return str(path)


MEASURES = [against_weka, scoring_speed, predict, protocol, feature_groups, transfer]
