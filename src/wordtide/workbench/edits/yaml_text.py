"""Adding to a config's text and removing from it, with every other character left as it is.

A library that rewrites YAML would lay the file out anew, and would refuse the queries that a config may hold
unquoted. So the config's own loader says where each value stands, and the text is cut there.
"""

import json
import re
from typing import Any

import yaml
from yaml import MappingNode, Node, ScalarNode, SequenceNode

from wordtide.config.base import UNSET
from wordtide.config.text_loader import TextLoader
from wordtide.workbench.edits.saving import line_end

Keys = tuple[str, ...]
STEP = 2  # spaces, for a level that the file does not have yet
_PLAIN = re.compile(r"\w[\w '|*./-]*(?<! )")
_REST_OF_LINE = re.compile(r"[^\r\n]*")
_LINE_END = re.compile(r"\r\n?|\n|\Z")


class _Locator(TextLoader):
    def compose_node(self, parent: Any, index: Any) -> Any:
        """An alias stands where it is written, and not where its anchor is."""
        if not self.check_event(yaml.AliasEvent):
            return super().compose_node(parent, index)
        alias = self.get_event()
        return ScalarNode("", f"*{alias.anchor}", alias.start_mark, alias.end_mark)


def inline(value: Any) -> str:
    """Text, a list or a mapping, as YAML on one line."""
    if isinstance(value, dict):
        return "{" + ", ".join(f"{inline(key)}: {inline(inner)}" for key, inner in value.items()) + "}"
    if isinstance(value, list):
        return "[" + ", ".join(map(inline, value)) + "]"
    return value if _PLAIN.fullmatch(value) else json.dumps(value, ensure_ascii=False)


def as_block(entries: dict[str, Any], levels: int) -> list[str]:
    """Lines of YAML. So many `levels` of mappings have a line for each entry."""
    lines = []
    for key, value in entries.items():
        if levels > 1 and isinstance(value, dict):
            lines += [f"{inline(key)}:", *(" " * STEP + line for line in as_block(value, levels - 1))]
        else:
            lines.append(f"{inline(key)}: {inline(value)}")
    return lines


def nested(keys: Keys, value: Any) -> Any:
    """The value under these keys."""
    return {keys[0]: nested(keys[1:], value)} if keys else value


