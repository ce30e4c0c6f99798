"""Random intercepts against Laplace's approximation written out, and against a simulation."""

import numpy as np
import pandas as pd
import pytest
from scipy.optimize import approx_fprime, brentq
from scipy.special import expit


def speech(sd, speakers=60):
    generator = np.random.default_rng(0)
    frame = pd.DataFrame(
        {"who": np.repeat(range(speakers), 40), "x": generator.integers(0, 3, speakers * 40)}
    )
    log_odds = -0.5 + 0.8 * frame.x + generator.normal(0, sd, speakers)[frame.who]
    return frame.assign(y=1 * (generator.random(len(frame)) < expit(log_odds)))


def laplace(parameters, frame):
    def one(fixed, y, sd):
        mode = brentq(lambda u: (y - expit(fixed + u)).sum() - u / sd**2, -20, 20)
        p = expit(fixed + mode)
        return np.log(np.where(y, p, 1 - p)).sum() - mode**2 / 2 / sd**2 - np.log1p(sd**2 * p @ (1 - p)) / 2

    intercept, slope, sd = parameters
    return sum(
        one(intercept + slope * own.x.to_numpy(), own.y.to_numpy(), sd) for _, own in frame.groupby("who")
    )


def test_the_fit_is_the_peak_of_the_laplace_likelihood_and_covers_the_truth(grammar, write, weights):
    frame = speech(sd=1.2)
    section = grammar(table=write(frame), outcome="y", baseline="x", speaker="who")
    found, truth = weights(section, "speaker"), [-0.5, 0.8, 1.2]
    best = found.weight.to_numpy()
    assert section.table("models").set_index("model").loglik["speaker"] == pytest.approx(laplace(best, frame))
    assert approx_fprime(best, laplace, 1e-6, frame) == pytest.approx([0, 0, 0], abs=2e-3)
    assert ((found.low < truth) & (found.high > truth)).all()
    speakers = section.table("speakers")
    assert speakers.log_odds.corr(speakers.percent) > 0.9


def test_speakers_who_are_all_alike_have_no_variance(grammar, write, weights, said):
    frame = pd.concat([speech(0, speakers=1).assign(who=who) for who in range(8)])
    section = grammar(table=write(frame), outcome="y", baseline="x", speaker="who")
    assert weights(section, "speaker").weight.tolist() == pytest.approx(
        [*weights(section).weight, 0], abs=1e-5
    )
    assert "do not clearly differ" in said(section)


def test_three_forms_say_why_they_have_no_random_intercepts(grammar, write, said):
    frame = speech(1, speakers=6).assign(y=lambda f: f.y + (f.index % 3 == 0))
    assert "exactly two forms" in said(grammar(table=write(frame), outcome="y", baseline="x", speaker="who"))


def test_the_headline_and_the_first_figure_come_from_the_model_with_speakers(grammar, write, weights):
    section = grammar(table=write(speech(1.2, speakers=10)), outcome="y", baseline="x", speaker="who")
    (with_r,) = [finding for finding in section.findings if "r = " in finding.text]
    assert not with_r.headline and with_r.text.startswith("Without speakers")
    assert section.charts[0].data.weight.tolist() == [weights(section, "speaker").weight.iloc[1]]
    assert all("without speakers" in chart.caption for chart in section.charts[1:])
