"""Measure a model on held-out pairs, and weigh MetaSL's features."""

import json
import re
from collections.abc import Iterable
from functools import partial
from typing import Any, Literal

import numpy as np
import pandas as pd

from slgraph.algorithms.lethality import evaluation, metasl, splits
from slgraph.algorithms.lethality.default_model import LEAST_REPORTED
from slgraph.algorithms.lethality.features import BY_NAME, METASL_GROUPS
from slgraph.algorithms.lethality.labels import Labels, random_pairs
from slgraph.core.arrays import Ints, key_pairs
from slgraph.core.errors import InputError, MissingDataError
from slgraph.core.facts import Facts
from slgraph.core.progress import inform
from slgraph.graph import writer
from slgraph.graph.connection import Graph
from slgraph.graph.entries import Catalogue
from slgraph.loaders.gene_lists import PairList, describe, read_pairs
from slgraph.workflows.context import Context, pull
from slgraph.workflows.lethality import models
from slgraph.workflows.lethality.inputs import Inputs, model_topics, pull_inputs
from slgraph.workflows.lethality.models import ModelName
from slgraph.workflows.lethality.predict import listed_keys

SPLITS = "pairs, one-gene, both-genes, year:YYYY, screens or paper"
RANDOM_PER_POSITIVE = 50
# A file's lethal pairs, and the pairs that it labels 0, if any.
Listed = tuple[Ints, Ints | None]


def sl_evaluate(
    graph: Graph, *, organism: str | None = None, model: ModelName = "default", split: str = "pairs",
    labels: PairList | None = None, test: PairList | None = None,
    features: Literal["all", "metasl", "groups"] = "all", folds: int = 5, repeats: int = 50, seed: int = 0,
    all_evidence: bool = False,
) -> pd.DataFrame:  # fmt: skip
    """A row for the model and one for each baseline, with AUROC, average precision and their intervals.

    `labels` replaces all of the graph's labels, and `test` replaces the split. Either may have a column
    `label` of 1 and 0; otherwise each lethal pair is tested against 50 random ones. `features="metasl"` keeps
    to the paper's 17, and "groups" also tries its two groups apart under the paper's protocol.
    """
    if not re.fullmatch(r"pairs|one-gene|both-genes|year:\d{4}|screens|paper", split):
        raise InputError(f"There is no split '{split}': choose {SPLITS}.")
    if folds < 2 or repeats < 1:
        raise InputError("Give at least 2 folds and 1 repeat.")
    by_paper = split == "paper" and test is None
    if features == "groups" and not (by_paper and model == "metasl"):
        raise InputError("--features groups belongs to the paper's protocol: add --model metasl --split paper.")

    def read(context: Context) -> tuple[Inputs, list[Listed | None], Catalogue]:
        species = context.organism(organism).name
        files = [None if file is None else _listed(context, species, file) for file in (labels, test)]
        return pull_inputs(context, species, all_evidence=all_evidence), files, context.catalogue

    inputs, (given, held), catalogue = pull(graph, read)
    rng = np.random.default_rng(seed)
    known, genes = (Labels.of(given[0]), _genes_in(given)) if given else (inputs.labels, inputs.evidence.candidates)
    if features == "metasl" and split != "screens":
        known = Labels(known.reported)
    asked = [genes, _genes_in(held) if held else genes, *key_pairs(known.tested["key"].to_numpy())]
    prepared = models.prepare_features(inputs, model, only_metasl=features != "all", genes=np.concatenate(asked))
    results, fit = evaluation.Results(model, rng), partial(models.fit, model)
    if by_paper:
        _require_labels(known, genes)
        rounds = list(evaluation.paper_rounds(known, genes, repeats, rng))
        if model == "metasl":
            subsets = [METASL_GROUPS, *([group] for group in METASL_GROUPS if features == "groups")]
            evaluation.run_members(results, prepared, rounds, subsets)
        else:
            evaluation.run_folds(results, fit, prepared, [fold for _, fold in rounds])
    else:
        chosen = [_test_fold(known, genes, held, rng)] if held else _folds(split, known, genes, given, folds, rng)
        evaluation.run_folds(results, fit, prepared, _testable(chosen, split), split == "screens" and not held)
    settings: dict[str, Any] = {"model": model, "split": "test file" if held else split, "features": features}
    settings |= {key: describe(file) for key, file in (("labels", labels), ("test", test)) if file is not None}
    settings |= {"repeats": repeats} if by_paper else {"folds": folds}
    table = results.table().assign(split=settings["split"])
    _store(graph, catalogue, inputs.organism, settings | {"seed": seed, "all_evidence": all_evidence}, table, results)
    return table


