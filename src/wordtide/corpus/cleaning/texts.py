"""Which cleaning each text gets, and in what order. Files and tables' cells are treated alike."""

from collections.abc import Callable

from wordtide.corpus.cleaning import signs as sign
from wordtide.corpus.cleaning.boilerplate import LONGEST_PLACEHOLDER, without_copyright, without_placeholders
from wordtide.corpus.cleaning.gutenberg import without_wrapper
from wordtide.corpus.cleaning.markdown import SUFFIXES, without_markdown, without_plain_markdown
from wordtide.corpus.cleaning.markup import without_markup
from wordtide.corpus.cleaning.mojibake import mended
from wordtide.corpus.cleaning.references import without_addresses, without_symbols
from wordtide.corpus.cleaning.running_heads import without_numbered_heads, without_page_edges
from wordtide.corpus.cleaning.sieve import Sieve
from wordtide.corpus.cleaning.subtitles import without_timings
from wordtide.corpus.model import DocumentColumns

Rule = Callable[[str, Sieve], str]

MARKDOWN_FILE = sign.PAGES << 1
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
    """Takes from plain texts whatever the sieve removes. A corpus's own tokens are left as they are."""

    def __init__(self, sieve: Sieve) -> None:
        self._sieve = sieve
        self._rules = [(signs, rule) for kind, signs, rule in RULES if sieve.removes(kind)]

    def clean(self, documents: DocumentColumns) -> DocumentColumns:
        """The same documents, each with its text cleaned, and as UTF-8."""
        contents = list(documents.contents)
        utf8 = [
            data or (text.encode(errors="replace") if isinstance(text, str) else b"")
            for text, data in zip(contents, documents.utf8, strict=True)
        ]
        all_signs, numbered_lines = sign.scan(utf8)
        files = documents.records.file
        markdown = {file for file in set(files) if file.lower().endswith(SUFFIXES)}
        for at, (text, signs) in enumerate(zip(documents.contents, all_signs, strict=True)):
            if not isinstance(text, str):
                continue
            if len(text) <= LONGEST_PLACEHOLDER:
                signs |= sign.BRACKET
            if markdown and files[at] in markdown:
                signs = signs & ~sign.MARKDOWN | MARKDOWN_FILE
            if at in numbered_lines and not signs & (sign.PAGES | sign.SUBTITLES):
                headless = without_numbered_heads(utf8[at], numbered_lines[at], self._sieve)
                if headless is not utf8[at]:
                    contents[at] = text = headless.decode()
                    utf8[at] = headless
            if signs and (cleaned := self._apply_rules(text, signs)) is not text:
                contents[at], utf8[at] = cleaned, cleaned.encode(errors="replace")
        return documents._replace(contents=contents, utf8=utf8)

    def _apply_rules(self, text: str, signs: int) -> str:
        for wanted, rule in self._rules:
            if signs & wanted:
                before, text = text, rule(text, self._sieve)
                if wanted == sign.MARKUP and text is not before:
                    signs |= IN_ENTITIES
        return text
