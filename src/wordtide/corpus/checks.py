"""Checks of the corpus and time settings that need no file, and so can come before any work."""

from wordtide.config.corpus import CorpusSettings, TimeSettings
from wordtide.corpus.describing.fields import Fields, divider
from wordtide.errors import UserError
from wordtide.files.text import decode


def check_settings(corpus: CorpusSettings, time: TimeSettings) -> None:
    """The checks that need no file."""
    if corpus.fields:
        Fields(corpus.fields)
    if corpus.split:
        divider(corpus.split)
    try:
        decode(b"", corpus.encoding)
    except (LookupError, ValueError):
        raise UserError(
            f"corpus.encoding: '{corpus.encoding}' is not known. Examples are cp1252, cp1251 and shift_jis."
        ) from None
    if corpus.join and (corpus.id or not corpus.metadata):
        raise UserError("corpus.join needs corpus.metadata, and takes the place of corpus.id.")
    if corpus.columns and "word" not in map(str.lower, corpus.columns):
        raise UserError("corpus.columns must include 'word', as in [word, tag, lemma].")
    time.limits()
