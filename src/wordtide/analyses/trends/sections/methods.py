"""What the tests do and do not claim: for the reader, and for a paper."""

from wordtide.phrasing import listing, plural
from wordtide.section import Finding
from wordtide.stats.scan.design import Design
from wordtide.stats.scan.significance.periods import BLOCKS


def sources(design: Design) -> str:
    """'45 clusters by author', or '249 documents': what the tests take for independent evidence."""
    count = design.evidence.cluster_count
    if design.units == "clusters":
        return f"{plural(count, 'cluster')} by {design.cluster}"
    return plural(count, "document" if design.says_something_new.all() else "distinct document")


def what_was_tested(design: Design) -> Finding:
    """What a verdict means in this study."""
    within = f" Change is measured within each {listing(design.adjust)}." if design.adjust else ""
    authors = "" if design.cluster else " If some share an author, name that column as corpus.cluster."
    if not design.tests_periods:
        text = (
            "With only two periods, a lasting trend cannot be told from one period's own topics. The test compared "
            f"{sources(design)}, so a change means only that the later texts differ from the earlier ones."
        )
        return Finding("caution", text + authors + within, gravity=3)
    text = (
        f"A rise or fall had to stand out both across {_blocks(design)} stretches of time and across "
        f"{sources(design)}.{authors} Any other change had to stand out across the {design.units} only, so it may "
        "be the topic of a single period."
    )
    return Finding("result", text + within)


def _blocks(design: Design) -> int:
    return min(BLOCKS, len(design.evidence.years))


def methods(design: Design, words: int) -> list[str]:
    """Sentences for a paper, on a scan of so many words."""
    trend = (
        f"A lasting trend had to pass both a self-normalised score test over the {design.units}, and a t test of a "
        f"weighted line through the square roots of the rates in {_blocks(design)} blocks of periods, whose variance "
        "was moderated across words (Smyth 2004) and widened for the correlation between neighbouring periods. "
        "Trends were tested again within the groups of each metadata column whose mix shifts."
    )
    adjusted = (
        f"Tests and slopes were computed within groups of {listing(design.adjust)}, and rates were indirectly "
        "standardised to the mix of the whole corpus."
    )
    return [
        f"{plural(words, 'word was', 'words were')} tested, with {sources(design)} as the units of evidence.",
        *[trend] * design.tests_periods,
        "Change of any shape was tested by comparing each word's most striking stretch of time with the rest, with a "
        "Bonferroni correction for the stretches tried.",
        "The false discovery rate of each test was held at 5% (Benjamini and Hochberg 1995).",
        "A word was called steady where 95% intervals ruled out a 1.5-fold difference between any two fifths of the "
        "time span.",
        "Slopes are from a logistic regression of each word's share of the tokens on the date, with Firth's (1993) "
        "correction under separation and intervals from a grouped jackknife.",
        "Other curves are from a local level model with breaks, and the intervals of dates from the likelihood ratios "
        "of steps, peaks and jumps at every date.",
        *[adjusted] * bool(design.adjust),
    ]
