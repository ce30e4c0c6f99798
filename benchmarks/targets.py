"""wordtide beside its peers on the UN General Debate Corpus, in one run. Run it on an idle machine.

python benchmarks/targets.py UNGDC_FOLDER [--no-scale]
"""

import json
import os
import pickle
import shutil
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import numpy as np
import pandas as pd
import scale
import trend_fits
from measure import PYTHON, SNAKEMAKE, WORDTIDE, best, heading, once, row, timed
from playwright.sync_api import sync_playwright

import wordtide

PEERS = Path(__file__).resolve().parent / "peers"
RUN = [WORDTIDE, "run", "study.yaml"]
# Like wordtide's, it does not wait for the timer that Snakemake leaves running, so the baseline is no padding.
EMPTY = """import threading
rule all:
    input: []
onsuccess:
    [thread.cancel() for thread in threading.enumerate() if isinstance(thread, threading.Timer)]
"""
PHRASE, PATTERN = "civil rights", r"\bcivil\s+rights\b"


def configure(**settings):
    Path("study.yaml").write_text(json.dumps({"corpus": {"path": CORPUS}, **settings}))


def clear():
    shutil.rmtree("results", ignore_errors=True)


def verdict(work, ours, theirs, target=""):
    ratio = theirs / ours
    row(work, ours, theirs, ratio, target, target and ("met" if ratio >= target else "**missed**"))


def peer(name):
    return [PYTHON, PEERS / f"{name}.py", CORPUS, f"{name}.out"]


def disagreement(ours, theirs):
    """The share of tokens counted differently. The peers do not mend broken words, ligatures or soft hyphens."""
    both = ours.merge(theirs, "outer", ["token", "period"]).fillna({"count_x": 0, "count_y": 0})
    share = (both.count_x - both.count_y).abs().sum() / ours["count"].sum()
    assert share < 1e-3, f"the counts differ by {share:.2%}"
    return share


def counting_steps():
    """The seconds from the first job's first message to the last step's, and those of the whole command."""
    clear()
    os.sync()
    start, said = time.perf_counter(), {}
    with subprocess.Popen([*RUN, "counts"], stderr=subprocess.PIPE, text=True) as run:
        for line in run.stderr:
            said.setdefault(line.split()[0], time.perf_counter())
    return said["The"] - said["Reading"], time.perf_counter() - start


def counting(empty):
    names = ("polars", "duckdb")
    # By turns, so that a slow spell of the machine falls on all alike.
    rounds = [[*counting_steps(), *(once(peer(f"count_{n}"), ".").seconds for n in names)] for _ in range(5)]
    steps, whole, *theirs = np.median(rounds, axis=0)
    peers = dict(zip(names, theirs, strict=True))
    nltk = once(peer("count_nltk"), ".").seconds
    for name, seconds in peers.items():
        verdict(f"Files to counts, the counting steps, against {name}", steps, seconds, 2.5)
    verdict("The same, against NLTK", steps, nltk)
    verdict(
        "`wordtide run counts` beyond an empty Snakefile, against the better peer",
        whole - empty,
        min(peers.values()),
    )
    verdict("The whole of that command, against the better peer", whole, min(peers.values()))

    counts = wordtide.load("results").frequencies
    by_year = pickle.loads(Path("count_nltk.out").read_bytes())
    cells = [(token, year, count) for year, tokens in by_year.items() for token, count in tokens.items()]
    answers = [
        pd.DataFrame(cells, columns=["token", "period", "count"]),
        *(pd.read_parquet(f"count_{n}.out") for n in peers),
    ]
    NOTES.append(
        f"Counts differ from any peer's by at most {max(disagreement(counts, a) for a in answers):.3%} of tokens."
    )
    clear()
    sizes = {name: once(peer(f"count_{name}"), ".", memory=True).megabytes for name in peers}
    sizes["wordtide with Snakemake"] = once([*RUN, "counts"], ".", memory=True).megabytes
    sizes["an empty Snakefile"] = once([SNAKEMAKE, "-c", "all"], "empty", memory=True).megabytes
    NOTES.append(
        "Peak memory in counting: " + ", ".join(f"{name} {size:.0f} MB" for name, size in sizes.items()) + "."
    )
    return nltk


