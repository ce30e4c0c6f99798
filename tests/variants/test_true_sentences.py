"""Draws sets of many kinds, and accounts for every number in their findings from the tokens alone."""

import os
import re
from itertools import pairwise

import numpy as np
import pandas as pd
import pytest
import statsmodels.api as sm

from wordtide.analyses.variants.section import variant_section
from wordtide.analyses.variants.settings import VariantSettings
from wordtide.corpus.choices.observations import from_table

SETS = int(os.environ.get("WORDTIDE_DRAWN_SETS", 36))
COURSES = [
    lambda u: 0 * u,
    lambda u: 7 * u - 3.5,
    lambda u: 1 - 3 * u,
    lambda u: 3.0 * (u > 0.6) - 2,
    lambda u: 3 * np.exp(-(((u - 0.4) / 0.15) ** 2)) - 2,
    lambda u: 2 * np.sin(9 * u) + 2 * u - 1,
    lambda u: 3 * u - 7,
]
SHARE, NUMBER = r"(\d+(?:\.\d+)?)%", r"−?[\d,]*\.?\d+(?:e[-+]\d+)?"
WHEN = r"(?:in|at F1) (\d+)(?:–(\d+))?"
# What is neither a share nor a date: tests, slopes, and counts of models.
STATISTICS = [
    rf"[pq] [<=>] {NUMBER}",
    rf"{NUMBER} log odds per (year|unit of F1)( \(95% CI {NUMBER} to {NUMBER}\))?",
    rf"(by up to|lag of about) {NUMBER}",
    r"with \d+ bins|(\d+|none) of \d+ binnings|\d+ possible trees|[\d.,]+ behind in QAIC|1\.5-fold|and \d+ more",
    r"\d+ had enough variation|in \d+ \(“",
]


