"""Documents that follow one another in a file, with a line between them: news downloads, chats and diaries.

One mechanism serves all. A divider cuts the file into pieces, and each piece is a head, a body and a tail of
labelled fields. Only the body is text; the rest becomes metadata.
"""

import re
from collections import Counter
from typing import NamedTuple

from wordtide.corpus.dating.columns import date_columns
from wordtide.corpus.describing.fields import divider
from wordtide.corpus.model import TEXT_FROM
from wordtide.corpus.readers.records.rows import NamedCells
from wordtide.files.dates import MONTHS, read_date, with_century
from wordtide.files.names import fold

GLANCE = 2500  # letters at each end of a file, which cover a download's first page and its summary
HEAD_LINES = 14  # the most that a database puts between an article's first line and its body
SHORT_LINE = 120  # letters. A field or a notice fits, and a paragraph seldom does
WRAPPED = range(55, 91)  # the length of a line that was broken for its width

_DOCUMENT = r"(?:do[ck]ument(?:s|e|en|os?|i)?|DO[CK]UMENT(?:S|E|EN|OS?|I)?|Do[ck]ument(?:s|e|en|os?|i)?)"
_COUNT = r"\d+ (?:of|OF|von|VON|de|DE|sur|van|di) \d+"
_OPENS = rf"(?:FOCUS - )?{_COUNT} {_DOCUMENT}|{_DOCUMENT} {_COUNT}"
_CLOSES = rf"End of Document|Ende des Dokuments|Fin d(?:u|el) documento?|{_DOCUMENT} (?=\w*\d{{8}})[A-Za-z0-9]{{20,30}}"
_RULE = r"_{20,}|={20,}|-{20,}"
_MESSAGE = (
    r"^\u200e?\[?(?P<date>\d\d?[./]\d\d?[./]\d\d(?:\d\d)?),? \d\d?[:.]\d\d[^\]\n-]{0,10}(?:\]| -) "
    r"(?:(?P<author>[^:\n]{1,60}): (?P<text>.*)|(?P<notice>.*))$"
)
_ALONE = r"\n[^\S\n]*(?:{})[^\S\n]*$"  # a search is far quicker from a line end than from ^
_OPENING, _CLOSING, _RULED = (
    re.compile(_ALONE.format(line), re.MULTILINE) for line in (_OPENS, _CLOSES, _RULE)
)
_MESSAGES = re.compile(_MESSAGE, re.MULTILINE)
_ANY_DIVIDER = re.compile(_ALONE.format(rf"(?=[\dDEFd_=-])(?:{_OPENS}|{_CLOSES}|{_RULE})"), re.MULTILINE)

_LABEL = re.compile(r"([^\W\d_][\w/ -]{1,34}?) ?:(?:\s+|$)")
_BODY = re.compile(
    r"(?:Body|Textkörper)$|(?:Full [Tt]ext|FULL TEXT|Volltext|Texte intégral|BODY|TEXT|Text|Body) ?:\s*"
)
_LENGTH = re.compile(
    r"(?:\w+ ?:\s*)?[\d,.]+ (?:words|Wörter|mots|palabras|parole|woorden|palavras)", re.IGNORECASE
)
_NOTICE = re.compile(
    r"copyright\b.{0,60}(?:\d{4}|©)|©|\(c\) \d|all rights reserved|alle rechte vorbehalten|classification$",
    re.IGNORECASE,
)
_ROLES = {
    **dict.fromkeys(("byline", "author", "autor", "auteur"), "author"),
    **dict.fromkeys(("title", "headline", "titel"), "title"),
    **dict.fromkeys(("publicationtitle", "publication", "source"), "publication"),
    **dict.fromkeys(("section", "rubrik", "rubrique"), "section"),
    **dict.fromkeys(("language", "languageofpublication", "sprache", "langue"), "language"),
}
# These are fields even if few articles have them. Any other label must recur, as "Warning:" may open a paragraph.
_USUAL = """length dateline highlight loaddate graphic subject credit caption correction correctiondate url links
    documenttype publicationtype publicationinfo journalcode abstract location people person geographic organization
    company industry country state city ticker update länge grafik database lastupdated proquestdocumentid
    publisher encart sujet"""
_FIELDS = {*_ROLES, *_USUAL.split()}


class _Piece(NamedTuple):
    given: NamedCells  # by its divider
    lines: list[str]


