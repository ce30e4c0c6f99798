"""Fits and tests every word that is frequent enough. A change of terms does not repeat this."""

import numpy as np
import pandas as pd
from scipy import sparse

from wordtide.analyses.trends.declaration import NOISE, SCAN
from wordtide.corpus.counts.portions import portions
from wordtide.corpus.counts.store import Counts
from wordtide.corpus.describing.groups import as_spelt_in, for_statistics
from wordtide.corpus.repeats.store import Repeats
from wordtide.files import arrow
from wordtide.files.names import find_name
from wordtide.files.output import as_arrow
from wordtide.job import Job
from wordtide.phrasing import plural
from wordtide.stats.scan.design import Design, reference_words
from wordtide.stats.scan.scanner import Scanner

REFERENCE_CELLS = 30_000_000  # counts by document: the words of about 300 million tokens of speeches
FEWEST_IN_REFERENCE = 200  # words, which still show how noise falls with frequency


def column_named(name: str, counts: Counts) -> str:
    """The metadata column that a name in the config means."""
    return find_name(name, counts.documents.metadata, "Among the documents' metadata")


def design_of(job: Job, counts: Counts, repeats: Repeats, notes: list[str] | None = None) -> Design:
    """The design that the study's settings call for. Adds to `notes` the spellings that were merged."""
    corpus, trends = job.corpus, job.config.trends
    cluster = corpus.cluster and column_named(corpus.cluster, counts)
    adjust = [column_named(name, counts) for name in corpus.adjust]
    by = {column_named(name, counts): values for name, values in (trends.by or {}).items()}
    documents = for_statistics(counts.documents, [cluster, *adjust, *by], notes)
    by = {name: as_spelt_in(documents.metadata[name], values) for name, values in by.items()}
    return Design.of(
        documents,
        cluster=cluster,
        adjust=adjust,
        by=next(iter(by.items()), None),
        permutations=trends.permutations,
        seed=job.config.seed,
        reference=lambda: _reference(counts, repeats),
        originals=repeats.originals,
        repeated=repeats.repeated,
    )


def _reference(counts: Counts, repeats: Repeats) -> sparse.csc_array:
    """Documents x reference words, less repeated text. Every task that scans holds these, so they are bounded."""
    words = reference_words(counts.totals)
    one_in = 1 + counts.documents_attested[words].sum() // REFERENCE_CELLS
    words = words[:: min(one_in, max(1, len(words) // FEWEST_IN_REFERENCE))]
    every, repeated = counts.by_document(words), repeats.by_document(counts, words)
    return every - repeated if repeated.nnz else every


def run(job: Job) -> None:
    """Tests the words for change over time, and saves the results for ranking."""
    corpus = job.open_corpus()
    counts, repeats = corpus.counts, corpus.repeats
    notes: list[str] = []
    design = design_of(job, counts, repeats, notes)
    for note in notes:
        job.note(note)
    frequent = np.flatnonzero(counts.totals >= job.config.trends.min_count)
    job.say(f"Testing {plural(len(frequent), 'word')} for trends ...")
    scanner = Scanner(design)
    arrow.save_arrays(job.new(NOISE), scanner.tests.noise)
    scanned = [
        scanner.frames(
            [counts.tokens[number] for number in numbers],
            counts.by_document(numbers),
            job.threads,
            repeats.by_document(counts, numbers),
        )
        for numbers in portions(frequent, counts.documents_attested[frequent])
    ]
    for name in scanned[0]:
        frame = pd.concat([part[name] for part in scanned], ignore_index=True)
        arrow.save_table(job.new(f"{SCAN}/{name}.arrow"), as_arrow(frame))
