"""One variable over many words: a logistic for each, and a pooled curve that no one word can dominate."""

from dataclasses import replace

import numpy as np
import pandas as pd

from wordtide.analyses.variants.fits.estimates import sigmoid_parameters
from wordtide.analyses.variants.fits.series import ChoiceSeries, follow
from wordtide.analyses.variants.results import SectionDraft
from wordtide.analyses.variants.variant_set import BinaryChoice, VariantSet
from wordtide.phrasing import listing, plural, quoted
from wordtide.section import Finding
from wordtide.stats.curves.counts import FormCounts, combine, sum_by
from wordtide.stats.curves.fitting import Curve
from wordtide.stats.curves.shapes import logistic_slope
from wordtide.stats.fdr import benjamini_hochberg

POOLED_FROM = 10  # tokens: a rarer item's own level is too uncertain to measure change against
ITEMS_AS_CLUSTERS_FROM = 6


def add_items(
    results: SectionDraft, data: VariantSet, choice: BinaryChoice, alike: float | None
) -> dict[str, tuple[FormCounts, Curve | None]]:
    """Returns each item's tokens and curve, the most frequent first. `alike` is how a cluster's tokens correlate."""
    whole = data.sample.pooled()
    order = np.argsort(data.item, kind="stable")
    parts = np.split(order, np.searchsorted(data.item[order], np.arange(1, len(data.items))))
    samples = [whole.rows(rows).choice(choice.older, choice.newer) for rows in parts]
    curves: dict[str, tuple[FormCounts, Curve | None]] = {}
    rows = []
    for name, sample in sorted(
        zip(data.items, samples, strict=False), key=lambda pair: -pair[1].counts.sum()
    ):
        total, fit = sample.counts.sum(), None
        row = {"item": name, "count": round(total), "status": sample.obstacle() or "ok"}
        row["share"] = sample.counts[:, 1].sum() / total if total else np.nan
        if row["status"] == "ok":
            logistic, slope = logistic_slope(sample, alike)
            fit, midpoint = logistic.fit, sigmoid_parameters(logistic)["midpoint"]
            row |= dict(zip(("slope", "slope_low", "slope_high", "p"), slope, strict=True))
            row |= {"midpoint": midpoint.estimate.value, "midpoint_status": midpoint.status}
            row["status"] = "separated" if fit.separated else "ok"
        rows.append(row)
        curves[name] = sample, fit
    table = pd.DataFrame(rows).reindex(
        columns=list(dict.fromkeys(["slope", "p", *(k for r in rows for k in r)]))
    )
    results.frames["items"].append(table.assign(q=benjamini_hochberg(table["p"])))
    if rows:
        results.findings.append(_summary(data, choice, results.frames["items"][0]))
    return curves


def pooled_series(data: VariantSet, choice: BinaryChoice) -> ChoiceSeries | None:
    """Change within items, where no item weighs more than the median one. None if no item can be pooled."""
    totals = sum_by(data.item, data.sample.counts)
    sizes = totals.sum(axis=1)
    both = totals[:, list(choice.older)].any(axis=1) & totals[:, list(choice.newer)].any(axis=1)
    usable = both & ((sizes >= POOLED_FROM) | (not data.sample.counted))
    if not usable.any():
        return None

    def pooled(data: VariantSet) -> FormCounts:
        sample = data.sample.pooled()
        weight = np.minimum(1, np.quantile(sizes[usable], 0.5, method="lower") / sizes[data.item])
        clusterings = sample.clusterings + ((data.item,) if usable.sum() >= ITEMS_AS_CLUSTERS_FROM else ())
        stratum = combine(data.item, sample.stratum)[0]
        return replace(sample, weight=weight, stratum=stratum, clusterings=clusterings).rows(
            usable[data.item]
        )

    return follow(data, replace(choice, prefix="pooled_"), tokens=pooled)


def _summary(data: VariantSet, choice: BinaryChoice, table: pd.DataFrame) -> Finding:
    tested, changed = table[table["p"].notna()], table[table["q"] < 0.05]
    enough = f"{len(tested):,}" if len(tested) else "none"
    text = f"of {plural(len(table), 'item')}, {enough} had enough variation for a curve."
    directions = [
        f"towards {data.said(side)} in {len(names):,} ({listing(map(quoted, names), most=5)})"
        for side, sign in ((choice.newer, 1), (choice.older, -1))
        if len(names := changed["item"][sign * changed["slope"] > 0])
    ]
    if directions:
        return Finding("change", f"{text} At q < 0.05, the change is {' and '.join(directions)}.")
    return Finding("result", f"{text} None shows a change by itself at q < 0.05." if len(tested) else text)
