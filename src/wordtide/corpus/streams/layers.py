"""From a corpus's own tokens to a shard, with their annotation in layers."""

from collections.abc import Callable, Sequence

import numpy as np

from wordtide.corpus.model import FEATURES, FORM, HEAD, LEMMA, RELATION, SENTENCE, TAG, Counted, Tagged
from wordtide.corpus.streams.brackets import encode_brackets
from wordtide.corpus.streams.shard import Shard
from wordtide.files import arrow

LAYERS = (FORM, LEMMA, TAG, SENTENCE, HEAD, RELATION, FEATURES)
ALWAYS = 4  # a corpus with its own tokens has the first so many, though they be empty


def as_columns(content: Tagged | Counted) -> str:
    """A document as one text: a line for each token, and a tab before each further layer, and before its trees."""
    columns = [content.forms]
    if isinstance(content, Tagged):
        marks = [""] * (len(content.forms) + 1)  # a sentence with no id of its own has its number
        for number, (start, id) in enumerate(({0: ""} | content.sentences).items(), 1):
            marks[start] = id or str(number)
        columns += [content.lemmas, content.tags, marks[:-1]]
        columns += [list(map(str, content.heads)), content.relations, content.features]
        columns.append(["".join(content.trees).replace("\t", " ").replace("\n", " ")])
    return "\t".join(map(_lines, columns))


def _lines(cells: list[str]) -> str:
    text = "\n".join(cells)
    is_plain = text.count("\n") < len(cells) and "\t" not in text
    return text if is_plain else "\n".join(" ".join(cell.split()) for cell in cells)


def encode_columns(texts: Sequence[bytes], clean: Callable[[str], str], counted: list[Counted]) -> Shard:
    """The shard of documents in the form of `as_columns`. `counted` has the same ones, if they are n-grams."""
    layers, labels = {}, {}
    by_layer = list(zip(*(text.split(b"\t") for text in texts), strict=True))
    sizes = [column.count(b"\n") for column in by_layer[0]]
    for layer, columns in zip(LAYERS, by_layer, strict=False):
        if layer in LAYERS[ALWAYS:] and not any(columns):
            continue
        filled = [column or b"\n" * size for column, size in zip(columns, sizes, strict=True)]
        lines = np.frombuffer(b"\n" + b"\n\n".join([*filled, b""]), np.uint8)
        written, (numbers,) = arrow.distinct_lines([lines])
        cleaned = np.frombuffer(clean(written.tobytes().decode()).encode(), np.uint8)
        labels[layer], (merged,) = arrow.distinct_lines([cleaned])
        layers[layer] = merged.astype(np.uint16 if len(merged) <= 1 << 16 else np.uint32)[numbers]
    edges = np.cumsum([0, *(size + 2 for size in sizes)])
    if (marks := layers.get(SENTENCE)) is not None:
        ids = arrow.column(np.append(0, marks[marks > 0]))
        labels[SENTENCE] = arrow.packed(arrow.lines(labels[SENTENCE]).take(ids))
        layers[SENTENCE] = np.cumsum(marks > 0, dtype=np.uint32) * (layers[FORM] > 0)
    # An empty form is no token, and would pass for the edge of a document.
    kept = layers[FORM] > 0
    kept[edges] = True
    if HEAD in layers:
        ahead = np.array([int(label or 0) for label in arrow.unpack_lines(labels.pop(HEAD))])[layers[HEAD]]
        layers[HEAD] = _heads(ahead, layers[SENTENCE], kept)
    trees = {}
    if len(by_layer) > len(LAYERS) and any(brackets := by_layer[-1]):
        has_trees = np.repeat(list(map(bool, brackets)), np.add(sizes, 1))
        trees = encode_brackets(brackets, np.delete(kept, edges)[has_trees])._asdict()
    stream = layers.pop(FORM)[kept]
    counts = np.array([count for each in counted for count in [0, *(each.counts or [0])]] + [0], np.int64)
    weights = counts[kept if counted else slice(0)]
    totals = np.array([each.total for each in counted], np.int64)
    starts, layers = np.flatnonzero(stream == 0) + 1, {name: layers[name][kept] for name in layers}
    return Shard(labels.pop(FORM), stream, starts, weights, totals, layers, labels, trees)


def _heads(ahead: np.ndarray, sentence: np.ndarray, kept: np.ndarray) -> np.ndarray:
    """How far ahead each head is among the kept tokens. A token whose head is not in its sentence is a root."""
    head, place = (np.arange(len(ahead)) + ahead).clip(0, len(ahead) - 1), np.cumsum(kept, dtype=np.int32)
    return (place[head] - place) * (sentence[head] == sentence)
