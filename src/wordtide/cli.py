"""The `wordtide` command. Each subcommand imports only what it needs, to start quickly."""

import argparse
import atexit
import gc
import io
import os
import shutil
import sys
import tempfile
from contextlib import suppress
from importlib.metadata import version
from pathlib import Path

from wordtide.errors import UserError, reported


def main(arguments: list[str] | None = None) -> None:
    """Runs the command with these arguments, or else with the process's own."""
    # Imports make millions of objects and no garbage. Looking for some costs a fifth of a short command.
    gc.set_threshold(200_000, 50, 100)
    atexit.register(gc.freeze)
    options = _parser().parse_args(arguments)
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="replace")  # a terminal may lack the corpus's script
    os.environ["MPLBACKEND"] = (
        "agg"  # a notebook's choice may not be installed here, and only files are drawn
    )
    with reported():
        _provide_cache_folders()
        options.command(options)


def _provide_cache_folders() -> None:
    """Snakemake and matplotlib keep files in the home folder. If they may not, they get one that lasts a run."""
    for variable, usual in {"XDG_CACHE_HOME": "~/.cache", "XDG_CONFIG_HOME": "~/.config"}.items():
        folder = os.environ.get(variable) or os.path.expanduser(usual)
        with suppress(OSError):
            os.makedirs(folder, exist_ok=True)
        if not os.access(folder, os.W_OK):
            os.environ[variable] = tempfile.mkdtemp(prefix="wordtide-")
            atexit.register(shutil.rmtree, os.environ[variable], ignore_errors=True)


def _parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(prog="wordtide", description="Shows how language changes over time.")
    parser.add_argument("--version", action="version", version=f"wordtide {version('wordtide')}")
    commands = parser.add_subparsers(title="commands", required=True, metavar="COMMAND")

    init = commands.add_parser("init", help="look at a corpus and write study.yaml for it")
    init.add_argument("path", help="a file, folder, glob or archive")
    init.set_defaults(command=_init)

    run = commands.add_parser("run", help="run a study, or what has changed in it")
    run.add_argument("study", help="the study's config file")
    run.add_argument(
        "snakemake",
        nargs=argparse.REMAINDER,
        metavar="...",
        help="targets (counts, an analysis such as trends, or report), then Snakemake's flags, such as --cores 2",
    )
    run.set_defaults(command=_run)

    search = commands.add_parser("search", help="count a query by period, and show lines of text")
    search.add_argument("study", help="the study's config file")
    search.add_argument("query", nargs="+", help='such as "have|has to" or "*eth"')
    search.add_argument(
        "--lines", type=int, default=20, metavar="N", help="how many lines to show (default: 20)"
    )
    search.set_defaults(command=_search)

    archive = commands.add_parser("archive", help="pack a study for publication")
    archive.add_argument("study", help="the study's config file")
    archive.add_argument("zip", type=Path, help="the archive to write")
    archive.add_argument(
        "--include-corpus", action="store_true", help="also pack the texts, if you may share them"
    )
    archive.set_defaults(command=_archive)

    reproduce = commands.add_parser(
        "reproduce", help="rerun a packed study in this folder and compare the results"
    )
    reproduce.add_argument("zip", type=Path, help="the archive")
    reproduce.add_argument(
        "--corpus", nargs="+", metavar="PATH", help="your copy of the corpus, to recount it too"
    )
    reproduce.set_defaults(command=_reproduce)
    return parser


def _init(options: argparse.Namespace) -> None:
    from wordtide.starter.init import propose

    target = Path("study.yaml")
    if target.exists():
        raise UserError(f"There is already a {target} here. Rename it, or run this in another folder.")
    proposal = propose(options.path)
    with target.open("x", encoding="utf-8") as file:
        file.write(proposal.config)
    print(f"{proposal.summary.rstrip()}\n\nWrote {target}. Next: wordtide run {target}")


def _run(options: argparse.Namespace) -> None:
    from wordtide.pipeline.launch import run_here

    sys.exit(run_here(options.study, options.snakemake))


def _search(options: argparse.Namespace) -> None:
    from wordtide.api.search import search
    from wordtide.corpus.corpus import Corpus
    from wordtide.corpus.queries.syntax import parse
    from wordtide.corpus.tokens.tokenizers import Tokenizer
    from wordtide.pipeline.launch import brought_up_to_date

    parse(" ".join(options.query), Tokenizer("words"))  # so that a mistake is named before the corpus is read
    corpus = Corpus(brought_up_to_date(options.study, "counts").output)
    print(search(corpus, " ".join(options.query), max(options.lines, 0)))


def _archive(options: argparse.Namespace) -> None:
    from wordtide.archive.pack import pack

    print(pack(options.study, options.zip, options.include_corpus))


def _reproduce(options: argparse.Namespace) -> None:
    from wordtide.archive.reproduce import reproduce

    outcome = reproduce(options.zip, options.corpus)
    print(outcome.summary())
    sys.exit(1 if outcome.differences else 0)
