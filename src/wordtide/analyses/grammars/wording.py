"""A grammar's findings, in sentences."""

import numpy as np
import pandas as pd

from wordtide.analyses.grammars.analysis import GrammarResults
from wordtide.analyses.grammars.points import correlation
from wordtide.analyses.grammars.tableaux import Clusters
from wordtide.analyses.grammars.tables import INVIOLABLE, UNBOUNDED
from wordtide.analyses.grammars.theories.inference import scatter
from wordtide.analyses.predictors import CLEAR, TOKENS_A_WEIGHT, bent, choice_headline, is_shown, what_matters
from wordtide.analyses.provisos import noted
from wordtide.figures.sketch import Bar, Bars
from wordtide.phrasing import evidence, listing, number, plural, quoted, signed
from wordtide.section import Finding, Headline, Verdict
from wordtide.stats.inference import scaled_tail
from wordtide.stats.regression.dependence import MISFIT

UNEVEN = 4  # clusters that amount to under a quarter of their number are dominated by a few
MOST_EFFECTS = 6


def findings(name: str, analysis: GrammarResults, weights: pd.DataFrame) -> list[Finding]:
    """The headline, results and cautions, from an analysis and its tables."""
    maxent = weights[weights.model == "maxent"].reset_index(drop=True)
    shown = weights[weights.model == "speaker"].reset_index(drop=True) if analysis.speakers else maxent
    results = [
        _effects(analysis, shown[: len(maxent)]),
        _slopes(analysis),
        _speakers(analysis),
        _control(analysis),
    ]
    cautions = [*_limits(analysis, maxent), *_cautions(analysis)]
    return [
        _headline(name, analysis, maxent),
        *(Finding("result", text) for text in results if text),
        *(Finding("caution", text, gravity=1) for text in cautions),
        *map(noted, analysis.data.notes),
    ]


def _headline(name: str, analysis: GrammarResults, maxent: pd.DataFrame) -> Finding:
    data, tests = analysis.data, analysis.tests
    choice = f"between {listing(map(quoted, data.forms))}" if data.signed else "of candidate"
    types = plural(int((data.tableaux.totals[data.tableaux.starts] > 0).sum()), "type")
    # The tests come from the model with speakers, if there is one, and r from the model without.
    fit = "" if analysis.speakers else _correlation(analysis)
    if tests is None:
        text = f"MaxEnt was fitted to the proportions of {types}, for the choice {choice}.{fit}"
        return Finding(
            "result", f"Grammar {quoted(name)}: {text}", _proportions_headline(name, choice, maxent)
        )
    own = (analysis.speakers or tests).predictors
    if not data.signed:
        own = dict(zip(maxent.constraint, tests.constraints, strict=True))
    untested, clear = listing((key for key in own if np.isnan(own[key].p)), 6), is_shown(own, tests.bends)
    text = f"Grammar {quoted(name)}: in {plural(_tokens(analysis), 'token')} of {types}, "
    text += "allowing for each speaker's own level, " * bool(analysis.speakers)
    text += (
        what_matters(f"the choice {choice}", own, tests.bends) or f"MaxEnt was fitted to the choice {choice}."
    )
    text += untested and f" The data allow no separate test of {untested}."
    verdict: Verdict = "result" if clear else "too little data" if _few_tokens(analysis) else "unclear"
    return Finding(
        verdict,
        text + fit,
        choice_headline(f"Grammar {quoted(name)}", f"the choice {choice}", own, tests.bends),
    )


def _proportions_headline(name: str, choice: str, maxent: pd.DataFrame) -> Headline:
    rows = maxent[np.isfinite(maxent.weight)].sort_values("weight", key=lambda weight: -weight.abs())
    bars = [
        Bar(row.constraint, abs(row.weight), signed(row.weight)) for row in rows[:MOST_EFFECTS].itertuples()
    ]
    return Headline(
        f"Grammar {quoted(name)}: MaxEnt was fitted to the choice {choice}",
        Bars("The largest fitted weights", bars) if bars else None,
        "The data are proportions, not counts, so nothing is tested.",
    )


def _correlation(analysis: GrammarResults) -> str:
    r, weighted = (
        correlation(analysis.real.points, weighted=True),
        ", weighted by tokens" * analysis.data.counted,
    )
    return (
        ""
        if np.isnan(r)
        else f" Observed and fitted shares correlate at r = {r:.{2 + (r > 0.99)}f}{weighted}."
    )


def _tokens(analysis: GrammarResults) -> int:
    return round(analysis.data.tableaux.counts.sum())


def _few_tokens(analysis: GrammarResults) -> bool:
    return analysis.data.counted and _tokens(analysis) < TOKENS_A_WEIGHT * analysis.real.fit.parameters


