"""Steps at a date and gaps between groups, against libraries and simulations with a known answer."""

from functools import partial

import numpy as np
import pytest
import statsmodels.api as sm
from scipy import sparse

from benchmarks.calibration import contrasts
from benchmarks.calibration.scenarios import Corpus, bursty_counts, dated, simulated
from wordtide.stats.scan.contrasts import steps
from wordtide.stats.scan.contrasts.distance import distance_curve
from wordtide.stats.scan.contrasts.groups import group_contrast, matched


def assembly(years=40, members=60):
    """Every member speaks every year. There are no words yet."""
    documents = dated(np.repeat(1900 + np.arange(years), members), 5000, member=list(range(members)) * years)
    return Corpus.of(documents, sparse.csc_array((years * members, 0)), cluster="member")


def with_rates(corpus, rates, seed=0):
    counts = bursty_counts(np.random.default_rng(seed), corpus.documents.tokens, rates / 1e6, 1)
    return Corpus.of(corpus.documents, counts, cluster=corpus.cluster)


def test_under_one_kind_of_noise_the_step_is_that_of_generalised_least_squares(monkeypatch):
    monkeypatch.setattr(steps, "NOISES", [(0.6, 1.0)])
    years, counts = (
        np.arange(30),
        np.random.default_rng(0).poisson(np.geomspace(300, 900, 30) * ([1] * 20 + [2] * 10)),
    )
    row = contrasts.event(Corpus.of(dated(years, 10**6), counts[:, None]), 20).iloc[0]
    model = np.column_stack([np.ones(30), years, years >= 20])
    log_odds = np.log((counts + 0.5) / (10**6 - counts + 0.5))
    fit = sm.GLS(log_odds, model, sigma=0.6 ** np.abs(years[:, None] - years)).fit()
    assert np.log([row.fold, row.high]) == pytest.approx([fit.params[2], fit.conf_int()[2, 1]])
    assert (row.before_per_million, row.after_per_million) == pytest.approx(
        (counts[:20].mean(), counts[20:].mean())
    )
    assert row.placebo_p == 1 / 29


def test_a_steady_trend_with_correlated_noise_is_no_event():
    words, runs, covered = contrasts.mean_of(partial(contrasts.no_event, words=300), 10)
    assert (words <= 0.08, runs <= 0.1, covered >= 0.92) == (True, True, True)


def test_a_step_is_found_and_one_long_burst_is_not():
    corpus = assembly()
    after = contrasts.years_of(corpus) >= 1939
    rates = np.column_stack([np.where(after, 900, 100), np.full((len(after), 50), 100)])
    counts = with_rates(corpus, rates).counts.tolil()
    counts[len(after) - 1, 1] = 500
    table = contrasts.event(Corpus.of(corpus.documents, counts), 1939)
    assert (table["q"] < 0.05).tolist() == [True] + [False] * 50


@pytest.mark.parametrize("uses", [10, 50])
def test_a_word_that_appears_or_vanishes_at_the_date_has_stepped(uses):
    years = np.repeat(np.arange(40), 2)
    means = np.column_stack([uses * (years >= 20), uses * (years < 20), np.full((80, 200), 8)])
    table = contrasts.event(Corpus.of(dated(years, 5000), np.random.default_rng(0).poisson(means)), 20)
    assert (table["q"] < 0.05).tolist() == [True, True] + [False] * 200


def test_too_few_dates_give_rates_but_no_test():
    row = contrasts.event(Corpus.of(dated(np.arange(3), 1000), np.array([[10], [20], [90]])), 2).iloc[0]
    assert (row.before_per_million, row.after_per_million, np.isnan(row.p)) == (15_000, 90_000, True)


