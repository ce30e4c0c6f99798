"""Did the rate differ over time at all? The test for peaks, steps and episodes, which gives `change_p`."""

from math import lgamma

import numpy as np
from scipy.special import ndtr

from wordtide.compiled import compiled
from wordtide.stats.scan.design import Design
from wordtide.stats.scan.grouping import Groups
from wordtide.stats.scan.rows import MILLION, ratio
from wordtide.stats.scan.significance.correlation import Blocks
from wordtide.stats.scan.significance.trend import LEVEL, TINY
from wordtide.stats.scan.significance.votes import FOLDS, Ballot
from wordtide.stats.scan.tally import Tally

BLOCKS = 64  # a spike shorter than one of these is diluted, but not lost
STEPS = 16  # dates at which to try a step; one between two of them loses little


class ChangeTest:
    """Finds the stretch of time in which each word stands out most, and asks whether the sources agree.

    The p value is multiplied by the number of stretches that were tried (Bonferroni), each length having an equal
    share of the risk. A period's own topics count as change here, which is why this shows no lasting direction.
    """

    def __init__(self, design: Design) -> None:
        self.blocks = Blocks(design, BLOCKS)
        self.by_block = Groups(self.blocks.of_document)
        stretches, self.tries = _stretches(len(self.blocks.years))
        self.stretches = stretches.T.astype(float)
        self.ballot = Ballot(design, stretches[:, self.blocks.of_period])
        self.size = design.tokens.sum()
        # A source that writes in and out of a stretch counts on both sides. Long texts are likelier to have a word,
        # so each side is given as many of the places as its sources, or as its share of the tokens if that is more.
        sources, tokens = (self.ballot.sizes > 0).sum(axis=2), self.ballot.sizes.sum(axis=2)
        self.all_places = sources.sum(axis=0)
        self.places = np.maximum(sources, np.round(self.all_places * tokens / self.size)).astype(int)

    def columns(self, tally: Tally) -> dict[str, np.ndarray]:
        """`change_p`, and `change_size`: the gap in the cube root of the rate per million, inside and outside."""
        observed, expected = (part @ self.stretches for part in self.blocks.observed_and_expected(tally))
        shares = ratio(expected, tally.total[:, None])
        striking = self._how_striking(tally, observed - expected, shares)
        best, surplus = striking.argmax(axis=1), (observed - expected) * (0.5 - shares) > 0
        p, size = self._test(tally, np.arange(len(best)), best, observed, expected)
        # A lack is harder to show than a surplus, so the most striking surplus is tried as well.
        second = np.where(surplus, striking, -np.inf).argmax(axis=1)
        words = np.flatnonzero((second != best) & (striking[np.arange(len(best)), second] > 0))
        other_p, other_size = self._test(tally, words, second[words], observed, expected)
        better = other_p < p[words]
        p[words[better]], size[words[better]] = other_p[better], other_size[better]
        return {"change_p": np.clip(p, TINY, 1), "change_size": size}

    def _test(
        self, tally: Tally, words: np.ndarray, best: np.ndarray, observed: np.ndarray, expected: np.ndarray
    ) -> tuple[np.ndarray, np.ndarray]:
        """The p value and size for the `best` stretch of each of `words`. The counts are all words x stretches."""
        total, observed, expected = tally.total[words], observed[words, best], expected[words, best]
        share = ratio(expected, total)
        inside, outside, votes = self.ballot.cast(tally, words, best)
        variance = (votes**2).sum(axis=1)
        # Sources that all lack a rare word seem to agree, by chance. So a lack in the smaller part is also
        # judged by how much the sources differ in the whole corpus.
        lacking = (observed - expected) * (0.5 - share) <= 0
        overall = share * (1 - share) * (inside**2 + outside**2).sum(axis=1)
        variance = np.maximum(variance, lacking * overall)
        z = ratio(np.abs(observed - expected), np.sqrt(variance) * (variance > 1e-18 * total**2))
        # Votes need some twenty sources in a stretch. A few will do, if they alone use the word much (Fisher).
        p, agreed = ndtr(-z), np.flatnonzero(ndtr(-z) < LEVEL)
        keen = np.array([(side[agreed] > 0).sum(axis=1) for side in (inside, outside)])
        higher, stretch = (observed < expected)[agreed] * 1, best[agreed]
        here, places = keen[higher, np.arange(len(agreed))], self.places[higher, stretch]
        gathered = chance_of_gathering(here, self.all_places[stretch], places, keen.sum(axis=0))
        p[agreed] = np.minimum(p[agreed], gathered)

        rates = ratio(observed, expected), ratio(np.maximum(total - observed, 0), total - expected)
        inner, outer = (np.cbrt(MILLION * total / self.size * rate) for rate in rates)
        return 4 * self.tries[best] * p, np.abs(inner - outer)  # two tests, each in two directions

    def _how_striking(self, tally: Tally, excess: np.ndarray, shares: np.ndarray) -> np.ndarray:
        """Words x stretches: a quick estimate of z squared, with each document for a source, less the search's cost."""
        squares = self.by_block.pool(tally.squares)
        inside, whole = squares @ self.stretches, squares.sum(axis=1, keepdims=True)
        variance = np.maximum(inside * (1 - 2 * shares) + whole * shares**2, whole * shares * (1 - shares))
        # Squared counts overstate the variance of a frequent word by their mean, which this takes off again.
        evenness = tally.total**2 / np.maximum(whole[:, 0], 1) / len(self.ballot.period)
        variance *= np.maximum(1 - evenness, 1e-3)[:, None]
        return ratio(excess**2, variance) - 2 * np.log(self.tries)


@compiled
def chance_of_gathering(
    here: np.ndarray, all_places: np.ndarray, places: np.ndarray, keen: np.ndarray
) -> np.ndarray:
    """Of `keen` sources dealt to `all_places`, that `here` or more are in these `places`: the hypergeometric tail.

    scipy.stats has it too, but importing that would be a sixth of a small study's time.
    """
    logs, chances = np.array([lgamma(n + 1) for n in range(2 * FOLDS + 1)]), np.zeros(len(here))

    def log_ways(n: int, k: int) -> float:
        return logs[n] - logs[k] - logs[n - k]

    for at in range(len(here)):
        every, inner, dealt = all_places[at], places[at], keen[at]
        for k in range(max(here[at], dealt - (every - inner)), min(inner, dealt) + 1):
            chances[at] += np.exp(
                log_ways(inner, k) + log_ways(every - inner, dealt - k) - log_ways(every, dealt)
            )
    return np.minimum(chances, 1)


def _stretches(blocks: int) -> tuple[np.ndarray, np.ndarray]:
    """Stretches x blocks, and for each stretch the number of tries that its p value is multiplied by.

    One family starts at the first block, for steps. The others are inner stretches of 1, 2, 4 ... blocks, at
    intervals of half their length.
    """
    cuts = {1, blocks - 1, *np.linspace(0, blocks, STEPS + 1).round().astype(int).tolist()} - {0, blocks}
    families = [[(0, cut) for cut in sorted(cuts)]]
    for length in (2**power for power in range(blocks.bit_length())):
        if length <= blocks / 2:
            families.append(
                [(first, first + length) for first in range(1, blocks - length, max(1, length // 2))]
            )
    families = [family for family in families if family]
    first, end = np.concatenate(families).T[:, :, None]
    sizes = [len(family) for family in families]
    return (first <= np.arange(blocks)) & (np.arange(blocks) < end), np.repeat(sizes, sizes) * len(families)
