"""Which changes in a share cannot be told from a shifting mix of genres, countries or the like."""

import numpy as np

from wordtide.stats.curves.counts import FormCounts, combine
from wordtide.stats.curves.shapes import Shape, find_shape
from wordtide.stats.scan.grouping import centred
from wordtide.stats.scan.rows import ratio
from wordtide.stats.scan.significance.mix import LEAST_KEPT, SLIGHT

ONE_SIDED = 0.1  # the level of the test within groups, as the change's direction is already given


def mix_to_blame(shape: Shape, sample: FormCounts, within: dict[str, FormCounts]) -> str:
    """The column most to blame for a change, or ''. `within` has the same tokens, adjusted for each column."""
    whole = _following(shape, sample)
    kept = {name: float(ratio(_following(shape, each), whole, otherwise=1)) for name, each in within.items()}
    for name in sorted(kept, key=kept.__getitem__):
        if kept[name] < 1 - SLIGHT and (kept[name] < LEAST_KEPT or not _changes(within[name])):
            return name
    return ""


def _following(shape: Shape, sample: FormCounts) -> np.ndarray:
    """How far shares move with the course inside their strata: the slope of one on the other."""
    steps = shape.course.steps
    course = np.interp(sample.time, steps.time, shape.course.curve)
    course = centred(course, sample.tokens, combine(sample.stratum)[0])
    return ratio(sample.counts[:, 1] @ course, sample.tokens @ course**2)


def _changes(sample: FormCounts) -> bool:
    return not sample.obstacle() and find_shape(sample).judged(ONE_SIDED).changes
