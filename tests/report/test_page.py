import base64
import csv
import io
import re
import zlib
from pathlib import Path

import pandas as pd
import pytest
from lxml import etree, html
from playwright.sync_api import expect

from tests.report.browsing import downloaded, words
from wordtide.analyses.trends import explorer
from wordtide.figures.render import as_bytes, as_figure, undrawable
from wordtide.report import examples, page
from wordtide.section import Chart

HOSTILE = ["</script><img src=x onerror=alert(1)>", "$x^$", "../x", "=1+1"]


def test_search_compare_sort_download_and_restore(workspace, small_study, visit):
    Path("texts/a_1910.txt").unlink()
    study = workspace.perform(small_study | {"discoveries": False})
    tab = visit()
    tab.fill("#search", "WEL")
    assert sorted(words(tab)) == ["welbor", "welden", "welket", "welly", "welton"]
    tab.fill("#search", "steam, Oil")
    tab.keyboard.press("Enter")
    expect(tab.locator("#chosen bdi")).to_have_text(["steam", "oil"])
    assert tab.locator("#chart .series").first.get_attribute("d").count("M") == 2  # the gap at 1910

    tab.check("#fit")
    rates = pd.read_csv(io.StringIO(downloaded(tab, "#download-series"))).query("token == 'oil'")
    assert rates.fit.tolist() == rates.per_million.tolist()  # it rises in a straight line, not a logistic one
    assert ((rates.fit_low <= rates.fit) & (rates.fit < rates.fit_high)).all()
    tab.select_option("#unit", "count")
    counts = pd.read_csv(io.StringIO(downloaded(tab, "#download-series"))).query(
        "token == 'oil' and count > 0"
    )
    assert counts["count"].tolist() == study.frequencies.query("token == 'oil'")["count"].tolist()
    assert etree.fromstring(downloaded(tab, "#download-chart").encode()).tag.endswith("svg")

    tab.select_option("#verdict", "fall")
    tab.select_option("#q", "0.05")
    tab.select_option("#direction", "falling")
    tab.locator("th[data-sort=token] button").press("Enter")
    assert words(tab) == ["by steam", "shall", "steam"]
    assert pd.read_csv(io.StringIO(downloaded(tab, "#download-table"))).token.tolist() == words(tab)
    tab.click("nav >> text=Methods")

    again = visit("#" + tab.url.partition("#")[2])
    assert words(again) == words(tab)
    expect(again.locator("#chart .band")).to_have_count(2)
    expect(again.locator("#unit")).to_have_value("count")
    assert all(image.get_attribute("alt") for image in again.locator("img").all())
    again.set_viewport_size({"width": 360, "height": 700})
    again.wait_for_function("document.documentElement.scrollWidth <= 360")


@pytest.mark.usefixtures("undrawn")
def test_a_line_is_drawn_where_it_describes_and_standardised_rates_are_labelled(workspace, visit):
    texts = {
        f"texts/{kind}{n}_{1900 + year}.txt": " ".join(
            ["oil"] * round(5 * 1.1**year) + [f"{kind}{n}x{year}"] * (900 + n)
        )
        for year in range(30)
        for n, kind in enumerate("ab")
    }
    workspace.write(texts)
    corpus = {"path": "texts", "fields": "{kind}_{year}.txt", "adjust": "kind"}
    oil = (
        workspace.perform({"corpus": corpus, "trends": {"permutations": 9}, "discoveries": False})
        .trends.set_index("token")
        .loc["oil"]
    )
    tab = visit("#word=oil&fit=1")
    expect(tab.locator("#chart")).to_contain_text("standardised for kind")
    expect(tab.locator("#chart .fit")).to_have_count(1)
    rates = pd.read_csv(io.StringIO(downloaded(tab, "#download-series")))
    assert rates.fit.iloc[[0, -1]].tolist() == pytest.approx(
        [oil.start_per_million, oil.end_per_million], rel=1e-4
    )
    assert rates.standardised_per_million[0] == pytest.approx(1e7 / 1811, rel=0.01)
    tab.select_option("#unit", "raw")
    assert pd.read_csv(io.StringIO(downloaded(tab, "#download-series"))).raw_per_million[0] == pytest.approx(
        1e7 / 1811
    )


