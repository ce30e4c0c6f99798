"""A model's findings, in sentences. Shares are observed; what comes from the model is called fitted."""

from dataclasses import replace
from typing import Any

import numpy as np
import pandas as pd
from scipy.signal import find_peaks

from wordtide.analyses.models.cautions import cautions, has_few_tokens
from wordtide.analyses.models.formula.terms import is_smooth
from wordtide.analyses.models.model import Model
from wordtide.analyses.models.shares import LEAST_TOKENS, observed_shares
from wordtide.analyses.models.tables import effect_names
from wordtide.analyses.models.testing import ModelTests
from wordtide.analyses.predictors import CLEAR, bent, choice_headline, is_shown, ranked, what_matters
from wordtide.analyses.provisos import noted
from wordtide.figures.sketch import Bar, Bars
from wordtide.phrasing import evidence, listing, number, percent, plural, quoted, signed
from wordtide.section import Finding, Headline, Verdict

MOST_DESCRIBED, MOST_TURNS = 6, 4
# A peak or trough is named if it stands out by four standard errors, by a quarter of the whole range, and by this
# much on the arcsine scale: 8 points near 50%, or from 1% to 3%.
LEAST_TURN = 0.08
FEWEST_SOURCES = 3  # of equal size: a turn that rests on fewer is their own habit


def findings(name: str, model: Model, tests: ModelTests, coefficients: pd.DataFrame) -> list[Finding]:
    """The headline, results and cautions."""
    results, shares = [], []
    if model.fit.solution.converged:
        shares = [
            Finding(
                "result",
                _predictor(model, tests, key, coefficients),
                _shares_headline(name, model, tests, key),
            )
            for key in leading_predictors(model, tests)
        ]
        results = [
            _terms(tests),
            *(_group(model, tests, at) for at in range(len(model.fit.solution.random))),
        ]
    return [
        _headline(name, model, tests),
        *shares,
        *(Finding("result", text) for text in results if text),
        *(
            noted(text) if text in model.data.notes else Finding("caution", text, gravity=1)
            for text in cautions(model, coefficients)
        ),
    ]


def leading_predictors(model: Model, tests: ModelTests) -> list[str]:
    """Their names in the formula: time, and those that matter most."""
    keys = {own.name: key for key, own in model.data.predictors.items()}
    weighed = {
        name: max(test, tests.bends[name], key=lambda own: own.gain) if name in bent(tests.bends) else test
        for name, test in tests.predictors.items()
    }
    order = [*filter(None, [model.data.time]), *(keys[name] for name in ranked(weighed))]
    return list(dict.fromkeys(order))[:MOST_DESCRIBED]


def _headline(name: str, model: Model, tests: ModelTests) -> Finding:
    data, opening = model.data, f"Model {quoted(name)}: "
    if not model.fit.solution.converged:
        text = "the fit did not converge, so nothing can be concluded from it. Try a simpler formula."
        return Finding("caution", opening + text, Headline(f"{opening}it could not be fitted"))
    own, clear = tests.predictors, is_shown(tests.predictors, tests.bends)
    untested = listing((key for key in own if np.isnan(own[key].p)), 6)
    choice = f"the choice between {listing(map(quoted, data.forms))}"
    text = f"{opening}in {plural(round(data.total.sum()), 'token')}, "
    if data.groups:
        text += f"with random effects for {listing(group.name for group in data.groups)}, "
    hidden = dict.fromkeys(key for key, _ in tests.cancelling)
    seen = {key: test for key, test in own.items() if key not in hidden}
    text += what_matters(choice, seen, tests.bends) or f"{choice} was modelled."
    text += "".join(
        f" {key} has no clear effect overall, but its effect differs by {_partners(tests, key)}, "
        "which the formula does not allow for."
        for key in hidden
    )
    text += untested and f" The data allow no separate test of {untested}."
    if model.faults:
        text += f" The fit is {listing(model.faults)}."
    verdict: Verdict = (
        "result" if clear or not own else "too little data" if has_few_tokens(model) else "unclear"
    )
    headline = choice_headline(f"Model {quoted(name)}", choice, seen, tests.bends)
    if hidden:
        headline = replace(headline, caution=f"The fit misses an interaction of {listing(hidden, 3)}.")
    return Finding(verdict, text, headline)


