import json

import pytest
from hypothesis import given
from hypothesis import strategies as st

from wordtide.corpus.model import Document, Record
from wordtide.corpus.read import ReadOptions
from wordtide.corpus.readers.records.divide import divided
from wordtide.errors import UserError


@pytest.mark.parametrize(
    ("name", "years", "sizes"),
    [
        ("telegram", [2020, 2021, 2022, 2023], None),
        ("messenger", [2019, 2020, 2021], None),
        ("twitter-archive", [2020, 2021, 2022], [6, 7, 6]),
        ("tabbed-txt", [2001, 2004], [7, 7]),
        ("medline", [2017, 2019], [7, 7]),
        ("news-export", [2008, 2010], [8, 8]),
    ],
)
def test_files_of_many_records(case, name, years, sizes):
    run = case(name)
    assert [int(str(date)[:4]) for date in run.dates.values()] == years
    assert sizes in (None, run.sizes)
    if name == "telegram":
        assert (run.sizes[1], run.counts["very"]) == (7, 1)
    if name == "messenger":
        assert run.counts["été"] == 3
    if name == "tabbed-txt":
        assert "text: AB" in run.proposal.config
        assert "“PY”" in run.notes


A, B = "We weigh the stones.", "We count the bones."
ROWS = [{"date": "2001-03-02", "text": A}, {"date": "2004-05-06", "text": B}]
BADGE = {"date": "2020", "what": "A gold star"}
PIECES = [
    {"date": row["date"], "text": [{"text": word + " "} for word in row["text"].split()]} for row in ROWS
]
THREADS = {"about": "An export of all my chats", "date": "2025-01-01", "chats": {"list": [
    {"name": name, "messages": [{"sent": row["date"], "text": row["text"]}]}
    for name, row in zip("ab", ROWS, strict=True)
]}}  # fmt: skip


def listed(row, *replies):
    """As a forum wraps its posts: in objects that only say what kind of thing they hold."""
    post = {"date": row["date"], "body": row["text"], "replies": replies[0] if replies else ""}
    return {"kind": "Listing", "data": {"after": None, "children": [{"kind": "post", "data": post}]}}


