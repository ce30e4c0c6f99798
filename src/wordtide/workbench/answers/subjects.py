"""What a question is about, as the settings that would keep it; and its hits, as a run would find them."""

from collections.abc import Callable, Hashable
from functools import partial
from typing import Any, NamedTuple, TypeVar

import numpy as np
import pandas as pd
from pydantic import ValidationError

from wordtide.analyses.trends.settings import ConceptSettings
from wordtide.analyses.trends.terms.finding import find_concept, sifted_hits, token_of
from wordtide.analyses.variants.declaration import QUERY_SETTINGS
from wordtide.analyses.variants.find_task import find_set
from wordtide.analyses.variants.settings import VariantSettings
from wordtide.analyses.variants.sources.forms import find_forms
from wordtide.config.study import Config
from wordtide.corpus.hits.condensing import condensed
from wordtide.corpus.hits.listing import hit_frame
from wordtide.corpus.queries.search import Hits, Sift, as_found
from wordtide.errors import UserError
from wordtide.files.names import WORKBOOKS
from wordtide.phrasing import listing, quoted
from wordtide.workbench.counted.desk import Desk
from wordtide.workbench.question import Question, split
from wordtide.workbench.stamps import stamp

Subject = ConceptSettings | VariantSettings
AFTER_THE_SEARCH = {"context", "where", "recode", "cluster", "adjust"}  # a set's settings that change no hit
NEED_EVERY_HIT = ("table", "exclude", "contexts", "columns", "items")  # of a set's settings
HITS_HELD = 500_000  # of one query. Where there would be more, they are counted and not gathered
T = TypeVar("T")


class Found(NamedTuple):
    """The hits that a user may read and code, struck out or not."""

    hits: Hits
    notes: list[str]
    frame: pd.DataFrame | None = None  # a row a hit, with any decisions
    is_condensed: bool = False  # then they give the right counts, but are not all there

    @property
    def kept(self) -> Hits:
        """Those that count, each in the group to which the user has moved it."""
        return self.hits if self.frame is None else self.coded.take(self.frame["keep"].to_numpy())

    @property
    def coded(self) -> Hits:
        """All, each in the group to which the user has moved it."""
        if self.frame is None:
            return self.hits
        return self.hits._replace(group=self.frame["form"].cat.codes.to_numpy(int))


def named(entries: dict[str, T], name: str, kind: str) -> T:
    """An entry of the config, which may have gone since the page showed it."""
    if name not in entries:
        raise UserError(f"The study has no {kind} called {quoted(name)}.")
    return entries[name]


def concept_of(config: Config, question: Question, query: str = "") -> tuple[str, ConceptSettings]:
    """The study's concept, or one of the typed queries (by default that in focus), with its name."""
    if question.concept:
        return question.concept, named(config.trends.concepts, question.concept, "concept")
    query, exclude = query or question.query, split(question.exclude)
    name = f"{query} without {listing(exclude)}" if exclude else query
    return name, ConceptSettings(queries=[query], exclude=exclude)


def set_of(config: Config, question: Question) -> tuple[str, VariantSettings]:
    """The study's set, or the typed queries as one, with its name."""
    if question.set:
        return question.set, named(config.variants, question.set, "variant set")
    if len(forms := question.queries) < 2:
        raise UserError(
            "Shares need two or more forms, with commas between them and the older first: upon, on"
        )
    return " or ".join(forms), VariantSettings(forms=forms, exclude=split(question.exclude))


def kept_as(config: Config, settings: VariantSettings) -> str:
    """The name of the study's set that has these settings, but for any coded file; or nothing."""
    sets, coded = config.variants.items(), {"coded": settings.coded}
    same = [name for name, other in sets if other == settings]
    alike = [name for name, other in sets if other.model_copy(update=coded) == settings]
    return next(iter(same + alike), "")


def subject_of(config: Config, question: Question) -> Subject:
    """Whose lines a question asks for."""
    return (set_of if question.has_forms else concept_of)(config, question)[1]


def with_settings(settings: VariantSettings, changes: dict[str, Any]) -> VariantSettings:
    """A set with other settings, checked."""
    try:
        return VariantSettings.model_validate(settings.model_dump(exclude_none=True) | changes)
    except ValidationError as error:
        raise UserError(error.errors()[0]["msg"].removeprefix("Value error, ")) from None


