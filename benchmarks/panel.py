"""The panel test against statsmodels and shuffled alterations, and designs made after the fact."""

import numpy as np
import pandas as pd
import statsmodels.api as sm

import slgraph
from benchmarks.common import Result, at_least, at_most, faster, real_graph, timed
from benchmarks.lethality import paralog_screens
from benchmarks.processes import measured
from slgraph.algorithms.panel.dependencies import SIGNIFICANT, dependencies
from slgraph.workflows.context import pull
from slgraph.workflows.panel.inputs import Question, pull_panel

KNOWN = {"SMARCA4": "SMARCA2", "ARID1A": "ARID1B", "CDKN2A": "PRMT5", "RB1": "E2F3", "APC": "CTNNB1"}


def _panel():
    return pull(real_graph(), lambda context: pull_panel(context, "human", Question()))


def against_statsmodels():
    panel = _panel()
    arrays = (panel.effects, panel.altered, panel.lineages, panel.covariates)
    every = dependencies(*arrays)
    ours = timed(dependencies, *arrays, top=10)[0]
    sample, terms = (
        every.sample(500, random_state=0),
        np.column_stack([pd.get_dummies(panel.lineages), panel.covariates]),
    )

    def loop():
        for alteration, target in zip(sample["alteration"], sample["target"], strict=True):
            x, y = panel.altered[alteration], panel.effects[target].astype(float)
            known = np.isfinite(x + y)
            fit = sm.OLS(y[known], np.column_stack([x, terms[:, terms[known].any(axis=0)]])[known]).fit()
            yield fit.params[0], fit.tvalues[0]

    took, expected = timed(list, loop())
    yield at_most(
        "Greatest difference from statsmodels in effect or t",
        np.abs(sample[["effect", "t"]].to_numpy() - expected).max(),
        "500 random pairs",
        1e-8,
    )
    yield faster(
        f"{len(every):,} pairs of DRIVE, shuffles included",
        ours,
        "statsmodels' loop, scaled,",
        took / len(sample) * len(every),
        500,
    )


def known_targets():
    table = slgraph.sl_panel(real_graph()).set_index(["altered", "target"])
    for pair in KNOWN.items():
        row = table.loc[[pair]].iloc[0]
        yield at_most(f"Rank of {pair[1]} for loss of {pair[0]}", row["rank"], f"FDR {row.fdr:.2g}", 2)
    for name, options, wanted in (
        ("instability", {"feature": "msi"}, True),
        ("loss of RPL22", {"gene": "RPL22"}, False),
    ):
        fdr = slgraph.sl_panel(real_graph(), **options).set_index("target")["fdr"]["WRN"]
        yield Result(
            f"FDR of WRN for {name}", f"{fdr:.2g}", "", "≤ 0.05" if wanted else "> 0.05", (fdr <= SIGNIFICANT) == wanted
        )


def shuffled():
    panel, rng, empty = _panel(), np.random.default_rng(0), 0
    for _ in range(50):
        altered = panel.altered.copy()
        for lineage in np.unique(panel.lineages):
            altered[:, panel.lineages == lineage] = rng.permutation(altered[:, panel.lineages == lineage], axis=1)
        empty += (
            dependencies(panel.effects, altered, panel.lineages, panel.covariates, top=1)["fdr"].min() > SIGNIFICANT
        )
    yield at_least("Share of 50 shuffles within lineage that find nothing", empty / 50, "", 0.9)


def large_panel():
    took, peak = measured("-c", "from benchmarks.panel import on_large_panel; on_large_panel()")
    yield at_most("1,100 lines, 18,000 targets, 2,000 alterations (simulated)", took, "", 60, "s")
    yield at_most("Its peak memory", peak, "", 4, "GB")


def on_large_panel():
    rng = np.random.default_rng(0)
    effects = np.where(rng.random((18_000, 1100)) < 0.03, np.nan, rng.standard_t(5, (18_000, 1100)))
    altered = (rng.random((2000, 1100)) < rng.uniform(0.01, 0.15, (2000, 1))) * 1.0
    dependencies(effects, altered, rng.integers(30, size=1100), rng.random((1100, 1)), top=10)


def design():
    gains = []
    for name, hidden, pairs in paralog_screens():
        count, ends, tenths = len(pairs) // 10, pairs[["source", "target"]], []
        for keep_lethal in (False, True):
            options = {"pairs": count, "candidates": ends, "hide": hidden, "controls": 0, "keep_lethal": keep_lethal}
            table = slgraph.sl_design(real_graph(), list(np.unique(ends)), **options)
            slgraph.remove(real_graph(), table.attrs["name"])
            tenths.append(pairs.merge(table, left_on=["source", "target"], right_on=["gene_a_id", "gene_b_id"]))
        tenths += [pairs.nlargest(count, column) for column in ("prediction_score", "sequence_identity_pct")]
        gains.append([own["hit"].mean() / pairs["hit"].mean() for own in tenths])
        beside = "with `--keep-lethal` {:.2f}; De Kegel {:.2f}; identity {:.2f}".format(*gains[-1][1:])
        yield Result(f"Hit rate of the designed tenth of {name}, over the library's", f"{gains[-1][0]:.2f}", beside)
    ours, unfiltered, peer, identity = np.mean(gains, axis=0)
    yield at_least("Their mean", ours, "the library 1", 4.5)
    yield at_least("The same with `--keep-lethal`", unfiltered, f"De Kegel {peer:.2f}; identity {identity:.2f}", 4.5)


MEASURES = [against_statsmodels, known_targets, shuffled, large_panel, design]
