"""The whole analysis of one variant set."""

from dataclasses import replace

import numpy as np
import pandas as pd

from wordtide.analyses.provisos import limited, qualified
from wordtide.analyses.variants import charts
from wordtide.analyses.variants.fits.amounts import percent
from wordtide.analyses.variants.fits.contexts import add_rates
from wordtide.analyses.variants.fits.drift import add_drift
from wordtide.analyses.variants.fits.estimates import add_series
from wordtide.analyses.variants.fits.items import add_items, pooled_series
from wordtide.analyses.variants.fits.multiway import add_multinomial, as_tree
from wordtide.analyses.variants.fits.overview import against_the_whole, overview
from wordtide.analyses.variants.fits.series import ChoiceSeries, follow
from wordtide.analyses.variants.fits.shares import add_shares, add_stretches
from wordtide.analyses.variants.fits.wording import unlike_the_whole, verdict_on
from wordtide.analyses.variants.headlines import forms_headline, rates_headline, series_headline
from wordtide.analyses.variants.methods import methods, scope
from wordtide.analyses.variants.results import SectionDraft
from wordtide.analyses.variants.settings import VariantSettings
from wordtide.analyses.variants.variant_set import BinaryChoice, VariantSet, variant_set
from wordtide.corpus.choices.observations import SPLIT
from wordtide.corpus.choices.times import BIRTH
from wordtide.phrasing import listing, quoted
from wordtide.section import Finding, Section
from wordtide.stats.curves.counts import sum_by
from wordtide.stats.curves.nesting import splits

FEW_CLUSTERS = 12


def variant_section(name: str, observations: pd.DataFrame, settings: VariantSettings) -> Section:
    """Findings, tables, charts and methods. Each finding names the set, as it may be read apart from the rest."""
    data, results = variant_set(name, observations, settings), SectionDraft()
    add_shares(results, data)
    choices = _two_forms(results, data) if len(data.forms) == 2 else _more_forms(results, data, settings)
    if len(data.sample.time):
        results.charts.append(charts.envelope_chart(data))
    for number, whole in enumerate(choices if data.contexts else [], start=1):
        _contexts(results, data, whole, "contexts" if len(choices) == 1 else f"contexts_{number}")
    if settings.items:
        _items(results, data)
    for series in choices:
        add_drift(results, data, series)
    findings = sorted(
        results.findings + _cautions(data), key=lambda each: not each.headline or each.headline.is_minor
    )
    findings = limited(qualified(findings, _doubt(data, observations, settings)), settings)
    findings = [replace(finding, text=f"Set {quoted(name)}: {finding.text}") for finding in findings]
    sentences = methods(data, results)
    figures = sorted(results.charts, key=lambda chart: not chart.prominent)
    return Section(name, findings, results.tables(), figures, sentences, scope(data, settings))


def _record(results: SectionDraft, series: ChoiceSeries) -> ChoiceSeries:
    add_series(results, series)
    add_stretches(results, series)
    return series


def _two_forms(results: SectionDraft, data: VariantSet) -> list[ChoiceSeries]:
    series = _record(results, follow(data, BinaryChoice((0,), (1,))))
    opening = f"counting every {data.token} alike, " if data.items and series.shape else ""
    drawn = charts.series_charts(data, series) if len(data.sample.time) else []
    results.findings.append(verdict_on(series, opening, series_headline(series, drawn)))
    results.charts += drawn
    return [series]


def _more_forms(results: SectionDraft, data: VariantSet, settings: VariantSettings) -> list[ChoiceSeries]:
    """Returns the binary choices: the tree's or, to compare contexts without one, each form with the oldest."""
    tree = as_tree(settings.tree, data.forms) if settings.tree else None
    each = against_the_whole(data)
    if tree:
        choices = [BinaryChoice(*split, prefix="tree_") for split in splits(tree)]
    else:
        oldest, *newer = np.flatnonzero(data.sample.counts.any(axis=0)).tolist() or [0]
        choices = [BinaryChoice((oldest,), (form,), "pair_") for form in newer if data.contexts]
    binary = [follow(data, choice) for choice in choices]
    results.findings += [verdict_on(series) for series in binary]
    multinomial = add_multinomial(results, data, tree)
    for series in each + binary:
        _record(results, series)
    drawn = charts.form_charts(data, each, multinomial) if len(data.sample.time) else []
    results.findings[:0] = overview(data, each, forms_headline(data, each, drawn))
    results.charts += drawn + charts.tree_charts(data, binary if tree else [])
    return binary


