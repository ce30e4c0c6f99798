"""The compiled loops that find repeated text. They see words as `keys`: a hash for each type, or 0 for punctuation.

Each document gives a few seeds, hashes of runs of words chosen by winnowing (Schleimer, Wilkerson and Aiken 2003),
so that any long passage gives the same seed wherever it stands. Equal seeds are then checked against the text, and
extended to the passage's ends.
"""

import numpy as np

from wordtide.compiled import U, compiled

# Set phrases stay below this, even in diplomacy. The shortest prayers and licence notices reach it.
PASSAGE_WORDS = 30
PASSAGE_VARIETY = 18  # distinct words. Prose has about 24 in 30, and tables of figures may match by chance
SEED_WORDS = (
    14  # about half a passage: longer seeds must be kept more densely, and shorter ones meet by chance
)
SEEDS_A_PASSAGE = PASSAGE_WORDS - SEED_WORDS + 1  # of so many runs in a row, the least hash is kept
# Two people may both write “thank you so much, this helped”, but hardly the same dozen words.
COPY_VARIETY = 12

HALF, LOW = U(32), U((1 << 32) - 1)  # two numbers share each 64 bits, so that sorting needs no second array
_FACTOR = 0x9E3779B97F4A7C15
FACTOR, FACTOR_OF_OLDEST = U(_FACTOR), U(pow(_FACTOR, SEED_WORDS, 1 << 64))
RING = 63  # the latest 64 words are kept


@compiled
def take_seeds(
    stream: np.ndarray, keys: np.ndarray, starts: np.ndarray, places: np.ndarray
) -> tuple[np.ndarray, np.ndarray]:
    """A shard's seeds, as hash and place; and a hash of each document, or 0 if it is too plain to be a copy.

    `places` says where each document would start if the corpus were in order of date. One at -1 is left out.
    """
    seeds, count, wholes = np.empty(len(stream), U), 0, np.zeros(len(places), U)
    words, runs, positions = np.zeros(RING + 1, U), np.zeros(RING + 1, U), np.zeros(RING + 1, np.int64)
    met, followers = np.zeros(COPY_VARIETY, U), np.zeros(COPY_VARIETY, U)
    for document, place in enumerate(places):
        if place < 0:
            continue
        first, end = starts[document], starts[document + 1]
        whole, run, least, chosen, at = U(0), U(0), U(0), -RING, 0
        for position in range(U(first), U(end)):
            key = keys[stream[position]]
            if key == 0:
                continue
            whole, run = whole * FACTOR + key, run * FACTOR + key
            if at >= SEED_WORDS:
                run -= words[(at - SEED_WORDS) & RING] * FACTOR_OF_OLDEST
            words[at & RING], runs[at & RING], positions[at & RING] = key, run, position
            if at >= PASSAGE_WORDS - 1 and (run < least or at - chosen >= SEEDS_A_PASSAGE):
                passed, chosen, least = at - chosen >= SEEDS_A_PASSAGE, at, run
                for earlier in range(at - 1, at - SEEDS_A_PASSAGE * passed, -1):
                    if runs[earlier & RING] < least:
                        chosen, least = earlier, runs[earlier & RING]
                # The least of many has few high bits, so it is stirred before it is cut.
                seeds[count] = (least * FACTOR) & ~LOW | U(place + positions[chosen & RING] - first)
                count += 1
            at += 1
        wholes[document] = whole * U(_is_varied(stream[first:end], keys, met, followers))
    return seeds[:count], wholes


@compiled
def _is_varied(text: np.ndarray, keys: np.ndarray, met: np.ndarray, followers: np.ndarray) -> bool:
    """Whether enough of its words are unforeseen: not the one that last followed the word before."""
    known, unforeseen, before = 0, 0, U(0)
    for position in range(len(text)):
        key = keys[text[position]]
        if key != 0:
            at = 0
            while at < known and met[at] != before:
                at += 1
            unforeseen += at == known or followers[at] != key
            if unforeseen == COPY_VARIETY:
                return True
            known, met[at], followers[at], before = max(known, at + 1), before, key, key
    return False


