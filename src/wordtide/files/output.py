"""Writing results: whole files or none, and users' text kept as text."""

from __future__ import annotations

import hashlib
import json
import os
import re
from collections import Counter
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import IO, TYPE_CHECKING, Any

if TYPE_CHECKING:
    import pandas as pd
    import pyarrow as pa

FORMULA = r"^(\s*[=+\-@]|[\t\r])"
FORMULA_STARTS = set(b" \t\n\f\r=+-@")  # a column with none of these needs no closer look
SIGNED_NUMBER = r"^[+-][0-9]*\.?[0-9]+$"
UNSAFE_IN_NAME = re.compile(r'[\x00-\x1f/\\:*?"<>|{}$`]|^[.\s-]+|[.\s]+$')
QUICK = "xxh3:"
LONGEST_NAME = 60  # letters, which at four bytes each fit the usual limit of 255


@contextmanager
def atomic(path: Path) -> Iterator[Path]:
    """A scratch path that becomes `path` only if the block ends well."""
    path.parent.mkdir(parents=True, exist_ok=True)
    scratch = path.with_name(f".{path.name}.{os.getpid()}.part")
    try:
        yield scratch
        scratch.replace(path)
    finally:
        scratch.unlink(missing_ok=True)


def write_json(path: Path, value: Any, indent: int | None = None) -> None:
    """Writes a value, which may hold numpy's numbers, whole or not at all."""
    text = json.dumps(
        value, indent=indent, ensure_ascii=not indent, default=lambda numpy_scalar: numpy_scalar.item()
    )
    with atomic(path) as scratch:
        scratch.write_bytes(text.encode(errors="replace"))


def read_json(path: Path) -> Any:
    """The value in a JSON file."""
    return json.loads(path.read_bytes())


def sha256(path: str | Path) -> str:
    """A file's checksum, in hexadecimal."""
    with open(path, "rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()


def quick_checksum(path: str | Path) -> str:
    """Several times as quick, for a file whose checksum is never published. It names its kind."""
    import xxhash

    with open(path, "rb") as file:
        return QUICK + hashlib.file_digest(file, xxhash.xxh3_128).hexdigest()  # type: ignore[arg-type]


def fingerprint(*values: Any) -> str:
    """A short name for JSON values. The order of keys counts, as it does in a list of forms."""
    return hashlib.sha256(json.dumps(values).encode()).hexdigest()[:20]


def safe_name(name: str) -> str:
    """A user's name as one part of a path. A name that has to change gains a hash, to stay unique."""
    safe = UNSAFE_IN_NAME.sub("_", name[:LONGEST_NAME])
    return name if safe == name and name else f"{safe}-{fingerprint(name)[:6]}"


def safe_names(names: list[str]) -> list[str]:
    """Also distinct on a file system that ignores letter case."""
    alike = Counter(name.casefold() for name in names)
    return [
        safe_name(name) + (f"-{fingerprint(name)[:6]}" if alike[name.casefold()] > 1 else "")
        for name in names
    ]


def as_arrow(frame: pd.DataFrame) -> pa.Table:
    """A DataFrame as an Arrow table, without its index. A column of objects becomes text."""
    import pyarrow as pa

    if mixed := [name for name, dtype in frame.dtypes.items() if dtype.kind == "O" and dtype != "str"]:
        frame = frame.astype(dict.fromkeys(mixed, "str"))
    return pa.Table.from_pandas(frame, preserve_index=False, nthreads=1)


def as_spreadsheet_text(cell: str) -> str:
    """With a leading apostrophe, if it would run as a formula."""
    return cell if re.match(SIGNED_NUMBER, cell) else re.sub(FORMULA, r"'\1", cell)


def write_csv(path: Path | IO[bytes], table: pa.Table, header: bool = True) -> None:
    """A CSV for spreadsheets: a text cell that would run as a formula gains a leading apostrophe."""
    import numpy as np
    import pyarrow as pa
    import pyarrow.compute as pc
    import pyarrow.csv

    from wordtide.files.cells import first_bytes, loaded

    def defused(cells: pa.ChunkedArray) -> pa.ChunkedArray:
        if not (pa.types.is_string(cells.type) or pa.types.is_large_string(cells.type)):
            return cells
        if not FORMULA_STARTS.intersection(np.flatnonzero(np.bincount(first_bytes(loaded(cells)))).tolist()):
            return cells
        escaped = pc.replace_substring_regex(cells, FORMULA, r"'\1", max_replacements=1)
        return pc.if_else(pc.match_substring_regex(cells, SIGNED_NUMBER), cells, escaped)

    names = [re.sub(FORMULA, r"'\1", name) for name in table.column_names]
    plain_header = not re.search(r'[",\r\n]', "".join(names))
    options = pyarrow.csv.WriteOptions(
        include_header=header, quoting_header="none" if plain_header else "needed"
    )
    pyarrow.csv.write_csv(
        pa.Table.from_arrays([defused(c) for c in table.columns], names=names), path, options
    )
