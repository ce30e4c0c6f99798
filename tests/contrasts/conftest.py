import numpy as np
import pandas as pd
import pytest

FILLER = [f"{a}{b}" for a in ("gar", "har", "mar", "wel", "tor", "bel") for b in ("den", "bor", "ket", "ton")]


@pytest.fixture
def debate(workspace, undrawn):
    """debate(dates, authors, teams, rates) writes a corpus, and gives its config and a frame of its true counts.

    `rates` has each planted word's expected count in each document.
    """

    def write(dates, authors, teams, rates, seed=0):
        random, count = np.random.default_rng(seed), len(dates)
        frame = pd.DataFrame({"date": list(map(str, dates)), "author": authors, "team": teams})
        means = dict.fromkeys(FILLER, 5) | rates
        counts = pd.DataFrame({word: random.poisson(mean, count) for word, mean in means.items()})
        texts = [" ".join(random.permutation(np.repeat(counts.columns, row))) for row in counts.to_numpy()]
        workspace.write({"debate.csv": frame.assign(text=texts).to_csv(index=False)})
        config = {
            "corpus": {"path": "debate.csv", "text": "text", "date": "date", "cluster": "author"},
            "trends": {"permutations": 9},
            "discoveries": False,
        }
        return config, pd.concat([frame, counts], axis=1).assign(tokens=[len(text.split()) for text in texts])

    return write
