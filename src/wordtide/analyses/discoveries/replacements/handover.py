"""How far one form's counts gave way to another's. Contexts play no part in this."""

import numpy as np

from wordtide.compiled import compiled
from wordtide.stats.scan.rows import ratio

# Uses cluster in documents, so a count is worth about this share of as many independent ones.
WORTH = 0.25
END_SHARE = 0.15


class EraCounts:
    """From forms x eras and each era's `tokens`: the forms' `rates`, and their counts `before` each era."""

    def __init__(self, by_era: np.ndarray, tokens: np.ndarray) -> None:
        self.by_era, self.tokens, self.rates = by_era, tokens, by_era / np.maximum(tokens, 1)
        self.before = np.pad(by_era.cumsum(axis=1), ((0, 0), (1, 0)))
        self.totals = self.before[:, -1]


class Handover:
    """For pairs of forms, at the cut between eras that best divides the old from the new.

    `shift` is the gain in the new form's share of the two, less a standard error. The comparison is of the eras
    from `first` up to `cut` with all the later ones.
    """

    def __init__(self, counts: EraCounts, old: np.ndarray, new: np.ndarray, late_start: bool = False) -> None:
        """With `late_start`, the first eras may be passed over, as when a spelling came in and went out again."""
        self._counts, self._old, self._new = counts, old, new
        self.shift, self.first, self.cut = _best_cuts(
            counts.before, old, new, len(counts.tokens) - 1 if late_start else 1
        )

    def rates(self, form: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """The rates of the pairs' old forms, or their new ones, before the cut and after it."""
        before, text = self._counts.before, np.append(0, self._counts.tokens.cumsum())
        early = ratio(before[form, self.cut] - before[form, self.first], text[self.cut] - text[self.first])
        return early, ratio(before[form, -1] - before[form, self.cut], text[-1] - text[self.cut])

    def completeness(self) -> np.ndarray:
        """The gain in the new form's share from the first of the pair's uses to the last: 1 if it took them all."""
        by_era = self._counts.by_era
        new = by_era[self._new] * (np.arange(by_era.shape[1]) >= self.first[:, None])
        uses = new + by_era[self._old] * (np.arange(by_era.shape[1]) >= self.first[:, None])
        at_an_end = END_SHARE * uses.sum(axis=1, keepdims=True)
        shares = []
        for way in (1, -1):
            taken = np.diff(np.minimum(uses[:, ::way].cumsum(axis=1), at_an_end), prepend=0)
            shares.append(((taken * ratio(new, uses)[:, ::way]).sum(axis=1) + 1) / (at_an_end[:, 0] + 2))
        return shares[1] - shares[0]

    def evenness(self) -> np.ndarray:
        """How level the two forms' summed rate is over the eras: 1 if constant, and near 0 for a brief topic."""
        rates = self._counts.rates[self._old] + self._counts.rates[self._new]
        return ratio(rates.sum(axis=1) ** 2, rates.shape[1] * (rates**2).sum(axis=1))


@compiled
def _best_cuts(before: np.ndarray, old: np.ndarray, new: np.ndarray, firsts: int) -> tuple[np.ndarray, ...]:
    shift, first, cut = np.zeros(len(old)), np.zeros(len(old), np.int64), np.ones(len(old), np.int64)
    for pair in range(len(old)):
        olds, news = before[old[pair]], before[new[pair]]
        clearest = 0.0
        for start in range(firsts):
            for at in range(start + 1, len(olds) - 1):
                # Agresti and Caffo's (2000) difference of two shares: each side gets one use of each form.
                early_old, early_new = (
                    WORTH * (olds[at] - olds[start]) + 1,
                    WORTH * (news[at] - news[start]) + 1,
                )
                late_old, late_new = WORTH * (olds[-1] - olds[at]) + 1, WORTH * (news[-1] - news[at]) + 1
                early, late = early_old + early_new, late_old + late_new
                gain = late_new / late - early_new / early
                clarity = (
                    gain * abs(gain) * early * late / (early + late)
                )  # the variance that the cut explains
                if clarity > clearest:
                    error = np.sqrt(early_old * early_new / early**3 + late_old * late_new / late**3)
                    clearest, shift[pair], first[pair], cut[pair] = clarity, gain - error, start, at
    return shift, first, cut
