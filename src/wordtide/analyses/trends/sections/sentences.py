"""A row's finding: its verdict, then its course. Every rate is that of a stretch of its figure."""

import math
from functools import partial
from itertools import pairwise
from typing import Any

from wordtide.analyses.trends.sections.courses import CHANGES, WordCourse
from wordtide.analyses.trends.sections.headline import course_headline, lopsided_highs
from wordtide.phrasing import evidence, listing, number, percent, plural, quoted
from wordtide.section import Finding, Headline, Verdict
from wordtide.stats.scan.design import Design
from wordtide.stats.scan.shapes.legs import Level, brink
from wordtide.stats.scan.status import NOT_SEEN
from wordtide.stats.scan.table import LEVEL, ONE_DOCUMENT

FEWEST_DOCUMENTS = 10  # with fewer, their number is the first thing to know of a word that shows no change
MOST_LEVELS = 7  # that a reader can follow in one sentence; of more, the highs are listed
MOST_HIGHS = 8
VAGUE = 0.5  # of the time span: a date's interval that is wider says nothing
TIME_UNITS = [("century", 100), ("decade", 10), ("year", 1), ("month", 1 / 12), ("day", 1 / 365.25)]
VERBS = {"rise": "rose", "fall": "fell"}
LABELS: dict[str, Verdict] = {
    **dict.fromkeys(("rise", "fall", "changed"), "change"),
    "mix": "caution",
    "steady": "no change",
    "unclear": "unclear",
}


def course_finding(course: WordCourse, has_headline: bool = False) -> Finding:
    """What happened to a word, a phrase or any other row of a scan."""
    row, word = course.row, quoted(course.row.token)
    if row.status == NOT_SEEN:
        text = f"{word} does not occur in the corpus"
        return Finding("too little data", f"{text}.", Headline(text) if has_headline else None)
    if math.isnan(row.change_p) or len(course.levels) < 2:
        text = f"{_occurrences(row)}, but its change cannot be measured: {row.status}."
        headline = Headline(f"There is too little to measure a change in {word}") if has_headline else None
        return Finding("too little data", text, headline)
    if row.verdict == "unclear":
        sentences = _unclear(course)
    else:
        sentences = _trend(course) if row.verdict in VERBS else [_verdict(course), _legs(course)]
        sentences += [_date(course), _burst(course)]
    sentences += [_single_documents(course), _caution(course)]
    label = "too little data" if row.verdict == "unclear" and _scarcity(course) else LABELS[row.verdict]
    headline = course_headline(course) if has_headline else None
    return Finding(label, " ".join(filter(None, sentences)), headline, words=[row.token])


def _occurrences(row: Any) -> str:
    return f"{quoted(row.token)} occurs {plural(row.count, 'time')} in {plural(row.documents, 'document')}"


def _trend(course: WordCourse) -> list[str]:
    """A single leg is told in one sentence. A slope is given only where its line is the description."""
    row, levels = course.row, course.levels
    opening, figures = f"{quoted(row.token)} {VERBS[row.verdict]}", evidence(row.q, "q")
    if _turns_back(course):
        ends = course.rate(levels[-1]) - course.rate(levels[0])
        ended = f"it ended no {'higher' if row.slope > 0 else 'lower'} than it began"
        but = "not throughout" if ends * row.slope > 0 else ended
        return [f"{opening} on the whole ({figures}), but {but}.", _legs(course)]
    if len(levels) > 2 or levels[1].sudden:
        return [f"{opening} ({figures}).", _legs(course)]
    if course.is_line:
        figures = f"fitted: {_pace(row, course.design)}; {figures}"
    rates = f"from {_quote(course, levels[0], ' per million')} to {_quote(course, levels[1])}"
    return [f"{opening} {rates}{standardised(course.design)} ({figures})."]


def _turns_back(course: WordCourse) -> bool:
    """Whether any leg runs against the row's trend."""
    return any(
        (course.rate(b) > course.rate(a)) != (course.row.trend == "rise") for a, b in pairwise(course.levels)
    )


def _verdict(course: WordCourse) -> str:
    """`mix`, `changed` or `steady`."""
    row, design = course.row, course.design
    word, figure = quoted(row.token), evidence(row.change_q, "q")
    if row.verdict == "mix":
        return (
            f"{word} {VERBS[row.trend]}{' on the whole' * _turns_back(course)} ({evidence(row.q, 'q')}), but that "
            f"cannot be told from the shifting mix of {row.mix}, which may account for a part of it or for all."
        )
    if row.verdict == "changed":
        if not design.tests_periods:
            return f"{word} differs between the two periods ({figure}), which are too few to show a trend."
        if _is_one_way(course):  # "no lasting rise" would gainsay the rates that follow
            return (
                f"{word} changed over time ({figure}), though it misses the stricter test of a lasting trend."
            )
        return f"{word} changed over time ({figure}), though no lasting rise or fall was shown."
    parts = "any two fifths of the time span" if len(design.years) > 5 else "the periods"
    return f"{word} held steady: a 1.5-fold difference between {parts} is ruled out."


