"""`wordtide reproduce`: recomputes an archived study, and compares."""

import os
import shutil
from dataclasses import dataclass, field
from pathlib import Path

import pyarrow as pa
from threadpoolctl import threadpool_limits

from wordtide import layout
from wordtide.analyses.variants.declaration import observations_file
from wordtide.archive import compare, crate
from wordtide.archive.unpack import archived_config, unpack
from wordtide.config.declarations import Task
from wordtide.config.study import Config
from wordtide.corpus.counts.documents import DOCUMENTS
from wordtide.corpus.counts.store import BY_DOCUMENT, VOCABULARY, Counts, save_vocabulary
from wordtide.corpus.layout import REPEATED_COUNTS, REPEATED_TEXT, REPEATS
from wordtide.errors import UserError
from wordtide.files.output import read_json, sha256
from wordtide.job import Job
from wordtide.phrasing import listing, plural
from wordtide.pipeline.perform import perform
from wordtide.pipeline.plan import Plan
from wordtide.pipeline.planning import make_plan
from wordtide.pipeline.steps.counts import save_by_period
from wordtide.pipeline.versions import installed_versions

ARCHIVED, REPRODUCED = Path("archived"), Path("reproduced")


@dataclass
class Outcome:
    differences: list[str] = field(default_factory=list)
    remarks: list[str] = field(default_factory=list)

    def summary(self) -> str:
        verdict = (
            f"NOT reproduced: {plural(len(self.differences), 'difference')}."
            if self.differences
            else "Reproduced."
        )
        return "\n".join([*self.remarks, *(f"  DIFFERS  {line}" for line in self.differences), verdict])


def reproduce(path: Path, corpus: list[str] | None) -> Outcome:
    for folder in (ARCHIVED, REPRODUCED):
        if os.path.lexists(folder):
            raise UserError(f"There is already a folder '{folder}' here. Run this in an empty folder.")
    manifest, outcome = unpack(path, ARCHIVED), Outcome()
    for name, checksum in manifest["sha256"].items():
        if not (ARCHIVED / name).is_file():
            outcome.differences.append(f"{name}: missing from the archive")
        elif sha256(ARCHIVED / name) != checksum:
            outcome.differences.append(f"{name}: changed since the archive was made")
    try:
        _recompute(corpus, bool(manifest.get("corpus_included")), outcome)
    except (UserError, FileNotFoundError, pa.ArrowException, LookupError, ValueError) as error:
        if not outcome.differences and isinstance(error, UserError):
            raise
        outcome.differences.append(f"the results cannot be recomputed from these files: {error}")
    return outcome


def _recompute(corpus: list[str] | None, corpus_included: bool, outcome: Outcome) -> None:
    config = archived_config(ARCHIVED).model_copy(update={"output": str(REPRODUCED)})
    # The study ran with these dates, perhaps under a release that did not look for stray ones.
    config = config.model_copy(update={"time": config.time.model_copy(update={"keep_strays": True})})
    provenance = read_json(ARCHIVED / crate.RESULTS / layout.PROVENANCE)
    from_text = bool(config.corpus and (corpus or corpus_included))
    if from_text:
        plan, given = _plan_with_corpus(config, corpus), []
    else:
        plan = Plan.of(config, None)
        given = _start_from_counts(plan)
    plan.save()
    with threadpool_limits(1):
        for task in plan.tasks.values():
            if task.step not in ("report", "provenance"):
                perform(plan, task, os.cpu_count() or 1)

    if from_text:
        then, now = provenance["inputs"]["corpus"], read_json(REPRODUCED / layout.CHECKSUMS)["corpus"]
        if changed := sorted(name for name in then.keys() | now.keys() if then.get(name) != now.get(name)):
            outcome.differences.append(f"corpus files that are changed, new or missing: {listing(changed)}")
    tables = [
        name for name in provenance["results"] if name.endswith((".csv", ".parquet")) and name not in given
    ]
    # Files that are not documents are not packed, so the list of those skipped cannot recur.
    passed_over = (
        "corpus/skipped.csv",
        layout.FINDINGS,
        *(() if from_text else ("corpus/documents.csv", "corpus/left_out.csv", "/hits.csv", REPEATED_TEXT)),
    )
    tables = [name for name in tables if not name.endswith(passed_over)]
    for name in tables:
        old, new = ARCHIVED / crate.RESULTS / name, REPRODUCED / name
        if not old.resolve().is_relative_to(ARCHIVED.resolve()):
            raise UserError(f"The archive's provenance names '{name}', which is outside the archive.")
        found = compare.differences(old, new) if new.is_file() else ["not recomputed"]
        outcome.differences += [f"{name}: {difference}" for difference in found]
    outcome.remarks += _remarks(config, provenance["versions"], len(tables), from_text)


def _plan_with_corpus(config: Config, given: list[str] | None) -> Plan:
    assert config.corpus
    if given:
        config = config.model_copy(update={"corpus": config.corpus.model_copy(update={"path": given})})
    plan = make_plan(config)
    assert plan.files
    if not given:
        for path in (source.path for source in plan.files.inventory.sources):
            if not Path(path).resolve().is_relative_to(ARCHIVED.resolve()):
                raise UserError(f"The archive's corpus points to '{path}', which is outside the archive.")
    return plan


def _start_from_counts(plan: Plan) -> list[str]:
    """Puts the text-free files in place, sums the counts by period again, and returns the files taken as given."""
    if not plan.config.corpus:
        return []
    sets = [name for name, variant in plan.config.variants.items() if not variant.table]
    given = [f"counts/{BY_DOCUMENT}", f"counts/{DOCUMENTS}", layout.TERMS, *map(observations_file, sets)]
    given += [name for name in (REPEATS, REPEATED_COUNTS) if (ARCHIVED / crate.RESULTS / name).exists()]
    for name in [*given, f"counts/{VOCABULARY}"]:
        (REPRODUCED / name).parent.mkdir(parents=True, exist_ok=True)
        shutil.copyfile(ARCHIVED / crate.RESULTS / name, REPRODUCED / name)
    counts, job = Counts(REPRODUCED / layout.COUNTS), Job(plan.config, Task("counts", ""), REPRODUCED)
    by_period = counts.pooled_again()
    save_by_period(job, counts.tokens, counts.documents, by_period)
    save_vocabulary(job.new(f"counts/{VOCABULARY}"), counts.tokens, by_period)
    return given


def _remarks(config: Config, versions: dict[str, str], tables: int, from_text: bool) -> list[str]:
    start = (
        "the corpus"
        if from_text
        else "the archived counts and hits"
        if config.corpus
        else "the archived inputs"
    )
    remarks = [
        f"Recomputed {plural(tables, 'table')} from {start}, into {REPRODUCED}/. Text and whole numbers must be "
        f"equal, and other numbers within a relative {compare.RELATIVE:g} or an absolute {compare.ABSOLUTE:g}."
    ]
    if config.corpus and not from_text:
        remarks.append("The counting itself was not repeated. That needs the corpus: --corpus PATH.")
    now = installed_versions()
    shared = [name for name in versions if name in now]
    if changed := [
        f"{name} {versions[name]} (now {now[name]})" for name in shared if versions[name] != now[name]
    ]:
        remarks.append(f"The archive was made with {listing(changed)}.")
    return remarks
