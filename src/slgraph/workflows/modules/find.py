"""The few modules that explain a list of hits."""

from dataclasses import asdict
from typing import Literal

import numpy as np
import pandas as pd
from scipy import sparse, special, stats

from slgraph.algorithms.modules import causal, enrichment
from slgraph.algorithms.modules.causal import CALLED, Method
from slgraph.core.arrays import Floats, row_members, row_sizes
from slgraph.core.errors import InputError
from slgraph.core.facts import Facts
from slgraph.core.progress import inform, note, some
from slgraph.graph import writer
from slgraph.graph.connection import Graph
from slgraph.loaders.gene_lists import GeneList
from slgraph.workflows.context import Context, pull
from slgraph.workflows.modules.problem import Problem, Sets, pull_problem, stored_sets
from slgraph.workflows.screens.screen import pull_screen

UNSETTLED = 0.02


def modules(
    graph: Graph, hits: GeneList, *, organism: str | None = None, background: GeneList | None = None, sets: Sets = None,
    method: Method | None = None, local: bool = False, prior: float | None = None, p_other: float | None = None,
    continuous: bool = False, table: Literal["called", "enriched", "genes"] = "called", seed: int = 0,
) -> pd.DataFrame:  # fmt: skip
    """The modules with a posterior of at least 0.7, which are also written back as EXPLAINS.

    `hits` is a gene list, a screen, a phenotype such as "essential", or "cancer genes". With `continuous`, a
    screen's scores count, not only its calls. `table` gives instead every enriched module, or each gene's
    predicted chance of being a hit.
    """
    settings, names = (checked_settings(method, prior, p_other, local), stored_sets(graph, sets, hits, organism))

    def read(context: Context) -> tuple[Problem, Floats | None, str, dict[str, object]]:
        problem = pull_problem(context, hits, organism, background, names)
        run = f"modules of {problem.organism} {problem.group.name}"
        chosen = asdict(settings) | {"sets": names, "continuous": continuous, "seed": seed}
        chosen |= {"hits": problem.group.fingerprint, "background": str(background or "default")[:200]}
        provenance = context.catalogue.provenance(run, [*problem.sets.topics, *problem.group.topics], chosen)
        return problem, _ratios(context, problem) if continuous else None, run, provenance

    problem, ratios, run, provenance = pull(graph, read)
    fit = fit_problem(problem, settings, seed, ratios)
    rows = module_table(problem, fit)
    called = rows[rows["posterior"] >= CALLED]
    node = problem.group.node or f"phenotype:{problem.organism}:list {problem.group.name}"
    edges = called[["posterior", "error", "penetrance", "p_value", "fdr", "size", "explains_away"]]
    edges = edges.assign(source=called["module"], target=node, genes=called["genes"].str.split(", "))
    details = {"prior": fit.prior, "p_other": fit.p_other, "hits": problem.group.name, "explained": node}
    facts = Facts(edges={"EXPLAINS": edges}, topics={f"{problem.organism}:module runs"}, details=details)
    if problem.group.node is None and len(called):
        facts.nodes["Phenotype"] = pd.DataFrame(
            {"id": [node], "name": problem.group.name, "organism": problem.organism}
        )
    writer.write(graph, "Run", run, facts, provenance | {"organism": problem.organism})
    if table == "genes":
        return _gene_table(problem, fit)
    if called.empty:
        note(f"No module is called: of {len(rows):,} that are enriched at p < 0.05, none has a posterior of {CALLED}.")
    return (called if table == "called" else rows).reset_index(drop=True)


def checked_settings(
    method: Method | None, prior: float | None, p_other: float | None, local: bool = False
) -> causal.Settings:
    """A fixed prior is the thesis's setting, so it brings the thesis's method unless another is named."""
    if prior is not None and not 0 < prior < CALLED:
        raise InputError(f"--prior must lie between 0 and {CALLED}, or a module would be called with no evidence.")
    if p_other is not None and not 0 < p_other < 1:
        raise InputError("--p-other must lie between 0 and 1.")
    return causal.Settings(method or ("em" if prior else "bayes"), prior, p_other, local)


