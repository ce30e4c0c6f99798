import re
import unicodedata
from collections import Counter

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from nltk import wordpunct_tokenize

import wordtide
from wordtide import UserError
from wordtide.corpus.streams import encoder
from wordtide.corpus.streams.encoder import Encoder
from wordtide.corpus.tokens import tokenizers
from wordtide.corpus.tokens.tokenizers import Tokenizer
from wordtide.files import arrow

PIECES = st.sampled_from(
    ["a", "ab", "abcdefgh", "é", "中", "\0", "\x1a", ".", "'", "-", "_", " ", " ", "\n", "\t", "\xa0"]
)
TEXTS = st.lists(st.lists(PIECES, max_size=30).map("".join) | st.text(max_size=30), min_size=1, max_size=4)


def decoded(shard):
    types = arrow.unpack_lines(shard.packed_types)
    return [
        [types[t] for t in shard.stream[a : b - 1]]
        for a, b in zip(shard.starts, shard.starts[1:], strict=False)
    ]


@pytest.mark.parametrize(("name", "oracle"), [("wordpunct", wordpunct_tokenize), ("whitespace", str.split)])
@given(first=TEXTS, second=TEXTS)
def test_streams_hold_the_tokens_of_the_plain_tokeniser(name, oracle, first, second):
    used = Encoder(Tokenizer(name).split)
    for texts in (first, second):
        shard = used.encode(texts)
        assert decoded(shard) == [oracle(text) for text in texts]
    fresh = Encoder(Tokenizer(name).split).encode(second)
    assert all(np.array_equal(vars(fresh)[part], vars(shard)[part]) for part in vars(shard))


@given(
    st.lists(
        st.lists(st.tuples(st.sampled_from([0, 1, 7, 8, 15, 16, 17, 24, 25, 4095, 4096]), st.integers(0, 2)))
    )
)
def test_runs_that_differ_in_their_last_byte_stay_apart_wherever_they_lie(documents):
    texts = [" ".join("x" * size + "xy"[:end][-1:] for size, end in runs) for runs in [[], *documents]]
    shard = Encoder(Tokenizer("whitespace").split).encode(texts)
    assert decoded(shard) == [text.split() for text in texts]


def test_a_full_table_loses_no_word(monkeypatch):
    monkeypatch.setattr(encoder, "FIRST_KEYS", 4)
    monkeypatch.setattr(encoder, "MOST_KEYS", 64)
    used = Encoder(Tokenizer("words").split)
    for start, count in [(0, 20), (20, 20), (0, 70_000), (5, 10)]:
        words = [f"longerthaneight{number}" for number in range(start, start + count)]
        assert decoded(used.encode([" ".join(words)])) == [words]


@pytest.mark.parametrize(
    ("text", "counts"),
    [
        ("Don’t, don't! 'don'", {"don't": 2, "don": 1}),
        ("café " + unicodedata.normalize("NFD", "Café"), {"café": 2}),
        ("हिन्दी भाषा।", {"हिन्दी": 1, "भाषा": 1}),
        ("ΟΔΟΣ οδος", {"οδος": 2}),
        ("_very_ well-known—yes", {"very": 1, "well": 1, "known": 1, "yes": 1}),
        ("beſt best ﬁne fine ex\u00adample example", {"best": 2, "fine": 2, "example": 2}),
        ("exam-\nple exam¬\r\n ple exam\u00ad\nple EXAM- \nPLE", {"example": 4}),
        ("well-\nknown well-known Anglo-\nSaxon", {"well": 2, "known": 2, "anglo": 1, "saxon": 1}),
        ("a-b c-d e-f g-h i-j on-\nset x-\ny onset", dict.fromkeys("abcdefghijxy", 1) | {"onset": 2}),
        ("１９５５ 1955 ＧＤＰ", {"1955": 2, "gdp": 1}),
        ("null nan NA None 007", {"null": 1, "nan": 1, "na": 1, "none": 1, "007": 1}),
    ],
)
def test_the_default_tokeniser(workspace, text, counts):
    assert workspace.count(text) == counts


@pytest.mark.parametrize(
    ("language", "text", "words"),
    [
        ("zh", "我们发展经济。人民", {"我们", "发展", "经济", "人民"}),
        ("ja", "学生が学校に行く。", {"学生", "が", "学校", "に", "行く"}),
    ],
)
def test_chinese_and_japanese_are_segmented(workspace, language, text, words):
    assert set(workspace.count(text, language=language)) == words


@pytest.mark.parametrize(
    "settings", [{}, {"tokenizer": "whitespace"}, {"tokenizer": "wordpunct", "language": "zh"}]
)
def test_sentences_are_never_counted_as_words(workspace, settings):
    with pytest.raises(UserError, match=r"tokens\.language to zh"):
        workspace.count("我们要大力发展国民经济。全国人民团结起来。", **settings)


def test_a_missing_segmenter_gives_the_install_command(workspace, monkeypatch):
    monkeypatch.setattr(tokenizers, "find_spec", lambda name: None)
    with pytest.raises(UserError, match="pip install rjieba"):
        workspace.count("我们", language="zh")


@pytest.mark.parametrize("length", [10_001, 9_000_000])
def test_an_overlong_token_costs_only_its_document(workspace, length):
    assert workspace.count({"1900.txt": "a " + "x" * length, "1901.txt": "b"}) == {"b": 1}
    assert "1900.txt" in (workspace.results / "corpus/skipped.csv").read_text()


@pytest.mark.parametrize("tokenizer", ["words", "wordpunct", "whitespace"])
@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
def test_a_file_s_encoding_leaves_no_trace(workspace, tokenizer, encoding):
    text = "the café is near the old château where the naïve guests were lodged"
    assert workspace.count(text.encode(encoding), tokenizer=tokenizer) == Counter(text.split())


def test_rows_without_text_leave_the_others_their_own_metadata(workspace):
    rows = [f"{1900 + n},{'' if n % 7 == 0 else 'x' * 20_000 if n == 150 else f'w{n}'}" for n in range(250)]
    workspace.write({"t.csv": "\n".join(["year,text", *rows])})
    counts = workspace.perform({"corpus": {"path": "t.csv", "text": "text"}}, "counts").frequencies
    expected = {f"w{n}": str(1900 + n) for n in range(250) if n % 7 and n != 150}
    assert dict(zip(counts.token, counts.period, strict=True)) == expected


def test_a_column_that_only_a_skipped_row_had_hides_no_dates(workspace):
    rows = ['{"text": "a few words here"}', '{"text": "", "date": "1700"}']
    workspace.write({"t/1900.jsonl": "\n".join(rows), "t/1901.jsonl": rows[0]})
    study = workspace.perform({"corpus": {"path": "t", "text": "text"}}, "counts")
    assert study.periods.period.tolist() == ["1900", "1901"]


def test_results_with_the_index_of_0_2_give_tables_and_ask_to_be_rerun_for_a_search(workspace):
    workspace.count("war and peace")
    arrow.save_arrays(workspace.results / ".wordtide/index.arrow", {"packed_types": np.zeros(1, np.uint8)})
    study = wordtide.load("results")
    assert study.frequencies["count"].sum() == 3
    with pytest.raises(UserError, match="Run the study again"):
        study.search("and peace")


@given(TEXTS)
def test_a_text_s_tokens_are_those_of_its_runs_taken_singly(texts):
    split = Tokenizer("words").split
    shard = Encoder(split).encode(texts)
    assert decoded(shard) == [
        [token for run in re.split("[ \n]", text) for token in split(run)] for text in texts
    ]
