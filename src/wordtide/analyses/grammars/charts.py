"""A grammar's charts: their data and captions."""

from dataclasses import replace
from functools import partial

import numpy as np
import pandas as pd

from wordtide.analyses.grammars import figures
from wordtide.analyses.grammars.analysis import THEORIES, GrammarResults
from wordtide.analyses.grammars.points import correlation, pooled, uncentred
from wordtide.phrasing import plural, quoted
from wordtide.section import Chart

MOST_FAINT_POINTS, MOST_PANELS, MOST_EFFECTS = 500, 6, 30


def charts(analysis: GrammarResults, weights: pd.DataFrame) -> list[Chart]:
    """The first shows the model that the headline rests on. `weights` is the table of that name."""
    plain = _maxent_charts(analysis)
    if not analysis.speakers:
        return plain
    noted = [
        replace(chart, caption=f"{chart.caption} This is the model without speakers.") for chart in plain
    ]
    return _effects_chart(analysis, weights) + noted


def _effects_chart(analysis: GrammarResults, weights: pd.DataFrame) -> list[Chart]:
    data = analysis.data
    rows = weights[weights.model == "speaker"].reset_index(drop=True)[: len(data.constraints)]
    rows = (
        rows[(data.constraints.predictor != "") & np.isfinite(rows.weight)]
        .nsmallest(MOST_EFFECTS, "p")
        .sort_index()
    )
    axis = f"Effect on the log odds of {quoted(data.forms[1])}"
    caption = (
        f"{axis} against {quoted(data.forms[0])}, in the model with a level for each speaker, with 95% intervals. "
        "A level's effect is relative to its predictor's reference, and a number's is for each unit."
    )
    rows = rows[["constraint", "weight", "low", "high"]]
    drawing = partial(figures.effects, rows=rows, axis=axis)
    return [Chart("effects", caption, rows, drawing, (6.5, 0.9 + 0.24 * len(rows)))] if len(rows) else []


def _maxent_charts(analysis: GrammarResults) -> list[Chart]:
    data, real = analysis.data, analysis.real
    theories = {"predicted": "MaxEnt"} | {model: THEORIES[model] for model in analysis.rivals}
    points = pooled(real.series, ["harmony", *theories])
    # Where there are several forms, each has a panel of the wug plot, and the other charts show the last.
    panels = [form for form in data.forms[1:] or [""] if (points.panel == form).any()][-MOST_PANELS:]
    labels = figures.FigureWords(data.series_title, {panel: _share(analysis, panel) for panel in panels})
    last = replace(labels, shares={panels[-1]: labels.shares[panels[-1]]})
    share = f"the {labels.shares[panels[-1]][0].lower()}{labels.shares[panels[-1]][1:]}"
    control = pooled(analysis.control.series, [])
    both = pd.concat([points[control.columns].assign(outcomes="real"), control.assign(outcomes="randomised")])
    titles = {
        "real": f"Real outcomes: R² = {100 * real.explained:.1f}%",
        "randomised": f"Randomised: R² = {100 * analysis.control.explained:.1f}%",
    }
    legend = 0.3 + 0.2 * np.ceil(points.series.nunique() / 3) if data.series_title else 0
    return [
        Chart(
            "wug",
            _wug_caption(analysis, points, share if len(panels) == 1 else "each form's share"),
            points.drop(columns=list(analysis.rivals)),
            partial(figures.wug, points=points, labels=labels, ruler=_ruler(analysis)),
            (6.5, 1 + legend + (2.8 if len(panels) == 1 else 2.1) * len(panels)),
        ),
        _fit_chart(analysis, points, labels, legend),
        Chart(
            "theories",
            f"What each theory predicts (lines) for {share} (points). Every panel has MaxEnt's baseline "
            "harmony, so a theory that is not a function of it draws a jagged line.",
            points,
            partial(figures.theories, points=points, labels=last, titles=theories),
            (6.5, 0.4 + legend + 2.2 * np.ceil(len(theories) / 2)),
            prominent=False,
        ),
        Chart(
            "control",
            f"The wug plot of {share} beside the same fit to randomised outcomes. Without real effects "
            "the points huddle together and the sigmoids coincide. R² is McFadden's.",
            both,
            partial(figures.control, points=both, labels=last, titles=titles),
            (6.5, 3 + legend),
            prominent=False,
        ),
    ]


