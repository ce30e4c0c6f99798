import pytest

from wordtide.errors import Question, UserError
from wordtide.phrasing import date_range
from wordtide.stats.scan.spans import period_dates


def table(*dates, name="date"):
    return {"t 2025.csv": f"{name},text\n" + "".join(f'"{date}",a b c\n' for date in dates)}


@pytest.mark.parametrize(
    ("name", "earliest", "years"),
    [
        ("short-years", 1950, range(1997, 2004)),
        ("yymmdd", 2000, range(2019, 2024)),
        ("two-digit-years", 2000, range(2019, 2023)),
        ("excel-dates", 1900, [1885, 1890, 1899, 1901, 1905, 1910]),
    ],
)
def test_a_missing_century_is_asked_for(case, name, earliest, years):
    with pytest.raises(UserError, match="earliest_year"):
        case(name, trends={})
    run = case(name, corpus={"earliest_year": earliest})
    assert "Fill in corpus.earliest_year" in run.proposal.summary
    assert [int(str(date)[:4]) for date in run.dates.values()] == list(years)


def test_years_before_our_era(case):
    run = case("bce", time={"bin": "year"})
    assert list(map(int, run.dates.values())) == [-350, -44, -430, 120, -379, -1200, 98]
    assert "1200 BCE" in run.notes
    some = case("bce", time={"from": "400 BC", "to": "-1", "bin": 100})
    assert list(map(int, some.study.documents["period"])) == [-400, -100, -400]


def test_six_digits_as_months(load):
    assert load(table("201212", "201301"), {"bin": "month"}).periods == ["2012-12", "2013-01"]
    with pytest.raises(Question, match="date_order to ym"):
        load(table("201101", "201212"))
    assert load(table("201101", "201212"), date_order="ym").periods == ["2011", "2012"]
    assert load(table("040319"), date_order="dmy", earliest_year=2000).documents.date == ["2019-03-04"]


def test_a_short_year_that_stands_first(load):
    assert load(table("97-03-04", "02-03-04"), earliest_year=1950).periods == ["1997", "2002"]
    assert load(table("19-11-25"), earliest_year=2000, date_order="ymd").periods == ["2019"]
    with pytest.raises(UserError, match="is in 2097"):
        load(table("97", "02"), earliest_year=2000)


@pytest.mark.parametrize("odd", [("1850W03", "1851W40"), ("MDCCCL", "MDCCCLI"), ("42370", "42371")])
def test_a_way_of_writing_dates_that_wholly_fails_stops_the_run(load, odd):
    files = table(*range(1850, 1900), *(f"{date}-7-7-7" if "W" in date else date for date in odd))
    with pytest.raises(Question, match="2 documents have dates written in a way"):
        load(files)
    assert len(load(files, skip_unread_dates=True).skipped) == 2


def test_what_says_that_there_is_no_date_is_skipped(load):
    blanks = [
        "",
        "n.d.",
        "s.d.",
        "unknown",
        "?",
        "0",
        "0000-00-00",
        "9999",
        "-99",
        "before 1800",
        "before 1810",
    ]
    corpus = load(table("1850-02-03", "1850-02-30", "1851-02-31", *blanks))
    assert (corpus.periods, len(corpus.skipped)) == (["1850"], len(blanks) + 2)


@pytest.mark.parametrize(
    ("name", "dates"),
    [
        ("Time", ["2019-07-01 10:00", "2020-07-01 11:00"]),
        ("timestamp_ms", [1561975200000, 1593597600000]),
        ("päivämäärä", ["25.7.2019", "25.7.2020"]),
        ("vuosi", [2019, 2020]),
    ],
)
def test_a_column_of_dates_is_found_by_what_it_holds(case, load, name, dates):
    assert load(table(*dates, name=name)).periods == ["2019", "2020"]
    assert [str(date)[:4] for date in case().dates.values()] == ["2019", "2020"]


@pytest.mark.parametrize(
    ("name", "cells"),
    [
        *((name, [1801, 1902]) for name in ("word_count", "id", "born", "score")),
        ("title", ["The war of 1812", "Essays 1820"]),
        ("retrieved", ["2020-01-01", "2021-01-01"]),
        ("user_id", [1561975200, 1593597600]),
    ],
)
def test_what_only_looks_like_a_column_of_dates(load, name, cells):
    assert load(table(*cells, name=name)).periods == ["2025", "2025"]


def test_rival_columns_of_dates_are_asked_about(load):
    with pytest.raises(Question, match="could be in sent and received"):
        load({"t.csv": "sent,received,text\n1850-12-30,1851-01-02,a b c\n"})


def test_titles_that_begin_like_read_mes(case, workspace):
    workspace.write(
        {f"texts/1850/{name}": "a b" for name in ("LICENSE.txt", "LICENSE-MIT.txt", "README_first.txt")}
    )
    assert sorted(case("titles-like-readmes").sizes) == [3, 3, 4]


def test_a_named_encoding_is_obeyed(case):
    assert case("stray-byte", corpus={"encoding": "utf-8"}).counts["bürger"] == 80


def test_dos(case):
    assert case("dos-german").counts["bürger"] == 30


def test_latin_1_is_read_as_a_browser_reads_it(case):
    assert {"don't", "cœur"} <= case("latin1-html").counts.keys()


def test_lithuanian(case, workspace):
    text = "Žmonės šiandien ėjo į mišką rinkti grybų ir uogų, o vaikai žaidė prie upės."
    workspace.write({"texts/1990.txt": text.encode("cp1257")})
    assert {"žmonės", "mišką", "grybų"} <= case().counts.keys()


def test_periods_of_several_years_before_our_era_have_their_own_first_and_last_dates(load):
    documents = load(table("450-440 BC", "410 BC", "15 March 44 BC", "AD 14"), {"bin": 100}).documents
    assert documents.periods.label == ["-500", "-100", "0"]
    assert [list(dates) for dates in period_dates(documents)] == [
        ["-445", "-44", "14"],
        ["-410", "-44", "14"],
    ]
    assert [date_range("-445", last) for last in ("-445", "-44", "14")] == [
        "445 BCE",
        "445–44 BCE",
        "445 BCE to 14 CE",
    ]


def test_each_encoding_that_was_guessed_has_a_file_to_check(load):
    texts = {"1850.txt": "Le café est très bon.", "1851.txt": "El niño come mañana."}
    files = {name: text.encode("cp1252") for name, text in texts.items()}
    files["1852.txt"] = "Мы пошли в лес за грибами и ягодами.".encode("cp1251")
    assert "look wrong in 1851.txt and 1852.txt, set corpus.encoding" in load(files).notes
