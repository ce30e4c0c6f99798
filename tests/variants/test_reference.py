"""Figures computed with R 4.3.3 (glm, nnet, brglm2), and a hill with a known answer."""

import numpy as np
import pytest
from scipy.special import expit

DO = {"time": ["begin", "end"], "counts": ["other", "do"], "context": "type"}


@pytest.fixture(scope="module")
def do(analyse_table, real_table):
    return lambda **where: analyse_table(real_table("ellegard_do.csv"), **DO, where=where)


def test_a_logistic_for_each_type_of_clause(do, row):
    section = do(end={"max": 1575})
    for context, slope, midpoint, status in [
        ("affdecl", 0.0301148045, 1634.736, "extrapolated"),
        ("negdecl", 0.0370624470, 1573.524, "extrapolated"),
        ("affquest", 0.0335539592, 1551.504, "ok"),
        ("negquest", 0.0340965278, 1511.432, "ok"),
    ]:
        key = {"model": "logistic", "context": context}
        assert row(section, "estimates", **key, parameter="slope").estimate == pytest.approx(slope, abs=1e-9)
        found = row(section, "estimates", **key, parameter="midpoint")
        assert (found.estimate, found.status) == (pytest.approx(midpoint, abs=1e-3), status)


def test_one_slope_for_three_types(do, row):
    section = do(end={"max": 1575}, type={"not": "affdecl"})
    slope = row(section, "estimates", model="constant_rate", parameter="slope")
    assert slope.estimate == pytest.approx(0.0357772556, abs=1e-9)
    assert row(section, "models", model="constant_rate").deviance == pytest.approx(30.95265, abs=1e-5)
    test = row(section, "rates", verdict="constant rate")
    assert [test.chi_squared, test.df, test.p_independent] == pytest.approx([0.9949866, 2, 0.60805], abs=1e-5)


def test_overdispersion_does_not_hide_the_fall_in_declaratives(do, row):
    section = do()
    assert row(section, "rates", verdict="constant rate").dates == "1390–1575"
    assert section.table("leads")["context"].tolist() == ["negquest", "affquest", "negdecl", "affdecl"]
    assert row(section, "verdicts", context="affdecl")["shape"] == "rise and fall"
    (agreeing,) = (finding.text for finding in section.findings if "agree with a constant" in finding.text)
    assert "within 1390–1575 only" in agreeing and "“affdecl” (a rise and fall)" in agreeing


def test_multinomial_logit_of_negation(analyse_table, real_table, row):
    section = analyse_table(
        real_table("middle_english_negation.csv"), time="year", counts=["ne", "both", "not"]
    )
    for form, expected in {"both": [-0.1799037, 1.0313092], "not": [-3.1059522, 6.2404987]}.items():
        intercept, slope = (
            row(section, "estimates", model="multinomial", form=form, parameter=name).estimate
            for name in ("intercept", "slope")
        )
        assert [intercept + 1300 * slope, 100 * slope] == pytest.approx(expected, abs=1e-4)
    assert row(section, "models", model="multinomial").loglik == pytest.approx(-2657.16663, abs=1e-4)
    assert len(section.table("trees")) == 3 + 1
    assert any("Fit alone does not choose a baseline" in finding.text for finding in section.findings)


def test_separated_counts_get_firths_estimates(analyse, row):
    section = analyse([1, 2, 3, 4], {"old": [20, 20, 0, 0], "new": [0, 0, 20, 20]})
    found = [row(section, "estimates", model="logistic", parameter=name) for name in ("intercept", "slope")]
    assert [one.estimate for one in found] == pytest.approx([-18.54407, 7.41763], abs=1e-4)
    assert row(section, "models", model="logistic").status == "separated"
    assert section.findings[0].verdict == "change"


def test_bare_counts_get_plain_wilson_and_newcombe_intervals(analyse, row):
    section = analyse([1, 2, 3], {"old": [7, 32, 14], "new": [3, 48, 56]})
    share = row(section, "shares", period="1", form="new")
    assert [share.low, share.high, share.odds] == pytest.approx([0.107791, 0.603222, 3 / 7], abs=1e-6)
    step = row(section, "differences", **{"from": "2", "to": "3"})
    assert [step.difference, step.low, step.high] == pytest.approx([0.2, 0.052431, 0.333873], abs=1e-6)


@pytest.mark.parametrize("seed", range(3))
def test_the_hill_is_two_logistics_within_their_envelopes(analyse, row, seed):
    x = np.arange(21)
    a, b = expit(-0.5 * (x - 10)), expit(-0.25 * (x - 10))
    counts = np.random.default_rng(seed).multinomial(
        2000, np.column_stack([a, (1 - a) * b, (1 - a) * (1 - b)])
    )
    section = analyse(x, dict(zip("abc", counts.T, strict=True)), {"tree": ["a", ["b", "c"]]})
    for newer, slope in {"b + c": 0.5, "c": 0.25}.items():
        key = {"model": "tree_logistic", "form": newer}
        assert row(section, "estimates", **key, parameter="slope").estimate == pytest.approx(slope, abs=0.03)
        assert row(section, "estimates", **key, parameter="midpoint").estimate == pytest.approx(10, abs=0.4)
    middle = row(section, "verdicts", form="b")
    assert (middle["shape"], middle.logistic_fits) == ("rise and fall", "no")
    assert row(section, "verdicts", form="a").logistic_fits == "yes"
    assert any("“b”" in finding.text and "not logistic" in finding.text for finding in section.findings)
    assert section.table("trees").tree[0] == "[a, [b, c]]"


def test_the_stall_in_negative_declaratives_is_told(do):
    (text,) = (finding.text for finding in do().findings if "in the context “negdecl”" in finding.text)
    assert "no one S-curve" in text and "lingers around 30% in 1535–1650" in text  # 685 of 2,299
    assert "without its levelling off" not in text and "passes one half" not in text


def test_production_bias_is_denied_only_where_it_fits_far_worse(do):
    whole, part = do(), do(end={"max": 1575}, type={"not": "affdecl"})
    for section, is_denied in ((whole, True), (part, False)):
        qaic = section.table("models").query("context == 'each'").set_index("model").qaic
        assert (qaic.production_bias - qaic.constant_rate > 6) == is_denied
        assert any("too far apart" in finding.text for finding in section.findings) == is_denied


def test_no_floor_is_given_that_the_last_periods_fall_through(analyse_table, real_table):
    section = analyse_table(
        real_table("middle_english_negation.csv"), time="year", counts=["ne", "both", "not"]
    )
    (text,) = (finding.text for finding in section.findings if "the share of “ne” among" in finding.text)
    assert "periods stray" in text and "a floor of" not in text  # 2 of 620 after 1450, against a fitted 3%
