"""One entry under `models`, from its data to its part of the report."""

import pandas as pd

from wordtide.analyses.models.charts import charts
from wordtide.analyses.models.checks import checked_formula
from wordtide.analyses.models.data import read_data
from wordtide.analyses.models.formula.terms import is_smooth, marked_in
from wordtide.analyses.models.model import Model, fit_formula
from wordtide.analyses.models.settings import ModelSettings
from wordtide.analyses.models.tables import coefficients_table, empty_tables, tables
from wordtide.analyses.models.testing import model_tests
from wordtide.analyses.models.wording import findings, leading_predictors
from wordtide.analyses.predictors import BENDS_METHOD, no_choice
from wordtide.analyses.provisos import fitted_to, limited
from wordtide.config.corpus import TimeSettings
from wordtide.corpus.choices.tokens import NoChoiceError
from wordtide.phrasing import quoted
from wordtide.section import Section
from wordtide.stats.regression.dependence import MISFIT
from wordtide.stats.regression.mixed import fitted_by

CROSSING = "Predictors with no clear effect were also tested in interaction with the leading ones."


def model_section(
    name: str,
    settings: ModelSettings,
    observations: pd.DataFrame | None = None,
    time: TimeSettings | None = None,
) -> Section:
    """`observations` are the hits of the variant set that the settings name, if they name one."""
    title, formula = f"Model: {name}", checked_formula(settings)
    try:
        data = read_data(settings, formula, observations, time)
    except NoChoiceError as error:
        if not settings.variants:
            raise
        return Section(title, [no_choice("Model", name, error)], empty_tables())
    with marked_in(formula.text):
        model = fit_formula(formula, data, settings.approximation)
    tests, coefficients = model_tests(model), coefficients_table(model)
    return Section(
        title,
        limited(findings(name, model, tests, coefficients), settings),
        tables(name, model, tests, coefficients),
        charts(model, leading_predictors(model, tests)),
        _methods(name, model) + [BENDS_METHOD] * bool(tests.bends) + [CROSSING] * bool(tests.cancelling),
        fitted_to(f"The model {quoted(name)}", settings, settings.table),
    )


def _methods(name: str, model: Model) -> list[str]:
    data, formula = model.data, model.formula
    how = fitted_by(model.fit.solution.nodes) if formula.random else "fitted by maximum likelihood"
    sentences = [
        f"The model {quoted(name)} was a logistic regression of {quoted(data.forms[1])} against "
        f"{quoted(data.forms[0])} on {' '.join(formula.text.split())}, with treatment coding, {how}.",
        "Intervals are 95% Wald intervals. Each predictor was tested by the likelihood ratio, and ranked by the "
        "rise in AIC, on leaving it out with its interactions and random slopes.",
    ]
    if any(is_smooth(factor) for term in formula.terms for factor in term):
        sentences.append(
            "Smooths were natural cubic splines, of a size chosen, unless given, by AIC with its penalty doubled."
        )
    if data.clusters is not None:
        sentences.append(
            f"For {quoted(name)}, variances came from a one-step jackknife over {data.cluster_noun} where that gave "
            f"larger ones, with t quantiles on {model.errors.df:.0f} df, and likelihood ratios were divided by the "
            "design effect (Rao and Scott 1984)."
        )
    elif model.scatter and model.scatter.p < MISFIT:
        sentences.append(
            f"For {quoted(name)}, intervals and tests were scaled by the counts' dispersion, as in quasi-likelihood."
        )
    return sentences
