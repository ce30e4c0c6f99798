"""The folders of tests/cases with annotation or layout, from `init` to their counts."""

import pytest


def hits(counted, query):
    return counted.study.search(query).counts["count"].sum()


def test_words_with_tags(case):
    counted = case("word-tag")
    assert sum(counted.sizes) == 16
    assert (hits(counted, "have|has to"), hits(counted, "*_VVI")) == (2, 4)


def test_columns_of_word_lemma_and_tag(case):
    counted = case("coha-columns")
    assert counted.sizes == [8, 6, 5]
    assert list(counted.dates.values()) == ["1817", "1936", "1988"]
    assert hits(counted, "{have} to *_vvi") == 2


def test_alto_pages(case):
    counted = case("alto")
    assert counted.counts == dict.fromkeys(["market", "quiet", "the", "was"], 2)
    assert list(counted.dates.values()) == ["1880-01-05", "1890-01-05"]


def test_words_broken_across_lines_and_pages_in_tei(case):
    counts = case("tei-line-breaks").counts
    assert (counts["garten"], counts["seinem"], counts["vergnuͤgt"]) == (2, 1, 2)
    assert not {"gar", "ten", "nem", "buch"} & set(counts)


def test_a_regularised_word_is_not_taken_for_the_lemma(case):
    assert {"seguir", "dret"} <= set(case("vert-with-norm", tokens={"reduce": "lemma"}).counts)


def test_one_stem_for_all_its_endings(case):
    forms = {"th": ["*eth|*th"], "s": ["*s|*es"]}
    counted = case("stems", ["counts", "hits"], variants={"verbs": {"forms": forms, "items": "stems"}})
    words = counted.study.table("variants/verbs/hits").groupby("set_item")["match"].agg(set)
    assert words.to_dict() == {"ha": {"hath", "has"}, "think": {"thinketh", "thinks", "thinkes"}}


@pytest.mark.parametrize(
    ("keep", "size", "left_out"),
    [
        ([], 14, {"speakers": 10, "stage_directions": 10}),
        (["speakers"], 19, {"stage_directions": 10}),
        (["speakers", "stage_directions"], 24, {}),
    ],
)
def test_minutes_count_what_was_spoken(case, keep, size, left_out):
    counted = case("tei-minutes", tokens={"keep": keep})
    assert counted.sizes == [size, size]
    assert counted.study.table("corpus/left_out").set_index("kind")["words"].to_dict() == left_out


def test_korp_s_dates(case):
    assert list(case("korp-dates").dates.values()) == ["1850", "1860"]


def test_letters_within_a_penn_file(case):
    counted = case("penn-letters")
    assert counted.study.documents[["date", "writer", "gender", "tokens"]].to_numpy().tolist() == [
        ["1579", "WRITER_A", "MALE", 3],
        ["1593", "WRITER_B", "FEMALE", 3],
    ]
    assert counted.counts == {"has": 1, "hath": 1, "he": 2, "it": 2}
    assert hits(counted, r"{have} \(") == 2


@pytest.mark.parametrize("beside_each", [True, False])
def test_tables_that_list_conllu_s_documents_by_their_own_ids(case, workspace, beside_each):
    token, rows = "1\tyes\tyes\tINTJ\t_\t_\t0\troot\t_\t_\n\n", {}
    for file, speeches in {"a/one": {"u1": 1901, "u2": 1902}, "b/two": {"u3": 1903}}.items():
        workspace.write(
            {f"texts/{file}.conllu": "".join(f"# newdoc id = {id}\n{token * 9}" for id in speeches)}
        )
        table = f"texts/{file}-meta.tsv" if beside_each else "texts/speeches.tsv"
        for id, year in speeches.items():
            rows[table] = rows.get(table, "Text_ID\tID\tDate\n") + f"{file[2:]}\t{id}\t{year}\n"
    workspace.write(rows)
    assert case().dates == {"a/one.conllu#u1": "1901", "a/one.conllu#u2": "1902", "b/two.conllu": "1903"}


def test_an_editors_registers_are_not_the_works_words(load):
    lists = "<listPerson><person>Ann</person></listPerson><listPlace><place>York</place></listPlace>"
    assert load({"1850.xml": f"<TEI><text><body>We go</body><back>{lists}</back></text></TEI>"}).words == [
        ["We", "go"]
    ]
