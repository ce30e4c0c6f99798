"""Reading a formula into a tree. Formula libraries hand their text to Python's `eval`; nothing here is run."""

from __future__ import annotations

import re
from dataclasses import dataclass, field
from typing import Literal

from wordtide.errors import UserError
from wordtide.files.names import normal

MOST_SIGNS = 300  # which also bounds the depth of the tree
BINDING = {"~": 1, "=": 2, "|": 3, "||": 3, "+": 4, "-": 4, "*": 5, "/": 5, ":": 6, "^": 8}
NEGATION = 7
OWN_BRACKETS = "A random effect is added in brackets of its own: x + (1 | speaker)."
_IN_NAME = r"[^\s!-\-/:-@\[-^`{-~“”‘’]"  # of ASCII's punctuation, only . and _
_SIGN = re.compile(
    rf"(?P<number>(?:[0-9]+\.?[0-9]*|\.[0-9]+)(?!{_IN_NAME}))|(?P<name>`[^`]+`|{_IN_NAME}+)|(?P<sign>\*\*|\|\||\S)"
)
_AS_TYPED = str.maketrans("−–×∗\n\t", "--**  ")  # as a formula comes from a paper


@dataclass(frozen=True)
class Node:
    """A name or number; a call, whose `text` is the function; or an operator. `at` is its place in the text."""

    kind: Literal["name", "number", "call", "operator"]
    text: str
    parts: tuple[Node, ...] = ()
    at: int = field(default=0, compare=False)

    def __str__(self) -> str:
        if self.kind == "call":
            return f"{self.text}({', '.join(map(str, self.parts))})"
        if self.kind != "operator":
            return self.text
        sides = [f"({part})" if part.kind == "operator" else str(part) for part in self.parts]
        return self.text + sides[0] if len(sides) == 1 else f" {self.text} ".join(sides).replace(" ^ ", "^")

    def names(self) -> list[Node]:
        """The columns that it reads."""
        own = self.parts[1:] if self.is_operator("=") else self.parts
        return [self] if self.kind == "name" else [name for part in own for name in part.names()]

    def is_operator(self, *signs: str) -> bool:
        """Whether it is one of these."""
        return self.kind == "operator" and self.text in signs


class FormulaError(UserError):
    """A fault at a place in a formula."""

    def __init__(self, at: int, fault: str) -> None:
        super().__init__(fault)
        self.at = at

    def marked(self, formula: str) -> UserError:
        """The error with the formula under it, and a mark under the place."""
        shown, start = _plain(formula), max(0, self.at - 60)
        shown = ("…" + shown[start + 1 :] if start else shown)[:100]
        return UserError(f"{self}\n    {shown}\n    {' ' * (self.at - start)}^")


def read_tree(formula: str) -> Node:
    """Raises FormulaError where the text is no formula."""
    reader = _Reader(_plain(formula))
    reader.take("~")
    tree = reader.expression()
    reader.close("")
    for bar in (tree, *tree.parts):
        before = reader.text[: bar.at]
        if bar.is_operator("|", "||") and before.count("(") == before.count(")"):
            raise FormulaError(bar.at, OWN_BRACKETS)
    return tree


def _plain(formula: str) -> str:
    return normal(formula).translate(_AS_TYPED)


class _Reader:
    """By precedence climbing, with R's order of operators."""

    def __init__(self, text: str) -> None:
        signs = [
            (found.lastgroup, found[0].replace("**", "^"), found.start()) for found in _SIGN.finditer(text)
        ]
        if len(signs) > MOST_SIGNS:
            raise FormulaError(signs[MOST_SIGNS][2], f"A formula may have {MOST_SIGNS} names and signs.")
        self.text = text
        self.left = [("end", "", len(text)), *reversed(signs)]

    def take(self, sign: str) -> bool:
        return self.left[-1][:2] == ("sign", sign) and bool(self.left.pop())

    def expression(self, binding: int = 0) -> Node:
        tree = self.operand()
        while self.left[-1][0] == "sign" and BINDING.get(self.left[-1][1], 0) > binding:
            _, sign, at = self.left.pop()
            tree = Node("operator", sign, (tree, self.expression(BINDING[sign] - (sign == "^"))), at)
        return tree

    def operand(self) -> Node:
        kind, text, at = self.left.pop()
        if kind == "number":
            return Node("number", text, at=at)
        if kind == "name" and self.take("("):
            parts = [self.expression()]
            while self.take(","):
                parts.append(self.expression())
            self.close(")", at + len(text))
            return Node("call", text, tuple(parts), at)
        if kind == "name":
            return Node("name", text.strip("`"), at=at)
        if text == "-":
            return Node("operator", text, (self.expression(NEGATION),), at)
        if text == "(":
            tree = self.expression()
            self.close(")", at)
            return tree
        if text and text not in (*BINDING, ")", ","):
            raise _stray(text, at)
        raise FormulaError(at, "A column's name is missing here.")

    def close(self, sign: str, opened: int = 0) -> None:
        kind, text, at = self.left.pop()
        if text == sign:
            return
        if kind == "end":
            raise FormulaError(opened, "This bracket is never closed.")
        if text == ")":
            raise FormulaError(at, "This bracket closes nothing.")
        if kind == "sign" and text not in "(,":
            raise _stray(text, at)
        raise FormulaError(at, "A + is missing here. A name with spaces goes in backquotes: `word class`.")


def _stray(sign: str, at: int) -> FormulaError:
    return FormulaError(
        at, f"A formula has no use for {sign} here. An unusual name goes in backquotes: `-ing %`."
    )
