"""What an archive needs of the files that a variant set names."""

from pathlib import Path

from wordtide import layout
from wordtide.analyses.variants.settings import VariantSettings
from wordtide.config.study import Config
from wordtide.corpus.choices.needed import needed_choices
from wordtide.corpus.hits.listing import decisions
from wordtide.files.tables import Table, read_table


def needed_table(config: Config, settings: VariantSettings, path: str) -> Table:
    """The set's table, its list of items or its coded file, whichever is at `path`, cut to what is used."""
    if settings.table:
        return needed_choices(settings, [*settings.context, settings.items, *settings.adjust])
    if path != settings.coded:
        return read_table(path, ["item", *settings.forms]).only(["item", *settings.forms])
    name = next(name for name, other in config.variants.items() if other is settings)
    return decisions(Path(config.output, layout.exact(layout.hits(name))), path, config.columns())
