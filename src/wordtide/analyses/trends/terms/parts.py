"""A term's types and neighbours, and a caution where one of them is much of it."""

import numpy as np
import pandas as pd

from wordtide.analyses.trends.sections.courses import WordCourse
from wordtide.analyses.trends.terms.makeup import AFTER, BEFORE, FEWEST_HITS, TYPE, Makeup
from wordtide.phrasing import listing, number, percent, plural, quoted
from wordtide.section import Finding, ResultTable, Section
from wordtide.stats.scan.rows import MILLION
from wordtide.stats.scan.shapes.legs import Level

LARGE = 0.25  # of a term's hits: taking such a part away moves its rate by more than the eye takes for noise
FEW_TYPES = 5  # among so few, one is bound to be large, and the reader can be told of all
MOST_RATES = 7  # that a reader can follow in one sentence


def add_parts(section: Section, course: WordCourse, makeup: Makeup, members: int) -> None:
    """`members` is how many queries the term sums, whose shares have been told."""
    types, total = makeup.types, course.row.count
    types = types.assign(share=types["count"] / max(total, 1))
    note = "What the term matched, in lower case unless the study keeps case."
    section.tables.append(ResultTable("types", "The types that it matched", types, note))
    if not total:
        return
    if members < len(types) <= FEW_TYPES:
        shares = listing(f"{quoted(word)} {percent(share)}" for word, _, share in types.itertuples(False))
        section.findings.append(Finding("result", f"Its hits are made up of {shares}."))
    for role, parts in makeup.parts.groupby("role", sort=False):
        if role != TYPE or len(types) > max(FEW_TYPES, members):
            section.findings += _large_part(course, str(role), parts, len(types))
    beside = makeup.parts[makeup.parts["role"] != TYPE].rename(columns={"part": "neighbour", "role": "side"})
    beside = beside.groupby(["neighbour", "side"], as_index=False)["count"].sum()
    beside = beside.sort_values("count", ascending=False, kind="stable", ignore_index=True)
    note = "The commonest words just before and just after a hit, but for function words."
    section.tables.append(
        ResultTable("neighbours", "The words beside it", beside.assign(share=beside["count"] / total), note)
    )


def _large_part(course: WordCourse, role: str, parts: pd.DataFrame, types: int) -> list[Finding]:
    """Of the commonest part, if it is large; or else of the one that is largest in a stretch that was quoted."""
    by_period = parts.pivot(index="part", columns="period", values="count")
    by_period = by_period.reindex(columns=range(len(course.design.years))).fillna(0)
    counts, levels = course.spans.pool(by_period.to_numpy())[:, course.kept], course.levels
    whole, term = course.series.counts, quoted(course.row.token)
    overall = by_period.sum(axis=1).to_numpy() / course.row.count
    within = np.column_stack([_within(counts, level) for level in levels])
    shares = within / np.maximum([_within(whole, level) for level in levels], 1) * (within >= FEWEST_HITS)
    is_large = bool(overall.max() >= LARGE)
    if not is_large and shares.max() < LARGE:
        return []
    at = (overall if is_large else shares.max(axis=1)).argmax()
    part, most = quoted(by_period.index[at]), shares[at].argmax()
    subject = {
        TYPE: f"{term} matches {plural(types, 'type')}, and {part} is",
        BEFORE: f"{part} comes just before {term} in",
        AFTER: f"{part} comes just after {term} in",
    }[role]
    text = f"{subject} {percent(overall[at])} of its hits"
    if len(levels) > 1 and round(shares[at, most], 2) > round(overall[at], 2):
        text += f", {'and' if is_large else 'but'} {percent(shares[at, most])}"
        text += f" of its hits in {course.dates(levels[most])}"
    return [
        Finding(
            "caution", f"{text}.{_without(course, whole - counts[at], levels[most])}", gravity=int(is_large)
        )
    ]


def _without(course: WordCourse, rest: np.ndarray, largest: Level) -> str:
    """The rates of the stretches that were quoted, from the `rest` of the hits."""
    levels = course.levels
    if len(levels) < 2 or not rest.any():
        return ""
    if len(levels) > MOST_RATES:
        levels = sorted({levels[0], largest, levels[-1]})
    rates: list[str] = []
    for level in levels:
        tokens = course.spans.tokens[course.kept[level.first] : course.kept[level.last] + 1].sum()
        rate = number(MILLION * _within(rest, level) / tokens)
        rates.append(f"{rate}{' per million' * (not rates)} in {course.dates(level)}")
    return f" Without those hits, its {'raw ' * bool(course.design.adjust)}rate is {listing(rates)}."


def _within(counts: np.ndarray, level: Level) -> np.ndarray:
    return counts[..., level.first : level.last + 1].sum(axis=-1)
