import re
from pathlib import Path

import pytest
import yaml

from wordtide.analyses.variants.results import TABLES
from wordtide.analyses.variants.settings import VariantSettings

DOCS = Path(__file__).parents[2] / "docs"


def test_the_page_on_do_says_what_its_config_gives(analyse_table, real_table, row):
    page = (DOCS / "ellegard.md").read_text(encoding="utf-8")
    sets = yaml.load(re.search(r"```yaml\n(.*?)```", page, re.DOTALL)[1], yaml.BaseLoader)[
        "variants"
    ].values()
    sections = [analyse_table(real_table(settings.pop("table")), **settings) for settings in sets]
    for section, quotation in zip(sections, re.findall(r"^> (.*)", page, re.MULTILINE), strict=True):
        assert any(quotation in finding.text for finding in section.findings)
    for context in ("negquest", "affquest", "negdecl"):
        slope, midpoint = (
            row(sections[1], "estimates", model="logistic", context=context, parameter=name).estimate
            for name in ("slope", "midpoint")
        )
        assert f"| {context} | {slope:.4f} | {midpoint:.0f} |" in page


@pytest.mark.parametrize(
    "name", [*(f"`{key}`" for key in VariantSettings.model_fields), *(f"{t}.csv" for t in TABLES)]
)
def test_every_key_and_table_is_documented(name):
    assert name in (DOCS / "variants.md").read_text(encoding="utf-8")
