"""What the tests of the report read from an open page."""

from pathlib import Path


def words(tab):
    return tab.locator("#words td button").all_text_contents()


def downloaded(tab, button):
    with tab.expect_download() as download:
        tab.click(button)
    return Path(download.value.path()).read_text()
