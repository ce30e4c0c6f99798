"""Replacements and changes of use, on a made-up language in which the changes are known."""

import json
import random
import re
from collections import Counter
from itertools import product

import numpy as np
import pytest
import yaml
from scipy.special import expit

from benchmarks.calibration import discoveries as calibration
from tests.conftest import Workspace
from wordtide.analyses.discoveries.contexts.kernels import SLACK
from wordtide.analyses.discoveries.contexts.profiles import Profiles
from wordtide.analyses.discoveries.contexts.sample import Sample
from wordtide.analyses.discoveries.replacements.chance import Bands, reaching
from wordtide.analyses.discoveries.replacements.curves import fit_s_curves, s_curve
from wordtide.analyses.discoveries.replacements.handover import EraCounts
from wordtide.analyses.discoveries.replacements.likeness import likeness
from wordtide.analyses.discoveries.replacements.links import Links
from wordtide.analyses.discoveries.replacements.pairing import ranked_pairs
from wordtide.analyses.discoveries.replacements.support import Support
from wordtide.analyses.spellings import Edit, alike_pairs, kind_of, rules
from wordtide.corpus.counts.cells import Cells

YEARS = range(1900, 1948)
# old form: (new form, the year by which it has half the uses)
CHANGES = {
    "mirk": ("gloam", 1920),
    "colour": ("color", 1925),
    "flavour": ("flavor", 1925),
    "sun-dial": ("sundial", 1915),
    "moon beam": ("moonbeam", 1930),
    "upward": ("downward", 1922),  # opposites, which also stand side by side
    "lamp": ("lamps", 1922),  # an inflection, like those of PLURALS
}
PLURALS = ["cart", "door", "field", "horse", "king", "mill", "road", "ship", "tree"]
CORPUS = {"path": "texts", "fields": "{author}_{number}_{year}.txt", "cluster": "author"}


def language():
    """Texts by file name. Each head word has collocates of its own; those of "web" change in 1924."""
    draw = random.Random(0)
    made_up = ["".join(letters) for letters in product("bdgkmprtz", "aeiou", "lnv", "aeiou", "fhjx")]
    draw.shuffle(made_up)
    company, others = made_up[:150], made_up[150:210]
    heads = [*CHANGES, *PLURALS, *others, "web", "sun", "dial", "moon", "beam"]
    frames = {head: [draw.sample(company, 4) for _ in range(4)] for head in [*heads, "late web"]}
    texts = {}
    for year, number in product(YEARS, range(3)):
        sentences = []
        for head in draw.choices(heads, [3 if head in CHANGES else 1 for head in heads], k=130):
            around = [
                draw.choice(slot) for slot in frames["late web" if head == "web" and year >= 1924 else head]
            ]
            if head == "upward" and draw.random() < 0.3:
                head = draw.choice(["upward or downward", "downward or upward"])
            elif head in CHANGES and draw.random() < expit((year - CHANGES[head][1]) / 3):
                head = CHANGES[head][0]
            elif head in PLURALS:
                head += draw.choice(["", "s"])
            sentences.append(" ".join([*around[:2], head, *around[2:]]) + ".")
        texts[f"texts/a{draw.randrange(40)}_{number}_{year}.txt"] = " ".join(sentences)
    return texts


TEXTS = language()


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    return tmp_path_factory.mktemp("contexts")


@pytest.fixture(scope="module")
def study(folder):
    with pytest.MonkeyPatch.context() as patch:
        patch.chdir(folder)
        (workspace := Workspace(folder)).write(TEXTS)
        trends = {"terms": ["color"], "permutations": 9}
        yield workspace.perform(
            {"corpus": CORPUS, "trends": trends, "output": str(folder / "results")}, "report"
        )


def findings(study, title):
    table = study.table("findings")
    return table.loc[table["name"] == title, "text"].tolist()


def uses(form, dates):
    first, last = (int(dates.split("–")[end]) for end in (0, -1))
    within = (text for name, text in TEXTS.items() if first <= int(name[-8:-4]) <= last)
    return sum(len(re.findall(rf"\b{form}\b", text)) for text in within)