def _contexts(results: SectionDraft, data: VariantSet, whole: ChoiceSeries, chart: str) -> None:
    parts = [_record(results, follow(data, whole.choice, name)) for name in data.contexts]
    verdict = len(results.findings)  # the place of the test's first finding
    comparison = add_rates(results, data, whole, parts)
    drawn = charts.context_charts(data, parts, chart)
    for part in parts:
        headline = series_headline(part, drawn) if part.shape else None
        results.findings.append(verdict_on(part, f"in the context {quoted(part.context)}, ", headline))
    results.findings += unlike_the_whole(whole, parts)
    results.charts += drawn
    if comparison:
        results.charts.append(charts.rates_chart(data, whole, comparison, f"{chart}_rates"))
        if results.findings[verdict].verdict == "result":
            headline = rates_headline(data, comparison, results.charts[-1])
            results.findings[verdict] = replace(results.findings[verdict], headline=headline)


def _items(results: SectionDraft, data: VariantSet) -> None:
    """The pooled curve takes the headline, which one frequent word could otherwise decide."""
    choice = BinaryChoice((0,), tuple(range(1, len(data.forms))))
    if pooled := pooled_series(data, choice):
        results.findings[:] = [replace(finding, headline=None) for finding in results.findings]
        drawn = charts.series_charts(data, _record(results, pooled), "pooled")
        results.findings.append(verdict_on(pooled, "in a typical item, ", series_headline(pooled, drawn)))
        results.charts.insert(0, drawn[0])
    alike = pooled.shape.sample.likeness if pooled and pooled.shape else None
    results.charts += charts.item_charts(
        data, add_items(results, data, choice, alike), data.label(choice.newer)
    )


def _cautions(data: VariantSet) -> list[Finding]:
    sample, texts = data.sample, []
    if sample.obstacle():
        return []
    if not sample.counted:
        texts.append(
            "the table holds proportions or rates, not counts. Shares therefore have no intervals, and curves are "
            "judged by the scatter of the periods alone. Give the counts if you have them."
        )
    if sample.clusters:
        sizes = sum_by(sample.clusters[0], sample.counts.sum(axis=1))
        if len(sizes) < FEW_CLUSTERS:
            texts.append(
                f"there are only {len(sizes)} clusters (documents, authors or speakers), so intervals are rough."
            )
        elif (largest := sizes.max() / sizes.sum()) > 1 / 3:
            texts.append(
                f"one cluster (a document, author or speaker) supplies {percent(largest)} of the {data.token}s. "
                "Curves, intervals and tests allow for that, but observed shares lean towards it."
            )
    elif sample.clusterings:
        texts.append(
            f"all {data.token}s come from one cluster, so the results describe that author or source alone."
        )
    elif sample.periods == 2 and sample.counted:
        texts.append(
            "with two periods and no `cluster`, tokens had to be taken as independent. "
            "A difference between a few texts or speakers would look like a change."
        )
    return [Finding("caution", text, gravity=1) for text in texts]


def _doubt(data: VariantSet, observations: pd.DataFrame, settings: VariantSettings) -> str:
    """What changes the sense of every share, if anything does."""
    if split := observations.attrs.get(SPLIT):
        return (
            f"The corpus tags {'; and '.join(split)}. All are counted, so the shares may mix different words. "
            "To count one only, add its tag to the query, as in word_TAG."
        )
    if not data.clock.column and any(BIRTH.search(column) for column in settings.time):
        return (
            f"The dates are years of birth ({listing(settings.time)}), so any change is one in apparent time."
        )
    return ""
