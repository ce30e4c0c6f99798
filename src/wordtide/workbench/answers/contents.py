"""What the page shows beside any question: the corpus, and where one might begin."""

import json
from typing import Any

from wordtide import layout
from wordtide.analyses.discoveries.declaration import FOLDER
from wordtide.analyses.trends.sections.kinds import apart
from wordtide.corpus.kinds.names import KINDS
from wordtide.corpus.model import TAG
from wordtide.errors import UserError
from wordtide.files import arrow
from wordtide.phrasing import date_range, plural
from wordtide.stats.scan.design import NO_VALUE
from wordtide.stats.scan.spans import period_dates
from wordtide.stats.scan.table import leaders, trend_table
from wordtide.workbench.counted.desk import Desk
from wordtide.workbench.question import Question
from wordtide.workbench.study import OpenStudy

MOST_VALUES = 2000  # of a column, to offer while one is typed
LEADERS, MOST_PAIRS, MOST_TAGS = 6, 200, 12
LEADER_COLUMNS = ["token", "count", "kind", "verdict", "top_document_share"]


def contents(study: OpenStudy, question: Question) -> dict[str, Any]:
    """`corpus` is empty until it has been counted, and in a study of tables."""
    try:
        desk = study.desk
        corpus = desk.remembered("contents", lambda: _corpus(desk, study.plan.config.trends.min_count))
    except UserError:
        corpus = None
    return {"corpus": corpus, "replacements": replacements(study)[:MOST_PAIRS]}


def replacements(study: OpenStudy) -> list[dict[str, Any]]:
    """The pairs that the last run discovered, each with the `name` and `forms` of its variant set."""
    plan = study.plan
    if not ("replacements" in plan.tasks and plan.is_done("replacements")):
        return []
    table = arrow.load_table(plan.output / layout.exact(f"{FOLDER}/replacements.csv"))
    pairs = table.select(["old", "new", "kind", "q", "config"]).to_pylist()
    for pair in pairs:
        [(name, settings)] = json.loads("{" + pair.pop("config") + "}").items()
        pair |= {"name": name, **settings}
    return pairs


def _corpus(desk: Desk, min_count: int) -> dict[str, Any]:
    documents, streams = desk.design.documents, desk.corpus.streams
    opens, closes = period_dates(documents)
    sizes = plural(len(documents.id), "document") + ", " if streams.is_running_text else "N-gram counts, "
    columns = []
    for column in desk.columns:
        values = [value or NO_VALUE for value in desk.largest_values(column)]
        columns.append({"name": column.name, "values": values[:MOST_VALUES], "total": len(values)})
    return {
        "summary": f"{sizes}{plural(int(documents.tokens.sum()), 'token')}, {date_range(opens[0], closes[-1])}",
        "has_text": streams.is_running_text,
        "trees": streams.kind_of_trees,
        "tags": streams.lexicon.labels.get(TAG, [])[1 : 1 + MOST_TAGS],
        "columns": columns,
        **_leaders(desk, min_count),
    }


def _leaders(desk: Desk, min_count: int) -> dict[str, list[str]]:
    """The words that rose and fell most, and the commonest, as queries."""
    kinds = desk.corpus.kinds[desk.corpus.counts.totals >= min_count]  # of the words scanned
    table = apart(trend_table(desk.judge.words.assign(kind=KINDS[kinds]))[LEADER_COLUMNS])
    common = apart(table.sort_values("count", ascending=False)).head(LEADERS)
    lists = zip(("rose", "fell", "common"), (*leaders(table, LEADERS), common), strict=True)
    return {name: rows["token"].tolist() for name, rows in lists}
