"""How far a module result holds: on held-out genes, in another species, and for another list."""

from typing import Literal

import numpy as np
import pandas as pd
from scipy import sparse

from slgraph.algorithms.modules import validation
from slgraph.algorithms.modules.causal import CALLED, Method
from slgraph.algorithms.modules.enrichment import ALPHA, upper_tail
from slgraph.core.errors import InputError, MissingDataError
from slgraph.core.progress import inform
from slgraph.graph.connection import Graph
from slgraph.loaders.gene_lists import GeneList
from slgraph.workflows.context import Context, pull
from slgraph.workflows.gene_groups import GeneGroup, pull_group
from slgraph.workflows.lethality.inputs import ortholog_topic, pull_orthologs
from slgraph.workflows.modules.find import checked_settings, fit_problem
from slgraph.workflows.modules.problem import Problem, Sets, pull_problem, stored_sets

POSTERIOR_CUTS = (CALLED, 0.5, 0.9, 0.99)
P_VALUE_CUTS = (ALPHA, 0.01, 1e-3, 1e-5)


def modules_evaluate(
    graph: Graph, hits: GeneList = "essential", *, organism: str | None = None, background: GeneList | None = None,
    sets: Sets = None, method: Method | None = None, prior: float | None = None, p_other: float | None = None,
    folds: int = 100, seed: int = 0,
) -> pd.DataFrame:  # fmt: skip
    """AUC and partial AUC on held-out genes: the network, the local model fitted the same way, and baselines."""
    if folds < 2:
        raise InputError("Give at least 2 folds.")
    settings, names = checked_settings(method, prior, p_other), stored_sets(graph, sets, hits, organism)
    problem = pull(graph, lambda context: pull_problem(context, hits, organism, background, names))
    inside = problem.hits[np.unique(problem.modules.indices)]
    if inside.all() or not inside.any():
        raise InputError("The modules hold only hits or only non-hits, so nothing can be tested: choose other --sets.")
    return validation.cross_validate(problem.modules, problem.hits, settings, folds, seed)


def modules_conservation(
    graph: Graph, hits: GeneList = "essential", *, organism: str | None = None, other: str = "worm",
    lethal: GeneList = "essential", background: GeneList | None = None, sets: Sets = "complexes",
    method: Method | None = None, prior: float | None = None, table: Literal["classes", "cutoffs", "genes"] = "classes",
    seed: int = 0,
) -> pd.DataFrame:  # fmt: skip
    """The share of lethal orthologs in `other`, whose lethal genes `lethal` names, for four classes of genes.

    Modules are called by the network and by the plain test. `table="cutoffs"` varies both cut-offs, and
    "genes" transfers lethality: an ortholog of a lethal gene, or of any gene in a called module, is predicted.
    """
    settings, names = checked_settings(method, prior, None), stored_sets(graph, sets, hits, organism)

    def read(context: Context) -> tuple[Problem, sparse.csr_array, GeneGroup, dict[str, object]]:
        problem, target = (pull_problem(context, hits, organism, background, names), context.organism(other).name)
        genes = context.genes(target)
        orthologs = sparse.csr_array(_orthologs(context, problem.organism, target)[problem.background])
        return (problem, orthologs, pull_group(context, target, lethal), genes.columns("gene", np.arange(len(genes))))

    problem, orthologs, theirs, their_genes = pull(graph, read)
    fit, examined = (
        fit_problem(problem, settings, seed),
        np.ones(orthologs.shape[1]) if theirs.examined is None else theirs.examined,
    )
    in_any = problem.modules.sum(axis=0) > 0
    if table == "genes":
        by_gene, by_module = (
            own.astype(float) @ orthologs > 0 for own in (problem.hits, (fit.posterior >= CALLED) @ problem.modules > 0)
        )
        observed = np.where(theirs.members, "lethal", np.where(examined, "not lethal", "untested"))
        return pd.DataFrame({**their_genes, "by_gene": by_gene, "by_module": by_module, "observed": observed})[
            by_gene | by_module
        ].reset_index(drop=True)
    outcome = np.where(
        in_any & (orthologs @ examined.astype(float) > 0), orthologs @ theirs.members.astype(float) > 0, np.nan
    )
    count = None if table == "cutoffs" else 1
    rules = [("posterior", cut, fit.posterior >= cut) for cut in POSTERIOR_CUTS[:count]]
    rules += [("hypergeometric", cut, fit.p_value < cut) for cut in P_VALUE_CUTS[:count]]
    parts = [
        validation.conservation(problem.hits, called @ problem.modules > 0, outcome).assign(called_by=rule, cutoff=cut)
        for rule, cut, called in rules
    ]
    return pd.concat(parts, ignore_index=True)


def modules_agreement(
    graph: Graph, hits: GeneList, other: GeneList, *, organism: str | None = None, background: GeneList | None = None,
    sets: Sets = None, seed: int = 0,
) -> pd.DataFrame:  # fmt: skip
    """The modules that are called for either of two lists, with the posterior and p-value under each."""
    names = stored_sets(graph, sets, hits, organism)

    def read(context: Context) -> list[Problem]:
        first = pull_problem(context, hits, organism, background, names)
        return [first, pull_problem(context, other, first.organism, background, names)]

    problems = pull(graph, read)
    a, b = (fit_problem(problem, checked_settings("bayes", None, None), seed) for problem in problems)
    in_a, in_b = a.posterior >= CALLED, b.posterior >= CALLED
    shown = (in_a & a.leads) | (in_b & b.leads & ~in_a)
    both, count_a, count_b = ((called & shown).sum() for called in (in_a & in_b, in_a, in_b))
    chance = upper_tail(np.array([both]), np.array([count_a]), count_b, len(shown))[0]
    top_a, top_b = (set(np.argsort(fit.p_value)[:count]) for fit, count in ((a, count_a), (b, count_b)))
    inform(
        f"{count_a} and {count_b} modules are called, {both} for both lists (p = {chance:.2g}). The plain test's as "
        f"many best share {len(top_a & top_b)}."
    )
    table = problems[0].sets.table.assign(
        both=in_a & in_b, posterior=a.posterior, other_posterior=b.posterior, p_value=a.p_value, other_p_value=b.p_value
    )
    return table[shown].sort_values(["both", "p_value"], ascending=[False, True], ignore_index=True)


def _orthologs(context: Context, organism: str, other: str) -> sparse.csr_array:
    if context.catalogue.about(ortholog_topic(organism, other)):
        return pull_orthologs(context, organism, other)
    if not all(context.catalogue.about(ortholog_topic(species, "human")) for species in (organism, other)):
        raise MissingDataError(f"No orthologs join {organism} and {other}, directly or through human: load some.")
    inform(f"{organism} and {other} are joined through their human orthologs.")
    return sparse.csr_array(pull_orthologs(context, organism, "human") @ pull_orthologs(context, "human", other))
