"""A corpus that has been read, as its results folder holds it."""

from functools import cached_property
from pathlib import Path

import numpy as np
from scipy import sparse

from wordtide.config.tokens import TokenSettings
from wordtide.corpus import layout
from wordtide.corpus.counts.documents import load_documents
from wordtide.corpus.counts.store import Counts
from wordtide.corpus.counts.vocabulary import TokenNumbers
from wordtide.corpus.kinds.spelling import by_spelling
from wordtide.corpus.model import FORM, Documents
from wordtide.corpus.queries.concordance import ConcordanceLines, as_lines, spread
from wordtide.corpus.queries.overlaps import Matches
from wordtide.corpus.queries.search import Hits, Sift, Streams, as_found, placed_hits
from wordtide.corpus.repeats.spans import Spans
from wordtide.corpus.repeats.store import Repeats
from wordtide.corpus.streams.index import Index, Part
from wordtide.corpus.streams.shard import spans
from wordtide.files import arrow
from wordtide.files.output import read_json


class Corpus:
    """The text, documents and counts in a results folder. Each is loaded when it is first used.

    `settings` say how queries are read. They are by default those with which the corpus was counted.
    """

    streams_class = Streams

    def __init__(self, folder: Path, settings: TokenSettings | None = None) -> None:
        self._folder, self._settings = folder, settings

    @cached_property
    def streams(self) -> Streams:
        """The text, and queries on it."""
        index = Index.load(self._folder / layout.INDEX)
        settings = self._settings or TokenSettings(**read_json(self._folder / layout.TOKEN_SETTINGS))
        return self.streams_class(index, self._folder / layout.SHARDS, settings)

    @cached_property
    def documents(self) -> Documents:
        """The documents that hits refer to, before any filter: `tokens` are their lengths in the streams."""
        Index.load(self._folder / layout.INDEX)  # which says so, if an earlier version stored the text
        return load_documents(self._folder / layout.CATALOGUE)

    @cached_property
    def counts(self) -> Counts:
        """The counts, which need no text: an archive has them too."""
        return Counts(self._folder / layout.COUNTS)

    @cached_property
    def token_numbers(self) -> TokenNumbers:
        """Which token of `counts` each position of `streams` is counted as."""
        return TokenNumbers(**arrow.load_arrays(self._folder / layout.TOKEN_NUMBERS))

    @cached_property
    def repeats(self) -> Repeats:
        """The copies and repeated passages, as counts. Like `counts`, they need no text."""
        return Repeats.load(self._folder, self.counts)

    @cached_property
    def kinds(self) -> np.ndarray:
        """The kind of each token of `counts`, as in `kinds.names`. They need no text."""
        if (saved := self._folder / layout.WORD_KINDS).exists():
            return arrow.load_arrays(saved)["kind"]
        # An archive of 0.2.0 has only its vocabulary to go by.
        return by_spelling(self.counts.tokens, self.counts.totals, self._settings or TokenSettings())[0]

    def origins(self, hits: Hits) -> np.ndarray:
        """The document in which each hit's text first stood: its own, unless it is in a copy or a repeated passage."""
        return self.repeated_spans.origins(hits.start, hits.document)

    @cached_property
    def repeated_spans(self) -> Spans:
        """Where the streams repeat an earlier document. This and `origins` need no counts."""
        return Spans(**arrow.load_arrays(self._folder / layout.REPEATED_SPANS))

    def token_for(self, word: str) -> str | None:
        """The token that this word is counted as: itself, or else the commonest that it is reduced to."""
        counts, lexicon = self.counts, self.streams.lexicon
        own = counts.number_of(lexicon.fold(word))
        numbers = self.token_numbers.of_forms(self.streams, lexicon.written_as(word))
        numbers = numbers[numbers < len(counts.tokens)]
        if len(numbers) and own not in numbers.tolist():
            return counts.tokens[numbers[counts.totals[numbers].argmax()]]
        return None if own < 0 else counts.tokens[own]

    def lines(self, hits: Hits, most: int) -> ConcordanceLines:
        """Up to `most` lines of text for each group of hits, spread over the periods."""
        if not (most and self.streams.is_running_text):
            return {}
        chosen = spread(hits.group, self.documents.period[hits.document], most)
        return as_lines(self.streams, self.documents, hits.take(chosen))

    def hits_of_token(self, token: int, sift: Sift = as_found, among: np.ndarray | None = None) -> Hits:
        """Every position that is counted as the token with this number. The rest is as in `Streams.find`."""
        streams, is_wanted = self.streams, self.token_numbers.of_type == token

        def within(part: Part) -> Hits:
            search = streams.search_class(part, streams.lexicon, streams.lexicon.demand)
            return sift(
                placed_hits(
                    part, Matches.of(search.positions(FORM, search.take(is_wanted, part.types)), 1, 0, 0, 0)
                )
            )

        parts = self.token_numbers.parts(streams, streams.index.shards_with(among))
        return Hits.joined(streams.across(within, parts))

    def examples(self, tokens: list[int], most: int) -> ConcordanceLines:
        """Up to `most` lines for each of these counted tokens, by its number, spread over the periods."""
        counts = self.counts.by_document(np.array(tokens, int))
        found = self.examples_of([[token] for token in tokens], counts, most)
        return {tokens[column]: lines for column, lines in found.items()}

    def examples_of(self, runs: list[list[int]], counts: sparse.csc_array, most: int) -> ConcordanceLines:
        """Likewise for runs of tokens, by their places in the list.

        `counts` (documents x runs) say where to look, so that a frequent run costs no more than a rare one.
        """
        if not (runs and self.streams.is_running_text):
            return {}
        cells = counts.tocoo()
        chosen = spread(cells.col, self.counts.documents.period[cells.row], most)
        documents = np.flatnonzero(self.counts.all_documents.tokens)[cells.row[chosen]]
        sought, starts = cells.col[chosen], np.zeros_like(documents)
        for part in self.token_numbers.parts(self.streams):
            stream, token = part.shard.stream, self.token_numbers.of_type[part.types]
            for row in np.flatnonzero(np.isin(documents, part.documents)):
                first, end = part.shard.starts[np.argmax(part.documents == documents[row]) :][:2]
                run = runs[sought[row]]
                for span in spans(first, end):
                    places = span.start + np.flatnonzero(token.take(stream[span]) == run[0])
                    for at, following in enumerate(run):
                        places = places[token[stream[places + at]] == following]
                    if len(places):
                        starts[row] = part.first_position + places[len(places) // 2]
                        break
        lengths = np.array(list(map(len, runs)))[sought]
        return as_lines(
            self.streams, self.documents, Hits(starts, lengths, sought, documents, np.ones_like(starts))
        )
