"""Tells of the words whose use changed."""

from typing import Any

import pandas as pd

from wordtide.analyses.discoveries.declaration import FOLDER, USES
from wordtide.analyses.discoveries.stored import found_in_text, not_sought
from wordtide.analyses.trends.sections.kinds import ORDER, apart, other_kinds
from wordtide.figures.sketch import Bar, Bars
from wordtide.job import Job
from wordtide.phrasing import evidence, listing, number, percent, plural, quoted
from wordtide.section import Finding, Headline, ResultTable, Section
from wordtide.stats.scan.significance.trend import LEVEL

COLUMNS = [
    *("token", "score", "p", "q", "gained", "lost", "early_neighbours", "late_neighbours", "kind"),
    *("change", "drift", "count"),
]
SHOWN = ["token", "gained", "lost", "early_neighbours", "late_neighbours", "q", "kind"]
LISTED, DESCRIBED, NAMED = 15, 5, 3
CAUTION = "That is a change of use, which may be one of topic or wording and not of meaning."
METHODS = (
    "For change of use, each word's contexts (three tokens on each side, in up to 400 occurrences from each half of "
    "the corpus) were compared between the halves and within them, across 16 folds of whole {units}. A jackknife t "
    "test over the folds asked whether its change was over twice the median change of words as frequent, with q "
    "values by the method of Benjamini and Hochberg (1995)."
)


def run(job: Job) -> dict[str, Section]:
    """The section on changes of use, from the tests that were saved."""
    found = found_in_text(job, USES)
    table = pd.DataFrame(found.get("table") or {}, columns=COLUMNS)
    changed, section, note = table[table["q"] < LEVEL], Section("Changes of use"), ""
    if "shortage" in found:
        section.findings.append(not_sought("changes of use", found["shortage"]))
    else:
        note = "Early is {} and late is {}. Neighbours are the words whose contexts were most like its own.".format(
            *found["halves"]
        )
        section.findings = _findings(changed, len(table), found)
        section.methods.append(METHODS.format(units=found["units"]))
    main = apart(changed, LISTED)[SHOWN].reset_index(drop=True)
    section.tables = [
        ResultTable("changed_uses", "The main changes of use", main, f"{ORDER} {note}", len(main) > 0),
        ResultTable("usage", "Every word tested for a change of use", table, note),
    ]
    return {FOLDER: section}


def _findings(changed: pd.DataFrame, tested: int, found: dict[str, Any]) -> list[Finding]:
    early, late = found["halves"]
    text = f"Of {plural(tested, 'word')} tested, the company of {f'{len(changed):,}' if len(changed) else 'none'} "
    text += f"was shown to change from {early} to {late} by over twice what is usual for words as frequent (q < 0.05). "
    if changed.empty:
        return [Finding("unclear", f"{text}Smaller changes are not ruled out.")]
    findings = [Finding("result", text + CAUTION)]
    told = changed[(changed["kind"] == "content") & (changed["gained"] + changed["lost"] != "")].head(
        DESCRIBED
    )
    findings += [
        Finding("change", _sentence(row, found), None if place else _headline(row, early, late))
        for place, row in enumerate(told.itertuples())
    ]
    if others := other_kinds(changed):
        findings.append(Finding("result", f"The main changes of use of other kinds: {others}."))
    return findings


def _headline(row: Any, early: str, late: str) -> Headline:
    way, words = ("more", row.gained) if row.gained else ("less", row.lost)
    text = f"{quoted(row.token)} came to stand {way} often near {_named(words)}"
    bars = [
        Bar(row.token, row.change, number(row.change, 2)),
        Bar("words as frequent", row.drift, number(row.drift, 2), 1),
    ]
    # It is harder to read than a change of rate, so it follows any of those.
    return Headline(text, Bars(f"Change of company, from {early} to {late}", bars), CAUTION, size=0)


def _named(words: str) -> str:
    return listing(map(quoted, words.split(", ")[:NAMED]))


def _sentence(row: Any, found: dict[str, Any]) -> str:
    early, late = found["halves"]
    bunched = "".join(
        f" Of its uses in {found['halves'][half]}, {percent(share)} are from {dates}."
        for half, share, dates in found["bunched"].get(row.token, ())
    )
    sides = [
        f"{way} often near {_named(words)}"
        for way, words in (("more", row.gained), ("less", row.lost))
        if words
    ]
    claim = f"The use of {quoted(row.token)} changed ({evidence(row.q, 'q')})."
    return f"{claim} Compared with {early}, in {late} it stood {', and '.join(sides)}.{bunched}"
