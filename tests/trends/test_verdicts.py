"""Each verdict is given where it is true, and nowhere else."""

from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
from scipy import sparse

from benchmarks.calibration import measures
from benchmarks.calibration.scenarios import Corpus, bursty_counts, dated, simulated
from wordtide.stats.scan.design import Design
from wordtide.stats.scan.scanner import scan
from wordtide.stats.scan.significance.mix import mixes
from wordtide.stats.scan.table import group_table, trend_table


def corpus_of(courses, each=40, tokens=2000, **metadata):
    """A word for each course of rates per million, and then 100 constant ones."""
    courses = np.column_stack([*courses, *[np.full(len(courses[0]), 300)] * 100])
    documents = dated(np.repeat(1900 + np.arange(len(courses)), each), tokens, **metadata)
    counts = bursty_counts(np.random.default_rng(0), documents.tokens, courses[documents.period] / 1e6, 1)
    return Corpus.of(documents, counts)


def test_each_course_gets_its_verdict():
    time = np.arange(23)
    courses = {
        "rise": 300 * 1.08**time,
        "fall": 2000 / 1.08**time,
        "changed": np.interp(time, [3, 6, 22], [0, 4400, 270]),
        "steady": np.full(23, 5000),
        "unclear": np.full(23, 30),
    }
    assert measures.table(corpus_of(list(courses.values())))["verdict"][:5].tolist() == list(courses)


@pytest.mark.parametrize("at", [5, 20, 33])
def test_a_peak_is_no_lasting_trend_wherever_it_lies(at):
    course = 300 + 3000 * np.exp(-0.5 * ((np.arange(40) - at) / 2) ** 2)
    row = measures.table(corpus_of([course])).iloc[0]
    assert (row.verdict, row.slope_low <= 0 <= row.slope_high) == ("changed", True)


def test_two_periods_show_only_a_difference():
    table = measures.table(corpus_of([[300, 3000]], each=100))
    assert table["verdict"].iloc[0] == "changed"
    assert table["p"].isna().all()
    assert set(table["verdict"][1:]) <= {"unclear", "steady"}
    assert "only a difference" in table["status"].iloc[0]


def test_a_few_sources_that_alone_use_a_word_show_a_change():
    counts = np.where((np.arange(48) >= 17) & (np.arange(48) < 25), 30, 0)
    row = measures.table(Corpus.of(dated(np.arange(48), 5000), counts[:, None])).iloc[0]
    assert row.verdict == "changed"


def test_the_interval_leaves_out_zero_just_where_there_is_a_trend():
    table = measures.table(simulated(np.random.default_rng(0), 8, noise=0.3, trends=True, words=300)).dropna(
        subset="p"
    )
    assert ((table["slope_low"] * table["slope_high"] > 0) == (table["p"] < 0.05)).all()


def test_a_trend_that_the_genres_explain_is_mix_and_keeps_its_own_p():
    random, period = np.random.default_rng(0), np.repeat(np.arange(20), 40)
    news = random.random(800) < 0.1 + 0.8 * period / 19
    rates = np.column_stack([np.where(news, 3000, 500), 500 * 1.1**period, np.full((800, 50), 500)]) / 1e6
    counts = bursty_counts(random, np.full(800, 2000), rates, 1)
    recorded, unrecorded = (
        measures.table(Corpus.of(dated(period, 2000, **metadata), counts))
        for metadata in ({"genre": news}, {})
    )
    assert recorded[["verdict", "mix"]][:2].values.tolist() == [["mix", "genre"], ["rise", ""]]
    assert recorded[["p", "slope"]].equals(unrecorded[["p", "slope"]])


def test_a_mix_that_works_against_a_trend_is_never_blamed_for_it():
    random, period = np.random.default_rng(0), np.repeat(np.arange(30), 4)
    news = period + random.normal(0, 2, 120) > 15
    rates = (np.where(news, 200, 300) * 1.06**period)[:, None] * np.ones(200) / 1e6
    counts = bursty_counts(random, np.full(120, 4000), rates, 3)
    recorded, unrecorded = (
        measures.table(Corpus.of(dated(period, 4000, **metadata), counts))["verdict"]
        for metadata in ({"genre": news}, {})
    )
    assert (unrecorded == "rise").sum() > 20
    assert (recorded == "mix").sum() < 0.05 * (unrecorded == "rise").sum()


def test_columns_that_restate_the_date_are_no_mix():
    random, years = np.random.default_rng(0), np.repeat(np.arange(1900, 1940), 20)
    born = (years - random.integers(20, 70, 800)) // 5 * 5
    late = random.random(800) < (years - 1900) / 40
    columns = {
        "b": born,
        "Geburt": [f"c. {year}" for year in born],
        "volume": [f"vol. {number}" for number in (years - 1900) // 14],
        "period": np.where(years < 1920, "early", "late"),
        "writer": (years + random.integers(0, 15, 800)).astype(str).astype(object) + "x",
        "genre": late + 1,
        "periodical": np.where(late, "Times", "Post"),
        "birth_place": np.where(late, "Leeds", "York"),
    }
    assert list(mixes(Design.of(dated(years, 100, **columns)))) == ["genre", "periodical", "birth_place"]


def test_a_group_that_is_one_cluster_is_tested_by_its_documents():
    corpus = corpus_of([300 * 1.15 ** np.arange(20)], each=20, tokens=20_000, country=list("abcd") * 100)
    design = replace(corpus, cluster="country").design(by=("country", []))
    rows = group_table(scan(["w"], corpus.counts[:, :1], design)["by_group"])
    assert set(rows["test"]) == {"periods and documents"}
    assert set(rows["verdict"]) == {"rise"}


def test_too_few_clusters_are_no_test():
    corpus = corpus_of([300 * 1.15 ** np.arange(20)], each=2, author=list("ab") * 20)
    row = measures.table(replace(corpus, cluster="author")).iloc[0]
    assert (row.verdict, "too few documents or clusters for a test" in row.status) == ("unclear", True)


def test_copies_add_nothing_to_any_test():
    once = corpus_of([300 * 1.1 ** np.arange(12)], each=5)
    rows = np.arange(180) // 3
    documents = dated(1900 + once.documents.period[rows], 2000)
    thrice = Corpus(documents, once.counts[rows], once.reference[rows], originals=3 * rows)
    tests = ["verdict", "p", "change_p"]
    pd.testing.assert_frame_equal(measures.table(thrice)[tests], measures.table(once)[tests])


def test_a_passage_on_all_late_documents_is_counted_but_makes_no_trend():
    corpus = corpus_of([np.full(20, 300)])
    licence = sparse.csc_array(5 * (corpus.documents.period >= 10)[:, None])
    counts = corpus.counts[:, :1] + licence
    told, untold = (
        trend_table(scan(["w"], counts, corpus.design(repeated=repeated), repeats=repeats)["trends"]).iloc[0]
        for repeats, repeated in ((licence, licence.sum(axis=1)), (None, None))
    )
    assert (told["count"], told.q > 0.05, told.change_q > 0.05) == (untold["count"], True, True)
    assert untold.verdict == "rise"
