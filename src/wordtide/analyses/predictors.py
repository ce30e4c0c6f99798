"""What grammars and models say alike. Of the predictors, those matter most without which AIC rises furthest."""

import math

from wordtide.figures.sketch import Bar, Bars
from wordtide.phrasing import evidence, listing, number, quoted, signed
from wordtide.section import Finding, Headline
from wordtide.stats.inference import Z
from wordtide.stats.regression.dependence import MISFIT
from wordtide.stats.weight_errors import ChiSquaredTest

TOKENS_A_WEIGHT = 10  # with fewer, large-sample intervals are rough (Peduzzi et al. 1996)
CLEAR = 0.05
MOST_BARS = 6
BENDS_METHOD = "Each numeric predictor was also tested against a line that bends at its quartiles."
Tests = dict[str, ChiSquaredTest]  # by predictor


def no_choice(kind: str, name: str, error: Exception) -> Finding:
    """That a corpus lacks a form is a finding, not a mistake."""
    headline = Headline(f"{kind} {quoted(name)}: there is no choice to fit")
    return Finding("too little data", f"{kind} {quoted(name)}: {error}", headline)


def ranked(tests: Tests) -> list[str]:
    """The names, from the one that matters most. Any that could not be weighed come last."""
    return sorted(tests, key=lambda name: -tests[name].gain if _weighed(tests[name]) else math.inf)


def bent(bends: Tests) -> list[str]:
    """The numeric predictors whose effect is shown to leave the fitted line, from the one that does so most."""
    return [name for name in ranked(bends) if bends[name].p < MISFIT and bends[name].gain > 0]


def what_matters(choice: str, tests: Tests, bends: Tests) -> str:
    """What `choice` depends on, in sentences of which the first has no capital. Nothing, if nothing was tested."""
    order, missed = ranked(tests), bent(bends)
    clear = listing((name for name in order if tests[name].p < CLEAR), 6)
    unclear = listing((name for name in order if tests[name].p >= CLEAR and name not in missed), 6)
    if not (clear or missed):
        return unclear and f"it is unclear whether {choice} depends on {unclear}."
    text = clear and f"{choice} depends on {clear} (p < {CLEAR})."
    text += "" if _bends_may_reorder(tests, bends) else _matters_most(tests)
    if missed:
        gains = listing(
            (
                f"by {number(bends[name].gain)}{f' for {name}' * (len(missed) > 1)} ({evidence(bends[name].p)})"
                for name in missed
            ),
            6,
        )
        text += f"{' It' if clear else choice} depends on {listing(missed, 6)} in a way that the fit misses: "
        text += f"letting the effect bend lowers AIC {gains}."
    return text + (unclear and f" Whether it depends on {unclear} is unclear.")


def is_shown(tests: Tests, bends: Tests) -> bool:
    """Whether the choice is shown to depend on anything."""
    return any(test.p < CLEAR for test in tests.values()) or bool(bent(bends))


def _bends_may_reorder(tests: Tests, bends: Tests) -> bool:
    """A bend can gain a predictor what it takes from the leader, so half of the lead is enough."""
    order = ranked(tests)
    return any(
        2 * bends[name].gain > tests[order[0]].gain - tests[name].gain
        for name in bent(bends)
        if name != order[0]
    )


def _matters_most(tests: Tests) -> str:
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


def choice_headline(subject: str, choice: str, tests: Tests, bends: Tests) -> Headline:
    """What `choice` depends on, by a grammar's or a model's tests. None matters most unless its lead is settled."""
    order, missed = [key for key in ranked(tests) if _weighed(tests[key])], bent(bends)
    clear = [key for key in order if tests[key].p < CLEAR or key in missed]
    if not clear:
        claim = (
            f"{choice} is not shown to depend on {listing(order, 3, 'or')}"
            if order
            else f"{choice} was modelled"
        )
    elif (
        len(order) > 1
        and tests[order[0]].p < CLEAR
        and not _bends_may_reorder(tests, bends)
        and all(_behind(tests[key], tests[order[0]]) for key in order[1:])
    ):
        claim = f"{choice} depends most on {order[0]}"
    else:
        named = sorted(clear, key=lambda key: -tests[key].gain - (bends[key].gain if key in missed else 0))
        claim = f"{choice} depends on {listing(named, 3)}"
    drawn = [key for key in order if tests[key].p < CLEAR or key not in missed][:MOST_BARS]
    bars = [Bar(key, tests[key].gain, signed(tests[key].gain), int(key not in clear)) for key in drawn]
    key = ["shown to matter", "unclear"] * any(bar.group for bar in bars)
    sketch = Bars("How much worse the fit is without each (rise in AIC)", bars, key) if bars else None
    caveat = (
        f"The effect of {listing(missed, 3)} bends, which this fit does not allow for."
        if missed
        else "What goes with a choice need not cause it."
    )
    return Headline(f"{subject}: {claim}", sketch, caveat)


def _weighed(test: ChiSquaredTest) -> bool:
    return test.df > 0 and math.isfinite(test.chi2)


def _behind(test: ChiSquaredTest, leader: ChiSquaredTest) -> bool:
    """The root of a large chi-squared has a variance of about 1, or of its design effect."""
    gap = math.sqrt(max(0, leader.gain)) - math.sqrt(max(0, test.gain))
    return gap > Z * math.sqrt(leader.effect + test.effect)