def articles(text: str, split: str | None, skipped: list[str]) -> list[NamedCells] | None:
    """A row for each document, or None if the text is one. `skipped` is told of text outside them all."""
    ends = f"\n{text[:GLANCE]}\n{text[-GLANCE:]}".replace("\r", "\n").replace("\xa0", " ")
    if split:
        dividers = [divider(split)]
    elif _MESSAGES.match(text):
        dividers = [_MESSAGES]
    elif _ANY_DIVIDER.search(ends):
        dividers = [lines for lines in (_OPENING, _CLOSING, _RULED) if lines.search(ends)]
    else:
        return None
    for between in dividers:
        pieces = _pieces(re.sub(r"\r\n?", "\n", "\n" + text.replace("\xa0", " ")), between)
        if len(pieces) < 2:
            continue
        # What comes before an opening line or after a closing one is the download's own cover or summary.
        opens = between is _OPENING or "date" in between.groupindex or "year" in between.groupindex
        outside = [pieces.pop(0 if opens else -1)] if opens or between is _CLOSING else []
        pieces = [piece for piece in pieces if piece.given or any(piece.lines)]
        labels = _recurring_labels(pieces)
        if between is _CLOSING:
            _label_publishers(pieces)
        rows = [_row(piece, labels, loose=between is not _RULED) for piece in pieces]
        dated = sum(bool(row.get("date")) for row in rows)
        if between is _RULED:  # prose has rules too, so here the dates must be labelled, and in most pieces
            is_many = 2 * dated >= len(rows) and (
                dated > 1 or any("proquest document id" in row for row in rows)
            )
        else:
            is_many = bool(split or dated or len(rows) > 2)
        if rows and is_many:
            if words := sum(len(line.split()) for piece in outside for line in piece.lines):
                skipped.append(
                    f"not a document: {words:,} words before the file's first document or after its last"
                )
            return rows
    return None


def _pieces(text: str, between: re.Pattern[str]) -> list[_Piece]:
    pieces, start = [], 0
    given: NamedCells = {}
    for found in between.finditer(text):
        fields = {name.lower(): value.strip() for name, value in found.groupdict("").items()}
        if "date" not in fields or _is_date(fields["date"]):
            pieces.append(_Piece(given, _lines(text[start : found.start()])))
            given, start = fields, found.end()
    return [*pieces, _Piece(given, _lines(text[start:]))]


def _lines(text: str) -> list[str]:
    return [line.strip() for line in text.strip().split("\n")]


def _recurring_labels(pieces: list[_Piece]) -> set[str]:
    """The labels that many pieces have and none has twice, as the speakers of an interview would be."""
    counts = [
        Counter(fold(found[1]) for line in piece.lines if (found := _LABEL.match(line))) for piece in pieces
    ]
    pieces_with = Counter(label for count in counts for label in count)
    repeated = Counter(label for count in counts for label in count if count[label] > 1)
    recurring = {
        label for label, n in pieces_with.items() if n > max(1, len(pieces) / 4) and 10 * repeated[label] < n
    }
    return recurring | {*date_columns(pieces_with), *_FIELDS}


def _label_publishers(pieces: list[_Piece]) -> None:
    """Factiva ends an article with its publisher, unlabelled. It shows by being the same in several."""
    last_lines = Counter(piece.lines[-1] for piece in pieces)
    for piece in pieces:
        line = piece.lines[-1]
        if len(piece.lines) > 1 and last_lines[line] > 2 and len(line) < SHORT_LINE and not _label(line):
            piece.lines[-1] = f"Publisher: {line}"


def _row(piece: _Piece, labels: set[str], loose: bool) -> NamedCells:
    """With `loose`, a date needs no label."""
    if "text" in piece.given:
        return piece.given | {"text": "\n".join([piece.given["text"], *piece.lines]).strip()}
    blocks = _blocks(piece.lines, labels)
    if "date" in piece.given or "year" in piece.given:  # what follows such a line is the user's own text
        start = next((n for n, block in enumerate(blocks) if _label(block) not in labels), len(blocks))
        return (
            _described(blocks[:start], [], labels, False) | piece.given | {"text": "\n".join(blocks[start:])}
        )
    start = _body_start(blocks, labels, loose)
    end = _body_end(blocks, start, labels)
    row = _described(blocks[:start], blocks[end:], labels, loose)
    body = blocks[start:end]
    if body and (marker := _BODY.match(body[0])):
        body[0] = body[0][marker.end() :]
    text = "\n".join(body).strip()
    if text.lower() in ("", "not available."):
        text = row.pop("abstract", "").removesuffix("None available.")
    return row | piece.given | {"text": text, TEXT_FROM: "each article's body, without its title and fields"}


