"""Standard errors of the logistic lines, from how far each moves when part of the corpus is left out."""

from typing import NamedTuple

import numpy as np

from wordtide.compiled import compiled
from wordtide.stats.scan.design import Design
from wordtide.stats.scan.grid import Grid
from wordtide.stats.scan.pieces import Pieces
from wordtide.stats.scan.rows import Cells, cells, ratio


class Fit(NamedTuple):
    """Some words' counts beside their fitted lines."""

    counts: Cells  # words x documents
    levels: Cells  # words x strata
    centre: np.ndarray
    chances: np.ndarray  # words x the grid's dates: what the lines give


class Jackknife:
    """Leaves out one fold of the documents at a time, and takes one Newton step from the full fit."""

    def __init__(self, design: Design, fold: np.ndarray, widening: float = 1.0) -> None:
        self.widening, self.pieces = widening, Pieces.of(design, fold)
        self.folds, self.document_time = self.pieces.folds, design.time[design.documents.period]
        tokens = self.pieces.tokens(design)
        self.tokens = {grid: cells(grid.gather(tokens)) for grid in (design.grids.coarse, design.grids.exact)}

    def errors(self, fit: Fit, grid: Grid) -> np.ndarray:
        """Standard errors of the level and the slope, never less than independent tokens would give."""
        pull, lost, information = _leave_out(
            fit, self.pieces, self.document_time, self.tokens[grid], grid.time
        )
        left = information[..., None] - lost
        left[left < 1e-9 * information[..., None]] = 0
        variance = ratio(pull, left).var(axis=2) * (self.folds - 1) * self.widening
        return np.sqrt(np.maximum(variance, ratio(np.ones(1), information, otherwise=np.nan)))


@compiled
def _leave_out(
    fit: Fit, pieces: Pieces, document_time: np.ndarray, tokens: Cells, time: np.ndarray
) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """For the level and the slope of each word: each fold's pull on it, the information lost with it, and all there is.

    `tokens` is pieces x the dates in `time`.
    """
    counts, levels, words = fit.counts, fit.levels, len(fit.centre)
    pull, lost = np.zeros((2, words, pieces.folds)), np.zeros((2, words, pieces.folds))
    information = np.zeros((2, words))
    seen, sums, terms = (
        np.zeros((len(pieces.fold), 2)),
        np.empty((len(pieces.fold), 5)),
        np.empty((len(time), 5)),
    )
    for word in range(words):
        for date in range(len(time)):
            p, t = fit.chances[word, date], time[date] - fit.centre[word]
            w = p * (1 - p)
            terms[date] = p, p * t, w, w * t, w * t * t
        for at in range(counts.starts[word], counts.starts[word + 1]):
            document = counts.columns[at]
            seen[pieces.of_document[document], 0] += counts.values[at]
            seen[pieces.of_document[document], 1] += counts.values[at] * document_time[document]
        for at in range(levels.starts[word], levels.starts[word + 1]):
            level, stratum = levels.values[at], levels.columns[at]
            own = range(pieces.starts[stratum], pieces.starts[stratum + 1])
            total, all_mass, all_first, all_second = 0.5, 0.0, 0.0, 0.0
            for piece in own:
                expected = expected_dates = mass = first = second = 0.0
                for cell in range(tokens.starts[piece], tokens.starts[piece + 1]):
                    size, date = level * tokens.values[cell], tokens.columns[cell]
                    expected += size * terms[date, 0]
                    expected_dates += size * terms[date, 1]
                    mass += size * terms[date, 2]
                    first += size * terms[date, 3]
                    second += size * terms[date, 4]
                sums[piece] = expected, expected_dates, mass, first, second
                total += seen[piece, 0]
                all_mass, all_first, all_second = all_mass + mass, all_first + first, all_second + second
            spread = all_second - (all_first * (all_first / all_mass) if all_mass > 0 else 0.0)
            information[0, word] += all_mass
            information[1, word] += spread
            for piece in own:
                count, expected, fold = seen[piece, 0], sums[piece, 0], pieces.fold[piece]
                mass, first, mean = all_mass - sums[piece, 2], all_first - sums[piece, 3], 0.0
                if mass >= 1e-9 * all_mass and mass > 0:
                    mean, dated_excess = (
                        first / mass,
                        seen[piece, 1] - count * fit.centre[word] - sums[piece, 1],
                    )
                    pull[1, word, fold] += dated_excess - mean * (count - expected)
                # Refitting the level scales what is left of the fit to what is left of the count.
                scale = (total - count) / (total - expected) if total > expected else 0.0
                lost[1, word, fold] += spread - scale * (all_second - sums[piece, 4] - first * mean)
                pull[0, word, fold] += count - expected
                lost[0, word, fold] += sums[piece, 2]
                seen[piece, 0] = seen[piece, 1] = 0
    return pull, lost, information
