"""How often the periods in random order give a least-squares line as steep."""

from collections.abc import Callable, Iterator

import numpy as np
from scipy import sparse

from wordtide.stats.scan.rows import DENSE, centred_rows, for_products, ratio, unit_rows

TIE = 1e-6  # correlations this close are equal but for rounding
CELLS_AT_ONCE = 4_000_000
PANEL_CELLS = 131_072  # small enough to stay in the processor's cache


def shuffled_years(years: np.ndarray, permutations: int, seed: int) -> Iterator[np.ndarray]:
    """Periods x permutations, some at a time, each column centred and of length one. All words share them."""
    random, unit = np.random.default_rng([seed, 2]), unit_rows(years).astype(np.float32)
    most = min(permutations, max(1, CELLS_AT_ONCE // len(years)))
    shuffled = random.permuted(np.tile(unit, (most, 1)), axis=1).T.copy()
    yield shuffled
    for done in range(most, permutations, most):
        # One more shuffle, applied to all the first ones, gives as many new ones at the cost of a copy.
        yield shuffled[random.permutation(len(years)), : permutations - done]


def permuted_slopes(probabilities: np.ndarray, years: np.ndarray, permutations: int, seed: int) -> np.ndarray:
    """Words x permutations: the slopes that `permutation_p` compares with the observed one."""
    offsets = probabilities - probabilities.mean(axis=1, keepdims=True)
    products = [offsets @ shuffled for shuffled in shuffled_years(years, permutations, seed)]
    return ratio(np.hstack(products), np.std(years, keepdims=True) * np.sqrt(len(years)))


def permutation_p(
    probabilities: sparse.csr_array, years: np.ndarray, permutations: int, seed: int, spread: Callable = map
) -> np.ndarray:
    """Two-sided, (b + 1) / (n + 1). `spread` is `map`, or a thread pool's."""
    words, periods = probabilities.shape
    squares = probabilities.power(2).sum(axis=1)
    variation = squares - probabilities.sum(axis=1) ** 2 / periods
    scale = ratio(np.ones(words), np.sqrt(np.where(variation > 1e-14 * squares, variation, 0)))
    scaled = sparse.csr_array(probabilities * scale[:, None])
    observed = (np.abs(scaled @ unit_rows(years)) - TIE).astype(np.float32)
    reached, width = np.zeros(words), np.clip(PANEL_CELLS // periods, 128, 1024)

    def count(rows: np.ndarray, values: np.ndarray | sparse.csc_array, panels: list[np.ndarray]) -> None:
        for panel in panels:
            r = values @ panel
            beyond = np.abs(r, out=r) >= observed[rows, None]
            reached[rows] += beyond.view(np.uint8).sum(axis=1, dtype=np.uint16)

    # Words of like frequency go together, so that the rare ones can be multiplied as sparse rows.
    frequent, most = np.diff(scaled.indptr) > DENSE * periods, PANEL_CELLS // width
    kinds = np.flatnonzero(frequent), np.flatnonzero(~frequent)
    tiles = [rows[start : start + most] for rows in kinds for start in range(0, len(rows), most)]
    blocks = [_in_single_precision(scaled[rows]) for rows in tiles]
    for shuffled in shuffled_years(years, permutations, seed):
        panels = [shuffled[:, first : first + width].copy() for first in range(0, shuffled.shape[1], width)]
        list(spread(count, tiles, blocks, [panels] * len(tiles)))
    return (reached + 1) / (permutations + 1)


def _in_single_precision(rows: sparse.csr_array) -> np.ndarray | sparse.csc_array:
    """Dense rows are centred, so that it is enough. Sparse ones go by period, so each date is fetched once."""
    values = for_products(rows)
    return (centred_rows(values) if isinstance(values, np.ndarray) else values.tocsc()).astype(np.float32)
