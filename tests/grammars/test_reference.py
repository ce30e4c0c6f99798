"""Figures from R (glm, nnet, lme4) and from the documentation of maxent.ot."""

from pathlib import Path

import numpy as np
import pytest
import yaml
from scipy.special import xlogy

from wordtide.figures.render import as_figure


def model(section, name="maxent"):
    return section.table("models").set_index("model").loc[name]


def test_datives_match_glm(grammar, weights, real_table):
    section = grammar(
        table=real_table("dative.csv"),
        outcome="RealizationOfRecipient",
        baseline=["AnimacyOfRec", "PronomOfRec", "DefinOfRec", "LengthOfRecipient"],
        perturbers="PronomOfTheme",
    )
    expected = {
        "(Intercept)": -1.7601357,
        "AnimacyOfRec=inanimate": 1.3187318,
        "PronomOfRec=pronominal": -1.8633704,
        "DefinOfRec=indefinite": 0.8353399,
        "LengthOfRecipient": 0.4023186,
        "PronomOfTheme=pronominal": 3.0794947,
    }
    assert weights(section).weight.to_dict() == pytest.approx(expected, abs=1e-6)
    assert model(section).loglik == pytest.approx(-1174.79739, abs=1e-5)


def test_department_stores_match_sum_coded_glm(grammar, real_table):
    section = grammar(
        table=real_table("labov_department_store.csv"),
        outcome="r",
        where={"r": {"not": "d"}},
        baseline="word",
        perturbers="store",
    )
    factors = section.table("factor_weights").set_index("level")
    expected = {"": 0.2759221, "Klein": 0.2074092, "Macys": 0.6061688, "Saks": 0.7128728, "flooR": 0.6198526}
    assert factors.weight[list(expected)].to_dict() == pytest.approx(expected, abs=1e-6)
    assert -2 * model(section).loglik == pytest.approx(795.018062, abs=1e-5)
    assert factors.range["Saks"] == pytest.approx(71.28728 - 20.74092, abs=1e-4)
    assert (factors.n[""], factors.percent[""]) == (730, pytest.approx(100 * 231 / 730))


def test_deletion_by_speaker_matches_lme4(grammar, weights, real_table):
    section = grammar(
        table=real_table("td_deletion.txt"),
        outcome="Dep.Var",
        forms=["Realized", "Deletion"],
        where={"Before": {"not": "Vowel"}},
        recode={"After": {"H": "Consonant"}},
        baseline=["Before", "After", "Morph.Type"],
        perturbers="Stress",
        speaker="Speaker",
    )
    factors = section.table("factor_weights").query("model == 'speaker'").set_index("level")
    # lme4's figures are a search's, to about three decimals; test_speakers holds the fit to the definition.
    expected = [-0.49201, -0.77379, 0.47072]
    assert factors.n[""] == 1189
    assert factors.log_odds[["", "Stressed", "Mono"]].tolist() == pytest.approx(expected, abs=1e-3)
    assert weights(section, "speaker").weight["(SD of speakers)"] == pytest.approx(0.87443, abs=1e-3)
    assert model(section, "speaker").loglik == pytest.approx(-547.4596, abs=2e-3)


@pytest.mark.parametrize("file", ["onset_tableaux.csv", "onset_tableaux_otsoft.txt"])
def test_onsets_match_maxent_ot(grammar, weights, said, real_table, file):
    section = grammar(tableaux=real_table(file))
    assert weights(section).weight.to_dict() == pytest.approx({"StarComplex": 0.6190392, "Max": 0}, abs=1e-6)
    assert model(section).loglik == pytest.approx(-258.9787, abs=1e-4)
    assert "cannot tell apart StarComplex and Max" in said(section)


def test_toy_tableaux_match_maxent_ot(grammar, real_table):
    assert model(grammar(tableaux=real_table("toy_tableaux_otsoft.txt"))).aic == pytest.approx(
        8.159, abs=5e-4
    )


def test_hungarian_matches_maxent_ot(grammar, weights, real_table):
    section = grammar(tableaux=real_table("hungarian_wug_otsoft.txt"), perturbers="USE_FRONT/*")
    assert weights(section).weight["USE_FRONT/bilabial__"] == pytest.approx(1.036955, abs=2e-5)
    assert model(section).loglik == pytest.approx(-695.72965, abs=1e-5)
    assert (weights(section).role == "perturber").sum() == 4
    assert as_figure(section.charts[0]).axes[0].get_ylabel() == "Share of “…nak”"


def test_ellegard_has_glms_one_slope_and_its_test(grammar, weights, real_table):
    section = grammar(
        table=real_table("ellegard_do.csv"),
        counts=["other", "do"],
        time=["begin", "end"],
        where={"end": {"max": 1575}, "type": {"not": "affdecl"}},
        perturbers="type",
    )
    slopes = section.table("tests").set_index("hypothesis").loc["the sigmoids share a slope"]
    assert weights(section).weight["time"] == pytest.approx(0.0357772556, abs=1e-9)
    assert (slopes.chi2, slopes.df) == (pytest.approx(0.9949866, abs=1e-6), 2)
    candidates = section.table("candidates")
    saturated = np.sum(xlogy(candidates["count"], candidates.observed))
    assert 2 * (saturated - model(section).loglik) == pytest.approx(30.95265, abs=1e-5)


def test_three_forms_match_nnet(grammar, real_table):
    section = grammar(
        table=real_table("middle_english_negation.csv"), counts=["ne", "both", "not"], time="year"
    )
    found = section.table("weights").query("model == 'maxent'").weight.to_numpy().reshape(2, 2)
    expected = np.array([[-0.1799037, 1.0313092], [-3.1059522, 6.2404987]])
    assert found @ [[1, 0], [1300, 100]] == pytest.approx(expected, abs=1e-4)
    assert model(section).loglik == pytest.approx(-2657.16663, abs=1e-5)


@pytest.mark.parametrize(
    ("name", "sigmoids"),
    [("datives", 2), ("hungarian", 8), ("devoicing", 3), ("genitives", 5), ("stores", 3), ("do", 4)],
)
def test_the_manuals_examples_give_wug_plots(grammar, real_table, name, sigmoids):
    manual = (Path(__file__).parents[2] / "docs" / "grammars.md").read_text(encoding="utf-8")
    entry = yaml.load(manual.split("```")[1].removeprefix("yaml"), yaml.BaseLoader)["grammars"][name]
    source = "table" if "table" in entry else "tableaux"
    section = grammar(**entry | {source: real_table(entry[source])})
    assert len(as_figure(section.charts[0]).axes[0].lines) == sigmoids
    assert section.table("models").r_weighted.min() > 0.7
