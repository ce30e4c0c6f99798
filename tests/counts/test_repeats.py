import random
from collections import Counter

import numpy as np
import pandas as pd
import pytest

from wordtide.corpus.corpus import Corpus
from wordtide.corpus.repeats.kernels import PASSAGE_WORDS
from wordtide.corpus.streams import writer


def prose(draw, words):
    return [f"w{draw.randrange(3000)}" for _ in range(words)]


def searched(workspace, texts, **settings):
    """The corpus of these texts, which are given by file name."""
    workspace.write({f"texts/{name}.txt": text for name, text in texts.items()})
    workspace.perform({"corpus": {"path": "texts"}, **settings}, "repeat_counts")
    return Corpus(workspace.results)


def copies(corpus):
    ids = [id[:-4] for id in corpus.counts.documents.id]
    return {ids[copy]: ids[first] for copy, first in enumerate(corpus.repeats.originals) if copy != first}


def repeated_by_brute_force(texts):
    """For each text, the words within any long run that an earlier text has."""
    seen, found = set(), []
    for words in texts:
        runs = [tuple(words[at : at + PASSAGE_WORDS]) for at in range(len(words) - PASSAGE_WORDS + 1)]
        covered = {at + step for at, run in enumerate(runs) if run in seen for step in range(PASSAGE_WORDS)}
        found.append(Counter(words[at] for at in covered))
        seen.update(runs)
    return found


@pytest.mark.parametrize("seed", range(4))
def test_repeated_counts_are_those_of_a_brute_force_search(workspace, monkeypatch, seed):
    monkeypatch.setattr(writer, "SHARD_BYTES", 8000)
    draw = random.Random(seed)
    passages = [prose(draw, PASSAGE_WORDS + more) for more in (-4, -1, 0, 0, 1, 7, 100)]
    texts = []
    for _ in range(40):
        parts = [part for _ in range(3) for part in (draw.choice(passages), prose(draw, draw.randint(1, 40)))]
        text = [word for part in parts[draw.randrange(2) : draw.randint(3, 6)] for word in part]
        texts.append(draw.choice(texts) if texts and draw.random() < 0.15 else text)

    def typed(words):
        return " ".join(draw.choice([word, word, word.upper(), f"{word},", f"“{word}”"]) for word in words)

    names = [f"{draw.choice('abcdef')}_{1900 + at}" for at in range(len(texts))]
    corpus = searched(workspace, dict(zip(names, map(typed, texts), strict=True)))
    counts, repeats = corpus.counts, corpus.repeats
    assert len(list(corpus.streams.parts())) > 2
    found = repeats.by_document(counts, np.arange(len(counts.tokens))).toarray()
    expected = repeated_by_brute_force(texts)
    for row, id in enumerate(counts.documents.id):
        words = {counts.tokens[token]: found[row, token] for token in np.flatnonzero(found[row])}
        assert words == expected[names.index(id[:-4])]
    assert repeats.repeated.tolist() == found.sum(axis=1).tolist()
    firsts = {name: names[texts.index(text)] for name, text in zip(names, texts, strict=True)}
    assert copies(corpus) == {name: first for name, first in firsts.items() if name != first}


def test_short_and_monotonous_texts_are_no_copies(workspace):
    post = "The council voted last night to close the old bridge until the spring floods are over"
    choices = " ".join(random.Random(0).choices(["we shall go", "we will go"], k=60))
    plain = ["lol", "Thank you so much, this helped!", "ha " * 200, "0 1 " * 200, "cat " * 50 + "dog " * 50]
    texts = {
        f"{'abcdefg'[n]}_{year}": text
        for n, text in enumerate([post, choices, *plain])
        for year in (1990, 1991)
    }
    corpus = searched(
        workspace, texts | {"z_1989": post.upper() + "!", "y_1992": " ".join(post.split()[::-1])}
    )
    assert copies(corpus) == {"a_1990": "z_1989", "a_1991": "z_1989", "b_1991": "b_1990"}
    assert not len(corpus.repeats.passages["words"])


def test_a_hit_is_traced_through_a_copy_to_where_its_passage_first_stood(workspace):
    draw = random.Random(0)
    licence = " ".join([*prose(draw, 20), "shall", *prose(draw, 20)])
    second = f"they shall go. {licence}"
    texts = {"c_1900": f"{licence} we shall", "b_1901": second, "a_1902": second, "d_1903": "you shall"}
    corpus = searched(workspace, texts | {"e_1899": "?!"}, tokens={"stopwords": ["shall"]})
    hits, ids = corpus.streams.find([["shall"]]), [id[0] for id in corpus.documents.id]
    traced = [ids[own] + ids[origin] for own, origin in zip(hits.document, corpus.origins(hits), strict=True)]
    assert sorted(traced) == ["ab", "ac", "bb", "bc", "cc", "cc", "dd"]
    assert copies(corpus) == {"a_1902": "b_1901"}


def test_passages_and_copies_are_listed_and_only_one_file_quotes_them(workspace):
    draw = random.Random(1)
    prayer = " ".join(["Hallowed", *prose(draw, 49)])
    texts = {
        f"t_{1900 + n}": " ".join([*prose(draw, 60), "and so amen" * (n > 7), prayer * (n > 3), f"end{n}"])
        for n in range(10)
    }
    workspace.write(
        {f"texts/{name}.txt": text for name, text in (texts | {"u_1905": texts["t_1900"]}).items()}
    )
    workspace.perform({"corpus": {"path": "texts"}}, "overview")
    passages, quoted, duplicates = (
        pd.read_csv(workspace.results / "corpus" / f"{name}.csv")
        for name in ("repeated_passages", "repeated_text", "duplicates")
    )
    columns = ["words", "documents", "repeated_words", "first_in"]
    assert passages[columns].to_numpy().tolist() == [[50, 6, 253, "t_1904.txt"]]
    assert quoted["text"].tolist() == [prayer]
    assert duplicates[["id", "same_as"]].to_numpy().tolist() == [["u_1905.txt", "t_1900.txt"]]
    public = [path for path in workspace.results.glob("[!.]*/**/*") if path.is_file()]
    assert [path.name for path in public if prayer[:20].encode() in path.read_bytes()] == [
        "repeated_text.csv"
    ]
