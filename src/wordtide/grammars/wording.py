"""A grammar's findings and methods, in sentences."""

import numpy as np
import pandas as pd

from wordtide.grammars.analysis import MISFIT, THEORIES, Analysis
from wordtide.grammars.comparisons import correlation
from wordtide.grammars.results import INVIOLABLE, UNBOUNDED
from wordtide.phrasing import evidence, listing, number, plural, quoted
from wordtide.section import Finding

CLEAR, CLOSE_AIC, TOKENS_A_WEIGHT, MOST_EFFECTS = 0.05, 4, 10, 6


def findings(name: str, analysis: Analysis, weights: pd.DataFrame, models: pd.DataFrame) -> list[Finding]:
    maxent = weights[weights.model == "maxent"].reset_index(drop=True)
    shown = weights[weights.model == "speaker"].reset_index(drop=True) if analysis.speakers else maxent
    results = [
        _effects(analysis, shown[: len(maxent)]),
        _slopes(analysis),
        _speakers(analysis),
        _theories(analysis, models.set_index("model")),
        _control(analysis),
    ]
    cautions = [*_limits(analysis, maxent), *_cautions(analysis), *analysis.data.notes]
    return [
        _headline(name, analysis, maxent),
        *(Finding("result", text) for text in results if text),
        *(Finding("caution", text) for text in cautions),
    ]


def _headline(name: str, analysis: Analysis, maxent: pd.DataFrame) -> Finding:
    data, tests = analysis.data, analysis.tests
    choice = f"between {listing(map(quoted, data.forms))}" if data.signed else "among the candidates"
    types, tokens = (
        plural(int((data.tableaux.totals[data.tableaux.starts] > 0).sum()), "type"),
        _tokens(analysis),
    )
    r = correlation(analysis.real.points, weighted=True)
    fit = "" if np.isnan(r) else f" Observed and predicted shares correlate at r = {r:.2f}"
    if tests is None:
        text = f"MaxEnt was fitted to the proportions of {types}, for the choice {choice}.{fit and fit + '.'}"
        return Finding("result", f"Grammar {quoted(name)}: {text}", headline=True)
    by_predictor = analysis.speakers.predictors if analysis.speakers else tests.predictors
    p = pd.Series(
        {key: test.p for key, test in by_predictor.items()}
        or dict(zip(maxent.constraint, maxent.p, strict=True))
    )
    clear, unclear, untested = (p.index[mask].tolist() for mask in (p < CLEAR, p >= CLEAR, p.isna()))
    clear = p[clear].sort_values(kind="stable").index.tolist()
    text = f"Grammar {quoted(name)}: in {plural(tokens, 'token')} of {types}, "
    if clear:
        text += f"the choice {choice} depends on {listing(clear, 5)} (p < {CLEAR})."
        text += f" No clear effect was found for {listing(unclear, 5)}." if unclear else ""
    elif unclear:
        text += f"no clear effect on the choice {choice} was found for {listing(unclear, 5)}."
    else:
        text += f"MaxEnt was fitted to the choice {choice}."
    text += f" {listing(untested, 5)} could not be tested separately." if untested else ""
    text += fit and f"{fit}, weighted by tokens."
    return Finding(
        "too little data" if _few_tokens(analysis) and not clear else "result", text, headline=True
    )


def _tokens(analysis: Analysis) -> int:
    return round(analysis.data.tableaux.counts.sum())


def _few_tokens(analysis: Analysis) -> bool:
    return analysis.data.counted and _tokens(analysis) < TOKENS_A_WEIGHT * analysis.real.fit.parameters


def _effects(analysis: Analysis, weights: pd.DataFrame) -> str:
    data = analysis.data
    rows = weights[np.isfinite(weights.weight) & (weights.weight != 0) & analysis.real.fit.free]
    rows = rows[~rows.status.str.startswith("cannot")]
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
        interval = f" ({_signed(row.low)} to {_signed(row.high)})" if np.isfinite(row.low) else ""
        parts.append(f"{label}: {_signed(row.weight)}{interval}")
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


def _signed(value: float) -> str:
    return number(value).replace("-", "−")


