"""Whole commands on inputs that have no target, to find where time goes unexpectedly.

python benchmarks/further.py [WORD ...]     (only the cases whose names have one of the words)
"""

import datetime
import json
import sys
import tempfile
from pathlib import Path

from measure import PYTHON, WORDTIDE, heading, once, row
from synthetic import SPEECHES, Writer

EXAMPLE = Path(__file__).resolve().parents[1] / "config" / "config.yaml"
RUN = [WORDTIDE, "run", "study.yaml"]


def daily_bins(folder):
    with (folder / "days.csv").open("w") as table:
        table.write("date,text\n")
        for number, (_, text) in enumerate(Writer().documents(14_600, 700)):
            table.write(f"{datetime.date(2000, 1, 1) + datetime.timedelta(number // 2)},{text}\n")
    return {"corpus": {"path": "days.csv"}, "time": {"bin": "day"}}


def million_documents(folder):
    Writer().table(folder / "posts.csv", 1_000_000, 25)
    return {"corpus": {"path": "posts.csv"}, "variants": {"v": {"forms": ["da", "de"]}}}


def tokens(**settings):
    return lambda _: {"corpus": {"path": str(SPEECHES)}, "tokens": settings}


CASES = {
    "daily bins: 7,300 days, 10 M tokens": daily_bins,
    "a million documents of 25 tokens, with a variant set": million_documents,
    **{
        f"the example's texts, tokenizer: {name}": tokens(tokenizer=name)
        for name in ("words", "wordpunct", "whitespace")
    },
    **{f"the example's texts, reduce: {name}": tokens(reduce=name) for name in ("stem", "lemma", "wordnet")},
}
COMMANDS = {
    "run": RUN,
    "run, with nothing changed": RUN,
    "init": [WORDTIDE, "init", SPEECHES],
    "search": [WORDTIDE, "search", "study.yaml", "have|has to"],
    "archive": [WORDTIDE, "archive", "study.yaml", "study.zip"],
    "reproduce": [WORDTIDE, "reproduce", "study.zip"],
    "Python: load the trends": [PYTHON, "-c", "import wordtide; wordtide.load('study.yaml').trends"],
    "Python: figures": [
        PYTHON,
        "-c",
        "import wordtide; wordtide.load('study.yaml').figures('variants/future')",
    ],
}


def wanted(name):
    return len(sys.argv) == 1 or any(word in name for word in sys.argv[1:])


heading("Case", "Seconds", "Peak MB")
for name, make in CASES.items():
    if wanted(name):
        with tempfile.TemporaryDirectory() as scratch:
            Path(scratch, "study.yaml").write_text(json.dumps(make(Path(scratch))))
            cost = once(RUN, scratch, memory=True)
            row(name, cost.seconds, f"{cost.megabytes:,.0f}")
if wanted("commands"):
    with tempfile.TemporaryDirectory() as scratch, tempfile.TemporaryDirectory() as blank:
        Path(scratch, "study.yaml").write_text(EXAMPLE.read_text())
        for name, command in COMMANDS.items():
            cost = once(command, blank if name == "init" else scratch, memory=True)
            row(f"the example: {name}", cost.seconds, f"{cost.megabytes:,.0f}")
