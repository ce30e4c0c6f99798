"""`wordtide archive`: the same study always gives the same bytes."""

import hashlib
import json
import os
import shutil
import zipfile
from datetime import UTC, datetime
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import yaml

from wordtide import layout
from wordtide.archive import crate
from wordtide.archive.inputs import rewritten_inputs
from wordtide.archive.results import archived_results, held_files, work_of
from wordtide.archive.screen import Screen
from wordtide.archive.texts import PackedTexts, packed_texts
from wordtide.config.study import Config
from wordtide.corpus.corpus import Corpus
from wordtide.corpus.describing.groups import for_statistics
from wordtide.errors import UserError
from wordtide.files.output import atomic, read_json, sha256
from wordtide.phrasing import number, plural
from wordtide.pipeline.launch import brought_up_to_date
from wordtide.pipeline.ledger import Ledger
from wordtide.pipeline.output_folder import is_archive
from wordtide.pipeline.plan import Plan
from wordtide.stats.scan.grouping import grouping_columns

Members = dict[str, Path]  # an archive's files, by their names in it


def pack(study: str, target: Path, include_corpus: bool) -> str:
    """Brings the study up to date, writes its archive, and says what that holds."""
    if target.exists() and not is_archive(target):
        raise UserError(f"{target} exists and is not a wordtide archive. Choose another name.")
    plan = brought_up_to_date(study, "report")
    screen = Screen(plan.config, include_corpus, _groups(plan))
    day = datetime.fromtimestamp(os.path.getmtime(study), UTC).date().isoformat()
    with TemporaryDirectory() as scratch:
        members = _members(plan, screen, Path(scratch), day)
        _write_zip(target, members)
    said = [f"Wrote {target}: {plural(len(members), 'file')}, {number(target.stat().st_size / 1e6, 2)} MB."]
    if plan.config.corpus:
        said += [
            "The study's documents are in it." if include_corpus else "The corpus's running text is left out."
        ]
    if plan.config.files():
        said += ["Your tables and lists are cut down to what the study uses."]
    if screen.stand_ins:
        said += [f"Names or values of over five words have stand-ins ({len(screen.stand_ins):,})."]
    if screen.withheld:
        said += [
            f"Matches of several words that no query spells out are withheld ({len(screen.withheld):,})."
        ]
    return " ".join(said)


def _groups(plan: Plan) -> list[str]:
    """The columns of metadata by which the statistics group the documents, though no setting names them."""
    if not plan.config.corpus:
        return []
    return list(grouping_columns(for_statistics(Corpus(plan.output).counts.documents, ())))


def _members(plan: Plan, screen: Screen, scratch: Path, day: str) -> Members:
    """Every file of the archive, by name. Some lie in `scratch`."""
    recorded = read_json(plan.output / layout.PROVENANCE)
    settings: dict[str, Any] = plan.config.model_dump(mode="json", exclude_none=True) | {
        "output": crate.RESULTS
    }
    members: Members = {}
    moves: dict[str, str] = {}
    for paths, name, content in rewritten_inputs(plan.config, screen, settings):
        members[name] = _saved(scratch / name, content)
        moves |= dict.fromkeys([*paths, str(scratch / name)], name)
    staged = Config.of(settings | {"output": str(scratch / crate.RESULTS)})
    results = archived_results(plan, staged.with_paths(lambda path: str(scratch / path)), screen, moves)
    held = {
        task.id: held_files(results, task, screen.with_text)
        for task in [*work_of(results), results.tasks["report"]]
    }
    names = sorted({layout.REPORT, *(name for files in held.values() for name in files)})
    members |= {f"{crate.RESULTS}/{name}": results.output / name for name in names}

    texts = None
    if plan.config.corpus and screen.with_text:
        texts = packed_texts(plan, screen, settings["corpus"], scratch)
        members |= texts.files
    elif plan.config.corpus:
        settings["corpus"]["path"] = [crate.CORPUS]
    config, checksums = Config.of(settings), {name: sha256(path) for name, path in members.items()}
    provenance = {key: recorded[key] for key in ("format", "seed", "versions", "checksum")} | {
        "config": config.model_dump(mode="json"),
        "inputs": {
            "corpus": _corpus_checksums(recorded["inputs"]["corpus"], texts, checksums, screen),
            "files": {name: checksums[name] for name in config.files()},
        },
        "results": {name: checksums[f"{crate.RESULTS}/{name}"] for name in names},
        "notes": {task: notes for task in held if (notes := Ledger.of(results.output, task).notes)},
    }
    manifest = {
        "format": layout.FORMAT,
        "corpus_included": texts is not None,
        "corpus_cut": bool(texts and texts.is_cut),
        "text_included": screen.with_text,
        "from_text": sorted(
            name for task, files in held.items() if results.tasks[task].reads_text for name in files
        ),
    }
    return members | _descriptions(config, provenance, manifest, checksums, day, scratch / "about")


def _corpus_checksums(
    recorded: dict[str, str], texts: PackedTexts | None, checksums: dict[str, str], screen: Screen
) -> dict[str, str]:
    if texts:
        return {id: checksums[name] for id, name in texts.names.items()}
    return {screen.value(id): checksum for id, checksum in recorded.items()}


def _descriptions(
    config: Config, provenance: dict, manifest: dict, checksums: dict[str, str], day: str, folder: Path
) -> Members:
    """The files in which an archive describes itself. The config is written anew, so it has no comments."""
    versions, settings = provenance["versions"], config.model_dump(mode="json", exclude_defaults=True)
    texts = {
        f"{crate.RESULTS}/{layout.PROVENANCE}": json.dumps(provenance, indent=1),
        crate.CONFIG: yaml.safe_dump(settings, allow_unicode=True, sort_keys=False),
        crate.REQUIREMENTS: crate.requirements(versions),
        crate.README: crate.instructions(versions, manifest["corpus_included"]),
    }
    own = {name: hashlib.sha256(text.encode()).hexdigest() for name, text in texts.items()}
    checksums = dict(sorted((checksums | own).items()))
    texts[crate.MANIFEST] = json.dumps(manifest | {"sha256": checksums}, indent=1)
    texts["ro-crate-metadata.json"] = json.dumps(crate.ro_crate(config, checksums, versions, day), indent=1)
    return {name: _saved(folder / name, text.encode()) for name, text in texts.items()}


def _saved(path: Path, content: bytes) -> Path:
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_bytes(content)
    return path


def _write_zip(target: Path, members: Members) -> None:
    with atomic(target) as scratch, zipfile.ZipFile(scratch, "w") as archive:
        archive.comment = layout.ARCHIVE_MARK
        for name, path in sorted(members.items()):
            entry = zipfile.ZipInfo(name)  # dated 1980, whenever it is made
            entry.compress_type, entry.external_attr = zipfile.ZIP_DEFLATED, 0o100644 << 16
            entry.file_size = path.stat().st_size
            with path.open("rb") as source, archive.open(entry, "w") as sink:
                shutil.copyfileobj(source, sink)
