"""Pick the pairs for a combinatorial screen, with controls, and store them with their scores frozen."""

import math
from collections.abc import Callable
from dataclasses import dataclass
from itertools import count

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from slgraph.algorithms.lethality import library
from slgraph.algorithms.lethality.evaluation import paralog_identity
from slgraph.algorithms.lethality.labels import ends_among, random_pairs
from slgraph.algorithms.lethality.scoring import score_pairs
from slgraph.core.arrays import Floats, Ints, key_pairs
from slgraph.core.errors import InputError
from slgraph.core.facts import Facts
from slgraph.core.progress import inform, note, some
from slgraph.graph import writer
from slgraph.graph.connection import Graph
from slgraph.loaders.gene_lists import GeneList, PairList, read_pairs
from slgraph.workflows.context import Context, pull
from slgraph.workflows.design.eligibility import obstacles
from slgraph.workflows.gene_groups import named_genes
from slgraph.workflows.lethality.inputs import Inputs, pull_inputs
from slgraph.workflows.lethality.known import known_pairs
from slgraph.workflows.lethality.models import ModelRun
from slgraph.workflows.lethality.predict import listed_keys

CANDIDATE, POSITIVE, NEGATIVE = "candidate", "positive control", "negative control"
USUAL_CAP, CONTROL_CAP = 5, 2


@dataclass(frozen=True)
class _Pulled:
    run: ModelRun
    inputs: Inputs
    anchors: Ints
    obstacles: NDArray[np.str_]
    known: pd.DataFrame
    candidates: Ints | None
    hidden: Ints | None


