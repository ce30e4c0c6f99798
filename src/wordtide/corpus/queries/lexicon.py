"""The corpus's types, and which of them a slot of a query matches."""

import re
from collections.abc import Callable, Iterable, Sequence
from difflib import get_close_matches
from functools import cache, cached_property, lru_cache
from pathlib import Path
from typing import NamedTuple

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from wordtide.config.tokens import TokenSettings
from wordtide.corpus.model import FEATURES, FORM, LEMMA, TAG, TAG_JOINER
from wordtide.corpus.queries.contractions import contracted_verb
from wordtide.corpus.queries.expressions import matching
from wordtide.corpus.queries.lemma_store import LemmaStore
from wordtide.corpus.queries.tokens import (
    ANY_RUN,
    ANY_SIGN,
    Slot,
    TokenPattern,
    as_typed,
    has_wildcard,
)
from wordtide.corpus.tokens.languages import lowercaser
from wordtide.corpus.tokens.tokenizers import Tokenizer, has_word
from wordtide.errors import UserError
from wordtide.files import arrow

PATTERNS_HELD = 128  # more than one search has, and a bound on a lexicon that answers many
# Letters, dots and classes of letters, each perhaps repeated; and choices between such, in brackets at most once.
_ATOMS = r"(?:(?:[A-Za-z0-9.'-]|\[(?:[a-z]-[a-z]|[a-z])+\])[?*+]?|\|)"
_PLAIN_EXPRESSION = re.compile(rf"(?:{_ATOMS}|\({_ATOMS}+\)\??)++")

# For some layers, whether each of its labels will do. A token meets the condition if it does in all of them.
TokenCondition = dict[str, np.ndarray]


class Demand(NamedTuple):
    """A token fits a slot if it meets any of some conditions and none of others. Each condition names FORM."""

    any_of: list[TokenCondition]
    none_of: list[TokenCondition]

    @property
    def is_plain(self) -> bool:
        """Whether a token's type alone decides."""
        return not self.none_of and [len(condition) for condition in self.any_of] == [1]

    def renumbered(self, numbers: dict[str, np.ndarray], take: Callable) -> "Demand":
        """For a shard whose labels have these numbers in the corpus."""
        return Demand(*([{name: take(c[name], numbers[name]) for name in c} for c in side] for side in self))


