import numpy as np
import pytest
from scipy.special import expit

TIME = np.tile(np.arange(1800, 2000, 10), 2)
CONTEXT = np.repeat(["early", "late"], 20)
LATE = CONTEXT == "late"


@pytest.fixture
def contexts(analyse):
    def contexts(share, tokens=1000):
        new = np.random.default_rng(1).binomial(tokens, share)
        return analyse(TIME, {"old": tokens - new, "new": new}, context=CONTEXT)

    return contexts


def test_a_constant_rate_and_its_lag(contexts, row):
    section = contexts(expit(0.04 * (TIME - 1870 - 60 * LATE)))
    assert row(section, "rates", form="new").verdict == "constant rate"
    pair = row(section, "context_pairs", context="late", compared_with="early")
    assert 55 < pair.lag_low < 60 < pair.lag_high < 65 and pair.low < 0 < pair.high
    assert any("reaches “late”" in f.text and "Production bias alone" in f.text for f in section.findings)


def test_a_variable_rate_and_its_difference(contexts, row):
    section = contexts(expit((0.03 + 0.02 * LATE) * (TIME - 1900)))
    assert row(section, "rates", form="new").verdict == "variable rate"
    pair = row(section, "context_pairs", context="late")
    assert 0.015 < pair.low < 0.02 < pair.high < 0.025


def test_production_biases_are_recovered(contexts, row):
    grammar = expit(0.05 * (TIME - 1900))
    section = contexts(grammar + np.where(LATE, -0.7, 0.5) * grammar * (1 - grammar), 100_000)
    for context, bias in {"early": 0.5, "late": -0.7}.items():
        assert row(section, "estimates", parameter="bias", context=context).estimate == pytest.approx(
            bias, abs=0.05
        )
    assert (
        row(section, "models", model="production_bias").aic
        < row(section, "models", model="constant_rate").aic
    )


def test_wild_scatter_does_not_confirm_a_constant_rate(contexts, row):
    section = contexts(expit(0.01 * (TIME - 1900) + np.tile([1.5, -1.5], 20)))
    assert row(section, "rates", form="new").verdict.startswith("no verdict")


def test_a_shift_between_contexts_is_pointed_out(contexts):
    late = np.linspace(100, 900, 20).astype(int)
    section = contexts(np.where(LATE, 0.8, 0.2), np.append(1000 - late, late))
    assert any(f.verdict == "caution" and "how often each context occurs" in f.text for f in section.findings)


def test_three_forms_are_compared_choice_by_choice(analyse):
    scores = np.column_stack([0 * TIME, 0.02 * (TIME - 1880), (0.02 + 0.02 * LATE) * (TIME - 1900)])
    counts = np.random.default_rng(0).multinomial(
        500, np.exp(scores) / np.exp(scores).sum(axis=1, keepdims=True)
    )
    rates = analyse(TIME, dict(zip("abc", counts.T, strict=True)), context=CONTEXT).table("rates")
    assert rates[["form", "against", "verdict"]].to_numpy().tolist() == [
        ["b", "a", "constant rate"],
        ["c", "a", "variable rate"],
    ]
