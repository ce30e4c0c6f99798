"""What the report says of corpora whose story is known."""

import re

import numpy as np
import pytest
from scipy import sparse

from benchmarks.calibration.scenarios import dated
from tests.trends.repeats import whole_copies
from wordtide.analyses.trends.overview.section import overview_section
from wordtide.analyses.trends.sections.results import Results
from wordtide.analyses.trends.sections.vocabulary import trends_section
from wordtide.analyses.trends.terms.section import term_sections
from wordtide.figures.render import as_bytes, as_figure
from wordtide.stats.scan.design import Design
from wordtide.stats.scan.grouping import Groups
from wordtide.stats.scan.scanner import scan


def analyse(words, design, terms=(), concepts=None):
    counts = sparse.csc_array(
        np.reshape(list(words.values()), (len(words), len(design.documents.id))).astype(int).T
    )
    names = list(words)
    scanned = scan(names, counts, design)
    results = Results(
        scanned,
        lambda asked: counts[:, list(map(names.index, asked))],
        design,
        concepts or {},
        {},
        terms=[*terms, *(concepts or {})],
    )
    return trends_section(results), term_sections(results, {})


def said(section):
    return " ".join(finding.text for finding in section.findings)


def draw_all(*sections):
    for chart in (chart for section in sections for chart in section.charts):
        assert as_bytes(as_figure(chart), "svg").startswith(b"<?xml")


@pytest.fixture(scope="module")
def story():
    """Sixty years in which news replaces sermons, and words whose names tell what they do."""
    random, year = np.random.default_rng(0), np.repeat(np.arange(60), 10)
    news = random.random(600) < 0.1 + 0.8 * year / 59
    rates = {
        "riser": 2 * 10 ** (year / 59),
        "rare riser": 0.05 * 30 ** (year / 59),
        "faller": 20 / 10 ** (year / 59),
        "$steady^$": np.full(600, 5),
        "newsy": np.where(news, 20, 2),
        "in news only": np.where(news, 2 * 10 ** (year / 59), 6),
        "new": 3.0 * (year >= 40),
        "gone": 3.0 * (year < 20),
        "war": np.where(np.isin(year, [10, 11, 30, 31, 50]), 30, 3),
        "one text": np.where(np.arange(600) == 300, 200, 0.05),
        "absent": np.zeros(600),
    }
    words = {word: random.poisson(rate) for word, rate in rates.items()}
    return words | {"both": words["riser"] + words["war"]}, dated(
        1900 + year, 10_000, genre=np.where(news, "news", "_sermon")
    )


@pytest.fixture(scope="module")
def told(story):
    words, documents = story
    design = Design.of(documents, by=("genre", []), permutations=999)
    return analyse(words, design, ["war", "$steady^$", "absent"], {"both": ["riser", "war"]})


def test_trends_are_found_and_ranked_by_size(told):
    table = told[0].table("trends").set_index("token")
    assert table.loc[["riser", "faller", "$steady^$"], "trend"].tolist() == ["rise", "fall", ""]
    assert table.loc["riser", "rank"] < table.loc["rare riser", "rank"]
    assert table.loc["riser", "fold_change"] == pytest.approx(10, rel=0.1)
    assert "“faller” fell from" in said(told[0])


def test_a_shifting_mix_is_flagged_and_adjust_removes_it(story, told):
    table = told[0].table("trends").set_index("token")
    assert table.loc[["newsy", "riser"], "mix"].tolist() == ["genre", ""]
    assert "corpus.adjust" in said(told[0])
    assert "newsy" in told[0].table("mix")["token"].tolist()
    assert not [finding for finding in told[0].findings if finding.headline and "newsy" in finding.text]
    adjusted = analyse(story[0], Design.of(story[1], adjust=["genre"]))[0].table("trends").set_index("token")
    assert table.loc["newsy", "fold_change"] > 3.5
    assert adjusted.loc[["newsy", "riser"], "fold_change"].tolist() == pytest.approx([1, 10], rel=0.15)


def test_new_vanished_and_one_document_words(told):
    assert told[0].table("new_words")[["token", "first_period"]].to_numpy().tolist() == [["new", "1940"]]
    assert told[0].table("vanished_words")[["token", "last_period"]].to_numpy().tolist() == [["gone", "1919"]]
    assert told[0].table("one_document")["top_document"].tolist() == ["text 300"]


