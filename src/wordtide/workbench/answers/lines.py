"""The lines behind a curve: a page of them, all of them, or the passage around one."""

from collections.abc import Iterator
from typing import Any

import numpy as np
import pandas as pd

from wordtide.corpus.hits.coding import FOUND, OWN_COLUMNS
from wordtide.corpus.queries.concordance import as_text
from wordtide.corpus.queries.search import Hits
from wordtide.workbench.answers.paging import PAGE, chosen_rows, page_of_found, page_of_query
from wordtide.workbench.answers.subjects import Found, for_coding, found_for, is_writable, subject_of
from wordtide.workbench.counted.desk import Desk
from wordtide.workbench.question import Question
from wordtide.workbench.study import OpenStudy

SHOWN = ["id", "date", "left", "match", "right"]


def lines(study: OpenStudy, question: Question) -> dict[str, Any]:
    """A page of lines. Those of one of the study's sets or concepts come with the user's decisions."""
    desk, config = study.desk, study.config
    is_codable, subject = bool(question.set or question.concept), subject_of(config, question)
    if not is_codable and desk.corpus.streams.is_running_text:
        page = page_of_query(desk, subject, question)
    else:
        found = for_coding(desk, subject) if is_codable else found_for(desk, config, question)
        page = page_of_found(desk, found, question)
    hits = page.hits
    shown = [
        {name: line.pop(name) for name in SHOWN} | {"about": line, "start": start, "length": length}
        for line, start, length in zip(
            desk.concordancer.lines(hits).to_pylist(), hits.start, hits.length, strict=True
        )
    ]
    answer = {"total": page.total, "page": page.number, "size": PAGE, "lines": shown}
    if not is_codable:
        return answer
    assert found.frame is not None
    columns = coded_columns(found.frame)
    for line, row, group in zip(
        shown, found.frame.iloc[page.rows].to_dict("records"), hits.group, strict=True
    ):
        line |= {"hit": row["hit"], "keep": row["keep"], "found": columns["form"][group]}
        line["codes"] = {name: row[name] for name in columns}
    file = {"file": subject.coded, "is_writable": is_writable(subject.coded or "")}
    return answer | {"columns": columns, "struck": int((~found.frame["keep"]).sum()), **file}


def all_lines(study: OpenStudy, question: Question) -> Iterator[bytes]:
    """Every line that the question chooses and that is not struck out, as CSV."""
    desk = study.desk
    found = found_for(desk, study.config, question)
    return desk.concordancer.as_csv(chosen_hits(desk, found, question), question.sort)


def passage(study: OpenStudy, question: Question) -> dict[str, Any]:
    """The text around a hit, and whether its document goes on."""
    streams, start, reach = study.desk.corpus.streams, np.array([question.start]), question.reach
    before = streams.window(start - 1, reach + 1, -1)[:, ::-1]
    after = streams.window(start + question.length, reach + 1)
    match = streams.window(start, min(question.length, 10 * reach))
    # Each piece is cut from the whole, so that it keeps its spaces.
    types = np.hstack([before[:, 1:][:, before[0, 1:] > 0], match, after[:, :-1]])
    opens = np.count_nonzero(before[:, 1:])
    left, upto, whole = (
        as_text(streams, types[:, :end])[0].as_py() if end else ""
        for end in (opens, opens + match.size, types.size)
    )
    middle = upto[len(left) :].lstrip()
    pieces = {"left": upto[: len(upto) - len(middle)], "match": middle, "right": whole[len(upto) :]}
    return pieces | {"more_before": bool(before[0, 0]), "more_after": bool(after[0, -1])}


def chosen_hits(desk: Desk, found: Found, question: Question) -> Hits:
    """The hits of `chosen_rows` that are not struck out."""
    rows = chosen_rows(desk, found, question)
    return found.hits.take(rows if found.frame is None else rows[found.frame["keep"].to_numpy()[rows]])


def coded_columns(frame: pd.DataFrame) -> dict[str, list[str]]:
    """The values of `form`, and of each column that the user has added."""
    own = [name for name in frame.columns if name not in OWN_COLUMNS and not name.startswith(FOUND)]
    values = {name: sorted(set(frame[name].unique()) - {""}) for name in own}
    return {"form": frame["form"].cat.categories.tolist(), **values}
