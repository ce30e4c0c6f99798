"""Arithmetic on arrays that have a row a word."""

from typing import NamedTuple

import numpy as np
from scipy import sparse

MILLION = 1e6
DENSE = 0.12  # the share of filled cells from which a dense product is the faster
LARGEST_DENSE = 20_000_000  # cells: to fill in more takes longer than the product saves


class Cells(NamedTuple):
    """A sparse matrix by rows, for a compiled loop. Always of the same types, so that the loop is compiled once."""

    starts: np.ndarray
    columns: np.ndarray
    values: np.ndarray


def cells(rows: sparse.csr_array) -> Cells:
    """Its arrays, with unsigned indices: a signed one costs a test at each use."""
    columns = rows.indices.astype(np.int32, copy=False).view(np.uint32)
    return Cells(rows.indptr.astype(np.uint64), columns, rows.data.astype(float, copy=False))


def as_rows(counts: sparse.sparray) -> sparse.csr_array:
    """Words x documents in floating point, from documents x words."""
    return sparse.csr_array(counts.T, dtype=float)


def ratio(above: np.ndarray, below: np.ndarray, otherwise: float = 0.0) -> np.ndarray:
    """above / below, where `below` is positive."""
    with np.errstate(all="ignore"):
        return np.where(below > 0, np.divide(above, below).astype(float, copy=False), otherwise)


def centred_rows(values: np.ndarray) -> np.ndarray:
    """Each value less its row's mean; exactly zero in a constant row."""
    shifted = values - values[..., :1]
    shifted -= shifted.mean(axis=-1, keepdims=True)
    return shifted


def unit_rows(values: np.ndarray) -> np.ndarray:
    """Centred and of length one, so that a product is a correlation. A constant row becomes zeros."""
    centred = centred_rows(values)
    return ratio(centred, np.linalg.norm(centred, axis=-1, keepdims=True))


def first_and_last(seen: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """The first and the last true column of each row."""
    return seen.argmax(axis=1), seen.shape[1] - 1 - seen[:, ::-1].argmax(axis=1)


def largest(rows: sparse.csr_array) -> tuple[np.ndarray, np.ndarray]:
    """Each row's largest value and its first column; 0 and -1 for an empty row."""
    lengths = np.diff(rows.indptr)
    filled, most, column = lengths > 0, np.zeros(len(lengths)), np.full(len(lengths), -1)
    begins = rows.indptr[:-1][filled]
    most[filled] = np.maximum.reduceat(rows.data, begins)
    tops = np.flatnonzero(rows.data == np.repeat(most, lengths))
    column[filled] = np.minimum.reduceat(rows.indices[tops], np.searchsorted(tops, begins))
    return most, column


def weighted(rows: sparse.csr_array, weights: np.ndarray) -> sparse.csr_array:
    """Each column times its weight."""
    return with_values(rows, rows.data * weights.take(rows.indices))


def with_values(rows: sparse.csr_array, values: np.ndarray) -> sparse.csr_array:
    """Other values in the same cells."""
    return sparse.csr_array((values, rows.indices, rows.indptr), rows.shape)


def as_sparse(values: np.ndarray) -> sparse.csr_array:
    """Several times as fast as scipy's own conversion, which does not use a mask."""
    rows, columns = values.shape
    filled = np.flatnonzero(values != 0)
    starts = np.searchsorted(filled, columns * np.arange(rows + 1))
    return sparse.csr_array((values.take(filled), filled % columns, starts), values.shape)


def for_products(matrix: sparse.sparray) -> sparse.csr_array | np.ndarray:
    """Dense or sparse, whichever is multiplied faster."""
    size = np.prod(matrix.shape)
    return matrix.toarray() if DENSE * size < matrix.nnz and size <= LARGEST_DENSE else matrix.tocsr()


def dense_product(rows: sparse.csr_array, matrix: sparse.sparray) -> np.ndarray:
    """rows @ matrix, by the fastest way for how full they are."""
    product = for_products(rows) @ for_products(matrix)
    return product if isinstance(product, np.ndarray) else product.toarray()
