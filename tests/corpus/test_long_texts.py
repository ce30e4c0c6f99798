"""A text that is read in pieces gives what it gives when read whole."""

import numpy as np
import pytest

from wordtide.corpus.corpus import Corpus
from wordtide.corpus.readers import long_text
from wordtide.corpus.streams import batches, shard, writer
from wordtide.files import lines
from wordtide.report.examples import explorer_lines

PROSE = "".join(
    f"Café {n} is at https://example.org/{n}, and word{n % 37} is bro-\nken.\n" + "\n" * (n % 9 == 0)
    for n in range(300)
)


@pytest.mark.parametrize(
    ("text", "in_pieces"),
    [
        (f"<year>1712</year>\n{PROSE}".encode(), True),
        (PROSE.replace("\n", " ").encode("utf-16"), True),
        (b"plain words. " * 500 + PROSE.encode("cp1252"), False),
        (b"year\ttext\n" + b"1900\tthe words of one of many rows\n" * 200, False),
    ],
    ids=["a header", "one line", "accents only late", "a table"],
)
def test_a_long_text(workspace, monkeypatch, text, in_pieces):
    workspace.write({"texts/1900.txt": text, "texts/1901.txt": "a short one"})
    written, write_as_one = [], writer.ShardWriter.write_as_one
    monkeypatch.setattr(
        writer.ShardWriter, "write_as_one", lambda *given: written.append(write_as_one(*given)) or written[0]
    )

    def read(output):
        study = workspace.perform(
            {"corpus": {"path": "texts"}, "time": {"keep_strays": True}, "output": output}, "counts"
        )
        tables = (
            study.documents,
            study.frequencies,
            study.table("corpus/left_out"),
            study.search("is *").counts,
        )
        return [table.to_dict() for table in tables], workspace.notes

    whole = read("whole")
    monkeypatch.setattr(batches, "LONG_TEXT_BYTES", 5000)
    monkeypatch.setattr(lines, "HEAD_BYTES", 4000)
    monkeypatch.setattr(long_text, "PIECE_LETTERS", 1000)
    assert read("pieces") == whole
    assert len(written) == in_pieces


def test_a_long_stream_is_searched_a_span_at_a_time(workspace, monkeypatch):
    workspace.count(PROSE + " a last rarity")
    monkeypatch.setattr(shard, "POSITIONS_AT_ONCE", 100)
    corpus = Corpus(workspace.results)
    rare = corpus.counts.number["rarity"]
    assert [line["match"] for line in corpus.examples([rare], 1)[rare]] == ["rarity"]
    phrase = [corpus.counts.number["last"], rare]
    assert {row[4] for row in explorer_lines(corpus, {"p": phrase}, [], {})["p"]} == {"last rarity"}
    stream = next(corpus.streams.parts()).shard.stream
    assert (shard.looked_up(np.arange(1000) * 2, stream) == stream * 2).all()
