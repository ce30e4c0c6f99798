"""Phrase and collocate counts on real corpora, counted again by NLTK from the same tokens."""

import math
import re
from itertools import groupby, pairwise

import pytest
from nltk import FreqDist, everygrams
from nltk.collocations import BigramCollocationFinder
from nltk.metrics import BigramAssocMeasures

from wordtide.corpus.corpus import Corpus


def sentences_of(corpus):
    """Lists of tokens in lower case, cut where the corpus marks sentences, or else after full stops."""
    forms = [form.lower() for form in corpus.streams.lexicon.forms]
    for part in corpus.streams.parts():
        tokens, marks = (
            [forms[at] for at in part.types[part.shard.stream]],
            part.shard.layer("sentence").tolist(),
        )
        for document, (first, end) in zip(part.documents, pairwise(part.shard.starts), strict=True):
            sentence = []
            for at in range(first, end - 1) if document >= 0 else ():
                sentence.append(tokens[at])
                if at == end - 2 or (
                    marks[at] != marks[at + 1] if marks[at] else tokens[at] in set(".!?。！？")
                ):
                    yield sentence
                    sentence = []


@pytest.mark.parametrize(
    ("name", "file", "settings", "term"),
    [
        ("inaugural", "", {}, "people"),
        ("vrt_tagesschau", "", {"tokens": {"language": "de"}, "time": {"bin": "day"}}, "euro"),
        (
            "zh_gov_reports",
            "government_work_reports.jsonl",
            {"tokens": {"language": "zh"}, "time": {"from": 2018}},
            "改革",
        ),
    ],
)
def test_counts_equal_nltk_s(workspace, real_corpus, undrawn, name, file, settings, term):
    config = {"corpus": {"path": str(real_corpus(name) / file)}, "trends": {"terms": [term], "min_count": 5}}
    study = workspace.perform(config | settings, "phrases", "collocates")
    grams, pairs, words = FreqDist(), FreqDist(), FreqDist()
    for sentence in sentences_of(Corpus(workspace.results)):
        for is_word, run in groupby(sentence, lambda token: bool(re.search(r"[^\W_]", token))):
            grams.update(everygrams(list(run), 2, 5) if is_word else ())
        words.update(bare := [token for token in sentence if re.search(r"[^\W_]", token)])
        if term in bare:
            pairs += BigramCollocationFinder.from_words(bare, window_size=6).ngram_fd

    phrases = study.table("discoveries/phrases")
    assert len(phrases) > 50
    assert phrases["count"].tolist() == [grams[tuple(phrase.split())] for phrase in phrases["token"]]

    met = {word: pairs[term, word] + pairs[word, term] for word in words}
    collocates = study.table(f"trends/terms/{term}/collocates").set_index("collocate")
    assert len(collocates) > 20
    assert collocates["count"].to_dict() == {word: count for word, count in met.items() if count >= 5}
    dice = [
        BigramAssocMeasures.dice(met[word], (words[term], words[word]), words.N())
        for word in collocates.index
    ]
    assert collocates["log_dice"].tolist() == pytest.approx([14 + math.log2(each) for each in dice])
