"""`wordtide archive`: the same study always gives the same bytes."""

import hashlib
import json
import os
import shutil
import zipfile
from datetime import UTC, datetime
from pathlib import Path

import yaml

from wordtide import layout
from wordtide.analyses.variants.declaration import hits_file, observations_file
from wordtide.archive import crate
from wordtide.archive.textless import Textless, is_hits
from wordtide.corpus.describing.metadata import naming_column
from wordtide.corpus.layout import REPEATED_TEXT
from wordtide.errors import UserError
from wordtide.files import arrow
from wordtide.files.output import atomic, read_json, safe_name, sha256
from wordtide.files.tables import read_table
from wordtide.phrasing import number, plural
from wordtide.pipeline.launch import brought_up_to_date
from wordtide.pipeline.output_folder import is_archive
from wordtide.pipeline.plan import Plan
from wordtide.pipeline.steps.report import page

Members = dict[str, Path | bytes]


def pack(study: str, target: Path, include_corpus: bool) -> str:
    """Brings the study up to date, writes its archive, and says what that holds."""
    if target.exists() and not is_archive(target):
        raise UserError(f"{target} exists and is not a wordtide archive. Choose another name.")
    plan = brought_up_to_date(study, "report")
    config = plan.config
    has_corpus = include_corpus and config.corpus is not None
    textless = Textless(config) if config.corpus and not has_corpus else None
    moves, members = _inputs(plan, textless)
    portable = config.with_paths(moves.__getitem__).model_copy(update={"output": crate.RESULTS})

    provenance = read_json(plan.output / layout.PROVENANCE)
    members |= _results(plan, list(provenance["results"]), textless, moves)
    checksums = {name: _checksum(content) for name, content in members.items()}
    provenance["config"] = portable.model_dump(mode="json")
    provenance["inputs"]["files"] = {
        moves[path]: value for path, value in provenance["inputs"]["files"].items()
    }
    provenance["results"] = {name: checksums[f"{crate.RESULTS}/{name}"] for name in provenance["results"]}
    settings = portable.model_dump(mode="json", exclude_defaults=True)
    described = {
        f"{crate.RESULTS}/{layout.PROVENANCE}": _moved(json.dumps(provenance, indent=1), moves),
        crate.CONFIG: yaml.safe_dump(settings, allow_unicode=True, sort_keys=False).encode(),
        "requirements.txt": crate.requirements(provenance["versions"]).encode(),
        "README.md": crate.instructions(provenance["versions"], has_corpus).encode(),
    }
    members |= described
    checksums = dict(
        sorted((checksums | {name: _checksum(data) for name, data in described.items()}).items())
    )
    manifest = {"format": layout.FORMAT, "corpus_included": has_corpus, "sha256": checksums}
    members[crate.MANIFEST] = json.dumps(manifest, indent=1).encode()
    day = datetime.fromtimestamp(os.path.getmtime(study), UTC).date().isoformat()
    metadata = crate.ro_crate(config, checksums, provenance["versions"], day)
    members["ro-crate-metadata.json"] = json.dumps(metadata, indent=1).encode()
    _write_zip(target, members)
    held = (
        " The corpus is in it."
        if has_corpus
        else " The corpus's running text is left out."
        if textless
        else ""
    )
    if textless and any(choice.table for choice in [*config.variants.values(), *config.grammars.values()]):
        held += " Your own tables are in it, with any examples that they quote."
    return (
        f"Wrote {target}: {plural(len(members), 'file')}, {number(target.stat().st_size / 1e6, 2)} MB.{held}"
    )


def _inputs(plan: Plan, textless: Textless | None) -> tuple[dict[str, str], Members]:
    """Each input path's place in the archive, and the files to put there."""
    config = plan.config
    moves: dict[str, str] = {}
    members: Members = {}
    for path in dict.fromkeys(config.files()):
        pruned = textless and _pruned_input(plan, textless, path)
        name = safe_name(Path(path).stem) + (".csv" if pruned else "".join(Path(path).suffixes[-1:]))
        moves[path] = f"inputs/{name}" if f"inputs/{name}" not in members else f"inputs/{len(members)}/{name}"
        members[moves[path]] = pruned or Path(path)
    if config.corpus:
        assert plan.files
        files = [source.path for source in plan.files.inventory.sources]
        roots = [os.path.abspath(path) for path in config.corpus.path]
        base = os.path.commonpath([os.path.dirname(path) for path in roots + files])
        for path in config.corpus.path:
            moves[path] = f"corpus/{os.path.relpath(path, base)}"
        if not textless:
            members |= {f"corpus/{os.path.relpath(path, base)}": Path(path) for path in files}
    return moves, members


def _pruned_input(plan: Plan, textless: Textless, path: str) -> bytes | None:
    config = plan.config
    if config.corpus and path in config.corpus.metadata_files():
        table = read_table(path, [key for key in (config.corpus.id, *config.corpus.join) if key])
        ids = arrow.load_table(plan.output / layout.exact("corpus/documents.csv"))["id"].to_pylist()
        return textless.input_table(table, keep=naming_column(table, ids))
    for choice in [*config.variants.values(), *config.grammars.values()]:
        if path == getattr(choice, "coded", None):
            return textless.input_table(read_table(path, ["hit", "keep"]))
        if path == choice.table and choice.outcome and is_hits(table := read_table(path, [choice.outcome])):
            return textless.input_table(table)
    return None


def _results(plan: Plan, names: list[str], textless: Textless | None, moves: dict[str, str]) -> Members:
    members: Members = {name: plan.output / name for name in names}
    if textless:
        del members[REPEATED_TEXT]
        sets = [task.name for task in plan.tasks.values() if task.step == "hits"]
        for name in ["corpus/documents.csv", "corpus/skipped.csv", *map(hits_file, sets)]:
            members[name] = textless.result_csv(plan.output / layout.exact(name))
        for name in ["counts/documents.parquet", *map(observations_file, sets)]:
            members[name] = textless.result_parquet(plan.output / name)
    members[layout.REPORT] = _moved(
        page(plan, concordances=plan.config.report.concordances and not textless), moves
    )
    for name in names:
        if name == "corpus/skipped.csv" and not textless:
            members[name] = _moved((plan.output / name).read_text("utf-8"), moves)
    return {f"{crate.RESULTS}/{name}": content for name, content in members.items()}


def _moved(text: str, moves: dict[str, str]) -> bytes:
    """Messages name input files, and must not give away where those were."""
    for path in sorted(filter(os.path.isabs, moves), key=len, reverse=True):
        for spelling in (path, json.dumps(path)[1:-1]):
            text = text.replace(spelling, moves[path])
    return text.encode()


def _checksum(content: Path | bytes) -> str:
    return sha256(content) if isinstance(content, Path) else hashlib.sha256(content).hexdigest()


def _write_zip(target: Path, members: Members) -> None:
    with atomic(target) as scratch, zipfile.ZipFile(scratch, "w") as archive:
        archive.comment = layout.ARCHIVE_MARK
        for name, content in sorted(members.items()):
            entry = zipfile.ZipInfo(name)  # dated 1980, whenever it is made
            entry.compress_type, entry.external_attr = zipfile.ZIP_DEFLATED, 0o100644 << 16
            if isinstance(content, bytes):
                archive.writestr(entry, content)
                continue
            entry.file_size = content.stat().st_size
            with content.open("rb") as source, archive.open(entry, "w") as sink:
                shutil.copyfileobj(source, sink)
