"""Each word's course in one word and a year. A description: nothing here is a test."""

from dataclasses import dataclass

import numpy as np
from scipy import sparse

from wordtide.trends import templates
from wordtide.trends.grouping import pooled, ratio
from wordtide.trends.spans import Spans
from wordtide.trends.templates import Templates, in_weighted_space, lagged_product

FEWEST_PERIODS = 6
MOST_EPISODES = 8
# In units of the word's own noise variance: what a shape must explain to be more than flat, and how
# much better than a gradual change a sudden or a passing one must fit.
CLEAR = 20.0
CLEAR_RAMP = 14.0
CLEAR_EPISODE = 14.0
HANDICAP = 4.0
EPISODE_HEIGHT = 2.0  # times the word's median rate


@dataclass(frozen=True)
class _Match:
    """The best of a set of templates, for each word."""

    index: np.ndarray
    size: np.ndarray  # signed; its square is the variation explained
    residual: np.ndarray
    noise: np.ndarray  # the variance that chance gives `size`

    @property
    def strength(self) -> np.ndarray:
        return self.size**2 / self.noise


class Shapes:
    def __init__(self, spans: Spans) -> None:
        self.spans = spans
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
        words = np.arange(len(counts))
        shape, detail = np.full(len(words), "flat", dtype=object), np.full(len(words), "", dtype=object)
        year = np.full(len(words), np.nan)
        columns = {"shape": shape, "shape_year": year, "shape_detail": detail}
        if len(self.weights) < FEWEST_PERIODS:
            shape[:] = "too few periods"
            return columns
        mean = ratio(counts.sum(axis=1), tokens.sum(axis=1))[:, None]
        rates = np.where(tokens > 0, ratio(counts, tokens), mean)
        # Near the root for ordinary rates, whose noise is that of counting; a logarithm for high ones.
        lifted = rates + mean + 0.5 / self.typical
        course = in_weighted_space(np.log(lifted), self.weights).astype(np.float32)
        scatter = (
            pooled(rows.power(2), self.spans.of_document, len(self.weights)) - counts**2 / self.documents
        )
        scatter = (self.weights * ratio(scatter, (tokens * lifted) ** 2)).astype(np.float32)

        kinds = [self.ramps, self.steps, self.bumps]
        matches = [_best_match(course, scatter, kind) for kind in kinds]
        explained = np.stack([match.size**2 for match in matches])
        clear = np.stack([match.strength for match in matches]) > np.array([[CLEAR_RAMP], [CLEAR], [CLEAR]])
        noise = np.min([match.noise for match in matches], axis=0)
        merit = np.where(clear, explained - np.array([[0], [HANDICAP], [HANDICAP]]) * noise, 0)
        names = [("rise", "fall"), ("step", "step"), ("peak", "trough")]
        for number, (kind, match, (up, down)) in enumerate(zip(kinds, matches, names, strict=True)):
            won = (merit.argmax(axis=0) == number) & clear[number]
            shape[won] = np.where(match.size[won] > 0, up, down)
            year[won] = self.spans.years[kind.at[match.index[won]]]
            if kind is self.steps:
                detail[won] = np.where(match.size[won] > 0, "up", "down")
            elif kind is self.bumps:
                detail[won] = [self._dates(kind.first[i], kind.last[i]) for i in match.index[won]]

        for word, bursts in self._episodes(course, scatter, explained.max(axis=0)).items():
            tall = [
                b for b in bursts if self._height(rates[word], b) > EPISODE_HEIGHT * np.median(rates[word])
            ]
            if len(stretches := self._stretches(tall)) > 1:
                shape[word], year[word] = "episodes", self.spans.years[self.bursts.at[tall[0]]]
                detail[word] = ", ".join(self._dates(*stretch) for stretch in stretches)
        return columns

    def _episodes(self, course: np.ndarray, scatter: np.ndarray, rival: np.ndarray) -> dict[int, list[int]]:
        """Takes out the strongest burst again and again. Keeps the words for which that beats one shape."""
        most = min(MOST_EPISODES, len(self.weights) // 8)
        found, kept = np.zeros((len(course), most), dtype=int), np.zeros(len(course), dtype=int)
        explained = np.zeros(len(course))
        for count in range(1, most + 1):
            match = _best_match(course, scatter, self.bursts, upward=True)
            found[:, count - 1], course = match.index, match.residual
            explained += match.size**2
            better = explained - (count - 1) * CLEAR_EPISODE / 2 * match.noise > rival
            kept[better & (match.strength > CLEAR_EPISODE)] = count
        return {int(word): found[word, : kept[word]].tolist() for word in np.flatnonzero(kept > 1)}

    def _height(self, rates: np.ndarray, burst: int) -> float:
        return rates[self.bursts.first[burst] : self.bursts.last[burst] + 1].max()

    def _stretches(self, bursts: list[int]) -> list[list[int]]:
        """The first and last period of each episode, with bursts that touch or nearly touch as one."""
        stretches: list[list[int]] = []
        for first, last in sorted((self.bursts.first[b], self.bursts.last[b]) for b in bursts):
            if stretches and first <= stretches[-1][1] + 3:
                stretches[-1][1] = max(last, stretches[-1][1])
            else:
                stretches.append([first, last])
        return stretches

    def _dates(self, first: int, last: int) -> str:
        start, end = self.spans.first[first], self.spans.last[last]
        return start if start == end else f"{start} to {end}"


def _best_match(course: np.ndarray, scatter: np.ndarray, kind: Templates, upward: bool = False) -> _Match:
    """The noise is what the template leaves, allowing for its drift, or else the scatter among documents."""
    sizes = course @ kind.unit.T
    index = (sizes if upward else np.abs(sizes)).argmax(axis=1)
    size, unit = sizes[np.arange(len(index)), index], kind.unit[index]
    residual = course - size[:, None] * unit
    left = np.einsum("ij,ij->i", residual, residual)
    drift = ratio(lagged_product(residual), left).clip(0, 0.6) * kind.smoothness[index]
    over_time = left / (course.shape[1] - 3) * (1 + drift) / (1 - drift)
    among_documents = np.einsum("ij,ij,ij->i", unit, unit, scatter)
    return _Match(index, size, residual, np.maximum(np.maximum(over_time, among_documents), 1e-9))
