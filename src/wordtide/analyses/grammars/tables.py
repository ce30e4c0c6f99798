"""A grammar's result tables, with their titles and notes."""

import numpy as np
import pandas as pd
from scipy.special import expit, ndtr

from wordtide.analyses.grammars.analysis import THEORIES, GrammarResults
from wordtide.analyses.grammars.comparison import SIMULATED, compared
from wordtide.analyses.grammars.dataset import Dataset
from wordtide.analyses.grammars.points import correlation, uncentred
from wordtide.analyses.grammars.sources.design import level_counts
from wordtide.analyses.grammars.theories.identifiability import lone_vetoes
from wordtide.analyses.grammars.theories.maxent import MaxEnt
from wordtide.analyses.grammars.theories.rivals import RivalFit
from wordtide.phrasing import listing, plural, quoted
from wordtide.section import ResultTable
from wordtide.stats.inference import Z
from wordtide.stats.weight_errors import ChiSquaredTest

WEIGHT_COLUMNS = ["model", "constraint", "weight", "low", "high", "chi2", "p", "role", "form", "status"]
MODEL_COLUMNS = ["model", "parameters", "loglik", "aic", "status", "bic", "r", "r_weighted"]
INVIOLABLE, UNBOUNDED = "inviolable", "unbounded, together with others"


def tables(analysis: GrammarResults, weights: pd.DataFrame, models: pd.DataFrame) -> list[ResultTable]:
    """All that apply, in the order of the report."""
    data = analysis.data
    note = "Low and high bound a 95% interval. Stochastic OT's figures are ranking values."
    if data.signed:
        references = data.constraints.query("reference != ''").drop_duplicates("predictor")
        levels = ", ".join(references.predictor + "=" + references.reference)
        relative = f", relative to {levels}" if levels else ""
        note = f"MaxEnt's weights are log odds against {quoted(data.forms[0])}{relative}. {note}"
    tables = [
        ResultTable("weights", "Constraint weights", weights, note, prominent=not data.signed),
        ResultTable(
            "models",
            "The theories compared",
            models,
            compared(analysis, models.set_index("model"))
            + " Lower AIC and BIC are better. r correlates observed with predicted shares.",
        ),
        ResultTable(
            "types",
            "Harmony and probability of each type",
            analysis.real.points.reset_index(drop=True),
            "Shares are of the form among it and the one it is set against. Harmonies are its log odds.",
        ),
        ResultTable(
            "candidates", "Every candidate's probability in each theory", _candidates_table(analysis)
        ),
        ResultTable("control", "MaxEnt weights for real and randomised outcomes", _control_table(analysis)),
    ]
    if data.signed:
        note = (
            "Weights above 0.5 favour the form. They are centred on the unweighted mean of a predictor's "
            "levels. The input is taken at the mean of any numeric predictor. p tests the whole predictor."
        )
        tables.insert(0, ResultTable("factor_weights", "Factor weights", _factor_table(analysis), note, True))
    if analysis.tests:
        note = "A small p is evidence against the hypothesis. The chi2 figures are unadjusted."
        tables.append(ResultTable("tests", "Tests", _tests_table(analysis), note))
    if analysis.speakers:
        tables.append(ResultTable("speakers", "Each speaker's intercept", _speakers_table(analysis)))
    return tables


def empty_tables() -> list[ResultTable]:
    """The headers of a grammar that could not be fitted."""
    columns = {"weights": WEIGHT_COLUMNS, "models": MODEL_COLUMNS}
    return [ResultTable(key, key.title(), pd.DataFrame(columns=own)) for key, own in columns.items()]


def weights_table(analysis: GrammarResults) -> pd.DataFrame:
    """A row for each model and constraint."""
    data, fit = analysis.data, analysis.real.fit
    margins = analysis.spread.margins(data.uncentring) if data.counted else np.nan
    maxent = _weights("maxent", data, fit, margins).assign(status=statuses(analysis))
    if analysis.tests:
        maxent[["chi2", "p"]] = [(test.chi2, test.p) for test in analysis.tests.constraints]
    parts = [maxent]
    if analysis.speakers:
        parts += _speaker_weights(analysis)
    for model, rival in analysis.rivals.items():
        frame, weights = pd.DataFrame({"constraint": rival.names}), rival.fit.weights
        if model == "late_noise_hg" or not data.signed:
            frame, weights = data.constraints, data.uncentring @ weights
        status = "no interval is computed"
        if analysis.unpenalised.runaway.any():
            status = "where the search stopped, as some weights have no finite best value"
        parts.append(frame.assign(model=model, weight=weights, status=status))
    table = pd.concat(parts, ignore_index=True).reindex(columns=WEIGHT_COLUMNS)
    return table.fillna({"role": "", "form": ""}) if data.signed else table.drop(columns="form")


