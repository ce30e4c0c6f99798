"""Every rate, share, count and date in the findings of events and comparisons, recomputed from the texts' counts."""

import re
from types import SimpleNamespace

import numpy as np
import pytest
from scipy import sparse

from benchmarks.calibration.scenarios import Corpus, dated
from wordtide.analyses.comparisons.gaps import borne_out, gap_course
from wordtide.analyses.comparisons.groups import Contrast
from wordtide.analyses.comparisons.sentences import gap_findings, rate_finding
from wordtide.analyses.events.sentences import is_size_vague
from wordtide.analyses.subjects import fitted_ratio

NUMBER, WORD = r"([\d,]+(?:\.\d+)?)", r"“([^”]+)”"
DATE = r"\d{4}(?:-\d\d){0,2}"
DATES = rf"({DATE}(?:(?:–| to ){DATE})?)"
BRIEF = rf"(?:brief|later|earlier): {NUMBER} per million in {DATES} and {NUMBER} per million in {DATES}"
OTHER = r"(“[^”]+”|the other groups|the rest)"


def drawn(debate, seed):
    """A study with one of many shapes of dates, bins, groups and courses."""
    random = np.random.default_rng(seed)
    span, writers = random.integers(10, 30), random.integers(20, 32)
    years, writer = np.repeat(1950 + np.arange(span), writers), np.tile(np.arange(writers), span)
    kept = random.random(len(years)) < np.linspace(0.6, 1, len(years))
    years, writer = years[kept], writer[kept]
    team = np.array(["red", "blue", "green"])[writer % (2 + seed % 2)]
    team = np.where((years < 1953) & (team == "red"), "blue", team)  # one group comes late
    months = [f"{year}-{random.integers(1, 13):02}" for year in years]
    dates = [years, months, [f"{month}-{random.integers(1, 29):02}" for month in months]][seed % 3]
    event = f"{1950 + random.integers(4, span - 2)}" + "-06" * (seed % 4 > 1)
    after, time, red = np.array(dates, str) >= event, (years - 1950) / span, team == "red"
    rates = {
        "jump": 1 + 6 * after,
        "drop": 7 - 6 * after,
        "novel": 4 * after,
        "peak": 1 + 8 * np.exp(-30 * (time - random.random()) ** 2),
        "banner": 1 + 4 * red,
        "thaw": 8 ** (red * (1 - time)),
        "rift": 8 ** (red * time),
        "shall": 6 - 4 * after,
        "will": 3,
    }
    config, truth = debate(dates, writer, team, rates, seed)
    config["trends"]["terms"] = ["peak", "thaw", "novel", "garden"]
    config["time"] = {"bin": [1, 1, 2][seed % 3]}
    config["variants"] = {"future": {"forms": ["shall", "will"]}}
    config["events"], config["comparisons"] = (
        {"e": event},
        {"c": {"by": "team", "groups": ["red"] * (seed == 5)}},
    )
    return config, truth, event


def within(truth, dates):
    """The documents of a range, both of whose ends the corpus must have."""
    ends = re.findall(DATE, dates)
    own = truth["date"].str[: len(ends[0])]
    assert {*ends} <= {*own}
    return truth[own.between(ends[0], ends[-1])]


def agrees(text, value):
    """To the digits that are written."""
    return float(text.replace(",", "")) == pytest.approx(
        value, abs=0.501 * 10.0 ** -len(text.partition(".")[2])
    )


def rate(rows, word):
    return 1e6 * rows[word].sum() / rows["tokens"].sum()


def check_event(text, truth, event):
    checked = 0
    for word, *figures in re.findall(
        rf"{WORD} was at {NUMBER} per million in {DATES} and {NUMBER} per million in {DATES}", text
    ):
        before, after = within(truth, figures[1]), within(truth, figures[3])
        assert before["date"].max() < event <= after["date"].min()
        assert (agrees(figures[0], rate(before, word)), agrees(figures[2], rate(after, word))) == (True, True)
        for way in re.findall(r"is (up|down)\b", text):
            assert (way == "up") == (rate(after, word) > rate(before, word)) or "do not move that way" in text
        if "does not occur before" in text:
            assert not truth[word][truth["date"] < event[:4]].any()
        checked += 2
    for figures in re.findall(BRIEF, text):
        word = re.search(WORD, text)[1]
        first, then = (rate(within(truth, dates), word) for dates in figures[1::2])
        assert (agrees(figures[0], first), agrees(figures[2], then)) == (True, True)
        assert word not in ("jump", "drop", "novel")
        checked += 2
    for form, *figures in re.findall(rf"{WORD} had {NUMBER}% in {DATES} and {NUMBER}% in {DATES}", text):
        for share, dates in (figures[:2], figures[2:]):
            rows = within(truth, dates)
            assert agrees(share, 100 * rows[form].sum() / (rows["shall"] + rows["will"]).sum())
            checked += 1
    for count, dates in re.findall(rf"{NUMBER} documents? of {DATES}", text):
        assert agrees(count, len(within(truth, dates)))
    for count in re.findall(rf"span {DATE}: {NUMBER} document", text):
        assert agrees(count, (truth["date"] == event[:4]).sum())
    return checked


