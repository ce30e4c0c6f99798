"""What a design cannot settle: columns that others add up to, and weights that grow for ever."""

import numpy as np


def dependencies(design: np.ndarray, order: np.ndarray | None = None) -> dict[int, np.ndarray]:
    """For each column that those before it in `order` add up to: weights that sum to 0 in every row."""
    gram = design.T @ design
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


def joint_direction(level: np.ndarray, doubtful: np.ndarray, signed: bool) -> np.ndarray:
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
