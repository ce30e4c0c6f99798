import io
import re

import pytest
from hypothesis import given
from hypothesis import strategies as st
from matplotlib import rc_context
from matplotlib.backends.backend_pdf import PdfPages
from matplotlib.figure import Figure

from wordtide import UserError
from wordtide.corpus.cleaning import signs
from wordtide.corpus.cleaning.sieve import Sieve
from wordtide.corpus.cleaning.texts import Cleaner
from wordtide.corpus.model import Document, DocumentColumns, Record
from wordtide.corpus.streams.gathering import gathered

AS_IN_0_2 = {"keep": "all", "whole_numbers": False, "language_rules": False}
PAGE = "and so the long day wore on and nobody came to the door\n" * 40
POST_PIECES = [
    " https://t.co/x",
    " me@example.org",
    "www.",
    "word",
    " ",
    "\n",
    "\f",
    " &amp; ",
    "é😂",
    "(",
    ")",
]


def cleaned(text, file="a.txt", keep=()):
    [documents] = gathered([DocumentColumns.of(Document(Record(file, file), text))])
    return Cleaner(Sieve(keep)).clean(documents).contents[0]


def words(text):
    return " ".join(re.findall(r"[\w']+", text))


@pytest.mark.parametrize(
    ("name", "sizes", "counted"),
    [
        ("links-and-numbers", [3, 5], "read write to it cost 1,000.50 in all"),
        (
            "html-in-cells",
            [7, 11],
            "the council met on monday ayes noes it doesn't agree with new plan café is shut",
        ),
        ("reddit", [10, 7], "cats are better i like dogs about the same that is true read rules first"),
        ("abstracts", [4, 4], "we weigh the stones count bones"),
        ("gutenberg", [7], "we walked to the mill and back"),
        ("markdown", [5], "we took the path home"),
        ("subtitles", [9, 9], "we are going to start with the first step"),
    ],
)
def test_only_words_are_counted(case, name, sizes, counted):
    found = case(name)
    assert (found.sizes, set(found.counts)) == (sizes, set(counted.split()))


def test_a_header_of_tags_dates_its_text(case):
    found = case("tags-in-txt")
    assert (found.sizes, list(found.dates.values())) == ([10, 9, 8], ["1712", "1795", "1880"])


def test_init_sees_the_headers_of_many_files(case, write):
    write({f"{'a' * n}.txt": f"<year>{1700 + n}</year>\n<text>A word</text>" for n in range(1, 60)})
    found = case()
    assert len(found.dates) == 59
    assert "no date" not in found.proposal.summary


@pytest.mark.parametrize(
    ("name", "total", "some"),
    [
        ("links-and-numbers", 18, {"https": 1, "amp": 1, "000": 1}),
        ("html-in-cells", 45, {"td": 4, "eacute": 1}),
        ("subtitles", 60, {"00": 18}),
        ("tags-in-txt", 135, {"year": 6}),
    ],
)
def test_three_keys_bring_back_the_counts_of_0_2(case, name, total, some):
    found = case(name, tokens=AS_IN_0_2)
    assert sum(found.sizes) == total
    assert some.items() <= found.counts.items()


def test_the_run_says_what_went_and_a_key_keeps_it(case, workspace):
    table = workspace.results / "corpus/left_out.csv"
    assert "web and e-mail addresses (2 times, 7 words)" in case("links-and-numbers").notes
    assert table.read_text("utf-8-sig").replace('"', "").split()[1:] == ["addresses,2,7", "markup,1,1"]
    kept = case("links-and-numbers", tokens={"keep": "addresses"})
    assert "https" in kept.counts
    assert "amp" not in kept.counts
    assert "addresses" not in table.read_text()


def test_a_misspelt_kind_is_refused(workspace):
    with pytest.raises(UserError, match="addresses"):
        workspace.count("a", keep=["adresses"])


