"""The loops over every word of the text, and over every sampled context."""

import numpy as np

from wordtide.compiled import U, compiled
from wordtide.corpus.lookup import slot_of

REACH = 3  # words kept on each side of an occurrence
# Added to a profile's squared length. Without it, two rare words that share one collocate are all but identical.
SLACK = 10.0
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

    `rates` is features x eras. A weight is the positive log ratio of the count to what the rows' own eras would
    give, discounted where the count is small. The weights' length is a little under 1.
    """
    found = np.zeros((len(starts), most), np.int32)
    weights = np.zeros((len(starts), most), np.float32)
    counts, met = np.zeros(len(rates), np.int32), np.empty(len(rates), np.int32)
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
        weight, kept = np.empty(size, np.float32), 0
        for feature in met[:size]:
            count, counts[feature] = counts[feature], 0
            expected = np.float32(0)
            for era in range(len(in_era)):
                expected += in_era[era] * rates[feature, era]
            if count > expected > 0:
                met[kept] = feature
                weight[kept] = np.log((count + 1) / (expected + 1))
                kept += 1
        # The last that has room is found with no sorting. Of any that tie with it, the first met are taken.
        least = np.partition(weight[:kept], kept - most)[kept - most] if kept > most else np.float32(0)
        ties, taken = most - np.count_nonzero(weight[:kept] > least), 0
        for at in range(kept):
            ties -= weight[at] == least
            if weight[at] > least or (weight[at] == least and ties >= 0):
                found[form, taken], weights[form, taken] = met[at], weight[at]
                taken += 1
        weights[form] /= np.sqrt(np.sum(weights[form] ** 2) + SLACK)
    return found, weights


@compiled
def nearest(
    features: np.ndarray, weights: np.ndarray, asked: np.ndarray, holders: tuple, most: int
) -> tuple[np.ndarray, np.ndarray]:
    """For the `asked` profiles, the `most` others with the largest cosines, and those. Nearest first; 0 is none.

    `holders` is the profiles by feature: the starts, forms and weights of a compressed matrix.
    """
    starts, forms, values = holders
    neighbours = np.zeros((len(asked), most), np.int32)
    cosines = np.zeros((len(asked), most), np.float32)
    sums = np.zeros(len(features), np.float32)
    for row, form in enumerate(asked):
        for feature, weight in zip(features[form], weights[form]):  # noqa: B905 (numba has no `strict`)
            if weight > 0:
                for at in range(U(starts[feature]), U(starts[feature + 1])):
                    sums[forms[at]] += weight * values[at]
        sums[form], least = 0, np.float32(0)
        for other in range(len(sums)):
            if sums[other] > least:
                place = most - 1
                while place and cosines[row, place - 1] < sums[other]:
                    cosines[row, place] = cosines[row, place - 1]
                    neighbours[row, place] = neighbours[row, place - 1]
                    place -= 1
                cosines[row, place], neighbours[row, place] = sums[other], other
                least = cosines[row, most - 1]
        sums[:] = 0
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
