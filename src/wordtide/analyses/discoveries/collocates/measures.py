"""How strongly words keep company with some hits, when and in which group, and whether that changed."""

from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np
import pandas as pd
from scipy import sparse

from wordtide.analyses.discoveries.collocates.windows import Windows
from wordtide.corpus.corpus import Corpus
from wordtide.corpus.kinds.names import KINDS
from wordtide.corpus.queries.search import Hits
from wordtide.phrasing import date_range
from wordtide.stats.scan.design import Design, reference_words
from wordtide.stats.scan.grouping import starts, time_blocks
from wordtide.stats.scan.scanner import scan
from wordtide.stats.scan.spans import period_dates
from wordtide.stats.scan.table import trend_table

LEAST, LEAST_TESTED = 5, 10  # meetings, for a word to be listed and to be tested
MOST_TESTED, MOST_CELLS = 400, 20_000_000  # the strongest; more would cost power, and then memory
MOST_ERAS, USES_AN_ERA = 6, 50  # as many as a figure's columns; and enough for a share to mean something
LEAST_SHIFT = 0.1  # in a member's share of a concept's uses, for it to bear on the collocates
IN_EACH = 20  # collocates listed for an era or a group
TESTS = ["slope", "p", "q", "verdict", "slope_low", "slope_high", "change_q"]
COLUMNS = ["collocate", "count", "log_dice", *TESTS, "kind"]
PART_COLUMNS = ["uses", "collocate", "count", "log_dice", "kind"]


def log_dice(together: np.ndarray, uses: np.ndarray | int, total: np.ndarray) -> np.ndarray:
    """14 + log2 of Dice's coefficient (Rychlý 2008), from the two words' counts together and apart."""
    return 14 + np.log2(2 * together / (uses + total))


@dataclass(frozen=True)
class Company:
    """The uses of a term, and those that have each of some collocates near. Documents are those of the counts."""

    words: list[str]
    uses: np.ndarray
    repeated_uses: np.ndarray
    near: sparse.csc_array  # documents x words
    repeated_near: sparse.csc_array

    def tested(self, design: Design) -> pd.DataFrame:
        """The trends table of the words, with the term's uses in the place of a document's tokens."""
        rows = np.flatnonzero(self.uses)
        part, near, repeats = design.part(rows), self.near[rows], self.repeated_near[rows]
        new = near - repeats
        own = replace(
            part,
            documents=replace(part.documents, tokens=self.uses[rows]),
            repeated=self.repeated_uses[rows],
            reference=lambda: new[:, reference_words(new.sum(axis=0))],
            permutations=1,
        )
        return trend_table(scan(self.words, near, own, repeats=repeats)["trends"])


@dataclass(frozen=True)
class ShiftingMember:
    """The member of a concept whose share of its uses grows most from the first era to the last."""

    group: int
    shares: np.ndarray  # in those two
    words: list[str]  # the tested collocates that show under half of their change beside the other members


@dataclass(frozen=True)
class Collocates:
    """The tables of one term or query."""

    uses: int
    table: pd.DataFrame  # COLUMNS, the strongest first
    by_era: pd.DataFrame  # era, then PART_COLUMNS
    by_group: pd.DataFrame  # group, then PART_COLUMNS
    changes: pd.DataFrame  # the trends table of those that were tested
    era_uses: pd.Series  # by the eras' dates
    era_near: pd.DataFrame  # eras x tested collocates: the uses that have each near
    member: ShiftingMember | None


