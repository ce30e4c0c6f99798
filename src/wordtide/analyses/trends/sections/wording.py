"""A word's row as a sentence, and what the test does and does not claim."""

import math
from typing import Any

from wordtide.phrasing import evidence, listing, number, percent, plural, quoted
from wordtide.section import Finding
from wordtide.stats.scan.design import FEWEST_PERIODS, Design
from wordtide.stats.scan.ends import end_labels
from wordtide.stats.scan.shapes.naming import FLAT, TOO_SHORT
from wordtide.stats.scan.significance.periods import BLOCKS
from wordtide.stats.scan.slopes.intervals import FEWEST_FOLDS
from wordtide.stats.scan.status import NOT_SEEN, SEPARATED
from wordtide.stats.scan.table import LEVEL, ONE_DOCUMENT

FEWEST_DOCUMENTS = 10  # for the lack of a trend to be worth reporting as such
TIME_UNITS = [("century", 100), ("decade", 10), ("year", 1), ("month", 1 / 12), ("day", 1 / 365.25)]


def units(design: Design) -> str:
    """'45 clusters by author', or '249 documents'."""
    if design.cluster is None:
        return plural(design.cluster_count, "document")
    return f"{plural(design.cluster_count, 'cluster')} by {design.cluster}"


def standardised(design: Design) -> str:
    return f", standardised for {listing(design.adjust)}" if design.adjust else ""


def pace(row: Any, design: Design) -> str:
    """The slope as a factor, for a unit of time that suits the corpus and keeps the factor small."""
    suitable = (unit for unit in TIME_UNITS if 3 * unit[1] <= design.span and abs(row.slope) * unit[1] < 2)
    name, years = next(suitable, TIME_UNITS[-1])
    if years < 1 and (design.years[1:] - design.years[:-1] >= 1).all():
        name, years = "year", 1  # yearly counts say nothing of months

    def factor(slope: float) -> str:
        if abs(slope * years) > math.log(1000):
            return "over 1,000" if slope > 0 else "under 0.001"
        return number(math.exp(slope * years))

    if math.isnan(row.slope_low):
        return f"× {factor(row.slope)} a {name}, with no interval"
    return f"× {factor(row.slope)} a {name}, 95% interval {factor(row.slope_low)} to {factor(row.slope_high)}"


def word_finding(row: Any, design: Design, headline: bool = False) -> Finding:
    word = quoted(row.token)
    if row.status == NOT_SEEN:
        return Finding("too little data", f"{word} does not occur in the corpus.", headline)
    seen = f"{word} occurs {plural(row.count, 'time')} in {plural(row.documents, 'document')}"
    if math.isnan(row.p):
        return Finding(
            "too little data", f"{seen}, but its change cannot be measured: {row.status}.", headline
        )
    early, late = end_labels(design)
    rates = (
        f"{number(row.early_per_million)} per million in {early}",
        f"{number(row.late_per_million)} in {late}",
    )
    figures = f"({pace(row, design)}; {evidence(row.q, 'q')})"
    notes = _shape(row) + _cautions(row)
    if row.trend:
        verb, rose = ("rose", True) if row.trend == "rise" else ("fell", False)
        if (row.late_per_million > row.early_per_million) == rose:
            text = f"{word} {verb} from {rates[0]} to {rates[1]} {figures}."
        else:
            text = f"{word} {verb} on the whole {figures}, though it had {rates[0]} and {rates[1]}."
        if row.slope_low < 0 < row.slope_high:
            text += (
                " The direction is clear, but no one slope fits all of its course, so the interval is wide."
            )
        return Finding("change", text + notes, headline)
    text = f"It had {rates[0]} and {rates[1]} {figures}."
    if row.p < LEVEL:
        alone = f"would count if it were the only word tested ({evidence(row.p)}), but not among so many"
        lean = "rise" if row.slope > 0 else "fall"
        return Finding("result", f"{word} shows a {lean} that {alone}. {text}{notes}", headline)
    if row.documents < FEWEST_DOCUMENTS or design.least_p >= LEVEL:
        return Finding(
            "too little data", f"{seen}: too few to tell a trend from chance. {text}{notes}", headline
        )
    if row.shape not in (FLAT, TOO_SHORT):
        return Finding(
            "result", f"{word} has no steady trend that the test confirms.{notes} {text}", headline
        )
    return Finding("no change", f"No trend was found for {word}. {text}{notes}", headline)


def _shape(row: Any) -> str:
    if row.shape == "episodes":
        return f" It comes in episodes: {row.shape_detail}."
    if row.shape in ("peak", "trough"):
        return f" Its course is a {row.shape}, in {row.shape_detail}."
    if row.shape_detail and row.shape != row.trend:
        return f" Its course is a {row.shape} {row.shape_detail}."
    return ""


def _cautions(row: Any) -> str:
    text = f" The shifting mix of {row.mix} would explain most of this." if row.mix else ""
    if row.top_document_share > ONE_DOCUMENT:
        text += f" One document, {row.top_document}, has {percent(row.top_document_share)} of its uses."
    if SEPARATED in row.status:
        text += " It is seen only at one end of the corpus, so the slope is Firth's estimate."
    return text


def what_was_tested(design: Design) -> Finding:
    periods = plural(len(design.years), "period")
    within = f" Change is measured within each {listing(design.adjust)}." if design.adjust else ""
    if not design.tests_periods:
        return Finding(
            "caution",
            f"With only {periods} ({FEWEST_PERIODS} are needed), a lasting trend cannot be told from the ups "
            f"and downs of single periods. The test compared {units(design)}, so a rise or fall here means "
            f"only that the later texts differ from the earlier ones.{within}",
            headline=True,
        )
    authors = "" if design.cluster else " If some share an author, name that column as corpus.cluster."
    return Finding(
        "result",
        f"A trend had to stand out both across {min(BLOCKS, len(design.years))} stretches of time and across "
        f"{units(design)}.{authors}{within} A word with no trend may still peak or come in episodes: "
        "see its shape.",
    )


def methods(design: Design, words: int) -> list[str]:
    test = f"Trends in {plural(words, 'word')} were tested with a self-normalised score test over {units(design)}"
    interval = f"a grouped jackknife over {design.units}"
    if design.tests_periods:
        test += (
            ", and with a permutation test of the square roots of the rates in "
            f"{min(BLOCKS, len(design.years))} blocks of periods, corrected for the correlation between "
            "neighbouring periods. The larger of the two p values was kept"
        )
        both = design.cluster is not None and design.cluster_count >= FEWEST_FOLDS
        interval = f"the wider of {interval} and " * both + "a jackknife over blocks of periods"
    sentences = [
        f"{test}.",
        "The false discovery rate was held at 5% (Benjamini and Hochberg 1995).",
        "Slopes are from a logistic regression of each word's share of the tokens on the date, with Firth's "
        "(1993) correction under separation.",
        f"Their 95% intervals are from {interval}, with t quantiles.",
    ]
    if design.adjust:
        sentences.append(
            f"Tests and slopes were computed within groups of {listing(design.adjust)}, and rates were "
            "standardised to the mix of the whole corpus."
        )
    return sentences
