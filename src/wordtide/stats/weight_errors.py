"""Intervals and tests for a logit model's weights, allowing for tokens that come in clusters."""

from dataclasses import dataclass

import numpy as np
from scipy.special import chdtrc, stdtrit

from wordtide.stats.inference import effective_number, scaled_tail
from wordtide.stats.jackknife import leave_out

MOST_GROUPS = 200  # more clusters are joined, as a variance gains little from more degrees of freedom


@dataclass(frozen=True)
class ChiSquaredTest:
    """A chi-squared as it came, and its p after any allowance for dependence."""

    chi2: float
    df: int
    p: float
    effect: float = 1.0  # by which chi2 was divided for p

    @property
    def gain(self) -> float:
        """How far AIC rises without what is tested."""
        return self.chi2 - 2 * self.df


UNTESTED = ChiSquaredTest(np.nan, 0, np.nan)


@dataclass(frozen=True)
class WeightErrors:
    """The covariances of a model's weights."""

    plain: np.ndarray  # the weights' covariance, for independent tokens
    clustered: np.ndarray
    unknown: np.ndarray  # true where leaving out one cluster leaves nothing to estimate the weight from
    df: float  # infinite for independent tokens

    def margins(self, contrasts: np.ndarray) -> np.ndarray:
        """Half the 95% interval of each row of `contrasts` times the weights. Clusters never narrow it."""
        variances = [((contrasts @ v) * contrasts).sum(axis=1) for v in (self.plain, self.clustered)]
        margins = stdtrit(self.df, 0.975) * np.sqrt(np.maximum(*variances).clip(0))
        return np.where(contrasts[:, self.unknown].any(axis=1), np.nan, margins)

    def test(self, chi2: float, df: int, columns: np.ndarray) -> ChiSquaredTest:
        """With clusters, chi-squared is divided by the columns' design effect."""
        if df == 0 or self.unknown[columns].all():
            return ChiSquaredTest(chi2, df, np.nan)
        if np.isinf(self.df):
            return ChiSquaredTest(chi2, df, float(chdtrc(df, chi2)))
        known = np.flatnonzero((self.plain.diagonal() > 0) & ~self.unknown)
        own = np.intersect1d(columns, known)
        block = np.ix_(*[own if len(own) else known] * 2)  # an infinite weight borrows the others' effect
        effects = np.linalg.solve(self.plain[block], self.clustered[block]).diagonal()
        effect = max(1.0, effects.sum() / max(1, len(effects)))
        return ChiSquaredTest(chi2, df, scaled_tail(chi2, df, effect, self.df), effect)


def jackknifed(
    weights: np.ndarray, root: np.ndarray, scores: np.ndarray, informations: np.ndarray
) -> WeightErrors:
    """From the weights, the `inverse_root` of their information, and each cluster's score and information."""
    shifts, leverage, unknown = leave_out(weights, root, scores, informations)
    centred = shifts - shifts.mean(axis=0)
    # Unequal clusters measure their own variation less well than as many equal ones.
    df = max(1.0, effective_number(np.clip(leverage, 1e-12, None)) - 1)
    return WeightErrors(root @ root.T, centred.T @ centred * (len(scores) - 1) / len(scores), unknown, df)
