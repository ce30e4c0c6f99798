"""The one exception for users' mistakes, caught once and printed without a traceback."""

import sys
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from difflib import get_close_matches


class UserError(Exception):
    """Something that the user can mend. The message names the cause and, where it can, the fix."""


class Question(UserError):
    """A doubt about a corpus that one key under `corpus` settles. `init` marks that key, with the example."""

    def __init__(self, key: str, example: str, message: str) -> None:
        super().__init__(key, example, message)
        self.key, self.example, self.message = key, example, message

    def __str__(self) -> str:
        return self.message


@contextmanager
def reported() -> Iterator[None]:
    """Ends the program with a message, for a user's mistake or the system's refusal."""
    try:
        yield
    except UserError as error:
        sys.exit(f"wordtide: {error}")
    except OSError as error:
        sys.exit(f"wordtide: {error.strerror or error}{f': {error.filename}' if error.filename else ''}")
    except MemoryError:
        sys.exit("wordtide: there is not enough memory. Try fewer cores, as with --cores 1.")
    except KeyboardInterrupt:
        sys.exit(130)


@contextmanager
def placed(place: str) -> Iterator[None]:
    """Opens the message of any UserError with the place in the config that it concerns, if there is one."""
    try:
        yield
    except UserError as error:
        raise UserError(f"{place}: {error}" if place else error) from None


def changed_meanwhile(path: str) -> UserError:
    """The error for an input that is no longer the one that the run was planned for."""
    return UserError(f"{path} changed during the run. Run the same command again.")


def suggest(name: str, known: Iterable[str]) -> str:
    """A sentence that offers the nearest known name, or lists the names."""
    by_folded = {option.casefold(): option for option in known}
    if nearest := get_close_matches(name.casefold(), by_folded, n=1):
        return f"Did you mean '{by_folded[nearest[0]]}'?"
    options = list(by_folded.values())
    if not options:
        return "There is nothing to choose from."
    return f"The choices are: {', '.join(options[:20])}{', ...' if len(options) > 20 else '.'}"
