"""One entry under `grammars`, from its data to its part of the report."""

import pandas as pd

from wordtide.config.grammars import GrammarSettings
from wordtide.grammars import results, wording
from wordtide.grammars.analysis import Analysis, analyse
from wordtide.grammars.charts import charts
from wordtide.grammars.dataset import Dataset, NoChoiceError
from wordtide.grammars.design import as_dataset
from wordtide.grammars.methods import methods
from wordtide.grammars.tableaux_file import read_tableaux
from wordtide.grammars.tokens import table_tokens, variant_tokens
from wordtide.phrasing import quoted
from wordtide.section import Finding, ResultTable, Section


def grammar_section(
    name: str, settings: GrammarSettings, seed: int, observations: pd.DataFrame | None = None
) -> Section:
    """`observations` are the hits of the variant set that the settings name, if they name one."""
    title = f"Grammar: {name}"
    try:
        data = read_dataset(settings, observations)
    except NoChoiceError as error:
        if not settings.variants:
            raise
        # That a corpus lacks a form is a finding, not a mistake.
        columns = {"weights": results.WEIGHT_COLUMNS, "models": results.MODEL_COLUMNS}
        empty = [ResultTable(key, key.title(), pd.DataFrame(columns=own)) for key, own in columns.items()]
        return Section(title, [Finding("too little data", f"Grammar {quoted(name)}: {error}", True)], empty)
    analysis = analyse(data, settings.prior, seed)
    weights, models = results.weights_table(analysis), results.models_table(analysis)
    findings = wording.findings(name, analysis, weights, models)
    return Section(title, findings, _tables(analysis, weights, models), charts(analysis), methods(analysis))


def read_dataset(settings: GrammarSettings, observations: pd.DataFrame | None = None) -> Dataset:
    if settings.tableaux:
        return read_tableaux(settings)
    return as_dataset(
        table_tokens(settings) if observations is None else variant_tokens(settings, observations)
    )


def _tables(analysis: Analysis, weights: pd.DataFrame, models: pd.DataFrame) -> list[ResultTable]:
    data = analysis.data
    note = "Low and high bound a 95% interval. Stochastic OT's figures are ranking values."
    if data.signed:
        references = data.constraints.query("reference != ''").drop_duplicates("predictor")
        levels = ", ".join(references.predictor + "=" + references.reference)
        relative = f", relative to {levels}" if levels else ""
        note = f"MaxEnt's weights are log odds against {quoted(data.forms[0])}{relative}. {note}"
    tables = [
        ResultTable("weights", "Constraint weights", weights, note, prominent=not data.signed),
        ResultTable(
            "models",
            "The theories compared",
            models,
            "Lower AIC and BIC are better. r correlates observed with predicted shares.",
            prominent=True,
        ),
        ResultTable(
            "types",
            "Harmony and probability of each type",
            analysis.real.points.reset_index(drop=True),
            "Shares are of the form among it and the one it is set against. Harmonies are its log odds.",
        ),
        ResultTable(
            "candidates", "Every candidate's probability in each theory", results.candidates_table(analysis)
        ),
        ResultTable(
            "control", "MaxEnt weights for real and randomised outcomes", results.control_table(analysis)
        ),
    ]
    if data.signed:
        note = (
            "Weights above 0.5 favour the form. They are centred on the unweighted mean of a predictor's "
            "levels. The input is taken at the mean of any numeric predictor. p tests the whole predictor."
        )
        tables.insert(
            0, ResultTable("factor_weights", "Factor weights", results.factor_table(analysis), note, True)
        )
    if analysis.tests:
        note = "A small p is evidence against the hypothesis. The chi2 figures are unadjusted."
        tables.append(ResultTable("tests", "Tests", results.tests_table(analysis), note))
    if analysis.speakers:
        tables.append(ResultTable("speakers", "Each speaker's intercept", results.speakers_table(analysis)))
    return tables
