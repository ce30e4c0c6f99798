"""Text with a tag joined to each word, as in `the_AT`, `the/at` or `were_VBD_be`. A document is a file."""

from wordtide.corpus.finding.annotation import (
    MARKUP,
    TAGGED_SHARE,
    TokenColumns,
    guessed_columns,
    named_columns,
    tag_separator,
)
from wordtide.corpus.finding.archives import Entry
from wordtide.corpus.limits import MARKUP_BYTES
from wordtide.corpus.model import Document, Record, Tagged
from wordtide.corpus.read import Read, ReadOptions
from wordtide.corpus.readers.text import read_text
from wordtide.corpus.readers.token_lines import SAMPLE_LETTERS, SIGNS


def read(entry: Entry, options: ReadOptions) -> Read:
    """The file's tokens. A file among tagged ones that has no tags is plain text."""
    text, encoding = read_text(entry, options, MARKUP_BYTES)
    separator = tag_separator(text[:SAMPLE_LETTERS])
    content = _tagged(text, separator, options) if separator else text
    yield Document(Record(entry.id, entry.id, encoding=encoding), content)


def _tagged(text: str, separator: str, options: ReadOptions) -> Tagged:
    if options.sieve.removes("markup"):
        for markup in MARKUP.findall(text):
            options.sieve.tally("markup", markup)
        text = MARKUP.sub(" ", text)
    # The Penn Treebank puts bare brackets round its phrases, and a rule between paragraphs.
    runs = [run for run in text.split() if run.strip("[]=")]
    triples = [cells for run in runs[:1000] if len(cells := run.rsplit(separator, 2)) == 3]
    width = 3 if len(triples) > TAGGED_SHARE * len(runs[:1000]) else 2
    columns = named_columns(options.columns) or (
        guessed_columns(triples) if width == 3 else TokenColumns(0, -1, 1)
    )
    tokens = {run: _token(run, separator, width, columns) for run in set(runs)}
    forms, lemmas, tags = ([tokens[run][part] for run in runs] for part in range(3))
    return Tagged(forms, lemmas, tags)


def _token(run: str, separator: str, width: int, columns: TokenColumns) -> tuple[str, ...]:
    cells = run.rsplit(separator, width - 1)
    if len(cells) < width or not cells[0]:
        return run, "", ""
    form, lemma, tag = (cells[column] if 0 <= column < width else "" for column in columns)
    return SIGNS.get(form, form).replace("\\/", "/"), lemma.replace("<unknown>", ""), tag
