"""Any single-gene screen: a pipeline's output, a table of scores or ranks, or a bare list of hits."""

import re
from pathlib import Path

import numpy as np
import pandas as pd

from slgraph.core.errors import InputError
from slgraph.core.progress import note, some
from slgraph.loaders.columns import find_column, plain
from slgraph.loaders.gene_lists import read_gene_ids
from slgraph.loaders.load import Load
from slgraph.loaders.mapped.options import Name, Names, gene_table, listed, numbered, select
from slgraph.loaders.screens.calls import add_screen, per_gene, strength
from slgraph.loaders.screens.pipelines import Direction, Pipeline, mle_conditions, recognise
from slgraph.loaders.tables import Table
from slgraph.loaders.values import looks_numeric

DEFAULT_FDR = 0.05
DEFAULT_HITS = 200
P_VALUE = re.compile(r"p|.*(pval(ue)?|negscore|posscore)(synth|supp)?")
SMALL_IS_STRONG = re.compile(rf"{P_VALUE.pattern}|.*(rank|fdr|qval(ue)?|padj)(synth|supp)?")


def read(
    load: Load, *, gene: Names | None = None, score: Names | None = None, control: Names | None = None,
    direction: Direction | None = None, cutoff: float | None = None, hit: Name | None = None,
    background: Path | None = None,
) -> None:  # fmt: skip
    """The score is the mean of the `score` columns less the mean of the `control` columns.

    A hit is at or beyond `cutoff`, or is marked in the column `hit`. `background` lists the screened genes
    for a bare list of hits.
    """
    scores, controls = listed(score), listed(control)
    grid = load.grid()
    header = grid.with_header().header
    scores, controls = ([_beta(header, name) for name in names] for names in (scores, controls))
    pipeline = recognise(header) if not scores and hit is None else None
    if pipeline and not controls:
        _read_pipeline(load, pipeline, direction or pipeline.direction, cutoff)
        return
    table, (genes,) = gene_table(load, [gene], [*scores, *controls, hit])
    scores = scores or _only_score(table, [*genes, *controls, *listed(hit), *load.layout.where], hit is None)
    names, values = numbered("gene", genes), numbered("score", scores) | numbered("control", controls)
    rows = select(table, {**names, **values, "hit": hit})
    rows = rows.assign(**{key: load.numbers(rows[key]) for key in values})
    rows = rows.assign(hit=np.nan_to_num(load.flags(rows["hit"])) if hit is not None else 1.0)
    if not scores:
        _add_hit_list(load, load.genes(rows, "source", *names), hit, background, direction, cutoff)
        return
    measured = rows.filter(regex=r"^score\d").mean(axis=1)
    rows = rows.assign(score=measured - rows.filter(regex=r"^control\d").mean(axis=1) if controls else measured)
    rows = load.genes(load.keep(rows, rows["score"].notna(), "with no score", "gene0"), "source", *names)
    titles = [[table.header[table.position(name)] for name in group] for group in (scores, controls)]
    _add_scores(load, per_gene(load, rows, "gene0"), titles[0], titles[1], direction, cutoff, hit)