def check_comparison(text, truth):
    def both(word, group, dates, ours, theirs):
        rows = within(truth, dates)
        inside = rows["team"] == group
        assert (agrees(ours, rate(rows[inside], word)), agrees(theirs, rate(rows[~inside], word))) == (
            True,
            True,
        )
        return rate(rows[inside], word) - rate(rows[~inside], word)

    overall = re.findall(
        rf"{WORD} was at {NUMBER} per million in {WORD} and {NUMBER} in {OTHER} over {DATES}", text
    )
    for word, ours, group, theirs, _, dates in overall:
        both(word, group, dates, ours, theirs)
    eras = re.findall(rf"(higher in |lower in )?{DATES} \({NUMBER} against {NUMBER} per million\)", text)
    for way, *figures in eras:
        difference = both(*re.findall(WORD, text)[:2], *figures)
        assert not way or (difference > 0) == way.startswith("higher")
    for dates in re.findall(rf"at [−\d.]+ in {DATES}", text):  # of the distance
        assert len(within(truth, dates))
    for group, count in re.findall(rf"{WORD} \({NUMBER} clusters?\)", text):
        assert int(count) <= truth["author"][truth["team"] == group].nunique()
    return len(overall) + len(eras)


def check_ratio(text):
    """A fitted ratio never seems to gainsay its verdict, or the figures beside it, without a word on why."""
    fitted = re.search(rf"×{NUMBER}(?: in the odds)? \(95% CI {NUMBER} to {NUMBER}", text)
    if not fitted:
        return
    fold, low, high = (float(figure.replace(",", "")) for figure in fitted.groups())
    assert low <= fold <= high
    if "neither shown" in text and 1 not in (low, high):
        assert ("q is stricter" in text) == (not low < 1 < high)
    if rates := re.search(rf"at {NUMBER} per million in \S+(?: to \S+)? and {NUMBER}", text):
        first, second = (float(figure.replace(",", "")) for figure in rates.groups())
        if first and second:
            odds = first / (1e6 - first) / (second / (1e6 - second))
            ratio = 1 / odds if "step" in text else first / second
            assert 0.94 * low < ratio < 1.06 * high or re.search(
                "need not match|pool all dates|do not move|came later", text
            )


@pytest.mark.parametrize(
    ("limits", "written"), [((1.04, 1.46), "1.04 to 1.46"), ((0.671, 2.34), "0.671 to 2.3")]
)
def test_no_limit_is_rounded_onto_the_ratio_that_it_rules_out(limits, written):
    assert fitted_ratio(1.2, *limits, "q = 1") == f"×1.2 (95% CI {written}; q = 1)"


@pytest.mark.parametrize(
    ("step", "q", "is_vague"),
    [
        ((5, 1.1, 24), 1e-5, True),
        ((0.2, 0.04, 0.9), 1e-5, True),
        ((5, 1.1, 24), 0.045, False),
        ((5, 2, 12), 1e-9, False),
    ],
)
def test_an_interval_that_barely_leaves_out_one_is_not_told_beside_a_tiny_q(step, q, is_vague):
    assert is_size_vague(*step, q) == is_vague


def test_a_dip_of_one_year_is_called_brief_and_a_lasting_step_is_not(debate, workspace, said):
    years, writer = np.repeat(np.arange(1950, 1980), 20), np.tile(np.arange(20), 30)
    rates = {"dip": 20 - 16 * (years == 1977) - 4 * (years > 1977), "drop": 9 - 4 * (years >= 1977)}
    rates["late"] = 1 + 5 * (years >= 1977) + 20 * (years > 1977)
    config, truth = debate(years, writer, "red", rates | {"rest": 27 - rates["late"]})
    config["trends"]["terms"] = list(rates)
    workspace.perform(config | {"events": {"e": 1977}}, "events")
    texts = [finding["text"] for finding in said("events/e")]
    dip, drop, late = (next(text for text in texts if f"Your term “{word}”" in text) for word in rates)
    assert check_event(dip, truth, "1977") == 4, dip
    assert "is down" in drop and "brief" not in drop and "later" not in drop
    assert "Most of the move came later" in late and check_event(late, truth, "1977") == 4, late


