"""Dates and selects the documents, and joins their shards into one corpus."""

from wordtide.corpus.catalogue import catalogue
from wordtide.corpus.counts.documents import save_documents
from wordtide.corpus.model import Skipped
from wordtide.corpus.streams.index import Index
from wordtide.corpus.streams.listing import Listing
from wordtide.files.output import read_json, write_json
from wordtide.pipeline import layout
from wordtide.pipeline.steps.job import Job


def run(job: Job) -> None:
    sources = read_json(job.output / layout.BATCHES)
    batches = [layout.batch_listing(job.output, name) for name in sources["order"]]
    listing = Listing.joined(map(Listing.load, batches))
    index, lengths = Index.build(job.output / layout.SHARDS, listing.shards)
    skipped = [Skipped(*row) for row in sources["skipped"]] + listing.skipped
    dated = catalogue(listing.records, lengths, skipped, job.corpus, job.config.time)
    for note in dated.notes:
        job.note(note)
    index.keeping(dated.rows).save(job.new(layout.INDEX))
    save_documents(job.new(layout.CATALOGUE), dated.documents)
    write_json(job.new(layout.CATALOGUE_SKIPPED), dated.skipped)

    in_use = {*listing.shards, *(batch.name for batch in batches)}
    # Listings go first: one must never outlive its shards.
    for pattern in ("*.batch", "*.shard"):
        for cached in (job.output / layout.SHARDS).glob(pattern):
            if cached.name not in in_use:
                cached.unlink()
