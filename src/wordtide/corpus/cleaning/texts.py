"""Which cleaning each text gets, and in what order. Files and tables' cells are treated alike."""

from collections.abc import Callable, Sequence
from functools import cache

import numpy as np

from wordtide.corpus.cleaning import signs as sign
from wordtide.corpus.cleaning.boilerplate import (
    LONGEST_PLACEHOLDER,
    MAY_BE_PLACEHOLDER,
    without_copyright,
    without_placeholders,
)
from wordtide.corpus.cleaning.gutenberg import without_wrapper
from wordtide.corpus.cleaning.markdown import SUFFIXES, without_markdown, without_plain_markdown
from wordtide.corpus.cleaning.markup import without_markup
from wordtide.corpus.cleaning.mojibake import mended
from wordtide.corpus.cleaning.references import without_addresses, without_symbols
from wordtide.corpus.cleaning.running_heads import without_numbered_heads, without_page_edges
from wordtide.corpus.cleaning.sieve import Sieve
from wordtide.corpus.cleaning.subtitles import without_timings
from wordtide.corpus.model import DocumentColumns
from wordtide.corpus.tokens.hyphens import rejoined
from wordtide.files import cells
from wordtide.files.arrow import Texts

Rule = Callable[[str, Sieve], str]

MARKDOWN_FILE = sign.BREAKS << 1
# Each kind, the signs that call for it, and its rule. Whole formats are undone first, and small pieces last.
RULES: list[tuple[str, int, Rule]] = [
    ("mojibake", sign.MOJIBAKE, mended),
    ("gutenberg", sign.STARS, without_wrapper),
    ("subtitles", sign.SUBTITLES, without_timings),
    ("running_heads", sign.PAGES, without_page_edges),
    ("markdown", MARKDOWN_FILE, without_markdown),
    ("markdown", sign.MARKDOWN, without_plain_markdown),
    ("markup", sign.MARKUP, without_markup),
    ("placeholders", sign.BRACKET, without_placeholders),
    ("copyright", sign.COPYRIGHT, without_copyright),
    ("addresses", sign.ADDRESS, without_addresses),
    ("document_symbols", sign.SYMBOL, without_symbols),
]
IN_ENTITIES = sign.BRACKET | sign.COPYRIGHT | sign.ADDRESS  # signs that may be spelt `&copy;` or `&#64;`


class Cleaner:
    """Takes from plain texts whatever the sieve removes, and mends the words that are broken across lines.

    A corpus's own tokens are left as they are.
    """

    def __init__(self, sieve: Sieve) -> None:
        self._sieve = sieve
        rules = [(signs, rule) for kind, signs, rule in RULES if sieve.removes(kind)]
        # With those that markup may bring to light.
        self._rules_for = cache(
            lambda signs: [r for r in rules if r[0] & (signs | IN_ENTITIES * bool(signs & sign.MARKUP))]
        )

    def clean(self, documents: DocumentColumns) -> DocumentColumns:
        """A block from `gathered`, cleaned. Only a text that shows some sign becomes a Python object."""
        texts = documents.contents
        if not isinstance(texts, Texts):
            return documents
        signs, numbered_lines = _signs(texts, documents.records.file)
        is_numbered = np.isin(np.arange(len(texts)), list(numbered_lines))
        only_links = (signs == sign.ADDRESS) & ~is_numbered
        linked, others = np.flatnonzero(only_links), np.flatnonzero(((signs > 0) | is_numbered) & ~only_links)
        changed = dict(zip(linked.tolist(), self._without_links(texts.cells_at(linked)), strict=True))
        starts, data = cells.utf8(texts)
        for at, text, own in zip(
            others.tolist(), texts.cells_at(others), signs[others].tolist(), strict=True
        ):
            cleaned = text
            if len(text) <= LONGEST_PLACEHOLDER:
                own |= sign.BRACKET
            if at in numbered_lines and not own & (sign.PAGES | sign.SUBTITLES):
                utf8 = data[starts[at] : starts[at + 1]].tobytes()
                if (headless := without_numbered_heads(utf8, numbered_lines[at], self._sieve)) is not utf8:
                    cleaned = headless.decode()
            cleaned = self._apply_rules(cleaned, own)
            if own & sign.BREAKS or cleaned is not text:
                cleaned = rejoined(cleaned)
            if cleaned is not text:
                changed[at] = cleaned
        if rows := sorted(changed):
            texts = cells.replaced(texts, np.array(rows), [changed[at] for at in rows])
        return documents._replace(contents=texts)

    def _without_links(self, texts: list[str]) -> list[str]:
        """All as one text, since posts are many and short. None has a form feed, which is a sign of its own."""
        return self._apply_rules("\f".join(texts), sign.ADDRESS).split("\f") if texts else []

    def _apply_rules(self, text: str, signs: int) -> str:
        for wanted, rule in self._rules_for(signs):
            if signs & wanted:
                before, text = text, rule(text, self._sieve)
                if wanted == sign.MARKUP and text is not before:
                    signs |= IN_ENTITIES
        return text


def _signs(texts: Texts, files: Sequence[str]) -> tuple[np.ndarray, dict[int, list[tuple[int, int]]]]:
    """Those of `sign.scan`, and those that a text's shortness or its file's name gives."""
    signs, numbered_lines = sign.scan(texts)
    short = np.flatnonzero(cells.sizes(texts) <= 2 * LONGEST_PLACEHOLDER)
    signs[short[cells.matches(texts.take(short), MAY_BE_PLACEHOLDER)]] |= sign.BRACKET
    names = cells.coded(files)
    is_markdown = np.array([name.lower().endswith(SUFFIXES) for name in names.values])[names.codes]
    signs[is_markdown] = signs[is_markdown] & ~np.uint64(sign.MARKDOWN) | MARKDOWN_FILE
    return signs, numbered_lines
