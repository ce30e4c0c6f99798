"""The loop that compares each word's early and late contexts."""

import numpy as np

from wordtide.compiled import U, compiled

SMOOTH = 16  # added to a count, so that a neighbour seen twice does not weigh as much as a habit
# A collocate is named if it is this many times commoner beside the word than beside others, this many standard
# errors commoner in one half than in the other, and found there in so many folds.
LEAST_LIFT, LEAST_Z, FEWEST_FOLDS = 3.0, 2.0, 3


@compiled
def compare_halves(
    windows: np.ndarray,
    offsets: np.ndarray,
    cells: np.ndarray,
    starts: np.ndarray,
    ends: np.ndarray,
    rates: np.ndarray,
    folds: int,
    named: int,
) -> tuple[np.ndarray, np.ndarray]:
    """For each range of rows: how alike its cells' contexts are, and the words that it gained and lost.

    A feature is a word plus its place's offset, and `rates` has each one's mean count in a window: infinite if it
    is not to be named. A row's cell is its fold, plus `folds` if it is late. Returns ranges x cells x cells of
    products of counts, and ranges x 2 x `named` of words. The products are weighted as in a chi-squared test, by
    the counts of both halves together, so the weights cannot make the halves differ.
    """
    products = np.zeros((len(starts), 2 * folds, 2 * folds), np.float32)
    changed = np.zeros((len(starts), 2, named), np.int32)
    slot_of, most = np.full(len(rates), -1, np.int32), windows.shape[1] * np.max(ends - starts)
    counts, met = np.zeros((most, 2 * folds), np.float32), np.empty(most, np.int32)
    words = len(rates) - offsets.max()
    word_of, used = (np.arange(len(rates)) % words).astype(np.uint16), np.empty(2 * folds + 1, np.uint8)
    totals, near = np.zeros(most, np.int32), np.zeros((words, 2), np.int32)
    for form in range(len(starts)):
        size, rows, late_rows, product = 0, ends[form] - starts[form], 0, products[form]
        for row in range(starts[form], ends[form]):
            late_rows += cells[row] >= folds
            for place in range(windows.shape[1]):
                feature = U(windows[row, place] + offsets[place])
                if slot_of[feature] < 0:
                    slot_of[feature], met[size] = size, feature
                    size += 1
                held = U(slot_of[feature])
                counts[held, cells[row]] += 1
                totals[held] += 1
                near[windows[row, place], int(cells[row] >= folds)] += 1
        late_share, strongest = late_rows / rows, np.zeros((2, named))
        for slot in range(size):
            feature, total = met[slot], totals[slot]
            cells_used = 0  # listed first, with no branch to mispredict
            for cell in range(2 * folds if total > 1 else 0):
                used[cells_used] = cell
                cells_used += counts[slot, cell] > 0
            for cell in used[:cells_used]:
                scaled = counts[slot, cell] / np.float32(total + SMOOTH)
                for other in range(2 * folds):
                    product[cell, other] += scaled * counts[slot, other]
            if total >= FEWEST_FOLDS and total >= LEAST_LIFT * rows * rates[feature]:
                # It is judged in all places together, since a word that only moved was neither gained nor lost.
                early, late = near[feature % words]
                z = (late - (early + late) * late_share) / np.sqrt(
                    max(early + late, 1) * late_share * (1 - late_share)
                )
                side, first = (0, folds) if z > 0 else (1, 0)
                if abs(z) > LEAST_Z and np.count_nonzero(counts[slot, first : first + folds]) >= FEWEST_FOLDS:
                    _insert(strongest[side], changed[form, side], abs(z), feature % words)
                    near[feature % words] = 0
            slot_of[feature], totals[slot] = -1, 0
        for feature in met[:size]:
            near[word_of[feature], 0] = near[word_of[feature], 1] = 0
        counts[:size] = 0
    return products, changed


@compiled
def _insert(strengths: np.ndarray, words: np.ndarray, strength: float, word: int) -> None:
    """Into a list that is kept from the strongest down."""
    for place in range(len(strengths)):
        if strength > strengths[place]:
            strengths[place], strength = strength, strengths[place]
            words[place], word = word, words[place]
