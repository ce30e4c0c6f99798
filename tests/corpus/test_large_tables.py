"""A table read in stretches and parts gives what it gives when read a row at a time, in one go."""

import datetime
import io
import json

import pyarrow as pa
import pyarrow.parquet as pq
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from wordtide.corpus.finding.archives import Entry
from wordtide.corpus.model import Skipped
from wordtide.corpus.read import ReadOptions
from wordtide.corpus.readers import table
from wordtide.corpus.readers.records.json_rows import json_rows
from wordtide.corpus.readers.records.rows import documents, named_parts, under_header
from wordtide.corpus.streams import batches
from wordtide.files import lines, stretches
from wordtide.files.delimited import Delimited
from wordtide.files.lines import open_lines
from wordtide.files.parquet import text_column
from wordtide.files.typed import as_text

OPTIONS = ReadOptions("table", text=["text"])
CELLS = [*["a b", '"a, b"', '"a\nb"', '"a ""b"""', " é ", "", '""', "NA"] * 4, '"a\r\nb"', '"\n1,2,3\n"']
ODD_CELLS = ['5" disk', '"open', '"a" b', ' "a,b"', "a,b", "\ufeffa", "\xa0a\x1f", "id", "# note"]
VALUES = ['"a b"', '" é\\n"', "null", '""'] * 6 + [
    "3",
    "2.50",
    "true",
    "[1, 2]",
    '{"x": 1}',
    '"\\udc00"',
    "oops",
]


def flattened(found):
    rows, skipped = [], []
    for item in found:
        if isinstance(item, Skipped):
            skipped.append(item)
            continue
        for at, text in enumerate(item.contents):
            cells = {name: column[at] for name, column in item.records.metadata.items() if column[at]}
            rows.append((item.records.id[at], text, cells))
    return rows, skipped


def in_stretches(name, data, size):
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(stretches, "FIRST_BYTES", size)
        patch.setattr(stretches, "STRETCH_BYTES", size)
        return flattened(table.read(Entry(name, len(data), lambda: io.BytesIO(data)), OPTIONS))


@settings(max_examples=150)
@given(
    rows=st.lists(st.lists(st.sampled_from(CELLS * 2 + ODD_CELLS), min_size=3, max_size=3), max_size=20),
    odd=st.sampled_from([[], [""], ["id", "year", "text"], ["", "", ""], ["x"]]),
    start=st.sampled_from(["", "A title\n\n", "sep=,\n"]),
    end=st.sampled_from(["\n", "\r\n", "\r"]),
    separator=st.sampled_from(",;\t"),
    encoding=st.sampled_from(["utf-8", "utf-8-sig", "utf-16"]),
    size=st.integers(1, 100),
)
def test_any_csv(rows, odd, start, end, separator, encoding, size):
    rows = [["id", "year", "text"], ["", "1900", "one"], *rows[:5], odd, *rows[5:]]
    data = (start + end.join(map(",".join, rows))).replace(",", separator).encode(encoding)
    whole = under_header(Delimited(open_lines(io.BytesIO(data), newline=""), ["text"]), ["text"])
    assert in_stretches("a.csv", data, size) == flattened(documents(whole, "a.csv", "a.csv", "", OPTIONS))


@given(
    records=st.lists(
        st.dictionaries(st.sampled_from(["text", "id", "n"]), st.sampled_from(VALUES)), max_size=8
    ),
    odd=st.sampled_from(
        ["", "7", '{"text": "a"} {"text": "b"}', '{"text": "a", "new": "b"}', '{"text":\n"a"}']
    ),
    size=st.integers(1, 100),
)
def test_any_json_lines(records, odd, size):
    later = ["{" + ", ".join(f'"{key}": {value}' for key, value in each.items()) + "}" for each in records]
    first = [json.dumps({"id": None, "n": "1", "text": "one two"})] * 2
    data = "\n".join([*first, *later[:4], odd, *later[4:]]).encode()
    whole = named_parts(json_rows(open_lines(io.BytesIO(data), newline=""), ["text"]))
    assert in_stretches("a.jsonl", data, size) == flattened(
        documents(whole, "a.jsonl", "a.jsonl", "", OPTIONS)
    )


@pytest.mark.parametrize("zone", [None, "UTC", "Europe/Paris"])
@pytest.mark.parametrize(
    "last", [None, datetime.datetime(987, 1, 2), datetime.datetime(2020, 1, 2, 3, 4, 5, 6)]
)
def test_typed_columns_are_written_as_their_cells_are(zone, last):
    times = [datetime.datetime(2020, 1, 2), datetime.datetime(1850, 3, 2, 12, 0, 7), last]
    for column in (
        pa.array(times, pa.timestamp("us", zone)),
        pa.array([time and time.date() for time in times]),
        *(pa.array([*cells, None]) for cells in ([-3, 2**62], [1.0, 2.5], [True], ["a", ""], [[1, 2]])),
        pa.array(["a", None, "a"]).dictionary_encode(),
    ):
        assert list(text_column(column)) == list(map(as_text, column.to_pylist()))


def write_posts(path):
    texts = [f'post {n} says\n"café", {"and more " * (n % 7)}' if n % 50 else "" for n in range(600)]
    rows = [{"year": 1900 + n // 60, "text": text} for n, text in enumerate(texts)]
    if path.suffix == ".parquet":
        pq.write_table(pa.Table.from_pylist(rows), path, 250, compression="none")
    elif path.suffix == ".jsonl":
        path.write_text("".join(json.dumps(row) + "\n" for row in rows))
    else:
        cells = ['{},"{}"\n'.format(row["year"], row["text"].replace('"', '""')) for row in rows]
        cells[400] = "1906,too,many\n"
        data = "".join(["year,text\n", *cells]).encode()
        path.write_bytes(data.replace(b"post 501 ", b"post \xe9") if path.stem == "damaged" else data)


@pytest.mark.parametrize("name", ["posts.csv", "damaged.csv", "posts.jsonl", "posts.parquet"])
def test_a_table_read_in_parts_by_several_jobs(workspace, monkeypatch, tmp_path, name):
    write_posts(tmp_path / name)
    monkeypatch.setattr(lines, "HEAD_BYTES", 4000)
    monkeypatch.setattr(stretches, "FIRST_BYTES", 500)
    monkeypatch.setattr(stretches, "STRETCH_BYTES", 1000)

    def read(output):
        study = workspace.perform({"corpus": {"path": str(tmp_path / name)}, "output": output}, "counts")
        jobs = len(json.loads((workspace.folder / output / ".wordtide/jobs.json").read_text())["jobs"])
        return (
            jobs,
            study.documents.to_dict(),
            study.frequencies.to_dict(),
            study.table("corpus/skipped").to_dict(),
        )

    jobs, *whole = read("whole")
    monkeypatch.setattr(batches, "JOB_BYTES", 12_000)
    monkeypatch.setattr(batches, "PART_BYTES", 1500)
    more_jobs, *in_parts = read("parts")
    assert jobs == 1 < more_jobs and in_parts == whole
    assert f"{name}#{480 + name.endswith('csv')}" in whole[0]["id"].values()
    assert any("as far as 500 documents" in why for why in whole[2]["reason"].values()) == (
        name == "damaged.csv"
    )
