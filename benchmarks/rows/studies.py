"""From counts to findings and the report; running again; and searching."""

import csv
import json
import shutil
import subprocess

import numpy as np
import pandas as pd
from measure import SNAKEMAKE, WORDTIDE, timed
from synthetic import Writer

import wordtide
from rows.bench import Command, times_as_fast, times_as_much

PHRASE, PATTERN = "civil rights", r"\bcivil\s+rights\b"
TYPED = """(text) => new Promise((done) => {
    const box = document.getElementById("search"), start = performance.now();
    box.value = text;
    box.dispatchEvent(new Event("input"));
    requestAnimationFrame(() => setTimeout(() => done(performance.now() - start)));
})"""


def _speeches(bench, **more):
    fields = "{country}_{session}_{year}.txt"
    return {"corpus": {"path": bench.ungdc, "fields": fields, "cluster": "country", **more}}


def _again(command):
    return Command(command.words, command.folder)


def trends(bench):
    commands = (bench.study(_speeches(bench), "trends", of_release=old) for old in (False, True))
    yield times_as_much("UN speeches to `trends`, against 0.2.0, s", *bench.by_turns(*commands), 1)


def adjust(bench):
    commands = (bench.study(_speeches(bench, **more), "trends") for more in ({"adjust": "country"}, {}))
    yield times_as_much(
        "The same with `adjust: country`, against without, s", *bench.by_turns(*commands), 1.25
    )


def groups(bench):
    def write(path):
        authors = np.random.default_rng(0).permutation(rows) % count
        with path.open("w", newline="") as file:
            table = csv.writer(file)
            table.writerow(["author", "year", "text"])
            table.writerows(
                [f"a{a}", *row] for a, row in zip(authors, Writer().documents(rows, 100), strict=True)
            )

    rows, count = bench.scaled(40_000), bench.scaled(12_000)
    corpus = {"path": bench.made("groups.csv", write)}
    commands = (bench.study({"corpus": corpus | more}, "trends") for more in ({"adjust": "author"}, {}))
    work = f"{rows:,} rows to `trends`, adjusted for {count:,} groups, against without, s"
    yield times_as_much(work, *bench.by_turns(*commands, turns=2), 2)


def variant_sets(bench):
    count, folder = bench.scaled(200), bench.made("variants", lambda path: Writer().files(path, 500, 4000))
    words = Writer().words[50 : 50 + 2 * count].to_pylist()
    sets = {f"set {at}": {"forms": words[at::count]} for at in range(count)}
    study = {"corpus": {"path": folder}, "variants": sets}
    commands = bench.study(study), bench.study(study, of_release=True)
    yield times_as_fast(f"{count} variant sets, against 0.2.0, s", *bench.by_turns(*commands, turns=1), 4)


def ten_documents(bench):
    command = bench.study(
        {"corpus": {"path": bench.made("ten", lambda path: Writer().files(path, 10, 2000))}}
    )
    times = bench.by_turns(command, bench.empty_snakefile, turns=5)
    yield times_as_much("Ten documents to the report, against an empty Snakefile, s", *times, 2)


def discoveries(bench):
    """Watching memory costs both sides a little time, and spares a second run of each."""
    ours, theirs = (
        command.run(memory=True)
        for command in (bench.study(_speeches(bench)), bench.peer("ngrams_polars", bench.ungdc))
    )
    work = "UN speeches to the report, with discoveries, against Polars counting phrases, s"
    yield times_as_fast(work, ours.seconds, theirs.seconds, 2)
    yield times_as_much("The same, MB", ours.megabytes, theirs.megabytes, 0.25)


