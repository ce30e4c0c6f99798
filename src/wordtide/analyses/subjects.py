"""What events and comparisons test: words, terms and phrases, each a column of counts by document."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import partial

import numpy as np
import pandas as pd
from scipy import sparse

from wordtide import layout
from wordtide.analyses.accents import other_accents
from wordtide.corpus.corpus import Corpus
from wordtide.corpus.counts.portions import portions
from wordtide.corpus.counts.terms import Terms
from wordtide.corpus.kinds.names import KINDS, PLURALS, SINGULARS
from wordtide.corpus.phrases.store import Phrases
from wordtide.job import Job
from wordtide.phrasing import listing, number, quoted
from wordtide.section import Finding, Section
from wordtide.stats.scan.significance.steady import FOLD

CONTENT, *OTHER_KINDS = KINDS.tolist()
TERM = "term"
FEW_SOURCES = 10  # votes judged against their own spread cannot reach z = 3.2 with fewer
MATTERS = FOLD  # the least ratio that matters, as for a `steady` word

Matrix = Callable[[list[str]], sparse.csc_array]  # documents x the names that it is asked for


@dataclass(frozen=True)
class Subjects:
    """`terms` are those of the `names` that the user chose. One that is no word of the vocabulary is of kind `TERM`."""

    noun: str
    kinds: dict[str, str]  # by name
    cells: np.ndarray  # about how many documents have each
    counts: Matrix
    repeats: Matrix  # the part of the counts that is in repeated text
    terms: list[str]

    def tested(self, test: Callable[..., pd.DataFrame]) -> pd.DataFrame:
        """The rows that `test(names, counts, repeats=...)` gives for them all, with the `kind` of each."""
        slices = [part.tolist() for part in portions(np.array(list(self.kinds), object), self.cells)]
        parts = [test(names, self.counts(names), repeats=self.repeats(names)) for names in slices]
        table = pd.concat(parts, ignore_index=True)
        return table.assign(kind=table["token"].map(self.kinds).astype("str"))

    def cautions(self) -> dict[str, list[Finding]]:
        """For each term. They have no gravity here, or they would stand by a headline that is about other words."""
        found = other_accents(self.terms, self.kinds, self.counts)
        return {term: [replace(each, gravity=0) for each in own] for term, own in found.items()}

    def of_kind(self, kind: str) -> str:
        """Those of a kind, in words. A phrase has the kind of any one of its words."""
        return (
            f"phrases with a word taken for a {SINGULARS[kind]}" if self.noun == "phrase" else PLURALS[kind]
        )


def words_and_terms(job: Job, corpus: Corpus) -> Subjects:
    """The words seen `trends.min_count` times, and the user's terms, which share their correction."""
    counts = corpus.counts
    terms = Terms.load(job.output / layout.TERMS, counts)
    frequent = np.flatnonzero(counts.totals >= job.config.trends.min_count)
    kinds = {terms.label(counts.tokens[at]): str(KINDS[corpus.kinds[at]]) for at in frequent}
    kinds |= {name: TERM for name in terms.names if name not in kinds}
    cells = np.append(counts.documents_attested[frequent], np.zeros(len(kinds) - len(frequent), int))
    repeats = partial(terms.repeated, of_tokens=corpus.repeats.by_document)
    return Subjects("word", kinds, cells, terms.by_document, repeats, list(dict.fromkeys(terms.names)))


def phrases_of(job: Job, corpus: Corpus) -> Subjects:
    """The phrases that discoveries chose."""
    phrases = Phrases.load(job.output / layout.PHRASES, corpus)
    index, kinds = pd.Index(phrases.tokens), dict(zip(phrases.tokens, phrases.kinds.tolist(), strict=True))

    def columns(matrix: sparse.csc_array, names: list[str]) -> sparse.csc_array:
        return matrix[:, index.get_indexer(names)]

    counts, repeats = partial(columns, phrases.counts), partial(columns, phrases.repeats)
    return Subjects("phrase", kinds, np.diff(phrases.counts.indptr), counts, repeats, [])


def some_of(rows: pd.DataFrame, most: int = 8) -> str:
    """The first rows' tokens, as they read in a sentence."""
    return listing(map(quoted, rows["token"].head(most)))


def fitted_ratio(fold: float, low: float, high: float, q: str, scale: str = "") -> str:
    """'×2.3 (95% CI 1.6 to 3.2; q = 0.01)'. No limit is rounded onto a ratio that a verdict turns on."""
    marks = {number(mark, 2) for mark in (1 / MATTERS, 1, MATTERS)}
    limits = " to ".join(number(limit, 2 + (number(limit, 2) in marks)) for limit in (low, high))
    return f"×{number(fold, 2)}{scale} (95% CI {limits}; {q})"


def points_against(fold: float, move: float) -> bool:
    """Whether a fitted ratio, as it is written, goes one way, and a difference of observed rates the other."""
    return bool(move * (fold - 1) < 0 and number(fold, 2) != number(1, 2))


def why_unshown(low: float, high: float) -> str:
    """The sentence for a ratio that is not shown although its interval excludes 1, or ''."""
    return " The interval excludes 1, but q is stricter: it allows for all that was tested." * (
        not low <= 1 <= high
    )


def chosen_beforehand(term_q: str) -> str:
    """The sentence for a term that passes only among the terms, given its `term_q` in words."""
    return (
        f"Corrected among your terms alone it passes ({term_q}), which holds only if you chose them before "
        "you saw any results."
    )


def named(section: Section, kind: str) -> Section:
    """The section, with its name before each finding that may open the report, and before its headline."""

    def renamed(finding: Finding) -> Finding:
        if not finding.headline:
            return finding
        headline = replace(finding.headline, text=f"{section.title}: {finding.headline.text}")
        return replace(finding, text=f"{kind} {quoted(section.title)}: {finding.text}", headline=headline)

    return replace(section, findings=list(map(renamed, section.findings)))
