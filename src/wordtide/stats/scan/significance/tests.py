"""All the tests of a word, on the text that is evidence."""

import numpy as np
from scipy import sparse

from wordtide.stats.scan.design import Design
from wordtide.stats.scan.significance.change import ChangeTest
from wordtide.stats.scan.significance.mix import MixCheck
from wordtide.stats.scan.significance.periods import Noise
from wordtide.stats.scan.significance.steady import SteadyTest
from wordtide.stats.scan.significance.trend import TrendTest
from wordtide.stats.scan.tally import Tally

TREND_SHARE = 0.2  # a trend is a change too, so its test has this share of the risk of calling one


class ScanTests:
    """Prepares once what the design decides. `columns` then takes any number of words."""

    def __init__(self, design: Design, noise: Noise | None = None) -> None:
        self.design, evidence = design, design.evidence
        self.trend, self.mix = TrendTest(evidence, noise), MixCheck(evidence)
        self.others = (ChangeTest(evidence), SteadyTest(evidence)) if evidence.span else None

    @property
    def correlation(self) -> float:
        """Between neighbouring periods, for a word with little sampling noise."""
        return self.trend.periods.correlation.pooled if self.trend.periods else 0.0

    @property
    def noise(self) -> Noise:
        """What was learnt from the reference words, which spares a later scan of this design that work."""
        return self.trend.periods.noise if self.trend.periods else {"total": np.zeros(0)}

    def columns(
        self, tally: Tally, direction: np.ndarray, repeats: sparse.csc_array
    ) -> dict[str, np.ndarray]:
        """What `trend_table` makes verdicts from.

        A trend must go in its word's `direction`, 1 or -1. `repeats` is documents x words, in repeated text.
        """
        design = self.design
        if design.evidence is not design:
            rows = tally.by_document - repeats.T if repeats.nnz else tally.by_document
            new = design.says_something_new
            tally = Tally.of((rows if new.all() else rows[:, new]).T, design.evidence)
        p = self.trend.p(tally, direction)
        columns = {"p": p, **self.mix.columns(tally, direction, p)}
        if not self.others:
            return columns | {"change_p": p, "change_size": p, "steady": np.zeros(len(p), bool)}
        change = self.others[0].columns(tally)
        change["change_p"] = np.fmin(change["change_p"] / (1 - TREND_SHARE), p / TREND_SHARE).clip(max=1)
        return columns | change | {"steady": self.others[1].is_steady(tally)}
