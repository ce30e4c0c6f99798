"""The MaxEnt fitter against scipy, on ordinary and degenerate tableaux."""

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.optimize import minimize
from scipy.special import log_softmax

from wordtide.analyses.grammars.tableaux import Tableaux
from wordtide.analyses.grammars.theories.inference import loss_without
from wordtide.analyses.grammars.theories.maxent import Prior, fit_maxent


def pairs(violations, counts):
    return Tableaux(np.array(violations, float), np.array(counts, float), np.full(len(counts) // 2, 2))


@st.composite
def small_tableaux(draw):
    generator = np.random.default_rng(draw(st.integers(0, 10**6)))
    sizes = generator.integers(1, 5, draw(st.integers(1, 8)))
    counts = generator.integers(1, 30, sizes.sum()) * (
        generator.random(sizes.sum()) < draw(st.floats(0.3, 1))
    )
    counts[0] += 1
    return Tableaux(
        generator.integers(-1, 2, (sizes.sum(), draw(st.integers(1, 5)))) * 1.0, counts * 1.0, sizes
    )


def loglik(tableaux, weights):
    blocks = np.split(-tableaux.violations @ weights, tableaux.starts[1:])
    return tableaux.counts @ np.concatenate([log_softmax(block) for block in blocks])


def scipy_best(objective, count, signed):
    bounds = [(None if signed else 0, None)] * count
    return minimize(lambda w: -objective(w), np.zeros(count), bounds=bounds, tol=1e-13)


@given(small_tableaux(), st.booleans())
def test_no_weights_fit_better(tableaux, signed):
    fit = fit_maxent(tableaux, signed)
    best = scipy_best(lambda w: loglik(tableaux, w), len(fit.finite), signed)
    assert fit.converged
    assert fit.loglik == pytest.approx(-best.fun, abs=1e-3)
    assert fit.loglik == pytest.approx(loglik(tableaux, fit.stand_in(200)), abs=1e-6)
    assert fit.loglik == pytest.approx(tableaux.loglik(fit.probabilities), abs=1e-8)
    assert signed or (fit.weights >= 0).all()
    assert np.abs(fit.finite).max() < 20  # a weight on its way to infinity is reported as infinite


@given(small_tableaux(), st.booleans())
def test_a_prior_gives_the_penalised_optimum(tableaux, signed):
    count = tableaux.violations.shape[1]
    prior = Prior(np.linspace(-0.5, 1, count), np.linspace(0.5, 3, count))
    best = scipy_best(
        lambda w: loglik(tableaux, w) - ((w - prior.mu) ** 2 / (2 * prior.sigma**2)).sum(), count, signed
    )
    assert fit_maxent(tableaux, signed, prior).weights == pytest.approx(best.x, abs=1e-3)


@given(small_tableaux(), st.booleans())
def test_the_likelihood_ratio_is_that_of_a_fit_without_the_constraint(tableaux, signed):
    fit, fewer = fit_maxent(tableaux, signed), tableaux.with_constraints(np.s_[1:])
    expected = 2 * (fit.loglik - fit_maxent(fewer, signed).loglik)
    assert loss_without(tableaux, fit, np.array([0]), signed) == pytest.approx(expected, abs=1e-5)


@given(small_tableaux())
def test_reducing_to_types_changes_nothing(tableaux):
    twice = Tableaux(
        np.r_[tableaux.violations, tableaux.violations + 1],
        np.tile(tableaux.counts, 2),
        np.tile(tableaux.sizes, 2),
    )
    types, rows = twice.types()
    weights = np.linspace(0.5, 2, tableaux.violations.shape[1])
    assert len(types.sizes) <= len(tableaux.sizes)
    assert (types.gaps[rows] == twice.gaps).all()
    assert loglik(types, weights) == pytest.approx(loglik(twice, weights))


def test_an_inviolable_constraint_is_infinite_and_leaves_the_others_alone():
    fit = fit_maxent(pairs([[1, 0], [0, 0], [1, 1], [0, 0]], [10, 30, 0, 25]))
    assert fit.weights == pytest.approx([np.log(3), np.inf])
    assert fit.probabilities.tolist() == pytest.approx([0.25, 0.75, 0, 1], abs=1e-12)


def test_a_strict_ranking_is_found_though_no_constraint_is_inviolable_alone():
    fit = fit_maxent(pairs([[1, 0], [0, 1], [0, 2], [1, 0]], [0, 9, 0, 9]))
    assert fit.weights.tolist() == [np.inf, np.inf]
    assert fit.loglik == 0


def test_a_rare_outcome_is_not_mistaken_for_an_impossible_one():
    fit = fit_maxent(pairs([[1], [0], [30], [0]], [10, 30, 0, 25]))
    assert fit.weights == pytest.approx([np.log(3)])


def test_a_constraint_that_is_the_sum_of_two_is_named_with_them():
    violations = [[1, 0, 1, 0], [0, 0, 0, 0], [0, 1, 1, 0], [0, 0, 0, 0]]
    fit = fit_maxent(pairs(violations, [10, 30, 10, 50]))
    assert (fit.tied, fit.parameters, fit.free.sum()) == ([[0, 1, 2], [3]], 2, 2)
    assert fit.probabilities[::2] == pytest.approx([1 / 4, 1 / 6])
