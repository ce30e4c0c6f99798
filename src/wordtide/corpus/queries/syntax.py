"""From a query's text to what it asks for. docs/queries.md describes the language."""

import re
from collections.abc import Iterator
from contextlib import contextmanager
from itertools import product
from typing import NamedTuple

from wordtide.corpus.queries.expressions import Mistake
from wordtide.corpus.queries.foreign import is_cql, translation
from wordtide.corpus.queries.patterns.grammar import PREFIX, TreePattern, read_pattern
from wordtide.corpus.queries.tokens import (
    ANY_RUN,
    ESCAPED,
    EXPRESSION,
    SLOT,
    Slot,
    TokenPattern,
    has_wildcard,
    read_slot,
)
from wordtide.corpus.tokens.tokenizers import Tokenizer
from wordtide.errors import UserError

LONGEST_QUERY = 50  # tokens
MOST_SEQUENCES = 1024
SHOWN = 70  # characters on each side of a mistake
_ELEMENT = re.compile(rf"\s*+(?:\((?P<optional>(?:{EXPRESSION}|{ESCAPED}|[^()\\])++)\)|(?P<plain>{SLOT}))")
_REPEATED = re.compile(r"(?![!=]\{[\d,]*\}$)(.*[^\\|\s])\{(?=,?\d)(\d{0,9})(,?)(\d{0,9})\}")
_WITHIN = re.compile(r"~(\d{1,9})")
MEASURES = ("label", "relation", "length", "word", "lemma", "tag")
_MEASURE = re.compile(rf"(?s)\s*({'|'.join(MEASURES)}|feature\s+\S+)\s+of\s+(.+)")

Sequence = tuple[Slot, ...]


class Near(NamedTuple):
    """Two queries, at most so many words apart in either order. In a context, `one` is empty: it is the hit."""

    one: list[Sequence]
    words: int
    other: list[Sequence]


class Around(NamedTuple):
    """The sequences that may stand before a hit, and those that may follow it."""

    before: list[Sequence]
    after: list[Sequence]


class Measure(NamedTuple):
    """What to read, and of which node: the first of a pattern around the hit, or else the hit's own."""

    what: str
    pattern: TreePattern | None


class Element(NamedTuple):
    """A part of a query between spaces or in brackets."""

    text: str
    is_optional: bool
    at: int


def parse(query: str, tokenizer: Tokenizer) -> list[Sequence] | Near | TreePattern:
    """What a query asks for: for most, every sequence of tokens that it can match. Raises UserError."""
    with explained(query):
        if PREFIX.match(query):
            return read_pattern(query, tokenizer, is_context=False)
        elements = _elements(query)
        for at in _places_of_hit(elements):
            problem = r"_ stands for the form, in contexts and exclusions. Write \_ for the sign"
            raise Mistake(problem, elements[at].at)
        if not (sides := _sides(elements)):
            return _required(elements, tokenizer)
        return Near(_required(sides[0], tokenizer), sides[1], _required(sides[2], tokenizer))


def is_context(pattern: str) -> bool:
    """Whether it has a _ for the hit, and so is not a query."""
    if PREFIX.match(pattern):
        return bool(re.search(r'(?<![\w"/*}\\])_(?![\w"/*])', pattern))
    with explained(pattern):
        return bool(_places_of_hit(_elements(pattern)))


def parse_context(pattern: str, tokenizer: Tokenizer) -> Around | Near | TreePattern:
    """What a context or exclusion asks for around its _. Raises UserError."""
    with explained(pattern):
        if PREFIX.match(pattern):
            return read_pattern(pattern, tokenizer, is_context=True)
        elements = _elements(pattern)
        if len(places := _places_of_hit(elements)) != 1:
            problem = 'a context or exclusion needs one _ where the form stands, as in "i|we _"'
            raise Mistake(problem, elements[places[1]].at if places else 0)
        at = places[0]
        if not (sides := _sides(elements)):
            return Around(_expand(elements[:at], tokenizer), _expand(elements[at + 1 :], tokenizer))
        own, other = (sides[0], sides[2]) if at < len(sides[0]) else (sides[2], sides[0])
        if len(own) > 1:
            raise Mistake('beside ~, the _ stands alone, as in "_ ~5 peace"', elements[at].at)
        return Near([], sides[1], _required(other, tokenizer))


def parse_measure(text: str, tokenizer: Tokenizer) -> Measure:
    """The measure in a column's definition. Raises UserError."""
    if not ((parts := _MEASURE.fullmatch(text)) and (parts[2] == "_" or PREFIX.match(parts[2]))):
        raise UserError(
            f"'{text[:200]}' is not a column that can be read from a tree. Write one of {', '.join(MEASURES)} or "
            "`feature NAME`, then `of`, then _ or a tree pattern, as in `length of _` or `label of tgrep: /^IP/ < _`."
        )
    pattern = parse_context(parts[2], tokenizer)
    return Measure(parts[1], pattern if isinstance(pattern, TreePattern) else None)


def token_patterns(query: str, tokenizer: Tokenizer) -> list[TokenPattern]:
    """The distinct patterns of the tokens that a query seeks. A tree pattern has none."""
    parsed = parse(query, tokenizer)
    if isinstance(parsed, TreePattern):
        return []
    sequences = [*parsed.one, *parsed.other] if isinstance(parsed, Near) else parsed
    patterns = dict.fromkeys(choice for sequence in sequences for slot in sequence for choice in slot)
    return [pattern for pattern in patterns if not (pattern.negated or pattern.in_gap)]


