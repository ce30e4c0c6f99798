"""The second form's share along one predictor: as observed, and as the model has it."""

import numpy as np
import pandas as pd
from scipy.special import expit, logit

from wordtide.analyses.models.data import ModelData
from wordtide.analyses.models.model import Model
from wordtide.phrasing import date_range
from wordtide.stats.inference import effective_number

MOST_BINS, LEAST_TOKENS = 25, 20  # with 20 tokens, a share has a standard error of up to 11 points
GRID, MOST_MIXES = (
    60,
    300,
)  # points on a curve; and combinations of the other predictors that it averages over


def observed_shares(data: ModelData, name: str, rows: np.ndarray | slice = slice(None)) -> pd.DataFrame:
    """x, label, count, total and share, for each level of a predictor or each bin of its values.

    A bin also has `sources`: as many independent tokens as it holds if each of its groups or clusters is of one mind.
    """
    predictor = data.predictors[name]
    frame = pd.DataFrame({"x": predictor.values, "count": data.second, "total": data.total})
    if predictor.levels:
        found = frame[rows].groupby("x", as_index=False).sum()
        found["label"] = [predictor.levels[code] for code in found.x]
        return found.assign(share=found["count"] / found.total)
    dates = data.dates if name == data.time else None
    for end in ("first", "last"):
        frame[end] = [f"{x:.6g}" for x in frame.x] if dates is None else dates[end].to_numpy()
    frame = frame[rows].sort_values("x", kind="stable")
    bins = frame.assign(x=frame.x * frame.total).groupby(_bins(frame.x.to_numpy(), frame.total.to_numpy()))
    found = bins[["x", "count", "total"]].sum()
    found["sources"] = [_sources(data, own.index.to_numpy()) for _, own in bins]
    ends = zip(bins["first"].first(), bins["last"].last(), strict=True)
    if dates is None:
        labels = [" to ".join(dict.fromkeys(own)) for own in ends]
    else:
        labels = [date_range(first.split("–")[0], last.split("–")[-1]) for first, last in ends]
    return found.assign(x=found.x / found.total, label=labels, share=found["count"] / found.total)


def _sources(data: ModelData, rows: np.ndarray) -> float:
    codes = [group.values for group in data.groups] + ([] if data.clusters is None else [data.clusters])
    sizes = (np.bincount(code[rows], data.total[rows]) for code in codes)
    return min(map(effective_number, sizes), default=data.total[rows].sum())


def _bins(values: np.ndarray, tokens: np.ndarray) -> np.ndarray:
    """Each value alone, or in bins of equal width if there are many. A thin bin joins the next."""
    distinct, codes = np.unique(values, return_inverse=True)
    if len(distinct) > MOST_BINS:
        codes = np.minimum((values - distinct[0]) / np.ptp(values) * MOST_BINS, MOST_BINS - 1).astype(int)
    least, held, joined = min(LEAST_TOKENS, tokens.sum() / 4), 0.0, [0]
    for size in np.bincount(codes, tokens):
        held += size
        joined.append(joined[-1] + int(held >= least))
        held *= held < least
    return np.minimum(joined, joined[-1] - 1)[codes]


def fitted_shares(model: Model, name: str, by: str | None = None, level: int = 0) -> pd.DataFrame:
    """x, fitted, low and high, over the values that the data have: in all, or at one `level` of `by`.

    The share is averaged over the tokens' mix of the other predictors, with random effects at 0. That mix is the
    same all along the curve, and for each `level`. The 95% band comes from the delta method, on the log odds of
    the average.
    """
    data, predictor = model.data, model.data.predictors[name]
    rows = data.predictors[by].values == level if by else np.ones(len(data.total), bool)
    own = predictor.values[rows]
    grid = np.unique(own if predictor.levels else np.linspace(own.min(), own.max(), GRID))
    mixes, weights = _mixes(data, [name, by])
    mixes |= {by: np.full(len(weights), level)} if by else {}
    values = {other: np.tile(column, len(grid)) for other, column in mixes.items()}
    matrix = model.design.matrix(values | {name: np.repeat(grid, len(weights))})
    shares = expit(model.fit.log_odds(matrix)).reshape(len(grid), -1)
    # A combination has no part if the data say nothing of it, nor if it alone would leave the curve no band.
    lone = matrix[:, model.errors.unknown].any(axis=1).reshape(shares.shape).any(axis=0)
    weights = np.where(np.isnan(shares) | (lone & ~lone.all()), 0, weights)
    shares = np.nan_to_num(shares)
    with np.errstate(all="ignore"):
        weights = weights / weights.sum(axis=1, keepdims=True)
        mean = (weights * shares).sum(axis=1).clip(0, 1)
        pull = weights * shares * (1 - shares) / (mean * (1 - mean))[:, None]
        margins = model.errors.margins(np.einsum("gm,gmc->gc", pull, matrix.reshape(*shares.shape, -1)))
        low, high = expit(logit(mean) - margins), expit(logit(mean) + margins)
    return pd.DataFrame({"x": grid, "fitted": mean, "low": low, "high": high})


def _mixes(data: ModelData, varied: list[str | None]) -> tuple[dict[str, np.ndarray], np.ndarray]:
    """The other predictors' combinations with their tokens; of many, an evenly spaced sample."""
    others = pd.DataFrame({key: own.values for key, own in data.predictors.items() if key not in varied})
    if others.empty:
        return {}, np.ones(1)
    tokens = pd.Series(data.total).groupby([others[key] for key in others]).sum()
    mixes, weights = tokens.index.to_frame(), tokens.to_numpy()
    if len(mixes) > MOST_MIXES:
        marks = (np.arange(MOST_MIXES) + 0.5) / MOST_MIXES * weights.sum()
        mixes, weights = mixes.iloc[np.searchsorted(weights.cumsum(), marks)], np.ones(MOST_MIXES)
    return {key: mixes[key].to_numpy() for key in others}, weights