def sl_importance(graph: Graph, *, organism: str | None = None, seed: int = 0) -> pd.DataFrame:
    """MetaSL's features by linear SVM and LASSO coefficient and by gain ratio.

    `attrs["agreement"]` holds Spearman's correlations between the three rankings.
    """

    def read(context: Context) -> Inputs:
        trained = [name for name in context.catalogue.organisms() if context.about(name, "sl")]
        return pull_inputs(context, context.organism(organism or ("yeast" if "yeast" in trained else None)).name)

    inputs = pull(graph, read)
    _require_labels(inputs.labels, inputs.evidence.candidates)
    features = models.prepare_features(inputs, "metasl")
    examples = metasl.balanced_examples(
        features, inputs.labels, inputs.evidence.candidates, np.random.default_rng(seed)
    )
    table = metasl.importance(*examples, seed)
    agreement = table[["svm", "lasso", "gain_ratio"]].abs().corr(method="spearman")
    inform(
        f"{inputs.organism}: Spearman's correlation of the SVM ranking is {agreement['svm']['lasso']:.2f} with "
        f"LASSO's and {agreement['svm']['gain_ratio']:.2f} with gain ratio's."
    )
    table.insert(0, "feature", features.names)
    table = table.assign(group=[BY_NAME[name].group for name in features.names]).sort_values(
        "svm_rank", ignore_index=True
    )
    table.attrs["agreement"] = agreement.to_dict()
    return table


def _folds(
    split: str, labels: Labels, genes: Ints, given: Listed | None, count: int, rng: np.random.Generator
) -> Iterable[splits.Fold]:
    negatives = given[1] if given else None
    if split == "screens":
        return splits.screen_folds(labels, genes)
    _require_labels(labels, genes)
    if split == "pairs":
        return splits.pair_folds(labels, genes, count, RANDOM_PER_POSITIVE, rng, negatives)
    if split.startswith("year"):
        return [splits.year_fold(labels, genes, int(split[-4:]), RANDOM_PER_POSITIVE, rng)]
    ends = (1 if split == "one-gene" else 2,)
    return splits.gene_folds(labels, genes, count, RANDOM_PER_POSITIVE, rng, negatives, hidden_ends=ends)


def _testable(folds: Iterable[splits.Fold], split: str) -> list[splits.Fold]:
    if chosen := [fold for fold in folds if fold.is_lethal.any() and not fold.is_lethal.all()]:
        return chosen
    needs = {"s": "a screen of pairs with hits and misses", "y": "pairs with years on both sides of that one"}
    raise MissingDataError(f"This split leaves nothing to test: it needs {needs.get(split[0], 'more lethal pairs')}.")


def _store(
    graph: Graph, catalogue: Catalogue, organism: str, settings: dict[str, Any], table: pd.DataFrame,
    results: evaluation.Results,
) -> None:  # fmt: skip
    """As a run without relationships, for `report evaluation`."""
    name = f"{organism} {settings['model']} evaluation by {settings['split']}"
    name += f" on {settings['labels']}" if "labels" in settings else ""
    details = {"table": table.to_json(orient="records"), "shapes": json.dumps(results.diagnostics.summary())}
    provenance = catalogue.provenance(name, model_topics(organism), settings) | {"organism": organism}
    writer.write(graph, "Run", name, Facts(topics={f"{organism}:evaluations"}, details=details), provenance)


def _test_fold(labels: Labels, genes: Ints, held: Listed, rng: np.random.Generator) -> splits.Fold:
    positives, negatives = held
    if negatives is None:
        pool, known = np.union1d(genes, _genes_in(held)), np.concatenate([labels.positives, positives])
        negatives = random_pairs(pool, pool, RANDOM_PER_POSITIVE * len(positives), known, rng)
    return splits.held_out("test", labels, genes, positives, negatives)


def _listed(context: Context, organism: str, pairs: PairList) -> Listed:
    rows = read_pairs(pairs, context.known(), organism)
    keys, labels = (listed_keys(rows, context.genes(organism)), np.asarray(rows.get("label", np.ones(len(rows)))))
    positives = np.unique(keys[(keys >= 0) & (labels == 1)])
    negatives = np.setdiff1d(keys[(keys >= 0) & (labels == 0)], positives)
    if unused := len(rows) - len(positives) - len(negatives):
        inform(f"{unused:,} of {len(rows):,} rows repeat a pair, lack a label or do not name two genes.")
    return positives, negatives if len(negatives) else None


def _genes_in(listed: Listed) -> Ints:
    return np.unique(key_pairs(np.concatenate([keys for keys in listed if keys is not None])))


def _require_labels(labels: Labels, genes: Ints) -> None:
    if len(labels.positives_among(genes)) < 2 * LEAST_REPORTED:
        raise MissingDataError(
            f"This needs at least {2 * LEAST_REPORTED} reported SL pairs: load some, or give --labels."
        )
