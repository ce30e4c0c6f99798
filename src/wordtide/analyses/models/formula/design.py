"""From a formula's terms to columns of numbers, for the data or for new values."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from functools import reduce
from itertools import product

import numpy as np
from scipy.interpolate import CubicSpline

from wordtide.analyses.models.formula.syntax import FormulaError, Node
from wordtide.analyses.models.formula.terms import Term, is_smooth
from wordtide.corpus.choices.tokens import Predictor

INTERCEPT = "(Intercept)"
OPERATIONS: dict[str, Callable[..., np.ndarray]] = {
    **{"+": np.add, "-": np.subtract, "*": np.multiply, "/": np.divide, "^": np.power, "I": np.positive},
    **{"log": np.log, "log2": np.log2, "log10": np.log10, "log1p": np.log1p},
    **{"sqrt": np.sqrt, "exp": np.exp, "abs": np.abs},
}
Values = Mapping[str, np.ndarray]  # of each predictor, by its name in the formula


@dataclass(frozen=True)
class FormulaCoding:
    """Treatment coding, against each column's first level. Means and knots are those of the data."""

    terms: list[Term]
    predictors: dict[str, Predictor]
    tokens: np.ndarray  # in each row of the data
    smooth_df: int  # for a smooth that gives none
    _splines: dict[Node, CubicSpline] = field(default_factory=dict, init=False)

    @property
    def values(self) -> Values:
        """The data's own."""
        return {name: predictor.values for name, predictor in self.predictors.items()}

    def names(self, term: Term) -> list[str]:
        """Of a term's columns."""
        parts = [self._names(factor)[self._first(factor, term) :] for factor in term]
        return [":".join(own) or INTERCEPT for own in product(*parts)]

    def width(self, term: Term) -> int:
        """How many columns a term has."""
        return int(
            np.prod([len(self._names(factor)) - self._first(factor, term) for factor in term], dtype=float)
        )

    def places(self, terms: list[Term] | tuple[Term, ...]) -> np.ndarray:
        """Where these terms' columns are in the matrix."""
        return np.flatnonzero([term in terms for term in self.terms for _ in range(self.width(term))])

    def matrix(self, values: Values | None = None) -> np.ndarray:
        """A row for each of the `values`, or of the data."""
        ones = np.ones((len(next(iter(values.values())) if values else self.tokens), 1))
        blocks = [
            reduce(_products, (self._columns(factor, term, values or self.values) for factor in term), ones)
            for term in self.terms
        ]
        return np.hstack([ones[:, :0], *blocks])

    def levels(self, factor: Node) -> list[str]:
        """None unless the factor is a categorical column."""
        return self.predictors[factor.text].levels if factor.kind == "name" else []

    def _first(self, factor: Node, term: Term) -> int:
        """1 if the first level is the reference. As in R, it is where the term without this factor is there too."""
        rest, earlier = set(term) - {factor}, self.terms[: self.terms.index(term)]
        spanned = any(rest <= set(other) and (rest or all(map(self.levels, other))) for other in earlier)
        return int(bool(self.levels(factor)) and spanned)

    def _names(self, factor: Node) -> list[str]:
        if is_smooth(factor):
            return [f"s({factor.parts[0]})@{knot:.8g}" for knot in self._spline(factor).x[1:]]
        name = self.predictors[factor.text].name if factor.kind == "name" else str(factor)
        return [f"{name}={level}" for level in self.levels(factor)] or [name]

    def _columns(self, factor: Node, term: Term, values: Values) -> np.ndarray:
        if levels := self.levels(factor):
            return 1.0 * (values[factor.text][:, None] == np.arange(self._first(factor, term), len(levels)))
        if is_smooth(factor):
            return self._spline(factor)(self._numbers(factor.parts[0], values))
        return self._numbers(factor, values)[:, None]

    def _spline(self, smooth: Node) -> CubicSpline:
        """Natural, with knots at even quantiles of the distinct values.

        Each column is 1 at one knot and 0 at the others, so its weight is the rise from the first knot to that one.
        """
        if smooth not in self._splines:
            inner, *given = smooth.parts
            distinct = np.unique(self._numbers(inner, self.values))
            df = int(given[0].text) if given else max(1, min(self.smooth_df, len(distinct) - 1))
            if df >= len(distinct):
                raise FormulaError(
                    smooth.at, f"This curve needs over {df} distinct values, and has {len(distinct)}."
                )
            knots = distinct[np.linspace(0, len(distinct) - 1, df + 1).round().astype(int)]
            self._splines[smooth] = CubicSpline(knots, np.eye(df + 1)[:, 1:], bc_type="natural")
        return self._splines[smooth]

    def _numbers(self, node: Node, values: Values) -> np.ndarray:
        if node.kind == "number":
            return np.array(float(node.text))
        if node.kind == "name":
            if levels := self.levels(node):
                raise FormulaError(
                    node.at, f"This needs numbers, but the column has labels such as '{levels[0]}'."
                )
            return values[node.text]
        parts = [self._numbers(part, values) for part in node.parts]
        with np.errstate(all="ignore"):
            if node.text in ("scale", "center"):
                own, tokens = self._numbers(node.parts[0], self.values) + 0 * self.tokens, self.tokens
                mean = np.average(own, weights=tokens)
                sd = np.sqrt(tokens @ (own - mean) ** 2 / (tokens.sum() - 1))
                found = (parts[0] - mean) / (sd if node.text == "scale" else 1)
            else:
                found = (
                    -parts[0] if node.is_operator("-") and len(parts) == 1 else OPERATIONS[node.text](*parts)
                )
        faults = np.flatnonzero(~(np.abs(found) < 1e50))
        if len(faults) and all(
            values[name.text] is self.predictors[name.text].values for name in node.names()
        ):
            where = "".join(f" where {name} is {values[name.text][faults[0]]:g}" for name in node.names()[:1])
            raise FormulaError(node.at, f"This has no finite value{where}.")
        return found


def _products(left: np.ndarray, right: np.ndarray) -> np.ndarray:
    return (left[:, :, None] * right[:, None, :]).reshape(len(left), -1)
