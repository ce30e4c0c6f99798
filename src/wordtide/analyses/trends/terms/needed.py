"""What an archive needs of a concept's coded file."""

from pathlib import Path

from wordtide import layout
from wordtide.analyses.trends.settings import ConceptSettings
from wordtide.config.study import Config
from wordtide.corpus.hits.listing import decisions
from wordtide.files.output import read_json
from wordtide.files.tables import Table


def needed_table(config: Config, settings: ConceptSettings, path: str) -> Table:
    """Its decisions, without the text that they are about."""
    name = next(name for name, other in config.trends.concepts.items() if other is settings)
    saved = read_json(Path(config.output, layout.TERMS))
    folder = layout.term_folders([*saved["terms"], *saved["concepts"]])[name]
    return decisions(Path(config.output, layout.exact(f"{folder}/hits.csv")), path, ())
