"""`wordtide init`: looks at a corpus, says what it found, and proposes a config."""

from dataclasses import dataclass, field
from typing import NamedTuple

import numpy as np

from wordtide.config.corpus import CorpusSettings, TimeSettings
from wordtide.corpus.catalogue import Catalogue, catalogue
from wordtide.corpus.dating.columns import date_columns
from wordtide.corpus.dating.written import chosen_columns
from wordtide.corpus.describing.draft import Draft
from wordtide.corpus.finding.sources import find_sources
from wordtide.corpus.model import TEXT_FROM, by_reason
from wordtide.corpus.readers.records.divide import A_LIST_OF_TEXTS
from wordtide.errors import Question, UserError
from wordtide.phrasing import listing, plural
from wordtide.starter import guesses
from wordtide.starter.config import config_text
from wordtide.starter.sample import CorpusSample, take_sample

FORMATS = {
    "text": "text files",
    "table": "a table with a row for each document",
    "tei": "TEI",
    "conllu": "CoNLL-U",
    "vrt": "a token a line (VRT)",
    "tagged": "text with a tag on each word",
    "alto": "ALTO pages",
    "page": "PAGE XML",
    "penn": "Penn brackets",
    "zotero": "a Zotero export",
    "ngrams": "Google Books n-grams, with a document for each year",
}
SHOWN = 5  # examples of each thing, so that the summary fits a screen


class Proposal(NamedTuple):
    """What `init` prints, and the config that it writes."""

    summary: str
    config: str


@dataclass
class _Study:
    """The settings so far, and what they make of the sample."""

    sample: CorpusSample
    chosen: dict[str, str]
    offered: dict[str, str] = field(default_factory=dict)
    needed: str | None = None
    question: str = ""

    def settings(self, **more: str) -> CorpusSettings:
        given = {
            key: value for key, value in (self.chosen | more).items() if key in CorpusSettings.model_fields
        }
        return CorpusSettings.model_validate(given)

    def catalogued(self, **more: str) -> Catalogue | None:
        records, skipped = self.sample.records, self.sample.skipped
        time = TimeSettings.model_validate({"bin": more.get("bin", "year"), "keep_strays": True})
        try:
            return catalogue(records, skipped, self.settings(**more), time)
        except Question:
            raise
        except UserError:
            return None

    def ask(self, key: str, example: str, question: str) -> None:
        self.needed, self.offered[key], self.question = key, example, question


def propose(path: str) -> Proposal:
    """Looks at the corpus under a path. Nothing is written."""
    settings = CorpusSettings(path=[path])
    inventory = find_sources(settings, lambda file: file.endswith("/study.yaml"))
    study = _Study(take_sample(inventory, settings), {"path": path, "format": inventory.format})
    found = None
    if study.sample.records:
        if column := guesses.text_column(study.sample.records):
            study.chosen["text"] = column
            if len(set(study.sample.records.metadata[TEXT_FROM])) > 1:  # then some files will not be read
                study.sample = take_sample(inventory, study.settings())
        try:
            found = _settle(study)
        except Question as question:
            study.ask(question.key, question.example, str(question))
    else:
        _ask_for_text(study)
    if language := guesses.language(study.sample.text):
        study.chosen["language"] = language
    return Proposal(_summary(study, found), config_text(study.chosen, study.offered, study.needed))


def _ask_for_text(study: _Study) -> None:
    unread = [
        skip for skip in study.sample.skipped if not skip.reason.startswith("not ")
    ] or study.sample.skipped
    tables = [skip for skip in unread if skip.reason.startswith("no text column")]
    if not tables:
        reasons = "".join(f"\n  {skip.id}: {skip.reason}" for skip in unread[:SHOWN])
        raise UserError(f"No document can be read in {study.chosen['path']}.{reasons}")
    study.ask("text", "COLUMN", f"{tables[0].id} has {tables[0].reason}")


def _settle(study: _Study) -> Catalogue | None:
    records, format = study.sample.records, study.chosen["format"]
    a_file_each = format not in ("table", "zotero", "ngrams") and records.id == records.file
    lists = {skip.id for skip in study.sample.skipped if skip.reason == A_LIST_OF_TEXTS}
    table = guesses.metadata_table(study.chosen["path"], list(records.id), lists) if a_file_each else None
    if table := guesses.tables_of_documents(study.chosen["path"], records) or table:
        # Files that date themselves need no table, and it may describe more than is here.
        settings = study.offered if all(records.date) else study.chosen
        settings["metadata"], settings["id"] = table
    draft = Draft(records, [])
    draft.describe(study.settings())
    if format != "ngrams":
        _choose_groups(study, draft.columns)
    if (dated := chosen_columns(records, draft.columns)) != date_columns(draft.columns):
        study.chosen["date"] = dated[0]
    found = study.catalogued()
    if not found:
        _ask_for_dates(study, [name for name in draft.columns if name != TEXT_FROM])
        return None
    if a_file_each and "metadata" not in study.chosen:
        found = _with_fields(study, found)
        _choose_groups(study, found.documents.metadata)
    return _with_bin(study, found)


