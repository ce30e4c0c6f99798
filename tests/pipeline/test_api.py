import re
import shutil
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from lxml import html
from matplotlib.figure import Figure

import wordtide

pytestmark = pytest.mark.usefixtures("undrawn")


def test_own_arrays_give_the_figures_of_a_study(workspace, plain_study):
    study = workspace.perform(plain_study | {"trends": {}})
    counts = study.frequencies.pivot(index="period", columns="token", values="count").fillna(0)
    own = wordtide.fit_trends(counts, counts.index.astype(int))
    columns = ["token", "count", "p", "q", "slope", "slope_low", "ols_perm_p", "shape"]
    pd.testing.assert_frame_equal(own[columns], study.trends[columns])
    assert set(own.query("q < 0.05").token) == {"shall", "will", "steam", "oil"}

    section = wordtide.fit_variants(pd.read_csv("table.csv"), time="year", counts=["old", "new"])
    assert section.table("estimates").estimate.tolist() == pytest.approx(
        study.table("variants/table/estimates").estimate.tolist(), nan_ok=True
    )
    assert section.figures().keys() == study.figures("variants/table").keys()
    assert all(isinstance(figure, Figure) and figure.axes for figure in study.figures("trends").values())


def test_a_grammar_from_a_dataframe():
    table = pd.DataFrame({"size": ["big", "small"], "a": [10, 30], "b": [30, 10]})
    weights = wordtide.fit_grammar(table, counts=["a", "b"], baseline="size").table("weights")
    assert weights.query("model == 'maxent' and constraint == 'size=small'").weight.item() == pytest.approx(
        -np.log(9)
    )
    with pytest.raises(wordtide.UserError, match="the DataFrame"):
        wordtide.fit_grammar(table, counts=["a", "b"], baseline="sise")
    with pytest.raises(wordtide.UserError, match="must be a DataFrame"):
        wordtide.fit_grammar("table.csv", counts=["a", "b"], baseline="size")


@pytest.mark.parametrize(
    ("counts", "years", "message"),
    [
        ([[0.5]], [1], "not rates"),
        ([[1], [2]], [1], "one value for each"),
        ([[1], [0]], [1, 2], "at least one token"),
    ],
)
def test_bad_arrays_are_refused(counts, years, message):
    with pytest.raises(wordtide.UserError, match=message):
        wordtide.fit_trends(np.array(counts), years)


def test_search_counts_a_study_that_has_not_been_run(workspace):
    workspace.write(
        {
            "t/1900.txt": "We have to go.",
            "t/1901.txt": "She has to. Have, to",
            "study.yaml": "corpus: {path: t}",
        }
    )
    said = workspace.command("search", "study.yaml", "have|has to")
    assert re.search(r"1900 +1 +250000.0", said)
    assert re.search(r"We \[have to\] go\. +1900.txt", said)
    assert "2 hits in 2 documents" in said
    shutil.rmtree("results/.wordtide/shards")
    assert "2 hits in 2 documents" in workspace.command("search", "study.yaml", "have|has to")


def test_the_examples_in_the_python_docs_run(workspace, small_study):
    workspace.perform(small_study)
    page = (Path(__file__).parents[2] / "docs" / "python.md").read_text()
    names = {}
    for block in re.findall(r"```python\n(.*?)```", page, re.S):
        exec(block, names)
    assert names["distribution"]["1900"]["shall"] > 50


def test_findings_csv_has_every_finding_of_the_report_in_its_order(workspace, small_study):
    findings = workspace.perform(small_study).table("findings")
    assert list(findings) == ["section", "name", "verdict", "text"]
    asked = findings.query("section != 'discoveries'")
    assert list(dict.fromkeys(zip(asked.section, asked.name, strict=True)))[2:] == [
        ("terms", "by steam"),
        ("variants", "future"),
        ("variants", "table"),
    ]
    page = html.fromstring((workspace.results / "report.html").read_text())
    items = page.xpath("//main/section[not(@id='findings')]//ul[contains(@class, 'findings')]/li")
    shown = [item.text_content() for item in items]
    assert len(shown) == len(findings)
    assert all(text.replace("`", "") in item for text, item in zip(findings.text, shown, strict=True))
