import numpy as np
import pandas as pd
import pytest
import statsmodels.api as sm
from hypothesis import given
from hypothesis import strategies as st

from slgraph.algorithms.lethality.library import within_caps
from slgraph.algorithms.panel.dependencies import SIGNIFICANT, dependencies


def panel(seed, targets, alterations, lines=120):
    """Heavy tails, missing values, and a lineage that drives both alterations and effects."""
    rng = np.random.default_rng(seed)
    lineages = rng.integers(4, size=lines)
    effects = rng.standard_t(3, (targets, lines)) - rng.random((targets, 1)) * (lineages == 0)
    effects[rng.random(effects.shape) < 0.08] = np.nan
    altered = (rng.random((alterations, lines)) < 0.1 + 0.3 * (lineages == 0)) * 1.0
    return effects, altered, lineages, rng.gamma(1, 2, (lines, 1))


@pytest.mark.parametrize("seed", range(3))
def test_every_pair_equals_least_squares(seed):
    effects, altered, lineages, covariates = panel(seed, 12, 4)
    altered[0, :17], effects[0, lineages == 2] = np.nan, np.nan
    table = dependencies(effects, altered, lineages, covariates)
    assert len(table) == 48
    for row in table.itertuples():
        x, y = altered[row.alteration], effects[row.target]
        known = np.isfinite(x + y)
        design = np.column_stack([x[known], covariates[known], pd.get_dummies(lineages[known])])
        fit = sm.OLS(y[known], design).fit()
        expected = [fit.params[0], fit.tvalues[0], *fit.conf_int()[0], x[known].sum()]
        np.testing.assert_allclose([row.effect, row.t, row.effect_low, row.effect_high, row.n_altered], expected, 1e-8)


def test_noise_gives_nothing_and_a_planted_pair_is_found():
    empty = [dependencies(*panel(seed, 500, 40), top=1)["fdr"].min() > SIGNIFICANT for seed in range(10)]
    assert sum(empty) >= 9
    effects, altered, *terms = panel(0, 500, 40)
    effects[7] -= 5 * altered[3]
    found = dependencies(effects, altered, *terms, top=1).query("fdr <= @SIGNIFICANT")
    assert found[["alteration", "target"]].to_numpy().tolist() == [[3, 7]]


def test_a_pair_with_too_few_measured_lines_gets_no_p_value():
    effects, altered, *terms = panel(0, 2, 1)
    effects[0, np.flatnonzero(altered[0])[3:]] = np.nan
    assert dependencies(effects, altered, *terms)["target"].tolist() == [1]


@given(st.lists(st.tuples(st.integers(0, 4), st.integers(5, 9)), min_size=1), st.integers(1, 3), st.integers(1, 20))
def test_a_library_keeps_its_caps_and_skips_only_what_breaks_them(pairs, cap, count):
    ends = np.array(pairs)
    chosen = within_caps(*ends.T, np.full(10, cap), count)
    assert np.bincount(ends[chosen].ravel()).max() <= cap
    for place in set(range(chosen[-1] if len(chosen) == count else len(ends))) - set(chosen):
        assert np.bincount(ends[chosen[chosen < place]].ravel(), minlength=10)[ends[place]].max() == cap
