"""The query language, parsed into sequences of fixed length. docs/queries.md describes it."""

import re
from itertools import product
from typing import NamedTuple

from wordtide.corpus.tokens.tokenizers import Tokenizer
from wordtide.errors import UserError

LONGEST_QUERY = 50  # tokens
MOST_SEQUENCES = 1024
MOST_WILDCARDS = 6  # in one token
# In a parsed pattern, two letters that no text uses stand for * and ?, so that tokenisers keep them inside words.
ANY_RUN, ANY_SIGN = "\U0001d6a4", "\U0001d6a5"
_ESCAPED = r"\\."
_ELEMENT = re.compile(
    rf"\s*(?:\((?P<optional>(?:{_ESCAPED}|[^()\\])+)\)|(?P<plain>(?:{_ESCAPED}|[^\s()\\])+))"
)
_CHOICE = re.compile(
    rf"(?P<exact>=(?=.))?(?:\{{(?P<lemma>(?:{_ESCAPED}|[^{{}}\\])+)\}}|(?P<form>(?:{_ESCAPED}|[^{{}}_\\])*))"
    r"(?:_(?P<tag>.+))?"
)


class TokenPattern(NamedTuple):
    """What one token must be. An empty pattern asks for nothing."""

    form: str = ""
    lemma: str = ""
    tag: str = ""
    exact_case: bool = False


Slot = tuple[TokenPattern, ...]
Sequence = tuple[Slot, ...]


def parse(query: str, tokenizer: Tokenizer) -> list[Sequence]:
    """Every sequence of tokens that the query can match."""
    elements = _elements(query)
    if ("_", False) in elements:
        raise _mistake(query, r"_ stands for the form, in contexts and exclusions. Write \_ for the sign")
    sequences = _expand(elements, query, tokenizer)
    if () in sequences:
        raise _mistake(query, "it needs a token that is not optional")
    return sequences


def is_context(pattern: str) -> bool:
    """Whether it has a _ for the hit, and so is not a query."""
    return ("_", False) in _elements(pattern)


def parse_context(pattern: str, tokenizer: Tokenizer) -> tuple[list[Sequence], list[Sequence]]:
    """The sequences that may stand before a hit, and those that may follow it, for a pattern with a _."""
    elements = _elements(pattern)
    if elements.count(("_", False)) != 1:
        raise _mistake(pattern, 'a context or exclusion needs one _ where the form stands, as in "i|we _"')
    at = elements.index(("_", False))
    return _expand(elements[:at], pattern, tokenizer), _expand(elements[at + 1 :], pattern, tokenizer)


def plain_word(query: str, tokenizer: Tokenizer) -> str | None:
    """The word, if the query is one token with no choice, wildcard, lemma, tag or exact case."""
    match parse(query, tokenizer):
        case [((TokenPattern(form=form, lemma="", tag="", exact_case=False),),)] if not has_wildcard(form):
            return form
    return None


def has_wildcard(pattern: str) -> bool:
    """Whether a parsed pattern has a * or a ?."""
    return ANY_RUN in pattern or ANY_SIGN in pattern


def as_regex(pattern: str) -> re.Pattern[str]:
    """Each * is a group. A wildcard stays within a word, even in an n-gram."""
    return re.compile(re.escape(pattern).replace(ANY_RUN, "([^ ]*)").replace(ANY_SIGN, "[^ ]"))


def _mistake(query: str, problem: str) -> UserError:
    return UserError(f"The query '{query[:200]}' cannot be read: {problem}.")


def _elements(query: str) -> list[tuple[str, bool]]:
    """Each part between spaces or in brackets, and whether it is optional."""
    text = re.sub(r"(?<!\\)\s*\|\s*", "|", query.strip())
    elements, at = [], 0
    while at < len(text):
        if not (element := _ELEMENT.match(text, at)):
            raise _mistake(query, r"a bracket or backslash has no partner. Write \( or \\ for the sign")
        elements.append((element["plain"] or element["optional"], bool(element["optional"])))
        at = element.end()
    if len(elements) > LONGEST_QUERY:
        raise _mistake(query, f"it is over the limit of {LONGEST_QUERY} tokens")
    return elements


def _expand(elements: list[tuple[str, bool]], query: str, tokenizer: Tokenizer) -> list[Sequence]:
    sequences: list[Sequence] = [()]
    for text, optional in elements:
        ways = _expand(_elements(text), query, tokenizer) if optional else _ways(text, query, tokenizer)
        ways = [(), *ways] if optional else ways
        if len(sequences) * len(ways) > MOST_SEQUENCES:
            raise _mistake(query, f"its optional parts combine in over {MOST_SEQUENCES:,} ways, the limit")
        sequences = list(dict.fromkeys(start + way for start, way in product(sequences, ways)))
    return sequences


def _ways(element: str, query: str, tokenizer: Tokenizer) -> list[Sequence]:
    """One slot for all choices, and a sequence for each that the tokeniser would split, such as `to-day`."""
    written = [choice[0] for choice in re.finditer(rf"(?:{_ESCAPED}|[^|\\])+", element)]
    if "|".join(written) != element:
        raise _mistake(query, r"| needs a choice on each side. Write \| for the sign itself")
    choices = [_choice(text, query, tokenizer) for text in written]
    ways: list[Sequence] = [(tuple(choices),)]
    for choice in choices:
        pieces = tokenizer.split(choice.form)
        # Beside ideographs a wildcard would split off as a word of its own.
        if len(pieces) > 1 and not choice.tag and not (tokenizer.segmenter and has_wildcard(choice.form)):
            ways.append(tuple((choice._replace(form=piece),) for piece in pieces))
    return ways


def _choice(text: str, query: str, tokenizer: Tokenizer) -> TokenPattern:
    if not (parts := _CHOICE.fullmatch(text)):
        raise _mistake(
            query, f"'{text}' is not a word, a {{lemma}} or a word_TAG. Put \\ before a plain {{, }} or _"
        )
    form, lemma, tag = (tokenizer.clean(_pattern(parts[name] or "")) for name in ("form", "lemma", "tag"))
    if (form + lemma + tag).count(ANY_RUN) > MOST_WILDCARDS:
        raise _mistake(query, f"a token has over {MOST_WILDCARDS} stars, the limit")
    return TokenPattern(form, lemma, tag, bool(parts["exact"]))


def _pattern(written: str) -> str:
    wildcards = {"*": ANY_RUN, "?": ANY_SIGN}
    return re.sub(r"\\(.)|\*+|\?", lambda sign: sign[1] or wildcards[sign[0][0]], written)
