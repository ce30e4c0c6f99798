"""Stochastic OT (Boersma and Hayes 2001): normal noise on ranking values, then strict domination.

Probabilities come from quadrature, for any number of candidates. Going down the ranking scale, each
constraint that tells the surviving candidates apart narrows them to a smaller set. A set's density over the
scale flows into the sets that it can narrow to, and what reaches a final set is its probability.
"""

from dataclasses import dataclass
from functools import cache

import numpy as np
from scipy import sparse
from scipy.special import log_ndtr

from wordtide.analyses.grammars.tableaux import Drift, Tableaux, TooLargeError
from wordtide.analyses.grammars.theories.noisy import Prediction, hazard

SIGMA = 2.0
STEP, MARGIN = 0.4, 6.0  # of the grid, in units of SIGMA
MOST_STEPS = 40_000  # narrowings, over all tableaux


@dataclass(frozen=True)
class _Narrowing:
    source: tuple[int, ...]
    target: tuple[int, ...]
    triggers: list[int]  # the constraints that bring it about, if one of them is ranked next
    settled: list[int]  # those that tell the source apart, but not the target


@dataclass(frozen=True)
class _Layer:
    """The narrowings from all sets of one size."""

    source: np.ndarray
    target: np.ndarray
    triggers: sparse.csr_array
    settled: sparse.csr_array
    out_of: sparse.csr_array
    into: sparse.csr_array


