// Draws series over time as SVG. chart.js makes the drawing answer to a reader.
import { svg } from "./dom.js";
import { unbrokenRuns } from "./series.js";

const COLOURS = ["#0072B2", "#D55E00", "#000000", "#009E73", "#CC79A7", "#B87F00", "#3A9AD4", "#767676"];
const DASHES = ["", "7 3", "2 2", "9 3 2 3"];
const UNITS = { rate: "Per million tokens", count: "Count", share: "Share" };
const SOFT = "#56616b";
const LINE = 16; // the height of a line of text

// The colour and dashes of a series. No two of the first 32 are alike.
export function stroke(index) {
  const dashes = DASHES[(index + Math.floor(index / COLOURS.length)) % DASHES.length];
  return { stroke: COLOURS[index % COLOURS.length], "stroke-dasharray": dashes, fill: "none" };
}

// "Per million tokens, standardised for country, smoothed over 5 periods"
export function axisTitle({ unit = "rate", title = UNITS[unit], standardised, smoothed }) {
  return [title, standardised && `standardised for ${standardised}`, smoothed > 1 && `smoothed over ${smoothed} periods`].filter(Boolean).join(", ");
}

const scale = (from, to, start, end) => (value) => start + (to === from ? 0.5 : (value - from) / (to - from)) * (end - start);
const largest = (values) => values.reduce((most, value) => (value > most ? value : most), 0);
const label = (attributes, words) => svg("text", { fill: SOFT, ...attributes }, words);
const ruler = document.createElement("canvas").getContext("2d");
ruler.font = "12px sans-serif";
const widthOf = (words) => ruler.measureText(words).width;

function roundStep(range, count) {
  const power = 10 ** Math.floor(Math.log10(range / count));
  return power * [1, 2, 5, 10].find((step) => step * power >= range / count);
}

function trace(periods, values, x, y, [first, end]) {
  return periods.time.slice(first, end).map((time, at) => `${x(time).toFixed(1)},${y(values[first + at]).toFixed(1)}`);
}

// A period with no text breaks the line. One that stands alone is a dot.
function brokenPath(periods, values, x, y) {
  return unbrokenRuns(periods, values).map((run) => `M${trace(periods, values, x, y, run).join("L")}h0`).join("");
}

export function sparkline(periods, values) {
  const x = scale(periods.time[0], periods.time.at(-1), 2, 98);
  const d = brokenPath(periods, values, x, scale(0, largest(values) || 1, 19, 2));
  const path = svg("path", { d, ...stroke(0), "stroke-linecap": "round", "stroke-width": periods.time.length > 100 ? 1 : 1.5 });
  return svg("svg", { width: 100, height: 21, "aria-hidden": true }, path);
}

function timeTicks(periods, count) {
  const [first, last] = [periods.time[0], periods.time.at(-1)];
  if (last - first >= count && periods.time.length > count) {
    const step = roundStep(last - first, count);
    const years = Array.from({ length: count + 1 }, (_, at) => (Math.ceil(first / step) + at) * step);
    return years.filter((year) => year <= last).map((year) => [year, String(year)]);
  }
  const ticks = [];
  periods.time.forEach((time, at) => {
    if (!at || time - ticks.at(-1)[0] >= (last - first) / count) ticks.push([time, periods.label[at]]);
  });
  return ticks;
}

function wrapped(words, width) {
  const lines = [];
  for (const word of words.split(" ")) {
    if (lines.length && widthOf(`${lines.at(-1)} ${word}`) <= width) lines.push(`${lines.pop()} ${word}`);
    else lines.push(word);
  }
  return lines;
}

// Every curve's whole name beside a sample of its line, in rows from `top`. Gives the marks, and the height that they take.
function legend(series, width, top) {
  let [across, down] = [0, top + LINE];
  const marks = series.flatMap(({ name }, index) => {
    const room = widthOf(name) + 44;
    if (across && across + room > width) [across, down] = [0, down + LINE];
    across += room;
    return [svg("path", { d: `M${across - room},${down - 4}h22`, ...stroke(index), "stroke-width": 2 }), label({ x: across - room + 27, y: down, fill: "#1d2329" }, name)];
  });
  return [marks, down - top + 6];
}

// Each name at the end of its curve, pushed apart where they would overlap.
function endLabels(series, y, { right, top, bottom }) {
  const ends = series.map(({ name, values }, index) => ({ name, index, level: y(values.findLast(Number.isFinite) ?? 0) })).sort((a, b) => b.level - a.level);
  ends.forEach((end, at) => (end.level = Math.min(end.level, at ? ends[at - 1].level - 14 : bottom)));
  ends.reverse().forEach((end, at) => (end.level = Math.max(end.level, at ? ends[at - 1].level + 14 : top)));
  return ends.map(({ name, index, level }) => label({ x: right + 8, y: level + 4, fill: stroke(index).stroke }, name));
}

