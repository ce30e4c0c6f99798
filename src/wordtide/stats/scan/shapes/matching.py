"""Finding the template that best fits each word's course, and the noise to judge it by."""

from __future__ import annotations

from dataclasses import dataclass, replace

import numpy as np

from wordtide.stats.scan.rows import ratio
from wordtide.stats.scan.shapes.templates import Templates, lagged_product

# The most correlation between neighbouring periods that is put down to chance. More is a course of its own,
# which no template fits exactly.
MOST_DRIFT = 0.65


@dataclass(frozen=True)
class Match:
    """How one kind of template fits. Each array has a row a word."""

    fits: np.ndarray  # words x templates: the root of the variation that each explains
    index: np.ndarray  # of the best template
    size: np.ndarray  # its fit, signed
    residual: np.ndarray
    jitter: np.ndarray  # the variance that the jumps between periods give `size`
    local: np.ndarray  # the same, or that from the scatter within periods if it is more
    noise: np.ndarray  # the same, or that from slow drift, where that is allowed for


@dataclass(frozen=True)
class Courses:
    """Words x periods."""

    rates: np.ndarray
    values: np.ndarray  # in the templates' space
    sampling: np.ndarray  # each value's variance, from the scatter among its period's documents
    active: np.ndarray  # for each step between periods, from 0 to 1: whether the word is in use there

    def take(self, words: np.ndarray) -> Courses:
        """The courses of some of the words."""
        return Courses(self.rates[words], self.values[words], self.sampling[words], self.active[words])

    def best_match(self, kind: Templates, either_way: bool = True) -> Match:
        """The best of these templates, or of their mirror images too. Judged also against slow drift."""
        match = self.best_burst(kind, either_way)
        periods, smoothness = self.values.shape[1], kind.smoothness[match.index]
        left = np.einsum("ij,ij->i", match.residual, match.residual)
        drift = ratio(lagged_product(match.residual), left)
        drift += (2 + 12 * drift.clip(0)) / periods  # the template has taken some of it away
        drift = drift.clip(0, MOST_DRIFT) * smoothness
        # The long-run variance of an autoregressive series, with up to half as much again for choosing the best.
        drifting = left / (periods - 3) * (1 + drift) / (1 - drift) * (1 + smoothness / 2)
        return replace(match, noise=np.maximum(match.noise, drifting))

    def best_burst(self, kind: Templates, either_way: bool = False) -> Match:
        """Not judged against drift, for which a word's other bursts would pass."""
        fits = self.values @ kind.unit.T
        index = (np.abs(fits, out=fits) if either_way else fits).argmax(axis=1)
        unit = kind.unit[index]
        size = np.einsum("ij,ij->i", self.values, unit)
        residual = self.values - size[:, None] * unit
        steps = np.diff(residual, axis=1)
        jitter = (
            ratio(np.einsum("ij,ij,ij->i", steps, steps, self.active) / 2, self.active.sum(axis=1)) + 1e-12
        )
        sampling = np.einsum("ij,ij,ij->i", unit, unit, self.sampling)
        local = np.maximum(jitter, sampling)
        return Match(fits, index, size, residual, jitter, local, local)
