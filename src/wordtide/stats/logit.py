"""Logit models: from log odds to probabilities, and Firth's estimates for separated data."""

import numpy as np

MOST_STEPS = 200


def log_probabilities(log_odds: np.ndarray) -> np.ndarray:
    """From (..., forms - 1) log odds against the first form to (..., forms) log probabilities."""
    scores = np.concatenate([np.zeros_like(log_odds[..., :1]), log_odds], axis=-1)
    return scores - np.logaddexp.reduce(scores, axis=-1, keepdims=True)


def fit_firth(design: np.ndarray, counts: np.ndarray) -> np.ndarray:
    """Coefficients (forms - 1, columns) of `counts` (rows, forms) on a `design` with its own intercept.

    Firth's (1993) penalty, half the log determinant of the information, keeps them finite under
    separation. Collinear columns share their effect.
    """
    design, counts = np.asarray(design, float), np.asarray(counts, float)
    totals = counts.sum(axis=1)
    basis = _whitening(design, totals)
    x = design @ basis

    def evaluate(beta: np.ndarray) -> tuple[float, np.ndarray, np.ndarray]:
        log_p = log_probabilities(x @ beta.T)
        information = _information(x, totals, np.exp(log_p[:, 1:]))
        penalty = np.linalg.slogdet(information)[1] / 2
        return float(np.vdot(counts, log_p) + penalty), log_p, information

    beta = np.zeros((counts.shape[1] - 1, x.shape[1]))
    objective, log_p, information = evaluate(beta)
    for _ in range(MOST_STEPS):
        inverse = np.linalg.pinv(information, rcond=1e-16, hermitian=True)
        p = np.exp(log_p[:, 1:])
        residuals = counts[:, 1:] - totals[:, None] * p
        score = (residuals + _firth_term(x, totals, p, inverse)).T @ x
        step = (inverse @ score.ravel()).reshape(beta.shape)
        if np.abs(x[totals > 0] @ step.T).max(initial=0) < 1e-8:
            break
        while not (trial := evaluate(beta + step))[0] >= objective - 1e-11 * abs(objective):
            step = step / 2
        beta, (objective, log_p, information) = beta + step, trial
    return beta @ basis.T


def _whitening(design: np.ndarray, totals: np.ndarray) -> np.ndarray:
    """A basis in which the columns are orthonormal, so that their units and overlap do not matter."""
    gram = design.T @ (design * (totals > 0)[:, None])
    scale = np.sqrt(np.where(gram.diagonal() > 0, gram.diagonal(), 1))
    values, vectors = np.linalg.eigh(gram / np.outer(scale, scale))
    kept = values > 1e-12 * values.max(initial=0)
    return vectors[:, kept] / np.sqrt(values[kept]) / scale[:, None]


def _information(x: np.ndarray, totals: np.ndarray, p: np.ndarray) -> np.ndarray:
    later, columns = p.shape[1], x.shape[1]
    blocks = np.empty((later, columns, later, columns))
    for j in range(later):
        for k in range(j + 1):
            weights = totals * p[:, j] * ((j == k) - p[:, k])
            blocks[j, :, k] = blocks[k, :, j] = (x.T * weights) @ x
    return blocks.reshape(later * columns, later * columns)


def _firth_term(x: np.ndarray, totals: np.ndarray, p: np.ndarray, inverse: np.ndarray) -> np.ndarray:
    """The derivative of the penalty with respect to each row's log odds."""
    later, columns = p.shape[1], x.shape[1]
    half = (x @ inverse.reshape(later, columns, -1)).reshape(later, len(x), later, columns)
    variance = np.einsum("jnkc,nc->njk", half, x)
    pull = np.einsum("njj->nj", variance) - 2 * np.einsum("njk,nk->nj", variance, p)
    return totals[:, None] * p * (pull - (pull * p).sum(axis=1, keepdims=True)) / 2
