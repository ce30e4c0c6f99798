"""The headline of three or more forms: their shares side by side, over the same dates."""

import numpy as np

from wordtide.analyses.variants.fits.departures import parted_at_a_break
from wordtide.analyses.variants.fits.series import (
    ChoiceSeries,
    QuotedStretch,
    follow,
    stretch_shares,
    stretches,
)
from wordtide.analyses.variants.fits.wording import mixes_of, verdict_of, verdict_on
from wordtide.analyses.variants.variant_set import WHOLE, BinaryChoice, VariantSet
from wordtide.phrasing import listing, quoted
from wordtide.section import Finding, Headline
from wordtide.stats.curves.shapes import SIGMOIDS

MOST_STRETCHES = 4  # a form with more has a finding of its own to tell them


def against_the_whole(data: VariantSet) -> list[ChoiceSeries]:
    """A series for each form."""
    forms = range(len(data.forms))
    each = [
        follow(data, BinaryChoice(tuple(other for other in forms if other != form), (form,)))
        for form in forms
    ]
    # Each form is another chance of a false alarm, until one of them shows that something changes.
    strict = [series.judged(0.05 / len(forms)) for series in each]
    return each if any(verdict_of(series) == "change" for series in strict) else strict


def overview(data: VariantSet, each: list[ChoiceSeries], headline: Headline) -> list[Finding]:
    """The headline, a finding for each form that changes, and which forms are not logistic."""
    if not (fitted := [series for series in each if series.shape]):
        return [verdict_on(max(each, key=lambda series: series.sample.counts[:, 1].sum()), headline=headline)]

    def having(verdict: str) -> list[str]:
        return [data.said(series.choice.newer) for series in fitted if verdict_of(series) == verdict]

    absent = [data.said(series.choice.newer) for series in each if not series.sample.counts[:, 1].any()]
    but = f", but that cannot be told from the shifting mix of {mixes_of(fitted)}"
    clauses = [
        f"{opening}{listing(names, most=20)}{one if len(names) == 1 else several}"
        for names, opening, one, several in (
            (having("change"), "", " changes in share", " change in share"),
            (having("caution"), "", f" moves{but}", f" move{but}"),
            (having("no change"), "", " holds steady", " hold steady"),
            (having("unclear"), "it is unclear whether ", " changes", " change"),
            (absent, "", " never occurs", " never occur"),
        )
        if names
    ]
    shares = "; ".join(_side_by_side(data, stretch) for stretch in _telling_stretches(data, fitted))
    kind = "standardised shares" if data.sample.stratified else "shares"
    text = f"{'; '.join(clauses)} ({data.amount(data.sample)}). The {kind} of all {len(each)} forms are, {shares}."
    verdict = min(map(verdict_of, fitted), key=("change", "caution", "unclear", "no change").index)
    findings = [
        Finding(verdict, text, headline),
        *(verdict_on(s) for s in fitted if verdict_of(s) == "change"),
    ]
    # A form whose own finding tells of an S-curve, with a floor or a ceiling, needs no excuse.
    misfits = [
        data.said(series.choice.newer)
        for series in fitted
        if series.shape and series.shape.misfit and series.shape.model not in SIGMOIDS and not series.mix
    ]
    if misfits and len(fitted) > 2:
        text = (
            f"against the whole, {listing(misfits)} {'is' if len(misfits) == 1 else 'are'} not logistic. That "
            "needs no special explanation: the shares of three or more forms cannot all follow S-curves."
        )
        findings.append(Finding("result", text))
    return findings


def _telling_stretches(data: VariantSet, fitted: list[ChoiceSeries]) -> list[QuotedStretch]:
    """Those of the form that moves furthest, with preference for one that changes and turns."""

    def telling(series: ChoiceSeries) -> tuple[bool, int, float]:
        assert series.shape
        legs = series.shape.course.legs
        return series.shape.changes, len(legs) * (len(legs) < MOST_STRETCHES), np.abs(legs).sum()

    periods = [
        part for each in max(fitted, key=telling).periods for part in parted_at_a_break(data.sample, each)
    ]
    standardised = stretch_shares(weighed, periods) if (weighed := data.adjusted(WHOLE)) else None
    return stretches(data, data.samples[WHOLE], periods, standardised)


def _side_by_side(data: VariantSet, stretch: QuotedStretch) -> str:
    # An estimate is not exact enough for more than one decimal.
    shares = (
        stretch.observed
        if stretch.standardised is None
        else np.where(stretch.shares < 0.001, 0, stretch.shares)
    )
    named = listing(map("{} {}".format, map(quoted, data.forms), summing_to_100(shares)), most=20)
    observed = (
        "" if stretch.standardised is None else f" (observed {listing(summing_to_100(stretch.observed), 20)})"
    )
    return f"{data.clock.at(stretch.when)}, {named}{observed}"


def summing_to_100(shares: np.ndarray) -> list[str]:
    """Percentages rounded by largest remainders, with as many decimals as keep the rarest form from 0."""
    decimals = max(0, -int(np.floor(np.log10(100 * shares[shares > 1e-9].min()))))
    if np.round(100 * shares / shares.sum()).sum() != 100:
        decimals = max(decimals, 1)  # or the sum would turn 3.4% into 4%
    exact = shares / shares.sum() * 10 ** (2 + decimals)
    units = np.floor(exact)
    units[np.argsort(units - exact, kind="stable")[: round(10 ** (2 + decimals) - units.sum())]] += 1
    return [f"{unit / 10**decimals:.{decimals * bool(unit)}f}%" for unit in units]
