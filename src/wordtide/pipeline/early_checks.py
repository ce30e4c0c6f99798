"""Checks of the settings against the documents' dates and metadata, as soon as those can be known."""

import heapq
from collections.abc import Callable

from wordtide import layout
from wordtide.config.declarations import analyses
from wordtide.config.study import Config
from wordtide.corpus.model import DocumentColumns, Documents, Records
from wordtide.corpus.read import ReadOptions, read_sources
from wordtide.errors import UserError
from wordtide.pipeline.plan import Plan

FILES_OPENED = 20  # the largest, which are the likeliest to hold many documents


def check_early(plan: Plan) -> None:
    """Before any work: by the last catalogue if it stands, or else by the files' names and the metadata table.

    What this cannot know is checked by the step that catalogues.
    """
    config = plan.config
    checks = [
        analysis.check_documents
        for analysis in analyses().values()
        if analysis.check_documents and not all(plan.is_done(task.id) for task in analysis.tasks(config))
    ]
    if not (checks and plan.files):
        return
    if plan.is_done("catalogue"):
        from wordtide.corpus.counts.documents import load_documents

        _check(checks, config, load_documents(plan.output / layout.CATALOGUE))
    elif plan.files.inventory.format == "text" and (documents := _by_names(plan)):
        try:
            _check(checks, config, documents)
        except UserError:
            if _files_add_nothing(plan):
                raise


def _check(checks: list[Callable[[Config, Documents], None]], config: Config, documents: Documents) -> None:
    for check in checks:
        check(config, documents)


def _by_names(plan: Plan) -> Documents | None:
    """The documents as they would be, were each file one, with no date or metadata of its own."""
    from wordtide.corpus.catalogue import catalogue

    assert plan.files and plan.config.corpus
    ids = [source.id for source in plan.files.inventory.sources]
    records = Records(ids, ids, [""] * len(ids), [""] * len(ids))
    try:
        return catalogue(records, [], plan.config.corpus, plan.config.time).documents
    except UserError:
        return None


def _files_add_nothing(plan: Plan) -> bool:
    assert plan.files and plan.config.corpus
    options = ReadOptions.of(plan.config.corpus, "text")
    for source in heapq.nlargest(FILES_OPENED, plan.files.inventory.sources, key=lambda source: source.size):
        found = next(read_sources([source], options), None)
        if not isinstance(found, DocumentColumns):
            return False
        if found.records.id != [source.id] or any(found.records.date) or found.records.metadata:
            return False
    return True
