"""Lines of text for the explorer: one or two of each word in each period, for as many words as there is room for."""

from collections.abc import Iterable
from typing import Any

import numpy as np

from wordtide.corpus.corpus import Corpus
from wordtide.corpus.queries.concordance import period_lines
from wordtide.corpus.queries.search import Hits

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
    """Up to `each` hits of every run in every period, from one pass over the text."""
    period, numbers = corpus.documents.period, corpus.token_numbers
    shape = len(runs), len(corpus.documents.periods.label), OF_NAMED
    drawn, source = np.zeros((2, np.prod(shape)), np.int64)  # a hit's lot and position; and its document
    alone, opens = (
        np.full(len(corpus.counts.tokens) + 1, -1, np.int32),
        np.zeros(len(corpus.counts.tokens) + 1, bool),
    )
    longer = {at: run for at, run in enumerate(runs) if len(run) > 1}
    alone[[run[0] for run in runs if len(run) == 1]] = [at for at in range(len(runs)) if at not in longer]
    opens[[run[0] for run in longer.values()]] = True
    for part in numbers.parts(corpus.streams):
        token, stream = numbers.of_type[part.types], part.shard.stream
        places = np.flatnonzero((alone[token] >= 0).take(stream))
        found = [(places, alone[token][stream[places]])]
        openings = np.flatnonzero(opens[token].take(stream)) if longer else places[:0]
        firsts = token[stream[openings]]
        for at, run in longer.items():
            places = openings[firsts == run[0]]
            for step, following in enumerate(run[1:], 1):
                places = places[token[stream.take(places + step, mode="clip")] == following]
            found.append((places, np.full(len(places), at, np.int32)))
        places, group = map(np.concatenate, zip(*found, strict=True))
        document = part.documents[part.shard.document_at(places)]
        places, group, document = (
            values[document >= 0] for values in (places + part.first_position, group, document)
        )
        lots = (places.astype(np.uint64) * np.uint64(SCRAMBLE) >> np.uint64(POSITION_BITS + 1)).astype(
            np.int64
        ) | 1
        cell = np.ravel_multi_index((group, period[document], lots // 2 % each[group]), shape)
        lots = lots << POSITION_BITS | places
        np.maximum.at(drawn, cell, lots)
        won = drawn[cell] == lots
        source[cell[won]] = document[won]
    cells = np.flatnonzero(drawn)
    group, start = np.unravel_index(cells, shape)[0], drawn[cells] % (1 << POSITION_BITS)
    lengths = np.array([len(run) for run in runs], int)[group]
    return Hits(start, lengths, group, source[cells], np.ones_like(start))
