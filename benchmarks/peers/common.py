"""What every peer is given: the speeches or the posts, and wordtide's definition of a word."""

import glob
import sys
from itertools import islice

CORPUS, OUTPUT = sys.argv[1:3]
SPEECHES = f"{CORPUS}/**/[A-Z]*_[0-9][0-9][0-9][0-9].txt"
WORD = r"[\pL\pN]+(?:'[\pL\pN]+)*"
PYTHON_WORD = r"[^\W_]+(?:'[^\W_]+)*"
NO_WORD = r"https?://\S+|&amp;"  # in posts


def speeches():
    """Each speech's year and text."""
    for path in glob.glob(SPEECHES, recursive=True):
        with open(path, encoding="utf-8-sig") as file:
            yield path[-8:-4], file.read()


def batches_of_speeches(size):
    """Lists of so many."""
    rows = speeches()
    return iter(lambda: list(islice(rows, size)), [])
