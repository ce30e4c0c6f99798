"""What a formula asks for: its fixed terms, and its groups with their random slopes, as in R and lme4."""

from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass

from wordtide.analyses.models.formula.syntax import OWN_BRACKETS, FormulaError, Node, read_tree
from wordtide.errors import suggest

MOST_TERMS, MOST_DF = 200, 30
ARITHMETIC = ("I", "log", "log2", "log10", "log1p", "sqrt", "exp", "abs", "scale", "center")
SMOOTHS, FACTORS = ("s", "ns", "cr"), ("factor", "as.factor", "C")
TRANSLATIONS = dict.fromkeys(("bs", "poly", "rcs", "te"), "For a curve, write s(x), or s(x, df = 4).")

# The product of its factors, each a column's name, arithmetic on columns, or a call of `s`. () is the intercept.
Term = tuple[Node, ...]


@dataclass(frozen=True)
class RandomTerm:
    """An intercept, and these slopes, for each combination of the values in `columns`."""

    columns: Term
    slopes: tuple[Term, ...]

    @property
    def name(self) -> str:
        """As lme4 would give it."""
        return term_name(self.columns)


@dataclass(frozen=True)
class Formula:
    """`terms` come in R's order: the intercept, main effects, then interactions."""

    text: str
    outcome: Node | None
    terms: list[Term]
    random: list[RandomTerm]
    categorical: list[str]  # the columns in `factor`

    @property
    def predictors(self) -> list[Node]:
        """The columns in the fixed terms, each once."""
        return list(dict.fromkeys(name for term in self.terms for name in term_columns(term)))

    @property
    def groups(self) -> list[Node]:
        """The columns that group the tokens, each once."""
        return list(dict.fromkeys(column for own in self.random for column in own.columns))

    def terms_with(self, column: str) -> list[Term]:
        """The fixed terms that read a column."""
        return [term for term in self.terms if column in map(str, term_columns(term))]

    def partners(self, column: str) -> list[str]:
        """The other columns in those terms."""
        names = (name.text for term in self.terms_with(column) for name in term_columns(term))
        return [name for name in dict.fromkeys(names) if name != column]


def term_name(term: Term) -> str:
    """Such as "s(year):genre"."""
    return ":".join(map(str, term))


def term_columns(term: Term) -> list[Node]:
    """The columns that it reads."""
    return [name for factor in term for name in factor.names()]


def is_smooth(factor: Node) -> bool:
    """Its parts are then what it is a curve in, and any degrees of freedom."""
    return factor.kind == "call" and factor.text == "s"


@contextmanager
def marked_in(formula: str) -> Iterator[None]:
    """Shows any FormulaError under the formula's text."""
    try:
        yield
    except FormulaError as error:
        raise error.marked(formula) from None


def parse(text: str) -> Formula:
    """Raises UserError, with the place marked, unless the formula is sound. It needs no data."""
    with marked_in(text):
        tree, outcome = read_tree(text), None
        if tree.is_operator("~"):
            outcome, tree = tree.parts
        reader = _Terms()
        terms = sorted(reader.sum(tree, top=True), key=len)
        random = [_settled(own, terms) for own in reader.random]
        for at, own in enumerate(random):
            if any(set(own.columns) == set(earlier.columns) for earlier in random[:at]):
                raise FormulaError(
                    own.columns[-1].at, "Give a group its effects in one bracket: (1 + x | g)."
                )
        if not (any(terms) or random):
            raise FormulaError(0, "The formula needs a predictor.")
        return Formula(text, outcome, terms, random, reader.categorical)


def _settled(random: RandomTerm, terms: list[Term]) -> RandomTerm:
    """With its slopes spelt as among the fixed terms."""
    fixed = {frozenset(term): term for term in terms}
    if () not in terms:
        raise FormulaError(random.columns[0].at, "With random effects, the model must keep its intercept.")
    for slope in random.slopes:
        if frozenset(slope) not in fixed:
            raise FormulaError(
                slope[0].at,
                f"A random slope varies around a fixed one. Add {term_name(slope)} outside the bracket.",
            )
    return RandomTerm(random.columns, tuple(fixed[frozenset(slope)] for slope in random.slopes))


def _distinct(terms: Iterable[Term], at: int) -> list[Term]:
    found: dict[frozenset[Node], Term] = {}
    for term in terms:
        found.setdefault(frozenset(term), tuple(dict.fromkeys(term)))
        if len(found) > MOST_TERMS:
            raise FormulaError(at, f"This gives over {MOST_TERMS} terms, which is the limit.")
    return list(found.values())


def _crossed(left: list[Term], right: list[Term], at: int) -> list[Term]:
    return _distinct([*left, *right, *(one + other for one in left for other in right)], at)


