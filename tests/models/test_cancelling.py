"""A predictor whose effects are opposite at the levels of another."""

import numpy as np
import pandas as pd
import pytest
import statsmodels.formula.api as smf
from scipy.special import expit

import wordtide


def tokens(opposed, seed=0, size=2000):
    draw = np.random.default_rng(seed)
    table = pd.DataFrame({name: draw.choice(["a", "b"], size) for name in ("after", "morph")})
    after, morph = (table[name].map({"a": -1, "b": 1}) for name in table)
    return table.assign(y=1 * (draw.random(size) < expit(after + opposed * after * morph)))


def test_effects_that_cancel_are_not_called_unclear():
    table = tokens(0.5)
    section = wordtide.fit_model(table, "after + morph", outcome="y")
    plain, crossed = (smf.logit(f"y ~ after {sign} morph", table).fit(disp=0) for sign in "+*")
    assert plain.pvalues["morph[T.b]"] > 0.05
    assert section.table("tests").query("kind == 'added'").chi2.item() == pytest.approx(
        2 * (crossed.llf - plain.llf)
    )
    first = section.findings[0]
    assert "its effect differs by after (p < 0.001)" in first.text and "unclear" not in first.text
    assert "interaction of morph" in first.headline.caution


def test_no_interaction_is_found_where_there_is_none():
    sections = (wordtide.fit_model(tokens(0, seed, 400), "after + morph", outcome="y") for seed in range(20))
    assert not any("added" in set(section.table("tests").kind) for section in sections)
