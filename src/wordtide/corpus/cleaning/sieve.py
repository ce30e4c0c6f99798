"""The one way to leave text out: by kind, with a tally, and unless `tokens.keep` names the kind."""

import re
from collections import Counter
from collections.abc import Collection, Iterable
from typing import NamedTuple

from wordtide.config.tokens import KINDS
from wordtide.phrasing import listing, plural

_WORDS = re.compile(r"[^\W_]+(?:['’][^\W_]+)*").findall


class Amount(NamedTuple):
    """How often something of one kind was left out, and how many words it would have given."""

    kind: str
    times: int
    words: int


class Sieve:
    """Says which kinds are left out, and tallies what goes. `keep` is `tokens.keep`.

    if sieve.removes("speakers"):
        sieve.tally("speakers", "HAMLET")
    """

    def __init__(self, keep: Collection[str] = ()) -> None:
        self._removes = {kind: kind not in keep for kind in KINDS}
        self._times: Counter[str] = Counter()
        self._words: Counter[str] = Counter()

    def removes(self, kind: str) -> bool:
        """Whether this kind, one of `KINDS`, is to be left out."""
        return self._removes[kind]

    def tally(self, kind: str, piece: str, kept: str = "") -> None:
        """Records that this piece of text was left out, but for what was `kept` of it."""
        self._times[kind] += 1
        self._words[kind] += max(0, len(_WORDS(piece)) - len(_WORDS(kept))) if kept else len(_WORDS(piece))

    def cut(self, kind: str, text: str, spans: Iterable[tuple[int, int]], gap: str = " ") -> str:
        """The text with `gap` in place of each span, which is tallied. Spans are in order, and may overlap."""
        kept, gone, done = [], [], 0
        for start, end in spans:
            if end > start and end > done:
                kept.append(text[done:start])
                gone.append(text[start if start > done else done : end])
                done = end
        if not gone:
            return text
        self._times[kind] += len(gone)
        self._words[kind] += len(_WORDS(" ".join(gone)))
        return gap.join([*kept, text[done:]])

    def amounts(self) -> list[Amount]:
        """What has been left out so far."""
        return [Amount(kind, times, self._words[kind]) for kind, times in self._times.items()]


def summed(amounts: Iterable[Amount]) -> list[Amount]:
    """One amount for each kind, those of most words first."""
    sums: dict[str, Amount] = {}
    for kind, times, words in amounts:
        before = sums.get(kind, Amount(kind, 0, 0))
        sums[kind] = Amount(kind, before.times + times, before.words + words)
    return sorted(sums.values(), key=lambda amount: (-amount.words, amount.kind))


def described(amounts: list[Amount]) -> str:
    """What the run and the report say of these amounts, of which there is at least one."""
    parts = [
        f"{KINDS[kind]} ({plural(times, 'time')}" + (f", {plural(words, 'word')})" if words else ")")
        for kind, times, words in amounts
    ]
    return (
        f"Left out of all the text that was read, skipped documents included: {listing(parts, len(KINDS))}. "
        f"To count any of it, name its kind, as in tokens.keep: [{', '.join(amount.kind for amount in amounts)}]."
    )
