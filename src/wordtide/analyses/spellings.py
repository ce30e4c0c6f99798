"""Which forms are spelt alike, and by what rule they differ. It needs no knowledge of the language."""

import sys
import unicodedata
from bisect import bisect_left
from collections.abc import Iterable, Sequence
from functools import cache
from os.path import commonprefix
from typing import NamedTuple

import numpy as np
import regex
from scipy import sparse

MOST_CHANGED = 2  # letters, on either side
FEWEST_SHARED = 3
LONGEST = 32  # letters; a longer form is no word
COMMON = 0.25  # of the uses of a pair
JOINED = {"": "one word", "-": "hyphen", " ": "two words"}
# In these scripts one sign is a syllable or a word, so another sign makes another word.
_WHOLE_SYLLABLES = regex.compile(r"[\p{Han}\p{Hangul}]")
_MARKS = regex.compile(r"\p{M}")


class Edit(NamedTuple):
    """Two forms are `before` + `old` + `after` and `before` + `new` + `after`."""

    before: str
    old: str
    new: str
    after: str

    @classmethod
    def of(cls, old: str, new: str) -> "Edit":
        """The shortest single edit from one form to the other."""
        start = len(commonprefix([old, new]))  # noqa: RUF071 (these are words)
        end = len(commonprefix([old[start:][::-1], new[start:][::-1]]))  # noqa: RUF071
        return cls(
            old[:start], old[start : len(old) - end], new[start : len(new) - end], old[len(old) - end :]
        )

    @property
    def joins(self) -> bool:
        """Whether the forms differ only in being one word or two."""
        return {self.old, self.new} <= JOINED.keys()

    @property
    def is_slight(self) -> bool:
        """Whether the forms could be spellings of one word. Two letters at the start are a prefix, like `un-`."""
        if _WHOLE_SYLLABLES.search(self.old + self.new):
            return False
        changed, shared = max(len(self.old), len(self.new)), len(self.before + self.after)
        return self.joins or (
            changed <= (MOST_CHANGED if self.before else 1) and shared >= FEWEST_SHARED + 2 * (changed - 1)
        )


def is_respelling(old: str, new: str) -> bool:
    """Whether two rivals are spellings of one word: with the same letters but for marks, or lone ones inside.

    Two changed letters side by side are mostly another root, as in "extend" and "expand".
    """
    plain = [_MARKS.sub("", unicodedata.normalize("NFD", form)).casefold() for form in (old, new)]
    changed = sum(map(str.__ne__, *plain))
    is_as_long = len(plain[0]) == len(plain[1]) >= FEWEST_SHARED + MOST_CHANGED + 1
    is_as_long &= not _WHOLE_SYLLABLES.search(old + new)
    is_one_stretch = len(Edit.of(*plain).old) == changed > 1
    return plain[0] == plain[1] or (
        is_as_long
        and not is_one_stretch
        and changed <= MOST_CHANGED
        and len({word[0] + word[-1] for word in plain}) == 1
    )


def kind_of(old: str, new: str, is_slight: bool, early_share: float, late_share: float) -> str:
    """`spelling` or `word`. Forms a letter apart that both stay common, as "these" and "those" do, are two words."""
    both_stay = early_share > COMMON and late_share < 1 - COMMON and not Edit.of(old, new).joins
    return "spelling" if (is_slight and not both_stay) or is_respelling(old, new) else "word"


def rules(pairs: Iterable[Sequence[str]]) -> list[str]:
    """For each old and new spelling, the rule that it follows, such as "-our > -or"."""
    edits = [_with_its_letters(Edit.of(*pair)) for pair in pairs]
    # One word that ends or begins so is enough to call it an ending or a beginning: colour, and so coloured.
    ending = {edit[1:3] for edit in edits if not edit.after}
    beginning = {edit[1:3] for edit in edits if not edit.before}
    return [
        " > ".join(
            JOINED[side]
            if edit.joins
            else "-" * (edit[1:3] not in beginning) + side + "-" * (edit[1:3] not in ending)
            for side in edit[1:3]
        )
        for edit in edits
    ]


def _with_its_letters(edit: Edit) -> Edit:
    """A letter that is dropped or added says little without those on each side of it."""
    if edit.joins or (edit.old and edit.new):
        return edit
    left, right = edit.before[-1:], edit.after[:1]
    return Edit(edit.before[:-1], left + edit.old + right, left + edit.new + right, edit.after[1:])


def alike_pairs(names: list[str], forms: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Every ordered pair of these forms that may have a slight edit: they agree once a few letters are cut out."""
    words = np.array([names[form] for form in forms], f"U{LONGEST}")
    sizes, letters = np.strings.str_len(words), words.view(np.uint32).reshape(-1, LONGEST).astype(np.uint64)
    backwards = (
        np.strings.rjust(words, LONGEST).view(np.uint32).reshape(-1, LONGEST)[:, ::-1].astype(np.uint64)
    )
    # Hashes of every beginning and every ending, by length.
    salts = np.random.default_rng(0).integers(2**63, size=(2, LONGEST), dtype=np.uint64)
    heads, tails = (
        np.pad((side * salt).cumsum(axis=1), ((0, 0), (1, 0)))
        for side, salt in zip((letters, backwards), salts, strict=True)
    )
    rows, keys = [], []
    for gap in range(MOST_CHANGED + 1):
        shared = sizes - gap
        row, head = np.nonzero(
            (np.arange(LONGEST + 1) <= shared[:, None]) & (shared >= FEWEST_SHARED + 2 * (gap == 2))[:, None]
        )
        rows.append(row)
        keys.append(heads[row, head] + tails[row, shared[row] - head])
    row, key = np.concatenate(rows), np.unique(np.concatenate(keys), return_inverse=True)[1]
    has = sparse.csr_array((np.ones(len(row), bool), (row, key)), (len(forms), len(row)))
    old, new = (has @ has.T).nonzero()
    return forms[old[old != new]], forms[new[old != new]]


class Affixes:
    """Finds the pairs of words that differ by the same endings, or the same beginnings."""

    def __init__(self, names: list[str], forms: np.ndarray) -> None:
        words = {names[form]: form for form in forms.tolist()}
        # Both spelt so that the edge comes first, and sorted, so that the words with an affix are a slice.
        self._words = {False: words, True: {word[::-1]: form for word, form in words.items()}}
        self._sorted = {at_end: sorted(spelt) for at_end, spelt in self._words.items()}
        self._stems = cache(self._find_stems)

    def pairs(self, old: str, new: str, at_end: bool) -> np.ndarray:
        """2 x pairs: the forms that are the same but for having `old` and `new` at that edge."""
        olds, news = self._stems(old, at_end), self._stems(new, at_end)
        stems = olds.keys() & news.keys()
        return np.array([[side[stem] for stem in stems] for side in (olds, news)], np.int64)

    def _find_stems(self, affix: str, at_end: bool) -> dict[str, int]:
        words, ordered, affix = self._words[at_end], self._sorted[at_end], affix[::-1] if at_end else affix
        having = ordered[bisect_left(ordered, affix) : bisect_left(ordered, affix + chr(sys.maxunicode))]
        return {word[len(affix) :]: words[word] for word in having if len(word) - len(affix) >= FEWEST_SHARED}
