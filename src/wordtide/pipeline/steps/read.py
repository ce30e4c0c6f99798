"""Reads one share of the corpus into the cache of shards."""

import os
import time
from importlib import import_module
from typing import Any

from wordtide import layout
from wordtide.corpus.model import Source
from wordtide.corpus.read import ReadOptions
from wordtide.corpus.tagging.model import Model
from wordtide.corpus.tokens.tokenizers import Tokenizer
from wordtide.errors import UserError, changed_meanwhile
from wordtide.files.output import read_json
from wordtide.job import Job
from wordtide.parallel import forked_map
from wordtide.phrasing import plural

PROGRESS_SECONDS = 5  # between messages, so that a short run has none


def warm() -> None:
    """Loads the compiled loops, which take longer to load than a small corpus to read."""
    from wordtide.corpus.cleaning.signs import scan
    from wordtide.corpus.streams.writer import Encoder

    scan(["warm"])
    Encoder(Tokenizer("words").split).encode(["warm"])
    import_module("ftfy")
    import_module("wordtide.corpus.batch_reader")


def run(job: Job) -> None:
    """Writes the shards and the listing of each of the share's batches that the cache lacks."""
    sources = read_json(job.output / layout.JOBS)
    jobs = sources["jobs"]
    batches = jobs[int(job.task.name)]
    share = f" (share {int(job.task.name) + 1} of {len(jobs)})" if len(jobs) > 1 else ""
    model = Model.of(job.config.tokens) if job.config.tokens.tagger else None
    try:
        _read(job, sources, share, model.key() if model else "")
        if model:
            _tag(job, list(batches), share, model)
    except OSError as error:
        raise UserError(
            f"Reading stopped at {error.filename or job.output}: {error.strerror or error}. "
            "When that is mended, the same command goes on from there."
        ) from None


def _tag(job: Job, batches: list[str], share: str, model: Model) -> None:
    from wordtide.corpus.streams.listing import Listing
    from wordtide.corpus.tagging.shards import tag_shards

    listings = (Listing.load(layout.batch_listing(job.output, name)) for name in batches)
    shards = [job.output / layout.SHARDS / name for listing in listings for name in listing.shards]
    tag_shards(
        shards, model, Tokenizer.of(job.config.tokens), job.threads, lambda said: job.say(said + share)
    )


def _read(job: Job, sources: dict[str, Any], share: str, tagger: str) -> None:
    batches = sources["jobs"][int(job.task.name)]
    unread = [name for name in batches if not layout.batch_listing(job.output, name).exists()]
    if not unread:
        return
    from wordtide.corpus.batch_reader import BatchReader

    files = {source[0] for name in unread for source in batches[name]}
    job.say(f"Reading {plural(len(files), 'file')}{share} ...")
    options = ReadOptions.of(job.corpus, sources["format"])
    reader = BatchReader(job.output / layout.SHARDS, options, job.config.tokens, sources["code"], tagger)
    last_said = time.monotonic()

    def progress(done: str) -> None:
        nonlocal last_said
        if time.monotonic() > last_said + PROGRESS_SECONDS:
            job.say(f"  {done}{share}")
            last_said = time.monotonic()

    def read_batch(name: str) -> None:
        first, *others = batch = [Source(*source) for source in batches[name]]

        def within_file(count: int) -> None:
            if not (others or first.part):
                progress(f"{plural(count, 'document')} read from {first.id}")

        listing = reader.read(batch, within_file)
        for source in batch:
            status = os.stat(source.path)
            if not source.stamp.startswith(f"{status.st_size}:{status.st_mtime_ns}:"):
                raise changed_meanwhile(source.path)
        listing.save(layout.batch_listing(job.output, name))

    # Arrow's readers leave threads behind, after which the tagger could not fork.
    for count, _ in enumerate(forked_map(read_batch, unread, job.threads, even_one=bool(tagger)), 1):
        progress(f"{count / len(unread):.0%} read")
