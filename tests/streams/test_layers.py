from collections import Counter

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from wordtide.config.tokens import TokenSettings
from wordtide.corpus.corpus import Corpus
from wordtide.corpus.counts.vocabulary import count_as
from wordtide.corpus.model import Tagged
from wordtide.corpus.queries.search import Streams
from wordtide.corpus.streams.index import Index
from wordtide.corpus.streams.layers import as_columns, encode_columns

TOKEN = st.tuples(*map(st.sampled_from, [["a", "A", "bb", ",", ""], ["", "a", "X"], ["", "N", "V"]]))
DOCUMENTS = st.lists(st.lists(TOKEN, min_size=1, max_size=8), min_size=1, max_size=3)
PATTERN = st.tuples(
    st.sampled_from(["a", "bb", "*", "{a}", "{x}", "{bb}"]), st.sampled_from(["", "_N", "_v"])
)
SLOT = st.lists(PATTERN, min_size=1, max_size=2)
FIRST = [("so", "so", "V")]  # so that the corpus has lemmas and tags


@pytest.fixture(scope="module")
def streams_of(tmp_path_factory):
    def build(documents, **settings):
        folder, names = tmp_path_factory.mktemp("shards"), list(map(str, range(0, len(documents), 2)))
        texts = [as_columns(document).encode() for document in documents]
        for name in names:
            encode_columns(texts[int(name) :][:2], str, []).save(folder / name)
        return Streams(Index.build(folder, names)[0], folder, TokenSettings(**settings))

    return build


def tagged(tokens):
    return Tagged(*map(list, zip(*tokens, strict=True)))


def fits(token, slot):
    form, lemma, tag = map(str.lower, token)
    words = {form, f"{{{lemma or form}}}", "*" * form.isalpha()}
    return any(word in words and wanted.lower() in ("", f"_{tag}") for word, wanted in slot)


@given(DOCUMENTS, SLOT, SLOT)
def test_queries_on_layers_equal_a_plain_matcher(streams_of, documents, slot, after):
    streams = streams_of(list(map(tagged, [FIRST, *documents])))
    documents = [[token for token in tokens if token[0]] for tokens in [FIRST, *documents]]
    query, context = ("|".join(map("".join, each)) for each in (slot, after))
    expected = [
        (row, any(fits(following, after) for following in tokens[at + 1 : at + 2]))
        for row, tokens in enumerate(documents)
        for at, token in enumerate(tokens)
        if fits(token, slot)
    ]
    hits = streams.find([[query]])
    assert list(zip(hits.document, streams.fits(hits, [f"_ {context}"]), strict=True)) == expected
    assert set(streams.find([[f"{query} {context}"]]).document) == {row for row, both in expected if both}


@given(DOCUMENTS)
def test_own_lemmas_are_counted_where_their_forms_pass(streams_of, documents):
    streams = streams_of(list(map(tagged, [FIRST, *documents])), reduce="lemma", min_length=2)
    tokens, numbers = count_as(streams)
    counted = [n for part in numbers.parts(streams) for n in numbers.of_type[part.types][part.shard.stream]]
    expected = Counter(
        (lemma or form).lower() for each in [FIRST, *documents] for form, lemma, _ in each if form[1:]
    )
    assert Counter(tokens[number] for number in counted if number < len(tokens)) == expected
    assert list(tokens) == sorted(expected)


def test_sentences_keep_their_ids_or_are_numbered(streams_of):
    named = Tagged(list("abcd"), [""] * 4, [""] * 4, {0: "s1", 2: "s1", 3: "", 4: "no tokens"})
    streams = streams_of([named, tagged(FIRST)])
    assert streams.sentence_ids(streams.find([["*"]]).start) == ["s1", "s1", "s1", "3", "1"]
    assert next(streams.parts()).shard.layer("sentence").tolist() == [0, 1, 1, 2, 3, 0, 4, 0]


def test_a_corpus_opens_from_its_results_alone(workspace):
    workspace.count({"1900.txt": "War and war", "1901.txt": "peace"}, lowercase=False)
    (workspace.results / ".wordtide/plan.json").unlink()
    corpus = Corpus(workspace.results)
    hits = corpus.streams.find([["war|peace"]])
    assert [corpus.documents.id[row] for row in hits.document] == ["1900.txt", "1901.txt"]
    assert corpus.examples([corpus.counts.number["and"]], 1)[1][0]["left"] == "War"
    assert corpus.streams.sentence_ids(np.array([1])) == [""]


def test_plain_and_tagged_documents_share_a_corpus(workspace):
    texts = {
        "1900.txt": "Dogs_NNS_dog were_VBD_be out_RP_out ._._. " * 2,
        "1901.txt": "a dog",
        "1902.txt": "be",
    }
    assert workspace.count(texts, reduce="lemma") == {"a": 1, "be": 3, "dog": 3, "out": 2}
    corpus = Corpus(workspace.results)
    assert corpus.streams.find([["{dog}"]]).document.tolist() == [0, 0, 1]
    assert corpus.streams.find([["{dog}_N*"]]).document.tolist() == [0, 0]
    assert corpus.token_for("were") == "be"
