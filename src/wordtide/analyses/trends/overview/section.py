"""The corpus itself: how much text each period has, whose it is, what may mislead, and its own eras."""

from functools import partial
from itertools import pairwise

import numpy as np
import pandas as pd
from scipy import sparse

from wordtide.analyses.trends.overview import eras
from wordtide.analyses.trends.overview.figures import draw_dendrogram, draw_mix, draw_sizes
from wordtide.analyses.trends.overview.pitfalls import add_pitfalls, is_thin
from wordtide.analyses.trends.overview.repetition import add_repetition
from wordtide.corpus.model import Documents
from wordtide.corpus.repeats.store import Repeats
from wordtide.figures.sketch import Timeline, Trace, points
from wordtide.files.output import safe_name
from wordtide.phrasing import date_range, listing, percent, plural, quoted
from wordtide.section import Chart, Finding, Headline, ResultTable, Section
from wordtide.stats.scan.design import NO_VALUE, Design
from wordtide.stats.scan.grouping import cross_table, grouping_columns, runs, starts, time_blocks
from wordtide.stats.scan.significance.mix import LEAST_OVERLAP, overlap
from wordtide.stats.scan.spans import PeriodRuns, period_dates
from wordtide.stats.scan.table import stacked

MIXES_DRAWN, GROUPS_DRAWN = 8, 6  # as many figures, and colours in one, as a reader will take in
MOST_IN_COMMON = 0.75  # between the halves of the corpus, for a shift in the mix to be pointed out
LEAVES = 40  # of the dendrogram: as many labels as fit under it
# The commonest words have steady rates in every stretch; markers are sought among the less common too.
WORDS_CLUSTERED, WORDS_SEARCHED, MARKERS = 1000, 5000, 12


def overview_section(
    documents: Documents,
    by_period: sparse.csc_array,
    vocabulary: list[str],
    repeats: Repeats,
    adjust: list[str],
) -> Section:
    """`by_period` is periods x the whole vocabulary."""
    design, labels = Design.of(documents), documents.periods.label
    first, last = period_dates(documents)
    dates = date_range(first[0], last[-1])
    summary = (
        f"{plural(len(documents.id), 'document')} with {plural(int(documents.tokens.sum()), 'token')}, in "
        f"{plural(len(labels), 'period')} ({dates})."
    )
    if gaps := int(np.ptp(documents.periods.ordinal)) + 1 - len(labels):
        summary += f" {plural(gaps, 'period')} with no text {'is' if gaps == 1 else 'are'} missing, not zero."
    sketch = Timeline(
        "Tokens in each period", [Trace("", points(design.years, design.tokens))], (first[0], last[-1])
    )
    headline = Headline(
        f"The corpus has {plural(len(documents.id), 'document')} from {dates}", sketch, is_minor=True
    )
    section = Section("The corpus", [Finding("result", summary, headline)])
    sizes = _bars(design)
    caption = f"Tokens and documents by period, {dates}."
    section.charts.append(Chart("corpus", caption, sizes, partial(draw_sizes, sizes), (6.5, 3.0)))
    add_pitfalls(section, documents, by_period, vocabulary)
    add_repetition(section, documents, repeats)
    if len(labels) > 1:
        _add_mixes(section, design, sizes, adjust)
    if np.sum(~is_thin(design.tokens)) > 3 and by_period.nnz:
        _add_eras(section, design, by_period, vocabulary)
    return section


def _bars(design: Design) -> pd.DataFrame:
    """A row a period, with the years at which its bar begins and ends. Very many periods are pooled."""
    spans, years = PeriodRuns(design), design.middles
    length = np.min(np.diff(years) / np.diff(design.documents.periods.ordinal)) if len(years) > 1 else 1.0
    return pd.DataFrame(
        {
            "period": spans.label,
            "year": spans.middles,
            "start": years[spans.starts] - length / 2,
            "end": np.maximum.reduceat(years, spans.starts) + length / 2,
            "documents": np.bincount(spans.of_document),
            "tokens": spans.tokens.astype(np.int64),
        }
    )


def _add_mixes(section: Section, design: Design, bars: pd.DataFrame, adjust: list[str]) -> None:
    documents, columns, spans = design.documents, grouping_columns(design.documents), PeriodRuns(design)
    block, (first, last) = time_blocks(design.tokens, 2), period_dates(documents)
    half, halves = (
        block[documents.period],
        [date_range(first[block == b][0], last[block == b][-1]) for b in (0, 1)],
    )
    common, movers = {}, {}
    for name, (group, values) in columns.items():
        if name in adjust or len(values) <= GROUPS_DRAWN or overlap(design, group) >= LEAST_OVERLAP:
            early, late = cross_table(documents.tokens, half, group).toarray()
            early, late = early / early.sum(), late / late.sum()
            common[name], most = np.minimum(early, late).sum(), np.abs(late - early).argmax()
            movers[name] = (
                f"{quoted(values[most] or NO_VALUE)} moves most, from {percent(early[most])} of the tokens "
                f"to {percent(late[most])}"
            )
    for name in sorted(common, key=lambda name: common[name])[:MIXES_DRAWN]:
        shares = _shares(documents.tokens, spans, *columns[name])
        alike = f"{listing(halves)} have {percent(common[name])} of it in common, and {movers[name]}"
        if notable := bool(common[name] <= MOST_IN_COMMON):
            remedy = (
                "The trends allow for that." if name in adjust else "That can pass for a change in language."
            )
            text = f"The mix of {name} shifts: {alike}. {remedy}"
            section.findings.append(Finding("result" if name in adjust else "caution", text, gravity=1))
        data = stacked(
            {g: pd.DataFrame({"period": spans.label, "share": shares[g]}) for g in shares}, "group"
        )
        caption = f"The mix of {name}, as shares of each period's tokens: {alike}."
        draw = partial(draw_mix, bars, shares, name)
        section.charts.append(Chart(f"mix-{safe_name(name)}", caption, data, draw, (6.5, 2.3), notable))


