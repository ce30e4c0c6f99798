"""Tests, intervals and findings against statsmodels, and against the data."""

import re
from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
import statsmodels.formula.api as smf
from scipy.special import expit
from statsmodels.genmod.families import Binomial

from wordtide import UserError, fit_grammar, fit_model
from wordtide.stats.regression import mixed


def test_tests_and_the_ranking_are_those_of_refits(tokens):
    section = fit_model(tokens, "year * noise + genre", outcome="y")
    fits = [
        smf.logit(f"y ~ {own}", tokens).fit(disp=0)
        for own in (
            "year * noise + genre",
            "noise + genre",
            "year * noise",
            "year + genre",
            "year + noise + genre",
        )
    ]
    tests = (
        section.table("tests")
        .query("kind != 'bend'")
        .set_index("term")
        .loc[["year", "genre", "noise", "year:noise"]]
    )
    assert tests.chi2.tolist() == pytest.approx([2 * (fits[0].llf - fit.llf) for fit in fits[1:]])
    assert tests.df.tolist() == [2, 2, 2, 1]
    assert section.table("ranking").predictor.tolist() == ["year", "genre", "noise"]
    assert (
        "year matters most" in section.findings[0].text and "on noise is unclear" in section.findings[0].text
    )
    found = section.table("coefficients").set_index("term").loc["genre=play"]
    assert [found.se, found.p] == pytest.approx(
        [fits[0].bse["genre[T.play]"], fits[0].pvalues["genre[T.play]"]], rel=1e-4
    )


