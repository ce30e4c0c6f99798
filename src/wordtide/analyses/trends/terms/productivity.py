"""The productivity of a term that matches many types: findings, tables and a figure."""

from __future__ import annotations

from functools import partial
from typing import TYPE_CHECKING, Any

import pandas as pd
from scipy import sparse

from wordtide.analyses.trends.terms.makeup import Makeup
from wordtide.figures import style
from wordtide.figures.axes import plain_numbers, year_axis
from wordtide.phrasing import evidence, listing, number, plural, quoted
from wordtide.section import Chart, Finding, ResultTable, Section
from wordtide.stats.scan.design import Design
from wordtide.stats.scan.productivity.reordering import REORDERINGS, productivity
from wordtide.stats.scan.productivity.samples import FEWEST_HITS, FEWEST_SOURCES

if TYPE_CHECKING:
    from matplotlib.figure import Figure

SAMPLES = {"hits": "{} of its hits", "tokens": "{} running words"}
MEANINGS = {
    "hits": "This is how varied its uses are, however frequent; a common type that grows crowds the others out.",
    "tokens": "This also moves with how frequent it is.",
}


def add_productivity(section: Section, makeup: Makeup, design: Design) -> None:
    """Adds nothing for a term of few types, or for n-gram counts, whose rare types have been cut."""
    if makeup.uses.empty:
        return
    term, cells = quoted(section.title), makeup.uses
    shape = len(design.documents.id), len(makeup.types)
    found = productivity(
        sparse.csr_array((cells["count"], (cells["document"], cells["type"])), shape), design
    )
    if found is None:
        text = (
            f"The productivity of {term} cannot be compared over time: that takes two stretches that each give a "
            f"sample of {FEWEST_HITS} hits from {FEWEST_SOURCES} {design.units}."
        )
        section.findings.append(Finding("too little data", text))
        return
    rows, tests = found
    section.findings += [_finding(term, each, rows, design) for _, each in tests.groupby("basis", sort=False)]
    note = "`sample` is each sample's size in its `basis`. q allows for the four tests."
    section.tables += [
        ResultTable(
            "productivity", "Types and hapaxes in equal samples", rows, "Hapaxes are types seen once."
        ),
        ResultTable("productivity_tests", "Tests of productivity", tests, note),
    ]
    within = f" within each {listing(design.adjust)}" * bool(design.adjust)
    caption = (
        f"The productivity of {term}: the mean number of types, and of hapaxes (types seen once), in equal samples "
        f"of each stretch of time. Grey bars hold 95% of what is found when whole {design.units} are reordered "
        f"in time{within}."
    )
    section.charts.append(Chart("productivity", caption, rows, partial(draw_productivity, rows), (6.5, 4.2)))
    section.methods.append(
        "Productivity was measured as the expected types and hapaxes in samples equal in size and in sources, and "
        f"tested by {REORDERINGS} reorderings of whole {design.units}{within} (after Säily and Suomela 2009); a trend "
        "also had to pass a t test across the stretches of time."
    )


def _finding(term: str, tests: pd.DataFrame, rows: pd.DataFrame, design: Design) -> Finding:
    """On both measures, for one basis."""
    basis, sample, sources = tests.iloc[0][["basis", "sample", "sources"]]
    size = SAMPLES[basis].format(f"{sample:,.0f}")
    told = [
        _told(test, rows[(rows["basis"] == basis) & (rows["measure"] == test.measure)])
        for test in tests.itertuples()
    ]
    raw = f" The tests are within each {listing(design.adjust)}; the counts are not standardised."
    text = (
        f"Productivity of {term}, in samples of {size} from {plural(sources, design.units[:-1])}. "
        f"{' '.join(told)} {MEANINGS[basis]}{raw * bool(design.adjust)}"
    )
    shown = set(tests["verdict"]) - {"unclear"}
    return Finding("change" if shown - {"mix"} else "caution" if shown else "unclear", text)


def _told(test: Any, rows: pd.DataFrame) -> str:
    """The first and last stretch, and any between them that lies beyond both."""
    means = rows["mean"].to_numpy()
    named = sorted({0, int(means.argmin()), int(means.argmax()), len(means) - 1})
    counts = listing(f"{number(means[at])} in {rows['stretch'].iloc[at]}" for at in named)
    subject = "Types" if test.measure == "types" else "Hapaxes"
    if test.verdict in ("rise", "fall"):
        verb = "rose" if test.verdict == "rise" else "fell"
        return f"{subject} {verb} on the whole ({evidence(test.q, 'q')}): {counts}."
    if test.verdict == "mix":
        figure = evidence(test.q, "q")
        return f"{subject} have a trend ({figure}) that cannot be told from the shifting mix of {test.mix}: {counts}."
    if test.verdict == "changed":
        figure = evidence(test.change_q, "q")
        return f"{subject} differed over time ({figure}), with no lasting direction shown: {counts}."
    return f"{subject} were not shown to change ({evidence(test.change_q, 'q')}): {counts}."


def draw_productivity(rows: pd.DataFrame, figure: Figure) -> None:
    """A column for each basis, and a row for each measure."""
    grid = figure.subplots(2, 2, sharex=True).T.ravel()
    for axes, ((basis, measure), each) in zip(
        grid, rows.groupby(["basis", "measure"], sort=False), strict=True
    ):
        axes.vlines(each["year"], each["reordered_low"], each["reordered_high"], style.GREY, alpha=0.3, lw=7)
        axes.plot(each["year"], each["mean"], ms=4, lw=1.1, **style.points(0))
        axes.set(ylabel=measure, ylim=(0, 1.08 * max(each["mean"].max(), each["reordered_high"].max(), 1)))
        if measure == "types":
            axes.set_title("In " + SAMPLES[basis].format(f"{each['sample'].iloc[0]:,.0f}"))
        year_axis(axes, each["year"], each["stretch"].str.partition(" to ")[0], 5)
        plain_numbers(axes, 4)
