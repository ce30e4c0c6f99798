"""From Penn brackets to the arrays that hold a shard's constituent trees."""

import re
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
import pyarrow.compute as pc

from wordtide.corpus.model import TOKEN_MARK
from wordtide.files import arrow

_DOCUMENT_MARK = b" \x02 "
_LOOSE_LABEL = re.compile(rb"\( \s*(?=[^\s()])")


class Constituents(NamedTuple):
    """Every node of some trees, leaves and empty categories included, in the order in which they are written."""

    names: np.ndarray  # the distinct labels and leaves as written, packed
    name: np.ndarray  # each node's number among those
    parent: np.ndarray  # -1 for a root
    end: np.ndarray  # the first node that is not below this one
    tokens_before: np.ndarray  # how many of the shard's tokens precede each node, and then all of them
    is_leaf: np.ndarray  # 1 or 0
    document_starts: np.ndarray  # each document's first node


def encode_brackets(documents: Sequence[bytes], is_kept: np.ndarray) -> Constituents:
    """The trees of these documents. `is_kept` says which of the marked leaves the stream has."""
    text = _LOOSE_LABEL.sub(b"(", b"".join(_DOCUMENT_MARK + document for document in documents))
    text = text.replace(b"(", b" (").replace(b")", b" ) ").strip()
    whole = arrow.strings(np.array([0, len(text)]), arrow.column(np.frombuffer(text, np.uint8)).buffers()[1])
    encoded = pc.dictionary_encode(pc.ascii_split_whitespace(whole).flatten())
    distinct, atoms = encoded.dictionary.to_pylist(), arrow.numbers(encoded.indices)
    initial = np.array([ord(atom[0]) for atom in distinct], np.int32)[atoms]
    opens, closes = initial == ord("("), initial == ord(")")
    level = np.cumsum(opens.astype(np.int8) - closes, dtype=np.int32) - opens
    is_node = opens | (~closes & (level > 0))
    nodes_before = np.cumsum(is_node, dtype=np.int32) - is_node

    # Level by level, the brackets open and close in turn, and a node's parent is the last to open a level higher.
    order = np.argsort(level.astype(np.uint16 if level.max() < 1 << 16 else np.int32), kind="stable")
    opening, closing, nodes = order[opens[order]], order[closes[order]], order[is_node[order]]
    end = np.arange(1, len(nodes) + 1, dtype=np.int32)
    end[nodes_before[opening]] = nodes_before[closing]
    place = level * np.int64(len(level)) + np.arange(len(level))
    above = np.searchsorted(place[opening], place[nodes] - len(level))
    parent = np.empty_like(end)
    parent[nodes_before[nodes]] = np.append(-1, nodes_before[opening])[above]

    is_token = initial[is_node] == ord(TOKEN_MARK)
    is_token[is_token] = is_kept
    return Constituents(
        arrow.pack_lines([atom[1:] if atom[0] in "(" + TOKEN_MARK else atom for atom in distinct]),
        atoms[is_node].astype(np.uint16 if len(distinct) <= 1 << 16 else np.uint32),
        parent,
        end,
        np.append(0, np.cumsum(is_token)).astype(np.int32),
        (~opens[is_node]).astype(np.uint8),
        nodes_before[(atoms == atoms[0]) & (level == 0)],
    )
