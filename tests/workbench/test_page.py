"""The workbench in Chromium."""

import csv
import shutil
import subprocess
import sys
import threading
from pathlib import Path

import pandas as pd
import pytest
from playwright.sync_api import expect

from tests.discoveries.test_contexts import CORPUS, TEXTS
from wordtide.config.load import load_config
from wordtide.workbench.answers import contents
from wordtide.workbench.counted.held import HeldStreams

MARKUP = "<img src=x onerror=alert(1)>"
PATIENCE = 120_000  # ms, for a run on a busy machine


@pytest.fixture
def visit(browser):
    """Opens a workbench, and fails the test on any console message, dialog or request to anywhere else."""
    contexts, trouble = [], []

    def open_page(address, **device):
        contexts.append(browser.new_context(**device))
        tab = contexts[-1].new_page()
        for event in ("console", "pageerror", "dialog"):
            tab.on(event, lambda what: trouble.append(str(what)))
        tab.on("request", lambda r: r.url.startswith((address, "data:", "blob:")) or trouble.append(r.url))
        tab.goto(address)
        expect(tab.locator("#welcome")).to_be_visible(timeout=PATIENCE)
        return tab

    expect.set_options(timeout=30_000)
    yield open_page
    for context in contexts:
        context.close()
    assert trouble == []


def ask(tab, text):
    tab.fill("#text", text)
    tab.press("#text", "Enter")


def button(tab, name):
    return tab.get_by_role("button", name=name)


def on_chart(tab, share):
    """The point so far across the chart."""
    tab.locator(".plot").first.scroll_into_view_if_needed()
    box = tab.locator(".plot").first.bounding_box()
    return box["x"] + share * box["width"], box["y"] + box["height"] / 2


def downloaded(tab, name):
    with tab.expect_download() as download:
        button(tab, name).click()
    return Path(download.value.path()).read_text()