def test_rivals_are_found_and_opposites_and_inflections_are_not(study):
    pairs = study.replacements.set_index("old")
    assert list(pairs.reset_index())[:6] == ["old", "new", "kind", "score", "midpoint", "q"]
    assert set(pairs.index[:5]) == {"mirk", "colour", "flavour", "sun-dial", "moon beam"}
    assert not {"upward", "lamp"} & set(pairs.index)
    for old, row in pairs[:5].iterrows():
        assert row["new"] == CHANGES[old][0] and row["midpoint"] == pytest.approx(CHANGES[old][1], abs=2)
        assert row["kind"] == ("word" if old == "mirk" else "spelling")
    by_rule = study.table("discoveries/spelling_rules").set_index("rule")["pairs"].to_dict()
    assert by_rule == {"-our > -or": 2, "hyphen > one word": 1, "two words > one word": 1}


def test_every_share_in_a_finding_is_the_observed_one(study):
    told = [text for text in findings(study, "Replacements") if "Of the uses of both" in text]
    assert len(told) >= 4
    for text in told:
        old, new = re.findall("“(.+?)”", text)[:2]
        quoted = re.findall(r"([\d.]+)% of ([\d,]+) in (\d+(?:–\d+)?)", text)
        assert len(quoted) == 2 and int(re.search(r"near (\d+)", text)[1]) in YEARS
        for share, total, dates in quoted:
            assert int(total.replace(",", "")) == uses(old, dates) + uses(new, dates)
            assert float(share) == pytest.approx(
                100 * uses(new, dates) / (uses(old, dates) + uses(new, dates)), abs=0.5
            )


def test_a_pair_of_which_a_third_spelling_is_usual_is_not_told(workspace, undrawn):
    draw = random.Random(0)
    workspace.write(
        {
            name: " ".join([text, *(f"{word} moon-beam." for word in draw.choices(text.split(), k=12))])
            for name, text in TEXTS.items()
        }
    )
    study = workspace.perform({"corpus": CORPUS, "trends": {"permutations": 9}}, "report")
    pair = study.replacements.set_index(["old", "new"]).loc["moon beam", "moonbeam"]
    assert pair["usual"] == "moon-beam" and pair["q"] < 0.05
    assert not any("moon beam" in text for text in findings(study, "Replacements"))
    assert "two words > one word" not in set(study.table("discoveries/spelling_rules")["rule"])
    remarks = study.table("discoveries/spelling_trends").set_index("token")["remark"]
    assert remarks["moonbeam"] == "This is in part its spelling: it is mostly written “moon-beam”."


def test_a_trend_that_is_only_spelling_says_so(study):
    text = findings(study, "color")[0]
    assert "rose" in text and re.search("only its spelling: of the uses of “colour”", text)
    for share, dates in re.findall(r"([\d.]+)% in (\d+(?:–\d+)?)", text):
        assert float(share) == pytest.approx(100 * uses("colour", dates) / uses("colou?r", dates), abs=0.5)
    remarks = study.table("discoveries/spelling_trends").set_index("token")["remark"]
    assert "of its uses are in “sun-dial”" in remarks["dial"] and "gloam" not in remarks


def test_a_change_of_ending_is_remarked_where_the_contexts_agree(workspace, undrawn):
    # "mirks" takes over from an unrelated word, whose contexts are not those of "mirk".
    workspace.write({name: text.replace("downward", "mirks") for name, text in TEXTS.items()})
    study = workspace.perform({"corpus": CORPUS, "trends": {"permutations": 9}}, "report")
    remarks = study.table("discoveries/spelling_trends").set_index("token")["remark"]
    assert remarks["lamps"].startswith("This may be a change of ending: “lamp” went from")
    rates = re.findall(r"([\d,.]+)(?: per million)? in (\d+–\d+)", remarks["lamps"])
    assert len(rates) == 2
    for rate, dates in rates:
        expected = 1e6 * uses("lamp", dates) / uses(r"\w+", dates)
        assert float(rate.replace(",", "")) == pytest.approx(expected, rel=0.01)
    assert not {"mirk", "mirks", "carts"} & set(remarks.index)


