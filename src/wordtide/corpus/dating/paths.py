"""The date in each file's path.

One path cannot tell a year from a serial number, but a corpus can: a place in the paths holds dates
if most of the numbers there are years, and if they are not all the same while another place varies.
"""

import re
from collections import Counter
from functools import cache
from typing import NamedTuple

from wordtide.files.dates import MONTHS, read_date

MOSTLY = 0.6  # a clear majority: one number of four digits in eight looks like a year
_YEAR, _MONTH, _DAY = r"(?:1\d|20)\d\d", r"(?:0[1-9]|1[0-2])", r"(?:0[1-9]|[12]\d|3[01])"
_NAME = "|".join(sorted(MONTHS, key=len, reverse=True))
_NUMBER = re.compile(
    rf"""(?<!\d)(?:(?P<date>
        {_YEAR}[-_.](?:0?[1-9]|1[0-2])[-_.](?:{_DAY}|[1-9]) | {_YEAR}{_MONTH}{_DAY}(?:\d{{6}})?
      | [0-3]?\d[-_.][0-3]?\d[-_.]{_YEAR} | {_YEAR}[-–]{_YEAR} | {_YEAR}[-_]?q[1-4]
      | (?:1\d|20)\d0s(?![a-z])
    ) | (?P<year>{_YEAR})(?=[-_.](?P<next>\d+)|) | \d{{3,}})(?!\d)""",
    re.VERBOSE,
)
_MONTH_BEFORE = re.compile(rf"(?:(?<!\d)\d\d?[-_. ]*)?(?<![a-z])(?:{_NAME})[-_. ]*(?:\d\d?[-_., ]+)?\Z")
_MONTH_AFTER = re.compile(rf"[-_. ](?:{_NAME})(?![a-z])(?:[-_. ]{_DAY}(?!\d))?")
_WORD = re.compile(r"(?<![^\W\d_])[a-z]{2,}(?![^\W\d_])")
_DIGITS = re.compile(r"\d+")
_FOLDERS = re.compile(rf"(?<![^/])({_YEAR})/({_MONTH})/(?:({_DAY})/)?")

Place = tuple[int, bool, int]  # folder depth (-1 for the file's name), text before it, which number


class _Found(NamedTuple):
    place: Place
    date: str  # empty for a number that is no date
    finer: str  # the date with what may be its month, or "?" where that cannot be one


def path_dates(paths: list[str]) -> tuple[dict[str, str], dict[str, str]]:
    """Each path's date as written, and for paths with rival dates, those."""
    shapes = {path: _shape(path) for path in dict.fromkeys(paths)}
    in_folder = cache(
        lambda folder: [n for depth, part in enumerate(folder.split("/")) for n in _numbers(part, depth)]
    )
    found, tally = {}, Counter[_Found]()
    for (folder, name), count in Counter(shapes.values()).items():
        found[folder, name] = (*_numbers(name, -1), *in_folder(_folders_joined(folder)))
        for number in found[folder, name]:
            tally[number] += count
    dated, numbered = Counter[Place](), Counter[Place]()
    values: dict[Place, set[str]] = {}
    for number, count in tally.items():
        numbered[number.place] += count
        if number.date:
            dated[number.place] += count
            values.setdefault(number.place, set()).add(number.date + number.finer.strip("?"))
    places = {place for place in dated if dated[place] > MOSTLY * numbered[place]}
    if any(len(values[place]) > 1 for place in places):
        places = {place for place in places if len(values[place]) > 1 or 2 * dated[place] <= len(shapes)}
    # 2007_11 has no month beside 2007_113, and nor has MAR_01_1946 beside ARG_01_1946.
    bare = Counter[Place]()
    for number, count in tally.items():
        bare[number.place] += count * (len(number.date) == 4 and not number.finer)
    monthless = {number.place for number in tally if number.finer == "?"}
    monthless |= {place for place in places if bare[place] > dated[place] / 2}

    @cache
    def settle(numbers: tuple[_Found, ...]) -> list[str]:
        written = [n.date if n.place in monthless else n.finer or n.date for n in numbers]
        if len(set(written)) > 1 and not _nested(written):
            usual = max(dated[n.place] for n in numbers)
            written = [date for date, n in zip(written, numbers, strict=True) if dated[n.place] == usual]
        return _nested(written) or written

    settled = {
        shape: settle(tuple(n for n in numbers if n.date and n.place in places))
        for shape, numbers in found.items()
    }
    dates: dict[str, str] = {}
    rivals: dict[str, str] = {}
    for path, shape in shapes.items():
        if written := settled[shape]:
            (dates if len(written) == 1 else rivals)[path] = " or ".join(written)
    return dates, rivals


def _shape(path: str) -> tuple[str, str]:
    """The folder, and the name with x for each word that is no month, so that names alike are read once."""
    folder, _, name = path.lower().rpartition("/")
    return folder, _WORD.sub(lambda word: word[0] if word[0] in MONTHS else "x", name)


@cache
def _folders_joined(folder: str) -> str:
    """`1850/03/02` as one date."""
    return _FOLDERS.sub(lambda found: "-".join(filter(None, found.groups())) + "/", folder + "/")


def _numbers(part: str, depth: int) -> list[_Found]:
    numbers: list[_Found] = []
    for found in _NUMBER.finditer(part):
        date, year, following = found.groups()
        finer = ""
        if following:
            finer = f"{year}-{following}" if re.fullmatch(_MONTH, following) else "?"
        elif year and (month := _MONTH_BEFORE.search(part, max(0, found.start() - 18), found.start())):
            finer = month[0] + year
        elif year and (month := _MONTH_AFTER.match(part, found.end())):
            finer = year + month[0]
        # Short numbers count too, or the year in 17_1900 would be in the place of the serial in 170_1900.
        earlier = len(_DIGITS.findall(part, 0, found.start()))
        numbers.append(_Found((depth, not part[0].isdigit(), earlier), date or year or "", finer))
    return numbers


def _nested(written: list[str]) -> list[str]:
    """The finest of some dates, if the others contain it."""
    spans = {date: readings[0] for date in written if (readings := read_date(date))}
    if not spans:
        return written[:1]
    finest = min(spans, key=lambda date: spans[date].days)
    inner = spans[finest]
    return (
        [finest]
        if all(span.first <= inner.first and inner.last <= span.last for span in spans.values())
        else []
    )
