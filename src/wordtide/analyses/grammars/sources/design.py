"""From tokens to types with counts, and from predictors to constraints."""

from dataclasses import dataclass, replace

import numpy as np
import pandas as pd

from wordtide.analyses.grammars.dataset import INTERCEPT, Dataset, check_size
from wordtide.analyses.grammars.tableaux import Clusters, Drift, Tableaux
from wordtide.corpus.choices.tokens import NoChoiceError, Predictor, Tokens
from wordtide.errors import UserError
from wordtide.phrasing import listing, quoted


def as_dataset(tokens: Tokens, perturbing: list[str]) -> Dataset:
    """Treatment coding: each form after the first has an intercept, and a weight for each other level."""
    attested = (tokens.frame["count"] > 0).to_numpy()
    frame, notes = tokens.frame, list(tokens.notes)
    for labels in tokens.groups.values():
        frame = frame.assign(speaker=labels)
    frame, given = frame[attested], list(tokens.predictors.values())
    perturbing = [tokens.predictors[name].name for name in perturbing]
    form = frame.form.cat.remove_unused_categories()
    forms = list(map(str, form.cat.categories))
    if unseen := [quoted(name) for name in frame.form.cat.categories if name not in forms]:
        if len(forms) < 2:
            raise NoChoiceError(
                f"{tokens.source} has no tokens of {listing(unseen)}: there is no choice to model."
            )
        notes.append(f"Left out, as there are no tokens of it: {listing(unseen)}.")

    values = pd.DataFrame({at: predictor.values[attested] for at, predictor in enumerate(given)})
    kinds = values.groupby(list(values.columns)).ngroup().to_numpy()
    exemplars = np.flatnonzero(attested)[np.unique(kinds, return_index=True)[1]]
    predictors = [_of_types(predictor, exemplars, tokens.source) for predictor in given]
    _check_predictors(predictors, len(exemplars), len(forms), tokens.source)
    rows = kinds * len(forms) + form.cat.codes.to_numpy()
    counts = np.bincount(rows, frame["count"], len(exemplars) * len(forms)).reshape(-1, len(forms))

    terms, design, centres = _terms(predictors, perturbing, counts)
    uncentring = np.eye(len(centres))
    uncentring[0] -= centres

    def groups(column: str, noun: str) -> Clusters | None:
        if column not in frame or frame[column].nunique() < 2:
            return None
        group, names = pd.factorize(frame[column])
        return Clusters(rows, frame["count"].to_numpy(float), group, list(map(str, names)), noun)

    speakers = groups("speaker", "speakers")
    if "speaker" in frame and not speakers:
        notes.append("There is only one speaker, so no speaker model was fitted.")
    perturbers = [predictor for predictor in predictors if predictor.name in perturbing]
    described = {
        "type": _describe(predictors, len(counts), True),
        "series": _describe(perturbers, len(counts)),
    }
    candidates = pd.DataFrame(described).merge(pd.DataFrame({"form": forms}), how="cross")
    violations = as_violations(design - centres, len(forms))
    return Dataset(
        tableaux=Tableaux(violations, counts.ravel(), np.full(len(counts), len(forms))),
        constraints=pd.DataFrame({"form": forms[1:]}).merge(terms, how="cross"),
        candidates=candidates,
        series_title=", ".join(predictor.name for predictor in perturbers),
        counted=tokens.counted,
        uncentring=np.kron(np.eye(len(forms) - 1), uncentring),
        notes=notes,
        forms=forms,
        predictors=predictors,
        perturbers=perturbing,
        clusters=groups("cluster", tokens.cluster_noun) or speakers,
        speakers=speakers,
        rows=groups("row", "rows of counts"),
    )


def as_violations(design: np.ndarray, forms: int) -> np.ndarray:
    """From a row for each type to one for each candidate, with the columns once for each form after the first."""
    return -np.einsum("tp,fl->tflp", design, np.eye(forms)[:, 1:]).reshape(len(design) * forms, -1)


def _of_types(predictor: Predictor, exemplars: np.ndarray, source: str) -> Predictor:
    values = predictor.values[exemplars]
    distinct, codes = np.unique(values, return_inverse=True)
    if len(distinct) < 2:
        value = predictor.levels[distinct[0]] if predictor.levels else f"{distinct[0]:g}"
        raise UserError(f"{source}: '{predictor.name}' is always '{value}', so it cannot be a predictor.")
    if not predictor.levels:
        return replace(predictor, values=values)
    return replace(predictor, levels=[predictor.levels[code] for code in distinct], values=codes)


def _check_predictors(predictors: list[Predictor], types: int, forms: int, source: str) -> None:
    names = [predictor.name for predictor in predictors]
    if len(set(names)) < len(names):
        raise UserError(f"{source}: column '{max(names, key=names.count)}' is named twice as a predictor.")
    widest = max(predictors, key=lambda predictor: len(predictor.levels))
    advice = (
        f"'{widest.name}' has {len(widest.levels):,} values: `recode` some, or make it the `speaker`."
        if len(widest.levels) > 20
        else "Name fewer predictors or forms, or round the numeric predictors."
    )
    columns = 1 + sum(max(1, len(predictor.levels) - 1) for predictor in predictors)
    check_size(source, types * forms, columns * (forms - 1), advice)


