"""The shares of variant sets at an event. A share is a rate whose denominator is the hits of all forms."""

from dataclasses import replace

import numpy as np
import pandas as pd
from scipy import sparse

from wordtide.analyses.events.dates import Dates, date_said
from wordtide.analyses.events.figures import step_chart
from wordtide.analyses.events.headlines import share_headline
from wordtide.analyses.events.sentences import share_finding
from wordtide.analyses.events.split import EventSplit
from wordtide.analyses.marks import position
from wordtide.corpus.choices.observations import BINNED, OWN_DATE, PREDICTOR
from wordtide.corpus.model import Documents, Periods
from wordtide.errors import UserError
from wordtide.files.dates import read_date
from wordtide.files.spans import Day, Span
from wordtide.phrasing import number, quoted
from wordtide.section import Finding, ResultTable, Section
from wordtide.stats.fdr import benjamini_hochberg
from wordtide.stats.scan.design import Design
from wordtide.stats.scan.rows import MILLION

SIDES = ["before", "after", "just_before", "just_after"]
TESTS = ["odds_ratio", "low", "high", "p", "q", "placebo_p"]
COLUMNS = ["set", "form", *(f"{side}_share" for side in SIDES), *TESTS]


def add_shares(section: Section, sets: dict[str, pd.DataFrame], event: Span) -> None:
    """Adds a table, findings and figures, from each set's observations."""
    tested = {}
    for name, observations in sets.items():
        try:
            split, forms, counts = split_of_set(name, observations, event)
        except UserError as error:
            section.findings.append(Finding("too little data", f"A set is not tested, as {error}"))
        else:
            tested[name] = split, counts, share_steps(split, forms, counts).assign(set=name)
    table = pd.DataFrame(columns=COLUMNS)
    if tested:
        table = pd.concat([rows for *_, rows in tested.values()], ignore_index=True)
        table["q"] = benjamini_hochberg(table["p"])
        for place, (name, (split, counts, _)) in enumerate(tested.items(), 1):
            _add_set(section, name, place, table[table["set"] == name], split, counts)
        shares = {f"{side}_share": table[f"{side}_per_million"] / MILLION for side in SIDES}
        table = table.assign(form=table["token"], odds_ratio=table["fold"], **shares)[COLUMNS]
    note = "Shares are observed. `odds_ratio` is the fitted step, net of the trend; q is among these rows."
    section.tables.append(ResultTable("variants", "Variant shares", table, note))


def share_steps(split: EventSplit, forms: list[str], counts: sparse.csc_array) -> pd.DataFrame:
    """The forms' steps. Under `adjust`, one that has most of the hits near the event is tested as the others' fall.

    Strata are allowed for as factors of a rate. That is near enough the odds for a small share, but flattens the
    steps of one that is close to 100%.
    """
    table = split.steps(forms, counts)
    is_most = table["just_before_per_million"] + table["just_after_per_million"] > MILLION
    if split.design.adjust and is_most.any():
        rest = split.steps(forms, sparse.csc_array(split.design.documents.tokens[:, None] - counts.toarray()))
        mirrored = rest.assign(fold=1 / rest["fold"], low=1 / rest["high"], high=1 / rest["low"])
        tests = ["fold", "low", "high", "p", "placebo_p"]
        table.loc[is_most, tests] = mirrored.loc[is_most, tests]
    return table


def _add_set(
    section: Section, name: str, place: int, table: pd.DataFrame, split: EventSplit, counts: sparse.csc_array
) -> None:
    rows = list(table.itertuples())
    series = split.series(rows, counts)
    for row in rows:
        finding = share_finding(name, row, split)
        section.findings.append(
            replace(finding, headline=share_headline(name, row, finding.verdict, series, split))
        )
    if left_out := int(split.design.documents.tokens @ (split.side == 0)):
        text = (
            f"Left out of the set {quoted(name)}, as their dates span {date_said(split.event)}: {number(left_out)} of "
            f"its tokens. {split.dates.hint(split.event)}"
        )
        section.findings.append(Finding("caution", text))
    mark, about = position(split.event.first, split.dates.by_year), f"Shares in the set {quoted(name)}"
    section.charts.append(step_chart(f"set_{place}", about, series, mark, shares=True))


def split_of_set(
    name: str, observations: pd.DataFrame, event: Span
) -> tuple[EventSplit, list[str], sparse.csc_array]:
    """A set at an event, with its forms and their counts; or a UserError that says why it cannot be split.

    Each source at each date is a document. Of two forms only the newer is given, as the other mirrors it.
    """
    owner, observations = f"the set {quoted(name)}", observations[observations["count"] > 0]
    if observations.attrs.get(PREDICTOR):
        raise UserError(f"the `time` of {owner} is not in years.")
    if observations["form"].nunique() < 2 or (observations["count"] % 1).any():
        raise UserError(f"{owner} does not have counts of two forms.")
    if OWN_DATE not in observations:
        observations = observations.assign(**{OWN_DATE: _dates_of_rows(observations)})
    cells = observations.groupby([OWN_DATE, "cluster", "stratum", "form"], observed=True)["count"].sum()
    counts = cells.unstack(fill_value=0).sort_index(axis=1).astype(np.int64)
    written, cluster, stratum = (list(map(str, counts.index.get_level_values(at))) for at in range(3))
    dates = Dates.of(written)
    dates.require_both_sides(event, owner)
    times, period = np.unique(dates.times, return_inverse=True)
    documents = Documents(
        written,
        written,
        period,
        counts.to_numpy().sum(axis=1),
        {"cluster": cluster, "stratum": stratum},
        Periods([""] * len(times), times, np.arange(len(times))),
    )
    design = Design.of(documents, cluster="cluster", adjust=["stratum"] * (len(set(stratum)) > 1))
    counts = counts.iloc[:, int(counts.shape[1] == 2) :]
    return EventSplit(event, dates, design), list(counts.columns), sparse.csc_array(counts.to_numpy())


def _dates_of_rows(observations: pd.DataFrame) -> list[str]:
    """A table's periods are its rows' own dates or spans, unless they are bins or fractions of years."""

    def date(label: str, time: float) -> str:
        spans = [] if observations.attrs.get(BINNED) or "." in label else read_date(label)
        day = Day.from_ordinal(Day(int(time // 1), 1, 1).ordinal + int(time % 1 * 365.25))
        return str(spans[0] if spans else day if time % 1 else day.year)

    rows = list(zip(observations["period"], observations["time"], strict=True))
    known = {row: date(*row) for row in set(rows)}
    return [known[row] for row in rows]
