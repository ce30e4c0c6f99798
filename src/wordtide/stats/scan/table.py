"""The figures that compare a word with all the others: q, rank, and whether it is new or has vanished."""

from collections.abc import Callable

import numpy as np
import pandas as pd
from scipy import sparse
from scipy.special import fdtrc

from wordtide.stats.fdr import benjamini_hochberg
from wordtide.stats.scan.design import Design
from wordtide.stats.scan.shapes.naming import Columns, settled_shapes
from wordtide.stats.scan.significance.trend import LEVEL, support
from wordtide.stats.scan.status import SEPARATED

ONE_DOCUMENT = 0.5  # a word with more than this share in one document comes mostly from it
FEWEST_IN_GROUP = 20
LEAST_ABSENCE = 0.1  # of the time span
ABSENCE_LEVEL = 0.001  # strict, as documents on one topic are not independent
TESTS = ["p", "change_p", "mix_p"]
LEADING_COLUMNS = [
    *("token", "count", "documents", "status", "verdict", "p", "q", "change_p", "change_q", "test"),
    *("slope", "slope_low", "slope_high"),
    *("shape", "shape_year", "shape_year_low", "shape_year_high", "shape_detail"),
    *("trend", "rank", "supported_change", "change_size"),
    *("start_per_million", "end_per_million", "fold_change", "early_per_million", "late_per_million", "mix"),
]


def stacked(parts: dict[str, pd.DataFrame], key: str) -> pd.DataFrame:
    """One frame, whose first column names the part that each row is from."""
    return pd.concat(parts, names=[key]).reset_index(key).reset_index(drop=True)


def judged(rows: Columns, others: Columns | None = None) -> dict[str, np.ndarray]:
    """The q values and verdicts of scanned rows, and their other columns that follow from those.

    `others` are more rows that share the correction, of which only the `TESTS` are read.
    """
    p, change_p, slope, early, late, change_size = (
        np.asarray(rows[name], float)
        for name in ("p", "change_p", "slope", "early_per_million", "late_per_million", "change_size")
    )
    tested = {name: np.append(rows[name], [] if others is None else others[name]) for name in TESTS}
    q, change_q = (benjamini_hochberg(tested[name])[: len(p)] for name in ("p", "change_p"))
    found, direction = q < LEVEL, np.sign(np.where(np.isnan(slope), 0, slope))
    trend = np.where(found, np.where(direction > 0, "rise", "fall"), "")
    # Words that the mix moves make q lenient to all, so the trends are found again without their help.
    kinds = [found & _are_discoveries(tested["mix_p"])[: len(p)], found, change_q < LEVEL]
    is_steady = np.asarray(rows["steady"], bool) & ~np.isnan(change_p)
    verdict = np.select([*kinds, is_steady], [trend, "mix", "changed", "steady"], "unclear")
    # Cube roots lie between absolute change, led by "the", and relative change, led by rare words.
    lasting = np.maximum(direction * (np.cbrt(late) - np.cbrt(early)), 0)
    size = np.where(np.isnan(change_size), 0, change_size)
    return settled_shapes(rows, trend, verdict == "changed") | {
        "verdict": verdict,
        "q": q,
        "change_q": change_q,
        "trend": trend,
        "supported_change": direction * lasting * support(np.where(found, p, np.nan)) + 0.0,
        "change_size": size * support(np.where(kinds[2], change_p, np.nan)),
        "mix": np.where(verdict == "mix", rows["mix"], ""),
    }


def trend_table(table: pd.DataFrame) -> pd.DataFrame:
    """The scanned rows with q values, verdicts and ranks.

    Lasting trends come first, then those of the mix, then other changes, each by size; then the rest by count.
    """
    new = judged(table)
    found, verdict = new["q"] < LEVEL, new["verdict"]
    kinds = [found & (verdict != "mix"), found, verdict == "changed"]
    size = np.abs(np.where(found, new["supported_change"], new["change_size"]))
    order = np.lexsort((-table["count"], -size, np.select(kinds, range(len(kinds)), len(kinds))))
    texts = {name: pd.array(cells, "str") for name, cells in new.items() if cells.dtype.kind != "f"}
    table = table.drop(columns=["mix_p", "steady", "shape_is_clear", "shape_will_do"]).assign(**new | texts)
    table = table.iloc[order].reset_index(drop=True)
    table["rank"] = pd.Series(np.arange(1, len(table) + 1), dtype="Int64").where(found[order])
    return table[LEADING_COLUMNS + [name for name in table if name not in LEADING_COLUMNS]]


