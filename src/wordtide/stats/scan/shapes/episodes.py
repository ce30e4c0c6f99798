"""Words that come in several separate bursts, as "war" does."""

from dataclasses import replace

import numpy as np

from wordtide.stats.scan.shapes.matching import Courses
from wordtide.stats.scan.shapes.templates import Templates

MOST_BURSTS = 8
# In units of the word's noise variance. Two bursts or more must each explain CLEAR, and gain COST on the best
# single shape. Further ones are named if they explain NAMED.
CLEAR, COST, NAMED = 18.0, 16.0, 14.0
RAISED, HIGH = 2.0, 3.0  # times the word's median rate


def find_episodes(
    courses: Courses, bursts: Templates, rival: np.ndarray
) -> dict[int, tuple[int, list[tuple[int, int]]]]:
    """For each such word, its highest period and each episode's first and last.

    Takes out the strongest burst again and again, and keeps as many as explain more than the `rival` shape.
    """
    words, periods = courses.values.shape
    most = min(MOST_BURSTS, periods // 6)
    found, kept, explained = np.zeros((words, most), dtype=int), np.zeros(words, dtype=int), np.zeros(words)
    for count in range(1, most + 1):
        match = courses.best_burst(bursts)
        found[:, count - 1], courses = match.index, replace(courses, values=match.residual)
        explained += match.size**2
        better = explained - (count - 1) * COST * match.noise > rival
        strength = match.size**2 / match.noise
        clear = better & (strength > CLEAR) & (count > 1)
        kept[clear | (kept > 0) & (strength > NAMED)] = count
    episodes = {}
    for word in np.flatnonzero(kept).tolist():
        chosen, rates = found[word, : kept[word]], courses.rates[word]
        stretches = _separate(rates, sorted(zip(bursts.first[chosen], bursts.last[chosen], strict=True)))
        if stretches:
            episodes[word] = int(bursts.at[chosen[0]]), stretches
    return episodes


def _separate(rates: np.ndarray, bursts: list[tuple[int, int]]) -> list[tuple[int, int]]:
    """Joins bursts with no real quiet between them. Gives none unless two stand high and all of them pass."""
    sums, periods = [0.0, *rates.cumsum().tolist()], len(rates)

    def mean(first: int, last: int) -> float:
        return (sums[last + 1] - sums[first]) / (last + 1 - first)

    usual = np.partition(rates, periods // 2)[periods // 2]
    stretches: list[tuple[int, int]] = []
    for first, last in bursts:
        raised = first + np.flatnonzero(rates[first : last + 1] > RAISED * usual)
        if not len(raised) or mean(raised[0], raised[-1]) < RAISED * usual:
            continue
        first, last = raised[0], raised[-1]
        if stretches:
            start, end = stretches[-1]
            if first <= end + 2 or RAISED * mean(end + 1, first - 1) > min(
                mean(start, end), mean(first, last)
            ):
                stretches[-1] = start, max(end, last)
                continue
        stretches.append((first, last))
    high = sum(mean(*stretch) > HIGH * usual for stretch in stretches)
    at_an_end = [last - first for first, last in stretches if min(first, periods - 1 - last) <= periods / 20]
    return stretches if high > 1 and max(at_an_end, default=0) < periods / 8 else []
