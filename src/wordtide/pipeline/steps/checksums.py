"""Takes a checksum of every input file. A file that has not changed is not read again."""

import os

from wordtide import layout
from wordtide.files.output import read_json, sha256, write_json
from wordtide.job import Job


def run(job: Job) -> None:
    """Writes the checksums of the corpus's files and of those that the config names."""
    previous = job.output / layout.CHECKSUMS
    known = read_json(previous)["by_stamp"] if previous.exists() else {}
    by_stamp: dict[str, str] = {}
    corpus = {}
    jobs = read_json(job.output / layout.JOBS)["jobs"] if job.task.needs else []
    for id_, path, *_ in sorted(source for batches in jobs for batch in batches.values() for source in batch):
        status = os.stat(path)
        stamp = f"{status.st_ino} {status.st_size} {status.st_mtime_ns} {status.st_ctime_ns} {id_}"
        corpus[id_] = by_stamp[stamp] = known.get(stamp) or by_stamp.get(stamp) or sha256(path)
    others = {path: sha256(path) for path in job.config.files()}
    write_json(job.new(layout.CHECKSUMS), {"corpus": corpus, "files": others, "by_stamp": by_stamp})
