"""Counts the user's terms and concepts in each document."""

import numpy as np

from wordtide import layout
from wordtide.corpus.corpus import Corpus
from wordtide.corpus.counts.documents import period_tokens
from wordtide.corpus.counts.terms import Terms
from wordtide.corpus.queries.search import Hits
from wordtide.corpus.queries.syntax import plain_word
from wordtide.errors import UserError
from wordtide.files.output import write_json
from wordtide.job import Job
from wordtide.phrasing import quoted

LINES_A_TERM = 12


def hits_of(corpus: Corpus, queries: list[str]) -> Hits:
    """The hits of a term or a concept, in the documents that have counted tokens."""
    hits = corpus.streams.find([[query] for query in queries])
    return hits.take(corpus.counts.all_documents.tokens[hits.document] > 0)


def run(job: Job) -> None:
    corpus = job.open_corpus()
    settings, streams, counts = job.config.trends, corpus.streams, corpus.counts
    counted = counts.all_documents.tokens > 0
    terms, lines = Terms(counts), {}

    def by_document(hits: Hits) -> np.ndarray:
        return np.bincount(hits.document, hits.weight, len(counted)).astype(np.int64)[counted]

    def keep(label: str, hits: Hits) -> None:
        terms.add(label, by_document(hits), by_document(hits.take(corpus.origins(hits) != hits.document)))

    def add(name: str, queries: list[str]) -> Hits:
        hits = hits_of(corpus, queries)
        keep(name, hits)
        by_period = np.bincount(counts.documents.period, by_document(hits))
        if (excess := by_period > period_tokens(counts.documents)).any():
            raise UserError(
                f"trends: {quoted(name)} has more hits in {counts.documents.periods.label[excess.argmax()]} than there "
                "are tokens that pass the filters, so it has no rate. Drop it, or loosen the filters under `tokens`."
            )
        lines[name] = corpus.lines(hits._replace(group=hits.group * 0), LINES_A_TERM).get(0, [])
        for at in np.setdiff1d(np.arange(len(queries)), hits.group):
            job.note(f"{quoted(queries[at])} has no hits.{streams.why_no_hits([queries[at]])}")
        return hits

    for term in settings.terms:
        word = plain_word(term, streams.lexicon.tokenizer)
        token = word and corpus.token_for(word)
        if token and token != streams.lexicon.typed(term):
            job.note(f"The term {quoted(term)} is counted as {quoted(token)}.")
        if not token and len(add(term, [term]).start) and word:
            job.note(
                f"The filters leave {quoted(term)} out of the totals. As a term it is counted all the same."
            )
        terms.terms.append(token or term)
    for name, members in settings.concepts.items():
        hits = add(name, members)
        terms.concepts[name] = [f"{name}: {member}" for member in members]
        for at, label in enumerate(terms.concepts[name]):
            keep(label, hits.take(hits.group == at))
    terms.terms = list(
        dict.fromkeys(terms.label(term) if term in terms.concepts else term for term in terms.terms)
    )
    write_json(job.new(layout.TERMS), terms.as_json())
    job.save_lines(lines)
