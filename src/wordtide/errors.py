"""The one exception for users' mistakes, caught once and printed without a traceback."""

from collections.abc import Iterable
from difflib import get_close_matches


class UserError(Exception):
    """Something that the user can mend. The message names the cause and, where it can, the fix."""


def suggest(name: str, known: Iterable[str]) -> str:
    """A sentence that offers the nearest known name, or lists the names."""
    by_folded = {option.casefold(): option for option in known}
    if nearest := get_close_matches(name.casefold(), by_folded, n=1):
        return f"Did you mean '{by_folded[nearest[0]]}'?"
    options = list(by_folded.values())
    if not options:
        return "There are none."
    return f"The choices are: {', '.join(options[:20])}{', ...' if len(options) > 20 else '.'}"
