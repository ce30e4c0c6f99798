"""A word's row is its own, and odd corpora get a status."""

from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy import sparse
from scipy.special import expit

from benchmarks.calibration.scenarios import dated, simulated
from wordtide.errors import UserError
from wordtide.stats.scan import grid
from wordtide.stats.scan.design import Design
from wordtide.stats.scan.scanner import scan
from wordtide.stats.scan.table import trend_table

WORDS = [f"w{number}" for number in range(1200)]


def scanned(counts, design, threads=1):
    counts = sparse.csc_array(counts)
    return scan(WORDS[: counts.shape[1]], counts, design, threads)


@pytest.fixture(scope="module")
def corpus():
    return simulated(np.random.default_rng(0), 30, noise=0.2, genres=True, trends=True, words=1200)


def test_rows_depend_on_neither_threads_nor_other_words(corpus):
    design = corpus.design(permutations=999)
    whole = scanned(corpus.counts, design)["trends"]
    pd.testing.assert_frame_equal(
        scanned(corpus.counts, design, threads=2)["trends"], whole, check_exact=True
    )
    alone = scan(WORDS[700:703], corpus.counts[:, 700:703], design)["trends"]
    pd.testing.assert_frame_equal(alone, whole[700:703].reset_index(drop=True))


def test_a_group_is_analysed_as_a_corpus_of_its_own(corpus):
    counts, documents = corpus.counts[:, :20], corpus.documents
    by_group = scanned(counts, Design.of(documents, by=("genre", [" true"])))["by_group"]
    rows = np.flatnonzero(np.array(documents.metadata["genre"]) == "True")
    own = dated(1800 + documents.period[rows], documents.tokens[rows])
    own = replace(own, id=[documents.id[row] for row in rows])
    assert set(by_group["group"]) == {"True"}
    expected = scanned(counts[rows], Design.of(own))["trends"]
    pd.testing.assert_frame_equal(
        by_group.drop(columns=["group", "mix", "mix_p"]), expected.drop(columns=["mix", "mix_p"])
    )


def test_unknown_and_too_many_groups_are_refused():
    documents = dated(np.arange(100), 10, party=["Whig"] * 100, title=range(100))
    with pytest.raises(UserError, match="Did you mean 'Whig'"):
        Design.of(documents, by=("party", ["Wig"]))
    with pytest.raises(UserError, match="100 values"):
        Design.of(documents, by=("title", []))


def test_documents_with_no_cluster_stand_alone():
    documents = dated(np.arange(5), 10, author=["a", "", "a", "", "b"])
    assert Design.of(documents, cluster="author").clusters.tolist() == [0, 1, 0, 2, 3]


def test_standardised_rates_undo_a_shifting_mix():
    news = np.array([True] * 9 + [False] + [True] + [False] * 9)
    documents = dated(np.repeat([1900, 1950], 10), 10_000, genre=news)
    counts = sparse.csc_array(np.where(news, 10, 1)[:, None])
    row = scanned(counts, Design.of(documents, adjust=["genre"]))["trends"].iloc[0]
    assert [row.raw_early_per_million, row.raw_late_per_million] == pytest.approx([910, 190])
    rates = row[["early_per_million", "late_per_million", "start_per_million", "end_per_million"]]
    assert rates.tolist() == pytest.approx([550] * 4)


def test_a_word_seen_only_at_the_end_of_each_group_has_a_finite_slope():
    documents = dated(np.array([1, 2, 3, 4, 3, 4, 5, 6]), 1000, genre=list("aaaabbbb"))
    row = scanned([[0], [0], [0], [9], [0], [0], [0], [9]], Design.of(documents, adjust=["genre"]))[
        "trends"
    ].iloc[0]
    assert "Firth" in row.status
    assert 1 < row.slope < 5


