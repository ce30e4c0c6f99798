import csv
import io

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from wordtide.config.base import Condition
from wordtide.errors import UserError
from wordtide.files import lines
from wordtide.files.tables import read_rows, read_table, read_word_list
from wordtide.files.text import decode

CLEAN = 'year,form,share\n1400,"don’t, café",0.5\n1450,None,1234.25\n1500,007,3\n'
SEMICOLONS = "year;form;share\n1400;don’t, café;0,5\n1450;None;1.234,25\n1500;007;3\n"
FORMS = {
    "clean": CLEAN.encode(),
    **{name: CLEAN.encode(name) for name in ("utf-8-sig", "utf-16", "cp1252")},
    "utf-16 with no mark": CLEAN.encode("utf-16-le"),
    "crlf": CLEAN.replace("\n", "\r\n").encode(),
    "bare cr": CLEAN.replace("\n", "\r").encode(),
    "semicolons": SEMICOLONS.encode("cp1252"),
    "declared separator": f"sep=;\n{SEMICOLONS}".encode(),
    "tabs": SEMICOLONS.replace(";", "\t").encode("utf-16"),
    "title": f"Table 1, forms by year\n\n{CLEAN}".encode(),
    "padded title": f"Forms;;\n;;\n{SEMICOLONS};;\n".encode(),
    "blank rows": CLEAN.replace("\n", "\n\n,,\n").encode(),
    "spaces": b" Year , FORM , Share \n"
    + '1400 , "don’t, café" , 0.5\n1450,None ,1 234.25\n1500, 007,3\n'.encode(),
    "trailing separators": CLEAN.replace("\n", ",,\n").encode(),
    "repeated header": CLEAN.replace("1500", "year,form,share\n1500").encode(),
    "totals": f"{CLEAN}Total,,1237.75\n".encode(),
    "comment": f"{CLEAN}# checked twice\n".encode(),
}


@pytest.fixture
def saved(tmp_path):
    def save(content, name="table.csv"):
        (tmp_path / name).write_bytes(content if isinstance(content, bytes) else content.encode())
        return tmp_path / name

    return save


@pytest.mark.parametrize("expect", [[], ["year"]])
@pytest.mark.parametrize("form", FORMS)
def test_a_table_reads_the_same_however_it_was_saved(saved, form, expect):
    table = read_table(saved(FORMS[form]), expect)
    assert table.numbers("year").tolist() == [1400, 1450, 1500]
    assert table.text("form") == ["don’t, café", "None", "007"]
    assert table.numbers("share").tolist() == [0.5, 1234.25, 3]


@given(
    rows=st.lists(
        st.lists(st.text('ab ,;"\n\t', max_size=6).map("x{}y".format), min_size=3, max_size=3), max_size=6
    ),
    separator=st.sampled_from(",;\t"),
)
def test_whatever_the_csv_module_writes_is_read_back(tmp_path_factory, rows, separator):
    text = io.StringIO()
    csv.writer(text, delimiter=separator).writerows([["one", "two", "three"], *rows])
    path = tmp_path_factory.mktemp("csv") / "table.csv"
    path.write_text(text.getvalue(), newline="")
    assert [list(row) for row in zip(*read_table(path).columns, strict=True)] == rows


@pytest.mark.parametrize("plain", [0, 500])
def test_bare_quotation_marks_in_a_tab_separated_file_swallow_no_rows(saved, plain):
    texts = ["plain"] * plain + ['"Stop, he said', 'and left."', '"No," I said']
    assert (
        read_table(saved("year\ttext\n" + "".join(f"1850\t{text}\n" for text in texts))).text("text") == texts
    )


def test_a_column_of_its_own_keeps_its_cells_whole(saved):
    assert read_table(saved("word\nhave to\nmust\n")).text("word") == ["have to", "must"]


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("a,b\n1,2\n3,4,5\n6,7\n", "row 3, there are 3 cells under 2"),
        ('a,b\n1,2\n3,"four\n5,6\n', r"row 3, a quotation mark .*lines 3 to 4"),
        ("a,b\n\n1,2\nmany,4\n", "row 4: 'many' in column 'a' is not a number"),
        ('a,b\n"1,500",2\n', "decimal mark or a thousands separator"),
        ("a;b\n1.500;2\n", "decimal mark or a thousands separator"),
        ("a,a\n1,2\n", "more than one column called 'a'"),
        ("aa,b\n1,2\n", "Did you mean 'aa'"),
        ("", "empty"),
        (b"%PDF-1.4\n", "not plain text"),
    ],
)
def test_what_cannot_be_read_is_named(saved, content, message):
    with pytest.raises(UserError, match=message):
        read_table(saved(content)).numbers("a")


def test_counts_can_only_have_thousands_separators(saved):
    table = read_table(saved("a;b\n1.500;1,500\n17;\n"))
    assert table.numbers("a", whole=True).tolist() == [1500, 17]
    np.testing.assert_array_equal(table.numbers("b", whole=True), [1500, np.nan])


