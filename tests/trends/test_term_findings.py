"""From texts to findings: every number that a term's parts and productivity give is recomputed from the texts."""

import re
from collections import Counter

import numpy as np
import pandas as pd
import pytest
from scipy.stats import binom

from wordtide import layout
from wordtide.files.output import read_json

NUMBER, DATES = r"\d[\d,]*(?:\.\d+)?", r"\d{4}(?:–\d{4})?"
STEMS = [a + b for a in ("bo", "ka", "mi", "su", "te", "lo") for b in ("rd", "nt", "lk", "sp", "ft", "mb")]


def drawn_texts(random):
    """By year and author. One type of *ness, and one neighbour of `security`, swell for a time."""
    texts, swell = {}, random.uniform(0.2, 0.9)
    for number, year in enumerate(np.sort(random.choice(np.arange(1903, 1903 + random.choice([9, 40])), 48))):
        high = abs(number / 48 - swell) < 0.15
        odds = np.arange(1, len(STEMS) + 1) ** (random.choice([0, 1]) * number / 48 - 1.2)
        phrases = [
            stem + "ness" for stem in random.choice(STEMS, random.integers(8, 25), p=odds / odds.sum())
        ]
        phrases += ["Business"] * random.poisson(25 if high else 2) + ["security"] * random.poisson(6)
        phrases += ["Security Council"] * random.poisson(20 if high else 1)
        phrases += list(random.choice(STEMS, random.integers(150, 400)))
        texts[year, f"w{number}"] = ", ".join(random.permutation(phrases))
    return texts


def agrees(written, value):
    step = 10.0 ** -len(written.partition(".")[2])
    return abs(float(written.replace(",", "")) - value) <= step / 2 + 1e-6


class Referee:
    def __init__(self, texts):
        self.texts = {key: text.lower() for key, text in texts.items()}

    def within(self, dates):
        years = list(map(int, re.findall(r"\d+", dates)))
        assert set(years) <= {year for year, _ in self.texts}
        return [text for (year, _), text in self.texts.items() if min(years) <= year <= max(years)]

    def count(self, pattern, dates=None):
        return len(re.findall(pattern, " , ".join(self.within(dates) if dates else self.texts.values())))

    def part(self, text, whole, part):
        """What is left of a caution when its true numbers are struck out."""
        checks = {
            rf"matches ({NUMBER}) types": lambda n: (
                int(n) == len(set(re.findall(whole, " ".join(self.texts.values()))))
            ),
            rf"({NUMBER})% of its hits(?! in)": lambda n: agrees(
                n, 100 * self.count(part) / self.count(whole)
            ),
            rf"({NUMBER})% of its hits in ({DATES})": lambda n, d: agrees(
                n, 100 * self.count(part, d) / self.count(whole, d)
            ),
            rf"({NUMBER})(?: per million)? in ({DATES})": lambda n, d: agrees(
                n, 1e6 * (self.count(whole, d) - self.count(part, d)) / self.count(r"\w+", d)
            ),
        }
        for pattern, check in checks.items():
            assert all(check(*found.groups()) for found in re.finditer(pattern, text)), text
            text = re.sub(pattern, "", text)
        return text

    def mean(self, dates, unit, size, sources):
        """Types and hapaxes, by convolving each text's chances of giving none or one."""
        texts = self.within(dates)
        f = sources / len(texts)
        g = min(1, size / f / self.count(unit, dates))
        uses = [Counter(re.findall(r"\w+ness", text)) for text in texts]
        types = hapaxes = 0
        for word in set().union(*uses):
            none, one = 1, 0
            for zero, once in (
                f * binom.pmf([0, 1], each[word], g) + [1 - f, 0] for each in uses if word in each
            ):
                none, one = none * zero, one * zero + none * once
            types, hapaxes = types + 1 - none, hapaxes + one
        return {"Types": types, "Hapaxes": hapaxes}

    def productivity(self, text, tests):
        size, basis, sources = re.search(
            rf"samples of ({NUMBER}) (of its hits|running words) from (\d+)", text
        ).groups()
        tests = tests[tests["basis"] == ("hits" if "hits" in basis else "tokens")].set_index("measure")
        assert agrees(size, exact := tests["sample"].iloc[0])
        told = re.findall(rf"(Types|Hapaxes) (\w+)[^(]*\(q = ({NUMBER})\)[^:]*: (.*?\d{{4}})\. ", text)
        assert len(told) == 2
        for measure, verb, q, counts in told:
            test = tests.loc[measure.lower()]
            assert (
                test.verdict
                == {"rose": "rise", "fell": "fall", "differed": "changed", "were": "unclear"}[verb]
            )
            assert agrees(q, test.q if verb in ("rose", "fell") else test.change_q)
            for n, dates in re.findall(rf"({NUMBER}) in ({DATES})", counts):
                unit = r"\w+ness" if "hits" in basis else r"\w+"
                assert agrees(n, self.mean(dates, unit, exact, int(sources))[measure]), text
        return re.sub(rf"samples of .*? from \d+|q = {NUMBER}|{NUMBER} in {DATES}", "", text)


