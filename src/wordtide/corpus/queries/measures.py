"""Columns that are read from each hit's tree, such as `length of _` or `label of tgrep: /^IP/ < _`."""

import re
from collections.abc import Sequence

import numpy as np

from wordtide.corpus.model import FEATURES, FORM, LEMMA, TAG
from wordtide.corpus.queries.overlaps import NO_NODE
from wordtide.corpus.queries.search import Hits, Streams
from wordtide.corpus.queries.syntax import parse_measure
from wordtide.corpus.queries.trees.matching import TreeSearch
from wordtide.errors import UserError


def measured(streams: Streams, hits: Hits, text: str) -> np.ndarray:
    """A text for each hit, by this definition. It is empty where there is no such node."""
    what, pattern = parse_measure(text, streams.lexicon.tokenizer)
    if pattern:
        streams.check_trees(pattern)
    elif not streams.kind_of_trees:
        raise UserError(f"'{text}' is read from trees, and this corpus has none.")
    cells = np.full(len(hits.start), "", object)
    for trees, rows, nodes in streams.in_trees(hits, streams.kind_of_trees):
        nodes = trees.first_nodes(pattern, nodes) if pattern else nodes
        cells[rows[nodes != NO_NODE]] = _read(trees, nodes[nodes != NO_NODE], what)
    return cells


def _read(trees: TreeSearch, nodes: np.ndarray, what: str) -> list[str]:
    if what in ("label", "relation"):
        return trees.labels(nodes)
    if what == "length":
        return list(map(str, trees.words(nodes).tolist()))
    # One word at most, so that no column holds running text.
    lexicon, places = trees.lexicon, trees.as_matches(nodes, 0)

    def cells(layer: str, labels: Sequence[str]) -> list[str]:
        numbers = trees.part.numbers[layer][trees.part.shard.layer(layer)[places.start]]
        return [labels[number] for number in (numbers * (places.length > 0)).tolist()]

    if what == "word":
        return cells(FORM, lexicon.folded)
    if what == "lemma":
        pairs = zip(cells(LEMMA, lexicon.own_lemmas), cells(FORM, lexicon.lemmas), strict=True)
        return [own or by_form for own, by_form in pairs]
    if what == "tag":
        return cells(TAG, lexicon.labels[TAG])
    if not lexicon.has(FEATURES):
        raise UserError(f"A column asks for the {what}, but this corpus has no features.")
    feature = re.compile(rf"(?i)(?:^|\|){re.escape(what.split()[1])}=([^|]*)")
    return cells(
        FEATURES, [found[1] if (found := feature.search(label)) else "" for label in lexicon.labels[FEATURES]]
    )
