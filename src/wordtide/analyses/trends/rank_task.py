"""Adds the terms to the scanned vocabulary, and ranks, words and draws the trends of both."""

import pandas as pd

from wordtide import layout
from wordtide.analyses.trends.declaration import SCAN
from wordtide.analyses.trends.explorer import explorer_data
from wordtide.analyses.trends.scan_task import design_of
from wordtide.analyses.trends.sections.results import Results
from wordtide.analyses.trends.sections.terms import term_sections
from wordtide.analyses.trends.sections.vocabulary import trends_section
from wordtide.corpus.counts.store import Counts
from wordtide.corpus.counts.terms import Terms
from wordtide.files import arrow
from wordtide.files.output import read_json, safe_names, write_json
from wordtide.job import Job
from wordtide.section import Section
from wordtide.stats.scan.design import Design
from wordtide.stats.scan.scanner import scan


def run(job: Job) -> dict[str, Section]:
    job.say("Drawing the trends ...")
    terms, design = _inputs(job)
    sections = _sections(job, terms, design)
    table = sections["trends"].table("trends")
    explorer = explorer_data(table, terms.names, terms.by_period, terms.by_document, design)
    write_json(job.new(layout.EXPLORER), explorer if len(table) else None)
    return sections


def _inputs(job: Job) -> tuple[Terms, Design]:
    counts = Counts(job.output / layout.COUNTS)
    design = design_of(job, counts)
    return Terms(counts, **read_json(job.output / layout.TERMS)), design


def _sections(job: Job, terms: Terms, design: Design) -> dict[str, Section]:
    scanned = {
        path.stem: arrow.load_table(path).to_pandas() for path in sorted((job.output / SCAN).glob("*.arrow"))
    }
    for frame in scanned.values():
        frame["token"] = frame["token"].replace({name: terms.label(name) for name in terms.own})
    known = set(scanned["trends"]["token"].tolist())
    if unscanned := [name for name in terms.names if name not in known]:
        for name, frame in scan(unscanned, terms.by_document(unscanned), design).items():
            scanned[name] = pd.concat([scanned[name], frame], ignore_index=True)
    results = Results(scanned, terms.by_document, design, terms.concepts)
    by_term = term_sections(results, terms.names)
    folders = [f"trends/terms/{name}" for name in safe_names(list(by_term))]
    return {
        "trends": trends_section(results),
        **dict(zip(folders, by_term.values(), strict=True)),
    }
