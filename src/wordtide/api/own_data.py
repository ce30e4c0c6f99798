"""The statistics of a study, on one's own arrays and DataFrames.

Each function imports its own analysis, since all four together take seconds to load.
"""

import warnings
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike
from scipy import sparse

from wordtide.config.corpus import TimeSettings
from wordtide.config.load import checked
from wordtide.corpus.choices.observations import from_table
from wordtide.corpus.dating.strays import stray_years
from wordtide.corpus.describing.groups import for_statistics
from wordtide.corpus.model import Documents, Periods
from wordtide.corpus.repeats.copies import originals_by_counts
from wordtide.errors import UserError
from wordtide.phrasing import listing
from wordtide.section import Finding, Section

KEEP_STRAYS = TimeSettings(keep_strays=True)  # there is no config to settle them in, so they get a caution


def fit_trends(
    counts: pd.DataFrame | np.ndarray | sparse.sparray,
    years: ArrayLike,
    *,
    tokens: ArrayLike | None = None,
    words: Sequence[str] | None = None,
    cluster: ArrayLike | None = None,
    adjust: ArrayLike | None = None,
    seed: int = 0,
) -> pd.DataFrame:
    """The trends table, from counts with a row for each document and a column for each word.

    `years`, `tokens` (by default, each row's sum), `cluster` and `adjust` have a value for each document.
    Equal rows with a dozen words or more are copies, and one source in the tests.
    """
    from wordtide.stats.scan.design import Design, reference_words
    from wordtide.stats.scan.scanner import scan
    from wordtide.stats.scan.table import trend_table

    if np.ndim(counts) != 2:
        raise UserError("counts needs a row for each document and a column for each word.")
    matrix = sparse.csc_array(counts.to_numpy(float) if isinstance(counts, pd.DataFrame) else counts)
    names = [
        str(word) for word in (getattr(counts, "columns", range(matrix.shape[1])) if words is None else words)
    ]
    if len(names) != matrix.shape[1] or len(set(names)) < len(names):
        raise UserError("words needs a different name for each column of counts.")
    if not ((matrix.data >= 0) & (matrix.data % 1 == 0)).all():
        raise UserError("counts must be whole numbers, none negative or missing. Give counts, not rates.")
    given = {"years": years, "tokens": tokens, "cluster": cluster, "adjust": adjust}
    columns = {name: np.asarray(values) for name, values in given.items() if values is not None}
    for name, values in columns.items():
        if values.shape != matrix.shape[:1]:
            raise UserError(f"{name} needs one value for each of the {matrix.shape[0]} rows of counts.")
    dates, sizes = (
        pd.to_numeric(columns.pop("years"), errors="coerce"),
        columns.pop("tokens", matrix.sum(axis=1)),
    )
    if not np.isfinite(dates).all() or not (sizes >= np.maximum(matrix.max(axis=1).toarray(), 1)).all():
        raise UserError(
            "Every document needs a year, and at least one token, and no fewer tokens than any count."
        )

    if (stray := stray_years(dates)).any():
        odd = listing(f"{year:g}" for year in np.unique(dates[stray]))
        warnings.warn(f"Some years lie far from the rest, and will distort every trend: {odd}.", stacklevel=2)

    time, period = np.unique(dates.astype(float), return_inverse=True)
    ordinal = np.round((time - time[0]) / np.diff(time).min(initial=np.inf)).astype(np.int64)
    labels = [f"{year:.12g}" for year in time]
    metadata = {name: pd.Series(values, dtype="str").fillna("").tolist() for name, values in columns.items()}
    ids = [str(row) for row in getattr(counts, "index", range(len(period)))]
    periods = Periods(labels, time, ordinal)
    documents = Documents(
        ids, [labels[at] for at in period], period, sizes.astype(np.int64), metadata, periods
    )
    design = Design.of(
        for_statistics(documents, metadata),
        cluster="cluster" if cluster is not None else None,
        adjust=["adjust"] * (adjust is not None),
        seed=seed,
        reference=matrix[:, reference_words(matrix.sum(axis=0))],
        originals=originals_by_counts(documents, matrix),
    )
    return trend_table(scan(names, matrix.astype(np.int64), design)["trends"])


def fit_variants(table: pd.DataFrame, *, name: str = "table", **settings: Any) -> Section:
    """A variant set, with the settings that a `table` takes under `variants`."""
    from wordtide.analyses.variants.section import variant_section

    with _as_file(table) as path:
        variant = checked({"variants": {name: {"table": path, **settings}}}, "fit_variants").variants[name]
        observations, notes = from_table(variant, KEEP_STRAYS)
    section = variant_section(name, observations, variant)
    section.findings += [Finding("caution", note) for note in notes]
    return section


def fit_grammar(table: pd.DataFrame, *, name: str = "table", seed: int = 0, **settings: Any) -> Section:
    """A grammar, with the settings that a `table` takes under `grammars`."""
    from wordtide.analyses.grammars.section import grammar_section

    with _as_file(table) as path:
        grammar = checked({"grammars": {name: {"table": path, **settings}}}, "fit_grammar").grammars[name]
        return grammar_section(name, grammar, seed, time=KEEP_STRAYS)


def fit_model(table: pd.DataFrame, formula: str, *, name: str = "table", **settings: Any) -> Section:
    """A logistic regression, with the settings that a `table` takes under `models`."""
    from wordtide.analyses.models.section import model_section

    with _as_file(table) as path:
        entry = {"table": path, "formula": formula, **settings}
        model = checked({"models": {name: entry}}, "fit_model").models[name]
        return model_section(name, model, time=KEEP_STRAYS)


@contextmanager
def _as_file(table: pd.DataFrame) -> Iterator[str]:
    """A DataFrame goes the way of a user's file, and so meets the same checks."""
    if not isinstance(table, pd.DataFrame):
        raise UserError("The table must be a DataFrame. Read a file first, as with pandas.read_csv.")
    with TemporaryDirectory() as folder:
        path = str(Path(folder, "table.csv"))
        table.to_csv(path, index=False, encoding="utf-8-sig")
        try:
            yield path
        except UserError as error:
            raise UserError(str(error).replace(path, "the DataFrame")) from None
