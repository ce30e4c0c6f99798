"""Samples the contexts of every frequent word, and finds in them replacements and changes of use."""

import pandas as pd

from wordtide import layout
from wordtide.analyses.discoveries.contexts.forms import Forms
from wordtide.analyses.discoveries.contexts.text import comparable
from wordtide.analyses.discoveries.declaration import PAIRS, USES
from wordtide.analyses.discoveries.replacements.endings import ending_remarks
from wordtide.analyses.discoveries.replacements.find import find_replacements
from wordtide.analyses.discoveries.usage.find import find_changes_of_use
from wordtide.analyses.trends.declaration import SCAN
from wordtide.analyses.trends.scan_task import design_of
from wordtide.corpus.corpus import Corpus
from wordtide.files import arrow
from wordtide.files.output import write_json
from wordtide.job import Job
from wordtide.phrasing import plural
from wordtide.stats.scan.table import trend_table

FEWEST_USES = 10  # of a word: fewer give no picture of its contexts, whatever trends.min_count allows
FEWEST_WORDS, FEWEST_TOKENS = 50, 20_000  # with less, every word is some other's nearest neighbour by chance


def run(job: Job) -> None:
    """Saves what words' contexts show of replacements and changes of use, or why they cannot be sought."""
    corpus, least = job.open_corpus(), max(job.config.trends.min_count, FEWEST_USES)
    tokens = comparable(corpus, least)
    if shortage := _shortage(corpus, len(tokens), least):
        for name, saved in (
            (PAIRS, {"shortage": shortage}),
            (USES, {"shortage": shortage}),
            (layout.SPELLINGS, {}),
        ):
            write_json(job.new(name), saved)
        return
    job.say(f"Comparing the contexts of {plural(len(tokens), 'word')} ...")
    forms = Forms(corpus, design_of(job, corpus.counts, corpus.repeats), tokens, least)
    replacements = find_replacements(forms, verdicts := scanned_verdicts(job), job.threads)
    uses, use_lines = find_changes_of_use(forms, replacements.respelt, job.threads)
    write_json(job.new(PAIRS), replacements.saved)
    write_json(job.new(layout.SPELLINGS), ending_remarks(forms, verdicts) | replacements.remarks)
    write_json(job.new(USES), uses)
    write_json(job.new(layout.lines("replacements")), replacements.lines)
    write_json(job.new(layout.lines("usage")), use_lines)


def scanned_verdicts(job: Job) -> pd.Series:
    """The scan's verdict on each word."""
    scanned = arrow.load_table(job.output / SCAN / "trends.arrow").to_pandas(use_threads=False)
    return trend_table(scanned).set_index("token")["verdict"]


def _shortage(corpus: Corpus, words: int, least: int) -> str:
    """Why contexts cannot be compared, or ''."""
    if not corpus.streams.is_running_text:
        return "n-gram counts have no running text, so a word's contexts are not known"
    if len(corpus.counts.documents.periods.label) < 2:
        return "all the text comes from one period"
    if (tokens := int(corpus.counts.totals.sum())) < FEWEST_TOKENS:
        return f"that takes {FEWEST_TOKENS:,} counted tokens, and the corpus has {tokens:,}"
    if words < FEWEST_WORDS:
        return f"that takes {FEWEST_WORDS} words seen {least:,} times each, and the corpus has {words}"
    return ""
