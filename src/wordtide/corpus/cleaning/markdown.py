"""The prose of Markdown, without its front matter, code, images and links' targets."""

import re
from collections.abc import Iterator
from functools import cache
from typing import TYPE_CHECKING

from wordtide.corpus.cleaning.sieve import Sieve

if TYPE_CHECKING:
    from markdown_it import MarkdownIt

SUFFIXES = (".md", ".markdown", ".md.gz")
# What sites add to CommonMark: front matter, templates' tags, attributes, and footnotes' labels.
_FRONT_MATTER = (
    r"\A\ufeff?(?:---|\+\+\+)\s*?\n(?=\s*[\w#\"'-][^\n]*[:=])(?s:.*?)\n(?:---|\+\+\+|\.\.\.)[ \t\r]*$"
)
_EXTENSIONS = re.compile(
    _FRONT_MATTER
    + r"|\{% *highlight(?s:.{0,20000}?)endhighlight *%\}|\{[%{][^{}]{0,500}[%}]\}|\{[:#][^{}\n]{0,200}\}"
    r"|\[\^[\w-]+\]:?",
    re.MULTILINE,
)
_SURELY_MARKDOWN = re.compile(r"^```\w*\s*$|\]\([/#][\w/]", re.MULTILINE)


def front_matter(text: str) -> dict[str, str]:
    """The fields of a Markdown file's YAML or TOML head that have one value, on their own line."""
    head = re.match(_FRONT_MATTER, text, re.MULTILINE)
    fields = re.findall(r"(?m)^(\w[\w-]*) *[:=] *([^\s\[{|>].*)", head[0]) if head else []
    return {name.lower(): value.strip().strip("\"'") for name, value in fields}


def without_markdown(text: str, sieve: Sieve) -> str:
    """The prose of a Markdown file. Any HTML in it stays, for the rule on markup."""
    prose = "".join(_prose(_EXTENSIONS.sub("", text)))
    if prose.split() != text.split():
        sieve.tally("markdown", text, kept=prose)
    return prose


def without_plain_markdown(text: str, sieve: Sieve) -> str:
    """Likewise for a post or other text, if it has a block of code or a link within its site.

    The parser is slow, and other links need none, since their targets are addresses.
    """
    return without_markdown(text, sieve) if _SURELY_MARKDOWN.search(text) else text


def _prose(text: str) -> Iterator[str]:
    for block in _parser().parse(text):
        for part in block.children or [block]:
            if part.type in ("text", "html_inline", "html_block"):
                yield part.content
            elif part.type in ("softbreak", "hardbreak", "code_inline", "image"):
                yield "\n"
        if block.children:
            yield "\n\n"


@cache
def _parser() -> "MarkdownIt":
    from markdown_it import MarkdownIt

    # In a corpus, an indented paragraph is more often prose than code. The parser drops what is nested too deep.
    return MarkdownIt("commonmark", {"maxNesting": 200}).disable(["code", "blockquote"])