class StochasticOT:
    """Called like the theories in `noisy`, with ranking values followed by the slopes of any drift."""

    def __init__(self, tableaux: Tableaux, drift: Drift | None = None) -> None:
        if (tableaux.sizes - 1).sum() > MOST_STEPS:
            raise TooLargeError
        slots, self.placement = _slots(tableaux, drift)
        narrowings_of = cache(_narrowings)
        sets: dict[tuple[int, tuple[int, ...]], int] = {}
        layers: dict[int, list[tuple[int, int, np.ndarray, np.ndarray]]] = {}
        steps = 0
        for index, block in enumerate(np.split(tableaux.gaps, tableaux.starts[1:])):
            sets[index, tuple(range(len(block)))] = len(sets)
            # Only the order of violations matters, so many tableaux share one pattern.
            narrowings = narrowings_of(tuple(map(tuple, (block[:, None] > block).sum(axis=1).tolist())))
            if (steps := steps + len(narrowings)) > MOST_STEPS:
                raise TooLargeError
            for step in narrowings:
                source, target = (sets.setdefault((index, s), len(sets)) for s in (step.source, step.target))
                entry = (source, target, slots[index, step.triggers], slots[index, step.settled])
                layers.setdefault(len(step.source), []).append(entry)
        self.layers = [_layer(layers[size], len(sets), len(self.placement)) for size in sorted(layers)[::-1]]
        self.whole = np.array([len(members) == tableaux.sizes[index] for index, members in sets], float)
        inner = {source for layer in self.layers for source in layer.source.tolist()}
        winners = [
            tableaux.starts[index] + np.array(members if at not in inner else (), int)
            for (index, members), at in sets.items()
        ]
        ties = np.array([1 / max(1, len(rows)) for rows in winners])
        self.winners = (_marks(winners, len(tableaux.gaps)) * ties[:, None]).T.tocsr()
        self.possible = self.winners.sum(axis=1) > 0

    def __call__(self, parameters: np.ndarray) -> Prediction:
        """The candidates' probabilities under these ranking values, integrated on a grid."""
        means = self.placement @ parameters / SIGMA
        grid = STEP * np.arange((means.min() - MARGIN) // STEP, (means.max() + MARGIN) // STEP + 1)
        z = grid - means[:, None]
        log_cdf = log_ndtr(z)
        rate, above = hazard(z, log_cdf), _sums_from_above(len(grid))
        inflow, kept = np.zeros((len(self.whole), len(grid))), []
        for depth, layer in enumerate(self.layers):
            waiting = self.whole[layer.source, None] + (inflow[layer.source] @ above if depth else 0)
            below, next_up = STEP * np.exp(layer.settled @ log_cdf), layer.triggers @ rate
            inflow += layer.into @ (waiting * below * next_up)
            kept.append((waiting, below, next_up))

        def back(gradient: np.ndarray) -> np.ndarray:
            on_inflow = np.repeat((self.winners.T @ gradient)[:, None], len(grid), axis=1)
            on_log_cdf, on_rate = np.zeros_like(z), np.zeros_like(z)
            for layer, (waiting, below, next_up) in zip(self.layers[::-1], kept[::-1], strict=True):
                pull = on_inflow[layer.target] * below
                on_rate += layer.triggers.T @ (pull * waiting)
                on_log_cdf += layer.settled.T @ (pull * waiting * next_up)
                if layer is not self.layers[0]:
                    on_inflow += layer.out_of @ (pull * next_up @ above.T)
            return (rate * (on_rate * (z + rate) - on_log_cdf)).sum(axis=1) @ self.placement / SIGMA

        return np.maximum(self.winners @ (self.whole + inflow.sum(axis=1)), 0), back


def _narrowings(ranks: tuple[tuple[int, ...], ...]) -> list[_Narrowing]:
    violations = np.array(ranks)

    @cache
    def deciding(members: tuple[int, ...]) -> list[int]:
        return np.flatnonzero(np.ptp(violations[list(members)], axis=0)).tolist()

    everyone = tuple(range(len(violations)))
    found, pending, met = [], [everyone], {everyone}
    while pending:
        source = pending.pop()
        block, targets = violations[list(source)], dict[tuple[int, ...], list[int]]()
        best = block == block.min(axis=0)
        for constraint in deciding(source):
            targets.setdefault(tuple(np.array(source)[best[:, constraint]].tolist()), []).append(constraint)
        for target, triggers in targets.items():
            settled = sorted(set(deciding(source)) - set(deciding(target)))
            found.append(_Narrowing(source, target, triggers, settled))
        pending += [target for target in targets if target not in met]
        met.update(targets)
        if len(found) > MOST_STEPS:
            raise TooLargeError
    return found


def _slots(tableaux: Tableaux, drift: Drift | None) -> tuple[np.ndarray, np.ndarray]:
    """Each tableau's constraints as rows of a matrix that turns parameters into their ranking values."""
    count, width = len(tableaux.sizes), tableaux.gaps.shape[1]
    drift = drift or Drift(np.zeros((count, 0)), np.zeros((0, width)))
    slots, rows = np.zeros((count, width), int), np.zeros((0, width + len(drift.direction)))
    for constraint in range(width):
        moves, which = np.unique(drift.values * drift.direction[:, constraint], axis=0, return_inverse=True)
        slots[:, constraint] = len(rows) + which.ravel()
        rows = np.vstack([rows, np.c_[np.tile(np.arange(width) == constraint, (len(moves), 1)), moves]])
    return slots, rows


def _layer(entries: list[tuple[int, int, np.ndarray, np.ndarray]], sets: int, slots: int) -> _Layer:
    sources, targets, triggers, settled = zip(*entries, strict=True)
    source, target = np.array(sources), np.array(targets)
    out_of, into = (_marks(list(ends[:, None]), sets).T.tocsr() for ends in (source, target))
    return _Layer(source, target, _marks(list(triggers), slots), _marks(list(settled), slots), out_of, into)


def _marks(rows: list[np.ndarray], width: int) -> sparse.csr_array:
    """A matrix with ones in the given columns of each row."""
    ends = np.cumsum([0, *map(len, rows)])
    return sparse.csr_array((np.ones(ends[-1]), np.concatenate(rows), ends), shape=(len(rows), width))


def _sums_from_above(points: int) -> np.ndarray:
    """Integrates from each grid point upwards: the trapezoid rule, with Euler and Maclaurin's correction."""
    return np.tri(points) - np.eye(points) / 2 + (np.eye(points, k=-1) - np.eye(points, k=1)) / 24