def test_a_fall_that_came_before_the_date_says_so_and_leads_no_list(debate, workspace, said):
    years, writer = np.repeat(np.arange(1950, 1980), 20), np.tile(np.arange(20), 30)
    rates = {"eve": 24 - 14 * (years >= 1969) - 9 * (years >= 1970), "drop": 9 - 5 * (years >= 1970)}
    config, truth = debate(years, writer, "red", rates | {f"other{end}": 40 for end in "abcdefgh"})
    workspace.perform(config | {"events": {"e": 1970}}, "events")
    summary, *rest = said("events/e")
    eve, drop = (
        next(each["text"] for each in rest if each["text"].startswith(f"“{word}”")) for word in rates
    )
    assert re.search(r"Much of the move came earlier: .* in 1967–1968 and .* in 1969\.", eve), eve
    assert check_event(eve, truth, "1970") == 4 and "earlier" not in drop
    for text in (summary["text"], summary["headline"]["text"]):
        assert "“eve”" not in text
    assert "down in “drop”" in summary["text"]


def test_a_mark_is_dated_by_its_gap_though_its_own_rate_holds(debate, workspace, said):
    years, writer = np.repeat(np.arange(1950, 1966), 20), np.tile(np.arange(20), 16)
    red = writer < 10
    config, truth = debate(
        years, writer, np.where(red, "red", "blue"), {"hope": 9 - 8 * ~red * (years < 1960)}
    )
    workspace.perform(config | {"comparisons": {"c": {"by": "team"}}}, "comparisons")
    hope = next(each["text"] for each in said("comparisons/c") if each["text"].startswith("“hope” was"))
    assert re.search(r"gap belongs mainly to 1950–1959 .* much less to 1960–1965", hope), hope
    assert check_comparison(hope, truth) == 3


def test_a_term_s_twin_without_accents_is_named_by_its_findings(debate, workspace, said):
    years, writer = np.repeat(np.arange(1950, 1960), 10), np.tile(np.arange(10), 10)
    config, truth = debate(years, writer, np.where(writer < 5, "red", "blue"), {"détente": 1, "detente": 4})
    config["trends"]["terms"] = ["détente", "garden"]
    config |= {"events": {"e": 1955}, "comparisons": {"c": {"by": "team"}}}
    workspace.perform(config, "events", "comparisons")
    for findings in (said("events/e"), said("comparisons/c")):
        [at] = (at for at, each in enumerate(findings) if "only in accents" in each["text"])
        assert findings[at]["text"].startswith(f"“detente” occurs {truth['detente'].sum()} times")
        assert "“détente”" in findings[at - 1]["text"] and not findings[at]["gravity"]


def red_and_blue(*years):
    """A contrast with a document of 1,000 tokens for each side in each year."""
    design = Corpus.of(dated(np.repeat(years, 2), 1000), np.ones((2 * len(years), 1))).design()
    return Contrast("red", "“blue”", np.tile([1, -1], len(years)), design)


@pytest.mark.parametrize(("middle", "is_told"), [((120, 10), True), ((90, 30), False), ((12, 0), False)])
def test_a_gap_that_widens_before_it_closes_says_so(middle, is_told):
    counts = sparse.csc_array(np.array([[72, 30, *middle, 50, 50]]).T)
    row = SimpleNamespace(token="thaw", gap="closes", gap_q=0.01)
    [finding] = gap_findings(row, red_and_blue(1950, 1960, 1970), counts, np.repeat([0, 1, 2], 2))
    assert finding.text.endswith("far wider, in 1960 (120,000 against 10,000 per million).") == is_told
    assert ("wider" in finding.text) == is_told