def _add_scores(
    load: Load, genes: pd.DataFrame, scores: list[str], controls: list[str], direction: Direction | None,
    cutoff: float | None, hit: Name | None,
) -> None:  # fmt: skip
    if direction is None and not controls and all(SMALL_IS_STRONG.fullmatch(plain(name)) for name in scores):
        direction = "low"
    if direction is None:
        raise InputError(f"Are the hits low or high in {some(scores)}? Give --direction low, high or both.")
    genes = genes.assign(strength=strength(genes["score"], direction))
    if hit is not None:
        hits, rule = genes["hit"] > 0, f"is marked in '{hit}'"
    elif cutoff is not None:
        hits, rule = (genes["strength"] >= strength(np.float64(cutoff), direction), f"is at or beyond {cutoff:g}")
    else:
        count = min(DEFAULT_HITS, max(1, len(genes) // 20))
        hits = genes["strength"].rank(ascending=False, method="max") <= count
        rule = f"is among the strongest {count} (set this with --cutoff)"
    is_p_value = len(scores) == 1 and P_VALUE.fullmatch(plain(scores[0])) and genes["score"].between(0, 1).all()
    if is_p_value and direction == "low" and not controls:
        genes = genes.assign(evidence=_surprise(genes["score"]))
    source = ("the mean of " if len(scores) > 1 else "") + some(scores, 12)
    source += f" less {some(controls, 12)}" if controls else ""
    add_screen(load, genes.assign(hit=hits), f"score {source}, direction {direction}, a hit {rule}")


def _read_pipeline(load: Load, pipeline: Pipeline, direction: Direction, cutoff: float | None) -> None:
    tails = ["low", "high"] if direction == "both" else [direction]
    columns = {f"score_{tail}": pipeline.scores[tail] for tail in tails}
    columns |= {f"fdr_{tail}": pipeline.fdrs[tail] for tail in tails if pipeline.fdrs}
    rows = load.rows({"gene": pipeline.gene, **columns})
    rows = rows.assign(**{key: load.numbers(rows[key]) for key in columns})
    rows = load.keep(rows, rows[f"score_{tails[0]}"].notna(), "with no score", "gene")
    genes = per_gene(load, load.genes(rows, "source", "gene"), "gene")
    scores = genes.filter(like="score_").min(axis=1)
    is_probability = pipeline.scores["low"] != pipeline.scores["high"]
    genes = genes.assign(score=scores, strength=strength(scores, "low" if is_probability else direction))
    if is_probability:
        genes = genes.assign(evidence=_surprise(scores))
    cutoff = pipeline.cutoff if cutoff is None else cutoff
    if pipeline.fdrs and (cutoff is None or is_probability or 0 < cutoff < 1):
        limit = DEFAULT_FDR if cutoff is None else cutoff
        if not 0 <= limit <= 1:
            raise InputError("For this file --cutoff is a false discovery rate: give one from 0 to 1, or --score.")
        hits = genes.filter(like="fdr_").min(axis=1) <= limit
        hits &= is_probability | (genes["strength"] > 0)  # MLE has one FDR for both signs
        rule = f"has {' or '.join(dict.fromkeys(pipeline.fdrs[tail] for tail in tails))} <= {limit:g}"
    else:
        hits, rule = (genes["strength"] >= strength(np.float64(cutoff), direction), f"is at or beyond {cutoff:g}")
    if direction == "both":
        note(f"{load.name}: both tails count as hits. Give --direction low or high to take one.")
    used = " and ".join(dict.fromkeys(pipeline.scores[tail] for tail in tails))
    add_screen(load, genes.assign(hit=hits), f"{pipeline.name}, score {used}, direction {direction}, a hit {rule}")


def _add_hit_list(load: Load, rows: pd.DataFrame, hit: Name | None, background: Path | None, *unused: object) -> None:
    if any(option is not None for option in unused):
        raise InputError(f"{load.path} has no scores for --direction or --cutoff: name a column with --score.")
    genes = rows.groupby("source", as_index=False)["hit"].max()
    if background:
        library = pd.DataFrame({"source": read_gene_ids(background, load.known, load.organism.name), "hit": 0.0})
        genes = pd.concat([genes, library]).groupby("source", as_index=False)["hit"].max()
    genes = genes.assign(score=genes["hit"], strength=genes["hit"], hit=genes["hit"] > 0)
    reading = "a list of hits" if hit is None else f"a hit is marked in '{hit}'"
    add_screen(load, genes, reading, has_library=not genes["hit"].all())


def _only_score(table: Table, taken: list[Name], needed: bool) -> list[Name]:
    used = {table.position(name) for name in taken}
    numeric = [i for i, name in enumerate(table.header) if i not in used and looks_numeric(list(table.cells[:200, i]))]
    numeric = [i for i in numeric if table.header[i]]  # an unnamed column numbers the rows
    if len(numeric) > 1 and needed:
        raise InputError(
            f"{table.path} has several columns of numbers: name the score with --score, from "
            f"{some((table.header[i] for i in numeric), 12)}."
        )
    return [numeric[0] + 1] if len(numeric) == 1 else []


def _beta(header: list[str], name: Name) -> Name:
    """A condition of MAGeCK MLE stands for its beta score."""
    return f"{name}|beta" if name in mle_conditions(header) and find_column(header, name) is None else name


def _surprise(p_values: pd.Series) -> pd.Series:
    return -np.log(p_values.clip(lower=1e-300))
