"""Each whole-vocabulary statistic against the library call for one word."""

import itertools

import numpy as np
import pandas as pd
import pytest
import statsmodels.api as sm
from hypothesis import given
from hypothesis import strategies as st
from scipy import sparse, stats
from statsmodels.stats.oneway import anova_generic

from benchmarks.calibration.scenarios import dated, simulated
from wordtide.analyses.trends.overview.eras import neighbour_clusters
from wordtide.stats.fdr import benjamini_hochberg
from wordtide.stats.scan.design import Design
from wordtide.stats.scan.rows import as_sparse
from wordtide.stats.scan.scanner import scan
from wordtide.stats.scan.significance.change import chance_of_gathering
from wordtide.stats.scan.significance.clusters import ClusterTest
from wordtide.stats.scan.significance.periods import PeriodTest, Scatter
from wordtide.stats.scan.significance.steady import SteadyTest
from wordtide.stats.scan.table import group_differences
from wordtide.stats.scan.tally import Tally
from wordtide.stats.scan.textbook.permutation import permutation_p, permuted_slopes
from wordtide.stats.scan.textbook.ranks import rank_trends


def scanned(counts, design):
    counts = sparse.csc_array(counts)
    return scan([f"w{number}" for number in range(counts.shape[1])], counts, design)["trends"]


def one_word(counts, tokens, years):
    return scanned(np.array([counts]).T, Design.of(dated(np.array(years), np.array(tokens)))).iloc[0]


@pytest.fixture(scope="module")
def corpus():
    return simulated(np.random.default_rng(0), 25, noise=0.3, trends=True, words=40)


@pytest.fixture(scope="module")
def rows(corpus):
    """Each word's row, with its counts by period and the design."""
    design = corpus.design()
    by_period = Tally.of(corpus.counts, design).by_period
    table = scanned(corpus.counts, design)
    return [(row, counts, design) for row, counts in zip(table.itertuples(), by_period, strict=True)]


def test_least_squares_equals_scipy(rows):
    for row, counts, design in rows:
        line = stats.linregress(design.years, counts / design.tokens)
        expected = line.slope, line.intercept, line.rvalue**2, line.pvalue
        assert (row.ols_slope, row.ols_intercept, row.ols_r2, row.ols_p) == pytest.approx(expected, 1e-8, 0)


def test_logistic_line_equals_statsmodels(rows):
    for row, counts, design in rows:
        x = sm.add_constant(design.years - row.centre_year)
        fit = sm.GLM(np.column_stack([counts, design.tokens - counts]), x, sm.families.Binomial()).fit(
            tol=1e-12
        )
        assert (row.centre_log_odds, row.slope) == pytest.approx(fit.params, rel=1e-8)
        ends = 1e6 * fit.predict(x[[0, -1]])
        assert (row.start_per_million, row.end_per_million) == pytest.approx(ends)
        assert row.fold_change == pytest.approx(ends[1] / ends[0])


def test_theil_sen_and_mann_kendall_equal_scipy(rows):
    for row, counts, design in rows:
        rates = counts / design.tokens
        assert row.theil_sen_slope == pytest.approx(stats.theilslopes(rates, design.years).slope, 1e-9, 0)
        z = stats.norm.isf(stats.kendalltau(design.years, rates, method="asymptotic").pvalue / 2)
        s = abs(row.mann_kendall_s)
        assert row.mann_kendall_p == pytest.approx(2 * stats.norm.sf(z * (s - 1) / s) if s else 1)


@given(st.lists(st.integers(0, 3), min_size=2, max_size=12))
def test_rank_statistics_with_ties_equal_their_definitions(values):
    years = np.arange(len(values)) ** 1.5
    pairs = [(values[j] - values[i]) / (years[j] - years[i]) for j in range(len(values)) for i in range(j)]
    result = rank_trends(np.array([values], dtype=float), years)
    assert result["theil_sen_slope"][0] == pytest.approx(np.median(pairs))
    assert result["mann_kendall_s"][0] == np.sign(pairs).sum()


def test_published_mann_kendall_figures():
    p = rank_trends(np.array([[1.0, 2, 3, 4, 5], [1, 1, 1, 1, 2]]), np.arange(5.0))["mann_kendall_p"]
    assert p == pytest.approx([0.027486, 0.288844], abs=1e-6)


