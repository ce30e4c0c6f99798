from datetime import date

import pytest
from hypothesis import given
from hypothesis import strategies as st

from wordtide.files.dates import Span, read_date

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
        *("", "n.d.", "unknown", "NA", "0", "9999", "-44", "44 BC", "1200 B.C.", "before 1850", "1855-1850"),
        *("1850-13", "1850-02-30", "31/31/1850", "3/4/21", "vol. 123", "18501", "1850, 1900", "3 March"),
    ],
)
def test_what_is_not_a_date(text):
    assert read_date(text) == []


def test_a_date_that_could_be_either_has_both_readings_with_the_day_first_one_first():
    assert [str(span) for span in read_date("01/02/1850")] == ["1850-02-01", "1850-01-02"]


@given(st.dates(date(1, 1, 1), date(2400, 1, 1)), st.integers(0, 4000))
def test_a_span_reads_back_from_its_own_label(first, days):
    span = Span(first, date.fromordinal(first.toordinal() + days))
    assert read_date(str(span)) == [span]


@given(st.text("0123456789-/., :sqTZ?[]marchto²٣", max_size=24))
def test_any_text_gives_ordered_spans_or_none(text):
    assert all(span.first <= span.middle <= span.last for span in read_date(text))
