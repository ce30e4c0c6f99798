"""What a TEI header says of its work: title, author, language, and the date of the work itself."""

import re

from wordtide.corpus.readers.markup import XML, Element, local_name, one_line
from wordtide.files.dates import read_date

# Where the work's own date may be, the best first. The header's other dates are the digital edition's.
DATES = (
    "{*}teiHeader/{*}profileDesc/{*}creation//{*}date",
    "{*}teiHeader//{*}origDate",
    "{*}teiHeader//{*}origin//{*}date",
    "{*}teiHeader//{*}origin",
    "{*}teiHeader//{*}correspAction[@type='sent']/{*}date",
    "{*}teiHeader//{*}sourceDesc//*[@type='firstEdition']//{*}date",
    "{*}teiHeader//{*}sourceDesc//{*}date[@type='firstPublication']",
    "{*}standOff//{*}event[@type]",
    "{*}teiHeader//{*}setting/{*}date",
    ANY_SOURCE := "{*}teiHeader//{*}sourceDesc//{*}date",
    "{*}teiHeader/{*}profileDesc/{*}creation",
    "{*}text/{*}front//{*}docDate",
)
# Dates within these are of people, or of what befell a manuscript later.
NOT_THE_WORK = {
    *("author", "editor", "person", "respStmt", "seriesStmt", "note"),
    *("acquisition", "provenance", "binding", "additions", "accMat", "adminInfo", "surrogates"),
}
_NOT_THE_WORKS_TYPE = re.compile("digit|electr|online|access|download|birth|death", re.IGNORECASE)
BOUNDS = {"notBefore": "after", "notAfter": "before"}


def metadata_of(work: Element) -> dict[str, str]:
    """The title, author and language of a <TEI>, and the keys under its <textDesc>."""
    statement = "{*}teiHeader/{*}fileDesc/{*}titleStmt/{*}"
    found = {name: one_line(work.find(statement + name)) for name in ("title", "author")}
    language = work.find("{*}teiHeader//{*}language[@ident]")
    found["language"] = work.get(f"{XML}lang", "") if language is None else language.get("ident")
    for element in work.iterfind("{*}teiHeader//{*}textDesc/*[@key]"):
        found[local_name(element)] = element.get("key")
    return {name: value for name, value in found.items() if value}


def date_of(work: Element) -> str:
    """The earliest date in the best place that has any, as it is written."""
    unreadable = ""
    for place in DATES:
        # A work that is only known to be older than some year is not dated by its modern edition.
        if place == ANY_SOURCE and unreadable.startswith(tuple(BOUNDS.values())):
            break
        written = [_written(element) for element in work.iterfind(place) if _dates_the_work(element)]
        if dated := [(readings[0], text) for text in written if (readings := read_date(text))]:
            return min(dated)[1]
        unreadable = unreadable or next(filter(None, written), "")
    return unreadable


def _dates_the_work(element: Element) -> bool:
    if local_name(element) == "origin" and len(element) and not element.attrib:
        return False  # its parts have been looked at
    return not any(
        local_name(around) in NOT_THE_WORK or _NOT_THE_WORKS_TYPE.search(around.get("type", ""))
        for around in (element, *element.iterancestors())
    )


def _written(element: Element) -> str:
    def given(*names: str) -> str:
        return next(filter(None, (element.get(name + kind) for name in names for kind in ("", "-iso"))), "")

    first, last, text = given("from", "notBefore"), given("to", "notAfter"), one_line(element)
    if exact := given("when", "value") or (first and last and f"{first} to {last}"):
        return exact
    for bound, word in BOUNDS.items():
        # The text is a date only if it says more than the bound does, as "c. 1340" beside notAfter="1350".
        if (year := given(bound)) and (not read_date(text) or year[:4].lstrip("0") in text):
            return f"{word} {year}"
    return text or first or last
