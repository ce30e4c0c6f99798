"""New and vanished words, told apart from the spellings and scanning errors that come and go as well."""

from difflib import SequenceMatcher

import numpy as np
import pandas as pd

from wordtide.analyses.spellings import FEWEST_SHARED, Edit, alike_pairs
from wordtide.analyses.trends.sections.kinds import ORDER, apart
from wordtide.analyses.trends.sections.results import Results
from wordtide.phrasing import date_range, listing, plural, quoted
from wordtide.section import Finding, ResultTable, Section
from wordtide.stats.scan.spans import period_dates
from wordtide.stats.scan.table import arrivals

NAMED = 4
LEAST_USES = 0.25  # of a form's: a rarer lookalike cannot have stood in for it
FEWEST_CONSONANTS = 4  # for forms that differ only in their vowels to be alike
NOTE = (
    "Absent for longer than chance would explain. This describes the corpus, not the language. A form that "
    f"`resembles` one in use at other dates may be a spelling of it, or a scanning error. {ORDER}"
)


def add_arrivals(section: Section, results: Results) -> None:
    """Adds both tables. Their findings name only forms that resemble no other."""
    table, design = results.table, results.design
    labels = pd.Index(design.documents.periods.label)
    dates = dict(zip(labels, map(date_range, *period_dates(design.documents)), strict=True))
    lists = arrivals(table, design, results.counts)
    alike = alike_pairs(table["token"].tolist(), np.arange(len(table)))
    for (kind, end, way), rows in zip([("new", "first", -1), ("vanished", "last", 1)], lists, strict=True):
        reach = way * labels.get_indexer(table[f"{end}_period"])
        resembles = lookalikes(rows["token"].tolist(), table.assign(reach=reach), *alike)
        rows = apart(rows.merge(table[["token", "kind"]]).assign(resembles=pd.array(resembles, "str")))
        rows = rows.reset_index(drop=True)
        section.tables.append(ResultTable(f"{kind}_words", f"{kind.capitalize()} words", rows, NOTE))
        if len(rows):
            plain = rows[(rows["resembles"] == "") & ~rows["token"].map(_is_too_short)].head(NAMED)
            examples = listing(
                f"{quoted(word)} ({end} seen in {dates[period]})"
                for word, period in zip(plain["token"], plain[f"{end}_period"], strict=True)
            )
            examples = examples and (", such as " if len(plain) < len(rows) else ": ") + examples
            verb, when = ("begin", "later") if way < 0 else ("stop", "earlier")
            subject = plural(len(rows), f"written form {verb}s", f"written forms {verb}")
            text = f"{subject} {when} than chance would explain"
            section.findings.append(Finding("result", f"{text}{examples}.", words=list(plain["token"])))


def lookalikes(forms: list[str], vocabulary: pd.DataFrame, own: np.ndarray, other: np.ndarray) -> list[str]:
    """For each form, the closest that is spelt almost alike and reaches further in time, or its two halves; or ''.

    `vocabulary` has every `token`, with its `count` and its `reach`. `own` and `other` are its `alike_pairs`.
    """
    if not forms:
        return []
    names = vocabulary["token"].tolist()
    count, reach = (vocabulary[column].to_numpy() for column in ("count", "reach"))
    place = {name: at for at, name in enumerate(names)}

    def outlasts(other: np.ndarray | int, own: np.ndarray | int) -> np.ndarray:
        return (reach[other] > reach[own]) & (count[other] >= LEAST_USES * count[own])

    def in_halves(form: str) -> str:
        for cut in range(2, len(form) - 1):
            halves = form[:cut], form[cut:]
            if all(half in place and outlasts(place[half], place[form]) for half in halves):
                return " ".join(halves)
        return ""

    kept = np.isin(own, [place[form] for form in forms]) & outlasts(other, own)
    pairs = [
        (a, b) for a, b in zip(own[kept], other[kept], strict=True) if Edit.of(names[a], names[b]).is_slight
    ]
    # "maneuvers" is far from "manoeuvres" by edits, but has the same consonants.
    consonants = vocabulary["token"].str.replace("[aeiou]", "", regex=True).to_numpy()
    having = vocabulary.groupby(consonants).indices
    for at in (place[form] for form in forms if len(consonants[place[form]]) >= FEWEST_CONSONANTS):
        pairs += [(at, each) for each in having[consonants[at]] if outlasts(each, at)]
    ranked = sorted((SequenceMatcher(None, names[a], names[b]).ratio(), count[b], a, b) for a, b in pairs)
    alike = {names[a]: names[b] for *_, a, b in ranked}
    return [alike.get(form) or in_halves(form) for form in forms]


def _is_too_short(form: str) -> bool:
    """Whether a form in an alphabet has too few letters for its lookalikes to be found: "ail" for "all"."""
    return len(form) <= FEWEST_SHARED and form.lower() != form.upper()
