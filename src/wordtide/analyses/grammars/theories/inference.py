"""Intervals and likelihood-ratio tests for MaxEnt, for tokens that may come in clusters."""

from dataclasses import replace

import numpy as np
from scipy.special import chdtrc

from wordtide.analyses.grammars.tableaux import Clusters, Tableaux
from wordtide.analyses.grammars.theories.maxent import (
    MaxEnt,
    Prior,
    best_weights,
    log_probabilities,
    score_and_information,
)
from wordtide.stats.identifiable import dependencies
from wordtide.stats.newton import inverse_root
from wordtide.stats.weight_errors import MOST_GROUPS, ChiSquaredTest, WeightErrors, jackknifed

LEAST_EXPECTED = 2.0  # in each cell of a row that counts towards the scatter


# Why tokens may not be independent: they come in clusters, or a test finds that their counts scatter.
Dependence = Clusters | ChiSquaredTest | None


def weight_errors(
    tableaux: Tableaux, fit: MaxEnt, clusters: Dependence = None, prior: Prior | None = None
) -> WeightErrors:
    """From the likelihood's curvature, and a jackknife that takes one Newton step without each cluster."""
    free = np.flatnonzero(fit.free)
    fitted = tableaux.with_constraints(free)
    information = score_and_information(fitted, fit.probabilities)[1]
    root = np.zeros((len(fit.free), len(free)))
    root[free] = inverse_root(information + (np.diag(prior.sigma**-2.0) if prior else 0))
    plain, unknown = root @ root.T, np.zeros(len(fit.free), bool)
    if clusters is None:
        return WeightErrors(plain, plain, unknown, np.inf)
    if isinstance(clusters, ChiSquaredTest):
        sampling = plain[:, free] @ information @ plain[free]  # all of `plain`, unless there is a prior
        return WeightErrors(plain, plain + (clusters.chi2 / clusters.df - 1) * sampling, unknown, clusters.df)

    count = min(MOST_GROUPS, len(clusters.names))
    group, parts = clusters.group * count // len(clusters.names), []
    for members in (group == at for at in range(count)):
        counts = np.bincount(clusters.rows[members], clusters.counts[members], len(fitted.counts))
        own = replace(fitted, counts=counts)
        parts.append(score_and_information(own.only(own.totals > 0), fit.probabilities[own.totals > 0]))
    scores, informations = map(np.array, zip(*parts, strict=True))
    errors = jackknifed(fit.finite[free], root[free], scores, informations)
    clustered = np.zeros_like(plain)
    clustered[np.ix_(free, free)], unknown[free] = errors.clustered, errors.unknown
    return WeightErrors(plain, clustered, unknown, errors.df)


def loss_without(tableaux: Tableaux, fit: MaxEnt, columns: np.ndarray, signed: bool) -> float:
    """The likelihood-ratio statistic: twice what the log-likelihood loses when constraints are dropped."""
    kept = np.setdiff1d(np.arange(len(fit.finite)), columns)
    fewer = tableaux.with_constraints(kept).only(tableaux.totals > 0)
    lower = np.full(len(kept), -np.inf if signed else 0.0)
    starts = np.zeros(len(kept)), np.maximum(lower, fit.stand_in(30)[kept])
    weights, _ = best_weights(
        fewer, max(starts, key=lambda w: fewer.counts @ log_probabilities(fewer, w)), lower
    )
    return max(0.0, 2 * (fit.loglik - fewer.counts @ log_probabilities(fewer, weights)))


def joint_test(tableaux: Tableaux, fit: MaxEnt, spread: WeightErrors, columns: np.ndarray) -> ChiSquaredTest:
    """Whether some signed weights are all zero."""
    rest = np.delete(tableaux.gaps[tableaux.totals > 0], columns, axis=1)
    df = fit.parameters - rest.shape[1] + len(dependencies(rest))
    return spread.test(loss_without(tableaux, fit, columns, signed=True), df, columns)


def scatter(
    tableaux: Tableaux, fit: MaxEnt, rows: Clusters | None = None, least: float = LEAST_EXPECTED
) -> ChiSquaredTest:
    """Pearson's test of fit, over the types (or the `rows` within them) that expect `least` in each cell."""
    owner, candidate, counts = tableaux.owner, np.arange(len(tableaux.counts)), tableaux.counts
    if rows is not None:
        owner, candidate, counts = rows.group * len(tableaux.sizes) + owner[rows.rows], rows.rows, rows.counts
    cells, cell = np.unique(np.c_[owner, candidate], axis=0, return_inverse=True)
    counts, candidate = np.bincount(cell.ravel(), counts), cells[:, 1]
    _, exemplars, unit = np.unique(cells[:, 0], return_index=True, return_inverse=True)
    p, totals = fit.probabilities, np.bincount(unit, counts)
    rarest, choices = tableaux.least(np.where(p > 0, p, 1)), tableaux.summed(1.0 * (p > 0)) - 1
    large = totals * rarest[candidate[exemplars]] >= least
    used = large[unit] & (counts > 0)
    chi2 = float((counts[used] ** 2 / (totals[unit] * p[candidate])[used]).sum() - totals[large].sum())
    freedom = choices[candidate[exemplars]] * (totals > 0)
    df = round(freedom[large].sum() * (1 - fit.parameters / max(1, freedom.sum())))
    return ChiSquaredTest(chi2, df, float(chdtrc(df, max(0, chi2))) if df > 0 else np.nan)
