"""The user's own verdicts on hits, from an edited copy of hits.csv."""

from functools import cache
from typing import NamedTuple

import numpy as np
import pandas as pd

from wordtide.corpus.counts.documents import METADATA
from wordtide.corpus.hits.placing import UNPLACED, place
from wordtide.corpus.model import Documents
from wordtide.corpus.queries.search import Hits, Streams
from wordtide.errors import UserError
from wordtide.files.names import normal
from wordtide.files.tables import read_table
from wordtide.files.values import shared, unified
from wordtide.phrasing import listing, plural, quoted

OWN_COLUMNS = [
    "hit",
    "id",
    "date",
    "form",
    "left",
    "match",
    "right",
    "keep",
    "set_form",
    "set_context",
    "set_item",
    "set_count",
    "sentence.id",
    "match.tags",
]
FOUND = "found."  # before the name of a column that the config defines
KEPT = {"yes", "y", "true", "1", "1.0", "keep"}
STRUCK = {"no", "n", "false", "0", "0.0", "drop"}
ROWS_NAMED = 50  # in a message: about a screenful
ANCHORS = ["hit", "id", "left", "match", "right"]
OLD_TOKENS = "tokens: {keep: all, whole_numbers: false, language_rules: false}"


class Coding(NamedTuple):
    """A coded file. Both frames are indexed by the rows' numbers in it."""

    path: str
    anchors: pd.DataFrame  # `hit`, and whichever other ANCHORS the user kept
    verdicts: pd.DataFrame  # `keep`, `form` where the file has that column, and the user's own columns


def coded_hits(
    path: str, frame: pd.DataFrame, streams: Streams, documents: Documents, hits: Hits, excluded: Hits
) -> tuple[pd.DataFrame, list[str]]:
    """The hits' frame with the decisions of the coded file at `path`, and notes. `excluded` need none."""
    coding = read_coding(path)
    return apply_coding(frame, coding, place(coding.anchors, streams, documents, hits, excluded))


def read_coding(path: str) -> Coding:
    """The coded file at this path, checked."""
    table = read_table(path, expect=["hit", "keep"])
    verdicts = [normal(verdict).lower() for verdict in table.text("keep")]
    # Among yeses an empty cell may have been cleared to strike a hit out. Among noes alone it is unmarked.
    allowed = KEPT | STRUCK | (set() if KEPT.intersection(verdicts) else {""})
    for line, verdict in zip(table.lines, verdicts, strict=True):
        if verdict not in allowed:
            raise UserError(
                f"{path}, row {line}: `keep` is {repr(verdict) if verdict else 'empty'}. Write yes or no."
            )
    own = [name for name in table.names if name and name.lower() not in OWN_COLUMNS]
    own = [name for name in own if not name.lower().startswith((FOUND, METADATA))]  # these are written anew
    columns = {name: list(map(normal, table.text(name))) for name in own}
    if "form" in map(str.lower, table.names):
        columns["form"] = table.text("form")
        if "set_form" in map(str.lower, table.names):
            # A form that the user left as it was found must not outlive a change of the queries.
            pairs = zip(columns["form"], table.text("set_form"), strict=True)
            columns["form"] = [form if form != found else "" for form, found in pairs]
    present = [name for name in ANCHORS if name in map(str.lower, table.names)]
    anchors = pd.DataFrame({name: table.text(name) for name in present}, table.lines, dtype="str")
    anchors["hit"] = anchors["hit"].str.lower()
    if "id" in anchors:  # hits.csv guards a cell that a spreadsheet would run
        anchors["id"] = anchors["id"].str.replace(r"^'(?=[=+\-@])", "", regex=True)
    keep = np.array([verdict not in STRUCK for verdict in verdicts], bool)
    return Coding(path, anchors, pd.DataFrame(columns, table.lines, dtype="str").assign(keep=keep))


