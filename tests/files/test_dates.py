import pytest
from hypothesis import given
from hypothesis import strategies as st

from wordtide.files.dates import read_date, with_century
from wordtide.files.spans import Day, Span

WRITTEN = {
    "1850": [
        *("1850", "1850.0", "1850,0", " 1850 ", "1,850", "1850.5", "c. 1850", "ca.1850", "c1850", "circa 1850"),
        *("[1850?]", "?1850", "1850.", "1850-00-00", "Spring 1850", "London, 1850", "1849 [i.e. 1850]"),
        *("１８５０", "1850年", "AD 1850", "3 lutego 1850"),
    ],
    "1850-03-03": [
        *("1850-03-03", "1850-3-03", "1850/3/3", "18500303", "3 March 1850", "March 3rd, 1850", "3. März 1850"),
        *("03-Mar-1850", "3 de marzo de 1850", "Sunday, 3 March 1850", "03/03/1850", "1850年3月3日"),
        *("1850-03-03T23:30:00-08:00", "1850-03-03 00:10:00.123Z", "Sun Mar 03 11:00:00 +0000 1850"),
        *("3/3/1850 11:05 PM", "Sun, 03 Mar 1850 23:59:59 GMT", "1850-03-03 00:00:00 UTC", "18500303T120000Z"),
    ],
    "1850-03": ["1850-03", "March 1850", "03/1850", "185003", "1850-03-00", "Mar. 1850"],
    "1850-03-25": ["25/03/1850", "3/25/1850", "25.3.1850"],
    "1850-1855": ["1850-1855", "1850–55", "1850/1855", "1850 to 1855", "c. 1850 - 1855", "between 1850 and 1855"],
    "1850-1859": ["1850s", "1850's", "the 1850s", "185-?", "[185-]", "185u"],
    "1800-1899": ["19th century", "18--", "18xx"],
    "1850-01-01/1850-03-31": ["1850-Q1", "Q1 1850", "January-March 1850", "1850-01-01/1850-03-31"],
    "-44": ["-44", "−44", "-0044", "-44.0", "44 BC", "44BCE", "c. 44 B.C.E.", "44 v. Chr.",],
    "-43": ["43 av. J.-C.", "公元前43年"],
    "-0044-03-15": ["-0044-03-15", "15 March 44 BC", "March 15, 44 BCE"],
    "-450/-400": ["450-400 BC", "450 BC – 400 BC", "-450/-400", "-0450/-0400", "-450--400", "-450 to -400"],
    "-500/-401": ["5th century BC", "5th c. BCE"],
    "-43/17": ["43 BC - AD 17", "43 BCE–17 CE", "-43/17"],
    "98": ["AD 98", "98 CE", "98 A.D."],
    "1623": ["1623"],
    "1": ["1", "0001"],
    "0850-03-02": ["0850-03-02", "2 March 850"],
    "1700-02-28": ["29 February 1700"],
}  # fmt: skip


@pytest.mark.parametrize(("text", "meant"), [(text, meant) for meant in WRITTEN for text in WRITTEN[meant]])
def test_dates_as_people_write_them(text, meant):
    assert [str(span) for span in read_date(text)] == [meant]


@pytest.mark.parametrize(
    "text",
    [
        *(
            "",
            "n.d.",
            "unknown",
            "NA",
            "0",
            "9999",
            "-9999",
            "0 BC",
            "before 44 BC",
            "400-450 BC",
            "before 1850",
            "1855-1850",
        ),
        *("1850-13", "1850-02-30", "31/31/1850", "3/4/21", "vol. 123", "18501", "1850, 1900", "3 March"),
    ],
)
def test_what_is_not_a_date(text):
    assert read_date(text) == []


def test_a_date_that_could_be_either_has_both_readings_with_the_day_first_one_first():
    assert [str(span) for span in read_date("01/02/1850")] == ["1850-02-01", "1850-01-02"]


@given(st.integers(-900_000, -5000) | st.integers(1, 800_000), st.integers(0, 4000))
def test_a_span_reads_back_from_its_own_label(first, days):
    span = Span(Day.from_ordinal(first), Day.from_ordinal(first + days))
    assert span.days == days + 1
    assert read_date(str(span)) == [span]


@given(st.dates())
def test_days_are_numbered_as_python_numbers_them(day):
    assert Day.from_ordinal(day.toordinal()) == (day.year, day.month, day.day)
    assert Day(day.year, day.month, day.day).ordinal == day.toordinal()


@pytest.mark.parametrize(
    ("text", "meant"),
    {
        "97": "1997", "'05": "2005", "12/25/05": "2005-12-25", "4-Mar-10": "2010-03-04", "Mar-10": "2010-03",
        "March 4th, '97": "1997-03-04", "25-11-19 09:30": "2019-11-25", "190304": "2019-03-04", "11/49": "2049-11",
        "97.03.04": "1997-03-04", "AD 98": "", "44 BC": "", "1850": "", "vol. 12": "", "201903": "",
    }.items(),
)  # fmt: skip
def test_a_year_of_two_digits_is_given_its_century(text, meant):
    assert "".join(map(str, read_date(with_century(text, 1950)))) == meant


@given(st.text("0123456789-/., :sqTZ?[]marchto²٣", max_size=24))
def test_any_text_gives_ordered_spans_or_none(text):
    assert all(span.first <= span.middle <= span.last for span in read_date(text))
