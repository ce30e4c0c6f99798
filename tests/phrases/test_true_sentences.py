"""Every number in the findings and tables on phrases and collocates, worked out again from the files' text."""

import math
import random
import re
from itertools import product

import pandas as pd
import pytest

NUMBER = r"\d[\d,]*(?:\.\d+)?"
DATES = r"\d{4}(?:–\d{4})?"


def agrees(told, value):
    digits = len(told.partition(".")[2])
    return abs(float(told.replace(",", "")) - value) <= 0.5001 * 10**-digits


def within(rows, dates):
    return rows[rows["year"].between(int(dates[:4]), int(dates[-4:]))]


@pytest.fixture
def sentences(speeches):
    rows = [
        (int(name[-8:-4]), name[-10], sentence.lower(), re.findall(r"\w+", sentence.lower()))
        for name, text in speeches.items()
        for sentence in text.split(".")
    ]
    return pd.DataFrame(rows, columns=["year", "party", "text", "words"])


def windows(rows, term):
    return [
        words[max(at - 5, 0) : at] + words[at + 1 : at + 6]
        for words in rows["words"]
        for at, word in enumerate(words)
        if word == term
    ]


def strength(rows, term, word):
    """The meetings, and logDice."""
    met = sum(window.count(word) for window in windows(rows, term))
    return met, 14 + math.log2(
        2 * met / sum(words.count(term) + words.count(word) for words in rows["words"])
    )


def test_every_number_is_true_of_the_text(workspace, settings, sentences):
    settings["trends"]["by"] = "party"
    study = workspace.perform(settings)
    findings = study.table("findings")

    phrases, quoted = study.phrases, 0
    summary, *courses = findings.loc[findings["name"] == "Phrases", "text"]
    rose, fell = ((phrases["verdict"] == verdict).sum() for verdict in ("rise", "fall"))
    assert summary.startswith(f"Of {len(phrases)} phrases tested, {rose} rose and {fell} fell")
    for text in courses:
        phrase = re.match("“(.*?)”", text)[1]
        for rate, dates in re.findall(rf"({NUMBER})(?: per million)? in ({DATES})", text):
            rows = within(sentences, dates)
            assert agrees(rate, 1e6 * rows["text"].str.count(phrase).sum() / rows["words"].map(len).sum()), (
                text
            )
            quoted += 1
    assert quoted >= 4

    table = study.collocates("energy").set_index("collocate")
    strongest, summary, *moves = findings.loc[findings["name"] == "energy", "text"].iloc[-4:]
    named = re.findall(rf"“(\w+)” \(({NUMBER})\)", strongest)
    assert {word for word, _ in named[:2]} == {"green", "coal"}
    assert all(agrees(told, strength(sentences, "energy", word)[1]) for word, told in named)
    assert f"Of {table['p'].count()} collocates tested" in summary
    assert "1 gained ground and 1 lost it" in summary
    for text, expected in zip(moves, (("gained", "green"), ("lost", "coal")), strict=True):
        pattern = rf"to have (\w+) ground.* ({DATES}) to ({DATES}): “(\w+)” \(({NUMBER})% to ({NUMBER})%\)\.$"
        move, early, late, word, *shares = re.search(pattern, text).groups()
        assert (move, word) == expected
        for dates, share in zip((early, late), shares, strict=True):
            near = [word in window for window in windows(within(sentences, dates), "energy")]
            assert agrees(share, 100 * sum(near) / len(near))

    for part, rows_of in (("era", within), ("group", lambda rows, party: rows[rows["party"] == party])):
        rows = study.table(f"trends/terms/energy/collocates_by_{part}").groupby(part).head(3)
        assert rows[part].nunique() > 1
        for label, uses, word, count, log_dice, _ in rows.itertuples(index=False):
            own = rows_of(sentences, label)
            assert (uses, count, log_dice) == pytest.approx(
                (len(windows(own, "energy")), *strength(own, "energy", word))
            )
    for cell in pd.read_csv(workspace.results / "trends/terms/energy/figures/collocates.csv")[
        ::5
    ].itertuples():
        near = [cell.collocate in window for window in windows(within(sentences, cell.era), "energy")]
        assert cell.share == pytest.approx(sum(near) / len(near))


def test_a_term_that_only_grows_commoner_gains_no_collocates(workspace, settings):
    settings["trends"]["terms"] = ["climate change", "climate"]
    study = workspace.perform(settings, "collocates")
    table = study.collocates("climate change")
    assert list(study.figures("collocates")) == ["climate change/collocates", "climate/collocates"]
    assert table["p"].count() > 5
    assert not (table["q"] < 0.05).any()


def test_a_collocate_that_comes_with_one_member_of_a_concept_is_told_as_such(workspace, undrawn):
    def speech(year, number):
        late = (year - 1950) // 5
        uses = ["arms talks"] * (9 - late) + ["atomic arms"] * late + ["the testban treaty"] * late
        return ". ".join([*uses, "we meet here again"] + ["so it goes"] * number) + "."

    workspace.write({f"t/{year}_{n}.txt": speech(year, n) for year in range(1950, 1990) for n in range(3)})
    trends = {"concepts": {"peace": ["arms", "testban"]}, "permutations": 9}
    findings = workspace.perform({"corpus": {"path": "t"}, "trends": trends}).table("findings")
    text = " ".join(findings.loc[findings["name"] == "peace", "text"])
    assert re.search("gained ground, with the share of the uses of the concept “peace”[^.]*“treaty”", text)
    told = re.search(
        rf"“testban” has \S+ of its uses in {DATES} and ({NUMBER})% in ({DATES})\. (.*?)\.", text
    )
    late = sum((year - 1950) // 5 for year in range(int(told[2][:4]), 1990)) / (1990 - int(told[2][:4]))
    assert agrees(told[1], 100 * late / (9 + late))
    assert "“treaty”" in told[3] and "“atomic”" not in told[3]


def test_a_collocate_that_follows_the_mix_of_texts_is_counted_and_named(workspace, undrawn):
    draw = random.Random(0)
    for year, number in product(range(1950, 1990), range(8)):
        genre = "speech" if draw.random() < (year - 1948) / 44 else "report"
        weights = [10, 1, 9] if genre == "report" else [1, 10, 9]
        sentences = draw.choices(["secretary of war", "peace or war", "the war goes on"], weights, k=12)
        workspace.write({f"t/{year}_{number}_{genre}.txt": ". ".join(sentences)})
    corpus = {"path": "t", "fields": "{year}_{number}_{genre}.txt"}
    study = workspace.perform({"corpus": corpus, "trends": {"terms": ["war"], "permutations": 9}})
    findings, verdicts = study.table("findings"), study.collocates("war").set_index("collocate")["verdict"]
    said = " ".join(findings.loc[findings["name"] == "war", "text"])
    assert verdicts["secretary"] == "mix"
    assert f"But {(verdicts == 'mix').sum()} moved in a way to which the shifting mix" in said
    assert re.search(r"mix of texts may contribute, with the share .*“secretary” \([34]\d% to 1?\d[.%]", said)
