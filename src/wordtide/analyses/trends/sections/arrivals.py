"""New and vanished words, told apart from the spellings and scanning errors that come and go as well."""

from difflib import SequenceMatcher
from itertools import compress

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
# Where a form is in use, a lookalike that stands in for it loses this much of its own rate, and of the form's.
LEAST_LOST = 0.5
MOST_LOST = 3  # times the form's rate: a greater loss has another cause
LEAST_ERRORS = 3  # standard errors, in that loss
NEXT = 0.1  # of the corpus's tokens
FEWEST_CONSONANTS = 4  # for forms that differ only in their vowels to be alike
NOTE = (
    "Absent for longer than chance would explain. This describes the corpus, not the language. `resembles` is a "
    "guess at another spelling: a form with like letters that is commoner where this one is absent. A compound may "
    f"also live on with a hyphen or a space. {ORDER}"
)


def add_arrivals(section: Section, results: Results) -> None:
    """Adds both tables. Their findings name apart the forms that a lookalike stood in for."""
    table, design = results.table, results.design
    labels = pd.Index(design.documents.periods.label)
    dates = dict(zip(labels, map(date_range, *period_dates(design.documents)), strict=True))
    lists = arrivals(table, design, results.counts)
    close = alike_pairs(table["token"].tolist(), np.arange(len(table)))
    count = dict(zip(table["token"].tolist(), table["count"].tolist(), strict=True))
    for (kind, end, way), rows in zip([("new", "first", -1), ("vanished", "last", 1)], lists, strict=True):
        resembles = stand_ins(rows["token"].tolist(), results, way, close)
        rows = apart(rows.merge(table[["token", "kind"]]).assign(resembles=pd.array(resembles, "str")))
        rows = rows.reset_index(drop=True)
        section.tables.append(ResultTable(f"{kind}_words", f"{kind.capitalize()} words", rows, NOTE))
        if len(rows):
            named = rows[[not (_is_too_short(form) or _may_be_two(form, count)) for form in rows["token"]]]
            plain = named[named["resembles"] == ""].head(NAMED)
            examples = listing(
                f"{quoted(word)} ({end} seen in {dates[period]})"
                for word, period in zip(plain["token"], plain[f"{end}_period"], strict=True)
            )
            examples = examples and (", such as " if len(plain) < len(rows) else ": ") + examples
            verb, when = ("begin", "later") if way < 0 else ("stop", "earlier")
            subject = plural(len(rows), f"written form {verb}s", f"written forms {verb}")
            text = f"{subject} {when} than chance would explain{examples}."
            # The guess may be wrong, so it must not hide a form that outranks those named.
            ahead = named.loc[: plain.index[-1]] if len(plain) == NAMED else named
            if len(doubtful := ahead[ahead["resembles"] != ""].head(NAMED)):
                pairs = map(
                    "{} ({})".format, doubtful["token"].map(quoted), doubtful["resembles"].map(quoted)
                )
                text += f" With a lookalike, which may or may not be the same word: {listing(pairs)}."
            section.findings.append(Finding("result", text, words=list(plain["token"])))


def stand_ins(
    forms: list[str], results: Results, way: int, close: tuple[np.ndarray, np.ndarray]
) -> list[str]:
    """For each form, the closest lookalike that took its place, after it (`way` is 1) or before it (-1); or ''.

    `close` are the table's `alike_pairs`. Like letters alone are no evidence: "neutral" is as common where
    "neutron" is used as where it is not.
    """
    spelt = [form for form in forms if any(map(str.isalpha, form))]
    pairs = _lookalikes(spelt, results.table, *close) if spelt else []
    if not pairs:
        return [""] * len(forms)
    words, places = np.unique(pairs, return_inverse=True)
    by_period = results.design.by_period.pool(results.counts(words.tolist()).T)[:, ::-way]
    own, other = by_period[places.reshape(-1, 2).T]
    found = dict(compress(pairs, _stood_in(own, other, results.design.tokens[::-way])))
    return [found.get(form, "") for form in forms]


def _stood_in(own: np.ndarray, other: np.ndarray, tokens: np.ndarray) -> np.ndarray:
    """From pairs x periods, with the form's absence first: whether the other is rarer where the form is used."""
    is_absent, weight = own.cumsum(axis=1) == 0, own / own.sum(axis=1, keepdims=True)
    # Only dates among the form's own or next to them, since over a long time any word may rise or fall.
    is_near = (own == 0) & (tokens.cumsum() >= (is_absent @ tokens)[:, None] - NEXT * tokens.sum())
    without = (other * is_near).sum(axis=1) / (is_near @ tokens)
    rate = own.sum(axis=1) / (~is_absent @ tokens)
    lost, height = without - (weight * other) @ (1 / tokens), (weight * own) @ (1 / tokens)
    error = np.sqrt(without * (weight**2 @ (1 / tokens) + 1 / (is_near @ tokens)))
    least = np.maximum(LEAST_LOST * np.maximum(without, rate), LEAST_ERRORS * error)
    return (least <= lost) & (lost <= MOST_LOST * height)


def _lookalikes(
    forms: list[str], table: pd.DataFrame, own: np.ndarray, other: np.ndarray
) -> list[tuple[str, str]]:
    """A form and its lookalike; the closest last.

    None is of two words, since the counts of "deploy" and "able" do not show that "deploy able" occurs.
    """
    names, count = table["token"].tolist(), dict(zip(table["token"], table["count"], strict=True))
    is_asked = table["token"].isin(forms).to_numpy()[own]
    alike = [(names[a], names[b]) for a, b in zip(own[is_asked], other[is_asked], strict=True)]
    alike = [pair for pair in alike if Edit.of(*pair).is_slight]
    # "maneuvers" is far from "manoeuvres" by edits, but has the same consonants.
    consonants = dict(zip(names, table["token"].str.replace("[aeiou]", "", regex=True), strict=True))
    having = table.groupby(list(consonants.values())).indices
    for form in (form for form in forms if len(consonants[form]) >= FEWEST_CONSONANTS):
        alike += [(form, names[at]) for at in having[consonants[form]] if names[at] != form]
    return sorted(alike, key=lambda pair: (SequenceMatcher(None, *pair).ratio(), count[pair[1]]))


def _may_be_two(form: str, count: dict[str, int]) -> bool:
    """Whether it is two words that are each as common, so that it may live on with a hyphen or a space."""
    halves = ((form[:cut], form[cut:]) for cut in range(2, len(form) - 1))
    return any(min(count.get(half, 0) for half in pair) >= count[form] for pair in halves)


def _is_too_short(form: str) -> bool:
    """Whether a form in an alphabet has too few letters for its lookalikes to be found: "ail" for "all"."""
    return len(form) <= FEWEST_SHARED and form.lower() != form.upper()
