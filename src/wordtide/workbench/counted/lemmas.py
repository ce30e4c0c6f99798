"""Looks up a large vocabulary's lemmas before a query needs them, in a process that holds up no other question."""

import atexit
import subprocess
import sys
from pathlib import Path

from wordtide.corpus.corpus import Corpus
from wordtide.corpus.model import LEMMA
from wordtide.corpus.queries.lexicon import Lexicon

MANY_TYPES = 20_000  # fewer take less time to look up than a process does to start


def begin(lexicon: Lexicon, output: Path) -> None:
    """Starts the process, unless it is not needed. It ends with this one."""
    if len(lexicon.forms) >= MANY_TYPES and not (lexicon.has(LEMMA) or lexicon.lemma_store.is_made):
        command = [sys.executable, "-P", "-m", __name__, str(output.resolve())]
        atexit.register(
            subprocess.Popen(command, stderr=subprocess.DEVNULL).kill
        )  # a query tells of any error


if __name__ == "__main__":
    Corpus(Path(sys.argv[1])).streams.lexicon.lemma_store.lemmas()
