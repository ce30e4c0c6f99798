"""Telling values that name or group documents from running text, such as titles and abstracts."""

import re
from collections.abc import Sequence

from wordtide.corpus.finding.filenames import stem
from wordtide.files.cells import coded
from wordtide.files.output import fingerprint
from wordtide.files.values import shared

LONGEST_RUN = 5  # words: as long as the n-grams that corpora with no licence to share their text do publish
LONGEST_LABEL, MOST_LABELS = 50, 50  # signs and values: about a country's full name, and a legend's worth
_UNSPACED = r"[\u0e00-\u0eff\u1000-\u109f\u1780-\u17ff\u3040-\u9fff]"  # where a word is about two signs
_STAND_IN = r"(?:text|label)-[0-9a-f]{12}"
FIVE_WORDS = re.compile(rf"\S(?:\s+\S+){{4}}|{_UNSPACED}{{10}}|{_STAND_IN}")
ABSOLUTE_PATH = re.compile(r"(?:/|[A-Za-z]:\\)[^/\\]+[/\\]")
_WORD = re.compile(rf"{_UNSPACED}{{1,2}}|(?:(?!{_UNSPACED})[^\W_]|[\u0300-\u036f\u0900-\u0dff]|(?<=\w)['’])+")
_MAY_BE_LONG = re.compile(rf"(?:[\W_][^\W_]*){{{LONGEST_RUN}}}|{_UNSPACED}").search


def is_prose(cells: Sequence[str]) -> bool:
    """Whether a column is running text, or paths. A few short values that repeat are labels, however wordy."""
    values = list(filter(None, coded(cells).values))
    are_labels = len(values) <= min(MOST_LABELS, len(cells) / 3) and all(map(_may_be_label, values))
    return any(map(ABSOLUTE_PATH.match, values)) or (not are_labels and any(map(FIVE_WORDS.search, values)))


def words_in(text: str) -> list[str]:
    """Its words, in any script, with case folded."""
    return _WORD.findall(shared(text))


def is_too_long(text: str) -> bool:
    """Whether a text has over LONGEST_RUN words, be they parted by spaces or as in a file's name."""
    if not _MAY_BE_LONG(text):
        return False
    runs = sum(any(map(str.isalnum, run)) for run in text.split())
    # Dots and brackets part the syllables of one word, and in a code such as 1850-03-02_A_12 figures are no words.
    words = _WORD.findall(text if runs > 1 else re.sub(r"[.()\[\]ˈˌ]", "", text))
    return max(runs, sum(not any(map(str.isdigit, word)) for word in words)) > LONGEST_RUN


def stand_in(value: str) -> str:
    """The value itself, or for one that `is_too_long`, a name that all its spellings share and no other value has.

    A file's path keeps its extension and those of its parts that are short, but not where on a disk it lay.
    """
    if not (_MAY_BE_LONG(value) or ABSOLUTE_PATH.match(value)):
        return value
    file, sign, row = value.rpartition("#") if re.search(r"#\d+\Z", value) else (value, "", "")
    name = stem(file)
    if name == file:
        return _hashed(value) if is_too_long(value) else value
    if ABSOLUTE_PATH.match(name):
        name = f"text-{fingerprint(name)[:12]}/" + re.split(r"[/\\]", name)[-1]
    parts = (_hashed(part) if is_too_long(part) else part for part in re.split(r"([/\\])", name))
    return "".join([*parts, file[len(name) :], sign, row])


def bare_reason(reason: str) -> str:
    """Why a document was skipped, without what the reason quotes after its colon."""
    return reason.partition(":")[0]


def _may_be_label(value: str) -> bool:
    return (
        len(value) <= LONGEST_LABEL and value[-1] not in ".?!。" and not re.match("text-[0-9a-f]{12}", value)
    )


def _hashed(text: str) -> str:
    """The prefix lets `is_prose` judge a column of stand-ins as it judged the values."""
    return f"{'label' if _may_be_label(text) else 'text'}-{fingerprint(shared(text))[:12]}"