def test_only_the_word_whose_slopes_differ_is_said_to(told):
    differences = told[0].table("group_differences")
    assert differences.query("q < 0.05")[["token", "highest_group"]].to_numpy().tolist() == [
        ["in news only", "news"]
    ]


def test_each_term_gets_its_verdict(told):
    verdicts = {term: section.findings[0].verdict for term, section in told[1].items()}
    assert verdicts == {
        "war": "change",
        "$steady^$": "no change",
        "absent": "too little data",
        "both": "change",
    }
    row = told[0].table("trends").set_index("token").loc["war"]
    assert row["shape"] == "episodes"
    assert row["shape_detail"] == "1910–1911, 1930–1931, 1950"
    assert re.findall(r"jumped to [\d,]+ in ([\d–]+)", said(told[1]["war"])) == row["shape_detail"].split(
        ", "
    )
    assert told[0].table("episodes")["token"].tolist() == ["war"]
    members = told[0].table("concepts")
    assert members["share"].sum() == pytest.approx(1)
    assert members.loc[members["change_per_million"].idxmax(), "member"] == "riser"


def test_the_drawn_permutations_are_those_of_the_p_value(told):
    row = told[0].table("trends").set_index("token").loc["$steady^$"]
    data = next(chart.data for chart in told[1]["$steady^$"].charts if chart.name == "textbook")
    bars = data[data["series"] == "slope histogram"]
    beyond = bars.loc[((bars["x"] + bars["x_end"]) / 2).abs() >= abs(row.ols_slope), "y"].sum()
    assert bars["y"].sum() == 999
    assert beyond / 999 == pytest.approx(row.ols_perm_p, abs=0.07)
    draw_all(told[0], told[1]["$steady^$"])


def test_two_periods_support_a_weaker_claim():
    year = np.repeat(np.arange(2), 40)
    section, _ = analyse({"w": np.random.default_rng(0).poisson(1 + 5 * year)}, Design.of(dated(year, 1000)))
    assert section.table("trends")[["test", "verdict"]].to_numpy().tolist() == [["documents only", "changed"]]
    assert "later texts differ from the earlier" in said(section)


@pytest.mark.parametrize(
    ("years", "words", "settings", "reason"),
    [
        ([1, 1, 1], {"w": [1, 2, 3]}, {}, "one period"),
        ([1, 2, 3], {}, {"by": ("kind", [])}, "min_count"),
        ([1, 2, 2], {"w": [1, 50, 90]}, {"by": ("kind", [])}, "3 documents"),
        ([1, 2, 3], {"w": [1, 50, 90]}, {"adjust": ["kind"]}, "no kind has documents"),
    ],
)
def test_too_little_data_is_never_called_no_change(years, words, settings, reason):
    design = Design.of(dated(np.array(years), 100, kind="abc"), permutations=9, **settings)
    section, terms = analyse(words, design, words)
    assert {part.findings[0].verdict for part in (section, *terms.values())} == {"too little data"}
    assert reason in section.findings[0].text
    draw_all(section, *terms.values())


def overview(documents, counts):
    by_period = sparse.csc_array(Groups(documents.period).pool(sparse.csr_array(counts.T)).T)
    repeats = whole_copies(documents, sparse.csc_array(counts))
    return overview_section(documents, by_period, [f"w{n}" for n in range(counts.shape[1])], repeats, [])


def test_overview_finds_eras_and_pitfalls():
    random, year = np.random.default_rng(0), np.repeat(np.arange(30), 4)
    rates = np.full((120, 400), 0.0)
    rates[:, :100], rates[year < 12, :10], rates[year >= 12, 10:20] = 20, 100, 100
    rates[year == 5] /= 12
    counts = random.poisson(rates)
    counts[100, 100:] = 1
    counts[61] = counts[60]
    documents = dated(
        1900 + year, counts.sum(axis=1), genre=year > 15, writer=np.arange(120) % 40, title=range(120)
    )
    section = overview(documents, counts)
    checks, eras = section.table("period_checks"), section.table("eras")
    assert checks.query("thin")["period"].tolist() == ["1905"]
    assert checks.query("many_once_seen")["period"].tolist() == ["1925"]
    assert section.table("duplicates")[["id", "same_as"]].to_numpy().tolist() == [["text 61", "text 60"]]
    assert eras["first_period"].tolist() == ["1900", "1912"]
    assert set(eras["marker_words"][0].split(", ")) == {f"w{n}" for n in range(10)}
    assert {chart.name for chart in section.charts} == {"corpus", "mix-genre", "mix-writer", "eras"}
    assert "The mix of genre shifts" in said(section)
    draw_all(section)


