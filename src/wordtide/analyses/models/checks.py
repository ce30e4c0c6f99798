"""What can be refused of a model before any work."""

from collections.abc import Iterable
from pathlib import Path

from wordtide.analyses.choice_tasks import check_glmm
from wordtide.analyses.models.formula.syntax import FormulaError
from wordtide.analyses.models.formula.terms import Formula, marked_in, parse
from wordtide.analyses.models.settings import ModelSettings
from wordtide.errors import suggest
from wordtide.files.names import fold, match_name
from wordtide.files.tables import read_header


def checked_formula(settings: ModelSettings) -> Formula:
    """The parsed formula, if it is sound, its library is there, and any table has its columns."""
    formula = parse(settings.formula)
    if formula.random:
        check_glmm()
    outcomes = [
        fold(name) for name in ([settings.outcome] if settings.outcome else settings.counts or ["form"])
    ]
    with marked_in(formula.text):
        if formula.outcome and [fold(str(formula.outcome))] != outcomes:
            raise FormulaError(
                0, "`outcome`, `counts` or the set gives the forms. Leave out the part before ~."
            )
        for name in (*formula.predictors, *formula.groups):
            if fold(name.text) in outcomes:
                raise FormulaError(name.at, "This column holds the forms, so it cannot also predict them.")
    if settings.table and Path(settings.table).is_file():
        expected = [*filter(None, [settings.outcome]), *settings.counts, *settings.formula_columns()]
        names = read_header(settings.table, expected)
        check_columns(formula, [*names, *["time"] * bool(settings.time)], settings.table)
    return formula


def check_columns(formula: Formula, known: Iterable[str], source: str) -> None:
    """Marks the first name in the formula that is not `known`, and suggests one that is."""
    columns = list(filter(None, known))
    with marked_in(formula.text):
        for name in (*formula.predictors, *formula.groups):
            if match_name(name.text, columns) is None:
                raise FormulaError(name.at, f"{source} has no column '{name}'. {suggest(name.text, columns)}")
