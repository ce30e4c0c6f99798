"""Users' patterns: `fields` reads metadata from a file's path, and `split` from the lines between its documents."""

import re
import unicodedata

from wordtide.errors import UserError

_ANY = r"[^/]+?"
_SHAPES = {  # so that `van_Dyke_1850` and `1850-03-02-letter` divide where a reader would divide them
    "year": r"\d{4}s?|[^/_-]+?",
    "month": r"\d\d|[^/_-]+?",
    "day": r"\d\d|[^/_-]+?",
    "date": r"\d{4}(?:[-_./]\d\d?){2}|\d\d?[-_.]\d\d?[-_.]\d{4}|\d{4}-\d\d(?:\d\d)?|\d{8}|[^/_]+?",
}
_IN_A_LINE = {"year": r"\d{2,4}", "date": r"(?=.{0,40}\d).{2,60}?", "text": ".*"}


class Fields:
    """A pattern such as `{country}_{session}_{year}.txt`, in which `*` is any text."""

    def __init__(self, pattern: str) -> None:
        self.names: list[str] = []
        parts = re.split(r"(\{[^{}]*\}|\*+)", unicodedata.normalize("NFC", pattern).replace("\\", "/"))
        if any(re.search("[{}]", literal) for literal in parts[::2]):
            raise UserError(f"corpus.fields: the braces in '{pattern}' do not pair up.")
        body = "".join(self._field(part) if n % 2 else re.escape(part) for n, part in enumerate(parts))
        if not self.names:
            raise UserError(
                f"corpus.fields: '{pattern}' names no field. An example is \"{{author}}_{{year}}.txt\"."
            )
        ending = r"(?:\.[a-z][a-z0-9]{0,6})?(?:\.(?:gz|bz2|xz))?"
        self._depth = pattern.replace("\\", "/").count("/") + 1 + 2 * ("date" in self.names)
        self._regex = re.compile(rf"(?:^|/)[^/]*?(?<!\d){body}{ending}\Z", re.IGNORECASE)

    def _field(self, part: str) -> str:
        name = part.strip("{}*_ ") and part[1:-1].strip()
        if not name:
            return "[^/]*?"
        if name in self.names:
            return f"(?:\\{self.names.index(name) + 1})"
        self.names.append(name)
        return f"({_SHAPES.get(name.lower(), _ANY)})"

    def read(self, path: str) -> tuple[str, ...] | None:
        """The value of each field, or None if the path does not fit."""
        end = "/".join(path.rsplit("/", self._depth)[-self._depth :])
        found = self._regex.search(unicodedata.normalize("NFC", end))
        return found.groups() if found else None


def divider(pattern: str) -> re.Pattern[str]:
    """The lines that `corpus.split` describes, with a named group for each field.

    A last field called `text` is the start of the document. Between slashes, the pattern is a regular expression.
    """
    if len(pattern) > 2 and pattern[0] == pattern[-1] == "/":
        source = pattern[1:-1]
    else:
        pieces = []
        for place, part in enumerate(re.split(r"(\{[^{}]*\}|\*+)", pattern)):
            if place % 2 == 0 or part.startswith("**"):
                pieces.append(r"[ \t]+".join(map(re.escape, re.split(" +", part))))
            elif name := re.sub(r"\W+", "_", part.strip("{}* ")):
                pieces.append(f"(?P<{name}>{_IN_A_LINE.get(name.lower(), '.{1,200}?')})")
            else:
                pieces.append(".{0,200}?")
        source = rf"^[ \t]*{''.join(pieces)}[ \t]*$"
    try:
        compiled = re.compile(source, re.MULTILINE)
    except re.error as error:
        raise UserError(
            f"corpus.split: '{pattern}' is not a pattern that can be read ({error.msg})."
        ) from None
    if compiled.match(""):
        raise UserError(f"corpus.split: '{pattern}' fits an empty line. An example is \"=== {{date}} ===\".")
    return compiled