class Lexicon:
    """The labels of each layer. The other lists are by type. Type 0, the edge of a document, matches nothing."""

    def __init__(self, labels: dict[str, list[str]], settings: TokenSettings, cache_folder: Path) -> None:
        self.settings, self.tokenizer, self._cache_folder = settings, Tokenizer.of(settings), cache_folder
        self.lower = lowercaser(settings)
        self.labels, self.forms = labels, labels[FORM]
        self._column = cache(self._as_column)
        self._types_like = lru_cache(PATTERNS_HELD)(self._find_types)
        self._types_matching = lru_cache(PATTERNS_HELD)(self._match_types)

    def has(self, layer: str) -> bool:
        """Whether any token is annotated in this layer."""
        return len(self.labels.get(layer, ())) > 1

    def distinct(self, types: np.ndarray) -> tuple[pa.Array, np.ndarray]:
        """The forms that are among these types, and each one's place in them. It is `np.unique` with no sorting."""
        used = np.zeros(len(self.forms), bool)
        used[types] = True
        forms = self._column("forms").take(arrow.column(np.flatnonzero(used)))
        return forms, (np.cumsum(used, dtype=np.int32) - 1)[types]

    def fold(self, word: str) -> str:
        """The word in lower case, unless the study keeps case."""
        return self.lower(word) if self.settings.lowercase else word

    def typed(self, word: str) -> str:
        """A word from the config or a list, spelt as the text's tokens are."""
        return self.fold(self.tokenizer.clean(word))

    @cached_property
    def folded(self) -> list[str]:
        """The forms after case folding."""
        return list(map(self.lower, self.forms)) if self.settings.lowercase else self.forms

    @cached_property
    def regular(self) -> list[str]:
        """The forms after case folding and the user's table of spellings."""
        if not self.settings.spellings:
            return self.folded
        from wordtide.corpus.tokens.spellings import read_spellings

        spellings = read_spellings(self.settings.spellings, self.typed)
        return [spellings.get(form, form) for form in self.folded]

    @cached_property
    def lemmas(self) -> Sequence[str]:
        """Each type's lemma where a token has none of its own: a dictionary's, if the whole corpus has none."""
        return self.regular if self.has(LEMMA) else self.lemma_store.lemmas()

    @cached_property
    def lemma_store(self) -> LemmaStore:
        """The dictionary's lemmas of the types."""
        words = self._as_written() if self.settings.language_rules else self.regular
        return LemmaStore(words, self.settings, self.fold, self._cache_folder)

    def _as_written(self) -> list[str]:
        """The forms in their own case. A standard spelling takes the capital of the variant that it replaces."""
        if not self.settings.spellings:
            return self.forms
        return [
            form if regular == folded else regular.capitalize() if form.istitle() else regular
            for form, folded, regular in zip(self.forms, self.folded, self.regular, strict=True)
        ]

    @cached_property
    def is_word(self) -> np.ndarray:
        """Whether each type has a letter or a digit."""
        is_word = np.fromiter(map(str.isalnum, self.forms), bool)  # far quicker, and mostly so
        others = np.flatnonzero(~is_word).tolist()
        is_word[others] = [bool(has_word(self.forms[at])) for at in others]
        return is_word

    def labelled(self, layer: str, pattern: str) -> np.ndarray:
        """Whether each label of the layer is like this pattern, in any letter case.

        A tagger's label, such as VERB/VBG, also answers to each of its two tags.
        """
        labels = [label.lower() for label in self.labels[layer]]
        mask = _like(arrow.column(labels), pattern.lower())
        if layer == TAG and self.settings.tagger:
            for side in (0, -1):
                mask |= _like(
                    arrow.column([label.split(TAG_JOINER, 1)[side] for label in labels]), pattern.lower()
                )
        return mask

    def demand(self, slot: Slot) -> Demand:
        """What a token must be to fit the slot. None of the conditions is beyond meeting."""
        plain, annotated = np.zeros(len(self.forms), bool), []
        for condition in (each for pattern in slot for each in self._conditions(pattern)):
            if len(condition) == 1:
                plain |= condition[FORM]
            else:
                annotated.append(condition)
        if slot[0].negated:
            return Demand(
                _possible([{FORM: self.written_as(ANY_RUN) & self.is_word & ~plain}]), _possible(annotated)
            )
        return Demand(_possible([{FORM: plain}, *annotated]), [])

    def written_as(self, form: str, exact_case: bool = False) -> np.ndarray:
        """Whether each type is this form, which may have wildcards. Every type is the empty form."""
        mask = np.zeros(len(self.forms), bool)
        mask[self._types_like(form, exact_case) if form else slice(None)] = True
        mask[0] = False
        return mask

    def near(self, word: str) -> list[str]:
        """Words of the corpus that are spelt nearly like this one, and begin or end as it does."""
        word, forms = self.fold(word), self._column("folded")
        shares_an_end = pc.or_(pc.starts_with(forms, word[:1]), pc.ends_with(forms, word[-1:]))
        alike = {form for form in forms.filter(shares_an_end).to_pylist() if abs(len(form) - len(word)) <= 2}
        alike.discard(word)
        return get_close_matches(word, sorted(alike), n=3, cutoff=0.75)

    def on_absent_tag(self, tags: Iterable[str]) -> str:
        """A sentence, with a space before it, on the first tag that no token has, as one of another tag set."""
        for tag in filter(None, tags):
            if self.has(TAG) and not self.labelled(TAG, tag).any():
                own = [label for label in self.labels[TAG] if label]
                own = TAG_JOINER.join(own).split(TAG_JOINER) if self.settings.tagger else own
                near = get_close_matches(tag.upper(), sorted({label.upper() for label in own}), n=5, cutoff=0)
                return f" No token has the tag {as_typed(tag).upper()}. The nearest in the corpus: {', '.join(near)}."
        return ""

    def _as_column(self, name: str) -> pa.Array:
        """One of its lists. Forms have no line ends, and are converted far sooner as one text."""
        if name not in ("forms", "folded"):
            return arrow.column(getattr(self, name))
        return pc.split_pattern(arrow.column(["\n".join(getattr(self, name))]), "\n").values

    def _find_types(self, form: str, exact_case: bool) -> np.ndarray:
        mask = (
            _like(self._column("forms"), form)
            if exact_case
            else _like(self._column("folded"), self.fold(form))
        )
        if self.settings.spellings and not exact_case:
            mask |= _like(self._column("regular"), self.fold(form))
        return np.flatnonzero(mask)

    def _match_types(self, expression: str, exact_case: bool) -> np.ndarray:
        ignore_case, mask = self.settings.lowercase and not exact_case, np.zeros(len(self.forms), bool)
        for name in ["forms", "regular"] if self.settings.spellings and not exact_case else ["forms"]:
            words = self._column(name)
            rows = np.flatnonzero(_may_match(words, expression))
            candidates = arrow.Texts(words.take(arrow.column(rows)))
            mask[rows] |= np.fromiter(matching(candidates, expression, True, ignore_case), bool)
        return mask & self.written_as(ANY_RUN)

    def _contractions_of(self, lemma: str) -> np.ndarray:
        rows, verbs = self._contractions
        mask = np.zeros(len(self.forms), bool)
        mask[rows] = _like(verbs, lemma)
        return mask

    @cached_property
    def _contractions(self) -> tuple[np.ndarray, pa.Array]:
        """The types that are contractions of a verb, and its lemma."""
        rows = np.flatnonzero(_true(pc.match_substring_regex(self._column("folded"), "['’]")))
        verbs = {row: verb for row in rows.tolist() if (verb := contracted_verb(self.forms[row]))}
        return np.array(list(verbs), int), arrow.column(list(verbs.values()))

    def _featured(self, wanted: tuple[str, ...]) -> np.ndarray:
        if not self.has(FEATURES):
            raise UserError(f"A query asks for [{','.join(wanted)}], but this corpus has no features.")
        pairs = (
            [pair.partition("=") for pair in label.lower().split("|")] for label in self.labels[FEATURES]
        )
        held = (
            {f"{name}={value}" for name, _, values in each for value in values.split(",")} for each in pairs
        )
        return np.fromiter((features.issuperset(wanted) for features in held), bool)

    @cached_property
    def own_lemmas(self) -> list[str]:
        """The labels of the corpus's own lemmas, after case folding."""
        return list(map(self.fold, self.labels.get(LEMMA, ())))

    def _conditions(self, pattern: TokenPattern) -> list[TokenCondition]:
        condition = {FORM: self.written_as(pattern.form, pattern.exact_case)}
        if has_wildcard(pattern.form + pattern.lemma):
            condition[FORM] &= self.is_word
        if pattern.expression:
            condition[FORM] &= self._types_matching(pattern.expression, pattern.exact_case)
        if pattern.features:
            condition[FEATURES] = self._featured(pattern.features)
        if pattern.tag:
            if not self.has(TAG):
                raise UserError(
                    f"A query asks for the tag {pattern.tag}, but this corpus has no tags. "
                    "`tokens.tagger` gives plain text some. "
                    r"Write \_ for an underscore in a word."
                )
            condition[TAG] = self.labelled(TAG, pattern.tag)
        if not (lemma := self.fold(pattern.lemma)):
            return [condition]
        by_type = condition | {FORM: condition[FORM] & _like(self._column("lemmas"), lemma)}
        ways = []
        if self.settings.language == "en":
            ways.append(condition | {FORM: condition[FORM] & self._contractions_of(lemma)})
        if not self.has(LEMMA):
            return [by_type, *ways]
        own = _like(self._column("own_lemmas"), lemma)
        return [condition | {LEMMA: own}, by_type | {LEMMA: np.arange(len(own)) == 0}, *ways]


def _possible(conditions: list[TokenCondition]) -> list[TokenCondition]:
    return [each for each in conditions if all(mask.any() for mask in each.values())]


def _may_match(words: pa.Array, expression: str) -> np.ndarray:
    """Rules most words out at once, where Arrow's own expressions are sure to mean the same as the user's."""
    if not _PLAIN_EXPRESSION.fullmatch(expression):
        return np.ones(len(words), bool)
    return _true(pc.match_substring_regex(words, f"^(?:{expression})$|[^ -~]", ignore_case=True))


def _like(words: pa.Array, pattern: str) -> np.ndarray:
    """A wildcard stays within a word, as in `as_regex`. Arrow takes a tenth of the time of Python's own."""
    if has_wildcard(pattern):
        signs = {ANY_RUN: "[^ ]*", ANY_SIGN: "[^ ]"}
        expression = "".join(signs.get(sign, f"\\x{{{ord(sign):x}}}") for sign in pattern)
        mask = pc.match_substring_regex(words, f"^{expression}$")
    else:
        mask = pc.equal(words, arrow.column([pattern])[0])
    return _true(mask)


def _true(mask: pa.Array) -> np.ndarray:
    return arrow.numbers(mask.cast(pa.uint8())) > 0
