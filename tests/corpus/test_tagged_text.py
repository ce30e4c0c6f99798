import io
import zipfile

import pytest
from hypothesis import given
from hypothesis import strategies as st

from wordtide.corpus.finding.annotation import is_token_columns, tag_separator
from wordtide.corpus.model import Tagged

SENTENCE = Tagged(["Dogs", "were", "here", "."], ["dog", "be", "here", "."], ["NNS", "VBD", "RB", "."])
NO_LEMMAS = Tagged(SENTENCE.forms, [""] * 4, SENTENCE.tags)


def written(token, between):
    return between.join(token.format(*cells) for cells in zip(*SENTENCE.columns(), strict=True)) + "\n"


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        (written("{0}_{2}", " "), NO_LEMMAS),
        (written("{0}_{2}", "\r\n"), NO_LEMMAS),
        ("\ufeff<text id='a b'><s>" + written("{0}/{2}", "  ") + "</s></text>", NO_LEMMAS),
        ("=====\n\n[ Dogs/NNS ]\nwere/VBD here/RB ./.", NO_LEMMAS),
        (written("{0}_{2}_{1}", " "), SENTENCE),
        (written("{0}/{1}/{2}", " "), SENTENCE),
        (written("{0}\t{2}", "\n"), NO_LEMMAS),
        (written("{0}\t{2}\t{1}", "\r\n"), SENTENCE),
        ("word\tlemma\tPOS\n" + written("{0}\t{1}\t{2}", "\n"), SENTENCE),
        ("7\t1\t@@7\t\tfo\n7\t2\t<p>\t<p>\tnull\n" + written("7\t3\t{0}\t{1}\t{2}", "\n"), SENTENCE),
    ],
)
def test_ways_of_writing_tags(load, text, expected):
    assert load({"1900.txt": text}).contents == [expected]


def test_separators_inside_words_lower_case_tags_and_a_file_with_none(load):
    corpus = load({"1961": r"and/or/cc 1\/2/cd of/in Fulton/np-tl ,/, -LRB-/( it/pps", "1962": "and/or so"})
    assert corpus.words == [["and/or", "1/2", "of", "Fulton", ",", "(", "it"], ["and/or", "so"]]
    assert tag_separator("迈向/v  充满/v  希望/n  ，/w") == "/"


@pytest.mark.parametrize("zipped", [False, True])
def test_a_long_table_of_contents_does_not_hide_the_tags(load, zipped):
    files = {"CONTENTS": "What is here. " * 50} | {
        f"cc{n:02}/1961": "Dogs/nns bark/vb ./." for n in range(12)
    }
    with zipfile.ZipFile(archive := io.BytesIO(), "w") as packed:
        for name, text in files.items():
            packed.writestr(name, text)
    corpus = load({"brown.zip": archive.getvalue()} if zipped else files)
    assert corpus.words == [["Dogs", "bark", "."]] * 12


def test_prose_among_files_of_columns_is_named(load):
    corpus = load({"1900.txt": written("{0}\t{2}", "\n"), "1901.txt": "Some notes"})
    assert corpus.skipped["1901.txt"].startswith("not a token a line")


def test_columns_with_many_texts_and_blank_lines_between_sentences(load):
    sentence = written("{0}\t{1}\t{2}", "\n")
    corpus = load({"1990.txt": f"##11\t\t\n{sentence}\n{sentence}##12\t\t\n{sentence}"})
    assert list(corpus.dates) == ["1990.txt#11", "1990.txt#12"]
    assert corpus.contents[0].sentences == {4: ""}


@pytest.mark.parametrize(
    "text",
    [
        "He and/or she said 1/2 of km/h, as A/73/PV.5 and S/RES/1325 have it.",
        "A/73/PV.5\nS/RES/1325\nA/C.1/SR\nUN/EU\nUS/UK",
        "https://a.org/one\nhttps://a.org/two\nhttps://a.org/three/\n./run",
        "new_york\nsan_jose\nlos_angeles\nNew_York\nAlbany_NY",
        "1/2/1850 3/4/1851 5/6/1852",
        "_Emma_ _was_ _very_ _handsome_ _._",
        "ANN\tYes.\nBOB\tNo.\nANN\tWhy not, then?",
        "1\tIn the beginning\n2\tAnd the earth",
        "\tAn indented line.\n\tAnother,\n\t.",
        "file\tname\tgenre\na_1900.txt\ta_1900\tverse\nb_1901.txt\tb_1901\tprose",
        "the\t500\n,\t400\n.\t300\nof\t200",
        "".join(f"word{n}\tNOUN\n" for n in range(300)) + ",\tPUNCT\n",
    ],
)
def test_prose_lists_and_tables_are_not_taken_for_annotation(text):
    assert not tag_separator(text)
    assert not is_token_columns(text)


@given(st.lists(st.sampled_from(["and/or", "a_B", "I/O", "./.", "x/Y", "\t", "\n", ","]), max_size=30))
def test_prose_with_a_sign_in_every_other_word_is_prose(odd_words):
    text = " ".join(f"said he {word}" for word in odd_words)
    assert not tag_separator(text)
    assert not is_token_columns(text)
