"""The hits of each term and concept, less those that the user excludes or strikes out."""

from collections.abc import Iterator
from itertools import filterfalse
from typing import NamedTuple

import numpy as np
import pandas as pd

from wordtide.analyses.trends.settings import ConceptSettings, TrendSettings
from wordtide.corpus.corpus import Corpus
from wordtide.corpus.counts.documents import period_tokens
from wordtide.corpus.counts.terms import word_label
from wordtide.corpus.hits.coding import coded_hits
from wordtide.corpus.hits.listing import hit_frame
from wordtide.corpus.queries.search import Hits, Sift, as_found
from wordtide.corpus.queries.syntax import is_context, plain_word
from wordtide.errors import UserError, placed
from wordtide.phrasing import plural, quoted


class TermHits(NamedTuple):
    """One term's or concept's hits. A hit's group is its query."""

    name: str
    queries: list[str]
    hits: Hits  # those that count
    notes: list[str]
    is_token: bool = False  # the vocabulary has its counts
    coded: tuple[Hits, pd.DataFrame] | None = None  # all that the user could code, with the decisions


def find_terms(corpus: Corpus, settings: TrendSettings) -> Iterator[TermHits]:
    """The terms, and then the concepts. Two terms that are counted as one token are one."""
    lexicon, spellings = corpus.streams.lexicon, dict[tuple[str, bool], list[str]]()
    for term in settings.terms:
        token = token_of(corpus, term)
        spellings.setdefault((token or term, bool(token)), []).append(term)
    for (name, is_token), typed in spellings.items():
        if is_token:
            hits = corpus.hits_of_token(corpus.counts.number[name])
            others = [term for term in typed if lexicon.typed(term) != name]
            notes = [f"The term {quoted(term)} is counted as {quoted(name)}." for term in others]
            label = word_label(name) if name in settings.concepts else name
            yield TermHits(label, [name], hits._replace(group=0 * hits.group), notes, is_token)
            continue
        found = find_concept(corpus, name, ConceptSettings(queries=[name]))
        if len(found.hits.start) and plain_word(name, lexicon.tokenizer):
            found.notes.append(
                f"The filters leave {quoted(name)} out of the totals. As a term it is counted all the same."
            )
        yield found
    for name, concept in settings.concepts.items():
        with placed(f"trends.concepts.{name}"):
            found = find_concept(corpus, name, concept)
        yield found


def token_of(corpus: Corpus, term: str) -> str | None:
    """The token that a term is counted as, if it is a plain word of the vocabulary."""
    word = plain_word(term, corpus.streams.lexicon.tokenizer)
    return corpus.token_for(word) if word else None


def find_concept(corpus: Corpus, name: str, concept: ConceptSettings, thin: Sift = as_found) -> TermHits:
    """The hits of a concept, or of a term that is no token. `thin` may condense those of each shard."""
    streams, queries = corpus.streams, concept.queries
    hits = _marked_hits(corpus, concept, thin)
    is_excluded = hits.group >= len(queries)
    hits = hits._replace(group=hits.group % len(queries)) if concept.exclude else hits
    idle = [queries[at] for at in np.flatnonzero(np.bincount(hits.group, minlength=len(queries)) == 0)]
    notes = [f"{quoted(query)} has no hits.{streams.why_no_hits([query])}" for query in idle]
    if concept.exclude:
        out, total = int(hits.weight[is_excluded].sum()), int(hits.weight.sum())
        notes.append(f"{quoted(name)}: `exclude` left out {out:,} of {plural(total, 'hit')}.")
    hits, excluded = hits.take(~is_excluded), hits.take(np.flatnonzero(is_excluded))
    if not concept.coded:
        return TermHits(name, queries, hits, notes)
    frame = hit_frame(streams, corpus.documents, hits, queries)
    frame, coding_notes = coded_hits(concept.coded, frame, streams, corpus.documents, hits, excluded)
    kept = hits._replace(group=frame["form"].cat.codes.to_numpy(int)).take(frame["keep"].to_numpy())
    notes += [f"{quoted(name)}: {note}" for note in coding_notes]
    return TermHits(name, queries, kept, notes, coded=(hits, frame))


def sifted_hits(corpus: Corpus, concept: ConceptSettings, sift: Sift, among: np.ndarray) -> Hits:
    """As `Streams.find`, of the hits that the concept does not exclude."""

    def unmarked(hits: Hits) -> Hits:
        return sift(hits.take(hits.group < len(concept.queries)) if concept.exclude else hits)

    return _marked_hits(corpus, concept, unmarked, among)


def _marked_hits(
    corpus: Corpus, concept: ConceptSettings, sift: Sift, among: np.ndarray | None = None
) -> Hits:
    """Those in counted documents. One that is excluded is in a group past the last: its query's, and so many more."""
    is_counted = corpus.counts.all_documents.tokens > 0
    are_all_counted = is_counted.all()

    def marked(hits: Hits) -> Hits:
        hits = hits if are_all_counted else hits.take(is_counted.take(hits.document))
        if concept.exclude:
            hits = hits._replace(
                group=hits.group + len(concept.queries) * _excluded(corpus, hits, concept.exclude)
            )
        return sift(hits)

    return corpus.streams.find([[query] for query in concept.queries], marked, among)


def by_document(corpus: Corpus, label: str, hits: Hits) -> tuple[np.ndarray, np.ndarray]:
    """The hits in each counted document: all of them, and those in text that repeats an earlier one."""
    documents, counted = corpus.counts.documents, corpus.counts.all_documents.tokens > 0
    every, repeated = (
        np.bincount(some.document, some.weight, len(counted)).astype(np.int64)[counted]
        for some in (hits, hits.take(corpus.origins(hits) != hits.document))
    )
    if (excess := np.bincount(documents.period, every) > period_tokens(documents)).any():
        raise UserError(
            f"trends: {quoted(label)} has more hits in {documents.periods.label[excess.argmax()]} than there "
            "are tokens that pass the filters, so it has no rate. Drop it, or loosen the filters under `tokens`."
        )
    return every, repeated


def _excluded(corpus: Corpus, hits: Hits, patterns: list[str]) -> np.ndarray:
    """Whether each hit stands in a context such as `_ council`, or overlaps a hit of a query such as `business`."""
    streams, among = corpus.streams, np.zeros(len(corpus.documents.id), bool)
    is_excluded, among[hits.document] = streams.fits(hits, list(filter(is_context, patterns))), True
    for query in filterfalse(is_context, patterns):
        others = streams.find([[query]], among=among)
        ends = np.maximum.accumulate(np.append(0, others.start + others.length))  # tree hits may be nested
        is_excluded |= ends[np.searchsorted(others.start, hits.start + hits.length)] > hits.start
    return is_excluded