class CollocateFinder:
    """Prepares once what a study decides. `of` then takes the hits of any query, in the order of the corpus."""

    def __init__(self, corpus: Corpus, design: Design) -> None:
        self.corpus, self.design, self.windows = corpus, design, Windows(corpus)
        self.counts = corpus.counts
        self.is_counted = self.counts.all_documents.tokens > 0
        self.row = np.cumsum(self.is_counted) - 1
        self.group = np.full(len(design.documents.id), len(design.groups))
        for number, (rows, _) in enumerate(design.groups.values()):
            self.group[rows] = number

    @cached_property
    def _by_period(self) -> sparse.csc_array:
        return self.counts.by_period()

    def of(self, hits: Hits) -> Collocates:
        """The collocates of these hits, which must be in documents that have counted tokens."""
        uses, period = self._by_document(hits), self.design.documents.period
        era_of_period, eras = self._eras(np.bincount(period, uses))
        era, groups = era_of_period[period], list(self.design.groups)
        in_eras, in_groups = self._meetings(hits, [(era, len(eras)), (self.group, len(groups) + 1)])
        together = in_eras.sum(axis=0)
        words = np.flatnonzero(together >= LEAST)
        table = self._ranked(words, together[words], len(hits.start), self.counts.totals[words])

        chosen = table[table["count"] >= LEAST_TESTED].head(MOST_TESTED)
        chosen = chosen[chosen["count"].clip(upper=len(uses)).cumsum() <= MOST_CELLS]
        company = self.company(hits, chosen.index.to_numpy())
        changes = company.tested(self.design) if len(chosen) else pd.DataFrame(columns=["token", *TESTS])
        table = table.join(changes.set_index("token")[TESTS], on="collocate")[COLUMNS].reset_index(drop=True)

        era_uses = pd.Series(np.bincount(era, uses)[: len(eras)].astype(np.int64), eras)
        era_totals = _pooled(self._by_period[:, words], era_of_period, len(eras))
        group_uses = pd.Series(
            np.bincount(self.group, uses, len(groups))[: len(groups)].astype(np.int64), groups
        )
        group_totals = (
            _pooled(self.counts.by_document(words), self.group, len(groups) + 1) if groups else era_totals
        )
        era_near = _pooled(company.near, era, len(eras))
        return Collocates(
            len(hits.start),
            table,
            self._in_parts("era", era_uses, words, in_eras, era_totals),
            self._in_parts("group", group_uses, words, in_groups, group_totals),
            changes,
            era_uses,
            pd.DataFrame(era_near, eras, company.words),
            self._shifting_member(hits, chosen.index.to_numpy(), era, era_near),
        )

    def _shifting_member(
        self, hits: Hits, words: np.ndarray, era: np.ndarray, era_near: np.ndarray
    ) -> ShiftingMember | None:
        """`era` is by document."""
        if len(era_near) < 2 or not hits.group.any():
            return None
        of_hit, ends, members = era[self.row[hits.document]], [0, len(era_near) - 1], hits.group.max() + 1
        uses = np.array([np.bincount(hits.group[of_hit == end], minlength=members) for end in ends])
        shares = uses / uses.sum(axis=1, keepdims=True)
        group = int((shares[1] - shares[0]).argmax())
        if shares[1, group] - shares[0, group] < LEAST_SHIFT:
            return None
        own = self.company(hits.take(hits.group == group), words)
        others = (era_near - _pooled(own.near, era, len(era_near)))[ends]
        others = others / np.maximum(uses.sum(axis=1) - uses[:, group], 1)[:, None]
        whole = np.diff(era_near[ends] / uses.sum(axis=1, keepdims=True), axis=0)[0]
        is_owed = (others[1] - others[0]) * np.sign(whole) < np.abs(whole) / 2
        return ShiftingMember(group, shares[:, group], np.array(own.words, object)[is_owed].tolist())

    def company(self, hits: Hits, words: np.ndarray) -> Company:
        """For these token numbers. A use counts once for a word, however often that stands near it."""
        column = np.full(len(self.counts.tokens) + 1, -1, np.int32)
        column[words] = np.arange(len(words))
        repeated = hits.take(self.corpus.origins(hits) != hits.document)
        near = []
        for some in (hits, repeated):
            matrix = sparse.csr_array((len(self.group), len(words)), dtype=np.int32)
            for part, tokens in self.windows.around(some) if len(words) and len(some.start) else ():
                columns = np.sort(column.take(tokens), axis=1)
                columns[:, 1:][columns[:, 1:] == columns[:, :-1]] = -1
                matrix += _tallied(columns, self.row[part.document], matrix.shape)
            near.append(matrix.tocsc())
        names = [self.counts.tokens[word] for word in words]
        return Company(names, self._by_document(hits), self._by_document(repeated), *near)

    def _by_document(self, hits: Hits) -> np.ndarray:
        return np.bincount(hits.document, minlength=len(self.row))[self.is_counted]

    def _eras(self, uses: np.ndarray) -> tuple[np.ndarray, list[str]]:
        """From the uses in each period: each period's era, and the eras' dates. A period outside them has none."""
        used = np.flatnonzero(uses) if uses.any() else np.arange(len(uses))
        era = time_blocks(uses[used], int(np.clip(uses.sum() // USES_AN_ERA, 1, MOST_ERAS)))
        firsts, lasts = used[starts(era)], used[np.append(starts(era)[1:], len(used)) - 1]
        of_period, (opens, closes) = np.full(len(uses), -1), period_dates(self.design.documents)
        for number, (first, last) in enumerate(zip(firsts, lasts, strict=True)):
            of_period[first : last + 1] = number
        dates = [date_range(opens[first], closes[last]) for first, last in zip(firsts, lasts, strict=True)]
        return np.where(of_period < 0, len(dates), of_period), dates

    def _meetings(self, hits: Hits, sortings: list[tuple[np.ndarray, int]]) -> list[sparse.csc_array]:
        """For each way to sort the documents into so many parts: parts x tokens, the meetings with the hits."""
        sums = [sparse.csr_array((parts, len(self.counts.tokens)), dtype=np.int64) for _, parts in sortings]
        for some, tokens in self.windows.around(hits):
            for at, (part, _) in enumerate(sortings):
                sums[at] += _tallied(tokens, part[self.row[some.document]], sums[at].shape)
        return [each.tocsc() for each in sums]

    def _ranked(self, words: np.ndarray, together: np.ndarray, uses: int, totals: np.ndarray) -> pd.DataFrame:
        """Indexed by the tokens' numbers."""
        columns = {
            "collocate": pd.array([self.counts.tokens[word] for word in words], "str"),
            "count": together,
            "log_dice": log_dice(together, uses, totals),
            "kind": KINDS[self.corpus.kinds[words]],
        }
        return pd.DataFrame(columns, words).sort_values("log_dice", ascending=False, kind="stable")

    def _in_parts(
        self, name: str, uses: pd.Series, words: np.ndarray, meetings: sparse.csc_array, totals: np.ndarray
    ) -> pd.DataFrame:
        """The strongest collocates within each era or group, by its own counts."""
        parts = []
        for (label, count), together, total in zip(
            uses.items(), meetings[:, words].toarray(), totals, strict=False
        ):
            met = together >= LEAST
            rows = self._ranked(words[met], together[met], count, total[met]).head(IN_EACH)
            parts.append(rows.assign(**{name: label}, uses=count))
        return pd.concat(parts or [pd.DataFrame()], ignore_index=True).reindex(columns=[name, *PART_COLUMNS])


def _tallied(columns: np.ndarray, row: np.ndarray, shape: tuple[int, int]) -> sparse.csr_array:
    """A count for each of a hit's `columns` that is not -1, in that hit's `row`. A product needs no sorting."""
    uses, is_met = len(row), columns >= 0
    starts = np.append(0, is_met.sum(axis=1).cumsum())
    by_use = sparse.csr_array((np.ones(starts[-1], np.int32), columns[is_met], starts), (uses, shape[1]))
    return (
        sparse.csc_array((np.ones(uses, np.int32), row, np.arange(uses + 1)), (shape[0], uses)).tocsr()
        @ by_use
    )


def _pooled(counts: sparse.csc_array, part: np.ndarray, parts: int) -> np.ndarray:
    """The rows of `counts`, summed by their part. Those of a later part are left out."""
    rows = np.flatnonzero(part < parts)
    return (sparse.csr_array((np.ones_like(rows), (part[rows], rows)), (parts, len(part))) @ counts).toarray()
