"""What an archive needs of the table that a model names."""

from wordtide.analyses.models.settings import ModelSettings
from wordtide.config.study import Config
from wordtide.corpus.choices.needed import needed_choices
from wordtide.files.tables import Table


def needed_table(config: Config, settings: ModelSettings, path: str) -> Table:
    """The model's table, cut to what is used."""
    return needed_choices(settings, settings.formula_columns())