def _share(analysis: GrammarResults, panel: str) -> str:
    data = analysis.data
    if data.listing is not None:
        firsts = data.listing.drop_duplicates("tableau").candidate
        ending = _shared_ending(firsts.tolist())
        # An ending that only the first candidates have, such as a suffix, names them.
        telling = len(ending) > 1 and data.listing.candidate.str.endswith(ending).sum() == len(firsts)
        name = quoted("…" * (firsts.nunique() > 1) + ending) if telling else "the first candidate"
        return f"Share of {name}" + (" against each other one" if data.tableaux.sizes.max() > 2 else "")
    return f"Share of {quoted(panel)}" + (f" against {quoted(data.forms[0])}" if len(data.forms) > 2 else "")


def _shared_ending(words: list[str]) -> str:
    ending = words[0]
    while not all(word.endswith(ending) for word in words):
        ending = ending[1:]
    return ending


def _ruler(analysis: GrammarResults) -> figures.Ruler | None:
    """If the baseline is one numeric predictor, such as time, its own scale can stand above the plot."""
    data = analysis.data
    baseline = [predictor for predictor in data.predictors if predictor.name not in data.perturbers]
    if len(baseline) != 1 or baseline[0].levels:
        return None
    terms = data.constraints.assign(weight=uncentred(data, analysis.real.fit).weights)[~data.perturbing]
    lines = {form: (own.iloc[0], own.iloc[1]) for form, own in terms.groupby("form").weight}
    usable = all(
        np.isfinite(line).all() and abs(line[1]) * np.ptp(baseline[0].values) > 1e-6
        for line in lines.values()
    )
    return figures.Ruler(baseline[0].name, lines) if usable else None


def _wug_caption(analysis: GrammarResults, points: pd.DataFrame, share: str) -> str:
    series = analysis.real.series
    caption = (
        f"The wug plot: {share} against baseline harmony, the log odds that the baseline constraints give it."
    )
    if analysis.data.series_title:
        caption += " Each value of the perturber has its own colour, and the same MaxEnt sigmoid, shifted."
    if series.perturber.nunique() > series.series.nunique():
        caption += " Values with similar effects share a colour, and the sigmoid of their mean."
    if analysis.data.counted:
        caption += f" Larger points have more tokens, up to {int(points.total.max()):,}."
    if analysis.data.listing is not None:
        caption += " Inputs with the same violations share a point."
    if points.types.max() > 1:
        caption += " Types with about the same baseline harmony are pooled."
    if np.isinf(points["shift"]).any():
        caption += " A flat line is an inviolable perturber."
    if np.isinf(points.baseline_harmony).any():
        caption += " Points at ∞ are decided by an inviolable baseline constraint."
    if len(analysis.data.forms) > MOST_PANELS + 1:
        caption += f" Only the last {MOST_PANELS} forms are drawn."
    return caption


def _fit_chart(
    analysis: GrammarResults, points: pd.DataFrame, labels: figures.FigureWords, legend: float
) -> Chart:
    types = analysis.real.series
    plain, weighted = correlation(types), correlation(types, weighted=True)
    title = (
        "" if np.isnan(plain) else f"r = {plain:.2f}" + f"; by tokens, {weighted:.2f}" * analysis.data.counted
    )
    caption = (
        "Left: against total harmony, all points should fall on one sigmoid. Right: observed against "
        "predicted shares"
        + (f", with their correlation over {plural(len(types), 'point')}." if title else ".")
    )
    faint = types.nlargest(MOST_FAINT_POINTS if points.types.max() > 1 else 0, "total")
    if len(faint):
        caption += (
            " Coloured points pool similar types; grey dots are single types, which the correlation uses."
        )
    return Chart(
        "fit",
        caption,
        points.drop(columns=list(analysis.rivals)),
        partial(figures.fit, points=points, types=faint, labels=labels, title=title),
        (6.5, 3.1 + legend),
    )