def _slopes(analysis: Analysis) -> str:
    test = analysis.tests and analysis.tests.slopes
    if not test:
        return ""
    if np.isnan(test.p):
        return (
            "Whether the sigmoids share a slope cannot be tested: too few points differ in baseline harmony."
        )
    figures = f"χ² = {number(test.chi2)} on {test.df} df, {evidence(test.p)}"
    figures += f", allowing for {analysis.clusters.noun}" if analysis.clusters else ""
    if test.p < CLEAR:
        return (
            f"The sigmoids do not share a slope ({figures}). The baseline matters more for some values of "
            "the perturber than for others, so the wug plot's identical curves are only an approximation."
        )
    return f"There is no clear sign that the sigmoids differ in slope ({figures}), as a wug shape requires."


def _speakers(analysis: Analysis) -> str:
    if not (analysis.speakers and analysis.data.speakers):
        return ""
    fit, p = analysis.speakers.fit, analysis.speakers.variation.p
    verb = "differ" if p < CLEAR else "do not clearly differ"
    return (
        f"The {len(fit.intercepts):,} speakers {verb} beyond what the predictors explain: their intercepts have "
        f"a standard deviation of {number(fit.sd, 2)} in log odds ({evidence(p)})."
    )


def _theories(analysis: Analysis, models: pd.DataFrame) -> str:
    if analysis.prior:
        models = models.drop(index="maxent").rename(index={"maxent_without_prior": "maxent"})
    models = models.loc[list(THEORIES)].rename(index=THEORIES)
    fitted = models[np.isfinite(models.loglik)]
    if analysis.data.counted:
        behind = (fitted.aic - fitted.aic.min()).sort_values(kind="stable")
        close, far = behind.index[behind < CLOSE_AIC], behind[behind >= CLOSE_AIC]
        text = f"By AIC, {listing(close)} " + ("fits best." if len(close) == 1 else "fit about equally well.")
        if len(far):
            text += f" Behind: {listing(f'{theory} by {number(gap, 2)}' for theory, gap in far.items())}."
        if len(far) and (analysis.clusters or analysis.scatter.p < MISFIT):
            text += " AIC treats tokens as independent, so these gaps overstate the evidence."
    else:
        text = (
            f"The closest fit is that of {fitted.loglik.idxmax()}; proportions cannot show whether by chance."
        )
    for theory, row in models.drop(index=fitted.index).iterrows():
        text += f" {theory[0].upper()}{theory[1:]}{' was' if np.isnan(row.loglik) else ''} {row.status}."
    return text


def _control(analysis: Analysis) -> str:
    real, control = (f"{100 * fitted.explained:.1f}%" for fitted in (analysis.real, analysis.control))
    text = (
        f"The grammar accounts for {real} of the uncertainty in the choice (McFadden's R²). "
        f"Fitted to randomised outcomes, as a control, it accounts for {control}."
    )
    if analysis.control.explained >= analysis.real.explained / 2:
        text += " So a fit about as good as this one can arise by chance."
    return text


def _limits(analysis: Analysis, maxent: pd.DataFrame) -> list[str]:
    data, fit, found = analysis.data, analysis.unpenalised, []

    def having(status: str) -> str:
        return listing(map(data.label, maxent.index[maxent.status.str.startswith(status)]))

    weight = "Only the prior keeps such a weight finite." if analysis.prior else "Such a weight is infinite."
    if names := having(INVIOLABLE):
        why = (
            "a form is never or always chosen there (a knockout)"
            if data.signed
            else "no winner ever does worse on it than a rival"
        )
        drawn = (
            ""
            if analysis.prior
            else " The wug plot draws such a perturber as a flat line, and such a baseline at its edge."
        )
        found.append(f"Inviolable in these data, as {why}: {names}. {weight}{drawn}")
    if names := having(UNBOUNDED):
        advice = "" if analysis.prior else " A `prior` gives finite weights."
        found.append(
            f"Some outcomes are predicted without exception, so the fit improves for ever as these weights grow: {names}.{advice}"
        )
    groups = [listing(map(data.label, group), 6) for group in fit.tied if len(group) > 1]
    if groups:
        remedy = (
            "The prior shares out their weight."
            if analysis.prior
            else "One of each set is held at 0, and the others' weights are relative to it."
        )
        more = f"; and {len(groups) - 5} more sets" if len(groups) > 5 else ""
        found.append(f"These data cannot tell apart {'; nor '.join(groups[:5])}{more}. {remedy}")
    if names := having("decides nothing"):
        found.append(
            f"Never deciding between possible candidates, and so without a weight of their own: {names}."
        )
    return found


