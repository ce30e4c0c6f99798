"""A replacement's finding, from figures that are given."""

import numpy as np
import pandas as pd
import pytest

from wordtide.analyses.discoveries.replacements.find import _usual_spellings
from wordtide.analyses.discoveries.replacements.task import _finding, _is_clear, _shared_rules, _summary

PAIR = {
    **{
        "old": "favor",
        "new": "favour",
        "kind": "spelling",
        "rule": "-or > -our",
        "q": 0.01,
        "midpoint": 1975,
    },
    **{"early_share": 0.1, "early_uses": 100, "early_dates": "1970", "before_share": np.nan},
    **{"late_share": 0.9, "late_uses": 100, "late_dates": "1980"},
}
FOUND = {
    "curves": {
        **{"start": [1], "old": [[97.0, 90.0, 10.0]], "new": [[1000.0, 10.0, 90.0]]},
        **{"low": [0], "high": [1], "midpoint": [1975], "width": [2]},
    },
    "periods": ["1960", "1970", "1980"],
    "years": [1960, 1970, 1980],
}


def pairs(*changes):
    return pd.DataFrame([PAIR | change for change in changes])


def told(**change):
    return _finding(next(pairs(change).itertuples()), FOUND, has_headline=False).text


def test_a_spelling_that_came_and_went_is_no_replacement():
    text = told(before_share=1000 / 1097)
    assert text.startswith("“favor” gained ground on “favour” for a time, then fell back")
    assert text.endswith("Before 1970 it had 91% of 1,097.")


@pytest.mark.parametrize(
    ("midpoint", "width", "when"),
    [(1974, 0.5, "between 1970 and 1980"), (1974, 8, "near 1970"), (1970.1, 1, "near 1970")],
)
def test_a_leap_is_dated_between_its_two_periods(midpoint, width, when):
    found = FOUND | {"curves": FOUND["curves"] | {"midpoint": [midpoint], "width": [width]}}
    row = next(pairs({"midpoint": midpoint}).itertuples())
    assert _finding(row, found, has_headline=False).text.endswith(f"halfway through its rise {when}.")


def test_a_share_that_fell_back_on_the_way_is_given_no_one_date():
    new = [10.0, 70, 20, 90]
    curves = FOUND["curves"] | {"start": [0], "new": [new], "old": [[100 - uses for uses in new]]}
    found = {
        "curves": curves,
        "periods": ["1970", "1972–1973", "1975", "1980"],
        "years": [1970, 1972, 1975, 1980],
    }
    text = _finding(next(pairs({}).itertuples()), found, has_headline=False).text
    assert text.endswith("not steady: it had 70% of 100 in 1972–1973, and then 20% of 100 in 1975.")


@pytest.mark.parametrize(("hyphened", "usual"), [(900, "non-use"), (90, "")])
def test_a_third_spelling_is_usual_only_with_most_of_the_uses(hyphened, usual):
    names, uses = ["nonuse", "non use", "non-use", "disuse"], np.array([60, 40, hyphened, 5])
    asked = [("nonuse", "non use"), ("nonuse", "non-use"), ("nonuse", "disuse")]
    assert _usual_spellings(asked, names, uses) == [usual, "", ""]


def test_a_rule_counts_no_pair_that_went_back_to_where_it_began():
    returns = [{"before_share": 0.99}] * 3
    assert not _shared_rules(pairs(*returns, {}))
    [finding] = _shared_rules(pairs(*returns, {"old": "vigor", "new": "vigour"}, {}))
    assert "(2 pairs, such as “vigor > vigour”)" in finding.text


@pytest.mark.parametrize(("early", "late", "move"), [(0.1, 0.9, "gave way"), (0.46, 0.69, "lost ground")])
def test_a_form_gives_way_only_if_it_loses_a_clear_lead(early, late, move):
    assert told(early_share=early, late_share=late).startswith(f"“favor” {move} to “favour”")


def test_a_shift_that_chance_could_give_is_not_told():
    slight = {"early_share": 0.54, "late_share": 0.74}
    assert _is_clear(pairs(slight | {"late_uses": 35}, slight | {"late_uses": 3500})).tolist() == [
        False,
        True,
    ]


def test_leads_alone_do_not_say_that_nothing_was_replaced():
    summary = _summary(pairs({"q": 0.5}), 100)
    assert summary.verdict == "unclear" and "no pair was shown to change" in summary.text
