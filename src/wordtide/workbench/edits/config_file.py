"""Changing the config on disk. Each change is made to both its text and its settings, and the two must agree."""

from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from typing import Any

import yaml

from wordtide.config.base import UNSET
from wordtide.config.load import checked, read_settings
from wordtide.config.study import Config
from wordtide.errors import UserError
from wordtide.files.text import decode
from wordtide.workbench.edits.saving import encoded_like, replace
from wordtide.workbench.edits.yaml_text import ConfigText, Keys, as_block, nested


class ConfigDraft:
    """The config as it was read, with the changes so far."""

    def __init__(self, path: str) -> None:
        self._path, self._bytes = path, Path(path).read_bytes()
        self._text, self._encoding = decode(self._bytes)
        self._settings, self._by_hand = read_settings(path), list[str]()

    @property
    def config(self) -> Config:
        """Checked."""
        return checked(self._settings, self._path)

    def add(self, keys: Keys, value: Any) -> None:
        """Gives a value to keys that have none."""
        self._mapping(keys[:-1])[keys[-1]] = value
        self._change(lambda text: text.with_entry(keys, value), as_block(nested(keys, value), len(keys) + 1))

    def append(self, keys: Keys, item: str) -> None:
        """Adds to the list under these keys."""
        self._mapping(keys[:-1])[keys[-1]] = [*self._items(keys), item]
        self._change(lambda text: text.with_item(keys, item), as_block(nested(keys, [item]), len(keys)))

    def lengthen(self, keys: Keys, key: str) -> None:
        """Turns a setting's short form, if it is in that, into the long one, where that value is under `key`."""
        if not isinstance(value := self._mapping(keys[:-1])[keys[-1]], dict):
            self._mapping(keys[:-1])[keys[-1]] = {key: value}
            self._change(
                lambda text: text.wrapped(keys, key), as_block(nested(keys, {key: value}), len(keys) + 1)
            )

    def remove(self, keys: Keys, item: str | None = None) -> None:
        """Removes the last of these keys, or an item from its list."""
        if item is None:
            del self._mapping(keys[:-1])[keys[-1]]
            self._change(lambda text: text.without_entry(keys), [f"# remove {'.'.join(keys)}"])
        for _ in range(self._items(keys).count(item or "") if item is not None else 0):
            self._mapping(keys[:-1])[keys[-1]] = [each for each in self._items(keys) if each != item]
            self._change(
                lambda text: text.without_item(keys, item or ""), [f"# remove {item} from {keys[-1]}"]
            )

    def save(self, check: Callable[[Config], object]) -> None:
        """Writes the changes, unless `check` refuses the config or the file has changed since it was read."""
        if not self._by_hand:
            return
        wanted = self.config
        check(wanted)

        def says_the_same(draft: Path) -> None:
            with suppress(UserError):
                if checked(read_settings(draft), self._path) == wanted:
                    return
            raise self._unsafe()

        replace(self._path, self._bytes, encoded_like(self._bytes, self._text, self._encoding), says_the_same)

    def _change(self, edit: Callable[[ConfigText], str], by_hand: list[str]) -> None:
        self._by_hand += by_hand
        try:
            self._text = edit(ConfigText(self._text))
        except (yaml.YAMLError, StopIteration):
            raise self._unsafe() from None

    def _unsafe(self) -> UserError:
        return UserError(
            f"{self._path} is laid out in a way that the workbench cannot safely change, so it is as it was. "
            "Make this change in an editor:\n\n" + "\n".join(self._by_hand)
        )

    def _mapping(self, keys: Keys) -> dict[str, Any]:
        """A copy is made at each step, as an alias may share the original with another key."""
        mapping = self._settings
        for key in keys:
            mapping[key] = mapping = dict(mapping[key]) if mapping.get(key) not in UNSET else {}
        return mapping

    def _items(self, keys: Keys) -> list[str]:
        value = self._mapping(keys[:-1]).get(keys[-1])
        return value if isinstance(value, list) else [] if value in UNSET else [str(value)]
