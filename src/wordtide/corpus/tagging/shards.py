"""Tags the texts that reading has set aside, a small shard at a time, so that a stopped run loses seconds."""

import time
from collections.abc import Callable, Iterable
from pathlib import Path

from wordtide.corpus.streams.layers import as_columns, encode_columns
from wordtide.corpus.streams.writer import UNTAGGED
from wordtide.corpus.tagging.annotate import annotate
from wordtide.corpus.tagging.model import Model
from wordtide.corpus.tokens.tokenizers import Tokenizer
from wordtide.files.output import read_json
from wordtide.parallel import forked_map
from wordtide.phrasing import plural


def tag_shards(
    shards: Iterable[Path], model: Model, tokenizer: Tokenizer, workers: int, say: Callable[[str], None]
) -> None:
    """Makes those of the shards that are missing. `say` is told of each further percent, and the time left."""
    sizes = {path: path.with_suffix(UNTAGGED).stat().st_size for path in shards if not path.exists()}
    if not sizes:
        return
    nlp = model.load()  # once: the workers inherit it

    def tag(path: Path) -> None:
        documents = annotate(read_json(path.with_suffix(UNTAGGED)), nlp, tokenizer)
        encode_columns([as_columns(document).encode() for document in documents], str, []).save(path)

    order = sorted(sizes, key=lambda path: -sizes[path])  # so that the workers end together
    total, done, said, began = sum(sizes.values()), 0, 0, time.monotonic()
    say(f"Tagging {total / 1e6:,.2f} MB of text with {model.title}")
    for count, _ in enumerate(forked_map(tag, order, workers), 1):
        done += sizes[order[count - 1]]
        # Until each worker has ended a shard, the pace would seem slower than it is.
        if count >= workers and said < 100 * done // total < 100:
            said = 100 * done // total
            say(
                f"  {said}% tagged, about {_roughly((time.monotonic() - began) * (total - done) / done)} left"
            )


def _roughly(seconds: float) -> str:
    unit, size = ("hour", 3600) if seconds > 7200 else ("minute", 60) if seconds > 90 else ("second", 1)
    return plural(max(1, round(seconds / size)), unit)
