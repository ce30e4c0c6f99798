"""Corpora whose true trends are known: real ones with their dates shuffled, and simulated ones."""

from dataclasses import dataclass, field, replace

import numpy as np
from scipy import sparse

from wordtide.corpus.counts.documents import subset
from wordtide.corpus.model import Documents, Periods
from wordtide.stats.scan.design import Design, reference_words
from wordtide.stats.scan.grouping import codes

MIN_COUNT = 20


@dataclass(frozen=True)
class Corpus:
    documents: Documents
    counts: sparse.csc_array  # documents x words
    reference: sparse.csc_array  # documents x the most frequent words
    cluster: str | None = None
    adjust: list[str] = field(default_factory=list)
    slopes: np.ndarray | float = 0.0  # the truth, in log odds a year
    originals: np.ndarray | None = None

    @classmethod
    def of(cls, documents, counts, **settings):
        counts = sparse.csc_array(counts)
        frequent = reference_words(counts.sum(axis=0))
        return cls(documents, counts, counts[:, frequent], **settings)

    def design(self, **settings):
        return Design.of(
            self.documents,
            cluster=self.cluster,
            adjust=self.adjust,
            reference=self.reference,
            originals=self.originals,
            **settings,
        )

    def part(self, rows):
        """These documents, with the words that a study of them would analyse."""
        counts = self.counts[rows]
        counts = counts[:, counts.sum(axis=0) >= MIN_COUNT]
        return Corpus.of(subset(self.documents, rows), counts, cluster=self.cluster, adjust=self.adjust)

    def within(self, first, last):
        years = self.documents.periods.time[self.documents.period]
        return self.part(np.flatnonzero((first <= years) & (years <= last)))

    def redated(self, period):
        return replace(self, documents=replace(self.documents, period=period))


def dated(years, tokens, **metadata):
    """Documents with these years, sizes and metadata columns."""
    known, period = np.unique(years, return_inverse=True)
    return Documents(
        id=[f"text {number}" for number in range(len(period))],
        date=[str(year) for year in years],
        period=period,
        tokens=np.broadcast_to(tokens, period.shape).astype(np.int64),
        metadata={name: [str(value) for value in values] for name, values in metadata.items()},
        periods=Periods([str(year) for year in known], known.astype(float), known),
    )


def clusters_shuffled(corpus, random):
    """Each author's documents stay together, the authors come in random order, and the years are dealt again."""
    period, (author, names) = corpus.documents.period, codes(corpus.documents.metadata[corpus.cluster])
    order = np.lexsort((period, random.permutation(len(names))[author]))
    return corpus.redated(np.sort(period)[order.argsort()])


def runs_shuffled(corpus, random, length=4):
    """Runs of neighbouring periods stay together, in random order."""
    run = np.arange(len(corpus.documents.periods.label)) // length
    order = random.permutation(run[-1] + 1)[run].argsort(kind="stable")
    return corpus.redated(order.argsort()[corpus.documents.period])


def documents_dealt(corpus, random):
    """Each period keeps its number of documents."""
    return corpus.redated(random.permutation(corpus.documents.period))


def years_shuffled(corpus, random, years):
    """A few neighbouring years, in random order."""
    first = random.choice(corpus.documents.periods.time[:-years])
    part = corpus.within(first, first + years - 1)
    return runs_shuffled(part, random, length=1)


def three_times(scenario, random):
    """Every document has two copies, and no cluster is named."""
    corpus = scenario(random)
    rows = np.arange(3 * len(corpus.documents.id)) // 3
    copied = Corpus.of(subset(corpus.documents, rows), corpus.counts[rows], slopes=corpus.slopes)
    return replace(copied, originals=3 * rows)


def period_noise(random, periods, words, deviation, correlation):
    """Periods x words, on the log scale. A correlation of one is a random walk that ends at `deviation`."""
    noise = random.normal(0, deviation, (periods, words))
    if correlation == 1:
        return noise.cumsum(axis=0) / np.sqrt(periods)
    for period in range(1, periods):
        noise[period] = correlation * noise[period - 1] + np.sqrt(1 - correlation**2) * noise[period]
    return noise


def bursty_counts(random, tokens, rates, shape=0.3):
    """Documents x words. Each document's own rate is gamma distributed about `rates`."""
    return random.poisson(tokens[:, None] * rates * random.gamma(shape, 1 / shape, rates.shape))


def simulated(
    random, periods, *, noise=0.0, correlation=0.0, genres=False, trends=False, fivefold=0.0, words=1000
):
    """At least 600 documents by 60 authors with their own habits, whose careers overlap.

    The last period has eight times the documents of the first. With `genres`, one of two genres grows from a
    tenth of the documents to nine tenths. With `trends`, words change by up to tenfold either way.
    `fivefold` is a share of the words that instead rise or fall exactly fivefold.
    """
    growth = np.geomspace(1, 8, periods)
    period = np.repeat(np.arange(periods), np.ceil(600 * growth / growth.sum()).astype(int))
    time, place = period / (periods - 1), np.linspace(0, 1, len(period))
    author = (random.uniform(place - 0.25, place + 0.25) + 0.25) * 40 // 1
    genre = random.random(len(period)) < 0.1 + 0.8 * time
    tokens = np.maximum(200, random.lognormal(7.8, 0.6, len(period))).astype(int)
    changes = random.uniform(-1, 1, words) * np.log(10) * trends
    if fivefold:
        changes = np.log(5) * random.choice([-1, 1], words) * (random.random(words) < fivefold)
    log_rates = (
        np.log(np.geomspace(2e-3, 1.5e-5, words))
        + random.normal(0, 0.5, (60, words))[author.astype(int)]
        + period_noise(random, periods, words, noise, correlation)[period]
        + np.outer(genre, random.normal(0, 1, words)) * genres
        + np.outer(time - 0.5, changes)
    )
    # As in real text, the rarer a word is, the more it comes in bursts.
    counts = bursty_counts(random, tokens, np.exp(log_rates), np.geomspace(2, 0.1, words))
    documents = dated(1800 + period, tokens, author=author, genre=genre)
    return Corpus.of(
        documents, counts, cluster="author", adjust=["genre"] * genres, slopes=changes / (periods - 1)
    )


def planted(corpus, random, courses, noise=0.3):
    """The corpus with new words in place of its own. `courses` is periods x words, per million."""
    documents = corpus.documents
    noise = period_noise(random, *courses.shape, deviation=noise, correlation=0.5)
    counts = bursty_counts(random, documents.tokens, (courses * np.exp(noise))[documents.period] / 1e6)
    return replace(corpus, counts=sparse.csc_array(counts))


def shaped_courses(random, years, words):
    """For each planted shape: periods x words of tenfold changes, their years, and how near a year must be."""
    span, at = np.ptp(years), random.integers(len(years) // 5, len(years) * 4 // 5, words)
    away = years[:, None] - years[at]
    bell = np.exp(-0.5 * (away / (span / 15)) ** 2)
    return {
        "peak": (1 + 9 * bell, years[at], span / 25),
        "step": (1 + 9 * ((away >= 0) == (np.arange(words) % 2 == 0)), years[at], span / 75),
        "spike": (1 + 9 * (away == 0), years[at], 0),
        "flat": (np.ones(away.shape), None, None),
    }
