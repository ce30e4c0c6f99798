"""Words that come in several separate bursts, as "war" does."""

from dataclasses import replace

import numpy as np

from wordtide.stats.scan.shapes.matching import Courses
from wordtide.stats.scan.shapes.templates import Templates

MOST_BURSTS = 8  # as many as a sentence can list; and one for every six periods at most
# In units of the word's noise variance. Two bursts or more must each explain CLEAR, and gain COST on the best
# single shape: the best of some hundred bursts in pure noise explains that much in under 1% of words. Further
# ones are named if they explain NAMED. The search ends at one under FAINT, which noise gives half the time.
CLEAR, COST, NAMED, FAINT = 18.0, 16.0, 14.0, 7.0
RAISED, HIGH = 2.0, 3.0  # times the word's median rate: what a reader would call a burst, and a marked one

Stretch = tuple[int, int]  # its first and last period


def find_episodes(
    courses: Courses, bursts: Templates, rival: np.ndarray
) -> dict[int, tuple[int, list[Stretch]]]:
    """For each such word, its strongest burst and its episodes.

    Takes out the strongest burst again and again, and keeps as many as explain more than the `rival` shape.
    """
    count, periods = courses.values.shape
    most, rates = min(MOST_BURSTS, periods // 6), courses.rates
    found, kept, explained = np.zeros((count, most), dtype=int), np.zeros(count, dtype=int), np.zeros(count)
    words = np.arange(count)
    for burst in range(most):
        match = courses.best_burst(bursts)
        found[words, burst] = match.index
        explained[words] += match.size**2
        better = explained[words] - burst * COST * match.noise > rival[words]
        strength = match.size**2 / match.noise
        clear = better & (strength > CLEAR) & (burst > 0)
        kept[words[clear | (kept[words] > 0) & (strength > NAMED)]] = burst + 1
        going = np.flatnonzero(match.size**2 > FAINT * match.jitter)
        words, courses = words[going], replace(courses, values=match.residual).take(going)
    episodes = {}
    for word in np.flatnonzero(kept).tolist():
        chosen = found[word, : kept[word]]
        stretches = _separate(
            rates[word], sorted(zip(bursts.first[chosen], bursts.last[chosen], strict=True))
        )
        if stretches:
            episodes[word] = int(chosen[0]), stretches
    return episodes


def _separate(rates: np.ndarray, bursts: list[Stretch]) -> list[Stretch]:
    """Joins bursts with no real quiet between them. Gives none unless two stand high and all of them pass."""
    sums, periods = [0.0, *rates.cumsum().tolist()], len(rates)

    def mean(first: int, last: int) -> float:
        return (sums[last + 1] - sums[first]) / (last + 1 - first)

    usual = np.partition(rates, periods // 2)[periods // 2]
    stretches: list[Stretch] = []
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
    # A long stretch at either end of the corpus is a step, not an episode that has passed.
    at_an_end = [last - first for first, last in stretches if min(first, periods - 1 - last) <= periods / 20]
    return stretches if high > 1 and max(at_an_end, default=0) < periods / 8 else []
