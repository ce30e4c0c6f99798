import pytest

from wordtide import UserError

TEXTS = {
    "t/1900.txt": "Yellow fever and fever. The epidemic of cats.",
    "t/1901.txt": "Civil rights, civil. Rights; cat",
}


def counts_of(workspace, trends, **tokens):
    workspace.write(TEXTS)
    config = {"corpus": {"path": "t"}, "tokens": tokens, "trends": {"permutations": 9, **trends}}
    return workspace.perform(config, "trends").trends.set_index("token")["count"].to_dict()


def test_terms_are_analysed_whatever_their_count(workspace):
    assert counts_of(workspace, {"terms": ["Fever", "civil rights", "feaver"]}) == {
        "fever": 2,
        "civil rights": 1,
        "feaver": 0,
    }
    assert "“feaver” has no hits. Near spellings in the corpus: fever." in workspace.notes


def test_a_plain_term_is_the_counted_token_and_a_query_sees_the_text(workspace):
    terms = ["cats", "=cats", "the"]
    assert counts_of(workspace, {"terms": terms}, reduce="stem", stopwords=["the"]) == {
        "cat": 2,
        "=cats": 1,
        "the": 1,
    }


def test_a_concept_counts_overlaps_once_and_does_not_hide_the_word_it_is_named_after(workspace):
    counts = counts_of(workspace, {"min_count": 1, "concepts": {"epidemic": ["fever", "yellow fever"]}})
    assert (counts["epidemic"], counts["epidemic (the word)"], counts["fever"]) == (2, 1, 2)


def test_a_term_is_not_mistaken_for_the_stem_of_another_word(workspace):
    workspace.write({"t/1902.txt": "government government government governmental"})
    assert counts_of(workspace, {"terms": ["government"]}, reduce="stem") == {"govern": 3}


def test_a_term_that_outnumbers_the_counted_tokens_has_no_rate(workspace):
    workspace.write({"t/1902.txt": "the the end"})
    with pytest.raises(UserError, match="more hits in 1902"):
        counts_of(workspace, {"terms": ["the"]}, stopwords=["the"])
