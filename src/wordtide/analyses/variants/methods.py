"""What was done to a variant set, as sentences for a paper."""

from pathlib import Path

from wordtide.analyses.provisos import selection
from wordtide.analyses.variants.results import SectionDraft
from wordtide.analyses.variants.settings import VariantSettings
from wordtide.analyses.variants.variant_set import VariantSet
from wordtide.phrasing import exclusions, in_full, listing, quoted


def scope(data: VariantSet, settings: VariantSettings) -> str:
    """The set's forms and contexts, and what was left out."""
    queries = settings.forms if isinstance(settings.forms, dict) else {}
    source = f" in the table {Path(settings.table).name}" if settings.table else ""
    sentences = [
        f"The set {quoted(data.name)} was the choice between {_defined(data.forms, queries)}{source}."
    ]
    if data.contexts:
        by = f", by {listing(settings.context)}," if settings.context else ""
        sentences.append(f"Its contexts{by} were {_defined(data.contexts, settings.contexts)}.")
    return " ".join(sentences + selection(settings) + exclusions(settings.exclude, settings.coded))


def _defined(names: list[str], queries: dict[str, list[str]]) -> str:
    """Each name, with its queries unless it is its own."""
    return in_full(
        quoted(name) + (f" (found by {in_full(map(quoted, own))})" if own != [name] else "")
        for name in names
        for own in [queries.get(name, [name])]
    )


def methods(data: VariantSet, results: SectionDraft) -> list[str]:
    """Only those that apply."""
    sample, statuses = data.sample, {row["status"] for row in results.rows["models"]}
    fitted, clustered = any("loglik" in row for row in results.rows["models"]), bool(sample.clusters)
    sentences = {
        "Shares of competing forms have 95% score intervals (Wilson 1927), and differences between periods have "
        "the corresponding intervals (Newcombe 1998).": sample.counted,
        "For those intervals, sample sizes were reduced for the likeness of tokens within a cluster (Williams 1982).": (
            sample.counted and clustered
        ),
        "The course of each choice was traced by a smoothing spline, and each rise and fall was tested on the shares "
        "at its ends. No change was reported only where a 1.5-fold difference in odds between any two fifths of the "
        "span was ruled out.": fitted,
        "Where clusters differed much in size, large ones were weighed down by the same likeness.": (
            fitted and clustered and sample.counted
        ),
        "Logistic curves were fitted by maximum likelihood and compared with flat, linear, exponential, bounded "
        "and turning curves by QAIC and by likelihood ratio tests scaled for dispersion.": fitted,
        "Intervals and tests for curves take the most cautious of three estimates of error: binomial, a jackknife "
        "over clusters and, where there are enough periods, a jackknife over periods.": fitted and clustered,
        "Intervals and tests for curves allow for overdispersion between periods (quasi-binomial).": (
            fitted and not clustered
        ),
        "Change was measured within groups, each with its own intercept and with a correction for small ones, and "
        "shares were standardised to a group with the overall share.": fitted and sample.stratified,
        f"A change was tested again within each group of {listing(data.within)} where that bore on it, and was "
        "ascribed to their mix unless it held there.": fitted and bool(data.within),
        "Where forms did not overlap in time, the likelihood was penalised (Firth 1993).": "separated"
        in statuses,
        "Three or more forms were also fitted by a multinomial logit, and as nested binary choices.": (
            results.has("trees")
        ),
        "A constant rate across contexts (Kroch 1989) was tested against separate rates in the largest set of "
        "contexts and periods that S-curves fitted, with floors or ceilings where needed; a plain one was also "
        "compared with a model of production bias (Kauhanen and Walkden 2018).": results.has("context_pairs"),
        "Each item had its own logistic, with the false discovery rate controlled (Benjamini and Hochberg 1995). "
        "In the pooled curve each item had its own intercept, and none outweighed the median item.": (
            results.has("items")
        ),
        "Drift was tested by the frequency increment test (Feder et al. 2014), with bins of equal count (Newberry "
        "et al. 2017) whose number was varied (Karjus et al. 2020).": results.has("increments"),
    }
    return [sentence for sentence, applies in sentences.items() if applies]
