"""A coded file keeps its decisions, each on its own hit, while the text is tokenised and cleaned in new ways."""

import tarfile
from pathlib import Path

import pandas as pd
import pytest
import yaml
from hypothesis import given
from hypothesis import strategies as st

from wordtide import UserError
from wordtide.corpus.hits.placing import agreement

MADE = Path(__file__).parents[1] / "archive" / "made_by_0.2.0.tar.xz"


def hits_of(workspace, tokens=None, corpus=None, **settings):
    config = {
        "corpus": {"path": "texts"} | (corpus or {}),
        "tokens": tokens or {},
        "variants": {"set": {"forms": ["shall", "will"]} | settings},
    }
    return workspace.perform(config, "hits").table("variants/set/hits")


def numbered(hits):
    """With a column of the user's that shows where each row lands."""
    return hits.assign(mine=[f"n{at}" for at in range(len(hits))])


@pytest.fixture
def old(workspace):
    """The rows of a file that 0.2.0 wrote and its user coded. Its texts have addresses, and 1,000.50."""
    with tarfile.open(MADE) as made:
        wanted = [
            member for member in made if member.name.startswith(("texts/a", "texts/b", "texts/c", "coded"))
        ]
        made.extractall(workspace.folder, wanted, filter="data")
    return numbered(pd.read_csv("coded.csv", dtype=str, keep_default_na=False))


EDITS = {
    "none": lambda rows: rows,
    "sorted": lambda rows: rows.sort_values("right"),
    "rows deleted": lambda rows: rows[rows["keep"] == "no"],
    "columns dropped": lambda rows: rows[["keep", "mine", "left", "right", "id", "hit"]],
}


@pytest.mark.parametrize("edit", EDITS)
@pytest.mark.parametrize("tokenizer", ["words", "wordpunct"])
def test_a_file_from_0_2_0_keeps_every_decision(workspace, old, edit, tokenizer):
    rows = EDITS[edit](old)
    rows.to_excel("mine.xlsx", index=False)
    hits = hits_of(workspace, {"tokenizer": tokenizer}, coded="mine.xlsx")
    assert hits["mine"].tolist() == old["mine"].where(old.index.isin(rows.index), "").tolist()
    assert hits["keep"].tolist() == old["keep"].tolist()


@pytest.mark.parametrize("context", [[], ["left", "right"]])
def test_rows_with_too_little_to_go_by_stop_the_run_until_its_advice_is_taken(workspace, old, context):
    old[["hit", "keep", "mine", *context]].to_csv("mine.csv", index=False)
    written = Path("mine.csv").read_bytes()
    with pytest.raises(UserError, match="cannot be placed") as stop:
        hits_of(workspace, coded="mine.csv")
    assert Path("mine.csv").read_bytes() == written
    advised = yaml.safe_load(str(stop.value).split("0.2.0, `")[1].split("`")[0])["tokens"]
    hits_of(workspace, advised, coded="mine.csv").to_csv("new.csv", index=False)
    assert hits_of(workspace, coded="new.csv")["mine"].tolist() == old["mine"].tolist()


def test_an_id_alone_survives_any_tokeniser(workspace):
    text = (
        "It's 1,000.50, so we shall pay; they'll say: “don't!” and we will (by e-mail) tell the U.S. envoy."
    )
    workspace.write({"texts/1900.txt": text})
    ids = [
        hits_of(workspace, {"tokenizer": name})["hit"].tolist()
        for name in ("words", "wordpunct", "whitespace")
    ]
    assert ids[0] == ids[1] == ids[2] and len(set(ids[0])) == 2


def test_decisions_follow_a_file_into_its_documents(workspace):
    ports = [(1901, "Cadiz"), (1902, "Bergen"), (1903, "Riga")]
    letters = [f"LETTER {year}\nDear sir, we shall sail to {port} in the spring.\n" for year, port in ports]
    workspace.write({"texts/1900.txt": "".join(letters)})
    rows = numbered(hits_of(workspace))
    rows.iloc[::-1].to_csv("mine.csv", index=False)
    hits = hits_of(workspace, corpus={"split": "LETTER {date}"}, coded="mine.csv")
    assert hits[["date", "mine"]].to_numpy().tolist() == [["1901", "n0"], ["1902", "n1"], ["1903", "n2"]]


REFRAIN = "and so it is written that we shall not pass this way again before the end. "


@pytest.mark.parametrize("columns", [["hit", "keep"], ["hit", "keep", "id", "left", "match", "right"]])
def test_a_decision_never_passes_to_a_hit_that_only_looks_the_same(workspace, columns):
    workspace.write({"texts/1900.txt": REFRAIN * 2 + "Long after, when all had gone home, " + REFRAIN})
    hits_of(workspace).assign(keep=["no", "yes", "yes"])[columns].to_csv("mine.csv", index=False)
    workspace.write({"texts/1900.txt": "Long after, when all had gone home, " + REFRAIN})
    with pytest.raises(UserError, match=r"1 decision that cannot be placed.*: row 2\."):
        hits_of(workspace, coded="mine.csv")


def test_decisions_on_a_play_outlive_its_speakers_and_french_its_elisions(workspace):
    lines = [
        "Je crois qu'il shall l'aimer d'abord.",
        "Mais l'homme will s'en aller.",
        "Oui, j'en shall parler.",
    ]
    speeches = "".join(f"<sp><speaker>Madame Argante</speaker><p>{line}</p></sp>" for line in lines)
    workspace.write(
        {"texts/1900.xml": f'<TEI xmlns="http://www.tei-c.org/ns/1.0"><text>{speeches}</text></TEI>'}
    )
    rows = numbered(hits_of(workspace, {"language": "fr", "keep": "all", "language_rules": False}))
    rows.iloc[::-1].to_csv("mine.csv", index=False)
    hits = hits_of(workspace, {"language": "fr"}, coded="mine.csv")
    assert not set(hits["hit"]) & set(rows["hit"])
    assert hits["mine"].tolist() == rows["mine"].tolist()


def test_narrowing_the_study_is_only_noted(workspace):
    workspace.write(
        {"texts/1900.txt": "We shall go. The will of all. I will.", "texts/1950.txt": "You shall."}
    )
    hits_of(workspace).assign(keep="no").to_csv("mine.csv", index=False)
    hits = hits_of(workspace, corpus={"where": {"id": "1900.txt"}}, exclude=["the _"], coded="mine.csv")
    assert hits["keep"].tolist() == ["no", "no"]
    assert "2 rows of it are no longer hits" in workspace.notes[-1]


@given(st.binary(max_size=20), st.binary(max_size=30), st.binary(min_size=6, max_size=20))
def test_agreement_bridges_a_stretch_that_has_gone(start, gone, rest):
    start, rest = (bytes(97 + byte % 26 for byte in part) for part in (start, rest))
    gone = bytes(48 + byte % 10 for byte in gone)
    assert agreement(start + gone + rest, start + rest) == len(start + rest)
    assert agreement(start + gone, start + rest) == len(start)
