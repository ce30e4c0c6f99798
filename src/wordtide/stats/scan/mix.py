"""Which trends a shifting mix of genres, countries or the like would explain."""

import numpy as np

from wordtide.stats.scan.design import Design
from wordtide.stats.scan.grouping import centred, crossed, group_means, grouping_columns
from wordtide.stats.scan.rows import ratio
from wordtide.stats.scan.tally import Tally

# A column whose groups keep less of the spread of dates than this is another name for the date.
LEAST_OVERLAP = 0.1
MOST_KEPT = 0.5


def overlap(design: Design, group: np.ndarray) -> float:
    """The share of the variance of dates that is left within the groups of a column."""
    tokens, time = design.documents.tokens, design.time_in_stratum
    within = centred(time, tokens, crossed(design.strata, group))
    return float(ratio(tokens @ within**2, tokens @ time**2))


class MixCheck:
    """Compares each word's slope with its slope within the groups of each metadata column.

    Both are first Newton steps from no trend, so each is a ratio of two sums over the word's occurrences.
    """

    def __init__(self, design: Design) -> None:
        tokens, groups = design.documents.tokens, {"": design.strata}
        for name, (group, _) in grouping_columns(design.documents).items():
            if name not in design.adjust and overlap(design, group) >= LEAST_OVERLAP:
                groups[name] = crossed(design.strata, group)
        self.names = np.array(list(groups), dtype=object)
        weights = []
        for group in groups.values():
            time = centred(design.time_in_stratum, tokens, group)
            weights += [time, group_means(time**2, tokens, group)[group]]
        self.weights = np.column_stack(weights)

    def explained_by(self, tally: Tally) -> np.ndarray:
        """The column within whose groups least of the slope is left, if that is under half; else ''."""
        sums = tally.by_document @ self.weights
        slopes = ratio(sums[:, ::2], sums[:, 1::2])
        kept = ratio(slopes * np.sign(slopes[:, :1]), np.abs(slopes[:, :1]), otherwise=1)
        return self.names[np.where(kept.min(axis=1) < MOST_KEPT, kept.argmin(axis=1), 0)]