def test_the_other_tokenisers_take_text_as_it_is(workspace):
    text = "<p>See https://a.example/b &amp; A/73/PV.5 cafÃ©</p>"
    assert workspace.count(text, tokenizer="whitespace", lowercase=False) == dict.fromkeys(text.split(), 1)


@pytest.mark.parametrize(
    "text",
    [
        "if a<b and c>d then x < y, or p<0.05 and n=3 but q>1; I <3 you",
        "he h<a>th <not> gone <and never will> again",
        "and/or his/her HIV/AIDS.12 9/11 24/7 km/h I/O A/B F/A-18 1990/91 G7/G8 w/o Sept./Oct. a.m./p.m.",
        "It ended.It began.the end.in time, dot.com, Amazon.com, 5 @ 3d. said @ann to me.he/she left",
        "AT&T; R&D, &c; salt&not pepper",
        "(b) trade; (c) 1990 levels of emission. Copyright 1976 was a year of reform in the law. ©f the",
        "The post was [deleted] by then [sic](or so) and no abstract available to us helped.",
        "NÃO, SÃO PAULO, IRMÃ E MÃE: « été\xa0» “café” naïve… þú «Í»",
        "* * * We read it at Project Gutenberg --> 10:30 * * *",
        "".join(f"Chapter {n}\n{PAGE}" for n in range(1, 6)),
        "".join(f"Day {n}\n{PAGE * size}" for n, size in enumerate([1, 3, 1, 2, 1, 3], 1)),
        "\f".join(f"HAMLET.\n{'x' * n} yes\nHAMLET.\nno\n{'y' * n}\n{'z' * n}" for n in range(1, 6)),
    ],
    ids=lambda text: text[:20],
)
def test_prose_loses_nothing(text):
    assert cleaned(text) == text


@pytest.mark.parametrize(
    ("text", "left"),
    [
        (
            "at www.example.co.uk/a, (http://x.example/a_(b)) or pic.twitter.com/Ab1 t.co/x9 example.org.",
            "at or",
        ),
        ("write to ann.lee+x@mail.example.de today", "write to today"),
        ("请看https://example.org/a谢谢", "请看 谢谢"),
        (
            "un<b>believ</b>able<br>so <script>var x</script><!-- no --><img src=a.png alt='b'>",
            "unbelievable so",
        ),
        ("&lt;p&gt;caf&amp;eacute; &#x41;&lt;/p&gt;", "café A"),
        ('<doc id="1" year="1712">\n<title>No</title>\n<p>Yes</p></doc>', "Yes"),
        ("<Q E1 XX CORP>\nthe kyng\n<P 12>\nrode", "the kyng rode"),
        ("It works. © 2020 by the authors. Licensee MDPI, Basel. https:…", "It works"),
        ("It works. © The authors.", "It works"),
        ("it‚Äôs a caf√©", "it’s a café"),
        ("A title\n\n[removed]", "A title"),
        ("No abstract is available for this article.", ""),
        ("<Media omitted>", ""),
        ("It works. Copyright © 2015 John Wiley & Sons, Ltd.", "It works"),
        ("© 2015 Elsevier B.V. All rights reserved.We weigh the stones.", "We weigh the stones"),
        ("It works. (PsycINFO Database Record (c) 2016 APA, all rights reserved)", "It works"),
        ("It works. (C) 2003 Example Ltd. All rights reserved.", "It works"),
        (
            "said (see A/73/PV.5, para. 3) in S/RES/1325 and A/70/\nPV.16, A/9701/Add.l or S/PV. 61",
            "said in and or",
        ),
        ("Cet Ã©tÃ© Ã\xa0 la mer, itâ€™s â€œfineâ€ and café", "Cet été à la mer it’s fine and café"),
        ("See [the rules](/r/pets/wiki)\n```\ncode()\n```\nnow", "See the rules now"),
        (
            "1\r\n00:00:01,000 --> 00:00:02,000\r\n{\\an8}<i>No.</i>\r\n\r\n"
            "2\r\n00:00:03,000 --> 00:00:04,000\r\nNo.\r\n[Music]",
            "No No",
        ),
        (
            "WEBVTT\n\n00:01.000 --> 00:02.000 align:start\n \nwe<00:01.500><c> go</c>\n\n"
            "00:02.000 --> 00:02.010\nwe go\n \n\n"
            "NOTE a remark\n\nthird\n00:02.010 --> 00:04.000\nwe go\n<v Ann>home",
            "we go home",
        ),
        (
            "Project Gutenberg Etext\n*END*THE SMALL PRINT! FOR PUBLIC DOMAIN ETEXTS*END*\n\n"
            "This etext was typed by\nus.\n\n"
            "The book.\n\nEnd of Project Gutenberg's Book\nLicence",
            "The book",
        ),
        (
            "Head\n***START OF THE PROJECT GUTENBERG EBOOK A\nB***\nOne\n"
            "***END OF THE PROJECT GUTENBERG EBOOK A***\nTerms\n" * 2,
            "One One",
        ),
    ],
    ids=lambda text: text[:20],
)
def test_each_kind_goes(text, left):
    assert words(cleaned(text)) == words(left)