def plain_script(bench):
    import trend_fits

    command, script = (
        bench.study({"corpus": {"path": bench.ungdc}}, "trends"),
        bench.peer("plain_study", bench.ungdc),
    )
    [ours], seconds = bench.by_turns(command), script.run().seconds
    plain = json.loads(script.results.read_text())
    yield times_as_fast(
        "UN speeches to `trends`, against NLTK's counting alone, s", ours, plain["counted"], 2
    )
    whole = seconds - plain["sampled_seconds"] + plain["all_seconds"]
    yield times_as_fast(
        "The same, against a plain script (its fits scaled up from 150 words), s", ours, whole, 20
    )
    fitted = wordtide.load(command.results).trends.set_index("token").query("status == 'ok'")
    both = pd.DataFrame(plain["fits"]).T.join(fitted, rsuffix="_ours", how="inner")
    for column in ("ols_slope", "slope"):
        assert np.median(np.abs(both[column] / both[f"{column}_ours"] - 1)) < 2e-2, column
    assert np.median(np.abs(both.ols_perm_p - both.ols_perm_p_ours)) < 0.02
    work = "OLS, permutations and logistic fits of the vocabulary, against the library calls, s"
    yield times_as_fast(work, *trend_fits.seconds(command.results), 100)


def reruns(bench):
    study = {"corpus": {"path": bench.ungdc}}
    command = bench.study(study)
    first, again = command.run().seconds, _again(command)
    flags = ["-s", wordtide.snakefile(), "-c", "all", "--scheduler", "greedy", "--configfile", "study.yaml"]
    empty, *times = bench.by_turns(bench.empty_snakefile, again, again._replace(words=[SNAKEMAKE, *flags]))
    yield times_as_much("Nothing changed, against an empty Snakefile, s", times[0], empty, 1.5)
    yield times_as_much("The same through `snakemake`, s", times[1], empty, 1.5)
    changes = {
        "term": [{"trends": {"terms": [term]}} for term in ("human rights", "climate change", "cold war")],
        "variant set": [
            {"trends": {"terms": ["cold war"]}, "variants": {"v": {"forms": forms}}}
            for forms in (["shall", "will"], ["amongst", "among"], ["must", "have to"])
        ],
    }
    for name, settings in changes.items():
        times = []
        for setting in settings:
            command.configure(study | setting)
            times.append(again.run().seconds)
        work = f"A changed {name}, against the first run, both beyond an empty Snakefile, s"
        yield times_as_fast(work, np.median(times) - empty, first - empty, 2)


def searching(bench):
    command = bench.study({"corpus": {"path": bench.ungdc}}, "counts")
    command.run()
    searches = [WORDTIDE, "search", "study.yaml", PHRASE], ["grep", "-rciP", PATTERN, bench.ungdc]
    whole, grep = bench.by_turns(*(Command(words, command.folder) for words in searches), turns=5)
    study = wordtide.load(command.results)
    found = subprocess.check_output(["grep", "-rzoihP", PATTERN, bench.ungdc]).count(b"\0")
    assert abs(study.search(PHRASE).counts["count"].sum() - found) <= 0.01 * found
    loaded = timed(lambda: study.search(PHRASE))
    yield times_as_fast("A phrase in a loaded study, against `grep -rciP`, s", loaded, grep, 2)
    yield times_as_much("The whole `wordtide search` command, s", whole, grep, 4)


def report(bench):
    """It has no peer, and so gives a note and no row."""
    from playwright.sync_api import sync_playwright

    command = bench.study({"corpus": {"path": bench.ungdc}})
    command.run()
    path = command.results / "report.html"
    with sync_playwright() as playwright:
        tab = playwright.chromium.launch(executable_path=shutil.which("chromium")).new_page()
        ready = "#explorer[aria-busy=false]"
        usable = timed(lambda: (tab.goto(path.as_uri()), tab.wait_for_selector(ready, state="attached")), 1)
        slowest = max(tab.evaluate(TYPED, text) for text in ["e", "war", "*ing", "peace, development", "zzz"])
    bench.notes.append(
        f"The report on the UN speeches is {path.stat().st_size / 1e6:.1f} MB, and usable in {usable:.2f} s. "
        f"The slowest of five searches took {slowest:.0f} ms."
    )
    return []


ROWS = {
    row.__name__: row
    for row in (
        *(trends, adjust, groups, variant_sets, ten_documents),
        *(discoveries, plain_script, reruns, searching, report),
    )
}
