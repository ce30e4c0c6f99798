"""One group against another at the same dates: how their rates differ, and whether that gap opens or closes."""

from typing import NamedTuple

import numpy as np
import pandas as pd
from scipy import sparse
from scipy.special import expit, stdtrit

from wordtide.stats.fdr import benjamini_hochberg
from wordtide.stats.scan.contrasts.cells import DocumentCells, evidence_rows, in_blocks, tail_of_votes
from wordtide.stats.scan.design import Design
from wordtide.stats.scan.grouping import crossed, group_means, members, starts
from wordtide.stats.scan.newton import maximise
from wordtide.stats.scan.rows import MILLION, ratio, weighted
from wordtide.stats.scan.significance.trend import LEVEL, TINY
from wordtide.stats.scan.significance.votes import FOLDS
from wordtide.stats.scan.slopes.intervals import in_step_with_test

REACH = 0.1  # of the time span: texts further than this from the other group's are not at the same date
COLUMNS = [
    "log_ratio",
    "low",
    "high",
    "p",
    "gap_slope",
    "gap_low",
    "gap_high",
    "gap_p",
    "gap_start",
    "gap_end",
]
FEWEST = 3  # sources on each side: with fewer, their spread says nothing
OUTER = 0.05  # of a word's uses, at each end: beyond them its gap's line rests on next to nothing
BITS = np.log(2)
WIDEST = 50.0  # of a margin in log odds: as good as unbounded, and still a number


class Votes(NamedTuple):
    """For each word: their sum, its variance by their spread, and its variance were tokens independent."""

    score: np.ndarray
    variance: np.ndarray
    information: np.ndarray


class Matching(NamedTuple):
    """Which documents are compared with which."""

    stratum: np.ndarray  # each document's, or -1 if the other group wrote nothing like it then
    by_turns: bool  # the groups take turns, as parties in office do, and are compared across each change


def matched(design: Design, side: np.ndarray) -> Matching:
    """`side` is 1 for the group's documents, -1 for those that it is compared with, and 0 for neither.

    Strata are the periods in which both write, crossed with the `adjust` columns. If they mostly take turns, the
    periods nearest to each change of turn are a stratum. The changes go both ways, so a trend cancels out.
    """
    period, tokens, years = design.documents.period, design.documents.tokens, design.years
    ours, theirs = (np.bincount(period, tokens * (side == each), len(years)) for each in (1, -1))
    used = np.flatnonzero(ours + theirs)
    turns = starts((ours > theirs)[used] * 1)[1:]
    if by_turns := len(turns) > 2 * int(np.count_nonzero(ours * theirs)):
        changes = (years[used[turns - 1]] + years[used[turns]]) / 2
        nearest = np.searchsorted((changes[1:] + changes[:-1]) / 2, years)
        reach = max(REACH * design.span, np.median(np.diff(years[used])))
        side, period = side * (np.abs(years - changes[nearest]) <= reach)[period], nearest[period]
    stratum = crossed(period, design.strata)
    both = np.bincount(stratum, side == 1) * np.bincount(stratum, side == -1) > 0
    return Matching(np.where(both[stratum] & (side != 0), both.cumsum()[stratum] - 1, -1), by_turns)


def group_contrast(
    words: list[str],
    counts: sparse.csc_array,
    design: Design,
    side: np.ndarray,
    repeats: sparse.csc_array | None = None,
) -> pd.DataFrame:
    """A row for each word of `counts`, which is documents x words, without q: see `ranked_contrasts`.

    `side` is as for `matched`. `log_ratio` is the binary logarithm of the group's rate over the other's, within
    strata, and `gap_slope` is its change in a year, on a line from `gap_start` to `gap_end`, which span the
    word's own uses. The rates per million are observed, over the `shared_span`. There are no tests or intervals with
    under `FEWEST` sources a side, or turns.
    """
    new, tokens = design.says_something_new, design.documents.tokens
    table, compared = pd.DataFrame({"token": pd.array(words, dtype="str")}), shared_span(design, side)
    for name, chosen in (
        ("per_million", compared & (side > 0)),
        ("other_per_million", compared & (side < 0)),
    ):
        table[name] = MILLION * ratio((chosen * 1.0) @ counts, tokens @ chosen, np.nan)
    matching = matched(design.evidence, side[new])
    if len(kept := np.flatnonzero(matching.stratum >= 0)):
        test = GroupTest(
            design.evidence.part(kept), side[new][kept] > 0, matching.stratum[kept], matching.by_turns
        )
        rows = evidence_rows(counts, repeats, design, kept)
        table[COLUMNS] = in_blocks(test.columns, rows, max(len(test.cells[0].tokens), FOLDS))[COLUMNS]
        if min(test.sources, *sources_of(design, side)) < FEWEST:
            table[COLUMNS[1:]] = np.nan
    else:
        table[COLUMNS] = np.nan
    return table


