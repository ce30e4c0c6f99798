import re
from fnmatch import fnmatchcase
from itertools import product

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from wordtide import UserError
from wordtide.config.tokens import TokenSettings
from wordtide.corpus.queries.concordance import as_text, sides
from wordtide.corpus.queries.search import Streams
from wordtide.corpus.streams.encoder import Encoder
from wordtide.corpus.streams.index import Index
from wordtide.corpus.tokens.tokenizers import Tokenizer


@pytest.fixture(scope="module")
def streams_of(tmp_path_factory):
    encoder = Encoder(Tokenizer("words").split)

    def build(*texts, **settings):
        folder, names = tmp_path_factory.mktemp("shards"), [str(at) for at in range(0, len(texts), 2)]
        for name in names:
            encoder.encode([text.encode() for text in texts[int(name) :][:2]]).save(folder / name)
        return Streams(Index.build(folder, names)[0], folder, TokenSettings(**settings))

    return build


def matches(streams, *queries):
    hits = streams.find([[query] for query in queries])
    return as_text(streams, streams.matched(hits)).to_pylist()


def slow_matches(tokens, elements, start):
    """Every place where a match from `start` can end."""
    ends = {start}
    for choices, optional in elements:
        onward = {
            end + 1
            for end, choice in product(ends, choices)
            if 0 <= end < len(tokens)
            and fnmatchcase(tokens[end].lower(), choice)
            and (tokens[end] != "," or choice == ",")
        }
        ends = onward | ends if optional else onward
    return ends


def slow_hits(documents, forms, before):
    hits = []
    for document, tokens in enumerate(documents):
        found = [
            (start - end, start, form)
            for form, elements in enumerate(forms)
            for start in range(len(tokens))
            for end in slow_matches(tokens, elements, start)
        ]
        taken = set()
        for negative_length, start, form in sorted(found):
            if not taken & (span := set(range(start, start - negative_length))):
                taken |= span
                in_context = any(start in slow_matches(tokens, before, at) for at in range(start + 1))
                hits.append((document, start, form, len(span), in_context))
    return [(document, *rest) for document, _, *rest in sorted(hits)]


def written(elements):
    return " ".join(
        f"({'|'.join(choices)})" if optional else "|".join(choices) for choices, optional in elements
    )


ELEMENT = st.tuples(
    st.lists(st.sampled_from(["a", "b", "ab", "*", "a*", "?b", ","]), min_size=1, max_size=2), st.booleans()
)
QUERY = st.lists(ELEMENT, min_size=1, max_size=3).filter(
    lambda query: not all(optional for _, optional in query)
)
DOCUMENT = st.lists(st.sampled_from(["a", "a", "A", "b", "ab", "c", ","]), min_size=1, max_size=14)


@settings(max_examples=400)
@given(st.lists(DOCUMENT, min_size=1, max_size=5), st.lists(QUERY, min_size=1, max_size=3), QUERY)
def test_hits_are_those_of_a_plain_slow_matcher(streams_of, documents, forms, before):
    streams = streams_of(*map(" ".join, documents))
    hits = streams.find([[written(form)] for form in forms])
    in_context = streams.fits(hits, [written(before) + " _"])
    assert list(zip(hits.document, hits.group, hits.length, in_context, strict=True)) == slow_hits(
        documents, forms, before
    )


@pytest.mark.parametrize(
    ("text", "queries", "expected"),
    [
        ("We have got to, and have to", ["have to", "have got to", "got to"], ["have got to", "have to"]),
        ("will go; will not go; will, go", ["will (not) go"], ["will go", "will not go"]),
        ("the WHO, who", ["=WHO"], ["WHO"]),
        ("Why? women woman womyn's", [r"why \?", "wom?n"], ["Why?", "women", "woman"]),
        ("to-day or today", ["to-day|today"], ["to-day", "today"]),
        ("don't CAFÉ", ["don’t cafe\u0301"], ["don't CAFÉ"]),
        ("it burned and burns, a burner", ["{burn}"], ["burned", "burns"]),
        ("2 * 3", [r"\*"], ["*"]),
    ],
)
def test_the_query_language(streams_of, text, queries, expected):
    assert matches(streams_of(text), *queries) == expected


def test_case_is_kept_where_the_text_keeps_it(streams_of):
    assert matches(streams_of("Who who", lowercase=False), "who") == ["who"]


def test_contexts_stop_at_the_edges_of_a_document(streams_of):
    streams = streams_of("one two", "three (four), five", "six")
    lines = {
        side: as_text(streams, types).to_pylist()
        for side, types in sides(streams, streams.find([["three"]])).items()
    }
    assert lines == {"left": [""], "match": ["three"], "right": ["(four), five"]}
    assert not streams.fits(streams.find([["three"]]), ["two _"]).any()


def test_a_word_with_no_hits_gets_near_spellings(streams_of):
    assert "receive" in streams_of("we receive it").why_no_hits(["we recieve"])


@pytest.mark.parametrize(
    ("query", "cause"),
    [
        ("(a", "bracket"),
        ("(a)", "not optional"),
        ("a|", "each side"),
        ("{a", "lemma"),
        ("a _", "contexts"),
        ("a_VERB", "no tags"),
    ],
)
def test_a_bad_query_names_its_cause(streams_of, query, cause):
    with pytest.raises(UserError, match=re.escape(cause)):
        streams_of("a").find([[query]])
