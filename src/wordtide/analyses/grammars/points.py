"""The points of a wug plot, and whether its sigmoids share a slope.

A point compares a candidate with its tableau's first. In MaxEnt the share of one among the two is exactly a
sigmoid of their difference in harmony, however many other candidates there are.
"""

from dataclasses import replace

import numpy as np
import pandas as pd

from wordtide.analyses.grammars.dataset import Dataset
from wordtide.analyses.grammars.theories.inference import ChiSquaredTest, Dependence, scatter, weight_errors
from wordtide.analyses.grammars.theories.maxent import MaxEnt, fit_maxent
from wordtide.phrasing import listing
from wordtide.stats.regression.dependence import MISFIT

MOST_SERIES, GROUPED_SERIES, MOST_POINTS = 8, 5, 24


def compare(data: Dataset, fit: MaxEnt, rivals: dict[str, np.ndarray]) -> pd.DataFrame:
    """A row a point, indexed by the later candidate. Harmonies are log odds of `form` over `against`."""
    tableaux = data.tableaux
    later = np.flatnonzero(tableaux.first != np.arange(len(tableaux.first)))
    form, against = (later, tableaux.first[later]) if data.signed else (tableaux.first[later], later)
    advantage = (tableaux.gaps[against] - tableaux.gaps[form]) @ np.linalg.inv(data.uncentring)
    as_given = uncentred(data, fit)

    def share(values: np.ndarray) -> np.ndarray:
        both = values[form] + values[against]
        return values[form] / np.where(both > 0, both, np.nan)

    names = data.candidates.form.to_numpy()
    points = pd.DataFrame(
        {
            "type": data.candidates.type.to_numpy()[later],
            "form": names[form],
            "against": names[against],
            "perturber": data.candidates.series.to_numpy()[later],
            "count": tableaux.counts[form],
            "total": tableaux.counts[form] + tableaux.counts[against],
            "baseline_harmony": as_given.harmony(advantage * ~data.perturbing) + 0.0,
            "perturber_harmony": as_given.harmony(advantage * data.perturbing) + 0.0,
            "harmony": as_given.harmony(advantage) + 0.0,
            "observed": share(tableaux.counts),
            "predicted": share(fit.probabilities),
            **{name: share(probabilities) for name, probabilities in rivals.items()},
        },
        index=later,
    )
    return points.astype({"count": int, "total": int}) if data.counted else points


def uncentred(data: Dataset, fit: MaxEnt) -> MaxEnt:
    """With the weights of the columns as the user gave them."""
    runaway = data.uncentring @ fit.runaway
    return replace(
        fit, finite=data.uncentring @ fit.finite, runaway=np.where(abs(runaway) > 1e-12, runaway, 0)
    )


def series_names(data: Dataset, points: pd.DataFrame) -> pd.Series:
    """From each value of the perturber to the name of its sigmoid, in the order of the legend."""
    points = points[points.total > 0]
    perturbers = [predictor for predictor in data.predictors if predictor.name in data.perturbers]
    numeric = len(perturbers) == 1 and not perturbers[0].levels
    values = points.sort_values("form", kind="stable").groupby("perturber").perturber_harmony.last()
    sizes = points.groupby("perturber").total.sum()
    values = values.sort_values(ascending=False, kind="stable")
    if numeric:
        values = values.sort_index(key=lambda labels: labels.astype(float))
    names = pd.Series(values.index, values.index)
    if len(values) > MOST_SERIES:
        # Neighbours join, in groups of about equal size. Flat lines stay apart.
        mass = np.sqrt(sizes[values.index] * np.isfinite(values))
        group = (mass.cumsum() - mass / 2) * GROUPED_SERIES // max(mass.sum(), 1e-9)
        names = names.groupby(group.where(np.isfinite(values), values)).transform(_group_name, numeric)
    return names


def in_series(data: Dataset, points: pd.DataFrame, names: pd.Series) -> pd.DataFrame:
    """The attested points, each with its panel, its series (a Categorical) and that sigmoid's shift."""
    points = points[(points.total > 0) & points.perturber.isin(names.index)]
    series = pd.Categorical(points.perturber.map(names), names.unique())
    points = points.assign(panel=points.form if data.signed else "", series=series)
    by_curve = [points.panel, points.series]
    weighted = (points.perturber_harmony * points.total).groupby(by_curve).transform("sum")
    return points.assign(shift=weighted / points.total.groupby(by_curve).transform("sum"))


def _group_name(names: pd.Series, numeric: bool) -> str:
    if numeric and len(names) > 1:
        return f"{float(names.iloc[0]):.4g} to {float(names.iloc[-1]):.4g}"
    return listing(names, 1 if len(names) > 2 else 2)


def pooled(points: pd.DataFrame, means: list[str]) -> pd.DataFrame:
    """Merges a crowded series' points by baseline harmony, as a row of ones and zeros shows no curve."""
    x = points.baseline_harmony
    finite = x[np.isfinite(x)]
    width = (finite.max() - finite.min()) / MOST_POINTS if finite.nunique() > 1 else 1
    crowded = points.groupby(["panel", "series"]).total.transform("size") > MOST_POINTS
    place = np.where(crowded, np.round(x / width), np.arange(len(points)))
    keys = [points.panel, points.series, pd.Series(place, points.index, name="place")]
    means = ["baseline_harmony", "shift", "observed", *means]
    sums = (
        points[means]
        .mul(points.total, axis=0)
        .assign(total=points.total, types=1)
        .groupby(keys)
        .sum(skipna=False)
    )
    sums[means] = sums[means].div(sums.total, axis=0)
    return sums.reset_index().drop(columns="place").sort_values(["series", "baseline_harmony"], kind="stable")


def correlation(points: pd.DataFrame, column: str = "predicted", weighted: bool = False) -> float:
    """Of observed with predicted shares. NaN if either is constant, or with fewer than three points."""
    points = points.dropna(subset=["observed", column])
    pair = points[["observed", column]].to_numpy().T
    if len(points) < 3 or np.ptp(pair, axis=1).min() < 1e-9:
        return np.nan
    covariance = np.cov(pair, aweights=points.total if weighted else None)
    return float(covariance[0, 1] / np.sqrt(covariance.diagonal().prod()))


def slope_test(data: Dataset, fit: MaxEnt, points: pd.DataFrame, clusters: Dependence) -> ChiSquaredTest:
    """Whether letting each series stretch baseline harmony by its own factor fits better than one slope.

    Both models give each series its own shift, so that a misplaced sigmoid does not pass for a steeper one.
    Nor may a misfit of another kind: scatter that separate slopes leave unexplained is allowed for.
    """
    tableaux = data.tableaux
    curves = pd.get_dummies(points.groupby(["panel", "series"]).ngroup()).to_numpy(float)
    shifts = np.zeros((len(tableaux.counts), curves.shape[1]))
    shifts[points.index] = curves
    baseline = tableaux.gaps @ (fit.finite * ~data.perturbing)
    weighed = (fit.weights != 0) | data.signed
    shared = np.c_[tableaux.gaps[:, weighed], shifts]
    wide = replace(tableaux, violations=np.c_[shared, shifts * baseline[:, None]])
    one, several = (fit_maxent(t, signed=True) for t in (replace(tableaux, violations=shared), wide))
    chi2, df = max(0.0, 2 * (several.loglik - one.loglik)), several.parameters - one.parameters
    slopes = np.arange(shared.shape[1], len(several.free))
    if clusters is None and (left := scatter(wide, several)).p < MISFIT:
        clusters = left
    return weight_errors(wide, several, clusters).test(chi2, df, slopes[several.free[slopes]])
