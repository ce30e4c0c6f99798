"""Columns of text, however they are held."""

from itertools import product

import numpy as np

from wordtide.files import cells


def test_coded_columns_are_equal_when_their_cells_are():
    values = ["a", "b", "a", "c"]
    columns = [cells.Coded.of(values, np.array(codes)) for codes in product(range(4), repeat=2)]
    columns += [cells.repeated("a", 2), cells.repeated("a", 3), cells.coded(["b", "a"])]
    for one, other in product(columns, repeat=2):
        assert (one == other) == (one == list(other)) == (list(one) == list(other))
