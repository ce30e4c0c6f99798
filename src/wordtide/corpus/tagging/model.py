"""Finds the spaCy pipeline that a study names, without importing spaCy, which takes seconds."""

from importlib.util import find_spec
from pathlib import Path
from typing import Any, NamedTuple

import xxhash

from wordtide.config.tokens import TokenSettings
from wordtide.errors import UserError
from wordtide.files.output import read_json

UNUSED = ["ner", "entity_ruler", "entity_linker", "textcat", "textcat_multilabel", "spancat"]
ANY_LANGUAGE = "xx"


class Model(NamedTuple):
    """A spaCy pipeline on disk."""

    folder: Path
    title: str  # its name and version
    package: str  # its name, if it was found as an installed package, which may bring code of its own

    @classmethod
    def of(cls, settings: TokenSettings) -> "Model":
        """The pipeline of `tokens.tagger`. Stops, with the command to run, if it or spaCy is missing."""
        name = settings.tagger or ""
        folder, package = _pipeline_in(Path(name).expanduser()), ""
        if not folder and name.isidentifier() and (found := find_spec(name)) and found.origin:
            folder, package = _pipeline_in(Path(found.origin).parent), name
        if not folder and not name.isidentifier():
            raise UserError(
                f"tokens.tagger: '{name}' is neither a name such as en_core_web_sm, "
                "nor a folder with a spaCy pipeline's config.cfg and meta.json."
            )
        download = f"python -m spacy download {name}"
        if not find_spec("spacy"):
            command = "pip install spacy" + ("" if folder else f" && {download}")
            raise UserError(
                f"tokens.tagger needs spaCy, wordtide's 'tagger' extra. Install it with: {command}"
            )
        if not folder:
            raise UserError(f"tokens.tagger: the model {name} is not installed. Install it with: {download}")
        try:
            meta = read_json(folder / "meta.json")
            language, title = meta["lang"], "{lang}_{name} {version}".format_map(meta)
        except (ValueError, KeyError, TypeError):
            raise UserError(f"tokens.tagger: {folder / 'meta.json'} is damaged.") from None
        if TokenSettings(language=language).language not in (settings.language, ANY_LANGUAGE):
            raise UserError(
                f"tokens.tagger: {title} is for the language '{language}', but tokens.language is "
                f"'{settings.language}'. Change one of them."
            )
        return cls(folder, title, package)

    def key(self) -> str:
        """Its name, version and content, since a model that is trained again often keeps its version."""
        digest = xxhash.xxh3_128()
        for path in sorted(filter(Path.is_file, self.folder.rglob("*"))):
            with path.open("rb") as file:
                while block := file.read(1 << 20):
                    digest.update(block)
        return f"{self.title} {digest.hexdigest()}"

    def load(self) -> Any:
        """spaCy's `Language`, without the parts whose output no query can ask for."""
        import spacy

        try:
            return spacy.load(self.package or self.folder, exclude=UNUSED)
        except (OSError, ValueError, ImportError) as error:
            raise UserError(f"tokens.tagger: spaCy cannot load {self.title}. It says: {error}") from None


def _pipeline_in(folder: Path) -> Path | None:
    """A model's package holds its pipeline one folder down."""
    for config in [folder / "config.cfg", *sorted(folder.glob(f"{folder.name}-*/config.cfg"))]:
        if config.is_file() and config.with_name("meta.json").is_file():
            return config.parent
    return None
