"""From a config to its plan: a look at the input files, and the checks that come before any work."""

import os
import re
from collections.abc import Iterator
from pathlib import Path

from wordtide.config.declarations import analyses
from wordtide.config.study import Config
from wordtide.corpus.checks import check_settings
from wordtide.corpus.finding.sources import find_sources
from wordtide.corpus.read import ReadOptions
from wordtide.corpus.streams.batches import jobs_of_batches
from wordtide.corpus.tagging.model import Model
from wordtide.corpus.tokens.tokenizers import Tokenizer
from wordtide.errors import UserError
from wordtide.files.names import WORKBOOKS
from wordtide.files.output import fingerprint
from wordtide.files.text import decode
from wordtide.phrasing import listing, quoted
from wordtide.pipeline.early_checks import check_early
from wordtide.pipeline.output_folder import OwnFiles, results_in
from wordtide.pipeline.plan import READ, CorpusFiles, Plan
from wordtide.pipeline.versions import code_fingerprint

OWN_TOKENS = ("conllu", "vrt", "penn", "tagged", "ngrams")  # formats that never hold plain text
SMALL_FILE = 1 << 20  # a larger one has accents enough for a sure guess
ACCENTED = re.compile(r"[A-Za-z]{0,20}[^\x00-\x7f]\w{0,20}")


def make_plan(config: Config, config_file: str = "") -> Plan:
    """Checks what can be checked before any work, finds the corpus's files, and plans the tasks."""
    named = config.files()
    for path in results_in(config.output).intersection(map(os.path.abspath, named)):
        raise UserError(
            f"The config names {os.path.relpath(path)}, which each run writes anew. Name a copy of it."
        )
    tokenizer = Tokenizer.of(config.tokens)
    if config.corpus:
        tokenizer.check_installed()
    for analysis in analyses().values():
        analysis.check(config)
    if not config.corpus:
        return Plan.of(config, None)
    check_settings(config.corpus, config.time)
    tagger = Model.of(config.tokens).key() if config.tokens.tagger else ""
    inventory = find_sources(config.corpus, OwnFiles(config.output, [config_file, *named]))
    if tagger and inventory.format in OWN_TOKENS:
        raise UserError(
            f"tokens.tagger is for plain text, but this corpus ({inventory.format}) has tokens of its own. "
            "Remove the setting."
        )
    options = ReadOptions.of(config.corpus, inventory.format).key(), config.tokens.keep, tagger
    code = code_fingerprint(READ)
    jobs = [
        {
            fingerprint(code, options, tokenizer, [(s.id, s.stamp, *s.part) for s in batch]): batch
            for batch in job
        }
        for job in jobs_of_batches(inventory, bool(tagger))
    ]
    batches = {name: batch for job in jobs for name, batch in job.items()}
    order = sorted(batches, key=lambda name: batches[name][0])
    plan = Plan.of(config, CorpusFiles(inventory, jobs, order))
    check_early(plan)
    return plan


def guessed_encodings(config: Config, config_file: str) -> Iterator[str]:
    """A few accented letters can be misread in any old encoding, so the user is shown how they were read."""
    named = config.files()
    for path in filter(None, dict.fromkeys([config_file, *named])):
        if not path.lower().endswith((*WORKBOOKS, ".parquet", ".gz")) and os.path.getsize(path) < SMALL_FILE:
            text, encoding = decode(Path(path).read_bytes())
            if not encoding.startswith("utf"):
                words = listing(map(quoted, dict.fromkeys(ACCENTED.findall(text))), 3)
                yield f"{path} was read as {encoding}, with {words}. If that looks wrong, save it as UTF-8."