def _unclear(course: WordCourse) -> list[str]:
    """Swings are told before they are doubted."""
    row, rates = course.row, [_legs(course), _burst(course)]
    is_shown_as_term = (
        getattr(row, "term_q", 1) < LEVEL
    )  # its own section then says so, and on what condition
    if not is_shown_as_term and (scarcity := _scarcity(course)):
        return [f"{_occurrences(row)}{scarcity} to tell a change from chance.", *rates]
    doubt = f"neither shown ({evidence(row.change_q, 'q')}) nor ruled out"
    told = [f"{_occurrences(row)}, and a change is {doubt}.", *rates]
    if course.swings:
        told = [
            f"{_occurrences(row)}.",
            *rates,
            "Those differences are in the counts. But by a test that allows for the habits of single sources, and "
            f"for the number of words tested, a change beyond these texts is {doubt}.",
        ]
    if row.p < LEVEL and not is_shown_as_term:
        lean = "rise" if row.slope > 0 else "fall"
        told.append(
            f"A {lean} on the whole would count as shown if nothing else had been tested ({evidence(row.p)})."
        )
    return told


def _burst(course: WordCourse) -> str:
    """Within the last level, a burst lifts the rate with which the course seems to end, so the rest is told too."""
    if not (burst := course.burst):
        return ""
    end, text = course.levels[-1], f"It also reached {_quote(course, burst, ' per million')}"
    if end.first <= burst.last < end.last:
        text += f", and then had {_quote(course, Level(burst.last + 1, end.last))}"
    return f"{text}{standardised(course.design)}."


def _single_documents(course: WordCourse) -> str:
    """Names the turns that are one document each, which a reader would take for the language of their dates."""
    turns = course.levels * (course.has_legs and len(course.levels) <= MOST_LEVELS)
    lone = [
        course.dates(at) for at in sorted(filter(None, [*turns, course.burst])) if course.documents(at) == 1
    ]
    return f"The corpus has only one document for {'each of ' * (len(lone) > 1)}{listing(lone)}." * bool(lone)


def _is_one_way(course: WordCourse) -> bool:
    return len({course.rate(b) > course.rate(a) for a, b in pairwise(course.levels)}) == 1


def _scarcity(course: WordCourse) -> str:
    """What there are too few of, if that is why a word is unclear."""
    if course.row.documents < FEWEST_DOCUMENTS:
        return ": too few"
    return f", but the corpus has too few {course.design.units}" * bool(course.design.least_p >= LEVEL)


def _quote(course: WordCourse, level: Level, unit: str = "") -> str:
    """'12 per million in 1790–1824'. A standardised rate has the raw one beside it."""
    raw = f" [raw {number(course.raw_rate(level))}]" if course.design.adjust else ""
    return f"{number(course.rate(level))}{unit} in {course.dates(level)}{raw}"


def _legs(course: WordCourse) -> str:
    levels, quote, ending = course.levels, partial(_quote, course), f"{standardised(course.design)}."
    subjects = {"steady": "It does have lesser or briefer swings: it", "unclear": "In these texts it"}
    subject = subjects.get(course.row.verdict, "It") if course.has_legs else "It"
    told = [f"{subject} had {quote(levels[0], ' per million')}"]
    if len(levels) > MOST_LEVELS:
        return f"{told[0]}; {_waves(course)}; and ended at {quote(levels[-1])}{ending}"
    for before, level in pairwise(levels):
        up = course.rate(level) > course.rate(before)
        verb = ("jumped" if up else "dropped") if level.sudden else "rose" if up else "fell"
        start = brink(course.series, course.curve, before, level)
        # "It had 0 until 2018 and jumped from 0 in 2019" would tell of a move where there was none.
        is_repeat = start.first == before.last + 1 and course.rate(start) == course.rate(before)
        if level.sudden and start != before and not is_repeat:
            verb += f" from {quote(start)}"
        told.append(f"{verb} to " * course.has_legs + quote(level))
    return listing(told) + ending


def _waves(course: WordCourse) -> str:
    """The middle of a course of many legs: its highs, and the lowest of the lows between them."""
    rate, quote = course.rate, partial(_quote, course)
    highs, lows = course.turns(highs=True), course.turns(highs=False)
    named, parts = sorted(sorted(highs, key=rate)[-MOST_HIGHS:]), []
    for level in named:
        parts.append(quote(level))
        if level.sudden and level == max(named, key=rate):
            parts[-1] += f" (a jump from {quote(brink(course.series, course.curve, highs[level], level))})"
    kind = "main highs" if len(named) < len(highs) else "highs" if len(named) > 1 else "a high"
    low = f", and a low of {quote(min(lows, key=rate))}" if lows else ""
    return f"went up and down, with {kind} of {listing(parts)}{low}"


