"""From what the readers found to the dated documents of a study, with a reason for each one left out."""

import codecs
from collections import Counter
from dataclasses import dataclass
from functools import cache
from itertools import chain

import numpy as np

from wordtide.config.corpus import CorpusSettings, TimeSettings
from wordtide.corpus import metadata, periods
from wordtide.corpus.dating import Columns, Placed, placer, time_limits, written_dates
from wordtide.corpus.fields import Fields
from wordtide.corpus.model import TEXT_FROM, Documents, Record, Skipped
from wordtide.errors import UserError
from wordtide.files.names import find_name, fold
from wordtide.files.tables import read_table
from wordtide.files.where import matching
from wordtide.phrasing import listing, plural, quoted


@dataclass(frozen=True)
class Catalogue:
    documents: Documents
    rows: np.ndarray  # each document's index among the records
    skipped: list[Skipped]
    notes: list[str]


def check_settings(corpus: CorpusSettings, time: TimeSettings) -> None:
    """The checks that need no file."""
    if corpus.fields:
        Fields(corpus.fields)
    try:
        "".encode(codecs.lookup(corpus.encoding or "utf-8").name)
    except LookupError:
        raise UserError(
            f"corpus.encoding: '{corpus.encoding}' is not known. Examples are cp1252, cp1251 and shift_jis."
        ) from None
    if corpus.join and (corpus.id or not corpus.metadata):
        raise UserError("corpus.join needs corpus.metadata, and takes the place of corpus.id.")
    if corpus.columns and "word" not in map(str.lower, corpus.columns):
        raise UserError("corpus.columns must include 'word', as in [word, tag, lemma].")
    time_limits(time)


def catalogue(
    records: list[Record],
    tokens: np.ndarray,
    skipped: list[Skipped],
    corpus: CorpusSettings,
    time: TimeSettings,
) -> Catalogue:
    if not records:
        raise _nothing_left(skipped, "")
    draft = Draft(records, skipped)
    draft.describe(corpus)
    for key, names in (("cluster", [corpus.cluster] if corpus.cluster else []), ("adjust", corpus.adjust)):
        for name in names:
            find_name(name, draft.columns, f"corpus.{key}")
    draft.select(corpus)

    written, origin = written_dates(records, draft.columns, corpus.date)
    place = placer([written[n] for n in draft.remaining()], corpus, time)
    placed: dict[int, Placed] = {}
    for n in draft.remaining():
        outcome = place(written[n])
        if isinstance(outcome, Placed):
            placed[n] = outcome
        else:
            draft.reasons[n] = (
                "no row in the metadata table" if n in draft.rowless and not written[n] else outcome
            )
    ids = _unique(draft.ids)
    skipped = [*draft.skipped, *(Skipped(ids[n], reason) for n, reason in sorted(draft.reasons.items()))]
    if not placed:
        raise _nothing_left(skipped, origin)

    rows = np.fromiter(placed, dtype=np.int64)
    ordinals, period = np.unique([where.period for where in placed.values()], return_inverse=True)
    documents = Documents(
        id=[ids[n] for n in placed],
        date=[where.date for where in placed.values()],
        period=period,
        tokens=np.asarray(tokens)[rows],
        metadata={name: [cells[n] for n in placed] for name, cells in draft.columns.items()},
        periods=periods.describe(ordinals, time.bin),
    )
    notes = [] if corpus.date else [f"Dates were taken from {origin}."]
    return Catalogue(documents, rows, skipped, notes + _notes(draft, placed, documents, corpus))