def _terms(
    predictors: list[Predictor], perturbing: list[str], counts: np.ndarray
) -> tuple[pd.DataFrame, np.ndarray, np.ndarray]:
    """The design's columns: their names, their values for each type, and the means of the numeric ones."""
    names, columns, centres = [(INTERCEPT, "baseline", "", "", "")], [np.ones(len(counts))], [0.0]
    for predictor in predictors:
        name, role = predictor.name, "perturber" if predictor.name in perturbing else "baseline"
        if not predictor.levels:
            names.append((name, role, name, "", ""))
            columns.append(predictor.values)
            centres.append(np.average(predictor.values, weights=counts.sum(axis=1)))
            continue
        # Against a level that lacks a form, every other level's weight would be infinite.
        reference = int(np.argmax(level_counts(predictor, counts).all(axis=1)))
        for code, level in enumerate(predictor.levels):
            if code != reference:
                names.append((f"{name}={level}", role, name, level, predictor.levels[reference]))
                columns.append(predictor.values == code)
                centres.append(0)
    terms = pd.DataFrame(names, columns=["constraint", "role", "predictor", "level", "reference"])
    return terms, np.column_stack(columns), np.array(centres)


def level_counts(predictor: Predictor, counts: np.ndarray) -> np.ndarray:
    """From counts by type and form to counts by level and form."""
    return np.column_stack([np.bincount(predictor.values, column) for column in counts.T])


def _describe(predictors: list[Predictor], types: int, named: bool = False) -> list[str]:
    parts = [
        [
            (f"{p.name}=" if named else "") + (p.levels[value] if p.levels else f"{value:.10g}")
            for value in p.values.tolist()
        ]
        for p in predictors
    ]
    return [", ".join(row) for row in zip(*parts, strict=True)] or [""] * types


@dataclass(frozen=True)
class Constraints:
    """A table's predictors as constraints that are violated, for theories that have no signed weights."""

    names: list[str]
    tableaux: Tableaux
    hint: np.ndarray  # the size of each one's effect in MaxEnt
    drift: Drift | None = None


def as_constraints(data: Dataset, weights: np.ndarray, drifting: bool) -> Constraints:
    """One constraint against each form, and for each level but the commonest, one against what it disfavours.

    A numeric predictor is violated by degrees, in standard deviations above its least value. Under strict
    domination degrees count for nothing, so if `drifting` it moves the general constraints' rankings instead.
    """
    forms, types = data.forms, len(data.tableaux.sizes)
    effects = np.vstack([np.zeros(len(weights) // (len(forms) - 1)), weights.reshape(len(forms) - 1, -1)])
    terms = data.constraints[: effects.shape[1]]
    found = [(f"*{form}", at, np.ones(types), 0.0) for at, form in enumerate(forms)]
    for predictor in data.predictors:
        own = (terms.predictor == predictor.name).to_numpy()
        if predictor.levels:
            by_level = pd.DataFrame(effects[:, own], columns=terms.level[own])
            table = by_level.reindex(columns=predictor.levels, fill_value=0).to_numpy()
            unmarked = np.bincount(predictor.values, data.tableaux.totals[:: len(forms)]).argmax()
            table = np.delete(table - table[:, [unmarked]], unmarked, axis=1)
            cases = [(f"={level}", predictor.values == at) for at, level in enumerate(predictor.levels)]
            del cases[unmarked]
        elif drifting:
            continue
        else:
            spread = predictor.values.std()
            table, cases = (
                effects[:, own] * spread,
                [("", (predictor.values - predictor.values.min()) / spread)],
            )
        for (suffix, marks), effect in zip(cases, table.T, strict=True):
            for at in sorted(np.argsort(effect, kind="stable")[:-1].tolist()):
                found.append(
                    (f"*{forms[at]} / {predictor.name}{suffix}", at, marks, effect.max() - effect[at])
                )

    violations = np.zeros((types, len(forms), len(found)))
    for column, (_, at, marks, _) in enumerate(found):
        violations[:, at, column] = marks
    tableaux = replace(data.tableaux, violations=violations.reshape(-1, len(found)))
    constraints = Constraints([name for name, *_ in found], tableaux, np.array([size for *_, size in found]))
    return _with_drift(constraints, data) if drifting else constraints


def _with_drift(constraints: Constraints, data: Dataset) -> Constraints:
    """Each slope lowers the constraint against one later form, relative to that against the first."""
    forms, numeric = data.forms, [predictor for predictor in data.predictors if not predictor.levels]
    if not numeric:
        return constraints
    direction = np.zeros((len(forms) - 1, len(constraints.names)))
    direction[:, : len(forms)] = 1 / len(forms) - np.eye(len(forms))[1:]
    values = np.column_stack([predictor.values - predictor.values.mean() for predictor in numeric])
    slopes = [f"fall of *{form} per unit of {predictor.name}" for predictor in numeric for form in forms[1:]]
    drift = Drift(np.repeat(values, len(forms) - 1, axis=1), np.tile(direction, (len(numeric), 1)))
    return replace(constraints, names=constraints.names + slopes, drift=drift)
