"""A grammar with a random intercept for each speaker."""

from dataclasses import dataclass, replace

import numpy as np

from wordtide.analyses.grammars.tableaux import Clusters, Tableaux
from wordtide.analyses.grammars.theories.maxent import MaxEnt
from wordtide.stats.regression.cells import Cells, Grouping
from wordtide.stats.regression.mixed import fit_mixed


@dataclass(frozen=True)
class SpeakerFit:
    """The fixed effects, and the speakers' intercepts with their standard deviation."""

    fixed: MaxEnt  # the grammar of an average speaker
    covariance: np.ndarray  # of its weights
    sd: float
    sd_error: float
    intercepts: np.ndarray
    nodes: int  # of the quadrature; 1 is Laplace's approximation


def fit_speakers(tableaux: Tableaux, fit: MaxEnt, speakers: Clusters, nodes: int | None = None) -> SpeakerFit:
    """For tableaux of two forms. `fit`, the model without speakers, says which types vary at all."""
    types, form = np.divmod(speakers.rows, 2)
    varying = tableaux.summed(1 * fit.possible(tableaux))[speakers.rows] == 2
    keys, cell = np.unique((types * len(speakers.names) + speakers.group)[varying], return_inverse=True)
    kind, speaker = np.divmod(keys, len(speakers.names))
    total, second = (np.bincount(cell, (speakers.counts * mask)[varying]) for mask in (1, form))
    grouping = Grouping(speaker, len(speakers.names), np.empty((len(keys), 0)))
    mixed = fit_mixed(Cells(-tableaux.gaps[1::2][kind][:, fit.free], second, total, [grouping]), nodes)
    (random,), placed = mixed.random, np.eye(len(fit.free))[:, fit.free]
    fixed = replace(
        fit,
        finite=placed @ mixed.weights,
        loglik=mixed.loglik,
        parameters=fit.parameters + 1,
        converged=mixed.converged,
    )
    covariance = placed @ mixed.covariance @ placed.T
    return SpeakerFit(fixed, covariance, random.sds[0], random.sd_error, random.effects[:, 0], mixed.nodes)
