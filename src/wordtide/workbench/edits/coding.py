"""Striking out and coding hits, into the `coded` file of their set or concept."""

import os
from collections.abc import Iterable
from itertools import count
from typing import Any

import numpy as np
import pandas as pd

from wordtide.corpus.counts.documents import METADATA
from wordtide.corpus.hits.coding import FOUND, OWN_COLUMNS, read_coding
from wordtide.corpus.hits.listing import for_export
from wordtide.corpus.hits.placing import place
from wordtide.errors import UserError
from wordtide.files.names import normal
from wordtide.files.output import as_spreadsheet_text, safe_name
from wordtide.files.tables import read_table
from wordtide.phrasing import quoted
from wordtide.workbench.answers.subjects import Found, Subject, find, for_coding, subject_of
from wordtide.workbench.counted.desk import Desk
from wordtide.workbench.edits import coded_file
from wordtide.workbench.edits.keeping import PLACES, changing
from wordtide.workbench.question import Question
from wordtide.workbench.study import OpenStudy

FOLDER = "coded"  # beside the config
LONGEST_CODE = 200


def code(study: OpenStudy, question: Question) -> dict[str, Any]:
    """Saves one decision: that the `hit` has this `value` in this `column`. Gives the file that holds it."""
    if not (question.set or question.concept):
        raise UserError("Only the hits of one of the study's sets or concepts can be coded.")
    with study.lock:
        desk, subject = study.desk, subject_of(study.config, question)
        found = for_coding(desk, subject.model_copy(update={"coded": None}))
        assert found.frame is not None
        at = np.flatnonzero(found.frame["hit"] == question.hit)[:1]
        if not len(at):
            raise UserError("That line is no longer a hit, so nothing was saved. Show the lines again.")
        corpus, changes = desk.corpus, _changes(question, found.frame, at[0])
        [row] = for_export(
            corpus.streams, corpus.documents, found.hits.take(at), found.frame.iloc[at]
        ).to_pylist()
        listed = {name: str(cell) for name, cell in row.items()}
        if path := subject.coded:
            file = coded_file.CodedFile(path)
            file.write(_rows_of(desk, subject, found, file, at[0]), listed, changes)
        else:
            path = _begin_file(study, question, [listed | changes, (listed | changes).values()])
    return {"file": path}


def copy_coded(study: OpenStudy, question: Question) -> dict[str, Any]:
    """Makes a CSV copy of the subject's coded file, such as a workbook, and names that in its place."""
    with study.lock:
        if not (path := subject_of(study.config, question).coded):
            raise UserError("There is no coded file to copy.")
        table = read_table(path, expect=coded_file.EXPECTED)
        return {"file": _begin_file(study, question, [table.names, *zip(*table.columns, strict=True)])}


def _changes(question: Question, frame: pd.DataFrame, at: int) -> dict[str, str]:
    column, value = (" ".join(normal(text).split()) for text in (question.column, question.value))
    if column == "keep" and value in ("yes", "no"):
        return {column: value}
    if column == "form" and (not question.value or question.value in frame["form"].cat.categories):
        return {column: as_spreadsheet_text(question.value or frame["form"].iloc[at])}
    if not column or column.lower() in OWN_COLUMNS or column.lower().startswith((FOUND, METADATA)):
        raise UserError(f"A column of your own cannot be called {quoted(column)}. Choose another name.")
    if max(len(column), len(value)) > LONGEST_CODE:
        raise UserError(f"A column's name and its codes are limited to {LONGEST_CODE} characters.")
    for text in (column, value):
        if as_spreadsheet_text(text) != text:
            raise UserError(f"A spreadsheet would take {quoted(text)} for a formula. Begin it with a letter.")
    return {column: value}


def _rows_of(desk: Desk, subject: Subject, found: Found, file: coded_file.CodedFile, at: int) -> list[int]:
    """The numbers of the file's rows on this hit. A row from before the text changed has another id."""
    assert found.frame is not None and subject.coded
    ids = pd.Series(file.table.text("hit"), dtype="str").str.lower()
    if found.frame["hit"].isin(ids).sum() == ids.nunique():
        return np.array(file.table.lines, int)[ids == found.frame["hit"].iloc[at]].tolist()
    wider = find(desk, subject.model_copy(update={"coded": None, "exclude": []})).hits
    anchors, corpus = read_coding(subject.coded).anchors, desk.corpus
    places = place(
        anchors, corpus.streams, corpus.documents, found.hits, wider.take(~wider.among(found.hits))
    )
    return anchors.index[places == at].tolist()


def _begin_file(study: OpenStudy, question: Question, rows: list[Iterable[str]]) -> str:
    """The file is made before the config names it, so that the config is sound at every moment."""
    kind, name = ("set", question.set) if question.set else ("concept", question.concept)
    stem = os.path.join(os.path.dirname(study.file), FOLDER, safe_name(name))
    path = next(p for n in count(1) if not os.path.lexists(p := stem + f" {n}" * (n > 1) + ".csv"))
    coded_file.create(path, rows)
    try:
        with changing(study) as draft:
            draft.lengthen((*PLACES[kind], name), "queries")
            if subject_of(draft.config, question).coded:
                draft.remove((*PLACES[kind], name, "coded"))
            draft.add((*PLACES[kind], name, "coded"), path)
    except UserError:
        os.remove(path)
        raise
    return path
