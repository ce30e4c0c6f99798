"""The compiled loops that count a shard's tokens, and fetch the counts. They work on the arrays of sparse matrices."""

import numpy as np

from wordtide.compiled import U, compiled


@compiled
def count_by_document(
    stream: np.ndarray,
    weights: np.ndarray,
    starts: np.ndarray,
    documents: np.ndarray,
    row_of_type: np.ndarray,
    totals: np.ndarray,
) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """Tokens x documents, which also sets their `totals`. A document numbered -1 is left out."""
    rows = row_of_type[0]  # the edge of a document is not counted, so its number is one past the last
    tally, row_starts = np.zeros(rows + 1, weights.dtype), np.zeros(rows + 1, np.uint32)
    cell_rows, cell_counts = np.empty(len(stream), np.uint32), np.empty(len(stream), weights.dtype)
    cell_starts, cells = np.zeros(len(starts), U), U(0)
    for at, document in enumerate(documents):
        if document >= 0:
            tally[rows], total = 1, 0  # as if seen, so that what is not counted gets no cell
            for position in range(U(starts[at]), U(starts[at + 1])):
                row = cell_rows[cells] = row_of_type[stream[position]]
                cells += U((tally[row] == 0) & (weights[position] != 0))
                tally[row] += weights[position]
            for cell in range(cell_starts[at], cells):
                row = cell_rows[cell]
                total += tally[row]
                cell_counts[cell], tally[row] = tally[row], 0
                row_starts[row + U(1)] += 1
            totals[document] = total
        cell_starts[at + 1] = cells

    row_starts = np.cumsum(row_starts).astype(np.uint32)
    free, columns, counts = row_starts.copy(), np.empty(cells, np.uint32), np.empty(cells, weights.dtype)
    for at, document in enumerate(documents):
        for cell in range(cell_starts[at], cell_starts[at + 1]):
            row = cell_rows[cell]
            place = free[row]
            free[row], columns[place], counts[place] = place + 1, document, cell_counts[cell]
    return counts, columns, row_starts


@compiled
def pool_columns(
    counts: np.ndarray, columns: np.ndarray, row_starts: np.ndarray, group: np.ndarray, groups: int
) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """Rows x groups of columns."""
    tally, starts = np.zeros(groups, np.int64), np.zeros(len(row_starts), np.uint32)
    sums, pooled, cells = np.empty(len(counts), np.int64), np.empty(len(counts) + 1, np.uint32), U(0)
    for row in range(len(row_starts) - 1):
        for cell in range(U(row_starts[row]), U(row_starts[row + 1])):
            column = pooled[cells] = group[columns[cell]]
            cells += U(tally[column] == 0)
            tally[column] += counts[cell]
        for cell in range(U(starts[row]), cells):
            sums[cell], tally[pooled[cell]] = tally[pooled[cell]], 0
        starts[row + 1] = cells
    return sums[:cells].copy(), pooled[:cells], starts


@compiled
def gather_columns(
    columns: np.ndarray,
    starts: np.ndarray,
    documents: np.ndarray,
    values: np.ndarray,
    row_of: np.ndarray,
    filled: np.ndarray,
    rows: np.ndarray,
    counts: np.ndarray,
) -> None:
    """Copies each stored token that has a column to where that column of `rows` and `counts` is `filled`."""
    for token, column in enumerate(columns):
        if column >= 0:
            for cell in range(U(starts[token]), U(starts[token + 1])):
                place = U(filled[column])
                rows[place], counts[place] = row_of[U(documents[cell])], values[cell]
                filled[column] += 1
