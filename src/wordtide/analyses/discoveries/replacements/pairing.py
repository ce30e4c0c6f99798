"""Tests each listed pair against contexts that are dealt out at random."""

from collections.abc import Callable
from functools import partial

import numpy as np
import pandas as pd

from wordtide.analyses.discoveries.replacements.chance import Bands, q_values, reaching
from wordtide.analyses.discoveries.replacements.links import Links
from wordtide.analyses.discoveries.replacements.ranking import listed
from wordtide.analyses.discoveries.replacements.support import Support

CLOSE = 0.0  # nearer than the next neighbours
SPELLING_TRENDS, WORD_TRENDS = 0.1, 1.0  # the weight of support beside closeness
# Of the error rate. Spellings are left a quarter, and held to a third of that: two spellings tend to be more nearly
# equal in frequency than their bands allow for, which tripled their false alarms in a small vocabulary.
WORDS_SHARE, SPELLINGS_SHARE = 0.75, 0.08


def ranked_pairs(links: Links, support: Support, names: list[str]) -> pd.DataFrame:
    """The best pairs: old and new (as numbers of forms), is_spelling, similarity, score and q."""
    keys, (*spellings, for_spelling) = links.old * len(names) + links.new, support.of_spellings
    place = pd.Index(spellings[0] * len(names) + spellings[1]).get_indexer(keys)
    is_spelling, grounds = place >= 0, support.of_words(links.old, links.new)
    for by_link, by_spelling in zip(grounds, for_spelling, strict=True):
        by_link[is_spelling] = by_spelling[place[is_spelling]]
    rows, score = listed(links, grounds, is_spelling, support, names)
    bands, q, own = Bands(support.counts.totals), np.ones(len(keys)), grounds.support

    def test(tested: np.ndarray, weight: float, expected: Callable, share: float) -> None:
        evidence = links.closeness[tested] + weight * own[tested]
        order = np.argsort(-evidence, kind="stable")
        q[tested[order]] = q_values(expected(evidence[order]) / share)

    def among(kept: np.ndarray, values: np.ndarray) -> np.ndarray:
        return bands.histograms(links.old[kept], links.new[kept], values[kept])

    # Chance is judged from different words: two spellings or inflections of one are alike for good reason.
    unrelated = ~np.isin(keys, support.alike[0] * len(names) + support.alike[1])
    is_listed = np.isin(np.arange(len(keys)), rows)  # like any shuffling test, it counts what was seen too
    # For a spelling, that it is a neighbour at all is evidence, so it is set against all pairs of forms.
    supports = bands.histograms(spellings[0], spellings[1], SPELLING_TRENDS * for_spelling.support)
    expected = partial(reaching, supports, among(unrelated | is_listed, links.closeness), bands.pairs)
    test(rows[is_spelling[rows]], SPELLING_TRENDS, expected, SPELLINGS_SHARE)
    # Two words are set against other close neighbours, since those tend to rise and fall together.
    is_close = (unrelated | is_listed) & ~is_spelling & (links.closeness >= CLOSE)
    closeness = among(is_close, links.closeness)
    expected = partial(reaching, among(is_close, WORD_TRENDS * own), closeness, closeness.sum(axis=1))
    test(rows[(is_close & grounds.has_verdict)[rows]], WORD_TRENDS, expected, WORDS_SHARE)
    columns = {"old": links.old, "new": links.new, "is_spelling": is_spelling, "similarity": links.cosine}
    return pd.DataFrame({name: values[rows] for name, values in columns.items()}).assign(
        score=score, q=q[rows]
    )
