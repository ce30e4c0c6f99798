"""The lemmas of a vocabulary, kept on disk. A million words take ten seconds to look up, and none to load."""

import fcntl
from collections.abc import Callable, Sequence
from contextlib import suppress
from functools import cached_property
from pathlib import Path

import xxhash

from wordtide.config.tokens import TokenSettings
from wordtide.corpus.tokens.languages import lemmatizer
from wordtide.corpus.tokens.tokenizers import has_word
from wordtide.files import arrow
from wordtide.files.output import atomic, fingerprint

SUFFIX = ".lemmas"


class LemmaStore:
    """The lemmas of these words, after `fold`. The folder is a cache, which holds those of one vocabulary."""

    def __init__(
        self, words: Sequence[str], settings: TokenSettings, fold: Callable[[str], str], folder: Path
    ) -> None:
        self._words, self._settings, self._fold, self._folder = words, settings, fold, folder

    @property
    def is_made(self) -> bool:
        """Whether `lemmas` has only to load them."""
        return self._path.exists()

    def lemmas(self) -> Sequence[str]:
        """One for each word. If another process is making them, it waits for that."""
        with suppress(OSError), (self._folder / "lemmas.lock").open("a") as lock:  # it may be read-only
            fcntl.flock(lock, fcntl.LOCK_EX)
            if not self.is_made:
                for stale in self._folder.glob("*" + SUFFIX):
                    stale.unlink()
                with atomic(self._path) as scratch:
                    arrow.save_table(scratch, arrow.table({"lemma": self._looked_up}))
        return arrow.Texts(arrow.whole(arrow.load_table(self._path)[0])) if self.is_made else self._looked_up

    @cached_property
    def _looked_up(self) -> list[str]:
        lemma = lemmatizer(self._settings)
        lemmas = {word: self._fold(lemma(word)) if has_word(word) else word for word in set(self._words)}
        return [lemmas[word] for word in self._words]

    @cached_property
    def _path(self) -> Path:
        from importlib.metadata import version

        words = xxhash.xxh3_128_hexdigest(arrow.pack_lines(self._words).data)
        settings = self._settings.model_dump(include={"language", "language_rules", "lowercase"})
        return self._folder / (
            fingerprint(words, settings, version("simplemma"), version("wordtide")) + SUFFIX
        )
