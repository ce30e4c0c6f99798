"""An event's findings. A rate or share is the observed one, over the dates named, unless it is called fitted."""

from collections.abc import Callable
from typing import Any

import numpy as np
from scipy.special import ndtr, ndtri

from wordtide.analyses.events.dates import date_said
from wordtide.analyses.events.split import EventSplit
from wordtide.analyses.subjects import FEW_SOURCES, MATTERS, chosen_beforehand, fitted_ratio, points_against
from wordtide.phrasing import evidence, listing, number, percent, plural, quoted
from wordtide.section import Finding, Verdict
from wordtide.stats.scan.contrasts.steps import BLOCKS, FEWEST, FEWEST_BEFORE
from wordtide.stats.scan.rows import MILLION
from wordtide.stats.scan.significance.trend import LEVEL

METHOD = (
    f"For each event, documents were split at its date and pooled into up to about {BLOCKS} blocks of time, and log "
    "odds were fitted with a line and a step by generalised least squares, averaged over kinds of correlated noise, "
    "with variances moderated across words (Smyth 2004). The p value is the larger of that test's and one in which "
    "sources vote, and q allows for all the words, phrases or shares tested (Benjamini and Hochberg 1995). The "
    "placebo p is the share of all dates between blocks at which the same series steps as clearly."
)
LASTING = 1 / 3  # of a move: with less of it left in the blocks that follow, it was a dip or a spike
SURE = 0.001  # for calling a step brief or late: strict, as one small block can sway that
TOO_FEW_DATES = (
    f"it takes {FEWEST} different dates, {FEWEST_BEFORE} of them before it, to tell a step from a trend"
)


def rate_finding(row: Any, split: EventSplit) -> Finding:
    """For a word, term or phrase: a row of `EventSplit.steps`, with its q."""
    if not row.count:
        return Finding("too little data", f"{quoted(row.token)} does not occur on either side.")
    return _judged(row, split, f"{quoted(row.token)} was at", lambda rate: f"{number(rate)} per million", "")


def share_finding(name: str, row: Any, split: EventSplit) -> Finding:
    """For a form of the variant set of this name."""
    subject = f"In the set {quoted(name)}, {quoted(row.token)} had"
    return _judged(row, split, subject, lambda rate: percent(rate / MILLION), " in the odds")


def is_brief(row: Any) -> bool:
    """Whether the first block after the date moved the way of the step, and the next were mostly back."""
    first, then = _moves(row)
    return bool(row.aftermath_p < SURE and first * (row.fold - 1) > 0 and then / first < LASTING)


def is_early(rows: Any) -> Any:
    """For a row or a table: whether the last block before the date moved further the step's way than any did after."""
    way, last = np.sign(rows.fold - 1), rows.at_last_per_million
    since = np.fmax(way * (rows.at_first_per_million - last), way * (rows.next_per_million - last))
    is_move = way * (rows.just_after_per_million - rows.just_before_per_million) > 0
    return (
        (rows.run_up_p < LEVEL) & is_move & (way * (last - rows.earlier_per_million) > np.maximum(since, 0))
    )


def is_size_vague(fold: float, low: float, high: float, q: float) -> bool:
    """Whether a step's interval comes nearer to 1 than its q, as written, allows.

    The test damps the swings among a word's low rates. The size is of the plain rates, and can be much less sure.
    """
    step, near = np.abs(np.log([fold, low if fold > 1 else high]))
    implied = 2 * ndtr(ndtri(LEVEL / 2) * step / (step - near))
    return bool(implied > max(q, 0.001))


def _is_late(row: Any) -> bool:
    """Whether the next blocks moved the way of the step, and the first had made little of that move."""
    first, then = _moves(row)
    return bool(row.aftermath_p < SURE and then * (row.fold - 1) > 0 and first / then < LASTING)


def _moves(row: Any) -> list[float]:
    return [rate - row.just_before_per_million for rate in (row.at_first_per_million, row.next_per_million)]


def sides(split: EventSplit) -> list[Finding]:
    """What is compared with what, and what limits that."""
    design, date = split.design, date_said(split.event)
    before, after = (
        f"{plural(int(chosen.sum()), 'document')} of {split.dates.said(chosen)}"
        for chosen in (split.side < 0, split.side > 0)
    )
    within = f" Steps are fitted within each {listing(design.adjust)}; observed rates are raw." * bool(
        design.adjust
    )
    findings = [
        Finding(
            "result",
            f"The split at {date} has {before} before it, and {after} after it.{within} A step at a date does not "
            "show what caused it, nor that it lasted.",
        )
    ]
    if left_out := int((split.side == 0).sum()):
        text = f"Left out, as their dates span {date}: {plural(left_out, 'document')}. {split.dates.hint(split.event)}"
        findings.append(Finding("caution", text))
    new = design.says_something_new
    for side, word in ((-1, "before"), (1, "after")) if split.is_testable else ():
        sources = len(np.unique(design.clusters[new & (split.side == side)]))
        if sources < FEW_SOURCES:
            text = (
                f"The text {word} {date} comes from only {plural(sources, design.units[:-1])}, so little can be told "
                "from the habits of a source."
            )
            findings.append(Finding("caution", text, gravity=1))
    return findings


