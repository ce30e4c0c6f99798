import pytest

from wordtide.corpus.model import Tagged
from wordtide.corpus.readers import token_lines


def tei(body, source="<bibl><date>1850</date></bibl>", profile="", doctype=""):
    return f"""{doctype}<TEI xmlns="http://www.tei-c.org/ns/1.0"><teiHeader><fileDesc>
    <titleStmt><title>Header words</title><author>Anon</author></titleStmt>
    <editionStmt><edition><date>1999</date></edition></editionStmt>
    <publicationStmt><date when="2003-07"/></publicationStmt><sourceDesc>{source}</sourceDesc></fileDesc>
    <profileDesc>{profile}</profileDesc></teiHeader><text><body>{body}</body></text></TEI>"""


def conllu(*rows):
    def line(row):
        number, form, lemma, upos, xpos = row.split()
        return "\t".join([number, form, lemma, upos, xpos, "_", "0", "root", "_", "_"])

    return "".join(f"{line(row) if row[:1].isdigit() else row}\n" for row in rows)


@pytest.mark.parametrize(
    ("body", "words"),
    [
        ("<l>one</l><l><hi>T</hi>wo</l><p>a<lb/>b<note>c</note>d</p>", "one Two a b c d"),
        ('<p>con<g ref="char:EOLhyphen"/>\n <pb/>secrate to-\n<lb break="no"/> day</p>', "consecrate today"),
        ("<p>a <choice>\n<reg>love</reg>\n<orig>loue</orig>\n</choice>s</p>", "a loues"),
        ("<p><choice><sic>teh</sic><corr>the</corr></choice> <del>x</del><add>y</add></p>", "the y"),
        ("<p><app><rdg>b</rdg><lem>a</lem></app> <gap><desc>page lost</desc></gap><fw>HEAD</fw>c</p>", "a c"),
        (
            "<p>eu<choice><am>ꝑ</am><ex>er</ex></choice>y <expan>o<am>ꝛ</am><ex>ur</ex></expan></p>",
            "euery our",
        ),
        ("<p><app><rdgGrp><lem>though</lem><rdg>thogh</rdg></rdgGrp></app></p>", "though"),
        ("<p><app><note>n</note><rdg>b</rdg><rdgGrp><rdg>c</rdg><lem>a</lem></rdgGrp></app></p>", "a"),
        ('<p>wor<milestone break="no"/>ds<milestone/>apart<lb/>here</p>', "words apart here"),
        ("<sp><speaker>ANN</speaker><l>Go<stage>She sits</stage>on<note>so</note></l></sp>", "Go on so"),
        ("<u><seg>one</seg><seg>two</seg></u>", "one two"),
        ("<p>just <w>one</w> marked word here</p>", "just one marked word here"),
    ],
)
def test_tei_text(load, body, words):
    assert load({"a.xml": tei(body)}).words == [words.split()]


@pytest.mark.parametrize(
    ("source", "profile", "date"),
    [
        ('<bibl type="digitalSource"><date>2000</date></bibl><bibl><date>1855.</date></bibl>', "", "1855"),
        ('<bibl><date>1895</date></bibl><bibl type="firstEdition"><date when="1863"/></bibl>', "", "1863"),
        ("<bibl><author>A <date>1790</date></author><date>[1850?]</date></bibl>", "", "1850"),
        (
            "<bibl><date>1990</date></bibl>",
            '<creation><date notBefore="1400" notAfter="1410"/></creation>',
            "1400-1410",
        ),
        ('<msDesc><origDate when="0850"/></msDesc>', "", "850"),
        (
            '<history><origin notBefore="1300" notAfter="1350"/><acquisition><date>1920</date></acquisition></history>',
            "",
            "1300-1350",
        ),
        ("<history><provenance>Sold in <date>1920</date></provenance></history>", "", "1777"),
        ('<origDate notAfter="1350">c. 1340</origDate>', "", "1340"),
        ("<p>Born digital</p>", "", "1777"),
    ],
)
def test_tei_has_the_date_of_the_work(load, source, profile, date):
    assert load({"1777.xml": tei("<p>a</p>", source, profile)}).dates == {"1777.xml": date}


@pytest.mark.parametrize("date", ['<date notBefore="1300"/>', '<date notAfter="1350">1350</date>'])
def test_a_lone_bound_is_no_date_and_nor_is_the_modern_edition_s(load, date):
    corpus = load(
        {"a.xml": tei("<p>a</p>", profile=f"<creation>{date}</creation>"), "b.xml": tei("<p>b</p>")}
    )
    assert (list(corpus.dates), list(corpus.skipped)) == (["b.xml"], ["a.xml"])


