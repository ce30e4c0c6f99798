"""A user's table, or the hits of a variant set, as tokens with their predictors."""

from dataclasses import dataclass, replace

import numpy as np
import pandas as pd

from wordtide.analyses.grammars.dataset import NoChoiceError, Predictor, percentage_note
from wordtide.analyses.grammars.settings import GrammarSettings
from wordtide.config.corpus import TimeSettings
from wordtide.corpus.choices.table import read_choices
from wordtide.errors import UserError, suggest
from wordtide.files.names import find_name, fold
from wordtide.files.numbers import MISSING, read_number
from wordtide.files.tables import Table
from wordtide.files.values import recoding
from wordtide.files.where import matching
from wordtide.phrasing import plural

TIME = "time"
STRETCHES, MOST_ITEMS = 20, 40
ELSEWHERE = "(no context)"


@dataclass(frozen=True)
class Tokens:
    """`frame` has form (a Categorical) and count, and may have cluster, speaker and row."""

    source: str
    frame: pd.DataFrame
    predictors: list[Predictor]  # in step with the frame
    counted: bool
    notes: list[str]
    cluster_noun: str = "clusters"


def table_tokens(settings: GrammarSettings, time: TimeSettings | None = None) -> Tokens:
    """From the user's table. `time` says what becomes of stray years."""
    named = {name: name in settings.perturbers for name in [*settings.baseline, *settings.perturbers]}
    times = [name for name in named if settings.time and fold(name) in map(fold, [TIME, *settings.time])]
    columns = [name for name in named if name not in times]
    one_share = len(settings.proportions) == 1
    choices = read_choices(
        settings.model_copy(update={"counts": settings.counts or settings.proportions}),
        [] if one_share else settings.forms,
        [*columns, *filter(None, [settings.speaker])],
        time,
    )
    table, frame, notes = choices.table, choices.frame.copy(), list(choices.notes)
    if settings.speaker:
        frame["speaker"] = choices.columns[settings.speaker]
    if one_share:
        frame = _with_complement(frame, table, settings)
    rows = frame.row.to_numpy()
    predictors = [_predictor(table, name, named[name], name in settings.categorical) for name in columns]
    predictors = [replace(predictor, values=predictor.values[rows]) for predictor in predictors]
    if settings.time:
        name = table.name(settings.time[0]) if len(settings.time) == 1 else TIME
        predictors.insert(0, Predictor(name, any(named[name] for name in times), [], frame.time.to_numpy()))
    if settings.counts and choices.whole:
        notes += percentage_note(np.bincount(rows, frame["count"]), "write `proportions` for `counts`")
    frame = frame.drop(columns=[] if settings.counts else "row")
    return Tokens(table.path, frame, predictors, choices.whole and not settings.proportions, notes)


