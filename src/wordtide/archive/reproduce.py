"""`wordtide reproduce`: recomputes an archived study, and compares."""

import os
import shutil
from dataclasses import dataclass, field, replace
from pathlib import Path

import pyarrow as pa
from threadpoolctl import threadpool_limits

from wordtide import layout
from wordtide.archive import compare, crate
from wordtide.archive.releases import version_remarks
from wordtide.archive.results import screen_files, work_of
from wordtide.archive.screen import Screen, is_declared_free, screening_of
from wordtide.archive.unpack import Manifest, archived_config, check_inside, unpack
from wordtide.config.study import Config
from wordtide.corpus.counts import store
from wordtide.corpus.counts.documents import DOCUMENTS, load_documents, period_table
from wordtide.corpus.describing.prose import bare_reason
from wordtide.errors import UserError
from wordtide.files.output import read_json, sha256, write_csv
from wordtide.phrasing import listing, plural
from wordtide.pipeline.perform import perform
from wordtide.pipeline.plan import Plan
from wordtide.pipeline.planning import make_plan

ARCHIVED, REPRODUCED = Path("archived"), Path("reproduced")
SKIPPED, LEFT_OUT = "corpus/skipped.csv", "corpus/left_out.csv"
SUMS = [f"{layout.COUNTS}/{name}" for name in (store.FREQUENCIES, store.VOCABULARY, "periods.csv")]
IMAGES = (".svg", ".png", ".pdf")  # which are checked through their data
TABLES_NAMED = 30  # in one remark


@dataclass
class Outcome:
    """What a reproduction found."""

    differences: list[str] = field(default_factory=list)
    remarks: list[str] = field(default_factory=list)

    def summary(self) -> str:
        """The differences, then what was done and with which versions, then the verdict."""
        count = len(self.differences)
        verdict = f"NOT reproduced: {plural(count, 'difference')}." if count else "Reproduced."
        return "\n".join([*(f"  DIFFERS  {line}" for line in self.differences), *self.remarks, verdict])


def reproduce(path: Path, corpus: list[str] | None) -> Outcome:
    """Unpacks an archive in the working folder and recomputes it, from the paths in `corpus` if given."""
    for folder in (ARCHIVED, REPRODUCED):
        if os.path.lexists(folder):
            raise UserError(f"There is already a folder '{folder}' here. Run this in an empty folder.")
    manifest, outcome = unpack(path, ARCHIVED), Outcome()
    if corpus and manifest.corpus_cut:
        shutil.rmtree(ARCHIVED)
        raise UserError(f"{path} has its own corpus, cut to the study's documents. Leave out --corpus.")
    for name, checksum in manifest.sha256.items():
        if not (ARCHIVED / name).is_file():
            outcome.differences.append(f"{name}: missing from the archive")
        elif sha256(ARCHIVED / name) != checksum:
            outcome.differences.append(f"{name}: changed since the archive was made")
    versions: list[str] = []
    try:
        provenance = read_json(ARCHIVED / crate.RESULTS / layout.PROVENANCE)
        versions = version_remarks(provenance["versions"], ARCHIVED / crate.REQUIREMENTS)
        _recompute(manifest, list(provenance["results"]), provenance["inputs"]["corpus"], corpus, outcome)
    except (UserError, FileNotFoundError, pa.ArrowException, LookupError, ValueError) as error:
        if not outcome.differences and isinstance(error, UserError):
            raise UserError("\n".join([str(error), *versions])) from None
        outcome.differences.append(f"the results cannot be recomputed from these files: {error}")
    outcome.remarks += versions
    return outcome


