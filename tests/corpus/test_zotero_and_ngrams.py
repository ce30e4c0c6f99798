import gzip
import shutil

import pytest

from wordtide.corpus.model import Counted
from wordtide.errors import UserError

RDF = """<rdf:RDF xmlns:rdf="http://www.w3.org/1999/02/22-rdf-syntax-ns#" xmlns:bib="http://purl.org/net/biblio#"
 xmlns:z="http://www.zotero.org/namespaces/export#" xmlns:dc="http://purl.org/dc/elements/1.1/"
 xmlns:dcterms="http://purl.org/dc/terms/" xmlns:link="http://purl.org/rss/1.0/modules/link/">
<bib:Article rdf:about="urn:a"><z:itemType>journalArticle</z:itemType><dc:date>March 3, 1850</dc:date>
 <bib:pages>12-14, 20-22</bib:pages><link:link rdf:resource="#1"/><link:link rdf:resource="#2"/></bib:Article>
<z:Attachment rdf:about="#1"><z:itemType>attachment</z:itemType><z:path rdf:resource="files/1/a.html"/></z:Attachment>
<z:Attachment rdf:about="#2"><z:itemType>attachment</z:itemType>
 <rdf:resource rdf:resource="files/2/full%20text.txt"/></z:Attachment>
<bib:Book rdf:about="urn:b"><z:itemType>book</z:itemType><dc:date>1860</dc:date><link:link rdf:resource="#3"/>
 <dcterms:abstract>only an abstract</dcterms:abstract></bib:Book>
<z:Attachment rdf:about="#3"><z:itemType>attachment</z:itemType><z:path rdf:resource="files/3/full text.txt"/></z:Attachment>
<bib:Book rdf:about="urn:c"><z:itemType>book</z:itemType><link:link rdf:resource="#4"/></bib:Book>
<z:Attachment rdf:about="#4"><z:itemType>attachment</z:itemType><z:path rdf:resource="files/1947/c.txt"/></z:Attachment>
</rdf:RDF>"""  # noqa: E501
EXPORT = {
    "items.rdf": RDF,
    "files/1/a.html": "<p>snapshot</p>",
    "files/2/full text.txt": "the article",
    "files/1947/c.txt": "undated",
    "files/9/stray.txt": "stray",
}
TOTALS = " \t1849,5,1,1\t1850,1000,9,2\t1851,2000,9,2\t1852,3000,9,2\t"
V2 = "run\t1850\t7\t2\nrun\t1852\t3\t1\nrun_NOUN\t1850\t4\t2\n_NOUN_\t1850\t99\t2\nnull\t1850\t1\t1\n"
V3 = "run\t1850,7,2\t1852,3,1\nrun_NOUN\t1850,4,2\n_START_\t1850,9,1\nnull\t1850,1,1\n"


@pytest.mark.parametrize("path", ["texts", "texts/items.rdf", "export.tar.gz"])
def test_zotero_rdf(write, load, path):
    write(EXPORT)
    shutil.make_archive("export", "gztar", "texts")
    corpus = load({}, path=path)
    assert corpus.dates == {"files/2/full text.txt": "1850-03-03", "urn:b": "1860"}
    assert corpus.contents == ["the article", "only an abstract"]
    assert corpus.documents.metadata["pages"] == ["12-14, 20-22", ""]
    assert {id: reason.partition(":")[0] for id, reason in corpus.skipped.items()} == {
        "files/1/a.html": "a copy of other files",
        "files/9/stray.txt": "not attached to any Zotero item",
        "files/1947/c.txt": "no date",
    }
    assert "an attached file (1 document) and the abstract (1 document)" in corpus.notes


def test_zotero_csv(load, tmp_path):
    table = f"""Key,Item Type,Publication Year,Abstract Note,Date,File Attachments
A,book,1850,abstract a,1850-03-00,C:\\Users\\me\\Zotero\\storage\\AAAAAAAA\\a.pdf
B,book,1860,abstract b,,{tmp_path}/texts/Zotero/storage/BBBBBBBB/b.txt; /gone/c.pdf
C,book,1870,,1870,
"""
    corpus = load(
        {"export/items.csv": table, "Zotero/storage/BBBBBBBB/b.txt": "whole b"}, path="texts/export"
    )
    assert corpus.dates == {"storage/BBBBBBBB/b.txt": "1860", "A": "1850-03"}
    assert corpus.contents == ["whole b", "abstract a"]
    assert corpus.skipped["C"].startswith("no attached file or abstract")


@pytest.mark.parametrize("path", ["texts", "texts/1-00000-of-00001.gz"])
@pytest.mark.parametrize("rows", [V2, V3])
def test_ngrams_count_each_word_once_over_googles_totals(load, rows, path):
    corpus = load({"1-00000-of-00001.gz": gzip.compress(rows.encode()), "totalcounts-1": TOTALS}, path=path)
    assert corpus.periods == ["1850", "1851", "1852"]
    assert corpus.contents == [
        Counted(["run", "null"], [7, 1], 1000),
        Counted([], [], 2000),
        Counted(["run"], [3], 3000),
    ]


def test_a_damaged_ngram_file_adds_nothing(load):
    corpus = load({"a.tsv": V2, "b.tsv": "walk\t1850\t5\t1\nwalk\t18", "totalcounts.txt": TOTALS})
    assert corpus.words[0] == ["run", "null"]
    assert corpus.skipped["b.tsv"].startswith("damaged n-grams: the rows of 'walk'")


def test_ngram_totals_are_never_guessed(load):
    with pytest.raises(UserError, match="need their totals"):
        load({"a.tsv": V2})
    with pytest.raises(UserError, match=r"corpus\.totals"):
        load({"eng-totalcounts.txt": TOTALS, "ger-totalcounts.txt": "1850,50,1,1"})
    corpus = load({}, totals="texts/ger-totalcounts.txt")
    assert [counted.total for counted in corpus.contents] == [50]
    assert corpus.skipped["1852"].startswith("no total for this year")
