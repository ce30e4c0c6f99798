"""Ids for hits, by which a coded file names them."""

import re

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc
import xxhash

from wordtide.corpus.model import Documents
from wordtide.corpus.queries.concordance import not_plain, spelt_out
from wordtide.corpus.queries.search import Hits, Streams
from wordtide.files import arrow

# Four or five words of English on each side: enough to tell hits apart, and seldom reached by an edit.
LETTERS_BEFORE, LETTERS_FROM = 20, 26
WINDOW = 32  # tokens, which hold that many letters even at one letter a token, with punctuation
ROWS_AT_ONCE = 100_000  # to bound the memory of their windows
NEIGHBOURS = 5  # the tokens on each side that a token id is made of
MULTIPLIER = np.uint64(0x9E3779B97F4A7C15)  # odd, so that multiplying loses no bits
_UNSTABLE = re.compile(r"^.*/|#\d+$")  # a folder or a row's number changes when documents are added
_NO_LETTER = re.compile(r"[\W_]+")
_OLD_TOKEN = re.compile(r"[^\W_]+(?:'[^\W_]+)*|\S")
_GAP_AT_APOSTROPHE = re.compile(r"(?<=\w') (?=\w)|(?<=\w) (?='\w|n't\b)")


def letters(text: str) -> str:
    """The letters and digits of a text, in one case: what every tokeniser leaves as it is."""
    return _NO_LETTER.sub("", text.casefold())


def letters_in(streams: Streams, types: np.ndarray) -> pa.Array:
    """The `letters` of each row of types."""
    forms, words = streams.lexicon.distinct(types)
    (places, others), piece = not_plain(forms), np.arange(len(forms))
    piece[places] = len(forms) + np.arange(len(places))
    pieces = pa.concat_arrays([pc.ascii_lower(forms), arrow.column(list(map(letters, others)))])
    return spelt_out(pieces, piece[words])


def hit_ids(streams: Streams, documents: Documents, hits: Hits) -> np.ndarray:
    """A number for each hit, from its document and the letters around its start, however they are tokenised.

    Hits alike in those have consecutive numbers, which all change if one of them comes or goes.
    """
    if not streams.is_running_text:
        return np.add(*token_ids(streams, documents, hits)[:2])
    identity = _document_hashes(documents, hits)
    for at in range(0, len(identity), ROWS_AT_ONCE):
        rows = slice(at, at + ROWS_AT_ONCE)
        before = letters_in(streams, streams.window(hits.start[rows] - 1, WINDOW, -1)[:, ::-1])
        after = letters_in(streams, streams.window(hits.start[rows], WINDOW))
        for side in (
            pc.utf8_slice_codeunits(before, -LETTERS_BEFORE),
            pc.utf8_slice_codeunits(after, 0, LETTERS_FROM),
        ):
            identity[rows] = identity[rows] * MULTIPLIER + _hashes(side.to_pylist())
    identity, order, alike = _among_alike(identity)
    return identity + alike * MULTIPLIER + order


def token_ids(
    streams: Streams, documents: Documents, hits: Hits, resplit: bool = False
) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """What 0.2.0's ids were made of: a hash of each hit's neighbouring tokens, its order among the hits with
    that hash, and their number. The id was the sum of the first two.

    With `resplit`, numbers, elisions and contractions are first cut again as 0.2.0 cut them.
    """
    width = 2 * NEIGHBOURS * streams.is_running_text  # to spare, for tokens that are joined again
    before = streams.window(hits.start - 1, 2 * NEIGHBOURS, -1) * streams.is_running_text
    after = streams.window(hits.start, 1 + width)
    types = np.column_stack([before[:, :NEIGHBOURS], after[:, : 1 + NEIGHBOURS]])
    distinct, places = streams.lexicon.distinct(types)
    used, forms = distinct.to_pylist(), streams.lexicon.forms
    words = _hashes(used)[places]
    if resplit and streams.is_running_text:
        is_mixed = np.array([len(form) > 1 and not form.isalnum() for form in used], bool)
        for row in np.flatnonzero(is_mixed[places].any(axis=1)).tolist():
            left = _resplit([forms[type_] for type_ in before[row, ::-1]])[::-1] + [""] * NEIGHBOURS
            right = _resplit([forms[type_] for type_ in after[row]]) + [""] * NEIGHBOURS
            words[row] = _hashes(left[:NEIGHBOURS] + right[: 1 + NEIGHBOURS])
    identity = _document_hashes(documents, hits)
    for column in words.T:
        identity = identity * MULTIPLIER + column
    return _among_alike(identity)


def written(ids: np.ndarray) -> pa.Array:
    """Ids as text. The letter in front keeps a spreadsheet from taking one for a number."""
    digits = ids.astype(">u8").tobytes().hex("\n", 8)
    return arrow.strings(17 * np.arange(len(ids) + 1), pa.py_buffer(f"h{digits}".replace("\n", "h").encode()))


def as_numbers(ids: list[str]) -> np.ndarray:
    """The reverse of `written`, and 0 for text that is no id."""
    return np.array([int(id[1:], 16) if re.fullmatch("h[0-9a-f]{16}", id) else 0 for id in ids], np.uint64)


def _resplit(tokens: list[str]) -> list[str]:
    return _OLD_TOKEN.findall(_GAP_AT_APOSTROPHE.sub("", " ".join(tokens)))


def _among_alike(identity: np.ndarray) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    groups = pd.Series(identity).groupby(identity)
    return identity, groups.cumcount().to_numpy(np.uint64), groups.transform("size").to_numpy(np.uint64)


def _document_hashes(documents: Documents, hits: Hits) -> np.ndarray:
    used, document = np.unique(hits.document, return_inverse=True)
    named = zip(arrow.take(documents.id, used), arrow.take(documents.date, used), strict=True)
    return _hashes([_UNSTABLE.sub("", id) + date[:4] for id, date in named])[document]


def _hashes(texts: list[str]) -> np.ndarray:
    return np.array([xxhash.xxh3_64_intdigest(text.encode()) for text in texts], np.uint64)