def _weights(model: str, data: Dataset, fit: MaxEnt, margins: np.ndarray | float) -> pd.DataFrame:
    weights = uncentred(data, fit).weights
    centres = np.where(np.isfinite(weights) & fit.free, weights, np.nan)
    low = np.maximum(centres - margins, -np.inf if data.signed else 0)
    return data.constraints.assign(model=model, weight=weights, low=low, high=centres + margins)


def _speaker_weights(analysis: GrammarResults) -> list[pd.DataFrame]:
    assert analysis.speakers
    data, fit, test = analysis.data, analysis.speakers.fit, analysis.speakers.variation
    errors = np.sqrt(np.diag(data.uncentring @ fit.covariance @ data.uncentring.T))
    fixed = _weights("speaker", data, fit.fixed, Z * errors)
    z = fixed.weight / (fixed.high - fixed.weight) * Z
    fixed = fixed.assign(chi2=z**2, p=2 * ndtr(-z.abs()), status=_limits(data, fit.fixed))
    factor = np.exp(Z * fit.sd_error / fit.sd) if fit.sd > fit.sd_error / 2 else np.nan
    sd = {
        "model": "speaker",
        "constraint": "(SD of speakers)",
        "weight": fit.sd,
        "chi2": test.chi2,
        "p": test.p,
    }
    status = "too near 0 for an interval" if np.isnan(factor) else "ok"
    return [fixed, pd.DataFrame([sd]).assign(low=fit.sd / factor, high=fit.sd * factor, status=status)]


def statuses(analysis: GrammarResults) -> list[str]:
    """For each constraint, whether its MaxEnt weight and interval can be relied on."""
    data, fit, found = analysis.data, analysis.real.fit, []
    for at, status in enumerate(_limits(data, analysis.unpenalised)):
        if status != "ok":
            found.append(status + ("; the prior sets its weight" if analysis.prior else ""))
        elif not data.counted:
            found.append("no interval or test from proportions")
        elif analysis.spread.unknown[data.uncentring[at] != 0].any():
            found.append("no interval, as it rests on a single cluster")
        else:
            found.append("at its lower bound" if fit.weights[at] == 0 and not data.signed else "ok")
    return found


def _limits(data: Dataset, fit: MaxEnt) -> list[str]:
    found = ["ok"] * len(fit.free)
    for group in fit.tied:
        for at in group:
            others = listing((data.label(other) for other in group if other != at), 4)
            found[at] = f"cannot be told apart from {others}" if others else "decides nothing in these data"
    vetoes = lone_vetoes(data.tableaux, data.signed)
    for at in np.flatnonzero(uncentred(data, fit).runaway).tolist():
        found[at] = INVIOLABLE if vetoes[at] else UNBOUNDED
    return found


def models_table(analysis: GrammarResults) -> pd.DataFrame:
    """A row for each theory, with its fit."""
    data, points = analysis.data, analysis.real.points
    fits: dict[str, MaxEnt | RivalFit | None] = {"maxent": analysis.real.fit}
    if analysis.prior:
        fits["maxent_without_prior"] = analysis.unpenalised
    fits |= {
        name: analysis.rivals[name].fit if name in analysis.rivals else None for name in list(THEORIES)[1:]
    }
    if analysis.speakers:
        fits["speaker"] = analysis.speakers.fit.fixed
    rows: list[dict[str, object]] = []
    for model, fit in fits.items():
        if fit is None:
            rows.append({"model": model, "status": "not fitted: too many distinct candidates"})
            continue
        row: dict[str, object] = {"model": model, "parameters": fit.parameters, "loglik": fit.loglik}
        if data.counted:
            row["aic"] = 2 * fit.parameters - 2 * fit.loglik
            row["bic"] = np.log(data.tableaux.counts.sum()) * fit.parameters - 2 * fit.loglik
        if (column := "predicted" if model == "maxent" else model) in points:
            row |= {
                "r": correlation(points, column),
                "r_weighted": correlation(points, column, weighted=True),
            }
        rows.append(row | {"status": _model_status(data, fit)})
    return pd.DataFrame(rows, columns=MODEL_COLUMNS).astype({"parameters": "Int64"})


def _model_status(data: Dataset, fit: MaxEnt | RivalFit) -> str:
    if isinstance(fit, RivalFit) and fit.impossible:
        return f"cannot produce an attested outcome in {plural(fit.impossible, 'type')}"
    if not fit.converged:
        return "the search did not come to rest; the best fit may be a little better"
    if isinstance(fit, RivalFit) and fit.simulated:
        return SIMULATED
    return "ok" if data.counted else "no AIC from proportions"


