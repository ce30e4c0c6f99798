"""The text of a first config."""

import json
import re
from collections.abc import Mapping

# Each key's comment, and the example shown where it is not set. A key with no example is shown only if set.
KEYS = {
    "corpus": {
        "path": ("", ""),
        "format": ("text, table, tei, conllu, vrt, penn, tagged, alto, page, zotero or ngrams", ""),
        "text": ("the column, or list of columns, with the text", ""),
        "split": ("if a file holds many documents, the line that begins each", ""),
        "fields": ("metadata from each file's path; rename the fields as you like", ""),
        "metadata": ("a table with a row for each document", "metadata.csv"),
        "id": ("its column that names the file", "file"),
        "date": ("the column or field with the date", "year"),
        "date_order": ("dmy reads 01/02/1850 as 1 February, mdy as 2 January", ""),
        "earliest_year": ("a year of two digits is the first such year from this one on", ""),
        "skip_unread_dates": ("leave out the documents whose dates cannot be read", ""),
        "cluster": ("documents that share this value are not independent", "author"),
        "adjust": ("measure change within these groups, so that a shifting mix is not taken for it", "genre"),
    },
    "tokens": {
        "language": ("chooses the stop list, stemmer, lemmas and word segmenter", "en"),
        "stopwords": ("a file, a list, or true for the language's list", "true"),
        "reduce": ("none, lemma, stem or wordnet", "lemma"),
    },
    "time": {"bin": ("day, month, quarter, year, decade, or a number of years", "year")},
}
ENDING = """\
trends:
  min_count: 20               # every token this frequent is analysed
  # terms: [war, civil rights]  # words and phrases to look at closely, each with its own figures

# variants:                   # forms that compete, from oldest to newest
#   future:
#     forms: {shall: [shall], will: [will]}
"""


def config_text(chosen: Mapping[str, str], offered: Mapping[str, str], needed: str | None) -> str:
    """`offered` settings are written as comments. `needed` is the one that the user must fill in."""
    lines = ["# A wordtide study. Remove the # before a setting to use it.", "", "output: results"]
    for section, keys in KEYS.items():
        lines += ["", f"{section}:"]
        for key, (comment, example) in keys.items():
            value = chosen.get(key) or offered.get(key) or example
            if value:
                setting = f"  {'' if key in chosen else '# '}{key}: {_scalar(value)}"
                comment = f"FILL THIS IN: {comment}" if key == needed else comment
                lines.append(f"{setting:<28}  # {comment}" if comment else setting)
    return "\n".join([*lines, "", ENDING])


def _scalar(value: str) -> str:
    plain = re.fullmatch(r"[\w/.][\w/. -]*(?<! )", value) and value.lower() != "null"
    return value if plain else json.dumps(value, ensure_ascii=False)