def _blocks(lines: list[str], labels: set[str]) -> list[str]:
    """The lines that are not blank, with a field's wrapped value put back on its first."""
    blocks: list[str] = []
    before = ""
    for line in lines:
        runs_on = len(before) in WRAPPED and not before.endswith(".") and _label(blocks[-1]) in labels
        if line and runs_on and not _label(line) and not _BODY.match(blocks[-1]) and len(line) < WRAPPED.stop:
            blocks[-1] += f" {line}"
        elif line:
            blocks.append(line)
        before = line
    return blocks


def _label(block: str) -> str:
    return fold(found[1]) if (found := _LABEL.match(block)) else ""


def _body_start(blocks: list[str], labels: set[str], loose: bool) -> int:
    """At its marker; or after the head's last field, date, length or notice, and before any long line."""
    marked = next((n for n, block in enumerate(blocks) if _BODY.match(block)), None)
    if marked is not None and any(
        _label(block) in labels or is_date_line(block) for block in blocks[:marked][-HEAD_LINES:]
    ):
        return marked
    start, sentences = 0, 0
    for n, block in enumerate(blocks[: 2 * HEAD_LINES]):
        is_field = _label(block) in labels
        if (
            is_field
            or (start and _NOTICE.match(block))
            or _LENGTH.fullmatch(block)
            or (loose and is_date_line(block))
        ):
            if is_field and sentences:
                break  # this is the tail of a short article
            start, sentences = n + 1, 0
            if (
                _NOTICE.match(block)
                and not is_field
                and not any(_label(b) in labels for b in blocks[n + 1 : n + 2])
            ):
                break
            loose = loose and not is_date_line(block)  # the body may have a date on a line of its own too
        elif (start and len(block) > 2 * SHORT_LINE) or n - start > HEAD_LINES // 2:
            break
        else:
            sentences += any(map(_LENGTH.fullmatch, blocks[:start])) and _label(blocks[start - 1]) in labels
    return start


def _body_end(blocks: list[str], start: int, labels: set[str]) -> int:
    """Before the first field that only labelled lines and notices follow."""
    end = len(blocks)
    for n in range(len(blocks) - 1, start, -1):
        label = _label(blocks[n])
        if label in labels or _NOTICE.match(blocks[n]):
            end = n
        elif not label and (
            len(blocks[n]) > SHORT_LINE
            or n < end - 2
            or (end < len(blocks) and _label(blocks[n - 1]) not in labels)
        ):
            break
    return end


def _described(head: list[str], tail: list[str], labels: set[str], loose: bool) -> NamedCells:
    """The labelled fields, and the date, publication and title that the head has by their places."""
    row: NamedCells = {}
    for block in (*head, *tail):
        if (found := _LABEL.match(block)) and (label := fold(found[1])) in labels:
            row.setdefault(_ROLES.get(label, found[1].lower()), block[found.end() :])
    dates = [row.pop(name) for name in date_columns(row)]
    plain = [b for b in head if _label(b) not in labels and not _NOTICE.match(b)]
    at = max((n for n, block in enumerate(plain) if loose and is_date_line(block)), default=None)
    if at is not None:
        dates.append(_without_time(plain[at]))
        before, after = plain[max(0, at - 4) : at], [b for b in plain[at + 1 :] if _without_time(b)]
        if before and _LENGTH.fullmatch(before[-1]):  # the source follows the date
            source, titles = after[:1], before[:-1]
            if titles and titles[-1].startswith("By "):
                row.setdefault("author", titles.pop().removeprefix("By "))
        else:
            source, titles = before[-1:], before[-2:-1] or after
        row.setdefault("publication", "".join(source))
        row.setdefault("title", max(titles, key=len, default=""))
    return row | {"date": next(filter(_is_date, dates), next(iter(dates), ""))}


def _without_time(line: str) -> str:
    return re.sub(r"\W*(?<![\dT])\d\d?:\d\d.*", "", line)


def _is_date(text: str) -> bool:
    return bool(read_date(text) or with_century(text, 1900))


def is_date_line(line: str) -> bool:
    """A day or a month, with a weekday or an edition at most. A headline with a year in it is none."""
    if len(line) > 70 or _label(line) or not re.search(r"\d{4}", line := _without_time(line)):
        return False
    words = re.findall(r"[^\W\d_]{3,}", line.lower())
    has_day_or_month = len(re.findall(r"\d+", line)) > 1 or any(word in MONTHS for word in words)
    return len(words) <= 4 and has_day_or_month and not _NOTICE.match(line) and bool(read_date(line))
