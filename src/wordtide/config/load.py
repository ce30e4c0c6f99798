"""From YAML to a checked config. Everything is read as text, so `on`, `no` and `007` stay words."""

import glob
import os
import re
import shlex
from collections.abc import Callable, Mapping
from importlib.util import find_spec
from pathlib import Path
from typing import Any

import yaml
from pydantic import ValidationError
from pydantic_core import ErrorDetails

from wordtide.config.study import Config
from wordtide.config.text_loader import TextLoader
from wordtide.errors import UserError, suggest
from wordtide.files.text import decode_typed

LARGEST_CONFIG = 2_000_000  # bytes
MOST_VALUES = 1_000_000  # after YAML's aliases are expanded
DEEPEST = 30  # far more than settings need, and far less than overflows the parser's stack
PACKAGE_PREFIX = "package:"
EXPECTED = {
    "string": "one word or phrase",
    "list": "a list, such as [a, b]",
    "dict": "`key: value` entries",
    "model": "`key: value` entries",
    "int": "a whole number",
    "float": "a number",
    "bool": "true or false",
}


def load_config(path: str | Path) -> Config:
    """The checked config in this YAML file."""
    return checked(read_settings(path), str(path))


def read_settings(path: str | Path) -> dict[str, Any]:
    """The unchecked settings in this YAML file, with every value as text."""
    if not os.path.isfile(path):
        raise UserError(f"There is no config file {path}. `wordtide init CORPUS` writes one.")
    if os.path.getsize(path) > LARGEST_CONFIG:
        raise UserError(f"{path} is over {LARGEST_CONFIG:,} bytes, the limit for a config.")
    try:
        text = decode_typed(Path(path).read_bytes()).replace("\xa0", " ")
    except UserError as error:
        raise UserError(f"{path} cannot be read: {error}.") from None
    text = re.sub(r"[ \t]+(?=[\r\n]|\Z)", "", text)
    try:
        _check_depth(text, path)
        settings = yaml.load(text, TextLoader)
    except yaml.MarkedYAMLError as error:
        raise UserError(f"{path}, {_syntax_message(error, text)}") from None
    except yaml.YAMLError as error:
        raise UserError(f"{path} is not a YAML text file: {error}") from None
    if not isinstance(settings, dict):
        raise UserError(f"{path} holds no settings. It needs at least\n\n  corpus:\n    path: FOLDER")
    _check_size(settings, path)
    return settings


def checked(settings: Mapping[str, Any], origin: str, locate: Callable[[str], str] | None = None) -> Config:
    """The settings with their types, once every key, value and named file has been found in order."""
    try:
        config = Config.of(dict(settings)).with_paths(locate or _located)
    except ValidationError as error:
        problems = dict.fromkeys(_value_message(details) for details in error.errors())
        raise UserError("\n".join(f"{origin}: {problem}" for problem in problems)) from None
    corpus = {"corpus.path": config.corpus.path} if config.corpus else {}
    for place, paths in (corpus | config.files_by_place()).items():
        for path in paths:
            if not _is_found(path, "") and _is_found(path, folder := os.path.dirname(origin)):
                raise UserError(
                    f"{origin}: {place}: there is no '{path}' here, but there is beside the config. "
                    f"Paths start from the folder that you run in, so go there first: cd {shlex.quote(folder)}"
                )
            if place not in corpus and not (file := Path(path)).is_file():
                hint = suggest(file.name, sorted(os.listdir(file.parent)) if file.parent.is_dir() else [])
                hint = hint if hint.endswith("?") else "Paths start from the folder that you run in."
                raise UserError(f"{origin}: {place}: there is no file {file}. {hint}")
    return config.model_copy(update={"output": os.path.expanduser(config.output)})


def _is_found(path: str, folder: str) -> bool:
    """Whether a path, or a glob, that starts from this folder names anything."""
    matches = glob.iglob(path, root_dir=folder or None, recursive=True)
    return os.path.exists(os.path.join(folder, path)) or any(matches)


def _located(path: str) -> str:
    """Expands `~`, and `package:NAME/...` for data that a Python package ships."""
    if not path.startswith(PACKAGE_PREFIX):
        return os.path.expanduser(path)
    package, _, inside = path.removeprefix(PACKAGE_PREFIX).partition("/")
    spec = find_spec(package) if package.isidentifier() else None
    if not (spec and spec.origin):
        raise UserError(f"{path} needs the Python package {package}: pip install {package}")
    return str(Path(spec.origin).parent / inside)


def _check_depth(text: str, path: str | Path) -> None:
    depth = 0
    for event in yaml.parse(text, TextLoader):
        depth += isinstance(event, yaml.CollectionStartEvent) - isinstance(event, yaml.CollectionEndEvent)
        if depth > DEEPEST:
            raise UserError(f"{path} is nested more than {DEEPEST} levels deep, the limit for a config.")


def _check_size(settings: Any, path: str | Path) -> None:
    pending, seen = [settings], 0
    while pending:
        value = pending.pop()
        if not isinstance(value, str):
            seen += len(value)
            pending.extend(value.values() if isinstance(value, dict) else value)
        if seen > MOST_VALUES:
            raise UserError(f"{path} expands to over {MOST_VALUES:,} values, the limit for a config.")


def _syntax_message(error: yaml.MarkedYAMLError, text: str) -> str:
    number = error.problem_mark.line if error.problem_mark else 0
    line = [*text.splitlines(), ""][min(number, len(text.splitlines()))]
    if "given twice" in str(error.problem):
        hint = "Put all of its settings under one of them."
    elif "\t" in line:
        hint = "Use spaces, not tabs."
    elif re.search(r"\\", line):
        hint = "Put text with a backslash in single quotes."
    elif re.search(r"[:,\[-]\s*[*?{|&!%@`]|\w\?", line):
        hint = 'Put a query or pattern that has *, ?, { or | in quotes, as in "*eth".'
    else:
        hint = "Check the indentation, brackets and quotes here and on the line before."
    return f"line {number + 1}: {error.problem}\n    {line.strip()}\n{hint}"


def _value_message(details: ErrorDetails) -> str:
    place = ".".join(part for part in details["loc"] if isinstance(part, str) and "[" not in part)
    kind = details["type"]
    if kind == "missing":
        problem = "this setting is needed"
    elif kind == "value_error":
        problem = details["msg"].removeprefix("Value error, ")
    elif expected := EXPECTED.get(kind.partition("_")[0]):
        problem = f"expected {expected}, not {str(details['input'])[:60]!r}"
        if isinstance(details["input"], dict) and not any(details["input"].values()):
            problem += '. Text that starts with { needs quotes, as in "{burn}"'
    else:
        problem = f"{details['msg'].removeprefix('Input ')}, not {str(details['input'])[:60]!r}"
    return f"{place}: {problem}" if place else problem
