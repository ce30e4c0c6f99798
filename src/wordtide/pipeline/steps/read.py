"""Reads one share of the corpus into the cache of shards."""

import os
import time
from collections.abc import Iterator
from importlib import import_module
from typing import Any

from wordtide import layout
from wordtide.corpus.cleaning.sieve import Sieve
from wordtide.corpus.model import DocumentColumns, Skipped, Source
from wordtide.corpus.read import ReadOptions, read_sources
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
    import_module("wordtide.corpus.cleaning.texts")
    import_module("wordtide.corpus.readers.table")
    import_module("wordtide.corpus.streams.gathering")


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
    from wordtide.corpus.cleaning.texts import Cleaner
    from wordtide.corpus.readers.table import PartReader
    from wordtide.corpus.streams.gathering import gathered
    from wordtide.corpus.streams.writer import ShardWriter

    files = {source[0] for name in unread for source in batches[name]}
    job.say(f"Reading {plural(len(files), 'file')}{share} ...")
    options = ReadOptions.of(job.corpus, sources["format"])
    writer = ShardWriter(job.output / layout.SHARDS, Tokenizer.of(job.config.tokens), sources["code"], tagger)
    parts, last_said = PartReader(options), time.monotonic()

    def progress(done: str) -> None:
        nonlocal last_said
        if time.monotonic() > last_said + PROGRESS_SECONDS:
            job.say(f"  {done}{share}")
            last_said = time.monotonic()

    def documents_of(batch: list[Source], sieve: Sieve) -> Iterator[DocumentColumns | Skipped]:
        count, is_part = 0, bool(batch[0].part)
        # The other tokenisers take text as it is, so that they match NLTK and Python.
        cleaner = Cleaner(sieve) if job.config.tokens.tokenizer == "words" else None
        read = parts.read(batch[0]) if is_part else read_sources(batch, options._replace(sieve=sieve))
        for found in gathered(read):
            yield cleaner.clean(found) if cleaner and isinstance(found, DocumentColumns) else found
            if len(batch) == 1 and not is_part and isinstance(found, DocumentColumns):
                count += len(found.records)
                progress(f"{plural(count, 'document')} read from {batch[0].id}")

    def read_batch(name: str) -> None:
        sieve, batch = Sieve(job.config.tokens.keep), [Source(*source) for source in batches[name]]
        listing = writer.write(documents_of(batch, sieve))
        for source in batch:
            status = os.stat(source.path)
            if not source.stamp.startswith(f"{status.st_size}:{status.st_mtime_ns}:"):
                raise changed_meanwhile(source.path)
        listing = listing._replace(left_out=sieve.amounts(), part_of=batch[0].id if batch[0].part else "")
        listing.save(layout.batch_listing(job.output, name))

    # Arrow's readers leave threads behind, after which the tagger could not fork.
    for count, _ in enumerate(forked_map(read_batch, unread, job.threads, even_one=bool(tagger)), 1):
        progress(f"{count / len(unread):.0%} read")