class _Terms:
    """Expands a tree, and gathers its random terms and factors on the way."""

    def __init__(self) -> None:
        self.random: list[RandomTerm] = []
        self.categorical: list[str] = []

    def sum(self, node: Node, top: bool = False) -> list[Term]:
        """A whole side of a formula, which starts with an intercept."""
        terms: list[Term] = [()]
        for part, adds in _summands(node):
            if part.is_operator("|", "||") and top and adds:
                self.add_random(part)
                continue
            own = [()] if part.kind == "number" and part.text in ("0", "1") else self.terms(part)
            if adds != (part == Node("number", "0")):
                terms = _distinct([*terms, *own], part.at)
            else:
                terms = [term for term in terms if set(term) not in map(set, own)]
        return terms

    def add_random(self, bar: Node) -> None:
        effects, groups = self.sum(bar.parts[0]), bar.parts[1]
        if () not in effects or (bar.text == "||" and len(effects) > 1):
            raise FormulaError(bar.at, "Random slopes are fitted with their correlations. Write (1 + x | g).")
        _check_groups(groups)
        slopes = tuple(sorted(filter(None, effects), key=len))
        self.random += [RandomTerm(columns, slopes) for columns in self.terms(groups)]

    def terms(self, node: Node) -> list[Term]:
        if node.kind == "name":
            return [(node,)]
        if node.kind == "call":
            return self.call(node)
        if node.kind == "number":
            raise FormulaError(
                node.at, "A number is no predictor. Arithmetic goes in I( ), as in I(year - 1600)."
            )
        if node.is_operator("|", "||"):
            raise FormulaError(node.at, OWN_BRACKETS)
        if node.is_operator("~", "=") or len(node.parts) == 1:
            raise FormulaError(node.at, f"This {node.text} is out of place.")
        left = self.terms(node.parts[0])
        if node.text == "^":
            if len(left) == 1:
                raise FormulaError(node.at, "For a power, write I(x^2).")
            terms = left
            for _ in range(min(_whole(node.parts[1]), len(left)) - 1):
                terms = _crossed(terms, left, node.at)
            return terms
        right = self.terms(node.parts[1])
        if node.text == "-":
            return [term for term in left if set(term) not in map(set, right)]
        if node.text == "*":
            return _crossed(left, right, node.at)
        if node.text == ":":
            return _distinct((one + other for one in left for other in right), node.at)
        outer = sum(left, ()) if node.text == "/" else ()
        return _distinct([*left, *(outer + term for term in right)], node.at)

    def call(self, node: Node) -> list[Term]:
        if node.text in FACTORS:
            if len(node.parts) > 1 or node.parts[0].kind != "name":
                raise FormulaError(node.parts[-1].at, f"{node.text}( ) takes one column's name.")
            self.categorical.append(node.parts[0].text)
            return [node.parts]
        inner = node.parts[0] if node.text in SMOOTHS else node
        _check_arithmetic(inner)
        if not inner.names():
            raise FormulaError(node.at, "This names no column.")
        if inner is node:
            return [(node,)]
        size, by = [], []
        for part in node.parts[1:]:
            key, value = (str(part.parts[0]), part.parts[1]) if part.is_operator("=") else ("df", part)
            if key == "by":
                by = self.terms(value)
            elif key in ("df", "k"):  # mgcv's k counts the intercept
                size = [Node("number", str(max(1, _whole(value) - (key == "k"))))]
            else:
                raise FormulaError(part.parts[0].at, "A smooth takes df, k and by, as in s(year, df = 4).")
        return _crossed([(Node("call", "s", (inner, *size), node.at),)], by, node.at)


def _summands(node: Node, adds: bool = True) -> list[tuple[Node, bool]]:
    """The parts of a sum, and whether each is added or taken away."""
    if node.is_operator("+"):
        return _summands(node.parts[0], adds) + _summands(node.parts[1], adds)
    if node.is_operator("-"):
        return [
            *(each for part in node.parts[:-1] for each in _summands(part, adds)),
            (node.parts[-1], not adds),
        ]
    return [(node, adds)]


def _whole(node: Node) -> int:
    if node.kind != "number" or not node.text.isdecimal() or not 1 <= float(node.text) <= MOST_DF:
        raise FormulaError(node.at, f"This must be a whole number from 1 to {MOST_DF}.")
    return int(float(node.text))


def _check_groups(node: Node) -> None:
    if not (node.kind == "name" or node.is_operator(":", "/")):
        raise FormulaError(
            node.at, "A | is followed by one column, a:b or a/b. Each group has a bracket of its own."
        )
    for part in node.parts:
        _check_groups(part)


def _check_arithmetic(node: Node) -> None:
    if node.kind == "call" and node.text not in ARITHMETIC:
        if node.text in (*SMOOTHS, *FACTORS):
            raise FormulaError(node.at, f"{node.text}( ) cannot stand inside another function.")
        hint = TRANSLATIONS.get(node.text) or suggest(node.text, ["s", "factor", *ARITHMETIC])
        raise FormulaError(node.at, f"There is no function '{node.text}'. {hint}")
    if node.kind == "call" and len(node.parts) > 1:
        raise FormulaError(node.parts[1].at, f"{node.text}( ) takes one value.")
    if node.kind == "operator" and node.text not in ("+", "-", "*", "/", "^"):
        raise FormulaError(node.at, f"Arithmetic has no use for {node.text}.")
    for part in node.parts:
        _check_arithmetic(part)