def test_a_change_of_use_is_found_with_its_collocates(study):
    table = study.usage
    first = table.iloc[0]
    assert (
        first["token"] == "web"
        and first["q"] < 0.05
        and first["early_neighbours"] != first["late_neighbours"]
    )
    near = {half: Counter() for half in ("gained", "lost")}
    for name, text in TEXTS.items():
        for around in re.findall(r"(\w+) (\w+) web (\w+) (\w+)", text):
            near["gained" if int(name[-8:-4]) >= 1924 else "lost"].update(around)
    for half, other in (("gained", "lost"), ("lost", "gained")):
        assert all(near[half][word] > 2 * near[other][word] for word in first[half].split(", "))
    assert "dial" not in set(table["token"])  # it lost only the "sun-" of an old spelling


def test_the_report_has_examples_of_both_forms(study, folder):
    page = (folder / "results/report.html").read_text()
    examples = page.partition('data-word="sun-dial &gt; sundial"')[2].partition("</details>")[0]
    assert set(re.findall('class="match"><bdi>(.*?)<', examples)) == {"sun-dial", "sundial"}
    assert list(study.figures("replacements")) == ["replacements"]


def test_chance_gives_few_alarms(study, folder):
    finished = calibration.Study(folder / "results")
    assert calibration.swapped(finished, runs=30)["runs with any q < 0.05"] <= 0.1
    assert calibration.shuffled_replacements(finished, runs=4)["runs with any q < 0.05"] == 0
    assert calibration.shuffled_usage(finished, runs=20)["runs with any q < 0.05"] <= 0.1


@pytest.mark.parametrize("reduce", ["none", "stem"])
def test_the_lines_of_config_find_the_same_uses(workspace, reduce):
    workspace.write(TEXTS)
    config = {"corpus": CORPUS, "tokens": {"reduce": reduce}, "trends": {"permutations": 9}}
    pairs = workspace.perform(config, "replacements").table("discoveries/replacements")[:5]
    sets = yaml.safe_load((workspace.results / "discoveries/replacements.yaml").read_text())["variants"]
    assert all(yaml.safe_load(line).items() <= sets.items() for line in pairs["config"])
    scanned = (workspace.results / "counts/replacements.json").stat().st_mtime_ns
    config["trends"]["terms"] = ["web"]
    lines = [f"{key}: {json.dumps(value)}" for key, value in config.items()]
    study = workspace.perform(
        "\n  ".join(["\n".join([*lines, "variants:"]), *pairs["config"]]), "hits", "contexts"
    )
    assert (
        workspace.results / "counts/replacements.json"
    ).stat().st_mtime_ns == scanned  # whatever the terms
    for row in pairs.itertuples():
        name = next(name for name in study.tables if name.endswith("/hits") and row.old.split()[0] in name)
        assert Counter(study.table(name)["form"]) == {row.old: row.old_count, row.new: row.new_count}


def test_too_little_text_is_said_and_the_tables_keep_their_headers(workspace, drifting_texts):
    workspace.write(dict(list(drifting_texts.items())[:10]))
    study = workspace.perform({"corpus": {"path": "texts"}}, "replacements", "usage")
    assert study.table("discoveries/usage").empty and study.table("discoveries/replacements").empty
    assert (workspace.results / "discoveries/usage.csv").read_text("utf-8-sig").count("gained") == 1
    assert "20,000 counted tokens" in (workspace.results / "counts/usage.json").read_text()


