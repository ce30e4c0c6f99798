"""Curves, legs, dates and standardised rates, for courses whose truth is known."""

import re

import numpy as np
import pytest
from scipy import sparse

from benchmarks.calibration import measures, shapes
from benchmarks.calibration.scenarios import Corpus, bursty_counts, dated
from wordtide.analyses.trends.sections.courses import courses
from wordtide.analyses.trends.sections.sentences import course_finding
from wordtide.stats.scan.shapes.curve import Series, fit_curve

YEAR = np.repeat(np.arange(1950, 2010), 40)
DOCUMENTS = dated(YEAR, 3000)


def told(corpus):
    return courses(measures.table(corpus).reset_index(), corpus.counts, corpus.design())


def course_of(per_million, documents=DOCUMENTS):
    counts = bursty_counts(np.random.default_rng(0), documents.tokens, per_million[:, None] / 1e6, shape=2)
    return told(Corpus.of(documents, counts))[0]


def test_date_intervals_cover_steps_peaks_and_jumps():
    corpus = Corpus.of(dated(np.repeat(np.arange(1950, 2010), 80), 3000), np.zeros((4800, 1)))
    for name, (held, width, *_) in shapes.date_intervals(corpus, per_million=100, times=10, words=80).items():
        assert held >= 0.9, name
        assert width <= 6, name


def test_a_jump_that_decays_is_dated_and_its_curve_does_not_anticipate_it():
    course = course_of(200 + 4000 * (YEAR >= 1990) * 0.5 ** (np.abs(YEAR - 1990) / 4))
    row, frame = course.row, course.frame().set_index("period")
    assert (row.shape, row.shape_year_low, row.shape_year_high) == ("jump", 1990, 1990)
    assert frame["fitted"].idxmax() == "1990"
    assert frame.loc["1989", "fitted"] < 300
    assert "jumped to" in course_finding(course).text


def test_a_jump_is_told_though_the_top_comes_a_little_later():
    rates = np.select([YEAR < 1990, YEAR < 1992, YEAR == 1992], [1000, 9000, 10_000], 5000)
    rates = np.where(YEAR == 1991, 7000, rates)
    course = told(Corpus.of(DOCUMENTS, (rates * 3 // 1000)[:, None]))[0]
    assert "jumped to 8,667 in 1990–1992" in course_finding(course).text


def test_a_step_in_a_gap_may_have_come_at_any_time_in_it():
    year = YEAR[(YEAR < 1975) | (YEAR >= 1985)]
    row = course_of(np.where(year > 1980, 3000, 300), dated(year, 3000)).row
    assert (row.shape, row.shape_year_low, row.shape_year_high) == ("step", 1975, 1985)


def test_the_curve_shows_the_swings_that_are_told_of_a_few_large_periods():
    rates = np.repeat([1500, 900, 1400, 1700, 800, 1500, 1000, 800, 1700, 1200], 200)
    documents = dated(np.repeat(np.arange(1996, 2006), 200), 3000)
    course = told(Corpus.of(documents, np.round(rates * 0.003 * np.tile([0, 2], 1000))[:, None]))[0]
    frame = course.frame()
    quoted = np.ptp(frame["stretch_per_million"].dropna())
    assert 1e6 * np.ptp(course.curve.rate) < 0.5 * quoted < np.ptp(frame["fitted"])


def test_every_leg_is_told():
    course = course_of(np.interp(YEAR, [1950, 1965, 1980, 2000], [100, 4600, 1100, 9200]))
    assert [course.rate(level) for level in course.levels] == pytest.approx(
        [250, 4400, 1200, 9100], rel=0.15, abs=250
    )
    assert "but not throughout" in course_finding(course).text


def test_a_fall_on_the_whole_that_ends_above_its_start_says_so():
    course = course_of(np.interp(YEAR, [1950, 1951, 1953, 1985, 2000], [100, 100, 6000, 600, 400]))
    assert course.rate(course.levels[0]) < course.rate(course.levels[-1])
    assert re.search("fell on the whole .*, but it ended no lower than it began", course_finding(course).text)


def test_the_logistic_is_drawn_and_quoted_only_where_it_is_the_description():
    growing, levelling = (
        course_of(300 * 1.04 ** (YEAR - 1950)),
        course_of(np.interp(YEAR, [1950, 1975], [0, 3000])),
    )
    assert [set(course.frame()["model"]) for course in (growing, levelling)] == [{"logistic"}, {"curve"}]
    assert ["fitted" in course_finding(course).text for course in (growing, levelling)] == [True, False]


def test_noise_has_no_legs():
    counts = bursty_counts(np.random.default_rng(0), DOCUMENTS.tokens, np.full((len(YEAR), 40), 2e-4))
    found = told(Corpus.of(DOCUMENTS, counts))
    assert sum(course.has_legs for course in found) <= 2


@pytest.mark.parametrize(
    "truth", [np.full(60, 3.0), 3 + 2 * np.sin(np.arange(60) / 6), np.repeat([1.0, 6.0], 30)]
)
def test_the_band_holds_the_true_curve(truth):
    random, held = np.random.default_rng(0), []
    for _ in range(30):
        counts = 4.0 * random.poisson(truth * 10)  # in bursts of four
        curve = fit_curve(Series(np.arange(60.0), counts, np.full(60, 1e5), np.full(60, np.nan)))
        held.append((curve.low <= truth * 4e-4) & (truth * 4e-4 <= curve.high))
    assert 0.9 <= np.mean(held) < 0.999


@pytest.mark.parametrize("seed", range(4))
def test_no_standardised_rate_runs_away(seed):
    """Groups come and go, and words that belong to a few years or a few groups are seen here and there besides."""
    random = np.random.default_rng(seed)
    group = random.integers(0, 30, 900)
    year = 1950 + (group + random.integers(0, 6, 900))
    burst = np.abs(year[:, None] - random.choice([1950, 1967, 1984], 60)) <= 1
    rates = 0.003 + 3 * np.where(np.arange(60) % 2, burst, group[:, None] == random.integers(0, 30, 60))
    documents = dated(year, random.integers(20, 5000, 900), group=group)
    for course in told(Corpus.of(documents, sparse.csc_array(random.poisson(rates)), adjust=["group"])):
        row, frame = course.row, course.frame()
        shown = [row.start_per_million, row.end_per_million, row.early_per_million, row.late_per_million]
        shown += frame[["per_million", "fitted", "stretch_per_million"]].max().tolist()
        assert np.nanmax(shown) <= 3 * frame["raw_per_million"].max()
