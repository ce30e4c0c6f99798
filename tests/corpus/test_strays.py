from itertools import combinations_with_replacement

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import wordtide
from wordtide.corpus.dating.strays import stray_years
from wordtide.errors import UserError
from wordtide.starter.init import propose

SPEECHES = list(range(1789, 2021, 4))
CENTURY = list(range(1900, 2001))


@pytest.mark.parametrize(
    ("rest", "odd", "stray"),
    [
        (SPEECHES, [195], True),
        (SPEECHES, [195, 19530], True),
        (CENTURY, [1849], True),
        (CENTURY, [1850], False),  # half a span away, and no more
        (CENTURY, [2051, 2052], True),
        (CENTURY, [2051, 2052, 2053], False),  # over 2%
        (CENTURY, [900] * 40, True),
        (CENTURY, [901] * 40, False),
        ([1961] * 20, [1991] * 10, False),  # two dates to compare
        ([2020] * 20, [202], True),
        ([2020] * 200, [2021], False),
        ([2020] * 200, [2002], True),
        (list(range(-450, -300)), [350], True),
        (list(range(-450, 100, 5)), [], False),
    ],
)
def test_what_is_stray(rest, odd, stray):
    years = np.array(odd + rest)
    assert years[stray_years(years)].tolist() == (odd if stray else [])


@given(st.lists(st.integers(0, 3000), max_size=5), st.integers(2, 150), st.integers(1, 4))
def test_strays_are_those_of_a_search_through_every_cut(odd, span, each):
    years = np.array(odd + list(range(1800, 1800 + span)) * each)
    expected = np.zeros(len(years), bool)
    ends = sorted({*odd, 1800, 1800 + span - 1})
    for low, high in combinations_with_replacement(ends, 2):
        sides = [low - years[years < low], years[years > high] - high]
        apart = all(
            gaps.min() > 1
            and (
                gaps.min() >= (10 * (high - low) or 1000)
                or (len(gaps) < len(years) / 50 and gaps.min() > (high - low) / 2)
            )
            for gaps in sides
            if len(gaps)
        )
        if apart and expected.sum() < sum(map(len, sides)) < len(years) / 2:
            expected = (years < low) | (years > high)
    assert stray_years(years).sum() == expected.sum()


def test_a_stray_year_stops_the_run_until_it_is_kept_or_dropped(workspace):
    rows = [f"speech{n},{year},some words of a speech" for n, year in enumerate([*SPEECHES, 195])]
    workspace.write({"speeches.csv": "\n".join(["id,year,text", *rows])})
    config = {"corpus": {"path": "speeches.csv", "id": "id"}}
    with pytest.raises(UserError, match=r"speech58 \(0?195\).*time.from \(1789 drops .* 195 keeps"):
        workspace.perform(config, "counts")
    with pytest.raises(UserError, match="speech58"):
        workspace.perform(config | {"time": {"to": 2017}}, "counts")
    for time, documents in [({"from": 1789}, 58), ({"from": 195}, 59), ({"keep_strays": True}, 59)]:
        assert len(workspace.perform(config | {"time": time}, "counts").documents) == documents
    assert "1 document is dated far from the rest (1789 to 2017)" in propose("speeches.csv").summary


def test_own_counts_with_a_stray_year_get_a_warning():
    counts = np.random.default_rng(0).poisson(20, (len(SPEECHES) + 1, 3))
    with pytest.warns(UserWarning, match="distort every trend: 195"):
        wordtide.fit_trends(counts, [*SPEECHES, 195])
