"""Tree patterns in whole studies."""

import re
import zipfile
from pathlib import Path

import pandas as pd
import pytest

from wordtide import UserError
from wordtide.archive.pack import pack
from wordtide.config.tokens import TokenSettings
from wordtide.corpus.corpus import Corpus

PAGE = Path(__file__).parents[2] / "docs" / "object_verb_order.md"
OV = "( (IP-SUB (MD will-will) (NP-OB1-1 (PRO it-it)) (VB see-see)) (ID zebra,{}))"
VO = """( (IP-MAT (MD will-will) (VB took-take) (NP-OB1 (D the-the) (N son-son)
    (NP-OB1 (P of-of) (N a-a) (N quagga-quagga) (N foal-foal)))) (ID zebra,{}))"""
CONFIG = """
corpus: {path: texts, fields: "{year}.{note}.psd"}
trends:
  terms:
    - tgrep: /^NP/ < PRO
    - !see it
  concepts:
    objects: {queries: [tgrep: /^NP-OB/], exclude: [tgrep: _ > /^NP/]}
variants:
  order:
    forms:
      OV: tgrep: /^NP-OB1/ $.. VB
      VO: tgrep: /^NP-OB1/ [$,, VB | > /^NP/]
    context: kind
    columns:
      clause: label of tgrep: /^IP/ << _
      words: length of _
      verb: lemma of tgrep: VB $ _
      own: label of _
      kind: {pronoun: tgrep: _ <: PRO, other: tgrep: _}
"""


@pytest.fixture
def parsed(workspace, undrawn):
    trees = {year: [OV] * (1904 - year) + [VO] * (year - 1899) for year in range(1900, 1904)}
    workspace.write(
        {
            f"texts/{year}.okapi.psd": "\n".join(map(str.format, each, range(9)))
            for year, each in trees.items()
        }
    )
    return workspace


def hits_of(workspace):
    return pd.read_csv(workspace.results / "variants/order/hits.csv", dtype=str, keep_default_na=False)


def test_hits_are_coded_from_their_trees_and_can_be_cited(parsed):
    parsed.perform(CONFIG, "hits")
    hits = hits_of(parsed)
    shown = [
        "sentence.id",
        "match.tags",
        "found.clause",
        "found.words",
        "found.verb",
        "found.own",
        "found.kind",
    ]
    assert hits[shown][3:6].to_numpy().tolist() == [
        ["zebra,3", "PRO", "IP-SUB", "1", "see", "NP-OB1", "pronoun"],
        ["zebra,4", "D N P N N N", "IP-MAT", "6", "take", "NP-OB1", "other"],
        ["zebra,4", "P N N N", "IP-MAT", "4", "", "NP-OB1", "other"],
    ]
    assert set(hits["metadata.note"]) == {"okapi"}

    hits.loc[4, "keep"], hits.loc[0, "Kind"] = "no", "other"
    hits[:5].to_csv("coded.csv", index=False)
    parsed.perform(CONFIG + "    coded: coded.csv\n", "hits")
    observed = pd.read_parquet(parsed.results / "variants/order/observations.parquet")
    assert observed.groupby("context", observed=True)["count"].sum().to_dict() == {"other": 20, "pronoun": 9}
    assert list(hits_of(parsed).filter(like="note")) == ["metadata.note"]


def test_terms_may_be_patterns_and_an_archive_gains_no_text(parsed):
    parsed.perform(CONFIG)
    counts = pd.read_csv(parsed.results / "trends/trends.csv").set_index("token")["count"]
    assert counts[["tgrep: /^NP/ < PRO", "!see it", "objects"]].tolist() == [10, 10, 20]
    pack("study.yaml", Path("study.zip"), False)
    with zipfile.ZipFile("study.zip") as archive:
        held = b"".join(map(archive.read, archive.namelist()))
        (name,) = (name for name in archive.namelist() if name.endswith("order/hits.csv"))
        assert not [column for column in pd.read_csv(archive.open(name)) if "." in column]
    assert b"zebra" not in held and b"the son of a quagga" not in held


def test_columns_from_dependencies(workspace):
    rows = ["1 old old ADJ _ _ 2 amod", "2 Books book NOUN _ Case=Acc 3 obj", "3 read read VERB _ _ 0 root"]
    workspace.write({"texts/1900.conllu": "".join(f"{row} _ _\n" for row in rows).replace(" ", "\t")})
    columns = {"a": "feature Case of _", "b": "length of _", "c": "relation of _", "d": "word of dep: * > _"}
    order = {"forms": {"OV": "dep: * <++obj *", "VO": "dep: * <--obj *"}, "columns": columns}
    workspace.perform({"corpus": {"path": "texts"}, "variants": {"order": order}}, "hits")
    assert hits_of(workspace).filter(like="found.").to_numpy().tolist() == [["Acc", "2", "obj", "read"]]


@pytest.mark.parametrize(
    ("setting", "cause"),
    [
        ("forms: [tgrep: A B, tgrep: B]", "variants.v.forms"),
        ("forms: [a, b]\n    columns: {c: size of _}", "variants.v.columns.c"),
        ("forms: [a, b]\n    columns: {c: {d: tgrep: _ < (A}}", "variants.v.columns.c.d"),
    ],
)
def test_a_mistake_is_refused_before_any_work(parsed, setting, cause):
    with pytest.raises(UserError, match=cause):
        parsed.perform(f"corpus: {{path: texts}}\nvariants:\n  v:\n    {setting}\n")
    assert not parsed.results.exists()


def test_the_page_on_object_verb_order_says_what_its_config_gives(workspace, real_corpus, undrawn):
    page = PAGE.read_text(encoding="utf-8")
    (workspace.folder / "icepahc").symlink_to(real_corpus("icepahc"))
    workspace.perform(re.search(r"```yaml\n(.*?)```", page, re.DOTALL)[1], "variants")
    streams = Corpus(workspace.results, TokenSettings(language="is")).streams
    # What NLTK's tgrep finds.
    assert [len(streams.find([[form]]).start) for form in re.findall("[OV]{2}: (.*)", page)] == [1522, 4112]

    hits, folder = hits_of(workspace), workspace.results / "variants/order"
    estimates = pd.read_csv(folder / "estimates.csv").query(
        "model == 'logistic_floor' and parameter == 'midpoint'"
    )
    assert len(estimates) == 4
    for row in estimates.itertuples():
        counts = hits["form"][(hits["set_context"] == row.context) | (row.context == "all")].value_counts()
        interval = "undetermined" if pd.isna(row.low) else f"{row.low:.0f} to {row.high:.0f}"
        assert (
            f"| {row.context} | {counts['OV']:,} | {counts['VO']:,} | {row.estimate:.0f} | {interval} |"
            in page
        )
    for row in pd.read_csv(folder / "context_pairs.csv").itertuples():
        lag = f"{-row.lag:.0f} | {-row.lag_high:.0f} to {-row.lag_low:.0f}"
        assert f"| {row.context} | {row.compared_with} | {lag} |" in page
