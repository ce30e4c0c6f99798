"""The kinds of word. They sort lists apart, and change no count, rate or test."""

import numpy as np

CONTENT, FUNCTION, NAME, NUMBER, FRAGMENT = range(5)
KINDS = np.array(["content", "function", "name", "number", "fragment"])  # as tables name them
PLURALS = {
    "content": "content words",
    "function": "function words",
    "name": "names",
    "number": "numbers",
    "fragment": "parts of hyphenated words",
}
