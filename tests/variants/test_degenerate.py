import re

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from wordtide.errors import UserError
from wordtide.figures.render import as_figure


@pytest.mark.parametrize(
    "time, old, new, status, said",
    [
        ([], [], [], "no hits", "no hits"),
        ([1900], [7], [3], "one period", "is 30% in 1900"),
        ([1900, 1910, 1920], [7, 5, 2], [0, 0, 0], "one attested form", "“new” never occurs"),
        ([1, 2, 3, 4], [20, 20, 0, 0], [0, 0, 20, 20], "separated", "do not overlap in time"),
    ],
)
def test_a_degenerate_set_has_a_status_and_figures(analyse, row, time, old, new, status, said):
    section = analyse(time, {"old": old, "new": new})
    assert row(section, "models", model="logistic").status == status
    assert status in row(section, "estimates", model="logistic", parameter="slope").status
    assert section.findings[0].headline and said in section.findings[0].text
    assert all(as_figure(chart).axes for chart in section.charts)


def test_an_empty_context_leaves_the_others_to_be_compared(analyse, row):
    new = np.array([5, 20, 50, 80, 95, 2, 8, 27, 60, 86])
    columns = {"context": np.repeat(["a", "b"], 5), "contexts": ["a", "empty", "b"]}
    section = analyse([1, 2, 3, 4, 5] * 2, {"old": 100 - new, "new": new}, **columns)
    assert row(section, "models", context="empty").status == "no hits"
    assert row(section, "rates", contexts=2).verdict == "constant rate"


def test_a_third_form_with_no_hits_is_named(analyse, row):
    section = analyse(
        [1, 2, 3, 4], {"a": [9, 6, 4, 1], "b": [0] * 4, "c": [1, 4, 6, 9]}, {"tree": ["a", ["b", "c"]]}
    )
    assert "“b” never occurs" in section.findings[0].text
    assert row(section, "estimates", model="multinomial", parameter="slope").form == "c"


def test_groups_that_never_meet_in_time_allow_no_curve(analyse, row):
    section = analyse([1, 2, 3], {"old": [9, 5, 1], "new": [1, 5, 9]}, stratum=list("abc"))
    assert row(section, "models", model="logistic").status == "no group spans two periods"


def test_too_many_contexts_are_refused(analyse):
    with pytest.raises(UserError, match="41 contexts"):
        analyse([1] * 41, {"old": 1, "new": 1}, context=list(map(str, range(41))))


COUNT = st.sampled_from([0, 0, 0, 1, 1, 2, 7, 40, 10**6])
LEVEL = st.sampled_from("abc")
ROW = st.tuples(st.integers(0, 11), COUNT, COUNT, COUNT, LEVEL, LEVEL, LEVEL, st.sampled_from("abcdefgh"))
COLUMNS = ["context", "stratum", "item", "cluster"]


@settings(max_examples=15)
@given(st.lists(ROW, min_size=1, max_size=25), st.sampled_from([2, 3]), st.sets(st.sampled_from(COLUMNS)))
def test_any_counts_give_one_headline_and_no_unexplained_gap(analyse, rows, forms, used):
    time, *values = map(list, zip(*rows, strict=True))
    columns = {name: column for name, column in zip(COLUMNS, values[3:], strict=True) if name in used}
    section = analyse(time, dict(zip("xyz"[:forms], values, strict=False)), **columns)
    assert [not each.headline.is_minor for each in section.findings if each.headline].count(True) == 1
    assert not [finding.text for finding in section.findings if re.search(r"\b(nan|inf)\b", finding.text)]
    estimates, shares = section.table("estimates"), section.table("shares")
    assert (estimates[estimates[["estimate", "low", "high"]].isna().any(axis=1)].status != "ok").all()
    assert ((shares.low <= shares.share) & (shares.share <= shares.high)).all()