FILES = {
    "forum.json": json.dumps([listed(ROWS[0], listed(ROWS[1]))]),
    "badges.json": json.dumps(
        {"all": [{"date": row["date"], "said": row["text"], "badges": [BADGE] * 9} for row in ROWS]}
    ),
    "quoted.json": json.dumps([row | {"id": row["date"], "quoted": ROWS[0] | {"id": 1}} for row in ROWS]),
    "articles.html": "".join(
        f"<article><header><p>News, {date}, p. 16</p><h1>The war of 1812</h1></header><p>{text}</p>"
        "<footer>Issued on 2020-01-01</footer></article>"
        for date, text in (("mardi 2 mars 2001", A), ("May 6, 2004", B))
    ),
    "wrapped fields.html": "".join(
        f"<p>{n} of 2 DOCUMENTS<p>{date}<p>LENGTH: 4 words<p>{text}<p>SUBJECT: WAR (90%);\nPEACE\n(80%);\nA\nB"
        for n, date, text in ((1, "2 March 2001", A), (2, "6 May 2004", B))
    ),
    "nested.json": json.dumps({"response": {"status": "it went well", "docs": ROWS}}),
    "by id.json": json.dumps({"p1": ROWS[0], "p2": ROWS[1]}, indent=1),
    "by date.json": json.dumps({row["date"]: [{"text": row["text"]}] for row in ROWS}),
    "threads.json": json.dumps(THREADS, indent=1),
    "replies.json": json.dumps({"posts": [ROWS[0] | {"replies": [ROWS[1] | {"replies": []}]}]}),
    "pieces.json": json.dumps(PIECES),
    "columns.json": json.dumps({name: dict(enumerate(row[name] for row in ROWS)) for name in ROWS[0]}),
    "pages.jsonl": "\n".join(json.dumps({"data": [row], "meta": {"count": 1}}) for row in ROWS),
    "one after another.json": "\n".join(json.dumps(row, indent=1) for row in ROWS),
    "script.js": f"var posts = {json.dumps(ROWS)};\n",
    "lines.txt": "\n".join(map(json.dumps, ROWS)),
    "tabs.tab": f"when\tsaid\n2001-03-02\t{A}\n2004-05-06\t{B}\n",
    "tabs.txt": f"My corpus\n\nwhen\tsaid\n2001-03-02\t{A}\n2004-05-06\t{B}\n",
    "commas.txt": f'Year,Text\n2001,"{A}"\n2004,{B}\n',
    "no header.txt": f"2001-03-02\t{A}\n2004-05-06\t{B}\n2004-05-07\t\n",
    "refs.ris": f"TY  - JOUR\nAB  - {A}\nPY  - 2001///\nY2  - 2020/01/01/\nER  - \n\n"
    f"TY  - BOOK\nY1  - 2004/05/06/\nN2  - {B}\nER  -\n",
    "wos.txt": f"FN Export\nVR 1.0\nPT J\nAU X\nAB {A}\nPY 2001\nDA 2020-01-01\nER\n\n"
    f"PT J\nAU Y\nAB {B}\nPY 2004\nER\n\nEF",
    "through a word processor.txt": f"PMID- 1\nDP  – 2001\nAB\xa0 – {A}\n\nPMID- 2\nDP  - 2004\nAB  - {B}",
    "endnote.enw": f"%0 Book\n%D 2001\n%X {A}\n\n%0 Book\n%D 2004\n%X {B}\n",
    **{
        f"{name}.txt": "\n".join(
            form.format(n=n, date=date, text=text) for n, date, text in ((1, "2 March 2001", A), (2, "6 May 2004", B))
        )
        for name, form in {
            "factiva": "The war of 1812\nBy Jo Doe\n4 words\n{date}\n10:30\nThe Gazette\nGAZ\nEnglish\n"
            "(c) 2020 Gazette Ltd\n\n{text}\n\nDocument GAZ0000020200101e000{n}\n",
            "factiva fields": "SE News\nHD The war of 1812\nWC 4 words\nPD {date}\nSN The Gazette\nLP\n{text}\n"
            "RE uk : Britain\nAN Document GAZ0000020200101e000{n}\n",
            "nexis uni": "The war of 1812\nThe Gazette\n{date} Friday\nCopyright 2020 Gazette\nLength: 4 words\n"
            "Body\n{text}\nLoad-Date: June 1, 2020\nEnd of Document",
            "proquest": "_" * 60 + "\nThe war of 1812\n\nAuthor: Doe, Jo\n\nAbstract: None available.\n\n"
            "Full text: {text}\n\nSubject: Wars\n\nPublication date: {date}\n\nLast updated: 2020-01-01\n",
            "numbered": "Document {n} of 2\n\nTitle: The war of 1812\nDate: {date}\n\n{text}\n",
        }.items()
    },
    "chat.txt": f"[25/03/2001, 09:30:00] Ann: {A}\n[06/05/2004, 10:00:00] Bea: We count\nthe bones.\n",
    "nexis.rtf": r"{\rtf1 " + r"\par ".join(
        ["1 of 2 DOCUMENTS", "March 2, 2001", "LENGTH: 4 words", A, "2 of 2 DOCUMENTS", "May 6, 2004", B]
    ) + "}",
}  # fmt: skip


@pytest.mark.parametrize("ending", ["\n", "\r\n", "\r"])
@pytest.mark.parametrize("name", FILES)
def test_the_same_two_documents_in_every_kind_of_file(load, name, ending):
    corpus = load({f"download 2025/{name}": FILES[name].replace("\n", ending)})
    assert corpus.periods[:2] == ["2001", "2004"]
    assert list(filter(None, corpus.words)) == [A.split(), B.split()]


def test_a_column_of_keywords_called_id_names_no_document(load):
    corpus = load({"a.tab": f"ID\tPY\tAB\nWAR; PEACE\t2001\t{A}\nWAR; BONES\t2004\t{B}\n"})
    assert list(corpus.dates) == ["a.tab#2", "a.tab#3"]


def test_front_matter_dates_a_post(load):
    corpus = load(
        {"a.md": f"---\ndate: 2001-03-02\ntags: [x]\n---\n{A}", "b.md": f'+++\ndate = "2004"\n+++\n{B}'}
    )
    assert corpus.dates == {"a.md": "2001-03-02", "b.md": "2004"}


def test_a_download_among_plain_texts(load):
    corpus = load({"1850.txt": A, "1860.txt": B, "2025.txt": "My search\n\n" + FILES["numbered.txt"]})
    assert corpus.dates == {
        "1850.txt": "1850",
        "1860.txt": "1860",
        "2025.txt#1": "2001-03-02",
        "2025.txt#2": "2004-05-06",
    }
    assert corpus.skipped["2025.txt#cover"].startswith("not a document: 2 words")


def test_the_fields_of_an_article_are_metadata_and_its_title_can_be_counted(load):
    files = {"a.txt": FILES["factiva.txt"]}
    metadata = load(files).documents.metadata
    assert [metadata[name][0] for name in ("title", "author", "publication")] == [
        "The war of 1812",
        "Jo Doe",
        "The Gazette",
    ]
    assert load(files, text=["title", "text"]).contents[0] == f"The war of 1812\n\n{A}"


