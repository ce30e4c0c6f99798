"""Lines of text for the explorer: one or two of each word in each period, for as many words as there is room for."""

from collections.abc import Iterable
from typing import Any

import numpy as np

from wordtide.corpus.corpus import Corpus
from wordtide.corpus.queries.concordance import period_lines
from wordtide.corpus.queries.search import Hits
from wordtide.corpus.streams.shard import spans

MOST_LINES = 40_000  # about 3 MB of the page
OF_NAMED, OF_OTHERS = 2, 1  # lines a period
POSITION_BITS = 40
SCRAMBLE = (
    0x9E3779B97F4A7C15  # Fibonacci hashing: a choice that is as good as random, and the same in every run
)


def explorer_lines(
    corpus: Corpus,
    named: dict[str, list[int]],
    others: Iterable[tuple[str, int]],
    own: dict[str, list[list[str]]],
) -> dict[str, Any]:
    """Rows of a period, a date, a source, and the left, match and right, by word.

    `own` has those of the terms that are queries, and comes first. Then come the words and phrases that the report
    has `named`, as runs of token numbers, and then the `others`, each with its number.
    """
    periods, totals = len(corpus.documents.periods.label), corpus.counts.totals
    runs, wanted = dict(named), 0
    for word, token in others:
        # Few words are in every period that they could be in, so more are sought than will fit.
        if (wanted := wanted + min(totals[token], periods)) > 2 * MOST_LINES:
            break
        runs.setdefault(word, [token])
    hits = _sample(
        corpus, list(runs.values()), np.where(np.arange(len(runs)) < len(named), OF_NAMED, OF_OTHERS)
    )
    sizes = np.append([len(rows) for rows in own.values()], np.bincount(hits.group, minlength=len(runs)))
    fitting = int((sizes.cumsum() <= MOST_LINES).sum())
    hits = hits.take(hits.group < fitting - len(own))
    lines, words = dict(list(own.items())[:fitting]), list(runs)
    for group, row in zip(
        hits.group.tolist(), period_lines(corpus.streams, corpus.documents, hits), strict=True
    ):
        lines.setdefault(words[group], []).append(row)
    return lines


def _sample(corpus: Corpus, runs: list[list[int]], each: np.ndarray) -> Hits:
    """Up to `each` hits of every run in every period, drawn by lot in one pass over the text."""
    period, numbers = corpus.documents.period, corpus.token_numbers
    shape = len(runs), len(corpus.documents.periods.label), OF_NAMED
    drawn, source = np.zeros((2, np.prod(shape)), np.int64)  # a hit's lot and position; and its document
    stretches = (
        (part, span) for part in numbers.parts(corpus.streams) for span in spans(0, len(part.shard.stream))
    )
    for part, span in stretches:
        # Common words soon have all their lines, and would otherwise take most of the time.
        held = np.count_nonzero(drawn.reshape(shape)[:, np.unique(period[part.documents])], axis=2)
        lacking = {at: runs[at] for at in np.flatnonzero((held < each[:, None]).any(axis=1)).tolist()}
        places, group = _occurrences(
            lacking, part.shard.stream, span, numbers.of_type[part.types], len(corpus.counts.tokens)
        )
        document = part.documents[part.shard.document_at(places)]
        kept = document >= 0
        places, group, document = places[kept] + part.first_position, group[kept], document[kept]
        lots = (places.astype(np.uint64) * SCRAMBLE >> np.uint64(POSITION_BITS + 1)).astype(np.int64)
        cell = np.ravel_multi_index((group, period[document], lots % each[group]), shape)
        tickets = (lots | 1) << POSITION_BITS | places
        np.maximum.at(drawn, cell, tickets)
        won = drawn[cell] == tickets
        source[cell[won]] = document[won]
    cells = np.flatnonzero(drawn)
    group, start = np.unravel_index(cells, shape)[0], drawn[cells] % (1 << POSITION_BITS)
    lengths = np.array([len(run) for run in runs], int)[group]
    return Hits(start, lengths, group, source[cells], np.ones_like(start))


def _occurrences(
    runs: dict[int, list[int]], stream: np.ndarray, span: slice, token: np.ndarray, vocabulary: int
) -> tuple[np.ndarray, np.ndarray]:
    """Where the runs start in a span of a stream, and the key of each. `token` is each type's number."""
    words = {run[0]: key for key, run in runs.items() if len(run) == 1}
    key_of, opens = np.full(vocabulary + 1, -1), np.zeros(vocabulary + 1, bool)
    key_of[list(words)], opens[[run[0] for run in runs.values()]] = list(words.values()), True
    starts = span.start + np.flatnonzero(opens[token].take(stream[span]))
    firsts = token[stream[starts]]
    keys = key_of[firsts]
    found = [(starts[keys >= 0], keys[keys >= 0])]
    for key, (first, *rest) in runs.items():
        if rest:
            places = starts[firsts == first]
            for step, following in enumerate(rest, 1):
                places = places[token[stream.take(places + step, mode="clip")] == following]
            found.append((places, np.full(len(places), key)))
    places, keys = map(np.concatenate, zip(*found, strict=True))
    return places, keys
