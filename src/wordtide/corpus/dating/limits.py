"""The span of time that the settings allow. Planning checks it, so it imports no numpy."""

from wordtide.config.corpus import TimeSettings
from wordtide.errors import UserError
from wordtide.files.dates import read_date
from wordtide.files.spans import ALL_TIME, Day


def time_limits(time: TimeSettings) -> tuple[Day, Day]:
    """The first and last days that `time.from` and `time.to` allow."""
    spans = {}
    for key, text in (("from", time.from_), ("to", time.to)):
        readings = read_date(text) if text else [ALL_TIME]
        if len(readings) != 1:
            raise UserError(
                f"time.{key}: '{text}' is not a clear date. Write it as 1850, 1850-03, 1850-03-02 or 44 BCE."
            )
        spans[key] = readings[0]
    if spans["from"].first > spans["to"].last:
        raise UserError(f"time.from ({time.from_}) is later than time.to ({time.to}).")
    return spans["from"].first, spans["to"].last
