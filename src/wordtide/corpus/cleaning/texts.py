"""Which cleaning each text gets, and in what order. Files and tables' cells are treated alike."""

from collections.abc import Callable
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
        all_signs, numbered_lines = sign.scan(texts)
        starts, data = cells.utf8(texts)
        short = np.flatnonzero(np.diff(starts) <= 4 * LONGEST_PLACEHOLDER)
        all_signs[short[cells.matches(texts.take(short), MAY_BE_PLACEHOLDER)]] |= sign.BRACKET
        files = cells.coded(documents.records.file)
        is_markdown = np.array([file.lower().endswith(SUFFIXES) for file in files.values])[files.codes]
        all_signs[is_markdown] = all_signs[is_markdown] & ~np.uint64(sign.MARKDOWN) | MARKDOWN_FILE
        rows, changed = np.union1d(np.flatnonzero(all_signs), np.array(list(numbered_lines), int)), {}
        for at, text, signs in zip(
            rows.tolist(), texts.cells_at(rows), all_signs[rows].tolist(), strict=True
        ):
            cleaned = text
            if len(text) <= LONGEST_PLACEHOLDER:
                signs |= sign.BRACKET
            if at in numbered_lines and not signs & (sign.PAGES | sign.SUBTITLES):
                utf8 = data[starts[at] : starts[at + 1]].tobytes()
                if (headless := without_numbered_heads(utf8, numbered_lines[at], self._sieve)) is not utf8:
                    cleaned = headless.decode()
            cleaned = self._apply_rules(cleaned, signs)
            if signs & sign.BREAKS or cleaned is not text:
                cleaned = rejoined(cleaned)
            if cleaned is not text:
                changed[at] = cleaned
        if changed:
            texts = cells.replaced(texts, np.array(list(changed)), list(changed.values()))
        return documents._replace(contents=texts)

    def _apply_rules(self, text: str, signs: int) -> str:
        for wanted, rule in self._rules_for(signs):
            if signs & wanted:
                before, text = text, rule(text, self._sieve)
                if wanted == sign.MARKUP and text is not before:
                    signs |= IN_ENTITIES
        return text
