"""A marked sentence goes into every place where one can enter a study. No archive may let it out."""

import base64
import gzip
import io
import json
import re
import shutil
import zipfile
import zlib
from itertools import pairwise
from pathlib import Path

import pandas as pd
import pyarrow as pa
import pyarrow.parquet as pq
import pytest
from hypothesis import given
from hypothesis import strategies as st

from wordtide.archive.pack import pack
from wordtide.archive.reproduce import reproduce
from wordtide.corpus.describing.prose import is_prose, is_too_long, stand_in

# Its words may be counted one by one. Two in a row are a leak.
LEAK = re.compile(r"(?i)quagga[\W_]{1,3}(\w+?)[\W_]{1,3}ate")


def marked(place, end="today"):
    return f"quagga {place} ate all the plums {end}"


def readable(name, data):
    """All the text in a file, also where it is compressed or packed into a page."""
    if name.endswith(".parquet"):
        table = pq.read_table(io.BytesIO(data))
        return f"{table.to_pydict()} {table.schema.metadata}"
    if name.endswith(".arrow"):
        return str(pa.ipc.open_file(data).read_all().to_pydict())
    text = data.decode(errors="replace")
    images = map(base64.b64decode, re.findall(r"base64,([\w+/=]+)", text))
    columns = (
        zlib.decompress(base64.b64decode(found)) for found in re.findall(r'"data": "([\w+/=]+)"', text)
    )
    return " ".join([text, *(part.decode(errors="replace") for part in [*images, *columns])])


def leaks(path):
    """The places whose sentences are in this archive, and the files that hold them."""
    found = {}
    with zipfile.ZipFile(path) as archive:
        for name in archive.namelist():
            assert not name.endswith((".xlsx", ".zip", ".gz")), name
            for place in LEAK.findall(f"{name} {readable(name, archive.read(name))}"):
                found.setdefault(place, set()).add(name)
    return found


def workbook(path, frame):
    with pd.ExcelWriter(path) as writer:
        frame.to_excel(writer, sheet_name="data", index=False)
        pd.DataFrame({"remark": [marked("sheet")]}).to_excel(writer, sheet_name="mine", index=False)


@pytest.fixture
def differences(request):
    def found(path, corpus=None):
        request.getfixturevalue("undrawn")  # only from here on: figures are compared by their data
        for folder in ("archived", "reproduced"):
            shutil.rmtree(folder, ignore_errors=True)
        return reproduce(Path(path), corpus).differences

    return found


