import re

import numpy as np
import pandas as pd
import pytest
from scipy.special import expit

from wordtide.figures.render import as_bytes, as_figure
from wordtide.report.methods import cited_in

YEARS = np.arange(1800, 2000, 10)


def draw(share, tokens=200, seed=0):
    new = np.random.default_rng(seed).binomial(tokens, share)
    return {"old": tokens - new, "new": new}


def headline(section):
    (finding,) = [
        finding for finding in section.findings if finding.headline and not finding.headline.is_minor
    ]
    return finding


def test_an_s_curve_in_all_its_guises(analyse, row):
    section = analyse(YEARS, draw(expit(0.04 * (YEARS - 1890)), 5000))
    truth = {"slope": 0.04, "midpoint": 1890, "odds_ratio": np.exp(0.04), "time_10_to_90": np.log(81) / 0.04}
    for name, value in truth.items():
        found = row(section, "estimates", model="logistic", context="all", form="new", parameter=name)
        assert found.low < value < found.high and found.estimate == pytest.approx(value, rel=0.02)
    assert "The data show an S-curve. The fitted curve passes one half in 18" in headline(section).text
    r_squared = section.table("models").set_index("model").r_squared
    assert (
        r_squared["logistic"]
        > 0.999
        > r_squared["linear"]
        > r_squared["exponential"]
        > r_squared["flat"]
        == 0
    )


def test_tables_start_with_the_promised_columns(analyse):
    section = analyse(YEARS, draw(np.full(20, 0.4)), item="burn")
    for table, columns in {
        "shares": "context period form count total share low high odds log_odds",
        "estimates": "model context form parameter estimate low high",
        "models": "model parameters loglik aic status",
        "items": "item count slope midpoint p q",
    }.items():
        assert " ".join(section.table(table).columns).startswith(columns)


def test_a_ceiling_is_found_and_dated(analyse, row):
    section = analyse(YEARS, draw(0.6 * expit(0.08 * (YEARS - 1880)), 2000))
    for name, value in {"ceiling": 0.6, "midpoint": 1880, "slope": 0.08}.items():
        found = row(section, "estimates", model="logistic_ceiling", parameter=name)
        assert found.low < value < found.high
    assert re.search(r"fitted curve has a ceiling of (59|60|61)%, is halfway in 18", headline(section).text)


@pytest.mark.parametrize(
    "share",
    [0.7 * expit(0.06 * (YEARS - 1880)), 0.04 * np.exp(0.016 * (YEARS - 1800)), expit(0.01 * (YEARS - 2000))],
)
def test_the_order_of_two_forms_does_not_change_the_verdict(analyse, share):
    counts = draw(share)
    one, other = (
        analyse(YEARS, c).table("verdicts").iloc[0] for c in (counts, dict(reversed(counts.items())))
    )
    assert (one["shape"], one.p) == (other["shape"], pytest.approx(other.p))


def test_a_midpoint_beyond_the_data_is_given_no_date(analyse):
    text = headline(analyse(YEARS, draw(expit(0.02 * (YEARS - 2030))))).text
    assert "part of an S-curve, without its levelling off" in text and "outside the data" in text


def test_a_midpoint_within_the_last_span_is_not_called_outside_the_data(analyse_table, tmp_path):
    starts = np.arange(1400, 1600, 40)
    new = (1000 * expit(0.03 * (starts + 20 - 1590))).round()
    table = pd.DataFrame({"begin": starts, "end": starts + 40, "old": 1000 - new, "new": new})
    table.to_csv(tmp_path / "spans.csv", index=False)
    section = analyse_table(tmp_path / "spans.csv", time=["begin", "end"], counts=["old", "new"])
    assert "midpoint after the middle of the last period, 1560–1600" in headline(section).text


def test_a_long_stall_is_not_told_as_a_steady_climb(analyse):
    new = np.array([0, 4, 15, 25, 50, 95, 120, 85, 115, 100, 170])
    years = [1400, 1450, 1490, 1510, 1530, 1540, 1560, 1590, 1610, 1640, 1680]
    text = headline(analyse(years, {"old": 320 - new, "new": new})).text
    assert f"the share lingers around {new[5:10].mean() / 320:.0%} in 1540–1640" in text


@pytest.mark.parametrize("sizes", [None, [20] * 19 + [5000]])
def test_a_caption_says_that_sources_were_weighed_only_if_they_were(analyse, sizes):
    own = np.random.default_rng(0).normal(size=len(YEARS))
    counts = draw(expit(0.02 * (YEARS - 1900) + own), np.array(sizes or 200))
    section = analyse(YEARS, counts, **({"cluster": YEARS} if sizes else {}))
    assert ("sources weighed down" in section.charts[0].caption) == bool(sizes)


@pytest.mark.parametrize(
    "periods, documents, date", [(20, 1, 19), (20, 8, 19), (20, 8, 9), (3, 10, 2), (3, 10, 3)]
)
def test_one_verbose_document_is_not_a_change(analyse, row, periods, documents, date):
    time = np.append(np.arange(periods).repeat(documents), date)
    counts = draw(np.append(np.full(len(time) - 1, 0.3), 0.9), np.append(np.full(len(time) - 1, 40), 5000))
    section = analyse(time, counts, cluster=np.arange(len(time)))
    assert headline(section).verdict != "change"
    assert row(section, "shares", period=str(date), form="new").effective_total < 50
    steps = section.table("differences")
    assert "yes" not in steps.significant[steps["to"] == str(date)].tolist()
    assert any("one cluster" in finding.text for finding in section.findings)


def test_a_few_consistent_authors_are_not_a_change(analyse):
    counts = {"old": [50, 50, 0, 0], "new": [0, 0, 50, 50]}
    assert headline(analyse([1, 2, 3, 4], counts, cluster=list("abcd"))).verdict == "unclear"


