"""Fits and their uncertainty, against statsmodels, scipy and brute force."""

from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy import stats
from scipy.optimize import minimize
from scipy.special import expit
from statsmodels.discrete.discrete_model import MNLogit
from statsmodels.genmod.families import Binomial
from statsmodels.genmod.generalized_linear_model import GLM

from wordtide.stats.curves.counts import FormCounts
from wordtide.stats.curves.errors import curve_errors
from wordtide.stats.curves.fitting import ShareModel, fit_curve
from wordtide.stats.curves.models import LOGISTIC, fit_rivals
from wordtide.stats.curves.shares import observed_shares
from wordtide.stats.inference import wilson

SEEDS = st.integers(0, 10_000)


def simulated(seed, periods=12, each=1, strata=1, forms=2, spread=0.4):
    rng = np.random.default_rng(seed)
    period = np.arange(periods).repeat(each)
    stratum = np.arange(len(period)) % strata
    scores = (period / periods - 0.5 + 0.2 * stratum)[:, None] * np.arange(forms)
    odds = np.exp(scores + rng.normal(0, spread, scores.shape))
    counts = rng.multinomial(rng.integers(50, 150, len(period)), odds / odds.sum(axis=1, keepdims=True))
    return FormCounts(period * 10.0, period, 0 * period, stratum, (), counts)


def slope_of(sample):
    return curve_errors(fit_curve(sample, LOGISTIC)).estimate(lambda theta: theta[1] / sample.span)


@settings(max_examples=20)
@given(SEEDS)
def test_bare_counts_get_the_quasi_binomial_interval(seed):
    sample = simulated(seed, spread=0.6)
    oracle = GLM(sample.counts[:, ::-1], np.vander(sample.time, 2), Binomial()).fit(tol=1e-12)
    half = stats.t.ppf(0.975, 10) * oracle.bse[0] * np.sqrt(oracle.pearson_chi2 / 10)
    assert slope_of(sample)[:3] == pytest.approx(oracle.params[0] + np.array([0, -half, half]), abs=1e-7)


@settings(max_examples=20)
@given(SEEDS, st.integers(2, 4))
def test_strata_equal_a_column_for_each(seed, forms):
    sample = simulated(seed, each=3, strata=5, forms=forms)
    design = np.column_stack([sample.scaled(sample.time), np.eye(5)[sample.stratum]])
    row, form = np.divmod(np.arange(sample.counts.size).repeat(sample.counts.ravel()), forms)
    oracle = MNLogit(form, design[row]).fit(disp=False, tol=1e-12)
    fitted = curve_errors(fit_curve(sample, LOGISTIC))
    assert fitted.fit.theta[1::2] == pytest.approx(oracle.params[0], abs=1e-7)
    assert fitted.independent[1::2, 1::2] == pytest.approx(oracle.cov_params()[::6, ::6], rel=1e-5)
    assert (fitted.fit.loglik, fitted.fit.parameters) == pytest.approx((oracle.llf, oracle.params.size))


@settings(max_examples=10)
@given(SEEDS)
def test_the_jackknife_is_close_to_refitting_without_each_cluster(seed):
    sample = simulated(seed, periods=6, each=4)
    sample = replace(sample, clusterings=(np.arange(24),))
    fitted = curve_errors(fit_curve(sample, LOGISTIC))
    shifts = [
        fit_curve(sample.rows(np.arange(24) != out), LOGISTIC).theta - fitted.fit.theta for out in range(24)
    ]
    assert fitted.covariances[1][0].diagonal() == pytest.approx(
        23 / 24 * np.square(shifts).sum(axis=0), rel=0.05
    )


@pytest.mark.parametrize(
    "share", [expit(np.arange(12) - 5.0), 0.1 + 0.5 * expit(np.arange(12) - 7.0), 0.8 ** np.arange(12)]
)
def test_scipy_finds_no_better_rival_curve(share):
    new, period = np.random.default_rng(0).binomial(300, share), np.arange(12)
    sample = FormCounts(period * 1.0, period, 0 * period, 0 * period, (), np.column_stack([300 - new, new]))
    for fit in fit_rivals(fit_curve(sample, LOGISTIC)).values():
        if isinstance(fit.model, ShareModel):

            def loss(theta, model=fit.model):
                p = model.share(theta, period / 11, period).clip(1e-9, 1 - 1e-9)
                return -new @ np.log(p) - (300 - new) @ np.log1p(-p)

            bounds = list(zip(fit.model.low, fit.model.high, strict=True))
            assert loss(fit.theta) == pytest.approx(-fit.loglik)
            assert minimize(loss, fit.theta, bounds=bounds, method="Nelder-Mead").fun > -fit.loglik - 0.02


@given(st.integers(0, 50), st.integers(1, 50))
def test_wilson_equals_scipy(count, others):
    oracle = stats.binomtest(count, count + others).proportion_ci(method="wilson")
    assert wilson(count / (count + others), count + others) == pytest.approx(tuple(oracle))


@pytest.mark.parametrize("each", [1, 5])
def test_intervals_for_shares_cover_the_average_of_unlike_documents(each):
    rng, period = np.random.default_rng(0), np.arange(20).repeat(each)
    covered = []
    for _ in range(25):
        tokens = rng.integers(10, 400, len(period))
        new = rng.binomial(tokens, rng.beta(3, 7, len(period)))
        counts = np.column_stack([tokens - new, new])
        sample = FormCounts(period * 1.0, period, 0 * period, 0 * period, (np.arange(len(period)),), counts)
        low, high = observed_shares(sample, period).interval()
        covered.append((low[:, 1] < 0.3) & (high[:, 1] > 0.3))
    assert 0.92 < np.mean(covered) < 0.995
