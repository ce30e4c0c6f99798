"""The tables of shares by period, and of the differences between periods."""

import numpy as np
import pandas as pd

from wordtide.analyses.variants.fits.series import Series
from wordtide.analyses.variants.results import SectionDraft
from wordtide.analyses.variants.variant_set import VariantSet
from wordtide.stats.curves.counts import FormCounts
from wordtide.stats.curves.shares import Shares, observed_shares


def add_shares(results: SectionDraft, data: VariantSet) -> None:
    for context, sample in data.samples.items():
        if not len(sample.time):
            continue
        raw = observed_shares(sample.unadjusted(), sample.period)
        frame, compared = _share_frame(data, sample, raw), raw
        if data.sample.stratified and len((varying := sample.varying()).time):
            compared = observed_shares(varying, varying.period)
            adjusted = _share_frame(data, varying, compared).set_index(["period", "form"])
            frame = frame.join(
                adjusted[["share", "low", "high"]].add_prefix("adjusted_"), on=["period", "form"]
            )
        results.frames["shares"].append(frame.assign(context=context))
        if len(compared.bins) > 1:
            results.frames["differences"].append(_difference_frame(data, compared).assign(context=context))


def add_turn(results: SectionDraft, data: VariantSet, series: Series) -> None:
    """The two legs of a rise and fall."""
    if not (series.shape and series.shape.turn):
        return
    turn = series.shape.turn
    spans = [data.span(*span) for span in turn.spans]
    legs = _differences(turn.shares, spans, np.array([0, 1]), np.array([1, 2]), form=1)
    results.frames["differences"].insert(0, legs.assign(**series.key(data), compared=series.shape.name))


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
