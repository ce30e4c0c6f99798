"""Each word's course in one word and a year, with that year's interval."""

from typing import TypeAlias

import numpy as np
import pandas as pd
from scipy import sparse

from wordtide.stats.scan.grouping import Groups
from wordtide.stats.scan.rows import first_and_last, ratio
from wordtide.stats.scan.shapes import templates
from wordtide.stats.scan.shapes.episodes import find_episodes
from wordtide.stats.scan.shapes.matching import Courses, Match
from wordtide.stats.scan.spans import PeriodRuns

Columns: TypeAlias = pd.DataFrame | dict[str, np.ndarray]  # for a few rows, arrays are many times quicker
FEWEST_PERIODS = 6  # a shape takes three figures to place, and as many again are needed to see the noise
FLAT, TOO_SHORT, EPISODES = "flat", "too few periods", "episodes"
NAMES = np.array([("rise", "fall"), ("step", "step"), ("peak", "trough"), ("jump", "jump")], dtype=object)
RAMP, STEP, BUMP, JUMP = range(4)
# In units of the word's own noise variance, for each of those kinds. CLEAR is what it must explain to be more than
# flat: noise does so in about 1% of words, and more easily the more templates there are. HANDICAP is how much
# better it must fit than a simpler kind, which it can imitate.
CLEAR = np.array([[10], [14], [16], [20]])
HANDICAP = np.array([[0], [0], [3], [16]])
# A jump needs no such margin where the rates show it plainly: one bound to NEARLY the highest rate, which is PLAIN
# times that at the end, and a next period still PLAIN times what went before. A bump must not fit better.
PLAIN, NEARLY = 3.0, 0.85
MOST = 0.5  # of a word's variation: a shape that explains this much will do for a word that is known to have changed
BOUND = 4.0  # standard errors between two neighbours, which slow drift cannot account for
# A date is plausible if it explains within this much of the best: the 95% point of the likelihood ratio for a
# change point, which is -2 log(1 - √0.95).
PLAUSIBLE = 7.35
DATES = ["shape_year", "shape_year_low", "shape_year_high"]


