"""The nodes of a shard's trees that pass a pattern's test. Each part of a test is one pass over all the trees."""

import re
from collections.abc import Iterator
from contextlib import suppress
from functools import cache, cached_property

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from wordtide.corpus.model import HEAD, RELATION, SENTENCE
from wordtide.corpus.queries.expressions import matching
from wordtide.corpus.queries.overlaps import NO_NODE, Matches
from wordtide.corpus.queries.patterns.grammar import TreePattern
from wordtide.corpus.queries.patterns.labels import HIT, NodeTest, mentions
from wordtide.corpus.queries.sequences import TokenSearch
from wordtide.corpus.queries.trees.forest import Forest, among_constituents, among_tokens, child_step
from wordtide.corpus.streams.brackets import Constituents
from wordtide.errors import UserError
from wordtide.files import arrow

# A label is tried on one node at a time, in a copy of its tree. The copies may come to so many times the shard's
# nodes, which is about what a label on every node of ordinary sentences needs, and so many more.
MOST_COPIES, SPARE_NODES = 100, 10_000_000
NODES_AT_ONCE = 2_000_000
# Expressions that Arrow's RE2 reads as Python does. It is ten times as fast, and never backtracks.
_PLAIN_EXPRESSION = re.compile(r"(?!.*(?:\(\?|\[\[|\[\^?\]))(?:[\w^$|()\[\]*+?.,=-]|\\[*.$+?-])*")

Bound = dict[str, np.ndarray]  # a mask of the node that has each label, in each tree