@pytest.mark.parametrize("seed", range(5))
def test_a_word_that_is_every_token_is_separated_within_groups_too(seed):
    random = np.random.default_rng(seed)
    tokens = random.integers(1, 1000, 200)
    documents = dated(np.arange(200) // 4, tokens, genre=random.integers(0, 40, 200))
    row = scanned(tokens[:, None], Design.of(documents, adjust=["genre"]))["trends"].iloc[0]
    assert "Firth" in row.status
    assert abs(row.slope) < 0.05


def test_counts_beyond_32_bits():
    years = np.arange(1800, 2000)
    tokens = np.geomspace(1e8, 3e11, 200).astype(np.int64)
    counts = np.round(tokens / (1 + np.exp(3 - 0.002 * (years - 1900)))).astype(np.int64)
    row = scanned(counts[:, None], Design.of(dated(years, tokens)))["trends"].iloc[0]
    assert (row["count"], row.slope, row["shape"]) == (counts.sum(), pytest.approx(0.002), "rise")
    assert row.p < 1e-4


def test_thousands_of_periods():
    random, days = np.random.default_rng(0), np.arange(4000)
    rates = np.column_stack([np.where(days < 3000, 1, 10), np.ones(4000), days == 3999, np.full(4000, 0.005)])
    table = scanned(random.poisson(rates * 5), Design.of(dated(days, 1000), permutations=99))["trends"]
    table = trend_table(table).sort_values("token", ignore_index=True)
    assert table["shape"][:2].tolist() == ["step", "flat"]
    assert table["shape_year"][0] == pytest.approx(3000, abs=32)
    assert table["ols_perm_p"][0] == 0.01
    assert np.isfinite(table["slope"]).all()


@pytest.mark.parametrize("adjust", [[], ["genre"]])
def test_the_coarse_grid_gives_the_figures_of_the_periods_themselves(adjust, monkeypatch):
    random = np.random.default_rng(0)
    days = np.sort(random.integers(0, 1500, 2000))
    time, tokens = days / days.max(), random.integers(100, 5000, 2000)
    documents = dated(days, tokens, genre=random.binomial(2, time), author=random.integers(0, 50, 2000))
    slopes = np.array([0, 1, -5, 15, 19.7, -20, 21, 60, -400])
    shares = [top * expit(np.outer(time - 0.4, slopes)) for top in (0.001, 1)]
    counts = np.column_stack([random.binomial(tokens[:, None], np.hstack(shares)), time == 1])

    def analysed():
        design = Design.of(documents, cluster="author", adjust=adjust, permutations=1)
        return len(design.grids.coarse.time), scanned(counts, design)["trends"]

    few, coarse = analysed()
    monkeypatch.setattr(grid, "PANELS", 1000)
    many, exact = analysed()
    assert few < many / 3
    pd.testing.assert_frame_equal(coarse, exact, rtol=1e-8, atol=0)


documents = st.lists(
    st.tuples(st.integers(0, 14), st.integers(1, 5), st.integers(0, 5), st.sampled_from(["a", "b", "c", ""])),
    min_size=1,
    max_size=40,
)


@given(documents, st.booleans(), st.booleans())
def test_every_missing_figure_has_a_status(rows, cluster, adjust):
    years, tokens, counts, kind = map(np.array, zip(*rows, strict=True))
    design = Design.of(
        dated(years, tokens, kind=kind),
        cluster="kind" if cluster else None,
        adjust=["kind"] * adjust,
        permutations=9,
    )
    table = scanned(np.column_stack([np.minimum(counts, tokens), 0 * tokens, tokens]), design)["trends"]
    figures = table.select_dtypes("number").drop(columns=["shape_year", "shape_year_low", "shape_year_high"])
    assert not np.isinf(figures).any(axis=None)
    assert (table["status"][figures.isna().any(axis=1)] != "ok").all()
    assert table["p"].dropna().between(0, 1).all()
    assert table["status"][1] == "not seen"


@given(st.integers(0, 1000))
def test_reversing_time_reverses_the_slope_and_keeps_the_cluster_test(seed):
    random, years = np.random.default_rng(seed), np.repeat(np.arange(5), 6)
    counts = random.poisson(3, (30, 2))
    forth, back = (
        scanned(counts, Design.of(dated(y, 100), permutations=1))["trends"] for y in (years, -years)
    )
    assert forth["slope"].to_numpy() == pytest.approx(-back["slope"].to_numpy())
    assert forth["p"].to_numpy() == pytest.approx(back["p"].to_numpy())
