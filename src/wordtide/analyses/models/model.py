"""A formula fitted to its data."""

from dataclasses import dataclass

import numpy as np

from wordtide.analyses.models.data import ModelData
from wordtide.analyses.models.formula.design import FormulaCoding
from wordtide.analyses.models.formula.terms import Formula, is_smooth, term_columns
from wordtide.errors import UserError
from wordtide.stats.regression.cells import Cells, Grouping
from wordtide.stats.regression.dependence import regression_errors, scatter
from wordtide.stats.regression.fitting import Regression, fit_regression
from wordtide.stats.regression.mixed import quadrature_nodes
from wordtide.stats.weight_errors import ChiSquaredTest, WeightErrors

MOST_COLUMNS, MOST_CELLS = 200, 10_000_000  # a fit holds about ten copies of its matrix
MOST_SLOPES = 7  # which already make 36 variances and covariances
SMOOTH_DFS = (3, 4, 6, 8, 10)  # from a curve with two bends
# The deviance that a smooth's extra parameter must save, after allowing for dependence. At AIC's 2, curves would often
# grow by chance and spoil their test; at BIC's log n, they miss plain turns in large tables.
PRICE = 4


@dataclass(frozen=True)
class Model:
    """All that the tests, tables, findings and charts are made from."""

    formula: Formula
    data: ModelData
    design: FormulaCoding
    cells: Cells
    fit: Regression
    errors: WeightErrors
    scatter: ChiSquaredTest | None  # of rows of counts

    @property
    def loglik(self) -> float:
        """As R gives it."""
        return self.fit.solution.loglik + self.data.orders

    @property
    def faults(self) -> list[str]:
        """What is wrong with the fit, if anything."""
        solution = self.fit.solution
        found = {
            "unconverged": not solution.converged,
            "separated": self.fit.runaway.any(),
            "singular": solution.converged and any(own.singular for own in solution.random),
        }
        return [fault for fault, applies in found.items() if applies]


def fit_formula(formula: Formula, data: ModelData, approximation: str = "auto") -> Model:
    """Smooths that give no degrees of freedom get those that fit best for their `PRICE`."""
    open_smooths = [own for term in formula.terms for own in term if is_smooth(own) and len(own.parts) == 1]
    if not open_smooths:
        return _fit(formula, data, 0, approximation)
    # A third of the distinct values, and half of the clusters, are left to measure scatter by.
    sizes = [
        len(np.unique(data.predictors[name.text].values)) for own in open_smooths for name in own.names()
    ]
    room = min(max(sizes) * 2 / 3, np.inf if data.clusters is None else (data.clusters.max() + 1) / 2)
    dfs = [df for df in SMOOTH_DFS if df <= room and not _excess(_design(formula, data, df))] or [2]
    models = [_fit(formula, data, df, approximation) for df in dfs]
    sound = [model for model in models if not {"unconverged", "separated"} & set(model.faults)] or models[:1]
    smooth_terms = [term for term in formula.terms if any(map(is_smooth, term))]
    effect = sound[-1].errors.test(0, 1, sound[-1].design.places(smooth_terms)).effect
    return min(sound, key=lambda model: PRICE * model.fit.parameters - 2 * model.loglik / effect)


def _design(formula: Formula, data: ModelData, smooth_df: int) -> FormulaCoding:
    return FormulaCoding(formula.terms, data.predictors, data.total, smooth_df)


def _excess(design: FormulaCoding) -> str:
    """Why a design is too large to fit, if it is."""
    columns, rows = sum(map(design.width, design.terms)), len(design.tokens)
    if columns <= MOST_COLUMNS and columns * rows <= MOST_CELLS:
        return ""
    names = term_columns(max(design.terms, key=design.width))
    widest = max(
        (design.predictors[name.text] for name in names), key=lambda own: len(own.levels), default=None
    )
    advice = "Leave out some terms."
    if widest and len(widest.levels) > 20:
        advice = (
            f"'{widest.name}' has {len(widest.levels):,} values: `recode` some, or write (1 | {widest.name})."
        )
    return (
        f"The formula gives {columns:,} coefficients for {rows:,} distinct rows. The limits are {MOST_COLUMNS} "
        f"coefficients, and {MOST_CELLS:,} for the product. {advice}"
    )


def _fit(formula: Formula, data: ModelData, smooth_df: int, approximation: str) -> Model:
    design = _design(formula, data, smooth_df)
    if excess := _excess(design):
        raise UserError(excess)
    matrix, groupings = design.matrix(), []
    for term, group in zip(formula.random, data.groups, strict=True):
        if len(slopes := design.places(term.slopes)) > MOST_SLOPES:
            raise UserError(f"'{term.name}' has {len(slopes)} random slopes. The limit is {MOST_SLOPES}.")
        groupings.append(Grouping(group.values, len(group.levels), matrix[:, slopes]))
    cells = Cells(matrix, data.second, data.total, groupings)
    nodes = {"auto": None, "laplace": 1, "quadrature": quadrature_nodes(cells)}[approximation]
    if approximation == "quadrature" and nodes == 1:
        raise UserError(
            "Quadrature needs one grouping, with at most two random slopes. Leave out `approximation`."
        )
    fit = fit_regression(cells, nodes)
    return Model(formula, data, design, cells, fit, *errors_and_scatter(fit, cells, data))


def errors_and_scatter(
    fit: Regression, cells: Cells, data: ModelData
) -> tuple[WeightErrors, ChiSquaredTest | None]:
    """The errors allow for the data's clusters, or for any scatter of its rows of counts."""
    rows, shares, clusters = cells.only(fit.varying), fit.solution.shares, data.clusters
    if not (fit.solution.converged and fit.free.any()):
        unknown = np.zeros((len(fit.free), len(fit.free)))
        return WeightErrors(unknown, unknown, fit.free, np.inf), None
    misfit = scatter(rows, shares, int(fit.free.sum())) if data.of_counts else None
    errors = regression_errors(fit, rows, shares, None if clusters is None else clusters[fit.varying], misfit)
    return errors, misfit
