"""From what the readers found to the dated documents of a study, with a reason for each one left out."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from operator import ne

import numpy as np

from wordtide.config.corpus import CorpusSettings, TimeSettings
from wordtide.corpus.dating import periods
from wordtide.corpus.dating.placing import Placed, placed
from wordtide.corpus.dating.strays import check_years
from wordtide.corpus.dating.written import written_dates
from wordtide.corpus.describing.draft import Draft
from wordtide.corpus.model import TEXT_FROM, Documents, Records, Skipped, by_reason
from wordtide.errors import UserError
from wordtide.files import arrow
from wordtide.files.cells import Coded, are_distinct, coded
from wordtide.files.names import find_name
from wordtide.phrasing import listing, plural, quoted


@dataclass(frozen=True)
class Catalogue:
    """A study's documents, what was left out, and what the user should be told."""

    documents: Documents
    rows: np.ndarray  # each document's index among the records
    skipped: list[Skipped]
    notes: list[str]


def catalogue(
    records: Records,
    skipped: list[Skipped],
    corpus: CorpusSettings,
    time: TimeSettings,
) -> Catalogue:
    """Describes, selects and dates the records. `skipped` is what was not read. Each is given one token."""
    if not records:
        raise _nothing_left(skipped, "")
    if corpus.split and records.id == records.file:
        raise UserError(
            f"corpus.split: '{corpus.split}' fits no line. It must describe a whole line, and * is any text."
        )
    draft = Draft(records, skipped)
    draft.describe(corpus)
    for key, names in (("cluster", [corpus.cluster] if corpus.cluster else []), ("adjust", corpus.adjust)):
        for name in names:
            find_name(name, draft.columns, f"corpus.{key}")
    draft.select(corpus)

    written, origin = written_dates(records, draft.columns, corpus.date)
    rows = draft.remaining()
    remaining = coded(_at(rows, written))
    outcomes = placed(remaining.tally(), corpus, time)
    places = {text: place for text, place in outcomes.items() if isinstance(place, Placed)}
    numbers = dict.fromkeys(outcomes, -1) | {text: at for at, text in enumerate(places)}
    place_of = np.array([numbers[text] for text in remaining.values], np.int32)[remaining.codes]
    for n in rows[place_of < 0].tolist():
        has_no_row = n in draft.rowless and not written[n]
        draft.reasons[n] = "no row in the metadata table" if has_no_row else str(outcomes[written[n]])
    ids = _unique(draft.ids)
    skipped = [*draft.skipped, *(Skipped(ids[n], reason) for n, reason in sorted(draft.reasons.items()))]
    if not places:
        raise _nothing_left(skipped, origin)

    rows, place_of = rows[place_of >= 0], place_of[place_of >= 0]
    dates, ordinals, spread, years = zip(*places.values(), strict=True)
    distinct, period = np.unique(ordinals, return_inverse=True)
    documents = Documents(
        id=_at(rows, ids),
        date=Coded.of(dates, place_of),
        period=period[place_of],
        tokens=np.ones(len(rows), np.int64),
        metadata={name: _at(rows, cells) for name, cells in draft.columns.items()},
        periods=periods.describe(distinct, time.bin),
    )
    notes = [] if corpus.date else [f"Dates were taken from {origin}."]
    if min(years) < 0:
        notes.append(f"Years BCE are written with a minus sign: {min(years)} is {-min(years)} BCE.")
    notes += check_years(
        np.array(years)[place_of], lambda n: f"{documents.id[n]} ({documents.date[n]})", time, "document"
    )
    notes += _notes(draft, rows, documents, int(np.array(spread)[place_of].sum()), corpus)
    return Catalogue(documents, rows, skipped, notes)


def _at(rows: np.ndarray, cells: Sequence[str]) -> Sequence[str]:
    """`rows` are in order."""
    return cells if len(rows) == len(cells) else arrow.take(cells, rows)


def _unique(ids: Sequence[str]) -> Sequence[str]:
    if are_distinct(ids):
        return ids
    taken = set(ids)
    seen: Counter[str] = Counter()
    unique = []
    for id in ids:
        seen[id] += 1
        while seen[id] > 1 and f"{id} ({seen[id]})" in taken:
            seen[id] += 1
        unique.append(id if seen[id] == 1 else f"{id} ({seen[id]})")
    return unique


def _notes(
    draft: Draft, rows: np.ndarray, documents: Documents, spread: int, corpus: CorpusSettings
) -> list[str]:
    def tally(counts: Counter[str]) -> str:
        return listing(f"{name} ({plural(count, 'document')})" for name, count in counts.most_common())

    notes = []
    encodings = coded(_at(rows, draft.records.encoding)).tally()
    if set(encodings) - {"utf-8"}:
        # A wrong guess is likeliest to be a rare one, so each encoding has its example.
        files = dict(zip(_at(rows, draft.records.encoding), _at(rows, draft.records.file), strict=True))
        others = [name for name, _ in encodings.most_common() if name != "utf-8"]
        advice = (
            " A file with few accents can be guessed wrong. If letters look wrong in "
            f"{listing(files[name] for name in others)}, set corpus.encoding, "
            "as in cp1252 for Western European Windows."
        )
        notes.append(f"Files were read as {tally(encodings)}." + ("" if corpus.encoding else advice))
    if draft.table_encoding and not draft.table_encoding.startswith("utf"):
        notes.append(
            f"The metadata was read as {draft.table_encoding}. If letters look wrong, save it as UTF-8."
        )
    if origins := coded(documents.metadata.get(TEXT_FROM, [])).tally():
        notes.append(f"Text was taken from {tally(origins)}.")
    if (own := _at(rows, draft.ids)) != documents.id:
        repeats = sum(map(ne, own, documents.id))
        notes.append(
            f"Some ids are repeated ({plural(repeats, 'time')}). Each was counted, with (2), (3)... added."
        )
    if spread:
        notes.append(
            f"Dates that span several periods were placed at their middle ({plural(spread, 'document')})."
        )
    if rowless := len(draft.rowless - draft.reasons.keys()):
        notes.append(
            f"The metadata table has no row for {plural(rowless, 'document')}, dated by other means."
        )
    for name in filter(None, dict.fromkeys([corpus.cluster, *corpus.adjust])):
        if blank := documents.metadata[find_name(name, documents.metadata)].count(""):
            notes.append(f"{quoted(name)} is empty for {plural(blank, 'document')}.")
    return notes


def _nothing_left(skipped: list[Skipped], origin: str) -> UserError:
    groups = by_reason(skipped)
    lines = [f"  {len(g):,} skipped, such as {g[0].id} ({g[0].reason})" for g in list(groups.values())[:6]]
    if "no date" in groups:
        lines.append(
            f"Dates were looked for in {origin}. corpus.date names a column of dates, corpus.metadata a "
            'table with one, and corpus.fields their place in file names, as in "{author}_{year}.txt".'
        )
    return UserError(
        "\n".join(["No document is left to analyse." if lines else "The corpus has no documents.", *lines])
    )
