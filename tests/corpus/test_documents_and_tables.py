import datetime
import gzip
import io
import json
import zipfile

import docx
import pyarrow as pa
import pyarrow.parquet as pq
import pytest
from matplotlib import rc_context
from matplotlib.figure import Figure

from wordtide.errors import UserError

SENTENCE = "The café’s naïve owner didn’t mind – much."


def pdf(*lines):
    figure, data = Figure(), io.BytesIO()
    for number, line in enumerate(lines):
        figure.text(0.1, 0.9 - 0.05 * number, line)
    with rc_context({"pdf.fonttype": 42}):
        figure.savefig(data, format="pdf")
    return data.getvalue()


def workbook(rows, merged="Z1:Z2"):
    """The least that makes an .xlsx file. A date is a number in the date style."""

    def cell(value):
        if isinstance(value, datetime.date):
            return f'<c s="1"><v>{(value - datetime.date(1899, 12, 30)).days}</v></c>'
        return (
            f'<c t="inlineStr"><is><t>{value}</t></is></c>'
            if isinstance(value, str)
            else f"<c><v>{value}</v></c>"
        )

    office = "http://schemas.openxmlformats.org/officeDocument/2006/relationships"
    parts = {
        "_rels/.rels": f'<Relationships><Relationship Id="w" Type="{office}/officeDocument" Target="xl/workbook.xml"/></Relationships>',  # noqa: E501
        "xl/workbook.xml": f'<workbook xmlns:r="{office}"><sheets><sheet name="S" r:id="s"/></sheets></workbook>',
        "xl/_rels/workbook.xml.rels": f'<Relationships><Relationship Id="s" Type="{office}/worksheet" Target="worksheets/s.xml"/></Relationships>',  # noqa: E501
        "xl/styles.xml": '<styleSheet><cellXfs><xf numFmtId="0"/><xf numFmtId="14"/></cellXfs></styleSheet>',
        "xl/worksheets/s.xml": "<worksheet><sheetData>"
        + "".join(f"<row>{''.join(map(cell, row))}</row>" for row in rows)
        + f'</sheetData><mergeCells><mergeCell ref="{merged}"/></mergeCells></worksheet>',
    }
    data = io.BytesIO()
    with zipfile.ZipFile(data, "w") as package:
        for name, content in parts.items():
            package.writestr(name, content)
    return data.getvalue()


def parquet(rows):
    data = io.BytesIO()
    pq.write_table(pa.table({name: list(cells) for name, *cells in zip(*rows, strict=True)}), data)
    return data.getvalue()


def test_the_same_text_in_four_encodings(load):
    encodings = ("utf-8", "utf-8-sig", "utf-16", "cp1252")
    corpus = load({f"{1850 + n}.txt": SENTENCE.encode(name) for n, name in enumerate(encodings)})
    assert corpus.contents == [SENTENCE] * 4
    assert "utf-8 (2 documents), utf-16 (1 document) and cp1252 (1 document)" in corpus.notes


def test_pdf(load):
    corpus = load({"1850.pdf": pdf("The café was", "shut today"), "1860.pdf": pdf()})
    assert corpus.words == [["The", "café", "was", "shut", "today"]]
    assert corpus.skipped["1860.pdf"].startswith("a PDF with no text layer")


def test_docx(load):
    document, data = docx.Document(), io.BytesIO()
    paragraph = document.add_paragraph("un")
    paragraph.add_run("broken\tword").bold = True
    document.add_paragraph("next")
    for cell, text in zip(document.add_table(1, 2).rows[0].cells, ("left", "right"), strict=True):
        cell.text = text
    document.save(data)
    assert load({"1850.docx": data.getvalue()}).words == [["unbroken", "word", "next", "left", "right"]]


def test_html(load):
    page = """<html><head><meta charset="windows-1252"><meta name="date" content="2020-01-01"><title>Site</title>
    <style>p {}</style></head><body><nav>Home</nav><h1>Caf&eacute;</h1><p><b>T</b>he<br>don’t<!-- no --></p>
    <script>var x</script><table><tr><td>a</td><td>b</td></tr></table>"""
    corpus = load({"1850.html": page.encode("cp1252"), "1860.htm": "<div>" * 300 + "deep"})
    assert corpus.words == [["Café", "The", "don’t", "a", "b"]]
    assert (corpus.periods, corpus.documents.metadata) == (["1850"], {"page_date": ["2020-01-01"]})
    assert corpus.skipped["1860.htm"].startswith("nested too deep")


