"""Arithmetic on arrays that have a row a word."""

import numpy as np
from scipy import sparse


def as_rows(counts: sparse.sparray) -> sparse.csr_array:
    """Words x documents in floating point, from documents x words."""
    return sparse.csr_array(counts.T, dtype=float)


def ratio(above: np.ndarray, below: np.ndarray, otherwise: float = 0.0) -> np.ndarray:
    """above / below, where `below` is positive."""
    result = np.full(np.broadcast_shapes(np.shape(above), np.shape(below)), float(otherwise))
    return np.divide(above, below, out=result, where=below > 0)


def unit_rows(values: np.ndarray) -> np.ndarray:
    """Centred and of length one, so that a product is a correlation. A constant row becomes zeros."""
    shifted = values - values[..., :1]
    shifted = shifted - shifted.mean(axis=-1, keepdims=True)
    length = np.linalg.norm(shifted, axis=-1, keepdims=True)
    return shifted / np.where(length > 0, length, 1)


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