def _partners(tests: ModelTests, name: str) -> str:
    crossed = tests.cancelling.items()
    return listing(f"{partner} ({evidence(test.p)})" for (own, partner), test in crossed if own == name)


def _shares_headline(name: str, model: Model, tests: ModelTests, key: str) -> Headline | None:
    """For a predictor of a few well-attested levels, whose effect the model shows."""
    predictor, seen = model.data.predictors[key], observed_shares(model.data, key)
    is_plain = predictor.levels and 1 < len(seen) <= MOST_TURNS and seen.total.min() >= LEAST_TOKENS
    if not (is_plain and tests.predictors[predictor.name].p < CLEAR and seen.share.is_unique):
        return None
    form, seen = quoted(model.data.forms[1]), seen.sort_values("share", ascending=False)
    bars = [Bar(row.label, row.share, percent(row.share)) for row in seen.itertuples()]
    return Headline(
        f"Model {quoted(name)}: {form} has its largest share where {predictor.name} is {bars[0].label}",
        Bars(f"Observed share of {form}, by {predictor.name}", bars),
        "These shares are as counted, with nothing else held equal.",
        is_minor=True,
    )


def _predictor(model: Model, tests: ModelTests, key: str, coefficients: pd.DataFrame) -> str:
    data, predictor = model.data, model.data.predictors[key]
    seen, in_years = observed_shares(data, key), key == data.time and data.dates is not None
    scope, where = "", "in " if in_years else f"where {predictor.name} is "
    if predictor.levels:
        ample = seen[seen.total >= LEAST_TOKENS]
        seen = (ample if len(ample) > 1 else seen).sort_values("share", kind="stable")
        seen = seen if len(seen) <= MOST_TURNS else seen.iloc[[0, -1]]
        if len(seen) < len(predictor.levels):
            among = f"with {LEAST_TOKENS} tokens or more" if len(ample) > 1 else "that occur"
            scope = (
                f" These are the extremes of the values {among}."
                if len(seen) == 2
                else " Rare values are left out here."
            )
    else:
        is_thin = (seen.sources < FEWEST_SOURCES) & ~seen.index.isin(seen.index[[0, -1]])
        thin, seen = seen[is_thin], seen[~is_thin].iloc[_turns(seen[~is_thin])]
        scope = _habit(model, thin, seen.share, where)
    parts = [
        f"{_counted(row)} " + (where if in_years or not at else "where it is ") + row.label
        for at, row in enumerate(seen.itertuples())
    ]
    text = f"The observed share of {quoted(data.forms[1])} is {listing(parts)}."
    effect = _effect(model, key, coefficients, in_years)
    if pairs := [" * ".join(pair) for pair in tests.cancelling if pair[0] == predictor.name]:
        effect += f" That averages over unlike effects: to see them, write {listing(pairs)} in the formula."
    elif not effect and tests.predictors[predictor.name].p >= CLEAR:
        effect = " The model does not show that it makes a difference."
    text += scope + effect
    if predictor.name in bent(tests.bends):
        text += f" The effect bends in a way that the model does not follow, as it would with s({key})."
    return text


def _counted(row: Any) -> str:
    return f"{percent(row.share)} ({row.count:,.0f} of {row.total:,.0f})"


def _habit(model: Model, thin: pd.DataFrame, told: pd.Series, where: str) -> str:
    """A sentence on the bin of few sources that lies furthest beyond the shares `told`, as the figure shows it."""
    angles, limits = np.arcsin(np.sqrt(thin.share)), np.arcsin(np.sqrt([told.min(), told.max()]))
    beyond = (angles - angles.clip(*limits)).abs()
    data = model.data
    sources = [f"values of {own.name}" for own in data.groups] + [data.cluster_noun] * (
        data.clusters is not None
    )
    if not (sources and beyond.max() > LEAST_TURN):
        return ""
    (row,) = thin.loc[[beyond.idxmax()]].itertuples()
    return (
        f" It is as {'high' if row.share > told.max() else 'low'} as {_counted(row)} {where}{row.label}, "
        f"but that rests mostly on one or two {listing(sources, joint='or')}."
    )


