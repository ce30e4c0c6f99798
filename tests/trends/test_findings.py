"""Every number in a finding is recomputed from the counts, for studies of many shapes, by code that shares nothing
with wordtide's. Each check strikes out what it has accounted for, and no digit may be left."""

import re
from dataclasses import dataclass, replace

import numpy as np
import pandas as pd
import pytest
from scipy import sparse

from tests.trends.repeats import whole_copies
from wordtide.analyses.trends.overview.section import overview_section
from wordtide.analyses.trends.sections.results import Results
from wordtide.analyses.trends.sections.vocabulary import trends_section
from wordtide.analyses.trends.terms.section import term_sections
from wordtide.corpus.model import Documents, Periods
from wordtide.stats.scan.design import Design, reference_words
from wordtide.stats.scan.scanner import scan
from wordtide.stats.scan.table import arrivals

NUMBER, DATE = r"\d[\d,]*(?:\.\d+)?(?:e-\d+)?", r"\d{4}(?:-\d\d)?"
DATES = rf"{DATE}(?:(?:–| to ){DATE})?"
COURSES = {
    "level": lambda t, at: 1 + 0 * t,
    "growth": lambda t, at: 20**t,
    "decline": lambda t, at: 10 - 9.5 * t,
    "step": lambda t, at: 1 + 7 * (t > at),
    "new": lambda t, at: 5.0 * (t > at),
    "gone": lambda t, at: 5.0 * (t < at),
    "peak": lambda t, at: 1 + 9 * np.exp(-(((t - at) * 7) ** 2)),
    "trough": lambda t, at: 8 - 7.5 * np.exp(-(((t - at) * 7) ** 2)),
    "jump": lambda t, at: 1 + 20 * (t > at) * np.exp(-8 * np.abs(t - at)),
    "waves": lambda t, at: 1 + 15 * np.sin(17 * t + 9 * at) ** 6,
    "dip": lambda t, at: np.interp(t, [0, 0.3, 0.6, 1], [1, 8, 2, 16]),
}
VERDICTS = {"rose": "rise", "fell": "fall", "changed": "changed", "differed": "changed", "moved": "mix"}


def name(number):
    """With no digit in it."""
    return "".join(chr(ord("a") + int(digit)) for digit in str(number))


@dataclass
class Study:
    texts: (
        pd.DataFrame
    )  # a row a document: id, date, when (as a sentence names it), ordinal, time, tokens, metadata
    counts: pd.DataFrame  # documents x words
    settings: dict
    table: pd.DataFrame = None
    results: Results = None

    def within(self, dates):
        """The documents of these dates, both of which the corpus must have, and which must split no period."""
        first, last = (re.findall(DATE, dates) * 2)[:2]
        inside = self.texts["when"].between(first, last)
        assert {first, last} <= set(self.texts["when"]), dates
        assert not self.texts["ordinal"][~inside].isin(self.texts["ordinal"][inside]).any(), dates
        return inside

    def rate(self, word, dates):
        inside = self.within(dates)
        return 1e6 * self.counts[word][inside].sum() / self.texts["tokens"][inside].sum()

    def standardised(self, word, dates):
        """As docs/trends.md defines it."""
        texts, count = self.texts, self.counts[word]
        group, period, tokens = texts[self.settings["adjust"][0]], texts["ordinal"], texts["tokens"]
        steepest = 500 / np.ptp(texts["time"])
        trend = tokens * np.exp(
            np.clip(self.table["slope"][word], -steepest, steepest) * (texts["time"] - texts["time"].mean())
        )
        expected = (trend * count.sum() / trend.sum()).groupby(group).sum()
        level = (count.groupby(group).sum() + (1 - expected).clip(lower=0)) / expected.clip(lower=1)
        weighted = tokens * group.map(level)
        sizes, seen = (
            (weighted * tokens.sum() / weighted.sum()).groupby(period).sum(),
            count.groupby(period).sum(),
        )
        sizes = np.maximum(sizes, seen / (2.95 * (seen / tokens.groupby(period).sum()).max()))
        periods = period[self.within(dates)].unique()
        return 1e6 * seen[periods].sum() / sizes[periods].sum()


