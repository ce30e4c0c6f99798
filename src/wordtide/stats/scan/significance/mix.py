"""Which trends cannot be told from a shifting mix of genres, countries or the like."""

import re
from collections.abc import Sequence
from dataclasses import replace
from functools import cache
from threading import Lock

import numpy as np

from wordtide.stats.scan.design import Design
from wordtide.stats.scan.grouping import centred, crossed, group_means, grouping_columns
from wordtide.stats.scan.rows import ratio
from wordtide.stats.scan.significance.trend import LEVEL, TrendTest
from wordtide.stats.scan.tally import Tally

# A column whose groups keep less of the variance of dates than this is another name for the date.
LEAST_OVERLAP = 0.1
# So many groups are people or sources, and not kinds of text. That they come and go is how language changes, and
# the test of the clusters allows for it. They are a mix only if they last, as the members of an assembly do.
MOST_KINDS, LASTING = 20, 0.5
SLIGHT = 0.25  # a mix that moves a slope by less than this share of it has no bearing on the trend
LEAST_KEPT = 1 / 3  # with less left within groups, what the reader would see is mostly the mix
IN_STEP = 0.7  # numbered groups that follow the date this closely are volumes, sessions or the like
NAMES_A_TIME = re.compile(
    r"(?<![a-z])(year|date|decade|century|era|epoch|(sub)?period|generation|cohort|birth|born|death|died)(?![a-z])",
    re.I,
)
NAMES_A_PLACE = re.compile("place|city|town|country|region", re.I)


def overlap(design: Design, group: np.ndarray) -> float:
    """The share of the variance of dates that is left within the groups of a column."""
    tokens, time = design.documents.tokens, design.time_in_stratum
    within = centred(time, tokens, crossed(design.strata, group))
    return float(ratio(tokens @ within**2, tokens @ time**2))


def mixes(design: Design) -> dict[str, np.ndarray]:
    """The metadata columns whose mix could shift and mislead, each with its documents' groups."""
    columns = {}
    for name, (group, values) in grouping_columns(design.documents).items():
        people = name == design.cluster or len(values) > MOST_KINDS
        lasts = overlap(design, group) >= (LASTING if people else LEAST_OVERLAP)
        if lasts and name not in design.adjust and not _restates_the_date(name, group, values, design):
            columns[name] = group
    return columns


def _restates_the_date(name: str, group: np.ndarray, values: Sequence[str], design: Design) -> bool:
    """By its name, or as its values are years, or numbers that grow with the date."""
    if NAMES_A_TIME.search(name) and not NAMES_A_PLACE.search(name):
        return True
    found = [re.search(r"\d{4}|\d+", value) for value in values]
    numbers = np.array([float(number[0]) if number else np.nan for number in found])[group]
    known = ~np.isnan(numbers)
    if known.mean() < 0.5 or not np.ptp(numbers[known]):
        return False
    years = design.years[design.documents.period][known]
    if np.mean(np.abs(numbers[known] - years) <= 100) > 0.9 and years.min() > 200:  # within a lifetime
        return True
    in_step = np.ptp(years) > 0 and abs(np.corrcoef(numbers[known], years)[0, 1]) >= IN_STEP
    return bool(in_step and len(np.unique(numbers[known])) > 2)


class MixCheck:
    """Tests a trend again within the groups of each column whose mix bears on its slope."""

    def __init__(self, design: Design) -> None:
        tokens, columns = design.documents.tokens, mixes(design) if design.tests_periods else {}
        self.names = np.array(["", *columns], dtype=object)
        weights = []
        for group in [design.strata, *(crossed(design.strata, group) for group in columns.values())]:
            time = centred(design.time_in_stratum, tokens, group)
            weights += [time, group_means(time**2, tokens, group)[group]]
        self.weights = np.column_stack(weights)

        @cache
        def within(name: str) -> tuple[Design, TrendTest]:
            adjusted = replace(design, adjust=[*design.adjust, name])
            return adjusted, TrendTest(adjusted)

        self._within, self._building = within, Lock()  # or each thread would build its own

    def columns(self, tally: Tally, direction: np.ndarray, p: np.ndarray) -> dict[str, np.ndarray]:
        """`mix_p`, the largest p value within groups, or else `p`; and `mix`, the column most to blame."""
        # First Newton steps from no trend, so each slope is a ratio of two sums over the word's occurrences.
        sums = tally.by_document @ self.weights
        slopes = ratio(sums[:, ::2], sums[:, 1::2])
        kept = ratio(slopes * direction[:, None], np.abs(slopes[:, :1]), otherwise=1)
        largest = np.full(len(p), -1.0)
        blamed = kept[:, 1:].argmin(axis=1) + 1 if len(self.names) > 1 else np.zeros(len(p), int)
        for number, name in list(enumerate(self.names))[1:]:
            if len(words := np.flatnonzero((p < LEVEL) & (np.abs(kept[:, number] - 1) > SLIGHT))):
                with self._building:
                    design, test = self._within(name)
                within = test.p(Tally.of(tally.by_document[words].T, design), direction[words])
                within[within < LEVEL] /= 2  # one side is enough, as the direction is already given
                within[kept[words, number] < LEAST_KEPT] = 1
                # A mix that works against a trend may hide some of its strength, but cannot explain it.
                within = np.where(kept[words, number] > 1, np.minimum(within, p[words]), within)
                blamed[words[within > largest[words]]] = number
                largest[words] = np.maximum(largest[words], within)
        return {"mix": self.names[blamed], "mix_p": np.where(largest < 0, p, largest)}
