"""Comparing an archived table with its recomputation."""

from pathlib import Path

import numpy as np
import pandas as pd

from wordtide.phrasing import listing, plural

RELATIVE, ABSOLUTE = 1e-6, 1e-12
LARGEST_COUNT = 1e14  # any greater number is whole only for want of digits
CELLS_NAMED = 3


def differences(archived: Path, recomputed: Path) -> list[str]:
    """Whole numbers and text must be equal, and other numbers within the tolerances."""
    old, new = _read(archived), _read(recomputed)
    lost = old.columns.difference(new.columns)
    found = [f"the columns {listing(lost)} were not recomputed"] if len(lost) else []
    if len(old) != len(new):
        return [*found, f"{plural(len(old), 'row')} archived, {len(new):,} recomputed"]
    if "hit" in old and "hit" in new:
        old, new = (frame.sort_values("hit", ignore_index=True) for frame in (old, new))
    elif (key := _key(old, new)) is not None:
        new = new.set_index(key, drop=False).loc[old[key]].reset_index(drop=True)
    for column in old.columns.intersection(new.columns):
        rows = np.flatnonzero(~_agree(old[column], new[column]))
        cells = [
            f"row {row + 2} ({old.iat[row, 0]}) was {old[column][row]}, is {new[column][row]}"
            for row in rows[:CELLS_NAMED]
        ]
        if cells:
            found.append(f"{column} differs in {plural(len(rows), 'row')}: {'; '.join(cells)}")
    return found


def _read(path: Path) -> pd.DataFrame:
    if path.suffix == ".parquet":
        return pd.read_parquet(path)
    return pd.read_csv(path, dtype="str", keep_default_na=False)


def _key(old: pd.DataFrame, new: pd.DataFrame) -> str | None:
    """The first column, if it names each row. A last digit may reorder a ranked table."""
    key = old.columns[0]
    return key if key in new and old[key].is_unique and set(old[key]) == set(new[key]) else None


def _agree(old: pd.Series, new: pd.Series) -> np.ndarray:
    old, new = old.astype(object), new.astype(object)
    same = ((old == new) | (old.isna() & new.isna())).to_numpy(bool, copy=True)
    a, b = (pd.to_numeric(cells[~same], errors="coerce").to_numpy(float) for cells in (old, new))
    fractional = (a != np.round(a)) | (b != np.round(b)) | (np.abs(a) > LARGEST_COUNT)
    same[~same] = fractional & np.isclose(a, b, RELATIVE, ABSOLUTE)
    return same
