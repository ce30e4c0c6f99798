"""A grammar's tokens, from a user's table or the hits of a variant set, and which predictors perturb."""

from dataclasses import replace

import numpy as np
import pandas as pd

from wordtide.analyses.grammars.settings import GrammarSettings
from wordtide.config.corpus import TimeSettings
from wordtide.corpus.choices.tokens import (
    TIME,
    NoChoiceError,
    Tokens,
    chosen_hits,
    hit_tokens,
    is_time,
    percentage_note,
    table_tokens,
)
from wordtide.errors import UserError

MOST_ITEMS = 40  # each takes a weight of its own


def from_table(settings: GrammarSettings, time: TimeSettings | None = None) -> tuple[Tokens, list[str]]:
    """The tokens, and the perturbers among their predictors. `time` says what becomes of stray years."""
    columns = [name for name in [*settings.baseline, *settings.perturbers] if not is_time(settings, name)]
    one_share = len(settings.proportions) == 1
    as_counts = {
        "counts": settings.counts or settings.proportions,
        "forms": [] if one_share else settings.forms,
    }
    named, speaker = [TIME] * bool(settings.time) + columns, list(filter(None, [settings.speaker]))
    tokens = table_tokens(settings.model_copy(update=as_counts), named, speaker, time)
    if one_share:
        tokens = _with_complement(tokens, settings)
    frame, notes = tokens.frame, tokens.notes
    if not settings.counts:
        frame = frame.drop(columns="row")
    elif tokens.counted:
        notes = notes + percentage_note(
            np.bincount(frame.row, frame["count"]), "write `proportions` for `counts`"
        )
    tokens = replace(tokens, frame=frame, notes=notes, counted=tokens.counted and not settings.proportions)
    return tokens, [TIME if is_time(settings, name) else name for name in settings.perturbers]


def from_hits(settings: GrammarSettings, observations: pd.DataFrame) -> tuple[Tokens, list[str]]:
    """By default time is the baseline, with any strata and items, and the set's contexts are the perturber."""
    hits = chosen_hits(settings, observations)
    baseline, perturbers = hits.spelt(settings.baseline), hits.spelt(settings.perturbers)
    speaker = hits.spelt(list(filter(None, [settings.speaker])))
    spare = [name for name in (TIME, "stratum", "item", "context") if hits.frame[name].nunique() > 1]
    spare = [name for name in spare if name not in baseline + perturbers + speaker]
    if "item" in spare and hits.frame.item.nunique() > MOST_ITEMS:
        spare.remove("item")
        hits.notes.append(
            "The set's items are pooled, so a shift in their mix can pass for change. `speaker: item` allows for it."
        )
    baseline = baseline or [name for name in spare if name != "context"]
    perturbers = perturbers or [name for name in spare if name == "context"]
    if not baseline + perturbers:
        raise NoChoiceError(f"{hits.source} has no hits that differ in date or context.")
    return hit_tokens(settings, hits, baseline + perturbers, speaker), perturbers


def _with_complement(tokens: Tokens, settings: GrammarSettings) -> Tokens:
    """One column holds the second form's share, as a proportion or a percentage."""
    assert tokens.table
    table, frame = tokens.table, tokens.frame
    name = table.name(settings.proportions[0])
    shares = table.numbers(name)
    if shares.max() > 100:
        raise UserError(f"{table.path}, row {table.lines[shares.argmax()]}: '{name}' is over 100 per cent.")
    shares = shares / (100 if shares.max() > 1 else 1)
    both = pd.concat([frame.assign(count=1 - shares), frame.assign(count=shares)], ignore_index=True)
    forms = settings.forms or [f"not {name}", name]
    return replace(
        tokens,
        frame=both.assign(form=pd.Categorical.from_codes(np.repeat([0, 1], len(frame)), forms)),
        predictors={
            name: replace(own, values=np.tile(own.values, 2)) for name, own in tokens.predictors.items()
        },
        groups={name: np.tile(labels, 2) for name, labels in tokens.groups.items()},
    )
