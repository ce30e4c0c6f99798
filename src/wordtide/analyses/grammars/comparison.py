"""How the theories compare, in words, for the note under their table."""

import numpy as np
import pandas as pd

from wordtide.analyses.grammars.analysis import THEORIES, GrammarResults
from wordtide.phrasing import listing, number
from wordtide.stats.regression.dependence import MISFIT

CLOSE_AIC = 4  # a model this near the best has support too (Burnham and Anderson 2002)
SIMULATED = "simulated, so its log-likelihood is approximate"


def compared(analysis: GrammarResults, models: pd.DataFrame) -> str:
    """From the table of models, indexed by model."""
    if analysis.prior:
        models = models.drop(index="maxent").rename(index={"maxent_without_prior": "maxent"})
    models = models.loc[list(THEORIES)].rename(index=THEORIES)
    fitted = models[np.isfinite(models.loglik)]
    if analysis.data.counted:
        behind = (fitted.aic - fitted.aic.min()).sort_values(kind="stable")
        close, far = behind.index[behind < CLOSE_AIC], behind[behind >= CLOSE_AIC]
        text = f"By AIC{' and without speakers' * bool(analysis.speakers)}, {listing(close)} " + (
            "fits best." if len(close) == 1 else "fit about equally well."
        )
        if len(far):
            text += f" Behind: {listing(f'{theory} by {number(gap, 2)}' for theory, gap in far.items())}."
        if len(far) and (analysis.dependence or analysis.scatter.p < MISFIT):
            text += " AIC treats tokens as independent, so these gaps overstate the evidence."
    else:
        text = f"The closest fit is that of {fitted.loglik.idxmax()}, though that may be chance."
    for theory, row in models.drop(index=fitted.index).iterrows():
        text += f" {theory[0].upper()}{theory[1:]}{' was' if np.isnan(row.loglik) else ''} {row.status}."
    if simulated := listing(models.index[models.status == SIMULATED]):
        text += f" The fit of {simulated} comes from simulation, and is approximate."
    if analysis.data.signed and np.ptp(fitted.loglik) > CLOSE_AIC / 2:
        text += " This order also depends on how the columns were turned into constraints."
    return text
