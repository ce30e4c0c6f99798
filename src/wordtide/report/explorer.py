"""What the explorer knows besides the trends: the study's terms, the words that it lacks, and examples."""

from typing import Any

import numpy as np

from wordtide.config.study import Config
from wordtide.corpus.corpus import Corpus
from wordtide.corpus.counts.terms import Terms
from wordtide.corpus.kinds.names import KINDS
from wordtide.files.packed import packed, unpacked_texts
from wordtide.report.contents import Contents
from wordtide.report.examples import explorer_lines
from wordtide.report.methods import filtered_out

MOST_UNCHARTED = 100_000  # about 0.6 MB
NAMED_A_TABLE = 10


def add_vocabulary(explorer: dict[str, Any], config: Config, corpus: Corpus, terms: Terms) -> None:
    """Adds what it takes to say why a word cannot be charted. Rare words are listed only where examples are."""
    counts, least, charted = (
        corpus.counts,
        config.trends.min_count,
        set(unpacked_texts(explorer["columns"]["token"])),
    )
    order = np.argsort(-counts.totals, kind="stable")[: len(charted) + MOST_UNCHARTED + 1].tolist()
    others = [number for number in order if terms.label(counts.tokens[number]) not in charted]
    listed = [n for n in others[:MOST_UNCHARTED] if config.report.concordances or counts.totals[n] >= least]
    explorer["concepts"] = {name: concept.queries for name, concept in config.trends.concepts.items()}
    explorer["vocabulary"] = {
        "least": least,
        "words": packed([counts.tokens[number] for number in listed]),
        "counts": packed(counts.totals[listed].astype(np.int64)),
        "most_unlisted": int(counts.totals[others[len(listed)]]) if len(others) > len(listed) else 0,
        "filtered": filtered_out(config.tokens),
        "reduced": {"none": "", "stem": "stems"}.get(config.tokens.reduce, "lemmas"),
    }


def packed_examples(
    contents: Contents, corpus: Corpus, terms: Terms, own: dict[str, list[list[str]]]
) -> dict[str, Any]:
    """For the terms, the words and phrases that head the report's lists, and then the commonest content words."""
    assert contents.explorer
    counts, columns = corpus.counts, [contents.explorer["columns"], contents.explorer.get("phrases")]
    charted = {token for each in columns if each for token in unpacked_texts(each["token"])}
    listed = [
        table["columns"].get(name, [])[:NAMED_A_TABLE]
        for section in contents.sections
        for table in section["tables"]
        if table["prominent"]
        for name in ("token", "old", "new")
    ]
    ranked = [word for rank in range(NAMED_A_TABLE) for words in listed for word in words[rank : rank + 1]]
    runs = {
        word: _run(word, terms)
        for word in [*terms.names, *ranked]
        if word in charted and word not in terms.own
    }
    named = {word: run for word, run in runs.items() if run}
    order = np.lexsort((-counts.totals, KINDS[corpus.kinds] != "content")).tolist()
    others = ((word, number) for number in order if (word := terms.label(counts.tokens[number])) in charted)
    settings = corpus.streams.lexicon.settings
    # Where a word is counted as it is written, the page can find it in other words' lines too.
    as_written = settings.lowercase and settings.reduce == "none" and not settings.spellings
    lines = explorer_lines(corpus, named, others, own)
    return {
        "words": len(lines),
        "lines": packed(list(lines.items())),
        "as_written": as_written,
    }


def _run(word: str, terms: Terms) -> list[int]:
    """The numbers of a word's token, or of a phrase's; none, if a token of the phrase has a space of its own."""
    if word in terms.token_number:
        return [terms.token_number[word]]
    parts, numbers = word.split(" "), terms.vocabulary.number
    return [numbers[part] for part in parts] if all(part in numbers for part in parts) else []
