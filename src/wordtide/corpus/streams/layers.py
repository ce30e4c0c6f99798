"""From a corpus's own tokens to a shard, with their annotation in layers."""

from collections.abc import Callable, Sequence

import numpy as np

from wordtide.corpus.model import FORM, LEMMA, SENTENCE, TAG, Counted, Tagged
from wordtide.corpus.streams.shard import Shard
from wordtide.files import arrow

LAYERS = (FORM, LEMMA, TAG, SENTENCE)


def as_columns(content: Tagged | Counted) -> str:
    """A document as one text: a line for each token, and a tab before each further layer of LAYERS."""
    columns = [content.forms]
    if isinstance(content, Tagged):
        marks = [""] * (len(content.forms) + 1)  # a sentence with no id of its own has its number
        for number, (start, id) in enumerate(({0: ""} | content.sentences).items(), 1):
            marks[start] = id or str(number)
        columns += [content.lemmas, content.tags, marks[:-1]]
    return "\t".join(map(_lines, columns))


def _lines(cells: list[str]) -> str:
    text = "\n".join(cells)
    is_plain = text.count("\n") < len(cells) and "\t" not in text
    return text if is_plain else "\n".join(" ".join(cell.split()) for cell in cells)


def encode_columns(texts: Sequence[bytes], clean: Callable[[str], str], counted: list[Counted]) -> Shard:
    """The shard of documents in the form of `as_columns`. `counted` has the same ones, if they are n-grams."""
    layers, labels = {}, {}
    for layer, columns in zip(LAYERS, zip(*(text.split(b"\t") for text in texts), strict=True), strict=False):
        lines = np.frombuffer(b"\n" + b"\n\n".join([*columns, b""]), np.uint8)
        written, (numbers,) = arrow.distinct_lines([lines])
        cleaned = np.frombuffer(clean(written.tobytes().decode()).encode(), np.uint8)
        labels[layer], (merged,) = arrow.distinct_lines([cleaned])
        layers[layer] = merged.astype(np.uint16 if len(merged) <= 1 << 16 else np.uint32)[numbers]
    edges = np.cumsum([0, *(column.count(b"\n") + 2 for column in columns)])
    if (marks := layers.get(SENTENCE)) is not None:
        ids = arrow.column(np.append(0, marks[marks > 0]))
        labels[SENTENCE] = arrow.packed(arrow.lines(labels[SENTENCE]).take(ids))
        layers[SENTENCE] = np.cumsum(marks > 0, dtype=np.uint32) * (layers[FORM] > 0)
    # An empty form is no token, and would pass for the edge of a document.
    kept = layers[FORM] > 0
    kept[edges] = True
    stream = layers.pop(FORM)[kept]
    counts = np.array([count for each in counted for count in [0, *(each.counts or [0])]] + [0], np.int64)
    weights = counts[kept if counted else slice(0)]
    totals = np.array([each.total for each in counted], np.int64)
    starts, layers = np.flatnonzero(stream == 0) + 1, {name: layers[name][kept] for name in layers}
    return Shard(labels.pop(FORM), stream, starts, weights, totals, layers, labels)