def table_of(pairs, counts, verdicts=("fall", "rise"), closeness=0.3):
    """The pairs as they are listed, by old form. `counts` has both forms' by era, for each pair or for all."""
    names = list(dict.fromkeys(form for pair in pairs for form in pair))
    old, new = np.array([[names.index(form) for form in pair] for pair in pairs]).T
    by_era, by_form = np.zeros((len(names), 4)), np.full(len(names), "", object)
    by_era[old], by_era[new] = np.broadcast_to(counts, (len(pairs), 2, 4)).swapaxes(0, 1)
    by_form[old], by_form[new] = verdicts
    are_words = np.ones(len(names), bool)
    support = Support(names, EraCounts(by_era, np.full(4, 1e5)), by_form, are_words, ~are_words)
    values = np.tile(np.broadcast_to(closeness, len(pairs)), 2)
    links = Links(np.append(old, new), np.append(new, old), values, values, lambda rows: np.ones(len(rows)))
    table = ranked_pairs(links, support, names)
    return table.assign(new=[names[form] for form in table["new"]]).set_axis(
        [names[form] for form in table["old"]]
    )


def ranked(*arguments, **options):
    return table_of(*arguments, **options).index.tolist()


WHOLLY, PARTLY = ([900, 800, 100, 0], [0, 100, 800, 900]), ([750, 650, 250, 150], [150, 250, 650, 750])


def test_a_form_can_be_replaced_while_it_rises_with_its_topic():
    pairs, old = [("mirk", "gloam")], [200, 220, 240, 260]
    assert ranked(pairs, (old, [0, 100, 500, 900]), ["rise", "rise"]) == ["mirk"]
    assert ranked(pairs, (old, [0, 20, 100, 150]), ["rise", "rise"]) == []  # it only gained a neighbour


def test_with_no_verdict_only_a_plain_takeover_is_listed_and_it_is_not_tested():
    pairs = [("mirk", "gloam")]
    assert table_of(pairs, WHOLLY, ["unclear", "unclear"])["q"].tolist() == [1]
    assert ranked(pairs, ([700, 600, 300, 200], [200, 300, 600, 700]), ["unclear", "unclear"]) == []
    assert ranked(pairs, WHOLLY, ["mix", "mix"]) == []


def test_a_whole_replacement_outranks_a_drift_between_closer_words():
    pairs = [("glad", "pleased"), ("mirk", "gloam"), ("fen", "tarn")]
    assert ranked(pairs, [PARTLY, WHOLLY, WHOLLY], closeness=[0.5, 0.15, -0.1]) == ["mirk", "glad"]


def test_neither_a_reform_nor_a_pair_s_inflections_crowd_out_other_news():
    pairs = [("colour", "color"), ("favour", "favor"), ("shew", "show")]
    assert ranked(pairs, WHOLLY) == ["colour", "shew", "favour"]
    pairs = [("frontiers", "borders"), ("frontier", "border"), ("glad", "pleased")]
    assert ranked(pairs, [np.divide(WHOLLY, 2), WHOLLY, PARTLY]) == ["frontier", "glad", "frontiers"]


def test_a_rare_hyphen_is_listed_on_fainter_contexts_than_a_rare_word():
    counts = [6, 24, 19, 2], [1, 6, 34, 126]
    assert ranked([("to-day", "today"), ("mirk", "gloam")], counts, closeness=-0.02) == ["to-day"]


def sample_of(draw, companies, uses):
    """Each form has so many uses, with neighbours drawn from its own list."""
    windows = np.vstack([draw.choice(company, (uses, 6)) for company in companies]).astype(np.uint16)
    rows = np.arange(len(windows))
    return Sample(windows, rows % uses, rows, np.arange(len(companies) + 1) * uses)


@pytest.mark.parametrize("uses", [100, 800])
def test_likeness_is_the_share_of_company_in_common_however_many_the_uses(uses):
    companies = [range(20), range(20), range(10, 30), *[range(20, 40)] * 37]
    sample, era = sample_of(np.random.default_rng(0), companies, uses), np.arange(uses) * 4 // uses
    alike, partly, apart = likeness(sample, era, np.zeros(3, int), np.arange(1, 4))
    assert alike == pytest.approx(1, abs=0.1) and 0.25 < partly < 0.6 and apart == 0


