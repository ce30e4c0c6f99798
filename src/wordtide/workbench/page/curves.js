// The charts, and the periods that are picked on them.
import { keepButton } from "./keeping.js";
import { button, byId, put } from "./parts.js";
import { TimeChart } from "./shared/chart.js";
import { asCsv, download, formatted, html } from "./shared/dom.js";
import { smoothed, span } from "./shared/series.js";
import { change, known, state } from "./state.js";
import { drawVerdicts } from "./verdicts.js";

const MOST_BANDS = 3; // more hide each other
const charts = []; // they outlive each answer, so that they keep the focus
let panels = [];
let picked;

const numbers = (values) => values.map((value) => value ?? NaN);

function rateSeries(name, { counts, rates, tokens }, periods, fitted) {
  const isCount = state.unit === "count";
  const raw = isCount ? counts.map((count, at) => (rates[at] === null ? NaN : count)) : numbers(rates);
  const values = smoothed(raw, periods, Number(state.smooth), isCount ? null : (tokens ?? periods.tokens));
  const remark = (at) => (isCount || rates[at] === null ? "" : ` from ${formatted(counts[at])} hit${counts[at] === 1 ? "" : "s"}`);
  const fit = state.fit && !isCount && fitted?.fit && { curve: numbers(fitted.fit), band: { low: numbers(fitted.low), high: numbers(fitted.high) } };
  return { name, values, remark, bridged: true, ...fit };
}

function ratePanels({ periods, curves, standardised }) {
  const axis = { unit: state.unit, smoothed: 2 * Number(state.smooth) + 1 };
  if (!state.by) {
    const series = curves.map((curve) => rateSeries(curve.name, curve, periods, curve));
    return [{ periods, series, axis: { ...axis, standardised: state.unit === "rate" && standardised } }];
  }
  return curves.map(({ name, groups }) => ({
    periods: { ...periods, tokens: null },
    series: groups.map((group) => rateSeries(group.name, group, periods)),
    axis: { ...axis, title: `“${name}” ${state.unit === "rate" ? "per million tokens" : "counted"} in each ${state.by}` },
  }));
}

function sharePanels({ periods, panels: given }) {
  return given.slice(0, state.by && given.length > 1 ? -1 : undefined).map(({ title, series, standardised, is_smooth: isSmooth }) => ({
    periods: isSmooth ? { ...periods, ordinal: [...periods.label.keys()] } : periods, // a smooth curve runs on over gaps
    axis: { unit: "share", title, standardised: standardised && "the mix of groups" },
    series: series.map(({ name, values, dots, curve, band, counts, totals }) => ({
      name,
      dots,
      weights: dots && totals && numbers(totals),
      values: numbers(values),
      curve: curve && numbers(curve),
      band: band && (dots || series.length <= MOST_BANDS) && { low: numbers(band.low), high: numbers(band.high) },
      remark: (at) => (totals?.[at] ? ` (${formatted(counts[at])} of ${formatted(totals[at])})` : ""),
    })),
  }));
}

function pick(range) {
  const { label } = known.answer.periods;
  change({ first: range ? label[range[0]] : "", last: range ? label[range[1]] : "" });
}

export function pickedRange() {
  const range = [state.first, state.last].map((label) => known.answer.periods.label.indexOf(label));
  return range.includes(-1) ? null : range;
}

export function drawAnswer() {
  const { answer } = known;
  const isEmpty = answer.curves ? answer.curves.every(({ count }) => !count) : !answer.panels.length;
  panels = isEmpty ? [] : answer.curves ? ratePanels(answer) : sharePanels(answer);
  byId("figure").hidden = isEmpty;
  byId("answer").style.setProperty("--charts", panels.length || 1);
  while (byId("charts").children.length < panels.length) charts.push(new TimeChart(byId("charts").appendChild(html("div")), { onSelect: pick }));
  [...byId("charts").children].forEach((node, at) => (node.hidden = at >= panels.length));
  const hint = answer.has_lines === false ? "Click or tap the chart to read a value." : "Click or drag on the chart to read the lines of those dates.";
  panels.forEach((panel, at) => charts[at].draw({ ...panel, hint: at ? "" : hint }));
  for (const key of ["unit", "smooth"]) Object.assign(byId(key), { value: state[key], hidden: !answer.curves });
  byId("fit").checked = state.fit;
  byId("fit-label").hidden = !answer.curves || Boolean(state.by) || state.unit === "count";
  drawVerdicts();
}

export function shadePeriods() {
  const range = pickedRange();
  for (const chart of charts) if (String(chart.selection) !== String(range)) chart.select(range);
  byId("picked").hidden = !range;
  const now = JSON.stringify([state.first, state.last, known.answer.has_lines]);
  if (!range || picked === now) return;
  picked = now;
  const name = html("input", { type: "text", placeholder: "A name, if you like", "aria-label": "The event's name" });
  const event = keepButton(`Keep ${state.first} as an event`, () => ({ kind: "event", name: name.value }));
  event.title = `Tests which words changed from ${state.first} on`;
  name.onkeydown = ({ key }) => key === "Enter" && event.click();
  const read = button(`Read ${span(known.answer.periods, ...range)} ↓`, () => byId("evidence").scrollIntoView({ behavior: "smooth" }));
  put(byId("picked"), known.answer.has_lines !== false && read, html("span", { class: "joined" }, name, event));
}

function saveData() {
  const rows = panels.flatMap(({ periods, series, axis }) =>
    series.flatMap(({ name, values, curve, band }) =>
      periods.label.map((label, at) => [axis.title ?? "", name, label, values[at], curve?.[at], band?.low[at], band?.high[at]]),
    ),
  );
  const { unit, standardised, smoothed: window } = panels[0].axis;
  const heading = [standardised && "standardised", unit === "rate" ? "per_million" : unit, window > 1 && `smoothed_over_${window}`].filter(Boolean).join("_");
  download("chart.csv", "text/csv", asCsv([["chart", "series", "period", heading, "fit", "fit_low", "fit_high"], ...rows]));
}

for (const key of ["unit", "smooth"]) byId(key).onchange = () => change({ [key]: byId(key).value });
byId("fit").onchange = () => change({ fit: byId("fit").checked });
byId("save-data").onclick = saveData;
byId("save-chart").onclick = () => panels.forEach((_, at) => download("chart.svg", "image/svg+xml", charts[at].asSvg()));
