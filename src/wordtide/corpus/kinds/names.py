"""The kinds of word. They sort lists apart, and change no count, rate or test."""

import numpy as np

CONTENT, FUNCTION, NAME, NUMBER, FRAGMENT = range(5)
KINDS = np.array(["content", "function", "name", "number", "fragment"])  # as tables name them
PLURALS = {
    "content": "content words",
    "function": "function words and lone letters",
    "name": "words taken for names",  # by their capitals or by a dictionary, so with titles and mistakes among them
    "number": "numbers",
    "fragment": "parts of hyphenated words",
}
SINGULARS = {
    "content": "content word",
    "function": "function word",
    "name": "name",
    "number": "number",
    "fragment": "part of a hyphenated word",
}
