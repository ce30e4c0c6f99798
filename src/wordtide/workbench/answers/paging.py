"""Which hits stand on a page of lines. Where they are too many to hold, each shard gives only its first few."""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from wordtide.corpus.queries.search import NO_HITS, Hits, Sift
from wordtide.errors import UserError
from wordtide.workbench.answers.subjects import Found, Subject, counted, search_for
from wordtide.workbench.counted.desk import Desk
from wordtide.workbench.question import Question

PAGE = 25
DEEPEST_PAGE = 1000  # in the order of the words on one side, where the hits are not held


class Page(NamedTuple):
    """Some lines' hits, in the order in which they are read."""

    hits: Hits
    number: int
    total: int  # of lines on all pages
    rows: np.ndarray = np.zeros(0, int)  # among the hits that are held, if they are


def page_of_found(desk: Desk, found: Found, question: Question) -> Page:
    """Of hits that are held."""
    rows = chosen_rows(desk, found, question)
    number, page = _turned_to(question, len(rows))
    shown = desk.concordancer.ordered(found.hits, question.sort, page, rows)
    return Page(found.hits.take(shown), number, len(rows), shown)


def page_of_query(desk: Desk, subject: Subject, question: Question) -> Page:
    """Of typed queries in running text, with any number of hits. Their counts say where to look."""
    if not (found := counted(desk, question, subject)).is_condensed:
        return page_of_found(desk, found, question)
    chosen = found.hits.take(chosen_rows(desk, found, question))
    sizes = np.bincount(chosen.document, chosen.weight, len(desk.is_counted)).astype(np.int64)
    return _searched(desk, search_for(desk, question, subject), sizes, question)


def chosen_rows(desk: Desk, found: Found, question: Question) -> np.ndarray:
    """Which hits are in the question's periods and documents, and of its form."""
    is_chosen = desk.chosen_documents(question)[found.hits.document]
    if question.has_forms and question.focus >= 0:
        is_chosen &= found.coded.group == question.focus
    return np.flatnonzero(is_chosen)


def _searched(
    desk: Desk, search: Callable[[Sift, np.ndarray], Hits], sizes: np.ndarray, question: Question
) -> Page:
    """`sizes` are the documents' numbers of the hits that the question chooses."""
    concordancer = desk.concordancer
    number, page = _turned_to(question, total := int(sizes.sum()))
    if question.sort == "date":
        among, page = concordancer.documents_on(page, sizes)
    elif number < DEEPEST_PAGE or total <= desk.corpus.streams.most_hits:
        among = sizes > 0
    else:
        raise UserError(
            f"Of so many lines, only the first {DEEPEST_PAGE:,} pages can be sorted by their words. "
            "Pick some dates on the chart, or sort by date."
        )

    def first_few(hits: Hits) -> Hits:
        hits = hits.take(among.take(hits.document))
        if question.has_forms and question.focus >= 0:
            hits = hits.take(hits.group == question.focus)
        return hits.take(np.sort(concordancer.ordered(hits, question.sort, slice(page.stop))))

    hits = search(first_few, among) if total else NO_HITS
    return Page(hits.take(concordancer.ordered(hits, question.sort, page)), number, total)


def _turned_to(question: Question, total: int) -> tuple[int, slice]:
    """The page that is asked for, or else the last; and its lines."""
    number = min(question.page, max(total - 1, 0) // PAGE)
    return number, slice(number * PAGE, (number + 1) * PAGE)