@pytest.mark.parametrize("counts", [[1, 5, 2, 8, 7, 12], [0, 0, 0, 0, 0, 3], [4, 4, 0, 0, 4, 0]])
def test_permutation_p_is_near_the_exact_one(counts):
    years = np.array([1900, 1901, 1903, 1904, 1910, 1911])
    slopes = np.abs(np.array(list(itertools.permutations(counts))) @ (years - years.mean()))
    p = one_word(counts, 1000, years).ols_perm_p
    assert p == pytest.approx(np.mean(slopes >= slopes[0] - 1e-9), abs=0.012)
    assert p * 10_000 == pytest.approx(round(p * 10_000))


@pytest.mark.parametrize("periods", [30, 3000])
def test_permutation_p_counts_the_permuted_slopes_of_rare_and_frequent_words(periods):
    years = np.arange(float(periods))
    rates = np.random.default_rng(0).poisson(np.geomspace(2 / periods, 50, 20), (periods, 20)).T / 1000
    observed = np.abs(np.polyfit(years, rates.T, 1)[0])
    reached = np.abs(permuted_slopes(rates, years, 2999, seed=0)) >= observed[:, None] * (1 - 1e-5) - 1e-15
    p = permutation_p(as_sparse(rates), years, 2999, seed=0)
    assert p * 3000 == pytest.approx(reached.sum(axis=1) + 1, abs=1.5)


def test_firth_estimate_equals_brglm2():
    row = one_word([0, 0, 20, 20], 20, [1, 2, 3, 4])
    assert row.slope == pytest.approx(7.41763, abs=1e-5)
    assert row.centre_log_odds - row.slope * row.centre_year == pytest.approx(-18.54407, abs=1e-4)
    assert "Firth" in row.status


@given(st.lists(st.integers(0, 10_000), min_size=3, max_size=30).filter(lambda counts: any(counts[1:-1])))
def test_logistic_fit_solves_its_score_equations(counts):
    years = np.arange(len(counts)) ** 2
    row = one_word(counts, 10**6, years)
    fitted = 10**6 * stats.logistic.cdf(row.centre_log_odds + row.slope * (years - row.centre_year))
    assert (fitted.sum(), fitted @ years) == pytest.approx((sum(counts), np.dot(counts, years)))


def test_adjusted_slopes_equal_a_regression_with_group_effects():
    corpus = simulated(np.random.default_rng(1), 20, genres=True, trends=True, words=10)
    documents, table = corpus.documents, scanned(corpus.counts, corpus.design())
    x = np.column_stack([documents.period, pd.get_dummies(documents.metadata["genre"])]).astype(float)
    for counts, slope in zip(corpus.counts.toarray().T, table["slope"], strict=True):
        fit = sm.GLM(np.column_stack([counts, documents.tokens - counts]), x, sm.families.Binomial()).fit()
        assert slope == pytest.approx(fit.params[0], rel=0.01, abs=1e-5)


def test_cluster_test_equals_its_definition():
    corpus = simulated(np.random.default_rng(2), 8, genres=True, words=5)
    design = corpus.design()
    tally = Tally.of(corpus.counts, design)
    z = ClusterTest(design).z(tally)
    frame = pd.DataFrame({**corpus.documents.metadata, "n": corpus.documents.tokens})

    def mean_in_genre(values):
        return pd.Series(values).groupby(frame.genre).transform("sum") / frame.groupby("genre").n.transform(
            "sum"
        )

    date = corpus.documents.period - mean_in_genre(corpus.documents.period * frame.n)
    for word, counts in enumerate(corpus.counts.toarray().T):
        votes = (date * (counts - frame.n * mean_in_genre(counts))).groupby(frame.author).sum()
        assert z[word] == pytest.approx(votes.sum() / np.sqrt((votes**2).sum()))


def test_interval_is_near_a_jackknife_that_refits():
    random, years = np.random.default_rng(3), np.arange(12)
    counts = random.poisson(300 * np.exp(0.1 * years + random.normal(0, 0.2, 12)))
    cells, x = np.column_stack([counts, 10**6 - counts]), sm.add_constant(years)
    slopes = [sm.GLM(cells[years != y], x[years != y], sm.families.Binomial()).fit().params[1] for y in years]
    row = one_word(counts, 10**6, years)
    assert row.slope_high - row.slope == pytest.approx(
        stats.t.isf(0.025, 11) * np.sqrt(11 * np.var(slopes)), 0.03
    )


