"""Times OLS, 9,999 permutations and the logistic fit for a whole vocabulary, beside the library calls.

The libraries are timed on a sample of the words, and
their answers are compared with wordtide's. Both sides start from counts by period and use one core.
"""

import time
from pathlib import Path

import numpy as np
import statsmodels.api as sm
from scipy import sparse, stats
from threadpoolctl import threadpool_limits

from wordtide import layout
from wordtide.corpus.counts.store import Counts
from wordtide.stats.scan.design import Design
from wordtide.stats.scan.slopes.logistic import fit_lines
from wordtide.stats.scan.textbook.ols import ols
from wordtide.stats.scan.textbook.permutation import permutation_p

MIN_COUNT, PERMUTATIONS, BLOCK = 20, 9999, 500


def with_wordtide(counts, design):
    slopes = []
    for block in np.array_split(counts, len(counts) // BLOCK + 1):
        lines = fit_lines(block, design.tokens[None], design.grids)
        logistic = np.where(lines.separated, np.nan, lines.slope / design.span)
        slopes.append([ols(block / design.tokens, design.years)["ols_slope"], logistic])
    p = permutation_p(sparse.csr_array(counts / design.tokens), design.years, PERMUTATIONS, seed=0)
    return np.vstack([np.hstack(slopes), p]).T


def with_libraries(counts, design):
    probabilities, offsets = counts / design.tokens, design.years - design.years.mean()
    permuted = stats.permutation_test(
        (probabilities,),
        lambda values, axis: np.abs(values @ offsets),
        permutation_type="pairings",
        vectorized=True,
        n_resamples=PERMUTATIONS,
        alternative="greater",
        rng=0,
    )
    cells = np.column_stack([counts, design.tokens - counts])
    logistic = sm.GLM(cells, sm.add_constant(offsets), sm.families.Binomial()).fit()
    return stats.linregress(design.years, probabilities).slope, logistic.params[1], permuted.pvalue


@threadpool_limits.wrap(1)
def seconds(output, sample=100):
    """What the whole vocabulary takes wordtide, and would take the libraries."""
    study = Counts(Path(output) / layout.COUNTS)
    design = Design.of(study.documents)
    counts = study.by_period()[:, study.totals >= MIN_COUNT].T.toarray().astype(float)
    start = time.process_time()
    ours = with_wordtide(counts, design)
    our_time = (time.process_time() - start) / len(counts)
    words = np.random.default_rng(0).permutation(np.flatnonzero(~np.isnan(ours[:, 1])))[:sample]
    start = time.process_time()
    theirs = np.array([with_libraries(counts[word], design) for word in words])
    their_time = (time.process_time() - start) / len(words)
    np.testing.assert_allclose(ours[words, :2], theirs[:, :2], rtol=1e-6)
    np.testing.assert_allclose(ours[words, 2], theirs[:, 2], atol=0.03)
    return our_time * len(counts), their_time * len(counts)
