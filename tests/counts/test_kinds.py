import numpy as np
import pytest

from wordtide.corpus.corpus import Corpus
from wordtide.corpus.kinds.names import KINDS
from wordtide.corpus.kinds.tags import kinds_of_tags


def kinds_in(workspace, text, name="2000.txt", **tokens):
    workspace.write({f"texts/{name}": text})
    workspace.perform({"corpus": {"path": "texts"}, "tokens": tokens}, "kinds")
    corpus = Corpus(workspace.results)
    return dict(zip(corpus.counts.tokens, KINDS[corpus.kinds], strict=True))


@pytest.mark.parametrize(
    ("tokens", "text", "expected"),
    [
        (
            {},
            "Peace we ask of the world, as I told Jean Ping and Ki-moon at the sixtieth session. It cost 5m in 1990.",
            {
                "content": "peace world session",
                "function": "the i we of",
                "name": "ping moon",
                "number": "sixtieth 5m 1990",
            },
        ),
        (
            {},
            "The thermo-nuclear age needs co-ordination, and nuclear peace - a peace that lasts.",
            {"fragment": "thermo ordination", "content": "nuclear peace age"},
        ),
        (
            {"reduce": "stem"},
            "This was the sixty days in which they were meeting in Paris.",
            {"content": "meet", "function": "they was", "name": "pari", "number": "sixti"},
        ),
        (
            {},
            "WE ASK THE WORLD FOR PEACE AND WE ASK IT NOW IN THE NAME OF ALL",
            {"content": "world peace", "function": "the"},
        ),
        (
            {"language": "de"},
            "Gestern hat Merkel in Berlin die neue Zeit und den Frieden gelobt, für sechzig Tage im Jahr.",
            {
                "content": "zeit frieden jahr neue",
                "function": "die für",
                "name": "merkel berlin",
                "number": "sechzig",
            },
        ),
        (
            {"language": "zh"},
            "我们在北京的经济改革有十二项，邓小平和我们都支持改革。",
            {"content": "经济 改革", "function": "我们 的 在", "name": "北京 邓小平"},
        ),
    ],
)
def test_kinds_from_plain_text(workspace, tokens, text, expected):
    kinds = kinds_in(workspace, text, **tokens)
    assert {kind: [kinds[word] for word in words.split()] for kind, words in expected.items()} == {
        kind: [kind] * len(words.split()) for kind, words in expected.items()
    }


@pytest.mark.parametrize("reduce", ["none", "lemma"])
def test_a_corpus_s_own_tags_come_before_capitals(workspace, reduce):
    rows = [
        ("hann", "PRON"),
        ("sá", "VERB"),
        ("grettir", "PROPN"),
        ("og", "CCONJ"),
        ("ij", "NUM"),
        ("Hesta", "NOUN"),
    ]
    lines = [f"{at}\t{form}\t{form}\t{tag}\t_\t_\t0\troot\t_\t_" for at, (form, tag) in enumerate(rows, 1)]
    kinds = kinds_in(workspace, "\n".join(lines) + "\n\n", "1300.conllu", language="is", reduce=reduce)
    assert [kinds[form.lower()] for form, _ in rows] == [
        "function",
        "content",
        "name",
        "function",
        "number",
        "content",
    ]


def test_tag_sets():
    tags = ["NNP", "np-tl", "NPR-N", "NE", "CD", "CARD", "PRP$", "APPRART", "PRO-D", "NN", "VBZ", "ADJA", ""]
    assert (
        KINDS[kinds_of_tags(tags)].tolist()
        == ["name"] * 4 + ["number"] * 2 + ["function"] * 3 + ["content"] * 4
    )


def test_auxiliaries_with_tense_and_mood_in_their_tags_are_function_words():
    assert set(KINDS[kinds_of_tags(["BEDI", "HVPI", "MDPS", "BEDZ"])]) == {"function"}


def test_without_a_list_the_commonest_words_are_function_words(workspace):
    words = [f"k{a}{b}{c}" for a in "aeioubdfgl" for b in "mnprstvzxy" for c in "aeioubdfglmn"]
    kinds = kinds_in(workspace, " ".join(words + ["ok", "ti"] * 300), language="non")
    assert [kinds[word] for word in ("ok", "ti", words[-1])] == ["function", "function", "content"]


def test_lists_show_the_kinds_apart_and_rates_stay(workspace, undrawn):
    draw, texts = np.random.default_rng(0), {}
    for step in range(30):
        words = ["Ping"] * (3 * step) + ["1990"] * (2 * step) + ["upon"] * (2 * step) + ["harbour"] * step
        words += draw.choice(["the", "of", "field", "river"], 1500 - len(words)).tolist()
        texts[f"texts/{1950 + step}.txt"] = " ".join(draw.permutation(words))
    workspace.write(texts)
    study = workspace.perform({"corpus": {"path": "texts"}, "trends": {"permutations": 9}}, "trends")
    risers = study.table("trends/risers")
    assert risers[["token", "kind"]].to_numpy().tolist() == [
        ["harbour", "content"],
        ["upon", "function"],
        ["ping", "name"],
        ["1990", "number"],
    ]
    table = study.trends.set_index("token")
    assert table.index[0] == "ping"
    assert table["per_million"]["harbour"] == pytest.approx(1e6 * sum(range(30)) / 45_000)
