"""What of the user's own values may pass into an archive: only the columns in use, and no run of text."""

import csv
import json
import re
from collections.abc import Callable, Iterable
from fnmatch import fnmatchcase
from pathlib import Path
from typing import Any

import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.parquet as pq

from wordtide import layout
from wordtide.config.declarations import Screened, Task
from wordtide.config.study import Config
from wordtide.corpus.counts.documents import METADATA
from wordtide.corpus.describing.prose import bare_reason, is_too_long, stand_in, words_in
from wordtide.files import arrow
from wordtide.files.names import fold
from wordtide.files.output import atomic, fingerprint, write_csv
from wordtide.files.values import shared

ATTRS = b"PANDAS_ATTRS"
QUOTED = re.compile("(?<=“)[^“”]+(?=”)")


def is_declared_free(task: Task, name: str) -> bool:
    """Whether the task declares this file of its own free of text. A wildcard does not reach private files."""
    return any(
        fnmatchcase(name, pattern) and name.startswith(layout.PRIVATE) == pattern.startswith(layout.PRIVATE)
        for pattern in task.free_of_text
    )


def screening_of(task: Task, name: str) -> Screened | None:
    """How this file of the task's is to be screened, if it declares that."""
    return next((rule for rule in task.screened if fnmatchcase(name, rule.pattern)), None)


def each_text(value: Any, change: Callable[[str], str]) -> Any:
    """A JSON value with every string in it changed, keys aside."""
    if isinstance(value, dict):
        return {key: each_text(inner, change) for key, inner in value.items()}
    if isinstance(value, list | tuple):
        return [each_text(inner, change) for inner in value]
    return change(value) if isinstance(value, str) else value


class Screen:
    """Screens the values of one study.

    `with_text` says that its text may be shared. `groups` are the columns of metadata that it uses unasked.
    """

    def __init__(self, config: Config, with_text: bool, groups: Iterable[str]) -> None:
        self.with_text = with_text
        self.stand_ins: dict[str, str] = {}  # of the values that have been replaced so far
        self.withheld: dict[str, str] = {}  # numbers for the matches that have been replaced so far
        self._grouping = set(groups)
        # What the config spells out must stay, or its settings would no longer select it.
        self._typed: dict[str, str] = {}
        keys_and_values = json.loads(json.dumps(config.model_dump(mode="json")), object_pairs_hook=list)
        each_text(keys_and_values, lambda text: self._typed.setdefault(shared(text), text))
        self._typed_words = [set(words_in(text)) for text in self._typed]
        self._named = set(map(fold, config.columns()))

    def uses(self, column: str) -> bool:
        """Whether the study uses this column of metadata, or of coded hits."""
        names = {column, column.removeprefix(METADATA)}
        return bool(self._named.intersection(map(fold, names)) or self._grouping & names)

    def value(self, cell: str) -> str:
        """The cell, or a stand-in if it is a run of text that may not be shared."""
        return cell if self.with_text else self.private_value(cell)

    def private_value(self, cell: str) -> str:
        """As `value`, for what stays private even where the text is shared."""
        new = stand_in(cell)
        if new == cell or shared(cell) in self._typed:
            return cell
        return self.stand_ins.setdefault(cell, new)

    def message(self, text: str) -> str:
        """A sentence of wordtide's, with stand-ins for the values that it names or quotes."""
        for cell in sorted((cell for cell in self.stand_ins if cell in text), key=len, reverse=True):
            text = text.replace(cell, self.stand_ins[cell])
        return QUOTED.sub(lambda quote: self.value(quote[0]), text)

    def finds_replaced(self, table: Path) -> bool:
        """Whether a CSV file has a value for which the archive has a stand-in."""
        with table.open(encoding="utf-8-sig", newline="") as file:
            cells = " ".join({cell for row in csv.reader(file) for cell in row if is_too_long(cell)})
        return any(value in cells for value in self.stand_ins)

    def rewrite(self, output: Path, name: str, rule: Screened) -> bool:
        """Replaces a result table, CSV or Parquet, with what an archive may hold of it.

        Says whether any match was withheld.
        """
        is_csv = name.endswith(".csv")
        table = arrow.load_table(output / layout.exact(name)) if is_csv else pq.read_table(output / name)
        own = {*rule.columns, *(rule.text if self.with_text else ())}
        table = table.select([column for column in table.column_names if column in own or self.uses(column)])
        has_withheld = False
        for at, column in enumerate(table.column_names):
            if "string" in str(table[column].type) and not (self.with_text and column in rule.text):
                change: Callable[[str], str] = self.private_value if rule.left_out else self.value
                change = bare_reason if rule.left_out and column == "reason" else change
                if column in rule.matches and not self.with_text:
                    has_withheld |= self._withhold(table[column], rule.spaced)
                    change = self._match
                table = table.set_column(at, column, _changed(table[column], change))
        if rule.sorted_by and not self.with_text:
            table = table.sort_by([(column, "ascending") for column in rule.sorted_by])
        table = table.replace_schema_metadata(self._pandas_notes(table))
        with atomic(output / name) as scratch:
            write_csv(scratch, table) if is_csv else pq.write_table(table, scratch)
        if is_csv:
            with atomic(output / layout.exact(name)) as scratch:
                arrow.save_table(scratch, table)
        return has_withheld

    def _withhold(self, matches: pa.ChunkedArray, spaced: bool) -> bool:
        """Numbers those of several words that no setting spells out, and says whether there are any.

        Unlike a stand-in, a number cannot be guessed a word at a time from an overlapping match.
        """
        distinct = pc.unique(matches).drop_null().to_pylist()
        words = {match: words_in(match) for match in distinct if " " in match or not spaced}
        withheld = [
            match
            for match, own in words.items()
            if len(own) > 1 and not any(typed.issuperset(own) for typed in self._typed_words)
        ]
        for match in sorted(withheld, key=fingerprint):
            self.withheld.setdefault(match, f"withheld-{len(self.withheld) + 1}")
        return bool(withheld)

    def _match(self, cell: str) -> str:
        return self.withheld.get(cell) or self.value(cell)

    def _pandas_notes(self, table: pa.Table) -> dict[bytes, str]:
        """Beside a table, pandas describes every column that it had, and keeps `attrs`: the columns' levels."""
        attrs = json.loads((table.schema.metadata or {}).get(ATTRS, "{}"))
        for column, levels in attrs.items():
            attrs[column] = each_text(levels, self.value)
            if attrs[column] != levels:
                # In order, as they are where the stand-ins come from an archived input.
                attrs[column].sort(key=lambda level: (not level, level))
        return {ATTRS: json.dumps(attrs)} if attrs else {}


def _changed(cells: pa.ChunkedArray, change: Callable[[str], str]) -> pa.ChunkedArray:
    """Each distinct value is changed once."""
    plain = cells.cast(pa.large_string())
    old = pc.unique(plain).drop_null()
    new = pa.array(map(change, old.to_pylist()), old.type)
    return new.take(pc.index_in(plain, old))