def shared_span(design: Design, side: np.ndarray) -> np.ndarray:
    """Whether each document lies within the first and the last period in which the sides are compared."""
    period = design.documents.period
    compared = period[matched(design, side).stratum >= 0]
    return (period >= compared.min(initial=len(design.years))) & (period <= compared.max(initial=-1))


def sources_of(design: Design, side: np.ndarray) -> list[int]:
    """How many sources give evidence for the group, and for the other side."""
    evidence, side = design.evidence, side[design.says_something_new]
    compared = matched(evidence, side).stratum >= 0
    return [len(np.unique(evidence.clusters[compared & (side == each)])) for each in (1, -1)]


def mirrored(table: pd.DataFrame) -> pd.DataFrame:
    """Rows from `group_contrast`, as they are for the other side."""
    swaps = {"per_million": "other_per_million", "low": "high", "gap_low": "gap_high"}
    table = table.rename(columns=swaps | {new: old for old, new in swaps.items()})
    return table.assign(**{name: -table[name] for name in COLUMNS if name not in ("p", "gap_p")})


def ranked_contrasts(table: pd.DataFrame) -> pd.DataFrame:
    """Rows from `group_contrast`, with q among them all, and first those that most mark their group."""
    table = table.assign(q=benjamini_hochberg(table["p"]), gap_q=benjamini_hochberg(table["gap_p"]))
    # As for trends: the difference in the cube root of the rate, at the near end of its interval.
    least = table["low"].clip(lower=0) - table["high"].clip(upper=0)
    size = np.cbrt(table[["per_million", "other_per_million"]].max(axis=1)) * (1 - 2 ** (-least / 3))
    table["supported_difference"] = (np.sign(table["log_ratio"]) * size).where(table["q"] < LEVEL, 0.0)
    leaning = (np.sign(table["log_ratio"]) * np.log(table["p"])).fillna(0)
    return table.iloc[np.lexsort((leaning, -table["supported_difference"]))].reset_index(drop=True)


def _dates_in_use(totals: np.ndarray, time: np.ndarray) -> np.ndarray:
    """From words x strata, the two dates between which each word has all but its `OUTER` uses."""
    order = np.argsort(time, kind="stable")
    so_far = totals[:, order].cumsum(axis=1)
    ends = [(so_far >= share * so_far[:, -1:]).argmax(axis=1) for share in (OUTER, 1 - OUTER)]
    return time[order][np.column_stack(ends)]


