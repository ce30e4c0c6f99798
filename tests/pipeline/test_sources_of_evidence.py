"""A text, or a writer, is evidence once: however often it is entered, and however the name is typed."""

import random
from zipfile import ZipFile

import numpy as np
import pandas as pd
import pytest

import wordtide
from wordtide.analyses.trends.declaration import SCAN
from wordtide.archive.pack import pack
from wordtide.archive.reproduce import reproduce
from wordtide.files import arrow
from wordtide.stats.scan.table import trend_table

LICENCE = (
    "Anyone who receives this text may copy, print and share it without charge, provided that the notice stays "
    "whole. The publisher shall give no warranty of any kind, and shall not answer for loss arising from its use."
)
TESTS = ["p", "change_p"]


def scanned(workspace, rows, **corpus):
    """The trends table of a corpus that has these rows, by token."""
    workspace.write({"texts.csv": pd.DataFrame(rows).to_csv(index=False)})
    config = {"corpus": {"path": "texts.csv", "text": "text", **corpus}, "trends": {"permutations": 9}}
    workspace.perform(config, "scan")
    table = arrow.load_table(workspace.results / SCAN / "trends.arrow").to_pandas()
    return trend_table(table).set_index("token").sort_index()


def chatter(draw, words=150):
    return " ".join(f"w{draw.randrange(60)}" for _ in range(words))


@pytest.mark.parametrize("same_date", [True, False])
def test_speeches_at_random_dates_entered_three_times_give_no_trend(workspace, real_corpus, same_date):
    draw, paths = random.Random(0), sorted(real_corpus("inaugural").rglob("[12]*.txt"))
    rows = [
        {"year": year if same_date else draw.randint(1800, 2000), "text": path.read_text("latin-1")}
        for path in paths
        for year in [draw.randint(1800, 2000)] * 3
    ]
    thrice = scanned(workspace, rows)
    assert len(rows) == 177 and len(thrice) > 1000
    assert set(thrice["verdict"]) <= {"steady", "unclear"}
    assert (thrice["p"] < 0.05).mean() < 0.08


