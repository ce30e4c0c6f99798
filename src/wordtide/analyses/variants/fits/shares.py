"""The tables of shares by period, and of the differences between periods."""

import numpy as np
import pandas as pd

from wordtide.analyses.variants.fits.series import ChoiceSeries
from wordtide.analyses.variants.results import SectionDraft
from wordtide.analyses.variants.variant_set import VariantSet
from wordtide.stats.curves.counts import FormCounts
from wordtide.stats.curves.shares import Shares, observed_shares


def add_shares(results: SectionDraft, data: VariantSet) -> None:
    """For the whole set and each context."""
    for context, sample in data.samples.items():
        if not len(sample.time):
            continue
        raw = observed_shares(sample.unadjusted(), sample.period)
        frame, compared = _share_frame(data, sample, raw), raw
        if varying := data.adjusted(context):
            compared = observed_shares(varying, varying.period)
            adjusted = _share_frame(data, varying, compared).set_index(["period", "form"])
            frame = frame.join(
                adjusted[["share", "low", "high"]].add_prefix("adjusted_"), on=["period", "form"]
            )
        results.frames["shares"].append(frame.assign(context=context))
        if len(compared.bins) > 1:
            results.frames["differences"].append(_difference_frame(data, compared).assign(context=context))


def add_stretches(results: SectionDraft, series: ChoiceSeries) -> None:
    """The shares that a series' finding quotes, and each leg of a change."""
    if not series.shape:
        return
    low, high = series.shares.interval()
    for at, stretch in enumerate(series.stretches):
        row = {"dates": stretch.when, "count": stretch.counts[1], "total": stretch.counts.sum()}
        row |= {"share": stretch.observed[1]}
        limits = {"share": stretch.shares[1], "low": low[at, 1], "high": high[at, 1]}
        prefix = "adjusted_" * (stretch.standardised is not None)
        results.add("stretches", series.key | row | {prefix + name: value for name, value in limits.items()})
    if series.shape.turns:
        dates, legs = [stretch.when for stretch in series.stretches], np.arange(len(series.stretches) - 1)
        frame = _differences(series.shares, dates, legs, legs + 1, form=1)
        results.frames["differences"].insert(0, frame.assign(**series.key, compared=series.shape.name))


def _share_frame(data: VariantSet, sample: FormCounts, shares: Shares) -> pd.DataFrame:
    forms = len(data.forms)
    count = shares.counts.ravel().astype(np.int64 if sample.counted else float)
    total = count.reshape(-1, forms).sum(axis=1).repeat(forms)
    low, high = shares.interval()
    with np.errstate(divide="ignore"):
        odds = count / (total - count)
        log_odds = np.log(odds)
    return pd.DataFrame(
        {
            "period": np.array(data.periods, object)[shares.bins].repeat(forms),
            "form": data.forms * len(shares.bins),
            "count": count,
            "total": total,
            "share": shares.share.ravel(),
            "low": low.ravel(),
            "high": high.ravel(),
            "odds": odds,
            "log_odds": log_odds,
            "time": shares.time.repeat(forms).round(9),
            "effective_total": shares.effective.ravel(),
        }
    )


def _difference_frame(data: VariantSet, shares: Shares) -> pd.DataFrame:
    last = len(shares.bins) - 1
    before, after = np.append(0, np.arange(last)), np.append(last, np.arange(last) + 1)
    labels, compared = (
        [data.periods[period] for period in shares.bins],
        ["first and last"] + ["neighbours"] * last,
    )
    forms = range(len(data.forms))
    return pd.concat(
        _differences(shares, labels, before, after, form).assign(
            form=data.forms[form], against=data.label(tuple(f for f in forms if f != form)), compared=compared
        )
        for form in (forms if len(forms) > 2 else [1])
    )


def _differences(
    shares: Shares, labels: list[str], before: np.ndarray, after: np.ndarray, form: int
) -> pd.DataFrame:
    change, low, high = (values[:, form] for values in shares.difference(before, after))
    names = np.array(labels, object)
    doubts = [np.isnan(low), low * high <= 0, shares.lone[before] | shares.lone[after]]
    significant = np.select(doubts, ["unknown: no counts", "no", "unknown: one cluster"], "yes")
    columns = {"from": names[before], "to": names[after], "difference": change, "low": low, "high": high}
    return pd.DataFrame({**columns, "significant": significant})
