import re
from copy import copy
from fnmatch import fnmatchcase
from itertools import product

import pytest
import yaml
from hypothesis import given, settings
from hypothesis import strategies as st

from wordtide import UserError
from wordtide.config.text_loader import TextLoader
from wordtide.config.tokens import TokenSettings
from wordtide.corpus.queries import lemma_store
from wordtide.corpus.queries.compiled_search import CompiledSearch
from wordtide.corpus.queries.concordance import as_text, sides
from wordtide.corpus.queries.search import Streams
from wordtide.corpus.queries.syntax import parse
from wordtide.corpus.streams.encoder import Encoder
from wordtide.corpus.streams.index import Index
from wordtide.corpus.tokens.tokenizers import Tokenizer


@pytest.fixture(scope="module")
def streams_of(tmp_path_factory):
    encoder = Encoder(Tokenizer("words").split)

    def build(*texts, **settings):
        folder, names = tmp_path_factory.mktemp("shards"), [str(at) for at in range(0, len(texts), 2)]
        for name in names:
            encoder.encode(texts[int(name) :][:2]).save(folder / name)
        return Streams(Index.build(folder, names)[0], folder, TokenSettings(**settings))

    return build


def matches(streams, *queries):
    hits = streams.find([[query] for query in queries])
    return as_text(streams, streams.matched(hits)).to_pylist()


def found_both_ways(streams, groups):
    """The hits, which the compiled loops must find too."""
    hits, compiled = streams.find(groups), copy(streams)
    compiled.search_class = CompiledSearch
    assert [each.tolist() for each in compiled.find(groups)] == [each.tolist() for each in hits]
    return hits


def slow_fits(token, choices, negated):
    def like(choice):
        if choice[0] == "/":
            return re.fullmatch(choice[1:-1], token.lower())
        return fnmatchcase(token.lower(), choice) and (token != "," or choice == ",")

    return token != "," and not any(map(like, choices)) if negated else any(map(like, choices))


def slow_matches(tokens, elements, start):
    """Every place where a match from `start` can end, with the words that its gaps took."""
    ends = {(start, 0)}
    for at, (choices, negated, repeat) in enumerate(elements):
        is_gap = "{" in repeat and 0 < at < len(elements) - 1 and (negated or choices == ["*"])
        ends = {
            (end + count, gap + count * is_gap)
            for (end, gap), count in product(ends, REPEATS[repeat])
            if end + count <= len(tokens)
            and all(slow_fits(t, choices, negated) for t in tokens[end : end + count])
        }
    return ends


def slow_hits(documents, forms, before):
    hits = []
    for document, tokens in enumerate(documents):
        found = [
            (start - end + gap, gap, start, form, end)
            for form, elements in enumerate(forms)
            for start in range(len(tokens))
            for end, gap in slow_matches(tokens, elements, start)
        ]
        taken = set()
        for _, _, start, form, end in sorted(found):
            if not taken & (span := set(range(start, end))):
                taken |= span
                reached = {end for at in range(start + 1) for end, _ in slow_matches(tokens, before, at)}
                hits.append((document, start, form, len(span), start in reached))
    return [(document, *rest) for document, _, *rest in sorted(hits)]


def written(elements):
    slots = [("!" * negated + "|".join(choices), repeat) for choices, negated, repeat in elements]
    return " ".join(f"({slot})" if repeat == "()" else slot + repeat for slot, repeat in slots)


REPEATS = {"": [1], "()": [0, 1], "{0,2}": [0, 1, 2], "{1,2}": [1, 2]}
CHOICES = st.lists(
    st.sampled_from(["a", "b", "ab", "*", "a*", "?b", "/(a|c)b?/", ","]), min_size=1, max_size=2
)
ELEMENT = st.tuples(CHOICES, st.booleans(), st.sampled_from(["", *REPEATS])).map(
    lambda element: (element[0], element[1] and element[0][0] != ",", element[2])
)
QUERY = st.lists(ELEMENT, min_size=1, max_size=3).filter(
    lambda query: not all(0 in REPEATS[repeat] for *_, repeat in query)
)
DOCUMENTS = st.lists(
    st.lists(st.sampled_from(["a", "a", "A", "b", "ab", "c", ","]), min_size=1, max_size=14),
    min_size=1,
    max_size=5,
)


