"""What the page shows beside any question: the corpus, what the study keeps, and where one might begin."""

import json
from typing import Any

from wordtide import layout
from wordtide.analyses.discoveries.declaration import FOLDER
from wordtide.analyses.trends.sections.kinds import apart
from wordtide.config.study import Config
from wordtide.corpus.kinds.names import KINDS
from wordtide.corpus.model import TAG
from wordtide.errors import UserError
from wordtide.files import arrow
from wordtide.phrasing import date_range, plural
from wordtide.stats.scan.design import NO_VALUE
from wordtide.stats.scan.spans import period_dates
from wordtide.stats.scan.table import leaders, trend_table
from wordtide.workbench.counted.desk import Desk
from wordtide.workbench.question import Question, as_typed
from wordtide.workbench.study import OpenStudy

MOST_VALUES = 2000  # of a column, to offer while one is typed
LEADERS, MOST_PAIRS, MOST_TAGS = 6, 200, 12


def overview(study: OpenStudy, question: Question) -> dict[str, Any]:
    """`corpus` is empty until it has been counted, and in a study of tables."""
    config = study.plan.config
    try:
        corpus = _corpus(study.desk)
    except UserError:
        corpus = None
    return {
        "title": config.report.title,
        "has_corpus": bool(config.corpus),
        "corpus": corpus,
        "kept": _kept(config),
        "replacements": replacements(study)[:MOST_PAIRS],
    }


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


def _kept(config: Config) -> dict[str, list[dict[str, Any]]]:
    entries = {"concept": config.trends.concepts, "set": config.variants, "comparison": config.comparisons}
    shown = {"queries", "forms", "exclude", "table", "by", "groups"}
    return {
        "term": [{"name": term, "text": as_typed(term)} for term in dict.fromkeys(config.trends.terms)],
        "event": [{"name": name, "date": date} for name, date in config.events.items()],
        **{
            kind: [{"name": name, **each.model_dump(include=shown)} for name, each in named.items()]
            for kind, named in entries.items()
        },
    }


def _corpus(desk: Desk) -> dict[str, Any]:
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
        **_leaders(desk),
    }


def _leaders(desk: Desk) -> dict[str, list[str]]:
    """The words that rose and fell most, and the commonest, as queries."""
    number, kinds = desk.corpus.counts.number, desk.corpus.kinds
    table = trend_table(desk.judge.words)
    table = apart(table.assign(kind=KINDS[kinds[[number[token] for token in table["token"].tolist()]]]))
    common = apart(table.sort_values("count", ascending=False)).head(LEADERS)
    lists = zip(("rose", "fell", "common"), (*leaders(table, LEADERS), common), strict=True)
    return {name: rows["token"].tolist() for name, rows in lists}
