"""The pages on events and comparisons, run on the corpus that they describe."""

import re
import shutil
from pathlib import Path

import pytest

DOCS = Path(__file__).parents[2] / "docs"
NUMBER = re.compile(r"\d[\d,]*(?:\.\d+)?")


def numbers(text):
    return [float(number.replace(",", "")) for number in NUMBER.findall(text)]


def test_the_pages_say_what_their_configs_give(workspace, real_corpus, undrawn, said):
    (workspace.folder / "ungdc").symlink_to(real_corpus("ungdc"))
    shutil.copy(DOCS / "blocs.csv", workspace.folder)
    for name, task in (("events", "events/September 11"), ("comparisons", "comparisons/blocs")):
        page = (DOCS / f"{name}.md").read_text(encoding="utf-8")
        config = re.search(r"```yaml\n(.*?)```", page, re.DOTALL)[1]
        study = workspace.perform(f"{config}discoveries: false", name)  # phrases would take as long again
        findings = {NUMBER.sub("#", each["text"]): each["text"] for each in said(task)}
        quotations = re.findall(r"^> (.*(?:\n> .*)*)", page, re.MULTILINE)
        assert quotations
        for quotation in (each.replace("\n> ", " ") for each in quotations):
            assert numbers(findings[NUMBER.sub("#", quotation)]) == pytest.approx(
                numbers(quotation), rel=0.05
            )
        assert (workspace.results / re.search(rf"`results/({task}/figures/\w+\.svg)`", page)[1]).exists()
        for event, word in [("September 11", "terrorism"), ("pandemic", "pandemic")] * (name == "events"):
            assert word in study.table(f"events/{event}/main_words")["token"][:10].tolist()
