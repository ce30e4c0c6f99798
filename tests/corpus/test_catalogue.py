import pytest

from wordtide.corpus.dating.paths import path_dates
from wordtide.errors import UserError


def texts(*names):
    return dict.fromkeys(names, "some words")


def dated(*dates):
    return {"t.csv": "id,date,text\n" + "".join(f'{n},"{date}",a b c\n' for n, date in enumerate(dates))}


@pytest.mark.parametrize(
    "expected",
    [
        {"1946/ARG_01_1946.txt": "1946", "1946/MAR_01_1946.txt": "1946", "1947/ARG_02_1947.txt": "1947"},
        {"2007_113.txt": "2007", "2007_11.txt": "2007", "2008_1999.txt": "2008"},
        {"1789-Washington.txt": "1789", "1790-Washington-1.txt": "1790", "1801-May.txt": "1801"},
        {"0007_1850.txt": "1850", "1234_1860.txt": "1860", "3456_1870.txt": "1870"},
        {"1850/a.txt": "1850", "1860/b.txt": "1860"},
        {"download 2023/1850 a.txt": "1850", "download 2023/1860 b.txt": "1860"},
        {"1850s/1853.txt": "1853", "1860s/1861.txt": "1861", "1860s/letter.txt": "1860-1869"},
        {"1850/03/02/a.txt": "1850-03-02", "1851/11/30/a.txt": "1851-11-30"},
        {"news_2020-03-02.txt": "2020-03-02", "news_20200401.txt": "2020-04-01"},
        {"3 March 1850.txt": "1850-03-03", "April 1850.txt": "1850-04", "1851-jan.txt": "1851-01"},
        {"1850-03 a.txt": "1850-03", "1850-04 b.txt": "1850-04"},
        {"1850/0001.txt": "1850", "1850/0999.txt": "1850", "1860/1000.txt": "1860"},
    ],
)
def test_dates_in_paths(load, expected):
    assert load(texts(*expected), {"keep_strays": True}).dates == expected


def test_serial_numbers_are_not_years(load):
    with pytest.raises(UserError, match=r"no date.*\n.*corpus\.fields"):
        load(texts("doc_0950.txt", "doc_1850.txt", "doc_2900.txt"))


def test_rival_years_in_a_path_are_not_guessed_between(load):
    files = texts("Orwell_1903_1949.txt", "Woolf_1882_1925.txt")
    with pytest.raises(UserError, match="more than one date in the path: 1903 or 1949"):
        load(files)
    assert load(files, fields="{author}_{born}_{year}").periods == ["1949", "1925"]


def test_fields(load):
    corpus = load(
        texts("x/news/van_Dyke_850.txt", "x/law/{É}_1851.TXT", "notes.txt"),
        fields="{genre}/{author}_{year}.txt",
    )
    assert corpus.documents.metadata == {
        "genre": ["law", "news"],
        "author": ["{É}", "van_Dyke"],
        "year": ["1851", "850"],
    }
    assert corpus.periods == ["1851", "850"]
    assert corpus.skipped == {"notes.txt": "the path does not fit corpus.fields"}


def test_undated_documents_are_skipped_with_a_reason(load):
    corpus = load(dated("1623", "", "n.d.", "19999", "before 1850"))
    assert corpus.dates == {"0": "1623"}
    assert list(corpus.skipped.values()) == [
        "no date",
        "no date: 'n.d.' is not a date",
        "no date: '19999' is not a date",
        "no date: 'before 1850' is not a date",
    ]


@pytest.mark.parametrize("written", ["42370", "42370.75", "1451606400", "1451606400000"])
def test_a_column_of_excel_or_unix_dates(load, written):
    assert load(dated(written)).dates == {"0": "2016-01-01"}


def test_day_and_month_are_asked_about_only_where_the_period_depends_on_it(load):
    files, monthly = dated("01/02/1850", "03/04/1850"), {"bin": "month"}
    assert load(files).dates == {"0": "1850", "1": "1850"}
    with pytest.raises(UserError, match=r"1850-02-01 or 1850-01-02.*corpus\.date_order"):
        load(files, monthly)
    assert load(files, monthly, date_order="MDY").periods == ["1850-01", "1850-03"]
    assert load(dated("01/02/1850", "25/04/1850"), monthly).periods == ["1850-02", "1850-04"]
    with pytest.raises(UserError, match="date_order"):
        load(dated("01/02/1850", "25/04/1850", "04/25/1850"), monthly)


@pytest.mark.parametrize(
    ("bin", "labels", "times", "step"),
    [
        ("year", ["1849", "1851"], [1849, 1851], 2),
        ("decade", ["1840", "1850"], [1844.5, 1854.5], 1),
        ("25", ["1825", "1850"], [1837, 1862], 1),
        ("quarter", ["1849-Q4", "1851-Q1"], [1849.875, 1851.125], 5),
        ("month", ["1849-12", "1851-03"], [1849 + 11.5 / 12, 1851 + 2.5 / 12], 15),
        ("day", ["1849-12-31", "1851-03-02"], [1849 + 364.5 / 365, 1851 + 60.5 / 365], 426),
    ],
)
def test_periods(load, bin, labels, times, step):
    periods = load(dated("1851-03-02", "1849-12-31"), {"bin": bin}).documents.periods
    assert periods.label == labels
    assert periods.time == pytest.approx(times, abs=1e-9)
    assert periods.ordinal[1] - periods.ordinal[0] == step


