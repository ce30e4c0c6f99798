"""Where in a shard tokens stand in a row, or near each other. No match leaves its sentence."""

from collections.abc import Callable
from functools import cache, cached_property, reduce
from operator import and_, or_
from typing import Any

import numpy as np

from wordtide.corpus.model import SENTENCE
from wordtide.corpus.queries.lexicon import Demand, Lexicon, TokenCondition
from wordtide.corpus.queries.overlaps import NO_NODE, Matches
from wordtide.corpus.queries.syntax import Around, Near, Sequence
from wordtide.corpus.queries.tokens import Slot
from wordtide.corpus.streams.index import Part

FEW_LABELS = 8  # up to here, comparing a layer with each label beats looking every token up
_ZIPF = 1 / np.arange(1, 1025)


class TokenSearch:
    """The searches of one shard. Positions are the shard's own.

    `demand` is the lexicon's, with a memory that lasts from one shard to the next.
    """

    take: Callable = staticmethod(np.take)  # from one array, by indices that are all within it

    def __init__(self, part: Part, lexicon: Lexicon, demand: Callable[[Slot], Demand]) -> None:
        self.part, self.lexicon, self._shard = part, lexicon, part.shard
        take = self.take  # so that the cache does not keep this search, and its shard, alive
        self._demand = cache(lambda slot: demand(slot).renumbered(part.numbers, take))

    def positions(self, layer: str, wanted: np.ndarray) -> np.ndarray:
        """Where this layer has one of the wanted labels, in order."""
        held, labels = self._shard.layer(layer), np.flatnonzero(wanted)
        if len(labels) > FEW_LABELS:
            return np.flatnonzero(wanted.take(held))
        return np.sort(np.concatenate([labels[:0], *(np.flatnonzero(held == n) for n in labels.tolist())]))

    def fills(self, slot: Slot, where: Any, layer: Callable[[str], np.ndarray] | None = None) -> np.ndarray:
        """Whether the token at each of these positions fits the slot."""
        any_of, none_of = self._demand(slot)
        fitting = _meet(any_of, layer or self._shard.layer, where)
        if none_of:
            return fitting & ~_meet(none_of, layer or self._shard.layer, where)
        return fitting if any_of else np.zeros(len(self._shard.stream[where]), bool)

    def in_a_row(self, sought: list[tuple[int, Sequence]]) -> list[Matches]:
        """The matches of each group's sequence. One pass finds anchors; other slots are checked only there."""
        if not (sought := [each for each in sought if all(self._demand(slot).any_of for slot in each[1])]):
            return []
        ways = {slot: self._demand(slot).any_of for _, sequence in sought for slot in sequence}
        rarest = {slot: [min((_guess(c[layer]), layer) for layer in c) for c in ways[slot]] for slot in ways}
        frequency = {slot: sum(guess for guess, _ in rarest[slot]) for slot in ways}
        anchors = [min(sequence, key=frequency.__getitem__) for _, sequence in sought]
        wanted: TokenCondition = {}
        for slot in set(anchors):
            for each, (_, layer) in zip(ways[slot], rarest[slot], strict=True):
                wanted[layer] = wanted.get(layer, False) | each[layer]
        positions = reduce(np.union1d, (self.positions(name, wanted[name]) for name in wanted))
        at_positions = cache(lambda layer: self._shard.layer(layer)[positions])

        found = []
        for (group, sequence), anchor in zip(sought, anchors, strict=True):
            is_only = len(set(anchors)) == 1 and self._demand(anchor).is_plain
            start = positions if is_only else positions[self.fills(anchor, ..., at_positions)]
            first, *others = sorted(range(len(sequence)), key=lambda at: frequency[sequence[at]])
            for at in others:
                start = self._beside(start, at - first, sequence[at])
            start = start - first if first else start
            if len(sequence) > 1 and SENTENCE in self._shard.layers:
                start = start[self._in_one_sentence(start, start + len(sequence) - 1)]
            found.append(Matches.of(start, len(sequence), group, sum(s[0].in_gap for s in sequence), NO_NODE))
        return found

    def near(self, query: Near, group: int) -> list[Matches]:
        """Each match of either side, up to the next of the other side, if that is near enough."""
        one, other, found = self._in_order(query.one), self._in_order(query.other), []
        for first, second in ((one, other), (other, one)) if len(one.start) and len(other.start) else ():
            end = first.start + first.length
            following = np.searchsorted(second.start, end).clip(max=len(second.start) - 1)
            rows = np.flatnonzero(self._within(end, second.start[following], query.words))
            start, then = first.start[rows], second.take(following[rows])
            found.append(
                Matches.of(start, then.start + then.length - start, group, then.start - end[rows], NO_NODE)
            )
        return found

    def fits(self, start: np.ndarray, length: np.ndarray, context: Around | Near) -> np.ndarray:
        """Whether each hit stands in the context."""
        end = start + length
        if isinstance(context, Around):
            preceded = reduce(or_, (self._stands(way, start - len(way), start) for way in context.before))
            return preceded & reduce(or_, (self._stands(way, end, start) for way in context.after))
        if not len((other := self._in_order(context.other)).start):
            return np.zeros(len(start), bool)
        ends = np.sort(other.start + other.length)
        following = other.start.take(np.searchsorted(other.start, end), mode="clip")
        preceding = ends.take(np.searchsorted(ends, start, "right") - 1, mode="clip")
        return self._within(end, following, context.words) | self._within(preceding, start, context.words)

    def _beside(self, positions: np.ndarray, offset: int, slot: Slot) -> np.ndarray:
        """Those of the positions from which the token at this offset fits the slot."""
        return positions[self.fills(slot, self._clipped(positions + offset))]

    def _stands(self, sequence: Sequence, start: np.ndarray, beside: np.ndarray) -> np.ndarray:
        """Whether the sequence starts at each position, in the sentence of the position beside it."""
        rows = np.arange(len(start))
        for at, slot in enumerate(sequence):
            places = self._clipped(start[rows] + at)
            rows = rows[self.fills(slot, places) & self._in_one_sentence(places, beside[rows])]
        return np.bincount(rows, minlength=len(start)) > 0

    def _in_order(self, sequences: list[Sequence]) -> Matches:
        found = Matches.joined(self.in_a_row([(0, sequence) for sequence in sequences]))
        return found if len(sequences) == 1 else found.take(np.lexsort((-found.length, found.start)))

    def _within(self, end: np.ndarray, start: np.ndarray, words: int) -> np.ndarray:
        """Whether each `start` is at most the so-manyth word from the `end` before it. Punctuation is not counted."""
        from wordtide.corpus.queries.kernels import are_within

        is_close = are_within(end, start, words, self._shard.stream, self._type_is_word)
        return is_close & self._in_one_sentence(end - 1, start)

    @cached_property
    def is_word(self) -> np.ndarray:
        """Whether the token at each position has a letter or a digit."""
        return self._type_is_word[self._shard.stream]

    @cached_property
    def _type_is_word(self) -> np.ndarray:
        return self.take(self.lexicon.is_word, self.part.types)

    def _in_one_sentence(self, one: np.ndarray, other: np.ndarray) -> np.ndarray:
        if (sentence := self._shard.layers.get(SENTENCE)) is None:
            return np.ones(len(one), bool)
        return sentence[one] == sentence[other]

    def _clipped(self, positions: np.ndarray) -> np.ndarray:
        return positions.clip(0, len(self._shard.stream) - 1)


def _meet(conditions: list[TokenCondition], layer: Callable[[str], np.ndarray], where: Any) -> Any:
    """Whether each of the tokens `layer(name)[where]` meets one of the conditions."""
    met = (reduce(and_, (mask[layer(name)[where]] for name, mask in each.items())) for each in conditions)
    return reduce(or_, met, False)


def _guess(wanted: np.ndarray) -> float:
    """How frequent these labels are, by Zipf's law: they are numbered as they appear, so the frequent come first."""
    head, tail = wanted[: len(_ZIPF)], wanted[len(_ZIPF) :]
    return _ZIPF[: len(head)][head].sum() + np.count_nonzero(tail) / len(wanted)
