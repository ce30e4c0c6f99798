"""The contexts and the span in which S-curves fit, and the test of a constant rate there.

They are picked by how well each context's own curve fits, never by how the slopes compare.
"""

from dataclasses import replace
from functools import cache
from typing import NamedTuple

import numpy as np
from scipy.special import fdtrc

from wordtide.stats.curves.counts import FormCounts
from wordtide.stats.curves.errors import scatter
from wordtide.stats.curves.fitting import r_squared
from wordtide.stats.curves.rates import LIMITS, Rates, compare_rates
from wordtide.stats.curves.shapes import TURNING, Shape, find_shape

STEPS = 10  # a span is shortened by a tenth of the periods at a time, from one end, to half of them at most
FEWEST_PERIODS = 5  # in a shortened span: with fewer, any curve seems to fit
LEVEL = 0.05
BREAK = 0.001  # the level for unequal scatter, strict since about ten spans, or several contexts, are tried


class RateTest(NamedTuple):
    """What was tested, and the result."""

    rates: Rates
    contexts: list[int]  # their codes in the whole sample
    p: float  # of a constant rate
    fits: bool = True  # if not, the test means nothing
    is_cut: bool = False  # the span is shorter than the data's
    noisy: tuple[int, ...] = ()  # contexts that were weighed down

    @property
    def chi_squared(self) -> float:
        """The likelihood ratio, with no allowance for scatter."""
        rates = self.rates
        if self.noisy:
            rates = compare_rates(replace(rates.constant.fit.sample, weight=None, gain=None), rates.limits)
        return max(0.0, 2 * (rates.variable.fit.loglik - rates.constant.fit.loglik))


def limits_needed(shape: Shape) -> frozenset[str] | None:
    """Those of LIMITS with which an S-curve fits, or None if none fits."""
    if not shape.misfit:
        return frozenset()
    sigmoid = shape.sigmoid
    if shape.turns or sigmoid == "logistic" or any(shape.improves(model, sigmoid) for model in TURNING):
        return None
    return frozenset(limit for limit in LIMITS if limit in sigmoid)


def constant_rate_test(sample: FormCounts, shapes: dict[int, Shape]) -> RateTest:
    """For two forms. `shapes` has, by code, the two or more contexts that have a measurable slope."""
    sample = sample.rows(np.isin(sample.context, list(shapes)))
    search = _Search(sample, shapes)
    periods, (kept, inner, fitting) = search.periods, search.best()
    if not fitting:
        rates = compare_rates(_part(sample, list(shapes), periods))
        return RateTest(rates, list(shapes), rates.p, fits=False)

    contexts, is_cut = list(fitting), len(kept) < len(periods)
    limits = frozenset().union(*(limits_needed(shape) or () for shape in fitting.values()))
    noisy = _noisy(fitting)
    if noisy:
        weights = np.array([noisy.get(code, 1) for code in range(sample.context.max() + 1)])
        sample = replace(sample, weight=weights[sample.context])
    rates = _with_limits(_part(sample, contexts, kept), limits)
    p = rates.p
    # The longest span that passes may hold the start of what spoils the next, so a difference must hold without it.
    if is_cut and p < LEVEL:
        rest = _part(sample, contexts, inner)
        is_whole = all(not rest.rows(rest.context == at).obstacle() for at in range(len(contexts)))
        p = max(p, _with_limits(rest, limits).p) if is_whole else np.nan
    # Scatter that swamps a curve also blunts the test, so a rate that is not rejected then means nothing.
    swamped = [code for code, shape in fitting.items() if is_swamped(shape) and not p < LEVEL]
    if swamped and len(contexts) - len(swamped) > 1:
        return constant_rate_test(
            replace(sample, weight=None), {code: shapes[code] for code in shapes if code not in swamped}
        )
    return RateTest(rates, contexts, p, not swamped, is_cut, tuple(noisy))


def is_swamped(shape: Shape) -> bool:
    """Whether periods scatter beyond chance, and by more than the S-curve explains."""
    return shape.uneven and r_squared(shape.fits[shape.sigmoid], shape.fits["flat"]) < 0.5