class TreeSearch:
    """The searches of one shard's trees. Subclasses say what its nodes are."""

    forest: Forest

    def __init__(self, tokens: TokenSearch) -> None:
        self.part, self.lexicon, self._tokens = tokens.part, tokens.lexicon, tokens
        self._named = cache(self._find_named)

    def find(self, pattern: TreePattern, group: int) -> Matches:
        """Every node that the pattern's first node can be."""
        self._begin(pattern)
        return self.as_matches(np.flatnonzero(self._mask(pattern.test, self.forest, {})), group)

    def first_nodes(self, pattern: TreePattern, hits: np.ndarray) -> np.ndarray:
        """For each of these nodes as the pattern's _, the nearest that its first node can be, or NO_NODE.

        In a pattern with no _, the hit is the first node.
        """
        self._begin(pattern)
        test = first = pattern.test
        while first.kind == "all" and first.parts:
            first = first.parts[0]
        if mentions(test, HIT) == (first[:2] == ("is", HIT)):
            passes = self._passes(test, self.forest, hits, {HIT: self.forest.marks(hits)})
            return np.where(passes, hits, NO_NODE)
        nearest = np.full(len(hits), NO_NODE)
        for rows, copy, source, own in self._copies(self.forest, hits):
            found = np.flatnonzero(self._mask(test, copy, {HIT: copy.marks(own)}))
            tree = copy.tree_of(found)
            order = np.lexsort((np.abs(found - own[tree]), tree))
            trees, firsts = np.unique(tree[order], return_index=True)
            nearest[rows[trees]] = source[found[order[firsts]]]
        return nearest

    def has(self, test: NodeTest) -> bool:
        """Whether any node passes a test that has no labels."""
        return bool(self._mask(test, self.forest, {}).any())

    def as_matches(self, nodes: np.ndarray, group: int) -> Matches:
        """Where these nodes are in the stream."""
        raise NotImplementedError

    def nodes_at(self, start: np.ndarray, node: np.ndarray) -> np.ndarray:
        """The node of each hit: its own, or that of its first token."""
        raise NotImplementedError

    def labels(self, nodes: np.ndarray) -> list[str]:
        """Each constituent's label, or each token's relation."""
        raise NotImplementedError

    def words(self, nodes: np.ndarray) -> np.ndarray:
        """How many words each node covers, without punctuation."""
        raise NotImplementedError

    def _find_named(self, test: NodeTest) -> np.ndarray:
        """A mask of the shard's nodes that pass a test which looks at no other node."""
        raise NotImplementedError

    def _begin(self, pattern: TreePattern) -> None:
        self._text, self._allowance = pattern.text, MOST_COPIES * len(self.forest) + SPARE_NODES

    def _mask(self, test: NodeTest, forest: Forest, bound: Bound) -> np.ndarray:
        return self._passes(test, forest, None, bound)

    def _passes(self, test: NodeTest, forest: Forest, nodes: np.ndarray | None, bound: Bound) -> np.ndarray:
        """Whether each of the nodes passes, or each of the forest's if they are None."""
        if test.kind in ("all", "any"):
            goal = test.kind == "any"  # a node is settled by the first part that gives this
            if not test.parts:
                return np.ones(len(forest if nodes is None else nodes), bool)
            passes = self._passes(test.parts[0], forest, nodes, bound).copy()
            rows = np.flatnonzero(passes != goal)
            for part in test.parts[1:]:
                settled = self._passes(part, forest, rows if nodes is None else nodes[rows], bound) == goal
                passes[rows[settled]], rows = goal, rows[~settled]
            return passes
        if test.kind == "not":
            return ~self._passes(test.parts[0], forest, nodes, bound)
        if test.kind == "related":
            nodes = np.arange(len(forest)) if nodes is None else nodes
            among = among_tokens if forest.end is None else among_constituents
            return among(forest, test.value, nodes, self._mask(test.parts[0], forest, bound))
        if test.kind == "scope":
            mask = self._in_scope(test, forest, nodes, bound)
        elif test.kind == "is":
            mask = bound[test.value]
        else:
            mask = self._named(test) if forest.origin is None else self._named(test)[forest.origin]
        return mask if nodes is None else mask[nodes]

    def _in_scope(self, test: NodeTest, forest: Forest, nodes: np.ndarray | None, bound: Bound) -> np.ndarray:
        candidates, mask = (
            np.flatnonzero(self._mask(test.parts[0], forest, bound)),
            np.zeros(len(forest), bool),
        )
        if nodes is not None:
            candidates = candidates[np.isin(forest.tree_of(candidates), forest.tree_of(nodes))]
        for _, copy, source, own in self._copies(forest, candidates):
            labels = {label: marks[source] for label, marks in bound.items()} | {test.value: copy.marks(own)}
            mask[source[self._mask(test.parts[1], copy, labels)]] = True
        return mask

    def _copies(
        self, forest: Forest, nodes: np.ndarray
    ) -> Iterator[tuple[np.ndarray, Forest, np.ndarray, np.ndarray]]:
        """Some of the nodes at a time: their rows, and their `Forest.copies`."""
        sizes = forest.sizes_around(nodes)
        self._allowance -= int(sizes.sum())
        if self._allowance < 0:
            raise UserError(
                f"The pattern '{self._text[:200]}' was stopped, as it would run almost for ever: its labels can be "
                "given to too many nodes. Name the labelled nodes more narrowly, or use fewer labels."
            )
        for rows in np.split(
            np.arange(len(nodes)), np.flatnonzero(np.diff(sizes.cumsum() // NODES_AT_ONCE)) + 1
        ):
            if len(rows):
                yield rows, *forest.copies(nodes[rows])


class ConstituentSearch(TreeSearch):
    """Its nodes are all that Penn brackets have: phrases, tags, leaves and empty categories."""

    def __init__(self, tokens: TokenSearch) -> None:
        super().__init__(tokens)
        self._nodes = nodes = Constituents(**self.part.shard.trees)
        starts = np.append(np.flatnonzero(nodes.parent < 0), len(nodes.parent))
        self.forest = Forest(nodes.parent, starts, nodes.end, nodes.is_leaf)

    def as_matches(self, nodes: np.ndarray, group: int) -> Matches:
        """A node with no token, such as a trace, stands before the next token of its tree, or else the last."""
        before, tree = self._nodes.tokens_before, self.forest.tree_of(nodes)
        document = np.searchsorted(self._nodes.document_starts, nodes, "right") - 1
        first = np.minimum(before[nodes], before[self.forest.starts[tree + 1]] - 1)
        start = self._positions[np.maximum(first, before[self._nodes.document_starts[document]])]
        return Matches.of(start, before[self._nodes.end[nodes]] - before[nodes], group, 0, nodes)

    def nodes_at(self, start: np.ndarray, node: np.ndarray) -> np.ndarray:
        """A token's node is its tag, since a leaf has no relations."""
        leaf = (
            np.searchsorted(self._nodes.tokens_before, np.searchsorted(self._positions, start), "right") - 1
        )
        return np.where(node == NO_NODE, self.forest.parent.take(leaf, mode="clip"), node)

    def labels(self, nodes: np.ndarray) -> list[str]:
        """Without the number that ties a constituent to its trace: NP-OB1-2 is NP-OB1."""
        names = self._names.take(arrow.column(self._nodes.name[nodes]))
        return pc.replace_substring_regex(names, r"^([A-Z].*?)(?:[-=]\d+)+$", r"\1").to_pylist()

    def words(self, nodes: np.ndarray) -> np.ndarray:
        before = np.append(0, np.cumsum(self._tokens.is_word[self._positions]))
        return (
            before[self._nodes.tokens_before[self._nodes.end[nodes]]]
            - before[self._nodes.tokens_before[nodes]]
        )

    @cached_property
    def _positions(self) -> np.ndarray:
        return np.flatnonzero(self.part.shard.stream)

    @cached_property
    def _names(self) -> pa.Array:
        return pc.ascii_rtrim(arrow.lines(self._nodes.names), "\n")

    def _find_named(self, test: NodeTest) -> np.ndarray:
        if test.kind == "token":
            leaves = np.flatnonzero(np.diff(self._nodes.tokens_before))
            return self.forest.marks(leaves[self._tokens.fills(test.value, self._positions)])
        if test.kind == "place":
            mask, inner = self.forest.parent < 0, np.flatnonzero(self._nodes.is_leaf == 0)
            for number in test.value:
                step = child_step(self.forest, str(number + 1))
                mask = self.forest.marks(inner[self.forest.is_below(inner, mask, step, far=False)])
            return mask
        text, ignore_case = test.value
        if test.kind == "name":
            names = pc.utf8_lower(self._names) if ignore_case else self._names
            wanted = _as_mask(pc.is_in(names, arrow.column([text.lower() if ignore_case else text])))
        else:
            wanted = self._searched(text, ignore_case)
        return wanted.take(self._nodes.name)

    def _searched(self, expression: str, ignore_case: bool) -> np.ndarray:
        if _PLAIN_EXPRESSION.fullmatch(expression):
            with suppress(pa.ArrowInvalid):  # RE2 has no possessive repeats
                return _as_mask(pc.match_substring_regex(self._names, expression, ignore_case=ignore_case))
        return np.fromiter(matching(self._names.to_pylist(), expression, False, ignore_case), bool)


class DependencySearch(TreeSearch):
    """Its nodes are the positions of the stream, and its trees the sentences."""

    def __init__(self, tokens: TokenSearch) -> None:
        super().__init__(tokens)
        ahead, sentence = self.part.shard.layer(HEAD), self.part.shard.layer(SENTENCE)
        starts = np.concatenate([[0], np.flatnonzero(sentence[1:] != sentence[:-1]) + 1, [len(ahead)]])
        self.forest = Forest(np.where(ahead != 0, np.arange(len(ahead)) + ahead, -1), starts)

    def as_matches(self, nodes: np.ndarray, group: int) -> Matches:
        return Matches.of(nodes, 1, group, 0, NO_NODE)

    def nodes_at(self, start: np.ndarray, node: np.ndarray) -> np.ndarray:
        return start

    def labels(self, nodes: np.ndarray) -> list[str]:
        relations = self.part.numbers[RELATION][self.part.shard.layer(RELATION)[nodes]]
        return [self.lexicon.labels[RELATION][number] for number in relations.tolist()]

    def words(self, nodes: np.ndarray) -> np.ndarray:
        """A token covers itself and all that depends on it."""
        covered = self._tokens.is_word.astype(np.int64)
        for _, ancestors in self.forest.climb(np.flatnonzero(covered), None, far=True):
            np.add.at(covered, ancestors, 1)
        return covered[nodes]

    def _find_named(self, test: NodeTest) -> np.ndarray:
        if test.kind == "token":
            return self._tokens.fills(test.value, slice(None))
        wanted = np.any([self.lexicon.labelled(RELATION, name) for name in test.value], axis=0)
        return wanted[self.part.numbers[RELATION]][self.part.shard.layer(RELATION)]


def tree_search(kind: str, tokens: TokenSearch) -> TreeSearch | None:
    """The search for patterns of this kind, if the shard has such trees."""
    if kind == "tgrep":
        return ConstituentSearch(tokens) if tokens.part.shard.trees else None
    return (
        DependencySearch(tokens)
        if HEAD in tokens.part.shard.layers and tokens.lexicon.has(RELATION)
        else None
    )


def _as_mask(truths: pa.Array) -> np.ndarray:
    return arrow.numbers(truths.cast(pa.uint8())).view(bool)
