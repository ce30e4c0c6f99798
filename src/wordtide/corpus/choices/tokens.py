"""A user's table, or the hits of a variant set, as tokens with their predictors."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np
import pandas as pd

from wordtide.config.choices import PredictedChoiceSettings
from wordtide.config.corpus import TimeSettings
from wordtide.corpus.choices.table import read_choices
from wordtide.corpus.choices.times import read_times
from wordtide.errors import UserError, suggest
from wordtide.files.names import find_name, fold
from wordtide.files.numbers import MISSING, read_number
from wordtide.files.tables import Table
from wordtide.files.values import recoding
from wordtide.files.where import matching
from wordtide.phrasing import plural

TIME = "time"
STRETCHES = 20  # long enough to hold runs of like documents, and enough to measure a variance from
ELSEWHERE = "(no context)"


class NoChoiceError(UserError):
    """The data hold no choice between forms."""


@dataclass(frozen=True)
class Predictor:
    """A column that bears on the choice."""

    name: str
    levels: list[str]  # none if it is numeric
    values: np.ndarray  # numbers, or positions in `levels`


@dataclass(frozen=True)
class Tokens:
    """`frame` has form (a Categorical), count and cluster. It may have row, and the ends of its date as text."""

    source: str
    frame: pd.DataFrame
    predictors: dict[str, Predictor]  # by the names asked for, and in step with the frame
    groups: dict[str, np.ndarray]  # likewise, for columns that only label the tokens
    counted: bool  # false if some counts are not whole
    notes: list[str]
    cluster_noun: str = "clusters"
    table: Table | None = None  # the rows kept, if they come from one


@dataclass(frozen=True)
class SetHits:
    """The hits of a variant set that an analysis keeps."""

    source: str
    frame: pd.DataFrame
    notes: list[str]

    def spelt(self, names: Sequence[str]) -> list[str]:
        """The columns' own spellings."""
        return [find_name(name, self.frame.columns, self.source) for name in names]


def is_time(settings: PredictedChoiceSettings, name: str) -> bool:
    """Whether a name stands for the tokens' time: it is `time`, or the one column under that key."""
    known = [TIME, *settings.time] if settings.time or settings.variants else []
    return fold(name) in map(fold, known)


def table_tokens(
    settings: PredictedChoiceSettings, named: Sequence[str], groups: Sequence[str], time: TimeSettings | None
) -> Tokens:
    """From the user's table, with the `named` predictors. `time` says what becomes of stray years."""
    columns = [name for name in named if not is_time(settings, name)]
    choices = read_choices(settings, settings.forms, [*columns, *groups], time)
    table, frame, rows = choices.table, choices.frame, choices.frame.row.to_numpy()
    predictors = {}
    for name in named:
        if name in columns:
            predictor = _predictor(table, name, fold(name) in map(fold, settings.categorical))
            predictors[name] = replace(predictor, values=predictor.values[rows])
        else:
            own = table.name(settings.time[0]) if len(settings.time) == 1 else TIME
            predictors[name] = Predictor(own, [], frame.time.to_numpy())
    if settings.time:
        first, last = (read_times(table, settings.time[end])[1][rows] for end in (0, -1))
        frame = frame.assign(first=first, last=last)
    labels = {name: choices.columns[name].to_numpy() for name in groups}
    return Tokens(table.path, frame, predictors, labels, choices.whole, list(choices.notes), table=table)


def chosen_hits(settings: PredictedChoiceSettings, observations: pd.DataFrame) -> SetHits:
    """A variant set's observations after `where`, `recode` and `forms`."""
    source, notes = f"The variant set '{settings.variants}'", list[str]()
    hits = observations[observations["count"] > 0]
    everything = hits["count"].sum()
    keep = matching(
        settings.where, lambda name: _text(hits[find_name(name, hits.columns, source)]), len(hits)
    )
    for name, changes in settings.recode.items():
        column = find_name(name, hits.columns, source)
        values = hits[column].astype("category").cat.rename_categories(str)
        new = recoding(name, changes, values.cat.categories)
        order = list(dict.fromkeys(new.values()))
        hits = hits.assign(**{column: pd.Categorical(values.astype(str).map(new), order)})
    if settings.forms:
        for form in settings.forms:
            if form not in hits.form.cat.categories:
                raise UserError(f"{source} has no form '{form}'. {suggest(form, hits.form.cat.categories)}")
        hits = hits.assign(form=hits.form.cat.set_categories(settings.forms))
    hits = hits[keep & hits.form.notna()]
    if (kept := hits["count"].sum()) < everything:
        notes.append(f"`where` and `forms` kept {kept:,.0f} of the set's {plural(int(everything), 'hit')}.")
    contexts = [*filter(None, hits.context.cat.categories), ELSEWHERE]
    return SetHits(
        source, hits.assign(context=hits.context.cat.set_categories(contexts).fillna(ELSEWHERE)), notes
    )


