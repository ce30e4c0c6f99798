"""Google Books n-grams, versions 2 and 3: a document a year, with Google's own total as its size."""

import os
import re
from array import array
from collections.abc import Iterator

from wordtide.corpus.archives import DAMAGE, damaged
from wordtide.corpus.filenames import is_totals
from wordtide.corpus.model import Counted, Document, Record, Skipped, Source
from wordtide.corpus.read import Read, ReadOptions, files_in
from wordtide.corpus.readers.tagged import lines_of
from wordtide.corpus.readers.text import read_text
from wordtide.errors import UserError

# `run_NOUN` is a share of `run`, and `_NOUN_` of all words, so either would be counted twice.
_TAGGED = re.compile(r"_(?:NOUN|VERB|ADJ|ADV|PRON|DET|ADP|NUM|CONJ|PRT|X|START|END|ROOT|\.)_?(?: |\Z)|=>")

Years = dict[int, tuple[list[str], array]]


def read_together(sources: list[Source], options: ReadOptions) -> Read:
    files: dict[str, Years] = {}
    totals: dict[str, dict[int, int]] = {}
    for entry in files_in(sources, "ngrams"):
        if isinstance(entry, Skipped):
            yield entry
            continue
        try:
            if is_totals(entry.id):
                totals[entry.id] = _totals(read_text(entry, options)[0])
            else:
                with lines_of(entry, options) as (lines, _):
                    files[entry.id] = _counts(lines)
        except DAMAGE as error:
            yield damaged(entry.id, error)
    years = {year for counts in files.values() for year in counts}
    if not years:
        yield from (Skipped(id, "no n-grams without tags") for id in files)
        return
    chosen = _nearest(list(totals), list(files))
    yield from (Skipped(id, "the totals of other n-grams") for id in totals if id != chosen)
    # Between the first and last years, a year with a total and no rows is one of true zeros.
    for year in range(min(years), max(years) + 1):
        forms: list[str] = []
        counts: list[int] = []
        for file in files.values():
            more_forms, more_counts = file.pop(year, ([], array("q")))
            forms += more_forms
            counts += more_counts
        if total := totals[chosen].get(year):
            yield Document(Record(str(year), str(year), str(year)), Counted(forms, counts, total))
        elif forms:
            yield Skipped(str(year), f"no total for this year: it is not in {chosen}")


def _totals(text: str) -> dict[int, int]:
    totals = {int(year): int(total) for year, total in re.findall(r"(\d+)[,\t](\d+)(?:[,\t]\d+){2}", text)}
    if not totals:
        raise UserError("damaged totals: there are no entries like 1850,32059,231,1")
    return totals


def _nearest(totals: list[str], files: list[str]) -> str:
    """The file of totals that shares the most folders with the n-grams, and has the fewest of its own."""
    if not totals:
        raise UserError(
            "Google Books n-grams need their totals, the file with 'totalcounts' in its name. "
            "Put it beside them, or name it with corpus.totals."
        )
    nearest = set()
    for file in files:
        ranks = {id: (len(os.path.commonpath([id, file])), -id.count("/")) for id in totals}
        nearest |= {id for id in totals if ranks[id] == max(ranks.values())}
    if len(nearest) > 1:
        raise UserError(
            f"These n-grams could go with {' or '.join(sorted(nearest)[:2])}. Point corpus.path at one "
            "language and version, or name the right totals with corpus.totals."
        )
    return nearest.pop()


def _counts(lines: Iterator[str]) -> Years:
    by_year: dict[str, tuple[list[str], array]] = {}
    ngram, wanted, number = "", False, 0
    try:
        for number, line in enumerate(lines, 1):  # noqa: B007
            form, _, rest = line.partition("\t")
            if form != ngram:
                ngram, wanted = form, not _TAGGED.search(form) and not line.isspace()
            if wanted:
                cells = rest.replace(",", "\t").split()  # year, matches and volumes: once in v2, often in v3
                if not cells or len(cells) % 3:
                    raise ValueError
                for at in range(0, len(cells), 3):
                    forms, counts = by_year.get(cells[at]) or by_year.setdefault(cells[at], ([], array("q")))
                    forms.append(ngram)
                    counts.append(int(cells[at + 1]))
        years = {int(year): held for year, held in by_year.items()}
    except (ValueError, OverflowError):
        raise UserError(f"damaged n-grams: line {number} is not in Google's version 2 or 3") from None
    if not all(0 < year < 3000 for year in years):
        raise UserError("damaged n-grams: the second column does not hold years")
    return years
