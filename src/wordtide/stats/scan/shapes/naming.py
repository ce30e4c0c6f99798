"""Each word's course in one word and a year."""

import numpy as np
from scipy import sparse

from wordtide.stats.scan.grouping import Groups
from wordtide.stats.scan.rows import ratio
from wordtide.stats.scan.shapes import templates
from wordtide.stats.scan.shapes.episodes import find_episodes
from wordtide.stats.scan.shapes.matching import Courses
from wordtide.stats.scan.spans import Spans

FEWEST_PERIODS = 6
FLAT, TOO_SHORT = "flat", "too few periods"
# In units of the word's own noise variance, for ramps, steps and bumps: what each must explain to be more
# than flat, and how much better than a lasting change a passing one must fit.
CLEAR = np.array([[10], [14], [16]])
HANDICAP = np.array([[0], [0], [3]])
NAMES = [("rise", "fall"), ("step", "step"), ("peak", "trough")]


class Shapes:
    def __init__(self, spans: Spans) -> None:
        self.spans = spans
        self.by_span = Groups(spans.of_document)
        self.documents = np.bincount(spans.of_document)
        self.typical = np.median(spans.tokens)
        self.weights = spans.tokens / (spans.tokens + self.typical)
        if len(spans.years) >= FEWEST_PERIODS:
            self.ramps = templates.ramps(spans.years, self.weights)
            self.steps = templates.steps(self.weights)
            self.bumps = templates.bumps(spans.years, self.weights, widest=1 / 3)
            self.bursts = templates.bumps(spans.years, self.weights, widest=1 / 30)

    def describe(
        self, rows: sparse.csr_array, counts: np.ndarray, tokens: np.ndarray
    ) -> dict[str, np.ndarray]:
        """From words x documents, and the counts and exposures of words x spans."""
        shape, detail = np.full(len(counts), FLAT, dtype=object), np.full(len(counts), "", dtype=object)
        year = np.full(len(counts), np.nan)
        columns = {"shape": shape, "shape_year": year, "shape_detail": detail}
        if len(self.weights) < FEWEST_PERIODS:
            shape[:] = TOO_SHORT
            return columns
        courses = self._courses(rows, counts, tokens)
        kinds = [self.ramps, self.steps, self.bumps]
        matches = [courses.best_match(kind) for kind in kinds]
        explained, noise = np.stack([m.size**2 for m in matches]), np.stack([m.noise for m in matches])
        clear = explained > CLEAR * noise
        winner = np.where(clear, explained - HANDICAP * noise.min(axis=0), 0).argmax(axis=0)
        for number, (kind, match) in enumerate(zip(kinds, matches, strict=True)):
            won = (winner == number) & clear[number]
            shape[won] = np.where(match.size[won] > 0, *NAMES[number])
            at = kind.at[match.index[won]]
            year[won] = self.spans.years[at]
            if kind is self.steps:
                detail[won] = (
                    np.where(match.size[won] > 0, "up in ", "down in ").astype(object) + self.spans.first[at]
                )
            elif kind is self.bumps:
                detail[won] = [self.spans.dates(kind.first[i], kind.last[i]) for i in match.index[won]]
            else:
                detail[won] = "around " + self.spans.first[at]
        for word, (top, stretches) in find_episodes(courses, self.bursts, explained.max(axis=0)).items():
            shape[word], year[word] = "episodes", self.spans.years[top]
            detail[word] = ", ".join(self.spans.dates(*stretch) for stretch in stretches)
        return columns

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
