"""Pairs forms by their contexts, and tests each pairing against contexts that are dealt out at random."""

from collections.abc import Callable
from functools import partial
from typing import NamedTuple

import numpy as np
import pandas as pd

from wordtide.analyses.discoveries.contexts.kernels import times_beside
from wordtide.analyses.discoveries.contexts.profiles import Profiles
from wordtide.analyses.discoveries.contexts.sample import Sample
from wordtide.analyses.discoveries.replacements.chance import Bands, q_values, reaching
from wordtide.analyses.discoveries.replacements.support import Support
from wordtide.analyses.spellings import Edit, rules

NEIGHBOURS = 10
# These weights and those of the support were chosen together, on the example and the UN speeches (docs/discoveries.md).
FOR_CROWD, FOR_BESIDE = 0.9, 1.5
MOST_PAIRS = 400
CLOSE = 0.0  # nearer than the next neighbours
SPELLING_TRENDS, WORD_TRENDS = 0.1, 1.0  # the weight of support beside closeness, in the test
PLAINLY_CLOSE, HEAD_START = 0.2, 0.12
# One reform respells dozens of words, which would crowd out the rarer changes of word. So spellings count for less,
# and the nth of one rule, which is hardly news, is divided by this power of n.
FOR_SPELLINGS, FOR_SAME_RULE = 0.8, 0.3
# Of the error rate. Spellings are left a quarter, and held to a third of that: two spellings tend to be more nearly
# equal in frequency than their bands allow for, which tripled their false alarms in a small vocabulary.
WORDS_SHARE, SPELLINGS_SHARE = 0.75, 0.08
LEAST_SCORE = 0.12  # below this, few pairs are even near synonyms


class Links(NamedTuple):
    """Ordered pairs of forms, one among the other's nearest neighbours. All this follows from contexts alone."""

    old: np.ndarray
    new: np.ndarray
    cosine: np.ndarray
    closeness: np.ndarray


def link(sample: Sample, era: np.ndarray, threads: int = 1) -> Links:
    """Closeness is the cosine, less that of the two forms' next neighbours (after Conneau et al. 2018).

    So a member of a large class, such as a month or a surname, is close to no other member. It is less again where
    the two stand side by side, as opposites do and rivals do not (Justeson and Katz 1991).
    """
    size = len(sample.sizes)
    neighbours, cosines = Profiles(sample, era, threads).nearest(np.arange(size), NEIGHBOURS)
    one, place = np.nonzero(cosines)
    other, cosine = neighbours[one, place].astype(np.int64), cosines[one, place]
    keys, firsts = np.unique(np.append(one * size + other, other * size + one), return_index=True)
    (old, new), cosine = np.divmod(keys, size), np.tile(cosine, 2)[firsts]
    beside = times_beside(sample.windows, sample.starts[:-1], sample.starts[1:], old, new) / sample.sizes[old]
    beside = np.maximum(beside, beside[np.searchsorted(keys, new * size + old)])
    crowd = FOR_CROWD * cosines[:, 1:].mean(axis=1)
    return Links(old, new, cosine, cosine - (crowd[old] + crowd[new]) / 2 - FOR_BESIDE * beside)


def ranked_pairs(links: Links, support: Support, names: list[str]) -> pd.DataFrame:
    """The best pairs: old and new (as numbers of forms), is_spelling, similarity, score and q."""
    keys, (*spellings, for_spelling) = links.old * len(names) + links.new, support.of_spellings
    as_spelling = pd.Series(for_spelling, spellings[0] * len(names) + spellings[1]).reindex(keys).to_numpy()
    is_spelling, as_words = ~np.isnan(as_spelling), support.of_words(links.old, links.new)
    # Once two forms are plainly close, what matters is how fully the one replaced the other.
    close = np.minimum(links.closeness, PLAINLY_CLOSE) + 0.1 * np.maximum(links.closeness - PLAINLY_CLOSE, 0)
    score = (close + HEAD_START) * np.exp(np.where(is_spelling, as_spelling, as_words))

    def is_inflection(old: int, new: int) -> bool:
        return support.is_inflection(Edit.of(names[old], names[new]))

    rows = np.array(_listed(links, score, is_spelling, is_inflection), np.int64)
    respelt = rows[is_spelling[rows]]
    rule = pd.Series(rules((names[links.old[row]], names[links.new[row]]) for row in respelt))
    score[respelt] *= FOR_SPELLINGS / (rule.groupby(rule).cumcount().to_numpy() + 1) ** FOR_SAME_RULE
    rows = rows[np.argsort(-score[rows], kind="stable")]
    bands, q = Bands(support.counts.totals), np.ones(len(score))

    def test(tested: np.ndarray, own: np.ndarray, expected: Callable, share: float) -> None:
        evidence = links.closeness[tested] + own[tested]
        order = np.argsort(-evidence, kind="stable")
        q[tested[order]] = q_values(expected(evidence[order]) / share)

    def among(kept: np.ndarray, values: np.ndarray) -> np.ndarray:
        return bands.histograms(links.old[kept], links.new[kept], values[kept])

    # Chance is judged from different words: two spellings or inflections of one are alike for good reason.
    unrelated = ~np.isin(keys, support.alike[0] * len(names) + support.alike[1])
    is_listed = np.isin(np.arange(len(keys)), rows)  # like any shuffling test, it counts what was seen too
    # For a spelling, that it is a neighbour at all is evidence, so it is set against all pairs of forms.
    supports = bands.histograms(spellings[0], spellings[1], SPELLING_TRENDS * for_spelling)
    expected = partial(reaching, supports, among(unrelated | is_listed, links.closeness), bands.pairs)
    test(rows[is_spelling[rows]], SPELLING_TRENDS * as_spelling, expected, SPELLINGS_SHARE)
    # Two words are set against other close neighbours, since those tend to rise and fall together.
    is_close = (unrelated | is_listed) & ~is_spelling & (links.closeness >= CLOSE)
    closeness = among(is_close, links.closeness)
    expected = partial(reaching, among(is_close, WORD_TRENDS * as_words), closeness, closeness.sum(axis=1))
    test(rows[is_close[rows]], WORD_TRENDS * as_words, expected, WORDS_SHARE)
    columns = {"old": links.old, "new": links.new, "is_spelling": is_spelling, "similarity": links.cosine}
    return pd.DataFrame({name: values[rows] for name, values in (columns | {"score": score, "q": q}).items()})


def _listed(
    links: Links, score: np.ndarray, is_spelling: np.ndarray, is_inflection: Callable[[int, int], bool]
) -> list[int]:
    """The best links, in order. A word has one successor and one forerunner, but a spelling may have several."""
    rows: dict[tuple[int, int], int] = {}
    olds, news = set(), set()
    for row in np.argsort(-score, kind="stable")[: np.count_nonzero(score > LEAST_SCORE)].tolist():
        old, new = links.old[row], links.new[row]
        is_spare = is_spelling[row] or (old not in olds and new not in news)
        if is_spare and (new, old) not in rows and not is_inflection(old, new):
            rows[old, new] = row
            olds.add(old)
            news.add(new)
        if len(rows) == MOST_PAIRS:
            break
    return list(rows.values())