def test_from_a_typed_query_to_coded_hits_by_keyboard_and_again_without_the_workbench(
    workspace, letters, visit, client_of, tables_in, tmp_path_factory
):
    workspace.write({"study.yaml": letters})
    command = [sys.executable, "-m", "wordtide", "serve", "study.yaml", "--no-browser"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as server:
        try:
            tab = visit(address := server.stdout.readline().strip())
            assert address.startswith("http://127.0.0.1:")
            keys = tab.keyboard
            keys.type("shall, will")
            for key in ("Tab", "Tab", "Tab", "Enter"):
                keys.press(key)
            expect(tab.locator("#verdicts")).to_contain_text("S-curve")
            for key in ("Home", "ArrowRight", "Shift+ArrowRight", "Enter"):
                tab.locator(".plot").press(key)
            expect(tab.locator("#tally")).to_have_text("120 lines")
            button(tab, "Strike out or code").press("Enter")
            expect(tab.locator(".line").first).to_be_focused()
            for key in ("x", "x", "ArrowUp", "x", "ArrowDown", "2", "PageDown"):
                keys.press(key)
            expect(tab.get_by_label("Page", exact=True)).to_have_value("2")
            tab.get_by_label("Column to code").select_option("")
            for entry in ("sense", "vow, plan"):
                tab.locator("#coding input").fill(entry)
                keys.press("Enter")
            expect(tab.locator(".line").first).to_be_focused()
            keys.type("21")
            expect(tab.locator("#saved")).to_have_text("Saved in coded/shall or will.csv: 1 struck out")
            expect(tab.locator("#verdicts")).to_contain_text("2,399 hits")
            status = client_of(address).ask("update")
            while status["running"]:
                tab.wait_for_timeout(200)
                status = client_of(address).ask("status")
            assert not status["outdated"], status
            with tab.expect_popup() as report:
                tab.get_by_role("link", name="Open the report").click()
            expect(report.value.locator("body")).to_contain_text("shall or will")
            report.value.wait_for_selector("#explorer[aria-busy=false]")
            report.value.fill("#search", "garden")
            report.value.press("#search", "Enter")
            expect(report.value.locator("#chosen")).to_contain_text("garden")
            tab.context.close()
        finally:
            server.kill()
    added = "\nvariants:\n  shall or will:\n    forms: [shall, will]\n    coded: coded/shall or will.csv\n"
    assert Path("study.yaml").read_text() == letters + added
    coded = list(csv.DictReader(Path("coded/shall or will.csv").read_text("utf-8-sig").splitlines()))
    assert [row["keep"] for row in coded] == ["no", "yes", "yes", "yes", "yes"]
    assert [row["sense"] for row in coded] == ["", "", "", "plan", "vow"]
    assert (coded[2]["match"], coded[2]["form"]) == ("shall", "will")

    elsewhere = tmp_path_factory.mktemp("elsewhere") / "study"
    shutil.copytree(workspace.folder, elsewhere, ignore=shutil.ignore_patterns("results", ".snakemake"))
    workspace.folder = elsewhere
    workspace.command("run", "study.yaml")
    tables = tables_in(workspace.results)
    assert b"vow" in tables["variants/shall or will/hits.csv"]
    assert tables_in(elsewhere / "results") == tables


def test_asking_reading_and_keeping_by_mouse(workspace, opened, letters, served, visit, monkeypatch):
    workspace.write({f"texts/{MARKUP}_1905.txt": "By steam <script>alert(1)</script> we go."})
    config = letters.replace("  cluster: author\n", "") + "tokens: {keep: all}\n"
    tab = visit(served(opened(config)).address, viewport={"width": 1280, "height": 900})
    button(tab, "steam").click()
    expect(tab.locator("#verdicts .verdict")).to_have_text(["fell"])
    ask(tab, "by steam, oil|gas, steem")
    expect(tab.locator("#verdicts .verdict")).to_have_text(["fell", "rose", "no hits"])
    expect(tab.locator("#verdicts")).to_contain_text("Near spellings in the corpus: steam")
    assert "oil|gas" in downloaded(tab, "Save chart")

    tab.mouse.move(*on_chart(tab, 0.02))
    tab.mouse.down()
    tab.mouse.move(*on_chart(tab, 0.4), steps=3)
    tab.mouse.up()
    expect(tab.locator("#filters")).to_contain_text("1900–191")
    tab.get_by_label("Filter by").select_option("author")
    tab.get_by_label("Which author?").select_option(MARKUP)
    expect(tab.locator("#tally")).to_have_text("1 line")
    tab.locator(".line").click()
    expect(tab.locator(".passage")).to_contain_text("By steam < script > alert")
    expect(tab.locator("dialog dl")).to_contain_text(MARKUP)
    tab.locator("dialog").get_by_role("button", name="Close").click()
    button(tab, "Remove author").click()
    tab.select_option("#sort", "left")
    expect(tab.locator(".line .left").nth(1)).to_contain_text("garbor")
    button(tab, "Next").click()
    expect(tab.get_by_label("Page", exact=True)).to_have_value("2")
    tally = tab.text_content("#tally")
    assert tally == f"{len(downloaded(tab, 'Save as CSV').splitlines()) - 1} lines"
    tab.reload()
    expect(tab.locator("#tally")).to_have_text(tally)

    tab.locator("#focus").get_by_text("oil|gas").click()
    button(tab, "Matched forms").click()
    expect(tab.locator("#rows td button")).to_have_text(["oil"])
    button(tab, "Collocates").click()
    tab.locator("#rows td").get_by_text("garden").click()
    expect(tab.locator("#text")).to_have_value("oil|gas ~5 garden")
    tab.go_back()
    expect(tab.locator("#verdicts h3")).to_have_count(3)

    button(tab, "Keep as a term").first.click()
    expect(tab.locator("#verdicts .kept")).to_have_count(1)
    ask(tab, "oil")
    tab.select_option("#by", "author")
    expect(tab.locator(".plot .series")).to_have_count(4)
    tab.get_by_label("Add another").select_option(MARKUP)
    expect(tab.locator(".plot .series")).to_have_count(5)
    expect(tab.locator("#verdicts .group summary").nth(4)).to_have_text(MARKUP + "no hits")
    expect(tab.locator("#verdicts .group .verdict").last).to_have_text("rose")
    button(tab, "Keep as a comparison").click()
    expect(tab.locator("#study")).to_contain_text("comparisons")
    button(tab, "Remove the term by steam").click()
    expect(tab.locator("#study")).not_to_contain_text("by steam")
    [comparison] = load_config("study.yaml").comparisons.values()
    assert (comparison.groups[-1], load_config("study.yaml").trends.terms) == (MARKUP, ["oil"])

    ask(tab, "(oil")
    expect(tab.locator("#error")).to_contain_text("cannot be read at character")
    is_released, find = threading.Event(), HeldStreams.find
    monkeypatch.setattr(HeldStreams, "find", lambda *given: is_released.wait(60) and find(*given))
    ask(tab, "by *")
    button(tab, "Cancel").click()
    expect(tab.locator("#error")).to_contain_text("cancelled")
    is_released.set()
    button(tab, "Show").click()
    expect(tab.locator("#tally")).to_contain_text("collocates")


def test_reading_and_coding_by_touch_on_a_phone(workspace, opened, letters, served, visit):
    phone = {"viewport": {"width": 390, "height": 780}, "has_touch": True, "is_mobile": True}
    tab = visit(served(opened(letters)).address, **phone)

    def fits():
        return tab.evaluate("document.documentElement.scrollWidth") <= 390

    button(tab, "oil").tap()
    expect(tab.locator(".line")).to_have_count(25)
    tab.touchscreen.tap(*on_chart(tab, 0.5))
    year = tab.text_content(".readout")[:4]
    expect(tab.locator(".line .date").first).to_have_text(year)
    assert fits()
    button(tab, "as an event").tap()
    expect(tab.locator("#study")).to_contain_text(year)
    button(tab, "Strike out or code").tap()
    expect(tab.locator("#coding")).to_be_visible()
    tab.locator(".line").nth(2).tap()
    button(tab, "Strike out / restore").tap()
    expect(tab.locator("#saved")).to_contain_text("1 struck out")
    expect(tab.locator("#saved")).to_contain_text("Saved in")
    assert fits()
    button(tab, "Passage").tap()
    expect(tab.locator("dialog mark")).to_have_text("oil")
    config = load_config("study.yaml")
    assert (config.events, config.trends.terms) == ({year: year}, [])
    [row] = csv.DictReader(Path(config.trends.concepts["oil"].coded).read_text("utf-8-sig").splitlines())
    assert (row["keep"], row["left"]) == ("no", tab.locator(".line .left").nth(2).text_content())


def test_a_query_typed_while_the_corpus_opens_is_answered_and_named_and_follows_its_coded_file(
    workspace, opened, letters, served, visit, monkeypatch
):
    study, is_open, answer = opened(letters), threading.Event(), contents.contents
    monkeypatch.setattr(contents, "contents", lambda *given: is_open.wait(60) and answer(*given))
    tab = visit(served(study).address)
    ask(tab, "shall, will")
    button(tab, "Shares of one choice").click()
    expect(tab.locator("#summary")).to_contain_text("Opening")
    is_open.set()
    tab.get_by_text("Name the set and its forms").click()
    tab.get_by_label("The set").fill("future")
    tab.keyboard.press("Enter")
    expect(tab.locator("#heading h2")).to_have_text("future")
    expect(tab.locator("#coding")).to_be_visible()
    expect(tab.locator("#rows")).not_to_have_attribute("aria-busy", "true")
    tab.locator(".line").first.press("x")
    expect(tab.locator("#saved")).to_have_text("Saved in coded/future.csv: 1 struck out")

    pd.read_csv("coded/future.csv").to_excel("mine.xlsx", index=False, engine="xlsxwriter")
    workspace.write({"study.yaml": Path("study.yaml").read_text().replace("coded/future.csv", "mine.xlsx")})
    button(tab, "Go on coding in a CSV copy").click()
    expect(tab.locator("#saved")).to_have_text("Saved in coded/future 2.csv: 1 struck out")


def test_a_discovered_replacement_is_adopted_with_a_click(workspace, opened, served, visit, undrawn):
    workspace.write(TEXTS)
    tab = visit(served(opened({"corpus": CORPUS, "trends": {"permutations": 9}}, "replacements")).address)
    button(tab, "Adopt mirk or gloam").click()
    expect(tab.locator("#heading h2")).to_have_text("mirk or gloam")
    assert load_config("study.yaml").variants["mirk or gloam"].forms == ["mirk", "gloam"]
    assert len(opened.runs) == 1
    workspace.write({"study.yaml": "corpus: ["})
    expect(tab.locator("#trouble")).to_contain_text("study.yaml, line")
