"""Which predictors of a choice matter most: those without which AIC rises furthest."""

import math

from wordtide.phrasing import listing, number
from wordtide.stats.inference import Z
from wordtide.stats.weight_errors import ChiSquaredTest

CLEAR = 0.05


def ranked(tests: dict[str, ChiSquaredTest]) -> list[str]:
    """The names, from the one that matters most. Any that could not be weighed come last."""
    return sorted(tests, key=lambda name: -tests[name].gain if _weighed(tests[name]) else math.inf)


def matters_most(tests: dict[str, ChiSquaredTest]) -> str:
    """A sentence, with a space before it; or nothing, if there is no contest or the leader is not clear."""
    order = [name for name in ranked(tests) if _weighed(tests[name])]
    if len(order) < 2 or not (tests[order[0]].p < CLEAR and tests[order[0]].gain > 0):
        return ""
    (first, *others), leader = order, tests[order[0]]
    next_gain = tests[others[0]].gain
    text = f" {first} matters most: without it AIC rises by {number(leader.gain)}, and without {others[0]} "
    text += f"by {number(next_gain)}" if next_gain > 0 else "not at all"
    close = [name for name in others if not _behind(tests[name], leader)]
    return text + (f", though these data do not settle its lead over {listing(close, 3)}." if close else ".")


def _weighed(test: ChiSquaredTest) -> bool:
    return test.df > 0 and math.isfinite(test.chi2)


def _behind(test: ChiSquaredTest, leader: ChiSquaredTest) -> bool:
    """The root of a large chi-squared has a variance of about 1, or of its design effect."""
    gap = math.sqrt(max(0, leader.gain)) - math.sqrt(max(0, test.gain))
    return gap > Z * math.sqrt(leader.effect + test.effect)