def drawn_tokens(rng):
    """A row for each text and form; and the columns that the set is told of."""
    texts, forms = (
        rng.choice([4, 15, 60, 200]),
        ["old", "new", "third", "fourth"][: rng.choice([2, 2, 2, 3, 4])],
    )
    years = rng.choice(np.arange(1603, 1603 + rng.choice([12, 90, 310])), texts)
    frame = pd.DataFrame({"year": years, "cluster": rng.integers(0, rng.choice([3, texts]), texts)})
    for column, levels in {"context": 2, "item": 3, "stratum": rng.choice([2, texts // 2])}.items():
        frame[column] = rng.integers(0, levels, texts)
    used = [
        c
        for c, chance in {"cluster": 0.6, "context": 0.25, "item": 0.15, "stratum": 0.3}.items()
        if rng.random() < chance
    ]
    u = (years - years.min()) / max(1, np.ptp(years))
    scores = [0 * u] + [COURSES[rng.integers(len(COURSES))](u) for _ in forms[1:]]
    odds = np.exp(
        np.column_stack(scores) + rng.choice([0, 1.5]) * rng.normal(size=(texts, len(forms)))[frame.cluster]
    )
    sizes = np.ceil(rng.lognormal(rng.choice([1, 3, 6]), 1, texts)).astype(int)
    frame[forms] = rng.multinomial(sizes, odds / odds.sum(axis=1, keepdims=True))
    for column in ("cluster", "context", "item", "stratum"):
        frame[column] = [
            column + "abcdefghij"[n % 10] * (1 + n // 10) if column in used else "" for n in frame[column]
        ]
    return frame, forms, used


def as_corpus(frame, forms, used, rng):
    long = frame.melt([c for c in frame if c not in forms], var_name="form", value_name="count")
    width = rng.choice([1, 10, 25])
    long = long.assign(time=long.year * 1.0, period=(long.year // width * width).astype(str))
    long = long.astype({"form": pd.CategoricalDtype(forms), "context": "category"})
    return variant_section(
        "drawn", long, VariantSettings(forms=forms, items="stems" if "item" in used else None)
    )


def as_table(frame, forms, used, rng, folder):
    time = rng.choice(["year", "F1"])
    frame.rename(columns={"year": time}).to_csv(folder / "table.csv", index=False)
    keys = {"items" if column == "item" else column: column for column in used if column != "stratum"}
    settings = VariantSettings(table=str(folder / "table.csv"), time=[time], counts=forms, **keys)
    return variant_section("drawn", from_table(settings)[0], settings)


def agrees(written, share, slack=0.5):
    decimals = len(written.partition(".")[2])
    exact = (float(written) in (0, 100)) == (share in (0, 1)) or slack > 0.5
    return exact and abs(float(written) - 100 * share) <= slack / 10**decimals + 1e-9


class Referee:
    """Strikes out each number of a finding that the tokens bear out."""

    def __init__(self, text, frame, forms):
        self.text, self.forms, self.everything, self.checked = text, forms, frame, 0
        context = re.search(r"in the context “(\w+)”", text)
        self.frame = frame[frame.context == context[1]] if context else frame
        sides = re.search(r"share of (“.*?”) (?:beside (“\w+”(?: \+ “\w+”)*)|among all)", text)
        sides = sides or re.search(r"for (“\w+”) beside (“\w+”), .*later", text)
        self.newer = re.findall(r"\w+", sides[1]) if sides else forms
        self.envelope = self.newer + re.findall(r"\w+", sides[2]) if sides and sides[2] else forms
        self.frame = self.frame[self.frame[self.envelope].sum(axis=1) > 0]
        self.course, self.original = [], text

    def strike(self, pattern, check=None):
        for found in re.finditer(pattern, self.text):
            assert check is None or check(*found.groups()), (found[0], self.text)
            self.checked += check is not None
        self.text = re.sub(pattern, "_", self.text)

    def counts(self, first, last):
        assert {int(first), int(last or first)} <= set(self.frame.year), "a date that has no tokens"
        return self.frame[self.frame.year.between(int(first), int(last or first))][self.envelope].sum()

    def share(self, written, first, last, observed, count, total):
        counts = self.counts(first, last)
        assert not total or (int(count), int(total)) == (counts[self.newer].sum(), counts.sum())
        self.course.append((float(written), int(first), int(last or first)))
        assert (observed is not None) == ("standardised" in self.text) or "observed share" in self.text
        return float(written) <= 100 and agrees(observed or written, counts[self.newer].sum() / counts.sum())

    def reached(self, written, first, last):
        counts = self.counts(first, last)
        return agrees(written, counts[self.newer].sum() / counts.sum())

    def are_neighbours(self, first, last, after, end):
        between = self.frame.year.between(int(last or first), int(after), "neither")
        between &= "standardised" not in self.original  # groups that use one form only are not fitted
        return self.counts(first, last).any() and self.counts(after, end).any() and not between.any()

    def context_share(self, context, written):
        sizes = self.frame.groupby("context")[self.envelope].sum().sum(axis=1)
        return agrees(written, sizes[context] / sizes.sum())

    def held(self, first, last, written):
        rows = self.frame[self.frame.year.between(int(first), int(last or first))]
        sizes = rows.groupby("cluster")[self.envelope].sum().sum(axis=1)
        return agrees(written, sizes.max() / sizes.sum())

    def are_thin(self, spans):
        dates = re.findall(r"(\d+)(?:–(\d+))?", spans)
        rows = (self.frame[self.frame.year.between(int(first), int(last or first))] for first, last in dates)
        return all(own.cluster.nunique() in (1, 2) for own in rows)

    def side_by_side(self, first, last, named, observed):
        counts, written = self.counts(first, last), re.findall(SHARE, observed or named)
        assert re.findall("“(.*?)”", named) == self.forms and bool(observed) == ("standardised" in self.text)
        assert sum(map(float, re.findall(SHARE, named))) == pytest.approx(100)
        assert sum(map(float, written)) == pytest.approx(100)
        shares = list(counts / counts.sum())
        # Only a decimal may give way to the sum.
        return all(agrees(one, shares[form], 1 if "." in one else 0.5) for form, one in enumerate(written))

    def amount(self, tokens, clusters):
        if "typical item" in self.text:  # only some items are pooled
            return int(tokens.replace(",", "")) <= self.frame[self.envelope].sum().sum()
        total = self.frame[self.envelope].sum().sum()
        return tokens == f"{total:,}" and int(clusters or 1) == self.frame.cluster.nunique()

    def largest(self, written):
        sizes = self.frame.groupby("cluster")[self.forms].sum().sum(axis=1)
        return agrees(written, sizes.max() / sizes.sum())

    def passes(self, written, context, date):
        years = self.frame.year[self.frame.context == context]
        return 0 < float(written) < 100 and years.min() <= float(date) <= years.max()

    def lags(self, context, *numbers):
        """A context that is said to be behind beyond doubt is so where the textbook model has it."""
        lag, low, high = (float((n or "nan").replace(",", "").replace("−", "-")) for n in numbers)
        leader = re.search(r"“(\w+)” leads", self.text)
        if leader and "at one rate, reaches" in self.text and self.frame.stratum.nunique() == 1:
            rows = self.frame[self.frame.context.isin([leader[1], context])]
            if span := re.search(r"(\d+)–(\d+) only", self.original):
                rows = rows[rows.year.between(*map(int, span.groups()))]
            new, total = rows[self.newer].sum(axis=1), rows[self.envelope].sum(axis=1)
            design = np.column_stack(
                [rows.year * 0 + 1, rows.year - rows.year.mean(), rows.context == context]
            )
            _, slope, shift = (
                sm.GLM(np.column_stack([new, total - new]), design, sm.families.Binomial()).fit().params
            )
            assert low <= -shift / slope <= high, self.original
        return lag >= 0 and not (low > lag or high < lag) and not (leader and low <= 0)

    def leftovers(self):
        # Only a standardised share at its limit is written roughly, and with its interval.
        self.text = re.sub(r"about 100%", "99.95%", re.sub(r"about 0%", "0.05%", self.text))
        self.text = re.sub(rf"95% CI {SHARE} to {SHARE}; (?=observed)", "", self.text)
        ways = re.findall(r"\b(rises|falls) (?:from|to)", self.text)
        self.strike(rf"{WHEN}, ((?:“\w+” [\d.]+%(?:, | and )?)+)(?: \(observed (.*?)\))?", self.side_by_side)
        self.strike(rf"(?<= as )(?=[\d.]+% {WHEN}, where one cluster has {SHARE})", self.held)
        self.text = re.sub(rf"(?<= as )_|, where one cluster has {SHARE}", "", self.text)
        self.strike(rf"(?<=, and is then )(?=[\d.]+% [^%]*? and {SHARE} {WHEN})", self.reached)
        self.text = re.sub(r"(?<=, and is then )_([\d.]+% [^%]*?) and [\d.]+% [^.]*", r"\1", self.text)
        self.strike(rf"(?:the share is as (?:high|low) as|and is then) {SHARE} {WHEN}", self.reached)
        self.strike(r"one or two clusters supply the share for ([^.]+)", self.are_thin)
        self.strike(rf"lingers around {SHARE} {WHEN}", self.reached)
        self.strike(rf"(?:On the way, as counted, the share is|and back at) {SHARE} {WHEN}", self.reached)
        self.strike(rf"{SHARE} {WHEN}(?: \(observed {SHARE}\))?(?: \((\d+) of (\d+)\))?", self.share)
        assert len(ways) in (0, len(self.course) - 1)
        for way, (before, after) in zip(ways, pairwise(self.course), strict=False):
            assert before[2] < after[1] and (after[0] > before[0] if way == "rises" else after[0] < before[0])
        self.strike(r"within (?:F1 )?(\d+)(?:–(\d+))?", lambda first, last: self.counts(first, last).any())
        self.strike(r"([\d,]+) (?:hit|token)s?(?: in (\d+) clusters)?\)", self.amount)
        self.strike(r"makes up all ([\d,]+)", lambda n: n == f"{self.total_of_named():,}")
        self.strike(r"between (?:F1 )?(\d+)(?:–(\d+))? and (?:F1 )?(\d+)(?:–(\d+))?", self.are_neighbours)
        self.strike(rf"“(\w+)” has {SHARE} of the", self.context_share)
        self.strike(rf"supplies {SHARE}", self.largest)
        self.strike(r"only (\d+) clusters", lambda n: int(n) == self.frame.cluster.nunique())
        self.strike(r"all (\d+) forms", lambda n: int(n) == len(self.forms))
        self.strike(r"of (\d+) items?", lambda n: int(n) == self.everything["item"].nunique())
        self.strike(r"With only (\d+) periods", lambda n: 1 < int(n) <= self.frame.year.nunique())
        self.strike(r"of the (\d+) contexts tested", lambda n: int(n) < self.frame.context.nunique())
        self.strike(rf"pass {SHARE}(?: of their own range)? for “(\w+)” (?:in|at F1) ([\d.]+)", self.passes)
        self.strike(
            rf"“(\w+)” ({NUMBER}) (?:years?|units? of F1)(?: \(95% CI (-?{NUMBER}) to ({NUMBER})\))? later",
            self.lags,
        )
        if "passes one half" in self.text:
            shares = [share for share, _, _ in self.course]
            slack = 0.15 * np.ptp(shares) + 1  # and a point for rounding
            assert min(shares) - slack <= 50 <= max(shares) + slack, self.original
        years = self.frame.year
        self.strike(
            r"(?:passes one half|is halfway) (?:in|at F1) ([\d.]+)",
            lambda at: years.min() <= float(at) <= years.max(),
        )
        for pattern in STATISTICS:
            self.strike(pattern)
        sentences = re.split(r"(?<=\.) (?=[A-Z])", self.text.replace("F1", ""))
        return [s for s in sentences if re.search(r"\d|\bnan\b|\binf\b", s) and "fitted" not in s]

    def total_of_named(self):
        return self.frame[re.findall(r"“(\w+)”(?=[^”]*(?:\+ “\w+”[^”]*)*makes up)", self.text)].sum().sum()


# The last three give a p just over 0.05, a course with a third turn, and a step in each context.
@pytest.mark.parametrize("seed", sorted({*range(SETS), 120, 153, 182}))
def test_every_number_in_a_finding_is_true_of_the_tokens(seed, tmp_path):
    rng = np.random.default_rng(seed)
    frame, forms, used = drawn_tokens(rng)
    corpus = "stratum" in used or rng.random() < 0.4
    section = as_corpus(frame, forms, used, rng) if corpus else as_table(frame, forms, used, rng, tmp_path)
    for finding in section.findings:
        assert finding.text.startswith("Set “drawn”: ")
        referee = Referee(finding.text, frame, forms)
        assert not referee.leftovers(), finding.text
        if finding.verdict != "too little data" and re.search(r"shares? of", finding.text[:120]):
            assert referee.checked >= 2 or finding.verdict == "result" or "another course" in finding.text


@pytest.mark.parametrize("seed", range(6))
def test_every_lead_is_true_of_the_tokens(seed, tmp_path):
    rng = np.random.default_rng(seed)
    years = np.tile(np.arange(1600, 1900, 20), 2)
    late = np.arange(len(years)) >= len(years) // 2
    share = 1 / (1 + np.exp(-(0.03 + 0.03 * late * (seed % 2)) * (years - 1700 - rng.uniform(20, 60) * late)))
    share *= [1, 0.7, np.exp(-np.maximum(years - 1820, 0) * late / 40)][seed % 3]
    new = rng.binomial(300, share)
    frame = pd.DataFrame({"year": years, "context": np.where(late, "b", "a"), "old": 300 - new, "new": new})
    frame = frame.assign(cluster="", item="", stratum="")
    texts = [f.text for f in as_table(frame, ["old", "new"], ["context"], rng, tmp_path).findings]
    assert any("“a” leads" in text for text in texts)
    assert not [text for text in texts if Referee(text, frame, ["old", "new"]).leftovers()]


@pytest.mark.parametrize(
    "claim",
    [
        "rises from 11% in 1800 to 80% in 1900",
        "rises from 10% in 1795–1800 to 80% in 1900",
        "falls from 10% in 1800 to 80% in 1900",
        "rises from 10% in 1800 to 80% in 1900. It reaches 95% later",
    ],
)
def test_the_referee_catches_a_false_sentence(claim):
    frame = pd.DataFrame({"year": [1800, 1900], "old": [9, 2], "new": [1, 8]})
    subject = "the share of “new” beside “old” "
    assert not Referee(subject + "rises from 10% in 1800 to 80% in 1900", frame, ["old", "new"]).leftovers()
    with pytest.raises(AssertionError):
        assert not Referee(subject + claim, frame, ["old", "new"]).leftovers()
