import pickle

import nltk
from common import OUTPUT, PYTHON_WORD, speeches


def count():
    tokenize = nltk.RegexpTokenizer(PYTHON_WORD).tokenize
    return nltk.ConditionalFreqDist(
        (year, token) for year, text in speeches() for token in tokenize(text.lower().replace("’", "'"))
    )


if __name__ == "__main__":
    with open(OUTPUT, "wb") as file:
        pickle.dump({year: dict(counts) for year, counts in count().items()}, file)