def test_a_grammar_names_what_matters_most_and_leaves_the_theories_to_their_table(tokens, said):
    section = fit_grammar(tokens.assign(year=tokens.year // 20), outcome="y", baseline=["genre", "year"])
    (theories,) = [table for table in section.tables if table.name == "models"]
    assert "year matters most" in section.findings[0].text and "Stochastic OT" not in said(section)
    assert "By AIC" in theories.note and not theories.prominent


def test_curves_over_time_are_the_model_s_with_its_band(tokens):
    section = fit_model(tokens, "year * genre", outcome="y")
    drawn = section.charts[0].data.dropna(subset="fitted")
    fit = smf.glm("y ~ year * genre", tokens, family=Binomial()).fit()
    expected = fit.get_prediction(drawn.assign(year=drawn.x, genre=drawn.series)).summary_frame()
    assert np.allclose(
        drawn[["fitted", "low", "high"]], expected[["mean", "mean_ci_lower", "mean_ci_upper"]], atol=1e-5
    )
    overall = section.charts[1].data.iloc[0]
    assert overall.fitted == pytest.approx(fit.predict(tokens.assign(year=overall.x)).mean())
    assert set(section.figures()) == {"time", "time_by_1", "predictor_1"}


def test_a_smooth_grows_to_follow_turns_and_the_findings_name_them(said):
    year = np.arange(1500, 1700, 5)
    truth = expit(2 * np.sin((year - 1500) / 15))
    new = np.random.default_rng(0).binomial(400, truth)
    section = fit_model(
        pd.DataFrame({"year": year, "old": 400 - new, "new": new}), "s(year)", counts=["old", "new"]
    )
    drawn = section.charts[0].data.dropna(subset="fitted")
    assert np.abs(drawn.fitted - expit(2 * np.sin((drawn.x - 1500) / 15))).max() < 0.1
    assert len(re.findall(r" in 1\d\d\d", said(section))) == 6


def test_separation_is_said_and_the_rest_is_fitted_without_those_tokens(tokens, said):
    frame = tokens.assign(y=tokens.y * (tokens.genre != "sermon"))
    for formula in ("year + genre", "year + genre + (1 | writer)"):
        section, rest = (
            fit_model(own, formula, outcome="y") for own in (frame, frame.query("genre != 'sermon'"))
        )
        expected = [*rest.table("coefficients").estimate, -np.inf]
        assert section.table("coefficients").estimate.tolist() == pytest.approx(expected, rel=1e-4)
        assert section.table("models").status[0] == "separated"
        assert f"form of {(frame.genre == 'sermon').sum()} tokens is predicted without exception" in said(
            section
        )


def test_an_empty_combination_is_named(tokens, said):
    section = fit_model(tokens.query("genre != 'play' or noise == 'a'"), "genre * noise", outcome="y")
    assert section.table("coefficients").query("estimate.isna()").term.tolist() == ["genre=play:noise=b"]
    assert "cannot tell genre=play:noise=b from" in said(section)


def test_an_unconverged_fit_claims_nothing(tokens, monkeypatch):
    solve = mixed._solve
    monkeypatch.setattr(mixed, "_solve", lambda *given: replace(solve(*given), converged=False))
    section = fit_model(tokens, "year + (1 | writer)", outcome="y")
    assert {finding.verdict for finding in section.findings} == {"caution"} and not section.charts
    assert section.table("models").status[0] == "unconverged" and section.table("coefficients").p.isna().all()


def test_a_random_slope_in_years_does_not_depend_on_their_origin(tokens):
    raw, near = (
        fit_model(tokens, f"{x} + (1 + {x} | writer)", outcome="y") for x in ("year", "I(year - 1650)")
    )
    for table, column in (("coefficients", "estimate"), ("random", "sd")):
        assert raw.table(table)[column][1] == pytest.approx(near.table(table)[column][1], rel=1e-3)


def test_crossed_groups_that_keep_to_one_form_get_a_caution(said):
    draw = np.random.default_rng(1)
    frame = pd.DataFrame(
        {"who": np.arange(400) // 5, "word": draw.integers(0, 20, 400), "x": draw.normal(size=400)}
    )
    frame["y"] = 1 * (draw.logistic(size=400) < frame.x + draw.normal(0, 6, 80)[frame.who])
    assert "probably poor" in said(fit_model(frame, "x + (1 | who) + (1 | word)", outcome="y"))


def test_copies_of_a_token_add_no_evidence_under_cluster(tokens):
    few = tokens[:150].assign(text=range(150))
    once = fit_model(few, "year", outcome="y").table("coefficients").se[1]
    copied = fit_model(pd.concat([few] * 9), "year", outcome="y", cluster="text").table("coefficients").se[1]
    assert copied == pytest.approx(once, rel=0.15)


def test_scattered_counts_widen_intervals_as_in_quasi_likelihood(said):
    table = pd.DataFrame({"x": range(12), "new": [90, 40, 110, 60, 130, 70, 90, 140, 80, 150, 100, 130]})
    table["old"] = 200 - table.new
    section = fit_model(table, "x", counts=["old", "new"])
    fit = smf.glm("new + old ~ x", table, family=Binomial()).fit()
    assert section.table("coefficients").se[1] == pytest.approx(
        fit.bse["x"] * (fit.pearson_chi2 / 10) ** 0.5, rel=0.02
    )
    assert section.table("models").aic[0] == pytest.approx(fit.aic)
    assert "times as much as chance allows" in said(section)


@pytest.mark.parametrize("seed", range(24))
def test_small_awkward_tables_are_fitted_and_described_truly(seed, said):
    draw = np.random.default_rng(seed)
    size = draw.choice([8, 25, 150])
    frame = pd.DataFrame({name: draw.choice(list("pqr"), size) for name in "ab"})
    frame = frame.assign(
        year=draw.integers(1800, 1850, size), g=draw.integers(0, 6, size), h=draw.integers(0, 4, size)
    )
    frame["y"] = 1 * (
        draw.logistic(size=size) < draw.choice([0, 2, 50]) * ((frame.a == "p") + (frame.year - 1835) / 20)
    )
    frame.loc[[frame.year.idxmin(), frame.year.idxmax()], "y"] = [0, 1]
    formula = ["a * b + year", "s(year) * a", "year + a + (year | g) + (1 | h)", "a + year + (a | g)"][
        seed % 4
    ]
    section = fit_model(frame, formula, outcome="y")
    spans = re.findall(r"\((\d+) of (\d+)\) in (\d+)(?:–(\d+))?", said(section))
    for count, total, first, last in spans:
        own = frame.y[frame.year.between(int(first), int(last or first))]
        assert (own.sum(), len(own)) == (int(count), int(total)) and int(first) in set(frame.year)
    assert spans or "did not converge" in said(section)
    assert not re.search(r"\b(nan|inf)\b", said(section))


@pytest.mark.parametrize(
    ("formula", "entry", "fault"),
    [
        ("year", {"outcome": "genre"}, "pick two under `forms`"),
        ("genre", {"outcome": "y", "where": {"genre": "play"}}, "always 'play'"),
        ("factor(year) * factor(length)", {"outcome": "y"}, "The limits are 200"),
        ("(1 | writer) + (1 | year)", {"outcome": "y", "approximation": "quadrature"}, "needs one grouping"),
    ],
)
def test_what_cannot_be_fitted_is_refused(tokens, formula, entry, fault):
    with pytest.raises(UserError, match=fault):
        fit_model(tokens, formula, **entry)


def test_one_writer_s_habit_is_no_peak(model, said, tmp_path):
    years = np.repeat(np.arange(1600, 1700, 10), 8)
    table = pd.DataFrame({"year": years, "writer": range(80), "old": 20, "new": (years - 1590) // 10})
    table.loc[40, "new"] = 900
    table.to_csv(path := tmp_path / "counts.csv", index=False)
    text = said(model(path, "time + (1 | writer)", counts=["old", "new"], time="year"))
    assert "(8 of 168) in 1600 and 33% (80 of 240) in 1690." in text
    assert (
        "as high as 85% (942 of 1,102) in 1650, but that rests mostly on one or two values of writer" in text
    )
