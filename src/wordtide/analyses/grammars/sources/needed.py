"""What an archive needs of the file that a grammar names."""

from wordtide.analyses.grammars.settings import GrammarSettings
from wordtide.analyses.grammars.sources.tableaux_file import needed_tableaux
from wordtide.config.study import Config
from wordtide.corpus.choices.needed import needed_choices
from wordtide.files.tables import Table


def needed_table(config: Config, settings: GrammarSettings, path: str) -> Table:
    """The grammar's table or tableaux, cut to what is used."""
    if settings.tableaux:
        return needed_tableaux(settings)
    return needed_choices(
        settings, [*settings.proportions, *settings.baseline, *settings.perturbers, settings.speaker]
    )
