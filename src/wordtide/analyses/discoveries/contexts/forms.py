"""The forms that are compared, with their counts and their sampled contexts."""

import re
from functools import cached_property

import numpy as np
from scipy import sparse

from wordtide.analyses.discoveries.contexts.sample import take_sample
from wordtide.analyses.discoveries.contexts.splits import Splits
from wordtide.analyses.discoveries.contexts.text import FIRST_WORD, Text
from wordtide.corpus.corpus import Corpus
from wordtide.corpus.counts.portions import portions
from wordtide.corpus.queries.concordance import ConcordanceLines, as_lines
from wordtide.corpus.queries.search import Hits
from wordtide.stats.scan.design import Design
from wordtide.stats.scan.grouping import time_blocks

ERAS = 12  # short enough to follow a change of spelling, and long enough to have steady rates
_SIGNS_OF_QUERIES = re.compile(r"[\\*?|(){}_=]")


class Forms:
    """The text's names and then its splits, in one numbering. Those that are not compared have no counts.

    `by_era` is forms x eras. Like `sample`, it has each text once, however often that is repeated. The first half
    of the eras is early, and the rest late.
    """

    def __init__(self, corpus: Corpus, design: Design, tokens: np.ndarray, least: int) -> None:
        """`tokens` are the words to compare, and `least` is how often a split must be seen."""
        self.corpus, self.design, self.text = corpus, design, Text(corpus, tokens)
        self.splits = Splits(self.text, len(design.originals), least)
        self.names = [*self.text.names, *self.splits.names]
        self.words = np.arange(FIRST_WORD, self.text.end_of_words)
        self.era_of_period = time_blocks(design.tokens, ERAS)
        self.era = self.era_of_period[design.documents.period]
        is_new, eras = design.says_something_new, self.era.max() + 1
        self.era_tokens = np.bincount(self.era, is_new * (design.documents.tokens - design.repeated))
        self.by_era = np.zeros((len(self.names), eras))
        # Documents that say nothing new are pooled apart, and dropped.
        pool = np.where(is_new, self.era, eras).astype(np.uint8)

        def pooled(counts: sparse.csc_array) -> np.ndarray:
            cells = counts.data, pool.take(counts.indices), counts.indptr
            return sparse.csr_array(cells, (counts.shape[1], eras + 1)).toarray()[:, :eras]

        for words in portions(self.words, corpus.counts.documents_attested[tokens]):
            counts, repeats = self._counts_of_words(words)
            self.by_era[words] = pooled(counts) - pooled(repeats)
        self.by_era[len(self.text.names) :] = pooled(self.splits.counts) - pooled(self.splits.repeats)
        self.is_late = self.era >= (eras + 1) // 2
        halves = np.add.reduceat(self.by_era, [0, (eras + 1) // 2], axis=1).T
        self.sample = take_sample(self.text, self.splits, halves, np.where(is_new, self.is_late, -1))

    def by_document(self, forms: np.ndarray) -> list[sparse.csc_array]:
        """Documents x these distinct forms, which must be in order: their counts, and the part in repeated text."""
        words, splits = np.split(forms, [np.searchsorted(forms, len(self.text.names))])
        of_splits = (
            each[:, splits - len(self.text.names)] for each in (self.splits.counts, self.splits.repeats)
        )
        return [
            sparse.hstack(pair, format="csc")
            for pair in zip(self._counts_of_words(words), of_splits, strict=True)
        ]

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

    def _counts_of_words(self, words: np.ndarray) -> tuple[sparse.csc_array, sparse.csc_array]:
        counts, tokens = self.corpus.counts, self.text.tokens[words - FIRST_WORD]
        return counts.by_document(tokens), self.corpus.repeats.by_document(counts, tokens)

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
