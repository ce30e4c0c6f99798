"""Names of columns and files, and values, as people type them."""

import re
import unicodedata
from collections.abc import Iterable
from functools import lru_cache

from wordtide.errors import UserError, suggest

WORKBOOKS = (".xlsx", ".xlsm", ".xlsb", ".xls", ".ods")
_OTHER_WIDTH = re.compile("[\u3000\uff01-\uffdc]+")


def normal(text: str) -> str:
    """With signs of the usual width, and composed accents. NFKC throughout would also turn kʰ into kh."""
    if text.isascii():
        return text
    narrow = _OTHER_WIDTH.sub(lambda signs: unicodedata.normalize("NFKC", signs[0]), text)
    return unicodedata.normalize("NFC", narrow)


@lru_cache(4096)
def fold(name: str) -> str:
    """A name without its case, or the spaces, dots, hyphens and underscores between its words."""
    return re.sub(r"[\s._-]+", "", unicodedata.normalize("NFKC", name).casefold()) or name.strip()


def match_name(name: str, known: Iterable[str]) -> str | None:
    """The known spelling of a name, if there is one."""
    options = list(known)
    if name in options:
        return name
    alike = list(dict.fromkeys(option for option in options if fold(option) == fold(name)))
    if len(alike) > 1:
        raise UserError(f"The column '{name}' could be '{alike[0]}' or '{alike[1]}'. Spell it exactly.")
    return alike[0] if alike else None


def find_name(name: str, known: Iterable[str], owner: str = "") -> str:
    """The known spelling of a name. `owner` is the file or setting to blame where there is none."""
    options = list(known)
    found = match_name(name, options)
    if found is None:
        start = f"{owner}: there" if owner else "There"
        raise UserError(f"{start} is no column '{name}'. {suggest(name, filter(None, options))}")
    return found
