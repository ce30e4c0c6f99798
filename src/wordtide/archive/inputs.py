"""The files that a config names, written anew with only what the study reads of them."""

import csv
import io
import re
from collections.abc import Iterator, Mapping, Sequence
from functools import reduce
from importlib import import_module
from operator import getitem
from pathlib import Path
from typing import Any

from wordtide import layout
from wordtide.archive.screen import Screen
from wordtide.config.base import Settings
from wordtide.config.declarations import analyses
from wordtide.config.study import Config
from wordtide.corpus.counts.documents import load_documents
from wordtide.corpus.dating.columns import columns_of_dates, date_columns
from wordtide.corpus.describing import metadata
from wordtide.corpus.describing.prose import ABSOLUTE_PATH
from wordtide.corpus.model import DOCUMENT_ID
from wordtide.files.names import fold
from wordtide.files.output import read_json, safe_name
from wordtide.files.tables import Table, read_table, read_word_list


def rewritten_inputs(
    config: Config, screen: Screen, settings: dict[str, Any]
) -> Iterator[tuple[list[str], str, bytes]]:
    """For each setting that names files: their paths, and the name and content of the archive's file.

    The name comes from the setting, not the file. `settings`, the config as a dict, is changed to use it.
    """
    for keys, group in config.groups().items():
        if not group.files():
            continue
        section, entry = keys[0], reduce(getitem, keys, settings)
        named = {key: [value] for key, value in entry.items() if value in group.files()}
        if group is config.corpus and group.metadata:  # perhaps several tables, which become one
            named["metadata"] = group.metadata_files()
        for key, paths in named.items():
            path = paths[0]
            if section in analyses():
                ending, content = "csv", _as_csv(_needed(config, section, group, path), screen)
            else:
                ending, content = _core_input(config, screen, key, path)
            entry[key] = "/".join(["inputs", *map(safe_name, keys), f"{key}.{ending}"])
            yield paths, entry[key], content


def needed_columns(columns: Mapping[str, Sequence[str]], screen: Screen) -> list[str]:
    """Those of a corpus's columns that name, date or group its documents."""
    own = [DOCUMENT_ID, *date_columns(columns), *columns_of_dates(columns)]
    parts = ("month", "day")  # which complete a bare year
    return [name for name in columns if name in own or fold(name) in parts or screen.uses(name)]


def _needed(config: Config, analysis: str, settings: Settings, path: str) -> Table:
    if module := analyses()[analysis].needed:
        return import_module(module).needed_table(config, settings, path)
    return read_table(path).only(settings.named_columns())


def _core_input(config: Config, screen: Screen, key: str, path: str) -> tuple[str, bytes]:
    """An extension and a content. Lists are sorted, since one made from a text may follow its order."""
    if key == "metadata":
        return "csv", _as_csv(_metadata(config, screen), screen)
    if key == "spellings":
        table = read_table(path, ["variant", "standard"]).only(["variant", "standard"])
        first = {row: at for at, row in enumerate(zip(*table.columns, strict=True))}
        return "csv", _as_csv(table.take([first[row] for row in sorted(first)]), screen)
    if key == "totals":
        entries = re.findall(r"\d+(?:[,\t]\d+){3}", Path(path).read_text("latin-1").replace("\0", ""))
    else:
        entries = sorted(set(map(screen.private_value, read_word_list(path))))
    return "txt", "".join(f"{entry}\n" for entry in entries).encode()


def _metadata(config: Config, screen: Screen) -> Table:
    """Beside the corpus, only its documents' rows. Without it, every row, so that a copy of it is read alike."""
    corpus, output = config.corpus, Path(config.output)
    assert corpus and corpus.metadata
    documents = load_documents(output / layout.CATALOGUE)
    skipped = [id for id, _ in read_json(output / layout.CATALOGUE_SKIPPED)]
    table, keys, ids, rows = metadata.matched(corpus, list(documents.id), documents.metadata, skipped)
    names = table.text(keys[0])
    for id, row in zip(ids, rows, strict=True):
        if row != metadata.NO_ROW and ABSOLUTE_PATH.match(names[row]) and not corpus.join:
            names[row] = id
    table = table.only([*keys, *needed_columns(dict(zip(table.names, table.columns, strict=True)), screen)])
    return (
        table.take(sorted(set(rows[: len(documents.id)]) - {metadata.NO_ROW})) if screen.with_text else table
    )


def _as_csv(table: Table, screen: Screen) -> bytes:
    """Semicolons stay, since they bear on whether 1.500 is a whole number."""
    text = io.StringIO()
    writer = csv.writer(text, delimiter=";" if table.separator == ";" else ",", lineterminator="\n")
    writer.writerow(table.names)
    for line in zip(*table.columns, strict=True):
        writer.writerow(map(screen.value, line))
    return text.getvalue().encode(errors="replace")
