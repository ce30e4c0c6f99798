"""The user's own verdicts on hits, from an edited copy of hits.csv."""

from functools import cache

import numpy as np
import pandas as pd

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
]
KEPT = {"yes", "y", "true", "1", "1.0", "keep"}
STRUCK = {"no", "n", "false", "0", "0.0", "drop"}


def read_coding(path: str) -> pd.DataFrame:
    """By hit: `keep`, the `form` where the file has that column, and the user's own columns."""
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
    columns = {name: list(map(normal, table.text(name))) for name in own}
    if "form" in map(str.lower, table.names):
        columns["form"] = table.text("form")
        if "set_form" in map(str.lower, table.names):
            # A form that the user left as it was found must not outlive a change of the queries.
            pairs = zip(columns["form"], table.text("set_form"), strict=True)
            columns["form"] = [form if form != found else "" for form, found in pairs]
    coding = pd.DataFrame(columns | {"hit": [hit.lower() for hit in table.text("hit")]}, dtype="str")
    coding = coding.assign(
        keep=np.array([verdict not in STRUCK for verdict in verdicts], bool)
    ).drop_duplicates()
    for row in coding.index[coding["hit"].duplicated()][:1]:
        raise UserError(
            f"{path}, row {table.lines[row]}: the hit {coding['hit'][row]} is coded twice, differently."
        )
    return coding.set_index("hit")


def apply_coding(hits: pd.DataFrame, coding: pd.DataFrame) -> tuple[pd.DataFrame, list[str]]:
    """The hits with the user's verdicts, forms and columns, and notes on all that did not line up."""
    known = hits["hit"].isin(coding.index).to_numpy()
    if len(coding) and not known.any():
        raise UserError(
            "No row of the coded file is a hit of this set. Is it a copy of another set's hits.csv?"
        )
    coded = coding.reindex(hits["hit"]).set_axis(hits.index)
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
    if unseen := int((~known).sum()):
        notes.append(f"{plural(unseen, 'hit is', 'hits are')} not in it, and kept.")
    if len(gone := coding[~coding.index.isin(hits["hit"])]):
        notes.append(f"{plural(len(gone), 'row of it is no longer a hit', 'rows of it are no longer hits')}.")
        notes += (
            [f"Of those, you had struck out {struck:,}."] if (struck := int((~gone["keep"]).sum())) else []
        )
    return hits, [" ".join(notes)]


@cache
def _loosely(form: str) -> str:
    return shared(form).casefold()
