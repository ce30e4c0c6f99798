"""A model's result tables, with their titles and notes."""

from itertools import combinations

import numpy as np
import pandas as pd
from scipy.special import stdtr, stdtrit

from wordtide.analyses.models.formula.design import INTERCEPT
from wordtide.analyses.models.model import Model
from wordtide.analyses.models.testing import ModelTests
from wordtide.analyses.predictors import ranked
from wordtide.phrasing import quoted, signed
from wordtide.section import ResultTable

COLUMNS = {
    "coefficients": ["term", "estimate", "se", "low", "high", "p", "statistic", "odds_ratio", "status"],
    "random": ["group", "term", "sd", "levels"],
    "models": ["model", "parameters", "loglik", "aic", "status", "bic", "tokens", "method"],
}
ALIASED = "cannot be told apart from other terms"
INFINITE, UNDETERMINED = "infinite: the forms are separated", "undetermined: the forms are separated"
STARS = (0.05, 0.01, 0.001)


def tables(name: str, model: Model, tests: ModelTests, coefficients: pd.DataFrame) -> list[ResultTable]:
    """All of them, in the order of the report."""
    data, summary, random = model.data, _models_table(name, model), _random_table(model)
    references = ", ".join(f"{own.name}={own.levels[0]}" for own in data.predictors.values() if own.levels)
    scale = f"Log odds of {quoted(data.forms[1])} against {quoted(data.forms[0])}"
    scale += f", relative to {references}." if references and () in model.formula.terms else "."
    if coefficients.term.str.contains(r"^s\(.*\)@").any():
        scale += " A smooth's rows give its rise from the first value to the one after @."
    journal = _journal_table(coefficients, random, summary.iloc[0])
    return [
        ResultTable(
            "journal", "The model", journal, f"{scale} * p < 0.05, ** p < 0.01, *** p < 0.001.", True
        ),
        ResultTable(
            "ranking",
            "Which predictors matter most",
            _ranking_table(tests),
            "aic_rise is what the fit loses without a predictor, and all its interactions and random slopes.",
            prominent=True,
        ),
        ResultTable(
            "coefficients", "Coefficients", coefficients, f"{scale} Low and high bound a 95% interval."
        ),
        ResultTable(
            "tests", "Likelihood-ratio tests", _tests_table(tests), "The chi2 figures are unadjusted."
        ),
        ResultTable("random", "Random effects", random, "Standard deviations, in log odds."),
        ResultTable("correlations", "Correlations of random effects", _correlations_table(model)),
        ResultTable("groups", "Each group's departure from the fixed effects", _groups_table(model)),
        ResultTable("models", "The fit", summary),
    ]


def empty_tables() -> list[ResultTable]:
    """The headers of a model that could not be fitted."""
    return [ResultTable(key, key.title(), pd.DataFrame(columns=own)) for key, own in COLUMNS.items()]


def coefficients_table(model: Model) -> pd.DataFrame:
    """A row for each column of the design, with Wald's test and interval."""
    fit, df = model.fit, model.errors.df
    # As in R, a redundant column is left out, and the others are given as they are without it.
    silent = (fit.unseen[:, ~fit.aliased[~fit.free]] != 0).any(axis=1)
    estimate = np.where(fit.aliased | silent, np.nan, fit.finite)
    estimate = np.where(fit.runaway == 0, estimate, np.copysign(np.inf, fit.runaway))
    margin = np.where(np.isfinite(estimate), model.errors.margins(np.eye(len(estimate))), np.nan)
    se = margin / stdtrit(df, 0.975)
    reasons = {
        ALIASED: fit.aliased,
        INFINITE: fit.runaway != 0,
        UNDETERMINED: silent,
        "unconverged": np.full(len(se), not fit.solution.converged),
        "no interval, as it rests on a single cluster": np.isnan(se),
    }
    with np.errstate(over="ignore"):
        odds = np.exp(estimate)
    columns = [
        [name for term in model.design.terms for name in model.design.names(term)],
        *(estimate, se, estimate - margin, estimate + margin),
        *(2 * stdtr(df, -np.abs(estimate / se)), estimate / se, odds),
        np.select(list(reasons.values()), list(reasons), "ok"),
    ]
    return pd.DataFrame(dict(zip(COLUMNS["coefficients"], columns, strict=True)))


def effect_names(model: Model, at: int) -> list[str]:
    """Of the random effects of the formula's grouping at this place."""
    slopes = [term for term in model.design.terms if term in model.formula.random[at].slopes]
    return [INTERCEPT, *(name for term in slopes for name in model.design.names(term))]


