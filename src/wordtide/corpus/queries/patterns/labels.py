"""A parsed pattern is a test of one node. Here its macros are spelt out, and each label is given its scope."""

from collections.abc import Callable, Iterator
from itertools import count
from typing import Any, NamedTuple

from wordtide.corpus.queries.expressions import Mistake

MOST_PARTS = 400
HIT = "_"  # the label of the hit, in a context


class NodeTest(NamedTuple):
    """What a node must be. By `kind`:

    all, any, not     of its parts; `all` of none is any node
    related           to a node that passes its part, by the operator in `value`
    name, expression  its label, or a leaf's text: `value` is that and whether case is ignored
    place             the path to it from the root
    token, relation   the Slot that its token fills, or the patterns for its dependency relation
    is                the node that has the label in `value`
    scope             its second part holds, for some node that passes the first and takes the label in `value`
    binds, macro      only until `resolved`
    """

    kind: str
    value: Any = None
    parts: tuple["NodeTest", ...] = ()
    at: int = 0  # in the pattern's text


def joined(kind: str, parts: list[NodeTest]) -> NodeTest:
    """`all` or `any` of these."""
    return parts[0] if len(parts) == 1 else NodeTest(kind, parts=tuple(parts))


def each_part(test: NodeTest) -> Iterator[NodeTest]:
    """The test and all within it."""
    yield test
    for part in test.parts:
        yield from each_part(part)


def mentions(test: NodeTest, label: str) -> int:
    """How often the test gives or uses this label."""
    return sum(part.kind in ("is", "binds") and part.value == label for part in each_part(test))


def with_segment(test: NodeTest, label: NodeTest, relations: NodeTest) -> NodeTest:
    """The test, with further relations for the node that has this label: `A < B=b : =b . C`."""
    if not any(part.kind == "binds" and part.value == label.value for part in each_part(test)):
        raise _unbound(label)

    def extended(part: NodeTest) -> NodeTest:
        return joined("all", [part, relations]) if part[:2] == ("binds", label.value) else part

    return _rewritten(test, extended)


def resolved(test: NodeTest, macros: dict[str, NodeTest]) -> NodeTest:
    """The test as `matching` takes it."""
    test = _spelt_out(test, macros, count())
    givers = [part for part in each_part(test) if part.kind == "binds"]
    labels = [giver.value for giver in givers]
    for part in each_part(test):
        if part.kind == "is" and part.value not in (*labels, HIT):
            raise _unbound(part)
        if part.kind == "is" and labels.count(part.value) > 1:
            raise Mistake(f"the label ={part.value} is given to two nodes", part.at)
    used = {part.value for part in each_part(test) if part.kind == "is"}
    for giver in givers:
        test = _scoped(test, giver) if giver.value in used else test

    def plain(part: NodeTest) -> NodeTest:
        if part.kind != "binds":
            return part
        return joined("all", [NodeTest("is", part.value)] * (part.value in used) + list(part.parts))

    return _rewritten(test, plain)


def _unbound(use: NodeTest) -> Mistake:
    return Mistake(f"no node has the label ={use.value}. Give it to one, as in NP={use.value}", use.at)


def _rewritten(test: NodeTest, change: Callable[[NodeTest], NodeTest]) -> NodeTest:
    return change(test._replace(parts=tuple(_rewritten(part, change) for part in test.parts)))


def _spelt_out(test: NodeTest, macros: dict[str, NodeTest], parts: Iterator[int]) -> NodeTest:
    if next(parts) > MOST_PARTS:
        raise Mistake(f"it has over {MOST_PARTS} parts, the limit", test.at)
    if test.kind != "macro":
        return test._replace(parts=tuple(_spelt_out(part, macros, parts) for part in test.parts))
    if test.value not in macros:
        raise Mistake(f"the macro @{test.value} is not defined, or is defined by itself", test.at)
    return _spelt_out(
        macros[test.value], {name: macros[name] for name in macros.keys() - {test.value}}, parts
    )


def _scoped(test: NodeTest, giver: NodeTest) -> NodeTest:
    """With a scope around the smallest part that has every mention of the label."""
    label, name = giver.value, giver.parts[0]
    inner = [at for at, part in enumerate(test.parts) if mentions(part, label)]
    if len(inner) == 1 and test[:2] != ("binds", label):
        parts = (_scoped(part, giver) if at in inner else part for at, part in enumerate(test.parts))
        return test._replace(parts=tuple(parts))
    if any(
        part.kind == "not" and any(p[:2] == giver[:2] for p in each_part(part)) for part in each_part(test)
    ):
        raise Mistake(f"the label ={label} is given under a !, so it names no node outside that", giver.at)
    has_labels = any(part.kind in ("is", "binds") for part in each_part(name))
    return NodeTest("scope", label, (NodeTest("all") if has_labels else name, test))