def _cautions(analysis: Analysis) -> list[str]:
    data, scatter, found = analysis.data, analysis.scatter, []
    if not data.counted:
        return ["The figures are proportions, or not whole counts, so there are no intervals, tests or AIC."]
    if _few_tokens(analysis):
        weights = plural(analysis.real.fit.parameters, "weight")
        found.append(
            f"With {plural(_tokens(analysis), 'token')} for {weights}, intervals and tests are rough."
        )
    if scatter.p < MISFIT:
        allowed = (
            f"Intervals and tests allow for differences between {analysis.clusters.noun}."
            if analysis.clusters
            else "Intervals and tests take the grammar to be right, so they are too confident."
        )
        found.append(
            f"The counts vary around the grammar's predictions {number(scatter.chi2 / scatter.df, 2)} times as "
            f"much as chance allows ({evidence(scatter.p)}), so the constraints miss something. {allowed}"
        )
    if data.speakers and not analysis.speakers:
        found.append(
            "Random intercepts need exactly two forms that vary, so none were fitted; intervals and tests "
            "allow for clusters instead. `forms` can pick two."
        )
    if not analysis.real.fit.converged:
        found.append("The search for the MaxEnt weights did not come to rest. A `prior` steadies it.")
    return found


def methods(analysis: Analysis) -> tuple[list[str], list[str]]:
    """Sentences for a paper, and the works that they cite."""
    data, cited = analysis.data, ["Goldwater", "Hayes", "Boersma and Hayes", "Boersma and Pater"]
    kind = (
        "signed weights (a logit model with treatment coding)" if data.signed else "weights of at least zero"
    )
    how = "with a Gaussian prior on the weights" if analysis.prior else "by maximum likelihood"
    sentences = [
        f"Tokens were reduced to types with counts, and a MaxEnt grammar (Goldwater and Johnson 2003) with {kind} "
        f"was fitted {how}. Observed shares were plotted against baseline harmony, following Hayes (2022)."
    ]
    if data.counted:
        sentences.append(
            "Intervals are 95% Wald intervals, and each constraint was tested by the likelihood ratio"
            + (", without the prior." if analysis.prior else ".")
        )
    if data.counted and analysis.clusters:
        cited.append("Rao")
        sentences.append(
            f"Variances came from a one-step jackknife over {analysis.spread.df + 1:.0f} {analysis.clusters.noun} "
            "where that gave larger ones, with t quantiles, and likelihood ratios were divided by the design "
            "effect (Rao and Scott 1984)."
        )
    if analysis.speakers:
        sentences.append(
            "A second model added a random intercept for each speaker, by Laplace's approximation."
        )
    if data.signed:
        sentences.append(
            "Factor weights are the inverse logits of sum-coded effects, centred on the unweighted mean of the levels."
        )
    sentences.append(
        "Noisy Harmonic Grammar (Boersma and Pater 2016), with noise of SD 1 on the weights or on harmony, and "
        "Stochastic OT (Boersma and Hayes 2001), with noise of SD 2, were fitted by maximum likelihood."
    )
    return sentences, [REFERENCES[key] for key in cited]


REFERENCES = {
    "Goldwater": "Goldwater, S. and Johnson, M. (2003). Learning OT constraint rankings using a maximum entropy "
    "model. Proceedings of the Stockholm Workshop on Variation within Optimality Theory, 111–120.",
    "Hayes": "Hayes, B. (2022). Deriving the wug-shaped curve: A criterion for assessing formal theories of "
    "linguistic variation. Annual Review of Linguistics 8, 473–494.",
    "Boersma and Hayes": "Boersma, P. and Hayes, B. (2001). Empirical tests of the Gradual Learning Algorithm. "
    "Linguistic Inquiry 32, 45–86.",
    "Boersma and Pater": "Boersma, P. and Pater, J. (2016). Convergence properties of a gradual learning "
    "algorithm for Harmonic Grammar. In McCarthy and Pater (eds.), Harmonic Grammar and Harmonic Serialism, "
    "389–434. Equinox.",
    "Rao": "Rao, J. N. K. and Scott, A. J. (1984). On chi-squared tests for multiway contingency tables with "
    "cell proportions estimated from survey data. Annals of Statistics 12, 46–60.",
}
