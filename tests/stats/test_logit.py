import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

from wordtide.stats.curves.counts import FormCounts
from wordtide.stats.curves.errors import curve_errors
from wordtide.stats.curves.firth import fit_firth, log_probabilities
from wordtide.stats.curves.fitting import LogitModel, fit_curve


def line(x):
    return np.column_stack([np.ones(len(x)), x])


def fitted(design, counts):
    """The general fitter, given each row of a design as a context."""
    rows = np.arange(len(design))
    sample = FormCounts(1.0 * rows, rows, rows, 0 * rows, (), np.array(counts, float))
    return fit_curve(sample, LogitModel(lambda _, context: design[context]))


STEP = line(np.arange(1.0, 5)), np.array([[20, 0], [20, 0], [0, 20], [0, 20]])


@given(st.integers(0, 10_000))
def test_binary_fit_equals_statsmodels(seed):
    from statsmodels.genmod.families import Binomial
    from statsmodels.genmod.generalized_linear_model import GLM

    rng = np.random.default_rng(seed)
    design = np.column_stack([line(rng.uniform(1500, 1900, 30)), rng.integers(0, 2, 30)])
    new = rng.binomial(40, rng.uniform(0.1, 0.9, 30))
    fit = fitted(design, np.column_stack([40 - new, new]))
    oracle = GLM(np.column_stack([new, 40 - new]), design, Binomial()).fit(tol=1e-13)
    assert not fit.separated
    assert fit.theta == pytest.approx(oracle.params, rel=1e-5, abs=1e-7)
    assert curve_errors(fit).independent == pytest.approx(oracle.cov_params(), rel=1e-5, abs=1e-10)


def test_multinomial_fit_equals_nnet(real_table):
    table = pd.read_csv(real_table("middle_english_negation.csv"))
    fit = fitted(line((table.year - 1300) / 100), table[["ne", "both", "not"]].to_numpy())
    assert fit.theta == pytest.approx([-0.1799037, 1.0313092, -3.1059522, 6.2404987], abs=1e-4)
    assert fit.loglik == pytest.approx(-2657.16663, abs=1e-4)


def test_firth_equals_brglm2():
    assert fit_firth(*STEP)[0] == pytest.approx([-18.54407, 7.41763], abs=1e-4)


def test_multinomial_firth_adds_a_half_to_each_cell_of_a_saturated_model():
    counts = np.array([[5, 0, 2], [0, 0, 9]])
    shares = np.exp(log_probabilities(fit_firth(np.eye(2), counts).T))
    assert shares == pytest.approx((counts + 0.5) / (counts + 0.5).sum(axis=1, keepdims=True))


@pytest.mark.parametrize(
    "counts, separated",
    [
        (STEP[1], True),
        (STEP[1] * 10**7, True),
        ([[20, 0], [20, 0], [9, 11], [0, 20]], True),
        ([[20, 0], [20, 0], [20, 0], [20, 0]], True),
        ([[20, 0], [19, 1], [1, 19], [0, 20]], False),
        ([[10**9, 0], [10**9, 1], [10**9, 2], [10**9, 1]], False),
    ],
)
def test_separation_is_detected(counts, separated):
    assert fitted(STEP[0], counts).separated == separated


def test_collinear_columns_share_their_effect():
    assert fit_firth(np.tile(STEP[0], 2), STEP[1]) == pytest.approx(np.tile(fit_firth(*STEP) / 2, 2))


def test_extreme_log_odds_do_not_overflow():
    assert np.exp(log_probabilities(np.array([[2000.0, -2000.0]]))).tolist() == [[0, 1, 0]]
