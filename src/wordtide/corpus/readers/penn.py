"""Penn brackets: the Penn Treebank, and the parsed historical corpora that follow it."""

import re
from functools import lru_cache
from itertools import repeat

from wordtide.corpus.finding.archives import Entry
from wordtide.corpus.limits import MARKUP_BYTES
from wordtide.corpus.model import Document, Record, Tagged
from wordtide.corpus.read import Read, ReadOptions
from wordtide.corpus.readers.text import read_text
from wordtide.errors import UserError

_LEAF = re.compile(r"\(([^\s()]+\s+[^\s()]+)\s*\)")
_COMMENT = re.compile(r"(?ms)^/~?\*.*?(?:^\*~?/|\Z)")  # CorpusSearch's
NOT_WORDS = {"ID", "CODE", "-NONE-", "LB", "BREAK", "AUTHOR", "RECIPIENT", "LETTER"}
SIGNS = {"-LRB-": "(", "-RRB-": ")", "-LCB-": "{", "-RCB-": "}", "-LSB-": "[", "-RSB-": "]"}


def read(entry: Entry, options: ReadOptions) -> Read:
    text, encoding = read_text(entry, options, MARKUP_BYTES)
    if "/*" in text or "/~*" in text:
        text = _COMMENT.sub("", text)
    leaves = _LEAF.findall(text)
    if not leaves or text.count("(") != text.count(")"):
        raise UserError("damaged Penn brackets: there are none, or they do not pair up")
    words = [token[0] for leaf in leaves[:2000] if (token := _token(leaf, False))]
    lemmatised = 2 * sum("-" in word[1:-1] for word in words) > len(words)
    tokens = [token for token in map(_token, leaves, repeat(lemmatised)) if token]
    forms, lemmas, tags = ([token[n] for token in tokens] for n in range(3))
    yield Document(Record(entry.id, entry.id, encoding=encoding), Tagged(forms, lemmas, tags))


@lru_cache(1 << 17)
def _token(leaf: str, lemmatised: bool) -> tuple[str, str, str] | None:
    """A leaf's form, lemma and tag. None for traces, empty subjects and the annotators' notes."""
    tag, form = leaf.split()
    if tag in NOT_WORDS or form[0] in "*{" or (form == "0" and not tag.startswith(("CD", "NUM"))):
        return None
    lemma = ""
    if lemmatised and (hyphens := [n for n in range(1, len(form) - 1) if form[n] == "-"]):
        cut = hyphens[len(hyphens) // 2]  # a hyphen in the form is usually in the lemma too
        form, lemma = form[:cut], form[cut + 1 :]
    form, lemma = (re.sub("</?dash/?>", "-", SIGNS.get(part, part)) for part in (form, lemma))
    # $ and @ show where a written word was split in two, or emended.
    return form.strip("$@") if any(map(str.isalpha, form)) else form, lemma, tag
