"""Each query's rate over time with its verdict, and within the groups of a column."""

from dataclasses import asdict, replace
from typing import Any

import numpy as np
from scipy import sparse

from wordtide.analyses.trends.sections.courses import WordCourse
from wordtide.analyses.trends.sections.sentences import course_finding
from wordtide.analyses.trends.settings import ConceptSettings
from wordtide.analyses.trends.terms.finding import by_document
from wordtide.phrasing import listing, quoted
from wordtide.report.spellings import with_spelling
from wordtide.stats.scan.design import NO_VALUE
from wordtide.stats.scan.rows import MILLION, ratio
from wordtide.stats.scan.standardise import standard_tokens
from wordtide.stats.scan.tally import Tally
from wordtide.workbench.answers.subjects import concept_of, counted, token_for
from wordtide.workbench.counted.desk import Desk
from wordtide.workbench.question import Question
from wordtide.workbench.study import OpenStudy


def rates(study: OpenStudy, question: Question) -> dict[str, Any]:
    """The periods, and a curve for each query."""
    desk, config = study.desk, study.config
    asked = [
        concept_of(config, question, query) for query in ([""] if question.concept else question.queries)
    ]
    return {
        "periods": desk.periods(config),
        "standardised": listing(desk.design.adjust),
        "groups": [value or NO_VALUE for value in desk.groups(question)],
        "curves": [_curve(desk, question, *each) for each in asked],
    }


def _curve(desk: Desk, question: Question, name: str, concept: ConceptSettings) -> dict[str, Any]:
    corpus, found = desk.corpus, counted(desk, question, concept)
    counts, repeats = (sparse.csc_array(each[:, None]) for each in by_document(corpus, name, found.kept))
    if token := token_for(desk, question, concept):
        course, is_other = (
            desk.judge.of_token(token, counts, repeats),
            corpus.streams.lexicon.typed(name) != token,
        )
        notes = [f"{quoted(name)} is counted as {quoted(token)}."] * is_other
    else:
        course, notes = desk.judge.of_query(name, counts, repeats), found.notes
    return {
        "name": name,
        **_verdict(course, desk.judge.spellings() if token else {}),
        "notes": notes,
        **_values(course, counts),
        "groups": _in_groups(desk, question, name, counts, repeats) if question.by else [],
    }


def _verdict(course: WordCourse, remarks: dict[str, str]) -> dict[str, Any]:
    told, row = course_finding(course, has_headline=True), course.row
    assert told.headline
    finding = with_spelling(asdict(replace(told, headline=replace(told.headline, sketch=None))), remarks)
    return {
        "count": row.count,
        "documents": row.documents,
        "verdict": finding["verdict"] if finding["verdict"] == "too little data" else row.verdict,
        "label": finding["verdict"],
        "headline": finding["headline"]["text"],
        "caution": finding["headline"]["caution"],
        "text": finding["text"],
        "q": row.q,
        "change_q": row.change_q,
    }


def _values(course: WordCourse, counts: sparse.csc_array) -> dict[str, Any]:
    design = course.design
    tally = Tally.of(counts, design)
    tokens = standard_tokens(tally, np.array([course.row.slope * design.span]), design)
    rate = np.where(tokens > 0, MILLION * ratio(tally.by_period, tokens), np.nan)[0]
    values = {"counts": tally.by_period[0], "rates": rate}
    if not course.row.count or len(course.kept) < 2:
        return values
    frame = course.frame()
    columns = {"fit": "fitted", "low": "fitted_low", "high": "fitted_high"}
    return values | {
        key: np.interp(design.years, frame["year"], frame[name]) for key, name in columns.items()
    }


def _in_groups(
    desk: Desk, question: Question, name: str, counts: sparse.csc_array, repeats: sparse.csc_array
) -> list[dict[str, Any]]:
    """Raw rates in each group's own text, with its verdict."""
    documents, values, groups = desk.design.documents, desk.groups(question), []
    for value in values:
        rows = np.flatnonzero(desk.concordancer.documents(where={question.by: [value]})[desk.is_counted])
        hits, tokens = (
            np.bincount(documents.period[rows], each[rows], len(desk.design.years))
            for each in (counts.toarray()[:, 0], documents.tokens)
        )
        rate = np.where(tokens > 0, MILLION * ratio(hits, tokens), np.nan)
        course = hits.any() and desk.judge.in_group(name, counts, repeats, rows, len(values))
        verdict = _verdict(course, {}) if course else {"count": 0}
        groups.append({"name": value or NO_VALUE, "counts": hits, "tokens": tokens, "rates": rate, **verdict})
    return groups
