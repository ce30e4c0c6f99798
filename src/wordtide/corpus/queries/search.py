"""Running queries on the token streams."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterator
from functools import cache, cached_property, partial, reduce
from itertools import product
from operator import and_, or_
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

from wordtide.config.tokens import TokenSettings
from wordtide.corpus.model import FORM, SENTENCE
from wordtide.corpus.queries.lexicon import Condition, Lexicon
from wordtide.corpus.queries.syntax import Sequence, Slot, TokenPattern, has_wildcard, parse, parse_context
from wordtide.corpus.streams.index import Index, Part
from wordtide.errors import UserError
from wordtide.files import arrow

MOST_HITS = 50_000_000
TOO_MANY = f"over {MOST_HITS:,} hits, the limit"
CLITIC = re.compile(r"(?<![\w*?])(?:n['’]t|['’](?:ll|ve|re|s|d|m))\b")
FEW_TYPES = 8  # up to here, comparing the stream with each type beats looking every token up


class Hits(NamedTuple):
    """Matches, in the order of the corpus."""

    start: np.ndarray
    length: np.ndarray
    group: np.ndarray  # which list of queries matched
    document: np.ndarray
    weight: np.ndarray  # 1, or an n-gram's count

    def take(self, rows: np.ndarray | slice) -> Hits:
        """Some of the hits."""
        return Hits(*(values[rows] for values in self))


class Streams:
    """A study's text, in which every token has a position."""

    def __init__(self, index: Index, folder: Path, settings: TokenSettings) -> None:
        self.index, self._folder = index, folder
        self.lexicon = Lexicon({name: arrow.unpack_lines(p) for name, p in index.labels.items()}, settings)

    def parts(self, among: np.ndarray | None = None) -> Iterator[Part]:
        """The shards, or those with these numbers, one in memory at a time."""
        return self.index.parts(self._folder, among)

    @cached_property
    def is_running_text(self) -> bool:
        """False for n-gram counts."""
        return not len(next(self.parts()).shard.totals)

    @property
    def has_own_tokens(self) -> bool:
        """Whether the corpus came divided into tokens."""
        return len(self.lexicon.labels) > 1 or not self.is_running_text

    def find(self, groups: list[list[str]]) -> Hits:
        """The hits of each list of queries. Where hits overlap, the longest counts, then the first."""
        sought = [
            (group, sequence if self.is_running_text else _as_ngram(sequence))
            for group, queries in enumerate(groups)
            for query in queries
            for sequence in parse(query, self.lexicon.tokenizer)
        ]
        slots = {slot for _, sequence in sought for slot in sequence}
        conditions = {slot: self.lexicon.conditions(slot) for slot in slots}
        sought = [(group, sequence) for group, sequence in sought if all(map(conditions.get, sequence))]
        found = [Hits(*np.zeros((5, 0), np.int64))]
        for part in self.parts() if sought else ():
            found.append(_find_in(part, sought, conditions))
            if sum(len(hits.start) for hits in found) > MOST_HITS:
                raise UserError(f"The query '{groups[0][0]}' and those beside it have {TOO_MANY}.")
        return Hits(*map(np.concatenate, zip(*found, strict=True)))

    def fits(self, hits: Hits, patterns: list[str]) -> np.ndarray:
        """Whether each hit stands in one of these contexts."""
        if patterns and not self.is_running_text:
            raise UserError(
                "N-gram counts have no running text, so no contexts or exclusions. Search longer n-grams."
            )
        fitting = np.zeros(len(hits.start), bool)
        for pattern in patterns:
            before, after = parse_context(pattern, self.lexicon.tokenizer)
            preceded = self._followed(hits.start - 1, [sequence[::-1] for sequence in before], -1)
            fitting |= preceded & self._followed(hits.start + hits.length, after, 1)
        return fitting

    def window(self, positions: np.ndarray, width: int, step: int = 1, layer: str = FORM) -> np.ndarray:
        """The `width` types from each position on (or back, with step -1), and 0 past its document's edge.

        With a `layer`, the numbers of those tokens' labels in `lexicon.labels[layer]`.
        """
        numbers = np.zeros((len(positions), width), np.uint32)
        for part, rows in self._by_part(positions):
            places = (positions[rows] - part.first_position)[:, None] + step * np.arange(width)
            inside = np.logical_and.accumulate(part.shard.stream.take(places, mode="clip") > 0, axis=1)
            numbers[rows] = part.numbers[layer][part.shard.layer(layer)[places * inside]]
        return numbers

    def sentence_ids(self, positions: np.ndarray) -> list[str]:
        """The id of the sentence at each position. It is empty where the corpus has no sentences."""
        ids = np.full(len(positions), "", object)
        for part, rows in self._by_part(positions):
            if SENTENCE in part.shard.labels:
                labels = np.array(arrow.unpack_lines(part.shard.labels[SENTENCE]), object)
                ids[rows] = labels[part.shard.layer(SENTENCE)[positions[rows] - part.first_position]]
        return ids.tolist()

    def matched(self, hits: Hits) -> np.ndarray:
        """The types of each hit, then zeros."""
        width = int(hits.length.max(initial=1))
        return self.window(hits.start, width) * (np.arange(width) < hits.length[:, None])

    def absent_words(self, queries: list[str]) -> list[str]:
        """The plain words of these queries that are nowhere in the corpus."""
        sequences = [sequence for query in queries for sequence in parse(query, self.lexicon.tokenizer)]
        choices = dict.fromkeys(choice for sequence in sequences for slot in sequence for choice in slot)
        words = (c for c in choices if len(self.lexicon.tokenizer.split(c.form)) == 1)
        return [word.form for word in words if not (has_wildcard(word.form) or self._occurs(word))]

    def why_no_hits(self, queries: list[str]) -> str:
        """A sentence of advice, or nothing."""
        if clitic := next(filter(None, map(CLITIC.search, queries)), None):
            return f" A contraction is one token, so write *{clitic[0]}."
        absent = self.absent_words(queries)[:5]
        near = dict.fromkeys(spelling for word in absent for spelling in self.lexicon.near(word))
        return f" Near spellings in the corpus: {', '.join(near)}." if near else ""

    def _occurs(self, pattern: TokenPattern) -> bool:
        conditions = self.lexicon.conditions(slot := (pattern,))
        if not conditions or len(conditions[0]) == 1:
            return bool(conditions)
        return any(len(_find_in(part, [(0, (slot,))], {slot: conditions}).start) for part in self.parts())

    def _by_part(self, positions: np.ndarray) -> Iterator[tuple[Part, np.ndarray]]:
        """The shards in which these positions lie, and which of them are in each."""
        order = np.argsort(positions, kind="stable")
        bounds = np.searchsorted(positions[order], self.index.position_starts)
        for at in np.flatnonzero(np.diff(bounds)):
            yield from ((part, order[bounds[at] : bounds[at + 1]]) for part in self.parts(np.array([at])))

    def _followed(self, positions: np.ndarray, sequences: list[Sequence], step: int) -> np.ndarray:
        window = cache(partial(self.window, positions, max(map(len, sequences)), step))
        followed = np.zeros(len(positions), bool)
        for sequence in sequences:
            slots = enumerate(map(self.lexicon.conditions, sequence))
            followed |= reduce(and_, (_meet(slot, window, np.s_[:, at]) for at, slot in slots), True)
        return followed


