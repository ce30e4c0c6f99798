"""Binary and multinomial logit models, fitted to counts by Newton's method."""

from dataclasses import dataclass

import numpy as np

MOST_STEPS = 200


@dataclass(frozen=True)
class LogitFit:
    """Log odds of each later form against the first."""

    coefficients: np.ndarray  # (forms - 1, columns)
    covariance: np.ndarray  # of coefficients.ravel(), for independent tokens
    probabilities: np.ndarray  # (rows, forms)
    loglik: float  # without combinatorial coefficients, and without Firth's penalty
    parameters: int  # fewer than the coefficients where columns are collinear
    separated: bool  # the likelihood has no maximum, and some coefficients are on their way to infinity
    converged: bool


def log_probabilities(log_odds: np.ndarray) -> np.ndarray:
    """From (..., forms - 1) log odds against the first form to (..., forms) log probabilities."""
    scores = np.concatenate([np.zeros_like(log_odds[..., :1]), log_odds], axis=-1)
    return scores - np.logaddexp.reduce(scores, axis=-1, keepdims=True)


def fit_logit(design: np.ndarray, counts: np.ndarray, firth: bool = False) -> LogitFit:
    """Fits `counts` (rows, forms) on `design` (rows, columns), which supplies its own intercept.

    Firth's (1993) penalty, half the log determinant of the information, keeps estimates finite under
    separation. Collinear columns share their effect.
    """
    design, counts = np.asarray(design, float), np.asarray(counts, float)
    totals = counts.sum(axis=1)
    basis = _whitening(design, totals)
    x = design @ basis
    flat = 1e-10 + 1e-14 * totals.sum()

    def evaluate(beta: np.ndarray) -> tuple[float, np.ndarray, np.ndarray]:
        log_p = log_probabilities(x @ beta.T)
        information = _information(x, totals, np.exp(log_p[:, 1:]))
        penalty = np.linalg.slogdet(information)[1] / 2 if firth else 0.0
        return float(np.vdot(counts, log_p) + penalty), log_p, information

    beta = np.zeros((counts.shape[1] - 1, x.shape[1]))
    objective, log_p, information = evaluate(beta)
    separated = converged = False
    for _ in range(MOST_STEPS):
        inverse = np.linalg.pinv(information, rcond=1e-16, hermitian=True)
        p = np.exp(log_p[:, 1:])
        residuals = counts[:, 1:] - totals[:, None] * p
        score = (residuals + (_firth_term(x, totals, p, inverse) if firth else 0)).T @ x
        step = (inverse @ score.ravel()).reshape(beta.shape)
        move = np.abs(x[totals > 0] @ step.T).max(initial=0)
        converged = move < 1e-8
        # Under separation the likelihood stops rising while the log odds keep moving.
        separated = not firth and move > 0.25 and np.vdot(score, step) < flat
        if converged or separated:
            break
        while not (trial := evaluate(beta + step))[0] >= objective - 1e-11 * abs(objective):
            step = step / 2
        beta, (objective, log_p, information) = beta + step, trial

    back = np.kron(np.eye(len(beta)), basis)
    return LogitFit(
        coefficients=beta @ basis.T,
        covariance=back @ inverse @ back.T,
        probabilities=np.exp(log_p),
        loglik=float(np.vdot(counts, log_p)),
        parameters=beta.size,
        separated=bool(separated),
        converged=bool(converged),
    )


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