def findings_of(workspace):
    sections = read_json(workspace.results / layout.sections("trends"))
    return {section["title"]: [finding["text"] for finding in section["findings"]] for section in sections}


def study_of(workspace, texts, trends, **more):
    workspace.write({f"t/{author}_{year}.txt": text for (year, author), text in texts.items()})
    trends = {"permutations": 9, "min_count": 400, **trends}
    return workspace.perform(
        {
            "corpus": {"path": "t", "fields": "{author}_{year}.txt"},
            "trends": trends,
            "discoveries": False,
            **more,
        },
        "trends",
    )


@pytest.mark.parametrize("seed", range(3))
def test_every_number_is_true_of_the_texts(workspace, undrawn, seed):
    texts = drawn_texts(np.random.default_rng(seed))
    study = study_of(
        workspace,
        texts,
        {"terms": ["security"], "concepts": {"ness": "*ness"}},
        time={"bin": [1, 2, 1][seed]},
    )
    found, referee = findings_of(workspace), Referee(texts)
    (council,), (business,) = (
        [t for t in found[term] if "Without those" in t] for term in ("security", "ness")
    )
    assert council.startswith("“council” comes just after “security”") and "“business” is" in business
    left = [
        referee.part(council, "security", "security council"),
        referee.part(business, r"\w+ness", "business"),
    ]
    tests = study.table("trends/terms/ness/productivity_tests")
    left += [referee.productivity(text, tests) for text in found["ness"] if text.startswith("Productivity")]
    assert len(left) == 4 and not re.search(r"\d", "".join(left)), left
    types = study.table("trends/terms/ness/types").set_index("type")["count"].to_dict()
    assert types == Counter(re.findall(r"\w+ness", " ".join(referee.texts.values())))
    with pytest.raises(AssertionError):
        referee.part(re.sub(r"\d+(?=% of its)", "3", council), "security", "security council")


def test_exclusions_and_decisions_reach_the_counts_and_the_types(workspace, undrawn):
    texts = drawn_texts(np.random.default_rng(0))
    referee = Referee(texts)
    concepts = {
        "security": {"queries": ["security"], "exclude": ["_ council"]},
        "phrase": {"queries": "security", "exclude": "security council"},
        "ness": {"queries": ["*ness"], "exclude": ["business"]},
    }
    study = study_of(workspace, texts, {"terms": ["business"], "concepts": concepts, "listed_hits": 300})
    counts = study.trends.set_index("token")["count"]
    assert counts["security"] == counts["phrase"] == referee.count("security(?! council)")
    assert counts["ness"] == referee.count(r"\w+ness") - counts["business"]
    assert set(study.trends["token"][study.trends["term_q"].notna()]) == {"business", *concepts}
    assert 250 < len(study.table("trends/terms/ness/hits")) <= 300 and any(
        "random sample" in n for n in workspace.notes
    )

    hits = pd.read_csv(workspace.results / "trends/terms/ness/hits.csv")
    struck = hits["match"] == "bordness"
    hits.assign(keep=np.where(struck, "no", "yes")).to_csv("mine.csv", index=False)
    concepts["ness"]["coded"] = "mine.csv"
    study = study_of(workspace, texts, {"concepts": concepts, "listed_hits": 300})
    assert study.trends.set_index("token")["count"]["ness"] == counts["ness"] - struck.sum() < counts["ness"]
    types = study.table("trends/terms/ness/types").set_index("type")["count"]
    assert types["bordness"] == referee.count("bordness") - struck.sum()
    assert len(study.table("trends/terms/ness/hits")) == counts["ness"]


@pytest.mark.parametrize(
    ("more", "expected"),
    [
        ({"time": {"bin": 100}}, "cannot be compared over time"),
        (
            {"corpus": {"path": "t", "fields": "{author}_{year}.txt", "adjust": "author"}},
            "counts are not standardised",
        ),
    ],
)
def test_productivity_claims_nothing_where_no_dates_can_be_compared(workspace, undrawn, more, expected):
    study_of(workspace, drawn_texts(np.random.default_rng(0)), {"concepts": {"ness": "*ness"}}, **more)
    said = " ".join(text for text in findings_of(workspace)["ness"] if "roductivity" in text)
    assert expected in said and not re.search("rose|fell|differed", said)


def test_collocates_honour_exclusions(workspace, undrawn):
    texts = drawn_texts(np.random.default_rng(0))
    workspace.write(
        {
            f"t/{author}_{year}.txt": text.replace(", ", " and so on and on, ")
            for (year, author), text in texts.items()
        }
    )
    concepts = {"all": "security", "some": {"queries": "security", "exclude": "_ council"}}
    study = workspace.perform({"corpus": {"path": "t"}, "trends": {"concepts": concepts}}, "collocates")
    every, some = (set(study.table(f"trends/terms/{name}/collocates")["collocate"]) for name in concepts)
    assert "council" in every - some
