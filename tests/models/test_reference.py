"""Against figures from R 4.2.2 and lme4 1.1-31."""

import pandas as pd
import pytest

import wordtide

DATIVES = {
    "PronomOfRec * PronomOfTheme + AnimacyOfRec + LengthOfRecipient + (1 | Verb) + (1 | Speaker)": (
        [-1.73924, -2.58892, 2.70094, 1.79079, 0.45773, 1.57254],
        {1: 0.23662, 5: 0.45015},
        [2.23652, 0.25119],
        -575.41451,
    ),
    "PronomOfRec + PronomOfTheme + LengthOfRecipient + (1 + LengthOfRecipient | Verb)": (
        [-1.54901, -2.03431, 3.80652, 0.59836],
        {3: 0.12374},
        [2.09271, 0.32997],
        -961.38101,
    ),
    "AnimacyOfRec + PronomOfRec + DefinOfRec + LengthOfRecipient + PronomOfTheme": (
        [-1.7601357, 1.3187318, -1.8633704, 0.8353399, 0.4023186, 3.0794947],
        {},
        [],
        -1174.79739,
    ),
}


@pytest.mark.parametrize("formula", DATIVES)
def test_the_datives(model, real_table, formula):
    estimates, errors, sds, loglik = DATIVES[formula]
    section = model(real_table("dative.csv"), formula, outcome="RealizationOfRecipient")
    found, fit = section.table("coefficients"), section.table("models").iloc[0]
    assert found.estimate.tolist() == pytest.approx(estimates, abs=0.002)
    assert found.se[list(errors)].tolist() == pytest.approx(list(errors.values()), abs=0.002)
    assert section.table("random").sd.tolist() == pytest.approx(sds, abs=0.002)
    assert (fit.loglik, fit.status) == (pytest.approx(loglik, abs=0.002), "ok")
    if "1 + " in formula:
        assert section.table("correlations").correlation.tolist() == pytest.approx([-0.0797], abs=0.002)


def test_a_singular_fit_says_so(model, real_table, said):
    formula = "PronomOfRec + PronomOfTheme * DefinOfRec + LengthOfTheme + (1 | Verb) + (1 | SemanticClass)"
    section = model(real_table("dative.csv"), formula, outcome="RealizationOfRecipient")
    fit = section.table("models").iloc[0]
    assert (fit.loglik, fit.status) == (pytest.approx(-923.24533, abs=0.002), "singular")
    assert "The fit is singular." in section.findings[0].text
    assert "for SemanticClass is estimated at 0" in said(section)


def test_writers_who_keep_to_one_form_get_quadrature(model, real_table, said):
    given = real_table("women_has.csv"), "I((year - 1620) / 10) + (1 | writer)"
    exact, laplace = (model(*given, counts=["hath", "has"], approximation=how) for how in ("auto", "laplace"))
    assert exact.table("coefficients").loc[1, ["estimate", "se"]].tolist() == pytest.approx(
        [0.8552, 0.27257], abs=0.002
    )
    assert exact.table("random").sd[0] == pytest.approx(5.92363, abs=0.002)
    assert "uses quadrature" in said(exact) and "quadrature" not in said(laplace)
    assert laplace.table("coefficients").estimate[1] == pytest.approx(0.79768, abs=0.05)


def test_a_grammar_s_speakers_get_the_same_fit(real_table):
    table = pd.read_csv(real_table("women_has.csv"))
    grammar = wordtide.fit_grammar(table, counts=["hath", "has"], baseline="year", speaker="writer")
    weights = grammar.table("weights").query("model == 'speaker'").weight.tolist()
    assert weights[1:] == pytest.approx([0.08552, 5.92363], rel=0.002)
    assert "quadrature" in " ".join(grammar.methods)


def test_deletion_with_where_and_recode(model, real_table):
    section = model(
        real_table("td_deletion.txt"),
        "Before + After + Morph.Type + Stress + (1 | Speaker)",
        outcome="Dep.Var",
        where={"Before": {"not": "Vowel"}},
        recode={"After": {"H": "Consonant"}},
    )
    fit = section.table("models").iloc[0]
    assert [fit.tokens, fit.loglik, section.table("random").sd[0]] == pytest.approx(
        [1189, -547.4596, 0.87443], abs=0.002
    )


def test_the_constant_rate_of_do(model, real_table):
    where = {"end": {"max": 1575}, "type": {"not": "affdecl"}}
    entry = {"counts": ["other", "do"], "time": ["begin", "end"], "where": where}
    one, several = (model(real_table("ellegard_do.csv"), f"time {sign} type", **entry) for sign in "+*")
    assert one.table("coefficients").estimate[1] == pytest.approx(0.0357772556)
    assert several.table("tests").set_index("term").chi2["time:type"] == pytest.approx(0.9949866)


def test_a_change_between_writers_is_not_said_to_be_within_one(model, real_table, said):
    text = said(model(real_table("women_has.csv"), "year + (1 | writer)", counts=["hath", "has"]))
    assert "Allowing for each writer's own level, the fitted" in text and "the same writer" not in text
