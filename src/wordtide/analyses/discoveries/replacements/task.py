"""Tells of the replacements: findings, tables, a figure, and variant sets to paste into a config."""

import re
from functools import partial
from typing import Any

import numpy as np
import pandas as pd

from wordtide.analyses.discoveries.declaration import FOLDER, PAIRS
from wordtide.analyses.discoveries.replacements.curves import s_curve
from wordtide.analyses.discoveries.replacements.figures import curve_frame, draw_curves
from wordtide.analyses.discoveries.stored import found_in_text, not_sought
from wordtide.figures.axes import grid_size
from wordtide.figures.sketch import Timeline, Trace, points
from wordtide.files.output import read_json
from wordtide.job import Job
from wordtide.layout import SPELLINGS
from wordtide.phrasing import date_range, evidence, listing, percent, plural, quoted
from wordtide.section import Chart, Finding, Headline, ResultTable, Section
from wordtide.stats.scan.ends import LEAST_ERRORS, setback
from wordtide.stats.scan.significance.trend import LEVEL

COLUMNS = [
    *("old", "new", "kind", "score", "midpoint", "q", "rule", "early_share", "early_dates", "late_share"),
    *(
        "late_dates",
        "early_uses",
        "late_uses",
        "before_share",
        "old_count",
        "new_count",
        "similarity",
        "usual",
        "config",
    ),
]
RULE_COLUMNS = ["rule", "pairs", "midpoint", "examples", "returns"]
DESCRIBED = {"word": 5, "spelling": 3}
DRAWN, RULES_NAMED, SETS_WRITTEN = 4, 4, 20  # of each kind
DATES_JOINT = re.compile("–| to ")
HALF_WAY = 0.5
MINOR = 1 / 3  # of the uses: a form gave way if it went from the rest to less than this
CAUTIONS = {
    "word": "The two stand in like contexts, but need not mean the same. Read some examples.",
    "spelling": "A spelling may be the editor's or the printer's, and not the author's.",
}
NOTE = (
    "Shares are the new form's, of the uses of both, as observed over the dates beside them. The midpoint is fitted. "
    "q tests whether the two share their contexts, given their trends: a pair with q over 0.05 is only a lead."
)
METHODS = (
    "Replacements were sought among the frequent words, and those words written as two. Each form's "
    "contexts (two tokens on each side, in up to 800 occurrences) were weighted by their log ratio to the texts of "
    "its own dates, and compared by cosine. Pairs were scored by that, and by how fully the one took the other's "
    "share. q compares a pair with those expected if each form had the contexts of a random form as frequent "
    "(Benjamini and Hochberg 1995), for spellings and for other pairs apart."
)


def run(job: Job) -> dict[str, Section]:
    """The section on what replaced what, from the pairs that were saved."""
    found = found_in_text(job, PAIRS)
    table = pd.DataFrame(found.get("table") or {}, columns=COLUMNS)
    # Where a third spelling is the usual one, a pair is two kinds of slip, and no change of custom.
    told = table[table["usual"].fillna("") == ""]
    rules = _rules(told)
    section = Section("Replacements")
    section.tables = [
        ResultTable("replacements", "What replaced what", table, NOTE, len(table) > 0),
        ResultTable(
            "spelling_rules",
            "Spellings by their rule",
            rules,
            "Only pairs with q < 0.05 and no `usual` third spelling. The midpoint is the median of their fitted ones. "
            "Returns are pairs in which the new form had led before the old one came in.",
            len(rules) > 0,
        ),
        ResultTable("spelling_trends", "Words whose change may be in part their spelling's", _remarks(job)),
    ]
    _write_variant_sets(job, table)
    if "shortage" in found:
        section.findings.append(not_sought("replacements", found["shortage"]))
        return {FOLDER: section}
    section.methods.append(METHODS)
    section.findings.append(_summary(table, found["compared"]))
    for kind, most in DESCRIBED.items():
        shown = told[(told["kind"] == kind) & (told["q"] < LEVEL) & _is_clear(told)]
        for place, row in enumerate(shown.head(most).itertuples()):
            section.findings.append(_finding(row, found, has_headline=place == 0))
    section.findings += _shared_rules(told)
    if len(told):
        section.charts.append(_chart(told.iloc[np.argsort(told["q"] >= LEVEL, kind="stable")], found))
    return {FOLDER: section}


