"""Users' regular expressions, run over a vocabulary within a limit of time."""

import re
from collections.abc import Iterable, Iterator
from math import prod
from time import process_time

import regex

from wordtide.errors import UserError

LONGEST = 2000  # characters
MOST_REPEATS = 100_000  # the library spells counted repeats out, and those inside others multiply
SECONDS = 3.0  # of processor time for one vocabulary, and
SECONDS_A_WORD = 5e-5  # more for each word: some fifty times what an ordinary expression takes
_RECURSION = re.compile(r"\(\?(?:R|[-+]?\d|&|P[>&])")


class Mistake(Exception):
    """What is wrong with a query, and at which of its characters."""

    def __init__(self, problem: str, at: int) -> None:
        super().__init__(problem, at)
        self.problem, self.at = problem, at


def check(expression: str, at: int) -> None:
    """Raises a Mistake unless this is a regular expression of bounded size. It starts at `at` in its query."""
    if len(expression) > LONGEST:
        raise Mistake(f"a regular expression is over the limit of {LONGEST:,} characters", at)
    if prod(int(count) or 1 for count in re.findall(r"\{\s*(\d+)", expression)) > MOST_REPEATS:
        raise Mistake(f"a regular expression's counts multiply to over {MOST_REPEATS:,}, the limit", at)
    if recursion := _RECURSION.search(expression):
        raise Mistake("a regular expression may not call itself", at + recursion.start())
    try:
        regex.compile(expression)
    except regex.error as error:
        problem, place = vars(error)["msg"], vars(error)["pos"] or 0  # the library's stubs lack these
        raise Mistake(f"in a regular expression, {problem}", at + place) from None
    except (ValueError, KeyError, OverflowError, RecursionError):
        raise Mistake("a regular expression has flags that clash, or is nested too deeply", at) from None


def matching(words: Iterable[str], expression: str, whole: bool, ignore_case: bool) -> Iterator[bool]:
    """Whether the expression matches each word, as a `whole` or in part. Raises UserError if it takes too long."""
    compiled = regex.compile(expression, regex.IGNORECASE if ignore_case else 0)
    test, deadline = compiled.fullmatch if whole else compiled.search, process_time() + SECONDS
    try:
        for number, word in enumerate(words):
            if not number % 8 and process_time() > deadline + number * SECONDS_A_WORD:
                raise TimeoutError
            yield bool(test(word, timeout=SECONDS))
    except TimeoutError:
        raise UserError(
            f"The regular expression /{expression[:200]}/ was stopped, as it would run almost for ever. The usual "
            "cause is a repeat within a repeat, as in (a+)+, or repeated choices that match the same letters."
        ) from None