@pytest.mark.parametrize("periods", [1, 2, 40])
def test_a_uniform_corpus_has_no_eras_and_no_cautions(periods):
    counts = np.random.default_rng(0).poisson(20, (periods, 100))
    section = overview(dated(np.arange(periods), counts.sum(axis=1)), counts)
    assert {finding.verdict for finding in section.findings} == {"result"}
    assert "falls into" not in said(section)
    draw_all(section)


def first_findings(words, year, **settings):
    design = Design.of(dated(1900 + year, 10_000), permutations=9, **settings)
    return {term: part.findings[0] for term, part in analyse(words, design, list(words))[1].items()}


def test_a_common_word_that_is_unclear_is_not_said_to_lack_data():
    random, year = np.random.default_rng(0), np.arange(40)
    words = {"bursty": random.poisson(random.gamma(2, 50, 40)), "rare": 1 * (year % 13 == 0)}
    found = first_findings(words, year)
    assert (found["bursty"].verdict, found["rare"].verdict) == ("unclear", "too little data")


def test_a_dated_change_is_named_as_its_course_told_it(story):
    words, documents = story
    for word, section in analyse(words, Design.of(documents), ["new", "gone"])[1].items():
        verb, noun = {"new": ("jumped", "jump"), "gone": ("dropped", "drop")}[word]
        assert re.search(f"{verb} to .* date of the {noun} is", section.findings[0].text)


def test_a_rise_that_is_told_is_not_also_denied():
    random, year = np.random.default_rng(0), np.repeat(np.arange(40), 10)
    finding = first_findings({"late": random.poisson(np.where(year == 39, 20, 1))}, year)["late"]
    assert "changed over time" in finding.text and "jumped" in finding.text
    assert "no lasting rise" not in finding.text


def test_the_copies_of_one_text_do_not_make_a_word_new():
    year = np.concatenate([np.arange(40), np.full(30, 39)])
    words = {"copied": 1 * (year == 39)}
    design = Design.of(dated(1900 + year, 10_000), permutations=9, originals=np.minimum(np.arange(70), 39))
    listed = analyse(words, design)[0].table("new_words")["token"].tolist()
    assert "copied" not in listed
    assert "copied" in analyse(words, Design.of(design.documents))[0].table("new_words")["token"].tolist()


def test_a_term_is_told_of_its_twin_without_accents():
    words = {"détente": np.full(12, 2), "detente": np.full(12, 50)}
    sections = analyse(words, Design.of(dated(1900 + np.arange(12), 10_000), permutations=9), list(words))[1]
    assert "“detente” occurs 600 times, and differs from “détente” only in accents" in said(
        sections["détente"]
    )
    assert "accents" not in said(sections["detente"])


@pytest.mark.parametrize(("twin", "gravity"), [(9, 2), (2, 1)])
def test_a_twin_that_is_nearly_as_common_is_a_grave_caution(twin, gravity):
    words = {"eg": np.full(12, 10), "ég": np.full(12, twin)}
    sections = analyse(words, Design.of(dated(1900 + np.arange(12), 10_000), permutations=9), ["eg"])[1]
    assert [each.gravity for each in sections["eg"].findings if "accents" in each.text] == [gravity]


def test_a_term_in_unspaced_text_is_told_of_the_compounds_that_hide_it():
    words = {"阶级": 2, "资产阶级": 30, "阶级斗争": 20, "art": 2, "party": 50}
    words = {word: np.full(12, count) for word, count in words.items()}
    sections = analyse(words, Design.of(dated(1900 + np.arange(12), 10_000), permutations=9), list(words))[1]
    assert "at least 600 times inside longer words: “资产阶级” and “阶级斗争”" in said(sections["阶级"])
    assert "longer words" not in said(sections["art"]) + said(sections["资产阶级"])