def plain_word(query: str, tokenizer: Tokenizer) -> str | None:
    """The word, if the query is one token that asks for nothing but its form, with no choice or wildcard."""
    match parse(query, tokenizer):
        case [((TokenPattern(form=form) as only,),)] if only == TokenPattern(form) and not has_wildcard(form):
            return form
    return None


@contextmanager
def explained(query: str) -> Iterator[None]:
    """Turns a Mistake into a UserError that marks its place, or translates another tool's syntax."""
    try:
        if is_cql(query):
            raise Mistake("", 0)
        yield
    except Mistake as mistake:
        advice, first = translation(query), max(mistake.at - SHOWN, 0)
        if not mistake.problem:
            raise UserError(f"The query '{query[:200]}' cannot be read.{advice}") from None
        shown = re.sub(r"\s", " ", query[first : mistake.at + SHOWN])
        raise UserError(
            f"The query '{query[:200]}' cannot be read at character {mistake.at + 1}: {mistake.problem}.{advice}"
            f"\n    {shown}\n    {' ' * (mistake.at - first)}^"
        ) from None


def _elements(text: str, start: int = 0) -> list[Element]:
    elements, at, end = list[Element](), 0, len(text.rstrip())
    while at < end:
        if not (element := _ELEMENT.match(text, at, end)):
            problem = r"a bracket or backslash has no partner. Write \( or \\ for the sign"
            raise Mistake(problem, start + len(text) - len(text[at:].lstrip()))
        kind = "plain" if element["plain"] else "optional"
        if len(elements) == LONGEST_QUERY:
            raise Mistake(f"it is over the limit of {LONGEST_QUERY} tokens", start + at)
        elements.append(Element(element[kind], kind == "optional", start + element.start(kind)))
        at = element.end()
    return elements


def _places_of_hit(elements: list[Element]) -> list[int]:
    return [at for at, element in enumerate(elements) if element[:2] == ("_", False)]


def _sides(elements: list[Element]) -> tuple[list[Element], int, list[Element]] | None:
    """What stands before a ~5, the number, and what follows, if there is such a sign."""
    signs = [at for at in range(1, len(elements) - 1) if _WITHIN.fullmatch(elements[at].text)]
    if not signs:
        return None
    if len(signs) > 1:
        raise Mistake("a query can have only one ~. Put the other in a context", elements[signs[1]].at)
    sign = elements[at := signs[0]]
    if not 1 <= (words := int(sign.text[1:])) <= LONGEST_QUERY:
        raise Mistake(f"~ takes a number of words from 1 to {LONGEST_QUERY}", sign.at)
    return elements[:at], words, elements[at + 1 :]


def _required(elements: list[Element], tokenizer: Tokenizer) -> list[Sequence]:
    if () in (sequences := _expand(elements, tokenizer)):
        raise Mistake("it needs a token that is not optional", elements[0].at if elements else 0)
    return sequences


def _expand(elements: list[Element], tokenizer: Tokenizer) -> list[Sequence]:
    sequences: list[Sequence] = [()]
    for number, (text, is_optional, at) in enumerate(elements):
        if is_optional:
            ways = [(), *_expand(_elements(text, at), tokenizer)]
        elif repeated := _REPEATED.fullmatch(text):
            ways = _repeats(repeated, at, tokenizer, is_inside=0 < number < len(elements) - 1)
        else:
            ways = _ways(read_slot(text, at, tokenizer), tokenizer)
        if len(sequences) * len(ways) > MOST_SEQUENCES:
            raise Mistake(f"its optional parts combine in over {MOST_SEQUENCES:,} ways, the limit", at)
        sequences = list(dict.fromkeys(start + way for start, way in product(sequences, ways)))
    return sequences


def _repeats(repeated: re.Match[str], at: int, tokenizer: Tokenizer, is_inside: bool) -> list[Sequence]:
    """`*{0,3}` and the like. Inside a query, words that are not named are a gap."""
    text, least, comma, most = repeated.groups()
    counts = range(int(least or 0), int((most or -1) if comma else least) + 1)
    if not counts or counts[-1] > LONGEST_QUERY:
        problem = f"a gap gives its fewest and most words, up to {LONGEST_QUERY}, as in *{{0,3}}"
        raise Mistake(problem, at + len(text))
    slot = read_slot(text, at, tokenizer)
    if is_inside and (slot[0].negated or slot == (TokenPattern(ANY_RUN),)):
        slot = tuple(choice._replace(in_gap=True) for choice in slot)
    return [(slot,) * count for count in counts]


def _ways(slot: Slot, tokenizer: Tokenizer) -> list[Sequence]:
    """One slot for all choices, and a sequence for each that the tokeniser would split, such as `to-day`."""
    ways: list[Sequence] = [(slot,)]
    for choice in slot:
        pieces = tokenizer.split(choice.form)
        # Beside ideographs a wildcard would split off as a word of its own.
        stays_whole = tokenizer.segmenter and has_wildcard(choice.form)
        if len(pieces) > 1 and not (choice.tag or choice.features or choice.negated or stays_whole):
            ways.append(tuple((choice._replace(form=piece),) for piece in pieces))
    return ways