def _turns(seen: pd.DataFrame) -> list[int]:
    """The first and last bins, and the most marked peaks and troughs between them."""
    angles = np.arcsin(np.sqrt(seen.share.to_numpy()))  # whose standard error is 0.5 / sqrt(tokens)
    least = np.maximum(max(LEAST_TURN, np.ptp(angles) / 4), 2 / np.sqrt(seen.total.to_numpy()))
    turns: list[tuple[float, int]] = []
    for sign in (1, -1):
        places, found = find_peaks(sign * angles, prominence=least)
        turns += zip(-found["prominences"], places.tolist(), strict=True)
    return sorted({0, len(seen) - 1, *(place for _, place in sorted(turns)[:MOST_TURNS])})


def _effect(model: Model, key: str, coefficients: pd.DataFrame, in_years: bool) -> str:
    """The fitted effect, where one number gives it."""
    predictor = model.data.predictors[key]
    terms = model.formula.terms_with(key)
    if partners := model.formula.partners(key):
        return f" The model lets its effect vary with {listing(partners)}, so no one number gives it."
    (factor, *_), rows = terms[0], coefficients.iloc[model.design.places(terms)]
    if is_smooth(factor):
        return f" The fitted curve is a smooth with {plural(len(rows), 'degree')} of freedom."
    if len(rows) > 1 or rows.status.iloc[0] != "ok":
        return ""
    row, steps, step = rows.iloc[0], 1, f"for each unit of {rows.term.iloc[0]}"
    if predictor.levels:
        step = f"for {predictor.levels[1]} rather than {predictor.levels[0]}"
    elif in_years and factor.kind == "name":
        steps, step = (10, "each decade") if np.ptp(predictor.values) >= 20 else (1, "each year")
    log_odds = steps * row[["estimate", "low", "high"]].to_numpy(float)
    # Not "for the same speaker": most predictors, such as a date, differ mainly between speakers.
    who = listing(group.name for group in model.data.groups)
    held = "With the other predictors held equal" if len(model.data.predictors) > 1 else ""
    opening = listing(
        filter(None, [held, who and f"{'a' if held else 'A'}llowing for each {who}'s own level"])
    )
    opening = f" {opening}, the fitted" if opening else " The fitted"
    if not 0.02 < np.abs(log_odds).max() < 10:  # as a ratio, it would round to 1 or be vast
        value, low, high = map(signed, log_odds)
        return f"{opening} log odds change by {value} (95% CI {low} to {high}; {evidence(row.p)}) {step}."
    value, low, high = map(number, np.exp(log_odds))
    return f"{opening} odds are multiplied by {value} (95% CI {low} to {high}; {evidence(row.p)}) {step}."


def _terms(tests: ModelTests) -> str:
    tested = {name: test for name, test in tests.terms.items() if not np.isnan(test.p)}
    clear, unclear = (
        listing(f"{name} ({evidence(test.p)})" for name, test in tested.items() if (test.p < CLEAR) == wanted)
        for wanted in (True, False)
    )
    parts = [
        clear and f"The model fits worse without {clear}.",
        unclear and f"It is unclear whether the model needs {unclear}.",
    ]
    return " ".join(filter(None, parts))


def _group(model: Model, tests: ModelTests, at: int) -> str:
    group, sds = model.data.groups[at], model.fit.solution.random[at].sds
    p, slopes = tests.groups[group.name].p, effect_names(model, at)[1:]
    if np.isnan(p):
        return ""
    text = (
        f"The {len(group.levels):,} values of {group.name} {'differ' if p < CLEAR else 'do not clearly differ'} "
        f"beyond what the rest of the model explains ({evidence(p)}). "
    )
    if not slopes:
        return text + f"The fitted standard deviation between them is {number(sds[0])} in log odds."
    spreads = listing(f"{number(sd)} for {name}" for name, sd in zip(slopes, sds[1:], strict=True))
    p = tests.slopes[group.name].p
    text += f"The fitted standard deviation between their slopes is {spreads}"
    return text + ("." if np.isnan(p) else f" (against equal slopes, {evidence(p)}).")
