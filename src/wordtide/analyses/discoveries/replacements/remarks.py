"""What a word's own finding must add where its course is in part that of its spelling."""

from dataclasses import replace
from typing import Any

import numpy as np
import pandas as pd
from scipy import sparse
from scipy.sparse.csgraph import connected_components

from wordtide.analyses.discoveries.contexts.forms import Forms
from wordtide.phrasing import evidence, listing, percent, quoted
from wordtide.stats.scan.scanner import scan
from wordtide.stats.scan.table import trend_table

CHANGES = ("rise", "fall", "changed")
LEAST_IN_SPLIT = 0.2  # of a word's uses, for the split to bear on its course


def spelling_remarks(
    forms: Forms,
    pairs: pd.DataFrame,
    table: pd.DataFrame,
    verdicts: pd.Series,
    counted: np.ndarray,
    by_document: list[sparse.csc_array],
) -> dict[str, str]:
    """Sentences by token. `pairs` are spellings as numbers of forms, and `table` has their rows as users see them.

    `by_document` is of the forms `counted`. All the spellings of a word are summed and scanned as one, to tell
    what is left of its change.
    """
    if pairs.empty:
        return {}
    used, ends = np.unique(pairs[["old", "new"]], return_inverse=True)
    old, new = ends.reshape(-1, 2).T
    words, word = connected_components(
        sparse.coo_array((np.ones(len(old)), (old, new)), (len(used),) * 2), directed=False
    )
    summed = sparse.csc_array((np.ones(len(used), np.int64), (np.arange(len(used)), word)))
    counts, repeats = (cells[:, np.searchsorted(counted, used)] @ summed for cells in by_document)
    scanned = scan(
        list(map(str, range(words))), counts, replace(forms.design, by=None, permutations=1), repeats=repeats
    )
    together = {int(row.token): row for row in trend_table(scanned["trends"]).itertuples()}
    remarks: dict[str, str] = {}
    slips: dict[str, str] = {}  # a pair's own shares say little where a third spelling is the usual one
    for pair, row, group in zip(pairs.itertuples(), table.itertuples(), word[old], strict=True):
        if row.usual:
            text = f"This is in part its spelling: it is mostly written {quoted(row.usual)}."
            slips |= {token: text for token in (row.old, row.new) if verdicts.get(token) in CHANGES}
            continue
        shares = (
            f"of the uses of {quoted(row.old)} and {quoted(row.new)}, the first had {percent(row.heyday_share)} in "
            f"{row.heyday_dates}, and {percent(1 - row.late_share)} in {row.late_dates}"
        )
        spellings = [quoted(forms.names[form]) for form in used[word == group]]
        named = listing(spellings) if len(spellings) > 2 else "they"
        for token in (row.old, row.new):
            if verdicts.get(token) in CHANGES:
                opening, closing = _what_is_left(verdicts[token], together[group])
                remarks.setdefault(token, f"{opening}: {shares}. Counted as one word, {named} {closing}.")
        remarks = _on_parts(forms, pair, row, verdicts) | remarks
    return slips | remarks


def _what_is_left(own: str, together: Any) -> tuple[str, str]:
    """How much of a word's change is spelling, and what its spellings did together."""
    if together.verdict == "steady":
        return "This is only its spelling", "held steady"
    if together.verdict == "unclear":
        return "This may be only its spelling", "were not shown to change"
    if together.verdict == "changed":
        return (
            "This is in part its spelling",
            f"changed with no lasting direction shown ({evidence(together.change_q, 'q')})",
        )
    went = f"{'rose' if together.trend == 'rise' else 'fell'} ({evidence(together.q, 'q')})"
    if together.verdict == "mix":
        return "This is in part its spelling", f"{went}, to which the shifting mix of texts may contribute"
    is_reversed = own in ("rise", "fall") and own != together.verdict
    return f"This is {'only' if is_reversed else 'in part'} its spelling", went


def _on_parts(forms: Forms, pair: Any, row: Any, verdicts: pd.Series) -> dict[str, str]:
    """Remarks for the words, such as "operation", that owe many of their uses to a split."""
    remarks: dict[str, str] = {}
    for form, count, other in ((pair.old, row.old_count, row.new), (pair.new, row.new_count, row.old)):
        for token in (forms.names[part] for part in forms.parts(form) if part != form):
            if verdicts.get(token) in CHANGES:
                share = count / forms.corpus.counts.totals[forms.corpus.counts.number[token]]
                text = (
                    f"This is in part a matter of spelling: {percent(share)} of its uses are in "
                    f"{quoted(forms.names[form])}, which is also written {quoted(other)}."
                )
                remarks |= {token: text} if share >= LEAST_IN_SPLIT else {}
    return remarks
