"""Finding the template that best fits each word's course, and the noise to judge it by."""

from __future__ import annotations

from dataclasses import dataclass, replace

import numpy as np

from wordtide.stats.scan.rows import ratio
from wordtide.stats.scan.shapes.templates import Templates, lagged_product

MOST_DRIFT = 0.65


@dataclass(frozen=True)
class Match:
    index: np.ndarray  # of the best template
    size: np.ndarray  # signed; its square is the variation explained
    residual: np.ndarray
    noise: np.ndarray  # the variance that chance gives `size`


@dataclass(frozen=True)
class Courses:
    """Words x periods."""

    rates: np.ndarray
    values: np.ndarray  # in the templates' space
    sampling: np.ndarray  # each value's variance, from the scatter among its period's documents
    active: np.ndarray  # for each step between periods, from 0 to 1: whether the word is in use there

    def best_match(self, kind: Templates) -> Match:
        """Judged also against slow drift, which makes smooth shapes by chance."""
        sizes = self.values @ kind.unit.T
        match = self._match(kind, sizes, np.abs(sizes).argmax(axis=1))
        periods, smoothness = self.values.shape[1], kind.smoothness[match.index]
        left = np.einsum("ij,ij->i", match.residual, match.residual)
        drift = ratio(lagged_product(match.residual), left)
        drift += (2 + 12 * drift.clip(0)) / periods  # the template has taken some of it away
        drift = drift.clip(0, MOST_DRIFT) * smoothness
        drifting = left / (periods - 3) * (1 + drift) / (1 - drift) * (1 + smoothness / 2)
        return replace(match, noise=np.maximum(match.noise, drifting))

    def best_burst(self, bursts: Templates) -> Match:
        """Not judged against drift, for which a word's other bursts would pass."""
        sizes = self.values @ bursts.unit.T
        return self._match(bursts, sizes, sizes.argmax(axis=1))

    def _match(self, kind: Templates, sizes: np.ndarray, index: np.ndarray) -> Match:
        """The noise is that of jumps between periods, or of the scatter within them if that is more."""
        size, unit = sizes[np.arange(len(index)), index], kind.unit[index]
        residual = self.values - size[:, None] * unit
        steps = np.diff(residual, axis=1)
        jumping = ratio(np.einsum("ij,ij,ij->i", steps, steps, self.active) / 2, self.active.sum(axis=1))
        sampling = np.einsum("ij,ij,ij->i", unit, unit, self.sampling)
        return Match(index, size, residual, np.max([jumping, sampling], axis=0, initial=1e-12))
