"""A set's findings do not gainsay each other or their figure."""

import re

import numpy as np
import pandas as pd
import pytest
import statsmodels.api as sm
from scipy import optimize, stats
from scipy.special import expit

from wordtide.analyses.variants.fits.departures import parted_at_a_break
from wordtide.stats.curves.counts import FormCounts

YEARS = np.arange(1800, 2000, 10)


def draw(share, tokens, seed=0):
    new = np.random.default_rng(seed).binomial(tokens, share)
    return {"old": tokens - new, "new": new}


def said(section):
    return " ".join(finding.text for finding in section.findings)


def test_a_form_with_an_s_curve_is_not_said_to_have_none(analyse):
    rise = expit(0.08 * (YEARS - 1900))
    peak = 0.1 + 0.5 * np.exp(-(((YEARS - 1900) / 25) ** 2))
    first = 0.7 - 0.6 * rise
    shares = np.column_stack([first, (1 - first) * peak, (1 - first) * (1 - peak)])
    counts = np.random.default_rng(0).multinomial(1000, shares)
    findings = analyse(YEARS, dict(zip("abc", counts.T, strict=True))).findings
    assert "show an S-curve" in next(f.text for f in findings if "share of “a” among" in f.text)
    (excuse,) = [f.text for f in findings if "not logistic" in f.text]
    assert "“b”" in excuse and "“a”" not in excuse


def test_a_context_with_a_floor_has_its_rate_tested_within_it(analyse):
    years = np.tile(YEARS, 2)
    share = np.repeat([0, 0.5], 20) + np.repeat([1, 0.5], 20) * expit(0.08 * (years - 1900))
    section = analyse(years, draw(share, 1000), context=np.repeat(["plain", "raised"], 20))
    assert "agree with a constant rate" in said(section) and "has its own floor" in said(section)


def test_an_s_curve_is_not_shown_where_a_plain_curve_fits_as_well(analyse):
    texts = [said(analyse(YEARS, draw(expit(0.017 * (YEARS - 1895)), 60, seed))) for seed in range(6)]
    rivalled = [text for text in texts if "fits about as well" in text]
    assert any("An S-curve fits" in text for text in rivalled)
    assert not any("show an S-curve" in text for text in rivalled)


def test_a_change_that_pauses_midway_is_not_given_the_narrow_midpoint_of_an_s_curve(analyse):
    time, writer = np.repeat(np.arange(1900, 1960), 20), np.tile(np.arange(20), 60)

    def said(years):
        new = np.random.default_rng(0).binomial(20, 1 / (1 + np.exp(-0.2 * years)))
        return analyse(time, {"old": 20 - new, "new": new}, cluster=writer).findings[0].text

    assert re.search(r"one half in [\d.]+ \(95% CI 1929\.\d–1930\.\d\)", said(time - 1930))
    paused = said(time - time.clip(1925, 1935))
    first, last = map(
        int, re.search(r"halfway mark of its rise at some point within (\d+)–(\d+)", paused).groups()
    )
    assert 1923 <= first <= 1928 and 1932 <= last <= 1937 and "CI" not in paused


def test_no_ceiling_is_named_that_the_quoted_share_lies_above(analyse_table, real_table):
    section = analyse_table(
        real_table("dative.csv"), time="LengthOfRecipient", outcome="RealizationOfRecipient"
    )
    assert "to 87% at" in section.findings[0].text and "ceiling" not in section.findings[0].text
    # The S stops at 79%, so its halfway and its speed are not those of the way from 12% to 87%.
    assert (
        "of the way" not in section.findings[0].text
        and "halfway mark of its rise" in section.findings[0].text
    )


def test_a_late_drop_that_has_stopped_is_not_said_to_go_on(analyse):
    years = np.arange(1800, 2000, 5)
    denied = unsettled = 0
    for seed in range(8):
        noise = np.random.default_rng(seed).normal(0, 0.6, 40)
        share = expit(np.where(years < 1985, 1.8, -0.6) + noise)
        text = analyse(years, draw(share, 100, seed), cluster=np.arange(40)).findings[0].text
        denied += "without its levelling off" in text
        unsettled += "do not settle whether the change has levelled off" in text
    assert unsettled and not denied


