"""The kinds of word. They sort lists apart, and change no count, rate or test."""

import numpy as np

CONTENT, FUNCTION, NAME, NUMBER = range(4)
KINDS = np.array(["content", "function", "name", "number"])  # as tables name them
PLURALS = {"content": "content words", "function": "function words", "name": "names", "number": "numbers"}