class Draft:
    """The records as columns, while settings add to them and rule some out."""

    def __init__(self, records: list[Record], skipped: list[Skipped]) -> None:
        self.records, self.skipped = records, list(skipped)
        self.ids = [record.id for record in records]
        self.columns: Columns = {}
        self.reasons: dict[int, str] = {}
        self.rowless: set[int] = set()
        for name in dict.fromkeys(chain.from_iterable(record.metadata for record in records)):
            self._add(name, [record.metadata.get(name, "") for record in records])

    def remaining(self) -> list[int]:
        return [n for n in range(len(self.ids)) if n not in self.reasons]

    def describe(self, corpus: CorpusSettings) -> None:
        """Adds the columns of `fields` and of the metadata table."""
        if corpus.fields:
            self._add_fields(Fields(corpus.fields))
        if corpus.id and (not corpus.metadata or fold(corpus.id) in map(fold, self.columns)):
            own = self.columns[find_name(corpus.id, self.columns, "corpus.id")]
            self.ids = [name or id for name, id in zip(own, self.ids, strict=True)]
        if corpus.metadata:
            self._add_table(corpus.metadata, corpus)

    def select(self, corpus: CorpusSettings) -> None:
        known = {"id": self.ids, **self.columns}
        for name, condition in corpus.where.items():
            cells = known[find_name(name, known, "corpus.where")]
            keep = matching({name: condition}, {name: cells}.__getitem__, len(cells))
            for n in np.flatnonzero(~keep).tolist():
                self.reasons.setdefault(n, f"left out by corpus.where: {name} is '{cells[n]}'")

    def _add(self, name: str, cells: list[str]) -> None:
        """A later column fills in and overrides an earlier one of the same name."""
        name = next((known for known in self.columns if known.casefold() == name.casefold()), name)
        if name in self.columns:
            cells = [new or old for new, old in zip(cells, self.columns[name], strict=True)]
        self.columns[name] = cells

    def _add_fields(self, fields: Fields) -> None:
        read = cache(fields.read)
        values = [read(record.file) for record in self.records]
        for n, found in enumerate(values):
            if found is None:
                self.reasons[n] = "the path does not fit corpus.fields"
        if len(self.reasons) == len(values):
            raise UserError(f"corpus.fields fits no file. One file's path is '{self.records[0].file}'.")
        for place, name in enumerate(fields.names):
            self._add(name, [found[place] if found else "" for found in values])

    def _add_table(self, path: str, corpus: CorpusSettings) -> None:
        table = read_table(path, expect=[name for name in (corpus.id, corpus.date, *corpus.join) if name])
        if corpus.join:
            shared = {
                name: self.columns[find_name(name, self.columns, "corpus.join")] for name in corpus.join
            }
            rows, key = metadata.rows_by_fields(table, shared), corpus.join[0]
        else:
            key = corpus.id or metadata.naming_column(table, self.ids) or table.names[0]
            # Files that were skipped have rows too, which must not be reported as having no file.
            rows = metadata.rows_by_name(table, key, self.ids + [skip.id for skip in self.skipped])
        used, names = set(rows), table.text(key)
        rows = rows[: len(self.ids)]
        if max(rows) == metadata.NO_ROW:
            raise UserError(
                f"No row of {path} matches a document. Its column '{key}' has values such as "
                f"'{next(filter(None, names), '')}', and the documents have '{(shared[key] if corpus.join else self.ids)[0]}'. "
                "corpus.id should be the column that names the files, or corpus.join a field that both share."
            )
        self.rowless = {n for n, row in enumerate(rows) if row == metadata.NO_ROW}
        matched = {names[row] for row in used - {metadata.NO_ROW}}
        self.skipped += [
            Skipped(name or f"row {line}", f"no file for this metadata row: row {line} of the table")
            for name, line in zip(names, table.lines, strict=True)
            if name not in matched and not corpus.join
        ]
        for name in filter(None, dict.fromkeys(table.names)):
            cells = [*table.text(name), ""]  # NO_ROW finds the empty cell at the end
            self._add(name, [cells[row] for row in rows])


def _unique(ids: list[str]) -> list[str]:
    taken = set(ids)
    if len(taken) == len(ids):
        return ids
    seen: Counter[str] = Counter()
    unique = []
    for id in ids:
        seen[id] += 1
        while seen[id] > 1 and f"{id} ({seen[id]})" in taken:
            seen[id] += 1
        unique.append(id if seen[id] == 1 else f"{id} ({seen[id]})")
    return unique


def _notes(
    draft: Draft, placed: dict[int, Placed], documents: Documents, corpus: CorpusSettings
) -> list[str]:
    def tally(counts: Counter[str]) -> str:
        return listing(f"{name} ({plural(count, 'document')})" for name, count in counts.most_common())

    notes = []
    encodings = Counter(draft.records[n].encoding for n in placed if draft.records[n].encoding)
    if set(encodings) - {"utf-8"}:
        example = next(draft.ids[n] for n in placed if draft.records[n].encoding not in ("", "utf-8"))
        notes.append(
            f"Files were read as {tally(encodings)}. If letters look wrong in {example}, set corpus.encoding."
        )
    if origins := Counter(filter(None, documents.metadata.get(TEXT_FROM, []))):
        notes.append(f"Text was taken from {tally(origins)}.")
    if spread := sum(where.spread for where in placed.values()):
        notes.append(
            f"Dates that span several periods were placed at their middle ({plural(spread, 'document')})."
        )
    if rowless := len(draft.rowless.intersection(placed)):
        notes.append(
            f"The metadata table has no row for {plural(rowless, 'document')}, dated by other means."
        )
    for name in filter(None, dict.fromkeys([corpus.cluster, *corpus.adjust])):
        if blank := documents.metadata[find_name(name, documents.metadata)].count(""):
            notes.append(f"{quoted(name)} is empty for {plural(blank, 'document')}.")
    return notes


def _nothing_left(skipped: list[Skipped], origin: str) -> UserError:
    groups: dict[str, list[Skipped]] = {}
    for skip in skipped:
        groups.setdefault(skip.reason.partition(":")[0], []).append(skip)
    lines = [
        f"  {len(group):,} skipped, such as {group[0].id} ({group[0].reason})"
        for group in sorted(groups.values(), key=len, reverse=True)[:6]
    ]
    if "no date" in groups:
        lines.append(
            f"Dates were looked for in {origin}. corpus.date names a column of dates, corpus.metadata a table "
            'with one, and corpus.fields their place in file names, as in "{author}_{year}.txt".'
        )
    return UserError(
        "\n".join(["No document is left to analyse." if lines else "The corpus has no documents.", *lines])
    )
