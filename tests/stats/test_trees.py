import numpy as np
import pytest

from wordtide.stats.curves.counts import FormCounts
from wordtide.stats.curves.nesting import all_trees, fit_trees, splits


@pytest.mark.parametrize("forms, trees", [(2, 1), (3, 3), (4, 15), (5, 105)])
def test_every_tree_is_listed_once(forms, trees):
    found = [frozenset(splits(tree)) for tree in all_trees(tuple(range(forms)))]
    assert len(found) == len(set(found)) == trees


def test_with_two_dates_every_tree_has_the_likelihood_of_the_observed_shares():
    counts, period = np.array([[9, 4, 2, 1], [3, 5, 8, 6]]), np.arange(2)
    fits = fit_trees(
        FormCounts(period * 1.0, period, 0 * period, 0 * period, (), counts), list(all_trees((0, 1, 2, 3)))
    )
    saturated = (counts * np.log(counts / counts.sum(axis=1, keepdims=True))).sum()
    assert [sum(fit.loglik for fit in tree) for tree in fits] == pytest.approx([saturated] * 15)