@pytest.mark.usefixtures("undrawn")
def test_a_licence_on_all_late_documents_makes_no_riser(workspace):
    draw = random.Random(0)
    rows = [
        {"year": 1900 + n // 2, "text": f"{chatter(draw)} {'new ' * (n // 8)} end{n} {LICENCE * (n >= 40)}"}
        for n in range(80)
    ]
    workspace.write({"texts.csv": pd.DataFrame(rows).to_csv(index=False)})
    trends = {"terms": ["no warranty"], "concepts": {"law": ["publisher", "loss"]}, "permutations": 9}
    config = {"corpus": {"path": "texts.csv"}, "trends": trends, "report": {"formats": ["svg"]}}
    table = workspace.perform(config, "trends").trends.set_index("token")
    assert table.loc[["warranty", "no warranty", "law"], "count"].tolist() == [40, 40, 80]
    assert table.query("verdict not in ['steady', 'unclear']").index.tolist() == ["new"]


def test_spellings_of_a_writer_are_one_cluster_and_the_anonymous_stand_alone(workspace):
    draw = random.Random(0)
    clean = [
        {
            "year": 1900 + n,
            "text": f"{chatter(draw)} {'new ' * (n // 6)}",
            "author": f"Smith{n // 5}x" * (n % 5 > 0),
        }
        for n in range(60)
    ]
    typed = [
        row | {"author": draw.choice([name, name.lower(), f"{name}."] if name else ["Anon.", "unknown", "?"])}
        for row in clean
        for name in [row["author"]]
    ]
    expected, found = (scanned(workspace, rows, cluster="author") for rows in (clean, typed))
    pd.testing.assert_frame_equal(found[TESTS], expected[TESTS])
    assert any("In column 'author', spellings were merged" in note for note in workspace.notes)
    written = pd.read_csv(workspace.results / "corpus" / "documents.csv")
    assert written["author"].tolist() == [row["author"] for row in typed]


def test_own_counts_entered_three_times_and_typed_three_ways_are_tested_once():
    generator = np.random.default_rng(0)
    years, counts = np.arange(1900, 1940), generator.negative_binomial(3, 0.1, (40, 50))
    authors = [f"Smith{n // 2}x" for n in range(40)]
    once = wordtide.fit_trends(counts, years, cluster=authors)
    typed = [[name, name.upper()][n % 2] for n, name in enumerate(authors)]
    thrice = wordtide.fit_trends(np.tile(counts, (3, 1)), np.tile(years, 3), cluster=typed + [""] * 80)
    once, thrice = (table.set_index("token").sort_index() for table in (once, thrice))
    pd.testing.assert_frame_equal(thrice[TESTS], once[TESTS])


@pytest.mark.parametrize("cluster", [None, "author"])
def test_the_hits_in_copies_and_licences_join_the_cluster_of_the_first(workspace, cluster):
    draw = random.Random(0)
    texts = [f"{chatter(draw, 40)} we shall, they will. end{n} {LICENCE * (n >= 2)}" for n in range(4)]
    rows = [
        {"id": f"{name}{n}", "year": year + n, "text": text, "author": author}
        for name, year, authors in [
            ("reprint", 1910, "WXYZ"),
            ("first", 1900, ["Lee", "lee.", "Anon", "Anon"]),
        ]
        for n, (text, author) in enumerate(zip(texts, authors, strict=True))
    ]
    workspace.write({"texts.csv": pd.DataFrame(rows).to_csv(index=False)})
    corpus = {"path": "texts.csv", "id": "id"} | ({"cluster": cluster} if cluster else {})
    workspace.perform({"corpus": corpus, "variants": {"future": {"forms": ["shall", "will"]}}}, "hits")
    observations = pd.read_parquet(workspace.results / "variants" / "future" / "observations.parquet")
    assert observations.groupby("cluster")["count"].sum().to_dict() == (
        {"Lee": 8, "document first2": 12, "document first3": 4}
        if cluster
        else {"first0": 4, "first1": 4, "first2": 12, "first3": 4}
    )


@pytest.mark.usefixtures("undrawn")
def test_a_variant_set_with_every_document_three_times_gets_no_narrower_interval(workspace):
    draw = random.Random(0)
    rows = [
        {"year": 1900 + n, "text": " ".join(f"{chatter(draw, 3)} {form}" for form in forms)}
        for n in range(40)
        for forms in [draw.choices(["shall", "will"], [50 - n, 10 + draw.randrange(1 + 2 * n)], k=10)]
    ]
    widths = []
    for times in (1, 3):
        workspace.write({"texts.csv": pd.DataFrame(rows * times).to_csv(index=False)})
        config = {"corpus": {"path": "texts.csv"}, "variants": {"future": {"forms": ["shall", "will"]}}}
        workspace.perform(config | {"report": {"formats": ["svg"]}}, "variants")
        estimates = pd.read_csv(workspace.results / "variants" / "future" / "estimates.csv")
        slope = estimates.query("model == 'logistic' and parameter == 'slope'").iloc[0]
        widths.append(slope["high"] - slope["low"])
    assert widths[1] > 0.98 * widths[0]


def test_an_archive_has_no_repeated_text_and_yet_reproduces(workspace, monkeypatch):
    draw = random.Random(0)
    rows = [{"year": 1900 + n, "text": f"{chatter(draw)} end{n} {LICENCE * (n >= 6)}"} for n in range(12)]
    workspace.write({"texts.csv": pd.DataFrame([*rows, rows[0]]).to_csv(index=False)})
    workspace.perform(
        {"corpus": {"path": "texts.csv"}, "trends": {"permutations": 9}, "report": {"formats": ["svg"]}}
    )
    opening = b"who receives this"
    assert opening in (workspace.results / "report.html").read_bytes()
    pack("study.yaml", workspace.folder / "study.zip", False)
    with ZipFile("study.zip") as archive:
        assert not [name for name in archive.namelist() if opening in archive.read(name)]
    (workspace.folder / "elsewhere").mkdir()
    monkeypatch.chdir("elsewhere")
    assert not reproduce(workspace.folder / "study.zip", None).differences
