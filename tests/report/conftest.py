from pathlib import Path

import pytest
from playwright.sync_api import expect

from tests.conftest import Workspace


@pytest.fixture
def visit(browser):
    """Opens the report, and fails the test on any console message, dialog or network request."""
    tabs, trouble = [], []

    def open_report(fragment="", results=Path("results"), **device):
        tabs.append(tab := browser.new_page(**device))
        for event in ("console", "pageerror", "dialog"):
            tab.on(event, lambda what: trouble.append(str(what)))
        tab.on("request", lambda r: r.url.startswith(("file:", "data:", "blob:")) or trouble.append(r.url))
        tab.on("requestfailed", lambda request: trouble.append(request.url))
        tab.goto((results / "report.html").resolve().as_uri() + fragment)
        expect(tab.locator("[aria-busy=true]")).to_have_count(0, timeout=30_000)
        return tab

    yield open_report
    for tab in tabs:
        tab.close()
    assert trouble == []


@pytest.fixture(scope="session")
def rich_study(tmp_path_factory, drifting_texts):
    """The results of a study with a term, a concept, a set, an event and a comparison. Two sides write each year."""
    workspace = Workspace(tmp_path_factory.mktemp("rich"))
    for at, text in enumerate(drifting_texts.values()):
        common = f" It is zone{at % 14} by sea." * 8
        east, west = (" ".join(text.split(". ")[side::2]) + "." for side in (0, 1))
        east, west = (
            side.replace("to the", "to the plague", (9 + at % 3) * (at >= 20)) for side in (east, west)
        )
        east, west = (
            side.replace("move the", "move the sick", 4 + at % 3 + 8 * (at >= 20)) for side in (east, west)
        )
        workspace.write(
            {
                f"texts/east_{1900 + at}.txt": east + common + " Long live the comrade." * (6 + at % 4),
                f"texts/west_{1900 + at}.txt": west + common + " A rare okapi." * (at < 3),
            }
        )
    config = {
        "corpus": {"path": "texts", "fields": "{side}_{year}.txt", "credit": "The Drift Archive"},
        "trends": {"terms": ["by steam"], "concepts": {"fuel": ["steam", "oil"]}, "permutations": 9},
        "discoveries": False,
        "variants": {"future": {"forms": {"shall": "shall", "will": ["will", "shalt"]}, "exclude": "good _"}},
        "events": {"outbreak": 1920},
        "comparisons": {"sides": "side"},
    }
    with pytest.MonkeyPatch.context() as patch:
        patch.chdir(workspace.folder)
        workspace.perform(config)
    return workspace.results


@pytest.fixture
def report(visit, rich_study):
    """Opens that study's report."""
    return lambda fragment="", **device: visit(fragment, rich_study, **device)
