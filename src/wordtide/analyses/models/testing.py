"""Likelihood-ratio tests: the model refitted without each predictor, interaction and random effect."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import product

import numpy as np
from scipy.special import chdtrc

from wordtide.analyses.models.formula.terms import Term, is_smooth, term_columns, term_name
from wordtide.analyses.models.model import MOST_CELLS, MOST_COLUMNS, Model, errors_and_scatter
from wordtide.analyses.predictors import CLEAR, ranked
from wordtide.stats.bends import bend_columns
from wordtide.stats.regression.cells import Grouping
from wordtide.stats.regression.fitting import fit_regression
from wordtide.stats.weight_errors import UNTESTED, ChiSquaredTest

MOST_CROSSED, MOST_PARTNERS = 5, 2
SURE = 0.0005  # so that ten such tests raise a false alarm in 0.5% of models


@dataclass(frozen=True)
class ModelTests:
    """Each by the name of what was left out."""

    predictors: dict[str, ChiSquaredTest]  # with every term and random slope that it is in
    terms: dict[str, ChiSquaredTest]  # those in no larger term, unless one is all that a predictor has
    groups: dict[str, ChiSquaredTest]
    slopes: dict[str, ChiSquaredTest]  # of a group
    bends: dict[str, ChiSquaredTest]  # not left out but added, to a numeric predictor that has no smooth
    cancelling: dict[tuple[str, str], ChiSquaredTest]  # likewise added: an unclear predictor with a partner


def model_tests(model: Model) -> ModelTests:
    """No test is made where either fit did not converge."""
    formula, groupings = model.formula, list(model.cells.groupings)
    holding: dict[str, list[Term]] = {}
    for term in formula.terms:
        for name in dict.fromkeys(model.data.predictors[own.text].name for own in term_columns(term)):
            holding.setdefault(name, []).append(term)
    largest = [
        term for term in formula.terms if term and not any(set(term) < set(own) for own in formula.terms)
    ]
    groups, slopes = {}, {}
    for at, (random, own) in enumerate(zip(formula.random, groupings, strict=True)):
        before, after = groupings[:at], groupings[at + 1 :]
        groups[random.name] = _without_random(model, before + after)
        if random.slopes:
            slopes[random.name] = _without_random(
                model, [*before, replace(own, slopes=own.slopes[:, :0]), *after]
            )
    predictors = {name: _without_terms(model, terms) for name, terms in holding.items()}
    return ModelTests(
        predictors,
        {
            term_name(term): _without_terms(model, [term])
            for term in largest
            if [term] not in holding.values()
        },
        groups,
        slopes,
        _bend_tests(model),
        _cancelling(model, predictors),
    )


def _bend_tests(model: Model) -> dict[str, ChiSquaredTest]:
    full, tests = model.fit, {}
    for key, predictor in model.data.predictors.items():
        factors = [factor for term in model.formula.terms_with(key) for factor in term]
        has_smooth = any(is_smooth(own) and key in [name.text for name in own.names()] for own in factors)
        if predictor.levels or has_smooth or not (factors and full.solution.converged):
            continue
        if not (columns := bend_columns(predictor.values, model.data.total)).size:
            continue
        tests[predictor.name] = _with_columns(model, columns)
    return tests


def _cancelling(model: Model, tests: dict[str, ChiSquaredTest]) -> dict[tuple[str, str], ChiSquaredTest]:
    """Opposite effects may cancel, so each unclear predictor is crossed with the leading ones."""
    alone = {
        model.data.predictors[key].name: terms[0]
        for key in model.data.predictors
        if len(terms := model.formula.terms_with(key)) == 1 and len(terms[0]) == 1
    }
    order = [name for name in ranked(tests) if name in alone]
    leading = [name for name in order if tests[name].p < CLEAR][:MOST_PARTNERS]
    found = {}
    for name, partner in product([name for name in order if tests[name].p >= CLEAR][:MOST_CROSSED], leading):
        crossed = alone[name] + alone[partner]
        wider = replace(model.design, terms=[*model.design.terms, crossed])
        width = sum(map(wider.width, wider.terms))
        if alone[name] == alone[partner] or width > min(MOST_COLUMNS, MOST_CELLS / len(model.data.total)):
            continue
        test = _with_columns(model, wider.matrix()[:, wider.places([crossed])])
        if test.p < SURE and test.gain > 0:
            found[name, partner] = test
    return found


def _with_columns(model: Model, columns: np.ndarray) -> ChiSquaredTest:
    full, cells = model.fit, replace(model.cells, design=np.hstack([model.cells.design, columns]))
    wider = fit_regression(cells, full.solution.nodes)
    chi2, df = (
        max(0.0, 2 * (wider.solution.loglik - full.solution.loglik)),
        wider.parameters - full.parameters,
    )
    errors, _ = errors_and_scatter(wider, cells, model.data)
    added = np.arange(len(full.free), len(wider.free))
    return errors.test(chi2, df, added) if df and wider.solution.converged else UNTESTED


def _without_terms(model: Model, dropped: list[Term]) -> ChiSquaredTest:
    design = model.design
    kept = [term for term in design.terms if term not in dropped]
    if () not in kept and any(all(map(design.levels, term)) for term in dropped):
        kept.insert(0, ())  # the levels stood in for an intercept
    groupings = [
        replace(
            own, slopes=model.cells.design[:, design.places([s for s in term.slopes if s not in dropped])]
        )
        for term, own in zip(model.formula.random, model.cells.groupings, strict=True)
    ]
    chi2, df = _loss(model, replace(design, terms=kept).matrix(), groupings)
    return model.errors.test(chi2, df, design.places(dropped)) if df else UNTESTED


def _without_random(model: Model, groupings: Sequence[Grouping]) -> ChiSquaredTest:
    """A variance cannot be negative, so chi-squared has one df less half of the time (Stram and Lee 1994)."""
    chi2, df = _loss(model, model.cells.design, groupings)
    if not df:
        return UNTESTED
    p = (chdtrc(df, chi2) + (chdtrc(df - 1, chi2) if df > 1 else 0)) / 2
    return ChiSquaredTest(chi2, df, float(p) if chi2 > 1e-6 else 1.0)


def _loss(model: Model, matrix: np.ndarray, groupings: Sequence[Grouping]) -> tuple[float, int]:
    full = model.fit
    if not full.solution.converged:
        return np.nan, 0
    reduced = fit_regression(replace(model.cells, design=matrix, groupings=groupings), full.solution.nodes)
    if not reduced.solution.converged:
        return np.nan, 0
    return max(
        0.0, 2 * (full.solution.loglik - reduced.solution.loglik)
    ), full.parameters - reduced.parameters
