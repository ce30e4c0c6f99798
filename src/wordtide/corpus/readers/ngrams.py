"""Google Books n-grams, versions 2 and 3: a document a year, with Google's own total as its size."""

import os
import re
from array import array
from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from wordtide.corpus.finding.archives import Entry
from wordtide.corpus.finding.filenames import is_totals
from wordtide.corpus.model import Counted, Document, Record, Skipped, Source
from wordtide.corpus.read import Read, ReadOptions, files_in, read_each
from wordtide.corpus.readers.text import read_text
from wordtide.corpus.readers.token_lines import blocks, lines_of
from wordtide.errors import UserError

# `run_NOUN` is a share of `run`, and `_NOUN_` of all words, so either would be counted twice.
_TAGGED = re.compile(r"_(?:NOUN|VERB|ADJ|ADV|PRON|DET|ADP|NUM|CONJ|PRT|X|START|END|ROOT|\.)_?(?: |\Z)|=>")

_ROWS_OF_ONE_NGRAM = re.compile(r"\n([^\t\n]*)([^\n]*(?:\n\1\t[^\n]*)*+)")


class _Cells(NamedTuple):
    """Each count of an n-gram in a year."""

    forms: np.ndarray
    years: np.ndarray
    counts: np.ndarray


def read_together(sources: list[Source], options: ReadOptions) -> Read:
    """A document for each year, from the counts of all files and their totals."""
    files: dict[str, _Cells] = {}
    totals: dict[str, dict[int, int]] = {}

    def gather(entry: Entry) -> tuple[()]:
        if is_totals(entry.id):
            totals[entry.id] = _totals(read_text(entry, options)[0])
        else:
            with lines_of(entry, options) as lines:
                files[entry.id] = _cells(blocks(lines))
        return ()

    yield from read_each(files_in(sources, "ngrams"), gather)
    if not files:
        return
    chosen = _nearest(list(totals), list(files))
    yield from (Skipped(id, "the totals of other n-grams") for id in totals if id != chosen)
    forms, years, counts = map(np.concatenate, zip(*files.values(), strict=True))
    files.clear()
    order, first = np.argsort(years, kind="stable"), int(years.min())
    # Between the first and last years, a year with a total and no rows is one of true zeros.
    for year, cells in enumerate(np.split(order, np.bincount(years - first).cumsum()[:-1]), first):
        if total := totals[chosen].get(year):
            counted = Counted(forms[cells].tolist(), counts[cells].tolist(), total)
            yield Document(Record(str(year), str(year), str(year)), counted)
        elif len(cells):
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


def _cells(blocks: Iterator[str]) -> _Cells:
    forms, sizes, years, counts = [], [], array("h"), array("q")
    for block in blocks:
        for form, rows in _ROWS_OF_ONE_NGRAM.findall(block):
            # Year, matches and volumes: once a row in version 2, and for every year in version 3.
            numbers = rows.replace(f"\n{form}\t", " ").replace(",", " ").split()
            if _TAGGED.search(form) or not (numbers or form.strip()):
                continue
            try:
                years.extend(map(int, numbers[::3]))
                counts.extend(map(int, numbers[1::3]))
            except (ValueError, OverflowError):
                numbers = []
            if not numbers or len(numbers) % 3:
                raise UserError(f"damaged n-grams: the rows of '{form[:40]}' are not in version 2 or 3")
            forms.append(form)
            sizes.append(len(numbers) // 3)
    cells = _Cells(np.repeat(np.array(forms, object), sizes), np.asarray(years), np.asarray(counts))
    if not forms or cells.years.min() < 1 or cells.counts.min() < 0:
        raise UserError("no n-grams to count: all have tags, or the numbers are not years and counts")
    return cells
