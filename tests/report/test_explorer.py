"""The explorer, by mouse, keyboard and touch."""

import io

import pandas as pd
from lxml import etree
from playwright.sync_api import expect

from tests.report.browsing import downloaded, words
from wordtide.report import examples

PHONE = {"viewport": {"width": 390, "height": 800}, "has_touch": True, "is_mobile": True}


def ask(tab, text):
    tab.fill("#search", text)
    tab.keyboard.press("Enter")


def place_of(tab, year):
    """Where a year's tick is, half way up the chart."""
    tab.locator(".plot").scroll_into_view_if_needed()
    tick, plot = (
        tab.locator(f".plot text:text-is('{year}')").bounding_box(),
        tab.locator(".plot").bounding_box(),
    )
    return tick["x"] + tick["width"] / 2, plot["y"] + plot["height"] / 2


def test_a_click_or_a_drag_gives_those_years_lines_and_true_counts(report, rich_study):
    def uses(*years):
        files = [path for year in years for path in rich_study.parent.glob(f"texts/*_{year}.txt")]
        return sum(path.read_text().split().count("steam") for path in files)

    tab = report("#word=steam&word=by+steam&word=plague")
    tab.mouse.click(*place_of(tab, 1910))
    expect(tab.locator("#examples h4")).to_have_text(
        [
            f"“steam” in 1910: {uses(1910)} uses",
            f"“by steam” in 1910: {uses(1910)} uses",
            "“plague” in 1910: no uses",
        ]
    )
    assert set(tab.locator("#examples .date").all_text_contents()) == {"1910"}
    assert set(tab.locator("#examples .match").all_text_contents()) == {"steam", "by steam"}
    line = tab.locator("#examples tr").first
    text = (rich_study.parent / "texts" / line.locator(".source").text_content()).read_text()
    assert " ".join(line.locator(".left, .match, .right").all_text_contents()) in text
    expect(tab.locator("#examples code").nth(1)).to_have_text(
        "wordtide search study.yaml 'by steam' --from 1910 --to 1910"
    )

    start, end = place_of(tab, 1920), place_of(tab, 1930)
    tab.mouse.move(*end)
    tab.mouse.down()
    tab.mouse.move(*start)
    tab.mouse.up()
    expect(tab.locator("#examples h4").first).to_have_text(
        f"“steam” in 1920–1930: {uses(*range(1920, 1931))} uses"
    )


def test_a_word_with_no_lines_of_its_own_is_found_in_those_of_others(
    visit, workspace, plain_study, monkeypatch, undrawn
):
    monkeypatch.setattr(examples, "MOST_LINES", 100)
    workspace.perform(plain_study | {"variants": {}})
    tab = visit("#word=move")
    tab.locator(".plot").press("Enter")
    expect(tab.locator("#examples .match")).to_have_text("move")
    line = " ".join(tab.locator("#examples :is(.left, .match, .right)").all_text_contents())
    assert line in (workspace.folder / "texts/a_1900.txt").read_text()


def test_the_keyboard_reads_values_and_picks_periods(report):
    tab = report("#word=plague&unit=count")
    tab.locator(".plot").press("End")
    expect(tab.locator(".readout")).to_contain_text("1939: plague 18 (")
    for key in ("Shift+ArrowLeft", "Shift+ArrowLeft", "Enter"):
        tab.keyboard.press(key)
    expect(tab.locator("#examples h4")).to_have_text("“plague” in 1937–1939: 60 uses")
    tab.keyboard.press("Escape")
    expect(tab.locator("#examples h4")).to_have_count(0)


def test_on_a_phone_a_tap_reads_a_value_and_nothing_is_cut_or_tiny(report):
    tab = report("#word=plague&word=fuel&unit=count&smooth=1", **PHONE)
    tab.touchscreen.tap(*place_of(tab, 1920))
    expect(tab.locator(".readout")).to_contain_text("1920: plague 13.3; fuel (concept) 60 (smoothed")
    expect(tab.locator("#examples .match").first).to_have_text("plague")
    tab.evaluate("for (const part of document.querySelectorAll('details')) part.open = true")
    assert (
        tab.evaluate(
            "Math.max(...[...document.querySelectorAll('.match')].map(m => m.getBoundingClientRect().right))"
        )
        < 390
    )
    assert tab.evaluate("document.documentElement.scrollWidth") == 390

    figure = tab.locator("#trends figure").first
    assert (
        figure.locator("img").evaluate("image => image.decode().then(() => image.width / image.naturalWidth)")
        >= 1
    )
    figure.get_by_text("Fit to screen").tap()
    assert figure.locator("img").bounding_box()["width"] < 390

    saved = set(etree.fromstring(downloaded(tab, "#download-chart").encode()).itertext())
    assert {"plague", "fuel (concept)", "Count, smoothed over 3 periods"} <= saved
    assert "count_smoothed_over_3" in downloaded(tab, "#download-series")


def test_what_cannot_be_charted_gets_its_true_reason_and_spares_the_table(report):
    tab = report()
    everything = downloaded(tab, "#download-table")
    for typed, reason in {
        "move the": "“move the” is several words",
        "okapi": "“okapi” occurs only 3 times, and words are analysed from 20 uses",
        "zebra": "“zebra” does not occur",
        "shall|will": "is a query",
        "zeb*": "No word with 20 uses or more matches",
    }.items():
        ask(tab, typed)
        expect(tab.locator("#message")).to_contain_text(reason)
    tab.fill("#search", "zebra")
    assert downloaded(tab, "#download-table") == everything

    tab.fill("#search", "oi")
    expect(tab.locator("#filtered")).to_contain_text("only the words that match “oi”")
    assert (
        pd.read_csv(io.StringIO(downloaded(tab, "#download-table"))).token.tolist() == words(tab) == ["oil"]
    )
    tab.click("#show-all")
    assert downloaded(tab, "#download-table") == everything


def test_wildcards_work_in_a_list_and_no_word_is_dropped_unannounced(report):
    tab, chosen = report(), "#chosen bdi"
    ask(tab, "wel*, oil")
    assert sorted(tab.locator(chosen).all_text_contents()) == [
        "oil",
        "welbor",
        "welden",
        "welket",
        "welly",
        "welton",
    ]
    ask(tab, "zone*, fuel")
    expect(tab.locator("#message")).to_contain_text(
        "“zone*” matches 14 analysed words, of which 5 are charted"
    )
    expect(tab.locator("#concepts")).to_have_text("The concept “fuel” sums steam, oil.")
    full = tab.locator(chosen).all_text_contents()
    ask(tab, "steam")
    expect(tab.locator("#message")).to_contain_text("Not added: steam")
    tab.click("#words td button:text-is('steam')")
    expect(tab.locator("#toggled")).to_contain_text("Remove one")
    assert tab.locator(chosen).all_text_contents() == full
    assert len(full) == 12
