"""Where a study's files are."""

import re
from pathlib import Path

from wordtide.corpus import layout as corpus
from wordtide.files.output import fingerprint, safe_name, safe_names

FORMAT = 2  # of results and archives
ARCHIVE_MARK = b"A wordtide archive"  # the zip's comment
PRIVATE = ".wordtide"
PLAIN_NAME = re.compile(r"[\w .-]+")  # Snakemake cannot pass a wildcard with a comma or a quote to a cluster

# Paths under `output` that more than one step uses.
CATALOGUE = corpus.CATALOGUE
CATALOGUE_SKIPPED = f"{PRIVATE}/skipped.json"
CHANGED = f"{PRIVATE}/changed"
DONE = f"{PRIVATE}/done"
CHECKSUMS = f"{PRIVATE}/checksums.json"
EXPLORER = f"{PRIVATE}/explorer.json"
INDEX = corpus.INDEX
OWNER = f"{PRIVATE}/owner.json"
PHRASES = f"{PRIVATE}/phrases.arrow"
PHRASE_EXPLORER = f"{PRIVATE}/phrase_explorer.json"
PLAN = f"{PRIVATE}/plan.json"
STAGING = f"{PRIVATE}/staging"
SHARDS = corpus.SHARDS
JOBS = f"{PRIVATE}/jobs.json"  # the files of each batch, and the batches of each job
BATCHES = f"{PRIVATE}/batches.json"  # the batches in order, and the files that are in none
COUNTS = corpus.COUNTS
TERMS = "counts/terms.json"
SPELLINGS = "counts/spellings.json"  # remarks on the words whose course is in part their spelling's
FINDINGS = "findings.csv"
PROVENANCE = "provenance.json"
REPORT = "report.html"


def ledger(task: str) -> str:
    """The record of a task's files."""
    return f"{PRIVATE}/ledger/{fingerprint(task)}.json"


def stamp(task: str, is_pattern: bool = False) -> str:
    """The empty file that a task leaves when it is done. In a rule's pattern, `{name}` stays as it is."""
    step, _, name = task.partition("/")
    if name and not is_pattern and not PLAIN_NAME.fullmatch(name := safe_name(name)):
        step, name = "punctuated", f"{step}.{'_'.join(PLAIN_NAME.findall(name))}-{fingerprint(task)[:6]}"
    # Deleting the cache of shards must undo the reading.
    return f"{SHARDS if step == 'read' else DONE}/{step}{name and '.' + name}"


def sections(task: str) -> str:
    """What the report shows of a task's sections."""
    return f"{PRIVATE}/sections/{fingerprint(task)}.json"


def lines(task: str) -> str:
    """A task's concordance lines."""
    return f"{PRIVATE}/lines/{fingerprint(task)}.json"


def exact(csv: str) -> str:
    """The copy of a CSV result that keeps its values and types."""
    return f"{PRIVATE}/tables/{fingerprint(csv)}.arrow"


def folder(kind: str, name: str) -> str:
    """The folder of one named set, grammar or the like, within its analysis's."""
    return f"{kind}/{safe_name(name)}"


def term_folders(terms: list[str]) -> dict[str, str]:
    """The folder of each term or concept."""
    terms = list(dict.fromkeys(terms))
    return {term: f"trends/terms/{name}" for term, name in zip(terms, safe_names(terms), strict=True)}


def hits(name: str) -> str:
    """Where a variant set's hits are listed."""
    return f"{folder('variants', name)}/hits.csv"


def observations(name: str) -> str:
    """Where a variant set's hits are kept without their text."""
    return f"{folder('variants', name)}/observations.parquet"


def batch_listing(output: Path, batch: str) -> Path:
    """The list of a batch's shards and documents."""
    return output / SHARDS / f"{batch}.batch"