def _bent(analysis: GrammarResults) -> list[str]:
    return bent(analysis.tests.bends) if analysis.tests else []


def _effects(analysis: GrammarResults, weights: pd.DataFrame) -> str:
    data = analysis.data
    rows = weights[np.isfinite(weights.weight) & (weights.weight != 0) & analysis.real.fit.free]
    if data.signed:
        rows = rows[data.constraints.predictor[rows.index] != ""]
    if rows.empty:
        return ""
    by_evidence = data.signed and data.counted
    rows = (
        rows.sort_values("p", kind="stable")
        if by_evidence
        else rows.sort_values("weight", key=lambda w: -w.abs())
    )
    parts = []
    for at, row in rows[:MOST_EFFECTS].iterrows():
        label = data.label(at)
        if data.signed:
            reference = data.constraints.reference[at]
            label += f" rather than {reference}" if reference else ", each unit"
            label += " on average" * (data.constraints.predictor[at] in _bent(analysis))
        interval = f" ({signed(row.low)} to {signed(row.high)})" if np.isfinite(row.low) else ""
        parts.append(f"{label}: {signed(row.weight)}{interval}")
    opening = "The heaviest constraints" if len(rows) > MOST_EFFECTS else "The weights"
    if data.signed:
        form = quoted(data.forms[1]) if len(data.forms) == 2 else "each form"
        opening = (
            "The effects"
            if len(rows) <= MOST_EFFECTS
            else f"The {'clearest' if by_evidence else 'largest'} effects"
        )
        opening += f" on the log odds of {form} against {quoted(data.forms[0])}"
        opening += ", for an average speaker" if analysis.speakers else ""
    return f"{opening}{', with 95% intervals' if data.counted else ''}. {'; '.join(parts)}."


def _slopes(analysis: GrammarResults) -> str:
    test = analysis.tests and analysis.tests.slopes
    if not test:
        return ""
    if np.isnan(test.p):
        return (
            "Whether the sigmoids share a slope cannot be tested: too few points differ in baseline harmony."
        )
    figures = (
        f"{evidence(test.p)} after allowing for {_allowance(analysis)}"  # the plain χ² would seem to gainsay it
        if analysis.dependence or test.effect > 1
        else f"χ² = {number(test.chi2)} on {test.df} df, {evidence(test.p)}"
    )
    if test.p < CLEAR:
        return (
            f"The sigmoids do not share a slope ({figures}). The baseline matters more for some values of "
            "the perturber than for others, so the wug plot's identical curves are only an approximation."
        )
    return (
        f"No difference in slope between the sigmoids is shown ({figures}). "
        "That does not prove the one slope that a wug shape requires."
    )


def _allowance(analysis: GrammarResults) -> str:
    clusters = analysis.dependence
    return f"differences between {clusters.noun}" if isinstance(clusters, Clusters) else "the extra scatter"


def _speakers(analysis: GrammarResults) -> str:
    if not (analysis.speakers and analysis.data.speakers):
        return ""
    fit, p = analysis.speakers.fit, analysis.speakers.variation.p
    verb = "differ" if p < CLEAR else "do not clearly differ"
    return (
        f"The {len(fit.intercepts):,} speakers {verb} beyond what the predictors explain: the fitted "
        f"standard deviation between them is {number(fit.sd, 2)} in log odds ({evidence(p)})."
    )


def _control(analysis: GrammarResults) -> str:
    real, control = (f"{100 * fitted.explained:.1f}%" for fitted in (analysis.real, analysis.control))
    which = "Without speakers, the" if analysis.speakers else "The"
    known, drawn = (
        ("the forms' overall shares leave", "by those shares")
        if analysis.data.signed
        else ("an even guess among the candidates leaves", "evenly")
    )
    text = (
        f"{which} grammar accounts for {real} of the uncertainty that {known} (McFadden's R²). "
        f"Fitted to outcomes drawn {drawn}, as a control, it accounts for {control}."
    )
    if not analysis.data.signed:
        text += " A preference that all inputs share thus counts towards R², as it would not for a table."
    if analysis.control.explained >= analysis.real.explained / 2:
        text += " A fit about as good as this one can arise by chance."
    return text + _correlation(analysis) * bool(analysis.speakers)