ROWS = [
    ["id", "Date", "votes", "Body"],
    ["007", datetime.date(1950, 3, 2), 3.0, "null and NA stay"],
    ["None", datetime.date(2016, 1, 1), 1.5, SENTENCE],
]
AS_TEXT = [[str(cell).removesuffix(".0") for cell in row] for row in ROWS]
OBJECTS = [dict(zip(ROWS[0], row, strict=True)) for row in ROWS[1:]]
TABLES = {
    "t.csv": "\n".join(map(",".join, AS_TEXT)),
    "t.tsv.gz": gzip.compress("\r\n".join(map("\t".join, [["My corpus"], *AS_TEXT])).encode("utf-16")),
    "t.jsonl": "\n\n".join(json.dumps(row, default=str) for row in OBJECTS),
    "t.json": json.dumps(OBJECTS, default=str, indent=2),
    "t.xlsx": workbook([["My corpus"], *ROWS]),
    "t.parquet": parquet(ROWS),
}


@pytest.mark.parametrize("text", [[], "body"])
@pytest.mark.parametrize("name", TABLES)
def test_every_kind_of_table_gives_the_same_documents(load, name, text):
    corpus = load({name: TABLES[name], "README.txt": "About " * 999}, text=text)
    assert corpus.dates == {"007": "1950-03-02", "None": "2016-01-01"}
    assert corpus.contents == ["null and NA stay", SENTENCE]
    assert corpus.documents.metadata["votes"] == ["3", "1.5"]
    assert ("from the column “Body”" in corpus.notes) == (not text)


def test_a_year_merged_down_several_rows_dates_them_all(load):
    rows = [["year", "text"], [1850, "a b c"], ["", "d e f"], [1860, "g h i"]]
    assert load({"t.xlsx": workbook(rows, merged="A2:A3")}).periods == ["1850", "1850", "1860"]


def test_several_text_columns_and_nested_keys(load):
    files = {"t.jsonl": '{"title": "A", "body": "b \\ud83d", "meta": {"year": 1850}}\n'}
    corpus = load(files, text=["title", "body"], date="meta.year")
    assert (corpus.words, corpus.dates) == ([["A", "b", "?"]], {"t.jsonl#1": "1850"})


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("t.csv", 'year,text\n1850,a b c\n1851,a, b c\n1852,"a" b "c"\n1853,a b c\n1854,a b c\n'),
        (
            "t.jsonl",
            '\n{"year":1850,"text":"a"}\n{"year":18\n[]\n{"year":1853,"text":"a"}\n{"year":1854,"text":"a"}',
        ),
    ],
)
def test_a_damaged_row_costs_only_itself(load, name, content):
    corpus = load({name: content})
    assert corpus.periods == ["1850", "1853", "1854"]
    assert corpus.skipped[f"{name}#3"].startswith("damaged row")


@pytest.mark.parametrize("name", ["b.xlsx", "b.parquet", "b.jsonl", "b.csv"])
def test_a_damaged_table_costs_only_itself(load, name):
    corpus = load({"a.csv": TABLES["t.csv"], name: b"\1\2 rubbish"})
    assert (len(corpus.dates), list(corpus.skipped)) == (2, [name])


def test_a_misspelt_text_column(load):
    with pytest.raises(UserError, match="Did you mean 'Body'"):
        load({"t.csv": TABLES["t.csv"]}, text="bdoy")


def test_a_row_with_no_date_does_not_take_one_from_the_file_name(load):
    corpus = load({"news_2020.csv": "year,text\n1850,a b c\n,d e f\n"})
    assert corpus.skipped == {"news_2020.csv#3": "no date"}


def test_rows_before_the_damage_are_kept_and_the_loss_is_named(load, monkeypatch):
    monkeypatch.setattr("wordtide.files.lines.LINE_BYTES", 100_000)
    rows = [json.dumps({"year": 1900, "text": "x" * 300_000 if n == 150 else "a b c"}) for n in range(250)]
    corpus = load({"posts.jsonl": "\n".join(rows)}, text="text")
    assert len(corpus.contents) == 150
    assert "as far as 150 documents, and any later ones are left out" in corpus.skipped["posts.jsonl"]


def test_a_month_may_touch_a_word_in_another_script(load):
    corpus = load({"演讲march_1871.txt": "a", "演讲june_1872.txt": "b"})
    assert sorted(corpus.dates.values()) == ["1871-03", "1872-06"]
