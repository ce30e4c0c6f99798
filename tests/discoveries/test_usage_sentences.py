"""A change of use that belongs to a few periods says so."""

from types import SimpleNamespace

import numpy as np
from scipy import sparse

from benchmarks.calibration.scenarios import dated
from wordtide.analyses.discoveries.usage.find import _bunched
from wordtide.analyses.discoveries.usage.task import _sentence
from wordtide.stats.scan.design import Design


def test_a_half_whose_uses_are_bunched_names_their_dates():
    years = np.arange(1960, 2000)
    uses = sparse.csc_array(
        np.column_stack([np.where((years == 1987) | (years == 1988), 81, 1), 0 * years + 9])
    )
    counts = SimpleNamespace(by_period=lambda: uses)
    forms = SimpleNamespace(design=Design.of(dated(years, 1000)), corpus=SimpleNamespace(counts=counts))
    shorter, longer = _bunched(forms, np.arange(2), 20)
    found = {"halves": ["1960–1979", "1980–1999"], "bunched": {"shorter": shorter}}
    text = _sentence(SimpleNamespace(token="shorter", q=0.01, gained="range", lost=""), found)
    assert text.endswith("near “range”. Of its uses in 1980–1999, 90% are from 1987–1988.")
    assert not longer
