"""A user's table as observations: the one kind of table that the models of a variant set read."""

import numpy as np
import pandas as pd

from wordtide.analyses.variants.settings import VariantSettings
from wordtide.corpus.choices.table import ChoiceTable, read_choices
from wordtide.corpus.choices.times import read_times
from wordtide.stats.curves.counts import bin_numbers, bins_for, round_width

ALWAYS_PERIODS = 30  # up to this many values of the predictor are each a period, however few their tokens
MOST_PERIODS = 500


def from_table(settings: VariantSettings) -> tuple[pd.DataFrame, list[str]]:
    """Columns time, period, form, context, item, cluster, stratum and count; and notes for the user."""
    asked = [column for column in (settings.context, settings.items) if column]
    choices = read_choices(settings, list(settings.forms), asked)
    frame, notes = choices.frame, list(choices.notes)
    contexts = choices.columns[settings.context] if settings.context else pd.Series("", frame.index)
    observations = pd.DataFrame(
        {
            "time": frame["time"],
            "period": _periods(choices, settings, notes),
            "form": frame["form"],
            "context": pd.Categorical(contexts, categories=contexts.unique()),
            "item": choices.columns[settings.items] if settings.items else "",
            "cluster": frame["cluster"],
            "stratum": "",
            "count": frame["count"],
        }
    )
    if (
        settings.counts
        and not settings.cluster
        and observations.duplicated(["time", "form", "context", "item"]).any()
    ):
        notes.append(
            "Rows with the same time were added together. If a column says which text or speaker a row "
            "comes from, name it under `cluster`; if it gives a linguistic context, under `context`."
        )
    totals = frame.groupby("row")["count"].sum()
    if len(totals) > 1 and totals.between(99, 101).all():
        notes.append("Every row adds up to about 100. If these are percentages, give the counts behind them.")
    return observations, notes


def _periods(choices: ChoiceTable, settings: VariantSettings, notes: list[str]) -> np.ndarray:
    """A label for each row: its value or span, or its bin where the predictor is continuous."""
    frame = choices.frame
    values, first, code = np.unique(frame["time"], return_index=True, return_inverse=True)
    tokens = np.bincount(code, frame["count"])
    sparse = choices.whole and len(values) > ALWAYS_PERIODS and np.median(tokens) < 10
    if sparse or len(values) > MOST_PERIODS:
        width = round_width(np.ptp(values), bins_for(tokens.sum()))
        notes.append(
            f"Shares are given in bins of {width:g}, labelled by their start. Curves use the exact values."
        )
        labels = [f"{start:.12g}" for start in bin_numbers(values, width) * width]
    else:
        ends = np.column_stack([read_times(choices.table, column)[1] for column in settings.time])
        labels = ["–".join(dict.fromkeys(span)) for span in ends[frame["row"].to_numpy()[first]]]
    return np.array(labels, dtype=object)[code]
