"""Does the trend last?"""

import numpy as np
from scipy.special import ndtr, ndtri

from wordtide.trends.correlation import MOST_SPANS, Blocks, Inflation
from wordtide.trends.design import FEWEST_PERIODS, Design
from wordtide.trends.significance.shuffling import Shuffler
from wordtide.trends.tally import Tally

BLOCKS = 20


class PeriodTest:
    """Pools the periods into blocks, and asks how often blocks in random order show as strong a trend."""

    def __init__(self, design: Design) -> None:
        self.blocks = Blocks(design.documents, design.strata, BLOCKS)
        self.spans = Blocks(design.documents, design.strata, MOST_SPANS)
        self.shuffler = Shuffler(self.blocks.years, design.seed)
        self.inflation = Inflation(len(design.years), BLOCKS)
        self.pooled = design.correlation
        # A word's own correlation is a poor estimate in a short series, so it leans on the pooled one.
        spans = len(self.spans.years)
        self.trust = (spans - FEWEST_PERIODS) / (spans + FEWEST_PERIODS)

    def tail(self, tally: Tally, rates: np.ndarray, direction: np.ndarray) -> np.ndarray:
        shuffled = self.shuffler.upper_tail(self.blocks.roots(tally.by_period, rates) * direction[:, None])
        own = self.spans.correlations(tally.by_period, rates)
        inflation = self.inflation.at(self.trust * own + (1 - self.trust) * self.pooled)
        return ndtr(ndtri(shuffled) / np.sqrt(inflation))
