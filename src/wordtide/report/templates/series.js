// Values by period. `periods` has a `label`, a `time` in years, an `ordinal` and `tokens` for each period that has text.

// Runs of periods with no gap between them, each as its first index and the one past its last. A missing value is a gap too.
// Where texts come only every few periods, as with a speech every fourth year, that rhythm is no gap.
export function unbrokenRuns(periods, values) {
  const runs = [];
  const steps = periods.ordinal.slice(1).map((ordinal, at) => ordinal - periods.ordinal[at]).sort((a, b) => a - b);
  const usual = steps[(steps.length - 1) >> 1];
  periods.ordinal.forEach((ordinal, at) => {
    if (values && !Number.isFinite(values[at])) return;
    if (runs.at(-1)?.[1] === at && ordinal - periods.ordinal[at - 1] < 2 * usual) runs.at(-1)[1] = at + 1;
    else runs.push([at, at + 1]);
  });
  return runs;
}

// A moving mean of `reach` periods on each side, which never reaches over a gap.
export function smoothed(values, periods, reach, weights) {
  if (!reach) return values;
  const means = new Float64Array(values.length).fill(NaN);
  for (const [first, end] of unbrokenRuns(periods, values)) {
    for (let at = first; at < end; at++) {
      let [sum, total] = [0, 0];
      for (let near = Math.max(first, at - reach); near < Math.min(end, at + reach + 1); near++) {
        sum += (weights?.[near] ?? 1) * values[near];
        total += weights?.[near] ?? 1;
      }
      means[at] = sum / total;
    }
  }
  return means;
}

// "1790–1824", or "2020-03 to 2020-06" where a dash would be lost among the hyphens. A period may name its `first` and `last` date.
export function span(periods, first, last) {
  const [from, to] = [(periods.first ?? periods.label)[first], (periods.last ?? periods.label)[last]];
  if (from === to) return from;
  return /-/.test(from + to) ? `${from} to ${to}` : `${from.split("–")[0]}–${to.split("–").at(-1)}`;
}
