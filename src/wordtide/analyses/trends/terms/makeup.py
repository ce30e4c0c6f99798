"""What a term's hits are made of: the types that it matched, and the words beside it. None of it is running text."""

from collections.abc import Callable
from pathlib import Path
from typing import NamedTuple

import numpy as np
import pandas as pd
import pyarrow.parquet as pq

from wordtide.analyses.trends.declaration import MAKEUP, MAKEUP_COLUMNS
from wordtide.corpus.corpus import Corpus
from wordtide.corpus.kinds.names import FUNCTION
from wordtide.corpus.queries.search import Hits
from wordtide.files.output import as_arrow

TYPE, BEFORE, AFTER = "type", "before", "after"  # the roles of a part
MANY_TYPES = 20  # with fewer, a term is a closed list, and has no productivity to speak of
LEADING = 10  # parts of each role that are kept, beside those that lead in some period
FEWEST_HITS = 10  # for a part's share to be worth a word


class Makeup(NamedTuple):
    """Three frames, with the columns of MAKEUP_COLUMNS."""

    types: pd.DataFrame  # every type, the commonest first
    parts: pd.DataFrame  # the leading types and neighbours, by period
    uses: (
        pd.DataFrame
    )  # for many types in running text: nameless types by document, less the hits in repeated text


def makeup_of(corpus: Corpus, hits: Hits) -> Makeup:
    """Of hits in counted documents. A type is the words matched, after case folding and the table of spellings."""
    streams, counts = corpus.streams, corpus.counts
    document = (np.cumsum(counts.all_documents.tokens > 0) - 1)[hits.document]
    period, weight = counts.documents.period[document], hits.weight.astype(np.int64)
    type_, names = _spelt(corpus, streams.matched(hits))
    types = pd.DataFrame({"type": names, "count": np.bincount(type_, weight).astype(np.int64)})
    parts = [_leading(TYPE, type_, names, period, weight, lambda _: True)]
    for role, positions in ((BEFORE, hits.start - 1), (AFTER, hits.start + hits.length)):
        beside = streams.window(positions, 1) * streams.is_running_text
        word, words = _spelt(corpus, beside * streams.lexicon.is_word[beside])
        parts.append(_leading(role, word, words, period, weight, lambda word: _tells(corpus, word)))
    new = (corpus.origins(hits) == hits.document) & (len(names) >= MANY_TYPES and streams.is_running_text)
    uses = pd.DataFrame({"document": document[new], "type": type_[new], "count": weight[new]})
    return Makeup(
        types.sort_values(["count", "type"], ascending=[False, True], ignore_index=True),
        pd.concat(parts, ignore_index=True),
        uses.groupby(["document", "type"], as_index=False).sum(),
    )


def save_makeups(makeups: dict[str, Makeup], path_of: Callable[[str], Path]) -> None:
    """A file for each kind of frame, with all the terms in it."""
    for kind in Makeup._fields if makeups else ():
        frames = [getattr(makeup, kind).assign(term=name) for name, makeup in makeups.items()]
        pq.write_table(as_arrow(pd.concat(frames)[MAKEUP_COLUMNS[kind]]), path_of(MAKEUP.format(kind)))


def load_makeups(output: Path, names: list[str]) -> dict[str, Makeup]:
    """Those of these terms; or none, from an archive of 0.2.0."""
    paths = [output / MAKEUP.format(kind) for kind in Makeup._fields]
    if not (names and paths[0].exists()):
        return {}
    frames = [pq.ParquetFile(path).read(use_threads=False).to_pandas(use_threads=False) for path in paths]
    return {
        name: Makeup(*(f[f["term"] == name].drop(columns="term").reset_index(drop=True) for f in frames))
        for name in names
    }


def _spelt(corpus: Corpus, types: np.ndarray) -> tuple[np.ndarray, pd.Index]:
    """A number for each row of types, and the words that each number stands for."""
    row, regular = np.zeros(len(types), np.int64), corpus.streams.lexicon.regular
    for column in types.T:
        row = pd.factorize(row * len(regular) + column)[0]
    distinct = np.zeros((row.max(initial=-1) + 1, types.shape[1]), types.dtype)
    distinct[row] = types
    spellings = [" ".join(regular[type_] for type_ in each if type_) for each in distinct.tolist()]
    number, words = pd.factorize(pd.Index(spellings, dtype="str"))
    return number[row], words


def _tells(corpus: Corpus, word: str) -> bool:
    """Whether a neighbour bears on what a term means, as *council* does and *the* does not."""
    token = word and (word if word in corpus.counts.number else corpus.token_for(word))
    return bool(token) and corpus.kinds[corpus.counts.number[token or ""]] != FUNCTION


def _leading(
    role: str,
    part: np.ndarray,
    names: pd.Index,
    period: np.ndarray,
    weight: np.ndarray,
    is_wanted: Callable[[str], bool],
) -> pd.DataFrame:
    """By period, the parts that are commonest overall, or have a tenth of some period's hits."""
    cells = pd.DataFrame({"part": part, "period": period, "count": weight})
    cells = cells.groupby(["part", "period"], as_index=False).sum()
    totals = cells.groupby("part")["count"].sum().sort_values(ascending=False, kind="stable")
    local = set(cells["part"][10 * cells["count"] >= cells.groupby("period")["count"].transform("sum")])
    kept: list[int] = []
    for number in totals.index[totals >= FEWEST_HITS]:
        if (len(kept) < LEADING or number in local) and is_wanted(names[number]):
            kept.append(number)
    cells = cells[cells["part"].isin(kept)]
    return cells.assign(role=pd.Series(role, cells.index, "str"), part=names[cells["part"]])
