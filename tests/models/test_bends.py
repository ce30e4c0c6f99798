"""A numeric predictor whose effect is no straight line, in models and in grammars."""

import re

import numpy as np
import pandas as pd
import pytest
import statsmodels.formula.api as smf
from scipy.special import expit

import wordtide

FITS = {
    "model": lambda table, **more: wordtide.fit_model(table, "length + kind", outcome="y", **more),
    "grammar": lambda table, **more: wordtide.fit_grammar(
        table, outcome="y", baseline=["length", "kind"], **more
    ),
}


def tokens(effect, seed=0, size=2000):
    draw = np.random.default_rng(seed)
    table = pd.DataFrame({"length": draw.integers(1, 10, size), "kind": draw.choice(["a", "b"], size)})
    log_odds = effect(table.length - 5) + 0.9 * (table.kind == "b")
    return table.assign(y=1 * (draw.random(size) < expit(log_odds)))


def bend_test(section):
    tests = section.table("tests")
    is_bend = tests.kind == "bend" if "kind" in tests else tests.hypothesis == "a straight line in length"
    return tests[is_bend].squeeze()


@pytest.mark.parametrize("fit", FITS.values(), ids=FITS)
def test_a_u_shape_is_neither_unclear_nor_outranked(fit):
    table = tokens(lambda length: 0.25 * length**2 - 2)
    section = fit(table)
    knots = np.quantile(table.length[table.length.between(2, 8)], [0.25, 0.5, 0.75], method="inverted_cdf")
    hinges = "".join(f" + I((length - {knot}).clip(0))" for knot in knots)
    line, broken = (smf.logit(f"y ~ length + kind{more}", table).fit(disp=0) for more in ("", hinges))
    assert line.pvalues["length"] > 0.05
    assert bend_test(section).chi2 == pytest.approx(2 * (broken.llf - line.llf))
    first = section.findings[0]
    told = re.search(r"depends on length in a way that the fit misses: .* AIC by (\d+)", first.text)
    assert int(told[1]) == round(line.aic - broken.aic)
    assert "unclear" not in first.text and "matters most" not in first.text
    assert "depends on length and kind" in first.headline.text and "length bends" in first.headline.caution


@pytest.mark.parametrize("fit", FITS.values(), ids=FITS)
def test_a_straight_line_keeps_its_rank(fit):
    text = fit(tokens(lambda length: 0.6 * length)).findings[0].text
    assert "length matters most" in text and "bend" not in text


@pytest.mark.parametrize("fit", FITS.values(), ids=FITS)
def test_the_habits_of_clusters_are_not_taken_for_a_bend(fit):
    def p(seed):
        draw = np.random.default_rng(seed)
        table = tokens(np.zeros_like, seed, 1200).assign(writer=np.arange(1200) // 30)
        table["length"] = draw.integers(1, 10, 40)[table.writer]
        table["y"] = 1 * (draw.random(1200) < expit(draw.normal(0, 1.2, 40)[table.writer]))
        return bend_test(fit(table, cluster="writer")).p

    assert sum(p(seed) < 0.05 for seed in range(12)) <= 2


def test_a_smooth_is_not_tested_for_a_bend():
    section = wordtide.fit_model(tokens(lambda length: 0.25 * length**2 - 2), "s(length) + kind", outcome="y")
    assert (
        "bend" not in set(section.table("tests").kind) and "length matters most" in section.findings[0].text
    )
