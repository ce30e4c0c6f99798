"""The corpus's types, and which of them a slot of a query matches."""

from difflib import get_close_matches
from functools import cached_property

import numpy as np

from wordtide.config.tokens import TokenSettings
from wordtide.corpus.queries.syntax import Slot, TokenPattern, as_regex, has_wildcard
from wordtide.corpus.tokens.tokenizers import Tokenizer, has_word
from wordtide.errors import UserError


class Lexicon:
    """Each list has an entry for each type. Type 0, the edge of a document, matches nothing."""

    def __init__(self, types: list[str], settings: TokenSettings) -> None:
        self.settings, self.tokenizer = settings, Tokenizer.of(settings)
        self.forms, self._own_lemmas, self.tags = types, [""] * len(types), [""] * len(types)
        if "\t" in "".join(types):
            rows = [[*type_.split("\t"), "", ""] for type_ in types]
            self.forms, self._own_lemmas, self.tags = ([row[at] for row in rows] for at in range(3))
        self._matches: dict[TokenPattern, np.ndarray] = {}

    def fold(self, word: str) -> str:
        return word.lower() if self.settings.lowercase else word

    def typed(self, word: str) -> str:
        """A word from the config or a list, spelt as the text's tokens are."""
        return self.fold(self.tokenizer.clean(word))

    @cached_property
    def folded(self) -> list[str]:
        return list(map(str.lower, self.forms)) if self.settings.lowercase else self.forms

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
        """The corpus's own lemmas, or a dictionary's where it has none."""
        if any(self._own_lemmas):
            return [
                self.fold(lemma) or form for lemma, form in zip(self._own_lemmas, self.regular, strict=True)
            ]
        from wordtide.corpus.tokens.languages import lemmatizer

        lemma = lemmatizer(self.settings.language)
        lemmas = {form: self.fold(lemma(form)) if has_word(form) else form for form in set(self.regular)}
        return [lemmas[form] for form in self.regular]

    @cached_property
    def is_word(self) -> np.ndarray:
        is_word = np.fromiter(
            map(str.isalnum, self.forms), bool, len(self.forms)
        )  # far quicker, and mostly so
        others = np.flatnonzero(~is_word).tolist()
        is_word[others] = [bool(has_word(self.forms[at])) for at in others]
        return is_word

    def matching(self, slot: Slot) -> np.ndarray:
        """Whether each type is one of the slot's choices."""
        mask = np.zeros(len(self.forms), bool)
        for choice in slot:
            if choice not in self._matches:
                self._matches[choice] = np.flatnonzero(self._matching(choice))
            mask[self._matches[choice]] = True
        mask[0] = False
        return mask

    def near(self, word: str) -> list[str]:
        """Words of the corpus that are spelt nearly like this one."""
        word = self.fold(word)
        alike = {form for form in self.folded if abs(len(form) - len(word)) <= 2 and form != word}
        return get_close_matches(word, sorted(alike), n=3, cutoff=0.75)

    def _matching(self, choice: TokenPattern) -> np.ndarray:
        mask = np.ones(len(self.forms), bool)
        if choice.form and choice.exact_case:
            mask &= _like(self.forms, choice.form)
        elif choice.form:
            mask &= _like(self.folded, self.fold(choice.form))
            if self.settings.spellings:
                mask |= _like(self.regular, self.fold(choice.form))
        if choice.lemma:
            mask &= _like(self.lemmas, self.fold(choice.lemma))
        if choice.tag:
            if not any(self.tags):
                raise UserError(
                    f"A query asks for the tag {choice.tag}, but this corpus has no tags. "
                    r"Write \_ for an underscore in a word."
                )
            mask &= _like([tag.lower() for tag in self.tags], choice.tag.lower())
        if has_wildcard(choice.form + choice.lemma):
            mask &= self.is_word
        return mask


def _like(words: list[str], pattern: str) -> np.ndarray:
    test = as_regex(pattern).fullmatch if has_wildcard(pattern) else pattern.__eq__
    return np.fromiter(map(test, words), bool, len(words))
