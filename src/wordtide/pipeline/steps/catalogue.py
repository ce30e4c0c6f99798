"""Dates and selects the documents, and joins their shards into one corpus."""

from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace

import numpy as np

from wordtide import layout
from wordtide.config.declarations import analyses
from wordtide.corpus.catalogue import catalogue
from wordtide.corpus.cleaning.sieve import Amount, described
from wordtide.corpus.counts.documents import save_documents
from wordtide.corpus.model import Skipped
from wordtide.corpus.streams.index import Index
from wordtide.corpus.streams.listing import Listing
from wordtide.corpus.streams.writer import TAGGED, UNTAGGED
from wordtide.files import arrow
from wordtide.files.output import read_json, write_json
from wordtide.job import Job


def run(job: Job) -> None:
    """Writes the index and the dated documents, and clears the cache of shards that are out of use."""
    sources = read_json(job.output / layout.BATCHES)
    batches = [layout.batch_listing(job.output, name) for name in sources["order"]]
    listings = list(map(Listing.load, batches))
    listing = Listing.joined(listings)
    in_use = {*(name for each in listings for name in each.shards), *(batch.name for batch in batches)}
    del listings
    skipped = [Skipped(*row) for row in sources["skipped"]] + listing.skipped
    with ThreadPoolExecutor(1) as beside:
        built = beside.submit(Index.build, job.output / layout.SHARDS, listing.shards)
        dated = catalogue(listing.records, skipped, job.corpus, job.config.time)
        index, lengths = built.result()
    documents = replace(dated.documents, tokens=lengths[dated.rows])
    for analysis in analyses().values():
        if analysis.check_documents and any(analysis.tasks(job.config)):
            analysis.check_documents(job.config, documents)
    for note in dated.notes:
        job.note(note)
    _list_left_out(job, list(listing.left_out))
    index.keeping(dated.rows).save(job.new(layout.INDEX))
    save_documents(job.new(layout.CATALOGUE), documents)
    write_json(job.new(layout.CATALOGUE_SKIPPED), dated.skipped)

    # Listings go first: one must never outlive its shards. Hours of tagging outlast a run without the tagger.
    for pattern in ("*.batch", "*.shard", f"*{UNTAGGED}", *[f"*{TAGGED}"] * bool(job.config.tokens.tagger)):
        for cached in (job.output / layout.SHARDS).glob(pattern):
            if cached.name not in in_use:
                cached.unlink()


def _list_left_out(job: Job, amounts: list[Amount]) -> None:
    times, words = np.array([amount[1:] for amount in amounts], np.int64).reshape(-1, 2).T.copy()
    table = arrow.table({"kind": [amount.kind for amount in amounts], "times": times, "words": words})
    job.save_table("corpus/left_out.csv", table)
    if amounts:
        job.note(described(amounts))
