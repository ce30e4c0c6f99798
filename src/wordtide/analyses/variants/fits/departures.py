"""What a share pooled over a stretch would hide: a run far beyond it, a move against it, or a break within it."""

import numpy as np
from scipy.special import kl_div

from wordtide.stats.curves.counts import FormCounts, sum_by
from wordtide.stats.runs import starkest_run
from wordtide.stats.scan.ends import setback
from wordtide.stats.scan.grouping import runs

FEW_TOKENS = 50  # a share of fewer is given with its counts, as its digits promise too much
LARGE = 0.03  # of all tokens: a run with fewer is easily missed in the figure
NEAR, FAR = 0.1, 0.2  # how far beyond the quoted shares a run must lie: half their range, within these limits
BREAK, LEAST_PART = (
    0.4,
    0.25,
)  # a gap in share between two parts of a stretch, each with so much of its tokens
MOST_PARTS, LEAST_LEG = 6, 0.6  # a move back counts from a third of a leg, so from 20 points

Periods = tuple[int, int]  # the first and the last


def run_beyond(tokens: FormCounts, quoted: list[float]) -> Periods | None:
    """Periods whose share lies far beyond all those quoted, as the eye goes to them first. For two forms."""
    periods, counts = _by_period(tokens)
    far, fewest = np.clip(np.ptp(quoted) / 2, NEAR, FAR), max(LARGE * counts.sum(), FEW_TOKENS)

    def deviance(older: np.ndarray, newer: np.ndarray) -> np.ndarray:
        total = older + newer
        told = (newer / total).clip(min(quoted), max(quoted)).clip(1e-6, 1 - 1e-6)
        is_far = (abs(newer / total - told) >= far) & (total >= fewest)
        return 2 * (kl_div(newer, told * total) + kl_div(older, (1 - told) * total)) * is_far

    run = starkest_run(deviance, *counts.T)
    return run and (int(periods[run[0]]), int(periods[run[1]]))


def move_against(tokens: FormCounts, between: Periods, change: float) -> list[Periods]:
    """Two runs of these periods, from one to the other of which the share undoes much of a `change`; or none."""
    periods, counts = _by_period(tokens.rows((between[0] <= tokens.period) & (tokens.period <= between[1])))
    sizes, leg = counts.sum(axis=1), np.sign(change) * max(abs(change), LEAST_LEG)
    if sizes.sum() < 2 * FEW_TOKENS:
        return []
    parts = max(n for n in range(1, MOST_PARTS + 1) if np.bincount(runs(sizes, n), sizes).min() >= FEW_TOKENS)
    found = setback(counts[:, 1], sizes, leg, parts)
    return [(int(periods[first]), int(periods[last])) for first, last in found]


def parted_at_a_break(tokens: FormCounts, stretch: Periods, least_gap: float = BREAK) -> list[Periods]:
    """The stretch, or its two parts if some form's share in them differs so much that no one share tells both."""
    periods, counts = _by_period(tokens.rows((stretch[0] <= tokens.period) & (tokens.period <= stretch[1])))
    before = counts.cumsum(axis=0)[:-1]
    parts = np.array([before, counts.sum(axis=0) - before])
    sizes = parts.sum(axis=2)
    gaps = np.ptp(parts / sizes[..., None], axis=0).max(axis=1)
    gaps *= sizes.min(axis=0) >= max(LEAST_PART * counts.sum(), FEW_TOKENS)
    if gaps.max(initial=0) < least_gap:
        return [stretch]
    return [(stretch[0], int(periods[gaps.argmax()])), (int(periods[gaps.argmax() + 1]), stretch[1])]


def _by_period(tokens: FormCounts) -> tuple[np.ndarray, np.ndarray]:
    """The periods that have tokens, and each one's counts."""
    periods, period = np.unique(tokens.period, return_inverse=True)
    return periods, sum_by(period, tokens.counts)
