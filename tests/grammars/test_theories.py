"""The four theories against brute-force simulation, closed forms and known parameters."""

from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy.optimize import approx_fprime
from scipy.stats import norm

from wordtide.analyses.grammars.tableaux import Drift, Tableaux, TooLargeError
from wordtide.analyses.grammars.theories.maxent import fit_maxent, log_probabilities
from wordtide.analyses.grammars.theories.noisy import ClassicalNoise, LateNoise
from wordtide.analyses.grammars.theories.rivals import (
    fit_classical_noise,
    fit_late_noise,
    fit_stochastic_ot,
    predict,
)
from wordtide.analyses.grammars.theories.stochastic_ot import StochasticOT

THEORIES = {"classical": ClassicalNoise, "late": LateNoise, "ot": StochasticOT}


def unattested(violations, sizes):
    return Tableaux(np.array(violations, float), np.zeros(len(violations)), np.array(sizes))


def random_tableaux(seed, sizes, constraints=4, low=0):
    return unattested(np.random.default_rng(seed).integers(low, 3, (sum(sizes), constraints)), sizes)


def speak(theory, tableaux, weights, tokens, seed=0):
    """Counts from running the theory token by token, as its definition says."""
    generator, counts = np.random.default_rng(seed), []
    for block in np.split(tableaux.violations, tableaux.starts[1:]):
        noise, shape = generator.normal(size=(tokens, len(weights))), (tokens, len(block))
        if theory == "maxent":
            harmony = block @ weights - generator.gumbel(size=shape)
        elif theory == "late":
            harmony = block @ weights + generator.normal(size=shape)
        elif theory == "classical":
            harmony = (weights + noise) @ block.T
        else:  # each constraint outweighs all those ranked below it
            harmony = 10.0 ** (weights + 2 * noise).argsort().argsort() @ block.T
        winners = (harmony + 1e-9 * generator.random(shape)).argmin(axis=1)
        counts += np.bincount(winners, minlength=len(block)).tolist()
    return np.array(counts, float)


@pytest.mark.parametrize("theory", ["maxent", *THEORIES])
@settings(max_examples=12)
@given(seed=st.integers(0, 10**6), constraints=st.integers(1, 6))
def test_probabilities_agree_with_brute_force(theory, seed, constraints):
    tableaux = random_tableaux(seed, [2, 3, 1, 4, 7], constraints, low=-1)
    weights = np.random.default_rng(seed).uniform(0, 3, constraints)
    if theory == "maxent":
        found = np.exp(log_probabilities(tableaux, weights))
    else:
        found = predict(THEORIES[theory](tableaux), tableaux, weights)
    assert found == pytest.approx(speak(theory, tableaux, weights, 40_000) / 40_000, abs=0.015)


@pytest.mark.parametrize("theory", THEORIES)
def test_gradients_are_those_of_the_probabilities(theory):
    tableaux = random_tableaux(1, [2, 3, 5, 2, 4])
    model, weights = THEORIES[theory](tableaux), np.array([1.3, 0.4, 2.1, 0.9])
    pull = np.random.default_rng(0).normal(size=16)
    expected = approx_fprime(weights, lambda w: model(w)[0] @ pull, 1e-7)
    assert model(weights)[1](pull) == pytest.approx(expected, abs=1e-4)


def test_two_candidates_follow_the_closed_forms():
    tableaux, weights = unattested([[0, 1, 0], [2, 0, 1]], [2]), np.array([1.5, 2.0, 0.5])
    lead = 2 * 1.5 - 2.0 + 0.5
    assert ClassicalNoise(tableaux)(weights)[0][0] == pytest.approx(norm.cdf(lead / np.sqrt(6)), abs=1e-12)
    assert LateNoise(tableaux)(weights)[0][0] == pytest.approx(norm.cdf(lead / np.sqrt(2)), abs=1e-12)


def test_a_ranking_gap_of_three_reverses_one_time_in_seven():
    reversal = StochasticOT(unattested([[1, 0], [0, 1]], [2]))(np.array([101.5, 98.5]))[0][0]
    assert reversal == pytest.approx(norm.cdf(-3 / (2 * np.sqrt(2))), abs=1e-8)
    assert round(reversal, 2) == 0.14