def _meet(conditions: list[Condition], layer: Callable[[str], np.ndarray], where: Any) -> Any:
    """Whether each of the tokens `layer(name)[where]` meets one of the conditions."""
    met = (reduce(and_, (mask[layer(name)[where]] for name, mask in each.items())) for each in conditions)
    return reduce(or_, met, False)


def _as_ngram(sequence: Sequence) -> Sequence:
    """An n-gram is one type, with spaces in it."""
    if len(sequence) == 1:
        return sequence
    if any(choice.lemma or choice.tag for slot in sequence for choice in slot):
        raise UserError("A phrase in n-gram counts cannot ask for lemmas or tags.")
    phrases = [
        TokenPattern(" ".join(word.form for word in words), exact_case=any(word.exact_case for word in words))
        for words in product(*sequence)
    ]
    return (tuple(phrases),)


def _find_in(part: Part, sought: list[tuple[int, Sequence]], conditions: dict[Slot, list[Condition]]) -> Hits:
    """One pass finds an anchor for every sequence; the other slots are checked only there."""
    shard = part.shard
    local = {
        slot: [{layer: mask[part.numbers[layer]] for layer, mask in each.items()} for each in ways]
        for slot, ways in conditions.items()
    }
    rarest = {slot: [min((_guess(c[layer]), layer) for layer in c) for c in local[slot]] for slot in local}
    frequency = {slot: sum(guess for guess, _ in rarest[slot]) for slot in local}
    anchors = [min(sequence, key=frequency.__getitem__) for _, sequence in sought]
    wanted: Condition = {}
    for slot in set(anchors):
        for each, (_, layer) in zip(local[slot], rarest[slot], strict=True):
            wanted[layer] = wanted.get(layer, False) | each[layer]
    positions = reduce(np.union1d, (_positions(shard.layer(layer), mask) for layer, mask in wanted.items()))
    at_positions = cache(lambda layer: shard.layer(layer)[positions])

    starts = []
    for (_, sequence), anchor in zip(sought, anchors, strict=True):
        start = positions[_meet(local[anchor], at_positions, ...)] - (first := sequence.index(anchor))
        for at, slot in enumerate(sequence):
            if at != first:
                start = start[_meet(local[slot], shard.layer, (start + at).clip(0, len(shard.stream) - 1))]
        starts.append(start)
    sizes = list(map(len, starts))
    start = np.concatenate(starts)
    length = np.repeat([len(sequence) for _, sequence in sought], sizes)
    group = np.repeat([group for group, _ in sought], sizes)
    kept = _longest(start, length)
    start = start[kept]
    weight = shard.weights[start] if len(shard.weights) else np.ones(len(start), np.int64)
    document = part.documents[shard.document_at(start)]
    hits = Hits(start + part.first_position, length[kept], group[kept], document, weight)
    return hits.take(hits.document >= 0)


