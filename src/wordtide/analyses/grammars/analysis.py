"""Everything that is computed for one grammar."""

from collections.abc import Callable
from dataclasses import dataclass, replace

import numpy as np
import pandas as pd
from scipy.special import chdtrc

from wordtide.analyses.grammars.dataset import Dataset
from wordtide.analyses.grammars.points import compare, in_series, series_names, slope_test
from wordtide.analyses.grammars.settings import PriorSettings
from wordtide.analyses.grammars.sources.design import Constraints, as_constraints, as_violations
from wordtide.analyses.grammars.tableaux import TooLargeError
from wordtide.analyses.grammars.theories.inference import (
    Dependence,
    joint_test,
    loss_without,
    scatter,
    weight_errors,
)
from wordtide.analyses.grammars.theories.maxent import MaxEnt, Prior, fit_maxent
from wordtide.analyses.grammars.theories.rivals import (
    RivalFit,
    fit_classical_noise,
    fit_late_noise,
    fit_stochastic_ot,
)
from wordtide.analyses.grammars.theories.speakers import SpeakerFit, fit_speakers
from wordtide.errors import UserError
from wordtide.phrasing import listing
from wordtide.stats.bends import bend_columns
from wordtide.stats.regression.dependence import MISFIT
from wordtide.stats.weight_errors import UNTESTED, ChiSquaredTest, WeightErrors

THEORIES = {
    "maxent": "MaxEnt",
    "classical_nhg": "classical Noisy Harmonic Grammar",
    "late_noise_hg": "late-noise Harmonic Grammar",
    "stochastic_ot": "Stochastic OT",
}
LEAST_ROWS = 10  # for a jackknife


@dataclass(frozen=True)
class Rival:
    """A rival theory's fit, with the names of its constraints."""

    names: list[str]
    fit: RivalFit


@dataclass(frozen=True)
class Fitted:
    """A MaxEnt grammar beside its data."""

    fit: MaxEnt
    points: pd.DataFrame
    series: pd.DataFrame
    explained: float  # McFadden's R squared


@dataclass(frozen=True)
class RatioTests:
    """The likelihood ratio tests of the model without speakers."""

    constraints: list[ChiSquaredTest]
    predictors: dict[str, ChiSquaredTest]
    bends: dict[str, ChiSquaredTest]  # of the numeric predictors' lines
    slopes: ChiSquaredTest | None  # None with fewer than two sigmoids


@dataclass(frozen=True)
class SpeakerModel:
    """The model with a level for each speaker, and its tests."""

    fit: SpeakerFit
    predictors: dict[str, ChiSquaredTest]
    variation: ChiSquaredTest  # whether speakers differ at all


@dataclass(frozen=True)
class GrammarResults:
    """All that the tables, findings and charts of a grammar are made from."""

    data: Dataset
    real: Fitted
    control: Fitted
    prior: Prior | None
    unpenalised: MaxEnt  # without the prior: the fit that is tested, and compared with the rivals
    rivals: dict[str, Rival]  # those not too large to fit
    scatter: ChiSquaredTest
    dependence: Dependence
    spread: WeightErrors
    tests: RatioTests | None  # None for bare proportions
    speakers: SpeakerModel | None