def _remarks(job: Job) -> pd.DataFrame:
    path = job.output / SPELLINGS
    return pd.DataFrame(sorted(read_json(path).items()) if path.exists() else [], columns=["token", "remark"])


def _summary(table: pd.DataFrame, compared: int) -> Finding:
    shown, among = table[table["q"] < LEVEL], f"Among {plural(compared, 'form')} compared"
    if table.empty:
        return Finding(
            "unclear",
            f"{among}, no pair was found in which one gave way to the other. Rare forms are not seen.",
        )
    kinds = listing(
        plural(count, f"pair of {kind}s", f"pairs of {kind}s")
        for kind, count in shown["kind"].value_counts().items()
    )
    text = (
        f"{among}, {kinds or 'no pair'} {'were' if len(shown) > 1 else 'was'} shown to change shares in contexts "
        "more alike than chance would give (q < 0.05)."
    )
    if leads := len(table) - len(shown):
        text += f" The table has {plural(leads, 'lead')} that chance could explain: read the examples."
    text += " To study a pair, paste its `config` under `variants:`."
    return Finding("result" if len(shown) else "unclear", text)


def _is_clear(table: pd.DataFrame) -> pd.Series:
    """Whether the shares that a finding would quote differ beyond chance, which q does not test."""
    early, late = table["early_share"], table["late_share"]
    variance = early * (1 - early) / table["early_uses"] + late * (1 - late) / table["late_uses"]
    return (late - early) ** 2 >= LEAST_ERRORS**2 * variance


def _finding(row: Any, found: dict[str, Any], has_headline: bool) -> Finding:
    """Says that a form gave way only if it lost a clear lead, and the other had not led before."""
    old, new = quoted(row.old), quoted(row.new)
    lost_lead = row.early_share < MINOR and row.late_share > 1 - MINOR
    move = f"{old} {'gave way' if lost_lead else 'lost ground'} to {new}"
    if is_return := row.before_share > HALF_WAY:
        move = f"{old} gained ground on {new} for a time, then fell back"
    text = (
        f"{move} ({evidence(row.q, 'q')}). Of the uses of both, {new} had {percent(row.early_share)} of "
        f"{row.early_uses:,} in {row.early_dates}, and {percent(row.late_share)} of {row.late_uses:,} in "
        f"{row.late_dates}."
    )
    curves, at = found["curves"], row.Index
    if not pd.isna(row.before_share):
        start = curves["start"][at]
        uses = sum(curves["new"][at][:start] + curves["old"][at][:start])
        text += f" Before {found['periods'][start]} it had {percent(row.before_share)} of {uses:,.0f}."
    if swing := _swing(row, found):
        text += f" The rise was not steady: it had {swing}."
    elif not (is_return or pd.isna(row.midpoint)):
        text += f" The fitted curve is halfway through its rise {_when_halfway(row, found)}."
    headline = _headline(move, row, found) if has_headline else None
    return Finding("change", text, headline)


def _swing(row: Any, found: dict[str, Any]) -> str:
    """The new form's shares before and after any great setback, which leaves the change with no one date."""
    frame = curve_frame(row, found).loc[found["curves"]["start"][row.Index] :]
    new, uses = frame["new"].to_numpy(), (frame["old"] + frame["new"]).to_numpy()
    told = []
    for first, last in setback(new, uses, row.late_share - row.early_share):
        opens, closes = frame["period"].iloc[[first, last]]
        seen, total = new[first : last + 1].sum(), uses[first : last + 1].sum()
        dates = date_range(DATES_JOINT.split(opens)[0], DATES_JOINT.split(closes)[-1])
        told.append(f"{percent(seen / total)} of {total:,.0f} in {dates}")
    return ", and then ".join(told)