def test_halfway_to_a_level_that_no_data_reach_is_not_dated(analyse):
    text = said(analyse(YEARS, draw(0.3 + 0.7 * expit(0.08 * (YEARS - 1980)), 3000)))
    assert "without its levelling off" in text and "halfway" not in text


def test_a_rise_that_slows_from_the_start_is_not_called_plainly_exponential(analyse):
    text = said(analyse(YEARS, draw(1 - 0.9 * np.exp(-0.012 * (YEARS - YEARS[0])), 40)))
    assert "exponential in the other side's share fits" in text


def test_a_jump_off_the_curve_is_admitted_though_there_are_clusters(analyse):
    years = np.repeat(np.arange(1950, 2010), 10)
    share = expit(0.2 * (years - 1980))
    plain, jumpy = (
        said(analyse(years, draw(shares, 15), cluster=np.arange(600) % 100))
        for shares in (share, np.where(years == 1974, 0.5, share))
    )
    assert "an S-curve, though periods stray" in jumpy and "stray" not in plain


def test_shares_picked_for_being_extreme_are_called_so(analyse):
    assert "Taking the span by fifths, its extremes are" in said(analyse(YEARS, draw(np.full(20, 0.4), 15)))


def test_a_large_period_far_from_the_quoted_shares_is_quoted(analyse):
    years = np.repeat(YEARS, 8)
    counts = draw(expit(0.03 * (years - 2000)), 5)
    plain = analyse(years, counts, cluster=np.arange(160))
    counts["new"][years.tolist().index(1960)] = 600
    text = analyse(years, counts, cluster=np.arange(160)).findings[0].text
    new, old = (counts[form][years == 1960].sum() for form in ("new", "old"))
    most = (600 + counts["old"][years.tolist().index(1960)]) / (new + old)
    assert (
        f"as high as {new / (new + old):.0%} in 1960, where one cluster has {most:.0%} of the hits." in text
    )
    assert "As counted" not in said(plain)