def test_without_reference_words_the_period_test_is_a_t_test_of_cube_roots():
    years, counts = np.array([0, 1, 3, 4, 7]), np.array([100, 160, 150, 260, 300])
    design = Design.of(dated(years, 10**6))
    tail = PeriodTest(design).tail(Tally.of(sparse.csc_array(counts[:, None]), design), np.ones(1))
    assert 2 * tail[0] == pytest.approx(stats.linregress(years, np.cbrt(counts)).pvalue)


@pytest.mark.parametrize("prior_df", [3, 8])
def test_the_prior_of_the_variances_is_recovered(prior_df):
    random, sampling = np.random.default_rng(0), np.geomspace(1e-4, 1e-1, 20_000)
    true = (sampling + 0.01) * prior_df / random.chisquare(prior_df, len(sampling))
    scatter = Scatter(sampling, true * random.chisquare(6, len(sampling)) / 6, df=6)
    assert scatter.df == pytest.approx(prior_df, rel=0.1)
    assert scatter.expected(sampling[5000::5000]) == pytest.approx(sampling[5000::5000] + 0.01, rel=0.1)


def test_steady_words_are_those_whose_robust_intervals_in_statsmodels_are_narrow():
    random, years = np.random.default_rng(0), np.repeat(np.arange(5), 50)
    rates = np.geomspace(5, 100, 40) * random.uniform(0.9, 1.1, (5, 40))[years]
    counts, design = (
        random.poisson(rates * random.gamma(4, 1 / 4, rates.shape)),
        Design.of(dated(years, 1000)),
    )
    steady = SteadyTest(design).is_steady(Tally.of(sparse.csc_array(counts), design))
    pairs = [np.eye(5)[j] - np.eye(5)[k] for j in range(5) for k in range(j)]
    fits = (sm.GLM(word, np.eye(5)[years], sm.families.Poisson()).fit(cov_type="HC0") for word in counts.T)
    reach = np.array([np.abs(fit.t_test(np.array(pairs)).conf_int()).max() for fit in fits]) / np.log(1.5)
    assert 5 < steady.sum() < 35
    assert steady[reach < 0.95].all()
    assert not steady[reach > 1].any()


def test_group_differences_equal_welchs_anova():
    slopes, errors, df = np.array([0.1, 0.3, -0.05]), np.array([0.05, 0.1, 0.08]), np.array([11.0, 39, 7])
    columns = {"group": list("abc"), "slope": slopes, "slope_se": errors, "slope_df": df}
    row = group_differences(pd.DataFrame({"token": "w", "count": 99, "status": "ok", **columns})).iloc[0]
    assert row.p == pytest.approx(anova_generic(slopes, errors**2 * (df + 1), df + 1).pvalue)
    assert (row.lowest_group, row.highest_group) == ("c", "b")


@given(st.lists(st.floats(0, 1), min_size=1, max_size=30))
def test_q_equals_scipy_and_ignores_missing_tests(p):
    q = benjamini_hochberg([np.nan, *p])
    assert np.isnan(q[0])
    assert q[1:] == pytest.approx(stats.false_discovery_control(p))


@given(st.lists(st.integers(0, 512), min_size=4, max_size=4), st.booleans())
def test_chance_of_gathering_is_scipys_hypergeometric_tail(numbers, few_are_keen):
    here, fewer, more, every = np.sort(numbers)[:, None] + [[0], [0], [0], [1 - max(numbers) // 512]]
    places, keen = (more, fewer) if few_are_keen else (fewer, more)
    expected = stats.hypergeom.sf(here - 1, every, places, keen)
    assert chance_of_gathering(here, every, places, keen) == pytest.approx(expected, rel=1e-9, abs=0)


def test_neighbour_clustering_follows_its_definition():
    values = np.random.default_rng(4).normal(size=15).cumsum()
    clusters, height = [[index] for index in range(15)], 0
    for merge in neighbour_clusters(values[:, None]):
        deviations = [np.std(values[a + b], ddof=1) for a, b in itertools.pairwise(clusters)]
        best, height = np.argmin(deviations), height + min(deviations)
        assert (merge.split, merge.height) == (clusters[best + 1][0], pytest.approx(height))
        clusters[best : best + 2] = [clusters[best] + clusters[best + 1]]
    assert len(clusters) == 1
