"""Recognising words with lemmas and tags in a file that does not declare them, from a sample of its text."""

import re
from collections.abc import Sequence
from typing import NamedTuple

# Tagged text has a tag on every word, but for a title or so. No prose has a _ or / in even half of its words.
TAGGED_SHARE = 0.8
# Between a half and all of lemmas begin as their words do, and almost no tags.
LEMMA_LIKENESS = 0.35
MOST_FEATURES = 12  # in one cell, with spaces between them
STOPS = (".", ",", "。", "，", "।", "،")
MARKUP = re.compile(r"<[/?!]?[A-Za-z][^<>\n]*>(?![_/])")
_TAG = re.compile(r"(?![\d.,:]*\d\Z)[!-~]{1,24}")  # not a number: the longest tags, in Brown, have 17 signs
_NAMES = (("word", "token", "form"), ("lemma", "baseform"), ("tag", "pos", "upos"))

has_letter = re.compile(r"[^\W\d_]").search


class TokenColumns(NamedTuple):
    """Where a token's parts are among its cells. -1 is nowhere."""

    form: int
    lemma: int
    tag: int


def named_columns(names: Sequence[str]) -> TokenColumns | None:
    """The columns, if one of these names is that of the word. Korp ends some names in a slash."""
    names = [name.strip().lower().rstrip("/") for name in names]
    columns = TokenColumns(*(next((names.index(n) for n in choices if n in names), -1) for choices in _NAMES))
    return columns if columns.form >= 0 else None


def guessed_columns(rows: list[list[str]]) -> TokenColumns:
    """The columns, from what they hold. The word is the first that is not a number."""
    form = next(
        (n for n in range(min(map(len, rows), default=0)) if not all(r[n].isdigit() for r in rows)), 0
    )
    rows = [row for row in rows if row[form][:1].isalpha()]
    cells = [[cell.strip("|").lower() for cell in column] for column in zip(*rows, strict=False)]
    others = range(form + 1, len(cells))

    def alike(column: int, letters: int | None) -> int:
        return sum(a[:letters] == b[:letters] for a, b in zip(cells[column], cells[form], strict=True))

    lemmas = [n for n in others if alike(n, 2) > LEMMA_LIKENESS * len(rows)]
    tags = [n for n in others if n not in lemmas and any(cell[:1].isalpha() for cell in cells[n])]
    # A lower-cased or regularised word begins alike too, but a lemma has fewer values and strays further.
    lemma = min(lemmas, key=lambda n: (len(set(cells[n])), alike(n, None)), default=-1)
    return TokenColumns(form, lemma, (tags or [-1])[0])


def is_token_columns(sample: str) -> bool:
    """Whether this is running text with a token a line, and its tag or lemma after a tab.

    A table or a word list has no tagged punctuation among its rows, or has prose in its cells.
    """
    lines = [line for line in sample.splitlines() if line.strip() and not MARKUP.fullmatch(line.strip())]
    rows = [line.split("\t") for line in lines if "\t" in line.strip()]
    if not rows or len(rows) < TAGGED_SHARE * len(lines):
        return False
    form, lemma, tag = guessed_columns(rows)
    tokens = [row for row in rows if " " not in row[form] and not _has_prose(row, tag)]
    stops = sum(row[form] in STOPS for row in tokens)
    # Even legal prose has a stop or a comma in every hundred words. A word list has each once.
    return max(lemma, tag) >= 0 and len(tokens) >= TAGGED_SHARE * len(lines) and stops * 100 >= len(tokens)


def _has_prose(row: list[str], tag: int) -> bool:
    return (tag >= 0 and " " in row[tag].strip()) or any(cell.count(" ") > MOST_FEATURES for cell in row)


def tag_separator(sample: str) -> str:
    """The sign that joins each word to its tag, as in `the_AT` and `the/at`, or nothing if there is none.

    Lists of addresses, paths, dates or names have such signs too, but no tags in capitals and no tagged stops.
    """
    runs = [run for run in MARKUP.sub(" ", sample).split() if has_letter(run) or run[1:2] in ("_", "/")]
    for separator in "_/":
        parts = (run.rpartition(separator) for run in runs if "://" not in run)
        pairs = [(word, tag) for word, _, tag in parts if word and (_TAG.fullmatch(tag) or separator in word)]
        if len(pairs) >= max(TAGGED_SHARE * len(runs), 3):
            capitals = [tag for word, tag in pairs if tag.isupper() and not word.isupper() and "." not in tag]
            stops = [word for word, _ in pairs if word.partition(separator)[0] in STOPS]
            if 2 * len(capitals) > len(pairs) or len(pairs) / 100 <= len(stops) <= len(pairs) / 2:
                return separator
    return ""