def _tests_table(analysis: GrammarResults) -> pd.DataFrame:
    assert analysis.tests
    tests = [("maxent", f"no effect of {name}", test) for name, test in analysis.tests.predictors.items()]
    tests += [("maxent", f"a straight line in {name}", test) for name, test in analysis.tests.bends.items()]
    if analysis.tests.slopes:
        tests.append(("maxent", "the sigmoids share a slope", analysis.tests.slopes))
    tests.append(("maxent", "counts scatter only by chance", analysis.scatter))
    if analysis.speakers:
        tests += [("speaker", f"no effect of {name}", t) for name, t in analysis.speakers.predictors.items()]
        tests.append(("speaker", "speakers do not differ", analysis.speakers.variation))
    rows = [
        (model, claim, t.chi2, t.df, t.p, "the data cannot test this" if np.isnan(t.p) else "ok")
        for model, claim, t in tests
    ]
    return pd.DataFrame(rows, columns=["model", "hypothesis", "chi2", "df", "p", "status"])


def _control_table(analysis: GrammarResults) -> pd.DataFrame:
    data = analysis.data
    weights = {"real": analysis.real.fit, "randomised": analysis.control.fit}
    frame = pd.DataFrame({name: uncentred(data, fit).weights for name, fit in weights.items()})
    frame.insert(0, "constraint", list(map(data.label, frame.index)))
    return frame


def _candidates_table(analysis: GrammarResults) -> pd.DataFrame:
    """Each candidate's probability among all those of its input or type."""
    data, fit = analysis.data, analysis.real.fit
    listed = data.listing
    if listed is None:
        listed = data.candidates[["type", "form"]].assign(
            count=data.tableaux.counts, row=data.candidates.index
        )
    totals = listed["count"].groupby(listed.iloc[:, 0]).transform("sum")
    probabilities = {"maxent": fit.probabilities} | {
        m: r.fit.probabilities for m, r in analysis.rivals.items()
    }
    table = listed.drop(columns="row").assign(observed=listed["count"] / totals.where(totals > 0))
    table = table.assign(**{model: values[listed.row] for model, values in probabilities.items()})
    return table.astype({"count": int}) if data.counted else table


def _factor_table(analysis: GrammarResults) -> pd.DataFrame:
    """Factor weights: the inverse logit of effects that sum to zero over a predictor's levels."""
    data, tests = analysis.data, analysis.tests.predictors if analysis.tests else {}
    models = [("maxent", analysis.real.fit, tests)]
    if analysis.speakers:
        models.insert(0, ("speaker", analysis.speakers.fit.fixed, analysis.speakers.predictors))
    parts = [
        _factors(data, fit, own, form).assign(model=model, form=data.forms[form])
        for model, fit, own in models
        for form in range(1, len(data.forms))
    ]
    columns = ["model", "form", "predictor", "level", "weight", "log_odds", "range", "n", "percent", "p"]
    table = pd.concat(parts, ignore_index=True).reindex(columns=columns)
    return table.astype({"n": "Int64"}) if data.counted else table.drop(columns=["n", "p"])


def _factors(data: Dataset, fit: MaxEnt, tests: dict[str, ChiSquaredTest], form: int) -> pd.DataFrame:
    terms = data.constraints.assign(weight=fit.weights).query("form == @data.forms[@form]")
    counts = data.tableaux.counts.reshape(-1, len(data.forms))[:, [0, form]]
    centre, parts = float(terms.weight.iloc[0]), []
    for predictor in data.predictors:
        own = terms[terms.predictor == predictor.name].set_index("level").weight
        part = pd.DataFrame({"level": "each unit", "log_odds": own.to_numpy()})
        if predictor.levels:
            effects = own.reindex(predictor.levels, fill_value=0.0)
            mean = float(effects[np.isfinite(effects)].mean())  # a knockout has no part in the centring
            centre += mean
            part = _shares(effects.to_numpy() - mean, level_counts(predictor, counts))
            varying = part.weight[np.isfinite(part.log_odds)]
            part = part.assign(level=predictor.levels, range=100 * (varying.max() - varying.min()))
        p = tests[predictor.name].p if tests else np.nan
        parts.append(part.assign(predictor=predictor.name, p=p).sort_values("log_odds", ascending=False))
    overall = _shares(np.array([centre]), counts.sum(axis=0, keepdims=True))
    return pd.concat([overall.assign(predictor="(input)", level=""), *parts])


def _shares(log_odds: np.ndarray, counts: np.ndarray) -> pd.DataFrame:
    n = pd.Series(counts.sum(axis=1))
    return pd.DataFrame(
        {"weight": expit(log_odds), "log_odds": log_odds, "n": n, "percent": 100 * counts[:, 1] / n}
    )


def _speakers_table(analysis: GrammarResults) -> pd.DataFrame:
    speakers = analysis.data.speakers
    assert speakers and analysis.speakers
    counts = np.bincount(2 * speakers.group + speakers.rows % 2, speakers.counts, 2 * len(speakers.names))
    table = _shares(analysis.speakers.fit.intercepts, counts.reshape(-1, 2)).astype({"n": int})
    table.insert(0, "speaker", speakers.names)
    return table.sort_values("log_odds", ascending=False, kind="stable", ignore_index=True)
