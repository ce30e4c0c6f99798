"""From the sampled contexts to the table of changes of use, with neighbours and examples."""

from collections.abc import Iterable, Iterator
from typing import Any

import numpy as np
import pandas as pd
from scipy.special import kl_div

from wordtide.analyses.discoveries.contexts.forms import Forms
from wordtide.analyses.discoveries.contexts.profiles import Profiles
from wordtide.analyses.discoveries.contexts.text import FIRST_WORD
from wordtide.analyses.discoveries.usage.change import (
    FEWEST_WORDS,
    FOLDS,
    LEAST_FOLDS,
    LEAST_USES,
    NAMED,
    measure_changes,
)
from wordtide.corpus.kinds.names import KINDS
from wordtide.corpus.queries.concordance import spread
from wordtide.stats.fdr import benjamini_hochberg
from wordtide.stats.runs import starkest_run
from wordtide.stats.scan.spans import date_range, period_dates

WITH_NEIGHBOURS, WITH_LINES = 200, 15  # the first words of each kind
LINES_A_HALF = 3
MOST = 2 / 3  # of a half's uses: with so many in a few periods, its company is theirs
LEAST_IN_SPLIT = 0.1  # of a word's uses, for the joining of the split to pass for a change in it


def find_changes_of_use(
    forms: Forms, respelt: dict[int, int], threads: int = 1
) -> tuple[dict[str, Any], dict[str, Any]]:
    """What is to be saved, and examples by word. `respelt` gives old spellings' successors.

    The sample is respelt in place.
    """
    design, sample, is_word = forms.design, forms.sample, np.isin(np.arange(len(forms.names)), forms.words)
    tested = _respell(forms, respelt)
    changes = measure_changes(sample, tested, is_word, forms.is_late, design.folds(FOLDS), threads)
    if changes is None:
        uses = f"{LEAST_USES} uses, from {LEAST_FOLDS} {design.units} or more, in each half of the corpus"
        return {"shortage": f"fewer than {FEWEST_WORDS} words have {uses}"}, {}

    def words(rows: Iterable[np.ndarray]) -> list[str]:
        return [", ".join(forms.names[word] for word in dict.fromkeys(row.tolist()) if word) for row in rows]

    tokens = forms.text.tokens[changes.form - FIRST_WORD]
    table = pd.DataFrame({name: getattr(changes, name) for name in ("score", "p", "change", "drift")}).assign(
        token=[forms.names[form] for form in changes.form],
        q=benjamini_hochberg(changes.p),
        gained=words(changes.gained),
        lost=words(changes.lost),
        kind=KINDS[forms.corpus.kinds[tokens]],
        count=forms.corpus.counts.totals[tokens],
    )
    table = table.sort_values("score", ascending=False, kind="stable")
    top = table.groupby("kind").head(WITH_NEIGHBOURS).index
    for name, is_in_half in (("early", ~forms.is_late), ("late", forms.is_late)):
        profiles = Profiles(sample.where(is_in_half[sample.document]), forms.era, threads, room=0.5)
        nearest = profiles.nearest(changes.form[top], 2 * NAMED)
        table[f"{name}_neighbours"] = pd.Series(words(row[is_word[row]][:NAMED] for row in nearest), top)
    shown = table.groupby("kind").head(WITH_LINES).index
    lines = forms.lines(
        [_examples(forms, changes.form[row], changes.lost[row], changes.gained[row]) for row in shown]
    )
    first, last = period_dates(design.documents)
    turn = design.documents.period[forms.is_late].min()
    saved = {
        "table": table.fillna("").to_dict("list"),
        "halves": [date_range(first[0], last[turn - 1]), date_range(first[turn], last[-1])],
        "units": design.units,
        "bunched": dict(zip(table["token"][shown], _bunched(forms, tokens[shown], turn), strict=True)),
    }
    return saved, {table["token"][row]: lines[at] for at, row in enumerate(shown)}


def _bunched(forms: Forms, tokens: np.ndarray, turn: int) -> list[list[tuple[int, float, str]]]:
    """For each word, the halves in which a short run of periods has most of its uses, with its share and dates."""
    (first, last), sizes = period_dates(forms.design.documents), forms.design.tokens

    def within(uses: np.ndarray, periods: np.ndarray) -> Iterator[tuple[float, str]]:
        own = uses[periods]

        def deviance(seen: np.ndarray, due: np.ndarray) -> np.ndarray:
            return 2 * kl_div(seen, due) * (seen > MOST * own.sum()) * (due < own.sum() / 3)

        if run := starkest_run(deviance, own, own.sum() * sizes[periods] / sizes[periods].sum()):
            share = own[run[0] : run[1] + 1].sum() / own.sum()
            yield float(share), date_range(first[periods[run[0]]], last[periods[run[1]]])

    halves = np.split(np.arange(len(sizes)), [turn])
    return [
        [(half, *found) for half, periods in enumerate(halves) for found in within(uses, periods)]
        for uses in forms.corpus.counts.by_period()[:, tokens].toarray().T
    ]


def _respell(forms: Forms, respelt: dict[int, int]) -> np.ndarray:
    """Gives each collocate one spelling, since a new spelling is no new company. Returns the words to be tested.

    Those are not the parts of a split that was joined: "operation" did not change when "co-" left it.
    """
    successor, parts = np.arange(len(forms.names), dtype=np.uint16), []
    totals = forms.by_era.sum(axis=1)
    for old, new in respelt.items():
        whole, other = sorted((old, new))
        if len(forms.parts(other)) == 1:
            successor[old] = new
        for part in forms.parts(other) if len(forms.parts(other)) > 1 else ():
            parts += [part] * bool(totals[other] >= LEAST_IN_SPLIT * totals[part])
            if totals[other] > totals[part] / 2 and len(forms.parts(whole)) == 1:
                successor[part] = whole
    for rows in (
        np.array_split(forms.sample.windows, len(forms.sample.windows) // 100_000 + 1) if respelt else ()
    ):
        rows[:] = successor.take(rows)
    return np.setdiff1d(forms.words, parts)


def _examples(forms: Forms, form: int, lost: np.ndarray, gained: np.ndarray) -> np.ndarray:
    """Rows of the sample: early ones beside a collocate that was lost, and late ones beside one that was gained."""
    sample, chosen = forms.sample, []
    rows = np.arange(*sample.starts[form : form + 2])
    for is_late, collocates in ((False, lost), (True, gained)):
        half = rows[forms.is_late[sample.document[rows]] == is_late]
        telling = half[np.isin(sample.windows[half], collocates[collocates > 0][:3]).any(axis=1)]
        half = telling if len(telling) else half
        chosen.append(
            half[spread(0 * half, forms.design.documents.period[sample.document[half]], LINES_A_HALF)]
        )
    return np.concatenate(chosen)
