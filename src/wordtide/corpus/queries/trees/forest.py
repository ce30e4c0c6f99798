"""Many trees as arrays, and the operators of tree patterns on them.

Each operator takes some nodes and a mask of targets, and says which of the nodes stand so to a target. None looks
at pairs of nodes, so its time grows with the nodes alone, and for some operators with the depth of the trees.
"""

from __future__ import annotations

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import cached_property

import numpy as np

Step = Callable[[np.ndarray], np.ndarray]  # which of these nodes may be left for their parents


@dataclass
class Forest:
    """Nodes in the order of the text, a tree after another."""

    parent: np.ndarray  # -1 for a root
    starts: np.ndarray  # each tree's first node, and then the number of nodes
    # Only for constituents, where a node comes before those below it:
    end: np.ndarray | None = None  # the first node that is not below this one
    is_leaf: np.ndarray | None = None
    origin: np.ndarray | None = None  # in a copy, the shard's node that each stands for

    def __len__(self) -> int:
        return len(self.parent)

    def tree_of(self, nodes: np.ndarray) -> np.ndarray:
        """The number of each node's tree."""
        return np.searchsorted(self.starts, nodes, "right") - 1

    def sizes_around(self, nodes: np.ndarray) -> np.ndarray:
        """How many nodes each one's tree has."""
        return np.diff(self.starts)[self.tree_of(nodes)]

    def copies(self, nodes: np.ndarray) -> tuple[Forest, np.ndarray, np.ndarray]:
        """A copy of each node's tree; which of our nodes each of its nodes copies; and where `nodes` are in it."""
        sizes = self.sizes_around(nodes)
        starts = np.append(0, sizes.cumsum())
        moves = starts[:-1] - self.starts[self.tree_of(nodes)]
        move = np.repeat(moves, sizes)
        source = np.arange(starts[-1]) - move
        parent = self.parent[source]
        copy = Forest(
            np.where(parent < 0, -1, parent + move),
            starts,
            None if self.end is None else self.end[source] + move,
            None if self.is_leaf is None else self.is_leaf[source],
            source if self.origin is None else self.origin[source],
        )
        return copy, source, nodes + moves

    def marks(self, nodes: np.ndarray) -> np.ndarray:
        """A mask of these nodes."""
        mask = np.zeros(len(self) + 1, bool)  # a root's parent falls on the spare place
        mask[nodes] = True
        return mask[:-1]

    @cached_property
    def largest(self) -> int:
        """The nodes of the largest tree. No climb is longer, unless a damaged file's heads go round in a circle."""
        return int(np.diff(self.starts).max(initial=0))

    def climb(
        self, nodes: np.ndarray, step: Step | None, far: bool
    ) -> Iterator[tuple[np.ndarray, np.ndarray]]:
        """Level by level, for one or as `far` as steps allow: which of the nodes got there, and their ancestors."""
        rows = np.arange(len(nodes))
        for _ in range(self.largest if far else 1):
            goes = np.flatnonzero(self.parent[nodes] >= 0)
            goes = goes[step(nodes[goes])] if step else goes
            if not len(goes):
                return
            rows, nodes = rows[goes], self.parent[nodes[goes]]
            yield rows, nodes

    def is_above(self, nodes: np.ndarray, targets: np.ndarray, step: Step | None, far: bool) -> np.ndarray:
        """Whether each node is reached by climbing from a target."""
        reached = np.zeros(len(self), bool)
        for _, ancestors in self.climb(np.flatnonzero(targets), step, far):
            reached[ancestors] = True
        return reached[nodes]

    def is_below(self, nodes: np.ndarray, targets: np.ndarray, step: Step | None, far: bool) -> np.ndarray:
        """Whether a climb from each node reaches a target."""
        reaches = np.zeros(len(nodes), bool)
        for rows, ancestors in self.climb(nodes, step, far):
            reaches[rows[targets[ancestors]]] = True
        return reaches

    def has_sister(self, nodes: np.ndarray, targets: np.ndarray, later: bool) -> np.ndarray:
        """Whether a target with the same parent comes later than each node, or else earlier."""
        found, sign = np.flatnonzero(targets), 1 if later else -1
        furthest = np.full(len(self) + 1, -len(self), np.int32)
        np.maximum.at(furthest, self.parent[found], (sign * found).astype(np.int32))
        return (self.parent[nodes] >= 0) & (furthest[self.parent[nodes]] > sign * nodes)

    def has_from(self, nodes: np.ndarray, first: np.ndarray, found: np.ndarray) -> np.ndarray:
        """Whether one of `found`, which are sorted, lies between `first` and the end of each node's tree."""
        following = np.append(found, len(self))[np.searchsorted(found, first)]
        return following < self.starts[self.tree_of(nodes) + 1]

    def has_ended(self, nodes: np.ndarray, ends: np.ndarray) -> np.ndarray:
        """Whether one of these ends, which are sorted, lies in each node's tree and not after the node."""
        return np.append(0, ends)[np.searchsorted(ends, nodes, "right")] > self.starts[self.tree_of(nodes)]