def standardised(design: Design) -> str:
    """The words that follow a rate, or ''."""
    return f", standardised for {listing(design.adjust)}" if design.adjust else ""


def figure_key(courses: list[WordCourse]) -> str:
    """How to read a figure of these courses."""
    design, lines = courses[0].design, [quoted(course.row.token) for course in courses if course.is_line]
    if not lines:
        model = "a curve that follows the dots"
    elif len(lines) == len(courses):
        model = "the logistic fit"
    else:
        model = f"the logistic fit for {listing(lines)}, and otherwise a curve that follows the dots"
    raw = "; crosses are the raw rates" * bool(design.adjust)
    return (
        f"Dots are rates per million tokens{standardised(design)}, larger for more text{raw}. The black line is "
        f"{model}, with its 95% band. Each orange bar is the rate over a whole stretch, as the findings quote it."
    )


def _date(course: WordCourse) -> str:
    """The interval for the date of the row's shape, where the course that was told has that shape."""
    row, levels, rate = course.row, course.levels, course.rate
    if row.verdict not in CHANGES or not course.has_legs or not row.shape_detail:
        return ""
    first, last = course.spans.around(row.shape_year_low, row.shape_year_high)

    # Among a few documents, one long burst can pass for a peak or a jump, and its date seem sure.
    span = course.spans.of_document
    if row.shape != "step" and ((first <= span) & (span <= last)).sum() < FEWEST_DOCUMENTS:
        return ""

    def is_there(start: int, end: int) -> bool:
        return bool(course.kept[start] <= last and course.kept[end] >= first)

    what = ""
    if row.shape in ("peak", "trough"):
        level = (max if row.shape == "peak" else min)(levels, key=rate)
        is_told = level in levels[1:-1] and (level.first == level.last or not level.sudden)
        part = "date" if first == last else "middle"
        # The middle of the stretch that was quoted: an interval that only touches its edge would gainsay it.
        middle, is_between = divmod(level.first + level.last, 2)
        # An interval that holds another turn as well is of one broad hump, which is not the course that was told.
        turns = course.turns(highs=row.shape == "peak")
        is_alone = not any(is_there(*other[:2]) for other in turns if other != level)
        what = f"{part} of the {row.shape}" * (is_told and is_alone and is_there(middle, middle + is_between))
    elif row.shape in ("step", "jump"):
        up = row.shape_detail.startswith("up")
        bounds = {
            abs(rate(b) - rate(a)): b.first
            for a, b in pairwise(levels)
            if b.sudden and (rate(b) > rate(a)) == up
        }
        if len(levels) == 2 and (rate(levels[1]) > rate(levels[0])) == up:
            # Named as the course told it: a reader who was told of a fall would look in vain for a step.
            told = "jump" if up else "drop"
            what = (
                f"date of the {told}" if levels[1].sudden else f"date of the main {'rise' if up else 'fall'}"
            )
            what *= is_there(levels[0].last + 1, levels[1].first)
        elif bounds and course.series.years[bounds[max(bounds)]] == row.shape_year:
            what = "date of the " + "largest " * (len(bounds) > 1) + ("jump" if up else "drop")
            # An interval that runs on into a later leg is not one for this jump.
            later = [level.first for level in levels if level.first > bounds[max(bounds)]]
            what *= len(later) < 2 or bool(last < course.kept[later[1]])
    if not what or row.shape_year_high - row.shape_year_low > VAGUE * course.design.span:
        return ""
    dates = course.spans.dates(first, last) + " alone" * (first == last)
    return f"The 95% interval for the {what} is {dates}."


def _pace(row: Any, design: Design) -> str:
    """The slope as a factor, for a unit of time that suits the corpus and keeps the factor small."""
    suitable = (unit for unit in TIME_UNITS if 3 * unit[1] <= design.span and abs(row.slope) * unit[1] < 2)
    name, years = next(suitable, TIME_UNITS[-1])
    if years < 1 and (design.years[1:] - design.years[:-1] >= 1).all():
        name, years = "year", 1  # yearly counts say nothing of months

    def factor(slope: float) -> str:
        if abs(slope * years) > math.log(1000):
            return "over 1,000" if slope > 0 else "under 0.001"
        times = math.exp(slope * years)
        # Enough digits to tell it from 1, which would be no change.
        return number(
            times, 3 if abs(times - 1) > 0.01 else 2 - math.floor(math.log10(abs(times - 1) + 1e-9))
        )

    return f"× {factor(row.slope)} a {name}, 95% interval {factor(row.slope_low)} to {factor(row.slope_high)}"


def _caution(course: WordCourse) -> str:
    row = course.row
    if row.top_document_share > ONE_DOCUMENT:
        return f"One document, {row.top_document}, has {percent(row.top_document_share)} of its uses."
    return lopsided_highs(course)
