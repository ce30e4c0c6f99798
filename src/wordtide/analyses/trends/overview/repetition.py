"""The copies and repeated passages in a corpus, listed with no word of their text."""

import numpy as np
import pandas as pd

from wordtide.corpus.layout import REPEATED_TEXT
from wordtide.corpus.model import Documents
from wordtide.corpus.repeats.store import Repeats
from wordtide.files import arrow
from wordtide.phrasing import percent, plural
from wordtide.section import Finding, ResultTable, Section

MUCH = 0.05  # of the tokens: enough to move rates visibly, so the report opens with it


def add_repetition(section: Section, documents: Documents, repeats: Repeats) -> None:
    """Adds tables of the copies and of the repeated passages, and a finding on each that is not empty."""
    is_copy, total = repeats.originals != np.arange(len(documents.id)), documents.tokens.sum()
    copies = _copies(documents, np.flatnonzero(is_copy), repeats.originals[is_copy])
    passages = _passages(documents, repeats.passages)
    if len(copies):
        share = copies["tokens"].sum() / total
        text = (
            f"{plural(len(copies), 'document has', 'documents have')} exactly the words of another ({percent(share)} "
            f"of the tokens), such as {copies['id'][0]}, a copy of {copies['same_as'][0]}. The tests take "
            "all copies of a text as one source. Counts and rates include every copy, so remove any that are mistakes."
        )
        section.findings.append(Finding("caution", text, gravity=2 * bool(share > MUCH)))
    if len(passages):
        repeated, most = repeats.repeated[~is_copy], passages.iloc[0]
        share = repeated.sum() / total
        text = (
            f"{plural(int(np.count_nonzero(repeated)), 'document repeats', 'documents repeat')} long passages of other "
            f"documents word for word ({percent(share)} of the tokens). The passage that adds most has about "
            f"{most['words']:,} words, stands first in {most['first_in']}, and is in {most['documents']:,} documents, "
            "whole or in part. The tests take each passage as one source. Counts and rates include every occurrence."
        )
        section.findings.append(
            Finding("caution" if share > MUCH else "result", text, gravity=2 * bool(share > MUCH))
        )
    note = (
        f"repeated_words is the sum over all occurrences but the first. {REPEATED_TEXT} quotes the passages."
    )
    section.tables.append(ResultTable("duplicates", "Duplicate documents", copies))
    section.tables.append(ResultTable("repeated_passages", "Repeated passages", passages, note))
    if len(copies) or len(passages):
        section.methods.append(
            "Copies of a document, and long passages that documents share word for word, were counted wherever "
            "they occur, but entered each test as one source."
        )


def _named(documents: Documents, rows: np.ndarray, id: str, date: str) -> dict[str, pd.Series]:
    columns = {id: documents.id, date: documents.date}
    return {name: pd.Series(list(arrow.take(cells, rows)), dtype="str") for name, cells in columns.items()}


def _copies(documents: Documents, copies: np.ndarray, originals: np.ndarray) -> pd.DataFrame:
    table = pd.DataFrame(
        {
            **_named(documents, copies, "id", "date"),
            **_named(documents, originals, "same_as", "same_as_date"),
            "tokens": documents.tokens[copies],
        }
    )
    return table.sort_values("tokens", ascending=False, kind="stable", ignore_index=True)


def _passages(documents: Documents, passages: dict[str, np.ndarray]) -> pd.DataFrame:
    return pd.DataFrame(
        {
            **{name: passages[name] for name in ("passage", "words", "documents", "repeated_words")},
            **_named(documents, passages["source"], "first_in", "first_date"),
            **_named(documents, passages["document"], "also_in", "also_date"),
        }
    )