def test_the_gap_is_that_of_a_poisson_regression_with_a_level_for_each_period():
    corpus = assembly(years=8)
    years, ours = contrasts.years_of(corpus) - 1900, np.arange(480) % 60 < 25
    corpus = with_rates(corpus, (2000 * 1.3**years * np.where(ours, 3 * 0.9**years, 1))[:, None])
    row = contrasts.in_order(group_contrast, corpus, np.where(ours, 1, -1)).iloc[0]

    def fit(*columns):
        model = sm.GLM(
            corpus.counts.toarray(),
            np.column_stack([np.eye(8)[years.astype(int)], *columns]),
            sm.families.Poisson(),
        )
        return model.fit(cov_type="cluster", cov_kwds={"groups": np.arange(480) % 60})

    level, sloped = fit(ours), fit(ours, ours * years)
    assert np.log(2) * np.array([row.log_ratio, row.gap_slope]) == pytest.approx(
        [level.params[-1], sloped.params[-1]], 1e-3
    )
    assert np.log(2) * (row.high - row.log_ratio) == pytest.approx(2 * level.bse[-1], rel=0.15)


def test_random_teams_do_not_differ_though_keyness_says_so():
    corpus = simulated(np.random.default_rng(0), 10, noise=0.3, trends=True, words=300)
    words, runs, gaps, gap_runs, _, keyness_runs, covered = contrasts.mean_of(
        partial(contrasts.no_difference, corpus), 10
    )
    assert (max(words, gaps) <= 0.08, max(runs, gap_runs) <= 0.1, covered >= 0.92, keyness_runs) == (
        True,
        True,
        True,
        1,
    )


@pytest.mark.parametrize("blur", [0, 10])
def test_groups_that_merely_write_at_different_dates_do_not_differ(blur):
    corpus = simulated(np.random.default_rng(0), 40, noise=0.3, trends=True, words=300)
    years = contrasts.years_of(corpus) + np.random.default_rng(1).uniform(0, blur, len(corpus.documents.id))
    side = np.where(years > 1825, 1, -1)
    assert not (contrasts.in_order(group_contrast, corpus, side)["q"] < 0.05).any()
    assert (contrasts.keyness(corpus, side) < 0.001).mean() > 0.3


def test_groups_that_take_turns_are_compared_across_each_change():
    years = np.arange(240)
    side, documents = np.where(years // 6 % 2, 1, -1), dated(years, 50_000, office=years // 6)
    rates = np.column_stack([np.where(side > 0, 4000, 400), 100 * 1.02**years])
    corpus = with_rates(Corpus.of(documents, sparse.csc_array((240, 0)), cluster="office"), rates)
    assert matched(corpus.design(), side).by_turns
    assert (contrasts.in_order(group_contrast, corpus, side)["q"] < 0.05).tolist() == [True, False]


def test_the_distance_is_unbiased_in_small_samples_and_follows_a_closing_gap():
    corpus = assembly(years=16)
    side, time = np.where(np.arange(960) % 60 < 10, 1, -1), (contrasts.years_of(corpus) - 1900) / 15
    gap = 0.5 * np.clip(1 - 2 * time, 0, 1)[:, None] * np.resize([1, -1], 200)
    corpus = with_rates(corpus, 500 * (1 + gap * (side > 0)[:, None]))
    curve = distance_curve(corpus.counts, corpus.design(), side)
    truth = (0.5 * np.clip(1 - 2 * (curve["year"] - 1900) / 15, 0, 1)) ** 2
    assert ((curve["low"] <= truth) & (truth <= curve["high"])).mean() >= 0.85
    assert curve["distance"][8:].mean() == pytest.approx(0, abs=0.01)
    assert curve["low"][0] > 0.1


def test_a_gap_s_line_is_not_read_at_dates_that_lack_the_word():
    corpus = assembly(years=30, members=20)
    years, ours = contrasts.years_of(corpus) - 1900, np.arange(600) % 20 < 10
    rates = 20_000 * (years >= 20) * np.where(ours, 2 ** (1 + (years - 20) / 4), 1)
    corpus = Corpus.of(corpus.documents, sparse.csc_array(rates[:, None] // 200), cluster="member")
    row = contrasts.in_order(group_contrast, corpus, np.where(ours, 1, -1)).iloc[0]
    assert [row.gap_start, row.gap_end] == pytest.approx([1.25, 3.25], abs=0.3)