def whole_study(nltk):
    ours = best(RUN, ".", clear)
    verdict("Nothing to the report, against NLTK's counting alone", ours, nltk, 2)
    seconds = once(peer("plain_study"), ".").seconds
    plain = json.loads(Path("plain_study.out").read_text())
    verdict(
        "The same, against a plain script (its fits scaled up from 150 words)",
        ours,
        seconds - plain["sampled_seconds"] + plain["all_seconds"],
        20,
    )

    theirs = pd.DataFrame(plain["fits"]).T
    both = theirs.join(
        wordtide.load("results").trends.set_index("token").query("status == 'ok'"),
        suffixes=("", "_ours"),
        how="inner",
    )
    for column in ("ols_slope", "slope"):
        assert np.median(np.abs(both[column] / both[f"{column}_ours"] - 1)) < 1e-2, column
    assert np.median(np.abs(both.ols_perm_p - both.ols_perm_p_ours)) < 0.02
    verdict(
        "OLS, permutations and logistic fits of the vocabulary, against the library calls",
        *trend_fits.seconds("results"),
        100,
    )
    return ours


def reruns(first, empty):
    unchanged = best(RUN, ".")
    verdict("Nothing changed, against an empty Snakefile", unchanged, empty, round(1 / 1.5, 2))
    direct = [
        SNAKEMAKE,
        "-s",
        wordtide.snakefile(),
        "-c",
        "all",
        "--scheduler",
        "greedy",
        "--configfile",
        "study.yaml",
    ]
    verdict("The same through `snakemake`", best(direct, "."), empty, round(1 / 1.5, 2))
    terms = iter(["human rights", "climate change", "cold war"])
    changed = best(RUN, ".", lambda: configure(trends={"terms": [next(terms)]}))
    verdict(
        "A changed term, against the first run, both beyond an empty Snakefile",
        changed - empty,
        first - empty,
        2,
    )
    sets = iter([["shall", "will"], ["amongst", "among"], ["must", "have to"]])
    changed = best(
        RUN, ".", lambda: configure(trends={"terms": ["cold war"]}, variants={"v": {"forms": next(sets)}})
    )
    verdict("A changed variant set, likewise", changed - empty, first - empty, 2)


def searching():
    grep = best(["grep", "-rciP", PATTERN, CORPUS], ".", repeats=5)
    study = wordtide.load("study.yaml")
    verdict("A phrase in a loaded study, against `grep -rciP`", timed(lambda: study.search(PHRASE)), grep, 2)
    verdict(
        "The whole `wordtide search` command",
        best([WORDTIDE, "search", "study.yaml", PHRASE], "."),
        grep,
        0.25,
    )
    found = subprocess.run(
        ["grep", "-rzoihP", PATTERN, CORPUS], capture_output=True, check=True
    ).stdout.count(b"\0")
    assert abs(study.search(PHRASE).counts["count"].sum() - found) <= 0.01 * found


def report():
    path = Path("results/report.html").resolve()
    search = """(text) => new Promise((done) => {
        const box = document.getElementById("search"), start = performance.now();
        box.value = text;
        box.dispatchEvent(new Event("input"));
        requestAnimationFrame(() => setTimeout(() => done(performance.now() - start)));
    })"""
    with sync_playwright() as playwright:
        tab = playwright.chromium.launch(executable_path=shutil.which("chromium")).new_page()
        usable = timed(
            lambda: (tab.goto(path.as_uri()), tab.wait_for_selector("#explorer[aria-busy=false]")), 1
        )
        slowest = max(
            tab.evaluate(search, text) for text in ["e", "war", "*ing", "peace, development", "zzz"]
        )
    size = path.stat().st_size / 1e6
    NOTES.append(
        f"The report is {size:.1f} MB, usable in {usable:.2f} s; its slowest of five searches took {slowest:.0f} ms."
    )


CORPUS, NOTES = os.path.abspath(sys.argv[1]), []
with tempfile.TemporaryDirectory() as folder:
    os.chdir(folder)
    Path("empty").mkdir()
    Path("empty/Snakefile").write_text(EMPTY)
    configure()
    once(RUN, ".")  # fills the disk cache, and compiles the loops
    empty = best([SNAKEMAKE, "-c", "all"], "empty", repeats=5)
    heading("Work", "wordtide, s", "Peer, s", "Times as fast", "Target", "")
    reruns(whole_study(counting(empty)), empty)
    searching()
    report()
    print("", f"An empty Snakefile takes {empty:.2f} s.", *NOTES, sep="\n")
    if "--no-scale" not in sys.argv:
        scale.main(CORPUS)
