"""A variant set's hits with their contexts, and as observations for the models."""

from collections.abc import Iterable, Sequence
from functools import lru_cache

import numpy as np
import pandas as pd

from wordtide.analyses.variants.declaration import OBSERVED
from wordtide.analyses.variants.settings import VariantSettings
from wordtide.analyses.variants.sources.forms import FormHits
from wordtide.config.corpus import CorpusSettings
from wordtide.corpus.choices.observations import MIXES, OWN_DATE, combined
from wordtide.corpus.choices.times import middle_of
from wordtide.corpus.corpus import Corpus
from wordtide.corpus.counts.documents import METADATA, subset
from wordtide.corpus.describing.groups import for_statistics
from wordtide.corpus.hits.coding import FOUND, OWN_COLUMNS
from wordtide.corpus.hits.listing import hit_frame
from wordtide.corpus.model import Documents
from wordtide.corpus.queries.measures import measured
from wordtide.corpus.queries.search import Hits, Streams
from wordtide.errors import placed
from wordtide.files import arrow
from wordtide.files.anonymous import anonymous
from wordtide.files.cells import coded as as_coded
from wordtide.files.cells import mapped
from wordtide.files.dates import read_date
from wordtide.files.names import find_name, fold, match_name
from wordtide.files.values import merged, recoding
from wordtide.files.where import matching
from wordtide.stats.scan.design import Design
from wordtide.stats.scan.significance.mix import mixes

COLUMNS = "Among the metadata (corpus.fields, corpus.metadata) and the coded columns"
ORIGIN = " origin"  # no column of a user's starts with a space


def set_frame(
    streams: Streams, documents: Documents, found: FormHits, settings: VariantSettings, with_ids: bool = True
) -> pd.DataFrame:
    """The `hit_frame` of a set, with each hit's context and item, and the set's `columns` under FOUND."""
    columns = {}
    for name, how in settings.columns.items():
        with placed(f"columns.{name}"):
            cells = (
                measured(streams, found.hits, how)
                if isinstance(how, str)
                else _first_fit(streams, found.hits, how)
            )
        columns[FOUND + name] = pd.array(np.asarray(cells, object), "str")
    return hit_frame(streams, documents, found.hits, list(settings.forms), with_ids).assign(
        set_context=_first_fit(streams, found.hits, settings.contexts),
        set_item=pd.array(found.items, "str"),
        **columns,
    )


def _first_fit(streams: Streams, hits: Hits, contexts: dict[str, list[str]]) -> pd.Categorical:
    """The first of the contexts that each hit stands in, or an empty name."""
    first = np.full(len(hits.start), len(contexts))
    for at, patterns in reversed(list(enumerate(contexts.values()))):
        first[streams.fits(hits, patterns)] = at
    return pd.Categorical.from_codes(first, pd.Index([*contexts, ""]))


def _with_corrections(frame: pd.DataFrame, names: Iterable[str]) -> pd.DataFrame:
    """With these found columns under their own names. A value that the user coded under such a name prevails."""
    for name in names:
        cells, own = frame[FOUND + name], [column for column in frame if fold(str(column)) == fold(name)]
        for column in own:
            cells = frame[column].where(frame[column] != "", cells)
        frame = frame.drop(columns=[FOUND + name, *own]).assign(**{name: cells})
    return frame


