"""Where the repeated text lies in the streams."""

from __future__ import annotations

from typing import NamedTuple

import numpy as np


class Spans(NamedTuple):
    """Stretches of the streams, each with the same words as a stretch of an earlier document, its source."""

    start: np.ndarray
    end: np.ndarray  # one past the last position
    source_start: np.ndarray
    source_end: np.ndarray
    words: np.ndarray
    document: np.ndarray
    source: np.ndarray

    def take(self, rows: np.ndarray | slice) -> Spans:
        """Some of the spans."""
        return Spans(*(values[rows] for values in self))

    def joined(self, other: Spans) -> Spans:
        """These and the others."""
        return Spans(*map(np.concatenate, zip(self, other, strict=True)))

    def outermost(self) -> Spans:
        """In order, and without those that lie within another."""
        spans = self.take(np.lexsort([self.source_start, -self.end, self.start]))
        return spans.take(np.diff(np.maximum.accumulate(spans.end), prepend=0) > 0)

    def apart(self) -> Spans:
        """In order, and each begun only where the one before it ends."""
        spans = self.outermost()
        overlap = np.maximum(np.append(0, spans.end)[:-1] - spans.start, 0)
        return spans._replace(start=spans.start + overlap, source_start=spans.source_start + overlap)

    def origins(self, positions: np.ndarray, documents: np.ndarray) -> np.ndarray:
        """For positions in these documents, the document in which their text first stood. Needs spans `apart`."""
        origins, rows = documents.copy(), np.flatnonzero(np.isin(documents, self.document))
        positions = positions[rows]
        while len(rows) and len(self.start):  # a source may itself repeat an earlier text
            span = np.searchsorted(self.start, positions, side="right") - 1
            inside = (span >= 0) & (positions < self.end[span])
            rows, found = rows[inside], self.take(span[inside])
            positions = np.minimum(found.source_start + positions[inside] - found.start, found.source_end - 1)
            origins[rows] = found.source
        return origins

    def passages(self) -> tuple[Spans, np.ndarray, np.ndarray]:
        """Groups the spans whose sources overlap, as one passage. Those with most repeated words come first.

        Returns each group's typical span (the median, by words), its documents (the source too), and its words.
        """
        spans = self.outermost()
        first = spans.take(spans._first_repeats())
        by_source = np.argsort(first.source_start, kind="stable")
        reached = np.append(0, np.maximum.accumulate(first.source_end[by_source]))[:-1]
        passage = np.empty_like(by_source)
        passage[by_source] = np.cumsum(first.source_start[by_source] >= reached) - 1
        documents = 1 + np.bincount(np.unique(passage << 32 | spans.document) >> 32)
        words = np.bincount(passage, spans.words).astype(np.int64)
        by_length = np.lexsort([spans.start, spans.words, passage])
        typical = by_length[np.searchsorted(np.cumsum(spans.words[by_length]), np.cumsum(words) - words / 2)]
        order = np.argsort(-words, kind="stable")
        return spans.take(typical[order]), documents[order], words[order]

    def _first_repeats(self) -> np.ndarray:
        """For each span, the one that is most of its source, and so on back; or else itself.

        Two texts that end alike and then have the same licence do not share a passage of their own.
        """
        earlier = np.searchsorted(self.start, (self.source_start + self.source_end) // 2, side="right") - 1
        shared = np.minimum(self.end[earlier], self.source_end) - np.maximum(
            self.start[earlier], self.source_start
        )
        first = np.where(2 * shared > self.source_end - self.source_start, earlier, np.arange(len(earlier)))
        while (first != first[first]).any():
            first = first[first]
        return first
