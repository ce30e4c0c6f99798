"""A term's collocates as findings, tables and one figure. Every share is the observed one in an era of the figure."""

from __future__ import annotations

from functools import partial
from typing import TYPE_CHECKING

import numpy as np
import pandas as pd

from wordtide.analyses.discoveries.collocates.measures import (
    COLUMNS,
    LEAST,
    LEAST_TESTED,
    PART_COLUMNS,
    Collocates,
    ShiftingMember,
)
from wordtide.analyses.discoveries.collocates.windows import REACH
from wordtide.figures import style
from wordtide.phrasing import listing, number, percent, plural, quoted
from wordtide.section import Chart, Finding, ResultTable, Section
from wordtide.stats.scan.table import ONE_DOCUMENT

if TYPE_CHECKING:
    from matplotlib.figure import Figure

NAMED, DRAWN = 4, 5  # of each list, in a sentence and in the figure
MOVES = {"gained": "rise", "lost": "fall", "mix?": "mix"}
MOVED = {
    "rise": "shown to have gained ground",
    "fall": "shown to have lost ground",
    "mix": "that moved in a way to which the shifting mix of texts may contribute",
}
OTHERS = "other"
LEAST_UNDER_MIX = 0.02  # of the uses: a smaller move that may be the mix is not worth naming
METHODS = (
    f"Collocates were the words up to {REACH} to either side of a term within its sentence, ranked by logDice "
    "(Rychlý 2008). The share of the term's uses that had each of the strongest near was tested as a word's rate "
    "is, with q values among that term's collocates."
)


def no_collocates(term: str, reason: str) -> Section:
    """The section of a term that has none, for this reason."""
    empty = (
        pd.DataFrame(columns=names) for names in (COLUMNS, ["era", *PART_COLUMNS], ["group", *PART_COLUMNS])
    )
    return Section(term, [Finding("too little data", reason)] * bool(reason), _tables(*empty))


def collocate_section(term: str, found: Collocates, members: list[str]) -> Section:
    """`found` is for this term's hits, whose groups are the `members` of a concept."""
    if found.table.empty:
        reason = f"No word stands near {quoted(term)} {LEAST} times, so it has no collocates to list."
        return no_collocates(term, reason * bool(found.uses))
    subject = "the concept " * (len(members) > 1) + quoted(term)
    section = Section(term, tables=_tables(found.table, found.by_era, found.by_group), methods=[METHODS])
    lexical = found.table[found.table["kind"].isin(["content", "name"]) & (found.table["collocate"] != term)]
    if len(lexical):
        strongest = listing(
            f"{quoted(row.collocate)} ({number(row.log_dice)})" for row in lexical.head(NAMED).itertuples()
        )
        text = (
            f"The strongest collocates of {subject} by logDice, among content words and names: {strongest}."
        )
        section.findings.append(Finding("result", text))

    shares, changes = found.era_near.div(found.era_uses, axis=0), found.changes
    tested = changes[changes["p"].notna()]
    section.findings.append(_summary(subject, tested, len(changes)))
    lists = {}
    for move, verdict in MOVES.items() if len(tested) else ():
        rows = tested[(tested["verdict"] == verdict) & (tested["top_document_share"] <= ONE_DOCUMENT)]
        rows = rows[rows["token"].isin(lexical["collocate"])]
        # Only where the first and last era bear the trend out do their shares illustrate it.
        rise = (shares.iloc[-1] - shares.iloc[0])[rows["token"]].to_numpy()
        is_borne_out = np.where(rows["trend"] == "rise", rise, -rise) > LEAST_UNDER_MIX * (verdict == "mix")
        lists[move] = rows.loc[is_borne_out, "token"].head(DRAWN).tolist()
        if lists[move]:
            section.findings.append(_moved(subject, verdict, shares[lists[move][:NAMED]]))
    if found.member and members:
        named = [word for words in lists.values() for word in words[:NAMED]]
        section.findings += _member(found.member, members, named, shares.index)
    moved = [word for words in lists.values() for word in words]
    lists[OTHERS] = [word for word in lexical["collocate"] if word in shares and word not in moved][:DRAWN]
    if len(shares) > 1 and any(lists.values()):
        section.charts.append(_chart(term, lists, found))
    return section


def _summary(subject: str, tested: pd.DataFrame, frequent: int) -> Finding:
    if tested.empty:
        lack = (
            "its uses are from too few periods"
            if frequent
            else f"no word stands near it {LEAST_TESTED} times"
        )
        return Finding("too little data", f"Change in the collocates of {subject} cannot be tested: {lack}.")
    gained, lost, mixed, changed = ((tested["verdict"] == verdict).sum() for verdict in (*MOVED, "changed"))
    others = [f"{mixed:,} moved in a way to which the shifting mix of texts may contribute"] * bool(mixed)
    others += [f"{changed:,} changed with no lasting direction shown"] * bool(changed)
    rest = f" {'Of the rest,' if gained or lost else 'But'} {listing(others)}." * bool(others)
    opening = f"Of {plural(len(tested), 'collocate')} tested as a share of the uses of {subject},"
    if gained or lost:
        gains, losses = (f"{count:,}" if count else "none" for count in (gained, lost))
        return Finding("change", f"{opening} {gains} gained ground and {losses} lost it (q < 0.05).{rest}")
    return Finding(
        "unclear",
        f"{opening} none showed a lasting gain or loss (q < 0.05).{rest}",
    )


