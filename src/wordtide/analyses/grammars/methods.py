"""What was done for a grammar, in sentences for a paper."""

from wordtide.analyses.grammars.analysis import GrammarResults
from wordtide.analyses.grammars.tableaux import Clusters
from wordtide.analyses.predictors import BENDS_METHOD
from wordtide.phrasing import quoted
from wordtide.stats.regression.mixed import fitted_by


def methods(name: str, analysis: GrammarResults) -> list[str]:
    """Only those that apply."""
    data, own = analysis.data, f"For {quoted(name)},"
    sentences = [
        "The data were reduced to types, a MaxEnt grammar (Goldwater and Johnson 2003) was fitted by likelihood, "
        "and observed shares were plotted against baseline harmony, following Hayes (2022).",
        "Weights for a table of tokens or counts were signed, as in a logit model."
        if data.signed
        else "Weights for tableaux were at least zero.",
    ]
    if analysis.prior:
        sentences.append(f"{own} the weights had a Gaussian prior.")
    if data.counted:
        sentences.append(
            "Intervals are 95% Wald intervals, and each constraint was tested by the likelihood ratio"
            + (", without the prior." if analysis.prior else ".")
        )
    if analysis.tests and analysis.tests.bends:
        sentences.append(BENDS_METHOD)
    if data.counted and isinstance(analysis.dependence, Clusters):
        sentences.append(
            f"{own} variances came from a one-step jackknife over {analysis.dependence.noun} where that gave "
            f"larger ones, with t quantiles on {analysis.spread.df:.0f} df, and likelihood ratios were "
            "divided by the design effect (Rao and Scott 1984)."
        )
    elif data.counted and analysis.dependence:
        sentences.append(
            f"{own} intervals and tests were scaled by Pearson's dispersion, as in quasi-likelihood."
        )
    if analysis.speakers:
        sentences.append(
            f"{own} a second model added a random intercept for each speaker, {fitted_by(analysis.speakers.fit.nodes)}."
        )
    if data.signed:
        sentences.append("Factor weights are inverse logits of sum-coded effects, with unweighted centring.")
    sentences.append(
        "Noisy Harmonic Grammar (Boersma and Pater 2016), with noise of SD 1 on the weights or on harmony, "
        "and Stochastic OT (Boersma and Hayes 2001), with noise of SD 2, were fitted by maximum likelihood."
    )
    return sentences
