"""Checks of the corpus and time settings that need no file, and so can come before any work."""

import codecs
from datetime import date

from wordtide.config.corpus import CorpusSettings, TimeSettings
from wordtide.corpus.describing.fields import Fields
from wordtide.errors import UserError
from wordtide.files.dates import Span, read_date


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


def time_limits(time: TimeSettings) -> tuple[date, date]:
    """The first and last days that `time.from` and `time.to` allow."""
    spans = {}
    for key, text in (("from", time.from_), ("to", time.to)):
        readings = read_date(text) if text else [Span(date.min, date.max)]
        if len(readings) != 1:
            raise UserError(
                f"time.{key}: '{text}' is not a clear date. Write it as 1850, 1850-03 or 1850-03-02."
            )
        spans[key] = readings[0]
    if spans["from"].first > spans["to"].last:
        raise UserError(f"time.from ({time.from_}) is later than time.to ({time.to}).")
    return spans["from"].first, spans["to"].last