def analyse(data: Dataset, prior_settings: PriorSettings | None, seed: int) -> GrammarResults:
    """Fits and tests MaxEnt, its control, its rivals and any model of speakers."""
    tableaux, prior = data.tableaux, _prior(data, prior_settings)
    unpenalised = fit_maxent(tableaux, data.signed)
    fit = fit_maxent(tableaux, data.signed, prior) if prior else unpenalised
    rivals = fit_rivals(data, unpenalised, seed)
    points = compare(data, fit, {name: rival.fit.probabilities for name, rival in rivals.items()})
    names = series_names(data, points)
    real = _fitted(data, fit, points, names)
    shuffled = replace(data, tableaux=replace(tableaux, counts=random_outcomes(data, seed)))
    control = fit_maxent(shuffled.tableaux, data.signed, prior)
    misfit, dependence = _dependence(data, unpenalised)
    spread = weight_errors(tableaux, unpenalised, dependence)
    mixed = data.speakers and data.counted and len(data.forms) == 2 and unpenalised.loglik < 0
    return GrammarResults(
        data=data,
        real=real,
        control=_fitted(shuffled, control, compare(shuffled, control, {}), names),
        prior=prior,
        unpenalised=unpenalised,
        rivals=rivals,
        scatter=misfit,
        dependence=dependence,
        spread=weight_errors(tableaux, fit, dependence, prior) if prior else spread,
        tests=_tests(data, unpenalised, spread, real.series, dependence) if data.counted else None,
        speakers=_speaker_model(data, unpenalised) if mixed else None,
    )


def _dependence(data: Dataset, fit: MaxEnt) -> tuple[ChiSquaredTest, Dependence]:
    """The test of fit, and what to allow for. Rows of counts that scatter too much are like clusters."""
    by_row = scatter(data.tableaux, fit, data.rows)
    misfit = by_row if by_row.df > 0 else scatter(data.tableaux, fit)
    if data.clusters or not (data.rows and data.counted and by_row.p < MISFIT):
        return misfit, data.clusters
    enough = (
        len(data.rows.names) >= LEAST_ROWS and not weight_errors(data.tableaux, fit, data.rows).unknown.any()
    )
    return misfit, data.rows if enough else misfit


def fit_rivals(data: Dataset, maxent: MaxEnt, seed: int) -> dict[str, Rival]:
    """Those that are not too large to fit, by name."""
    weights = maxent.stand_in(5)
    own = harmonic = ranked = Constraints(data.constraints.constraint.tolist(), data.tableaux, weights)
    if data.signed:
        harmonic, ranked = (as_constraints(data, weights, drifting) for drifting in (False, True))
    plans: dict[str, tuple[Constraints, Callable[[Constraints], RivalFit]]] = {
        "classical_nhg": (harmonic, lambda c: fit_classical_noise(c.tableaux, seed)),
        "late_noise_hg": (own, lambda c: fit_late_noise(c.tableaux, data.signed)),
        "stochastic_ot": (ranked, lambda c: fit_stochastic_ot(c.tableaux, c.hint, seed, c.drift)),
    }
    rivals = {}
    for name, (constraints, fitter) in plans.items():
        try:
            rivals[name] = Rival(constraints.names, fitter(constraints))
        except TooLargeError:
            continue
    return rivals


def random_outcomes(data: Dataset, seed: int) -> np.ndarray:
    """Counts with the same total in each type, but outcomes that owe nothing to the constraints."""
    generator, tableaux, chance = np.random.default_rng(seed), data.tableaux, _chance(data)
    if not data.counted:
        draws = generator.exponential(size=len(chance))
        return tableaux.totals * draws / tableaux.summed(draws)
    blocks = zip(tableaux.totals[tableaux.starts], np.split(chance, tableaux.starts[1:]), strict=True)
    return np.concatenate([generator.multinomial(int(total), shares) for total, shares in blocks]) * 1.0


def _chance(data: Dataset) -> np.ndarray:
    """Probabilities that ignore the constraints: a table's overall shares, or equal ones in tableaux."""
    tableaux = data.tableaux
    if not data.signed:
        return 1 / tableaux.sizes[tableaux.owner]
    overall = tableaux.counts.reshape(-1, len(data.forms)).sum(axis=0)
    return np.tile(overall / overall.sum(), len(tableaux.sizes))


def _fitted(data: Dataset, fit: MaxEnt, points: pd.DataFrame, names: pd.Series) -> Fitted:
    guessing = data.tableaux.loglik(_chance(data))
    return Fitted(
        fit, points, in_series(data, points, names), max(0.0, 1 - fit.loglik / guessing) if guessing else 0
    )


