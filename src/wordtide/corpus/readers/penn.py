"""Penn brackets: the Penn Treebank, and the parsed historical corpora that follow it.

Each tree is a sentence. A document is a file or, where trees say which letter they are from, a letter.
"""

import re
from collections.abc import Iterator
from functools import lru_cache
from itertools import pairwise, repeat

import numpy as np

from wordtide.corpus.finding.archives import Entry
from wordtide.corpus.limits import MARKUP_BYTES
from wordtide.corpus.model import TOKEN_MARK, Document, Record, Tagged
from wordtide.corpus.read import Read, ReadOptions
from wordtide.corpus.readers.text import read_text
from wordtide.corpus.readers.token_lines import SIGNS
from wordtide.errors import UserError

_LEAF = re.compile(r"\(([^\s()]+\s+[^\s()]+)\s*\)")
_COMMENT = re.compile(r"(?ms)^/~?\*.*?(?:^\*~?/|\Z)")  # CorpusSearch's
_METADATA = re.compile(r"\(METADATA(?:\s*\([^()]*\))+\s*\)")
_ID = re.compile(r"\(ID\s+([^\s()]+)")
_FONT = re.compile(r"<[$/]*[a-z]+/?>")
NOT_WORDS = {"ID", "CODE", "-NONE-", "LB", "BREAK", "AUTHOR", "RECIPIENT", "LETTER"}
# What stands between the colons of a letter's three labels, in the Parsed Corpus of Early English Correspondence.
FIELDS = {
    "AUTHOR": ("writer", "gender", "relation", "born", "age"),
    "RECIPIENT": ("recipient", "recipient_gender", "recipient_relation", "recipient_born", "recipient_age"),
    "LETTER": ("letter", "subperiod", "year", "authenticity", "relationship"),
}
_LABEL = re.compile(rf"\(({'|'.join(FIELDS)})\s+([^\s()]+)")
LEAVES_SAMPLED = 2000


def read(entry: Entry, options: ReadOptions) -> Read:
    """The file's trees. Its tokens are their leaves, without traces, empty categories and the annotators' notes."""
    text, encoding = read_text(entry, options, MARKUP_BYTES)
    text = text.replace(TOKEN_MARK, "")
    if "/*" in text or "/~*" in text:
        text = _COMMENT.sub("", text)
    for labels, tagged in _letters(_trees(text), _lemma_sign(text)):
        metadata = {
            name: value
            for label, values in labels
            for name, value in zip(FIELDS[label], values.split(":"), strict=False)
            if value.strip("_-")
        }
        id = f"{entry.id}#{metadata['letter']}" if "letter" in metadata else entry.id
        yield Document(Record(id, entry.id, metadata.pop("year", ""), metadata, encoding), tagged)


def _trees(text: str) -> list[str]:
    data = text.encode(errors="replace")
    signs = np.frombuffer(data, np.uint8)
    brackets = np.flatnonzero((signs == ord("(")) | (signs == ord(")")))
    depth = np.cumsum(np.where(signs[brackets] == ord("("), 1, -1))
    if not _LEAF.search(text) or depth[-1] or depth.min() < 0:
        raise UserError("damaged Penn brackets: there are none, or they do not pair up")
    return [data[start:end].decode() for start, end in pairwise([0, *(brackets[depth == 0] + 1).tolist()])]


def _letters(trees: list[str], lemma_sign: str) -> Iterator[tuple[list[tuple[str, str]], Tagged]]:
    """Each run of trees with the same labels. A tree with none belongs to the letter before it."""
    labels: list[tuple[str, str]] = []
    tagged = Tagged()
    for tree in trees:
        if "(LETTER" in tree and (own := _LABEL.findall(tree)) and own != labels:
            if tagged.forms:
                yield labels, tagged
            labels, tagged = own, Tagged()
        pieces = _LEAF.split(_METADATA.sub("", tree) if "(METADATA" in tree else tree)
        leaves = list(map(_leaf, pieces[1::2], repeat(lemma_sign)))
        pieces[1::2] = [marked for marked, _ in leaves]
        tagged.trees.append("".join(pieces))
        if tokens := [token for _, token in leaves if token]:
            tagged.start_sentence(named[1] if (named := _ID.match(tree, max(tree.rfind("(ID"), 0))) else "")
            for column, cells in zip(tagged.columns(), zip(*tokens, strict=True), strict=True):
                column += cells
    yield labels, tagged


def _lemma_sign(text: str) -> str:
    """What joins most forms to a lemma, as in `tungur-tunga` and `hath#have_v`, or nothing."""
    leaves = (leaf[1] for leaf, _ in zip(_LEAF.finditer(text), range(LEAVES_SAMPLED), strict=False))
    words = [token[0] for leaf in leaves if (token := _token(leaf, "")) and len(token[0]) > 1]
    return next((sign for sign in "#-" if 2 * sum(sign in word[1:-1] for word in words) > len(words)), "")


@lru_cache(1 << 17)
def _leaf(leaf: str, lemma_sign: str) -> tuple[str, tuple[str, str, str] | None]:
    """A tag and its leaf in brackets, marked if it is a token, and that token."""
    token = _token(leaf, lemma_sign)
    return f"({(' ' + TOKEN_MARK if token else ' ').join(leaf.split())})", token


def _token(leaf: str, lemma_sign: str) -> tuple[str, str, str] | None:
    """A leaf's form, lemma and tag. None for traces, empty subjects and the annotators' notes."""
    tag, form = leaf.split()
    lemma = ""
    if cuts := [n for n in range(1, len(form) - 1) if form[n] == lemma_sign]:
        cut = cuts[len(cuts) // 2]  # a hyphen in the form is usually in the lemma too
        form, lemma = form[:cut], form[cut + 1 :]
    if lemma_sign == "#":  # the lemma names a dictionary's entry, as in `will_v1`
        lemma = "" if lemma == "NA" else lemma.rpartition("_")[0] or lemma
    form, lemma = (re.sub("</?dash/?>", "-", SIGNS.get(part, part)) for part in (form, lemma))
    is_empty = form[0] in "*{" or (form == "0" and not (lemma or tag.startswith(("CD", "NUM"))))
    if tag in NOT_WORDS or is_empty or _FONT.fullmatch(form):
        return None
    # $ and @ show where a written word was split in two, or emended.
    return form.strip("$@") if any(map(str.isalpha, form)) else form, lemma, tag