def _limits(analysis: GrammarResults, maxent: pd.DataFrame) -> list[str]:
    data, fit, found = analysis.data, analysis.unpenalised, []

    def having(status: str) -> str:
        return listing(map(data.label, maxent.index[maxent.status.str.startswith(status)]))

    prior = analysis.prior is not None
    if names := having(INVIOLABLE):
        why = (
            "a form never or always occurs there (a knockout)"
            if data.signed
            else "no rival beats a winner on it"
        )
        weight = "Only the prior keeps such a weight finite." if prior else "Such a weight is infinite."
        found.append(f"Inviolable in these data: {names}. In each case {why}. {weight}")
    if names := having(UNBOUNDED):
        found.append(
            "Some outcomes are predicted without exception, so the fit improves for ever as these weights "
            f"grow together: {names}. {'The' if prior else 'A'} `prior` gives finite weights."
        )
    if groups := [listing(map(data.label, group), 6) for group in fit.tied if len(group) > 1]:
        more = f"; nor {len(groups) - 5} more sets" if len(groups) > 5 else ""
        remedy = (
            "The prior shares out their weight." if prior else "The weights hold with one of each set at 0."
        )
        found.append(f"These data cannot tell apart {'; nor '.join(groups[:5])}{more}. {remedy}")
    if names := having("decides nothing"):
        found.append(f"The data give no weight to what never decides between possible candidates: {names}.")
    return found


def _doubtful(analysis: GrammarResults) -> str:
    """The predictors that are shown only if tokens are independent, as they are not if the scatter is by chance.

    Tests are not scaled for all that: among single tokens, scatter between types is as often a missing interaction.
    """
    if analysis.dependence or not analysis.tests:
        return ""
    # The fullest types scatter most, and so may overstate what quasi-likelihood over all of them allows for.
    overall = scatter(analysis.data.tableaux, analysis.unpenalised, least=0)
    scale = min(analysis.scatter, overall, key=lambda test: test.chi2 / test.df)
    return listing(
        name
        for name, test in analysis.tests.predictors.items()
        if test.p < CLEAR <= scaled_tail(test.chi2, test.df, scale.chi2 / scale.df, scale.df)
    )


def _cautions(analysis: GrammarResults) -> list[str]:
    data, misfit, found = analysis.data, analysis.scatter, []
    if not data.counted:
        return ["The figures are proportions, or not whole counts, so there are no intervals, tests or AIC."]
    if _few_tokens(analysis):
        weights = plural(analysis.real.fit.parameters, "weight")
        found.append(
            f"With {plural(_tokens(analysis), 'token')} for {weights}, intervals and tests are rough."
        )
    if misfit.p < MISFIT:
        allowed = (
            f"and tests allow for {_allowance(analysis)}"
            if analysis.dependence
            else "and tests of the weights do not allow for that, and may be too sure"
        )
        found.append(
            "Where they are large enough to tell, the counts vary around MaxEnt's predictions "
            f"{number(misfit.chi2 / misfit.df, 2)} times as much as chance allows ({evidence(misfit.p)}), so the "
            f"grammar misses something, such as another constraint or an interaction. Intervals {allowed}."
        )
        if doubtful := _doubtful(analysis):
            found[-1] += f" If they did, it would be unclear whether the choice depends on {doubtful}."
        numeric = (p.name for p in data.predictors if not p.levels and p.name not in _bent(analysis))
        if straight := listing(numeric):
            found[-1] += (
                f" It also takes the log odds to follow a straight line in {straight}, which they may not."
            )
    if missed := listing(_bent(analysis)):
        found.append(
            f"The grammar takes the log odds to follow a straight line in {missed}, and they do not. The other "
            "effects may change if they are free to bend, as they are under `categorical`, or with s() in a model."
        )
    clusters = data.clusters
    if (
        clusters
        and clusters.noun == "clusters"
        and not data.speakers
        and len(data.forms) == 2
        and analysis.spread.df < len(clusters.names) / UNEVEN
    ):
        found.append(
            f"A few of the {len(clusters.names):,} {clusters.noun} supply most of the evidence, which blunts the "
            "tests. Naming their column under `speaker` weighs them more evenly."
        )
    if data.speakers and not analysis.speakers and len(data.forms) == 2 and analysis.unpenalised.loglik < 0:
        found.append(
            "The model with speakers did not converge; intervals and tests allow for clusters instead."
        )
    elif data.speakers and not analysis.speakers:
        found.append(
            "Random intercepts need exactly two forms that vary, so none were fitted; intervals and tests "
            "allow for clusters instead. `forms` can pick two."
        )
    if analysis.speakers and analysis.speakers.fit.nodes > 1:
        found.append(
            "Laplace's approximation is poor here, as it is where many speakers keep to one form. So the model "
            "with speakers uses quadrature, and differs from what lme4 gives by default."
        )
    if not analysis.real.fit.converged:
        found.append("The search for the MaxEnt weights did not come to rest. A `prior` steadies it.")
    return found
