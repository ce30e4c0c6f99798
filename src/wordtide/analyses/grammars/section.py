"""One entry under `grammars`, from its data to its part of the report."""

import pandas as pd

from wordtide.analyses.grammars.analysis import analyse
from wordtide.analyses.grammars.charts import charts
from wordtide.analyses.grammars.dataset import Dataset
from wordtide.analyses.grammars.methods import methods
from wordtide.analyses.grammars.settings import GrammarSettings
from wordtide.analyses.grammars.sources.design import as_dataset
from wordtide.analyses.grammars.sources.tableaux_file import read_tableaux
from wordtide.analyses.grammars.sources.tokens import from_hits, from_table
from wordtide.analyses.grammars.tables import empty_tables, models_table, tables, weights_table
from wordtide.analyses.grammars.wording import findings
from wordtide.analyses.predictors import no_choice
from wordtide.analyses.provisos import fitted_to, limited
from wordtide.config.corpus import TimeSettings
from wordtide.corpus.choices.tokens import NoChoiceError
from wordtide.phrasing import quoted
from wordtide.section import Section


def grammar_section(
    name: str,
    settings: GrammarSettings,
    seed: int,
    observations: pd.DataFrame | None = None,
    time: TimeSettings | None = None,
) -> Section:
    """`observations` are the hits of the variant set that the settings name, if they name one."""
    title = f"Grammar: {name}"
    try:
        data = read_dataset(settings, observations, time)
    except NoChoiceError as error:
        if not settings.variants:
            raise
        return Section(title, [no_choice("Grammar", name, error)], empty_tables())
    analysis = analyse(data, settings.prior, seed)
    weights, models = weights_table(analysis), models_table(analysis)
    return Section(
        title,
        limited(findings(name, analysis, weights), settings),
        tables(analysis, weights, models),
        charts(analysis, weights),
        methods(name, analysis),
        fitted_to(f"The grammar {quoted(name)}", settings, settings.tableaux or settings.table),
    )


def read_dataset(
    settings: GrammarSettings, observations: pd.DataFrame | None = None, time: TimeSettings | None = None
) -> Dataset:
    """From a file of tableaux, a table, or a variant set's `observations`. `time` settles stray years."""
    if settings.tableaux:
        return read_tableaux(settings)
    return as_dataset(
        *(from_table(settings, time) if observations is None else from_hits(settings, observations))
    )
