"""What a logistic regression is given, and what it gives."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from scipy.special import gammaln


@dataclass(frozen=True)
class Grouping:
    """Groups, such as speakers, that each have a random intercept and perhaps random slopes."""

    codes: np.ndarray  # each cell's group
    count: int
    slopes: np.ndarray  # (cells, slopes), each a sum of the fixed design's columns


@dataclass(frozen=True)
class Cells:
    """Tokens that no column tells apart: `second` of each `total` have the second form."""

    design: np.ndarray
    second: np.ndarray
    total: np.ndarray
    groupings: Sequence[Grouping] = ()

    def only(self, rows: np.ndarray) -> Cells:
        """With just these cells."""
        groupings = [Grouping(own.codes[rows], own.count, own.slopes[rows]) for own in self.groupings]
        return Cells(self.design[rows], self.second[rows], self.total[rows], groupings)


@dataclass(frozen=True)
class RandomEffects:
    """What is found of one grouping: first for its intercept, then for each slope."""

    covariance: np.ndarray
    effects: np.ndarray  # (groups, 1 + slopes): the likeliest departure of each from the fixed effects
    sd_error: float  # the standard error of the intercepts' SD, where the slopes' columns are at their means
    singular: bool  # a variance is 0, or a correlation is ±1

    @property
    def sds(self) -> np.ndarray:
        """The standard deviations."""
        return np.sqrt(self.covariance.diagonal().clip(0))


@dataclass(frozen=True)
class Solution:
    """The peak of the likelihood, for a design of full rank that separates no cells."""

    weights: np.ndarray
    covariance: np.ndarray
    loglik: float  # of the tokens, so without binomial coefficients
    converged: bool
    shares: np.ndarray  # fitted to each cell, with its groups' own effects
    random: Sequence[RandomEffects] = ()
    nodes: int = 1  # of the quadrature; 1 is Laplace's approximation
    rough: bool = False  # Laplace's approximation was found to be poor here


def log_orders(second: np.ndarray, total: np.ndarray) -> float:
    """The summed log binomial coefficients, by which the likelihood of counts exceeds that of their tokens."""
    return float((gammaln(total + 1) - gammaln(second + 1) - gammaln(total - second + 1)).sum())
