"""Running queries on the token streams."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterable, Iterator
from functools import cache, cached_property, partial
from itertools import product
from pathlib import Path
from typing import Any, NamedTuple, TypeVar

import numpy as np

from wordtide.config.tokens import TokenSettings
from wordtide.corpus.model import FORM, RELATION, SENTENCE
from wordtide.corpus.queries.foreign import translation
from wordtide.corpus.queries.lexicon import Lexicon
from wordtide.corpus.queries.overlaps import NO_NODE, Matches, apart, distinct, for_all, taken
from wordtide.corpus.queries.patterns.grammar import TreePattern
from wordtide.corpus.queries.sequences import TokenSearch
from wordtide.corpus.queries.syntax import Near, Sequence, parse, parse_context, token_patterns
from wordtide.corpus.queries.tokens import TokenPattern, has_wildcard
from wordtide.corpus.queries.trees.advice import why_no_nodes
from wordtide.corpus.queries.trees.matching import TreeSearch, tree_search
from wordtide.corpus.streams.index import Index, Part
from wordtide.errors import UserError
from wordtide.files import arrow

MOST_HITS = 50_000_000
LONGEST_MATCH = 100  # tokens that are shown of a hit. A constituent may be a whole page
CLITIC = re.compile(r"(?<![\w*?])(?:n['’]t|['’](?:ll|ve|re|s|d|m))\b")
Query = list[Sequence] | Near | TreePattern
T = TypeVar("T")


class Hits(NamedTuple):
    """Matches, in the order of the corpus."""

    start: np.ndarray
    length: np.ndarray
    group: np.ndarray  # which list of queries matched
    document: np.ndarray
    weight: np.ndarray  # 1, or an n-gram's count
    node: np.ndarray = np.zeros(
        0, np.int64
    )  # the constituent in its shard, or NO_NODE; empty if none has one

    @classmethod
    def joined(cls, several: Iterable[Hits]) -> Hits:
        """End to end."""
        return cls(*map(_end_to_end, zip(NO_HITS, *several, strict=True)))

    def take(self, rows: np.ndarray | slice) -> Hits:
        """Some of the hits."""
        if isinstance(rows, np.ndarray) and rows.dtype == bool and rows.all():
            return self
        start = self.start[rows]
        return Hits(
            start, *(taken(values, rows, len(start)) if len(values) else values for values in self[1:])
        )

    def among(self, others: Hits) -> np.ndarray:
        """Whether each hit is one of the others, which the same queries found. Nested hits may start together."""
        own, other = (each.start + 1j * (each.node if len(each.node) else 0) for each in (self, others))
        return np.isin(own, other)


NO_HITS = Hits(*np.zeros((6, 0), np.int64))
Sift = Callable[[Hits], Hits]  # from a shard's hits to those that are to be gathered


def as_found(hits: Hits) -> Hits:
    """The `Sift` that keeps all."""
    return hits


class Streams:
    """A study's text, in which every token has a position."""

    most_hits, search_class = MOST_HITS, TokenSearch
    tokens_held = 8_000_000  # the shards past these are opened for each pass, to bound the memory

    def __init__(self, index: Index, folder: Path, settings: TokenSettings) -> None:
        self.index, self._folder = index, folder
        labels = {name: arrow.unpack_lines(packed) for name, packed in index.labels.items()}
        self.lexicon = Lexicon(labels, settings, folder)

    def parts(self, among: np.ndarray | None = None) -> Iterator[Part]:
        """The shards, or those with these numbers, of which only the first stay in memory."""
        for at in range(len(self.index.position_starts) - 1) if among is None else among.tolist():
            yield from self._held[at] if at < len(self._held) else self._opened(at)

    @cached_property
    def _held(self) -> list[list[Part]]:
        held = np.count_nonzero(self.index.position_starts[1:] <= self.tokens_held)
        return list(map(self._opened, range(held)))

    def _opened(self, at: int) -> list[Part]:
        """The shard, unless the study has none of its documents."""
        return list(self.index.parts(self._folder, np.array([at])))

    def across(self, work: Callable[[Any], T], shards: Iterable) -> Iterator[T]:
        """The work on each shard, in order. Here they are taken in turn, as a run has other uses for its cores."""
        return map(work, shards)

    @cached_property
    def is_running_text(self) -> bool:
        """False for n-gram counts."""
        return not len(next(self.parts()).shard.totals)

    @property
    def has_own_tokens(self) -> bool:
        """Whether the corpus came divided into tokens."""
        return len(self.lexicon.labels) > 1 or not self.is_running_text

    def find(self, groups: list[list[str]], sift: Sift = as_found, among: np.ndarray | None = None) -> Hits:
        """The hits of each list of queries. Of hits that overlap one counts, but all that tree patterns find do.

        Only the shards that hold a document `among` these are searched.
        """
        demand, sought = cache(self.lexicon.demand), []
        for group, queries in enumerate(groups):
            for text in queries:
                query = self._parsed(text)
                try:
                    slots = (
                        [slot for sequence in query for slot in sequence] if isinstance(query, list) else []
                    )
                    is_possible = [bool(demand(slot).any_of) for slot in slots]
                except UserError as error:
                    raise UserError(f"{error}{translation(text)}") from None
                sought += [(group, query)] if any(is_possible) or not slots else []

        def within(part: Part) -> Hits:
            return sift(_find_in(self.search_class(part, self.lexicon, demand), sought))

        found, total = [sift(NO_HITS)], 0  # which also checks what it is to sift by
        for hits in self.across(within, self.parts(self.index.shards_with(among))) if sought else ():
            if (total := total + len(hits.start)) > self.most_hits:
                raise UserError(
                    f"The query '{groups[0][0]}' and those beside it have over {self.most_hits:,} hits, the limit."
                )
            found.append(hits)
        return Hits.joined(found)

    def fits(self, hits: Hits, patterns: list[str]) -> np.ndarray:
        """Whether each hit stands in one of these contexts."""
        if patterns and not self.is_running_text:
            raise UserError(
                "N-gram counts have no running text, so no contexts or exclusions. Search longer n-grams."
            )
        contexts = [parse_context(pattern, self.lexicon.tokenizer) for pattern in patterns]
        fitting, demand = np.zeros(len(hits.start), bool), cache(self.lexicon.demand)
        plain = [context for context in contexts if not isinstance(context, TreePattern)]
        for part, rows in self._by_part(hits.start) if plain else ():
            tokens, start = TokenSearch(part, self.lexicon, demand), hits.start[rows] - part.first_position
            for context in plain:
                fitting[rows] |= tokens.fits(start, hits.length[rows], context)
        for pattern in (context for context in contexts if isinstance(context, TreePattern)):
            self.check_trees(pattern)
            for trees, rows, nodes in self.in_trees(hits, pattern.kind):
                fitting[rows] |= trees.first_nodes(pattern, nodes) != NO_NODE
        return fitting

    def in_trees(self, hits: Hits, kind: str) -> Iterator[tuple[TreeSearch, np.ndarray, np.ndarray]]:
        """For each shard with hits and such trees: its search, which of the hits are in it, and their nodes."""
        demand = cache(self.lexicon.demand)
        for part, rows in self._by_part(hits.start):
            if trees := tree_search(kind, TokenSearch(part, self.lexicon, demand)):
                rows = np.arange(len(hits.start))[rows]
                own = hits.node[rows] if len(hits.node) else np.full(len(rows), NO_NODE)
                yield trees, rows, trees.nodes_at(hits.start[rows] - part.first_position, own)

    def check_trees(self, pattern: TreePattern) -> None:
        """Raises UserError unless the corpus has trees of the pattern's kind."""
        if pattern.kind != self.kind_of_trees:
            held = {
                "tgrep": "Its trees are constituents, so use `tgrep:`.",
                "dep": "Its trees are dependencies, so use `dep:`.",
                "": "`tgrep:` needs Penn brackets, and `dep:` needs CoNLL-U with heads, or `tokens.tagger`.",
            }[self.kind_of_trees]
            raise UserError(f"This corpus has no trees for '{pattern.text[:200]}'. {held}")

    @cached_property
    def kind_of_trees(self) -> str:
        """The patterns that this corpus can be searched with: tgrep, dep, or nothing."""
        if self.lexicon.has(RELATION):
            return "dep"
        return "tgrep" if self.has_own_tokens and any(part.shard.trees for part in self.parts()) else ""

    def window(self, positions: np.ndarray, width: int, step: int = 1, layer: str = FORM) -> np.ndarray:
        """The `width` types from each position on (or back, with step -1), and 0 past its document's edge.

        With a `layer`, the numbers of those tokens' labels in `lexicon.labels[layer]`.
        """
        numbers = np.zeros((len(positions), width), np.uint32)
        for part, rows in self._by_part(positions):
            places = (positions[rows] - part.first_position)[:, None] + step * np.arange(width)
            inside = np.logical_and.accumulate(part.shard.stream.take(places, mode="clip") > 0, axis=1)
            numbers[rows] = part.numbers[layer][part.shard.layer(layer)[places * inside]]
        return numbers

    def looked_up(self, by_type: np.ndarray, positions: np.ndarray) -> np.ndarray:
        """`by_type` of the token at each position."""
        found, take = np.zeros(len(positions), by_type.dtype), self.search_class.take
        for part, rows in self._by_part(positions):
            types = take(part.shard.stream, positions[rows] - part.first_position)
            found[rows] = take(by_type, take(part.types, types))
        return found

    def sentence_ids(self, positions: np.ndarray) -> list[str]:
        """The id of the sentence at each position. It is empty where the corpus has no sentences."""
        ids = np.full(len(positions), "", object)
        for part, rows in self._by_part(positions):
            if SENTENCE in part.shard.labels:
                labels = np.array(arrow.unpack_lines(part.shard.labels[SENTENCE]), object)
                ids[rows] = labels[part.shard.layer(SENTENCE)[positions[rows] - part.first_position]]
        return ids.tolist()

    def matched(self, hits: Hits, layer: str = FORM) -> np.ndarray:
        """The types of each hit, up to LONGEST_MATCH, then zeros. With a `layer`, as in `window`."""
        width = min(int(hits.length.max(initial=1)), LONGEST_MATCH)
        return self.window(hits.start, width, layer=layer) * (np.arange(width) < hits.length[:, None])

    def absent_words(self, queries: list[str]) -> list[str]:
        """The plain words of these queries that are nowhere in the corpus."""
        tokenizer = self.lexicon.tokenizer
        choices = dict.fromkeys(choice for query in queries for choice in token_patterns(query, tokenizer))
        words = (choice for choice in choices if len(tokenizer.split(choice.form)) == 1)
        return [word.form for word in words if not (has_wildcard(word.form) or self._occurs(word))]

    def why_no_hits(self, queries: list[str]) -> str:
        """A sentence of advice, with a space before it, or nothing."""
        for query in queries:
            if isinstance(pattern := parse(query, self.lexicon.tokenizer), TreePattern):
                searches = (TokenSearch(part, self.lexicon, self.lexicon.demand) for part in self.parts())
                advice = why_no_nodes(
                    pattern, filter(None, map(partial(tree_search, pattern.kind), searches))
                )
            elif clitic := CLITIC.search(query):
                advice = f" A contraction is one token, so write *{clitic[0]}."
            else:
                tags = (pattern.tag for pattern in token_patterns(query, self.lexicon.tokenizer))
                advice = translation(query) or self.lexicon.on_absent_tag(tags)
            if advice:
                return advice
        absent = self.absent_words(queries)[:5]
        near = dict.fromkeys(spelling for word in absent for spelling in self.lexicon.near(word))
        return f" Near spellings in the corpus: {', '.join(near)}." if near else ""

    def _parsed(self, text: str) -> Query:
        query = parse(text, self.lexicon.tokenizer)
        if isinstance(query, TreePattern):
            self.check_trees(query)
        elif not self.is_running_text:
            if isinstance(query, Near):
                raise UserError(f"N-gram counts have no running text in which to look for '{text}'.")
            return list(map(_as_ngram, query))
        return query

    def _occurs(self, pattern: TokenPattern) -> bool:
        conditions = self.lexicon.demand(slot := (pattern,)).any_of
        if not conditions or len(conditions[0]) == 1:
            return bool(conditions)
        searches = (TokenSearch(part, self.lexicon, self.lexicon.demand) for part in self.parts())
        return any(len(_find_in(search, [(0, [(slot,)])]).start) for search in searches)

    def _by_part(self, positions: np.ndarray) -> Iterator[tuple[Part, Any]]:
        """The shards in which these positions lie, and which of them are in each: an array, or a slice."""
        order = None if (positions[:-1] <= positions[1:]).all() else np.argsort(positions, kind="stable")
        bounds = np.searchsorted(positions, self.index.position_starts, sorter=order)
        for at in np.flatnonzero(np.diff(bounds)):
            rows = slice(bounds[at], bounds[at + 1])
            yield from ((part, rows if order is None else order[rows]) for part in self.parts(np.array([at])))