def draw(seed):
    random = np.random.default_rng(seed)
    width = [1, 1, 5, 10, "month"][seed % 5]
    units = int(random.choice([1, 2, 2, 3, 5, 9, 25, 25, 60, 60])) * (1 if width == "month" else width)
    used = (
        np.flatnonzero(random.random(units) < random.choice([1, 1, 0.7])) if units > 3 else np.arange(units)
    )
    size = int(random.choice([12, 150, 500, 500]))
    unit = np.sort(random.choice(used, size, p=(odds := random.gamma(1.5, size=len(used))) / odds.sum()))
    t = (unit - unit[0]) / max(np.ptp(unit), 1)
    if width == "month":
        ordinal = 12 * 1996 + 7 + unit
        when, time = [f"{n // 12}-{n % 12 + 1:02}" for n in ordinal], (ordinal + 0.5) / 12
    else:
        ordinal, when = (1896 + unit) // width, (1896 + unit).astype(str)
        time = ordinal * width + (width - 1) / 2
    texts = pd.DataFrame(
        {"id": [name(n) for n in range(size)], "when": when, "ordinal": ordinal, "time": time, "middle": time}
    )
    texts["genre"] = np.where(random.random(size) < 0.15 + 0.7 * t, "news", "sermon")
    texts["author"] = [name(n) for n in (random.uniform(t, t + 2) * 20).astype(int)]
    texts["party"] = random.choice(["left", "right", "fringe"], size, p=[0.5, 0.48, 0.02])
    rates = {
        f"{kind} {rarity}": base * course(t, random.uniform(0.25, 0.75))
        for kind, course in COURSES.items()
        for rarity, base in (("rare", 1e-5), ("common", 8e-4))
    }
    rates |= {"newsy": np.where(texts["genre"] == "news", 4e-3, 2e-4), "absent": 0 * t, "usual": 0.05 + 0 * t}
    rates["lopsided"] = np.where(np.arange(size) == size // 2, 0.1, 1e-5)
    texts["tokens"] = tokens = random.integers(1000, 6000, size)
    if width != "month":
        sums = (
            pd.DataFrame({"dated": tokens * (1896 + unit), "tokens": tokens})
            .groupby(ordinal)
            .transform("sum")
        )
        texts["time"] = sums["dated"] / sums["tokens"]
    counts = pd.DataFrame(
        {
            word: random.poisson(texts["tokens"] * rate * random.gamma(8, 1 / 8, size))
            for word, rate in rates.items()
        }
    )
    counts["both"] = counts["step common"] + counts["peak common"]
    settings = {
        "cluster": "author" if random.random() < 0.5 else None,
        "adjust": [[], [], ["genre"], ["author"]][seed % 4],
        "by": ("party", []) if seed % 3 == 0 else None,
    }
    return Study(texts, counts, settings), width


def analyse(study, width):
    texts, words, counts = study.texts, list(study.counts), sparse.csc_array(study.counts.to_numpy())
    ordinals, firsts, period = np.unique(texts["ordinal"], return_index=True, return_inverse=True)
    labels = list(texts["when"][firsts]) if width == "month" else [str(n * width) for n in ordinals]
    metadata = {column: list(texts[column]) for column in ("genre", "author", "party")}
    periods = Periods(labels, texts["middle"].to_numpy()[firsts], ordinals)
    documents = Documents(
        list(texts["id"]), list(texts["when"]), period, texts["tokens"].to_numpy(), metadata, periods
    )
    design = Design.of(
        documents, permutations=9, reference=counts[:, reference_words(counts.sum(axis=0))], **study.settings
    )
    concepts = {"both": ["step common", "peak common"]}
    study.results = Results(
        scan(words, counts, design),
        lambda asked: counts[:, list(map(words.index, asked))],
        design,
        concepts,
        {},
        terms=words,
    )
    study.table = study.results.table.set_index("token")
    by_period = sparse.csc_array(study.counts.groupby(period).sum().to_numpy())
    overview = overview_section(documents, by_period, words, whole_copies(documents, counts), design.adjust)
    return [overview, trends_section(study.results), *term_sections(study.results, {}).values()]


def agrees(written, value):
    """Whether `value` rounds to what was written."""
    digits, _, power = written.replace(",", "").rstrip("%").partition("e")
    step = 10.0 ** (int(power or 0) - len(digits.partition(".")[2]))
    shown = float(written.replace(",", "").rstrip("%"))
    return abs(shown - value) <= min(step / 2, 0.06 * abs(value)) * (1 + 1e-6) + 1e-9


class Audit:
    """One finding of a study."""

    def __init__(self, study, title, text):
        self.study, self.text, self.left = study, text, text
        self.word = title if title in study.counts else (re.findall(r"^“(.*?)”", text) or [None])[0]

    def strike(self, pattern, check):
        def checked(match):
            assert check(*match.groups()), f"{match[0]!r} in: {self.text}"
            return ""

        self.left = re.sub(pattern.replace("#", f"({NUMBER})").replace("@", f"({DATES})"), checked, self.left)

    def course(self):
        study, word = self.study, self.word
        row, count = study.table.loc[word], study.counts[word]
        quotes = re.findall(rf"({NUMBER})(?: per million)? in ({DATES})", self.text)
        if not quotes:
            return
        adjusted = "standardised for" in self.text
        assert adjusted == bool(study.settings["adjust"]), self.text
        rate = study.standardised if adjusted else study.rate
        rates = {dates: rate(word, dates) for _, dates in quotes}
        for verb, before, after in self.legs():
            assert (rates[after] > rates[before]) == (verb in ("rose", "jumped")), self.text
        for top in re.findall(
            r"highs? of (.*?)(?:, and a low of|; and ended)", re.sub(r" \(a jump.*?\)", "", self.text)
        ):
            lows = [rates[dates] for dates in re.findall(rf"a low of {NUMBER} in ({DATES})", self.text)]
            assert min(rates[dates] for dates in re.findall(rf"in ({DATES})", top)) > max(lows, default=0)
        if not adjusted:  # a group that never uses the word leaves its periods without a standardised rate
            assert study.within(quotes[0][1]).iloc[0], self.text
            *_, end = re.findall(rf"\d(?: per million)? in ({DATES})", self.text.split("It also reached")[0])
            assert study.within(end).iloc[-1], self.text
        assert self.text.count("[raw ") == adjusted * len(quotes), self.text
        self.strike(
            r"#(?: per million)? in @ \[raw #\]",
            lambda n, dates, raw: agrees(n, rates[dates]) and agrees(raw, study.rate(word, dates)),
        )
        self.strike("#(?: per million)? in @", lambda n, dates: agrees(n, rates[dates]))
        self.strike(
            r"only one document for (.*?)\.",
            lambda told: all(study.within(dates).sum() == 1 for dates in re.findall(DATES, told)),
        )
        self.strike(
            r"One document has #% of its uses in @",
            lambda n, dates: agrees(n, 100 * (uses := count[study.within(dates)]).max() / uses.sum()),
        )
        self.strike(r"The 95% interval for the [a-z ]+ is @", self.holds_the_date)
        self.strike(r"fitted: × (.*?) a (\w+), 95% interval (.*?) to (.*?);", self.is_the_slope)
        self.strike(
            r"One document, (\w+), has #%",
            lambda id, n: agrees(n, 100 * count[study.texts["id"] == id].sum() / count.sum()),
        )
        self.strike(r"\bp ([=<>]) #", lambda sign, n: is_evidence(sign, n, row.p))
        q = row.q if row.verdict in ("rise", "fall", "mix") else row.change_q
        self.strike(r"\bq ([=<>]) #", lambda sign, n: is_evidence(sign, n, q))
        self.strike("a 1.5-fold difference", self.is_steady)

    def legs(self):
        """Each verb of change, with the dates of the rates before and after it."""
        last, quote = None, rf"{NUMBER}(?: per million)? in ({DATES})(?: \[raw {NUMBER}\])?"
        for verb, start, end in re.findall(
            rf"(?:(rose|fell|jumped|dropped)(?: from {quote})? to )?{quote}", self.text
        ):
            if verb:
                yield verb, start or last, end
            last = end

    def holds_the_date(self, dates):
        times = self.study.texts["time"][self.study.within(dates)]
        return times.min() - 1e-6 <= self.study.table["shape_year"][self.word] <= times.max() + 1e-6

    def is_the_slope(self, factor, unit, low, high):
        years = {"century": 100, "decade": 10, "year": 1, "month": 1 / 12, "day": 1 / 365.25}[unit]
        factors = np.exp(
            years * self.study.table.loc[self.word, ["slope", "slope_low", "slope_high"]].astype(float)
        )
        extreme = {"over 1,000": lambda times: times > 1000, "under 0.001": lambda times: times < 0.001}
        return all(
            extreme[n](times) if n in extreme else agrees(n, times)
            for n, times in zip((factor, low, high), factors, strict=True)
        )

    def is_steady(self):
        texts = self.study.texts
        fifth = np.minimum(5 * (texts["time"] - texts["time"].min()) // np.ptp(texts["time"]), 4)
        rates = self.study.counts[self.word].groupby(fifth).sum() / texts["tokens"].groupby(fifth).sum()
        return bool(self.study.settings["adjust"]) or rates.max() < 1.5 * rates.min()

    def word_counts(self):
        study = self.study
        self.strike(
            "“([a-z ]+)” occurs # times? in # documents?",
            lambda word, n, k: (
                agrees(n, study.counts[word].sum()) and agrees(k, (study.counts[word] > 0).sum())
            ),
        )
        self.strike(
            "“([a-z ]+)” #%",
            lambda word, n: agrees(n, 100 * study.counts[word].sum() / study.counts["both"].sum()),
        )
        if "fitted slope" in self.text and self.word:
            q = study.results.differences.set_index("token")["q"][self.word]
            self.strike(r"\bq ([=<>]) #", lambda sign, n: is_evidence(sign, n, q))

    def vocabulary(self):
        study, table, texts = self.study, self.study.table, self.study.texts
        tested, results = table["change_p"].notna(), study.results

        def tallies(told, rows):
            return all(
                agrees(n, (rows["verdict"] == VERDICTS[verb]).sum())
                for n, verb in re.findall(rf"({NUMBER}) (\w+)", told)
            )

        def listed(n, told, total):
            more = re.findall(rf"({NUMBER}) more", told)
            return agrees(n, total) and told.count("“") + int(*more) == total

        def seen(word, end, dates):
            return study.within(dates)[study.counts[word] > 0].iloc[0 if end == "first" else -1]

        self.strike(
            r"Of # words? tested, (.*?) \(q < 0.05\)",
            lambda n, told: agrees(n, tested.sum()) and tallies(told, table),
        )
        self.strike(
            r"(left|right|fringe) \((.*?)\)",
            lambda value, told: tallies(told, results.by_group[results.by_group["group"] == value]),
        )
        self.strike(
            "For #, a 1.5-fold change is ruled out", lambda n: agrees(n, (table["verdict"] == "steady").sum())
        )
        self.strike(
            "For #, a change is neither", lambda n: agrees(n, (table["verdict"][tested] == "unclear").sum())
        )
        self.strike("a word among #", lambda n: agrees(n, tested.sum()))
        self.strike("# clusters? by author", lambda n: agrees(n, texts["author"].nunique()))
        self.strike("# stretches of time", lambda n: agrees(n, min(20, texts["ordinal"].nunique())))
        self.strike(r"“([a-z ]+)” \((first|last) seen in @\)", lambda *match: seen(*match))
        self.strike(
            r"^# written forms? (begin|stop)s?",
            lambda n, end: agrees(
                n, len(arrivals(results.table, results.design, results.counts)[end == "stop"])
            ),
        )
        self.strike(
            r"The mix of (\w+) shifts over time, and may account for a part or all of # trends?(.*?)\. ",
            lambda column, n, told: listed(n, told, (table["mix"] == column).sum()),
        )
        lopsided = study.counts.max() > study.counts.sum() / 2
        self.strike("^# words? comes? mostly", lambda n: agrees(n, lopsided.sum()))
        self.strike(
            r"“([a-z ]+)” \(#% from (\w+)\)",
            lambda word, n, id: agrees(
                n, 100 * study.counts[word][texts["id"] == id].sum() / study.counts[word].sum()
            ),
        )
        self.strike(
            r"for # (of the .*)\(q < 0.05\): (.*?)\.",
            lambda n, of, told: (
                listed(n, told, (results.differences["q"] < 0.05).sum())
                and f"the {len(results.differences)} word" in of
            ),
        )
        self.strike("of the # words? that could", lambda n: agrees(n, len(results.differences)))

    def corpus(self):
        study, texts = self.study, self.study.texts
        sizes = texts["tokens"].groupby(texts["ordinal"]).sum()
        thin = sizes[sizes < sizes.median() / 10].index

        def in_common(column, early, late, n, mover, before, after):
            parts = [texts[study.within(dates)].groupby(column)["tokens"].sum() for dates in (early, late)]
            shares = pd.concat([part / part.sum() for part in parts], axis=1).fillna(0)
            moves = (shares.iloc[:, 1] - shares.iloc[:, 0]).abs()
            assert moves[mover] == pytest.approx(moves.max())
            assert all(map(agrees, (before, after), 100 * shares.loc[mover]))
            return sum(map(sum, parts)) == sizes.sum() and agrees(n, 100 * shares.min(axis=1).sum())

        def are_thin(n, told):
            return agrees(n, len(thin)) and all(
                texts["ordinal"][study.within(d)].isin(thin).all() for d in re.findall(DATES, told)
            )

        def cover_the_corpus(n, told):
            eras = [study.within(dates) for dates in re.findall(DATES, told)]
            return agrees(n, len(eras)) and (sum(eras) == 1).all()

        self.strike(
            r"# tokens, in # periods? \(@\)",
            lambda n, k, dates: (
                agrees(n, sizes.sum()) and agrees(k, len(sizes)) and study.within(dates).all()
            ),
        )
        self.strike("# documents?", lambda n: agrees(n, len(texts)))
        self.strike("# periods? with no text", lambda n: agrees(n, np.ptp(sizes.index) + 1 - len(sizes)))
        self.strike(
            r"The mix of (\w+) shifts: @ and @ have #% of it in common, "
            r"and “(\w+)” moves most, from #% of the tokens to #%",
            in_common,
        )
        self.strike(r"^# periods? ha\w+ under a tenth of the usual text: (.*?)\. ", are_thin)
        self.strike("into # eras: (.*)", cover_the_corpus)


def is_evidence(sign, written, value):
    return {"<": value < float(written), ">": value > float(written), "=": agrees(written, value)}[sign]


def audit(study, title, text):
    finding = Audit(study, title, text)
    finding.word_counts()
    if finding.word:
        finding.course()
    finding.vocabulary()
    finding.corpus()
    assert not re.search(r"\d", finding.left), f"unaccounted for: {finding.left!r} in: {text}"


@pytest.mark.parametrize("seed", range(12))
def test_every_number_in_a_finding_is_true_of_the_counts(seed):
    study, width = draw(seed)
    for section in analyse(study, width):
        for finding in section.findings:
            audit(study, section.title, finding.text)
        if section.title in study.counts:
            is_steady = study.table["verdict"][section.title] == "steady"
            assert (section.findings[0].verdict == "no change") == is_steady


def test_a_trend_among_the_terms_alone_is_worded_as_conditional():
    study, width = draw(1)
    analyse(study, width)
    terms, scanned = ["decline common", "level common"], study.results.scanned["trends"].copy()
    scanned["p"] = scanned["mix_p"] = np.where(scanned["token"] == terms[0], 0.01, 0.6)
    results = replace(study.results, scanned={"trends": scanned}, terms=terms)
    table = results.table.set_index("token")
    assert table["term_q"].dropna().sort_index().tolist() == pytest.approx([0.02, 0.6])
    assert (
        table["q"][terms[0]] == pytest.approx(0.01 * scanned["p"].count()) and table["trend"][terms[0]] == ""
    )
    said = [
        f.text
        for section in term_sections(results, {}).values()
        for f in section.findings
        if "term_q" in f.text
    ]
    assert said == [
        "“decline common” fell on the whole (term_q = 0.02, among the 2 terms alone), but that holds only if the "
        "terms were chosen before the data were seen."
    ]
    table = results.table
    table.loc[table["token"].isin(terms), ["verdict", "documents"]] = "unclear", 2
    doubted = [
        section.title
        for section in term_sections(results, {}).values()
        if any("from chance" in finding.text for finding in section.findings)
    ]
    assert len(doubted) == 1 and terms[1] in doubted[0]


def test_the_audit_notices_any_changed_number():
    study, width = draw(1)
    texts = [
        (section.title, finding.text) for section in analyse(study, width) for finding in section.findings
    ]
    spoilt = [
        (title, f"{text[: match.start()]}{int(match[0]) + 3}{text[match.end() :]}")
        for title, text in texts
        for match in re.finditer(r"(?<![\d.,])\d+(?= per million| in | rose| fell| token|%)", text)
    ]
    assert len(spoilt) > 30
    for title, text in spoilt[::3]:
        with pytest.raises(AssertionError):
            audit(study, title, text)
