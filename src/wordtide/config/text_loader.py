"""YAML in which every value is text, and a query is read as it was typed."""

import re
from typing import Any

import yaml

_PATTERN = re.compile(r"(?:\w+(?: +\S+)? +of +)?(tgrep|dep): +(?=\S)")
_MISREAD = re.compile(r"""!(?!!)|\{[^\s:,{}]+\}|\[\w+ *!?= *["']""")  # a negation, a lemma, or CQL
# Within [ ] or { }, YAML also stops at the signs in a gap or a regular expression.
_CUT_SHORT = re.compile(
    r"""(?!["'*&])[^,\[\]{}:#\n]{0,200}?(?:[\w*/]\{\d*,?\d+\}|(?<![\w/])/[^\s/]*[?{\[][^\s/]*/(?![^\s,\]}_|)]))"""
)
_OPERATOR = re.compile(r"\s!?[<>$.;]")
_STARTS_A_VALUE = re.compile(r"(?:^\s*-|:) +$|\[ *$")
# After `tgrep:`, a quoted or a block scalar is YAML's to read.
_YAML_VALUE = re.compile(r"""(?:"(?:\\.|[^"\\])*"|'(?:''|[^'])*'|[|>][-+]?)(?= *(?:[\r\n\0,\]}]|#))""")
_PIECE = re.compile(r"(?<![^\s(|!=@\[,])/(?:\\.|[^/\\\s])+/|N\([\d, ]*\)|(?<=\s)!?[$%<>,.]+[,']*|\\.|(?s:.)")
_NEXT_LINE = re.compile(r"\r?\n( *)(?![\s#\0])")


class TextLoader(yaml.BaseLoader):
    """YAML would take `!not go` for a tag, and `tgrep: NP` or `{be} going` for a mapping."""

    def fetch_more_tokens(self) -> Any:
        """The scanner's next step, but for such a query."""
        self.scan_to_next_token()
        if not (length := self._query_length()):
            return super().fetch_more_tokens()
        self.stale_possible_simple_keys()
        self.unwind_indent(self.column)
        self.allow_simple_key = False
        start, text = self.get_mark(), re.sub(r"\s*\n\s*", " ", self.prefix(length))
        self.forward(length)
        return self.tokens.append(yaml.ScalarToken(text, True, start, self.get_mark()))

    def fetch_tag(self) -> Any:
        """Only YAML's own tags, such as !!str, are tags."""
        return super().fetch_tag() if self.peek(1) == "!" else self.fetch_plain()

    def construct_mapping(self, node: yaml.MappingNode, deep: bool = False) -> Any:
        """Refuses a key that is given twice. `tgrep: "NP < N"` is one query."""
        seen = set()
        for key in (key for key, _ in node.value if isinstance(key, yaml.ScalarNode)):
            if key.value in seen:
                raise yaml.MarkedYAMLError(
                    problem=f"'{key.value}' is given twice", problem_mark=key.start_mark
                )
            seen.add(key.value)
        mapping = super().construct_mapping(node, deep)
        match list(mapping.items()):
            case [(name, str(value))] if _is_pattern(query := f"{name}: {value.strip()}"):
                return query
        return mapping

    def _query_length(self) -> int:
        """How many characters from here are a query that YAML would misread, or 0."""
        text, start = self.buffer, self.pointer
        if pattern := _PATTERN.match(text, start):
            if _YAML_VALUE.match(text, pattern.end()) or text[start - self.column : start].rstrip().endswith(
                "{"
            ):
                return 0
        elif not (_MISREAD.match(text, start) or (self.flow_level and _CUT_SHORT.match(text, start))):
            return 0
        before = text[start - self.column : start]
        query = text[start : self._end(start)].rstrip()
        # A column or a concept may be called dep, and a form may be called !x.
        is_key = not _is_pattern(query) if pattern else re.search(r":(?:\s|$)", query)
        is_value = _STARTS_A_VALUE.search(before) and pattern
        return len(query) if is_value or not is_key else 0

    def _end(self, at: int) -> int:
        """Where a query ends: at a comment, at a line that is not indented further, or with its entry in [ ] or { }."""
        text, depth = self.buffer, 0
        is_tgrep = (pattern := _PATTERN.match(text, at)) and pattern[1] == "tgrep"
        while (piece := _PIECE.match(text, at)) and piece[0] != "\0":
            if piece[0] in "\r\n":
                following = _NEXT_LINE.match(text, at)
                if not (following and (self.flow_level or len(following[1]) > max(self.indent, 0))):
                    break
                if re.compile(r"[\w ]+: |- ").match(text, following.end()):
                    break
            depth += (piece[0] in "[{") - (piece[0] in "]}")
            is_comma = piece[0] == "," and not (is_tgrep and text[at - 1] == " ")  # else it is an operator
            ends_entry = self.flow_level and (depth < 0 or (is_comma and not depth))
            if ends_entry or (piece[0] == "#" and text[at - 1].isspace()):
                break
            at = piece.end()
        return at


def _is_pattern(text: str) -> bool:
    pattern = _PATTERN.match(text)
    return bool(pattern and (pattern[0] != "dep: " or _OPERATOR.search(text)))
