// The explorer's data: a column for each figure of a word, and its counts in the periods where it occurs.
import { embedded, unpack } from "./packed.js";
import { plain } from "./search.js";
import { smoothed, unbrokenRuns } from "./series.js";

async function unpackAll(columns) {
  return Object.fromEntries(await Promise.all(Object.entries(columns).map(async ([name, column]) => [name, await unpack(column)])));
}

// The phrases' rows after the words'. Their cells follow the words' cells too.
function joined(words, phrases) {
  const starts = Float64Array.from(phrases.starts.subarray(1), (start) => start + words.starts.at(-1));
  const more = { ...phrases, starts, opening: [] };
  const join = (first, second) => {
    if (Array.isArray(first)) return first.concat(second);
    const both = new Float64Array(first.length + second.length);
    both.set(first);
    both.set(second, first.length);
    return both;
  };
  return Object.fromEntries(Object.entries(words).map(([name, column]) => [name, join(column, more[name])]));
}

export async function loadData() {
  const packed = embedded("explorer-data");
  const words = await unpackAll(packed.columns);
  const columns = packed.phrases ? joined(words, await unpackAll(packed.phrases)) : words;
  const { periods, adjusted, vocabulary, examples } = packed;
  // A phrase that is also one of the user's terms is shown once, as the term.
  const numberOf = new Map(columns.token.map((token, word) => [token, word]).reverse());
  const concepts = new Map(Object.entries(packed.concepts));
  return { periods, adjusted, vocabulary, examples, concepts, numberOf, plain: columns.token.map(plain), ...columns };
}

export const isStandardised = (data, unit) => Boolean(data.adjusted) && unit === "rate";

export function observed(data, word, unit) {
  const values = new Float64Array(data.periods.label.length);
  for (let cell = data.starts[word]; cell < data.starts[word + 1]; cell++) {
    const period = data.cell_period[cell];
    const count = data.cell_count[cell];
    values[period] = unit === "count" ? count : isStandardised(data, unit) ? data.cell_rate[cell] : (1e6 * count) / data.periods.tokens[period];
  }
  return values;
}

// The observed values, or their moving mean. Rates are weighted by their periods' tokens.
export function course(data, word, unit, reach) {
  return smoothed(observed(data, word, unit), data.periods, reach, unit === "count" ? null : data.periods.tokens);
}

// The logistic trend and its band in each period, or null where it does not describe the word, or is not in this unit.
export function fitted(data, word, unit) {
  if (!data.is_line[word] || (data.adjusted && unit !== "rate")) return null;
  const curve = (side) =>
    data.periods.time.map((year, period) => {
      const away = year - data.centre_year[word];
      const tilt = (side * away > 0 ? data.slope_high : data.slope_low)[word] - data.slope[word];
      const margin = Math.hypot(data.centre_margin[word], away * tilt);
      const share = 1 / (1 + Math.exp(-(data.centre_log_odds[word] + data.slope[word] * away + side * margin)));
      return share * (unit === "count" ? data.periods.tokens[period] : 1e6);
    });
  return { curve: curve(0), band: { low: curve(-1), high: curve(1) } };
}

// The observed course, or its moving mean, with a 95% band: Poisson's, widened by how much neighbouring periods differ.
export function banded(data, word, unit, reach) {
  const { periods } = data;
  const counts = observed(data, word, "count");
  const roots = counts.map((count, at) => Math.sqrt(count / periods.tokens[at]));
  const moves = periods.tokens.slice(1).flatMap((tokens, at) =>
    counts[at] + counts[at + 1] ? [(4 * (roots[at + 1] - roots[at]) ** 2) / (1 / tokens + 1 / periods.tokens[at])] : [],
  );
  // The median, which no jump disturbs, is 0.455 of the mean of squared normal values.
  const dispersion = Math.max(1, (moves.sort((a, b) => a - b)[moves.length >> 1] ?? 0) / 0.455);
  const line = course(data, word, unit, reach);
  const typical = line.reduce((a, b) => a + b) / line.filter(Boolean).length;
  const [low, high] = [[], []];
  for (const [first, end] of unbrokenRuns(periods)) {
    for (let at = first; at < end; at++) {
      const window = periods.tokens.slice(Math.max(first, at - reach), Math.min(end, at + reach + 1));
      // A word is burstier where it is common.
      const step = 3.84 * (1 + (dispersion - 1) * Math.sqrt(line[at] / typical || 0)) * (unit === "count" ? 1 / window.length : 1e6 / window.reduce((a, b) => a + b));
      const half = Math.sqrt(step * (line[at] + step / 4));
      [low[at], high[at]] = [Math.max(0, line[at] + step / 2 - half), line[at] + step / 2 + half];
    }
  }
  return { band: { low, high } };
}
