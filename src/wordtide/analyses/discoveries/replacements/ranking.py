"""Which pairs are listed, and in what order.

A score is how sure it is that two forms fill one slot, times how fully the one took it from the other. Once the first
is plain, more closeness adds nothing: two near synonyms that drift rank below a form that was wholly replaced.
"""

from collections.abc import Callable

import numpy as np
import pandas as pd
from scipy.special import expit

from wordtide.analyses.discoveries.replacements.links import Links
from wordtide.analyses.discoveries.replacements.support import Grounds, Support
from wordtide.analyses.spellings import Edit, rules

# These weights and those of the support were chosen on the example and the UN speeches (docs/calibration.md).
EVEN_ODDS, WIDTH = -0.04, 0.06  # in closeness: where the odds are even, and what multiplies them by e
FOR_LASTING, FOR_UNLIKE, FOR_FEW_USES = 0.15, 0.4, 3.0  # what these take from the closeness
FOR_JOINING = 0.15  # "to-day" and "today" are one word, unless their contexts say otherwise
FOR_EXTENT = 1.25
MOST_OF_A_KIND = 300
LEAST_FOR_WORDS, LEAST_FOR_SPELLINGS = 0.25, 0.2  # below the first, few pairs are even near synonyms
# One reform respells dozens of words, which would crowd out the rarer changes of word. So spellings count for less,
# and the nth of one rule, which is hardly news, is divided by this power of n.
FOR_SPELLINGS, FOR_SAME_RULE = 0.8, 0.3
STEM = 4  # first letters, by which "frontiers > borders" is known for one discovery with "frontier > border"


def listed(
    links: Links, grounds: Grounds, is_spelling: np.ndarray, support: Support, names: list[str]
) -> tuple[np.ndarray, np.ndarray]:
    """The best links, from the best down, and their scores. `grounds` and `is_spelling` are by link."""
    uses, least = support.counts.totals, np.where(is_spelling, LEAST_FOR_SPELLINGS, LEAST_FOR_WORDS)
    noise = 1 / uses[links.old] + 1 / uses[links.new]
    sure = links.closeness + FOR_LASTING * grounds.lasting - FOR_FEW_USES * noise - EVEN_ODDS
    respelt = np.flatnonzero(is_spelling)
    sure[respelt] += [
        FOR_JOINING * Edit.of(names[links.old[at]], names[links.new[at]]).joins for at in respelt
    ]
    extent = np.exp(FOR_EXTENT * grounds.extent)
    is_close = is_spelling | (links.closeness > EVEN_ODDS)  # as opposites that stand side by side are not
    rows = np.flatnonzero(
        is_close & (extent * expit(sure / WIDTH) > least)
    )  # likeness can only lower a score
    sure[rows] -= FOR_UNLIKE * np.maximum(1 - links.likeness(rows), 0)
    score = extent * expit(sure / WIDTH)

    def is_inflection(old: int, new: int) -> bool:
        return support.is_inflection(Edit.of(names[old], names[new]))

    rows = rows[score[rows] > least[rows]]
    rows = _without_rivals(links, rows[np.argsort(-score[rows], kind="stable")], is_spelling, is_inflection)
    # Of pairs that tell the same news, a common one should stand for the rest.
    weight = score[rows] * np.log(uses[links.old[rows]] + uses[links.new[rows]])
    rows = rows[np.argsort(-weight, kind="stable")]
    pairs = [(names[links.old[row]], names[links.new[row]]) for row in rows]
    respelt = is_spelling[rows]
    same_rule = _nth(rules(pair for pair, kept in zip(pairs, respelt, strict=True) if kept))
    score[rows[respelt]] *= FOR_SPELLINGS / same_rule**FOR_SAME_RULE
    score[rows] /= _nth([f"{old[:STEM]} {new[:STEM]}" for old, new in pairs])
    rows = rows[np.argsort(-score[rows], kind="stable")]
    return rows, score[rows]


def _nth(keys: list[str]) -> np.ndarray:
    """1 for the first of each key, 2 for the second, and so on."""
    return pd.Series(keys).groupby(np.array(keys)).cumcount().to_numpy() + 1


def _without_rivals(
    links: Links, ranked: np.ndarray, is_spelling: np.ndarray, is_inflection: Callable[[int, int], bool]
) -> np.ndarray:
    """The first of these links, with one successor and one forerunner for a word.

    Two forms that are closest to each other are a pair all the same, and a spelling may have several.
    """
    closest = pd.Series(links.closeness).groupby(links.old).idxmax()
    match = dict(zip(closest.index, links.new[closest], strict=True))
    rows: dict[tuple[int, int], int] = {}
    olds, news, room = set(), set(), [MOST_OF_A_KIND] * 2
    for row in ranked.tolist():
        old, new, kind = links.old[row], links.new[row], int(is_spelling[row])
        is_spare = (
            is_spelling[row]
            or (old not in olds and new not in news)
            or (match[old], match.get(new)) == (new, old)
        )
        if room[kind] and is_spare and (new, old) not in rows and not is_inflection(old, new):
            rows[old, new] = row
            olds.add(old)
            news.add(new)
            room[kind] -= 1
    return np.array(list(rows.values()), np.int64)
