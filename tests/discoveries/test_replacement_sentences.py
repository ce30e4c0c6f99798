"""A replacement's finding, from figures that are given."""

from types import SimpleNamespace

import numpy as np

from wordtide.analyses.discoveries.replacements.task import _finding


def test_the_uses_before_a_replacement_are_a_whole_number():
    early = {"early_share": 0.1, "early_uses": 100, "early_dates": "1970"}
    late = {"late_share": 0.9, "late_uses": 100, "late_dates": "1980"}
    row = SimpleNamespace(Index=0, old="favor", new="favour", q=0.01, midpoint=np.nan, **early, **late)
    curves = {"start": [1], "old": [[97.0, 90.0, 10.0]], "new": [[1000.0, 10.0, 90.0]]}
    text = _finding(row, {"curves": curves, "periods": ["1960", "1970", "1980"]}, has_headline=False).text
    assert text.endswith("Before 1970 it had 91% of 1,097.")