def test_markdown_keeps_its_prose():
    text = (
        "+++\ntitle = 'x'\n+++\n# A *day*\n\n    Indented[^1] `code` "
        "![alt](a.png) [here][r]\n\n> Said {{ x }}\n\n[r]: b.html"
    )
    assert words(cleaned(text, "a.md")) == "A day Indented here Said"


@pytest.mark.parametrize("page_break", ["", "\f"])
def test_running_heads_go_with_or_without_page_breaks(page_break):
    heads = [f"{n} THE MILL" if n % 2 else f"THE MILL {n}" for n in range(8, 13)]
    bodies = [f"{'o' * n}\n{PAGE}{'e' * n}\n" for n in range(1, 6)]
    text = page_break.join(f"{head}\n{body}" for head, body in zip(heads, bodies, strict=True))
    assert cleaned(text).split() == "".join(bodies).split()
    assert cleaned(text, keep=["running_heads"]) == text


@given(
    st.lists(
        st.lists(st.sampled_from(["a", " ", "\n", "7", "é", "©", "<", "/", "]", "\f"])).map("".join),
        min_size=1,
    )
)
def test_the_scan_finds_each_text_s_own_signs(texts):
    found, _ = signs.scan(texts)
    for sign, telltale in [
        (signs.COPYRIGHT, "©"),
        (signs.MARKUP, "<"),
        (signs.PAGES, "\f"),
    ]:
        assert [bool(each & sign) for each in found] == [telltale in text for text in texts]


def test_a_pdf_loses_its_running_heads(workspace):
    with rc_context({"pdf.fonttype": 42}), PdfPages(pdf := io.BytesIO()) as pages:
        for number, word in enumerate(["one", "two", "three"], 7):
            page = Figure()
            page.text(0.1, 0.9, f"The Journal {number}")
            page.text(0.1, 0.5, word)
            pages.savefig(page)
    assert set(workspace.count({"1900.pdf": pdf.getvalue()})) == {"one", "two", "three"}
    assert workspace.count({}, keep="running_heads")["journal"] == 3


@given(st.lists(st.lists(st.sampled_from(POST_PIECES), max_size=6).map("".join), min_size=1, max_size=8))
def test_posts_are_cleaned_together_as_they_are_alone(posts):
    together, alone = Sieve(), Sieve()
    documents = [DocumentColumns.of(Document(Record("a.csv", "a.csv"), post)) for post in posts]
    [block] = gathered(documents)
    each = [Cleaner(alone).clean(*gathered([document])).contents[0] for document in documents]
    assert list(Cleaner(together).clean(block).contents) == each
    assert sorted(together.amounts()) == sorted(alone.amounts())
    assert not any("t.co" in post for post in each)
