"""Counts the user's terms and concepts in each document, and lists their hits and what they are made of."""

import numpy as np
import pyarrow as pa

from wordtide import layout
from wordtide.analyses.trends.terms.finding import TermHits, by_document, find_terms
from wordtide.analyses.trends.terms.makeup import makeup_of, save_makeups
from wordtide.corpus.corpus import Corpus
from wordtide.corpus.counts.terms import Terms
from wordtide.corpus.hits.listing import for_export, hit_frame
from wordtide.corpus.queries.concordance import period_lines, spread
from wordtide.corpus.queries.search import Hits
from wordtide.files.output import write_json
from wordtide.job import Job
from wordtide.phrasing import plural, quoted

LINES_A_PERIOD = 2


def run(job: Job) -> None:
    """Saves the counts, the makeups, each term's hits.csv, and some lines to show."""
    corpus, settings = job.open_corpus(), job.config.trends
    terms, lines, makeups, listings = Terms(corpus.counts), {}, {}, {}
    for found in find_terms(corpus, settings):
        name, hits = found.name, found.hits
        if not found.is_token:
            terms.add(name, *by_document(corpus, name, hits))
            lines[name] = _lines(corpus, hits)
        if name in settings.concepts:
            terms.concepts[name] = [f"{name}: {member}" for member in found.queries]
            for at, label in enumerate(terms.concepts[name]):
                terms.add(label, *by_document(corpus, label, hits.take(hits.group == at)))
        else:
            terms.terms.append(name)
        makeups[name], listings[name] = makeup_of(corpus, hits), _listing(corpus, found, settings.listed_hits)
        for note in found.notes:
            job.note(note)
    for name, folder in layout.term_folders(terms.names).items():
        job.save_table(f"{folder}/hits.csv", listings[name])
    write_json(job.new(layout.TERMS), terms.as_json())
    save_makeups(makeups, job.new)
    job.save_lines(lines)


def _lines(corpus: Corpus, hits: Hits) -> list[list[str]]:
    if not (len(hits.start) and corpus.streams.is_running_text):
        return []
    period = corpus.documents.period[hits.document]
    return period_lines(
        corpus.streams, corpus.documents, hits.take(spread(period, 0 * period, LINES_A_PERIOD))
    )


def _listing(corpus: Corpus, found: TermHits, most: int) -> pa.Table:
    """hits.csv. Adds a note to `found` if it is a sample."""
    streams, documents, hits = corpus.streams, corpus.documents, found.hits
    if found.coded:
        return for_export(streams, documents, *found.coded)
    if len(hits.start) > most:
        # Whole documents, since a hit's id depends on its twins in the same text.
        used, sizes = np.random.default_rng(0).permutation(
            np.unique(hits.document, return_counts=True), axis=1
        )
        hits = hits.take(np.isin(hits.document, used[: max(1, np.sum(sizes.cumsum() <= most))]))
    if len(hits.start) < len(found.hits.start):
        found.notes.append(
            f"{quoted(found.name)}: hits.csv lists {len(hits.start):,} of {plural(len(found.hits.start), 'hit')}, "
            "from a random sample of the documents. All are counted; to list more, raise trends.listed_hits."
        )
    return for_export(streams, documents, hits, hit_frame(streams, documents, hits, found.queries))
