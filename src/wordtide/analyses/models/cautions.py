"""What a reader must know before trusting a model."""

import numpy as np
import pandas as pd

from wordtide.analyses.models.formula.terms import term_name
from wordtide.analyses.models.model import Model
from wordtide.analyses.models.tables import ALIASED, INFINITE, UNDETERMINED
from wordtide.analyses.predictors import TOKENS_A_WEIGHT
from wordtide.phrasing import evidence, listing, number, plural, quoted
from wordtide.stats.regression.dependence import MISFIT

FEW_GROUPS = 5  # fewer tell little of their variance (Bolker et al. 2009)


def has_few_tokens(model: Model) -> bool:
    """Whether the rarer form is too rare for so many coefficients."""
    return _rarer(model)[1] < TOKENS_A_WEIGHT * (~model.fit.aliased).sum()


def cautions(model: Model, coefficients: pd.DataFrame) -> list[str]:
    """On the fit, then on the data."""
    if not model.fit.solution.converged:
        return [
            "The search for the best fit did not come to rest. The estimates are where it stopped, and have no "
            "intervals or tests. Leave out random slopes or sparse interactions, or merge rare levels with `recode`.",
            *model.data.notes,
        ]
    return [*_on_coefficients(model, coefficients), *_on_random(model), *_on_data(model), *model.data.notes]


def _rarer(model: Model) -> tuple[str, int]:
    second, total = round(model.data.second.sum()), round(model.data.total.sum())
    return (model.data.forms[1], second) if 2 * second < total else (model.data.forms[0], total - second)


def _on_coefficients(model: Model, coefficients: pd.DataFrame) -> list[str]:
    infinite, undetermined, aliased = (
        listing(coefficients.term[coefficients.status == status])
        for status in (INFINITE, UNDETERMINED, ALIASED)
    )
    found = []
    if infinite:
        decided = plural(round(model.data.total[~model.fit.varying].sum()), "token")
        found.append(
            f"The fit is separated: the form of {decided} is predicted without exception, so there is no finite "
            f"estimate for {infinite}{undetermined and f', and none at all for {undetermined}'}. "
            + "The other estimates come from the remaining tokens. " * bool(model.fit.varying.any())
            + "If a reference level keeps to one form, no level can be measured against it. "
            * bool(model.fit.runaway[0] and any(own.levels for own in model.data.predictors.values()))
            + "Merging levels with `recode`, or a simpler formula, may give finite ones."
        )
    if aliased:
        found.append(
            f"These data cannot tell {aliased} from the terms before, as happens where a combination of levels "
            "has no tokens. The other estimates are those of the model without."
        )
    return found


def _on_random(model: Model) -> list[str]:
    solution, found = model.fit.solution, []
    for group, own in zip(
        model.data.groups, solution.random, strict=False
    ):  # none, if all cells are separated
        if own.singular and len(own.sds) == 1:
            found.append(
                f"The fit is singular: the standard deviation for {group.name} is estimated at 0. The other "
                "estimates are those of the model without that random effect."
            )
        elif own.singular:
            found.append(
                f"The fit is singular: among the random effects for {group.name}, a standard deviation is 0 or "
                "one effect follows exactly from the others. The data cannot support them all: try fewer slopes."
            )
        if len(group.levels) < FEW_GROUPS:
            found.append(
                f"{group.name} has only {len(group.levels)} values, which say little of their spread. It may do "
                "better as an ordinary predictor."
            )
    if solution.rough and solution.nodes > 1:
        found.append(
            "Laplace's approximation is poor here, as it is where many groups keep to one form. So the fit uses "
            f"quadrature with {solution.nodes} points, and differs from what lme4 gives by default."
        )
    elif solution.rough:
        found.append(
            "Laplace's approximation is probably poor here: for one grouping alone, quadrature gives other "
            "estimates. Quadrature cannot fit the whole model, so check it against one with a single grouping."
        )
    return found


def _on_data(model: Model) -> list[str]:
    data, scatter, found = model.data, model.scatter, []
    if has_few_tokens(model):
        form, count = _rarer(model)
        weights = plural(int((~model.fit.aliased).sum()), "coefficient")
        found.append(
            f"With {plural(count, 'token')} of {quoted(form)} for {weights}, intervals and tests are rough."
        )
    if scatter and scatter.p < MISFIT:
        allowed = "the extra scatter" if data.clusters is None else f"differences between {data.cluster_noun}"
        found.append(
            f"The counts vary around the fitted shares {number(scatter.chi2 / scatter.df, 2)} times as much as "
            f"chance allows ({evidence(scatter.p)}), so the model misses something. Intervals and p allow for "
            f"{allowed}; AIC does not."
        )
        if data.time and data.time in map(term_name, model.formula.terms):
            found[-1] += (
                f" The log odds may not follow a straight line in time: s({data.time}) lets them bend."
            )
    if data.clusters is not None and np.isfinite(model.errors.df) and model.errors.df < FEW_GROUPS:
        found.append(
            f"A few {data.cluster_noun} supply most of the evidence, which blunts the tests. A random intercept "
            "for the speaker or text weighs them more evenly."
        )
    return found