def is_writable(coded: str) -> bool:
    """Whether a coded file is plain text. To save a workbook anew would lose whatever the library does not know."""
    return not coded.lower().endswith((*WORKBOOKS, ".parquet", ".gz"))


def token_for(desk: Desk, question: Question, concept: ConceptSettings) -> str | None:
    """The token of the vocabulary that a typed query is counted as, if any."""
    return None if question.concept or concept.exclude else token_of(desk.corpus, concept.queries[0])


def found_for(desk: Desk, config: Config, question: Question) -> Found:
    """The hits of the question's subject: at least those in the documents that it chooses."""
    subject = subject_of(config, question)
    if not (found := counted(desk, question, subject)).is_condensed:
        return found
    chosen, most = desk.chosen_documents(question), desk.corpus.streams.most_hits
    total = found.hits.weight[chosen[found.hits.document]].sum()
    if total > most and desk.corpus.streams.is_running_text:
        raise UserError(
            f"That is {total:,} hits, and at most {most:,} can be gathered at once. Pick some dates on the chart."
        )
    search = search_for(desk, question, subject)
    return Found(search(lambda hits: hits.take(chosen[hits.document]), chosen), [])


def search_for(desk: Desk, question: Question, subject: Subject) -> Callable[[Sift, np.ndarray], Hits]:
    """Finds hits that were condensed again, as `Streams.find` does."""
    corpus = desk.corpus
    if isinstance(subject, VariantSettings):
        return lambda sift, among: find_forms(corpus.streams, subject, sift, among).hits
    if token := token_for(desk, question, subject):
        return partial(corpus.hits_of_token, corpus.counts.number_of(token))
    return partial(sifted_hits, corpus, subject)


def counted(desk: Desk, question: Question, subject: Subject) -> Found:
    """As `find`, but condensed in each shard that has more than its share of HITS_HELD. So none are too many."""
    is_set = isinstance(subject, VariantSettings)
    if subject.coded or (is_set and any(getattr(subject, name) for name in NEED_EVERY_HIT)):
        return find(desk, subject)
    corpus, token = desk.corpus, isinstance(subject, ConceptSettings) and token_for(desk, question, subject)
    starts, thinned = corpus.streams.index.position_starts, []

    def thin(hits: Hits) -> Hits:
        shard = np.searchsorted(starts, hits.start[:1], "right")
        if len(hits.start) <= HITS_HELD / starts[-1] * (starts[shard] - starts[shard - 1]).sum():
            return hits
        thinned.append(shard)
        return condensed(hits, corpus.repeated_spans)

    def search() -> Found:
        found = (
            Found(corpus.hits_of_token(corpus.counts.number_of(token), thin), [])
            if token
            else _search(desk, subject, thin)
        )
        return found._replace(is_condensed=bool(thinned))

    return desk.remembered(("counted", token or _key(subject)), search)


def find(desk: Desk, subject: Subject) -> Found:
    """All the hits of a set or a concept, by its files as they now are."""
    if isinstance(subject, VariantSettings) and subject.table:
        raise UserError("This set is read from a table, so it has no lines of text.")
    return desk.remembered(_key(subject), lambda: _search(desk, subject))


def for_coding(desk: Desk, subject: Subject) -> Found:
    """As `find`, with a frame that has the hits' ids even if nothing is coded yet."""
    if subject.coded:
        return find(desk, subject)

    def with_ids() -> Found:
        found = find(desk, subject)
        forms = subject.queries if isinstance(subject, ConceptSettings) else list(subject.forms)
        return found._replace(frame=hit_frame(desk.corpus.streams, desk.corpus.documents, found.hits, forms))

    return desk.remembered(("ids", subject.model_dump_json(), *map(stamp, subject.files())), with_ids)


def _key(subject: Subject) -> Hashable:
    searched = QUERY_SETTINGS - AFTER_THE_SEARCH | {"queries"}
    return subject.model_dump_json(include=searched), *map(stamp, subject.files())


def _search(desk: Desk, subject: Subject, thin: Sift = as_found) -> Found:
    corpus = desk.corpus
    if isinstance(subject, VariantSettings):
        forms, frame, notes = find_set(corpus.streams, corpus.documents, subject, bool(subject.coded), thin)
        return Found(forms.hits, notes, frame)
    found = find_concept(corpus, listing(subject.queries), subject, thin)
    return (
        Found(found.coded[0], found.notes, found.coded[1]) if found.coded else Found(found.hits, found.notes)
    )