def hit_tokens(
    settings: PredictedChoiceSettings, chosen: SetHits, named: Sequence[str], groups: Sequence[str]
) -> Tokens:
    """From a set's hits, with the `named` predictors."""
    source, hits, notes = chosen.source, chosen.frame, list(chosen.notes)
    for name in chosen.spelt([*named, *groups]):
        if name != TIME and (blank := hits[name].isna() | (hits[name] == "")).any():
            notes.append(f"Left out {plural(int(hits['count'][blank].sum()), 'hit')} with no '{name}'.")
            hits = hits[~blank]
    if hits.empty:
        raise NoChoiceError(" ".join([f"{source} has no hits to analyse.", *notes]))

    predictors = {}
    for asked, name in zip(named, chosen.spelt(named), strict=True):
        if name == TIME:
            predictors[asked] = Predictor(name, [], hits.time.to_numpy(float))
        elif isinstance(hits[name].dtype, pd.CategoricalDtype) and name in ("context", "period"):
            levels, codes = list(map(str, hits[name].cat.categories)), hits[name].cat.codes.to_numpy()
            predictors[asked] = Predictor(name, levels, codes)
        else:
            table = Table(source, [name], [_text(hits[name])], list(range(1, len(hits) + 1)))
            predictors[asked] = _predictor(table, name, name in chosen.spelt(settings.categorical))
    labels = {name: np.array(_text(hits[chosen.spelt([name])[0]]), object) for name in groups}
    when = _text(hits.period if (hits.time % 1).any() else hits.time.astype(int))
    frame = hits[["form", "count"]].assign(
        row=hits.groupby([TIME, "context"]).ngroup(), first=when, last=when
    )
    # Neighbouring documents resemble each other, so many clusters are joined into stretches of time.
    clusters = _text(hits[chosen.spelt([settings.cluster or "cluster"])[0]])
    dates = hits.time.groupby(np.array(clusters)).mean().sort_values(kind="stable")
    stretch = pd.Series(np.arange(len(dates)) * min(STRETCHES, len(dates)) // len(dates), dates.index)
    frame["cluster"] = stretch[clusters].to_numpy()
    counted = bool((hits["count"] == hits["count"].round()).all())
    noun = "stretches of time" if len(dates) > STRETCHES else "clusters"
    return Tokens(source, frame.reset_index(drop=True), predictors, labels, counted, notes, noun)


def percentage_note(totals: np.ndarray, remedy: str) -> list[str]:
    """Whole percentages look just like counts."""
    if len(totals) < 2 or np.abs(totals - 100).max() > 1:
        return []
    return [
        "Every total is about 100. The figures were taken as counts; if they are percentages, the tests and "
        f"intervals mean nothing: {remedy}."
    ]


def _text(column: pd.Series) -> list[str]:
    return column.astype(str).fillna("").tolist()


def _predictor(table: Table, column: str, categorical: bool) -> Predictor:
    """A column of numbers is numeric. A few words among many numbers are more likely slips than levels."""
    name, cells = table.name(column), table.text(column)
    levels = sorted(set(cells), key=lambda level: (level.casefold(), level))
    words = {level for level in levels if all(read_number(level, mark) is None for mark in ".,")}
    if categorical or len(words) >= len(levels) - len(words):
        return Predictor(name, levels, pd.Categorical(cells, levels).codes)
    if words:
        row = next(row for row, cell in enumerate(cells) if cell in words)
        fix = "Leave such rows out with `where`" if cells[row].lower() in MISSING else "Correct it"
        raise UserError(
            f"{table.path}, row {table.lines[row]}: '{cells[row]}' in column '{name}' is not a number, as "
            f"the other values are. {fix}, or list the column under `categorical`."
        )
    return Predictor(name, [], table.numbers(column))
