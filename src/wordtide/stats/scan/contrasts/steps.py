"""A step at a known date, net of the trend that runs through it.

Each word's log odds, in blocks of time that meet at the date, are fitted with a line and a step. How much of the
series bears on the step depends on its noise. If blocks scatter independently, all do. If the rate wanders, little
more than the jump at the date does. So the fit is repeated under several kinds of noise, and these are averaged by
how well each suits the word (its restricted likelihood), and by how common each is in the vocabulary.
"""

from dataclasses import replace
from itertools import product
from typing import NamedTuple

import numpy as np
import pandas as pd
from scipy import sparse
from scipy.special import expit, softmax, stdtr, stdtrit

from wordtide.corpus.model import Periods
from wordtide.stats.fdr import benjamini_hochberg
from wordtide.stats.scan.contrasts.cells import DocumentCells, evidence_rows, in_blocks, tail_of_votes
from wordtide.stats.scan.design import Design
from wordtide.stats.scan.grouping import group_means, time_blocks
from wordtide.stats.scan.rows import MILLION, for_products, ratio
from wordtide.stats.scan.significance.periods import Sampling, Scatter
from wordtide.stats.scan.significance.trend import LEVEL, TINY, support
from wordtide.stats.scan.significance.votes import FOLDS
from wordtide.stats.scan.slopes.intervals import in_step_with_test
from wordtide.stats.scan.tally import Tally

BLOCKS = 80  # a century's years are hardly pooled, and the cost grows as the square
FEWEST_BEFORE, FEWEST = 2, 4  # blocks: two for the running trend, and one more than the fit has parameters
NEAR = 3  # blocks on the higher side, whose rate gives a step its weight in the ranking
# Kinds of noise: the correlation of neighbouring blocks' own swings, and the share of the noise that those are.
# The rest is sampling, which is less in larger blocks.
NOISES = [(0.0, 0.0), *product((0.0, 0.35, 0.6, 0.8, 0.95), (0.4, 0.75, 0.97))]
# For the test, this share of a word's mean rate is added throughout. Swings among rates far below its usual one
# are vast as ratios, but of little account.
FLOOR = 0.5
UNSEEN = 0.5  # of the kinds' chances, spread evenly, as a word may be unlike most of the vocabulary
ROUNDS = 30  # of fitting the strata's levels and the blocks' in turn
COLUMNS = ["fold", "low", "high", "p", "placebo_p", "placebo_dates", "size"]


def steps_of(
    words: list[str],
    counts: sparse.csc_array,
    design: Design,
    dates: np.ndarray,
    side: np.ndarray,
    repeats: sparse.csc_array | None = None,
) -> pd.DataFrame:
    """A row for each word of `counts`, which is documents x words. `ranked_steps` adds q.

    `dates` are the documents' own, in years. `side` is -1 before the event, 1 after it, and 0 to leave one out.
    The rates per million are observed, over all of each side. `fold` is the step in the odds, with its interval.
    It and its tests are NaN unless `is_testable`.
    """
    tokens, new = design.documents.tokens, design.says_something_new
    table = pd.DataFrame(
        {"token": pd.array(words, dtype="str"), "count": (side != 0) @ counts.astype(np.int64)}
    )
    for name, chosen in (("before", side < 0), ("after", side > 0)):
        table[f"{name}_per_million"] = MILLION * ratio((chosen * 1.0) @ counts, tokens @ chosen, np.nan)
    dates, side = dates[new], side[new]
    if is_testable(dates, side):
        kept = np.flatnonzero(side)
        test = StepTest(design.evidence.part(kept), dates[kept], side[kept] > 0)
        rows = evidence_rows(counts, repeats, design, kept)
        table[COLUMNS] = in_blocks(test.columns, rows, max(test.cells.by_cell.size, FOLDS))[COLUMNS]
    else:
        table[COLUMNS] = np.nan
    return table


def ranked_steps(table: pd.DataFrame) -> pd.DataFrame:
    """Rows from `steps_of`, with q among them, and the largest supported steps first."""
    table = table.assign(q=benjamini_hochberg(table["p"]))
    table["supported_change"] = table.pop("size").where(table["q"] < LEVEL, 0.0)
    order = np.lexsort((table["p"].fillna(1), -table["supported_change"].abs()))
    return table.iloc[order].reset_index(drop=True)


def is_testable(dates: np.ndarray, side: np.ndarray) -> bool:
    """Whether there are enough different dates to tell a step from a trend."""
    before, after = (len(np.unique(dates[side == each])) for each in (-1, 1))
    return before >= FEWEST_BEFORE and after > 0 and before + after >= FEWEST


class BlockSeries(NamedTuple):
    """Words x blocks, but for the levels."""

    levels: np.ndarray  # words x strata
    exposure: np.ndarray  # tokens, weighted by the word's rate in their strata
    log_odds: np.ndarray
    trend: np.ndarray  # a token's chance of being the word, on the line alone
    damped: np.ndarray  # log odds with the `FLOOR`, less those of the trend


