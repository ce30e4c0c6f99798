"""A regression's errors, allowing for what ties its tokens together beyond any random effects."""

import numpy as np
from scipy.special import chdtrc, xlogy

from wordtide.stats.newton import inverse_root
from wordtide.stats.regression.cells import Cells
from wordtide.stats.regression.fitting import Regression
from wordtide.stats.weight_errors import MOST_GROUPS, ChiSquaredTest, WeightErrors, jackknifed

MISFIT = 0.01  # below this p, counts scatter more than chance allows


def scatter(rows: Cells, shares: np.ndarray, parameters: int) -> ChiSquaredTest:
    """Whether rows of counts vary around their fitted `shares` by chance alone.

    Pearson's statistic and the deviance each run high on some sparse tables, so the lesser is taken.
    """
    seen = np.stack([rows.second, rows.total - rows.second])
    expected = (rows.total * np.stack([shares, 1 - shares])).clip(1e-12)
    chi2 = float(min(((seen - expected) ** 2 / expected).sum(), 2 * xlogy(seen, seen / expected).sum()))
    df = len(shares) - parameters
    return ChiSquaredTest(chi2, df, float(chdtrc(df, chi2)) if df > 0 else np.nan)


def regression_errors(
    fit: Regression,
    rows: Cells,
    shares: np.ndarray,
    clusters: np.ndarray | None,
    misfit: ChiSquaredTest | None,
) -> WeightErrors:
    """From the varying `rows` with their fitted `shares`, and their numbered clusters or else their scatter.

    Given the random effects, a jackknife or the scatter shows how much more the weights vary than they would
    for independent tokens. That excess is added to the model's own covariance.
    """
    design, variances = rows.design[:, fit.free], rows.total * shares * (1 - shares)
    root = inverse_root((design.T * variances) @ design)
    own = WeightErrors(root @ root.T, root @ root.T, np.zeros(len(root), bool), np.inf)
    if clusters is not None:
        count = min(MOST_GROUPS, clusters.max() + 1)
        group, residuals = clusters * count // (clusters.max() + 1), rows.second - rows.total * shares
        members = [group == at for at in range(count)]
        scores = np.array([residuals[at] @ design[at] for at in members])
        informations = np.array([(design[at].T * variances[at]) @ design[at] for at in members])
        own = jackknifed(fit.solution.weights, root, scores, informations)
    elif misfit and misfit.p < MISFIT:
        own = WeightErrors(own.plain, own.plain * misfit.chi2 / misfit.df, own.unknown, misfit.df)
    placed = np.eye(len(fit.free))[:, fit.free]
    plain, excess = (
        placed @ part @ placed.T for part in (fit.solution.covariance, own.clustered - own.plain)
    )
    return WeightErrors(plain, plain + excess, placed @ own.unknown > 0, own.df)
