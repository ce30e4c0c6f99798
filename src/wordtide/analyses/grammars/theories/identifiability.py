"""What data cannot settle: constraints that cannot be told apart, and weights with no finite best value."""

import numpy as np

from wordtide.analyses.grammars.tableaux import Tableaux
from wordtide.stats.identifiable import dependencies, joint_direction


def independent_weights(
    gaps: np.ndarray, weights: np.ndarray, lower: np.ndarray
) -> tuple[np.ndarray, np.ndarray]:
    """Of the weights that predict alike, those with the redundant constraints at 0; and which are free."""
    while True:
        found = dependencies(gaps, np.argsort(weights == 0, kind="stable"))
        column = next((column for column in found if weights[column]), None)
        if column is None:
            return weights, ~np.isin(np.arange(len(weights)), list(found))
        move = -weights[column] * found[column]
        reach = np.divide(lower - weights, move, out=np.full_like(move, np.inf), where=move < 0)
        stop = column if reach.min() >= 1 else int(reach.argmin())
        weights = weights + min(1, reach.min()) * move
        weights[stop] = 0


def lone_vetoes(tableaux: Tableaux, signed: bool) -> np.ndarray:
    """1 for a constraint on which no attested candidate is ever beaten; -1 for the reverse, if `signed`."""
    attested = tableaux.counts > 0
    vetoes = np.zeros(tableaux.gaps.shape[1])
    for sign in (1, -1) if signed else (1,):
        excess = sign * tableaux.gaps - tableaux.least(sign * tableaux.gaps)
        vetoes[~excess[attested].any(axis=0) & excess[tableaux.totals > 0].any(axis=0)] = sign
    return vetoes


def runaway_direction(tableaux: Tableaux, probabilities: np.ndarray, signed: bool) -> np.ndarray:
    """The direction in which weights can grow for ever and only rule out unattested candidates.

    `probabilities` are those of a finished search, which has made such candidates all but impossible.
    """
    doubtful = (tableaux.counts == 0) & (probabilities < 1e-5)
    if not doubtful.any():
        return np.zeros(tableaux.gaps.shape[1])
    rows = np.arange(len(doubtful))
    gaps = tableaux.gaps - tableaux.gaps[tableaux.least(np.where(tableaux.counts > 0, rows, len(rows)))]
    scale = np.where(gaps.any(axis=0), np.abs(gaps).max(axis=0), 1)
    gaps, vetoes = gaps / scale, lone_vetoes(tableaux, signed)
    # What one constraint can rule out alone is put down to it. Only the rest needs a search.
    vetoed = gaps @ vetoes > 0
    others, live = np.flatnonzero(vetoes == 0), doubtful & ~vetoed
    direction = np.zeros_like(vetoes)
    if live.any() and len(others):
        direction[others] = joint_direction(gaps[~doubtful][:, others], gaps[live][:, others], signed)
    lone = ((1 - gaps[vetoed] @ direction) / (gaps[vetoed] @ vetoes)).max(initial=1)
    return (direction + lone * vetoes) / scale
