import numpy as np
import pytest
from scipy import stats

from wordtide.stats.curves.counts import FormCounts
from wordtide.stats.curves.increments import increment_test, increment_tests


def test_the_test_is_a_t_test_of_rescaled_steps():
    steps = [
        0.1 / np.sqrt(2 * 0.2 * 0.8 * 1),
        0.2 / np.sqrt(2 * 0.3 * 0.7 * 2),
        -0.1 / np.sqrt(2 * 0.5 * 0.5 * 4),
    ]
    found = increment_test(np.array([0, 1, 3, 7]), np.array([0.2, 0.3, 0.5, 0.4]))
    assert (found.t, found.p) == pytest.approx(tuple(stats.ttest_1samp(steps, 0)))


@pytest.mark.parametrize("selection, least, most", [(0, 0.02, 0.08), (0.03, 0.9, 1)])
def test_wright_fisher_drift_passes_and_selection_does_not(selection, least, most):
    rng, paths = np.random.default_rng(0), [np.full(400, 0.3)]
    for _ in range(80):
        share = paths[-1]
        paths.append(rng.binomial(2000, share * (1 + selection) / (1 + selection * share)) / 2000)
    rejected = [increment_test(np.arange(0, 81, 10), path[::10]).p < 0.05 for path in np.transpose(paths)]
    assert least <= np.mean(rejected) <= most


def test_the_usual_binning_comes_first_and_counts_of_zero_are_clipped():
    period, new = np.arange(40), np.clip(np.arange(40) - 10, 0, 20)
    tests = increment_tests(
        FormCounts(period * 1.0, period, 0 * period, 0 * period, (), np.column_stack([20 - new, new]))
    )
    assert [test.bins for test in tests] == [7, 4, 5, 6, *range(8, 15)]
    assert all(0 < test.p < 1 for test in tests)
