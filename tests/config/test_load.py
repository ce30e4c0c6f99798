import re

import pytest

from wordtide import UserError
from wordtide.config.load import load_config
from wordtide.pipeline.planning import guessed_encodings

CORPUS = "corpus:\n  path: texts\n"


def load(workspace, text):
    workspace.write({"study.yaml": text})
    return load_config("study.yaml")


def test_words_stay_words_and_settings_get_their_types(workspace):
    config = load(
        workspace,
        CORPUS + "  encoding: null\n  where: {id: 007, code: {not: null}}\n"
        "tokens: {language: no, lowercase: No, stopwords: [on, off]}\ntime: {bin: Decade}\n"
        "trends: {terms: [on, no, 007, null, 1.0, ~], min_count: 5, by: party}\n",
    )
    assert config.trends.terms == ["on", "no", "007", "null", "1.0", "~"]
    assert (config.corpus.where["id"].is_, config.corpus.where["code"].not_) == (["007"], ["null"])
    assert (config.tokens.language, config.tokens.lowercase, config.tokens.stopwords) == (
        "no",
        False,
        ["on", "off"],
    )
    assert (config.corpus.encoding, config.time.bin, config.trends.min_count) == (None, 10, 5)


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "cp1252"])
def test_a_config_as_windows_saves_it(workspace, encoding):
    text = CORPUS + "trends:\n  terms: [café, größe]\n"
    assert load(workspace, text.replace("\n", " \t\r\n").encode(encoding)) == load(workspace, text)


def test_a_config_whose_few_accents_fit_several_encodings_is_not_guessed_at(workspace):
    with pytest.raises(UserError, match=r"study\.yaml cannot be read.*Save it as UTF-8"):
        load(workspace, (CORPUS + "trends:\n  terms: [café, naïve]\n").encode("cp1252"))


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (CORPUS + "trend: {}", "unknown key 'trend'. Did you mean 'trends'?"),
        (CORPUS + "tokens: {Lowercase: true}", "tokens: unknown key 'Lowercase'. Did you mean 'lowercase'?"),
        (CORPUS + "trends: {min_count: many}", "trends.min_count: expected a whole number, not 'many'"),
        (CORPUS + "tokens: {reduce: lemmas}", "tokens.reduce: should be 'none', 'lemma'"),
        (CORPUS + "tokens: {stopwords: stop.txt}", "there is no file stop.txt"),
        (CORPUS + "trends: {terms: [*eth]}", 'in quotes, as in "*eth"'),
        (CORPUS + "trends: {terms: [{burn, up}]}", 'needs quotes, as in "{burn}"'),
        (CORPUS + "seed: 1\nseed: 2", "line 4: 'seed' is given twice"),
        ("corpus:\n\tpath: texts", "not tabs"),
        ("corpus: {format: text}", "corpus.path: this setting is needed"),
        ("seed: 1", "nothing to analyse"),
        ("", "holds no settings"),
        ("a: " + "[" * 5000, "nested more than"),
        (
            "a: &a [x, x, x, x]\n"
            + "".join(f"{b}: &{b} [{f'*{a}, ' * 9}]\n" for a, b in zip("abcdefgh", "bcdefghi", strict=True)),
            "expands",
        ),
    ],
    ids=lambda value: value[-25:],
)
def test_a_mistake_is_named(workspace, text, message):
    with pytest.raises(UserError, match=re.escape(message)):
        load(workspace, text)


def test_the_words_of_a_file_whose_encoding_was_guessed_are_shown(workspace):
    workspace.write({"s.csv": "variant,standard\nþing,thing\n"})
    config = load(
        workspace, (CORPUS + "trends:\n  terms: [größe]\ntokens: {spellings: s.csv}\n").encode("cp1252")
    )
    (said,) = guessed_encodings(config, "study.yaml")
    assert said.startswith("study.yaml was read as")
    assert f"“{config.trends.terms[0]}”" in said
