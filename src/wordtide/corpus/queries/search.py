"""Running queries on the token streams."""

from __future__ import annotations

import re
from collections.abc import Iterator
from functools import cached_property
from itertools import product
from pathlib import Path
from typing import NamedTuple

import numpy as np

from wordtide.config.tokens import TokenSettings
from wordtide.corpus.queries.lexicon import Lexicon
from wordtide.corpus.queries.syntax import Sequence, Slot, TokenPattern, has_wildcard, parse, parse_context
from wordtide.corpus.streams.index import Index, Part
from wordtide.errors import UserError
from wordtide.files import arrow

MOST_HITS = 50_000_000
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
        return Hits(*(values[rows] for values in self))


class Streams:
    def __init__(self, index: Index, folder: Path, settings: TokenSettings) -> None:
        self.index, self._folder = index, folder
        self.lexicon = Lexicon(arrow.unpack_lines(index.packed_types), settings)

    def parts(self, among: np.ndarray | None = None) -> Iterator[Part]:
        return self.index.parts(self._folder, among)

    @cached_property
    def is_running_text(self) -> bool:
        """False for n-gram counts."""
        return not len(next(self.parts()).shard.totals)

    def types_in_use(self) -> np.ndarray:
        """Whether each type occurs in a document of the study."""
        used = np.zeros(len(self.lexicon.forms), bool)
        for part in self.parts():
            kept, types = part.documents >= 0, part.types
            if not kept.all():
                types = types[part.shard.stream[1:][np.repeat(kept, np.diff(part.shard.starts))]]
            used[types] = True
        return used

    def find(self, groups: list[list[str]]) -> Hits:
        """The hits of each list of queries. Where hits overlap, the longest counts, then the first."""
        sought = [
            (group, sequence if self.is_running_text else _as_ngram(sequence))
            for group, queries in enumerate(groups)
            for query in queries
            for sequence in parse(query, self.lexicon.tokenizer)
        ]
        slots = {slot for _, sequence in sought for slot in sequence}
        masks = {slot: self.lexicon.matching(slot) for slot in slots}
        sought = [
            (group, sequence) for group, sequence in sought if all(masks[slot].any() for slot in sequence)
        ]
        found = [Hits(*np.zeros((5, 0), np.int64))]
        for part in self.parts() if sought else ():
            found.append(_find_in(part, sought, masks))
            if sum(len(hits.start) for hits in found) > MOST_HITS:
                raise UserError(
                    f"The query '{groups[0][0]}' and those beside it have over {MOST_HITS:,} hits, the limit."
                )
        return Hits(*map(np.concatenate, zip(*found, strict=True)))

    def locate(self, documents: np.ndarray, tokens: np.ndarray, token_of_type: np.ndarray) -> Hits:
        """A hit of each token in its document, which must have it. A hit's group is its token."""
        starts = np.zeros(len(documents), np.int64)
        for part in self.parts():
            for row in np.flatnonzero(np.isin(documents, part.documents)):
                at = np.argmax(part.documents == documents[row])
                first, end = part.shard.starts[at : at + 2]
                places = np.flatnonzero(
                    token_of_type[part.types[part.shard.stream[first:end]]] == tokens[row]
                )
                starts[row] = part.first_position + first + places[len(places) // 2]
        return Hits(starts, np.ones_like(starts), tokens, documents, np.ones_like(starts))

    def fits(self, hits: Hits, patterns: list[str]) -> np.ndarray:
        """Whether each hit stands in one of these contexts."""
        if patterns and not self.is_running_text:
            raise UserError(
                "N-gram counts have no running text, so no contexts or exclusions. Search longer n-grams."
            )
        fitting = np.zeros(len(hits.start), bool)
        for pattern in patterns:
            before, after = parse_context(pattern, self.lexicon.tokenizer)
            backwards = [sequence[::-1] for sequence in before]
            fitting |= self._followed(hits.start - 1, backwards, -1) & self._followed(
                hits.start + hits.length, after, 1
            )
        return fitting

    def window(self, positions: np.ndarray, width: int, step: int = 1) -> np.ndarray:
        """The `width` types from each position on (or back, with step -1), and 0 past its document's edge."""
        types = np.zeros((len(positions), width), np.uint32)
        order = np.argsort(positions, kind="stable")
        bounds = np.searchsorted(positions[order], self.index.position_starts)
        for at in np.flatnonzero(np.diff(bounds)):
            rows = order[bounds[at] : bounds[at + 1]]
            for part in self.parts(np.array([at])):
                places = (positions[rows] - part.first_position)[:, None] + step * np.arange(width)
                types[rows] = part.types[part.shard.stream.take(places, mode="clip")]
        return types * np.logical_and.accumulate(types > 0, axis=1)

    def matched(self, hits: Hits) -> np.ndarray:
        """The types of each hit, then zeros."""
        width = int(hits.length.max(initial=1))
        return self.window(hits.start, width) * (np.arange(width) < hits.length[:, None])

    def absent_words(self, queries: list[str]) -> list[str]:
        """The plain words of these queries that are nowhere in the corpus."""
        sequences = [sequence for query in queries for sequence in parse(query, self.lexicon.tokenizer)]
        choices = dict.fromkeys(choice for sequence in sequences for slot in sequence for choice in slot)
        plain = [
            c for c in choices if len(self.lexicon.tokenizer.split(c.form)) == 1 and not has_wildcard(c.form)
        ]
        return [choice.form for choice in plain if not self.lexicon.matching((choice,)).any()]

    def why_no_hits(self, queries: list[str]) -> str:
        """A sentence of advice, or nothing."""
        if clitic := next(filter(None, map(CLITIC.search, queries)), None):
            return f" A contraction is one token, so write *{clitic[0]}."
        absent = self.absent_words(queries)[:5]
        near = dict.fromkeys(spelling for word in absent for spelling in self.lexicon.near(word))
        return f" Near spellings in the corpus: {', '.join(near)}." if near else ""

    def _followed(self, positions: np.ndarray, sequences: list[Sequence], step: int) -> np.ndarray:
        types = self.window(positions, max(map(len, sequences)), step)
        followed = np.zeros(len(positions), bool)
        for sequence in sequences:
            matches = [self.lexicon.matching(slot)[types[:, at]] for at, slot in enumerate(sequence)]
            followed |= np.logical_and.reduce(matches)
        return followed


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


def _find_in(part: Part, sought: list[tuple[int, Sequence]], masks: dict[Slot, np.ndarray]) -> Hits:
    """One pass finds an anchor for every sequence; the other slots are checked only there."""
    stream = part.shard.stream
    local = {slot: mask[part.types] for slot, mask in masks.items()}
    # Types are numbered as they appear, so low numbers are frequent: this guesses a slot's hits.
    frequency = {slot: (1 / np.flatnonzero(mask)).sum() for slot, mask in local.items()}
    anchors = [min(range(len(sequence)), key=lambda at: frequency[sequence[at]]) for _, sequence in sought]
    wanted = np.logical_or.reduce(
        [local[sequence[at]] for (_, sequence), at in zip(sought, anchors, strict=True)]
    )
    if 0 < len(types := np.flatnonzero(wanted).tolist()) <= FEW_TYPES:
        positions = np.sort(np.concatenate([np.flatnonzero(stream == type_) for type_ in types]))
    else:
        positions = np.flatnonzero(wanted.take(stream))
    anchor_types = stream[positions]

    starts = []
    for (_, sequence), anchor in zip(sought, anchors, strict=True):
        start = positions[local[sequence[anchor]][anchor_types]] - anchor
        for at, slot in enumerate(sequence):
            if at != anchor:
                start = start[local[slot][stream.take(start + at, mode="clip")]]
        starts.append(start)
    sizes = list(map(len, starts))
    start = np.concatenate(starts)
    length = np.repeat([len(sequence) for _, sequence in sought], sizes)
    group = np.repeat([group for group, _ in sought], sizes)
    kept = _longest(start, length)
    start = start[kept]
    weight = part.shard.weights[start] if len(part.shard.weights) else np.ones(len(start), np.int64)
    hits = Hits(
        start + part.first_position,
        length[kept],
        group[kept],
        part.documents[part.shard.document_at(start)],
        weight,
    )
    return hits.take(hits.document >= 0)


def _longest(start: np.ndarray, length: np.ndarray) -> np.ndarray:
    """The matches that count, in order: the longest first, then the leftmost, then the first listed."""
    kept = np.zeros(0, np.int64)
    for size in np.unique(length)[::-1]:
        rows = np.flatnonzero(length == size)
        rows = rows[np.unique(start[rows], return_index=True)[1]]
        if len(kept):
            before = kept[np.maximum(np.searchsorted(start[kept], start[rows] + size) - 1, 0)]
            rows = rows[
                (start[before] >= start[rows] + size) | (start[before] + length[before] <= start[rows])
            ]
        places, free = start[rows], np.ones(len(rows), bool)
        taken_to = 0
        for at in np.flatnonzero(np.diff(places) < size).tolist():
            taken_to = places[at] + size if free[at] else taken_to
            free[at + 1] = places[at + 1] >= taken_to
        kept = np.concatenate([kept, rows[free]])
        kept = kept[np.argsort(start[kept], kind="stable")]
    return kept
