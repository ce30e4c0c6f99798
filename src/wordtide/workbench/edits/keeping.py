"""Keeping what was asked in the study's config, and removing it again."""

from collections.abc import Collection, Iterator
from contextlib import contextmanager
from itertools import count
from typing import Any

from wordtide.analyses.trends.settings import ConceptSettings
from wordtide.analyses.variants.settings import VariantSettings
from wordtide.config.declarations import analyses
from wordtide.config.study import Config
from wordtide.errors import UserError
from wordtide.phrasing import listing
from wordtide.stats.scan.spans import period_dates
from wordtide.workbench.answers.contents import replacements
from wordtide.workbench.answers.shares import splitting
from wordtide.workbench.answers.subjects import concept_of, counted, kept_as, named, set_of
from wordtide.workbench.edits.config_file import ConfigDraft
from wordtide.workbench.question import Question
from wordtide.workbench.study import OpenStudy

TERMS, CONCEPTS = ("trends", "terms"), ("trends", "concepts")
PLACES = {"concept": CONCEPTS, "set": ("variants",), "event": ("events",), "comparison": ("comparisons",)}


@contextmanager
def changing(study: OpenStudy) -> Iterator[ConfigDraft]:
    """A draft of the config as it now is on disk, which is saved if it passes the checks that open a run."""

    def check(config: Config) -> None:
        for analysis in analyses().values():
            analysis.check(config)
            if documents and analysis.check_documents:
                analysis.check_documents(config, documents)

    with study.lock:
        documents = study.config.corpus and study.desk.corpus.documents
        yield (draft := ConfigDraft(study.file))
        draft.save(check)


def keep(study: OpenStudy, question: Question) -> dict[str, Any]:
    """Adds the question's `kind` of thing to the config, and reruns. Gives what it is kept as."""
    keepers = {"set": _set, "replacement": _replacement, "event": _event, "comparison": _comparison}
    if study.config.corpus and question.kind != "replacement":
        _try_queries(study, question)
    with changing(study) as draft:
        kind, name = keepers.get(question.kind, _term)(study, draft, question)
    study.update()
    return {"kind": kind, "name": name}


def remove(study: OpenStudy, question: Question) -> dict[str, Any]:
    """Takes something out of the config, and reruns. A coded file stays where it is."""
    with changing(study) as draft:
        config, kind, name = draft.config, question.kind, question.name
        entries = {"term": dict.fromkeys(config.trends.terms), "concept": config.trends.concepts}
        entries |= {"set": config.variants, "event": config.events, "comparison": config.comparisons}
        named(entries.get(kind, {}), name, kind)
        draft.remove(TERMS, name) if kind == "term" else draft.remove((*PLACES[kind], name))
    study.update()
    return {}


def _try_queries(study: OpenStudy, question: Question) -> None:
    """Some mistakes show only in a search, such as a tag in a corpus that has none. They would stop every run."""
    if question.set or question.concept:
        return
    desk, config = study.desk, study.config
    if question.has_forms:
        counted(desk, question, set_of(config, question)[1])
        return
    for query in [question.query] if question.kind in ("term", "concept") else question.queries:
        counted(desk, question, concept_of(config, question, query)[1])


def _term(study: OpenStudy, draft: ConfigDraft, question: Question, query: str = "") -> tuple[str, str]:
    """A query that has exclusions, or is to be coded, is a concept."""
    trends = draft.config.trends
    name, concept = concept_of(draft.config, question, query)
    if not (concept.exclude or question.kind == "concept" or name in trends.concepts):
        if name not in trends.terms:
            draft.append(TERMS, name)
        return "term", name
    for known, other in trends.concepts.items():
        if ConceptSettings(queries=other.queries, exclude=other.exclude) == concept:
            return "concept", known
    if name in trends.terms:  # the concept takes its place
        draft.remove(TERMS, name)
    name = _unused(name, trends.concepts)
    draft.add((*CONCEPTS, name), concept.model_dump(exclude_defaults=True))
    return "concept", name


def _set(study: OpenStudy, draft: ConfigDraft, question: Question) -> tuple[str, str]:
    name, settings = set_of(draft.config, question)
    entry = settings.model_dump(exclude_defaults=True) | splitting(study.desk, settings, question)
    entry = {key: value for key, value in entry.items() if value}
    if any(question.labels):
        forms = {
            label or query: [query] for label, query in zip(question.labels, settings.forms, strict=False)
        }
        if len(forms) < len(settings.forms):
            raise UserError("Give each form a name of its own.")
        name, entry["forms"] = " or ".join(forms), forms
    return _add_set(draft, question.name or name + f" by {question.by}" * bool(question.by), entry)


def _replacement(study: OpenStudy, draft: ConfigDraft, question: Question) -> tuple[str, str]:
    pair = named(
        {pair["name"]: pair for pair in replacements(study)}, question.name, "discovered replacement"
    )
    is_plain = all(queries == [form] for form, queries in pair["forms"].items())
    return _add_set(draft, pair["name"], {"forms": list(pair["forms"]) if is_plain else pair["forms"]})


def _add_set(draft: ConfigDraft, name: str, entry: dict[str, Any]) -> tuple[str, str]:
    if known := kept_as(draft.config, VariantSettings.model_validate(entry)):
        return "set", known
    draft.add(("variants", name := _unused(name, draft.config.variants)), entry)
    return "set", name


def _event(study: OpenStudy, draft: ConfigDraft, question: Question) -> tuple[str, str]:
    """The first of the chosen periods is the first after the event."""
    date = question.first.partition("–")[0]
    if draft.config.corpus and question.first in (documents := study.desk.design.documents).periods.label:
        date = period_dates(documents)[0][documents.periods.label.index(question.first)]
    year, is_quarter, quarter = date.partition("-Q")
    date = f"{year}-{3 * int(quarter) - 2:02}" if is_quarter and quarter.isdecimal() else date
    _subject(study, draft, question)
    events, name = draft.config.events, question.name.strip() or date
    if events.get(name) != date:
        draft.add(("events", name := _unused(name, events)), date)
    return "event", name


def _comparison(study: OpenStudy, draft: ConfigDraft, question: Question) -> tuple[str, str]:
    column, groups = study.desk.concordancer.column(question.by), [*filter(None, study.desk.groups(question))]
    is_all = set(groups) >= set(column.values) - {""}
    _subject(study, draft, question)
    comparisons = draft.config.comparisons
    for known, other in comparisons.items():
        if other.by == column.name and set(other.groups) == set(() if is_all else groups):
            return "comparison", known
    name = _unused(column.name if is_all else listing(groups, 4), comparisons)
    draft.add(("comparisons", name), {"by": column.name} | ({} if is_all else {"groups": groups}))
    return "comparison", name


def _subject(study: OpenStudy, draft: ConfigDraft, question: Question) -> None:
    """Events and comparisons test the study's own terms and sets, so the typed queries are kept with them."""
    if question.set or question.concept:
        return
    if question.has_forms:
        _set(study, draft, question.model_copy(update={"name": "", "labels": []}))
    for query in () if question.has_forms else question.queries:
        _term(study, draft, question, query)


def _unused(name: str, taken: Collection[str]) -> str:
    """Names that differ only in case would share a folder."""
    names = (f"{name} {number}" if number > 1 else name for number in count(1))
    return next(each for each in names if each.casefold() not in {other.casefold() for other in taken})