@settings(max_examples=300)
@given(DOCUMENTS, st.lists(QUERY, min_size=1, max_size=3), QUERY)
def test_hits_are_those_of_a_plain_slow_matcher(streams_of, documents, forms, before):
    streams = streams_of(*map(" ".join, documents))
    hits = found_both_ways(streams, [[written(form)] for form in forms])
    in_context = streams.fits(hits, [written(before) + " _"])
    assert list(zip(hits.document, hits.group, hits.length, in_context, strict=True)) == slow_hits(
        documents, forms, before
    )


@given(DOCUMENTS, st.integers(1, 4), st.sampled_from(["a", "b"]))
def test_near_words_are_those_of_a_plain_slow_matcher(streams_of, documents, words, other):
    streams, expected, in_context = streams_of(*map(" ".join, documents)), [], []
    for document, tokens in enumerate([token.lower() for token in each] for each in documents):
        pairs = [
            (i, j)
            for i, j in product(range(len(tokens)), repeat=2)
            if (tokens[i], tokens[j]) == ("a", other) and i != j
            if sum(token != "," for token in tokens[min(i, j) + 1 : max(i, j)]) < words
        ]
        in_context += [at in dict(pairs) for at, token in enumerate(tokens) if token == "a"]
        taken = set()
        for span in sorted((range(min(pair), max(pair) + 1) for pair in pairs), key=lambda s: (len(s), s[0])):
            if taken.isdisjoint(span):
                taken.update(span)
                expected.append((document, span[0], len(span)))
    found_both_ways(streams, [[f"a (b) ~{words} (c) {other}"], ["b c"]])
    hits = found_both_ways(streams, [[f"a ~{words} {other}"]])
    assert list(zip(hits.document, hits.length, strict=True)) == [(d, n) for d, _, n in sorted(expected)]
    assert streams.fits(streams.find([["a"]]), [f"{other} ~{words} _"]).tolist() == in_context


def test_lemmas_are_looked_up_once_for_a_vocabulary(streams_of, monkeypatch):
    streams = streams_of("We were, and it is.", "Being wise")
    again = Streams(streams.index, streams._folder, TokenSettings())
    german = Streams(streams.index, streams._folder, TokenSettings(language="de"))
    assert matches(streams, "{be}") == ["were", "is", "Being"]
    monkeypatch.setattr(lemma_store, "lemmatizer", lambda settings: lambda word: "be")
    assert matches(again, "{be}") == ["were", "is", "Being"]
    assert len(matches(german, "{be}")) == 7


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
        (
            "we're going, isn't doing, John's thing, it's raining",
            ["{be} *ing"],
            ["we're going", "isn't doing", "it's raining"],
        ),
        ("is going and is not running", ["{be} *{0,3} *ing"], ["is going", "is not running"]),
        ("will not, will go, will.", ["will !not"], ["will go"]),
        ("oh! oh no", ["oh !"], ["oh!"]),
        ("Colours discolor color", ["/colou?rs?/"], ["Colours", "color"]),
        ("Aa aa", ["=/[A-Z].*/"], ["Aa"]),
        ("a / b / c and/or", ["/ b /", "and/or"], ["/b/", "and/or"]),
        ("security, and then peace", ["peace ~3 security"], ["security, and then peace"]),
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
        ("a *{3,1} b", "fewest and most"),
        ("a *{1,} b", "fewest and most"),
        ("a /b(/", "regular expression"),
        ("/((a{999}){999}){999}/", "the limit"),
        ("a|!b", "first choice"),
        ("a ~0 b", "from 1"),
        ("tgrep: NP", "no trees"),
    ],
)
def test_a_bad_query_names_its_cause(streams_of, query, cause):
    with pytest.raises(UserError, match=re.escape(cause)):
        streams_of("a").find([[query]])


