"""A model's figures."""

from functools import partial

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.ticker import PercentFormatter

from wordtide.analyses.models.model import Model
from wordtide.analyses.models.shares import fitted_shares, observed_shares
from wordtide.corpus.choices.times import years_axis
from wordtide.figures import style
from wordtide.figures.chart import Chart
from wordtide.phrasing import listing, quoted

MOST_SERIES, MOST_LEVELS = 6, 30  # the commonest are drawn
MOST_SPLITS = 3  # figures of time by another predictor


def charts(model: Model, leading: list[str]) -> list[Chart]:
    """Fitted and observed shares along each of the `leading` predictors; and along time, by each other one."""
    if not model.fit.solution.converged:
        return []
    data, found = model.data, []
    for rank, key in enumerate(leading, 1):
        splits = [other for other in model.formula.partners(key) if data.predictors[other].levels]
        if key != data.time:
            found.append(
                _chart(model, f"predictor_{rank - bool(data.time)}", key, next(iter(splits), None), rank == 1)
            )
            continue
        interacts = bool(splits)
        splits += [other for other in leading if data.predictors[other].levels and other not in splits]
        found += [
            _chart(model, f"time_by_{at}", key, by, interacts and at == 1)
            for at, by in enumerate(splits[:MOST_SPLITS], 1)
        ]
        found.append(_chart(model, "time", key, None, not interacts))
    return found


def _chart(model: Model, name: str, key: str, by: str | None, prominent: bool) -> Chart:
    data, predictor = model.data, model.data.predictors[key]
    parts, caption = [], ""
    for level in _commonest(model, by, MOST_SERIES) if by else [0]:
        rows = data.predictors[by].values == level if by else slice(None)
        both = [fitted_shares(model, key, by, level), observed_shares(data, key, rows)]
        parts.append(pd.concat(both).assign(series=data.predictors[by].levels[level] if by else ""))
    frame = pd.concat(parts, ignore_index=True).rename(columns={"share": "observed"})
    if predictor.levels:
        frame = frame[frame.x.isin(_commonest(model, key, MOST_LEVELS))]
        frame = frame.assign(label=[predictor.levels[int(code)] for code in frame.x])
    for own, most in ((by, MOST_SERIES), (key, MOST_LEVELS)):
        if own and len(data.predictors[own].levels) > most:
            caption += f" Only the {most} commonest values of {data.predictors[own].name} are shown."
    if (frame.total.isna() & frame.low.isna()).any():
        caption += " Where an interval is missing, the data allow none."
    axis = years_axis(predictor.name) if key == data.time and data.dates is not None else predictor.name
    legend, share = data.predictors[by].name if by else "", f"Share of {quoted(style.short(data.forms[1]))}"
    how = ", averaged over one fixed mix of the other predictors" * (len(data.predictors) > 1 + bool(by))
    if data.groups:
        how += f", for a typical {listing(group.name for group in data.groups)}"
    caption = (
        f"The fitted share of {quoted(data.forms[1])} by {listing(filter(None, [predictor.name, legend]))}{how}, "
        f"with 95% {'intervals' if predictor.levels else 'bands'}. Hollow points are observed shares, sized by tokens"
        f"{', which allow for none of that and so may lie off the fit' if how else ''}.{caption}"
    )
    frame = frame[["series", "x", "label", "fitted", "low", "high", "observed", "count", "total"]]
    if not predictor.levels:
        return Chart(name, caption, frame, partial(_curves, frame, axis, share, legend), prominent=prominent)
    size = (6.5, 1.2 + 0.22 * frame.x.nunique() * (1 + frame.series.nunique()) / 2 + 0.4)
    return Chart(name, caption, frame, partial(_levels, frame, axis, share, legend), size, prominent)


def _commonest(model: Model, key: str, most: int) -> list[int]:
    tokens = np.bincount(model.data.predictors[key].values, model.data.total)
    return sorted(np.argsort(-tokens, kind="stable")[:most].tolist())


def _curves(frame: pd.DataFrame, axis: str, share: str, legend: str, figure: Figure) -> None:
    axes = figure.add_subplot()
    for at, (series, own) in enumerate(frame.groupby("series", sort=False)):
        fitted, seen = own[own.total.isna()], own[own.total.notna()]
        axes.fill_between(fitted.x, fitted.low, fitted.high, color=style.colour(at), alpha=0.15, linewidth=0)
        axes.plot(fitted.x, fitted.fitted, label=style.short(series), **style.line(at))
        _observed(axes, seen.x, seen.observed, seen.total / frame.total.max(), at)
    axes.set(xlabel=axis, ylabel=share)
    axes.yaxis.set_major_formatter(PercentFormatter(1))
    _legend(axes, legend)


def _levels(frame: pd.DataFrame, axis: str, share: str, legend: str, figure: Figure) -> None:
    axes, labels, count = figure.add_subplot(), frame.sort_values("x").label.unique(), frame.series.nunique()
    for at, (series, own) in enumerate(frame.groupby("series", sort=False)):
        place = pd.Categorical(own.label, labels).codes + (at - (count - 1) / 2) * 0.7 / count
        axes.hlines(place, own.low, own.high, color=style.colour(at))
        axes.plot(own.fitted, place, linestyle="", label=style.short(series), **style.points(at))
        _observed(axes, own.observed, place, own.total.fillna(0) / frame.total.max(), at)
    axes.set_yticks(range(len(labels)), [style.short(label) for label in labels])
    axes.set(xlabel=share, ylabel=style.short(axis, 20), ylim=(len(labels) - 0.5, -0.5), xlim=(-0.02, 1.02))
    axes.xaxis.set_major_formatter(PercentFormatter(1))
    _legend(axes, legend)


def _observed(axes: Axes, x: pd.Series, y: pd.Series | np.ndarray, weight: pd.Series, series: int) -> None:
    marker = style.points(series)["marker"]
    axes.scatter(x, y, 10 + 70 * weight, marker=marker, facecolors="none", edgecolors=style.colour(series))


def _legend(axes: Axes, title: str) -> None:
    if title:
        # Given outright, since matplotlib passes over a label that starts with _.
        labels = [str(line.get_label()) for line in axes.lines]
        axes.legend(axes.lines, labels, title=style.short(title), loc="upper left", bbox_to_anchor=(1, 1))
