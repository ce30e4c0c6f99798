"""Lays spaCy's annotation over wordtide's own tokens.

The model reads the text as it was trained to, with *do* and *n't* apart. The corpus keeps the tokens that it has
without a tagger, so counts, queries and coded hits mean the same with one.
"""

import re
from bisect import bisect_left, bisect_right
from collections.abc import Iterator, Sequence
from typing import Any

from wordtide.corpus.model import TAG_JOINER, Tagged
from wordtide.corpus.tokens.tokenizers import Tokenizer, has_word

LONGEST_PASSAGE = 5_000  # characters. The parser's memory grows with what it is given at once
PASSAGES_AT_ONCE = 32
VERBS = ("AUX", "VERB")
_BLANK_LINE = re.compile(r"\n[^\S\n]*\n\s*+(?![a-zß-öø-ÿ])")  # before a small letter, it is a page's end
_SPACES = re.compile(r"[\x00- ]+")
_CUTS = [re.compile(rf"(?s).*{end}") for end in (r"(?:[^\W\d_]{4}[.!?][\"”']? |[。！？])", r"[.!?;] ", " ")]


def annotate(texts: Sequence[str], nlp: Any, tokenizer: Tokenizer) -> list[Tagged]:
    """Each text's tokens, with the lemmas, tags, sentences and dependencies that the pipeline `nlp` gives."""
    documents = [Tagged() for _ in texts]
    pieces = (
        (passage, document)
        for text, document in zip(texts, documents, strict=True)
        for passage in passages(tokenizer.clean(text))
    )
    for parsed, document in nlp.pipe(pieces, as_tuples=True, batch_size=PASSAGES_AT_ONCE):
        add_passage(document, parsed, tokenizer)
    return documents


def passages(text: str) -> Iterator[str]:
    """The paragraphs, each on one line. A long one is cut at a sentence's end, or failing that at a space."""
    for paragraph in _BLANK_LINE.split(text):
        line, at = _SPACES.sub(" ", paragraph).strip(" "), 0
        while len(line) - at > LONGEST_PASSAGE:
            limit = at + LONGEST_PASSAGE
            end = next((found.end() for cut in _CUTS if (found := cut.match(line, at, limit))), limit)
            yield line[at:end].rstrip(" ")
            at = end
        if line:
            yield line[at:]


def add_passage(document: Tagged, parsed: Any, tokenizer: Tokenizer) -> None:
    """Adds to the document the tokens of `parsed`, a spaCy Doc."""
    theirs, text = list(parsed), parsed.text
    forms = tokenizer.split(text)
    overlaps = list(_overlaps(forms, text, theirs))
    # Which of our tokens stands for each of spaCy's: of the four in *U.S.*, the first word.
    bearers: dict[int, int] = {}
    for at in sorted(range(len(forms)), key=lambda at: not has_word(forms[at])):
        for token in overlaps[at]:
            bearers.setdefault(token.i, at)
    starts = [sentence.start for sentence in parsed.sents] if parsed.has_annotation("SENT_START") else []
    has_trees, last_sentence = parsed.has_annotation("DEP"), -1
    for at, (form, tokens) in enumerate(zip(forms, overlaps, strict=True)):
        token = tokens[0] if len(tokens) == 1 else min(tokens, key=_rank)
        if (sentence := bisect_right(starts, token.i)) != last_sentence:
            document.start_sentence()
            last_sentence = sentence
        head, relation = bearers[token.i], "goeswith"
        tags, features = (token.pos_, token.tag_), str(token.morph)
        if head == at:
            head = next((bearers[above.i] for above in token.ancestors if above.i in bearers), at)
            relation = token.dep_
        elif not has_word(form):
            tags, features, relation = ("PUNCT", ""), "", "punct"
        lemma = token.lemma_ if token.text in form else ""  # a part of a token is its own lemma
        document.add(form, lemma, TAG_JOINER.join(dict.fromkeys(filter(None, tags))))
        document.features.append(features)
        if has_trees:
            document.heads.append(head - at)
            document.relations.append(relation)


def _overlaps(forms: list[str], text: str, theirs: list[Any]) -> Iterator[list[Any]]:
    """For each of our tokens, those of spaCy that share a character with it."""
    starts, end = [token.idx for token in theirs], 0
    for form in forms:
        start = text.index(form, end)
        end = start + len(form)
        yield theirs[bisect_right(starts, start) - 1 : bisect_left(starts, end)]


def _rank(token: Any) -> tuple[int, bool]:
    """A word that spaCy splits takes after its part nearest the root, so no cycle arises; then after its verb."""
    return sum(1 for _ in token.ancestors), token.pos_ not in VERBS