class GroupTest:
    """Given a stratum's count of a word, the group's part of it is binomial: a conditional logistic regression.

    Each source votes by its counts less those expected, and the votes are judged against their own spread.
    """

    def __init__(self, design: Design, ours: np.ndarray, stratum: np.ndarray, by_turns: bool) -> None:
        # Words come in bursts, so a text of twice the length is not twice the evidence: it counts root two times.
        # The scale leaves independent tokens with a variance equal to their weighted count.
        lengths = design.documents.tokens
        self.weights = lengths**-0.5 * np.sqrt(lengths).sum() / len(lengths)
        tokens, self.strata = lengths * self.weights, stratum.max() + 1
        # Groups that take turns share no period, so each period's topics add to the gap, and strata vote too.
        voters = [design.folds(FOLDS), *[stratum % FOLDS] * by_turns]
        self.cells = [
            DocumentCells(tokens, stratum + self.strata * ~ours, 2 * self.strata, voter) for voter in voters
        ]
        sizes = self.cells[0].tokens.reshape(2, -1)
        self.offset = np.log(sizes[0] / sizes[1])
        self.years = group_means(design.years[design.documents.period], tokens, stratum)
        self.years -= self.years.mean()
        self.span = np.ptp(self.years) or 1.0
        self.sources = min(len(members(voter)) for voter in voters)
        by_voter = np.array([np.bincount(voters[0], tokens * each) for each in (ours, ~ours)])
        sides = by_voter.sum(axis=1)
        self.df = max(1.0, min((sides**2 / (by_voter**2).sum(axis=1)).min(), self.sources) - 1)
        self.is_larger = np.repeat(np.arange(2) == sides.argmax(), self.strata)
        self.imbalance = min(1.0, 2 * (1 - sides.min() / sides.max()))  # full from two to one

    def columns(self, rows: sparse.csr_array) -> dict[str, np.ndarray]:
        """From words x documents."""
        rows = weighted(rows, self.weights)
        counts = self.cells[0].by_cell.pool(rows)
        ours, totals = counts[:, : self.strata], counts[:, : self.strata] + counts[:, self.strata :]
        time = self.years / self.span
        level = self._fit(ours, totals, np.ones((self.strata, 1)))
        line = self._fit(ours, totals, np.vander(time, 2, increasing=True))
        flat, sloped = level + 0 * time, line[:, :1] + line[:, 1:] * time
        # A source that has most of a word sets the course that it is compared with, and so hides its own vote.
        hidden = np.maximum(1 - ratio(self.cells[0].by_voter.pool(rows), totals.sum(axis=1)[:, None]), 0.01)

        gap = self._judged(level[:, 0], *(self._votes(rows, totals, each) for each in (0 * flat, flat)))
        slope = self._judged(
            line[:, 1], *(self._votes(rows, totals, each, time, hidden) for each in (flat, sloped))
        )
        slope = np.vstack([slope, (line[:, :1] + line[:, 1:] * _dates_in_use(totals, time)).T / BITS])
        gap[:3] /= BITS
        slope[:3] /= BITS * self.span
        dates = (totals > 0) @ np.ones(self.strata)
        gap[:, dates == 0], slope[:, (dates < 2) | (np.ptp(time) == 0)] = np.nan, np.nan
        return dict(zip(COLUMNS, [*gap, *slope], strict=True))

    def _judged(self, estimate: np.ndarray, without: Votes, with_it: Votes) -> np.ndarray:
        """The estimate, its interval's ends and its p value, from the votes on a model without it and with it."""
        z = ratio(np.sign(estimate) * without.score, np.sqrt(without.variance))
        p = np.clip(2 * tail_of_votes(z, self.sources), TINY, 1)
        variance = np.maximum(with_it.variance * (1 + 1 / self.df), with_it.information)
        margin = stdtrit(self.df, 0.975) * ratio(np.sqrt(variance), with_it.information, np.inf)
        return np.array([estimate, *in_step_with_test(estimate, np.minimum(margin, WIDEST), p), p])

    def _fit(self, ours: np.ndarray, totals: np.ndarray, model: np.ndarray) -> np.ndarray:
        """Words x the columns of `model`. Half an occurrence on each side, spread over the strata, keeps it finite."""
        spread = ratio(totals, totals.sum(axis=1, keepdims=True), 1 / self.strata) / 2 + 0.5 / self.strata
        hits, trials = ours + spread * expit(self.offset), totals + spread
        products = (model[:, :, None] * model[:, None]).reshape(len(model), -1)
        size = model.shape[1]

        def evaluate(words: np.ndarray, fit: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
            log_odds = self.offset + fit @ model.T
            share, tried = expit(log_odds), trials[words]
            height = (hits[words] * log_odds + tried * np.log(np.maximum(1 - share, 1e-300))).sum(axis=1)
            information = ((tried * share * (1 - share)) @ products).reshape(-1, size, size) + 1e-9 * np.eye(
                size
            )
            step = np.linalg.solve(information, ((hits[words] - tried * share) @ model)[:, :, None])[:, :, 0]
            return height, step / np.maximum(1, np.abs(step).max(axis=1, keepdims=True) / 3)

        return maximise(evaluate, np.zeros((len(ours), size)))

    def _votes(
        self,
        rows: sparse.csr_array,
        totals: np.ndarray,
        gap: np.ndarray,
        time: np.ndarray | None = None,
        hidden: np.ndarray | float = 1.0,
    ) -> Votes:
        """On raising this `gap`, which is words x strata: everywhere, or else in step with `time`."""
        share = expit(self.offset + gap)
        weight, contrast = totals * share * (1 - share), np.ones(1)
        if time is not None:  # from the word's own middle, so that votes on the slope are none on the level
            contrast = time - ratio(weight @ time, weight.sum(axis=1))[:, None]
        information = (weight * contrast**2).sum(axis=1)
        pulls = np.hstack([(1 - share) * contrast, -share * contrast])
        rates = np.hstack([totals * share, totals * (1 - share)]) / self.cells[0].tokens
        votes, *by_stratum = (cells.votes(rows, pulls, rates) for cells in self.cells)
        variance = np.max([(each**2).sum(axis=1) for each in (votes / hidden, *by_stratum)], axis=0)
        # A few sources that all lack a word seem to agree, by chance. So a much smaller side is taken to vary at
        # least as the larger does.
        pulls *= self.is_larger
        by_chance = (pulls**2 * rates) @ self.cells[0].tokens
        scatter = ratio((self.cells[0].votes(rows, pulls, rates) ** 2).sum(axis=1), by_chance)
        variance += self.imbalance * np.maximum(scatter * information - variance, 0)
        return Votes(votes.sum(axis=1), variance * (variance > 1e-18), information)
