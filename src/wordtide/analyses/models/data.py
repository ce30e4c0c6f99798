"""A model's data: its tokens, gathered into rows that nothing in the model tells apart."""

from dataclasses import dataclass, replace

import numpy as np
import pandas as pd

from wordtide.analyses.models.checks import check_columns
from wordtide.analyses.models.formula.terms import Formula
from wordtide.analyses.models.settings import ModelSettings
from wordtide.config.corpus import TimeSettings
from wordtide.corpus.choices.observations import PREDICTOR
from wordtide.corpus.choices.times import holds_years
from wordtide.corpus.choices.tokens import (
    TIME,
    NoChoiceError,
    Predictor,
    Tokens,
    chosen_hits,
    hit_tokens,
    is_time,
    percentage_note,
    table_tokens,
)
from wordtide.errors import UserError
from wordtide.files.names import fold
from wordtide.phrasing import listing, quoted
from wordtide.stats.regression.cells import log_orders


@dataclass(frozen=True)
class ModelData:
    """Every array has a value for each row."""

    forms: list[str]
    second: np.ndarray
    total: np.ndarray
    predictors: dict[str, Predictor]  # by their names in the formula
    groups: list[Predictor]  # for each random term
    clusters: np.ndarray | None  # numbered, unless there are none or a random term stands for them
    cluster_noun: str
    of_counts: bool  # rows are the source's own rows of counts, whose scatter can be measured
    orders: float  # what R adds to the log-likelihood for a table of counts
    time: str | None  # the predictor that is time, if one is
    dates: pd.DataFrame | None  # the first and last date of each row as text, if its time is in years
    notes: list[str]


def read_data(
    settings: ModelSettings, formula: Formula, observations: pd.DataFrame | None, time: TimeSettings | None
) -> ModelData:
    """From the table, or from a variant set's `observations`. `time` settles stray years."""
    settings, tokens, in_years = _read_tokens(settings, formula, observations, time)
    frame, notes = tokens.frame, list(tokens.notes)
    forms, attested = _two_forms(tokens), (frame["count"] > 0).to_numpy()
    grouped_by = {fold(own.name) for own in formula.random}
    is_clustered = (
        frame.cluster[attested].nunique() > 1 and fold(settings.cluster or "cluster") not in grouped_by
    )
    of_counts = bool(settings.counts) or (observations is not None and frame.cluster.nunique() == 1)
    keys = [
        *(predictor.values for predictor in tokens.predictors.values()),
        *tokens.groups.values(),
        *(frame[key].to_numpy() for key in ["cluster", *["first", "last"] * in_years, *["row"] * of_counts]),
    ]
    row = pd.DataFrame(dict(enumerate(keys)))[attested].groupby(list(range(len(keys)))).ngroup().to_numpy()
    first = np.flatnonzero(attested)[np.unique(row, return_index=True)[1]]
    counts = frame["count"].to_numpy(float)[attested]
    total, second = np.bincount(row, counts), np.bincount(row, counts * (frame.form == forms[1])[attested])
    if settings.counts:
        notes += percentage_note(total, "give the counts behind them")

    predictors = {
        name: _of_rows(own, first, fold(name) in map(fold, settings.categorical), tokens.source)
        for name, own in tokens.predictors.items()
    }
    groups = []
    for own in formula.random:
        labels = [
            ":".join(row) for row in zip(*(tokens.groups[c.text][first] for c in own.columns), strict=True)
        ]
        levels, codes = np.unique(np.array(labels, object), return_inverse=True)
        groups.append(_of_rows(Predictor(own.name, list(levels), codes), slice(None), False, tokens.source))
    times = [name for name, own in predictors.items() if is_time(settings, name) and not own.levels]
    return ModelData(
        forms=forms,
        second=second,
        total=total,
        predictors=predictors,
        groups=groups,
        clusters=pd.factorize(frame.cluster.to_numpy()[first], sort=True)[0] if is_clustered else None,
        cluster_noun=tokens.cluster_noun,
        of_counts=of_counts,
        orders=log_orders(second, total) if settings.counts else 0,
        time=next(iter(times), None),
        dates=frame[["first", "last"]].iloc[first] if in_years else None,
        notes=notes,
    )


def _read_tokens(
    settings: ModelSettings, formula: Formula, observations: pd.DataFrame | None, time: TimeSettings | None
) -> tuple[ModelSettings, Tokens, bool]:
    """Also the settings with what the formula and the table imply, and whether time is in years."""
    named, groups = ([name.text for name in own] for own in (formula.predictors, formula.groups))
    settings = settings.model_copy(update={"categorical": [*settings.categorical, *formula.categorical]})
    if observations is not None:
        hits = chosen_hits(settings, observations)
        check_columns(formula, hits.frame.columns, hits.source)
        return settings, hit_tokens(settings, hits, named, groups), not observations.attrs.get(PREDICTOR)
    tokens = table_tokens(settings, named, groups, time)
    table, numeric = tokens.table, [name for name, own in tokens.predictors.items() if not own.levels]
    assert table
    if settings.time:
        return settings, tokens, all(holds_years(table, column) for column in settings.time)
    years = [name for name in numeric if holds_years(table, name)]
    if not years or TIME in map(fold, set(named) - {years[0]}):
        return settings, tokens, False
    settings = settings.model_copy(update={"time": years[:1]})  # and so its stray years are looked for
    return settings, table_tokens(settings, named, groups, time), True


def _two_forms(tokens: Tokens) -> list[str]:
    if not tokens.counted:
        raise UserError(f"{tokens.source} has counts that are not whole. A model needs numbers of tokens.")
    counts = tokens.frame.groupby("form", observed=False)["count"].sum()
    forms = list(map(str, counts.index))
    if len(forms) > 2:
        raise UserError(
            f"{tokens.source} has {len(forms)} forms: {listing(map(quoted, forms))}. A model sets one against "
            "another: pick two under `forms`, or merge some with `recode`."
        )
    if unseen := [quoted(form) for form in counts.index[counts == 0]] or ["a second form"] * (len(forms) < 2):
        raise NoChoiceError(
            f"{tokens.source} has no tokens of {listing(unseen)}: there is no choice to model."
        )
    return forms


def _of_rows(predictor: Predictor, rows: np.ndarray | slice, categorical: bool, source: str) -> Predictor:
    """With only the levels that these rows have, in alphabetical order."""
    distinct, codes = np.unique(predictor.values[rows], return_inverse=True)
    labels = [predictor.levels[value] if predictor.levels else f"{value:.10g}" for value in distinct.tolist()]
    if len(labels) < 2:
        raise NoChoiceError(
            f"{source}: '{predictor.name}' is always '{labels[0]}', so it can explain nothing."
        )
    if not (predictor.levels or categorical):
        return replace(predictor, values=predictor.values[rows])
    levels = sorted(labels, key=lambda level: (level.casefold(), level))
    return Predictor(predictor.name, levels, pd.Categorical(labels, levels).codes[codes])
