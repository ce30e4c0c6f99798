import re
from itertools import product

import numpy as np
import pytest
import statsmodels.api as sm
from scipy.special import expit

from benchmarks.calibration.rates import CONSTANT, VARIABLE, outcomes
from wordtide.figures.render import as_figure

TIME = np.tile(np.arange(1800, 2000, 10), 2)
CONTEXT = np.repeat(["early", "late"], 20)
LATE = CONTEXT == "late"


@pytest.fixture
def contexts(analyse):
    def contexts(share, tokens=1000):
        new = np.random.default_rng(1).binomial(tokens, share)
        return analyse(TIME, {"old": tokens - new, "new": new}, context=CONTEXT)

    return contexts


def test_points_of_all_contexts_are_sized_on_one_scale(contexts):
    section = contexts(expit(0.04 * (TIME - 1870 - 60 * LATE)), np.where(LATE, 100, 5000))
    (chart,) = (chart for chart in section.charts if chart.name == "contexts_rates")
    early, late = (points.get_sizes() for points in as_figure(chart).axes[0].collections)
    assert late.max() < early.min() / 2


def test_a_constant_rate_and_its_lag(contexts, row):
    section = contexts(expit(0.04 * (TIME - 1870 - 60 * LATE)))
    assert row(section, "rates", form="new").verdict == "constant rate"
    pair = row(section, "context_pairs", context="late", compared_with="early")
    assert 55 < pair.lag_low < 60 < pair.lag_high < 65 and pair.low < 0 < pair.high
    assert any("production bias alone" in f.text for f in section.findings)
    assert any("“early” leads" in f.text and "reaches “late” " in f.text for f in section.findings)


def test_a_variable_rate_and_its_difference(contexts, row):
    section = contexts(expit((0.03 + 0.02 * LATE) * (TIME - 1900)))
    assert row(section, "rates", form="new").verdict == "variable rate"
    pair = row(section, "context_pairs", context="late")
    assert 0.015 < pair.low < 0.02 < pair.high < 0.025


def test_production_biases_are_recovered(contexts, row):
    grammar = expit(0.05 * (TIME - 1900))
    section = contexts(grammar + np.where(LATE, -0.7, 0.5) * grammar * (1 - grammar), 100_000)
    for context, bias in {"early": 0.5, "late": -0.7}.items():
        assert row(section, "estimates", parameter="bias", context=context).estimate == pytest.approx(
            bias, abs=0.05
        )
    assert (
        row(section, "models", model="production_bias").aic
        < row(section, "models", model="constant_rate").aic
    )


def test_wild_scatter_does_not_confirm_a_constant_rate(contexts, row):
    section = contexts(expit(0.01 * (TIME - 1900) + np.tile([1.5, -1.5], 20)))
    assert row(section, "rates", form="new").verdict.startswith("no verdict")


def test_a_shift_between_contexts_is_pointed_out(contexts):
    late = np.linspace(100, 900, 20).astype(int)
    section = contexts(np.where(LATE, 0.8, 0.2), np.append(1000 - late, late))
    assert any(f.verdict == "caution" and "how often each context occurs" in f.text for f in section.findings)


@pytest.mark.parametrize(
    ("floor", "ceiling", "limits"), [(0, 0.6, "ceiling"), (0.2, 0.8, "ceiling and floor")]
)
def test_one_rate_within_limits(contexts, row, floor, ceiling, limits):
    section = contexts(floor + (ceiling - floor) * expit(0.06 * (TIME - 1880 - 30 * LATE)))
    assert row(section, "rates", form="new")[["verdict", "limits"]].tolist() == ["constant rate", limits]
    lead = row(section, "leads", context="late")
    assert 20 < lead.lag_low < 30 < lead.lag_high < 40
    assert any(") later" in f.text for f in section.findings)
    top = row(section, "estimates", model="constant_rate", parameter="ceiling", context="late")
    assert top.estimate == pytest.approx(ceiling, abs=0.03)


def test_a_higher_floor_is_no_lead(contexts, row):
    floor = np.where(LATE, 0.1, 0.6)
    section = contexts(floor + (1 - floor) * expit(0.08 * (TIME - 1900)))
    assert section.table("leads")["date"].tolist() == pytest.approx([1900, 1900], abs=3)
    assert row(section, "leads", context="early").share == pytest.approx(0.8, abs=0.02)
    assert any("no lead is shown" in f.text and "of their own range" in f.text for f in section.findings)


def test_no_lag_is_told_between_contexts_that_stall_at_different_shares(contexts):
    section = contexts(np.ravel(CONSTANT["both contexts stall midway"]), 200)
    (text,) = (f.text for f in section.findings if "leads" in f.text)
    assert "no one lag" in text and "later" not in text and "CI" not in text
    # Half of 82% is passed in 1873, and half of 50% in 1888.
    assert list(map(int, re.findall(r"in (\d{4})", text))) == pytest.approx([1873, 1888], abs=4)


def test_agreement_that_could_hide_a_difference_as_large_as_the_rate_is_no_verdict(contexts, row):
    share = expit(0.02 * (TIME - 1900))
    assert row(contexts(share, 1000), "rates", form="new").verdict == "constant rate"
    section = contexts(share, 4)
    assert row(section, "rates", form="new").verdict == "no verdict: too little data"
    (finding,) = (f for f in section.findings if "at one rate" in f.text)
    assert finding.verdict == "unclear" and "agree" not in finding.text and not finding.headline
    new = np.random.default_rng(1).binomial(4, share)
    told = re.findall(r"([\d.]+) \(95% CI [^)]*\) in “(\w+)”", finding.text)
    assert len(told) == 2 and float(told[0][0]) <= float(told[1][0])
    for slope, name in told:
        own = name == CONTEXT
        fit = sm.GLM(np.c_[new, 4 - new][own], sm.add_constant(TIME[own]), sm.families.Binomial()).fit()
        assert float(slope) == pytest.approx(fit.params[1], abs=1e-4)