def _shares(tokens: np.ndarray, spans: PeriodRuns, group: np.ndarray, values: list[str]) -> pd.DataFrame:
    """Spans x the largest groups; or, where those hold under half the text, x when groups are first seen."""
    order = np.argsort(-np.bincount(group, tokens), kind="stable")
    drawn = np.minimum(order.argsort(), GROUPS_DRAWN)
    labels = [values[index] or NO_VALUE for index in order[: GROUPS_DRAWN + 1]]
    if len(values) > len(labels):
        labels[-1] = f"({len(values) - GROUPS_DRAWN:,} others)"
    if tokens[drawn[group] == GROUPS_DRAWN].sum() > tokens.sum() / 2:
        first = np.full(len(values), len(spans.years))
        np.minimum.at(first, group, spans.of_document)
        debuts, debut, newcomers = np.unique(first, return_inverse=True, return_counts=True)
        cohort = runs(newcomers, GROUPS_DRAWN)
        drawn = cohort[debut]
        labels = [
            f"{size:,} new in {spans.dates(*debuts[cohort == index][[0, -1]])}"
            for index, size in enumerate(np.bincount(drawn))
        ]
    table = cross_table(tokens, spans.of_document, drawn[group]).toarray()
    return pd.DataFrame(table / table.sum(axis=1, keepdims=True), columns=labels)


def _add_eras(section: Section, design: Design, by_period: sparse.csc_array, vocabulary: list[str]) -> None:
    # A thin period is unlike its neighbours by chance alone, so it joins the one before it from the start.
    labels, steady = design.documents.periods.label, ~is_thin(design.tokens)
    leaf = time_blocks(design.tokens[steady], LEAVES)[np.maximum(steady.cumsum() - 1, 0)]
    frequent = np.argsort(-by_period.sum(axis=0), kind="stable")[:WORDS_SEARCHED]
    counts = (cross_table(np.ones(len(leaf)), leaf, np.arange(len(leaf))) @ by_period[:, frequent]).toarray()
    tokens = np.bincount(leaf, design.tokens)[:, None]
    merges = eras.neighbour_clusters(np.sqrt(counts[:, :WORDS_CLUSTERED] / tokens))
    edges, period = [*eras.era_starts(merges), len(tokens)], [*starts(leaf), len(leaf)]
    rows, described, (opens, closes) = [], [], period_dates(design.documents)
    for number, (start, end) in enumerate(pairwise(edges), 1):
        words = [vocabulary[i] for i in frequent[eras.markers(counts, tokens, slice(start, end), MARKERS)]]
        first, last = labels[period[start]], labels[period[end] - 1]
        rows.append((number, first, last, int(tokens[start:end].sum()), ", ".join(words)))
        dates = date_range(opens[period[start]], closes[period[end] - 1])
        described.append(dates + f" ({', '.join(map(quoted, words[:3]))})" * bool(words))
    text = f"Cut where its vocabulary changes most, the corpus falls into {len(rows)} eras: {listing(described)}."
    if len(rows) == 1:
        text = "The vocabulary shows no clear break that would divide the corpus into eras."
    section.findings.append(Finding("result", text))
    table = pd.DataFrame(rows, columns=["era", "first_period", "last_period", "tokens", "marker_words"])
    note = "A description, not a test: gradual change, or a new mix of texts, is cut into eras too."
    section.tables.append(
        ResultTable("eras", "Eras and the words that mark them", table, note, len(rows) > 1)
    )
    tree = pd.DataFrame(merges).drop(columns="cost")
    tree["first_period"] = [labels[period[merge.start]] for merge in merges]
    tree["split_period"] = [labels[period[merge.split]] for merge in merges]
    tree["last_period"] = [labels[period[merge.end] - 1] for merge in merges]
    caption = f"Neighbouring periods, joined in order of how alike their vocabulary is. {text}"
    draw = partial(draw_dendrogram, tree, [labels[index] for index in period[:-1]], edges)
    section.charts.append(Chart("eras", caption, tree, draw, (6.5, 3.0), prominent=len(rows) > 1))
    section.methods.append(
        "Eras were found by variability-based neighbour clustering (Gries and Hilpert 2008) of the square "
        f"roots of the rates of the {min(WORDS_CLUSTERED, len(frequent)):,} most frequent words in "
        f"{len(tokens)} stretches of time."
    )
