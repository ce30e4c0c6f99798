// A chart of series over time, which reads out values and lets periods be picked, by mouse, touch or keyboard.
//
//   const chart = new TimeChart(element, { onSelect: (range) => … });   // [first, last] indices of periods, or null
//   chart.draw({ periods, series, axis });
//
// series: [{ name, values, band?: { low, high }, curve?, dots?, weights?, remark?: (period) => text }], with a number for
//         each period. `weights` size the dots, and a series that is `bridged` has a faint line over its gaps
// axis:   { unit: "rate" | "count" | "share", title?, standardised?: "country", smoothed?: 5 }
import { formatted, html, svg } from "./dom.js";
import { axisTitle, plot } from "./plot.js";
import { span } from "./series.js";

const FILE_WIDTH = 800;

export class TimeChart {
  #view;
  #layout;
  #marks;
  #current = 0;
  #anchor = null; // where a drag, or a run of Shift and arrow keys, began
  selection = null;

  constructor(element, { onSelect } = {}) {
    this.onSelect = onSelect;
    // The frame outlives each drawing, so that it keeps the focus.
    this.frame = html("div", { class: "plot", role: "application", tabindex: 0 });
    Object.assign(this.frame.style, { touchAction: "pan-y pinch-zoom", userSelect: "none", cursor: "crosshair", overflow: "hidden" });
    this.readout = html("p", { class: "readout", role: "status" });
    element.replaceChildren(this.frame, this.readout);
    this.frame.onpointerdown = (event) => this.#press(event);
    this.frame.onpointermove = (event) => this.#view && this.#point(this.#periodAt(event), this.frame.hasPointerCapture(event.pointerId));
    this.frame.onpointerup = (event) => this.frame.hasPointerCapture(event.pointerId) && this.#pick();
    this.frame.onpointercancel = () => this.select(this.selection);
    this.frame.onpointerleave = (event) => event.pointerType === "mouse" && this.#marks?.cursor.removeAttribute("d");
    this.frame.onkeydown = (event) => this.#view && this.#key(event);
    const isStale = () => this.#view && this.frame.clientWidth && this.frame.clientWidth !== this.#layout.width;
    new ResizeObserver(() => isStale() && requestAnimationFrame(() => this.draw(this.#view))).observe(this.frame);
  }

  // `view.hint` stands under the chart until a value is read.
  draw(view) {
    const { periods, series, axis = {}, hint = "" } = (this.#view = view);
    const width = this.frame.clientWidth || FILE_WIDTH;
    this.#layout = { ...plot(view, width), width };
    this.#marks = { shade: svg("path", { class: "selection", fill: "#00598c", opacity: 0.14 }), cursor: svg("path", { stroke: "#98a2ab" }) };
    this.#layout.drawing.append(...Object.values(this.#marks));
    this.#layout.drawing.style.display = "block";
    this.frame.replaceChildren(this.#layout.drawing);
    const keys = `Arrow keys read out each period.${this.onSelect ? " Enter picks it, and Shift with the arrows picks several." : ""}`;
    const names = series.map(({ name }) => name).join(", ") || "nothing yet";
    this.frame.ariaLabel = `${axisTitle(axis)}: ${names}, ${span(periods, 0, periods.time.length - 1)}. ${keys}`;
    this.readout.textContent = hint;
    this.select(this.selection?.[1] < periods.time.length ? this.selection : null);
  }

  // Shades a range of periods, or none, without calling `onSelect`.
  select(range) {
    this.selection = range;
    this.#anchor = null;
    if (this.#view) this.#shade(range);
  }

  // The text of an SVG file, which names every curve whatever the screen's width.
  asSvg() {
    const { drawing } = plot({ ...this.#view, keyed: false }, FILE_WIDTH);
    drawing.prepend(svg("rect", { width: "100%", height: "100%", fill: "#fff" }));
    return new XMLSerializer().serializeToString(drawing);
  }

  #periodAt(event) {
    const box = this.#layout.drawing.getBoundingClientRect();
    const across = ((event.clientX - box.left) * this.#layout.width) / box.width;
    const distances = this.#view.periods.time.map((time) => Math.abs(this.#layout.x(time) - across));
    return distances.reduce((best, distance, at) => (distance < distances[best] ? at : best), 0);
  }

  #press(event) {
    if (!this.#view || event.button) return;
    this.frame.setPointerCapture(event.pointerId);
    this.#anchor = this.#periodAt(event);
    this.#point(this.#anchor, true);
  }

  #key(event) {
    const last = this.#view.periods.time.length - 1;
    const to = { ArrowLeft: this.#current - 1, ArrowRight: this.#current + 1, PageUp: this.#current - 10, PageDown: this.#current + 10, Home: 0, End: last }[event.key];
    if (to !== undefined) {
      this.#anchor = event.shiftKey ? (this.#anchor ?? this.#current) : null;
      this.#shade(this.selection);
      this.#point(Math.max(0, Math.min(to, last)), event.shiftKey);
    } else if (event.key === "Enter" || event.key === " ") {
      this.#point(this.#current);
      this.#pick();
    } else if (event.key === "Escape" && this.selection) {
      this.select(null);
      this.onSelect?.(null);
    } else return;
    event.preventDefault();
  }

  #range() {
    const anchor = this.#anchor ?? this.#current;
    return [Math.min(anchor, this.#current), Math.max(anchor, this.#current)];
  }

  #pick() {
    if (!this.onSelect) return;
    this.select(this.#range());
    this.onSelect(this.selection);
  }

  #point(period, isExtending) {
    const { periods, series, axis = {} } = this.#view;
    const { x, top, bottom } = this.#layout;
    this.#current = period;
    this.#marks.cursor.setAttribute("d", `M${x(periods.time[period])},${top}V${bottom}`);
    if (isExtending && this.onSelect) this.#shade(this.#range());
    const read = (value) => (!Number.isFinite(value) ? "no data" : axis.unit === "share" ? `${formatted(100 * value)}%` : formatted(value));
    const values = series.map(({ name, values, remark }) => `${name} ${read(values[period])}${remark?.(period) ?? ""}`);
    const basis = [axis.smoothed > 1 && "smoothed", periods.tokens && `${formatted(periods.tokens[period])} tokens`].filter(Boolean).join("; ");
    this.readout.textContent = `${span(periods, period, period)}: ${values.join("; ")}${basis && ` (${basis})`}`;
  }

  #shade(range) {
    if (!range) return this.#marks.shade.removeAttribute("d");
    const { x, top, bottom } = this.#layout;
    const { time } = this.#view.periods;
    const half = Math.max(2, Math.min(12, (x(time.at(-1)) - x(time[0])) / (2 * time.length)));
    this.#marks.shade.setAttribute("d", `M${x(time[range[0]]) - half},${top}H${x(time[range[1]]) + half}V${bottom}H${x(time[range[0]]) - half}Z`);
  }
}