def apply_coding(hits: pd.DataFrame, coding: Coding, places: np.ndarray) -> tuple[pd.DataFrame, list[str]]:
    """The hits with the user's verdicts, forms and columns, and notes on all that did not line up.

    `places` are as `placing.place` gives them. A decision that has no place is an error.
    """
    _refuse_unplaced(coding, places == UNPLACED)
    if len(places) and (places < 0).all():
        raise UserError(
            f"No row of {coding.path} is a hit of this set or term. Is it a copy of another's hits.csv?"
        )
    placed = coding.verdicts.set_index(places, append=True)[places >= 0]
    placed = placed[~placed.reset_index(level=1).duplicated().to_numpy()]
    for line, at in placed.index[placed.index.get_level_values(1).duplicated()][:1]:
        raise UserError(f"{coding.path}, row {line}: the hit {hits['hit'][at]} is coded twice, differently.")
    coded = placed.droplevel(0).reindex(range(len(hits))).set_axis(hits.index)
    own = coded.drop(columns=["keep", "form"], errors="ignore").fillna("")
    hits = hits.assign(keep=coded["keep"].ne(False))
    notes = [f"The coded file strikes out {plural(int((~hits['keep']).sum()), 'hit')}."]
    for name in own:
        hits[name] = unified(str(name), own[name].tolist(), (), notes)
    if "form" in coded:
        forms = {_loosely(form): form for form in hits["form"].cat.categories}
        given = coded["form"].fillna("")
        named = given.where(given.isin(hits["form"].cat.categories), given.map(_loosely).map(forms))
        if (moved := named.notna() & (named != hits["form"].astype("str"))).any():
            hits.loc[moved, "form"] = named[moved]
            notes.append(f"It moves {plural(int(moved.sum()), 'hit')} to another form.")
        if strange := sorted(set(given[named.isna()]) - {""}):
            notes.append(
                f"It names forms that the set lacks ({listing(map(quoted, strange))}); those hits keep theirs."
            )
    if unseen := len(hits) - len(placed):
        notes.append(f"{plural(unseen, 'hit is', 'hits are')} not in it, and kept.")
    if len(gone := coding.verdicts[places < 0]):
        notes.append(f"{plural(len(gone), 'row of it is no longer a hit', 'rows of it are no longer hits')}.")
        notes += (
            [f"Of those, you had struck out {struck:,}."] if (struck := int((~gone["keep"]).sum())) else []
        )
    return hits, [" ".join(notes)]


def _refuse_unplaced(coding: Coding, is_unplaced: np.ndarray) -> None:
    """A row that keeps its hit as it was found decides nothing, so may go unplaced."""
    verdicts, anchors = coding.verdicts[is_unplaced], coding.anchors[is_unplaced]
    written = verdicts.drop(columns="keep") != ""
    if "form" in written and "match" in anchors:
        written["form"] &= verdicts["form"].str.casefold() != anchors["match"].str.casefold()
    lines = verdicts.index[~verdicts["keep"] | written.any(axis=1)]
    if not len(lines):
        return
    advice = (
        "For each, either delete the row, if its hit is no longer in the text, or give it the `hit` of its row in "
        "a new hits.csv, which a run without `coded` writes."
    )
    if not {"id", "left", "right"} <= set(anchors):
        advice = (
            "The file lacks `id`, `left` or `right` to find them by. To restore those, run once with the `tokens` that "
            f"you coded under (for wordtide 0.2.0, `{OLD_TOKENS}`). That run's hits.csv has all your decisions: "
            "make a copy of it your coded file, and undo the setting. Delete any row whose hit has left the study."
        )
    raise UserError(
        f"{coding.path} has {plural(len(lines), 'decision')} that cannot be placed on a hit with certainty, since the "
        f"text there has changed or is now left out: {'row' if len(lines) == 1 else 'rows'} "
        f"{listing(map(str, lines), ROWS_NAMED)}. {advice} Your file has not been changed."
    )


@cache
def _loosely(form: str) -> str:
    return shared(form).casefold()
