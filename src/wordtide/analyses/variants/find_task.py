"""Finds the hits of one variant set in the corpus."""

import pandas as pd

from wordtide import layout
from wordtide.analyses.variants.settings import VariantSettings
from wordtide.analyses.variants.sources.forms import FormHits, find_forms
from wordtide.analyses.variants.sources.hits import observe, set_frame
from wordtide.analyses.variants.sources.tags import split_forms
from wordtide.corpus.choices.observations import CATEGORICAL, SPLIT
from wordtide.corpus.hits.coding import coded_hits
from wordtide.corpus.hits.listing import for_export
from wordtide.corpus.model import Documents
from wordtide.corpus.queries.search import Sift, Streams, as_found
from wordtide.job import Job
from wordtide.phrasing import quoted

LINES_A_FORM = 10


def find_set(
    streams: Streams,
    documents: Documents,
    settings: VariantSettings,
    with_ids: bool = True,
    sift: Sift = as_found,
) -> tuple[FormHits, pd.DataFrame, list[str]]:
    """The set's hits; their `set_frame`, with the decisions of any coded file; and notes."""
    found = find_forms(streams, settings, sift)
    frame, notes = set_frame(streams, documents, found, settings, with_ids), found.notes
    if settings.coded:
        wider = (
            find_forms(streams, settings.model_copy(update={"exclude": []})) if settings.exclude else found
        )
        excluded = wider.hits.take(~wider.hits.among(found.hits))
        frame, coding_notes = coded_hits(settings.coded, frame, streams, documents, found.hits, excluded)
        notes += coding_notes
    return found, frame, notes


def run(job: Job) -> None:
    """Saves the hits, their observations, and some lines to show."""
    name = job.task.name
    settings = job.config.variants[name]
    corpus = job.open_corpus()
    streams, documents = corpus.streams, corpus.documents
    found, frame, notes = find_set(streams, documents, settings)
    observations, observed = observe(frame, found.hits, corpus, settings, job.corpus, notes)
    for note in notes:
        job.note(f"{quoted(name)}: {note}")

    job.save_table(layout.hits(name), exported := for_export(streams, documents, found.hits, frame))
    observations.attrs[SPLIT] = split_forms(exported, observed)
    observations.attrs |= {name: list(observations[name].cat.categories) for name in CATEGORICAL}
    observations.to_parquet(job.new(layout.observations(name)))
    counted = found.hits._replace(group=frame["form"].cat.codes.to_numpy(int)).take(observed)
    forms = list(settings.forms)
    lines = {forms[form]: lines for form, lines in corpus.lines(counted, LINES_A_FORM).items()}
    job.save_lines(lines)
