"""Numbers and lists as they read in a sentence."""

import math
import re
from collections.abc import Iterable
from pathlib import Path

SUPERSCRIPTS = str.maketrans("-0123456789", "⁻⁰¹²³⁴⁵⁶⁷⁸⁹")


def number(value: float, digits: int = 3) -> str:
    """Rounded to `digits` significant digits, but never in its whole part."""
    if not math.isfinite(value) or value == 0:
        return f"{value:g}".replace("inf", "∞")
    if abs(value) < 1e-5:
        mantissa, power = f"{value:.{digits - 1}e}".split("e")
        return f"{mantissa} × 10{str(int(power)).translate(SUPERSCRIPTS)}"
    text = f"{value:,.{max(0, digits - 1 - math.floor(math.log10(abs(value))))}f}"
    return text.rstrip("0").rstrip(".") if "." in text else text


def signed(value: float, digits: int = 3) -> str:
    """A number with a true minus sign."""
    return "−" * bool(value < 0) + number(abs(value), digits)


def percent(share: float) -> str:
    """A share from 0 to 1 as a percentage, with decimals only near the ends."""
    return (
        f"{100 * share:.0f}%"
        if 0.095 <= abs(share) < 0.99
        else f"{number(100 * share, 3 if share > 0.5 else 2)}%"
    )


def evidence(p: float, name: str = "p") -> str:
    """'p = 0.03' or 'p < 0.001', under this name. Rounding never hides which side of 0.05 it is on."""
    if p < 0.001:
        return f"{name} < 0.001"
    rounded = number(p, 2)
    return f"{name} {'=' if rounded != '0.05' or p == 0.05 else '<' if p < 0.05 else '>'} {rounded}"


def date_range(first: str, last: str) -> str:
    """'1790', '1790–1824' or, where a dash would be lost among the hyphens, '2020-03 to 2020-06'; '480–378 BCE'."""
    if re.fullmatch(r"-\d+", first) and re.fullmatch(r"-?\d+", last):
        return f"{date_range(first[1:], last[1:])} BCE" if last[0] == "-" else f"{first[1:]} BCE to {last} CE"
    return first if first == last else f"{first} to {last}" if "-" in first else f"{first}–{last}"


def plural(count: int, noun: str, nouns: str = "") -> str:
    """'1 file' or '1,200 files'. `nouns` is the plural, where that is not regular."""
    return f"{count:,} {noun if count == 1 else nouns or noun + 's'}"


def quoted(word: str) -> str:
    """In the quotation marks that set a corpus's words off from wordtide's own."""
    return f"“{word}”"


def listing(items: Iterable[str], most: int = 8, joint: str = "and") -> str:
    """'a, b and c', with a count of the rest past `most`."""
    shown = list(items)
    if len(shown) > most:
        shown = [*shown[:most], f"{len(shown) - most:,} more"]
    return f" {joint} ".join(filter(None, [", ".join(shown[:-1]), *shown[-1:]]))


def in_full(items: Iterable[str]) -> str:
    """A listing that leaves nothing out, as the methods need."""
    every = list(items)
    return listing(every, len(every))


def exclusions(patterns: list[str], coded: str | None) -> list[str]:
    """Sentences on the hits that were left out of a variant set or a concept."""
    key = ", where _ stands for the hit" * any("_" in pattern.split() for pattern in patterns)
    matched = listing(map(quoted, patterns), len(patterns), "or")
    return [
        *[f"Hits that matched {matched} were left out{key}."] * bool(patterns),
        *[f"Hits were kept or struck out as coded in {Path(coded or '').name}."] * bool(coded),
    ]
