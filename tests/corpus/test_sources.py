import bz2
import gzip
import io
import lzma
import os
import subprocess
import sys
import tarfile
import zipfile

import pytest

from wordtide.config.corpus import CorpusSettings
from wordtide.corpus import limits
from wordtide.corpus.finding.sources import find_sources
from wordtide.files import lines

TEXTS = {"a/1850.txt": b"one two", "a/1860 é.txt": b"three", "a/._1850.txt": b"\0\5", "README": b"about"}


def zipped(files):
    data = io.BytesIO()
    with zipfile.ZipFile(data, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, content in files.items():
            archive.writestr(name, content)
    return data.getvalue()


def tarred(files, compression="gz"):
    data = io.BytesIO()
    with tarfile.open(fileobj=data, mode=f"w:{compression}") as archive:
        for name, content in files.items():
            member = tarfile.TarInfo(name)
            member.size = len(content)
            archive.addfile(member, io.BytesIO(content))
    return data.getvalue()


def ids(path, ignore=lambda path: False):
    return [source.id for source in find_sources(CorpusSettings(path=path), ignore).sources]


def test_hidden_files_are_not_listed_and_other_strangers_are(load):
    corpus = load(TEXTS | {".git/1870.txt": "x", "photo 1850.jpg": b"\xff\xd8\0", "a/1850.pdf": "x"})
    assert list(corpus.dates) == ["a/1850.txt", "a/1860 é.txt"]
    assert {id: reason.partition(":")[0] for id, reason in corpus.skipped.items()} == {
        "README": "not a document",
        "photo 1850.jpg": "not in the corpus's format",
        "a/1850.pdf": "a copy of other files",
    }


def test_a_file_a_folder_a_glob_or_a_list(write):
    write({"a [1]/x.txt": "x", "b/y.txt": "y", "b/z.md": "z", "results/r.txt": "r"})
    assert ids("texts/b/y.txt") == ["y.txt"]
    assert ids("texts/a [1]") == ["x.txt"]
    assert ids("texts/**/*.txt", lambda path: path.endswith("results")) == ["a [1]/x.txt", "b/y.txt"]
    assert ids(["texts/b", "texts/a [1]", "texts/b/y.txt"]) == ["a [1]/x.txt", "b/y.txt", "b/z.md"]


def test_links_are_followed_once_and_odd_files_are_named(write, load):
    write({"1850.txt": "x", os.fsdecode(b"1851 \xe9.txt"): "y"})
    os.symlink(".", "texts/again")
    os.symlink("nowhere", "texts/1860.txt")
    os.mkfifo("texts/1870.txt")
    corpus = load({})
    assert list(corpus.dates) == ["1850.txt", "1851 \\xe9.txt"]
    assert set(corpus.skipped) == {"1860.txt", "1870.txt"}


def test_an_edit_that_keeps_size_and_time_changes_the_stamp(write):
    def stamp():
        os.utime("texts/a.txt", ns=(0, 0))
        return find_sources(CorpusSettings(path="texts"), lambda path: False).sources[0].stamp

    write({"a.txt": "one"})
    before, changed = stamp(), os.stat("texts/a.txt").st_ctime_ns
    while os.stat("texts/a.txt").st_ctime_ns == changed:  # the file system's clock is coarse
        write({"a.txt": "two"})
    assert stamp() != before


def test_finding_sources_imports_nothing_heavy():
    modules = ", ".join(f"wordtide.corpus.{name}" for name in ("finding.sources", "read", "checks"))
    code = f"import sys, {modules}; print(*sys.modules)"
    loaded = subprocess.run([sys.executable, "-c", code], capture_output=True, text=True, check=True).stdout
    assert not {"numpy", "pandas", "pyarrow", "lxml", "bs4"} & set(loaded.split())


@pytest.mark.parametrize(
    ("name", "pack"),
    [
        ("c.zip", zipped),
        ("c.tgz", tarred),
        ("c.tar", lambda files: tarred(files, "")),
        ("c.tar.xz", lambda files: tarred(files, "xz")),
        ("c.TAR.BZ2", lambda files: tarred(files, "bz2")),
    ],
)
def test_archives(load, name, pack):
    corpus = load({name: pack(TEXTS)}, path=f"texts/{name}")
    assert corpus.dates == {"a/1850.txt": "1850", "a/1860 é.txt": "1860"}
    assert corpus.words == [["one", "two"], ["three"]]
    assert list(corpus.skipped) == ["README"]
    assert os.listdir("texts") == [name]


def test_compressed_files_and_archives_within_archives(load):
    inner = tarred({"1870.txt.gz": gzip.compress(b"c")})
    files = {
        "1850.txt.bz2": bz2.compress(b"a"),
        "1860.txt.xz": lzma.compress(b"b"),
        "x.zip": zipped({"y.tgz": inner}),
    }
    corpus = load(files)
    assert corpus.words == [["a"], ["b"], ["c"]]
    assert corpus.dates["x.zip/y.tgz/1870.txt.gz"] == "1870"


def test_an_archive_beside_its_unpacked_copy_is_not_counted_twice(load):
    assert list(load({"c.zip": zipped({"1850.txt": b"a"}), "c/1850.txt": "a"}).dates) == ["c/1850.txt"]


def test_members_with_paths_that_climb_are_only_read(load, tmp_path):
    corpus = load({"c.tgz": tarred({"../1850.txt": b"a", f"{tmp_path}/1860.txt": b"b"})}, fields="{year}.txt")
    assert corpus.words == [["a"], ["b"]]
    assert sorted(path.name for path in tmp_path.rglob("*")) == ["c.tgz", "texts"]


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("1860.txt.gz", gzip.compress(b"words " * 99)[:-12]),
        ("1860.txt.xz", b"not xz"),
        ("1860.zip", b"PK\3\4 broken"),
        ("1860.tar.gz", b"not a tar"),
        ("1860.pdf", b"%PDF-1.4 broken"),
        ("1860.docx", b"not a zip"),
        ("1860.docx", zipped({"other.xml": b"<a/>"})),
        ("1860.txt", b"\x89PNG\0\0\0\0\0\0"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_damaged_file_costs_only_itself(load, name, content):
    corpus = load({"1850.txt": "good", name: content, "1870.txt": "good"})
    assert list(corpus.dates) == ["1850.txt", "1870.txt"]
    assert list(corpus.skipped) == [name]


@pytest.mark.parametrize("name", ["1860.txt.gz", "1860.zip", "1860.tgz", "1860.docx"])
def test_the_limit_on_expansion(load, monkeypatch, name):
    monkeypatch.setattr(limits, "FREE_EXPANSION_BYTES", 1 << 20)
    big = b"a " * (1 << 21)
    pack = {"gz": lambda files: gzip.compress(big), "tgz": tarred}.get(name.rpartition(".")[2], zipped)
    corpus = load({"1850.txt": "good", name: pack({"1860.txt": big})})
    assert list(corpus.dates) == ["1850.txt"]
    assert all(reason.startswith("expands too far") for reason in corpus.skipped.values())
    assert corpus.skipped


def test_the_limit_on_nested_archives(load):
    data = zipped({"1860.txt": b"a"})
    for _ in range(limits.ARCHIVE_DEPTH):
        data = zipped({"in.zip": data})
    (reason,) = load({"1850.txt": "good", "c.zip": data}).skipped.values()
    assert reason.startswith("archives nested too deep")


def test_the_limit_on_a_document(write, load):
    write({"1850.txt": "good", "1860.txt": "words " * 2000})
    os.truncate("texts/1860.txt", limits.DOCUMENT_BYTES + 1)
    assert load({}).skipped["1860.txt"].startswith("too large")


def test_the_limit_on_a_line(load, monkeypatch):
    monkeypatch.setattr(lines, "LINE_BYTES", 1 << 17)
    files = {"a.csv": "year,text\n1850,a b c\n", "b.csv": "year,text\n1860," + "a " * (1 << 18)}
    assert load(files).skipped["b.csv"].startswith("too large: a line")


def test_many_files_with_awkward_names(load):
    corpus = load({f"{1800 + n % 100}/{{é}} [x] *{n}.txt": "a" for n in range(3000)})
    assert len(corpus.dates) == 3000
    assert corpus.documents.periods.label == [str(year) for year in range(1800, 1900)]
