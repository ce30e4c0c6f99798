"""What findings say of a course: its legs, its dates, and when there is no change."""

import re

import numpy as np
import pandas as pd
import pytest
from scipy.special import expit

from benchmarks.variant_calibration import small_groups
from wordtide.analyses.variants.settings import VariantSettings
from wordtide.config.corpus import TimeSettings
from wordtide.corpus.choices.observations import from_table
from wordtide.errors import UserError

YEARS = np.arange(1800, 2000, 10)


def draw(share, tokens, seed=0):
    new = np.random.default_rng(seed).binomial(tokens, share)
    return {"old": tokens - new, "new": new}


def curves_drawn(section):
    return set(section.charts[0].data["curve"]) - {"observed", "quoted shares"}


def test_every_leg_of_third_person_s_is_told(analyse_table, real_table):
    section = analyse_table(real_table("third_person_s.csv"), time="year", counts=["th", "s"])
    told = "rises from 0% in 1410–1450 to 46% in 1470–1490, falls to 10% in 1530–1570, then rises to 91% in 1650–1690"
    assert told in section.findings[0].text
    assert "“s” gained ground on “th”, with ups and downs" in section.findings[0].headline.text
    assert section.table("stretches")["count"].tolist() == [0, 60 + 103, 51 + 35 + 20, 1230 + 1028 + 97]
    assert curves_drawn(section) == {"smooth curve"}


def test_a_few_prolific_writers_do_not_hide_a_change(analyse_table, real_table, row):
    section = analyse_table(
        real_table("women_has.csv"), time="year", counts=["hath", "has"], cluster="writer"
    )
    assert section.findings[0].verdict == "change" and row(section, "verdicts", form="has").p < 0.02
    assert row(section, "estimates", model="logistic_by_token", parameter="slope").low < 0


def test_the_logistic_is_drawn_where_it_describes_the_course(analyse):
    section = analyse(YEARS, draw(expit(0.04 * (YEARS - 1890)), 500))
    assert curves_drawn(section) == {"smooth curve", "logistic"}
    smooth = section.charts[0].data.query("curve == 'smooth curve'")
    assert ((smooth.low <= smooth.share) & (smooth.share <= smooth.high)).all()
    assert smooth.share.to_numpy() == pytest.approx(expit(0.04 * (smooth.time - 1890)).to_numpy(), abs=0.04)


@pytest.mark.parametrize("tokens, verdict", [(5, "unclear"), (30, "unclear"), (2000, "no change")])
def test_no_change_needs_a_change_ruled_out(analyse, tokens, verdict):
    assert analyse(YEARS, draw(np.full(20, 0.4), tokens)).findings[0].verdict == verdict


def test_a_finding_admits_it_when_one_source_turns_the_counts_round(analyse):
    time = np.append(YEARS.repeat(4), 1990)
    counts = draw(np.append(expit(0.01 * (time[:-1] - 1900)), 0.02), np.append(np.full(80, 40), 20_000))
    text = analyse(time, counts, cluster=np.arange(81)).findings[0].text
    assert "rises once large sources are weighed down, though as counted it is" in text


def test_groups_of_two_give_the_conditional_slope(analyse, row):
    """Each author has a token in each of two years, so the slope is the log ratio of the discordant pairs."""
    new = np.repeat([[0, 1], [1, 0], [0, 0], [1, 1]], [60, 20, 300, 20], axis=0).ravel()
    author = np.arange(400).repeat(2)
    section = analyse([1900, 1910] * 400, {"old": 1 - new, "new": new}, cluster=author, stratum=author)
    slope = row(section, "estimates", model="logistic", parameter="slope")
    assert slope.estimate == pytest.approx(np.log(60 / 20) / 10)
    assert slope.high - slope.estimate == pytest.approx(1.96 * np.sqrt(1 / 60 + 1 / 20) / 10, rel=0.06)
    shares = section.table("shares").query("form == 'new'")
    assert shares.adjusted_share.to_numpy() == pytest.approx([0.1, 0.2], abs=0.03)


