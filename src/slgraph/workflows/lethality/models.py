"""Fit a model, or take the stored one."""

from importlib.metadata import version
from typing import Any, Literal

import numpy as np
import pandas as pd

from slgraph.algorithms.lethality.default_model import LEAST_REPORTED, DefaultModel, fit_default
from slgraph.algorithms.lethality.evaluation import Fit
from slgraph.algorithms.lethality.features import BY_NAME, FEATURES, METASL_GROUPS, FeatureSet, available
from slgraph.algorithms.lethality.labels import Labels
from slgraph.algorithms.lethality.metasl import fit_metasl
from slgraph.algorithms.lethality.scoring import Model
from slgraph.algorithms.stored import Stored
from slgraph.core.arrays import Ints
from slgraph.core.errors import InputError, MissingDataError
from slgraph.core.facts import Facts, run_id
from slgraph.core.progress import note, some, step
from slgraph.graph import writer
from slgraph.graph.connection import Graph
from slgraph.workflows.context import Context
from slgraph.workflows.lethality.inputs import Inputs, model_topics

ModelName = Literal["default", "metasl"]
FITS: dict[str, Fit] = {"default": fit_default, "metasl": fit_metasl}


def prepare_features(inputs: Inputs, model: str, *, only_metasl: bool = False, genes: Ints | None = None) -> FeatureSet:
    """The model's features whose sources are loaded, for the candidates and for `genes`."""
    if model not in FITS:
        raise InputError(f"There is no model '{model}': choose {' or '.join(FITS)}.")
    names = available(inputs.evidence, METASL_GROUPS if only_metasl or model == "metasl" else None)
    if not names:
        raise MissingDataError(
            f"MetaSL's features need {inputs.organism} GO annotations, interactions or the like: load some."
        )
    if missing := [f.name for f in FEATURES if f.group in METASL_GROUPS and f.name not in names]:
        sources = dict.fromkeys(BY_NAME[name].needs[0] for name in missing)
        note(f"No {inputs.organism} data is loaded for {', '.join(sources)}, which leaves out {some(missing, 17)}.")
    with step("Preparing features"):
        return FeatureSet(
            inputs.evidence, names, np.union1d(inputs.evidence.candidates, [] if genes is None else genes).astype(int)
        )


def fit(name: str, features: FeatureSet, labels: Labels, genes: Ints, rng: np.random.Generator) -> Model:
    if name == "metasl" and len(labels.positives_among(genes)) < LEAST_REPORTED:
        raise MissingDataError(f"MetaSL needs at least {LEAST_REPORTED} reported SL pairs: load some, as from BioGRID.")
    with step(f"Fitting the {name} model"):
        return FITS[name](features, labels, genes, rng)


def note_limits(model: Model, organism: str) -> None:
    if not isinstance(model, DefaultModel) or model.others is None:
        note(
            f"This {organism} model had no tested pairs to learn from. Its scores rank pairs, are not "
            "probabilities, and favour well-studied genes."
        )


class ModelRun:
    """The run that holds one organism's fitted model. Made while reading, used afterwards."""

    def __init__(
        self, context: Context, organism: str, model: str, seed: int | None, all_evidence: bool | None
    ) -> None:
        """Settings that are None are those of the stored model, so that scores agree with its predictions."""
        self.organism, self.model, self.name = organism, model, f"{organism} {model} model"
        earlier = context.catalogue.named("Run", self.name)
        before = earlier.settings if earlier else {}
        self.seed: int = before.get("seed", 0) if seed is None else seed
        self.all_evidence: bool = before.get("all_evidence", False) if all_evidence is None else all_evidence
        self.settings: dict[str, Any] = {"model": model, "seed": self.seed, "all_evidence": self.all_evidence}
        self.settings |= {"genes": context.genes(organism).fingerprint, "slgraph": version("slgraph")}
        self.provenance = context.catalogue.provenance(self.name, model_topics(organism), self.settings)
        current = context.catalogue.current("Run", self.name, self.provenance)
        arrays = context.view.edges("FITTED", [current], {"arrays": b""})["arrays"] if current else []
        self.stored: Model | None = Stored.from_bytes(arrays[0]) if len(arrays) else None

    def obtain(
        self, graph: Graph, inputs: Inputs, genes: Ints | None = None, *, hidden: Ints | None = None
    ) -> tuple[Model, FeatureSet]:
        """The model, fitted and stored if need be, and its features for `genes` or else the candidates.

        With `hidden`, a model is fitted without those pairs, and not stored.
        """
        labels = inputs.labels if hidden is None else inputs.labels.without_pairs(hidden)
        if self.stored and hidden is None:
            model, features = self.stored, FeatureSet(inputs.evidence, self.stored.names.tolist(), genes)
        else:
            features = prepare_features(inputs, self.model, genes=genes)
            model = fit(self.model, features, labels, inputs.evidence.candidates, np.random.default_rng(self.seed))
            if hidden is None:
                self._store(graph, model)
        note_limits(model, self.organism)
        return model, features.with_labels(labels)

    def _store(self, graph: Graph, model: Model) -> None:
        node = f"model:{self.name}"
        fitted = pd.DataFrame({"source": [run_id(self.name)], "target": node, "arrays": [model.to_bytes()]})
        facts = Facts({"Model": pd.DataFrame({"id": [node], "name": self.name})}, {"FITTED": fitted})
        facts.details["features"] = model.names.tolist()
        writer.write(graph, "Run", self.name, facts, self.provenance | {"organism": self.organism})
