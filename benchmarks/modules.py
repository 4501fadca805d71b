"""The module network against the thesis's table, the local model and MGSA, and the thesis's simulation."""

import re

import genesets
import numpy as np

import slgraph
from benchmarks.common import DATA, Result, at_least, at_most, faster, real_graph, timed
from slgraph.algorithms.modules import causal, validation
from slgraph.core.arrays import incidence, row_sizes
from slgraph.workflows.context import pull
from slgraph.workflows.modules.problem import pull_problem

CURATED = "complexes_scisic_2007_09"
SETS = {"curated complexes": [CURATED], "with Gavin's": [CURATED, "complexes_gavin2006_491"], "GO processes": ["go"]}


def _problem(sets, hits="essential", organism="yeast"):
    return pull(real_graph(), lambda context: pull_problem(context, hits, organism, None, sets))


def _fit(modules, hits, seed=0, **settings):
    return causal.fit(modules, hits, causal.Settings(**settings), np.random.default_rng(seed))


def _mgsa(modules, hits, seed=0, samples=100):
    annotations = [(str(gene), str(module)) for module, gene in zip(*modules.nonzero(), strict=True)]
    genes = np.arange(len(hits)).astype(str)
    took, found = timed(
        genesets.mgsa, annotations, genes[hits].tolist(), genes.tolist(), samples_per_term=samples, seed=seed + 1
    )
    posterior = np.zeros(modules.shape[0])
    posterior[[int(term["id"]) for term in found["terms"]]] = [term["posterior"] for term in found["terms"]]
    return took, posterior


def thesis_table():
    text = (DATA.parent / "papers/wang-thesis-2009.txt").read_text()
    listed = set(
        re.findall(
            r"^(GO:\d+|MIPS-[\d.]+|EBI-\d+) ", text[text.rindex("Table A1: 94") - 9000 : text.rindex("Table B1")], re.M
        )
    )
    problem = _problem([CURATED])
    ids = problem.sets.table["module"].str.removeprefix(f"{CURATED}:")
    for name, settings in (("at a prior of 0.5", {"method": "em", "prior": 0.5}), ("by default", {})):
        fit = _fit(problem.modules, problem.hits, **settings)
        called = fit.posterior >= causal.CALLED
        found, count = len(listed.intersection(ids[called])), (called & fit.leads).sum()
        met = found >= 88 and called.sum() <= 100 if settings else None
        yield Result(
            f"Complexes of the thesis's Table A1, {name}",
            f"{found}, with {count} called",
            f"{len(listed & set(ids))} are in the data",
            "≥ 88 of ≤ 100" if settings else "",
            met,
        )


def cross_validation():
    for (name, sets), gain in zip(SETS.items(), (0.08, 0.17, 0.4), strict=True):
        took, table = timed(slgraph.modules_evaluate, real_graph(), organism="yeast", sets=sets)
        ours, local = table["partial_auc"][:2]
        yield at_least(
            f"Gain in partial AUC over the local model, 100 folds, {name}",
            ours / local - 1,
            f"{ours:.4f} against {local:.4f}; chance 0.02",
            gain,
        )
        yield at_most("Its time", took, "", 120, "s")
        problem, scores = _problem(sets), []
        parts = validation.fold_genes(problem.modules, 100, np.random.default_rng(0))
        for test in parts:
            train = np.setdiff1d(np.arange(len(problem.hits)), test)
            posterior = _mgsa(problem.modules[:, train], problem.hits[train])[1]
            scores.append(-np.expm1(np.log1p(-0.999 * posterior) @ problem.modules[:, test]))
        peer = validation.areas(np.concatenate(scores), problem.hits[np.concatenate(parts)])[1]
        yield at_least("Its partial AUC", ours, f"MGSA {peer:.4f}, on the same folds", peer)


def stability():
    """MGSA's samples are raised fourfold until two seeds agree as well, or until it has taken ten times as long."""
    problem = _problem(["go"])
    _fit(problem.modules, problem.hits)
    (ours, a), (_, b) = (timed(_fit, problem.modules, problem.hits, seed) for seed in (1, 2))
    reported = np.maximum(a.posterior, b.posterior) >= causal.CALLED
    yield at_most(
        "Difference of two seeds on a called posterior, yeast GO processes",
        np.abs(a.posterior - b.posterior)[reported].max(),
        "",
        0.05,
    )
    samples, theirs, apart = 100, 0, 1
    while apart > 0.05 and theirs < 10 * ours:
        (theirs, a), (_, b) = (_mgsa(problem.modules, problem.hits, seed, samples) for seed in (1, 2))
        samples, apart = samples * 4, np.abs(a - b)[np.maximum(a, b) >= causal.CALLED].max()
    yield faster("Its time", ours, f"MGSA, {apart:.2f} apart,", theirs, 2)
    took = timed(slgraph.modules, real_graph(), "cancer genes", organism="human", sets="go")[0]
    yield at_most("Human cancer genes on all GO processes", took, "", 10, "s")


def random_lists():
    rng = np.random.default_rng(0)
    for name in ("complexes", "go"):
        modules = _problem([name]).modules
        for size in (50, 300, 1100):
            empty = sum(
                _fit(modules, rng.permutation(modules.shape[1]) < size).posterior.max() < causal.CALLED
                for _ in range(100)
            )
            yield at_least(f"Of 100 random lists of {size:,} genes, those with no call on {name}", empty, "", 95)


def simulation(repeats=10):
    """Section 2.2.3 of the thesis: simulated complexes with the sizes and penetrances of the curated ones."""
    problem, rng, pool = _problem([CURATED]), np.random.default_rng(0), 1376
    sizes = row_sizes(problem.modules)
    called = _fit(problem.modules, problem.hits, method="em", prior=0.5).posterior >= causal.CALLED
    penetrances = (problem.modules @ problem.hits.astype(float))[called] / sizes[called]
    for count in (100, 400, 1000):
        for scale in (1, 0.5, 0.25):
            areas = []
            for _ in range(repeats):
                members = [rng.choice(pool, size, replace=False) for size in rng.choice(sizes[sizes > 0], count)]
                modules = incidence(
                    np.repeat(np.arange(count), list(map(len, members))), np.concatenate(members), (count, pool)
                )
                lethal, hits = rng.permutation(count) < 0.24 * count, np.zeros(pool, bool)
                for module in np.flatnonzero(lethal):
                    hits[members[module][: round(scale * rng.choice(penetrances) * len(members[module]))]] = True
                fits = [_fit(modules, hits, quick=True, **own) for own in ({"method": "em", "prior": 0.5}, {})]
                # Modules that fail the filter rank below the others, by their p-values.
                scores = [fit.posterior - fit.p_value * (fit.leader < 0) for fit in fits]
                areas.append([validation.areas(own, lethal)[1] for own in (*scores, -fits[0].p_value)])
            thesis, default, plain = np.mean(areas, axis=0)
            what = f"Simulated: partial AUC on {count:,} complexes at {scale:g} of the penetrance"
            yield Result(what, f"{default:.3f}; the thesis's way {thesis:.3f}", f"hypergeometric {plain:.3f}")


MEASURES = [thesis_table, cross_validation, stability, random_lists, simulation]
