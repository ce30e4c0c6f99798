"""A variant set's observations: the one kind of table that its curves and its grammars read."""

from collections.abc import Iterable, Sequence
from pathlib import Path

import numpy as np
import pandas as pd

from wordtide.config.choices import ChoiceSetSettings
from wordtide.config.corpus import TimeSettings
from wordtide.corpus.choices.table import ChoiceTable, read_choices
from wordtide.corpus.choices.times import read_times

ALWAYS_PERIODS = 30  # up to this many values of the predictor are each a period, however few their tokens
MOST_PERIODS = 500  # more could not be told apart in a figure, so they are binned
# Keys of the observations' `attrs`: the column of `time` if it holds no years, and whether periods are bins.
PREDICTOR, BINNED = "predictor", "binned"
MIXES = "mixes"  # a further key: the columns of metadata whose shifting mix could pass for a change
SPLIT = "split"  # and another: clauses on the forms that the corpus's tags show to be several words
CATEGORICAL = ("form", "context")  # saved observations have these columns' levels in `attrs`
OWN_DATE = "own_date"  # the column in which hits from a corpus have their document's date, as it was given


def read_observations(
    settings: ChoiceSetSettings, time: TimeSettings, saved: Path
) -> tuple[pd.DataFrame, list[str]]:
    """From the user's table, or from the hits that were `saved`; and notes on rows left out."""
    if settings.table:
        return from_table(settings, time)
    frame = pd.read_parquet(saved)
    # Parquet forgets the categories that no row has.
    return frame.astype({name: pd.CategoricalDtype(frame.attrs[name]) for name in CATEGORICAL}), []


def from_table(
    settings: ChoiceSetSettings, time: TimeSettings | None = None
) -> tuple[pd.DataFrame, list[str]]:
    """Columns time, period, form, context, item, cluster, stratum and count; and notes for the user."""
    asked = [column for column in (*settings.context, settings.items, *settings.adjust) if column]
    choices = read_choices(settings, list(settings.forms), asked, time)
    frame, notes = choices.frame, list(choices.notes)
    contexts = combined([choices.columns[column] for column in settings.context], len(frame))
    periods, binned = _periods(choices, settings, notes)
    observations = pd.DataFrame(
        {
            "time": frame["time"],
            "period": periods,
            "form": frame["form"],
            "context": pd.Categorical(contexts, categories=pd.unique(contexts)),
            "item": choices.columns[settings.items] if settings.items else "",
            "cluster": frame["cluster"],
            "stratum": combined([choices.columns[column] for column in settings.adjust], len(frame)),
            "count": frame["count"],
        }
    )
    if (
        settings.counts
        and not settings.cluster
        and observations.duplicated(["time", "form", "context", "item", "stratum"]).any()
    ):
        notes.append(
            "Rows with the same time were added together. If a column says which text or speaker a row "
            "comes from, name it under `cluster`; if it gives a linguistic context, under `context`."
        )
    totals = frame.groupby("row")["count"].sum()
    if len(totals) > 1 and totals.between(99, 101).all():
        notes.append("Every row adds up to about 100. If these are percentages, give the counts behind them.")
    observations.attrs = {PREDICTOR: "" if choices.in_years else settings.time[0], BINNED: binned}
    return observations, notes


def combined(columns: Sequence[Iterable[str]], rows: int) -> np.ndarray:
    """Each row's values in these columns as one, such as 'female / gentry'; or '' for all, if there are no columns."""
    return np.array([" / ".join(cells) for cells in zip(*columns, strict=True)] or [""] * rows, object)


def _periods(choices: ChoiceTable, settings: ChoiceSetSettings, notes: list[str]) -> tuple[np.ndarray, bool]:
    """A label for each row, and whether these are bins of a continuous predictor rather than values or spans."""
    frame = choices.frame
    values, first, code = np.unique(frame["time"], return_index=True, return_inverse=True)
    tokens = np.bincount(code, frame["count"])
    sparse = choices.whole and len(values) > ALWAYS_PERIODS and np.median(tokens) < 10
    if binned := sparse or len(values) > MOST_PERIODS:
        width = round_width(np.ptp(values), bins_for(tokens.sum()))
        notes.append(
            f"Shares are given in bins of {width:g}, labelled by their start. Curves use the exact values."
        )
        labels = [f"{start:.12g}" for start in bin_numbers(values, width) * width]
    else:
        ends = np.column_stack([read_times(choices.table, column)[1] for column in settings.time])
        labels = ["–".join(dict.fromkeys(span)) for span in ends[frame["row"].to_numpy()[first]]]
    return np.array(labels, dtype=object)[code], bool(binned)


def round_width(span: float, most: int) -> float:
    """The least of 1, 2, 2.5 or 5 times a power of ten that cuts `span` into `most` bins or fewer."""
    power = 10.0 ** np.floor(np.log10(span / most))
    widths = [power * step for step in (1, 2, 2.5, 5, 10) if power * step != 2.5]
    return float(next(width for width in widths if width * most >= span * (1 - 1e-9)))


def bin_numbers(values: np.ndarray, width: float) -> np.ndarray:
    """Bins start at multiples of their width."""
    return np.floor(values / width + 1e-9).astype(np.int64)


def bins_for(tokens: float) -> int:
    """As many bins as leave each a share worth looking at."""
    return int(np.clip(tokens / 15, 6, 25))
