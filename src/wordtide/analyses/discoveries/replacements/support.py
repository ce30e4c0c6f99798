"""What counts and spelling say for a pair of forms, before their contexts are looked at."""

from functools import cache, cached_property
from typing import NamedTuple

import numpy as np

from wordtide.analyses.discoveries.replacements.handover import EraCounts, Handover
from wordtide.analyses.spellings import Affixes, Edit, alike_pairs

LEAST_SHIFT = 0.15  # in the new form's share
LEAST_CHANGE = 1.25  # in each word's own rate: a word that merely gained a neighbour was not replaced
TAKEOVER = 0.5  # a gain in share, as from a quarter to three quarters
# These weights are of logs. They were chosen on the example and the UN speeches.
FOR_EVENNESS, FOR_NO_VERDICT = 0.4, -0.1
FOR_NAMES = -0.5  # one name after another is mostly a new chairman or crisis
FEWEST_WITH_AFFIX = 8  # pairs of words, for a difference to be part of the grammar


class Grounds(NamedTuple):
    """For pairs of forms. The first two are logs, at most 0, and NaN where there was no handover."""

    extent: np.ndarray  # how fully the new form took over
    lasting: np.ndarray  # low for what may be a series of passing topics, such as storms or chairmen
    has_verdict: np.ndarray  # without which a pair is not tested

    @property
    def support(self) -> np.ndarray:
        """What the test adds to a pair's closeness."""
        return np.where(self.has_verdict, self.extent + self.lasting, np.nan)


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

    def of_words(self, old: np.ndarray, new: np.ndarray) -> Grounds:
        """For each pair as different words."""
        rows = np.flatnonzero(self._whole_words[old] & self._whole_words[new])
        rows = rows[Handover(self.counts, old[rows], new[rows]).shift >= LEAST_SHIFT]
        one, other = old[rows], new[rows]
        handover = Handover(self.counts, one, other)
        (old_early, old_late), (new_early, new_late) = handover.rates(one), handover.rates(other)
        extent, lasting, has_verdict = self._weigh(handover, one, other)
        lasting += FOR_NAMES * (self._is_name[one] & self._is_name[other])
        both_moved = (old_early >= LEAST_CHANGE * old_late) & (new_late >= LEAST_CHANGE * new_early)
        # A word's own rise or fall can hide that, but not where the new form took over most of the uses.
        both_moved |= handover.completeness() >= TAKEOVER
        # A word that few sources use gets no verdict. Its plain takeover is still a lead, unless the mix explains it.
        is_lead = ~(self._follows_mix[one] & self._follows_mix[other])
        kept = np.where(has_verdict, both_moved, is_lead & (handover.shift >= TAKEOVER))
        grounds = Grounds(np.full(len(old), np.nan), np.full(len(old), np.nan), np.zeros(len(old), bool))
        for whole, part in zip(grounds, (extent, lasting, has_verdict), strict=True):
            whole[rows[kept]] = part[kept]
        return grounds

    @cached_property
    def of_spellings(self) -> tuple[np.ndarray, np.ndarray, Grounds]:
        """Every pair that is spelt alike and had a handover: the old forms, the new ones, and their grounds."""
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

    def _weigh(self, handover: Handover, old: np.ndarray, new: np.ndarray) -> Grounds:
        lacking = 2 - self._may_have["fall"][old] - self._may_have["rise"][new]
        completeness, evenness = np.log(np.maximum([handover.completeness(), handover.evenness()], 0.05))
        return Grounds(
            completeness + FOR_NO_VERDICT * lacking, FOR_EVENNESS * evenness, self._has_verdict(old, new)
        )

    def _has_verdict(self, old: np.ndarray, new: np.ndarray) -> np.ndarray:
        """A change either way will do: while a topic grows, the form that is losing it may rise too."""
        return (self._changed[old] | self._changed[new]) & ~self._follows_mix[old] & ~self._follows_mix[new]