def test_a_default_archive_lets_nothing_out_and_still_reproduces(workspace, drifting_texts, differences):
    texts = [f"{text[:900]} We shall see that {marked('text')}." for text in drifting_texts.values()][::3]
    names = [f"{marked('name', chr(97 + at)).replace(' ', '_')}.txt" for at in range(len(texts))]
    texts[1] = texts[0]  # copies are named, and so is a document that has most of a word's uses
    texts[2] += " zebra" * 30
    workspace.write({f"texts/{name}": text for name, text in zip(names, texts, strict=True)})
    workspace.write({f"texts/{marked('skipped')}.jpg": "x", "texts/undated.txt": "We will."})
    rows = range(len(names))
    metadata = pd.DataFrame(
        {
            "file": [*names, "undated.txt"],
            "year": [*(str(1900 + 3 * at) for at in rows), marked("reason")],
            "context": [marked("context", at) for at in [*rows, 99]],
            "item": [marked("item", at % 2) + "." for at in [*rows, 99]],
            "fragment": [f"quagga unused ate {at}" for at in [*rows, 99]],
            "series": [marked("label", "ab"[at // 8]) for at in [*rows, 0]],
            "source": [marked("cluster", at // 2) + "." for at in [*rows, 99]],
            marked("header"): ["ab"[at % 2] for at in [*rows, 99]],
        }
    )
    workbook("meta.xlsx", metadata)
    choices = pd.DataFrame({"year": [1900, 1910, 1920, 1930] * 12, "form": [*"aaab", *"abbb", *"aabb"] * 4})
    choices = choices.assign(
        sentence=marked("sentence"), frame=[marked("frame", at // 24) for at in range(48)]
    )
    choices = choices.assign(speaker=list("pqrstu") * 8, use="yes")
    choices.loc[48] = [1900, "a", "", "", "quagga dropped ate", "no"]
    workbook(f"{marked('tablename')}.xlsx", choices)
    tableaux = [
        marked("title"),
        "\t\t\tFaith\tMark\tRemark",
        f"{marked('input')}\t{marked('candidate', 1)}\t7\t1\t\t{marked('remark')}",
        f"\t{marked('candidate', 2)}\t3\t\t1\t",
        "pat\tpat\t2\t\t2\t",
        "\tpa\t8\t1\t\t",
    ]
    workspace.write(
        {
            "tableaux.txt": "\n".join(tableaux),
            "stop.txt": f"# {marked('comment')}\nthe\n{marked('stopword')}\n",
            "spellings.csv.gz": gzip.compress(
                f"variant,standard,seen\nwil,will,{marked('spelling')}".encode()
            ),
            "items.csv": f"item,old,new,example\n{marked('itemname')},shall,will,{marked('example')}\n"
            + f"{marked('itemname', 2)},steam,oil,",
        }
    )
    table = {
        "table": f"{marked('tablename')}.xlsx",
        "time": "year",
        "outcome": "form",
        "where": {"use": "yes"},
    }
    settings = {
        "corpus": {"path": "texts", "metadata": "meta.xlsx", "cluster": "source"},
        "tokens": {"stopwords": "stop.txt", "spellings": "spellings.csv.gz"},
        "variants": {
            "future": {"forms": ["old", "new"], "items": "items.csv", "context": "series"},
            "wide": {"forms": {"long": ["that * * * * * plums"], "short": ["they"]}},
            "table": table | {"context": "frame", "cluster": "speaker"},
        },
        "grammars": {"tableaux": {"tableaux": "tableaux.txt"}},
        "trends": {"concepts": {"wide": {"queries": ["that * * * * * plums", "see"]}}},
    }
    study = workspace.perform(settings, "hits", "terms")
    for folder, entry in [
        ("variants/future", settings["variants"]["future"]),
        ("trends/terms/wide", settings["trends"]["concepts"]["wide"]),
    ]:
        hits, entry["coded"] = study.table(f"{folder}/hits"), f"{Path(folder).name}.xlsx"
        keep = ["no", *["yes"] * (len(hits) - 1)]
        workbook(entry["coded"], hits.assign(keep=keep, why=marked("coded"), brief="quagga note ate"))
    workspace.perform(f"# {marked('config')}\n{json.dumps(settings)}")
    own = {path: path.read_bytes() for path in workspace.results.rglob("*") if path.is_file()}
    report = readable("report.html", own[workspace.results / "report.html"])
    assert {"text", "name", "reason", "label", "frame"} <= set(LEAK.findall(report))

    assert "stand-ins" in pack("study.yaml", Path("study.zip"), False)
    assert leaks("study.zip") == {}
    assert all(path.read_bytes() == content for path, content in own.items())
    assert differences("study.zip", ["texts"]) == []
    for name, column in [
        ("trends/trends", "p"),
        ("variants/table/shares", "count"),
        ("grammars/tableaux/weights", "weight"),
    ]:
        mine, archived = (pd.read_csv(f"{folder}/{name}.csv") for folder in ("results", "archived/results"))
        assert archived[column].tolist() == pytest.approx(mine[column].tolist(), nan_ok=True)


def as_files(rows):
    return {f"texts/{row.genre}_{row.year}.txt": row.text for row in rows.itertuples()}


def write_files(workspace, rows):
    listed = rows.assign(file=[Path(name).name for name in as_files(rows)]).drop(columns="text")
    workspace.write(as_files(rows) | {"meta.csv": listed.to_csv(index=False)})
    return {"path": "texts", "metadata": "meta.csv"}


def write_zip(workspace, rows):
    with zipfile.ZipFile("texts.zip", "w") as archive:
        for name, text in (as_files(rows) | {"notes.org": marked("beside")}).items():
            archive.writestr(name, text)
    return {"path": "texts.zip", "fields": "{genre}_{year}.txt"}


def write_workbook(workspace, rows):
    workbook("texts.xlsx", rows)
    return {"path": "texts.xlsx", "text": "text"}


def write_vertical(workspace, rows):
    lines = [
        f'<text genre="{row.genre}" year="{row.year}">\n'
        + "".join(f"{word}\tX\t{word.lower()}\n" for word in row.text.split())
        + "</text>\n"
        for row in rows.itertuples()
    ]
    workspace.write({"texts.vrt": "".join(lines)})
    return {"path": "texts.vrt"}


@pytest.mark.parametrize("write", [write_files, write_zip, write_workbook, write_vertical])
def test_an_included_corpus_is_only_the_studys_documents(workspace, write, differences):
    rows = [("open", year, f"We shall see that {marked('kept', year)}", "") for year in (1901, 1902)]
    rows += [("closed", 1903, marked("where"), marked("row")), ("open", 1950, marked("time"), "")]
    rows = pd.DataFrame(rows, columns=["genre", "year", "text", "remark"])
    corpus = write(workspace, rows) | {"where": {"genre": {"not": "closed"}}}
    workspace.perform({"corpus": corpus, "time": {"to": 1910}, "trends": {"terms": ["see"]}})
    pack("study.yaml", Path("study.zip"), True)
    assert set(leaks("study.zip")) <= {"kept"}
    with zipfile.ZipFile("study.zip") as archive:
        packed = b"".join(archive.read(name) for name in archive.namelist() if name.startswith("corpus/"))
    assert packed.count(b"plums") in (2, 4)  # with lemmas, twice in each document
    assert differences("study.zip") == []


@pytest.mark.parametrize(
    ("value", "is_long"),
    [
        ("one two three four five", False),
        ("one two three four five six", True),
        ("one-two-three-four-five-six", True),
        ("it isn't what we'd hoped", False),
        ("ARG_01_1946_03_02_b.txt", False),
        ("3f2a9c1e-7b4d-4e2a-9c1e-7b4d3f2a9c1e", False),
        ("letters/america/north/john_smith_to_mary.txt", False),
        ("/pat/", False),
        ("(ó.pet)(tà.mas.sa)(kà.an)", False),
        ("/home/me/texts/a.txt", True),
        ("中华人民共和国", False),
        ("我们必须坚持改革开放不动摇", True),
        ("भारत सरकार का राजपत्र", False),
    ],
)
def test_only_a_run_of_over_five_words_or_a_place_on_disk_has_a_stand_in(value, is_long):
    assert (stand_in(value) != value) == is_long


@given(
    st.lists(
        st.lists(st.sampled_from(["we", "shall", "Überall", "go."]), min_size=1, max_size=12), min_size=1
    )
)
def test_stand_ins_are_short_and_change_no_grouping(sentences):
    cells = [" ".join(words) for words in sentences] * 3
    replaced = list(map(stand_in, cells))
    assert not any(map(is_too_long, replaced))
    assert len(set(replaced)) == len(set(cells))
    assert is_prose(replaced) == is_prose(cells)


def longest_chain(sentence, texts):
    """The most words of the sentence that can be put together from overlapping runs of it in the texts."""
    words, text = sentence.split(), " ".join(re.findall(r"\w+|[^\w\s]", " ".join(texts).lower()))
    links = "".join("+" if f"{a} {b}" in text else " " for a, b in pairwise(words))
    return 1 + max(map(len, links.split(" ")))


def test_an_archive_s_phrases_cannot_be_chained_into_a_sentence(workspace, drifting_texts, differences):
    # Too short to count as a repeated passage, and so frequent that each of its runs could be a phrase.
    sentence = "quagga herds crossed the frozen delta before nine owls of brass sang loud hymns"
    for step, (name, text) in enumerate(drifting_texts.items()):
        parts = text.split(". ")
        parts[::20] = [sentence] * 3
        workspace.write(
            {name: ". ".join([*parts, *(f"They sell green tea to {step}x{n}" for n in range(step // 4))])}
        )
    sides = [marked("group", "ab"[step % 2]) for step in range(len(drifting_texts))]
    pd.DataFrame({"file": [Path(name).name for name in drifting_texts], "side": sides}).to_csv(
        "meta.csv", index=False
    )
    study = workspace.perform(
        {
            "corpus": {"path": "texts", "metadata": "meta.csv"},
            "trends": {"terms": ["delta"], "permutations": 9},
            "comparisons": {"sides": {"by": "side"}},
        }
    )
    assert sides[0] in study.table("comparisons/sides/phrases")["group"].tolist()
    assert "sell green tea" in study.table("discoveries/phrases")["token"].tolist()
    page = workspace.results / "report.html"
    assert longest_chain(sentence, [readable(page.name, page.read_bytes())]) > 5  # in its examples

    pack("study.yaml", Path("study.zip"), include_corpus=False)
    with zipfile.ZipFile("study.zip") as archive:
        texts = {name: readable(name, archive.read(name)) for name in archive.namelist()}
    assert longest_chain(sentence, texts.values()) <= 5
    assert leaks("study.zip") == {}
    # Each year is one document here, so a phrase's counts by period would be counts by document.
    holding = {Path(name).name for name, text in texts.items() if "sell green tea" in text}
    assert holding == {"phrases.csv", "rising_phrases.csv", "findings.csv", "report.html"}
    assert not [name for name in texts if "phrase" in name and not name.endswith("phrases.csv")]
    assert not [name for name in texts if "figures/phrases" in name]
    report = next(text for name, text in texts.items() if name.endswith("report.html"))
    assert "phrases" not in json.loads(re.search(r'id="explorer-data">(.*?)</script>', report)[1])

    outcome = reproduce(Path("study.zip"), None)
    assert outcome.differences == []
    unchecked = next(remark for remark in outcome.remarks if "needs the corpus" in remark)
    assert "discoveries/phrases.csv" in unchecked
    assert "trends/terms/delta/collocates.csv" in unchecked
    assert differences("study.zip", ["texts"]) == []


def test_the_matches_of_wildcards_cannot_be_chained(workspace, drifting_texts, differences, undrawn):
    sentence = "quagga herds crossed the frozen delta before nine owls of brass sang loud hymns"
    texts = dict(list(drifting_texts.items())[::3])
    workspace.write({name: f"{text[:900]}. {sentence}. They had to go." for name, text in texts.items()})
    forms = {"wide": ["frozen * * * *"], "typed": ["has|had to"]}
    settings = {
        "corpus": {"path": "texts"},
        "discoveries": False,
        "trends": {"terms": ["quagga * * * *", "owls * * * *", "hym*"], "permutations": 9},
        "variants": {"choice": {"forms": forms}},
    }
    study = workspace.perform(settings)
    tables = [name for name in study.tables if name.endswith("/types")]
    matches = [*study.table("variants/choice/hits")["match"], *(study.table(t)["type"][0] for t in tables)]
    assert longest_chain(sentence, matches) == 13

    assert "withheld (3)" in pack("study.yaml", Path("study.zip"), include_corpus=False)
    with zipfile.ZipFile("study.zip") as archive:
        held = {name: readable(name, archive.read(name)) for name in archive.namelist()}
    assert longest_chain(sentence, held.values()) <= 2  # a term and the word beside it
    assert "had to" in held["results/variants/choice/hits.csv"]
    assert "hymns" in held["results/counts/term_types.parquet"]
    assert differences("study.zip") == differences("study.zip", ["texts"]) == []
