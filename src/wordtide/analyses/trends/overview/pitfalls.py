"""What in a corpus may mislead: thin periods, periods full of once-seen words, and a change of script."""

import numpy as np
import pandas as pd
from scipy import sparse

from wordtide.corpus.model import Documents
from wordtide.phrasing import date_range, listing, percent, plural
from wordtide.section import Finding, ResultTable, Section
from wordtide.stats.scan.spans import period_dates

THIN = 0.1  # of the median period's tokens
# A period's share of once-seen words must be this many times the median, which topics alone seldom make it, and
# this many deviations above it, which chance gives one period in 30,000.
ODD_TIMES, ODD_DEVIATIONS = 2.0, 4.0
# Shares of tokens. Simplified text has a few traditional characters, and traditional text has them in about half.
SIMPLIFIED, TRADITIONAL = 0.02, 0.15


def is_thin(tokens: np.ndarray) -> np.ndarray:
    """Whether each period has too little text for steady rates."""
    return tokens < THIN * np.median(tokens)


def add_pitfalls(
    section: Section, documents: Documents, by_period: sparse.csc_array, vocabulary: list[str]
) -> None:
    """Adds the checks on each period, from periods x the whole vocabulary."""
    dates = np.array(list(map(date_range, *period_dates(documents))))
    tokens = np.bincount(documents.period, documents.tokens)
    once_seen = by_period @ (by_period.sum(axis=0) == 1).astype(float)
    periods = pd.DataFrame(
        {
            "period": documents.periods.label,
            "documents": np.bincount(documents.period),
            "tokens": tokens.astype(np.int64),
            "once_seen_share": once_seen / tokens,
            "thin": is_thin(tokens),
            "many_once_seen": _stands_out(once_seen, tokens) & ~is_thin(tokens),
        }
    )
    note = "once_seen_share is the share of a period's tokens that occur nowhere else in the corpus."
    section.tables.append(ResultTable("period_checks", "Checks on each period", periods, note))
    if len(thin := periods[periods["thin"]]):
        text = (
            f"{plural(len(thin), 'period has', 'periods have')} under a tenth of the usual text: "
            f"{listing(dates[thin.index])}. Rates there are unsteady. The trend test allows for that, but the "
            "textbook (ols) figures do not."
        )
        section.findings.append(Finding("caution", text))
    if len(odd := periods[periods["many_once_seen"]]):
        shares = listing(f"{dates[row.Index]} ({percent(row.once_seen_share)})" for row in odd.itertuples())
        text = (
            f"Words seen only once are unusually common in {shares}, against "
            f"{percent(periods['once_seen_share'].median())} in a typical period. Look at those texts for bad "
            "OCR, another spelling or another language, which lower the rate of every ordinary word."
        )
        section.findings.append(Finding("caution", text))
    traditional = by_period @ np.fromiter(map(_is_traditional, vocabulary), float) / tokens
    if traditional.min() < SIMPLIFIED and traditional.max() > TRADITIONAL:
        text = (
            f"Text of {listing(dates[traditional > TRADITIONAL])} is in traditional Chinese characters, and other text "
            "in simplified ones. A word's two writings are counted apart, which passes for change. Convert the "
            "texts to one script."
        )
        section.findings.append(Finding("caution", text, gravity=2))


def _is_traditional(word: str) -> bool:
    """Whether a word is in ideographs that Big5 has, and not all in the simplified set of GB 2312."""
    return (
        word >= "\u4e00"
        and b"?" in word.encode("gb2312", "replace")
        and b"?" not in word.encode("big5", "replace")
    )


def _stands_out(counts: np.ndarray, tokens: np.ndarray) -> np.ndarray:
    """Well above the median period, by the spread among periods and by the chance of counting alike."""
    roots = np.sqrt(counts / tokens)
    typical = np.median(roots)
    spread = np.maximum(1.4826 * np.median(np.abs(roots - typical)), 0.5 / np.sqrt(tokens))
    return (roots - typical > ODD_DEVIATIONS * spread) & (roots**2 > ODD_TIMES * typical**2)
