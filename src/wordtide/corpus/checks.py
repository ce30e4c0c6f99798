"""Checks of the corpus and time settings that need no file, and so can come before any work."""

import codecs

from wordtide.config.corpus import CorpusSettings, TimeSettings
from wordtide.corpus.dating.limits import time_limits
from wordtide.corpus.describing.fields import Fields
from wordtide.errors import UserError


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