def among_constituents(forest: Forest, operator: str, nodes: np.ndarray, targets: np.ndarray) -> np.ndarray:
    """Whether `node OPERATOR target` holds for some target. As in NLTK, a leaf has no relations of its own."""
    assert forest.end is not None and forest.is_leaf is not None
    parent, end = forest.parent, forest.end
    if operator[0] in "<>":
        far = operator[:2] in ("<<", ">>")
        climb = forest.is_above if operator[0] == "<" else forest.is_below
        holds = climb(nodes, targets, child_step(forest, operator[1 + far :]), far)
    elif operator in ("$", "$..", "$,,"):
        sides = [True, False] if operator == "$" else [operator == "$.."]
        holds = np.any([forest.has_sister(nodes, targets, later) for later in sides], axis=0)
    elif operator == "$.":
        holds = (
            (parent[nodes] >= 0) & (end[nodes] < end[parent[nodes]]) & targets.take(end[nodes], mode="clip")
        )
    elif operator == "$,":
        found = np.flatnonzero(targets)
        holds = forest.marks(end[found[(parent[found] >= 0) & (end[found] < end[parent[found]])]])[nodes]
    elif operator == "..":
        holds = forest.has_from(nodes, end[nodes], np.flatnonzero(targets))
    elif operator == ",,":
        holds = forest.has_ended(nodes, np.sort(end[targets]))
    else:
        # Two nodes touch if as many leaves lie before the end of one as before the other. Trees are kept apart.
        leaves = np.append(0, np.cumsum(end == np.arange(1, len(end) + 1), dtype=np.int32))
        found = np.flatnonzero(targets)
        own, other = (end[nodes], found) if operator == "." else (nodes, end[found])
        holds = np.isin(leaves[own] + forest.tree_of(nodes), leaves[other] + forest.tree_of(found))
    return holds & (forest.is_leaf[nodes] == 0)


def child_step(forest: Forest, which: str) -> Step | None:
    """The test of being such a child: the first (,), last ('), only (:), or nth from the start or end (-n)."""
    assert forest.end is not None
    parent, end = forest.parent, forest.end

    def is_nth(nodes: np.ndarray, number: int) -> np.ndarray:
        rows, goal = np.arange(len(nodes)), nodes if number > 0 else end[parent[nodes]]
        at = parent[nodes] + 1 if number > 0 else end[nodes]
        for _ in range(abs(number) - 1):
            goes = at < goal[rows]
            if not len(rows := rows[goes]):
                break
            at = end[at[goes]]
        else:
            rows = rows[at == goal[rows]]
        return np.bincount(rows, minlength=len(nodes)) * abs(number) > 0

    if which == ":":
        return lambda nodes: is_nth(nodes, 1) & is_nth(nodes, -1)
    return (lambda nodes: is_nth(nodes, int({",": "1", "'": "-1"}.get(which, which)))) if which else None


def among_tokens(forest: Forest, operator: str, nodes: np.ndarray, targets: np.ndarray) -> np.ndarray:
    """The same for dependencies, with the operators of spaCy's DependencyMatcher."""
    parent, side = forest.parent, operator[1:]
    if operator[0] in "<>":
        turned = 1 if operator[0] == ">" else -1  # a side is the target's, and a step is the dependent's

        def step(dependents: np.ndarray) -> np.ndarray:
            ahead = (dependents - parent[dependents]) * turned * (1 if side[0] == "+" else -1)
            return ahead == 1 if len(side) == 1 else ahead > 0

        climb = forest.is_above if operator[0] == ">" else forest.is_below
        return climb(nodes, targets, step if side[:1] in ("+", "-") else None, side == operator[0])
    if operator == ".*":
        return forest.has_from(nodes, nodes + 1, np.flatnonzero(targets))
    if operator == ";*":
        return forest.has_ended(nodes, np.flatnonzero(targets) + 1)
    if operator in ("$++", "$--"):
        return forest.has_sister(nodes, targets, operator == "$++")
    beside = (nodes + (1 if operator in (".", "$+") else -1)).clip(0, len(forest) - 1)
    holds = targets[beside] & (beside != nodes) & (forest.tree_of(beside) == forest.tree_of(nodes))
    return holds & (parent[beside] == parent[nodes]) & (parent[nodes] >= 0) if operator[0] == "$" else holds
