import pytest

from wordtide.config.tokens import TokenSettings
from wordtide.corpus.tokens.tokenizers import Tokenizer, has_word


@pytest.mark.parametrize(
    ("name", "settings", "now", "before"),
    [
        ("french", {"language": "fr"}, {"europe": 3, "union": 1, "aujourd'hui": 1}, {"europe": 1}),
        ("turkish", {"language": "tr"}, {"ışık": 3, "istanbul": 3}, {"ışık": 1, "istanbul": 1}),
        ("hebrew", {"language": "he"}, {'ארה"ב': 2, 'צה"ל': 2, 'מפא"י': 1, "צ'יפס": 1}, {"ארה": 2}),
        (
            "german-lemmas",
            {"language": "de", "reduce": "lemma"},
            dict.fromkeys(["macht", "würde", "frage", "krieg", "liebe"], 1),
            {"machen": 1},
        ),
    ],
)
def test_the_language_governs_the_counts(case, name, settings, now, before):
    assert now.items() <= case(name, tokens=settings).counts.items()
    assert before.items() <= case(name, tokens=settings | {"language_rules": False}).counts.items()


@pytest.mark.parametrize(
    ("language", "text", "tokens"),
    [
        (
            "fra",
            "Jusqu’à c'est quelqu'un qu'on d'aujourd'hui",
            "Jusqu' à c' est quelqu'un qu' on d' aujourd'hui",
        ),
        ("it", "dell'Unione un'altra l'11 O'Brien", "dell' Unione un' altra l' 11 O'Brien"),
        (
            "ca",
            "l'escola porta'ls col·legi coŀlegi col.legi",
            "l' escola porta 'ls col·legi col·legi col·legi",
        ),
        ("he", 'ו"שלום" מנכ"לית', 'ו שלום מנכ"לית'),
        ("en", "l'Europe o'clock", "l'Europe o'clock"),
        (
            "en",
            "$1,000.50, 3.14. 1.000,5 10,000th 1,00,000 10:30 PM2.5 v1.0.3 end.5",
            "1,000.50 3.14 1.000,5 10,000th 1,00,000 10:30 PM2.5 v1.0.3 end 5",
        ),
        ("en", "1,2,3 1990,1991 1990-91 p.5", "1 2 3 1990 1991 1990 91 p 5"),
    ],
)
def test_where_words_are_cut(language, text, tokens):
    split = Tokenizer.of(TokenSettings(language=language)).split
    assert [token for run in text.split() for token in split(run) if has_word(token)] == tokens.split()


@pytest.mark.parametrize(
    ("name", "language", "query", "hits"),
    [
        ("french", "fr", "l’Europe", 2),
        ("french", "fr", "l'", 3),
        ("turkish", "tr", "IŞIK", 3),
        ("hebrew", "he", "צה״ל", 2),
    ],
)
def test_queries_follow(case, name, language, query, hits):
    assert case(name, tokens={"language": language}).study.search(query).counts["count"].sum() == hits


@pytest.mark.parametrize(
    ("settings", "text", "left"),
    [
        ({"stopwords": True}, "Thou hast the world's work and a home", "home work world's"),
        ({"language": "fr", "stopwords": True}, "qu'elle l'Europe", "europe"),
        ({"language": "ca", "stopwords": True}, "l'escola d'Europa", "escola europa"),
        ({"language": "tr", "stopwords": ["IŞIK"]}, "ışık İz", "iz"),
        ({"language": "nb", "stopwords": True, "reduce": "stem"}, "og bilene", "bil"),
        ({"language": "nn", "stopwords": True, "reduce": "stem"}, "ikkje bilane", "bil"),
        ({"language": "de", "reduce": "lemma", "spellings": "s.csv"}, "Wuerde", "würde"),
    ],
)
def test_stop_lists_stems_and_spellings_follow(workspace, settings, text, left):
    workspace.write({"s.csv": "variant,standard\nwuerde,würde\n"})
    assert sorted(workspace.count(text, **settings)) == left.split()


def test_a_ligature_with_a_private_code_is_a_letter_and_a_bullet_is_not(workspace):
    words = ["glei\uf502es", "\ueba2\uf502", "item"]
    assert workspace.count(" ".join(words).replace("item", "\uf0b7item")) == dict.fromkeys(words, 1)
