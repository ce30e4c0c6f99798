"""Tables without their running text, for archives of corpora that may not be shared."""

import csv
import io
from pathlib import Path

import pyarrow as pa
import pyarrow.parquet as pq

from wordtide.config.study import Config
from wordtide.corpus.counts.documents import METADATA
from wordtide.corpus.describing.prose import bare_reasons, is_prose
from wordtide.files import arrow
from wordtide.files.output import write_csv
from wordtide.files.tables import Table

FIXED_COLUMNS = {
    "id",
    "date",
    "period",
    "form",
    "context",
    "item",
    "cluster",
    "stratum",
    "set_context",
    "set_item",
    "set_form",
    "reason",
}
CONTEXT_COLUMNS = {"left", "right"}


def is_hits(table: Table) -> bool:
    names = {name.lower() for name in table.names}
    return "hit" in names or {"left", "match", "right"} <= names


class Textless:
    """Drops hits' contexts, and metadata such as titles and abstracts that no setting names."""

    def __init__(self, config: Config) -> None:
        self._named = {column.casefold() for column in config.columns()}

    def result_csv(self, exact: Path) -> bytes:
        table = arrow.load_table(exact)
        if "hit" in table.column_names:
            # In the order of the text, the hits of a wide query would spell it out.
            table = table.sort_by([("id", "ascending"), ("hit", "ascending")])
        if table.column_names == ["id", "reason"]:
            table = bare_reasons(table)
        sink = io.BytesIO()
        write_csv(sink, self._pruned(table))
        return sink.getvalue()

    def result_parquet(self, path: Path) -> bytes:
        sink = io.BytesIO()
        pq.write_table(self._pruned(pq.read_table(path)), sink)
        return sink.getvalue()

    def input_table(self, table: Table, keep: str | None = None) -> bytes | None:
        """A metadata table or a copy of hits as CSV, or None where the file may go as it is."""
        is_coded = is_hits(table)
        columns = {name: table.text(name) for name in table.names}
        kept = {
            name: cells
            for name, cells in columns.items()
            if name == keep or not self._is_text(name, cells, is_coded)
        }
        if len(kept) == len(columns) and not is_coded:
            return None
        rows = list(zip(*kept.values(), strict=True))
        text = io.StringIO()
        csv.writer(text, lineterminator="\n").writerows([list(kept), *(sorted(rows) if is_coded else rows)])
        return text.getvalue().encode()

    def _pruned(self, table: pa.Table) -> pa.Table:
        textual = [field.name for field in table.schema if "string" in str(field.type)]
        of_hits = "hit" in table.column_names
        return table.drop_columns(
            [name for name in textual if self._is_text(name, table[name].to_pylist(), of_hits)]
        )

    def _is_text(self, name: str, cells: list[str], of_hits: bool) -> bool:
        name = name.removeprefix(METADATA).casefold()
        if of_hits and name in CONTEXT_COLUMNS:
            return True
        if name in FIXED_COLUMNS or name in self._named:
            return False
        return is_prose(cells)
