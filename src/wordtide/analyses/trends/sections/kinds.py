"""Ranked lists with the kinds of word apart, so that names and numbers do not crowd out the rest."""

import numpy as np
import pandas as pd

from wordtide.corpus.kinds.names import KINDS, PLURALS
from wordtide.phrasing import listing, quoted

QUERY = "query"  # the kind of a term that is no single token. It goes with the content words
OF_OTHER_KINDS, NAMED = 10, 3  # rows of each other kind in a short list; and words of each in a sentence
ORDER = "Content words come first, then function words, names, numbers and parts of hyphenated words."


def apart(rows: pd.DataFrame, most: int | None = None) -> pd.DataFrame:
    """Ranked rows, regrouped by `kind`. With `most`: that many content words, and the first few of the others.

    A short list keeps all of the first `most` rows, whatever their kinds.
    """
    group = pd.Index(KINDS).get_indexer(rows["kind"]).clip(0)
    place = rows.groupby(group).cumcount().to_numpy()
    kept = np.ones(len(rows), bool)
    if most is not None:
        kept = (place < np.where(group, OF_OTHER_KINDS, most)) | (np.arange(len(rows)) < most)
    return rows[kept].iloc[np.argsort(group[kept], kind="stable")]


def other_kinds(rows: pd.DataFrame) -> str:
    """The first few function words, names and numbers, as in 'among numbers, “a” and “b”'; or ''."""
    firsts = {kind: rows.loc[rows["kind"] == kind, "token"].head(NAMED) for kind in KINDS[1:]}
    return "; ".join(
        f"among {PLURALS[kind]}, {listing(map(quoted, words))}"
        for kind, words in firsts.items()
        if len(words)
    )
