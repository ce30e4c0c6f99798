"""Guesses at the settings that a corpus needs. Each is written into the config, where it can be changed."""

import glob
import os
import re
from collections import Counter
from collections.abc import Collection, Mapping, Sequence
from contextlib import suppress
from functools import cache
from pathlib import Path

import chardet

from wordtide.corpus.dating import periods
from wordtide.corpus.dating.columns import date_columns
from wordtide.corpus.describing.metadata import NO_ROW, naming_column, rows_by_name
from wordtide.corpus.finding.filenames import SUFFIXES, is_hidden, stem, suffix
from wordtide.corpus.finding.sources import folder_of
from wordtide.corpus.model import DOCUMENT_ID, TEXT_FROM, Documents, Records
from wordtide.errors import UserError
from wordtide.files.anonymous import anonymous
from wordtide.files.dates import read_date
from wordtide.files.names import fold
from wordtide.files.tables import read_table
from wordtide.files.values import shared

SampledColumns = Mapping[str, Sequence[str]]

ENOUGH_PERIODS = 10  # to show a course, and to tell a trend from a period's own topics
ENOUGH_CLUSTERS = 20  # with fewer, a test across clusters can hardly find anything
LARGEST_METADATA = 30 << 20  # a larger table is a corpus, and slow to try
LONG_AFTER_DEATH = 10  # years. What a writer leaves unprinted mostly appears sooner
_VAGUE = re.compile("(?:text)?(?:country|name|code)(?:id|name)?")
_PEOPLE = re.compile(
    r"(?:text|doc|meta)?(?:author|autor|auteur|speaker|writer|creator|president|user|sender|from|byline|screenname)s?"
    rf"(?:id|idstr|name|screenname|username|fullname|fullnames)?|{_VAGUE.pattern}"
)
_DEATH = re.compile("death|died|^dod$|todes|sterbe|décès")
_KINDS = re.compile("genre|register|type|categor|section|rubri|domain|medium|folder|group|source|publication")


def language(text: str) -> str | None:
    """The two-letter code of a text's language, if there is text enough to tell."""
    if sum(map(str.isalpha, text)) < 100:
        return None
    found: str | None = chardet.detect(text.encode(errors="ignore"))["language"]
    return found if found and len(found) == 2 else None


def metadata_table(path: str, ids: list[str], lists: Collection[str] = ()) -> tuple[str, str] | None:
    """A table in or beside the corpus's folder that names most of its files, and the column that does.

    `lists` are the corpus's text files that proved to be tables.
    """
    folder = Path(folder_of(os.path.expanduser(path)))
    tables = [
        file
        for place in (folder, Path(os.path.normpath(folder / "..")))
        if os.access(place, os.R_OK)
        for file in sorted(place.iterdir())
        if (suffix(file.name) in SUFFIXES["table"] or file.name in lists)
        and not is_hidden(file.name)
        and file.is_file()
    ]
    for file in [file for file in tables if file.stat().st_size < LARGEST_METADATA][:10]:
        try:
            table = read_table(file)
            column = naming_column(table, ids)
            # Where files are called 1850.txt or 12.txt, any table of years or numbers would fit.
            numbered = column and all(name.isdecimal() for name in table.text(column))
            if not column or (numbered and not re.search("id|file|name|doc", column.lower())):
                continue
            if 2 * rows_by_name(table, column, ids).count(NO_ROW) < len(ids):
                return str(file), column
        except UserError:
            continue  # some other table
    return None


def tables_of_documents(path: str, records: Records) -> tuple[str, str] | None:
    """A table, or a glob for one beside each file, that lists CoNLL-U's documents, and the column that does."""
    if not (names := list(filter(None, records.metadata.get(DOCUMENT_ID, [])))):
        return None
    first = Path(os.path.expanduser(path), stem(records.file[0]))
    beside = [
        file
        for file in first.parent.glob(glob.escape(first.name) + "*")
        if suffix(file.name) in SUFFIXES["table"]
    ]
    for file in sorted(beside, key=lambda file: len(file.name)):
        with suppress(UserError):
            if column := naming_column(read_table(file), names):
                return os.path.join(glob.escape(path), "**", "*" + file.name.removeprefix(first.name)), column
    return metadata_table(path, names)


def text_column(records: Records) -> str | None:
    """The column that the text was taken from, if it is the same throughout.

    An account's archive has a script for each kind of thing, private messages among them. The kind meant is the
    one that is described most fully.
    """
    origins = records.metadata.get(TEXT_FROM, [""])
    if all(suffix(file) == ".js" for file in set(records.file)):
        filled = Counter[str]()
        for cells in records.metadata.values():
            filled.update(origin for origin, cell in zip(origins, cells, strict=True) if cell)
        origins = [filled.most_common(1)[0][0]]
    return origins[0].partition("“")[2].removesuffix("”") if len(set(origins)) == 1 else None