def sl_design(
    graph: Graph, genes: GeneList, *, pairs: int, organism: str | None = None, cell_line: str | None = None,
    candidates: PairList | None = None, cap: int | None = None, controls: int | None = None,
    keep_lethal: bool = False, hide: PairList | None = None, name: str | None = None, seed: int = 0,
) -> pd.DataFrame:  # fmt: skip
    """The best `pairs` untested pairs that hold one of `genes`, then `controls` positive and negative ones each.

    `genes` is a file, a list, or names joined by commas. No gene is in more than `cap` candidate pairs: by
    default 5, or for `genes` twice their even share. The pairs in `hide` count as never tested or reported.
    `keep_lethal` admits genes that are lethal alone, as suits a partial knock-down.
    The design is stored as a run, whose name is in `attrs["name"]`.
    """
    if pairs < 1 or (cap is not None and cap < 1) or (controls is not None and controls < 0):
        raise InputError("--pairs and --cap must be at least 1, and --controls at least 0.")
    pulled = pull(graph, lambda context: _pull(context, genes, organism, cell_line, keep_lethal, candidates, hide))
    evidence, all_genes = pulled.inputs.evidence, pulled.inputs.genes
    model, features = pulled.run.obtain(graph, pulled.inputs, hidden=pulled.hidden)
    eligible = np.flatnonzero(pulled.obstacles == "")
    anchors = np.intersect1d(pulled.anchors, eligible)
    for reason in np.unique(pulled.obstacles[np.setdiff1d(pulled.anchors, eligible)]):
        left_out = pulled.anchors[pulled.obstacles[pulled.anchors] == reason]
        note(f"{len(left_out):,} of the genes are {reason}, and left out: {some(all_genes.symbols[left_out])}.")
    caps = np.full(len(all_genes), cap or USUAL_CAP)
    caps[anchors] = cap or max(USUAL_CAP, math.ceil(2 * pairs / max(len(anchors), 1)))
    spent = pulled.known.index[(pulled.known["supported"] == 2) | (pulled.known["lines"] > 0)].to_numpy()

    def ranked(keys: Ints) -> pd.DataFrame:
        scores: Floats = score_pairs(model, features, keys)
        return pd.DataFrame({"key": keys, "score": scores}).sort_values(["score", "key"], ascending=[False, True])

    if pulled.candidates is None:
        pool = library.shortlist(model, features, anchors, eligible, spent, 4 * caps.max() + 100)
    else:
        pool = _qualifying(pulled, eligible, spent)
    rows = _capped(ranked(pool).assign(rank=np.arange(len(pool)) + 1), caps, pairs)
    if rows.empty:
        raise InputError(
            "No pair qualifies: each is tested already, or has a gene that is lethal alone or unexpressed."
        )
    if len(rows) < pairs:
        note(
            f"Only {len(rows):,} of the {pairs:,} pairs asked for qualify; {len(pool) - len(rows):,} more exceed --cap."
        )
    identity = paralog_identity(evidence, rows["key"].to_numpy())
    kind = np.where(identity > 0, "; paralogs", "")
    rows = rows.assign(role=CANDIDATE, reason="untested; rank " + rows["rank"].astype("str") + " by score" + kind)
    wanted = max(5, len(rows) // 20) if controls is None else controls
    rows = pd.concat([rows, *_controls(pulled, rows["key"].to_numpy(), eligible, wanted, ranked, seed)])

    a, b = key_pairs(rows["key"].to_numpy())
    turned = np.isin(b, anchors) & ~np.isin(a, anchors)
    rows = rows.assign(
        **all_genes.columns("gene_a", np.where(turned, b, a)), **all_genes.columns("gene_b", np.where(turned, a, b)),
        identity=paralog_identity(evidence, rows["key"].to_numpy()), rank=rows["rank"].astype("Int64"),
    )  # fmt: skip
    table = rows[["gene_a", "gene_b", "role", "score", "reason", "rank", "gene_a_id", "gene_b_id"]]
    table = table.reset_index(drop=True)
    table.attrs["name"] = _store(graph, pulled, rows, name, {"pairs": pairs, "cell_line": cell_line, "seed": seed})
    inform(
        f"Stored as {table.attrs['name']}. Once the screen is loaded, `slgraph sl validate` holds it to these scores."
    )
    return table


def _pull(
    context: Context,
    genes: GeneList,
    organism: str | None,
    cell_line: str | None,
    keep_lethal: bool,
    *lists: PairList | None,
) -> _Pulled:
    species, anchors = named_genes(context, genes, organism or ("human" if cell_line else None))
    positions, in_line = context.genes(species), obstacles(context, species, cell_line, keep_lethal)
    candidates, hidden = (
        None if given is None else listed_keys(read_pairs(given, context.known(), species), positions)
        for given in lists
    )
    known = known_pairs(context, species)
    known = known.set_index(positions.keys(known)).drop([] if hidden is None else hidden, errors="ignore").sort_index()
    run = ModelRun(context, species, "default", None, None)
    inputs = pull_inputs(context, species, all_evidence=run.all_evidence)
    return _Pulled(run, inputs, np.unique(positions.positions(anchors)), in_line, known, candidates, hidden)


def _qualifying(pulled: _Pulled, eligible: Ints, spent: Ints) -> Ints:
    keys = np.unique(pulled.candidates if pulled.candidates is not None else [])
    keys = keys[keys >= 0]
    tests: dict[str, Callable[[Ints], np.ndarray]] = {
        "hold none of the genes": lambda keys: ends_among(keys, pulled.anchors) == 0,
        "are reported or tested already": lambda keys: np.isin(keys, spent),
        "have a gene that is lethal alone or not expressed": lambda keys: ends_among(keys, eligible) < 2,
    }
    for reason, fails in tests.items():
        if (failed := fails(keys)).any():
            note(f"{failed.sum():,} candidate pairs {reason}, and are left out.")
        keys = keys[~failed]
    return keys


def _capped(rows: pd.DataFrame, caps: Ints, count: int) -> pd.DataFrame:
    return rows.iloc[library.within_caps(*key_pairs(rows["key"].to_numpy()), caps, count)]


def _controls(
    pulled: _Pulled, chosen: Ints, eligible: Ints, wanted: int, ranked: Callable[[Ints], pd.DataFrame], seed: int
) -> list[pd.DataFrame]:
    """Positive: hits in most lines, then reported pairs. Negative: the library's own genes, paired at low scores."""
    known = pulled.known[ends_among(pulled.known.index.to_numpy(), eligible) == 2]
    sure = known[(known["supported"] == 2) & (2 * known["hits"] >= known["lines"])]
    positives = ranked(sure.index.to_numpy()).join(sure[["hits", "known"]], on="key")
    positives = positives.sort_values("hits", ascending=False, kind="stable").rename(columns={"known": "reason"})
    own, rng = np.unique(key_pairs(chosen)), np.random.default_rng(seed)
    pool = own if len(own) > 2 * wanted else eligible
    drawn = random_pairs(pool, pool, 20 * wanted, np.concatenate([chosen, pulled.known.index]), rng)
    negatives = ranked(drawn[paralog_identity(pulled.inputs.evidence, drawn) == 0])[::-1]
    negatives = negatives.assign(reason="among the lowest scores of random pairs; not paralogs, never reported")
    caps = np.full(len(pulled.obstacles), CONTROL_CAP)
    parts = {POSITIVE: _capped(positives, caps, wanted), NEGATIVE: _capped(negatives, caps, wanted)}
    for role, part in parts.items():
        if len(part) < wanted:
            note(f"Only {len(part)} of {wanted} {role}s qualify.")
    return [part.assign(role=role) for role, part in parts.items() if len(part)]


def _store(graph: Graph, pulled: _Pulled, rows: pd.DataFrame, name: str | None, settings: dict[str, object]) -> str:
    """A design is a record of what was predicted, so it reads no topic, never goes stale and is never replaced."""
    edges = rows[["role", "score", "rank", "reason", "identity"]]
    edges = edges.assign(source=rows["gene_a_id"].array, target=rows["gene_b_id"].array)
    facts = Facts(edges={"DESIGNED_WITH": edges}, topics={f"{pulled.run.organism}:designs"})

    def free_name(context: Context) -> tuple[str, dict[str, object] | None]:
        taken = {entry.name: entry["fingerprint"] for entry in context.catalogue.entries}
        for own in [name] if name else (f"design-{number}" for number in count(1)):
            if own not in taken:
                provenance = context.catalogue.provenance(own, [], settings)
                return own, provenance | {"inputs": pulled.run.provenance["inputs"], "organism": pulled.run.organism}
            if taken[own] == facts.fingerprint():
                return own, None
        raise InputError(f"'{name}' names another design or dataset: choose another --name, or remove that first.")

    own, properties = pull(graph, free_name)
    if properties:
        writer.write(graph, "Run", own, facts, properties)
    return own