def test_tei_line_ends_after_hyphens_are_judged_as_in_plain_text(workspace):
    body = '<p>Wil¬<lb/>\n helm of North-<lb/>\nAmerica, Ger-<lb/><pb/>\n<hi>man</hi> pre-<lb break="yes"/>and</p>'
    counts = workspace.count({"a.xml": tei(body)})
    assert set(counts) == {"wilhelm", "of", "north", "america", "german", "pre", "and"}


def test_tei_contractions_and_sentences(load):
    words = '<w>del<w norm="de" lemma="de"/><w norm="el" lemma="el"/></w></s><lb/><s><w>Gar-<lb/>\nten</w>'
    (content,) = load({"a.xml": tei(f'<s xml:id="s1">{words}</s>')}).contents
    assert content == Tagged(["de", "el", "Garten"], ["de", "el", ""], [""] * 3)
    assert content.sentences == {0: "s1", 2: ""}


def test_text_that_tei_includes_gets_a_notice(load):
    corpus = load(
        {"a.xml": tei('<p>a</p><xi:include xmlns:xi="http://www.w3.org/2001/XInclude" href="b.xml"/>')}
    )
    assert corpus.words == [["a"]]
    assert corpus.skipped["a.xml#b.xml"].startswith("text included from another file")


def test_tei_tokens_and_corpora(load):
    words = '<s><w pos="DET" lemma="the"><hi>T</hi>he</w> <w pos="N" lemma="twin">twins</w><pc>;</pc> so</s>'
    corpus = load({"c.xml": f"<teiCorpus>{tei(words)}{tei('<p>plain</p>')}</teiCorpus>"})
    assert list(corpus.dates) == ["c.xml#1", "c.xml#2"]
    assert corpus.contents[0] == Tagged(
        ["The", "twins", ";", "so"], ["the", "twin", "", ""], ["DET", "N", "", ""]
    )


def test_tei_entities_are_read_only_from_the_file_itself(load, tmp_path):
    (tmp_path / "other.txt").write_text("elsewhere")
    doubling = "".join(f'<!ENTITY e{n + 1} "&e{n};&e{n};">' for n in range(40))
    corpus = load(
        {
            "a.xml": tei(
                "<p>caf&eacute; &ye;</p>", doctype='<!DOCTYPE TEI SYSTEM "tei.dtd" [<!ENTITY ye "þe">]>'
            ),
            "b.xml": tei("<p>&x;</p>", doctype=f'<!DOCTYPE TEI [<!ENTITY x SYSTEM "{tmp_path}/other.txt">]>'),
            "c.xml": tei("<p>&e40;</p>", doctype=f'<!DOCTYPE TEI [<!ENTITY e0 "ha">{doubling}]>'),
            "d.xml": tei("<div>" * 300 + "</div>" * 300),
            "e.xml": tei("<p>unclosed"),
        }
    )
    assert corpus.words == [["café", "þe"]]
    assert list(corpus.skipped) == ["b.xml", "c.xml", "d.xml", "e.xml"]
    assert corpus.skipped["d.xml"].startswith("nested too deep")


SENTENCES = conllu(
    *("# newdoc id = a", "# meta::date = 1850", "# sent_id = 1", "# text = del #"),
    *("1-2 del _ _ _", "1 de de ADP P", "2 el _ DET D", "2.1 x x X X", "3 # # SYM S", ""),
    *("# newdoc id = b", "# meta::date = 1860", "1 null null NOUN N", ""),
    *("# meta::date = 1870", "1 sí sí _ I", ""),
)


def test_conllu(load):
    corpus = load({"c.conllu": SENTENCES, "1880.conllu": conllu("1 a a X X") + "2\tcut"})
    assert corpus.dates == {"c.conllu#a": "1850", "c.conllu#b": "1860", "c.conllu#b (2)": "1870"}
    assert corpus.contents[0] == Tagged(["de", "el", "#"], ["de", "", "#"], ["ADP", "DET", "SYM"])
    assert corpus.contents[2].tags == ["I"]
    assert corpus.skipped == {"1880.conllu": "damaged CoNLL-U: line 2 does not have ten columns"}
    assert load({}, tags="xpos").contents[0].tags == ["P", "D", "S"]


@pytest.mark.parametrize(
    ("columns", "rows", "lemmas"),
    [
        (
            "ID FORM UPOS LEMMA HEAD X:Y",
            "1 Dogs NOUN dog 0 *|1-2 x _ _ _ _||1 barked VERB bark 0 *",
            ["dog", "bark"],
        ),
        ("UPOS FORM", "NOUN Dogs||VERB barked", ["", ""]),
    ],
)
def test_conllu_plus_names_its_columns(load, columns, rows, lemmas):
    lines = rows.replace(" ", "\t").replace("|", "\n")
    (content,) = load({"1900.txt": f"# global.columns = {columns}\n# sent_id = first\n{lines}\n"}).contents
    assert content == Tagged(["Dogs", "barked"], lemmas, ["NOUN", "VERB"])
    assert content.sentences == {0: "first", 1: ""}