@pytest.mark.parametrize("threads", [1, 3])
def test_the_nearest_profiles_are_those_of_the_largest_cosines(threads):
    draw = np.random.default_rng(0)
    sample = sample_of(draw, [draw.choice(60, 20) for _ in range(60)], 30)
    counts = np.array(
        [[np.bincount(row, minlength=60) for row in own.T[1:5]] for own in np.split(sample.windows, 60)]
    )
    vectors = np.log((counts + 1) / (counts.mean(axis=0) + 1)).clip(0).reshape(60, -1)
    vectors /= np.sqrt((vectors**2).sum(axis=1, keepdims=True) + SLACK)
    wanted = vectors @ vectors.T * (1 - np.eye(60))
    profiles = Profiles(sample, np.zeros(30, int), threads)
    neighbours, cosines = profiles.all_nearest(5)
    assert cosines == pytest.approx(-np.sort(-wanted)[:, :5], abs=1e-5)
    assert np.take_along_axis(wanted, neighbours, 1) == pytest.approx(cosines, abs=1e-5)
    assert (profiles.nearest(np.array([7, 3]), 5) == neighbours[[7, 3]]).all()


def test_counts_gathered_by_shard_are_those_of_the_whole():
    draw, cells, wanted = np.random.default_rng(0), Cells((30, 6)), np.zeros((30, 6), int)
    for documents in np.split(draw.permutation(30), [2, 2, 20]):
        uses = (
            draw.choice(documents, 900 if len(documents) else 0),
            draw.geometric(0.7, 900 if len(documents) else 0) % 6,
        )
        cells.add(*uses)
        np.add.at(wanted, uses, 1)
    is_kept = np.arange(6) != 2
    assert (cells.totals == wanted.sum(axis=0)).all() and wanted.max() > 255
    assert (cells.matrix(is_kept).toarray() == wanted[:, is_kept]).all()


def test_every_slight_edit_is_among_the_alike_pairs():
    draw = random.Random(0)
    names = sorted({"".join(draw.choices("ab-", k=draw.randint(3, 8))) for _ in range(250)})
    slight = {(a, b) for a, b in product(names, names) if a != b and Edit.of(a, b).is_slight}
    found = {(names[a], names[b]) for a, b in zip(*alike_pairs(names, np.arange(len(names))), strict=True)}
    assert len(slight) > 100 and {pair for pair in slight - found if min(map(len, pair)) > 3} == set()


def test_rules_are_named_by_their_letters():
    pairs = [("favour", "favor"), ("favoured", "favored"), ("realise", "realize"), ("to-day", "today")]
    assert rules(pairs) == ["-our > -or", "-our > -or", "-s- > -z-", "hyphen > one word"]


def test_forms_a_letter_apart_that_both_stay_common_are_two_words():
    assert kind_of("these", "those", True, 0.38, 0.68) == "word"
    assert kind_of("extend", "expand", False, 0.1, 0.9) == "word"
    assert kind_of("moslem", "muslim", False, 0.1, 0.9) == "spelling"
    assert (
        kind_of("shew", "show", True, 0.1, 0.9) == kind_of("sea-bed", "seabed", True, 0.3, 0.6) == "spelling"
    )


def test_another_ideograph_is_no_spelling():
    assert Edit.of("realise", "realize").is_slight and not Edit.of("农民收入", "居民收入").is_slight


def test_the_convolution_counts_what_dealing_would():
    random_ = np.random.default_rng(0)
    support, closeness = (random_.integers(-40, 40, 50) / 200 for _ in range(2))
    bands, forms = Bands(np.full(2, 20.0)), np.zeros(50, int)
    scores = np.array([0.3, 0.1, -0.1]) + 1e-9
    histograms = [bands.histograms(forms, forms, values) for values in (support, closeness)]
    dealt = [(support[:, None] + closeness >= score - 2e-9).sum() / 50 for score in scores]
    assert reaching(*histograms, histograms[1].sum(axis=1), scores) == pytest.approx(dealt)


def test_an_s_curve_is_recovered():
    years = np.arange(1900.0, 2000)
    new = 100 * s_curve(years, 0.1, 0.7, 1961, 5)[None]
    fit = fit_s_curves(years, 100 - new, new)
    assert [fit[name][0] for name in ("low", "high")] == pytest.approx([0.1, 0.7], abs=0.02)
    assert fit["midpoint"][0] == pytest.approx(1961, abs=1)
