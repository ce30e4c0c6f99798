"""Three or more forms: the multinomial logit, and trees of binary choices."""

from dataclasses import replace
from typing import Any

import numpy as np

from wordtide.analyses.variants.fits.estimates import (
    add_estimates,
    add_unfitted,
    model_row,
    sigmoid_parameters,
)
from wordtide.analyses.variants.results import SectionDraft
from wordtide.analyses.variants.variant_set import WHOLE, VariantSet
from wordtide.phrasing import listing, number
from wordtide.section import Finding
from wordtide.stats.curves.counts import FormCounts
from wordtide.stats.curves.errors import Dispersion, curve_errors
from wordtide.stats.curves.fitting import Curve, fit_curve, fit_finite
from wordtide.stats.curves.models import FLAT, LOGISTIC
from wordtide.stats.curves.nesting import Tree, all_trees, fit_trees, splits
from wordtide.stats.curves.shapes import CLEAR
from wordtide.stats.curves.weights import weighed

MOST_FORMS_IN_TREES = 5
NO_TREE = "no tree: multinomial logit"


def as_tree(branches: Any, forms: list[str]) -> Tree:
    """From the config's nested lists of names."""
    if not isinstance(branches, list):
        return forms.index(branches)
    return as_tree(branches[0], forms), as_tree(branches[1], forms)


def add_multinomial(results: SectionDraft, data: VariantSet, tree: Tree | None) -> Curve | None:
    """Fits the attested forms in each context, and returns the fit to the whole set."""
    whole = None
    for context, sample in data.samples.items():
        key = {"model": "multinomial", "context": context, "form": "", "against": ""}
        if obstacle := sample.obstacle():
            add_unfitted(results, key, obstacle)
            continue
        counts = sample.varying().counts
        attested = np.flatnonzero(counts.any(axis=0)).tolist()
        narrowed = weighed(replace(sample, counts=sample.counts[:, attested]))
        fitted = curve_errors(fit_finite(narrowed, LOGISTIC))
        dispersion = fitted.dispersion(np.eye(len(fitted.fit.theta))[1::2])
        flat = fit_curve(narrowed, FLAT)
        results.add("models", key | model_row(fitted.fit, dispersion, flat))
        results.add("models", key | {"model": "multinomial_flat"} | model_row(flat, dispersion, flat))
        for at, form in enumerate(attested[1:]):
            named = key | {"form": data.forms[form], "against": data.forms[attested[0]]}
            add_estimates(results, named, sigmoid_parameters(fitted, 2 * at, 2 * at + 1))
        if context == WHOLE:
            whole = fitted.fit
            if len(attested) > 2:
                _add_trees(results, data, replace(narrowed, counts=counts), tree, (whole, dispersion))
    return whole


def _add_trees(
    results: SectionDraft,
    data: VariantSet,
    sample: FormCounts,
    own: Tree | None,
    multinomial: tuple[Curve, Dispersion],
) -> None:
    attested = tuple(np.flatnonzero(sample.counts.any(axis=0)).tolist())
    others = list(all_trees(attested)) if len(attested) <= MOST_FORMS_IN_TREES else []
    trees = [own, *(tree for tree in others if splits(tree) != splits(own))] if own else others
    if not trees:
        text = (
            f"trees are compared for up to {MOST_FORMS_IN_TREES} forms. Give a `tree` to fit binary choices."
        )
        results.findings.append(Finding("result", text))
        return

    def row(name: str, fits: list[Curve]) -> dict[str, Any]:
        parameters, loglik = sum(fit.parameters for fit in fits), sum(fit.loglik for fit in fits)
        qaic = sum(map(multinomial[1].qaic, fits))
        return {
            "tree": name,
            "parameters": parameters,
            "loglik": loglik,
            "aic": 2 * (parameters - loglik),
            "qaic": qaic,
        }

    rows = [
        row(_written(tree, data.forms), fits)
        for tree, fits in zip(trees, fit_trees(sample, trees), strict=True)
    ]
    ranked = sorted([*rows, row(NO_TREE, [multinomial[0]])], key=lambda row: row["qaic"])
    for entry in ranked:
        entry["behind_best"] = entry["qaic"] - ranked[0]["qaic"]
        results.add("trees", entry)
    if own:
        named = {"model": "tree", "context": WHOLE, "form": "", "against": "", "status": "ok"}
        results.add(
            "models", named | {name: rows[0][name] for name in ("parameters", "loglik", "aic", "qaic")}
        )
    close = [entry["tree"] for entry in ranked if entry["behind_best"] < CLEAR]
    names = listing((name if name != NO_TREE else "the multinomial logit" for name in close), most=3)
    text = f"The best fit is {names}." if len(close) == 1 else f"Several fit about equally well: {names}."
    text = "All fit about equally well." if len(close) == len(ranked) else text
    if own and rows[0]["behind_best"] >= CLEAR:
        text += f" Your tree is {number(rows[0]['behind_best'], 2)} behind in QAIC."
    compared = "your tree was" if len(trees) == 1 else f"the {len(trees)} possible trees were"
    caution = "Fit alone does not choose a baseline: group the forms that speakers can choose between."
    results.findings.append(
        Finding("result", f"{compared} compared with the multinomial logit. {text} {caution}")
    )


def _written(tree: Tree, forms: list[str]) -> str:
    return (
        forms[tree] if isinstance(tree, int) else f"[{_written(tree[0], forms)}, {_written(tree[1], forms)}]"
    )