def test_the_limit_on_an_annotated_document(load, monkeypatch):
    monkeypatch.setattr(token_lines, "DOCUMENT_TOKENS", 1000)
    corpus = load({"1850.conllu": conllu("1 a a X X"), "1860.conllu": conllu("1 a a X X") * 70_000})
    assert corpus.skipped["1860.conllu"].startswith("too large")


@pytest.mark.parametrize(
    ("first_line", "order", "columns"),
    [
        ("", (0, 1, 2), []),
        ("", (0, 2, 1), []),
        ("<!-- #vrt positional-attributes: pos word lemma -->\n", (2, 0, 1), []),
        ("", (1, 2, 0), ["lemma", "tag", "word"]),
    ],
)
def test_vrt(load, first_line, order, columns):
    tokens = [("Dogs", "dog", "NNS"), ("&lt;", "&lt;", "SYM"), ("barked", "bark", "VBD")]
    lines = "".join("\t".join(token[n] for n in order) + "\n" for token in tokens)
    text = f'<text id="{{}}" date="{{}}" title="A &amp; B">\n<p type="x">\n<s>\n{lines}<g/>\n</s>\n</p>\n</text>\n'
    content = f"{first_line}<corpus>\n{text.format('007', 1850)}{text.format('b', 1860)}</corpus>\n"
    corpus = load({"c.vrt": content}, columns=columns)
    assert corpus.dates == {"007": "1850", "b": "1860"}
    assert corpus.contents[1] == Tagged(["Dogs", "<", "barked"], ["dog", "<", "bark"], ["NNS", "SYM", "VBD"])
    assert corpus.documents.metadata["title"] == ["A & B"] * 2


@pytest.mark.parametrize("first_line", ["", "<!-- #vrt positional-attributes: word lemma/ pos -->\n"])
def test_korp_s_sets_of_lemmas_and_its_sentences(load, first_line):
    lines = '<sentence id="a">\nhundar\t|hund|\tN\nvar\t|vara|var|\tV\n</sentence>\n<sentence>\n|\t|\tX\n</sentence>'
    (content,) = load({"c.vrt": f'{first_line}<text date="1850">\n{lines}\n</text>'}).contents
    assert content == Tagged(["hundar", "var", "|"], ["hund", "vara", ""], ["N", "V", "X"])
    assert content.sentences == {0: "a", 2: ""}


def test_vrt_with_uneven_lines_outer_elements_and_a_document_longer_than_a_block(load):
    long = "word\tN\tword\n" * 120_000
    uneven = "a\tX\ta\nb\tY\n\nc\tZ\t<unknown>\textra\n<\tSYM\t<\n"
    content = (
        f'<issue name="i">\n<doc year="1850">\n{long}</doc>\n</issue>\n<doc year="1860">\n{uneven}</doc>'
    )
    corpus = load({"c.vrt": content.replace("\n", "\r\n")})
    assert corpus.words[0] == ["word"] * 120_000
    assert corpus.contents[1] == Tagged(["a", "b", "c", "<"], ["a", "", "", "<"], ["X", "Y", "Z", "SYM"])
    assert corpus.documents.metadata["name"] == ["i", ""]


def test_a_vrt_file_that_is_cut_short_keeps_its_whole_documents(load):
    corpus = load({"c.vrt": '<doc year="1850">\na\tX\n</doc>\n<doc year="1860">\nb\tX\n'})
    assert (corpus.periods, list(corpus.skipped)) == (["1850"], ["c.vrt"])


def test_penn_historical(load):
    tree = """( (IP-MAT (CODE <P_1>) (NP-SBJ *pro*) (C 0) (NP *T*-1) (NS-N tungur$-tunga) (D-N $nar-hinn)
    (ADJ vel-gert-vel-gera) (NUM 0-0) (, ---) (. .-.)) (ID 1150.FIRST,.1))"""
    corpus = load({"1150.psd": tree, "1250.psd": tree[:60]})
    assert corpus.contents == [
        Tagged(
            ["tungur", "nar", "vel-gert", "0", "-", "."],
            ["tunga", "hinn", "vel-gera", "0", "-", "."],
            ["NS-N", "D-N", "ADJ", "NUM", ",", "."],
        )
    ]
    assert corpus.contents[0].sentences == {0: "1150.FIRST,.1"}
    assert corpus.skipped["1250.psd"].startswith("damaged Penn brackets")


def test_penn_treebank_has_no_lemmas_and_is_known_under_another_extension(load):
    tree = "( (S (NP (-NONE- *-1) (PRP$ Its) (JJ well-known) (-LRB- -LRB-) ($ $) (CD 0))))"
    corpus = load({"1989.txt": tree})
    assert corpus.contents == [
        Tagged(["Its", "well-known", "(", "$", "0"], [""] * 5, ["PRP$", "JJ", "-LRB-", "$", "CD"])
    ]
