"""How far apart two groups' vocabularies are over time."""

import numpy as np
import pandas as pd
from scipy import sparse
from scipy.special import stdtrit

from wordtide.stats.scan.contrasts.cells import evidence_rows
from wordtide.stats.scan.contrasts.groups import matched
from wordtide.stats.scan.design import Design
from wordtide.stats.scan.grouping import Groups, time_blocks
from wordtide.stats.scan.rows import ratio
from wordtide.stats.scan.spans import period_dates

BLOCKS = 16  # points on the curve
FOLDS = 20  # of each side's sources in a block
FEWEST = 3  # sources on each side: two for the estimate, and one to leave out for its interval


def distance_curve(
    counts: sparse.csc_array, design: Design, side: np.ndarray, repeats: sparse.csc_array | None = None
) -> pd.DataFrame:
    """A row for each stretch of time in which both groups have enough sources, from documents x frequent words.

    `side` is as for `matched`. `distance` is the mean squared relative difference between the groups' rates, over
    the tokens of these words, so 0.04 is a typical difference of a fifth. Only products of different sources'
    rates enter it, which leaves no bias from sample size: between like groups it is zero, and may fall below.
    """
    evidence, side = design.evidence, side[design.says_something_new]
    kept = np.flatnonzero(matched(evidence, side).stratum >= 0)
    points = []
    if len(kept):
        rows, part, side = (
            evidence_rows(counts, repeats, design, kept).tocsc(),
            evidence.part(kept),
            side[kept],
        )
        documents, (first, last) = part.documents, period_dates(part.documents)
        of_period = time_blocks(part.tokens, min(BLOCKS, max(1, len(kept) // (4 * FEWEST))))
        overall = rows.sum(axis=1) / part.tokens.sum()
        scale = ratio(np.ones(len(overall)), np.sqrt(overall * overall.sum()))
        for block in range(of_period[-1] + 1):
            inside, sides = of_period[documents.period] == block, []
            for each in (1, -1):
                chosen = np.flatnonzero(inside & (side == each))
                fold = np.unique(part.clusters[chosen], return_inverse=True)[1] % FOLDS
                if len(chosen) and fold.max() + 1 >= FEWEST:
                    pooled = Groups(fold).pool(rows[:, chosen].tocsr()).T * scale
                    sides.append((pooled, np.bincount(fold, documents.tokens[chosen])))
            if len(sides) == 2:
                periods = np.flatnonzero(of_period == block)
                year = np.average(part.years[periods], weights=part.tokens[periods])
                labels = first[periods[0]], last[periods[-1]]
                points.append((*labels, year, *_distance(sides)))
    return pd.DataFrame(points, columns=["first", "last", "year", "distance", "low", "high"])


def _distance(sides: list[tuple[np.ndarray, np.ndarray]]) -> tuple[float, float, float]:
    """The estimate and its 95% jackknife interval, from each side's counts (folds x words) and tokens."""
    counts, tokens = (np.concatenate(each) for each in zip(*sides, strict=True))
    ours = np.arange(len(tokens)) < len(sides[0][1])
    apart = 1 - np.eye(len(tokens))
    products, pairs = counts @ counts.T * apart, np.outer(tokens, tokens) * apart

    def estimate(used: np.ndarray) -> float:
        a, b = used * ours, used * ~ours
        aa, bb, ab = (x @ products @ y / (x @ pairs @ y) for x, y in ((a, a), (b, b), (a, b)))
        return float(aa + bb - 2 * ab)

    whole, moved = estimate(np.ones(len(tokens))), np.array([estimate(used) for used in apart])
    variance = sum(moved[side].var() * (side.sum() - 1) for side in (ours, ~ours))
    margin = stdtrit(min(ours.sum(), (~ours).sum()) - 1, 0.975) * np.sqrt(variance)
    return whole, whole - margin, whole + margin
