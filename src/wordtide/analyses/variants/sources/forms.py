"""Finding a variant set's forms in the corpus, and the item that each hit belongs to."""

import re
from collections import defaultdict
from typing import NamedTuple

import numpy as np

from wordtide.analyses.variants.settings import VariantSettings
from wordtide.corpus.queries.search import Hits, Sift, Streams, as_found
from wordtide.corpus.queries.syntax import token_patterns
from wordtide.corpus.queries.tokens import ANY_RUN, as_regex
from wordtide.errors import UserError
from wordtide.files.names import normal
from wordtide.files.tables import read_table
from wordtide.phrasing import listing, plural, quoted


class FormHits(NamedTuple):
    """A variant set's hits, and what the user should know of them."""

    hits: Hits  # a hit's group is its form
    items: np.ndarray  # text, empty where the set has no items
    notes: list[str]


def find_forms(
    streams: Streams, settings: VariantSettings, sift: Sift = as_found, among: np.ndarray | None = None
) -> FormHits:
    """The hits of the set's forms that its exclusions leave, each with its item. The rest is as in `Streams.find`."""
    forms = list(settings.forms)
    if settings.items in (None, "stems"):
        names = [""]
        queries = (
            list(settings.forms.values()) if isinstance(settings.forms, dict) else [[form] for form in forms]
        )
    else:
        names, queries = _listed_items(str(settings.items), forms)
    ways = [query for group in queries for query in group]
    hits = streams.find([[query] for query in ways], sift, among)
    unmatched = [ways[at] for at in np.flatnonzero(np.bincount(hits.group, minlength=len(ways)) == 0)]
    hits = hits._replace(group=np.repeat(np.arange(len(queries)), list(map(len, queries)))[hits.group])
    notes = _notes_on_absent(streams, hits, queries, forms, unmatched)
    if (excluded := streams.fits(hits, settings.exclude)).any():
        notes.append(
            f"`exclude` left out {int(hits.weight[excluded].sum()):,} of {plural(int(hits.weight.sum()), 'hit')}."
        )
    hits = hits.take(~excluded)
    item, form = np.divmod(hits.group, len(forms))
    hits, items = hits._replace(group=form), np.array(names, object)[item]
    if settings.items == "stems":
        items = _shared_stems(streams, hits, queries)
        if unpaired := int(hits.weight[items == ""].sum()):
            notes.append(f"Left out {plural(unpaired, 'hit')} whose stem is not found in every form.")
        hits, items = hits.take(items != ""), items[items != ""]
    return FormHits(hits, items, notes)


def _listed_items(path: str, forms: list[str]) -> tuple[list[str], list[list[str]]]:
    """The items' names, and a query for each item and form."""
    table = read_table(path, expect=["item", *forms])
    rows = list(zip(table.text("item"), *map(table.text, forms), strict=True))
    for line, row in zip(table.lines, rows, strict=True):
        if not all(row):
            raise UserError(
                f"{path}, row {line}: the cell under '{['item', *forms][row.index('')]}' is empty."
            )
    return [normal(row[0]) for row in rows], [[query] for row in rows for query in row[1:]]


def _notes_on_absent(
    streams: Streams, hits: Hits, queries: list[list[str]], forms: list[str], unmatched: list[str]
) -> list[str]:
    """A slip in one of a form's queries lowers its share without emptying it, so each is named."""
    found, notes = np.bincount(hits.group % len(forms), minlength=len(forms)), []
    for at, form in enumerate(forms):
        ways = [query for group in queries[at :: len(forms)] for query in group]
        idle = [query for query in ways if query in unmatched]
        idle += streams.absent_words([query for query in ways if query not in unmatched and "|" in query])
        if not found[at]:
            notes.append(f"The form {quoted(form)} has no hits.{streams.why_no_hits(ways)}")
        elif idle:
            notes.append(
                f"Under {quoted(form)}, there are no hits for {listing(map(quoted, idle))}.{streams.why_no_hits(ways)}"
            )
    return notes


def _shared_stems(streams: Streams, hits: Hits, queries: list[list[str]]) -> np.ndarray:
    """For each hit, a text that * matches in it and also in some hit of every other form, or nothing.

    Of several, that which fits the most words is taken, and then the longest: *thinketh*, *thinkes* and *thinks*
    share `think`, though the first two also share `thinke`.
    """
    patterns = [_starred(streams, ways) for ways in queries]
    rows, row_of_hit = np.unique(
        np.column_stack([hits.group, streams.matched(hits)]), axis=0, return_inverse=True
    )
    stems_of_row: list[set[str]] = []
    words_with: dict[str, set[tuple[int, str]]] = defaultdict(set)
    for form, *types in rows.tolist():
        words = [word for type_ in types if type_ for word in streams.lexicon.regular[type_].split(" ")]
        matches = [
            match for word in words for pattern in patterns[form] if (match := pattern.fullmatch(word))
        ]
        stems_of_row.append({match[1] for match in matches})
        for match in matches:
            words_with[match[1]].add((form, match[0]))
    rank = {
        stem: (len(found), len(stem), stem)
        for stem, found in words_with.items()
        if len({form for form, _ in found}) == len(queries)
    }
    best = [max(stems & rank.keys(), key=rank.__getitem__, default="") for stems in stems_of_row]
    return np.array(best, object)[row_of_hit]


def _starred(streams: Streams, queries: list[str]) -> list[re.Pattern[str]]:
    choices = (choice for query in queries for choice in token_patterns(query, streams.lexicon.tokenizer))
    forms = {choice.form for choice in choices if ANY_RUN in choice.form}
    if not forms:
        raise UserError(f"`items: stems` needs a * in every form, and '{queries[0]}' has none.")
    # A star that is a word by itself is the stem only where no other star could be.
    return [as_regex(streams.lexicon.fold(form)) for form in forms - {ANY_RUN} or forms]
