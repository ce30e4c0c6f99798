"""Sentences whose every number could be true, and still mislead. The corpus has one speech a year."""

import re
from dataclasses import asdict

import numpy as np
import pytest
from scipy import sparse

from wordtide.analyses.trends.overview.pitfalls import add_pitfalls
from wordtide.analyses.trends.sections.courses import courses
from wordtide.analyses.trends.sections.headline import course_headline
from wordtide.analyses.trends.sections.results import Results
from wordtide.analyses.trends.sections.sentences import course_finding
from wordtide.analyses.trends.sections.vocabulary import trends_section
from wordtide.corpus.model import Documents, Periods
from wordtide.phrasing import evidence
from wordtide.report.spellings import with_spelling
from wordtide.section import Section
from wordtide.stats.scan.design import Design
from wordtide.stats.scan.scanner import scan
from wordtide.stats.scan.shapes.curve import Series, fit_curve
from wordtide.stats.scan.shapes.legs import Level, _trimmed, _with_bounds, hidden_high

YEARS = np.arange(1900, 2000)
COUNTS = {
    "war": np.where((YEARS >= 1940) & (YEARS < 1944), 200, 10),
    "care": np.where(YEARS == 1960, 400, 10),
    "cholera": 1 * ((YEARS > 1925) & (YEARS < 1975) & (YEARS % 4 == 0)),
    "peace": np.where(YEARS % 30 // 10 == 2, 300, 100) + 100 * (YEARS // 10 == 194),
    "percent": np.select([YEARS < 1940, YEARS < 1958, YEARS < 1961], [0, 12, 0], 100),
    "businesses": np.select([YEARS < 1960, YEARS == 1979, YEARS < 1980], [0, 9, 14], 100),
    "pension": np.select([YEARS < 1930, YEARS == 1984, YEARS == 1985], [0, 14, 50], YEARS % 3 * 2),
    **dict.fromkeys(["neutron", "tne", "maneuvers"], 50 * (YEARS < 1950)),
    "warcare": 5 * (YEARS < 1950),
    "telegram": 20 * (YEARS < 1950),
    "the": np.full(100, 500),
    "neutral": np.full(100, 60),
    "smog": np.select([YEARS < 1950, YEARS == 1973], [0, 24], np.array([0, 7, 1, 0, 8, 0, 2])[YEARS % 7]),
    "manoeuvres": 50 * (YEARS >= 1950),
}


@pytest.fixture(scope="module")
def results():
    dates, counts = list(map(str, YEARS)), sparse.csc_array(np.column_stack(list(COUNTS.values())))
    speakers = {"speaker": list(map(str, YEARS // 4))}
    periods = Periods(dates, YEARS * 1.0, YEARS)
    documents = Documents(dates, dates, YEARS - 1900, np.full(100, 10_000), speakers, periods)
    design, words = Design.of(documents, permutations=9, cluster="speaker"), list(COUNTS)
    return Results(
        scan(words, counts, design), lambda asked: counts[:, list(map(words.index, asked))], design, {}, {}
    )


@pytest.fixture
def finding(results):
    def finding(word):
        rows = results.table[results.table["token"] == word]
        return course_finding(*courses(rows, results.counts([word]), results.design), has_headline=True)

    return finding


@pytest.fixture
def told(finding):
    return lambda word: finding(word).text


def test_a_peak_that_one_speaker_makes_is_told_before_it_is_doubted(told, finding):
    text = told("war")
    assert text.index("20,000 in 1940–1943") < text.index("are in the counts") < text.index("neither shown")
    assert "more frequent in the texts of 1940–1943 than in those of 1" in finding("war").headline.text


def test_ends_that_a_zigzag_makes_unlike_are_not_quoted_alone():
    years, uses = (
        np.arange(1996, 2006),
        sparse.csc_array(np.array([[73, 42, 47, 78, 75, 37, 45, 75, 56, 36]]).T),
    )
    dates = list(map(str, years))
    documents = Documents(
        dates, dates, years - 1996, np.full(10, 200_000), {}, Periods(dates, years * 1.0, years)
    )
    design = Design.of(documents, permutations=9)
    rows = Results(scan(["realm"], uses, design), lambda _: uses, design, {}, {}).table
    text = course_finding(*courses(rows, uses, design)).text
    assert "365 per million in 1996, 185 in 2001, 375 in 2003 and 180 in 2005" in text


def test_coming_back_from_one_low_year_is_no_jump():
    def last_level(*late):
        counts = np.r_[np.full(10, 2000), np.full(10, 500), late]
        series = Series(np.arange(len(counts)) * 1.0, counts, np.full(len(counts), 1e6), counts)
        return _with_bounds(series, fit_curve(series), [Level(10, 19), Level(26, 27)])[-1]

    assert not last_level(1300, 1400, 1400, 1400, 1500, 600, 1500, 1500).sudden
    assert last_level(550, 600, 600, 600, 600, 600, 1500, 1500).sudden


def test_a_level_does_not_run_on_over_periods_that_are_already_low():
    series = Series(
        np.arange(8.0), np.array([90, 80, 70, 3, 4, 9, 6, 8]), np.full(8, 2e4), np.full(8, np.nan)
    )
    assert _trimmed(series, [Level(0, 4), Level(5, 7)]) == [Level(0, 2), Level(3, 7)]
    assert _trimmed(series, [Level(0, 2), Level(5, 7)]) == [Level(0, 2), Level(5, 7)]


def test_a_high_takes_in_the_high_texts_around_its_top():
    counts = np.r_[np.full(15, 3), 280, 0, 350, 250, np.full(15, 3)]
    series = Series(np.arange(34.0), counts, np.full(34, 2e4), np.full(34, np.nan))
    assert hidden_high(series, fit_curve(series), Level(0, 3), Level(30, 33)) == [Level(15, 18)]


def test_a_peak_that_leaves_a_word_common_is_not_said_to_fall_back(results):
    rows = results.table[results.table["token"] == "war"].assign(verdict="changed")
    uses = np.select([YEARS < 1960, YEARS < 1970], [10, 400], 200)[:, None]
    (course,) = courses(rows, sparse.csc_array(uses), results.design)
    assert course_headline(course).text.endswith("a high in 1960–1969, and stayed well above where it began")


def test_a_burst_that_no_leg_tells_is_named_with_what_follows_it(told):
    rest = 100 * COUNTS["smog"][YEARS > 1973].mean()
    assert f"It also reached 2,400 per million in 1973, and then had {rest:.0f} in 1974–1999." in told("smog")
    assert not any("also reached" in told(word) for word in ("war", "care", "peace", "the", "neutron"))


def test_a_high_that_is_one_document_among_several_is_called_so():
    dates, uses = (
        list(map(str, YEARS.repeat(2))),
        sparse.csc_array(np.full((200, 1), 2) + 498 * (np.arange(200) == 80)[:, None]),
    )
    periods = Periods(dates[::2], YEARS * 1.0, YEARS)
    documents = Documents(
        list(map(str, range(200))), dates, YEARS.repeat(2) - 1900, np.full(200, 10_000), {}, periods
    )
    design = Design.of(documents, permutations=9)
    rows = Results(scan(["king"], uses, design), lambda _: uses, design, {}, {}).table.assign(
        top_document_share=0.4
    )
    finding = course_finding(*courses(rows, uses, design), has_headline=True)
    assert finding.headline.caution == "One document has 99.6% of its uses in 1940."
    assert finding.text.endswith(finding.headline.caution)


def test_rounding_keeps_the_side_of_the_level():
    assert [evidence(q, "q") for q in (0.0494, 0.0498, 0.0503)] == ["q = 0.049", "q < 0.05", "q > 0.05"]


def test_waves_are_not_headlined_as_one_peak(results):
    rows = results.table[results.table["token"] == "peace"].assign(verdict="changed")
    (course,) = courses(rows, results.counts(["peace"]), results.design)
    assert course_headline(course).text == "“peace” went up and down, with a main high in 1940–1949"


def test_most_of_the_span_is_not_headlined_as_a_high(results):
    rows = results.table[results.table["token"] == "cholera"].assign(verdict="unclear")
    (course,) = courses(rows, results.counts(["cholera"]), results.design)
    vars(course)["levels"] = [Level(0, 9), Level(10, 89), Level(90, 99)]
    assert course.swings and "no clear change" in course_headline(course).text


def test_a_fall_that_ends_above_its_start_is_not_headlined_as_a_rise(results):
    rows = results.table[results.table["token"] == "percent"].assign(verdict="fall")
    (course,) = courses(rows, results.counts(["percent"]), results.design)
    vars(course)["levels"] = [Level(0, 9), Level(40, 49), Level(55, 59)]
    assert course_headline(course).text.endswith("and a high in 1940–1949, then fell back")


def test_a_jump_is_not_dated_by_an_interval_that_holds_later_legs(results):
    def told(last):
        rows = results.table[results.table["token"] == "war"].assign(
            verdict="changed", shape="jump", shape_detail="up", shape_year=1940
        )
        rows = rows.assign(shape_year_low=1930, shape_year_high=last)
        (course,) = courses(rows, results.counts(["war"]), results.design)
        vars(course)["levels"] = [Level(0, 39), Level(40, 43, sudden=True), Level(44, 49), Level(50, 99)]
        return course_finding(course).text

    assert "date of the jump is 1930–1941" in told(1941) and "95% interval" not in told(1960)


def test_a_peak_is_not_dated_by_an_interval_that_holds_another(results):
    def told(first):
        rows = results.table[results.table["token"] == "peace"].assign(
            verdict="changed",
            shape="peak",
            shape_detail="1940–1949",
            shape_year_low=first,
            shape_year_high=1950,
        )
        (course,) = courses(rows, results.counts(["peace"]), results.design)
        vars(course)["levels"] = [Level(0, 9), Level(10, 19), Level(20, 39), Level(40, 49), Level(80, 99)]
        return course_finding(course).text

    assert "middle of the peak is 1938–1950" in told(1938) and "95% interval" not in told(1912)


def test_a_spike_is_not_told_as_a_climb(told):
    assert re.search(r"jumped from [\d,]+ in 19..–1984 to 5,000 in 1985", told("pension"))


def test_a_turn_that_is_one_document_says_so(told):
    assert "only one document for 1960." in told("care") and "only one document" not in told("war")


def test_empty_ends_do_not_hide_the_uses_between_them(told):
    assert told("cholera").count(" in 19") == 3


def test_a_jump_does_not_start_from_one_document_that_lacks_the_word(told):
    assert "jumped from" in told("percent") and "from 0 in" not in told("percent")


def test_a_jump_starts_from_the_run_before_it_and_not_from_its_last_document(told):
    assert "jumped from 1,375 in 1960–1979 to 10,000" in told("businesses")


def test_a_lookalike_counts_only_if_it_stood_in_and_hides_no_word(results):
    section = trends_section(results)
    resembles = section.table("vanished_words").set_index("token")["resembles"].to_dict()
    # "war" and "care" are both common, but nothing shows that "war care" occurs.
    assert resembles == {"maneuvers": "manoeuvres", "warcare": "", "tne": "", "neutron": "", "telegram": ""}
    said = (
        "5 written forms stop earlier than chance would explain, such as “neutron” (last seen in 1949) and "
        "“telegram” (last seen in 1949). With a lookalike, which may or may "
        "not be the same word: “maneuvers” (“manoeuvres”)."
    )
    assert said in [finding.text for finding in section.findings]


def test_a_vanished_word_that_is_a_piece_of_a_spelling_says_so(results):
    [vanished] = (each for each in trends_section(results).findings if "last seen" in each.text)
    text = with_spelling(asdict(vanished), {"telegram": "A remark.", "war": "Another."})["text"]
    assert text.endswith(" The change in “telegram” may be in part a matter of spelling or ending.")


@pytest.mark.parametrize(("old", "is_told"), [("國家", True), ("阶级", False)])
def test_a_period_in_the_other_chinese_script_is_named(results, old, is_told):
    section, counts = Section("The corpus", []), np.column_stack([YEARS == 1954, YEARS != 1954]) * 5000
    add_pitfalls(section, results.design.documents, sparse.csc_array(counts), [old, "国家"])
    assert any("Text of 1954 is in traditional" in finding.text for finding in section.findings) == is_told
