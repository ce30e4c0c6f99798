"""How soon the workbench opens, how fast it answers, and whether its memory grows.

python benchmarks/workbench.py STUDY.yaml [--queries 200] [--lasting 10000]

Run it in the folder that the study is run in. The study is brought up to date first, and its config is not changed.
Queries are drawn from the study's own vocabulary, so any corpus of running text will do.
"""

import argparse
import http.client
import json
import random
import signal
import subprocess
import time
from collections import defaultdict
from urllib.parse import urlsplit

import numpy as np
import psutil
from measure import WORDTIDE, heading, row

import wordtide

# Each kind's share of the queries, and its pattern: `a` and `b` are any words, and `often` and `then` common ones.
KINDS = {
    "a word": (30, "{a}"),
    "a phrase": (20, "{often} {a}"),
    "a phrase of three": (5, "{often} {then} {a}"),
    "a choice of words": (10, "{a}|{b}"),
    "a beginning": (8, "{a:.4}*"),
    "an ending": (5, "*{end}"),
    "any word between": (5, "{a} * {often}"),
    "a gap": (4, "{a} *{{0,3}} {often}"),
    "a negation": (3, "{a} !{often}"),
    "a lemma": (4, "{{{a}}}"),
    "two words near": (4, "{a} ~5 {b}"),
    "a regular expression": (2, "/{a:.3}.?[a-z]+/"),
}
COMMON = 30


class Workbench:
    def __init__(self, study):
        command = [WORDTIDE, "serve", study, "--no-browser"]
        self.process = subprocess.Popen(command, stdout=subprocess.PIPE, text=True)
        self.address = urlsplit(self.process.stdout.readline().strip())
        self.refused = 0

    def ask(self, name, **question):
        connection = http.client.HTTPConnection(self.address.netloc)
        connection.request("POST", f"{self.address.path}api/{name}", json.dumps(question))
        answer = json.load(connection.getresponse())
        connection.close()
        self.refused += "error" in answer
        return answer

    def timed(self, name, **question):
        start = time.perf_counter()
        self.ask(name, **question)
        return 1000 * (time.perf_counter() - start)

    def megabytes(self):
        """Resident, with the pages of the corpus that are mapped."""
        return psutil.Process(self.process.pid).memory_info().rss / 1e6

    def peak_megabytes(self):
        with open(f"/proc/{self.process.pid}/status") as status:
            return next(int(line.split()[1]) / 1000 for line in status if line.startswith("VmHWM"))

    def close(self):
        self.process.send_signal(signal.SIGINT)
        self.process.communicate()


def queries(vocabulary, draw):
    """Without end. A word's rank is even on a log scale, so that common and rare words are asked for alike."""
    frequent = vocabulary[vocabulary["token"].str.isalpha() & (vocabulary["count"] >= 20)]
    words = frequent.sort_values("count", ascending=False)["token"].tolist()
    while True:
        [kind] = draw.choices(list(KINDS), [share for share, _ in KINDS.values()])
        a, b = (words[int(len(words) ** draw.random()) - 1] for _ in "ab")
        often, then = draw.sample(words[:COMMON], 2)
        yield kind, KINDS[kind][1].format(a=a, b=b, often=often, then=then, end=a[-4:])


def reading(periods, columns, draw):
    """What a reader asks next: some dates or all, in some order, and now and then of one source."""
    first = draw.randrange(len(periods))
    last = min(first + draw.choice([0, 4, 20]), len(periods) - 1)
    choice = {"sort": draw.choice(["date", "date", "left", "right"]), "page": draw.choice([0, 0, 0, 1, 5])}
    if draw.random() < 0.7:
        choice |= {"first": periods[first], "last": periods[last]}
    if columns and draw.random() < 0.2:
        column = draw.choice(columns)
        choice["where"] = {column["name"]: [draw.choice(column["values"])]}
    return choice


def opening(study, query):
    """Seconds until the address is printed, a query can be typed, words are suggested, and a first curve is drawn."""
    start, bench = time.perf_counter(), Workbench(study)
    times = [time.perf_counter() - start]
    for step in (
        lambda: (bench.ask("status"), bench.ask("overview")),
        lambda: bench.ask("contents"),
        lambda: bench.ask("rates", text=query),
    ):
        step()
        times.append(time.perf_counter() - start)
    bench.close()
    return times


def summary(name, times):
    row(name, len(times), *(round(value) for value in np.percentile(times, [50, 95, 100])))


def main(study, count, lasting):
    vocabulary = wordtide.run(study).table("counts/vocabulary")
    draw = random.Random(0)
    asked = queries(vocabulary, draw)
    print(f"{vocabulary['count'].sum():,} tokens, {len(vocabulary):,} types")
    heading(
        "Seconds from the command until",
        "The address",
        "The page is usable",
        "Its suggestions",
        "A first curve",
    )
    phrase = next(query for kind, query in asked if kind == "a phrase")
    row("Median of three", *map(float, np.median([opening(study, phrase) for _ in range(3)], axis=0)))

    bench = Workbench(study)
    try:
        columns, periods = (
            bench.ask("contents")["corpus"]["columns"],
            bench.ask("rates", text=phrase)["periods"],
        )
        time.sleep(3)  # as long as it takes to type a query
        curves, pages, by_kind = [], [], defaultdict(list)
        for _, (kind, query) in zip(range(count), asked, strict=False):
            curves.append(bench.timed("rates", text=query))
            pages.append(bench.timed("lines", text=query, **reading(periods["label"], columns, draw)))
            by_kind[kind].append(curves[-1])
        heading("Milliseconds", "Queries", "Median", "95%", "Longest")
        summary("A curve with its verdict", curves)
        summary("A page of lines", pages)
        for kind in filter(by_kind.get, KINDS):
            summary(f"A curve of {kind}", by_kind[kind])
        print(f"\nPeak memory: {bench.peak_megabytes():,.0f} MB. Refused as too large: {bench.refused}.")

        words = (query for kind, query in asked if kind == "a word")
        pairs = [f"{next(words)}, {next(words)}" for _ in range(max(count // 20, 1))]
        heading("Milliseconds", "Queries", "Median", "95%", "Longest")
        summary(
            "Shares with their S-curve", [bench.timed("shares", text=pair, view="shares") for pair in pairs]
        )
        summary("Collocates", [bench.timed("collocates", text=next(words)) for _ in pairs])

        heading("After so many more queries", "Median MB since the last row", "Most MB")
        sizes = []
        for done, (_, query) in zip(range(1, lasting + 1), asked, strict=False):
            bench.ask("rates", text=query)
            bench.ask("lines", text=query, **reading(periods["label"], columns, draw))
            sizes.append(bench.megabytes())
            if not done % max(lasting // 10, 1):
                row(f"{done:,}", round(np.median(sizes)), round(max(sizes)))
                sizes.clear()
    finally:
        bench.close()


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("study")
    parser.add_argument("--queries", type=int, default=200, help="how many to time")
    parser.add_argument("--lasting", type=int, default=10_000, help="how many more to watch the memory over")
    options = parser.parse_args()
    main(options.study, options.queries, options.lasting)
