"""Does the trend last?"""

import numpy as np
from scipy.special import ndtr, ndtri

from wordtide.stats.scan.correlation import FINE_BLOCKS, Blocks, Inflation
from wordtide.stats.scan.design import FEWEST_PERIODS, Design
from wordtide.stats.scan.significance.shuffling import Shuffler
from wordtide.stats.scan.tally import Tally

BLOCKS = 20


class PeriodTest:
    """Pools the periods into blocks, and asks how often blocks in random order show as strong a trend."""

    def __init__(self, design: Design) -> None:
        self.blocks = Blocks(design.documents, design.strata, BLOCKS)
        self.fine = Blocks(design.documents, design.strata, FINE_BLOCKS)
        self.shuffler = Shuffler(self.blocks.years, design.seed)
        self.inflation = Inflation(len(design.years), BLOCKS)
        self.pooled = design.correlation
        # A word's own correlation is a poor estimate in a short series, so it leans on the pooled one.
        fine = len(self.fine.years)
        self.trust = (fine - FEWEST_PERIODS) / (fine + FEWEST_PERIODS)

    def tail(self, tally: Tally, rates: np.ndarray, direction: np.ndarray) -> np.ndarray:
        shuffled = self.shuffler.upper_tail(self.blocks.roots(tally.by_period, rates) * direction[:, None])
        own = self.fine.correlations(tally.by_period, rates)
        inflation = self.inflation.at(self.trust * own + (1 - self.trust) * self.pooled)
        return ndtr(ndtri(shuffled) / np.sqrt(inflation))
