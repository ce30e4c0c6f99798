"""What counts and spelling say for a pair of forms, before their contexts are looked at."""

from functools import cache, cached_property

import numpy as np

from wordtide.analyses.discoveries.replacements.handover import EraCounts, Handover
from wordtide.analyses.spellings import Affixes, Edit, alike_pairs

LEAST_SHIFT = 0.15  # in the new form's share
LEAST_CHANGE = 1.25  # in each word's own rate: a word that merely gained a neighbour was not replaced
TAKEOVER = 0.5  # a gain in share, as from a quarter to three quarters
# Support is a sum of logs, at most 0. Its weights were chosen on the example and the UN speeches.
FOR_COMPLETENESS, FOR_EVENNESS, FOR_ONE_VERDICT = 1.0, 0.4, -0.1
FOR_NAMES = -0.5  # one name after another is mostly a new chairman or crisis
FEWEST_WITH_AFFIX = 8  # pairs of words, for a difference to be part of the grammar


class Support:
    """`verdicts` are the scan's, by form. Forms that are not `whole_words` may pair only with their own spellings."""

    def __init__(
        self,
        names: list[str],
        counts: EraCounts,
        verdicts: np.ndarray,
        whole_words: np.ndarray,
        is_name: np.ndarray,
    ) -> None:
        self._names, self.counts, self._whole_words = names, counts, whole_words
        self._is_name = is_name
        self._may_have = {way: np.isin(verdicts, [way, "changed"]) for way in ("fall", "rise")}
        self._changed, self._follows_mix = self._may_have["fall"] | self._may_have["rise"], verdicts == "mix"
        self.forms = np.flatnonzero(counts.totals)
        self.alike = alike_pairs(names, self.forms)
        self._affixes = Affixes(names, self.forms)
        self._is_affix = cache(self._judge_affix)

    def of_words(self, old: np.ndarray, new: np.ndarray) -> np.ndarray:
        """Support for each pair as different words, or NaN where there was no handover."""
        support = np.full(len(old), np.nan)
        rows = np.flatnonzero(self._has_verdict(old, new) & self._whole_words[old] & self._whole_words[new])
        rows = rows[Handover(self.counts, old[rows], new[rows]).shift >= LEAST_SHIFT]
        handover = Handover(self.counts, old[rows], new[rows])
        (old_early, old_late), (new_early, new_late) = handover.rates(old[rows]), handover.rates(new[rows])
        weighed = self._weigh(handover, old[rows], new[rows])
        weighed += FOR_NAMES * (self._is_name[old[rows]] & self._is_name[new[rows]])
        both_moved = (old_early >= LEAST_CHANGE * old_late) & (new_late >= LEAST_CHANGE * new_early)
        # A word's own rise or fall can hide that, but not where the new form took over most of the uses.
        both_moved |= handover.completeness() >= TAKEOVER
        support[rows[both_moved]] = weighed[both_moved]
        return support

    @cached_property
    def of_spellings(self) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
        """Every pair that is spelt alike and had a handover: the old forms, the new ones, and their support."""
        old, new = self.alike
        rows = np.flatnonzero(self._has_verdict(old, new))
        rows = rows[Handover(self.counts, old[rows], new[rows], late_start=True).shift >= LEAST_SHIFT]
        edits = (Edit.of(self._names[old[row]], self._names[new[row]]) for row in rows)
        are_words = self._whole_words[old[rows]] & self._whole_words[new[rows]]
        rows = rows[
            [
                edit.joins or (both and edit.is_slight and not self.is_inflection(edit))
                for edit, both in zip(edits, are_words, strict=True)
            ]
        ]
        old, new = old[rows], new[rows]
        return old, new, self._weigh(Handover(self.counts, old, new, late_start=True), old, new)

    def is_inflection(self, edit: Edit) -> bool:
        """Whether two forms differ by an affix: an ending or a beginning that many words have with and without.

        A change of spelling may look the same, but then most of those words shift, and the same way.
        """
        stem = edit.before or edit.after
        is_at_edge = not (edit.before and edit.after) and len(stem) >= 3
        return is_at_edge and not edit.joins and self._is_affix(edit.old, edit.new, not edit.after)

    def _judge_affix(self, old: str, new: str, at_end: bool) -> bool:
        pairs = self._affixes.pairs(old, new, at_end)
        if pairs.shape[1] < FEWEST_WITH_AFFIX:
            return False
        return bool(np.mean(Handover(self.counts, *pairs).shift >= LEAST_SHIFT) < 0.5)

    def _weigh(self, handover: Handover, old: np.ndarray, new: np.ndarray) -> np.ndarray:
        """Evenness tells a lasting choice from a series of passing topics, such as storms or chairmen."""
        both = self._may_have["fall"][old] & self._may_have["rise"][new]
        completeness, evenness = np.log(np.maximum([handover.completeness(), handover.evenness()], 0.05))
        return FOR_COMPLETENESS * completeness + FOR_EVENNESS * evenness + FOR_ONE_VERDICT * ~both

    def _has_verdict(self, old: np.ndarray, new: np.ndarray) -> np.ndarray:
        """A change either way will do: while a topic grows, the form that is losing it may rise too."""
        return (self._changed[old] | self._changed[new]) & ~self._follows_mix[old] & ~self._follows_mix[new]
