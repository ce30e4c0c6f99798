"""A logit model with a random intercept for each speaker, by Laplace's approximation."""

from dataclasses import dataclass, replace

import numpy as np
from scipy.optimize import minimize
from scipy.special import expit

from wordtide.analyses.grammars.tableaux import Clusters, Tableaux
from wordtide.analyses.grammars.theories.maxent import MaxEnt
from wordtide.stats.newton import inverse_root


@dataclass(frozen=True)
class SpeakerFit:
    """The fixed effects, and the speakers' intercepts with their standard deviation."""

    fixed: MaxEnt  # the grammar of an average speaker
    covariance: np.ndarray  # of its weights
    sd: float
    sd_error: float
    intercepts: np.ndarray


@dataclass(frozen=True)
class _Cells:
    """The tokens of each type and speaker."""

    design: np.ndarray
    second: np.ndarray
    total: np.ndarray
    speaker: np.ndarray
    speakers: int

    def by_speaker(self, values: np.ndarray) -> np.ndarray:
        return np.bincount(self.speaker, values, self.speakers)


def fit_speakers(tableaux: Tableaux, fit: MaxEnt, speakers: Clusters) -> SpeakerFit:
    """For tableaux of two forms. `fit`, the model without speakers, says which types vary at all."""
    types, form = np.divmod(speakers.rows, 2)
    varying = tableaux.summed(1 * fit.possible(tableaux))[speakers.rows] == 2
    keys, cell = np.unique((types * len(speakers.names) + speakers.group)[varying], return_inverse=True)
    kind, speaker = np.divmod(keys, len(speakers.names))
    total, second = (np.bincount(cell, (speakers.counts * mask)[varying]) for mask in (1, form))
    design = -tableaux.gaps[1::2][kind][:, fit.free]
    # In these units every parameter is about as well known as the next, which suits the search.
    root = np.zeros((len(fit.free), design.shape[1]))
    root[fit.free] = inverse_root((design.T * np.sqrt(total)) @ design)
    cells = _Cells(design @ root[fit.free], second, total, speaker, len(speakers.names))

    start = np.r_[np.linalg.solve(root[fit.free], fit.finite[fit.free]), 1]
    options = {"ftol": 1e-14, "gtol": 1e-7, "maxcor": 30, "maxfun": 1000}
    found = minimize(lambda x: _laplace(x, cells)[:2], start, jac=True, method="L-BFGS-B", options=options)
    nudges = 1e-4 * np.eye(len(start))
    curvature = np.array([_laplace(found.x + h, cells)[1] - _laplace(found.x - h, cells)[1] for h in nudges])
    spread = inverse_root((curvature + curvature.T) / 4e-4)
    fixed = replace(
        fit,
        finite=root @ found.x[:-1],
        loglik=-float(found.fun),
        parameters=fit.parameters + 1,
        converged=bool(found.status != 1),
    )
    return SpeakerFit(
        fixed=fixed,
        covariance=(root @ spread[:-1]) @ (root @ spread[:-1]).T,
        sd=abs(found.x[-1]) if abs(found.x[-1]) > 1e-4 else 0.0,
        sd_error=float(np.linalg.norm(spread[-1])),
        intercepts=found.x[-1] * _laplace(found.x, cells)[2],
    )


def _laplace(parameters: np.ndarray, cells: _Cells) -> tuple[float, np.ndarray, np.ndarray]:
    """Minus the log-likelihood, its gradient, and each speaker's likeliest intercept in units of the SD."""
    fixed, sd, modes = cells.design @ parameters[:-1], parameters[-1], np.zeros(cells.speakers)
    for _ in range(100):
        log_odds = fixed + sd * modes[cells.speaker]
        p = expit(log_odds)
        residual, variance = cells.second - cells.total * p, cells.total * p * (1 - p)
        surplus, information = cells.by_speaker(residual), cells.by_speaker(variance)
        curvature = 1 + sd**2 * information
        step = (sd * surplus - modes) / curvature
        if np.abs(step).max() < 1e-11:
            break
        modes = modes + step / np.maximum(1, np.abs(sd * step))
    value = cells.second @ log_odds - cells.total @ np.logaddexp(0, log_odds)
    value -= (modes @ modes + np.log(curvature).sum()) / 2
    # The curvature moves with the log odds, both directly and through the modes.
    bend = -(sd**2 / curvature)[cells.speaker] * variance * (1 - 2 * p) / 2
    bends = cells.by_speaker(bend)
    on_fixed = (residual + bend - variance * (sd**2 * bends / curvature)[cells.speaker]) @ cells.design
    on_sd = (
        modes * (surplus + bends)
        + sd * (bends * (surplus - sd * modes * information) - information) / curvature
    )
    return -value, -np.r_[on_fixed, on_sd.sum()], modes