@compiled
def pair_seeds(seeds: np.ndarray, places: np.ndarray, starts: np.ndarray, is_copy: np.ndarray) -> np.ndarray:
    """Overwrites the sorted seeds with pairs of positions: of a seed, and of its like in the earliest document.

    The other arrays have the documents in order of date. `starts` are their positions in the streams.
    """
    count, hash_, earliest, source, source_document = 0, LOW + U(1), np.int64(0), 0, np.intp(-1)
    # A search among all documents for each seed would leave the cache, and so grow faster than the corpus.
    step = places[-1] // len(places) + 1
    marks = np.searchsorted(places, np.arange(0, places[-1] + 2 * step, step), side="right") - 1
    for seed in seeds:
        place = np.int64(seed & LOW)
        if seed >> HALF != hash_:
            hash_, earliest, source_document = seed >> HALF, place, np.intp(-1)
            continue
        if source_document < 0:
            source_document = _document_at(earliest, places, marks, step)
            source = starts[source_document] + earliest - places[source_document]
        document = _document_at(place, places, marks, step)
        if document != source_document and not is_copy[document]:
            seeds[count] = U(starts[document] + place - places[document]) << HALF | U(source)
            count += 1
    return seeds[:count]


@compiled
def _document_at(place: int, places: np.ndarray, marks: np.ndarray, step: int) -> int:
    """`marks` has the document at every `step` places."""
    mark = min(place // step, len(marks) - 2)
    first, last = marks[mark], marks[mark + 1]
    while first < last:
        middle = (first + last + 1) >> 1
        first, last = (middle, last) if places[middle] <= place else (first, middle - 1)
    return first


@compiled
def extend_pairs(
    stream: np.ndarray, keys: np.ndarray, other: np.ndarray, other_keys: np.ndarray, pairs: np.ndarray
) -> np.ndarray:
    """The passages around these packed pairs of positions in two shards, which are in order of the first.

    Each row has a passage's first and last position in `stream`, the same in `other`, and its length in words.
    """
    passages, count, reached = np.empty((len(pairs), 5), np.int64), 0, -1
    met = np.zeros(PASSAGE_VARIETY, U)
    for pair in pairs:
        at, other_at = np.int64(pair >> HALF), np.int64(pair & LOW)
        if at <= reached or keys[stream[at]] != other_keys[other[other_at]]:
            continue
        first, other_first, before = _agree(stream, keys, at, other, other_keys, other_at, -1)
        last, other_last, after = _agree(stream, keys, at, other, other_keys, other_at, 1)
        if before + 1 + after < PASSAGE_WORDS:
            continue
        reached, known = last, 0
        for position in range(first, last + 1):
            key = keys[stream[position]]
            if key != 0 and key not in met[:known]:
                met[known], known = key, known + 1
            if known == PASSAGE_VARIETY:
                row, count = passages[count], count + 1
                row[0], row[1], row[2], row[3], row[4] = (
                    first,
                    last,
                    other_first,
                    other_last,
                    before + 1 + after,
                )
                break
    return passages[:count].copy()


@compiled
def _agree(
    stream: np.ndarray,
    keys: np.ndarray,
    at: int,
    other: np.ndarray,
    other_keys: np.ndarray,
    other_at: int,
    step: int,
) -> tuple[int, int, int]:
    """The furthest positions up to which two texts have the same words, going by `step`; and how many words."""
    words = 0
    while True:
        here, there = at + step, other_at + step
        while stream[here] and not keys[stream[here]]:
            here += step
        while other[there] and not other_keys[other[there]]:
            there += step
        if not stream[here] or keys[stream[here]] != other_keys[other[there]]:
            return at, other_at, words
        at, other_at, words = here, there, words + 1