class Shapes:
    """Prepares the templates for these spans once, and then describes any rows of counts."""

    def __init__(self, spans: PeriodRuns) -> None:
        self.spans = spans
        self.by_span = Groups(spans.of_document)
        self.documents = np.bincount(spans.of_document)
        self.typical = np.median(spans.tokens)
        # Past the typical size, a period's own topics matter more than its sampling, so more text adds little.
        self.weights = weights = spans.tokens / (spans.tokens + self.typical)
        if len(years := spans.years) >= FEWEST_PERIODS:
            bumps = templates.bumps(years, weights, widest=1 / 3)
            self.kinds = [
                templates.ramps(years, weights),
                templates.steps(weights),
                bumps,
                templates.jumps(years, weights),
            ]
            self.bursts = templates.bumps(years, weights, widest=1 / 30)
            # A sudden change may have come at any time in a gap before it, or late in a long period before it.
            unit = min(1, np.diff(years).min())
            gaps = spans.opens[1:] - spans.closes[:-1] > 1.5 * unit
            since = np.where(gaps, spans.closes[:-1] + unit, spans.opens[1:])
            self.since = np.append(
                spans.opens[0], np.where(spans.closes[:-1] > spans.opens[:-1], years[:-1], since)
            )

    def describe(
        self, rows: sparse.csr_array, counts: np.ndarray, tokens: np.ndarray
    ) -> dict[str, np.ndarray]:
        """The nearest shape of each word, from words x documents, and the counts and tokens of words x spans.

        `settled_shapes` decides whether to keep one that is not clear.
        """
        words, spans = np.arange(len(counts)), self.spans
        shape, detail = np.full(len(words), TOO_SHORT, dtype=object), np.full(len(words), "", dtype=object)
        if len(self.weights) < FEWEST_PERIODS:
            undated = dict.fromkeys(DATES, np.full(len(words), np.nan))
            return {
                "shape": shape,
                **undated,
                "shape_detail": detail,
                "shape_is_clear": words >= 0,
                "shape_will_do": words >= 0,
            }
        courses = self._courses(rows, counts, tokens)
        matches = [
            courses.best_match(kind, either_way=number != JUMP) for number, kind in enumerate(self.kinds)
        ]
        explained, noise = np.stack([m.size**2 for m in matches]), np.stack([m.noise for m in matches])
        clear = explained > CLEAR * noise
        is_clear = clear.any(axis=0)
        winner = np.where(clear | ~is_clear, explained - HANDICAP * noise.min(axis=0), -np.inf).argmax(axis=0)
        jump, start = matches[JUMP], self.kinds[JUMP].at[matches[JUMP].index]
        plain = _is_plain_jump(courses.rates, start) & (explained[JUMP] > explained[BUMP])
        winner[plain & (self._bounds(courses, words, start) > BOUND**2 * jump.local)] = JUMP
        # The winning kind may be wrong, so all have a say in the interval, unless the change is one clear bound.
        rivals = np.ones_like(clear)
        at, slack = np.empty(len(words), dtype=int), PLAUSIBLE * noise[winner, words]
        for number, (kind, match) in enumerate(zip(self.kinds, matches, strict=True)):
            won = np.flatnonzero(winner == number)
            index, up = match.index[won], match.size[won] > 0
            shape[won], at[won] = NAMES[number, 1 - up], kind.at[index]
            detail[won] = self._details(number, index, up)
            if number in (STEP, JUMP):
                bound = won[self._bounds(courses, won, at[won]) > BOUND**2 * match.local[won]]
                slack[bound] = PLAUSIBLE * match.local[bound]
                rivals[:, bound] = np.arange(len(NAMES))[:, None] == number
        low, high = self._plausible_dates(matches, explained[winner, words] - slack, rivals)
        for word, (top, stretches) in find_episodes(courses, self.bursts, explained.max(axis=0)).items():
            shape[word], is_clear[word], at[word] = EPISODES, True, self.bursts.at[top]
            low[word], high[word] = spans.opens[self.bursts.first[top]], spans.closes[self.bursts.last[top]]
            detail[word] = ", ".join(spans.dates(*stretch) for stretch in stretches)
        year = spans.years[at]
        dates = dict(zip(DATES, (year, np.minimum(low, year), np.maximum(high, year)), strict=True))
        will_do = explained.max(axis=0) > MOST * np.einsum("ij,ij->i", courses.values, courses.values)
        return {
            "shape": shape,
            **dates,
            "shape_detail": detail,
            "shape_is_clear": is_clear,
            "shape_will_do": will_do,
        }

    def _details(self, number: int, index: np.ndarray, up: np.ndarray) -> np.ndarray:
        """The dates of these templates of one kind, in words."""
        kind, (chosen, which) = self.kinds[number], np.unique(index, return_inverse=True)
        first, last = (kind.first, kind.last) if number == BUMP else (kind.at, kind.at)
        dates = np.array([self.spans.dates(first[i], last[i]) for i in chosen], dtype=object)[which]
        if number == BUMP:
            return dates
        return (
            "around " + dates if number == RAMP else np.where(up, "up in ", "down in ").astype(object) + dates
        )

    def _bounds(self, courses: Courses, words: np.ndarray, at: np.ndarray) -> np.ndarray:
        """The variation that each word's move into its period `at` would explain."""
        before, after = self.weights[at - 1], self.weights[at]
        move = courses.values[words, at] / np.sqrt(after) - courses.values[words, at - 1] / np.sqrt(before)
        return move**2 / (1 / before + 1 / after)

    def _plausible_dates(self, matches: list[Match], least: np.ndarray, rivals: np.ndarray) -> np.ndarray:
        """The earliest and the latest year of the templates that explain `least`, among kinds x words of `rivals`."""
        spans, least_fit = self.spans, (np.sqrt(least.clip(0)) * (1 - 1e-5)).astype(np.float32)
        low, high = np.full(len(least), np.inf), np.full(len(least), -np.inf)
        for number, (kind, match) in enumerate(zip(self.kinds, matches, strict=True)):
            words = np.flatnonzero((np.abs(match.size) >= least_fit) & rivals[number])
            first, last = first_and_last(match.fits[words] >= least_fit[words, None])
            opens = self.since if number in (STEP, JUMP) else spans.opens
            low[words] = np.minimum(low[words], opens[kind.earliest[first]])
            high[words] = np.maximum(high[words], spans.closes[kind.latest[last]])
        return np.array([low, high])

    def _courses(self, rows: sparse.csr_array, counts: np.ndarray, tokens: np.ndarray) -> Courses:
        mean = ratio(counts.sum(axis=1), tokens.sum(axis=1))[:, None]
        rates = np.where(tokens > 0, ratio(counts, tokens), mean)
        # Nearly linear for ordinary rates, whose noise is that of counting; a logarithm for high ones.
        lifted = rates + mean + 0.5 / self.typical
        squares = self.by_span.pool(rows.power(2))
        # Half the scatter among documents is enough to keep one or two of them from making a shape.
        variance = np.maximum((squares - counts**2 / self.documents) / 2, counts)
        active = np.minimum(ratio(rates, mean), 1)
        return Courses(
            rates,
            values=templates.in_weighted_space(np.log(lifted), self.weights).astype(np.float32),
            sampling=(self.weights * ratio(variance, (tokens * lifted) ** 2)).astype(np.float32),
            active=np.maximum(active[:, 1:], active[:, :-1]).astype(np.float32),
        )


def _is_plain_jump(rates: np.ndarray, at: np.ndarray) -> np.ndarray:
    """For words x periods, and a date for each. The end is the last third of the periods from that date on."""
    words, periods = np.arange(len(at)), rates.shape[1]
    late = np.arange(periods) >= (periods - np.ceil((periods - at) / 3))[:, None]
    end = (rates * late).sum(axis=1) / late.sum(axis=1)
    before, top, after = (rates[words, at + shift] for shift in (-1, 0, 1))
    before = np.maximum(before, (rates * (np.arange(periods) < at[:, None])).sum(axis=1) / at)
    return (after > PLAIN * before) & (top > PLAIN * end) & (top > NEARLY * rates.max(axis=1))


def settled_shapes(rows: Columns, trend: np.ndarray, changed: np.ndarray) -> dict[str, np.ndarray]:
    """The scanned rows' shapes, with each that is not clear made to agree with the tests.

    It becomes the word's `trend` ("rise", "fall" or ""), stays if the word `changed` and it will do, and else is flat.
    """
    unclear = ~np.asarray(rows["shape_is_clear"], bool)
    trending = unclear & (trend != "")
    flat = unclear & (trend == "") & ~(changed & np.asarray(rows["shape_will_do"], bool))
    year = np.where(trending, np.round(rows["centre_year"], 1), rows["shape_year"])
    return {
        "shape": np.where(flat, FLAT, np.where(trending, trend, rows["shape"])),
        "shape_year": np.where(flat, np.nan, year),
        "shape_year_low": np.where(flat, np.nan, np.minimum(rows["shape_year_low"], year)),
        "shape_year_high": np.where(flat, np.nan, np.maximum(rows["shape_year_high"], year)),
        "shape_detail": np.where(trending | flat, "", rows["shape_detail"]),
    }