def test_standardised_shares_do_not_run_away(analyse):
    """Each generation rises steeply from the same low level, which chained together would reach 100%."""
    generation, age = np.divmod(np.arange(60), 3)
    counts = draw(np.array([0.01, 0.03, 0.09])[age], 400)
    section = analyse(1800 + 10 * (generation + age), counts, cluster=np.arange(60), stratum=generation)
    shares = section.table("shares").query("form == 'new'")
    assert shares.adjusted_share.max() <= 3 * shares.share.max() + 1e-9
    assert re.search(r"standardised share .* rises .*\(observed", section.findings[0].text)


def test_a_group_that_the_data_hardly_place_does_not_pass_for_separation(analyse, row):
    time, author = (
        np.append(np.tile(np.arange(1970, 1990), 3), [1800, 2100]),
        np.append(np.arange(60) // 20, [3, 3]),
    )
    counts = draw(expit(0.5 * (time - 1980)), np.append(np.full(60, 30), [500, 500]))
    slope = row(analyse(time, counts, stratum=author), "estimates", model="logistic", parameter="slope")
    assert slope.status == "ok" and slope.low < 0.5 < slope.high


@pytest.mark.parametrize(
    "column, years", [("F1", False), ("duration_ms", False), ("Année", True), ("birth_year", True)]
)
def test_only_a_column_of_years_is_worded_as_years(analyse_table, tmp_path, column, years):
    pd.DataFrame({column: YEARS, **draw(expit(0.04 * (YEARS - 1890)), 500)}).to_csv(tmp_path / "t.csv")
    text = analyse_table(tmp_path / "t.csv", time=column, counts=["old", "new"]).findings[0].text
    assert (" years " in text, f"at {column} 1800–" in text) == (years, not years)


@pytest.fixture
def with_a_stray(tmp_path):
    def read(column="year", **time):
        pd.DataFrame({column: [1950, 1951, 195, 1954, 1960], "a": 3, "b": 4}).to_csv(tmp_path / "t.csv")
        settings = VariantSettings(table=str(tmp_path / "t.csv"), time=[column], counts=["a", "b"])
        observations, notes = from_table(settings, TimeSettings.model_validate(time))
        return observations.time.nunique(), " ".join(notes)

    return read


def test_a_stray_year_stops_the_run_and_names_its_row(with_a_stray):
    with pytest.raises(UserError, match=r"t\.csv, column 'year'.* row 4 \(195\)"):
        with_a_stray()


def test_limits_of_time_settle_a_stray_year_and_touch_no_other_row(with_a_stray):
    assert with_a_stray(**{"from": "1955"}) == (
        4,
        "Left out 1 row with a stray year outside time.from and time.to (row 4).",
    )
    assert with_a_stray(**{"from": "195"}) == with_a_stray("F1") == (5, "")
    dates, note = with_a_stray(keep_strays=True)
    assert dates == 5 and "row 4 (195)" in note


def test_days_are_quoted_as_the_days_that_the_data_have(analyse_table, tmp_path):
    days = pd.date_range("2020-01-01", "2020-12-31")
    pd.DataFrame({"day": days, **draw(np.linspace(0.1, 0.9, 366), 3)}).to_csv(tmp_path / "t.csv")
    text = analyse_table(tmp_path / "t.csv", time="day", counts=["old", "new"]).findings[0].text
    assert "between 2020-01-01 and" in text and "and 2020-12-31 (" in text


def test_an_s_curve_is_denied_only_on_strong_evidence(analyse):
    """In pairs of tokens a rival often leads by chance, as it does here."""
    pairs = small_groups(2, 0.03, np.random.default_rng(6))
    counts = dict(zip(("old", "new"), pairs.counts.T, strict=True))
    chance = analyse(pairs.time, counts, cluster=pairs.stratum, stratum=pairs.stratum)
    assert "not by enough to rule one out" in chance.findings[0].text
    new = np.round(2000 * 0.9 * np.exp(0.02 * np.arange(-190, 1, 10)))
    real = analyse(np.arange(1800, 2000, 10), {"old": 2000 - new, "new": new})
    assert "The change is exponential" in real.findings[0].text
