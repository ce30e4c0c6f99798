"""The `wordtide` command. Each subcommand imports only what it needs, to start quickly."""

import argparse
import atexit
import gc
import io
import os
import shutil
import sys
import tempfile
from collections.abc import Callable
from contextlib import suppress
from importlib.metadata import version
from pathlib import Path

from wordtide.errors import UserError, reported


def main(arguments: list[str] | None = None) -> None:
    """Runs the command with these arguments, or else with the process's own."""
    # Imports make millions of objects and no garbage. Looking for some costs a fifth of a short command.
    gc.set_threshold(500_000, 50, 100)
    atexit.register(gc.freeze)
    options = _parser().parse_args(arguments)
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="replace")  # a terminal may lack the corpus's script
    # A notebook's choice may not be installed here, and only files are drawn.
    os.environ["MPLBACKEND"] = "agg"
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

    def command(action: Callable, help: str, takes_study: bool = True) -> Callable:
        added = commands.add_parser(action.__name__.removeprefix("_"), help=help)
        added.set_defaults(command=action)
        if takes_study:
            added.add_argument("study", help="the study's config file")
        return added.add_argument

    add = command(_init, "look at a corpus and write study.yaml for it", takes_study=False)
    add("path", help="a file, folder, glob or archive")

    add = command(_run, "run a study, or what has changed in it")
    words = (
        "targets (counts, an analysis such as trends, or report), then Snakemake's flags, such as --cores 2"
    )
    add("snakemake", nargs=argparse.REMAINDER, metavar="...", help=words)

    add = command(_search, "count a query by period, and show lines of text")
    add("query", nargs="+", help='such as "have|has to" or "*eth"')
    add("--lines", type=int, default=20, metavar="N", help="how many lines to show (default: 20)")
    add("--from", dest="first", default="", metavar="DATE", help="only from this year, month or day on")
    add("--to", dest="last", default="", metavar="DATE", help="only up to the end of this one")
    words = "only documents with this value. Repeat it for more values, or more columns"
    add("--where", type=_condition, action="append", default=[], metavar="COLUMN=VALUE", help=words)
    add("--sort", choices=("left", "right", "date"), help="show the first lines in this order, not a spread")
    add("--csv", type=Path, metavar="FILE", help="save every hit, with its document's metadata")

    add = command(_serve, "open the workbench, to ask questions and read the lines behind the curves")
    add("--port", type=_port, default=0, metavar="N", help="the port on 127.0.0.1 (default: any free one)")
    add("--no-browser", action="store_true", help="only print the address")

    add = command(_archive, "pack a study for publication")
    add("zip", type=Path, help="the archive to write")
    add("--include-corpus", action="store_true", help="also pack the texts, if you may share them")

    add = command(_reproduce, "rerun a packed study in this folder and compare the results", False)
    add("zip", type=Path, help="the archive")
    add("--corpus", nargs="+", metavar="PATH", help="your copy of the corpus, to recount it too")
    return parser


def _condition(text: str) -> tuple[str, str]:
    column, sign, value = text.partition("=")
    if not (column.strip() and sign):
        raise argparse.ArgumentTypeError(f"write '{text}' as COLUMN=VALUE, such as country=FRA")
    return column.strip(), value


def _port(text: str) -> int:
    if not (text.isdecimal() and int(text) < 1 << 16):
        raise argparse.ArgumentTypeError(f"'{text}' is not a number up to 65535")
    return int(text)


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
    where = {name: [value for other, value in options.where if other == name] for name, _ in options.where}
    chosen = options.first, options.last, where
    print(search(corpus, " ".join(options.query), max(options.lines, 0), *chosen, options.sort, options.csv))


def _serve(options: argparse.Namespace) -> None:
    from wordtide.workbench.server import serve

    serve(options.study, options.port, not options.no_browser)


def _as_a_worker() -> None:
    """For a command that performs tasks itself: a library's idle threads would keep it from forking to draw."""
    from wordtide.pipeline.workers import ENVIRONMENT

    os.environ.update(ENVIRONMENT)


def _archive(options: argparse.Namespace) -> None:
    _as_a_worker()
    from wordtide.archive.pack import pack

    print(pack(options.study, options.zip, options.include_corpus))


def _reproduce(options: argparse.Namespace) -> None:
    _as_a_worker()
    from wordtide.archive.reproduce import reproduce

    outcome = reproduce(options.zip, options.corpus)
    print(outcome.summary())
    sys.exit(1 if outcome.differences else 0)
