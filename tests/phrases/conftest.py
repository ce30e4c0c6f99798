import random

import pytest

NOUNS = [
    f"{a}{b}{c}"
    for a in ("gar", "har", "mar", "wel", "tor")
    for b in "aeiou"
    for c in ("den", "ket", "ly", "n")
]


@pytest.fixture(scope="session")
def speeches():
    """Sixty texts over thirty years. `climate change` and `green energy` rise, and `arms race` and `coal` fall."""
    draw, texts = random.Random(1), {}
    for number in range(60):
        late = (number // 2) / 29

        def noun():
            return draw.choice(NOUNS)

        sentences = [f"The {noun()} of the {noun()} is in a {noun()}" for _ in range(30)]
        for _ in range(round(9 * late)):
            before = draw.choice(["We fear the effects of", "They see", "It is", "This is for"])
            sentences.append(f"{before} climate change {draw.choice(['now', 'in the ' + noun(), 'denial'])}")
        sentences += [f"An arms race is for the {noun()}"] * round(6 * (1 - late))
        sentences += [
            f"The {noun()} has weapons of mass destruction",
            "We sell the silver. Spoons are for us, too",
        ]
        sentences += [
            f"For {noun()} the salt, pepper is a {noun()}",
            f"In sub-Saharan Africa the {noun()} is",
        ]
        for _ in range(8):
            kind = "green" if draw.random() < late else "coal"
            sentences.append(f"The {noun()} has {kind} for energy in a {noun()}")
        draw.shuffle(sentences)
        texts[f"texts/{'abcdefghijkl'[number % 12]}_{'xy'[number % 2]}_{1970 + number // 2}.txt"] = (
            ". ".join(sentences) + "."
        )
    return texts


@pytest.fixture
def settings(workspace, speeches, undrawn):
    """Those of a study of the speeches, which are in the workspace."""
    workspace.write(speeches)
    return {
        "corpus": {"path": "texts", "fields": "{author}_{party}_{year}.txt"},
        "trends": {"terms": ["energy"], "permutations": 9},
    }
