"""Comparing an archived table with its recomputation."""

from pathlib import Path

import numpy as np
import pandas as pd

from wordtide.phrasing import listing, plural

# Wide enough for another machine's rounding, and far below any printed digit.
RELATIVE, ABSOLUTE = 1e-6, 1e-12
LARGEST_COUNT = 1e14  # any greater number is whole only for want of digits
CELLS_NAMED = 3  # for each difference, which then fits a line


def read_result(path: Path) -> pd.DataFrame:
    """A result table. A CSV's cells stay as they are written."""
    if path.suffix == ".parquet":
        return pd.read_parquet(path)
    return pd.read_csv(path, dtype="str", keep_default_na=False)


def differences(old: pd.DataFrame, new: pd.DataFrame, any_order: bool = False) -> list[str]:
    """How the tables differ. Whole numbers and text must be equal, and other numbers within the tolerances.

    Columns that only `new` has are passed over.
    """
    lost, columns = old.columns.difference(new.columns), list(old.columns.intersection(new.columns))
    found = [f"the columns {listing(lost)} were not recomputed"] if len(lost) else []
    key = old.columns[0]
    # Where the first column names each row, rows go by that: a last digit may reorder a ranked table.
    if key in new and old[key].is_unique and new[key].is_unique and old[key].isin(new[key]).any():
        for one, other, what in ((old, new, "archived"), (new, old, "recomputed")):
            if len(alone := one[key][~one[key].isin(other[key])]):
                found.append(
                    f"{plural(len(alone), 'row')} only {what}: {listing(map(str, alone), CELLS_NAMED)}"
                )
        old = old[old[key].isin(new[key])]
        new = new.set_index(key, drop=False).loc[old[key]]
    elif len(old) != len(new):
        return [*found, f"{plural(len(old), 'row')} archived, {len(new):,} recomputed"]
    elif any_order:
        old, new = (frame.sort_values(columns[1:] + columns[:1]) for frame in (old, new))
    new = new.set_axis(old.index)
    for column in columns:
        rows = old.index[~_agree(old[column], new[column])]
        cells = [
            f"row {row + 2} ({old[key][row]}) was {old[column][row]}, is {new[column][row]}"
            for row in rows[:CELLS_NAMED]
        ]
        if cells:
            found.append(f"{column} differs in {plural(len(rows), 'row')}: {'; '.join(cells)}")
    return found


def _agree(old: pd.Series, new: pd.Series) -> np.ndarray:
    old, new = old.astype(object), new.astype(object)
    same = ((old == new) | (old.isna() & new.isna())).to_numpy(bool, copy=True)
    a, b = (pd.to_numeric(cells[~same], errors="coerce").to_numpy(float) for cells in (old, new))
    fractional = (a != np.round(a)) | (b != np.round(b)) | (np.abs(a) > LARGEST_COUNT)
    same[~same] = fractional & np.isclose(a, b, RELATIVE, ABSOLUTE)
    return same