def test_a_spike_that_has_ended_is_not_left_to_pass_for_the_last_share(analyse):
    years = np.arange(1900, 2000)
    share = np.where((years >= 1988) & (years < 1994), 0.6, 0.025 + 0.15 * (years > 1960))
    counts = {"old": (40 - 40 * share).round(), "new": (40 * share).round()}
    text = analyse(years, counts, cluster=(years - 2) // 6).findings[0].text
    spike, rest = (counts["new"][at].mean() / 40 for at in (share == 0.6, years >= 1994))
    assert (
        f"as high as {spike:.0%} in 1988–1993, where one cluster has 100% of the hits, and is then {rest:.0%}"
        in text
    )


@pytest.mark.parametrize("seed", range(6))
def test_the_extremes_are_those_of_the_shares_as_counted(analyse, seed):
    rng, years = np.random.default_rng(seed), np.arange(1900, 2000)
    tokens = np.where(rng.random(100) < 0.1, 600, 15)  # a few large sources, which the tests weigh down
    counts = draw(rng.beta(2, 2, 100), tokens, seed)
    text = analyse(years, counts, cluster=np.arange(100)).findings[0].text
    fifths = counts["new"].reshape(5, 20).sum(axis=1) / tokens.reshape(5, 20).sum(axis=1)
    told = re.search(r"extremes are (\d+)% in \S+ and (\d+)%", text).groups()
    assert sorted(map(int, told)) == [round(100 * fifths.min()), round(100 * fifths.max())]


def test_what_follows_a_spike_is_not_pooled_across_a_break(analyse):
    years = np.arange(1900, 2000)
    share = np.select(
        [years >= 1996, years >= 1992, years >= 1986, years > 1960], [0.1, 0.4, 0.8, 0.175], 0.025
    )
    counts = {"old": (40 - 40 * share).round(), "new": (40 * share).round()}
    text = analyse(years, counts, cluster=(years - 2) // 6).findings[0].text
    assert "as high as 80% in 1986–1991" in text
    assert "and is then 40% in 1992–1995 and 10% in 1996–1999." in text


def test_shares_side_by_side_are_not_pooled_across_a_break():
    counts = draw(np.where(YEARS < 1900, 0.1, np.where(YEARS < 1950, 0.7, 0.95)), 200)
    none = np.zeros(20, int)
    sample = FormCounts(YEARS * 1.0, np.arange(20), none, none, (), np.column_stack(list(counts.values())))
    assert parted_at_a_break(sample, (6, 12)) == [(6, 9), (10, 12)]
    assert parted_at_a_break(sample, (12, 18)) == [(12, 18)]  # a lesser break
    assert parted_at_a_break(sample, (0, 10)) == [(0, 10)]  # too little lies beyond it
    assert parted_at_a_break(sample, (3, 3)) == [(3, 3)]


def test_no_speed_is_given_where_a_sudden_move_fits_as_well(analyse):
    years, rng = YEARS.repeat(2), np.random.default_rng(1)
    sudden = expit(np.where(years < 1900, -1, 2) + rng.normal(0, 1.5, 40))
    text = analyse(years, draw(sudden, 100), cluster=np.arange(40)).findings[0].text
    assert (
        "One sudden move, such as between 1890 and 1900, fits about as well" in text
        and "10% to 90%" not in text
    )
    gradual = analyse(YEARS, draw(expit(0.03 * (YEARS - 1900)), 200)).findings[0].text
    assert "sudden" not in gradual and "10% to 90%" in gradual


def test_a_pooled_course_that_is_one_large_contexts_has_a_grave_caution(analyse):
    def cautions(large):
        counts = draw(np.r_[large, rise], np.repeat([1900, 100], 20))
        findings = analyse(np.tile(YEARS, 2), counts, context=np.repeat(["a", "b"], 20)).findings
        return [finding.text for finding in findings if finding.gravity == 2]

    rise = expit(0.03 * (YEARS - 1900))
    (text,) = cautions(0.05 + 0.5 * np.exp(-(((YEARS - 1900) / 30) ** 2)))
    assert text.endswith("than in all together: it rises in “b”. “a” has 95% of the hits.")
    assert not cautions(rise)


def test_a_whole_change_in_three_periods_is_shown_as_by_the_f_test_of_statsmodels(analyse):
    counts, years = np.array([[196, 4], [130, 70], [2, 198]]), np.array([1500, 1600, 1700])
    fit = sm.GLM(counts[:, ::-1], sm.add_constant(years), sm.families.Binomial()).fit()
    scale = fit.pearson_chi2 / fit.df_resid
    assert 2 * stats.t.sf(fit.tvalues[1] / scale**0.5, 1) > 0.1  # Wald's test
    (verdict,) = analyse(years, {"old": counts[:, 0], "new": counts[:, 1]}).table("verdicts").itertuples()
    assert verdict.p == pytest.approx(stats.f.sf((fit.null_deviance - fit.deviance) / scale, 1, 1), rel=0.05)


def test_a_headline_does_not_doubt_forms_that_are_shown_to_hold_steady(analyse):
    counts = np.random.default_rng(0).multinomial(2000, [0.6, 0.398, 0.002], len(YEARS))
    headline = analyse(YEARS, dict(zip("abc", counts.T, strict=True))).findings[0].headline
    assert (
        headline.text
        == "set: the shares of “a” and “b” held steady; it is unclear whether the share of “c” changed"
    )


def test_a_standardised_share_cut_off_at_zero_has_its_interval(analyse):
    random, first = np.random.default_rng(2), np.tile(YEARS[:10], 30)
    years, level = np.concatenate([first, first + 10 * random.integers(2, 10, 300)]), random.normal(size=300)
    counts = draw(expit(np.tile(level, 2) + 0.06 * (years - 1880)), 1)
    text = said(analyse(years, counts, stratum=np.tile(np.arange(300), 2)))
    assert re.search(r"about (0|100)% in [\d–]+ \(95% CI [\d.]+% to [\d.]+%; observed [\d.]+%\)", text), text


def test_a_context_that_lags_is_named_though_the_first_two_are_level(analyse):
    years = np.tile(YEARS, 3)
    share = expit(0.05 * (years - np.repeat([1880, 1880, 1930], 20)))
    text = said(analyse(years, draw(share, 100), context=np.repeat(["a", "b", "late"], 20)))
    assert re.search(r"no lead is shown between “.” and “.”, but “.” is ahead of “late”\.", text)


def test_a_rebound_between_two_quoted_shares_is_told(analyse):
    years = np.arange(1900, 1980)

    def text(share):
        counts = draw(share, 40)
        return analyse(years, counts, cluster=years // 8).findings[0].text, counts["new"]

    told, new = text(np.select([years < 1928, years < 1938, years < 1948], [0.1, 0.75, 0.3], 0.9))
    found = re.search(
        r"as counted, the share is (\d+)% in (\d+)–(\d+) and back at (\d+)% in (\d+)–(\d+)", told
    )
    high, low = np.array(found.groups(), int).reshape(2, 3)
    for share, first, last in (high, low):
        assert share == pytest.approx(100 * new[first - 1900 : last - 1899].mean() / 40, abs=0.5)
    assert high[0] > 55 and low[0] < 45 and high[2] < low[1]
    assert "On the way" not in text(np.linspace(0.1, 0.9, 80))[0]


def test_a_steep_s_between_limits_is_found_and_leaves_the_speed_open(analyse_table, real_table, row):
    table = pd.read_csv(real_table("middle_english_negation.csv"))
    section = analyse_table(
        real_table("middle_english_negation.csv"), time="year", counts=["ne", "both", "not"]
    )
    new, total = table["not"], table[["ne", "both", "not"]].sum(axis=1)

    def loss(theta):
        floor, ceiling, midpoint, width = theta
        return -stats.binom.logpmf(
            new, total, floor + (ceiling - floor) * expit((table.year - midpoint) / width)
        ).sum()

    bounds = [(1e-4, 0.3), (0.6, 0.9999), (1300, 1420), (0.5, 40)]
    best = optimize.differential_evolution(loss, bounds, seed=0, tol=1e-6).x
    fitted = row(section, "estimates", form="not", model="logistic_floor_ceiling", parameter="midpoint")
    assert fitted.estimate == pytest.approx(best[2], abs=0.5)
    [text] = [each.text for each in section.findings if "share of “not” among" in each.text]
    assert "the speed is uncertain" in text and "of the way" not in text


def test_a_curve_that_makes_another_rise_than_the_quoted_one_does_not_date_it(analyse):
    years = np.arange(1900, 2000, 2)
    tokens, share = (
        np.where(years == 1994, 6000, 60),
        np.where(years == 1994, 0.8, 0.02 + 0.003 * (years - 1900)),
    )
    text = analyse(years, draw(share, tokens), cluster=years).findings[0].text
    assert float(re.search(r"to (\d+)%", text)[1]) > 60 and "halfway mark" not in text


def test_years_of_birth_are_told_as_apparent_time(analyse_table, tmp_path):
    def first(column):
        pd.DataFrame({column: YEARS, **draw(expit((YEARS - 1900) / 30), 50)}).to_csv(
            tmp_path / "t.csv", index=False
        )
        return analyse_table(tmp_path / "t.csv", time=column, counts=["old", "new"]).findings[0]

    assert (
        "years of birth (YOB)" in first("YOB").text
        and "apparent time" in first("birth_year").headline.caution
    )
    assert "birth" not in first("year").text
