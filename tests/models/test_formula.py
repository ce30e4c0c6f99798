"""Formulas against patsy's reading of them, and their faults."""

import numpy as np
import patsy
import pytest
import statsmodels.api as sm
from hypothesis import given, settings
from hypothesis import strategies as st

import wordtide
from wordtide.analyses.models.formula.terms import parse, term_name

TERMS = st.recursive(
    st.sampled_from("abcd"),
    lambda inner: (
        st.builds("({} {} {})".format, inner, st.sampled_from("+*:/"), inner)
        | st.builds("{} {} {}".format, inner, st.sampled_from("+*:"), inner)
    ),
    max_leaves=6,
)


@settings(max_examples=100, derandomize=True, deadline=None)
@given(TERMS)
def test_terms_expand_as_in_patsy(text):
    theirs = {
        frozenset(f.name() for f in term.factors) for term in patsy.ModelDesc.from_formula(text).rhs_termlist
    }
    assert {frozenset(map(str, term)) for term in parse(text).terms} == theirs


@settings(max_examples=300, derandomize=True, deadline=None)
@given(
    st.lists(
        st.sampled_from([*"()+-*/:^|~=,` 012ab", "s(", "I(", "factor(", "df", "||", "(1|a)"]), max_size=12
    )
)
def test_any_text_is_a_formula_or_has_its_fault_marked(signs):
    try:
        formula = parse("".join(signs))
    except wordtide.UserError as error:
        assert str(error).endswith("^")
    else:
        assert formula.predictors or formula.random


@pytest.mark.parametrize(
    ("ours", "theirs"),
    [
        ("y ~ Genre × Year − 1", "0 + genre * year"),
        ("(genre + noise + length)^2 - genre:noise", "(genre + noise) * length"),
        ("genre / length + genre:noise", "genre / length + genre:noise"),
        ("log(length) + I(-length^2 / 2) + scale(year)", "np.log(length) + I(length**2) + year"),
        ("factor(length) + `noise`", "C(length) + noise"),
        ("s(year, df = 3, by = noise)", "cr(year, knots=[1633, 1666], constraints='center') * noise"),
    ],
)
def test_designs_span_what_patsy_s_do(tokens, ours, theirs):
    expected = sm.Logit(tokens.y, patsy.dmatrix(theirs, tokens, patsy.EvalEnvironment([{"np": np}]))).fit(
        disp=0
    )
    fit = wordtide.fit_model(tokens, ours, outcome="y").table("models").iloc[0]
    assert (fit.parameters, fit.loglik) == (len(expected.params), pytest.approx(expected.llf))


def test_groups_nest_and_cross():
    random = parse("x + (x | a / b) + (1 | c)").random
    assert [(own.name, list(map(term_name, own.slopes))) for own in random] == [
        ("a", ["x"]),
        ("a:b", ["x"]),
        ("c", []),
    ]


@pytest.mark.parametrize(
    ("before", "after", "fault"),
    [
        ("year + ", "(1 | writer", "never closed"),
        ("year + ", "* genre", "name is missing"),
        ("year ", "genre", "backquotes"),
        ("year", ")", "closes nothing"),
        ("year + 1 ", "| writer", "brackets of its own"),
        ("year + (1 + ", "length | writer)", "Add length outside"),
        ("year + (year ", "|| writer)", r"Write \(1 \+ x \| g\)"),
        ("year + ", "gerne", "Did you mean 'genre'"),
        ("year + (1 | ", "writter)", "Did you mean 'writer'"),
        ("year + ", "y", "holds the forms"),
        ("log(", "genre)", "needs numbers"),
        ("", "log(length - 1)", "no finite value where length is 1"),
        ("", "s(length, 9)", "needs over 9 distinct values"),
        ("", "bs(year, 4)", r"write s\(x\)"),
        ("", "print(year)", "no function 'print'"),
        ("I(open(", "'made', 'w'))", "no use for '"),
        ("a*b*c*d*e*f*g", "*h", "over 200 terms"),
    ],
)
def test_a_fault_is_marked_in_its_place(tokens, before, after, fault):
    with pytest.raises(wordtide.UserError, match=fault) as raised:
        wordtide.fit_model(tokens[:100], before + after, outcome="y")
    formula, mark = str(raised.value).splitlines()[-2:]
    assert formula[mark.index("^") :] == after


def test_the_deepest_formula_is_read_and_a_deeper_one_refused():
    assert parse("I(" + "-" * 290 + "x)").predictors and parse("(" * 149 + "x" + ")" * 149).predictors
    with pytest.raises(wordtide.UserError, match="may have 300"):
        parse("(" * 5000 + "x")