class ConfigText:
    """Each method gives the text after one change."""

    def __init__(self, text: str) -> None:
        self._text, self._newline = text, line_end(text)
        # As the loader sees it, but with every character in its place.
        spaced = re.sub(r"[ \t]+(?=[\r\n]|\Z)", lambda run: " " * len(run[0]), text.replace("\xa0", " "))
        self._root: Any = yaml.compose(spaced, _Locator)

    def with_entry(self, keys: Keys, value: Any) -> str:
        """With a value under keys that have none, and any mappings that lead to it."""
        trail = self._trail(keys)
        (parent, key, node), rest = trail[-1], keys[len(trail) - 1 :]
        entries, levels = nested(rest, value), len(rest) + 1
        if rest and isinstance(node, MappingNode):
            if node.flow_style:
                return self._in_brackets(node, inline(entries)[1:-1])
            lines, column = as_block(entries, levels), node.value[0][0].start_mark.column
            if node is self._root:  # after any closing comments
                return self._with_lines(len(self._text.rstrip()), ["", *lines], column)
            return self._with_lines(self._end(node), lines, column)
        if parent.flow_style or not isinstance(entries, dict):
            return self._replaced(node, inline(entries))
        text = self._with_lines(self._end(node), as_block(entries, levels), key.start_mark.column + STEP)
        return text[: node.start_mark.index].rstrip(" ") + text[node.end_mark.index :]

    def with_item(self, keys: Keys, item: str) -> str:
        """With one more item in the list under these keys, which may be absent or a single value."""
        trail = self._trail(keys)
        node = trail[-1][2]
        if len(trail) <= len(keys) or (isinstance(node, ScalarNode) and node.value in UNSET):
            return self.with_entry(keys, [item])
        if not isinstance(node, SequenceNode):
            return self._replaced(node, inline([_value(node), item]))
        if node.flow_style:
            return self._in_brackets(node, inline(item))
        return self._with_lines(self._end(node), [f"- {inline(item)}"], self._indent(node.value[0]))

    def wrapped(self, keys: Keys, key: str) -> str:
        """With the value under these keys put one level down, under `key`."""
        _, own, node = self._trail(keys)[-1]
        if not isinstance(node, SequenceNode):
            return self._replaced(node, inline({key: [_value(node)]}))
        if node.flow_style:
            return self._replaced(
                node, f"{{{key}: {self._text[node.start_mark.index : node.end_mark.index]}}}"
            )
        start, end = self._line_end(own.end_mark.index), self._line_end(self._end(node))
        items = re.sub(r"(?<=[\r\n])(?![\r\n])", " " * STEP, self._text[start:end])
        heading = f"{self._newline}{' ' * (own.start_mark.column + STEP)}{key}:"
        return self._text[:start] + heading + items + self._text[end:]

    def without_entry(self, keys: Keys) -> str:
        """Without the last of these keys, and its value."""
        parent, key, node = self._trail(keys)[-1]
        return self._without(parent, key.start_mark.index, self._end(node))

    def without_item(self, keys: Keys, item: str) -> str:
        """Without the first such item of the list under these keys."""
        node = self._trail(keys)[-1][2]
        if not isinstance(node, SequenceNode):
            return self._replaced(node, "[]")
        found = next(each for each in node.value if _value(each).strip() == item)
        return self._without(node, found.start_mark.index, self._end(found))

    def _trail(self, keys: Keys) -> list[tuple[Any, Any, Any]]:
        """For the root, and each of the keys that the text has: the mapping, the key and the value."""
        trail: list[tuple[Any, Any, Any]] = [(None, None, self._root)]
        for name in keys:
            entries = (node := trail[-1][2]).value if isinstance(trail[-1][2], MappingNode) else []
            if not (found := [(node, key, value) for key, value in entries if key.value.strip() == name]):
                break
            trail += found
        return trail

    def _end(self, node: Node) -> int:
        """Where a value's last character is. A block's own end lies past the comments that follow it."""
        while isinstance(node, MappingNode | SequenceNode) and not node.flow_style:
            node = node.value[-1][1] if isinstance(node, MappingNode) else node.value[-1]
        return len(self._text[: node.end_mark.index].rstrip())

    def _line_end(self, at: int) -> int:
        return _REST_OF_LINE.match(self._text, at).end()  # type: ignore[union-attr]

    def _line_start(self, at: int) -> int:
        return max(self._text.rfind(end, 0, at) for end in "\r\n") + 1

    def _indent(self, node: Node) -> int:
        line = self._text[self._line_start(node.start_mark.index) : node.start_mark.index]
        return len(line) - len(line.lstrip())

    def _with_lines(self, after: int, lines: list[str], column: int) -> str:
        at = self._line_end(after)
        added = "".join(self._newline + (line and " " * column + line) for line in lines)
        return self._text[:at] + added + (self._text[at:] or self._newline)

    def _in_brackets(self, node: Any, text: str) -> str:
        if not node.value:
            at = node.start_mark.index + self._text[node.start_mark.index :].index(
                "{" if node.id == "mapping" else "["
            )
            return self._text[: at + 1] + text + self._text[at + 1 :]
        at = self._end(node.value[-1][1] if isinstance(node, MappingNode) else node.value[-1])
        return f"{self._text[:at]}, {text}{self._text[at:]}"

    def _replaced(self, node: Node, text: str) -> str:
        start = node.start_mark.index
        space = " " * (self._text[start - 1] == ":")
        return self._text[:start] + space + text + self._text[max(start, self._end(node)) :]

    def _without(self, parent: Any, start: int, end: int) -> str:
        text = self._text
        if not parent.flow_style:
            line_end = _LINE_END.match(text, self._line_end(end))
            return text[: self._line_start(start)] + text[line_end.end() :]  # type: ignore[union-attr]
        if after := re.compile(r"\s*,[ \t]*").match(text, end):
            return text[:start] + text[after.end() :]
        return re.sub(r",[ \t]*\Z", "", text[:start]) + text[end:]


def _value(node: Node) -> str:
    """A query, which YAML may have taken for a mapping."""
    return ": ".join(part.value for part in node.value[0]) if isinstance(node, MappingNode) else node.value