def _prior(data: Dataset, settings: PriorSettings | None) -> Prior | None:
    if settings is None:
        return None
    count = len(data.constraints)
    for key, values in (("mu", settings.mu), ("sigma", settings.sigma)):
        if len(values) not in (1, count):
            raise UserError(
                f"prior: {key} has {len(values)} numbers. Give one, or one for each of the {count} "
                f"constraints: {listing(map(data.label, range(count)), 30)}."
            )
    return Prior(np.resize(np.array(settings.mu, float), count), np.resize(np.array(settings.sigma), count))


def _columns(data: Dataset) -> dict[str, np.ndarray]:
    return {p.name: np.flatnonzero(data.constraints.predictor == p.name) for p in data.predictors}


def _tests(
    data: Dataset, fit: MaxEnt, spread: WeightErrors, series: pd.DataFrame, dependence: Dependence
) -> RatioTests:
    tableaux, constraints = data.tableaux, []
    tied = {column for group in fit.tied for column in group if not fit.runaway[column]}
    for column, contrast in enumerate(data.uncentring):
        # An intercept is tested where the user's predictors are 0, not at their means.
        moved = replace(tableaux, violations=tableaux.gaps - np.outer(tableaux.gaps[:, column], contrast))
        own = np.array([column])
        chi2 = loss_without(moved, fit, own, data.signed)
        stood_in_for = column in tied and chi2 < 1e-5
        constraints.append(UNTESTED if stood_in_for else spread.test(chi2, 1, own))
    predictors = {name: joint_test(tableaux, fit, spread, own) for name, own in _columns(data).items()}
    several = series.series[np.isfinite(series["shift"])].nunique() > 1
    slopes = slope_test(data, fit, series, dependence) if several else None
    return RatioTests(constraints, predictors, _bend_tests(data), slopes)


def _bend_tests(data: Dataset) -> dict[str, ChiSquaredTest]:
    """For each numeric predictor of three values or more, whether a broken line fits better."""
    tableaux, tests = data.tableaux, {}
    for predictor in (own for own in data.predictors if not own.levels):
        columns = bend_columns(predictor.values, tableaux.totals[tableaux.starts])
        if columns.size:
            violations = np.hstack([tableaux.violations, as_violations(columns, len(data.forms))])
            wider = replace(tableaux, violations=violations)
            fit = fit_maxent(wider, signed=True)
            spread = weight_errors(wider, fit, _dependence(replace(data, tableaux=wider), fit)[1])
            added = np.arange(len(data.constraints), violations.shape[1])
            tests[predictor.name] = joint_test(wider, fit, spread, added)
    return tests


def _speaker_model(data: Dataset, plain: MaxEnt) -> SpeakerModel | None:
    """None if it does not converge."""
    assert data.speakers
    full, predictors = fit_speakers(data.tableaux, plain, data.speakers), {}
    if not full.fixed.converged:
        return None
    for name, columns in _columns(data).items():
        fewer = data.tableaux.with_constraints(np.setdiff1d(np.arange(len(plain.free)), columns))
        reduced = fit_speakers(fewer, fit_maxent(fewer, signed=True), data.speakers, full.nodes).fixed
        chi2, df = (
            max(0.0, 2 * (full.fixed.loglik - reduced.loglik)),
            full.fixed.parameters - reduced.parameters,
        )
        predictors[name] = (
            ChiSquaredTest(chi2, df, float(chdtrc(df, chi2))) if df and reduced.converged else UNTESTED
        )
    # A variance cannot be negative, which halves p.
    chi2 = max(0.0, 2 * (full.fixed.loglik - plain.loglik))
    return SpeakerModel(
        full, predictors, ChiSquaredTest(chi2, 1, float(chdtrc(1, chi2)) / 2 if full.sd else 1.0)
    )