def test_leads_from_separate_rates_are_drawn_so_though_one_rate_is_not_rejected(contexts, row):
    floor = np.where(LATE, 0.15, 0.83)
    section = contexts(
        floor + (1 - floor) * expit(np.where(LATE, 0.15 * (TIME - 1950), 0.08 * (TIME - 1900))), 40
    )
    assert row(section, "rates", form="new").verdict == "no verdict: too little data"
    assert any("rate for each context" in f.text and "no one lag" in f.text for f in section.findings)
    drawn = {chart.name: chart.data for chart in section.charts}
    for lead in section.table("leads").itertuples():
        curve = drawn["contexts_rates"].query("series == @lead.context and curve != 'observed'")
        assert np.interp(lead.date, curve["time"], curve["share"]) == pytest.approx(lead.share, abs=0.01)
    assert set(drawn["contexts_rates"]["curve"]) == {"observed", "separate rates"}


def test_a_lead_is_given_at_one_share_where_rates_differ(contexts, row):
    section = contexts(expit(np.where(LATE, 0.06 * (TIME - 1920), 0.03 * (TIME - 1880))))
    lead = row(section, "leads", context="late")
    assert lead.share == 0.5 and 35 < lead.lag_low < 40 < lead.lag_high < 45
    assert any("“early” leads" in f.text and "even the order, may differ" in f.text for f in section.findings)


def test_no_lead_is_claimed_between_like_contexts(contexts):
    assert any("no lead is shown" in f.text for f in contexts(expit(0.04 * (TIME - 1900))).findings)


def test_the_span_before_a_turn_is_tested_and_named(contexts, row):
    fading = np.exp(-np.maximum(TIME - 1930, 0) * LATE / 30)
    section = contexts(expit(0.05 * (TIME - 1860 - 30 * LATE)) * fading)
    rates = row(section, "rates", form="new")
    assert rates.verdict == "constant rate" and rates.dates in ("1800–1910", "1800–1930")
    assert any(
        f"within {rates.dates} only" in f.text and "“late” (a rise and fall)" in f.text
        for f in section.findings
    )
    headlines = [f.headline.text for f in section.findings if f.headline]
    assert any(f"within {rates.dates} only, one rate" in text for text in headlines)


def test_a_table_takes_several_columns_as_its_context_and_adjusts_for_another(analyse_table, row, tmp_path):
    lines = ["year,sex,rank,genre,old,new"]
    for year, sex, rank, genre in product(range(1800, 2000, 20), "fm", ("high", "low"), (0, 1)):
        tokens = 20 * (10 + (year - 1800 if genre else 2000 - year))  # the genre that favours `new` grows
        new = round(
            tokens * expit(0.02 * (year - 1900 - 25 * (sex == "m") - 10 * (rank == "low")) + 2 * genre - 1)
        )
        lines.append(f"{year},{sex},{rank},genre {genre},{tokens - new},{new}")
    (tmp_path / "table.csv").write_text("\n".join(lines))
    settings = {"time": "year", "counts": ["old", "new"], "context": ["sex", "rank"], "adjust": "genre"}
    section = analyse_table(tmp_path / "table.csv", **settings)
    slope = row(section, "estimates", model="constant_rate", parameter="slope").estimate
    assert slope == pytest.approx(0.02, rel=0.02)
    lags = section.table("leads").set_index("context")["lag"].round().to_dict()
    assert lags == {"f / high": 0, "f / low": 10, "m / high": 25, "m / low": 35}


def test_the_test_keeps_its_level_and_power_after_choosing_a_span():
    case = "one of two contexts turns late"
    assert outcomes(CONSTANT[case], 6)[1] <= 1 / 6 < 5 / 6 <= outcomes(VARIABLE[case], 6)[1]


def test_three_forms_are_compared_choice_by_choice(analyse):
    scores = np.column_stack([0 * TIME, 0.02 * (TIME - 1880), (0.02 + 0.02 * LATE) * (TIME - 1900)])
    counts = np.random.default_rng(0).multinomial(
        500, np.exp(scores) / np.exp(scores).sum(axis=1, keepdims=True)
    )
    rates = analyse(TIME, dict(zip("abc", counts.T, strict=True)), context=CONTEXT).table("rates")
    assert rates[["form", "against", "verdict"]].to_numpy().tolist() == [
        ["b", "a", "constant rate"],
        ["c", "a", "variable rate"],
    ]


@pytest.mark.parametrize("lag", [0, 40])
def test_a_step_in_each_context_is_a_change_with_no_rate(contexts, row, lag):
    section = contexts(np.where(1895 + lag * LATE < TIME, 0.75, 0.15))
    (finding,) = (f for f in section.findings if "whether the rate is constant" in f.text)
    assert "changes within contexts (p < 0.001)" in finding.text and "nan" not in finding.text
    assert row(section, "rates", form="new").verdict == "no verdict: no measurable speed"


def test_a_step_has_no_slope_to_set_against_a_gradual_change(contexts, row):
    share = 0.15 + 0.6 * np.where(LATE, TIME > 1895, expit(0.05 * (TIME - 1900)))
    share[LATE & np.isin(TIME, [1890, 1900])] = 0.1, 0.8  # beyond both limits, so no finite slope is best
    section = contexts(share)
    assert not any("log odds" in f.text for f in section.findings if "the context “early”" not in f.text)
    assert any("“late” is one sudden move" in f.text for f in section.findings)
    pair = row(section, "context_pairs", context="late")
    assert pair.status == "no verdict: no measurable speed" and np.isnan(pair.slope_difference)