def _recompute(
    manifest: Manifest,
    results: list[str],
    checksums: dict[str, str],
    corpus: list[str] | None,
    outcome: Outcome,
) -> None:
    check_inside(results, "provenance")
    config = archived_config(ARCHIVED).model_copy(update={"output": str(REPRODUCED)})
    # The study ran with these dates, perhaps under a release that did not look for stray ones.
    config = config.model_copy(update={"time": config.time.model_copy(update={"keep_strays": True})})
    from_text = bool(config.corpus and (corpus or manifest.corpus_included))
    plan = _plan_with_corpus(config, corpus) if from_text else Plan.of(config, None)
    given = [] if from_text else _start_from_counts(config, manifest, results)
    plan.save()
    screen = None
    if from_text and manifest.format > 1:
        documents = load_documents(ARCHIVED / crate.RESULTS / layout.COUNTS / DOCUMENTS)
        screen = Screen(config, manifest.text_included, documents.metadata)
    if from_text:
        perform(plan, plan.tasks["checksums"], 1)
        now = read_json(REPRODUCED / layout.CHECKSUMS)["corpus"]
        now = {screen.value(id) if screen else id: checksum for id, checksum in now.items()}
        if changed := sorted(id for id in checksums.keys() | now.keys() if checksums.get(id) != now.get(id)):
            outcome.differences.append(f"corpus files that are changed, new or missing: {listing(changed)}")
    outcome.differences += _perform_all(plan, screen)

    # The findings only put the other tables into words.
    tables = [name for name in results if name.endswith((".csv", ".parquet")) and name != layout.FINDINGS]
    unchecked = [name for name in tables if name in given or (name == LEFT_OUT and manifest.corpus_cut)]
    for name in (name for name in tables if name not in unchecked):
        found = _differences(plan, name, is_own_corpus=from_text and not corpus)
        outcome.differences += [f"{name}: {difference}" for difference in found]
    start = "the corpus" if from_text else "the archived counts" if config.corpus else "the archived inputs"
    outcome.remarks.append(
        f"Recomputed {plural(len(tables) - len(unchecked), 'table')} from {start}, into {REPRODUCED}/. Text and "
        f"whole numbers must be equal, and other numbers within a relative {compare.RELATIVE:g} or an absolute "
        f"{compare.ABSOLUTE:g}."
    )
    if unchecked:
        needed = "the documents that the study left out" if from_text else "the corpus (--corpus PATH)"
        outcome.remarks.append(
            f"Not checked, since that needs {needed}: {listing(given or unchecked, TABLES_NAMED)}."
        )


def _perform_all(plan: Plan, screen: Screen | None) -> list[str]:
    """Returns the errors of sets and the like that cannot be recomputed. The others go on without them."""
    errors, stranded = [], set[str]()
    with threadpool_limits(1):
        for task in (task for task in work_of(plan) if task.id not in stranded):
            try:
                perform(plan, task, os.cpu_count() or 1)
            except UserError as error:
                if not task.place:
                    raise
                errors.append(str(error))
                stranded.update(later.id for later in plan.downstream(task.id))
            if screen:
                screen_files(plan, task, screen)
    return errors


def _differences(plan: Plan, name: str, is_own_corpus: bool) -> list[str]:
    if not (REPRODUCED / name).is_file():
        return ["not recomputed"]
    old, new = (compare.read_result(folder / name) for folder in (ARCHIVED / crate.RESULTS, REPRODUCED))
    if name == SKIPPED:
        old, new = (frame.assign(reason=frame["reason"].map(bare_reason)) for frame in (old, new))
        if is_own_corpus:  # what was skipped is not packed, so it recurs only within a file that is
            counted = compare.read_result(REPRODUCED / "corpus/documents.csv")["id"]
            old = old[old["id"].isin(new["id"]) | old["id"].isin(counted)]
    return compare.differences(
        old, new, any_order=any(screening_of(task, name) for task in plan.tasks.values())
    )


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


def _start_from_counts(config: Config, manifest: Manifest, results: list[str]) -> list[str]:
    """Puts in place the results that were made from text, and returns their names. Sums are made again."""
    if not config.corpus:
        return []
    if manifest.from_text is None:  # format 1 did not list them
        tasks = [task for task in Plan.outline(config).tasks.values() if task.reads_text]
        tasks = [replace(task, free_of_text=[p for p in task.free_of_text if p != "*"]) for task in tasks]
        given = [
            name for name in results if any(is_declared_free(t, name) or screening_of(t, name) for t in tasks)
        ]
    else:
        given = [name for name in results if name in manifest.from_text]
    for name in given:
        (REPRODUCED / name).parent.mkdir(parents=True, exist_ok=True)
        shutil.copyfile(ARCHIVED / crate.RESULTS / name, REPRODUCED / name)
    counts = store.Counts(REPRODUCED / layout.COUNTS)
    store.save_sums(REPRODUCED / layout.COUNTS, counts.tokens, counts.documents, counts.pooled_again())
    write_csv(REPRODUCED / layout.COUNTS / "periods.csv", period_table(counts.documents))
    return [name for name in given if name not in SUMS and not name.endswith(IMAGES)]