def test_only_classical_noise_has_a_tail_that_stays_above_zero():
    scale = [0, 2, 4, 8, 1000]
    tableaux = unattested([row for n in scale for row in ([n, 0], [0, 1])], [2] * 5)
    weights = np.array([1.0, 4.0])
    classical = ClassicalNoise(tableaux)(weights)[0][::2]
    late = LateNoise(tableaux)(weights)[0][::2]
    assert classical[2] == late[2] == pytest.approx(0.5)
    assert late[0] == pytest.approx(1 - late[3])
    assert late[4] < 1e-12
    assert 1 - classical[0] < 1e-4 < 0.3 < classical[3]
    assert classical[4] == pytest.approx(norm.cdf(-1), abs=0.002)


FITTERS = {
    "maxent": fit_maxent,
    "late": fit_late_noise,
    "classical": fit_classical_noise,
    "ot": lambda tableaux: fit_stochastic_ot(tableaux, np.zeros(4)),
}


@pytest.mark.parametrize("sizes", [[2] * 30, [2, 3, 4] * 6], ids=["pairs", "mixed"])
@pytest.mark.parametrize("theory", FITTERS)
def test_simulated_data_give_back_their_theory_and_parameters(theory, sizes):
    truth = np.array([102.5, 97.0, 101.0, 99.5] if theory == "ot" else [2.0, 0.4, 1.2, 0.8])
    tableaux = random_tableaux(3, sizes)
    tableaux = replace(tableaux, counts=speak(theory, tableaux, truth, 20_000))
    fits = {name: fitter(tableaux) for name, fitter in FITTERS.items()}
    assert fits[theory].weights == pytest.approx(truth, abs=0.06)
    assert fits[theory].converged
    assert max(fits, key=lambda name: fits[name].loglik) == theory


def test_a_drifting_ranking_is_recovered():
    time = np.linspace(-2, 2, 15)
    share = norm.cdf((1 + 1.5 * time) / (2 * np.sqrt(2)))
    tableaux = replace(unattested([[1, 0], [0, 1]] * 15, [2] * 15), counts=np.c_[1 - share, share].ravel())
    fit = fit_stochastic_ot(tableaux, np.zeros(2), drift=Drift(time[:, None], np.array([[0.5, -0.5]])))
    assert fit.weights == pytest.approx([100.5, 99.5, 1.5], abs=1e-3)
    assert fit.parameters == 2


def test_a_harmonically_bounded_winner_is_beyond_stochastic_ot():
    violations = np.array([[0.0, 0], [1, 0], [1, 0], [0, 1]])
    fit = fit_stochastic_ot(Tableaux(violations, np.array([9.0, 1, 3, 7]), np.array([2, 2])), np.zeros(2))
    assert (fit.impossible, fit.loglik) == (1, -np.inf)
    assert fit.probabilities == pytest.approx([1, 0, 0.3, 0.7], abs=1e-4)


@pytest.mark.parametrize("theory", ["classical", "ot"])
def test_simulation_takes_over_from_quadrature_and_gives_back_the_parameters(theory, monkeypatch):
    monkeypatch.setattr("wordtide.analyses.grammars.theories.noisy.MOST_PAIRS", 0)
    monkeypatch.setattr("wordtide.analyses.grammars.theories.stochastic_ot.MOST_STEPS", 0)
    truth = np.array([102.5, 97.0, 101.0, 99.5] if theory == "ot" else [2.0, 0.4, 1.2, 0.8])
    tableaux = random_tableaux(3, [3, 6] * 6)
    tableaux = replace(tableaux, counts=speak(theory, tableaux, truth, 20_000))
    fit = FITTERS[theory](tableaux)
    assert fit.simulated
    assert fit.converged
    assert fit.weights == pytest.approx(truth, abs=0.1)
    assert fit.probabilities == pytest.approx(tableaux.counts / 20_000, abs=0.02)


@pytest.mark.parametrize("theory", ["classical", "ot"])
def test_huge_tableaux_are_refused(theory):
    tableaux = replace(random_tableaux(0, [3] * 22_000), counts=np.ones(66_000))
    with pytest.raises(TooLargeError):
        FITTERS[theory](tableaux)