function curves(periods, { values, band, curve, dots, weights, bridged }, index, x, y) {
  const colour = stroke(index).stroke;
  const whole = { ordinal: periods.time.map((_, at) => at), time: periods.time }; // a fit runs on over gaps
  const outline = (run) => `M${[...trace(periods, band.high, x, y, run), ...trace(periods, band.low, x, y, run).reverse()].join("L")}Z`;
  const dotted = unbrokenRuns(periods, values).filter(([first, end]) => dots || end - first === 1 || periods.time.length <= 40);
  const points = dotted.flatMap((run) => trace(periods, values, x, y, run)).map((point) => `M${point}h0`);
  const heaviest = weights && largest(weights);
  const sized = (at) => svg("circle", { cx: x(periods.time[at]), cy: y(values[at]), r: 1.5 + 4.5 * Math.sqrt(weights[at] / heaviest) });
  const present = [...values.keys()].filter((at) => Number.isFinite(values[at]));
  const bridge = `M${present.map((at) => trace(periods, values, x, y, [at, at + 1])).join("L")}`;
  return [
    bridged && present.length > 1 && svg("path", { class: "bridge", d: bridge, ...stroke(index), opacity: 0.3 }),
    band && svg("path", { class: "band", d: unbrokenRuns(whole, band.high).map(outline).join(""), fill: colour, opacity: 0.13 }),
    curve && svg("path", { class: "fit", d: brokenPath(whole, curve, x, y), ...stroke(index), ...(dots ? { "stroke-width": 2 } : { opacity: 0.7 }) }),
    !dots && svg("path", { class: "series", d: brokenPath(periods, values, x, y), ...stroke(index), "stroke-width": 1.8, "stroke-linejoin": "round" }),
    weights
      ? svg("g", { class: "dots", fill: colour, opacity: 0.55 }, ...present.map(sized))
      : svg("path", { class: "dots", d: points.join(""), stroke: colour, "stroke-width": periods.time.length > 60 ? 4 : 6, "stroke-linecap": "round", opacity: dots ? 0.6 : 1 }),
  ].filter(Boolean);
}

// Gives the drawing, with its time scale `x` and the `top` and `bottom` of its plot. Names stand at the curves' ends
// where there is room, and otherwise in a legend, unless the page has a key of its own (`keyed`).
export function plot({ periods, series, axis = {}, keyed = false }, width) {
  const longest = largest(series.map(({ name }) => widthOf(name)));
  const atEnds = width > 560 && longest < 150;
  const titles = wrapped(axisTitle(axis), width).map((line, at) => label({ x: 0, y: 12 + at * LINE }, line));
  const [key, keyHeight] = atEnds || keyed ? [[], 0] : legend(series, width, titles.length * LINE);
  const top = 10 + titles.length * LINE + keyHeight;
  const bottom = top + (width > 560 ? 300 : 220);

  const isShare = axis.unit === "share";
  const most = isShare ? 1 : 1.02 * largest(series.map(({ values }) => largest(values))) || 1;
  const step = isShare ? 0.25 : Math.max(roundStep(most, 8), axis.unit === "count" ? 1 : 0);
  const format = isShare ? { style: "percent" } : { notation: most >= 1e6 ? "compact" : "standard", maximumSignificantDigits: 4 };
  const levels = Array.from({ length: Math.ceil(most / step) + 1 }, (_, at) => [at * step, (at * step).toLocaleString("en", format)]);
  const [left, right] = [10 + largest(levels.map(([, words]) => widthOf(words))), width - (atEnds ? Math.max(longest + 14, 30) : 24)];
  const x = scale(periods.time[0], periods.time.at(-1), left + 8, right);
  const y = scale(0, levels.at(-1)[0], bottom, top);

  const height = bottom + 28;
  const drawing = svg("svg", { width, height, viewBox: `0 0 ${width} ${height}`, "font-size": 12, "font-family": "sans-serif" }, ...titles, ...key);
  for (const [level, words] of levels) {
    drawing.append(svg("path", { d: `M${left},${y(level)}H${right}`, stroke: level ? "#e6eaed" : SOFT }));
    drawing.append(label({ x: left - 6, y: y(level) + 4, "text-anchor": "end" }, words));
  }
  for (const [time, words] of timeTicks(periods, Math.max(2, Math.floor((right - left) / 75)))) {
    drawing.append(svg("path", { d: `M${x(time)},${bottom}v5`, stroke: SOFT }));
    drawing.append(label({ x: Math.min(x(time), width - widthOf(words) / 2), y: bottom + 19, "text-anchor": "middle" }, words));
  }
  for (const [name, time] of periods.events ?? []) {
    if (time < periods.time[0] || time > periods.time.at(-1)) continue;
    drawing.append(svg("path", { class: "event", d: `M${x(time)},${top}V${bottom}`, stroke: "#767676", "stroke-dasharray": "4 2" }));
    drawing.append(label({ transform: `translate(${x(time) - 4},${top}) rotate(-90)`, "text-anchor": "end" }, name));
  }
  // The inner drawing cuts off any band that runs past the axis.
  const frame = { y: top - 6, width, height: bottom - top + 12, viewBox: `0 ${top - 6} ${width} ${bottom - top + 12}` };
  const clipped = (value) => Math.max(y(value), -2 * height);
  drawing.append(svg("svg", frame, ...series.flatMap((one, index) => curves(periods, one, index, x, clipped))));
  if (atEnds) drawing.append(...endLabels(series, y, { right, top, bottom }));
  return { drawing, x, top, bottom };
}