def _guess(wanted: np.ndarray) -> float:
    """How frequent these labels are, by Zipf's law: they are numbered as they appear, so the frequent come first."""
    return (1 / (1 + np.flatnonzero(wanted))).sum()


def _positions(layer: np.ndarray, wanted: np.ndarray) -> np.ndarray:
    if 0 < len(labels := np.flatnonzero(wanted).tolist()) <= FEW_TYPES:
        return np.sort(np.concatenate([np.flatnonzero(layer == label) for label in labels]))
    return np.flatnonzero(wanted.take(layer))


def _longest(start: np.ndarray, length: np.ndarray) -> np.ndarray:
    """The matches that count, in order: the longest first, then the leftmost, then the first listed."""
    kept = np.zeros(0, np.int64)
    for size in np.unique(length)[::-1]:
        rows = np.flatnonzero(length == size)
        rows = rows[np.unique(start[rows], return_index=True)[1]]
        if len(kept):
            before = kept[np.maximum(np.searchsorted(start[kept], start[rows] + size) - 1, 0)]
            overlaps = (start[before] < start[rows] + size) & (start[before] + length[before] > start[rows])
            rows = rows[~overlaps]
        places, free = start[rows], np.ones(len(rows), bool)
        taken_to = 0
        for at in np.flatnonzero(np.diff(places) < size).tolist():
            taken_to = places[at] + size if free[at] else taken_to
            free[at + 1] = places[at + 1] >= taken_to
        kept = np.concatenate([kept, rows[free]])
        kept = kept[np.argsort(start[kept], kind="stable")]
    return kept
