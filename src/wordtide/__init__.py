"""wordtide shows how language changes over time. docs/python.md describes the names here."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

from wordtide.errors import UserError

if TYPE_CHECKING:
    from wordtide.api.own_data import fit_grammar, fit_trends, fit_variants
    from wordtide.api.study import Study, load, run
    from wordtide.study.launch import snakefile

__all__ = ["Study", "UserError", "fit_grammar", "fit_trends", "fit_variants", "load", "run", "snakefile"]


def __getattr__(name: str) -> Any:
    """Imports on first use, since every step of the workflow passes through this file."""
    if name not in __all__:
        raise AttributeError(f"module 'wordtide' has no attribute '{name}'")
    home = (
        "study.launch" if name == "snakefile" else "api.own_data" if name.startswith("fit_") else "api.study"
    )
    return getattr(import_module(f"wordtide.{home}"), name)
