// The explorer's charts, as SVG. Users' text only ever enters the page as text nodes.

const COLOURS = ["#0072B2", "#D55E00", "#000000", "#009E73", "#CC79A7", "#B87F00", "#3A9AD4", "#767676"];
const DASHES = ["", "7 3", "2 2", "9 3 2 3"];

function fill(node, attributes, children) {
  for (const [name, value] of Object.entries(attributes)) node.setAttribute(name, value);
  node.append(...children);
  return node;
}
const html = (tag, attributes = {}, ...children) => fill(document.createElement(tag), attributes, children);
const svg = (tag, attributes = {}, ...children) =>
  fill(document.createElementNS("http://www.w3.org/2000/svg", tag), attributes, children);

const stroke = (index) => ({ stroke: COLOURS[index], "stroke-dasharray": DASHES[index % DASHES.length], fill: "none" });
const scale = (from, to, start, end) => (value) => start + ((value - from) / (to - from || 1)) * (end - start);
const largest = (values) => values.reduce((most, value) => (value > most ? value : most), 0);

function roundStep(span, count) {
  const power = 10 ** Math.floor(Math.log10(span / count));
  return power * [1, 2, 5, 10].find((step) => step * power >= span / count);
}

function trace(periods, values, x, y, [first, end]) {
  return periods.time.slice(first, end).map((time, at) => `${x(time).toFixed(1)},${y(values[first + at]).toFixed(1)}`);
}

// A period with no text breaks the line. One that stands alone is a dot.
function brokenPath(periods, values, x, y) {
  return unbrokenRuns(periods).map((run) => `M${trace(periods, values, x, y, run).join("L")}h0`).join("");
}

function sparkline(periods, values) {
  const x = scale(periods.time[0], periods.time.at(-1), 2, 98);
  const d = brokenPath(periods, values, x, scale(0, largest(values), 19, 2));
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

// `series` have a name, values and perhaps a fit. `onPoint` hears which period the pointer or the arrow keys are on.
function lineChart({ periods, series, unitName, width, onPoint }) {
  const labelled = width > 560;
  const height = labelled ? 360 : 280;
  const [left, right, top, bottom] = [62, width - (labelled ? 120 : 30), 26, height - 28];
  const most = largest(series.map((one) => largest(one.values))) || 1;
  const step = Math.max(roundStep(most, 9), unitName === "Count" ? 1 : 0);
  const steps = Math.ceil((most * 1.02) / step);
  const x = scale(periods.time[0], periods.time.at(-1), left + 8, right);
  const y = scale(0, steps * step, bottom, top);
  const clipped = (value) => Math.max(y(value), -2 * height);
  const text = (attributes, words) => svg("text", { fill: "#56616b", ...attributes }, words);
  const names = series.map((one) => one.name).join(", ") || "no words";
  const chart = svg("svg", {
    width, height, viewBox: `0 0 ${width} ${height}`, "font-size": 12, "font-family": "sans-serif", role: "img", tabindex: 0,
    "aria-label": `${unitName} of ${names}, from ${periods.label[0]} to ${periods.label.at(-1)}. Arrow keys read out each period.`,
  });

  chart.append(text({ x: 0, y: 12 }, unitName));
  for (let at = 0; at <= steps; at++) {
    const level = y(at * step);
    const label = (at * step).toLocaleString("en", { notation: most >= 1e6 ? "compact" : "standard", maximumSignificantDigits: 4 });
    chart.append(svg("path", { d: `M${left},${level}H${right}`, stroke: at ? "#e6eaed" : "#56616b" }));
    chart.append(text({ x: left - 6, y: level + 4, "text-anchor": "end" }, label));
  }
  for (const [time, label] of timeTicks(periods, Math.max(2, Math.floor((right - left) / 85)))) {
    chart.append(svg("path", { d: `M${x(time)},${bottom}v5`, stroke: "#56616b" }));
    chart.append(text({ x: x(time), y: bottom + 19, "text-anchor": "middle" }, label));
  }

  for (const [name, time] of periods.events ?? []) {
    if (time < periods.time[0] || time > periods.time.at(-1)) continue;
    chart.append(svg("path", { class: "event", d: `M${x(time)},${top}V${bottom}`, stroke: "#767676", "stroke-dasharray": "4 2" }));
    chart.append(text({ transform: `translate(${x(time) - 4},${top}) rotate(-90)`, "text-anchor": "end" }, name));
  }

  const plot = svg("svg", { y: top, width, height: bottom - top + 4, viewBox: `0 ${top} ${width} ${bottom - top + 4}` });
  const whole = [0, periods.time.length];
  const runs = unbrokenRuns(periods);
  series.forEach(({ values, fit }, index) => {
    if (fit?.high.every(Number.isFinite)) {
      const edge = [...trace(periods, fit.high, x, clipped, whole), ...trace(periods, fit.low, x, clipped, whole).reverse()];
      plot.append(svg("path", { class: "band", d: `M${edge.join("L")}Z`, fill: COLOURS[index], opacity: 0.13 }));
    }
    if (fit?.isLogistic) plot.append(svg("path", { class: "fit", d: `M${trace(periods, fit.line, x, clipped, whole).join("L")}`, ...stroke(index), opacity: 0.7 }));
    plot.append(svg("path", { class: "series", d: brokenPath(periods, values, x, y), ...stroke(index), "stroke-width": 1.8, "stroke-linejoin": "round" }));
    const dotted = runs.filter(([first, end]) => end - first === 1 || periods.time.length <= 40);
    const dots = dotted.flatMap((run) => trace(periods, values, x, y, run)).map((point) => `M${point}h0`);
    plot.append(svg("path", { d: dots.join(""), stroke: COLOURS[index], "stroke-width": 6, "stroke-linecap": "round" }));
  });
  chart.append(plot);

  if (labelled) {
    const ends = series.map((one, index) => ({ ...one, index, level: y(one.values.at(-1)) })).sort((a, b) => b.level - a.level);
    ends.forEach((end, at) => (end.level = Math.min(end.level, at ? ends[at - 1].level - 14 : bottom)));
    ends.reverse().forEach((end, at) => (end.level = Math.max(end.level, at ? ends[at - 1].level + 14 : top)));
    for (const { name, index, level } of ends) {
      chart.append(text({ x: right + 8, y: level + 4, fill: COLOURS[index] }, name.length > 17 ? `${name.slice(0, 16)}…` : name));
    }
  }

  const cursor = chart.appendChild(svg("path", { stroke: "#98a2ab" }));
  let current = 0;
  const point = (period) => {
    current = Math.max(0, Math.min(period, periods.time.length - 1));
    cursor.setAttribute("d", `M${x(periods.time[current])},${top}V${bottom}`);
    onPoint(current);
  };
  chart.addEventListener("pointermove", (event) => {
    const across = event.clientX - chart.getBoundingClientRect().left;
    const distances = periods.time.map((time) => Math.abs(x(time) - across));
    point(distances.reduce((best, distance, at) => (distance < distances[best] ? at : best), 0));
  });
  chart.addEventListener("pointerleave", () => cursor.removeAttribute("d"));
  chart.addEventListener("keydown", (event) => {
    const move = { ArrowLeft: -1, ArrowRight: 1 }[event.key];
    if (move) point(current + move);
  });
  return chart;
}
