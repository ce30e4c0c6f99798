"""Adds the terms to the scanned vocabulary, and ranks, words and draws the trends of both."""

import pandas as pd

from wordtide import layout
from wordtide.analyses import marks
from wordtide.analyses.trends.declaration import SCAN
from wordtide.analyses.trends.explorer import explorer_data
from wordtide.analyses.trends.scan_task import design_of
from wordtide.analyses.trends.sections.results import Results
from wordtide.analyses.trends.sections.vocabulary import trends_section
from wordtide.analyses.trends.terms.makeup import load_makeups
from wordtide.analyses.trends.terms.section import term_sections
from wordtide.corpus.corpus import Corpus
from wordtide.corpus.counts.terms import Terms
from wordtide.corpus.kinds.names import KINDS
from wordtide.files import arrow
from wordtide.files.output import write_json
from wordtide.job import Job
from wordtide.phrasing import exclusions, in_full, quoted
from wordtide.section import Section
from wordtide.stats.scan.design import Design
from wordtide.stats.scan.scanner import scan


def run(job: Job) -> dict[str, Section]:
    """The sections that rank and draw what the scan found, by folder."""
    job.say("Drawing the trends ...")
    corpus = job.open_corpus()
    terms = Terms.load(job.output / layout.TERMS, corpus.counts)
    design = design_of(job, corpus.counts, corpus.repeats)
    sections = _sections(job, terms, corpus, design)
    table = sections["trends"].table("trends")
    explorer = explorer_data(table, terms.names, terms.by_period, terms.by_document, design)
    by_year = marks.goes_by_year(design.documents.periods.label)
    explorer["periods"]["events"] = list(marks.event_marks(job.config, by_year).items())
    for section in sections.values():
        section.charts = marks.with_events(section.charts, job.config, by_year)
    write_json(job.new(layout.EXPLORER), explorer if len(table) else None)
    return sections


def _sections(job: Job, terms: Terms, corpus: Corpus, design: Design) -> dict[str, Section]:
    scanned = {
        path.stem: arrow.load_table(path).to_pandas(use_threads=False)
        for path in sorted((job.output / SCAN).glob("*.arrow"))
    }
    for frame in scanned.values():
        frame["token"] = frame["token"].replace({name: terms.label(name) for name in terms.own})
    known = set(scanned["trends"]["token"].tolist())
    if unscanned := [name for name in terms.names if name not in known]:
        counts, repeated = terms.by_document(unscanned), terms.repeated(unscanned, corpus.repeats.by_document)
        for name, frame in scan(unscanned, counts, design, repeats=repeated).items():
            scanned[name] = pd.concat([scanned[name], frame], ignore_index=True)
    kinds = dict(zip(terms.token_number, KINDS[corpus.kinds].tolist(), strict=True))
    column = design.by[0] if design.by else ""
    styles = marks.group_styles(job.config, column, design.documents.metadata.get(column, []))
    results = Results(scanned, terms.by_document, design, terms.concepts, kinds, styles, terms=terms.names)
    by_term = term_sections(results, load_makeups(job.output, terms.names))
    for name, concept in job.config.trends.concepts.items():
        summed = f"The concept {quoted(name)} was the hits of {in_full(map(quoted, concept.queries))}."
        by_term[name].scope = " ".join([summed, *exclusions(concept.exclude, concept.coded)])
    of_terms = {folder: by_term[term] for term, folder in layout.term_folders(terms.names).items()}
    return {"trends": trends_section(results), **of_terms}
