"""Which runs of words are phrases. The choice sees no date, so it cannot favour a run that seems to change."""

from collections.abc import Iterator

import numpy as np

from wordtide.corpus.corpus import Corpus
from wordtide.corpus.kinds.names import FUNCTION
from wordtide.corpus.phrases.runs import Runs, frequent_runs
from wordtide.corpus.phrases.text import BREAK, sample

LONGEST = 5  # words in a phrase; an archive may hold no longer run
LONGEST_FORMULA = 9  # longer runs are found only to show that a shorter one is a piece of them
MOST_PHRASES = 10_000  # about as many tests as a large vocabulary has, and as quick
SAMPLE = 6_000_000  # tokens in which to look: the commonest phrases show in these, and memory stays level
LEAST, LEAST_IN_SAMPLE = 5, 10  # uses; with fewer, chance decides what holds together
COHESION = 3  # times as frequent as chance would make it, wherever it is cut in two
# A run is a fragment of a longer one that has most of its uses, or a fair part of them and a stronger bond.
MOST_USES, FAIR_PART = 0.6, 1 / 3
SELDOM = 0.25  # of how often runs are followed by punctuation or a function word


def choose_phrases(corpus: Corpus, min_count: int) -> np.ndarray:
    """Phrases x LONGEST: the numbers of their tokens, and then BREAK. None lies within another."""
    one_in = -(-int(corpus.counts.totals.sum()) // SAMPLE)
    text = sample(corpus, one_in)
    least = max(min_count // one_in, LEAST if one_in == 1 else LEAST_IN_SAMPLE)
    return phrases_in(text, corpus.kinds != FUNCTION, least)


def phrases_in(text: np.ndarray, is_lexical: np.ndarray, least: int) -> np.ndarray:
    """As `choose_phrases`, in a text from `sample`. Only a token that `is_lexical` may stand first or last."""
    runs = dict(
        enumerate(frequent_runs(text, is_lexical, int(np.ceil(least * MOST_USES)), LONGEST_FORMULA), 1)
    )
    lengths, size = range(2, LONGEST_FORMULA + 1), int(np.count_nonzero(text >= 0))
    whole, ratio, bond, listed = {}, {}, {}, {}
    for n in lengths:
        whole[n] = is_lexical[text[runs[n].place]] & is_lexical[text[runs[n].place + n - 1]]
        ratio[n], bond[n] = _weakest_link(runs, n, size)
        listed[n] = whole[n] & (runs[n].uses >= least) & (ratio[n] >= COHESION) & _can_stand_alone(runs, n)

    for length in lengths:
        rows = np.flatnonzero(whole[length])
        for shorter, inner in _within(runs, length, rows):
            share = runs[length].uses[rows] / runs[shorter].uses[inner]
            stronger = (
                (share >= FAIR_PART) & (bond[length][rows] > bond[shorter][inner]) & (length <= LONGEST)
            )
            listed[shorter][inner[(share >= MOST_USES) | stronger]] = False

    phrases, weights = [], []
    for length in range(2, LONGEST + 1):
        rows = np.flatnonzero(listed[length])
        for shorter, inner in _within(runs, length, rows):  # what is left is an extension of a phrase
            listed[length][rows[listed[shorter][inner]]] = False
        rows = np.flatnonzero(listed[length])
        words = text[runs[length].place[rows, None] + np.arange(length)]
        phrases.append(np.pad(words, ((0, 0), (0, LONGEST - length)), constant_values=BREAK))
        weights.append(runs[length].uses[rows] * np.log(ratio[length][rows]))  # local mutual information
    return np.concatenate(phrases)[np.argsort(-np.concatenate(weights), kind="stable")[:MOST_PHRASES]]


def _can_stand_alone(runs: dict[int, Runs], length: int) -> np.ndarray:
    """Not so a run that a hyphen mostly joins to more, nor one like "international economic".

    That is hardly ever closed, as its last word, which is common in other company too, waits for a noun.
    """
    own, last = runs[length], np.arange(len(runs[length].uses))
    for longer in range(length, 1, -1):
        last = runs[longer].tail[last]
    usual = runs[2].closed.sum() / max(runs[2].uses.sum(), 1)
    is_open = (own.closed < SELDOM * usual * own.uses) & (2 * own.uses < runs[1].uses[last])
    return (2 * own.hyphenated <= own.uses) & ~is_open


def _weakest_link(runs: dict[int, Runs], length: int, size: int) -> tuple[np.ndarray, np.ndarray]:
    """Over the ways to cut each run in two: the least ratio of its count to chance, and the least Dice."""
    count = runs[length].uses
    heads, tails = [np.arange(len(count))], [np.arange(len(count))]
    for longer in range(length, 1, -1):
        heads.append(runs[longer].head[heads[-1]])
        tails.append(runs[longer].tail[tails[-1]])
    left = np.array([runs[cut].uses[heads[length - cut]] for cut in range(1, length)], float)
    right = np.array([runs[length - cut].uses[tails[cut]] for cut in range(1, length)], float)
    return count * size / (left * right).max(axis=0), 2 * count / (left + right).max(axis=0)


def _within(runs: dict[int, Runs], length: int, rows: np.ndarray) -> Iterator[tuple[int, np.ndarray]]:
    """For each shorter stretch of these runs, of two words or more: its length, and which run of that it is."""
    stretches = [rows]
    for longer in range(length, 2, -1):
        stretches = [*(runs[longer].head[each] for each in stretches), runs[longer].tail[stretches[-1]]]
        yield from ((longer - 1, each) for each in stretches)
