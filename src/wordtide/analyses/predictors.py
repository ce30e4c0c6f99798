"""What grammars and models say alike. Of the predictors, those matter most without which AIC rises furthest."""

import math

from wordtide.figures.sketch import Bar, Bars
from wordtide.phrasing import listing, number, quoted, signed
from wordtide.section import Finding, Headline
from wordtide.stats.inference import Z
from wordtide.stats.weight_errors import ChiSquaredTest

TOKENS_A_WEIGHT = 10  # with fewer, large-sample intervals are rough (Peduzzi et al. 1996)
CLEAR = 0.05
MOST_BARS = 6


def no_choice(kind: str, name: str, error: Exception) -> Finding:
    """That a corpus lacks a form is a finding, not a mistake."""
    headline = Headline(f"{name}: there is no choice to fit")
    return Finding("too little data", f"{kind} {quoted(name)}: {error}", headline)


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


def choice_headline(name: str, choice: str, tests: dict[str, ChiSquaredTest]) -> Headline:
    """What `choice` depends on, by a grammar's or a model's tests. None matters most unless its lead is settled."""
    order = [key for key in ranked(tests) if _weighed(tests[key])]
    clear = [key for key in order if tests[key].p < CLEAR]
    if not clear:
        claim = (
            f"{choice} is not shown to depend on {listing(order, 3, 'or')}"
            if order
            else f"{choice} was modelled"
        )
    elif (
        len(order) > 1
        and clear[0] == order[0]
        and all(_behind(tests[key], tests[order[0]]) for key in order[1:])
    ):
        claim = f"{choice} depends most on {order[0]}"
    else:
        claim = f"{choice} depends on {listing(clear, 3)}"
    bars = [
        Bar(key, tests[key].gain, signed(tests[key].gain), int(key not in clear)) for key in order[:MOST_BARS]
    ]
    key = ["shown to matter", "unclear"] * any(bar.group for bar in bars)
    sketch = Bars("How much worse the fit is without each (rise in AIC)", bars, key) if bars else None
    return Headline(f"{name}: {claim}", sketch, "What goes with a choice need not cause it.")


def _weighed(test: ChiSquaredTest) -> bool:
    return test.df > 0 and math.isfinite(test.chi2)


def _behind(test: ChiSquaredTest, leader: ChiSquaredTest) -> bool:
    """The root of a large chi-squared has a variance of about 1, or of its design effect."""
    gap = math.sqrt(max(0, leader.gain)) - math.sqrt(max(0, test.gain))
    return gap > Z * math.sqrt(leader.effect + test.effect)
