"""What the task that reads the text leaves for those that tell of it. None of it is running text."""

from typing import Any

from wordtide.files.output import read_json
from wordtide.job import Job
from wordtide.section import Finding

NEEDS_CORPUS = "this needs the corpus, of which only the counts are here"


def found_in_text(job: Job, name: str) -> dict[str, Any]:
    """A list's `table` by columns and what else it was saved with; or only its `shortage`, which says why not."""
    path = job.output / name
    return read_json(path) if path.exists() else {"shortage": NEEDS_CORPUS}


def not_sought(what: str, shortage: str) -> Finding:
    """For a list that the corpus cannot give."""
    return Finding("too little data", f"No {what} were looked for: {shortage}.")