def _when_halfway(row: Any, found: dict[str, Any]) -> str:
    """The nearest period in which the pair is used; or the two around a leap, as neither is near halfway."""
    frame = curve_frame(row, found)
    periods, years = frame["period"].tolist(), frame["year"].to_numpy()
    risen = s_curve(years, 0, 1, row.midpoint, found["curves"]["width"][row.Index])
    if len(leaps := np.flatnonzero((risen[:-1] < MINOR) & (risen[1:] > 1 - MINOR))):
        return f"between {periods[leaps[0]]} and {periods[leaps[0] + 1]}"
    return f"near {periods[np.abs(years - row.midpoint).argmin()]}"


def _headline(move: str, row: Any, found: dict[str, Any]) -> Headline:
    frame = curve_frame(row, found)
    trace = Trace(row.new, points(frame["year"], frame["share"]), points(frame["year"], frame["fitted"]))
    ends = frame["period"].iloc[0], frame["period"].iloc[-1]
    sketch = Timeline(f"Share of {quoted(row.new)} beside {quoted(row.old)}", [trace], ends, is_share=True)
    return Headline(move, sketch, CAUTIONS[row.kind])


def _rules(table: pd.DataFrame) -> pd.DataFrame:
    """A row for each rule, those with most pairs first."""
    shown = table[(table["kind"] == "spelling") & (table["q"] < LEVEL)]
    rows = [
        (
            rule,
            len(pairs),
            pairs["midpoint"].median(),
            "; ".join((pairs["old"] + " > " + pairs["new"]).head(2)),
            int((pairs["before_share"] > HALF_WAY).sum()),
        )
        for rule, pairs in shown.groupby("rule", sort=False)
    ]
    return pd.DataFrame(rows, columns=RULE_COLUMNS).sort_values(
        "pairs", ascending=False, kind="stable", ignore_index=True
    )


def _shared_rules(table: pd.DataFrame) -> list[Finding]:
    """A pair that went back to where it began, or whose new form was usual all along, is no change of spelling."""
    rules = _rules(table[~(table["before_share"] > HALF_WAY) & (table["early_share"] < 1 - MINOR)])
    named = listing(
        f"{row.rule} ({row.pairs} pairs, such as {quoted(row.examples.partition(';')[0])})"
        for row in rules[rules["pairs"] > 1].head(RULES_NAMED).itertuples()
    )
    return [Finding("result", f"Spellings that changed by one rule: {named}.")] if named else []


def _chart(table: pd.DataFrame, found: dict[str, Any]) -> Chart:
    kinds = {kind: rows.head(DRAWN) for kind in DESCRIBED if len(rows := table[table["kind"] == kind])}
    data = pd.concat(
        [curve_frame(row, found) for rows in kinds.values() for row in rows.itertuples()], ignore_index=True
    )
    grid = [list(rows["old"] + " > " + rows["new"]) for rows in kinds.values()]
    named = listing(
        f"{kind}s ({', '.join(map(quoted, pairs))})" for kind, pairs in zip(kinds, grid, strict=True)
    )
    caption = (
        f"The new form's share of the uses of both, in the leading pairs of {named}. Dots are observed, and larger "
        "for more uses. The line is the fitted S-curve, and the upright one marks its midpoint."
    )
    if len(leads := data.loc[data["q"] >= LEVEL, "pair"].unique()):
        caption += f" Chance could explain the pairing in {listing(map(quoted, leads))}."
    return Chart("replacements", caption, data, partial(draw_curves, data, grid), grid_size(grid, 1.9, 0.1))


def _write_variant_sets(job: Job, table: pd.DataFrame) -> None:
    sets = table.groupby("kind").head(SETS_WRITTEN)["config"]
    lines = [f"  {line}\n" for line in sets[~sets.map(str.casefold).duplicated()]]
    text = (
        "# Copy the pairs that you want into your config.\n"
        + ("variants:\n" if lines else "")
        + "".join(lines)
    )
    job.new(f"{FOLDER}/replacements.yaml").write_text(text, "utf-8")
