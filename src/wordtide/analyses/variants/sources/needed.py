"""What an archive needs of the files that a variant set names."""

from pathlib import Path

from wordtide import layout
from wordtide.analyses.variants.settings import VariantSettings
from wordtide.analyses.variants.sources.coding import OWN_COLUMNS
from wordtide.config.study import Config
from wordtide.corpus.choices.needed import needed_choices
from wordtide.files import arrow
from wordtide.files.names import fold
from wordtide.files.tables import Table, read_table


def needed_table(config: Config, settings: VariantSettings, path: str) -> Table:
    """The set's table, its list of items or its coded file, whichever is at `path`, cut to what is used."""
    if settings.table:
        return needed_choices(settings, [settings.context, settings.items])
    if path != settings.coded:
        return read_table(path, ["item", *settings.forms]).only(["item", *settings.forms])
    # The hits have every decision in its place, and under the id that it has now.
    name = next(name for name, other in config.variants.items() if other is settings)
    hits = arrow.load_table(Path(config.output, layout.exact(layout.hits(name)))).to_pandas()
    named = set(map(fold, config.columns()))
    own = [column for column in hits if column not in OWN_COLUMNS and fold(column) in named]
    hits = hits[["hit", "keep", "form", "set_form", *own]].astype("str")
    is_decided = (hits["keep"] == "no") | (hits["form"] != hits["set_form"]) | (hits[own] != "").any(axis=1)
    hits = hits[is_decided].sort_values("hit")
    return Table(path, list(hits), [hits[column].tolist() for column in hits], list(range(len(hits))))
