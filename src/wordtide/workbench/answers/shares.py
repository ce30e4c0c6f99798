"""The shares of competing forms, with the curves and findings of a variant set."""

from typing import Any

import numpy as np
import pandas as pd

from wordtide.analyses import marks
from wordtide.analyses.variants.figures import OBSERVED, SMOOTH, described
from wordtide.analyses.variants.section import variant_section
from wordtide.analyses.variants.settings import VariantSettings
from wordtide.analyses.variants.sources.hits import observe
from wordtide.analyses.variants.variant_set import WHOLE
from wordtide.config.study import Config
from wordtide.corpus.choices.observations import PREDICTOR, from_table
from wordtide.phrasing import quoted
from wordtide.section import Chart
from wordtide.workbench.answers.lines import coded_columns
from wordtide.workbench.answers.subjects import counted, kept_as, set_of, with_settings
from wordtide.workbench.counted.desk import Desk
from wordtide.workbench.question import Question
from wordtide.workbench.study import OpenStudy


def shares(study: OpenStudy, question: Question) -> dict[str, Any]:
    """The set's periods, a panel for the whole and for any contexts, and its findings."""
    config = study.config
    name, settings = set_of(config, question)
    if settings.table:
        observations, notes = from_table(settings, config.time)
    else:
        desk = study.desk
        settings = with_settings(settings, splitting(desk, settings, question))
        found = counted(desk, question, settings)
        assert found.frame is not None and config.corpus
        notes = list(found.notes)
        observations, _ = observe(found.frame, found.hits, desk.corpus, settings, config.corpus, notes)
    section = variant_section(name, observations, settings)
    table = section.table("shares")
    if settings.table:
        periods = _own_periods(table, None if observations.attrs.get(PREDICTOR) else config)
    else:
        periods = desk.periods(config) | {"tokens": None}
    charts = {chart.name: chart for chart in section.charts}
    in_contexts = [chart for key, chart in charts.items() if key.rstrip("_0123456789") == "contexts"]
    return {
        "name": name,
        "forms": observations["form"].cat.categories.tolist(),
        "has_lines": not settings.table,
        "kept_as": kept_as(config, settings),
        "coded": [] if settings.table else [name for name in coded_columns(found.frame) if name != "form"],
        "periods": periods,
        "groups": [] if settings.table else desk.groups(question),
        "is_part": question.by in settings.where,
        "panels": [
            *(_in_contexts(chart, table, periods) for chart in in_contexts),
            *([_whole(charts["curve"], table, periods)] if "curve" in charts else []),
        ],
        "findings": [
            {
                "label": each.verdict,
                "text": _unnamed(each.text, name),
                "headline": each.headline and _unnamed(each.headline.text, name),
            }
            for each in section.findings
        ],
        "notes": notes,
    }


def splitting(desk: Desk, settings: VariantSettings, question: Question) -> dict[str, Any]:
    """The settings that split a set as the question asks. Unless all groups are shown, `where` chooses them."""
    if not question.by:
        return {}
    changes: dict[str, Any] = {"context": question.by, "contexts": {}}
    groups = desk.groups(question)
    if groups and set(groups) | {""} != set(desk.concordancer.column(question.by).values) | {""}:
        changes["where"] = settings.model_dump(exclude_none=True)["where"] | {question.by: groups}
    return changes


def _unnamed(text: str, name: str) -> str:
    """A finding without the set's name, which stands above it."""
    text = text.removeprefix(f"Set {quoted(name)}: ").removeprefix(f"{name}: ")
    return text[:1].upper() + text[1:]


def _own_periods(table: pd.DataFrame, config: Config | None) -> dict[str, Any]:
    """Those of a set that is read from a table. `config` has the events, if its time is in years."""
    times = table[table["context"] == WHOLE].groupby("period", sort=False)["time"].first()
    events = marks.event_marks(config, marks.goes_by_year(times.index)) if config else {}
    axis = {"label": times.index.tolist(), "time": times.to_numpy(float), "ordinal": np.arange(len(times))}
    return axis | {"events": list(events.items())}


def _whole(chart: Chart, table: pd.DataFrame, periods: dict[str, Any]) -> dict[str, Any]:
    """Each period's shares, under the simple curve that describes them, or else under the smooth one."""
    series, rows, models = [], table[table["context"] == WHOLE], set()
    is_standardised = "adjusted_share" in rows and rows["adjusted_share"].notna().any()
    for form, drawn in chart.data.groupby("series", sort=False):
        seen = rows[rows["form"] == form].set_index("period").reindex(periods["label"])
        model = described(drawn)
        models |= {model} & set(drawn["curve"])
        values = seen["adjusted_share" if is_standardised else "share"].to_numpy(float)
        observed = {
            "values": values,
            "counts": seen["count"].to_numpy(float),
            "totals": seen["total"].to_numpy(float),
        }
        curve = _curves(drawn, model, periods, seen["total"].notna().to_numpy())
        series.append({"name": form, "dots": bool(curve), **observed, **curve})
    return {
        "title": _title(chart),
        "series": series,
        "standardised": is_standardised,
        "model": min(models, default=""),
    }


def _in_contexts(chart: Chart, table: pd.DataFrame, periods: dict[str, Any]) -> dict[str, Any]:
    """Each context's smooth curve, or its shares where it has too few for one. Their dots would hide each other."""
    series = []
    for context, drawn in chart.data.groupby("series", sort=False):
        attested = pd.Index(periods["label"]).isin(table.loc[table["context"] == context, "period"])
        curves = _curves(drawn, SMOOTH, periods, attested)
        if curves:
            series.append({"name": context, "values": curves["curve"], "band": curves["band"]})
            continue
        values, seen = np.full(len(attested), np.nan), drawn[drawn["curve"] == OBSERVED]
        values[np.abs(periods["time"] - seen[["time"]].to_numpy()).argmin(axis=1)] = seen["share"]
        series.append({"name": context, "values": values, "dots": True})
    return {
        "title": f"{_title(chart)}: smooth curves, or dots where too few",
        "series": series,
        "is_smooth": True,
    }


def _title(chart: Chart) -> str:
    return chart.caption.partition(". Points are")[0].removesuffix(", in each context")


def _curves(drawn: pd.DataFrame, model: str, periods: dict[str, Any], attested: np.ndarray) -> dict[str, Any]:
    """The model's curve, with its band if it has one, from the first period that is attested to the last."""
    if (line := drawn[drawn["curve"] == model]).empty:
        return {}
    inside = np.maximum.accumulate(attested) & np.maximum.accumulate(attested[::-1])[::-1]

    def along(rows: pd.DataFrame, column: str) -> np.ndarray:
        return np.where(inside, np.interp(periods["time"], rows["time"], rows[column]), np.nan)

    band = {side: along(line, side) for side in ("low", "high")} if model == SMOOTH else None
    return {"curve": along(line, "share"), "band": band}
