"""A comparison's findings. A rate is the observed one, over the dates named, unless it is called fitted."""

from dataclasses import replace
from itertools import groupby
from typing import Any

import numpy as np
import pandas as pd
from scipy import sparse

from wordtide.analyses.comparisons.eras import era_rates, observed, shared_eras
from wordtide.analyses.comparisons.gaps import UNNAMED, end_eras, widest_era
from wordtide.analyses.comparisons.groups import Comparison, Contrast, matched_dates
from wordtide.analyses.subjects import (
    FEW_SOURCES,
    MATTERS,
    chosen_beforehand,
    fitted_ratio,
    points_against,
    why_unshown,
)
from wordtide.phrasing import evidence, listing, number, plural, quoted
from wordtide.section import Finding, Verdict
from wordtide.stats.scan.contrasts.groups import FEWEST
from wordtide.stats.scan.significance.trend import LEVEL

METHOD = (
    "Groups were compared within periods by conditional logistic regression, each text weighing as the root of its "
    "length, with a score test in which each source votes once,"
    " and the same for a linear change in the gap; q allows for all the words and groups of a comparison "
    "(Benjamini and Hochberg 1995). The distance between vocabularies is the mean squared relative difference in "
    "rates, from products of different sources' counts only, with a jackknife interval."
)
FADED = 1 / 2  # of a mark's mean gap in the wider half of the eras: an era with less is not its time
LEAST_FADED = 1 / 4  # of the eras, for a mark to belong to a part of the span
IN_ERAS = {
    "more": "it is higher in",
    "less": "it is lower in",
    "alike": f"a {MATTERS}-fold difference is ruled out in",
    "unclear": "a difference is neither shown nor ruled out in",
}


def rate_finding(row: Any, contrast: Contrast) -> Finding:
    """For a word, term or phrase: a row of `Comparison.tested`."""
    token, group = quoted(row.token), quoted(contrast.group)
    if not contrast.shared.any():
        return Finding("too little data", f"{token} cannot be compared between {group} and {contrast.other}.")
    opening = (
        f"{token} was at {number(row.per_million)} per million in {group} and {number(row.other_per_million)} in "
        f"{contrast.other} over {contrast.dates(contrast.shared)}."
    )
    if np.isnan(row.p):
        return Finding("too little data", f"{opening} There is too little to test.")
    q, is_sized = evidence(row.q, "q"), row.per_million and row.other_per_million
    fold, low, high = np.exp2([row.log_ratio, row.low, row.high])
    size = fitted_ratio(fold, low, high, q)
    dates = matched_dates(contrast)
    fitted = f"At {dates}, the fitted ratio is"
    verdict: Verdict = "unclear"
    if row.q < LEVEL:
        verdict, text = (
            "result",
            f"{fitted} {size}." if is_sized else f"The difference holds at {dates} ({q}).",
        )
    elif not is_sized:
        text = f"A difference is neither shown nor ruled out ({q})."
    elif max(-row.low, row.high) < np.log2(MATTERS):
        verdict, text = "result", f"{fitted} {size}, which rules out {MATTERS}-fold over the span as a whole."
    else:
        text = f"{fitted} {size}: a difference is neither shown nor ruled out.{why_unshown(low, high)}"
    if (row.q < LEVEL or is_sized) and points_against(fold, row.per_million - row.other_per_million):
        text += " The raw rates, which pool all dates and sources, point the other way."
    elif is_sized and not low <= row.per_million / row.other_per_million <= high:
        text += " The raw rates, which pool all dates and sources, give another ratio."
    if verdict == "unclear" and getattr(row, "term_q", 1) < LEVEL:
        text += f" {chosen_beforehand(evidence(row.term_q, 'term_q'))}"
    return Finding(verdict, f"{opening} {text}")


def mark_finding(row: Any, contrast: Contrast, counts: sparse.csc_array, era: np.ndarray) -> Finding:
    """For a row that marks a side. One rate for the whole span would hide a mark that came late, or went early."""
    finding, parts = rate_finding(row, contrast), heyday_and_rest(row, contrast, counts, era)
    if not parts:
        return finding
    heyday, *rest = (_rates(contrast, counts, part) for part in parts)
    text = f"The gap belongs mainly to {heyday}, and much less to {listing(rest)}."
    return replace(finding, text=f"{finding.text} {text}")