def fields(paths: Sequence[str]) -> str | None:
    """A pattern that names the parts of file names, where all have the same parts."""
    names = [stem(path).rpartition("/")[2] for path in paths]
    separator = next((mark for mark in "_.- " if all(mark in name for name in names)), None)
    parts = [names]
    if separator:
        cuts = min(name.count(separator) for name in names)
        ends_in_year = all(re.fullmatch(r"\d{4}", name.rpartition(separator)[2]) for name in names)
        split = str.rsplit if ends_in_year else str.split
        parts = [list(part) for part in zip(*(split(name, separator, cuts) for name in names), strict=True)]
    labels: list[str] = []
    for values in parts:
        label = _label(values)
        labels.append(label if label not in labels else f"{label}{len(labels) + 1}")
    pattern = (separator or "").join(f"{{{label}}}" for label in labels)
    endings = {path[len(stem(path)) :] for path in paths}
    pattern += endings.pop() if len(endings) == 1 else ""
    folders = {path.rpartition("/")[0].rpartition("/")[2] for path in paths}
    if 1 < len(folders) < len(paths) and all(folder and not re.search(r"\d", folder) for folder in folders):
        return "{folder}/" + pattern
    return pattern if separator else None


def _label(values: list[str]) -> str:
    for label, shape in (("year", r"(?:1\d|20)\d\d"), ("date", r"\d{4}-\d\d-\d\d"), ("number", r"\d+")):
        if all(re.fullmatch(shape, value) for value in values):
            return label
    if all(value.isupper() for value in values):
        return "code"
    return "group" if 3 * len(set(values)) <= len(values) and len(set(values)) < ENOUGH_CLUSTERS else "name"


def cluster(columns: SampledColumns) -> tuple[str, bool] | None:
    """A column that names who wrote several documents, and whether there are writers enough to test with.

    Each anonymous document is a source of its own, and counts as one.
    """
    sources = {}
    for name, cells in columns.items():
        if name != TEXT_FROM and _PEOPLE.fullmatch(fold(name)):
            tally = Counter(cells)
            nobody = anonymous(tally)
            named = len({shared(value) for value in tally.keys() - nobody})
            alone = sum(tally[value] for value in nobody)
            if 1 < named < len(cells) - alone:
                sources[name] = named, named + alone
    if not sources:
        return None
    # An author comes before a country, and an id, which keeps namesakes apart, before a name.
    best = max(sources, key=lambda name: (not _VAGUE.fullmatch(fold(name)), sources[name][0]))
    return best, sources[best][1] >= ENOUGH_CLUSTERS


def after_death(documents: Documents) -> list[str]:
    """The documents that are dated long after their author's death, each with both dates."""
    read = cache(read_date)
    columns = (cells for name, cells in documents.metadata.items() if _DEATH.search(fold(name)))
    deaths = next((cells for cells in columns if any(map(read, cells))), [])
    return [
        f"{id} ({date}; died {death})"
        for id, date, death in zip(documents.id, documents.date, deaths, strict=False)
        if read(death) and read(date)[0].first.year > read(death)[0].last.year + LONG_AFTER_DEATH
    ]


def adjust(columns: SampledColumns) -> str | None:
    """A column that sorts the documents into a few kinds."""
    for name, cells in columns.items():
        kinds = Counter(cells)
        few = 1 < len(kinds) <= min(30, len(cells) / 3) and kinds[""] < len(cells) / 10
        if few and _KINDS.search(fold(name)) and name != TEXT_FROM and not date_columns([name]):
            return name
    return None


def time_bin(dates: Sequence[str]) -> str:
    """Years, unless the corpus is too short for them or is spread thinly over centuries."""
    spans = [readings[0] for date in set(dates) if (readings := read_date(date))]
    years = {span.middle.year for span in spans}
    length = max(years) - min(years) + 1
    if length > 400 and len(years) < length / 2:
        return next((str(size) for size in (25, 50) if length <= 40 * size), "100")
    counts = {"year": len(years)}
    for bin in ("quarter", "month", "day"):
        if max(counts.values()) < ENOUGH_PERIODS and not any(periods.too_coarse(span, bin) for span in spans):
            counts[bin] = len({periods.ordinal(span.middle, bin) for span in spans})
    return max(counts, key=counts.__getitem__)