class StepTest:
    """For documents with their `dates` in years, some of which are `after` the event."""

    def __init__(self, design: Design, dates: np.ndarray, after: np.ndarray) -> None:
        tokens, block = design.documents.tokens, event_blocks(dates, after, design.documents.tokens)
        years, self.first_after = group_means(dates, tokens, block), block[after].min()
        periods = Periods([""] * len(years), years, np.arange(len(years)))
        self.design = design = replace(
            design, documents=replace(design.documents, period=block, periods=periods)
        )
        size = len(years) * len(design.stratum_sizes)
        self.cells = DocumentCells(tokens, design.strata * len(years) + block, size, design.folds(FOLDS))
        # The running trend is net of the step. A line through a large step would leave a curve, taken for wandering.
        model = np.column_stack([np.vander(design.time, 2), np.arange(len(years)) >= self.first_after])
        centred = np.column_stack([model[:, :2], np.full(len(years), model[:, 2].mean())])
        self.onto_line = (centred @ np.linalg.pinv(model)).T
        self.df = len(years) - 3
        self.fits = [_Fit(design, self.first_after, *noise) for noise in NOISES]
        self.contrasts = np.array([fit.steps[self.first_after - 1] for fit in self.fits])
        self.errors = np.array([fit.errors[self.first_after - 1] for fit in self.fits])
        self.sampling = Sampling(design)

        reference = Tally.of(design.reference(), design)
        variances = self._variances(self._series(reference).damped)
        sampling = self.sampling.of(reference)
        self.scatters = [Scatter(sampling, each, self.df) for each in variances.T]
        self.chances = np.full(len(NOISES), 1 / len(NOISES))
        evidence = self._evidence(variances)
        for _ in range(30 if len(variances) else 0):  # expectation and maximisation
            self.chances = softmax(evidence + np.log(self.chances + TINY), axis=1).mean(axis=0)
        self.chances = (1 - UNSEEN) * self.chances + UNSEEN / len(NOISES)

    def columns(self, rows: sparse.csr_array) -> dict[str, np.ndarray]:
        """From words x documents."""
        tally = Tally.of(rows.T, self.design)
        series, sampling = self._series(tally), self.sampling.of(tally)
        variances = self._variances(series.damped)
        belief = softmax(self._evidence(variances) + np.log(self.chances), axis=1)
        df = self.df + np.array([scatter.df for scatter in self.scatters])
        borrowed = np.column_stack([scatter.df * scatter.expected(sampling) for scatter in self.scatters])
        damped, error = self._step(series.damped, (self.df * variances + borrowed) / df, belief)
        # The size is of the plain log odds, which may wander where the damped ones do not.
        plain = self._variances(series.log_odds)
        of_size = softmax(self._evidence(plain) + np.log(self.chances), axis=1)
        step, wide = self._step(series.log_odds, plain, of_size)

        contrast, information = (
            belief @ self.contrasts,
            series.trend * (1 - series.trend) * series.exposure + 0.5,
        )
        # Empty blocks are all alike, but say little: no interval is narrower than independent tokens would give.
        wide = np.maximum(wide, np.sqrt((contrast**2 / information).sum(axis=1)))

        direction, agreement = np.sign(step), self._agreement(tally, series, contrast / information)
        tails = (
            stdtr(belief @ df, -direction * damped / error),
            tail_of_votes(direction * agreement, self.cells.by_voter.size),
        )
        p = np.clip(2 * np.maximum(*tails), TINY, 1)
        low, high = in_step_with_test(step, stdtrit(self.df, 0.975) * wide, p)
        higher = np.cbrt(MILLION * self._higher_rate(tally, series.exposure, direction))
        size = direction * higher * -np.expm1(-np.abs(step) / 3) * support(p)
        folds = np.exp(np.clip([step, low, high], -50, 50))
        placebo = self._placebo(series.damped, belief.argmax(axis=1)), np.full(len(p), self.df + 2)
        figures = [*folds, p, *placebo, size]
        return dict(zip(COLUMNS, np.where(tally.total > 0, figures, np.nan), strict=True))

    def _series(self, tally: Tally) -> BlockSeries:
        tokens = self.design.tokens
        mean = tally.total[:, None] / tokens.sum()
        levels, exposure = self._levels(tally)
        # A block with hardly any of the strata that use the word is filled up at its mean rate.
        size = np.maximum(exposure, tokens / 4)
        share = np.minimum((tally.by_period + mean * (size - exposure)) / size, 1)
        half = 0.5 / tokens.mean()  # an occurrence in an average block, so that all empty blocks are alike

        def log_odds(share: np.ndarray, floor: np.ndarray | float) -> np.ndarray:
            return np.log((share + floor) / (1 - share + floor))

        plain, floor = log_odds(share, half), half + FLOOR * np.minimum(mean, 1 - mean)
        trend = expit(plain @ self.onto_line)
        trend = np.minimum(trend * ratio(tally.total, (trend * exposure).sum(axis=1))[:, None], 1)
        return BlockSeries(levels, exposure, plain, trend, log_odds(share, floor) - log_odds(trend, floor))

    def _levels(self, tally: Tally) -> tuple[np.ndarray, np.ndarray]:
        """Each word's level in each stratum, net of time; and the blocks' tokens, weighted by those levels.

        A stratum's plain rate would make one that joins late seem fond of every word that rose.
        """
        tokens, counts = for_products(self.design.stratum_tokens), tally.by_stratum.toarray()
        rates = np.ones_like(tally.by_period, float)
        for _ in range(ROUNDS if self.design.adjust else 1):  # iterative proportional fitting
            levels = ratio(counts, rates @ tokens.T)
            exposure = levels @ tokens
            rates = ratio(tally.by_period, exposure)
        scale = exposure.sum(axis=1, keepdims=True) / self.design.tokens.sum()
        return ratio(levels, scale), ratio(exposure, scale)

    def _step(
        self, values: np.ndarray, variances: np.ndarray, belief: np.ndarray
    ) -> tuple[np.ndarray, np.ndarray]:
        """Each word's step and its standard error, averaged over the kinds of noise."""
        steps = values @ self.contrasts.T
        step = (belief * steps).sum(axis=1)
        doubt = variances * self.errors**2 + (steps - step[:, None]) ** 2
        return step, np.sqrt((belief * doubt).sum(axis=1) + 1e-24)

    def _variances(self, log_odds: np.ndarray) -> np.ndarray:
        """Words x kinds of noise."""
        return np.column_stack([_mean_squares(log_odds @ fit.residuals) for fit in self.fits])

    def _evidence(self, variances: np.ndarray) -> np.ndarray:
        """Restricted log likelihoods, with each word's scale profiled out."""
        return -self.df / 2 * np.log(variances + 1e-24) - [fit.log_volume for fit in self.fits]

    def _agreement(self, tally: Tally, series: BlockSeries, weights: np.ndarray) -> np.ndarray:
        """z of the sources' votes on a departure from the line alone, so that no one burst makes a step."""
        levels = series.levels
        rates = (levels[:, :, None] * series.trend[:, None]).reshape(len(levels), self.cells.by_cell.size)
        votes = self.cells.votes(tally.by_document, np.tile(weights, levels.shape[1]), rates)
        return ratio(votes.sum(axis=1), np.linalg.norm(votes, axis=1))

    def _higher_rate(self, tally: Tally, exposure: np.ndarray, direction: np.ndarray) -> np.ndarray:
        at = self.first_after
        sides = slice(at, at + NEAR), slice(max(at - NEAR, 0), at)
        rates = [ratio(tally.by_period[:, near].sum(axis=1), exposure[:, near].sum(axis=1)) for near in sides]
        return np.where(direction > 0, *rates)

    def _placebo(self, log_odds: np.ndarray, noise: np.ndarray) -> np.ndarray:
        """The share of all dates between blocks, this one included, at which the word steps as clearly."""
        share = np.empty(len(noise))
        for kind in np.unique(noise):
            fit = self.fits[kind]
            clearness = np.abs(log_odds[noise == kind] @ fit.steps.T) / fit.errors
            share[noise == kind] = (clearness >= clearness[:, [self.first_after - 1]] - 1e-9).mean(axis=1)
        return share