class _Search:
    """Looks among the whole span, and shorter ones that keep one of its ends, for the part to test."""

    def __init__(self, sample: FormCounts, shapes: dict[int, Shape]) -> None:
        self.sample, self.whole, self.periods = sample, shapes, np.unique(sample.period)
        count = len(self.periods)
        self.step = max(1, round(count / STEPS))
        lengths = range(count - self.step, max(FEWEST_PERIODS, (count + 1) // 2) - 1, -self.step)
        self.spans = [(0, count), *(span for n in lengths for span in ((0, n), (count - n, count)))]
        self.shapes = cache(self._shapes)

    def best(self) -> tuple[np.ndarray, np.ndarray, dict[int, Shape]]:
        """The part with the most periods, summed over its contexts: its periods, those a step fewer, and its shapes."""
        most, (start, end), fitting = 0, self.spans[0], {}
        first, last = self._unbroken()
        for span in (span for span in self.spans if first <= span[0] and span[1] <= last):
            length = span[1] - span[0]
            allowed = [c for c, s in self.whole.items() if _keeps_to_one_leg(s, self.periods[slice(*span)])]
            if span != self.spans[0] and (len(allowed) < 2 or length * len(allowed) <= most):
                continue
            fit = {
                code: shape
                for code, shape in self.shapes(span).items()
                if code in allowed and self._fits(code, shape)
            }
            if len(fit) > 1 and length * len(fit) > most:
                most, (start, end), fitting = length * len(fit), span, fit
        inner = slice(start + self.step, end) if start else slice(0, end - self.step)
        return self.periods[start:end], self.periods[inner], fitting

    def _shapes(self, span: tuple[int, int]) -> dict[int, Shape]:
        """Of the contexts that have a measurable slope there."""
        if span == self.spans[0]:
            return self.whole
        sample = self.sample.rows(np.isin(self.sample.period, self.periods[slice(*span)]))
        parts = {code: sample.rows(sample.context == code).pooled() for code in self.whole}
        shapes = {code: find_shape(part) for code, part in parts.items() if not part.obstacle()}
        return {code: shape for code, shape in shapes.items() if not shape.logistic.fit.separated}

    def _fits(self, code: int, shape: Shape) -> bool:
        """In fewer periods, a misfit that the whole span shows may pass for scatter."""
        return limits_needed(shape) is not None and not (self.whole[code].misfit and is_swamped(shape))

    def _unbroken(self) -> tuple[int, int]:
        """The whole span or, if the scatter about the curves comes from one end of it, the span without that end.

        Such scatter is a break and not noise. The test is Chow's (1960), of each shorter span against the rest.
        """
        shapes = {code: shape for code, shape in self.whole.items() if limits_needed(shape) is not None}
        chances = {self.spans[0]: BREAK}
        for span in self.spans[1:] if any(shape.uneven for shape in shapes.values()) else ():
            within = self.shapes(span)
            both = [code for code in shapes if code in within]
            (squares, df), (own, own_df) = (_pearson([each[c] for c in both]) for each in (shapes, within))
            if df > own_df > 0:
                ratio = max(0, squares - own) / (df - own_df) / max(1, own / own_df)
                chances[span] = fdtrc(df - own_df, own_df, ratio)
        return min(chances, key=chances.__getitem__)


def _noisy(shapes: dict[int, Shape]) -> dict[int, float]:
    """A weight for each context that scatters far more than the quieter ones, which brings it down to them.

    One dispersion for all would lend its noise to the others, and their precision to it.
    """
    measured = {code: _pearson([shape]) for code, shape in shapes.items() if not shape.sample.clusters}
    ranked = sorted((c for c in measured if measured[c][1]), key=lambda c: measured[c][0] / measured[c][1])
    for at in range(1, len(ranked)):
        (squares, df), (quiet, quiet_df) = measured[ranked[at]], _pearson([shapes[c] for c in ranked[:at]])
        usual = max(1, quiet / quiet_df)
        if shapes[ranked[at]].uneven and fdtrc(df, quiet_df, squares / df / usual) < BREAK:
            return {code: usual * measured[code][1] / measured[code][0] for code in ranked[at:]}
    return {}


def _pearson(shapes: list[Shape]) -> tuple[float, float]:
    """The chi-squared of the periods about these S-curves, and its degrees of freedom."""
    measures = [measure for shape in shapes for measure in scatter(shape.fits[shape.sigmoid])]
    return sum(factor * df for factor, df in measures), sum(df for _, df in measures)


def _keeps_to_one_leg(shape: Shape, periods: np.ndarray) -> bool:
    """Whether these periods hold none of the turns that the whole span shows, which alone they might not show."""
    turns = map(shape.course.steps.ends, shape.course.stretches[1:-1])
    return not any(periods[0] < first and last < periods[-1] for first, last in turns)


def _part(sample: FormCounts, contexts: list[int], periods: np.ndarray) -> FormCounts:
    part = sample.rows(np.isin(sample.context, contexts) & np.isin(sample.period, periods))
    return replace(part, context=np.searchsorted(contexts, part.context))


def _with_limits(sample: FormCounts, limits: frozenset[str]) -> Rates:
    """With these limits and, if one rate with another limit fits better than separate rates without, that too.

    A ceiling too slight to show in any one context still flattens the slope of the context that reaches it first.
    """
    rates = compare_rates(sample, limits)
    if not rates.p < LEVEL or len(sample.times) < FEWEST_PERIODS:
        return rates
    others = [compare_rates(sample, limits | {limit}) for limit in LIMITS if limit not in limits]
    qaic = rates.dispersion.qaic
    best = min(others, key=lambda other: qaic(other.constant.fit), default=None)
    return best if best and qaic(best.constant.fit) < qaic(rates.variable.fit) + 2 * rates.contexts else rates