def _moved(subject: str, verdict: str, shares: pd.DataFrame) -> Finding:
    told = listing(
        f"{quoted(word)} ({percent(share.iloc[0])} to {percent(share.iloc[-1])})"
        for word, share in shares.items()
    )
    eras = f"from {shares.index[0]} to {shares.index[-1]}"
    measure = f"the share of the uses of {subject} that have them near"
    return Finding(
        "result",
        f"The main content words and names {MOVED[verdict]}, with {measure}, {eras}: {told}.",
    )


def _member(member: ShiftingMember, members: list[str], named: list[str], eras: pd.Index) -> list[Finding]:
    """A caution, if some of the `named` collocates came or went with one member."""
    if not (owed := [quoted(word) for word in named if word in member.words]):
        return []
    first, last = map(percent, member.shares)
    text = (
        f"The concept's own make-up changes: {quoted(members[member.group])} has {first} of its uses in {eras[0]} and "
        f"{last} in {eras[-1]}. Most of the change in {listing(owed, len(owed))} comes with that member, and is not "
        "seen beside the others."
    )
    return [Finding("caution", text)]


def _tables(table: pd.DataFrame, by_era: pd.DataFrame, by_group: pd.DataFrame) -> list[ResultTable]:
    note = (
        f"`count` is how often the word stands within {REACH} words of the term, in its sentence. The strongest are "
        "tested: `slope` is the change a year in the log odds that a use of the term has the word near."
    )
    within = "Counts and logDice are within each {}, in which the term has `uses`."
    return [
        ResultTable("collocates", "Collocates", table, note),
        ResultTable("collocates_by_era", "The strongest collocates by era", by_era, within.format("era")),
        ResultTable(
            "collocates_by_group", "The strongest collocates by group", by_group, within.format("group")
        ),
    ]


def _chart(term: str, lists: dict[str, list[str]], found: Collocates) -> Chart:
    rows = [
        (name, word, era, uses, found.era_near.at[era, word])
        for name, words in lists.items()
        for word in words
        for era, uses in found.era_uses.items()
    ]
    data = pd.DataFrame(rows, columns=["list", "collocate", "era", "uses", "uses_with_collocate"])
    data["share"] = data["uses_with_collocate"] / data["uses"]
    named = {
        **{move: f"the main ones {MOVED[verdict]}" for move, verdict in MOVES.items()},
        OTHERS: "the strongest" + " others" * any(lists.get(move) for move in MOVES),
    }
    caption = (
        f"Content words and names near {quoted(term)} over time: "
        f"{listing(named[name] for name in lists if lists[name])}. A cell is "
        "the observed percentage of the term's uses in that era that have the word near. It is darker the nearer it "
        "is to the highest in its row."
    )
    size = 6.5, 0.9 + 0.21 * sum(map(len, lists.values()))
    return Chart("collocates", caption, data, partial(draw_shares, term, data), size)


def draw_shares(term: str, data: pd.DataFrame, figure: Figure) -> None:
    """A row for each collocate and a column for each era, from the chart's data."""
    eras, words = data.drop_duplicates("era"), data.drop_duplicates("collocate").reset_index()
    shares = data["share"].to_numpy().reshape(len(words), len(eras))
    shade = shares / shares.max(axis=1, keepdims=True)
    axes = figure.add_subplot(title=f"% of the uses of {quoted(style.short(term, 40))} with each word near")
    edges = np.arange(len(eras) + 1) - 0.5, np.arange(len(words) + 1) - 0.5
    axes.pcolormesh(*edges, shade, cmap="Blues", vmin=0, vmax=1.9, edgecolors="white", lw=0.5)
    for (row, column), share in np.ndenumerate(shares):
        axes.text(column, row, f"{100 * share:.1f}", ha="center", va="center", size=7.5, in_layout=False)
    for name, rows in words.groupby("list", sort=False):
        axes.axhline(rows.index[0] - 0.5, color="black", lw=0.8)
        axes.text(len(eras) - 0.45, np.mean(rows.index), str(name), va="center", style="italic", size=8)
    labels = [
        f"{era.era.replace(' to ', ' to' + chr(10))}\n{plural(era.uses, 'use')}" for era in eras.itertuples()
    ]
    axes.set_xticks(range(len(eras)), labels, size=7.5)
    axes.set_yticks(range(len(words)), [style.short(word, 20) for word in words["collocate"]], size=8)
    axes.tick_params(length=0)
    axes.grid(visible=False)
    axes.spines[:].set_visible(False)
    axes.invert_yaxis()
