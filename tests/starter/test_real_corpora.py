"""Each reference corpus, run as `wordtide init` proposes, against a count made without wordtide.

Tokens are split at white space, which needs no agreement on what a word is. Chinese goes through its segmenter.
"""

import csv
import gzip
import json
import re
import shutil
from collections import Counter
from xml.etree import ElementTree

import pytest
import regex
from nltk import Tree

from wordtide.starter.init import propose

TEI = "{http://www.tei-c.org/ns/1.0}"


def rows(path):
    with open(path, encoding="utf-8-sig", newline="") as file:
        return list(csv.DictReader(file))


def words(path):
    return len(path.read_bytes().decode("utf-8-sig", "replace").split())


def ungdc(folder):
    return [(path.stem[-4:], words(path)) for path in folder.glob("*/TXT/*/[A-Z]*.txt")]


def inaugural(folder):
    return [(path.name[:4], words(path)) for path in folder.glob("*.txt")]


def embryo(folder):
    return [(row["date"], words(folder / "files" / row["file"])) for row in rows(folder / "dates.csv")]


def zh_gov_reports(folder):
    cut = pytest.importorskip("rjieba").cut

    def count(text):
        joined = regex.sub(r"[’']|(?<=\d)[.,](?=\d)", "", text)  # 134.9 is one token
        runs = regex.findall(r"(\p{Han}+)|(?V1)[[\p{L}\p{N}]--\p{Han}]+", joined)
        return sum(len(cut(run)) if run else 1 for run in runs)

    reports = map(json.loads, (folder / "government_work_reports.jsonl").read_bytes().splitlines())
    return [(report["year"], count(report["content"])) for report in reports if report["year"]]


def zotero(folder):
    items = rows(folder / "pybiblio_csv" / "Exported Items.csv")
    return [(item["Date"], len(item["Abstract Note"].split())) for item in items if item["Abstract Note"]]


def vrt_tagesschau(folder):
    articles = (
        gzip.decompress((folder / "tagesschau-mini.vrt.gz").read_bytes()).decode().split("<article ")[1:]
    )
    return [(re.search('date="(.*?)"', article)[1], article.count("\t")) for article in articles]


def conllu(folder):
    return [
        (path.name[:4], len(re.findall(rb"(?m)^\d+\t", path.read_bytes())))
        for path in folder.glob("conllu/*")
    ]


def google_ngrams(folder):
    (totals,) = folder.glob("v2/*totalcounts*")
    return [(entry.split(",")[0], int(entry.split(",")[1])) for entry in totals.read_text().split()]


def tei_words(path):
    text = ElementTree.parse(path).find(f"{TEI}text")
    for element in text.iter():
        if element.tag.removeprefix(TEI) in ("p", "l", "head", "note", "w", "pc"):
            element.text, element.tail = f" {element.text or ''}", f" {element.tail or ''}"
    return len("".join(text.itertext()).split())


def eltec_eng(folder):
    with open(folder / "ELTeC-eng_metadata.tsv", encoding="utf-8") as file:
        years = {row["filename"]: row["reference-year"] for row in csv.DictReader(file, delimiter="\t")}
    return [(years[path.stem], tei_words(path)) for path in folder.glob("level*/*.xml")]


def eebo_tcp(folder):
    return [("1625", tei_words(folder / "A00002.xml"))]


def penn(folder):
    def is_word(form, tag):
        return tag not in ("ID", "CODE", "LB", "BREAK") and form != "0" and form[0] not in "*{"

    trees = [
        (path.name[:4], Tree.fromstring(f"(FILE {path.read_text()})")) for path in folder.glob("psd/11*")
    ]
    return [(year, sum(is_word(*leaf) for leaf in tree.pos())) for year, tree in trees]


@pytest.mark.parametrize(
    ("name", "count", "inside", "documents", "tolerance"),
    [
        ("ungdc", ungdc, "", 10_568, 0),
        ("inaugural", inaugural, "", 59, 0),
        ("embryo", embryo, "", 628, 0),
        ("zh_gov_reports", zh_gov_reports, "", 52, 0),
        ("zotero", zotero, "", 81, 0),
        ("vrt_tagesschau", vrt_tagesschau, "", 169, 0),
        ("icepahc", conllu, "", 61, 0),
        ("icepahc", penn, "psd/11*", 2, 0),
        ("google_ngrams", google_ngrams, "", 425, 0),
        # The plain count keeps the encoders' descriptions of gaps, and runs on across page breaks.
        ("eltec_eng", eltec_eng, "", 14, 0.001),
        ("eebo_tcp", eebo_tcp, "", 1, 0.001),
    ],
    ids=lambda value: getattr(value, "__name__", ""),
)
def test_documents_dates_and_tokens(real_corpus, workspace, name, count, inside, documents, tolerance):
    folder = real_corpus(name)
    config = propose(str(folder / inside)).config
    if count is not zh_gov_reports:
        config = config.replace("\ntokens:\n", "\ntokens:\n  tokenizer: whitespace\n")
    workspace.perform(config, "counts")

    found = sorted(
        (row["date"], int(row["tokens"])) for row in rows(workspace.results / "corpus/documents.csv")
    )
    expected = sorted(count(folder))
    assert len(found) == documents
    assert Counter(date for date, _ in found) == Counter(date for date, _ in expected)
    assert [tokens for _, tokens in found] == pytest.approx([n for _, n in expected], rel=tolerance, abs=0)


def test_the_commands_themselves_on_an_archive(real_corpus, workspace):
    folder = real_corpus("inaugural")
    shutil.make_archive("speeches", "zip", folder)
    assert "59 documents, from 1789 to 2021" in workspace.command("init", "speeches.zip")
    assert "in 59 documents, from 1789 to 2021" in workspace.command("run", "study.yaml", "counts")
