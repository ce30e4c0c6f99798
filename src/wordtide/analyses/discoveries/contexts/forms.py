"""The forms that are compared, with their counts and their sampled contexts."""

import re
from functools import cached_property

import numpy as np
from scipy import sparse

from wordtide.analyses.discoveries.contexts.kernels import tally
from wordtide.analyses.discoveries.contexts.sample import take_sample
from wordtide.analyses.discoveries.contexts.splits import SplitFinder, Splits
from wordtide.analyses.discoveries.contexts.text import FIRST_WORD, Text
from wordtide.corpus.corpus import Corpus
from wordtide.corpus.counts.cells import Cells
from wordtide.corpus.queries.concordance import ConcordanceLines, as_lines
from wordtide.corpus.queries.search import Hits
from wordtide.stats.scan.design import Design
from wordtide.stats.scan.grouping import time_blocks

ERAS = 12  # short enough to follow a change of spelling, and long enough to have steady rates
MOST_SPLITS = 2_000  # far more than any corpus has shown
_SIGNS_OF_QUERIES = re.compile(r"[\\*?|(){}_=]")


class Forms:
    """The text's names and then its splits, in one numbering. Those that are not compared have no counts.

    `by_era` is forms x eras. Like `sample`, it has each text once, however often that is repeated. The first half
    of the eras is early, and the rest late.
    """

    def __init__(self, corpus: Corpus, design: Design, tokens: np.ndarray, least: int) -> None:
        """`tokens` are the words to compare, and `least` is how often a split must be seen."""
        self.corpus, self.design, self.text = corpus, design, Text(corpus, tokens)
        self.words = np.arange(FIRST_WORD, self.text.end_of_words)
        self.era_of_period = time_blocks(design.tokens, ERAS)
        self.era = self.era_of_period[design.documents.period]
        is_new, eras = design.says_something_new, self.era.max() + 1
        self.era_tokens = np.bincount(self.era, is_new * (design.documents.tokens - design.repeated))
        possible = Splits.possible(self.text)
        of_words, of_splits = self._by_era(possible, np.where(is_new, self.era, -1), eras)
        totals = of_splits.sum(axis=1)
        kept = np.argsort(-totals, kind="stable")[: min(np.count_nonzero(totals >= least), MOST_SPLITS)]
        self.splits, self.by_era = possible.take(kept), np.vstack([of_words, of_splits[kept]]).astype(float)
        self.names = [*self.text.names, *self.splits.names(self.text)]
        self.is_late = self.era >= (eras + 1) // 2
        halves = np.add.reduceat(self.by_era, [0, (eras + 1) // 2], axis=1).T
        self.sample = take_sample(self.text, self.splits, halves, np.where(is_new, self.is_late, -1))

    def by_document(self, forms: np.ndarray) -> list[sparse.csc_array]:
        """Documents x these distinct forms, which must be in order: their counts, and the part in repeated text."""
        words, splits = np.split(forms, [np.searchsorted(forms, len(self.text.names))])
        counts, tokens = self.corpus.counts, self.text.tokens[words - FIRST_WORD]
        of_words = counts.by_document(tokens), self.corpus.repeats.by_document(counts, tokens)
        of_splits = self._splits_by_document(self.splits.take(splits - len(self.text.names)))
        return [sparse.hstack(pair, format="csc") for pair in zip(of_words, of_splits, strict=True)]

    def parts(self, form: int) -> list[int]:
        """The two words of a split, or else the form itself."""
        split = form - len(self.text.names)
        return [form] if split < 0 else [self.splits.first[split], self.splits.second[split]]

    def query(self, form: int) -> str:
        """A query that finds what the form counts."""
        queries = [self._query_for_word(word) for word in self.parts(form)]
        if len(queries) == 1 or " " in self.names[form]:
            return " ".join(queries)
        return "-".join(queries) if "".join(queries).isalpha() else " - ".join(queries)

    def lines(self, rows: list[np.ndarray]) -> ConcordanceLines:
        """The text around each of these groups of the sample's rows, in order of date."""
        if not sum(map(len, rows)):
            return {}
        group, row = np.repeat(np.arange(len(rows)), list(map(len, rows))), np.concatenate(rows)
        form, document = np.searchsorted(self.sample.starts, row, side="right") - 1, self.sample.document[row]
        lengths = np.append(np.ones(len(self.text.names), np.int64), self.splits.lengths)[form]
        listed = np.flatnonzero(self.corpus.counts.all_documents.tokens)[document]
        hits = Hits(self.sample.position[row], lengths, group, listed, np.ones_like(row))
        return as_lines(
            self.corpus.streams,
            self.corpus.documents,
            hits.take(np.argsort(self.design.documents.period[document], kind="stable")),
        )

    def _by_era(self, splits: Splits, era: np.ndarray, eras: int) -> tuple[np.ndarray, np.ndarray]:
        """The text's names x eras, and these splits x eras. `era` is by document, and -1 skips one."""
        finder, era = SplitFinder(self.text, splits), np.append(era, -1)
        of_words, of_splits = (
            np.zeros((eras, len(each)), np.int64) for each in (self.text.names, splits.first)
        )
        for piece in self.text.pieces():
            (starts, found), own = finder.within(piece), era[piece.documents]
            tally(piece.words, piece.is_repeated, piece.bounds, own, of_words)
            tally(found, piece.is_repeated[starts], np.searchsorted(starts, piece.bounds), own, of_splits)
        of_words[:, :FIRST_WORD] = of_words[:, self.text.end_of_words :] = 0
        return of_words.T, of_splits.T

    def _splits_by_document(self, splits: Splits) -> list[sparse.csc_array]:
        """It reads the text again, since all the splits' counts by document could outgrow the memory."""
        finder, shape = SplitFinder(self.text, splits), (len(self.era), len(splits.first))
        counts, repeats = Cells(shape), Cells(shape)
        for piece in self.text.pieces() if len(splits.first) else ():
            starts, found = finder.within(piece)
            document = np.repeat(piece.documents, np.diff(np.searchsorted(starts, piece.bounds)))
            for cells, kept in (
                (counts, document >= 0),
                (repeats, (document >= 0) & piece.is_repeated[starts]),
            ):
                cells.add(document[kept], found[kept])
        return [counts.matrix(), repeats.matrix()]

    def _query_for_word(self, word: int) -> str:
        reduce = self.corpus.streams.lexicon.settings.reduce if word < self.text.end_of_words else "none"
        forms = (
            [self.names[word]]
            if reduce in ("none", "lemma")
            else self._forms_by_token[self.text.tokens[word - FIRST_WORD]]
        )
        query = "|".join(_SIGNS_OF_QUERIES.sub(r"\\\g<0>", form) for form in forms)
        return f"{{{query}}}" if reduce == "lemma" else query

    @cached_property
    def _forms_by_token(self) -> dict[int, dict[str, None]]:
        found: dict[int, dict[str, None]] = {}
        for form, token in zip(
            self.corpus.streams.lexicon.folded, self.corpus.token_numbers.of_type.tolist(), strict=True
        ):
            found.setdefault(token, {})[form] = None
        return found
