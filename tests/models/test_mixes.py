"""What a model's figures and first finding hold equal, and what they leave out."""

import numpy as np
import pandas as pd
import pytest
import statsmodels.formula.api as smf
from scipy.special import expit

import wordtide
from wordtide.section import GRAVE


@pytest.fixture(scope="module")
def table():
    draw, size = np.random.default_rng(0), 1500
    frame = pd.DataFrame({name: draw.choice(["a", "b"], size) for name in ("theme", "goal")})
    frame["length"] = draw.integers(1, 4, size) + 3 * (frame.goal == "b")
    log_odds = 0.6 * frame.length - 3 + 2 * (frame.theme == "b") - 0.5 * (frame.goal == "b")
    return frame.assign(y=1 * (draw.random(size) < expit(log_odds)))


def test_every_series_of_a_figure_is_averaged_over_the_same_mix(table):
    fit = smf.logit("y ~ theme * goal + length", table).fit(disp=0)
    chart = wordtide.fit_model(table, "theme * goal + length", outcome="y").charts[0]
    drawn = chart.data.dropna(subset="fitted")
    assert "by theme and goal, averaged over one fixed mix" in chart.caption and len(drawn) == 4
    for row in drawn.itertuples():
        assert row.fitted == pytest.approx(fit.predict(table.assign(theme=row.label, goal=row.series)).mean())


def test_the_first_finding_and_its_headline_say_which_rows_they_are_of(table):
    given = {"outcome": "y", "where": {"length": {"max": 4}}}
    for section in (
        wordtide.fit_model(table, "theme", **given),
        wordtide.fit_grammar(table, baseline="theme", **given),
    ):
        first = section.findings[0]
        assert first.headline.text.endswith("(only for length up to 4)")
        assert first.text.endswith("This is only for length up to 4.")


@pytest.mark.parametrize("all_written_go", [True, False])
def test_a_kind_of_row_that_goes_with_the_empty_cells_is_named(table, all_written_go):
    is_written = table.index < 300
    is_empty = is_written if all_written_go else table.index < 299
    table = table.assign(mode=np.where(is_written, "written", "spoken"), goal=table.goal.mask(is_empty, ""))
    for section in (
        wordtide.fit_model(table, "goal + length", outcome="y"),
        wordtide.fit_grammar(table, baseline=["goal", "length"], outcome="y"),
    ):
        [note] = [each for each in section.findings if "Left out" in each.text]
        assert f"Left out {is_empty.sum()} rows with no value of 'goal'" in note.text
        assert ("every row whose 'mode' is “written”" in note.text) == all_written_go
        assert (note.gravity >= GRAVE) == all_written_go


def test_merged_values_are_stated_in_the_first_finding_and_for_the_methods(table):
    table = table.assign(theme=table.theme.mask(table.index < 200, "c"), year=1900 + table.index % 8)
    given = {"name": "mine", "outcome": "y", "recode": {"theme": {"c": "a"}}, "where": {"length": {"max": 5}}}
    for section in (
        wordtide.fit_model(table, "theme", **given),
        wordtide.fit_grammar(table, baseline="theme", **given),
        wordtide.fit_variants(table, time="year", context="theme", **given),
    ):
        assert section.findings[0].text.endswith("In theme, “c” was counted as “a”.")
        assert "“mine”" in section.scope
        assert "It was limited to length up to 5. In theme, “c” was counted as “a”." in section.scope


@pytest.mark.parametrize(("column", "label"), [("YOB", "Year of birth"), ("year", "Year")])
def test_an_axis_of_birth_years_says_so(table, column, label):
    table = table.assign(**{column: 1900 + table.index % 8})
    for section, figure in (
        (wordtide.fit_model(table, column, outcome="y"), "time"),
        (wordtide.fit_variants(table, time=column, outcome="y"), "curve"),
    ):
        assert section.figures()[figure].axes[0].get_xlabel() == label