def test_a_shifting_mix_of_genres_is_not_a_change_once_adjusted(analyse, row):
    letter = (np.arange(10) < np.linspace(1, 9, 20).round()[:, None]).ravel()
    counts = draw(np.where(letter, 0.8, 0.2), 200)
    time, columns = YEARS.repeat(10), {"cluster": np.arange(200)}
    assert headline(analyse(time, counts, **columns)).verdict == "change"
    section = analyse(time, counts, **columns, stratum=np.where(letter, "letter", "sermon"))
    assert headline(section).verdict == "no change"
    first, last = (row(section, "shares", period=period, form="new") for period in ("1800", "1990"))
    assert last.share - first.share > 0.4 and abs(last.adjusted_share - first.adjusted_share) < 0.15


def test_a_course_with_several_turns_is_not_called_a_rise(analyse):
    section = analyse(YEARS, draw(0.5 + 0.3 * np.sin((YEARS - 1800) / 22), 2000))
    assert section.table("verdicts")["shape"][0] == "rise, fall and rise with a setback"
    assert re.search(
        "rises from .*, falls to .*, rises to .*, then falls to .*% in 1990", headline(section).text
    )


def test_periods_that_differ_are_not_called_unchanging(analyse):
    finding = headline(analyse([1, 2, 3], {"old": [900, 400, 900], "new": [100, 600, 100]}))
    assert finding.verdict == "unclear" and "by more than chance" in finding.text


def test_proportions_give_a_curve_but_no_intervals_for_shares(analyse, row):
    share = draw(expit(0.04 * (YEARS - 1890)))["new"] / 200
    section = analyse(YEARS, {"old": 1 - share, "new": share})
    slope = row(section, "estimates", model="logistic", parameter="slope")
    assert 0.03 < slope.low < 0.04 < slope.high < 0.05
    assert section.table("shares").low.isna().all()
    assert any("proportions" in finding.text for finding in section.findings)


def test_the_order_of_rows_does_not_matter(analyse):
    time, cluster = YEARS.repeat(3), np.arange(60) // 2
    counts = draw(expit(0.02 * (time - 1890)), 30)
    forwards = analyse(time, counts, cluster=cluster)
    backwards = analyse(time[::-1], {form: n[::-1] for form, n in counts.items()}, cluster=cluster[::-1])
    for table in forwards.tables:
        pd.testing.assert_frame_equal(table.frame, backwards.table(table.name), check_exact=True)


def test_figures_keep_counts_of_none_and_all_and_awkward_labels(analyse):
    counts = {"_old": [20, 15, 5, 0], "$x^$": [0, 5, 15, 20]}
    charts = {chart.name: chart for chart in analyse([1, 2, 3, 4], counts).charts}
    assert set(charts) == {"curve", "curve_logit", "curve_bars", "envelope"}
    axes = as_figure(charts["curve_logit"]).axes[0]
    points = np.vstack([c.get_offsets() for c in axes.collections if type(c).__name__ == "PathCollection"])
    assert sorted(points[:, 0]) == [1, 2, 3, 4]
    assert (points[:, 1] > axes.get_ylim()[0]).all() and (points[:, 1] < axes.get_ylim()[1]).all()
    svg = as_bytes(as_figure(charts["envelope"]), "svg").decode()
    assert "_old" in svg and "$x^$" in svg


def test_methods_cite_what_was_used_and_nothing_else(analyse):
    section = analyse(YEARS, draw(expit(0.04 * (YEARS - 1890))))
    authors = [reference.split(",")[0] for reference in cited_in(section.methods)]
    assert authors == ["Feder", "Karjus", "Newberry", "Newcombe", "Wilson"]


@pytest.mark.parametrize("forms, scale", [(2, 1), (2, 1e4), (12, 1)])
def test_hand_set_margins_leave_room_for_every_label(analyse, forms, scale):
    counts = {f"a rather long name for form {at}": [at + 1, 3, 2 * at + 1, 4] for at in range(forms)}
    counts["a rather long name for form 0"] = [10**5] * 4
    for chart in analyse(scale * np.array([10, 20, 30, 40]), counts).charts:
        figure = as_figure(chart)
        (axes,), (legend,) = figure.axes, figure.legends
        figure.draw_without_rendering()
        whole = axes.get_tightbbox()
        assert figure.bbox.contains(*whole.min) and figure.bbox.contains(*whole.max)
        assert legend.get_window_extent().y0 >= axes.bbox.y1
        numbers = min(label.get_window_extent().x0 for label in axes.get_yticklabels()[1:-1])
        assert axes.yaxis.label.get_window_extent().x1 < numbers


def test_a_headline_s_chart_has_the_s_curve_that_its_finding_describes(analyse, row):
    years = np.arange(1800, 1901, 5)
    new = np.random.default_rng(0).binomial(40, 1 / (1 + np.exp(-(years - 1850) / 10)))
    section = analyse(years, {"old": 40 - new, "new": new})
    slope, midpoint = (
        row(section, "estimates", model="logistic", parameter=name).estimate for name in ("slope", "midpoint")
    )
    time, share = np.transpose(section.findings[0].headline.sketch.traces[0].curve)
    assert share == pytest.approx(1 / (1 + np.exp(-slope * (time - midpoint))), abs=1e-3)


def test_a_share_from_one_or_two_sources_says_so(analyse):
    years = np.r_[1800, 1800, YEARS[5:].repeat(6)]
    section = analyse(years, draw(np.where(years == 1800, 0.8, 0.2), 100), cluster=np.arange(len(years)))
    assert "Only one or two clusters supply the share for 1800." in section.findings[0].text