def _end_to_end(parts: tuple[np.ndarray, ...]) -> np.ndarray:
    """One number for all hits, as their length and weight mostly are, is not spelt out."""
    filled = [part for part in parts if len(part)]
    if filled and all(part.strides == (0,) and part[0] == filled[0][0] for part in filled):
        return for_all(filled[0][0], sum(map(len, filled)))
    return np.concatenate(parts)


def _as_ngram(sequence: Sequence) -> Sequence:
    """An n-gram is one type, with spaces in it."""
    if len(sequence) == 1:
        return sequence
    if any(
        choice.lemma or choice.tag or choice.expression or choice.negated
        for slot in sequence
        for choice in slot
    ):
        raise UserError(
            "A phrase in n-gram counts cannot ask for lemmas or tags, nor have a ! or a /regular expression/."
        )
    phrases = [
        TokenPattern(" ".join(word.form for word in words), exact_case=any(word.exact_case for word in words))
        for words in product(*sequence)
    ]
    return (tuple(phrases),)


def _find_in(tokens: TokenSearch, sought: list[tuple[int, Query]]) -> Hits:
    rows = [(group, sequence) for group, query in sought if isinstance(query, list) for sequence in query]
    found = tokens.in_a_row(rows)
    found += [
        each for group, query in sought if isinstance(query, Near) for each in tokens.near(query, group)
    ]
    matches = apart(Matches.joined(sorted(found, key=lambda each: each.group[:1].tolist())))
    patterns = [(query, group) for group, query in sought if isinstance(query, TreePattern)]
    if patterns and (trees := tree_search(patterns[0][0].kind, tokens)):
        matches = distinct(Matches.joined([matches, *(trees.find(*each) for each in patterns)]))
    return placed_hits(tokens.part, matches, with_nodes=bool(patterns))


def placed_hits(part: Part, matches: Matches, with_nodes: bool = False) -> Hits:
    """A shard's matches as hits in the corpus, but for those in documents that the study leaves out."""
    start = matches.start
    weight = part.shard.weights[start] if len(part.shard.weights) else for_all(1, len(start))
    document, node = part.documents_in_order(start), matches.node[: None if with_nodes else 0]
    hits = Hits(start + part.first_position, matches.length, matches.group, document, weight, node)
    return hits.take(document >= 0) if (part.documents < 0).any() else hits
