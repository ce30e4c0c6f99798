"""The loops over every word of the text, and over every sampled context."""

import numpy as np

from wordtide.compiled import U, compiled
from wordtide.corpus.lookup import slot_of

REACH = 3  # words kept on each side of an occurrence
# Added to a profile's squared length. Without it, two rare words that share one collocate are all but identical.
SLACK = 10.0
ONE = np.float32(1)
HYPHENED = 1 << 32


@compiled
def find_splits(
    words: np.ndarray, keys: np.ndarray, values: np.ndarray, hyphen: int
) -> tuple[np.ndarray, np.ndarray]:
    """Where two words stand together, or with a hyphen between, and their value in a `Lookup`.

    Its keys are first << 16 | second, plus HYPHENED for a hyphen.
    """
    starts, found, count = np.empty(len(words), np.int32), np.empty(len(words), np.int32), U(0)
    for at in range(len(words) - 2):
        second = HYPHENED | words[at + 2] if words[at + 1] == hyphen else np.int64(words[at + 1])
        starts[count], found[count] = at, values[slot_of(keys, np.int64(words[at]) << 16 | second)]
        count += U(found[count] >= 0)
    return starts[:count].copy(), found[:count].copy()


@compiled
def tally(
    forms: np.ndarray, is_repeated: np.ndarray, bounds: np.ndarray, eras: np.ndarray, counts: np.ndarray
) -> None:
    """Adds to eras x forms those that are not repeated. `bounds` part them by document, and an era of -1 skips one."""
    for own, era in enumerate(eras):
        if era >= 0:
            in_era = counts[era]
            for at in range(U(bounds[own]), U(bounds[own + 1])):
                in_era[U(forms[at])] += not is_repeated[at]


@compiled
def take_contexts(
    piece: tuple, uses: tuple, lengths: np.ndarray, halves: np.ndarray, quota: tuple, sample: tuple
) -> None:
    """Adds every so many uses of each form to `sample`, but for those in repeated text.

    `uses` is their forms, their positions (none, if there is one at each), and where each document's begin. `halves`
    is by the piece's documents. `quota` is by half and form: the share to take, the share that is owed so far, the
    next free row, and the end of the free rows.
    """
    words, is_repeated, bounds, documents, first_position = piece
    forms, places, firsts = uses
    step, due, free, ends = quota
    windows, in_document, positions = sample
    for own, half in enumerate(halves):
        if half < 0:
            continue
        steps, owed, rows = step[half], due[half], free[half]
        first, end = bounds[own], bounds[own + 1]
        for use in range(firsts[own], firsts[own + 1]):
            form, at = U(forms[U(use)]), places[U(use)] if len(places) else use
            owed[form] += steps[form] * (not is_repeated[U(at)])
            if owed[form] >= 1 and rows[form] < ends[half, form]:
                owed[form] -= 1
                row, after = rows[form], at + lengths[form]
                rows[form] += 1
                in_document[row], positions[row] = documents[own], first_position + at
                for away in range(REACH):
                    if at - 1 - away >= first:
                        windows[row, REACH - 1 - away] = words[U(at - 1 - away)]
                    if after + away < end:
                        windows[row, REACH + away] = words[U(after + away)]


@compiled
def count_features(
    windows: np.ndarray, offsets: np.ndarray, eras: np.ndarray, era_count: int, features: int
) -> np.ndarray:
    """Eras x features: how often each occurs. A feature is a word plus its place's offset; -1 skips a place."""
    counts = np.zeros((era_count, features), np.float32)
    for row in range(len(windows)):
        for place in range(2 * REACH):
            if offsets[place] >= 0:
                counts[U(eras[row]), U(windows[row, place] + offsets[place])] += 1
    return counts


