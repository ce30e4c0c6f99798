"""Tests for a change in productivity, by giving whole clusters one another's dates."""

from dataclasses import replace
from typing import NamedTuple

import numpy as np
import pandas as pd
from scipy import sparse
from scipy.special import stdtr

from wordtide.phrasing import date_range
from wordtide.stats.fdr import benjamini_hochberg
from wordtide.stats.scan.design import Design
from wordtide.stats.scan.grouping import crossed, group_means, members, starts
from wordtide.stats.scan.productivity.samples import BASES, MEASURES, Sources, stretches_for
from wordtide.stats.scan.significance.mix import mixes, overlap
from wordtide.stats.scan.significance.trend import LEVEL
from wordtide.stats.scan.spans import period_dates

REORDERINGS = 499  # so that a two-sided p can reach 0.004, and survive the correction for four tests
MOST_CELLS = (
    20_000  # of sources by types. Past this the test follows a random part of the types, to stay quick
)
FEWEST_FOR_A_TREND = 4  # stretches: a line through three has one degree of freedom
SHIFTING = 0.9  # of the variance of dates: groups that keep less of it within them differ in their dates
LASTING = 0.5  # of the time span: a cluster that writes for longer has no one date to give away


class Productivity(NamedTuple):
    """Both frames have rows for each basis and measure."""

    stretches: pd.DataFrame
    tests: pd.DataFrame


def productivity(uses: sparse.csr_array, design: Design) -> Productivity | None:
    """From documents x types, without repeated text. None if two stretches with enough text cannot be had.

    A trend is `mix` if it does not stand out within the groups of a column whose mix shifts. `mix` names the column.
    """
    if (found := _compared(uses, design)) is None:
        return None
    tests = found.tests.assign(mix="")
    for name, group in mixes(design).items():
        trends = tests["verdict"].isin(["rise", "fall"])
        if trends.any() and overlap(design, group) < SHIFTING:
            within = _compared(uses, replace(design, adjust=[*design.adjust, name]))
            assert within
            # One side is enough, as the direction is already given.
            tests.loc[trends & (within.tests["p"] / 2 >= LEVEL), ["verdict", "mix"]] = "mix", name
    return Productivity(found.stretches, tests)


def _compared(uses: sparse.csr_array, design: Design) -> Productivity | None:
    uses, design = uses[np.flatnonzero(design.says_something_new)], design.evidence
    period, tokens, hits = design.documents.period, design.documents.tokens, uses.sum(axis=1)
    if (of_period := stretches_for(design, hits)) is None:
        return None
    stretch, years = of_period[period], group_means(design.years, design.tokens, of_period)
    source = crossed(design.clusters, stretch)
    samples = Sources(uses, tokens, source).sampled(stretch[members(source)])
    shown = samples.found.reshape(-1, len(years))
    tested, reordered = _reordered(uses, design, stretch)

    keys = pd.DataFrame(
        [(basis, measure) for basis in BASES for measure in MEASURES], columns=["basis", "measure"]
    )
    keys = keys.assign(sample=samples.sizes.repeat(len(MEASURES)), sources=samples.sources)
    first, last = period_dates(design.documents)
    opens = starts(of_period)
    dates = map(date_range, first[opens], last[np.append(opens[1:], len(last)) - 1])
    rows = keys.merge(
        pd.DataFrame({"stretch": list(dates), "year": years, "hits": np.bincount(stretch, hits).astype(int)}),
        how="cross",
    )
    low, high = np.quantile(reordered, [0.025, 0.975], axis=0) * shown.mean(axis=1, keepdims=True)
    rows = rows.assign(mean=shown.ravel(), reordered_low=low.ravel(), reordered_high=high.ravel())
    return Productivity(rows, keys.join(_tests(_relative(shown), tested, reordered, years)))


def _relative(found: np.ndarray) -> np.ndarray:
    """As ratios to the mean over the stretches. Reordering mixes the topics of all dates, which raises every count."""
    return (found + 1e-9) / (found + 1e-9).mean(axis=-1, keepdims=True)


def _reordered(uses: sparse.csr_array, design: Design, stretch: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """The relative counts of tests x stretches: in the true order, and in each reordering.

    A cluster moves whole, from the stretch of its longest document, and trades only within its `adjust` group. One
    that lasts, as a country does, has its own stretches reordered instead.
    """
    clusters, tokens, time = design.clusters, design.documents.tokens, design.time[design.documents.period]
    spans = pd.Series(time).groupby(clusters).agg(["min", "max"]).to_numpy()
    lasts = (np.diff(spans)[:, 0] > LASTING)[clusters]
    source = crossed(clusters, lasts * crossed(stretch, design.strata))
    by_length = np.argsort(-tokens, kind="stable")
    longest = by_length[members(source[by_length])]
    pool = crossed(lasts * (1 + clusters), design.strata)[longest]
    order, home = np.argsort(pool, kind="stable"), stretch[longest]
    if (
        np.count_nonzero(np.bincount(home)) <= stretch.max()
    ):  # some stretch is no cluster's home, so none can trade
        alike = np.ones((len(BASES) * len(MEASURES), stretch.max() + 1))
        return alike, alike[None]

    sources, random = Sources(uses, tokens, source), np.random.default_rng(design.seed)
    if (share := MOST_CELLS / sources.uses.nnz) < 1:
        sources.keep(random.permutation(uses.shape[1])[: int(np.ceil(share * uses.shape[1]))])
    found, moved = [sources.sampled(home).found], home.copy()
    for _ in range(REORDERINGS):
        moved[order] = home[np.argsort(pool + random.random(len(pool)))]
        found.append(sources.sampled(moved).found)
    relative = _relative(np.reshape(found, (len(found), -1, stretch.max() + 1)))
    return relative[0], relative[1:]


def _tests(shown: np.ndarray, tested: np.ndarray, reordered: np.ndarray, years: np.ndarray) -> pd.DataFrame:
    """A trend has to stand out both among the reorderings and across the stretches, whose own topics they ignore."""

    def tail(true: np.ndarray, others: np.ndarray) -> np.ndarray:
        return (1 + (others >= true - 1e-9).sum(axis=0)) / (1 + len(others))

    line = (years - years.mean()) / np.linalg.norm(years - years.mean())
    slope, p = shown @ line, np.full(len(shown), np.nan)
    if len(years) >= FEWEST_FOR_A_TREND:
        df, way = len(years) - 2, np.sign(slope)
        scatter = np.sqrt(((shown - 1 - np.outer(slope, line)) ** 2).sum(axis=1) / df)
        across = stdtr(df, -np.abs(slope) / np.maximum(scatter, 1e-9))
        p = (2 * np.maximum(tail(way * (tested @ line), way * (reordered @ line)), across)).clip(max=1)
    usual = np.concatenate([tested[None], reordered]).mean(axis=0)
    change_p = tail(((tested - usual) ** 2).sum(axis=-1), ((reordered - usual) ** 2).sum(axis=-1))
    q, change_q = benjamini_hochberg(p), benjamini_hochberg(change_p)
    verdict = np.select(
        [q < LEVEL, change_q < LEVEL], [np.where(slope > 0, "rise", "fall"), "changed"], "unclear"
    )
    return pd.DataFrame({"verdict": verdict, "p": p, "q": q, "change_p": change_p, "change_q": change_q})