def test_a_regular_expression_that_would_run_for_ever_is_stopped(streams_of, monkeypatch):
    monkeypatch.setattr("wordtide.corpus.queries.expressions.SECONDS", 0.05)
    with pytest.raises(UserError, match="was stopped"):
        streams_of("a" * 80).find([["/(a|aa)+(?<!a)/"]])


@pytest.mark.parametrize(
    ("theirs", "ours"),
    [
        ('[pos="VB"]', "*_VB"),
        ('[lemma="be"] []{0,3} [word=".*ing" & tag="V.*"] within s;', "{be} *{0,3} *ing_V*"),
        ('"will"%c [word!="not"]? [word="colou?r"]', "will (!not) /colou?r/"),
        ("[pos='VB[DZ]']", "*_VBD|*_VBZ"),
        ("[go] to [v*]", "{go} to *_v*"),
        ("[be] _v?g", "{be} *_v?g"),
        ("soft NOUN", "soft *_NOUN"),
        ("book_INF a _NOUN_", "{book} a *_NOUN"),
        ("drink=>water", "dep: drink > water"),
        ('"civil rights"', "civil rights"),
        ("war OR peace", "war|peace"),
        ("war NEAR/5 peace", "war ~5 peace"),
        ("war <<5>> peace", "war ~5 peace"),
        ("un.*able", "/un.*able/"),
        ("neighbo[u,]r", "neighbour|neighbor"),
        ("NP < PRO", "tgrep: NP < PRO"),
        ("(NP-OB* iDoms PRO*)", "tgrep: /^(NP-OB.*)$/ < /^(PRO.*)$/"),
        ("is * {0,3} going", "is *{0,3} going"),
    ],
)
def test_other_tools_syntax_gets_its_translation(streams_of, theirs, ours):
    streams = streams_of("some text")
    try:
        assert not matches(streams, theirs)
        said = streams.why_no_hits([theirs])
    except UserError as error:
        said = str(error)
    assert said.splitlines()[0].endswith(f"Here, write: {ours}")
    parse(ours, Tokenizer("words"))


@pytest.mark.parametrize(
    "query",
    [
        "!not go",
        "!{be} going",
        "is *{0,3} going",
        "the /colou?r{1,2}/",
        '[lemma="be"] [pos="VB"]',
        "{be} *{0,3} *ing",
        "tgrep: /^NP-OB1/ $.. /^VBN?$/ $,, /^(MD|HV)[PD][IS]$/",
        "tgrep: * <, NP=n [< A | < B] : =n , C",
        "dep: {give} >obj *_NOUN",
        "dep: * >obj *[Case=Acc,Number=Sing]",
        "label of tgrep: /^IP/ < _",
    ],
)
def test_a_config_has_queries_as_typed(query):
    text = f"a:\n  - {query}  # why\n  - x\nb: [{query}, x, {query}]\nc: {query}\nd:\n  {query}\ne: {{x: {query}}}"
    assert yaml.load(text, TextLoader) == {
        "a": [query, "x"],
        "b": [query, "x", query],
        "c": query,
        "d": query,
        "e": {"x": query},
    }


def test_a_pattern_may_be_quoted_or_folded_and_dep_is_still_a_key():
    text = "a:\n- tgrep: 'A < B'\n- tgrep: A\n    < B\n- tgrep: >\n    A < B\n"
    text += "b:\n  dep: obj\nc: {x: y, dep: [z]}\nd: !!str x"
    assert yaml.load(text, TextLoader) == {
        "a": ["tgrep: A < B"] * 3,
        "b": {"dep": "obj"},
        "c": {"x": "y", "dep": ["z"]},
        "d": "x",
    }
