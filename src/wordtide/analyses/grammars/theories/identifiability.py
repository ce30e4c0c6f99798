"""What data cannot settle: constraints that cannot be told apart, and weights with no finite best value."""

import numpy as np

from wordtide.analyses.grammars.tableaux import Tableaux


def dependencies(gaps: np.ndarray, order: np.ndarray | None = None) -> dict[int, np.ndarray]:
    """For each column that those before it in `order` add up to: weights on which no candidate differs."""
    gram = gaps.T @ gaps
    scale = np.sqrt(np.where(gram.diagonal() > 0, gram.diagonal(), 1))
    gram = gram / np.outer(scale, scale)
    if np.linalg.eigvalsh(gram).min(initial=1) > 1e-10:
        return {}
    basis, found = list[int](), {}
    for column in range(len(gram)) if order is None else order.tolist():
        parts = np.linalg.solve(gram[np.ix_(basis, basis)], gram[basis, column])
        if gram[column, column] - gram[column, basis] @ parts > 1e-10:
            basis.append(column)
            continue
        null = np.zeros(len(gram))
        null[basis], null[column] = -np.where(np.abs(parts) > 1e-6, parts, 0), 1
        found[column] = null / scale * scale[column]
    return found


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
        direction[others] = _joint_direction(gaps[~doubtful][:, others], gaps[live][:, others], signed)
    lone = ((1 - gaps[vetoed] @ direction) / (gaps[vetoed] @ vetoes)).max(initial=1)
    return (direction + lone * vetoes) / scale


def _joint_direction(level: np.ndarray, doubtful: np.ndarray, signed: bool) -> np.ndarray:
    """The smallest weights that leave the `level` rows at 0 and put most `doubtful` rows at 1 or more."""
    width = level.shape[1]
    values, vectors = np.linalg.eigh(level.T @ level)
    fixed = vectors[:, values > 1e-11 * values.max()].T
    if len(fixed) == width:
        return np.zeros(width)
    from scipy import sparse
    from scipy.optimize import linprog

    if signed:
        fixed, doubtful = np.hstack([fixed, -fixed]), np.hstack([doubtful, -doubtful])
    doubtful = np.unique(doubtful, axis=0)
    rows, columns = doubtful.shape
    widest = linprog(
        np.r_[np.zeros(columns), -np.ones(rows)],
        A_ub=sparse.hstack([sparse.csr_array(-doubtful), sparse.eye_array(rows)]),
        b_ub=np.zeros(rows),
        A_eq=np.hstack([fixed, np.zeros((len(fixed), rows))]),
        b_eq=np.zeros(len(fixed)),
        bounds=[(0, 1e6)] * columns + [(0, 1)] * rows,
    )
    ruled_out = widest.x[columns:] > 0.5 if widest.success else np.zeros(rows, bool)
    smallest = linprog(np.ones(columns), -doubtful, -1.0 * ruled_out, fixed, np.zeros(len(fixed)))
    if not smallest.success:
        return np.zeros(width)
    direction = smallest.x[:width] - smallest.x[width:] if signed else smallest.x
    return np.where(np.abs(direction) > 1e-7, direction, 0)
