import io
import zipfile

import pytest

from wordtide.config.tokens import KINDS
from wordtide.corpus.cleaning.sieve import Sieve
from wordtide.corpus.finding.archives import Entry
from wordtide.corpus.read import ReadOptions
from wordtide.corpus.readers import docx

W = 'xmlns:w="http://schemas.openxmlformats.org/wordprocessingml/2006/main"'


def alto(*lines, margin=""):
    body = "".join(f"<TextLine>{line}</TextLine>" for line in lines)
    top = f'<TopMargin><TextBlock><TextLine><String CONTENT="{margin}"/></TextLine></TextBlock></TopMargin>'
    return f"<alto><Layout><Page>{top}<PrintSpace><TextBlock>{body}</TextBlock></PrintSpace></Page></Layout></alto>"


def test_alto_mends_broken_words_and_leaves_out_running_heads(load):
    page = alto(
        '<String CONTENT="the"/><SP/><String CONTENT="mar" SUBS_TYPE="HypPart1" SUBS_CONTENT="market"/><HYP/>',
        '<String CONTENT="ket" SUBS_TYPE="HypPart2" SUBS_CONTENT="market"/><String CONTENT="qui-"/><HYP/>',
        '<String CONTENT="et"/><String CONTENT="Mr" SUBS_TYPE="Abbreviation" SUBS_CONTENT="Mister"/>',
        '<String CONTENT="Lee"/>',
        margin="GAZETTE",
    )
    corpus = load({"1880.xml": page, "1880_mets.xml": f"<mets>{'<file/>' * 500}</mets>"})
    assert corpus.words == [["the", "market", "quiet", "Mr", "Lee"]]
    assert corpus.skipped == {"1880_mets.xml": "not an ALTO page: it starts with <mets>"}


def test_page_xml_is_read_once_and_in_its_reading_order(load):
    def text(words, index=""):
        return f"<TextEquiv {index}><Unicode>{words}</Unicode></TextEquiv>"

    readings = text("wrong", 'index="2"') + text("two", 'index="1"')
    page = f"""<PcGts xmlns="http://schema.primaresearch.org/PAGE/gts/pagecontent/2019-07-15"><Page>
    <ReadingOrder><OrderedGroup><RegionRefIndexed index="10" regionRef="a"/>
    <RegionRefIndexed index="2" regionRef="b"/></OrderedGroup></ReadingOrder>
    <TextRegion id="c">{text("four")}</TextRegion>
    <TextRegion id="a"><TextLine>{readings}</TextLine><TextLine><Word>{text("three")}</Word></TextLine></TextRegion>
    <TextRegion id="b"><TextLine><Word>{text("one")}</Word>{text("one")}</TextLine>{text("one")}</TextRegion>
    <TextRegion type="catch-word">{text("five")}</TextRegion>
    <TextRegion custom="structure {{type:page-number;}}">{text("12")}</TextRegion></Page></PcGts>"""
    corpus = load({"1784.xml": page})
    assert (corpus.format, corpus.words) == ("page", [["one", "two", "three", "four"]])


def run(text, properties=""):
    return f"<w:r><w:rPr>{properties}</w:rPr><w:t>{text}</w:t></w:r>"


BOX = f"<w:r><w:pict><w:txbxContent><w:p>{run('boxed')}</w:p></w:txbxContent></w:pict></w:r>"
RUBY = f"<w:r><w:ruby><w:rt>{run('かん')}</w:rt><w:rubyBase>{run('漢')}</w:rubyBase></w:ruby></w:r>"


@pytest.mark.parametrize(
    ("paragraph", "words", "all_words"),
    [
        (run("Ma") + BOX + run("in"), "Main boxed", "Main boxed"),
        (run("left") + "<w:r><w:ptab/></w:r>" + run("right"), "left right", "left right"),
        (RUBY + run("字"), "漢字", "かん漢字"),
        (run("a") + run(" hidden", "<w:vanish/>") + run(" b", '<w:vanish w:val="0"/>'), "a b", "a hidden b"),
        (run("a") + run(" hidden", '<w:rStyle w:val="Aside"/>'), "a", "a hidden"),
    ],
)
def test_docx(paragraph, words, all_words):
    with zipfile.ZipFile(file := io.BytesIO(), "w") as package:
        package.writestr("word/document.xml", f"<w:document {W}><w:p>{paragraph}</w:p></w:document>")
        style = '<w:style w:styleId="Aside"><w:rPr><w:vanish/></w:rPr></w:style>'
        package.writestr("word/styles.xml", f"<w:styles {W}>{style}</w:styles>")
    entry = Entry("a.docx", 1, lambda: io.BytesIO(file.getvalue()))
    for sieve, expected in ((Sieve(), words), (Sieve(KINDS), all_words)):
        assert docx.read_document(entry, ReadOptions("text", sieve=sieve)).content.split() == expected.split()
        assert bool(sieve.amounts()) == (expected != all_words)