def _judged(row: Any, split: EventSplit, subject: str, said: Callable[[float], str], scale: str) -> Finding:
    def observed(rates: list[float], documents: list[np.ndarray]) -> str:
        return listing(
            f"{said(rate)} in {split.dates.said(own)}" for rate, own in zip(rates, documents, strict=True)
        )

    opening = f"{subject} {observed([row.just_before_per_million, row.just_after_per_million], split.near)}."
    if np.isnan(row.p):
        return Finding("too little data", f"{opening} It is not tested, as {TOO_FEW_DATES}.")
    near = {row.just_before_per_million, row.just_after_per_million}
    if row.q >= LEVEL and near in ({0}, {MILLION}):
        return Finding("too little data", f"{opening} That leaves no step to measure.")
    date, q = date_said(split.event), evidence(row.q, "q")
    size = fitted_ratio(row.fold, row.low, row.high, q, scale)
    # Where one side has none, or nothing else, the ratio is only that of the half count that keeps it finite.
    is_sized = all(0 < rate < MILLION for rate in (row.before_per_million, row.after_per_million))
    is_measured = is_sized and near.isdisjoint({0, MILLION}) and not _strays(row)
    fitted = f"Net of the running trend, the fitted step at {date} is"
    verdict: Verdict = "unclear"
    if row.q < LEVEL:
        verdict, way = "change", "up" if row.fold > 1 else "down"
        if not is_sized:
            text = f"{fitted} {way} ({q}). {_one_sided(row, date)}"
        elif not is_measured or is_size_vague(row.fold, row.low, row.high, row.q):
            text = f"{fitted} {way} ({q}), but its size is uncertain."
        else:
            text = f"{fitted} {way}: {size}."
    elif is_sized and row.low > 1 / MATTERS and row.high < MATTERS:
        verdict, text = "no change", f"{fitted} {size}, which rules out one of {MATTERS}-fold."
    elif is_measured and row.low <= 1 <= row.high:
        text = f"{fitted} {size}: a step is neither shown nor ruled out."
    else:
        text = f"A step at {date} is neither shown nor ruled out ({q})."
        text += "" if is_sized else f" {_one_sided(row, date)}"
    timings = []
    if is_early(row):
        rates = observed([row.earlier_per_million, row.at_last_per_million], split.run_up)
        timings.append(f" Much of the move came earlier: {rates}.")
    if is_brief(row) or _is_late(row):
        rates = observed([row.at_first_per_million, row.next_per_million], split.aftermath)
        timings.append(f" {'It was brief' if is_brief(row) else 'Most of the move came later'}: {rates}.")
    move = row.just_after_per_million - row.just_before_per_million
    if verdict == "change" and timings:
        text += "".join(timings)
    elif (verdict == "change" and move * (row.fold - 1) <= 0) or (
        size in text and points_against(row.fold, move)
    ):
        text += " That is against the longer trend alone: the figures nearest the date do not move that way."
    elif size in text and _strays(row):
        text += " The fit is of the jump at the date itself, so it need not match the figures over longer stretches."
    if verdict == "unclear" and getattr(row, "term_q", 1) < LEVEL:
        text += f" {chosen_beforehand(evidence(row.term_q, 'term_q'))}"
    return Finding(verdict, f"{opening} {text} {_placebo(row)}")


def _strays(row: Any) -> bool:
    """Whether the quoted figures give a ratio of odds outside the fitted step's interval."""
    before, after = row.just_before_per_million, row.just_after_per_million
    if not (0 < before < MILLION and 0 < after < MILLION):
        return False
    return not row.low <= after * (MILLION - before) / (before * (MILLION - after)) <= row.high


def _one_sided(row: Any, date: str) -> str:
    rates = {f"before {date}": row.before_per_million, f"from {date} on": row.after_per_million}
    when, rate = next((when, rate) for when, rate in rates.items() if not 0 < rate < MILLION)
    return f"It {'is the only form' if rate else 'does not occur'} {when}, so no ratio is given."


def _placebo(row: Any) -> str:
    others = round(row.placebo_dates) - 1
    as_clear = round(row.placebo_p * row.placebo_dates) - 1
    return f"It steps as clearly at {as_clear or 'none'} of {plural(others, 'other date')}."