def fit_problem(problem: Problem, settings: causal.Settings, seed: int, ratios: Floats | None = None) -> causal.Fit:
    fit = causal.fit(problem.modules, problem.hits, settings, np.random.default_rng(seed), ratios)
    inform(
        f"{(fit.leader >= 0).sum():,} of {len(fit.leader):,} modules pass the filter. Prior {fit.prior:.3g}, p_other "
        f"{fit.p_other:.3g}."
    )
    if (unsettled := (fit.error > UNSETTLED) & (fit.posterior + 2 * fit.error >= CALLED) & fit.leads).any():
        note(f"The chains did not agree on {some(problem.sets.table['name'][unsettled])}: see the column error.")
    return fit


def module_table(problem: Problem, fit: causal.Fit) -> pd.DataFrame:
    """A row per enriched module that leads its group, indexed by its position, the most certain first."""
    names, leaders = problem.sets.table["name"].to_numpy(), np.flatnonzero(fit.leads)
    sizes, symbols = row_sizes(problem.modules), problem.genes.symbols[problem.background][problem.hits]
    members = sparse.csr_array(problem.modules[leaders][:, problem.hits])
    found, called = row_sizes(members), fit.posterior[leaders] >= CALLED
    # An enriched module is explained away by the called one that holds most of its hits, if called ones hold half.
    covered = members @ (members[called].sum(axis=0) > 0).astype(float) >= found / 2
    by = np.full(len(leaders), -1)
    if called.any():
        by = np.where(covered & ~called, leaders[called][(members @ members[called].T).toarray().argmax(axis=1)], -1)
    by_strength = np.argsort(fit.p_value[leaders], kind="stable")
    tested = sizes > 0
    fdr = np.ones(len(sizes))
    fdr[tested] = enrichment.false_discovery_rates(fit.p_value[tested])
    table = problem.sets.table.iloc[leaders].assign(
        posterior=fit.posterior[leaders], error=fit.error[leaders], penetrance=fit.penetrance[leaders],
        p_value=fit.p_value[leaders], fdr=fdr[leaders],
        conditional_p_value=enrichment.conditional_hypergeometric(problem.modules, problem.hits)[leaders],
        hits=found, size=sizes[leaders],
        genes=[", ".join(sorted(symbols[row_members(members, row)])) for row in range(len(leaders))],
        equivalent=["; ".join(names[(fit.leader == own) & ~fit.leads]) for own in leaders],
        explains_away=["; ".join(names[leaders[by_strength][by[by_strength] == own]]) for own in leaders],
    )  # fmt: skip
    return (
        table.assign(rounded=table["posterior"].round(2))
        .sort_values(["rounded", "p_value"], ascending=[False, True])
        .drop(columns="rounded")
    )


def _gene_table(problem: Problem, fit: causal.Fit) -> pd.DataFrame:
    """Every gene in some module, those outside the background too."""
    genes, positions = problem.genes, np.unique(problem.sets.matrix.indices)
    label = np.where(
        problem.group.members[positions],
        "hit",
        np.where(np.isin(positions, problem.background), "non-hit", "unlabelled"),
    )
    table = pd.DataFrame(
        {"gene": genes.symbols[positions], "chance": fit.predict(problem.sets.matrix)[positions], "label": label}
    )
    return table.assign(gene_id=genes.ids[positions]).sort_values(
        "chance", ascending=False, kind="stable", ignore_index=True
    )


def _ratios(context: Context, problem: Problem) -> Floats:
    """A screen's own p-values or else those of its robust z-scores, as likelihood ratios. 1 says nothing."""
    if not (problem.group.node or "").startswith("screen:"):
        raise InputError("--continuous needs scores: load the table with `slgraph screen add`, and name that screen.")
    screen = pull_screen(context, problem.group.name)
    p_values, scores = np.exp(-screen.evidence), screen.scores
    if not np.isfinite(p_values).any():
        z = (scores - np.nanmedian(scores)) / (
            stats.median_abs_deviation(scores, nan_policy="omit", scale="normal") or np.inf
        )
        # The tail that the screen was loaded with is the one that its ranks follow.
        sides = [special.ndtr(z), special.ndtr(-z), 2 * special.ndtr(-np.abs(z))]
        p_values = max(
            sides,
            key=lambda p: np.nan_to_num(pd.Series(p).corr(pd.Series(screen.ranks), "spearman")) if np.nanstd(p) else 0,
        )
        if not np.nanmin(np.append(p_values, 1)) < 0.01:
            raise InputError(
                f"{problem.group.name} has ranks or calls, not scores with a tail: leave out --continuous."
            )
    own = p_values[problem.background]
    ratios = np.ones(len(own))
    ratios[np.isfinite(own)] = causal.likelihood_ratios(own[np.isfinite(own)])
    return ratios
