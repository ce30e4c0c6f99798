"""The ideal courses that a word's own is matched against: ramps, steps, bumps and jumps, at every date."""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np
from scipy.special import expit

from wordtide.stats.scan.rows import first_and_last, ratio

IN_FORCE = 0.4  # of its height: where a template is said to begin and end
COME_DOWN = 0.35  # of its height: a bump that is higher at an end of the corpus may be a step
FADED = 0.45  # the same for a jump, whose sudden start already tells it from a bump


@dataclass(frozen=True)
class Templates:
    """A row a template, in order of date. Dates and extents are positions among the periods."""

    unit: np.ndarray  # weighted, centred and of length one
    at: np.ndarray
    earliest: np.ndarray  # with `latest`, the dates that it stands for, where not every date has its own
    latest: np.ndarray
    first: np.ndarray
    last: np.ndarray
    smoothness: np.ndarray  # its own lag-one correlation

    @classmethod
    def of(
        cls, curves: np.ndarray, at: np.ndarray, weights: np.ndarray, reach: np.ndarray | int = 0
    ) -> Templates:
        """From curves of height one and their dates, each of which stands for `reach` periods to either side."""
        order = at.argsort(kind="stable")
        curves, at, reach = curves[order], at[order], np.broadcast_to(reach, at.shape)[order]
        unit = in_weighted_space(curves, weights)
        unit = ratio(unit, np.linalg.norm(unit, axis=1, keepdims=True)).astype(np.float32)
        earliest, latest = np.maximum(at - reach, 0), np.minimum(at + reach, len(weights) - 1)
        first, last = first_and_last(curves >= IN_FORCE)
        return cls(unit, at, earliest, latest, first, last, lagged_product(unit).clip(0, 1))


def in_weighted_space(values: np.ndarray, weights: np.ndarray) -> np.ndarray:
    """Where a plain product of two rows is their weighted covariance."""
    return (values - (values @ weights / weights.sum())[:, None]) * np.sqrt(weights)


def lagged_product(rows: np.ndarray) -> np.ndarray:
    """For each row, the sum of each value times the next."""
    return np.einsum("ij,ij->i", rows[:, 1:], rows[:, :-1])


def ramps(years: np.ndarray, weights: np.ndarray) -> Templates:
    """Gradual rises, from straight to S-shaped, each dated where half of the rise is done."""
    time = (years - years[0]) / np.ptp(years)
    middles = np.linspace(0, 1, 21)[:, None]
    widths = [width for width in (0.05, 0.1, 0.2) if width * len(years) >= 2]  # narrower ones are steps
    curves = np.vstack([time, *(expit((time - middles) / width) for width in widths)])
    curves = (curves - curves[:, :1]) / np.ptp(curves, axis=1, keepdims=True)
    return Templates.of(
        curves, np.abs(curves - 0.5).argmin(axis=1), weights, round(len(years) / len(middles) / 2)
    )


def steps(weights: np.ndarray) -> Templates:
    """Each is dated by the first period at the new level."""
    at = np.arange(1, len(weights))
    return Templates.of((np.arange(len(weights)) >= at[:, None]) * 1.0, at, weights)


def bumps(years: np.ndarray, weights: np.ndarray, widest: float) -> Templates:
    """Bell curves that come down again at both ends, from a single period to `widest` of the whole span.

    Widths grow by 1.6 times and centres are a third of a width apart, so any bell correlates 0.97 with one of them.
    """
    gap = np.median(np.diff(years))
    curves: list[np.ndarray] = []
    centres, reaches, width = [], [], 0.2 * gap
    while not curves or width <= widest * np.ptp(years):
        at = np.unique((years - years[0]) // (width / 3), return_index=True)[1]
        curve = np.exp(-0.5 * np.minimum(((years - years[at, None]) / width) ** 2, 50))
        inside = np.maximum(curve[:, 0], curve[:, -1]) < COME_DOWN
        curves.append(curve[inside])
        centres.append(at[inside])
        reaches.append(np.full(inside.sum(), round(width / 6 / gap)))
        width = max(1.6 * width, 0.9 * gap)
    return Templates.of(np.vstack(curves), np.concatenate(centres), weights, np.concatenate(reaches))


def jumps(years: np.ndarray, weights: np.ndarray) -> Templates:
    """Sudden rises that fade, with half-lives from a period to a third of the span. Each is dated by its start.

    The rate fades exponentially, and is matched as a logarithm, in which a high jump at first fades slowly.
    """
    gap, at = np.median(np.diff(years)), np.arange(1, len(years) - 1)
    since, longest = years - years[at, None], max(gap, np.ptp(years) / 3)
    lives = np.geomspace(gap, longest, 1 + int(np.log(longest / gap) / np.log(2.2)))
    curves = np.vstack(
        [np.log2(1 + 3 * 0.5 ** np.minimum(np.abs(since) / life, 30)) / 2 * (since >= 0) for life in lives]
    )
    faded = curves[:, -1] < FADED
    return Templates.of(curves[faded], np.tile(at, len(lives))[faded], weights)
