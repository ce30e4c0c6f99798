"""The corpus's types, and which of them a slot of a query matches."""

from difflib import get_close_matches
from functools import cache, cached_property

import numpy as np

from wordtide.config.tokens import TokenSettings
from wordtide.corpus.model import FORM, LEMMA, TAG
from wordtide.corpus.queries.syntax import Slot, TokenPattern, as_regex, has_wildcard
from wordtide.corpus.tokens.languages import lemmatizer, lowercaser
from wordtide.corpus.tokens.tokenizers import Tokenizer, has_word
from wordtide.errors import UserError

# For some layers, whether each of its labels will do. A token meets the condition if it does in all of them.
Condition = dict[str, np.ndarray]


class Lexicon:
    """The labels of each layer. The other lists are by type. Type 0, the edge of a document, matches nothing."""

    def __init__(self, labels: dict[str, list[str]], settings: TokenSettings) -> None:
        self.settings, self.tokenizer = settings, Tokenizer.of(settings)
        self.lower = lowercaser(settings)
        self.labels, self.forms = labels, labels[FORM]
        self._types_like = cache(self._find_types)

    def has(self, layer: str) -> bool:
        """Whether any token is annotated in this layer."""
        return len(self.labels.get(layer, ())) > 1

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
    def lemmas(self) -> list[str]:
        """Each type's lemma where a token has none of its own: a dictionary's, if the whole corpus has none."""
        if self.has(LEMMA):
            return self.regular
        lemma = lemmatizer(self.settings)
        words = self._as_written() if self.settings.language_rules else self.regular
        lemmas = {form: self.fold(lemma(form)) if has_word(form) else form for form in set(words)}
        return [lemmas[form] for form in words]

    def _as_written(self) -> list[str]:
        """The forms in their own case. A standard spelling takes the capital of the variant that it replaces."""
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

    def conditions(self, slot: Slot) -> list[Condition]:
        """A token fits the slot if it meets any of these. Each names FORM, and none is beyond meeting."""
        plain, annotated = np.zeros(len(self.forms), bool), []
        for condition in (each for pattern in slot for each in self._conditions(pattern)):
            if len(condition) == 1:
                plain |= condition[FORM]
            else:
                annotated.append(condition)
        return [each for each in [{FORM: plain}, *annotated] if all(mask.any() for mask in each.values())]

    def written_as(self, form: str, exact_case: bool = False) -> np.ndarray:
        """Whether each type is this form, which may have wildcards. Every type is the empty form."""
        mask = np.zeros(len(self.forms), bool)
        mask[self._types_like(form, exact_case) if form else slice(None)] = True
        mask[0] = False
        return mask

    def near(self, word: str) -> list[str]:
        """Words of the corpus that are spelt nearly like this one."""
        word = self.fold(word)
        alike = {form for form in self.folded if abs(len(form) - len(word)) <= 2 and form != word}
        return get_close_matches(word, sorted(alike), n=3, cutoff=0.75)

    def _find_types(self, form: str, exact_case: bool) -> np.ndarray:
        mask = _like(self.forms, form) if exact_case else _like(self.folded, self.fold(form))
        if self.settings.spellings and not exact_case:
            mask |= _like(self.regular, self.fold(form))
        return np.flatnonzero(mask)

    @cached_property
    def own_lemmas(self) -> list[str]:
        """The labels of the corpus's own lemmas, after case folding."""
        return list(map(self.fold, self.labels.get(LEMMA, ())))

    def _conditions(self, pattern: TokenPattern) -> list[Condition]:
        condition = {FORM: self.written_as(pattern.form, pattern.exact_case)}
        if has_wildcard(pattern.form + pattern.lemma):
            condition[FORM] &= self.is_word
        if pattern.tag:
            if not self.has(TAG):
                raise UserError(
                    f"A query asks for the tag {pattern.tag}, but this corpus has no tags. "
                    r"Write \_ for an underscore in a word."
                )
            condition[TAG] = _like([tag.lower() for tag in self.labels[TAG]], pattern.tag.lower())
        if not (lemma := self.fold(pattern.lemma)):
            return [condition]
        by_type = condition | {FORM: condition[FORM] & _like(self.lemmas, lemma)}
        if not self.has(LEMMA):
            return [by_type]
        own = _like(self.own_lemmas, lemma)
        return [condition | {LEMMA: own}, by_type | {LEMMA: np.arange(len(own)) == 0}]


def _like(words: list[str], pattern: str) -> np.ndarray:
    test = as_regex(pattern).fullmatch if has_wildcard(pattern) else pattern.__eq__
    return np.fromiter(map(test, words), bool, len(words))