def test_spans_sit_at_their_middle_and_are_too_coarse_for_months(load):
    files = dated("1850-1856", "1850s", "1850", "1850-03")
    corpus = load(files)
    assert corpus.periods == ["1853", "1854", "1850", "1850"]
    assert "at their middle (2 documents)" in corpus.notes
    monthly = load(files, {"bin": "month"})
    assert list(monthly.dates) == ["3"]
    assert monthly.skipped["2"] == "date too coarse for time.bin: 1850 does not name a month"


def test_year_month_and_day_columns_make_one_date(load):
    files = {"t.csv": "Year,Month,Day,text\n1850,March,2,a b c\n1850,4,,a b c\n1851,,,a b c\n"}
    assert load(files).documents.date == ["1850-03-02", "1850-04", "1851"]


def test_an_empty_date_is_made_up_from_a_year_but_not_from_a_timestamp(load):
    corpus = load({"t.csv": "date,year,timestamp,text\n,1850,2020-01-01,a b c\n,,2020-01-01,a b c\n"})
    assert corpus.dates == {"t.csv#2": "1850"}


def test_from_to_and_where(load):
    files = texts("1849_a.txt", "1850_a.txt", "1851_b.txt", "1852_a.txt", "1853_a.txt")
    corpus = load(files, {"from": "1850", "to": "1852"}, fields="{year}_{kind}", where={"Kind": "a"})
    assert corpus.periods == ["1850", "1852"]
    assert corpus.skipped["1851_b.txt"] == "left out by corpus.where: kind is 'b'"
    assert corpus.skipped["1853_a.txt"] == "outside time.from and time.to: 1853"


@pytest.mark.parametrize(
    "name", ["x/007.txt", "007.txt", "007", "7", "X\\007.TXT", "C:\\me\\texts\\x\\007.txt"]
)
@pytest.mark.parametrize("id", ["file", None])
def test_a_metadata_row_names_its_file_in_any_usual_way(load, name, id):
    files = texts("x/007.txt", "x/cafe\u0301.txt", "1999.txt") | {
        "m.csv": f"Year;File;Author\n1850;{name};None\n1851;café;NA\n1852;lost.txt;X\n"
    }
    corpus = load(files, metadata="texts/m.csv", id=id)
    assert corpus.dates == {"x/007.txt": "1850", "x/cafe\u0301.txt": "1851"}
    assert corpus.documents.metadata["Author"] == ["None", "NA"]
    assert corpus.skipped == {
        "lost.txt": "no file for this metadata row: row 4 of the table",
        "1999.txt": "no row in the metadata table",
    }


def test_join(load):
    files = texts("ARG_1946.txt", "usa_1946.txt", "ARG_1947.txt", "XYZ_1947.txt")
    files["m.csv"] = "country,region\nARG,South\nUSA,North\nFRA,Europe\n"
    corpus = load(files, metadata="texts/m.csv", fields="{country}_{year}.txt", join="country")
    assert corpus.documents.metadata["region"] == ["South", "South", "", "North"]
    assert "no row for 1 document" in corpus.notes


def test_repeated_ids_are_made_unique(load):
    files = {"t.csv": "id,year,text\n" + "".join(f"{id},1850,a b c\n" for id in ("007", "007", "007 (2)"))}
    corpus = load(files)
    assert list(corpus.dates) == ["007", "007 (3)", "007 (2)"]
    assert "repeated (1 time)" in corpus.notes


@pytest.mark.parametrize(
    ("table", "settings", "message"),
    [
        ("file,year\na,1850\n", {}, "'a' could be 1850/a.txt or 1860/a.txt"),
        ("file,year\nb,1850\nb,1851\n", {}, "rows 2 and 3 both describe 'b'"),
        ("file,year\nz,1850\n", {}, "No row of texts/m.csv matches"),
        ("file,year\nb,1850\n", {"date": "yaer"}, "Did you mean 'year'"),
        ("file,year\nb,1850\n", {"cluster": "author"}, "corpus.cluster: there is no column 'author'"),
        ("file,year\nb,1850\n", {"adjust": "genre"}, "corpus.adjust: there is no column 'genre'"),
        ("file,year\nb,1850\n", {"fields": "{year"}, "braces"),
        ("file,year\nb,1850\n", {"fields": "{a}+{b}"}, "fits no file"),
        ("file,year\nb,1850\n", {"encoding": "ansi-ish"}, "is not known"),
        ("file,year\nb,1850\n", {"time": {"from": "soon"}}, "time.from"),
        ("file,year\nb,1850\n", {"time": {"from": "1900"}}, "No document is left"),
        ("file,year\nb,1850\n", {"path": "txets"}, "no file or folder 'txets'"),
    ],
)
def test_mistakes_are_named(load, table, settings, message):
    with pytest.raises(UserError, match=message):
        load(
            texts("1850/a.txt", "1860/a.txt", "b.txt") | {"m.csv": table}, metadata="texts/m.csv", **settings
        )


@pytest.mark.parametrize(
    "pattern", ["{serial}_{year}.txt", "letter {serial} {year}.txt", "{year}_{serial}.txt"]
)
def test_serial_numbers_of_any_length_leave_the_year_alone(pattern):
    years = {
        pattern.format(serial=serial, year=1800 + serial % 7): str(1800 + serial % 7)
        for serial in range(3000)
    }
    assert path_dates(list(years)) == (years, {})
