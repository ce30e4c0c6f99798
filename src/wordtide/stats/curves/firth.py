"""Logit models: from log odds to probabilities, and Firth's estimates for separated data."""

import numpy as np

from wordtide.stats.newton import ascend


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

    def evaluate(beta: np.ndarray) -> tuple[float, tuple[np.ndarray, np.ndarray]]:
        log_p = log_probabilities(x @ beta.T)
        information = _information(x, totals, p := np.exp(log_p[:, 1:]))
        return np.vdot(counts, log_p) + np.linalg.slogdet(information)[1] / 2, (p, information)

    def propose(beta: np.ndarray, state: tuple[np.ndarray, np.ndarray]) -> np.ndarray:
        p, inverse = state[0], np.linalg.pinv(state[1], rcond=1e-16, hermitian=True)
        score = (counts[:, 1:] - totals[:, None] * p + _firth_term(x, totals, p, inverse)).T @ x
        return (inverse @ score.ravel()).reshape(beta.shape)

    start = np.zeros((counts.shape[1] - 1, x.shape[1]))
    return ascend(evaluate, propose, start, 1e-15 * (10 + totals.sum()))[0] @ basis.T


def _whitening(design: np.ndarray, totals: np.ndarray) -> np.ndarray:
    """A basis in which the columns are orthonormal, so that their units and overlap do not matter."""
    gram = design.T @ (design * (totals > 0)[:, None])
    scale = np.sqrt(np.where(gram.diagonal() > 0, gram.diagonal(), 1))
    values, vectors = np.linalg.eigh(gram / np.outer(scale, scale))
    kept = values > 1e-12 * values.max(initial=0)
    return vectors[:, kept] / np.sqrt(values[kept]) / scale[:, None]


def _information(x: np.ndarray, totals: np.ndarray, p: np.ndarray) -> np.ndarray:
    weights = (totals[:, None] * p)[:, :, None] * (np.eye(p.shape[1]) - p[:, None, :])
    return np.block([[(x.T * pair) @ x for pair in row] for row in weights.T])


def _firth_term(x: np.ndarray, totals: np.ndarray, p: np.ndarray, inverse: np.ndarray) -> np.ndarray:
    """The derivative of the penalty with respect to each row's log odds."""
    later, columns = p.shape[1], x.shape[1]
    half = (x @ inverse.reshape(later, columns, -1)).reshape(later, len(x), later, columns)
    variance = np.einsum("jnkc,nc->njk", half, x)
    pull = np.einsum("njj->nj", variance) - 2 * np.einsum("njk,nk->nj", variance, p)
    return totals[:, None] * p * (pull - (pull * p).sum(axis=1, keepdims=True)) / 2
