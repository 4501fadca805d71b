"""Recognise the output of MAGeCK, BAGEL and drugZ, and say how each is read by default."""

from dataclasses import dataclass, field
from typing import Literal

from slgraph.core.errors import InputError
from slgraph.core.progress import some
from slgraph.loaders.columns import find_column

Direction = Literal["low", "high", "both"]


@dataclass(frozen=True)
class Pipeline:
    name: str
    gene: str
    # The score's column for each tail, and the column of its false discovery rate, if any.
    scores: dict[str, str]
    fdrs: dict[str, str] = field(default_factory=dict)
    direction: Direction = "both"
    cutoff: float | None = None


PIPELINES = (
    Pipeline("MAGeCK RRA", "id", {"low": "neg|score", "high": "pos|score"}, {"low": "neg|fdr", "high": "pos|fdr"}),
    Pipeline("drugZ", "GENE", {"low": "normZ", "high": "normZ"}, {"low": "fdr_synth", "high": "fdr_supp"}),
    # A high Bayes factor means essential, the opposite sign to the other tools.
    Pipeline("BAGEL", "GENE", {"low": "BF", "high": "BF"}, direction="high", cutoff=5),
)


def recognise(header: list[str]) -> Pipeline | None:
    for pipeline in PIPELINES:
        needed = (pipeline.gene, *pipeline.scores.values(), *pipeline.fdrs.values())
        if all(find_column(header, column) is not None for column in needed):
            return pipeline
    conditions = mle_conditions(header)
    if len(conditions) > 1:
        raise InputError(
            f"This MAGeCK MLE output has the conditions {some(conditions, 12)}: "
            "name one or more with --score, and any to subtract with --control."
        )
    if conditions:
        beta, fdr = (dict.fromkeys(("low", "high"), f"{conditions[0]}|{part}") for part in ("beta", "fdr"))
        return Pipeline("MAGeCK MLE", "Gene", beta, fdr)
    return None


def mle_conditions(header: list[str]) -> list[str]:
    return [name[:-5] for name in header if name.lower().endswith(("|beta", ".beta"))]
