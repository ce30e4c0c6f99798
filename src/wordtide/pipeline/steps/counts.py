"""Counts the tokens of each document and period."""

from concurrent.futures import ThreadPoolExecutor

import numpy as np

from wordtide import layout
from wordtide.corpus.counts import store
from wordtide.corpus.counts.documents import (
    DOCUMENTS,
    document_table,
    period_table,
    save_documents,
    with_tokens,
)
from wordtide.corpus.counts.vocabulary import check_segmented, count_as
from wordtide.corpus.layout import TOKEN_NUMBERS, TOKEN_SETTINGS
from wordtide.corpus.model import Documents, Skipped, by_reason
from wordtide.errors import UserError
from wordtide.files import arrow
from wordtide.files.output import read_json, write_json
from wordtide.job import Job
from wordtide.parallel import threaded_map
from wordtide.phrasing import listing, plural

DOCUMENT_LIST = "corpus/documents.csv"
MOST_THREADS = 4  # each holds a shard's counts in memory


def warm() -> None:
    """Loads the compiled loops."""
    from wordtide.corpus.counts.tally import load_loops

    load_loops()


def run(job: Job) -> None:
    """Writes the files under counts/, and the lists of documents and of what was skipped."""
    from wordtide.corpus.counts.tally import RunningCounts

    corpus = job.open_corpus()
    streams, catalogued = corpus.streams, corpus.documents
    tokens, numbers = count_as(streams)
    if not tokens:
        raise UserError("No token passes the filters. Loosen tokens.letters_only, min_length or stopwords.")
    tally = RunningCounts(catalogued, numbers.of_type, len(tokens))
    blocks = threaded_map(tally.add, numbers.parts(streams), min(job.threads, MOST_THREADS))
    store.save_by_document(job.new(f"counts/{store.BY_DOCUMENT}"), blocks, catalogued)
    with ThreadPoolExecutor(2) as beside:
        documents, by_period = tally.result()
        counted = with_tokens(documents)
        listed = beside.submit(job.save_table, DOCUMENT_LIST, document_table(counted))
        saved = beside.submit(save_documents, job.new(f"counts/{DOCUMENTS}"), documents)
        job.finished(f"counts/{store.BY_DOCUMENT}", beside)
        store.save_sums(job.staging / layout.COUNTS, tokens, counted, by_period)
        check_segmented(streams.lexicon, tokens, by_period.sum(axis=1))
        arrow.save_arrays(job.new(TOKEN_NUMBERS), numbers._asdict())
        write_json(job.new(TOKEN_SETTINGS), job.config.tokens.model_dump())
        job.save_table("counts/periods.csv", period_table(counted))
        saved.result()
        job.finished(f"counts/{DOCUMENTS}", beside)
        listed.result()
        for name in (DOCUMENT_LIST, layout.exact(DOCUMENT_LIST)):
            job.finished(name, beside)
    first, last = counted.periods.label[0], counted.periods.label[-1]
    span = f"from {first} to {last}" if first != last else f"all of {first}"
    if isinstance(years := job.config.time.bin, int) and years > 1:  # a label is then no date of any text
        span = f"over {plural(len(counted.periods.label), 'period')} of {years} years"
    job.say(
        f"Counted {plural(int(counted.tokens.sum()), 'token')} in {plural(len(counted.id), 'document')}, {span}."
    )
    _list_skipped(job, documents)


def _list_skipped(job: Job, documents: Documents) -> None:
    skipped = [Skipped(*row) for row in read_json(job.output / layout.CATALOGUE_SKIPPED)]
    empty = arrow.take(documents.id, np.flatnonzero(documents.tokens == 0))
    skipped += [Skipped(id, "no token passes the filters") for id in empty]
    skipped.sort()
    table = arrow.table({"id": [row.id for row in skipped], "reason": [row.reason for row in skipped]})
    job.save_table("corpus/skipped.csv", table)
    if skipped:
        tally = listing(f"{reason} ({len(group):,})" for reason, group in by_reason(skipped).items())
        job.note(f"{len(skipped):,} skipped, each listed in corpus/skipped.csv: {tally}.")