def observe(
    frame: pd.DataFrame,
    hits: Hits,
    corpus: Corpus,
    settings: VariantSettings,
    defaults: CorpusSettings,
    notes: list[str],
) -> tuple[pd.DataFrame, np.ndarray]:
    """Counts by document, form, context and whatever the user coded; and whether each hit is among them.

    A hit joins the cluster of the document in which its text first stood. Merged spellings are added to `notes`.
    """
    documents, origins = corpus.documents, corpus.origins(hits)
    frame = _with_corrections(frame, settings.columns)
    coded = [name for name in frame.columns if name not in OWN_COLUMNS]
    keys = frame.assign(**{ORIGIN: origins}).groupby(
        ["id", "form", "keep", "set_context", "set_item", *coded, ORIGIN], observed=True
    )
    rows = keys["set_count"].sum().reset_index()
    document, origin = rows["id"].cat.codes.to_numpy(), rows[ORIGIN].to_numpy()
    # Each column has its cells, by document or by row, and which of them each row takes.
    sources = {name: (cells, document) for name, cells in documents.metadata.items()}
    sources |= {name: (rows[name].tolist(), np.arange(len(rows))) for name in coded}
    for name, changes in settings.recode.items():
        name = find_name(name, sources, COLUMNS)
        cells, taken = sources[name]
        new = recoding(name, changes, [*_values(cells), *_values(documents.metadata.get(name, []))])
        sources[name] = mapped(new.__getitem__, cells), taken

    def column(name: str) -> np.ndarray:
        return _objects(*sources[find_name(name, sources, COLUMNS)])

    wanted = matching(settings.where, lambda name: column(name).tolist(), len(rows)) & rows["keep"].to_numpy()
    cluster, adjust = settings.cluster or defaults.cluster, settings.adjust or defaults.adjust
    for name in filter(None, [*settings.context, cluster, *adjust]):
        name = find_name(name, sources, COLUMNS)
        sources[name] = merged(name, sources[name][0], (), notes), sources[name][1]
    clusters = _objects(documents.id, origin)
    if cluster:
        cluster = find_name(cluster, sources, COLUMNS)
        cells, taken = sources[cluster]
        named = pd.Series(_objects(cells, taken if cluster in coded else origin), dtype=object)
        clusters = np.where(named.isin(anonymous(_values(cells))), "document " + clusters, named)

    period = documents.period[document]
    observations = pd.DataFrame(
        {
            "time": _times(documents, document),
            "period": np.array(documents.periods.label, object)[period],
            "form": rows["form"],
            "context": _levels(list(map(column, settings.context)))
            if settings.context
            else rows["set_context"],
            "item": rows["set_item"],
            "cluster": clusters,
            "stratum": combined(list(map(column, adjust)), len(rows)),
            "count": rows["set_count"],
            OWN_DATE: _objects(documents.date, document),
            **{_heading(name): column(name) for name in sources},
        }
    )
    observations.attrs[MIXES] = list(map(_heading, _mixes(corpus, defaults.cluster)))
    return observations[wanted].reset_index(drop=True), wanted[keys.ngroup().to_numpy()]


def _heading(name: str) -> str:
    return METADATA + name if name in OBSERVED else name


@lru_cache(1)  # all of a study's sets have the same
def _mixes(corpus: Corpus, cluster: str | None) -> list[str]:
    """The columns within which a word's trend is tested again."""
    documents = for_statistics(corpus.documents, ())
    documents = subset(documents, np.flatnonzero(documents.tokens))
    return list(mixes(Design.of(documents, cluster=cluster and match_name(cluster, documents.metadata))))


def _times(documents: Documents, document: np.ndarray) -> np.ndarray:
    """Each document's own year, or its day where periods are shorter than a year; never the middle of its bin."""
    code, dates = pd.factorize(_objects(documents.date, document))
    days, times = any("-" in label[1:] for label in documents.periods.label), np.full(len(dates), np.nan)
    for at, date in enumerate(dates):
        for span in read_date(date):
            if str(span) == date:  # not so for a span of the first century, which its period dates
                times[at] = middle_of(span) if days else span.middle.year
    return np.where(np.isnan(times[code]), documents.periods.time[documents.period[document]], times[code])


def _values(cells: Sequence[str]) -> list[str]:
    return as_coded(cells).values


def _objects(cells: Sequence[str], rows: np.ndarray) -> np.ndarray:
    """The cells in these rows, with one string for each distinct value, of which metadata has few."""
    encoded = arrow.column(cells).take(arrow.column(rows)).dictionary_encode()
    return encoded.dictionary.to_numpy(zero_copy_only=False)[encoded.indices]


def _levels(columns: list[np.ndarray]) -> pd.Categorical:
    """A hit that lacks a value in any of the columns is in no context."""
    values = np.where((np.array(columns) != "").all(axis=0), combined(columns, len(columns[0])), "")
    return pd.Categorical(values, [*sorted(set(values) - {""}), ""])