def test_an_interview_keeps_its_speakers_lines(load):
    body = "HOST: Good evening.\nGUEST: Thank you.\nHOST: Why now?\nGUEST: Why not?"
    article = f"{{0}} of 3 DOCUMENTS\n\nMay 6, 200{{0}}\n\nLENGTH: 12 words\n\n{body}\n\nLOAD-DATE: June 1, 2015\n\n"
    assert load({"a.txt": "".join(map(article.format, "123"))}).contents == [body] * 3


def test_a_table_without_dates_of_its_own(load):
    corpus = load({"1850.txt": f"no\tsaid\n1\t{A} {B}\n2\t{B} {A}\n"})
    assert corpus.dates == {"1850.txt#2": "1850", "1850.txt#3": "1850"}


def test_a_list_of_the_texts_is_their_metadata(case, workspace):
    table = "file\ttitle\tyear\na.txt\tOn the stones of old\t1850\nb.txt\tOn the bones of old\t1860\n"
    workspace.write({"texts/a.txt": A, "texts/b.txt": B, "texts/sources.txt": table})
    run = case()
    assert (list(run.dates), run.sizes) == (["a.txt", "b.txt"], [4, 4])


def test_what_hangs_on_a_row_does_not_replace_it(load):
    user = {"created_at": "2010-01-01", "description": f"{A} {B}"}
    corpus = load({"1850.jsonl": "\n".join(json.dumps({"text": text, "user": user}) for text in (A, B))})
    assert (corpus.periods, corpus.contents) == (["1850", "1850"], [A, B])


def test_a_saved_pages_scripts_do_not_outvote_it(load):
    corpus = load({"1850.html": f"<p>{A}", "page_files/app.js": "var x = function () {};" * 999})
    assert corpus.words == [A.split()]


@pytest.mark.parametrize(
    ("split", "text"),
    [
        (
            "=== {date} | {author} ===",
            f"Diary\n=== 2 March 2001 | Ann ===\n{A}\n=== 6 May 2004 | Bea ===\n{B}",
        ),
        ("{date}", f"2 March 2001\n{A}\n\n6 May 2004\n{B}"),
        ("***", f"2 March 2001\n{A}\n***\nDate: 6 May 2004\n{B}"),
        ("{date} <{author}> {text}", f"2001-03-02 <ann> {A}\n2004-05-06 <bea> {B}"),
        (r"/^No\. \d+ \((?P<year>\d+)\)/", f"No. 1 (2001)\n{A}\nNo. 2 (2004) {B}"),
    ],
)
def test_a_users_pattern(load, split, text):
    corpus = load({"diary.txt": text}, split=split)
    assert (corpus.periods, corpus.contents) == (["2001", "2004"], [A, B])


@pytest.mark.parametrize(
    ("split", "message"),
    [("/(/", "not a pattern"), ("*", "fits an empty line"), ("## {date}", "fits no line")],
)
def test_a_pattern_that_cannot_be_meant(load, split, message):
    with pytest.raises(UserError, match=message):
        load({"1850.txt": A}, split=split)


def is_one_text(text):
    document = Document(Record("a.txt", "a.txt"), text)
    return list(divided(document, ReadOptions("text"))) == [document]


@pytest.mark.parametrize(
    "text",
    [
        "1.\tWe met in 1850.\n2.\tWe left in 1860.\n3.\tWe came back.\n",
        "ANN:\tHello\nBEA:\tGood morning\nANN:\tIn 1850, you say?\n",
        "\tIt was a dark night.\n\tThe rain fell.\n\tWe slept.\n",
        "Chapter\tPage\nThe start\t1\nThe end\t20\n\n" + f"{A}\n" * 20,
        "Freedom of thought, speech, and assembly\nis what we ask,\nand no more, sir, today\n",
        "Mind, body, soul\nAll three, I say, are one\nAnd one, I say, is all\n",
        f"2 March 1850\n{A}\n{'-' * 40}\n6 May 1850\n{B}\n{'-' * 40}\n7 May 1850\n{B}",
        f"{A}\nSee document 1 of 2 for this.\n{B}\nEnd of Document\n",
        "PT Barnum said so.\nAB Smith did not.\n",
        "{Aside} We go.\n",
    ],
)
def test_prose_is_one_text(text):
    assert is_one_text(text)


@given(
    st.lists(
        st.sampled_from(
            ["We", "go", "1850", "May", ",", ".", ":", "\n", "\n\n", "-" * 30, "document", "text"]
        )
    )
)
def test_any_run_of_words_is_one_text(words):
    assert is_one_text("It began. " + " ".join(words))