def _are_discoveries(p: np.ndarray) -> np.ndarray:
    """Benjamini and Hochberg's test in two stages (Benjamini, Krieger and Yekutieli 2006).

    Where many words change, it is more lenient, so a borderline trend is not lost merely by being tested again.
    """
    q = benjamini_hochberg(p)
    return q * (1 - np.sum(q < LEVEL) / max(np.sum(~np.isnan(p)), 1)) < LEVEL


def group_table(scanned: pd.DataFrame) -> pd.DataFrame:
    """`trend_table` for each group, with q and ranks within the group."""
    parts = [trend_table(rows) for _, rows in scanned.groupby("group", sort=False)]
    table = pd.concat(parts or [trend_table(scanned)], ignore_index=True)
    return table[["group", *table.columns.drop("group")]]


def leaders(table: pd.DataFrame, most: int = 10) -> tuple[pd.DataFrame, pd.DataFrame]:
    """The top risers and fallers of a `trend_table`, but for words that come mostly from one document."""
    spread = table[table["top_document_share"] <= ONE_DOCUMENT]
    return spread[spread["verdict"] == "rise"].head(most), spread[spread["verdict"] == "fall"].head(most)


def group_differences(by_group: pd.DataFrame) -> pd.DataFrame:
    """Welch's test of equal slopes, over the groups in which a word is frequent enough to have one."""
    usable = (by_group["count"] >= FEWEST_IN_GROUP) & (by_group["slope_se"] > 0)
    rows = by_group[usable & ~by_group["status"].str.contains(SEPARATED)]
    rows = rows[rows.duplicated("token", keep=False)].sort_values(["token", "slope"])
    word, tokens = pd.factorize(rows["token"])
    slope, weight = rows["slope"].to_numpy(), rows["slope_se"].to_numpy() ** -2.0
    k, share = np.bincount(word), weight / np.bincount(word, weight)[word]
    between = np.bincount(word, weight * (slope - np.bincount(word, share * slope)[word]) ** 2) / (k - 1)
    doubt = np.bincount(word, (1 - share) ** 2 / rows["slope_df"].to_numpy()) / (k**2 - 1)
    p = fdtrc(k - 1, 1 / (3 * doubt), between / (1 + 2 * (k - 2) * doubt))
    columns = {"token": tokens, "groups": k, "p": p, "q": benjamini_hochberg(p)}
    for name, row in (("lowest", k.cumsum() - k), ("highest", k.cumsum() - 1)):
        columns |= {f"{name}_group": rows["group"].array[row], f"{name}_slope": slope[row]}
    return pd.DataFrame(columns).sort_values("p", kind="stable", ignore_index=True)


def arrivals(
    table: pd.DataFrame, design: Design, counts: Callable[[list[str]], sparse.csc_array]
) -> tuple[pd.DataFrame, pd.DataFrame]:
    """New and vanished words: absent from so much of the start, or the end, that chance hardly explains it.

    The chance is that of all the word's documents missing that share of the tokens. It must be under 0.001
    for the whole table together. The least likely come first. `counts` gives documents x the words it is asked
    for, so that the copies of a text can count as one document.
    """
    seen, labels = table[table["count"] > 0], pd.Index(design.documents.periods.label)
    share, distinct = design.tokens / design.tokens.sum(), design.says_something_new
    least = np.log(max(1, len(table)) / ABSENCE_LEVEL)

    def absent(column: str, since: np.ndarray, time: np.ndarray) -> pd.DataFrame:
        period = labels.get_indexer(seen[column])
        surprise = -seen["documents"] * np.log(since[period])
        rows = seen.assign(surprise=surprise, per_million_while_used=seen["per_million"] / since[period])
        rows = rows[(surprise > least) & (time[period] >= LEAST_ABSENCE)]
        if len(rows) and not distinct.all():
            texts = distinct.astype(int) @ (counts(rows["token"].tolist()) > 0)
            rows = rows.assign(surprise=rows["surprise"] * texts / rows["documents"])
        rows = rows[rows["surprise"] > least].sort_values("surprise", ascending=False, kind="stable")
        return rows[["token", column, "count", "documents", "per_million_while_used"]].reset_index(drop=True)

    new = absent("first_period", share[::-1].cumsum()[::-1], design.time)
    return new, absent("last_period", share.cumsum(), 1 - design.time)