def test_hostile_text_stays_text(workspace, drifting_texts, visit):
    tokens = [text.replace(" ", "/") for text in HOSTILE]
    names = ["<img src=x onerror=alert(1)>", "$x^$", "..x", "=1+1"]
    rows = [["file", "date", HOSTILE[0], "=kind"]]
    for at, text in enumerate(drifting_texts.values()):
        name = f"{names[at % 4].lstrip('.')}{at}.txt"
        workspace.write({f"texts/{name}": text + " " + " ".join(tokens * at)})
        rows.append([name, 1900 + at, HOSTILE[at // 10], HOSTILE[at % 4]])
    with open("meta.csv", "w") as file:
        csv.writer(file).writerows(rows)
    queries = [re.sub(r"(\W)", r"\\\1", token) for token in tokens]
    forms = dict(zip(HOSTILE[1:], [["shall"], ["will"], ["oil"]], strict=True))
    config = {
        "corpus": {
            "path": "texts",
            "metadata": "meta.csv",
            "id": "file",
            "date": "date",
            "credit": HOSTILE[0],
        },
        "tokens": {"tokenizer": "whitespace"},
        "trends": {"terms": queries, "by": "=kind", "permutations": 9},
        "variants": {HOSTILE[0]: {"forms": forms}, "../x": {"forms": ["shall", "will"], "context": "=kind"}},
        "grammars": {"$x^$": {"variants": "../x"}},
        "report": {"title": HOSTILE[0]},
    }
    study = workspace.perform(config)
    assert set(tokens) <= set(study.trends.token)
    assert {path.name for path in workspace.folder.iterdir()} == {
        "texts",
        "meta.csv",
        "study.yaml",
        "results",
    }
    assert len(list(workspace.results.glob("variants/*/shares.csv"))) == 2
    for table in workspace.results.rglob("*.csv"):
        assert not [cell for row in csv.reader(table.open()) for cell in row if cell.startswith("=")], table
    drawn = [
        text for path in workspace.results.rglob("*.svg") for text in etree.parse(path).getroot().itertext()
    ]
    assert {"$x^$", "=1+1"} <= set(drawn)

    tab = visit()
    assert tab.title() == HOSTILE[0]
    for token in tokens:
        tab.fill("#search", token)
        tab.keyboard.press("Enter")
    expect(tab.locator("#chosen bdi")).to_have_text(tokens)
    assert '"\'=1+1"' in downloaded(tab, "#download-table")
    expect(tab.locator("img[src=x]")).to_have_count(0)


@pytest.mark.usefixtures("undrawn")
def test_one_key_leaves_running_text_out(workspace, small_study):
    for concordances in (True, False):
        workspace.perform(small_study | {"report": {"concordances": concordances}})
        report = (workspace.results / "report.html").read_text()
        packed = (
            zlib.decompress(base64.b64decode(found)) for found in re.findall(r'"data": "(.*?)"', report)
        )
        assert ("move the" in report) == any(b"move the" in part for part in packed) == concordances


def test_a_large_study_says_what_it_left_out(workspace, plain_study, visit, monkeypatch):
    monkeypatch.setattr(explorer, "MOST_CELLS", 500)
    monkeypatch.setattr(page, "FIGURE_BYTES", 60_000)
    plain_study["corpus"]["adjust"] = "author"
    monkeypatch.setattr(examples, "MOST_LINES", 100)
    workspace.perform(plain_study)
    tab = visit("#word=oil")
    expect(tab.locator("#explorer .notice").first).to_contain_text("leaves out")
    expect(tab.locator("figure .notice").first).to_contain_text("left out")
    assert {"by steam", "steam", "oil"} <= set(words(tab))
    tab.fill("#search", "move")
    expect(tab.locator("#message")).to_contain_text(
        "occurs 2,400 times, but was left out to keep this file small"
    )
    tab.locator(".plot").press("End")
    tab.keyboard.press("Enter")
    expect(tab.locator("#examples h4")).to_contain_text("“oil” in 1939")
    expect(tab.locator("#examples code")).to_have_text("wordtide search study.yaml oil --from 1939 --to 1939")


def test_figures_are_saved_in_the_formats_asked_for_and_the_methods_follow_the_config(workspace, small_study):
    config = {
        "variants": {"table": small_study["variants"]["table"] | {"where": {"year": {"min": 1910}}}},
        "report": {"formats": ["PNG", "pdf"]},
        "seed": 7,
    }
    workspace.perform(config)
    files = list(workspace.results.glob("variants/table/figures/*"))
    assert {path.name for path in files} == {
        path.stem + end for path in files for end in (".png", ".pdf", ".csv")
    }
    report = (workspace.results / "report.html").read_text()
    assert "random seed 7" in report
    assert "&lt;code" not in report
    assert base64.b64decode(re.search(r"svg\+xml;base64,([^\"]+)", report)[1]).startswith(b"<?xml")


@pytest.mark.parametrize("format", ["png", "pdf"])
def test_chinese_is_drawn_with_a_font_that_has_it(format):
    def chart(word):
        return Chart("c", word, pd.DataFrame(), lambda figure: figure.subplots().set_title(word), (1, 1))

    if undrawable(chart("发展")):
        pytest.skip("no Chinese font is installed")
    # Without a font, every ideograph is the same box.
    assert as_bytes(as_figure(chart("发")), format) != as_bytes(as_figure(chart("展")), format)


@pytest.mark.usefixtures("undrawn")
def test_every_work_that_the_methods_cite_is_listed_once(workspace, small_study):
    workspace.perform(small_study | {"grammars": {"g": {"variants": "future"}}})
    methods = html.parse(workspace.results / "report.html").getroot().get_element_by_id("methods")
    text = " ".join(paragraph.text for paragraph in methods.find_class("method"))
    listed = [re.search(r"\((\d{4})\)", item.text)[1] for item in methods.iter("li")]
    assert set(listed) == set(re.findall(r"(\d{4})\)", text))
    assert listed.count("1995") == 1


def test_phrases_join_the_explorer(workspace, drifting_texts, visit, undrawn):
    added = {
        name: " They sell green tea." * (at // 4) + " It is for black ink."
        for at, name in enumerate(drifting_texts)
    }
    workspace.write({name: text + added[name] for name, text in drifting_texts.items()})
    workspace.perform({"corpus": {"path": "texts"}, "trends": {"terms": ["black ink"], "permutations": 9}})
    tab = visit("#word=sell+green+tea&unit=count&kind=phrase")
    assert "sell green tea" in words(tab)
    assert not {"steam", "black ink"} & set(words(tab))
    counts = pd.read_csv(io.StringIO(downloaded(tab, "#download-series")))["count"]
    assert counts.tolist() == [at // 4 for at in range(40)]
    tab.select_option("#kind", "")
    tab.fill("#search", "black ink")
    assert words(tab) == ["black ink"]
    tab.locator(".plot").press("End")
    tab.keyboard.press("Enter")
    expect(tab.locator("#examples .match").first).to_have_text("sell green tea")
