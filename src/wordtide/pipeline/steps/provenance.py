"""Records what went into the results, and what they were."""

from wordtide import layout
from wordtide.files.output import read_json, write_json
from wordtide.job import Job
from wordtide.pipeline.ledger import Ledger
from wordtide.pipeline.plan import Plan
from wordtide.pipeline.versions import installed_versions


def run(job: Job) -> None:
    """Writes provenance.json."""
    checksums = read_json(job.output / layout.CHECKSUMS)
    ledgers = [Ledger.of(job.output, task) for task in Plan.load(job.output).tasks if task != job.task.id]
    results = {name: version[0] for ledger in ledgers for name, version in ledger.files.items()}
    provenance = {
        "format": layout.FORMAT,
        "config": job.config.model_dump(mode="json"),
        "seed": job.config.seed,
        "versions": installed_versions(),
        "checksum": "sha256",
        "inputs": {"corpus": checksums["corpus"], "files": checksums["files"]},
        "results": {name: results[name] for name in sorted(results) if not name.startswith(layout.PRIVATE)},
        "notes": {ledger.task: ledger.notes for ledger in ledgers if ledger.notes},
    }
    write_json(job.new(layout.PROVENANCE), provenance, indent=1)