def _ask_for_dates(study: _Study, names: list[str]) -> None:
    if names and (study.chosen["format"] == "table" or "metadata" in study.chosen):
        study.ask("date", "COLUMN", f"No dates were recognised. The columns are {listing(names, 20)}.")
    else:
        paths = study.sample.records.file
        study.ask(
            "fields",
            guesses.fields(paths) or "{name}_{year}",
            f"No one date was recognised in paths such as {paths[0]}. Put {{year}} or {{date}} where it "
            "stands. If the paths have none, set corpus.metadata to a table of files and dates instead. "
            'If a file holds many dated documents, describe the line that begins each, as in split: "=== {date} ===".',
        )


def _with_fields(study: _Study, found: Catalogue) -> Catalogue:
    """Names the parts of the files' names, provided that this loses no document and changes no date."""
    pattern = guesses.fields(found.documents.id)
    named = study.catalogued(fields=pattern) if pattern else None
    if not (pattern and named):
        return found
    if (named.documents.id, named.documents.date) != (found.documents.id, found.documents.date):
        return found
    study.chosen["fields"] = pattern
    return named


def _choose_groups(study: _Study, columns: guesses.SampledColumns) -> None:
    study.offered.pop("cluster", None)
    if cluster := guesses.cluster(columns):
        name, enough = cluster
        (study.chosen if enough else study.offered)["cluster"] = name
    if kind := guesses.adjust(columns):
        study.offered["adjust"] = kind  # this changes the question, so it is the user's to choose


def _with_bin(study: _Study, found: Catalogue) -> Catalogue:
    study.chosen["bin"] = guesses.time_bin(found.documents.date)
    if study.chosen["bin"] == "year" and (by_day := study.catalogued(date_order="dmy")):
        study.chosen["bin"] = guesses.time_bin(by_day.documents.date)
    try:
        return study.catalogued(bin=study.chosen["bin"]) or found
    except Question as question:
        study.ask(question.key, question.example, str(question))
        return found


def _summary(study: _Study, found: Catalogue | None) -> str:
    lines = [f"Format: {FORMATS[study.chosen['format']]}"]
    if study.chosen["format"] == "text" and study.sample.records.id != study.sample.records.file:
        lines[0] += ", divided into the documents that they hold"
    if found:
        lines += _described(found, study.sample.whole)
    proposed = {key: value for key, value in study.chosen.items() if key not in ("path", "format")}
    for heading, settings in (("Set in the config", proposed), ("Worth considering", study.offered)):
        if shown := [f"  {key}: {value}" for key, value in settings.items() if key != study.needed]:
            lines += ["", f"{heading}:", *shown]
    if found and (late := guesses.after_death(_with_offered_table(study, found).documents)):
        lines += [
            "",
            f"Check {plural(len(late), 'document')} dated long after the author's death: {listing(late, SHOWN)}. "
            "The date of a later edition would put old language in a new period.",
        ]
    if study.needed:
        lines += ["", f"Fill in corpus.{study.needed} before you run the study. {study.question}"]
    return "\n".join(lines)


def _with_offered_table(study: _Study, found: Catalogue) -> Catalogue:
    table = {key: study.offered[key] for key in ("metadata", "id") if key in study.offered}
    return (study.catalogued(**table) if table else None) or found


def _described(found: Catalogue, whole: bool) -> list[str]:
    documents = found.documents
    order = np.argsort(documents.period, kind="stable")
    shown = order[np.unique(np.linspace(0, len(order) - 1, SHOWN).round().astype(int))].tolist()
    first, last = documents.date[shown[0]], documents.date[shown[-1]]
    count = plural(len(documents.id), "document") + ("" if whole else " in the part that was looked at")
    lines = [f"Found: {count}, " + (f"from {first} to {last}" if first != last else f"of {first}"), ""]
    width = max(len(documents.date[n]) for n in shown)
    lines += [*(f"  {documents.date[n]:<{width}}  {documents.id[n]}" for n in shown), "", *found.notes]
    for reason, (example, *rest) in by_reason(found.skipped).items():
        lines.append(f"Left out, {reason}: {example.id}" + (f" and {len(rest):,} more" if rest else ""))
    return lines
