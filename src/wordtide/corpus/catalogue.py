"""From what the readers found to the dated documents of a study, with a reason for each one left out."""

from collections import Counter
from dataclasses import dataclass

import numpy as np

from wordtide.config.corpus import CorpusSettings, TimeSettings
from wordtide.corpus import periods
from wordtide.corpus.checks import check_settings
from wordtide.corpus.dating import Placed, placer, written_dates
from wordtide.corpus.draft import Draft
from wordtide.corpus.model import TEXT_FROM, Documents, Record, Skipped
from wordtide.errors import UserError
from wordtide.files.names import find_name
from wordtide.phrasing import listing, plural, quoted

__all__ = ["Catalogue", "catalogue", "check_settings"]


@dataclass(frozen=True)
class Catalogue:
    documents: Documents
    rows: np.ndarray  # each document's index among the records
    skipped: list[Skipped]
    notes: list[str]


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
    if draft.table_encoding and not draft.table_encoding.startswith("utf"):
        notes.append(
            f"The metadata was read as {draft.table_encoding}. If letters look wrong, save it as UTF-8."
        )
    if origins := Counter(filter(None, documents.metadata.get(TEXT_FROM, []))):
        notes.append(f"Text was taken from {tally(origins)}.")
    if repeats := sum(draft.ids[n] != id for n, id in zip(placed, documents.id, strict=True)):
        notes.append(
            f"Some ids are repeated ({plural(repeats, 'time')}). Each was counted, with (2), (3)... added."
        )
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
            f"Dates were looked for in {origin}. corpus.date names a column of dates, corpus.metadata a "
            'table with one, and corpus.fields their place in file names, as in "{author}_{year}.txt".'
        )
    return UserError(
        "\n".join(["No document is left to analyse." if lines else "The corpus has no documents.", *lines])
    )