def heyday_and_rest(
    row: Any, contrast: Contrast, counts: sparse.csc_array, era: np.ndarray
) -> list[np.ndarray]:
    """The documents of the time of a mark's gap, then those before it and after it; none if it lasts."""
    if len(eras := shared_eras(contrast, era)) < 2:
        return []
    ours, theirs = era_rates(contrast, counts, era)[:, :, 0]
    gaps = np.sign(row.log_ratio) * (ours - theirs)
    used = eras[gaps > FADED * np.sort(gaps)[len(gaps) // 2 :].mean()]
    if not len(used) or np.mean((eras < used[0]) | (eras > used[-1])) < LEAST_FADED:
        return []
    runs = used, eras[eras < used[0]], eras[eras > used[-1]]
    return [contrast.shared & (era >= run[0]) & (era <= run[-1]) for run in runs if len(run)]


def gap_findings(row: Any, contrast: Contrast, counts: sparse.csc_array, era: np.ndarray) -> list[Finding]:
    """One for a row whose gap opens, closes or reverses. `era` is each document's."""
    if row.gap in ("", UNNAMED):
        return []
    text = (
        f"On a fitted line, the gap in {quoted(row.token)} between {quoted(contrast.group)} and {contrast.other} "
        f"{row.gap} ({evidence(row.gap_q, 'gap_q')})."
    )
    first, last = end_eras(contrast, counts, era)[0][:, 0]
    if first != last:
        text += " The first era with enough uses to compare is {}, and the last is {}.".format(
            *(_rates(contrast, counts, era == end) for end in (first, last))
        )
        if (widest := widest_era(contrast, counts, era)) is not None:
            text += f" Between them it is far wider, in {_rates(contrast, counts, era == widest)}."
    return [Finding("change", text)]


def term_findings(
    rows: pd.DataFrame, eras: pd.DataFrame, comparison: Comparison, counts: sparse.csc_array, era: np.ndarray
) -> list[Finding]:
    """For one term's rows of `Comparison.tested` and `by_era`. Of many groups, those in which something is shown."""
    findings = []
    for row in rows.head(len(comparison.distinct)).itertuples():
        contrast, own = comparison.contrasts[row.group], eras[eras["group"] == row.group]
        differs = own["verdict"].isin(["more", "less"]).any()
        if len(rows) <= 2 or row.term_q < LEVEL or row.gap or differs:
            finding = rate_finding(row, contrast)
            findings.append(replace(finding, text=f"Your term {finding.text}"))
            findings += gap_findings(row, contrast, counts, era)
            if len(own) > 1 and (own["verdict"] != "unclear").any():
                findings.append(_era_finding(own, contrast, counts, era))
    text = f"Your term {quoted(rows['token'].iloc[0])} is not shown to mark any group, which does not rule it out."
    return findings or [Finding("unclear", text)]


def _era_finding(
    rows: pd.DataFrame, contrast: Contrast, counts: sparse.csc_array, era: np.ndarray
) -> Finding:
    """For one term's rows of `by_era`. Neighbouring eras with the same verdict are told together."""
    clauses = []
    for verdict, run in groupby(rows.itertuples(), lambda row: row.verdict):
        eras = [row.era - 1 for row in run]
        clauses.append(f"{IN_ERAS[verdict]} {_rates(contrast, counts, (era >= eras[0]) & (era <= eras[-1]))}")
    is_shown = rows["verdict"].isin(["more", "less"]).any()
    text = (
        f"{quoted(rows['token'].iloc[0])} era by era, in {quoted(contrast.group)} against {contrast.other}: "
        f"{'; '.join(clauses)}."
    )
    caveat = " These tests are corrected among your terms' eras alone, so they hold only for terms chosen beforehand."
    return Finding("result", text + caveat * bool(is_shown))


def sides(comparison: Comparison) -> list[Finding]:
    """What is compared with what, and what limits that."""
    design, contrasts = comparison.design, list(comparison.contrasts.values())
    unit, compared = design.units[:-1], [contrast for contrast in contrasts if contrast.shared.any()]
    sizes = listing(f"{quoted(each.group)} ({plural(each.sources[0], unit)})" for each in compared)
    within = f", and within each {listing(design.adjust)}; observed rates are raw" * bool(design.adjust)
    against = (
        f" with {contrasts[0].other}"
        if len(contrasts) == 1
        else ", each with the others," * (len(contrasts) > 2)
    )
    dates = matched_dates(*compared)
    findings = [
        Finding("result", f"By {comparison.column}, this compares {sizes}{against} at {dates}{within}.")
    ]
    fewest = {
        contrast.group: min(contrast.sources) for contrast in compared if not 0 < contrast.turns < FEWEST
    }
    named = {
        "No text of the other side is near enough in date, or alike under `adjust`, to compare with {}.": [
            each.group for each in contrasts if not each.shared.any()
        ],
        "The groups mostly take turns, and seldom write at the same date. So for {}, texts are compared across each "
        "change of turn, in which a steady trend cancels out, and whatever else changed then does not.": [
            each.group for each in comparison.distinct if each.turns >= FEWEST
        ],
        f"Nothing is tested for {{}}: the sides write at different dates, and change places fewer than {FEWEST} "
        "times, so a difference between them cannot be told from a change over time.": [
            each.group for each in comparison.distinct if 0 < each.turns < FEWEST
        ],
        f"Nothing is tested for {{}}: a side has fewer than {FEWEST} {design.units}, whose own habits cannot be told "
        "from their group's.": [group for group, count in fewest.items() if count < FEWEST],
        f"For {{}}, a side has fewer than {FEW_SOURCES} {design.units}, so even large differences may not be shown.": [
            group for group, count in fewest.items() if FEWEST <= count < FEW_SOURCES
        ],
    }
    cautions = [text.format(listing(map(quoted, groups))) for text, groups in named.items() if groups]
    if comparison.of_sources:
        cautions.append(
            f"Each {comparison.column} is a single `cluster`, so its documents are the evidence here. The results "
            "describe these sources alone, and take each one's documents to be independent."
        )
    if comparison.unadjusted:
        cautions.append(
            f"This is not adjusted for {listing(comparison.unadjusted)}: no value of that is in more than one group."
        )
    findings = findings[: len(compared)] + [Finding("caution", text, gravity=1) for text in cautions]
    if comparison.unlabelled:
        text = f"Left out, with no {comparison.column}: {plural(comparison.unlabelled, 'document')}."
        findings.append(Finding("caution", text))
    return findings


def _rates(contrast: Contrast, counts: sparse.csc_array, chosen: np.ndarray) -> str:
    ours, theirs = observed(contrast, counts, chosen)[:, 0]
    return f"{contrast.dates(chosen & contrast.shared)} ({number(ours)} against {number(theirs)} per million)"
