"""Logistic regression with random effects, on the glmm library."""

import warnings
from dataclasses import replace
from typing import Any

import numpy as np
import pandas as pd

from wordtide.stats.identifiable import dependencies
from wordtide.stats.regression.cells import Cells, RandomEffects, Solution, log_orders

# For each dimension, by a group's number of effects. The work grows as nodes to the power of that number.
NODES = {1: 25, 2: 9, 3: 5}
# Laplace's error in a group falls as 1 / sum(n p (1 - p)). It is checked if a tenth of groups have under 5.
THIN, THIN_GROUPS = 5, 0.1
# It is poor if quadrature moves a weight by a quarter of its standard error, or an SD by a tenth and by 0.1.
WEIGHT_SHIFT, SD_SHIFT = 0.25, 0.1
SINGULAR = 1e-4  # the tolerance of lme4's isSingular


def fitted_by(nodes: int) -> str:
    """How the likelihood was computed, for a methods paragraph."""
    how = (
        "Laplace's approximation" if nodes == 1 else f"adaptive Gauss-Hermite quadrature with {nodes} points"
    )
    return f"fitted with the glmm library (Lenartowicz 2026) by {how}"


def quadrature_nodes(cells: Cells) -> int:
    """As many as these cells allow: 1 if they have crossed groupings, or a group has over three effects."""
    return NODES.get(1 + cells.groupings[0].slopes.shape[1], 1) if len(cells.groupings) == 1 else 1


def fit_mixed(cells: Cells, nodes: int | None = None) -> Solution:
    """By Laplace's approximation, or by quadrature where that is poor, unless `nodes` settles it."""
    laplace = _solve(cells, nodes or 1)
    if nodes:
        return laplace
    information = cells.total * laplace.shares * (1 - laplace.shares)
    for grouping in cells.groupings:
        held = np.bincount(grouping.codes, information)[np.unique(grouping.codes)]
        if laplace.converged and (held < THIN).mean() < THIN_GROUPS:
            continue
        if (nodes := quadrature_nodes(cells)) > 1:
            exact = _solve(cells, nodes)
            return replace(exact, rough=True) if _differ(laplace, exact) else laplace
        # Quadrature cannot fit this model, but can tell from a simpler one whether it would matter.
        alone = replace(cells, groupings=[replace(grouping, slopes=grouping.slopes[:, :0])])
        if _differ(_solve(alone, 1), _solve(alone, NODES[1])):
            return replace(laplace, rough=True)
    return laplace


def _differ(laplace: Solution, exact: Solution) -> bool:
    if not (exact.converged and laplace.converged):
        return exact.converged
    shift = np.abs(laplace.weights - exact.weights) > WEIGHT_SHIFT * np.sqrt(exact.covariance.diagonal())
    sds, exact_sds = laplace.random[0].sds, exact.random[0].sds
    return bool(shift.any() or (np.abs(sds - exact_sds) > SD_SHIFT * np.maximum(1, exact_sds)).any())


def _solve(cells: Cells, nodes: int) -> Solution:
    """The library sees only columns with names of ours, centred and scaled so that raw years do no harm."""
    import glmm

    slopes, units, places = _standard_slopes(cells)
    design = _completed(slopes, cells.design)
    data: dict[str, Any] = {f"x{at}": column for at, column in enumerate(design.T)}
    parts = list(data)
    for at, (grouping, own) in enumerate(zip(cells.groupings, places, strict=True)):
        data[f"g{at}"] = pd.Categorical(grouping.codes)
        parts.append(f"({' + '.join(['1', *(f'x{place}' for place in own)])} | g{at})")
    data |= {"second": cells.second, "first": cells.total - cells.second}
    with warnings.catch_warnings():
        warnings.simplefilter("ignore", glmm.DiagnosticWarning)  # the solution says the same
        fit = glmm.fit(data, f"cbind(second, first) ~ 0 + {' + '.join(parts)}", "binomial", nagq=nodes)
    back = np.linalg.lstsq(cells.design, design)[0]
    random = [
        _random(fit, f"g{at}", grouping.count, unit)
        for at, (grouping, unit) in enumerate(zip(cells.groupings, units, strict=True))
    ]
    return Solution(
        weights=back @ fit.beta,
        covariance=back @ np.asarray(fit.vcov) @ back.T,
        loglik=fit.loglik - log_orders(cells.second, cells.total),
        converged=bool(fit.converged and np.isfinite(fit.se).all()),
        shares=np.asarray(fit.fitted) if len(fit.fitted) else np.full(len(design), np.nan),
        random=random,
        nodes=nodes,
    )


def _standard_slopes(cells: Cells) -> tuple[np.ndarray, list[np.ndarray], list[list[int]]]:
    """The distinct slopes, standardised; and each grouping's way back to its own units, and its columns.

    A slope that the intercept and other slopes add up to has no effects of its own.
    """
    columns: dict[bytes, np.ndarray] = {}
    units, places, ones = [], [], np.ones((len(cells.total), 1))
    for grouping in cells.groupings:
        idle = dependencies(np.hstack([ones, grouping.slopes]))
        unit, own = np.eye(1 + grouping.slopes.shape[1]), []
        for at, slope in enumerate(grouping.slopes.T, 1):
            if at not in idle:
                columns[slope.tobytes()] = (slope - slope.mean()) / slope.std()
                unit[[0, at], at] = np.array([-slope.mean(), 1]) / slope.std()
                own.append(list(columns).index(slope.tobytes()))
        units.append(np.delete(unit, list(idle), axis=1))
        places.append(own)
    return np.column_stack([ones[:, :0], *columns.values()]), units, places


def _completed(slopes: np.ndarray, design: np.ndarray) -> np.ndarray:
    """The slopes, which the library needs among the fixed columns, and an orthogonal basis for the rest."""
    basis = np.linalg.qr(design)[0]
    rest = np.linalg.qr(basis.T @ slopes, mode="complete")[0][:, slopes.shape[1] :]
    return np.hstack([slopes, basis @ rest * np.sqrt(len(design))])


def _random(fit: Any, name: str, count: int, unit: np.ndarray) -> RandomEffects:
    groups, effects = [group for group, _ in fit.re_groups], np.zeros((count, len(unit)))
    if name not in groups or not len(fit.varcorr):  # one group is left, or the fit failed
        return RandomEffects(np.zeros((len(unit), len(unit))), effects, np.nan, True)
    at = groups.index(name)
    with np.errstate(invalid="ignore"):  # an SD of 0 has no correlations
        sds, correlations = fit.stddev_corr(at)
    covariance = np.nan_to_num(correlations) * np.outer(sds, sds)
    for block in fit.ranef_blocks:
        if block["group"] == name:
            effects[list(map(int, block["levels"]))] = np.asarray(block["values"]) @ unit.T
    errors = fit.stddev_se[sum(len(own) for own in fit.varcorr[:at]) :]
    singular = bool(np.linalg.eigvalsh(covariance).min() < SINGULAR**2 * max(1, covariance.max()))
    return RandomEffects(unit @ covariance @ unit.T, effects, errors[0] if len(errors) else np.nan, singular)