@pytest.mark.parametrize(("fold", "is_told"), [(1.4, True), (1.01, False), (0.8, False)])
def test_an_unshown_ratio_that_points_against_the_rates_says_why(fold, is_told):
    fit = dict(zip(["log_ratio", "low", "high"], np.log2([fold, 0.6, 2.6]), strict=True))
    row = SimpleNamespace(token="covid", per_million=34, other_per_million=37.8, p=0.3, q=0.6, **fit)
    assert ("point the other way" in rate_finding(row, red_and_blue(2020)).text) == is_told


def test_a_mark_that_went_early_says_so_and_a_lasting_one_does_not(debate, workspace, said):
    years, writer = np.repeat(np.arange(1950, 1966), 20), np.tile(np.arange(20), 16)
    red = writer < 10
    rates = {"slogan": 0.3 + 12 * red * (years < 1958), "banner": 1 + 5 * red}
    config, truth = debate(years, writer, np.where(red, "red", "blue"), rates)
    workspace.perform(config | {"comparisons": {"c": {"by": "team"}}}, "comparisons")
    texts = [finding["text"] for finding in said("comparisons/c")]
    slogan, banner = (next(text for text in texts if text.startswith(f"“{word}” was")) for word in rates)
    assert re.search(r"mainly to 1950–195[78] .* much less to 195[89]–1965", slogan), slogan
    assert check_comparison(slogan, truth) == 3
    assert "mainly" not in banner
    headline = said("comparisons/c")[0]["headline"]["text"]
    assert re.search(r"“slogan” \(mainly in 1950–195[78]\)", headline) and "“banner” (" not in headline
    assert "At the same dates" in banner


def test_a_gap_is_not_said_to_do_what_its_quoted_eras_do_not():
    contrast = red_and_blue(1950, 1960)
    counts, era = sparse.csc_array([[90], [10], [50], [50]]), np.repeat([0, 1], 2)
    gaps = borne_out(np.array(["closes", "opens"]), contrast, counts[:, [0, 0]], era)
    assert gaps.tolist() == ["closes", "changes"]
    closes, opens = (
        gap_findings(SimpleNamespace(token="thaw", gap=gap, gap_q=0.01), contrast, counts, era)
        for gap in gaps
    )
    assert "1950 (90,000 against 10,000 per million)" in closes[0].text and not opens


def test_groups_that_take_turns_are_not_said_to_share_dates(debate, workspace, said):
    years = np.arange(1900, 1996)
    red = years // 4 % 2 == 0
    config, _ = debate(years, years // 4, np.where(red, "red", "blue"), {"banner": 1 + 12 * red})
    workspace.perform(config | {"comparisons": {"c": {"by": "team"}}}, "comparisons")
    text = " ".join(finding["text"] for finding in said("comparisons/c"))
    assert "At the nearest dates, the fitted ratio" in text and "frequent at the nearest dates" in text
    assert "same dates" not in text


@pytest.mark.parametrize(
    ("start", "end", "course"), [(-0.01, 1, "opens"), (-0.5, 1, "reverses"), (1, -0.1, "closes")]
)
def test_a_gap_that_starts_or_ends_level_does_not_reverse(start, end, course):
    assert gap_course(start, end) == course


# In the last three, a lasting step starts with a small block whose rate is far off by chance.
@pytest.mark.parametrize("seed", [*range(6), 14, 19, 49])
def test_every_figure_is_that_of_the_counts(debate, workspace, said, seed):
    config, truth, event = drawn(debate, seed)
    study = workspace.perform(config, "events", "comparisons")
    events, comparisons = said("events/e"), said("comparisons/c")
    checked = [check_event(each["text"], truth, event) for each in events]
    checked += [check_comparison(each["text"], truth) for each in comparisons]
    assert checked == [
        len(re.findall(r"per million|%(?! CI)", each["text"])) for each in events + comparisons
    ]
    assert sum(checked) > 25
    assert not [each for each in events if re.search("“(jump|drop|novel|will)”.*came earlier", each["text"])]
    for each in events + comparisons:
        check_ratio(each["text"])
        assert "On a fitted line" not in each["text"] or "(0 against 0" not in each["text"]

    words = study.table("events/e/words")
    up, down = (((words["q"] < 0.05) & way).sum() for way in (words["fold"] > 1, words["fold"] < 1))
    assert re.search(
        rf"Of {len(words)} words tested, {up} stepped up at {event} and {down} down", events[0]["text"]
    )
    for text in (each["text"] for each in events + comparisons if "rules out" in each["text"]):
        low, high = map(float, re.search(rf"CI {NUMBER} to {NUMBER}", text).groups())
        assert 0.66 < low <= high <= 1.5
