"""Which code a task runs: found by following its imports in the source, since running them would take seconds."""

import hashlib
import platform
import re
import sys
from collections.abc import Callable, Iterable, Sequence
from functools import cache
from pathlib import Path
from typing import TypeVar

from wordtide.files.output import fingerprint

Vertex = TypeVar("Vertex")
PACKAGE = Path(__file__).parents[1]
IMPORT = re.compile(r"\n *(?:import ([\w.]+)|from ([\w.]+) import (\([^)]*\)|.*))")
IMPORT_BY_NAME = re.compile(r'import_module\(f?"([\w.]*\w)')  # of a folder, if the name's end is computed
QUOTED = re.compile(r'"([\w.-]+)["/]')  # may name a library, or a data file or folder beside the module
# Every task is given a Job, but the corpus's code runs only in those that open it.
JOB, CORPUS, OPENS_CORPUS = PACKAGE / "job.py", "wordtide.corpus.corpus", re.compile(r"\.open_corpus\(")


@cache
def code_fingerprint(module: str) -> str:
    """Changes with the module, its data files and all that it imports, libraries included, and with nothing else."""
    used = _reached(_named(module), _uses)
    files = sorted(part for part in used if isinstance(part, Path))
    libraries = _versions(part for part in used if isinstance(part, str))
    return fingerprint([_checksum(path) for path in files], libraries)


def installed_versions() -> dict[str, str]:
    """The versions of Python, wordtide and every library that it requires, directly or not, by name."""
    return _versions({"wordtide", *_declared()})


@cache
def _declared() -> set[str]:
    """The libraries that wordtide requires, or offers to users as extras."""
    return set(
        map(_normal, re.findall(r"\nRequires-Dist: ([\w.-]+)(?!.*'dev')", _record("wordtide", "METADATA")))
    )


@cache
def _uses(part: Path | str) -> set[Path | str]:
    """The files of wordtide, and the names of the libraries, that one of its modules uses directly."""
    if isinstance(part, str) or part.suffix != ".py":
        return set()
    source = "\n" + part.read_text("utf-8")
    modules = {*IMPORT_BY_NAME.findall(source), *[CORPUS] * bool(OPENS_CORPUS.search(source))}
    for plain, package, names in IMPORT.findall(source):
        inside = [f"{package}.{name}" for name in re.findall(r"(\w+)(?: as \w+)?", names)]
        modules.update([name for name in inside if _is_folder(package)] or [plain or package])
    used = {found for name in modules if (part, name) != (JOB, CORPUS) for found in _named(name)}
    quoted = set(QUOTED.findall(source))
    for name in quoted & _data_in(part.parent):
        used.update(path for path in [part.parent / name, *(part.parent / name).rglob("*")] if path.is_file())
    return used | (quoted & _declared())


@cache
def _is_folder(module: str) -> bool:
    return module.startswith("wordtide") and PACKAGE.joinpath(*module.split(".")[1:]).is_dir()


@cache
def _named(module: str) -> Sequence[Path | str]:
    """The files that a dotted name stands for, or else the libraries that provide it."""
    top, *inside = module.split(".")
    if top == "wordtide":
        path = PACKAGE.joinpath(*inside)
        if path.is_dir():
            return list(path.rglob("*.py"))
        return [file for file in (path.with_suffix(".py"), path.parent / "__init__.py") if file.exists()][:1]
    if top in sys.stdlib_module_names:
        return []
    if _normal(top) in _installed():
        return [_normal(top)]
    return [name for name in _installed() if f"\n{top}/" in _record(name, "RECORD")]  # as with yaml


@cache
def _data_in(folder: Path) -> set[str]:
    others = (path for path in folder.iterdir() if path.suffix != ".py")
    return {path.name for path in others if not (path / "__init__.py").exists()}


@cache
def _checksum(path: Path) -> str:
    return hashlib.sha256(path.read_bytes()).hexdigest()


def _versions(libraries: Iterable[str]) -> dict[str, str]:
    names = _reached(libraries, lambda name: _described(name)[1]) & _installed().keys()
    return dict(sorted([("python", platform.python_version()), *((n, _described(n)[0]) for n in names)]))


@cache
def _described(library: str) -> tuple[str, list[str]]:
    """Its version, and the libraries that it requires. importlib.metadata's parser would take ten times as long."""
    head = (_record(library, "METADATA") or _record(library, "PKG-INFO")).partition("\n\n")[0]
    required = re.findall(r"\nRequires-Dist: ([\w.-]+)(?!.*extra\s*==)", head)
    return "".join(re.findall(r"\nVersion: (\S+)", head)[:1]), [_normal(name) for name in required]


@cache
def _record(library: str, name: str) -> str:
    folder = _installed().get(library)
    return (
        "\n" + (folder / name).read_text("utf-8", "replace") if folder and (folder / name).is_file() else ""
    )


@cache
def _installed() -> dict[str, Path]:
    """The folder that describes each library, by its name."""
    folders = (folder for place in reversed(sys.path) for folder in Path(place).glob("*.*-info"))
    return {_normal(folder.stem.partition("-")[0]): folder for folder in folders}


def _normal(library: str) -> str:
    return re.sub(r"[-_.]+", "-", library).lower()


def _reached(start: Iterable[Vertex], onward: Callable[[Vertex], Iterable[Vertex]]) -> set[Vertex]:
    reached: set[Vertex] = set()
    pending = set(start)
    while pending:
        reached |= pending
        pending = {after for node in pending for after in onward(node)} - reached
    return reached
