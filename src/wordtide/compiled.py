"""Compiling the few loops that touch every word of a corpus."""

from collections.abc import Callable

import numpy as np
from numba import njit
from numba.cpython.unsafe import numbers

U = np.uint64  # a signed index would cost a test for being negative at each use
trailing_zeros: Callable = numbers.trailing_zeros


def compiled(loop: Callable) -> Callable:
    """The function as machine code, which is cached on disk where that is possible."""
    try:
        return njit(nogil=True, cache=True)(loop)
    except RuntimeError:  # neither the installation nor the user's home can be written to
        return njit(nogil=True)(loop)
