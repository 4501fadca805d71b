"""Score every pair and write each gene's best back, or score a list of pairs."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from slgraph.algorithms.lethality.default_model import DefaultModel
from slgraph.algorithms.lethality.features import FeatureSet
from slgraph.algorithms.lethality.scoring import Model, score_pairs, top_partners
from slgraph.core.arrays import Flags, Ints, key_pairs, pair_keys
from slgraph.core.errors import InputError
from slgraph.core.facts import Facts
from slgraph.core.genes import Genes
from slgraph.core.progress import inform, note
from slgraph.graph import writer
from slgraph.graph.connection import Graph
from slgraph.loaders.gene_lists import PairList, read_pairs
from slgraph.workflows.context import Context, pull
from slgraph.workflows.lethality.inputs import Inputs, model_topics, pull_inputs
from slgraph.workflows.lethality.known import NOVEL, known_pairs
from slgraph.workflows.lethality.models import ModelName, ModelRun
from slgraph.workflows.runs import outcome


@dataclass(frozen=True)
class _Pulled:
    run: ModelRun
    inputs: Inputs
    known: pd.DataFrame


def sl_predict(
    graph: Graph, *, organism: str | None = None, model: ModelName = "default", top: int = 50, seed: int = 0,
    all_evidence: bool = False,
) -> pd.DataFrame:  # fmt: skip
    """Score every pair of candidate genes, and write each gene's `top` partners back as PREDICTED_SL.

    With `all_evidence` the model also learns from text-mined pairs and from others' predictions.
    """
    if top < 1:
        raise InputError("--top must be at least 1.")

    def plan(context: Context) -> tuple[str, dict[str, object], _Pulled | None]:
        species = context.organism(organism).name
        run, name = ModelRun(context, species, model, seed, all_evidence), f"{species} {model} predictions"
        provenance = context.catalogue.provenance(name, model_topics(species), run.settings | {"top": top})
        return (name, provenance, None if context.catalogue.current("Run", name, provenance) else _pull(context, run))

    name, provenance, pulled = pull(graph, plan)
    if pulled is None:
        return outcome(name, None)
    inputs, genes = pulled.inputs, pulled.inputs.genes
    fitted, features = pulled.run.obtain(graph, inputs)
    candidates, known = inputs.evidence.candidates, genes.keys(pulled.known)
    inform(
        f"Scoring {len(candidates) * (len(candidates) - 1) // 2:,} pairs of {len(candidates):,} {inputs.organism} "
        "genes."
    )
    rows = top_partners(fitted, features, candidates, np.sort(known), top)
    keys = pair_keys(rows["gene"].to_numpy(), rows["partner"].to_numpy())
    edges = pd.DataFrame(
        {"source": genes.ids[rows["gene"]], "target": genes.ids[rows["partner"]], "score": rows["score"]}
    )
    edges = edges.assign(
        rank=rows["rank"],
        method=model,
        calibrated=pd.Series(True, rows.index, "boolean").where(_calibrated(fitted, features, keys)),
    )
    best = (rows["rank"] <= top).to_numpy()
    # Known pairs, and the novel ones that they pushed out of the top, keep their scores too.
    further = ~best & (~rows["known"].to_numpy() | np.isin(keys, known[pulled.known["supported"] > 0]))
    facts = Facts(edges={"PREDICTED_SL": edges[best], "SCORED_WITH": edges[further].drop(columns="rank")})
    facts.topics = {f"{inputs.organism}:predictions {model}"}
    facts.details["little_known"] = genes.ids[
        np.intersect1d(candidates, np.flatnonzero(inputs.evidence.little_known))
    ].tolist()
    writer.write(graph, "Run", name, facts, provenance | {"organism": inputs.organism})
    return outcome(name, facts)


def sl_score(
    graph: Graph, pairs: PairList, *, organism: str | None = None, model: ModelName = "default",
    hide: PairList | None = None, seed: int | None = None,
) -> pd.DataFrame:  # fmt: skip
    """Score a list of pairs: a row for each of its rows, in order.

    The pairs in `hide` are first removed from all labels, and a model is fitted without them and not stored.
    """

    def read(context: Context) -> tuple[_Pulled, pd.DataFrame, pd.DataFrame | None]:
        species, names = context.organism(organism).name, context.known()
        listed, hidden = (read_pairs(pairs, names, species), None if hide is None else read_pairs(hide, names, species))
        return _pull(context, ModelRun(context, species, model, seed, None)), listed, hidden

    pulled, rows, hidden = pull(graph, read)
    inputs, genes = pulled.inputs, pulled.inputs.genes
    keys = listed_keys(rows, genes)
    valid, asked = keys >= 0, np.unique(key_pairs(keys[keys >= 0]))
    known = pd.Series(pulled.known["known"].array, index=genes.keys(pulled.known))
    unseen = None if hidden is None else listed_keys(hidden, genes)
    known = known.drop([] if unseen is None else unseen, errors="ignore")
    fitted, features = pulled.run.obtain(graph, inputs, asked, hidden=unseen)
    scores = np.full(len(rows), np.nan)
    scores[valid] = score_pairs(fitted, features, keys[valid])
    if not valid.all():
        note(f"{(~valid).sum():,} rows have no score: the column `note` says why.")
    symbols = pd.Series(genes.symbols, index=genes.ids)
    return pd.DataFrame(
        {
            **{f"gene_{side}": rows[f"gene_id_{side}"].map(symbols).fillna(rows[f"input_{side}"]) for side in "ab"},
            "score": scores,
            "known": np.where(valid, known.reindex(keys, fill_value=NOVEL), ""),
            "note": _notes(rows, inputs),
            **{f"gene_{side}_id": rows[f"gene_id_{side}"] for side in "ab"},
        }
    )


def score_gene(graph: Graph, organism: str, gene: str, model: ModelName) -> pd.DataFrame:
    """One gene against every candidate, as rows like those of PREDICTED_SL. No rows for a gene that is no candidate."""
    pulled = pull(graph, lambda context: _pull(context, ModelRun(context, organism, model, None, None)))
    genes, candidates = pulled.inputs.genes, pulled.inputs.evidence.candidates
    own = genes.positions([gene])
    others = candidates[(candidates != own) & np.isin(own, candidates)]
    fitted, features = pulled.run.obtain(graph, pulled.inputs)
    keys = pair_keys(own, others)
    rows = pd.DataFrame({"target": genes.ids[others], "score": score_pairs(fitted, features, keys), "method": model})
    return rows.assign(calibrated=_calibrated(fitted, features, keys))


def listed_keys(rows: pd.DataFrame, genes: Genes) -> Ints:
    """The key of each row of a pair list, or -1 where it does not name two genes."""
    a, b = genes.positions(rows["gene_id_a"]), genes.positions(rows["gene_id_b"])
    return np.where((a >= 0) & (b >= 0) & (a != b), pair_keys(a, b), -1)


def _calibrated(model: Model, features: FeatureSet, keys: Ints) -> Flags:
    if isinstance(model, DefaultModel) and model.paralogs:
        return np.asarray(features.values(*key_pairs(keys), ["paralog"])[0] > 0)
    return np.zeros(len(keys), bool)


def _pull(context: Context, run: ModelRun) -> _Pulled:
    return _Pulled(
        run, pull_inputs(context, run.organism, all_evidence=run.all_evidence), known_pairs(context, run.organism)
    )


def _notes(rows: pd.DataFrame, inputs: Inputs) -> pd.Series:
    genes, notes = inputs.genes, []
    remarks = np.select(
        [~genes.coding, ~np.isin(np.arange(len(genes)), inputs.evidence.candidates), inputs.evidence.little_known],
        ["not a protein-coding gene", "essential", "little studied"],
        "",
    )
    for side in "ab":
        positions = genes.positions(rows[f"gene_id_{side}"])
        remark = pd.Series(np.where(positions < 0, rows[f"status_{side}"], remarks[positions]), dtype="str")
        notes.append((rows[f"input_{side}"] + " is " + remark).where(remark != "", ""))
    itself = (rows["gene_id_a"] == rows["gene_id_b"]) & (rows["gene_id_a"] != "")
    return (notes[0] + "; " + notes[1]).str.strip("; ").mask(itself, "a gene paired with itself")