@compiled
def profiles(
    windows: np.ndarray,
    offsets: np.ndarray,
    eras: np.ndarray,
    starts: np.ndarray,
    ends: np.ndarray,
    rates: np.ndarray,
    most: int,
) -> tuple[np.ndarray, np.ndarray]:
    """For each range of rows, its `most` telling features and their weights, as two arrays of ranges x `most`.

    `rates` is features x an even number of eras. A weight is the positive log ratio of the count to what the rows'
    own eras would give, discounted where the count is small. The weights' length is a little under 1.
    """
    found = np.zeros((len(starts), most), np.int32)
    weights = np.zeros((len(starts), most), np.float32)
    counts, met = np.zeros(len(rates), np.int32), np.empty(len(rates) + 1, np.uint32)
    ratio = np.empty(len(rates), np.float32)
    for form in range(len(starts)):
        size, in_era = 0, np.zeros(rates.shape[1], np.float32)
        for row in range(starts[form], ends[form]):
            in_era[eras[row]] += 1
            for place in range(2 * REACH):
                if offsets[place] >= 0:
                    feature = U(windows[row, place] + offsets[place])
                    met[size] = feature
                    size += counts[feature] == 0
                    counts[feature] += 1
        kept = 0
        for feature in met[:size]:
            count, counts[feature], own = np.float32(counts[feature]), 0, rates[feature]
            even = odd = np.float32(0)  # two sums, so that neither waits for the other
            for era in range(0, len(in_era), 2):
                even += in_era[U(era)] * own[U(era)]
                odd += in_era[U(era + 1)] * own[U(era + 1)]
            met[kept], ratio[kept] = feature, (count + ONE) / (even + odd + ONE)
            kept += bool(count > even + odd)
        # The last that has room is found with no sorting. Of any that tie with it, the first met are taken.
        bits = ratio[:kept].view(np.int32)  # which are in the same order
        least = _nth_largest(bits, most) if kept > most else 0
        ties, taken = int(most - _above(bits, least)), 0
        for at in range(kept):
            ties -= bits[at] == least
            if bits[at] > least or (bits[at] == least and ties >= 0):
                found[form, taken], weights[form, taken] = met[at], np.log(ratio[at])
                taken += 1
        weights[form] /= np.sqrt(np.sum(weights[form] ** 2) + SLACK)
    return found, weights


@compiled
def _above(values: np.ndarray, least: int) -> int:
    count, bound = np.int32(0), np.int32(least)
    for at in range(len(values)):
        count = np.int32(count + (values[at] > bound))
    return count  # type: ignore[return-value]


@compiled
def _nth_largest(values: np.ndarray, n: int) -> int:
    """Of positive numbers, by bisection, which is quicker than `np.partition` as it has no branch to mispredict."""
    low, high = 0, int(values.max())
    while low < high:
        middle = (low + high) // 2
        low, high = (middle + 1, high) if _above(values, middle) >= n else (low, middle)
    return low


@compiled
def nearest(
    features: np.ndarray, weights: np.ndarray, asked: np.ndarray, holders: tuple, most: int, both_ways: bool
) -> tuple[np.ndarray, np.ndarray]:
    """Profiles x `most`: for those `asked`, the others with the largest cosines, and those. Nearest first; 0 is none.

    `holders` is the profiles by feature: the starts, forms and weights of a compressed matrix. With `both_ways`, a
    profile is compared only with the later ones, and each cosine serves both: half the work, once all are asked.
    """
    starts, forms, values = holders
    neighbours = np.zeros((len(features), most), np.int32)
    cosines = np.zeros((len(features), most), np.float32)
    sums, least = np.zeros(len(features), np.float32), np.zeros(len(features), np.float32)

    def offer(form: int, other: int, cosine: float) -> None:
        place = most - 1
        while place and cosines[form, place - 1] < cosine:
            cosines[form, place], neighbours[form, place] = (
                cosines[form, place - 1],
                neighbours[form, place - 1],
            )
            place -= 1
        cosines[form, place], neighbours[form, place] = cosine, other
        least[form] = cosines[form, most - 1]

    starts, ends = starts[:-1].copy(), starts[1:]
    for form in asked:
        first = form + 1 if both_ways else 0
        for feature, weight in zip(features[form], weights[form]):  # noqa: B905 (numba has no `strict`)
            if weight > 0:
                while starts[feature] < ends[feature] and forms[starts[feature]] < first:
                    starts[feature] += 1
                for at in range(U(starts[feature]), U(ends[feature])):
                    sums[forms[at]] += weight * values[at]
        sums[form] = 0
        for other in range(U(first), U(len(sums))):
            if sums[other] > least[U(form)]:
                offer(form, other, sums[other])
            if both_ways and sums[other] > least[other]:
                offer(other, form, sums[other])
        sums[first:] = 0
    return neighbours, cosines


@compiled
def times_beside(
    windows: np.ndarray, starts: np.ndarray, ends: np.ndarray, forms: np.ndarray, others: np.ndarray
) -> np.ndarray:
    """How many of the sampled occurrences of each of `forms` have its one of `others` in their window."""
    times = np.zeros(len(forms), np.int32)
    counts, flat, counted = np.zeros(1 << 16, np.int16), windows.ravel(), -1
    for at, form in enumerate(forms):
        if form != counted:
            counts[: len(starts)], counted = 0, form
            for word in flat[starts[form] * 2 * REACH : ends[form] * 2 * REACH]:
                counts[word] += 1
        times[at] = counts[others[at]]
    return times
