"""The report as it is read: its opening, links, figures, tables and methods, on screen and in print."""

import re

import pandas as pd
import pytest
from lxml import html
from playwright.sync_api import expect

from tests.report.browsing import downloaded
from wordtide.report.tables import as_grid

PAPER = {"viewport": {"width": 672, "height": 900}}  # A4, less its margins


def test_it_opens_with_what_was_asked_and_each_claim_has_its_chart_and_numbers(report, rich_study):
    tab, found = report(), pd.read_csv(rich_study / "findings.csv")
    leads = tab.locator(".lead")
    claims = leads.locator("h3").all_text_contents()
    assert len(claims) == 5
    assert claims[0].startswith("“by steam” became rarer")
    assert claims[1] == "outbreak: “plague” and “sick” stepped up at 1920"
    assert claims[2].startswith("sides: “comrade” and ") and "mark “east”" in claims[2]
    assert claims[3] == "future: “will” overtook “shall”"
    for lead in leads.all():
        expect(lead.locator(".sketch svg").first).to_be_visible()
        expect(lead.get_by_text("Caution.")).to_be_visible()
        expect(lead.locator("details p")).to_be_hidden()
        lead.locator("summary").press("Enter")
        assert lead.locator("details p").inner_text() in found.text.tolist()


@pytest.mark.parametrize("fragment", ["", "#word=oil"])
def test_back_returns_from_a_link(report, fragment):
    tab = report(fragment)
    link, charted = tab.locator(".lead .more").last, tab.locator("#chosen").inner_text()
    link.scroll_into_view_if_needed()
    before = tab.evaluate("scrollY")
    link.click()
    expect(link).not_to_be_in_viewport()
    tab.go_back()
    tab.wait_for_function("place => scrollY === place", arg=before)
    assert tab.locator("#chosen").inner_text() == charted


def test_a_figure_gives_its_file_and_its_data(report, rich_study):
    tab = report()
    assert tab.locator("[data-action=save-data]").count() == len(list(rich_study.rglob("figures/*.svg")))
    for action, ending in (("figure", "svg"), ("data", "csv")):
        saved = downloaded(tab, f"#variants-1 figure >> nth=0 >> [data-action=save-{action}]")
        assert saved == (rich_study / f"variants/future/figures/curve.{ending}").read_text()


def test_no_table_is_cut_off_silently_on_screen_or_on_paper(report, rich_study):
    tab = report(**PAPER)
    tab.evaluate("for (const part of document.querySelectorAll('details')) part.open = true")
    shares = tab.locator(".table", has_text="variants/future/shares.csv")
    expect(shares.locator("tbody tr:visible")).to_have_count(12)
    expect(shares).to_contain_text("the first 60 of 80 rows")
    shares.get_by_text("Show 48 more rows").click()
    expect(shares.locator("tbody tr:visible")).to_have_count(60)
    every = tab.locator(".table", has_text="trends/trends.csv")
    expect(every).to_have_class(re.compile("overflows"))

    tab.emulate_media(media="print")
    expect(every.locator("tbody tr:visible")).to_have_count(
        len(pd.read_csv(rich_study / "trends/trends.csv"))
    )
    edges = "Math.max(...[...document.querySelectorAll('td, img')].map(part => part.getBoundingClientRect().right))"
    assert tab.evaluate(edges) <= PAPER["viewport"]["width"] + 1


def test_tables_and_sentences_have_no_codes_for_headings_or_numbers(rich_study):
    main = html.parse(rich_study / "report.html").find("body/main")
    assert not [th.text for th in main.iter("th") if re.match(r"[a-z]+$|.*_", th.text or "")]
    assert not re.findall(r"\binf\b|\bnan\b|\de[-+]\d|\b\d{4}-\d{4}\b", " ".join(main.itertext()))


def test_cells_read_as_a_paper_would_print_them():
    cells = {
        "q": [1e-108, 0.0312],
        "log_odds": [float("-inf"), -1.5],
        "ols_slope": [3.14e-7, 1e-108],
        "date": ["1790-1824", "2020-03"],
        "early_share": [0.25, float("nan")],
        "status": ["", None],
        "Animacy_2": [1234, 2],
    }
    table = {
        "file": "x.csv",
        "columns": cells,
        "note": "`q` and early_share, but not time.bin or `min_count`",
    }
    assert (grid := as_grid(table)).rows == [
        ["< 0.001", "no lower limit", "3.14 × 10⁻⁷", "1790–1824", "25%", "1,234"],
        ["0.031", "−1.5", "0", "2020-03", "", "2"],
    ]
    assert [column.heading for column in grid.columns][-2:] == ["Early share", "Animacy_2"]
    assert grid.note == "“q value” and “Early share”, but not time.bin or `min_count`"


def test_the_methods_name_what_was_studied_and_say_each_thing_once(rich_study):
    text = " ".join(
        each.text for each in html.parse(rich_study / "report.html").getroot().find_class("method")
    )
    for part in (
        "The corpus, “texts”, comprised 80 documents",
        "1900–1939",
        "The Drift Archive",
        "“shall” and “will” (found by “will” and “shalt”)",
        "Hits that matched “good _” were left out",
        "The concept “fuel” was the hits of “steam” and “oil”",
    ):
        assert part in text
    sentences = re.split(r"(?<=\.) (?=[A-Z])", text)
    assert len(sentences) == len(set(sentences))
