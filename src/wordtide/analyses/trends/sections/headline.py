"""A row's course in a few plain words and a small chart, from the same levels and curve as its finding."""

from itertools import pairwise

from wordtide.analyses.trends.sections.courses import WordCourse
from wordtide.figures.sketch import Timeline, Trace, points
from wordtide.phrasing import listing, percent, plural, quoted
from wordtide.section import Headline
from wordtide.stats.scan.shapes.legs import HIDDEN
from wordtide.stats.scan.table import ONE_DOCUMENT

BECAME = {"rise": "became more frequent", "fall": "became rarer"}
PASSING = 0.5  # what a change counts for, beside a lasting one as large
WAVES = 3  # highs: so many cannot be told as one peak
FEW_USES = 100  # fewer, spread over the periods, leave any one date to chance


def course_headline(course: WordCourse) -> Headline:
    """For a row whose change could be measured."""
    row, frame, adjust = course.row, course.frame(), listing(course.design.adjust)
    trace = Trace(
        row.token, points(frame["year"], frame["per_million"]), points(frame["year"], frame["fitted"])
    )
    sketch = Timeline(
        "Uses per million tokens" + (adjust and f", standardised for {adjust}"),
        [trace],
        (frame["period"].iloc[0], frame["period"].iloc[-1]),
    )
    rates = list(map(course.rate, course.levels))
    text = (adjust and f"Allowing for {adjust}, ") + _claim(course)
    size = (1 - min(rates) / (max(rates) or 1)) * (1 if row.verdict in BECAME else PASSING)
    return Headline(text, sketch, _caution(course), size)


def _claim(course: WordCourse) -> str:
    row, levels, word = course.row, course.levels, quoted(course.row.token)
    if row.verdict == "steady":
        return f"{word} held steady"
    high, low = max(levels, key=course.rate), min(levels, key=course.rate)
    is_most_of_the_span = 2 * (high.last - high.first) > len(course.kept)
    if row.verdict == "unclear" and course.swings and not is_most_of_the_span:
        # No "most frequent": texts outside the quoted stretches may have more.
        return (
            f"{word} is more frequent in the texts of {course.dates(high)} than in those of {course.dates(low)}, "
            "but a wider change is not established"
        )
    if row.verdict == "unclear":
        return f"{word} shows no clear change, but one is not ruled out"
    if row.verdict == "mix":
        return f"{word} {BECAME[row.trend]} on the whole, but the shifting mix of {row.mix} may be a cause"
    legs = [course.rate(b) > course.rate(a) for a, b in pairwise(levels)]
    if row.verdict == "changed":
        if list(pairwise(legs)).count((True, False)) >= WAVES:
            return f"{word} went up and down, with a main high in {course.dates(high)}"
        if high in levels[1:-1]:
            is_left_high = course.rate(levels[-1]) > max(
                HIDDEN * course.rate(levels[0]), course.rate(high) / 3
            )
            sequel = "and stayed well above where it began" if is_left_high else "then fell back"
            return f"{word} rose to a high in {course.dates(high)}, {sequel}"
        return f"{word} was more frequent in {course.dates(high)} than in {course.dates(low)}"
    trend = f"{word} {BECAME[row.verdict]}"
    is_rise = row.verdict == "rise"
    if (
        course.rate(levels[-1]) > course.rate(levels[0])
    ) != is_rise:  # its chart would gainsay "on the whole"
        extremes = {high: "a high", low: "a low"}
        told = ", and ".join(f"{extremes[at]} in {course.dates(at)}" for at in sorted(extremes))
        sequel = ", then fell back" if high > low else ", then rose again"
        return f"{word} had {told}{sequel * (levels[-1] not in extremes)}"
    if set(legs) != {is_rise}:
        return f"{trend} on the whole, {'with' if is_rise else 'after'} a high in {course.dates(high)}"
    return f"{trend} from {course.dates(levels[0])} to {course.dates(levels[-1])}"


def lopsided_highs(course: WordCourse) -> str:
    """A sentence on the highest level and any burst, if a rate that seems that of several texts is one text's."""
    highs = sorted(filter(None, [max(course.levels, key=course.rate), course.burst]))
    return " ".join(
        f"One document has {percent(share)} of its uses in {course.dates(high)}."
        for high in highs
        if (share := course.lopsided(high))
    )


def _caution(course: WordCourse) -> str:
    row = course.row
    if row.top_document_share > ONE_DOCUMENT:
        return f"One document has {percent(row.top_document_share)} of its uses."
    if lopsided := lopsided_highs(course):
        return lopsided
    if row.count < FEW_USES:
        return f"It occurs only {plural(row.count, 'time')}, in {plural(row.documents, 'document')}."
    if row.verdict == "changed":
        return "No lasting trend is shown: this may be a topic that comes and goes."
    return f"Every use of {quoted(row.token)} counts alike, whatever its sense."
