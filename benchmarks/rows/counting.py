"""From files to counts, beside Polars and DuckDB."""

import json
from functools import partial

import pandas as pd
import psutil
import pyarrow as pa
import pyarrow.csv
import pyarrow.parquet
from synthetic import Writer, copies

import wordtide
from rows.bench import times_as_fast, times_as_much
from wordtide.pipeline.plan import Plan

NAMES = {"count_polars": "Polars", "count_duckdb": "DuckDB"}


def posts(bench, suffix):
    def write(path):
        tables = Writer().posts(bench.scaled(2_000_000))
        if suffix == "jsonl":
            with path.open("w") as file:
                for table in tables:
                    file.writelines(json.dumps(row, ensure_ascii=False) + "\n" for row in table.to_pylist())
        elif suffix == "csv":
            pyarrow.csv.write_csv(pa.concat_tables(tables), path)
        else:
            pyarrow.parquet.write_table(pa.concat_tables(tables), path)

    path, work = bench.made(f"posts.{suffix}", write), f"{bench.scaled(2_000_000):,} posts in .{suffix}"
    yield from _against_peers(bench, work, path, 2, turns=2, within=1e-6, memory=True)


def ungdc(bench):
    yield from _against_peers(bench, "UN speeches", bench.ungdc, 2, turns=3, within=0.005)


def ungdc_tenfold(bench):
    times = bench.scaled(10)
    folder = bench.made("ungdc_tenfold", partial(copies, bench.ungdc, times=times))
    yield from _against_peers(bench, f"UN speeches × {times}", folder, 3, turns=1, within=0.005)


def ungdc_release(bench):
    study = {"corpus": {"path": bench.ungdc}}
    commands = bench.study(study, "counts"), bench.study(study, "counts", of_release=True)
    yield times_as_much("UN speeches to counts, against 0.2.0, s", *bench.by_turns(*commands, turns=5), 1.1)


def _against_peers(bench, work, corpus, target, turns, within, memory=False):
    """The peers' answers must differ from wordtide's by less than the share `within` of all tokens."""
    commands = [bench.study({"corpus": {"path": corpus}}, "counts")]
    commands += [bench.peer(name, corpus) for name in NAMES]
    ours, *theirs = bench.by_turns(*commands, turns=turns)
    name, better = list(NAMES.values())[theirs.index(min(theirs))], commands[1 + theirs.index(min(theirs))]
    counts = wordtide.load(commands[0].results).frequencies
    share = max(_disagreement(counts, pd.read_parquet(peer.results)) for peer in commands[1:])
    assert share < within, f"{work}: the counts differ by {share:.4%}"
    times = " and ".join(
        f"{peer} {seconds:.3g} s" for peer, seconds in zip(NAMES.values(), theirs, strict=True)
    )
    bench.notes.append(f"{work}: {times}. Their counts differ from wordtide's by {share:.3%} of tokens.")
    yield times_as_fast(f"{work} to counts, against {name}, s", ours, min(theirs), target)
    if memory:
        sizes = (command.run(memory=True).megabytes for command in (commands[0], better))
        yield times_as_much("The same, MB", *sizes, 1)


def _disagreement(ours, theirs):
    both = ours.merge(theirs, "outer", ["token", "period"]).fillna({"count_x": 0, "count_y": 0})
    return (both.count_x - both.count_y).abs().sum() / ours["count"].sum()


def large_document(bench):
    def write(path):
        with path.open("w") as file:
            file.writelines(text + "\n" for _, text in Writer().documents(lines, 1000))

    lines = bench.scaled(116_500)
    path = bench.made("1900.txt", write)
    for target in ("counts", "report"):
        command = bench.study({"corpus": {"path": path}}, target)
        cost = command.run(memory=True)
        assert wordtide.load(command.results).periods.tokens.sum() == 1000 * lines
        work = f"One document of {path.stat().st_size / 1e6:.0f} MB to `{target}`, in {cost.seconds:.3g} s"
        yield times_as_much(f"{work}, against 1 GB, MB", cost.megabytes, 1000.0, 1)


def billion(bench):
    rows = bench.scaled(200_000)
    study = {"corpus": {"path": bench.made("billion.csv", lambda path: Writer().table(path, rows, 5000))}}
    command = bench.study(study)
    cost = command.run(memory=True)
    assert wordtide.load(command.results).periods.tokens.sum() == 5000 * rows
    work = f"One table of {rows / 200:,.0f} million tokens to the report, in {cost.seconds:.0f} s, against 4 GB, MB"
    yield times_as_much(work, cost.megabytes, 4000.0, 1)
    jobs = sum(task.step == "read" for task in Plan.load(command.results).tasks.values())
    bench.notes.append(f"That table was read by {jobs} jobs, which a cluster can run apart.")
    cores = len(psutil.Process().cpu_affinity())
    times = bench.by_turns(
        bench.study(study, "counts"), bench.study(study, "counts", "--cores", "1"), turns=1
    )
    yield times_as_fast(f"The same to counts on {cores} cores, against one, s", *times, 1.5)


ROWS = {
    **{f"posts_{suffix}": partial(posts, suffix=suffix) for suffix in ("csv", "jsonl", "parquet")},
    **{row.__name__: row for row in (ungdc_tenfold, ungdc, ungdc_release, large_document, billion)},
}
