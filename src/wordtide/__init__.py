"""wordtide shows how language changes over time. docs/python.md describes the names here."""

from importlib import import_module

TYPE_CHECKING = False  # every task's command passes through this file, and `typing` would double its start
if TYPE_CHECKING:
    from wordtide.api.own_data import fit_grammar, fit_model, fit_trends, fit_variants
    from wordtide.api.study import Study, load, run
    from wordtide.errors import UserError
    from wordtide.pipeline.launch import snakefile

__all__ = [
    "Study",
    "UserError",
    "fit_grammar",
    "fit_model",
    "fit_trends",
    "fit_variants",
    "load",
    "run",
    "snakefile",
]


def __getattr__(name: str) -> object:
    """Imports on first use."""
    if name not in __all__:
        raise AttributeError(f"module 'wordtide' has no attribute '{name}'")
    usual = "api.own_data" if name.startswith("fit_") else "api.study"
    home = {"UserError": "errors", "snakefile": "pipeline.launch"}.get(name, usual)
    return getattr(import_module(f"wordtide.{home}"), name)
