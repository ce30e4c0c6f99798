"""Headlines against the counts that they speak of, and the choice among them."""

import numpy as np
import pandas as pd
import pytest
from scipy.special import expit

import wordtide
from wordtide.report.contents import Contents
from wordtide.report.opening import gravest_caution, ranked_leads
from wordtide.report.sketches import laid_out

YEARS = np.arange(1800, 1900, 5)
RISE = expit((YEARS - 1850) / 10)
HUMP = np.exp(-(((YEARS - 1850) / 20) ** 2))


@pytest.mark.parametrize(
    ("share", "each", "claim"),
    [
        (RISE, 200, "“new” overtook “old”"),
        (0.05 + 0.3 * RISE, 200, "“new” gained ground on “old”"),
        (0.6 + 0.3 * RISE, 200, "“new” gained ground on “old”"),
        (1 - RISE, 200, "“new” lost ground to “old”"),
        (0.1 + 0.7 * HUMP, 200, "“new” gained ground on “old”, then fell back"),
        (0.5 + 0 * RISE, 5000, "the choice between “old” and “new” held steady"),
        (0.5 + 0 * RISE, 4, "it is unclear whether the choice between “old” and “new” changed"),
    ],
)
def test_a_sets_headline_names_it_and_tells_the_course_that_was_planted(share, each, claim):
    new = np.random.default_rng(1).binomial(each, share)
    table = pd.DataFrame({"year": YEARS, "old": each - new, "new": new})
    headline = (
        wordtide.fit_variants(table, name="verbs", time="year", counts=["old", "new"]).findings[0].headline
    )
    assert headline.text == f"verbs: {claim}"
    if each >= 200:
        assert np.array(headline.sketch.traces[0].dots) == pytest.approx(np.column_stack([YEARS, new / each]))


@pytest.mark.parametrize(
    ("effects", "claim"),
    [
        ((3, 0.7), "depends most on a"),
        ((1.5, 1.5), "depends on a and b"),
        ((0, 0), "is not shown to depend on a or b"),
    ],
)
def test_a_predictor_matters_most_only_where_its_lead_is_settled(effects, claim):
    table = pd.DataFrame({"a": ["p", "p", "q", "q"], "b": ["r", "s", "r", "s"]})
    table["new"] = (300 * expit(effects[0] * (table.a == "q") + effects[1] * (table.b == "s") - 1.4)).round()
    table["old"] = 300 - table["new"]
    text = wordtide.fit_model(table, "a + b", name="m", counts=["old", "new"]).findings[0].headline.text
    assert (
        text.replace("b and a", "a and b").replace("b or a", "a or b")
        == f"Model “m”: the choice between “old” and “new” {claim}"
    )


def section(folder, *findings):
    return {"folder": folder, "findings": list(findings)}


def claim(text, verdict="change", size=1, is_minor=False):
    headline = {"text": text, "sketch": {"bars": []}, "caution": "own", "size": size, "is_minor": is_minor}
    return {"verdict": verdict, "headline": headline, "gravity": 0}


def caution(text, gravity):
    return {"verdict": "caution", "text": text, "headline": None, "gravity": gravity}


def test_shown_answers_to_the_studys_questions_lead_and_the_chapters_take_turns():
    contents = Contents(
        "",
        corpus=section(
            "corpus", claim("size", "result", is_minor=True), caution("thin", 0), caution("copies", 2)
        ),
        trends=section("trends", claim("riser"), claim("faller", size=0.9), caution("mix", 1)),
        chapters={
            "terms": [
                section("trends/terms/a", claim("unclear", "unclear")),
                section("trends/terms/b", claim("riser")),
            ],
            "sets": [
                section("variants/a", claim("small", size=0.1), caution("slight", 0)),
                section("variants/b", claim("large", size=0.8), caution("grave", 1)),
                section("variants/c", claim("middling", size=0.5)),
            ],
        },
    )
    opening, rest = ranked_leads(contents)
    assert [lead.headline["text"] for lead in opening] == ["riser", "large", "middling", "small", "faller"]
    assert [lead.caution for lead in opening] == ["own", "grave", "own", "own", "own"]
    assert [lead.headline["text"] for lead in rest] == ["unclear"]
    assert gravest_caution(contents)[0]["text"] == "copies"

    contents.chapters = {}
    assert [lead.headline["text"] for lead in ranked_leads(contents)[0]] == ["riser", "faller", "size"]


def test_only_a_grave_caution_follows_its_headline_into_the_brief_list():
    terms = [section(f"trends/terms/{n}", claim(str(n)), caution("accents", n)) for n in range(3)]
    leads = ranked_leads(Contents("", corpus=None, trends=None, chapters={"terms": terms}))[0]
    assert [lead.needs_its_caution for lead in leads] == [False, False, True]


@pytest.mark.parametrize("dots", [[[1900, 0]], [[2020.1, 3], [2020.4, 1e6]], [[-400, 0.002], [1990, 0.0001]]])
def test_any_sketch_stays_within_its_frame(dots):
    trace = {"name": "", "dots": dots, "curve": []}
    plan = laid_out({"traces": [trace], "ends": ["a", "b"], "is_share": False, "event": None})
    frame = plan["frame"]
    for x, y in (map(float, dot.split(",")) for dot in plan["traces"][0]["dots"]):
        assert frame["left"] <= x <= frame["right"] and frame["top"] <= y <= frame["bottom"]
