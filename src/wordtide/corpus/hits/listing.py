"""Hits as the rows of hits.csv, and the decisions among those rows."""

from collections.abc import Collection
from pathlib import Path

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from wordtide.corpus.counts.documents import METADATA
from wordtide.corpus.hits.coding import OWN_COLUMNS
from wordtide.corpus.hits.ids import hit_ids, written
from wordtide.corpus.model import SENTENCE, TAG, Documents
from wordtide.corpus.queries.concordance import as_text, sides, tags_of
from wordtide.corpus.queries.search import Hits, Streams
from wordtide.files import arrow
from wordtide.files.names import fold
from wordtide.files.output import as_arrow
from wordtide.files.tables import Table

ROWS_AT_ONCE = 200_000  # to bound the memory of their contexts
# Bytes a document, on average. More is no citation but an abstract, too long for every row.
LONGEST_METADATA = 300


def hit_frame(
    streams: Streams, documents: Documents, hits: Hits, forms: list[str], with_ids: bool = True
) -> pd.DataFrame:
    """A row a hit, with no running text. `forms` names the hits' groups. The ids are most of the work."""
    ids = pd.Index(pd.array(arrow.column(documents.id), "str"))
    return pd.DataFrame(
        {
            **({"hit": pd.array(written(hit_ids(streams, documents, hits)), "str")} if with_ids else {}),
            "id": pd.Categorical.from_codes(hits.document, ids),
            "form": pd.Categorical.from_codes(hits.group, pd.Index(forms)),
            "keep": True,
            "set_count": hits.weight,
        }
    )


def for_export(streams: Streams, documents: Documents, hits: Hits, frame: pd.DataFrame) -> pa.Table:
    """hits.csv, from the hits' `hit_frame`. A column that would say nothing is left out."""
    unused = [name for name in ("set_context", "set_item") if name in frame and (frame[name] == "").all()]
    unused += ["set_count"] if streams.is_running_text else []
    table = as_arrow(frame.drop(columns=[*unused, "keep"]))
    columns = dict(zip(table.column_names, table.columns, strict=True))
    columns["date"] = arrow.column(documents.date).take(hits.document)
    columns["set_form"] = pa.array(list(frame["form"].cat.categories)).take(hits.group)
    columns["keep"] = pa.array(["no", "yes"]).take(frame["keep"].to_numpy(np.int8))
    blocks = [hits.take(slice(at, at + ROWS_AT_ONCE)) for at in range(0, len(frame) or 1, ROWS_AT_ONCE)]
    texts = [
        {side: as_text(streams, types) for side, types in sides(streams, block).items()} for block in blocks
    ]
    columns |= {side: pa.chunked_array([text[side] for text in texts]) for side in texts[0]}
    if streams.has_own_tokens and any(SENTENCE in part.shard.layers for part in streams.parts()):
        columns["sentence.id"] = arrow.column(streams.sentence_ids(hits.start))
    if streams.lexicon.has(TAG):
        columns["match.tags"] = pa.chunked_array([tags_of(streams, block) for block in blocks])
    for name, cells in documents.metadata.items():
        if pc.mean(pc.binary_length(arrow.column(cells))).as_py() <= LONGEST_METADATA:
            columns[METADATA + name] = arrow.column(cells).take(hits.document)
    return pa.table({name: columns[name] for name in [*OWN_COLUMNS, *columns] if name in columns})


def decisions(exported: Path, path: str, columns: Collection[str]) -> Table:
    """The coded file at `path` with no text: the rows that decide something, and of its own columns only these.

    They come from the Arrow copy of hits.csv, which has each decision in its place and under its present id.
    """
    hits, named = arrow.load_table(exported).to_pandas(), set(map(fold, columns))
    own = [column for column in hits if column not in OWN_COLUMNS and fold(column) in named]
    hits = hits[["hit", "keep", "form", "set_form", *own]].astype("str")
    is_decided = (hits["keep"] == "no") | (hits["form"] != hits["set_form"]) | (hits[own] != "").any(axis=1)
    hits = hits[is_decided].sort_values("hit")
    return Table(path, list(hits), [hits[column].tolist() for column in hits], list(range(len(hits))))
