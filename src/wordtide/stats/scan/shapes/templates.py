"""The ideal courses that a word's own is matched against: ramps, steps and bumps, at every date."""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np
from scipy.special import expit

from wordtide.stats.scan.rows import first_and_last, ratio


@dataclass(frozen=True)
class Templates:
    """A row a template. Its date and extent are positions among the periods."""

    unit: np.ndarray  # weighted, centred and of length one
    at: np.ndarray
    first: np.ndarray
    last: np.ndarray
    smoothness: np.ndarray  # its own lag-one correlation

    @classmethod
    def of(cls, curves: np.ndarray, at: np.ndarray, weights: np.ndarray) -> Templates:
        unit = in_weighted_space(curves, weights)
        unit = ratio(unit, np.linalg.norm(unit, axis=1, keepdims=True)).astype(np.float32)
        first, last = first_and_last(curves >= 0.4)
        return cls(unit, at, first, last, lagged_product(unit).clip(0, 1))


def in_weighted_space(values: np.ndarray, weights: np.ndarray) -> np.ndarray:
    """Where a plain product of two rows is their weighted covariance."""
    return (values - (values @ weights / weights.sum())[:, None]) * np.sqrt(weights)


def lagged_product(rows: np.ndarray) -> np.ndarray:
    return np.einsum("ij,ij->i", rows[:, 1:], rows[:, :-1])


def ramps(years: np.ndarray, weights: np.ndarray) -> Templates:
    """Gradual rises, from straight to S-shaped, each dated where half of the rise is done."""
    time = (years - years[0]) / np.ptp(years)
    middles = np.linspace(0, 1, 21)[:, None]
    widths = [width for width in (0.05, 0.1, 0.2) if width * len(years) >= 2]  # narrower ones are steps
    curves = np.vstack([time, *(expit((time - middles) / width) for width in widths)])
    curves = (curves - curves[:, :1]) / np.ptp(curves, axis=1, keepdims=True)
    return Templates.of(curves, np.abs(curves - 0.5).argmin(axis=1), weights)


def steps(weights: np.ndarray) -> Templates:
    """Each is dated by the first period at the new level."""
    at = np.arange(1, len(weights))
    return Templates.of((np.arange(len(weights)) >= at[:, None]) * 1.0, at, weights)


def bumps(years: np.ndarray, weights: np.ndarray, widest: float) -> Templates:
    """Bell curves that come down again at both ends, from a single period to `widest` of the whole span."""
    gap = np.median(np.diff(years))
    curves: list[np.ndarray] = []
    centres, width = [], 0.2 * gap
    while not curves or width <= widest * np.ptp(years):
        at = np.unique((years - years[0]) // (width / 3), return_index=True)[1]
        curve = np.exp(-0.5 * np.minimum(((years - years[at, None]) / width) ** 2, 50))
        inside = np.maximum(curve[:, 0], curve[:, -1]) < 0.35
        curves.append(curve[inside])
        centres.append(at[inside])
        width = max(1.6 * width, 0.9 * gap)
    return Templates.of(np.vstack(curves), np.concatenate(centres), weights)
