import pytest
from pydantic import ValidationError

from wordtide.analyses.variants.settings import VariantSettings

TABLE = {"table": "t.csv", "time": "year", "counts": ["a", "b"]}
CORPUS = {"forms": ["a", "b", "c"]}


@pytest.mark.parametrize(
    "given, message",
    [
        ({}, "two or more competing `forms`, or a `table`"),
        ({"forms": "upon, on"}, "list the forms, as in"),
        ({"forms": {"a": {"b": "c"}, "d": "e"}}, "list the forms, as in"),
        ({"forms": ["a", "a"]}, "names 'a' twice"),
        ({"forms": {"a": "x", "b": []}}, "'b' has an empty query"),
        ({"forms": {"a": "x", "b": ["y", "x"]}}, "under both 'a' and 'b'"),
        ({"forms": {"a": "x", "b": "y"}, "items": "verbs.csv"}, "just lists its columns"),
        (CORPUS | {"time": "year"}, "there is no `table`"),
        (CORPUS | {"context": "genre", "contexts": {"x": "i _"}}, "not both"),
        (CORPUS | {"contexts": {"all": "i _"}}, "'all' is the whole set"),
        (CORPUS | {"tree": ["a", "b", "c"]}, "two sides"),
        (CORPUS | {"tree": ["a", "b"]}, "leaves out the form 'c'"),
        (CORPUS | {"tree": ["a", ["b", "cc"]]}, "Did you mean 'c'"),
        (CORPUS | {"tree": ["a", ["b", ["c", "a"]]]}, "names 'a' twice"),
        (TABLE | {"counts": []}, "either `counts`"),
        (TABLE | {"outcome": "form"}, "not both"),
        (TABLE | {"counts": "a"}, "two or more forms"),
        (TABLE | {"time": []}, "needs `time`"),
        (TABLE | {"time": ["x", "y", "z"]}, "one column, or two"),
        (TABLE | {"time": "a"}, "cannot both hold the forms"),
        (TABLE | {"forms": ["x", "y", "z"]}, "3 `forms` for 2 columns"),
        (TABLE | {"forms": {"a": "x", "b": "y"}}, "a list of names"),
        (TABLE | {"contexts": {"x": "i _"}}, "column under `context`"),
        (TABLE | {"exclude": "a _"}, "Use `where`"),
        (TABLE | {"counts": [], "outcome": "form", "tree": ["a", "b"]}, "needs `forms`"),
    ],
)
def test_a_contradictory_or_incomplete_set_is_named(given, message):
    with pytest.raises(ValidationError) as raised:
        VariantSettings(**given)
    (error,) = raised.value.errors()
    assert message in error["msg"]


def test_a_side_of_a_tree_may_be_bracketed_alone():
    assert VariantSettings(**CORPUS, tree=[["a"], ["b", "c"]]).tree == ["a", ["b", "c"]]
