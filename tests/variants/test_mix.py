"""A share that moves only as the mix of genres does is not told as a change."""

import numpy as np
import pytest
from scipy.special import expit

GENRES = (["sermon", "Sermon"], ["letter", "Letter."])


def corpus(slope, forms):
    """Letters, which favour the last form, grow from a tenth of the texts to 90%."""
    rng, files, rows = np.random.default_rng(3), {}, ["id,year,genre,shelf"]
    for number, late in enumerate(np.linspace(0, 1, 120)):
        is_letter = rng.binomial(1, 0.1 + 0.8 * late)
        new = rng.binomial(60, expit(2 * is_letter - 1 + slope * (late - 0.5) + rng.normal(0, 0.2)))
        words = [forms[-1]] * new + rng.choice(forms[:-1], 60 - new).tolist() + [f"w{n}" for n in range(200)]
        files[f"texts/t{number}.txt"] = " ".join(rng.permutation(words))
        rows.append(f"t{number},{1900 + number // 3},{rng.choice(GENRES[is_letter])},{'ab'[number % 2]}")
    return files | {"texts.csv": "\n".join(rows)}


@pytest.fixture
def run(workspace, undrawn, said):
    def run(slope, forms=("hath", "has"), **settings):
        workspace.write(corpus(slope, list(forms)))
        source = {"path": "texts", "metadata": "texts.csv", "id": "id", "date": "year"}
        study = workspace.perform(
            {"corpus": source, "variants": {"verb": {"forms": forms, **settings}}}, "variants"
        )
        return study.table("variants/verb/verdicts"), said("variants/verb")

    return run


@pytest.mark.parametrize("forms", [("hath", "has"), ("hath", "haveth", "has")])
def test_a_shift_of_genres_is_no_change_of_share(run, forms):
    verdicts, told = run(0, forms)
    assert set(verdicts["mix"]) == {"genre"}
    assert "change" not in {finding["verdict"] for finding in told}
    for text in (told[0]["text"], told[0]["headline"]["text"]):
        assert "cannot be told from the shifting mix of genre" in text
    assert not any("drift" in finding["text"] or "S-curve" in finding["text"] for finding in told)


def test_a_change_within_genres_stands_though_they_shift(run):
    verdicts, told = run(2)
    assert (told[0]["verdict"], "mix" in told[0]["text"]) == ("change", False)
    assert verdicts["mix"].isna().all()


def test_a_set_that_is_adjusted_for_genre_blames_no_mix(run):
    verdicts, told = run(0, adjust="genre")
    assert told[0]["verdict"] in ("no change", "unclear")
    assert verdicts["mix"].isna().all()
