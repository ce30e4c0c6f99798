"""The frequent runs of words in a text, a length at a time: a run is frequent only if both its ends are."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from wordtide.corpus.phrases.text import HYPHEN

# A run's beginning, its last word and its position share 64 bits, so that one plain sort groups the runs.
POSITION_BITS, WORD_BITS = 24, 17


class Runs(NamedTuple):
    """The frequent runs of one length. `head` and `tail` number the runs that are a word shorter."""

    uses: np.ndarray
    place: np.ndarray  # of one use in the text
    head: np.ndarray  # the run less its last word
    tail: np.ndarray  # the run less its first word
    hyphenated: np.ndarray  # the uses in which a hyphen joins it to more
    closed: np.ndarray  # the uses that punctuation or a function word follows


def frequent_runs(text: np.ndarray, is_lexical: np.ndarray, least: int, longest: int) -> Iterator[Runs]:
    """The runs of 1, 2, ... `longest` words that occur `least` times. `text` is as `sample` gives it.

    `is_lexical` says which tokens are no function words.
    """
    text = np.append(text[: (1 << POSITION_BITS) - 1], text[:1])
    totals = np.bincount(text[text >= 0])
    words = np.argsort(-totals, kind="stable")[: min(np.count_nonzero(totals >= least), 1 << WORD_BITS)]
    number = np.full(len(totals) - HYPHEN, -1, np.int32)  # the last two serve what is no word
    number[words] = np.arange(len(words))
    word = run = number[text]
    closes = ~np.append(is_lexical, [True, False])[text]  # a hyphen goes on, and a break does not
    yield Runs(totals[words], *np.zeros((5, len(words)), np.int64))

    places = np.flatnonzero(run >= 0).astype(np.int32)
    for length in range(2, longest + 1):
        places = places[run[places + 1] >= 0]
        keys = run[places].astype(np.int64) << WORD_BITS
        keys |= word[places + (length - 1)]
        keys <<= POSITION_BITS
        keys |= places
        keys.sort()
        places = (keys & (1 << POSITION_BITS) - 1).astype(np.int32)
        keys >>= POSITION_BITS
        edges = np.flatnonzero(np.append(True, np.append(keys[1:] != keys[:-1], True)))[: len(keys) + 1]
        sizes = np.diff(edges)
        count, place = sizes[sizes >= least], places[edges[:-1][sizes >= least]]
        places = places[np.repeat(sizes >= least, sizes)]
        head, tail, run = run[place], run[place + 1], np.full(len(text), -1, np.int32)
        run[places] = np.repeat(np.arange(len(count), dtype=np.int32), count)
        places.sort()
        joined = (text[places - 1] == HYPHEN) | (text[places + length] == HYPHEN)
        marked = (run[places[which]] for which in (joined, closes[places + length]))
        yield Runs(count, place, head, tail, *(np.bincount(each, minlength=len(count)) for each in marked))