class _Fit:
    """Generalised least squares of a line and a step under one kind of noise, as matrices for any word."""

    def __init__(self, design: Design, first_after: int, correlation: float, own: float) -> None:
        years, count = design.years, len(design.years)
        apart = np.abs(years[:, None] - years) / np.median(np.diff(years))
        sampling = 1 / design.tokens
        noise = own * correlation**apart + (1 - own) * np.diag(sampling / np.median(sampling))
        root = np.linalg.cholesky(noise)
        whiten = np.linalg.inv(root)
        line = np.linalg.qr(whiten @ np.vander(design.time, 2))[0]
        steps = whiten @ (np.arange(count)[:, None] >= np.arange(1, count))
        steps -= line @ (line.T @ steps)
        self.errors = 1 / np.linalg.norm(steps, axis=0)  # for a step before each block but the first
        self.steps = (steps * self.errors**2).T @ whiten
        model = np.column_stack([np.vander(design.time, 2), np.arange(count) >= first_after])
        basis, triangle = np.linalg.qr(whiten @ model, mode="complete")
        self.residuals = whiten.T @ basis[:, 3:]
        self.log_volume = np.log(root.diagonal()).sum() + np.log(np.abs(triangle.diagonal())).sum()


def _mean_squares(rows: np.ndarray) -> np.ndarray:
    return np.einsum("ij,ij->i", rows, rows) / rows.shape[1]


def event_blocks(dates: np.ndarray, after: np.ndarray, tokens: np.ndarray) -> np.ndarray:
    """Each document's block. Each side has a share of the blocks like its share of the different dates."""
    block, first = np.empty(len(dates), int), 0
    for chosen in (~after, after):
        known, date = np.unique(dates[chosen], return_inverse=True)
        most = max(NEAR, round(BLOCKS * len(known) / len(np.unique(dates))))
        block[chosen] = first + time_blocks(np.bincount(date, tokens[chosen]), most)[date]
        first = block[chosen].max() + 1
    return block
