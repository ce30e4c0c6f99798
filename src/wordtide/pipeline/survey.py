"""From a config to its plan: a look at the input files, and the checks that come before any work."""

import os
import re
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import NamedTuple

from wordtide.config.study import Config
from wordtide.corpus.checks import check_settings
from wordtide.corpus.finding.sources import Inventory, find_sources
from wordtide.corpus.model import Source
from wordtide.corpus.queries.syntax import parse, parse_context
from wordtide.corpus.read import ReadOptions
from wordtide.corpus.streams.batches import jobs_of_batches
from wordtide.corpus.tokens.tokenizers import Tokenizer
from wordtide.errors import UserError
from wordtide.files.names import WORKBOOKS
from wordtide.files.output import fingerprint, write_json
from wordtide.files.text import decode
from wordtide.phrasing import listing, quoted
from wordtide.pipeline import layout
from wordtide.pipeline.plan import Plan, Reading
from wordtide.pipeline.territory import OwnFiles, results_in
from wordtide.pipeline.versions import code_fingerprint

SMALL_FILE = 1 << 20
ACCENTED = re.compile(r"[A-Za-z]{0,20}[^\x00-\x7f]\w{0,20}")


class Survey(NamedTuple):
    plan: Plan
    inventory: Inventory = Inventory("", [], [])
    jobs: Sequence[dict[str, list[Source]]] = ()
    order: Sequence[str] = ()

    def save(self) -> None:
        """What the steps need to know."""
        self.plan.save()
        write_json(self.plan.output / layout.JOBS, {"format": self.inventory.format, "jobs": self.jobs})
        write_json(
            self.plan.output / layout.BATCHES, {"order": self.order, "skipped": self.inventory.skipped}
        )


def survey(config: Config, config_file: str = "") -> Survey:
    code = code_fingerprint()
    named = [path for paths in config.files().values() for path in paths]
    for path in results_in(config.output).intersection(map(os.path.abspath, named)):
        raise UserError(
            f"The config names {os.path.relpath(path)}, which each run writes anew. Name a copy of it."
        )
    if not config.corpus:
        return Survey(Plan.of(config, code, None))
    tokenizer = Tokenizer.of(config.tokens)
    tokenizer.check_installed()
    check_settings(config.corpus, config.time)
    _check_queries(config, tokenizer)
    inventory = find_sources(config.corpus, OwnFiles(config.output, [config_file, *named]))
    options = ReadOptions.of(config.corpus, inventory.format).key(), config.tokens.keep
    jobs = [
        {fingerprint(code, options, tokenizer, [(s.id, s.stamp) for s in batch]): batch for batch in job}
        for job in jobs_of_batches(inventory)
    ]
    batches = {name: batch for job in jobs for name, batch in job.items()}
    order = sorted(batches, key=lambda name: batches[name][0].id)
    reading = Reading([list(job) for job in jobs], fingerprint(order, inventory.skipped))
    return Survey(Plan.of(config, code, reading), inventory, jobs, order)


def guessed_encodings(config: Config, config_file: str) -> Iterator[str]:
    """A few accented letters can be misread in any old encoding, so the user is shown how they were read."""
    named = [path for paths in config.files().values() for path in paths]
    for path in filter(None, dict.fromkeys([config_file, *named])):
        if not path.lower().endswith((*WORKBOOKS, ".parquet", ".gz")) and os.path.getsize(path) < SMALL_FILE:
            text, encoding = decode(Path(path).read_bytes())
            if not encoding.startswith("utf"):
                words = listing(map(quoted, dict.fromkeys(ACCENTED.findall(text))), 3)
                yield f"{path} was read as {encoding}, with {words}. If that looks wrong, save it as UTF-8."


def _check_queries(config: Config, tokenizer: Tokenizer) -> None:
    queries = {"trends.terms": config.trends.terms}
    queries |= {f"trends.concepts.{name}": members for name, members in config.trends.concepts.items()}
    patterns: dict[str, list[str]] = {}
    for name, variant in config.variants.items():
        if not variant.table:
            forms = variant.forms if isinstance(variant.forms, dict) else {}
            queries |= {f"variants.{name}.forms.{form}": ways for form, ways in forms.items()}
            patterns |= {
                f"variants.{name}.contexts.{context}": ways for context, ways in variant.contexts.items()
            }
            patterns[f"variants.{name}.exclude"] = variant.exclude
    for parser, places in ((parse, queries), (parse_context, patterns)):
        for place, texts in places.items():
            for text in texts:
                try:
                    parser(text, tokenizer)
                except UserError as error:
                    raise UserError(f"{place}: {error}") from None