def _random_table(model: Model) -> pd.DataFrame:
    rows = [
        (model.data.groups[at].name, term, sd, len(model.data.groups[at].levels))
        for at, own in enumerate(model.fit.solution.random)
        for term, sd in zip(effect_names(model, at), own.sds, strict=True)
    ]
    return pd.DataFrame(rows, columns=COLUMNS["random"])


def _correlations_table(model: Model) -> pd.DataFrame:
    rows = [
        (model.data.groups[at].name, one, other, own.covariance[i, j] / (own.sds[i] * own.sds[j] or np.nan))
        for at, own in enumerate(model.fit.solution.random)
        for (i, one), (j, other) in combinations(enumerate(effect_names(model, at)), 2)
    ]
    return pd.DataFrame(rows, columns=["group", "term", "other", "correlation"])


def _groups_table(model: Model) -> pd.DataFrame:
    rows, data = [], model.data
    for at, own in enumerate(model.fit.solution.random):
        group = data.groups[at]
        second, total = (
            np.bincount(group.values, counts).astype(int) for counts in (data.second, data.total)
        )
        for term, effects in zip(effect_names(model, at), own.effects.T, strict=True):
            rows += [
                (group.name, term, *each) for each in zip(group.levels, effects, second, total, strict=True)
            ]
    return pd.DataFrame(rows, columns=["group", "term", "level", "effect", "count", "total"])


def _models_table(name: str, model: Model) -> pd.DataFrame:
    count, loglik, tokens = model.fit.parameters, model.loglik, round(model.data.total.sum())
    nodes = model.fit.solution.nodes
    method = (
        "exact" if not model.formula.random else "Laplace" if nodes == 1 else f"quadrature, {nodes} points"
    )
    row = [name, count, loglik, 2 * count - 2 * loglik, ", ".join(model.faults) or "ok"]
    return pd.DataFrame(
        [[*row, np.log(tokens) * count - 2 * loglik, tokens, method]], columns=COLUMNS["models"]
    )


def _ranking_table(tests: ModelTests) -> pd.DataFrame:
    own = [(name, tests.predictors[name]) for name in ranked(tests.predictors)]
    rows = [(rank, name, test.gain, test.chi2, test.df, test.p) for rank, (name, test) in enumerate(own, 1)]
    return pd.DataFrame(rows, columns=["rank", "predictor", "aic_rise", "chi2", "df", "p"])


def _tests_table(tests: ModelTests) -> pd.DataFrame:
    kinds = {
        "predictor": tests.predictors,
        "term": tests.terms,
        "group": tests.groups,
        "slopes": tests.slopes,
        "bend": tests.bends,
        "added": {":".join(pair): test for pair, test in tests.cancelling.items()},
    }
    rows = [
        (name, kind, test.chi2, test.df, test.p, "the data cannot test this" if np.isnan(test.p) else "ok")
        for kind, own in kinds.items()
        for name, test in own.items()
    ]
    return pd.DataFrame(rows, columns=["term", "kind", "chi2", "df", "p", "status"])


def _journal_table(coefficients: pd.DataFrame, random: pd.DataFrame, summary: pd.Series) -> pd.DataFrame:
    """Rounded text, to paste into a paper."""
    rows = []
    for row in coefficients.itertuples():
        if row.status != "ok":
            rows.append([row.term, _rounded(row.estimate), "", row.status])
            continue
        decimals = max(2, 1 - int(np.floor(np.log10(row.se))))  # two digits of the standard error
        estimate, se, low, high = (_rounded(x, decimals) for x in (row.estimate, row.se, row.low, row.high))
        p = "< 0.001" if row.p < 0.001 else f"{row.p:.3f}"
        stars = "*" * sum(row.p < level for level in STARS)
        rows.append([row.term, estimate, se, f"[{low}, {high}]", _rounded(row.statistic), p, stars])
    for row in random.itertuples():
        rows.append([f"SD of {row.term} by {row.group} ({row.levels:,} groups)", signed(row.sd)])
    rows += [["Tokens", f"{summary.tokens:,}"], ["Log-likelihood", _rounded(summary.loglik, 1)]]
    rows += [["AIC", _rounded(summary.aic, 1)], *[["Status", summary.status]] * (summary.status != "ok")]
    columns = ["Term", "Estimate", "SE", "95% CI", "Estimate / SE", "p", "Significance"]
    return pd.DataFrame([row + [""] * (len(columns) - len(row)) for row in rows], columns=columns)


def _rounded(value: float, decimals: int = 2) -> str:
    return "" if np.isnan(value) else f"{value:,.{decimals}f}".replace("-", "−").replace("inf", "∞")
