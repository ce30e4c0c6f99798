"""What a query can ask of one token."""

import re
from typing import NamedTuple

from wordtide.corpus.queries import expressions
from wordtide.corpus.queries.expressions import Mistake
from wordtide.corpus.tokens.tokenizers import Tokenizer

MOST_WILDCARDS = 6  # in one token
# In a parsed pattern, two letters that no text uses stand for * and ?, so that tokenisers keep them inside words.
ANY_RUN, ANY_SIGN = "\U0001d6a4", "\U0001d6a5"
ESCAPED = r"\\."
EXPRESSION = r"(?<![^\s(|!=])/(?:\\\S|[^\s/\\])++/(?=$|[\s|)_{\[])"
SLOT = rf"(?:{EXPRESSION}|{ESCAPED}|\s*+\|\s*|[^\s()\\])++"  # as written: choices, with | between them
_ONE_CHOICE = re.compile(rf"(?:{EXPRESSION}|{ESCAPED}|[^\s|\\])*+")
_BAR = re.compile(r"\s*\|\s*")
_NEGATED = re.compile(rf"!(?=[\w{{*=\\]|\?+\w|{EXPRESSION})")
_FEATURES = re.compile(r"(?<=[^\\])\[((?:\w+(?:\[\w+\])?=\w+,?)++)\]$")
_CHOICE = re.compile(
    rf"(?P<exact>=(?=.))?(?:(?P<expression>{EXPRESSION})|\{{(?P<lemma>(?:{ESCAPED}|[^{{}}\\])+)\}}"
    rf"|(?P<form>(?:{ESCAPED}|[^{{}}_\\])*))(?:_(?P<tag>.+))?"
)


class TokenPattern(NamedTuple):
    """What one token must be. An empty pattern asks for nothing."""

    form: str = ""
    lemma: str = ""
    tag: str = ""
    exact_case: bool = False
    expression: str = ""  # a regular one, for the whole form
    features: tuple[str, ...] = ()  # such as `case=acc`
    negated: bool = False  # so are its slot's other choices: the token is a word, and none of them
    in_gap: bool = False  # it only fills the room between the tokens that are sought


Slot = tuple[TokenPattern, ...]


def read_slot(text: str, at: int, tokenizer: Tokenizer) -> Slot:
    """The choices that `text` gives for one token. It starts at `at` in its query."""
    negated, choices, done = bool(_NEGATED.match(text)), [], 0
    while (choice := _ONE_CHOICE.match(text, done)) and choice[0]:
        sign = bool(_NEGATED.match(choice[0]))
        if sign and not negated:
            raise Mistake("! goes before the first choice, and rules out all of them, as in !a|an", at + done)
        choices.append(_choice(choice[0][sign:], at + done + sign, tokenizer)._replace(negated=negated))
        if not (bar := _BAR.match(text, choice.end())):
            return tuple(choices)
        done = bar.end()
    raise Mistake(r"| needs a choice on each side. Write \| for the sign itself", at + done)


def has_wildcard(pattern: str) -> bool:
    """Whether a parsed pattern has a * or a ?."""
    return ANY_RUN in pattern or ANY_SIGN in pattern


def as_regex(pattern: str) -> re.Pattern[str]:
    """Each * is a group. A wildcard stays within a word, even in an n-gram."""
    return re.compile(re.escape(pattern).replace(ANY_RUN, "([^ ]*)").replace(ANY_SIGN, "[^ ]"))


def with_wildcards(written: str, at: int) -> str:
    """A word as a parsed pattern: without its backslashes, and with ANY_RUN and ANY_SIGN."""
    wildcards = {"*": ANY_RUN, "?": ANY_SIGN}
    pattern = re.sub(r"\\(.)|\*+|\?", lambda sign: sign[1] or wildcards[sign[0][0]], written)
    if pattern.count(ANY_RUN) > MOST_WILDCARDS:
        raise Mistake(f"a token has over {MOST_WILDCARDS} stars, the limit", at)
    return pattern


def _choice(text: str, at: int, tokenizer: Tokenizer) -> TokenPattern:
    features = _FEATURES.search(text)
    if not (parts := _CHOICE.fullmatch(text[: features.start()] if features else text)):
        raise Mistake(
            f"'{text[:60]}' is not a word, a {{lemma}} or a word_TAG. Put \\ before a plain {{, }} or _", at
        )
    form, lemma, tag = (
        tokenizer.clean(with_wildcards(parts[name] or "", at)) for name in ("form", "lemma", "tag")
    )
    if expression := tokenizer.clean(parts["expression"] or "")[1:-1]:
        expressions.check(expression, at + parts.start("expression") + 1)
    wanted = tuple(filter(None, features[1].lower().split(","))) if features else ()
    return TokenPattern(form, lemma, tag, bool(parts["exact"]), expression, wanted)


def as_typed(pattern: str) -> str:
    """A pattern with its wildcards as the user wrote them."""
    return pattern.replace(ANY_RUN, "*").replace(ANY_SIGN, "?")