def test_a_word_called_total_is_not_a_row_of_totals(saved):
    assert len(read_table(saved("word,count\nall,4\nwhole,5\ntotal,2\n"))) == 3


def test_the_raw_grid_keeps_blank_cells_and_row_numbers(saved):
    assert read_rows(saved("\t\tC\n\na\tb\n")) == {1: ["", "", "C"], 3: ["a", "b"]}


@pytest.mark.parametrize(
    ("column", "condition", "lines"),
    [
        ("party", "WHIG", [2, 3]),
        ("party", {"not": "whig"}, [4]),
        ("code", "t", [3]),
        ("end", {"max": "1575"}, [2, 3]),
        ("end", "900", [2]),
        ("day", {"min": "1850-03", "max": "1850"}, [3]),
        ("day", {"max": "1850"}, [2, 3]),
    ],
)
def test_where(saved, column, condition, lines):
    rows = "party,code,end,day\nWhig,T,900.0,1850-01-05\nwhig ,t,1575,1850-12-31\nTory,d,1600,1851-01-01\n"
    assert read_table(saved(rows)).where({column: Condition.model_validate(condition)}).lines == lines


def test_a_misspelt_value_in_where_is_an_error(saved):
    with pytest.raises(UserError, match="Did you mean 'Democratic'"):
        read_table(saved("a,b\nWhig,1\nDemocratic,2\n")).where(
            {"a": Condition(**{"is": ["Whig", "Democrat"]})}
        )


@pytest.mark.parametrize(
    "content", ["null\r\n café \r\n\r\n,\n", "# my list\nnull; café\n,", '"null",café\r,']
)
@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "cp1252"])
def test_word_lists(saved, content, encoding):
    if (encoding, content[:5]) == ("cp1252", "null\r"):
        with pytest.raises(UserError, match="Save it as UTF-8"):  # this one accent passes for Greek
            read_word_list(saved(content.encode(encoding), "words.txt"))
        return
    assert read_word_list(saved(content.encode(encoding), "words.txt")) == ["null", "café", ","]


@pytest.mark.parametrize("text", ["don’t", "Straße;Größe", "The café’s owner."])
def test_short_windows_texts(text):
    assert decode(text.encode("cp1252"))[0] == text


@pytest.mark.parametrize(
    ("text", "encoding"),
    [
        ("Žmonės šiandien ėjo į mišką rinkti grybų ir uogų, o vaikai žaidė prie upės.", "cp1257"),
        ("Wczoraj poszliśmy do lasu, gdzie rosną piękne świerki i są źródła czystej wody.", "iso8859-2"),
        (
            "Die Bürger müssen über die Größe der Straße und über die Häuser der Städte sprechen. " * 2,
            "mac_roman",
        ),
    ],
)
def test_the_detector_is_not_overruled(text, encoding):
    assert decode(text.encode(encoding))[0] == text


def test_a_named_encoding_is_obeyed_past_a_stray_byte():
    data = "Bürger,x\n".encode() + b"\x92,y\n"
    assert decode(data, "utf-8") == ("Bürger,x\n\ufffd,y\n", "utf-8")
    assert lines.open_lines(io.BytesIO(data), "UTF8").text.read() == "Bürger,x\n\ufffd,y\n"
    assert decode("naïve café".encode("mac_roman"), "mac_roman")[0] == "naïve café"


def test_a_named_encoding_does_not_spoil_files_in_unicode():
    assert [decode("мир".encode(used), "koi8-r")[0] for used in ("koi8-r", "utf-8", "utf-16")] == ["мир"] * 3
    assert decode("war".encode("utf-16-le"), "utf-16-le")[0] == "war"


@pytest.mark.parametrize("encoding", ["utf-8", "utf-16", "utf-32"])
def test_a_stream_longer_than_its_head(monkeypatch, encoding):
    monkeypatch.setattr(lines, "HEAD_BYTES", 64)
    text = "語語語 é𝒳\n" * 50
    assert lines.open_lines(io.BytesIO(text.encode(encoding))).text.read() == text


def test_real_tables(real_table):
    assert len(read_table(real_table("td_deletion.txt"))) == 6989
    assert read_table(real_table("final_devoicing.csv")).text("Onset1Type")[0] == "None"


@pytest.mark.parametrize(
    "years",
    [
        ("1.890", "1.935"),
        ("1,890", "1,935"),
        ("890", "1.935"),
        ("1 890", "1 935"),
        ("1.890E+03", "1.935E+03"),
        ("about 1890", "2750"),
    ],
)
@pytest.mark.parametrize(("limit", "line"), [("min", 3), ("max", 2)])
def test_where_reads_numbers_however_they_are_written(saved, years, limit, line):
    table = read_table(saved("year;n\n{};1\n{};2\n".format(*years)))
    assert table.where({"year": Condition.model_validate({limit: "1900"})}).lines == [line]


def test_where_keeps_phonetic_signs_apart_but_not_widths(saved):
    table = read_table(saved("sound,n\nkʰa,1\nkha,2\nｋｈａ,3\n"))
    assert table.where({"sound": Condition.model_validate("kha")}).lines == [3, 4]