def variant_tokens(settings: GrammarSettings, observations: pd.DataFrame) -> Tokens:
    """By default time is the baseline, with any strata and items, and the set's contexts are the perturber."""
    source, notes = f"The variant set '{settings.variants}'", list[str]()
    hits = _chosen_hits(settings, observations[observations["count"] > 0], source, notes)

    contexts = [*filter(None, hits.context.cat.categories), ELSEWHERE]
    hits = hits.assign(context=hits.context.cat.set_categories(contexts).fillna(ELSEWHERE))

    def spelt(names: list[str]) -> list[str]:
        return [find_name(name, hits.columns, source) for name in names]

    baseline, perturbers = spelt(settings.baseline), spelt(settings.perturbers)
    cluster, *speaker = spelt([settings.cluster or "cluster", *filter(None, [settings.speaker])])
    spare = [name for name in (TIME, "stratum", "item", "context") if hits[name].nunique() > 1]
    spare = [name for name in spare if name not in baseline + perturbers + speaker]
    if "item" in spare and hits.item.nunique() > MOST_ITEMS:
        spare.remove("item")
        notes.append(
            "The set's items are pooled, so a shift in their mix can pass for change. `speaker: item` allows for it."
        )
    baseline = baseline or [name for name in spare if name != "context"]
    perturbers = perturbers or [name for name in spare if name == "context"]
    for name in [*baseline, *perturbers, *speaker]:
        if name != TIME and (blank := hits[name].isna() | (hits[name] == "")).any():
            notes.append(f"Left out {plural(int(hits['count'][blank].sum()), 'hit')} with no '{name}'.")
            hits = hits[~blank]
    if hits.empty or not baseline + perturbers:
        raise NoChoiceError(f"{source} has no hits that differ in date or context.")

    predictors = []
    for name in baseline + perturbers:
        if name == TIME:
            predictors.append(Predictor(name, name in perturbers, [], hits.time.to_numpy(float)))
        elif isinstance(hits[name].dtype, pd.CategoricalDtype) and name in ("context", "period"):
            levels, codes = list(map(str, hits[name].cat.categories)), hits[name].cat.codes.to_numpy()
            predictors.append(Predictor(name, name in perturbers, levels, codes))
        else:
            table = Table(source, [name], [_text(hits[name])], list(range(1, len(hits) + 1)))
            predictors.append(
                _predictor(table, name, name in perturbers, name in spelt(settings.categorical))
            )
    frame = hits[["form", "count"]].assign(row=hits.groupby([TIME, "context"]).ngroup())
    if speaker:
        frame["speaker"] = hits[speaker[0]]
    # Neighbouring documents resemble each other, so many clusters are joined into stretches of time.
    dates = hits.time.groupby(np.array(_text(hits[cluster]))).mean().sort_values(kind="stable")
    stretch = pd.Series(np.arange(len(dates)) * min(STRETCHES, len(dates)) // len(dates), dates.index)
    frame["cluster"] = stretch[_text(hits[cluster])].to_numpy()
    counted = bool((hits["count"] == hits["count"].round()).all())
    noun = "stretches of time" if len(dates) > STRETCHES else "clusters"
    return Tokens(source, frame.reset_index(drop=True), predictors, counted, notes, noun)


def _chosen_hits(
    settings: GrammarSettings, hits: pd.DataFrame, source: str, notes: list[str]
) -> pd.DataFrame:
    """After `where`, `recode` and `forms`."""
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
    return hits


def _text(column: pd.Series) -> list[str]:
    return column.astype(str).fillna("").tolist()


def _predictor(table: Table, column: str, perturber: bool, categorical: bool) -> Predictor:
    """A column of numbers is numeric. A few words among many numbers are more likely slips than levels."""
    name, cells = table.name(column), table.text(column)
    levels = sorted(set(cells), key=lambda level: (level.casefold(), level))
    words = {level for level in levels if all(read_number(level, mark) is None for mark in ".,")}
    if categorical or len(words) >= len(levels) - len(words):
        return Predictor(name, perturber, levels, pd.Categorical(cells, levels).codes)
    if words:
        row = next(row for row, cell in enumerate(cells) if cell in words)
        fix = "Leave such rows out with `where`" if cells[row].lower() in MISSING else "Correct it"
        raise UserError(
            f"{table.path}, row {table.lines[row]}: '{cells[row]}' in column '{name}' is not a number, as "
            f"the other values are. {fix}, or list the column under `categorical`."
        )
    return Predictor(name, perturber, [], table.numbers(column))


def _with_complement(frame: pd.DataFrame, table: Table, settings: GrammarSettings) -> pd.DataFrame:
    """One column holds the second form's share, as a proportion or a percentage."""
    name = table.name(settings.proportions[0])
    shares = table.numbers(name)
    if shares.max() > 100:
        raise UserError(f"{table.path}, row {table.lines[shares.argmax()]}: '{name}' is over 100 per cent.")
    shares = shares / (100 if shares.max() > 1 else 1)
    both = pd.concat([frame.assign(count=1 - shares), frame.assign(count=shares)], ignore_index=True)
    forms = settings.forms or [f"not {name}", name]
    return both.assign(form=pd.Categorical.from_codes(np.repeat([0, 1], len(frame)), forms))
