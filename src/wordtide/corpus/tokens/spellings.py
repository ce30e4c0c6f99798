"""The user's table of spelling variants."""

from collections.abc import Callable

from wordtide.errors import UserError
from wordtide.files.tables import read_table


def read_spellings(path: str, typed: Callable[[str], str]) -> dict[str, str]:
    """From each variant to its standard spelling."""
    table = read_table(path, expect=["variant", "standard"])
    spellings: dict[str, str] = {}
    for line, variant, standard in zip(
        table.lines, table.text("variant"), table.text("standard"), strict=True
    ):
        variant, standard = typed(variant), typed(standard)
        if not (variant and standard):
            raise UserError(f"{path}, row {line}: a row needs both a variant and its standard spelling.")
        if spellings.setdefault(variant, standard) != standard:
            raise UserError(
                f"{path}, row {line}: '{variant}' is both '{spellings[variant]}' and '{standard}'."
            )
    return spellings
