// Making elements and files. Users' text only ever enters a page as text nodes.

function fill(node, attributes, children) {
  for (const [name, value] of Object.entries(attributes)) node.setAttribute(name, value);
  node.append(...children);
  return node;
}
export const html = (tag, attributes = {}, ...children) => fill(document.createElement(tag), attributes, children);
export const svg = (tag, attributes = {}, ...children) =>
  fill(document.createElementNS("http://www.w3.org/2000/svg", tag), attributes, children);

// Three significant digits, and all of the whole part.
export function formatted(value) {
  if (!Number.isFinite(value)) return "";
  if (value > 0 && value < 0.001) return "< 0.001";
  return value.toLocaleString("en", Math.abs(value) >= 100 ? { maximumFractionDigits: 0 } : { maximumSignificantDigits: 3 });
}

export const plural = (count, noun) => `${formatted(count)} ${noun}${count === 1 ? "" : "s"}`;

// A cell that a spreadsheet would take for a formula stays text.
export function asCsv(rows) {
  const cell = (value) => {
    if (typeof value === "number") return Number.isFinite(value) ? (Number.isInteger(value) ? value : +value.toPrecision(6)) : "";
    const text = /^(\s*[=+\-@]|[\t\r])/.test(value) ? `'${value}` : (value ?? "");
    return `"${text.replaceAll('"', '""')}"`;
  };
  return rows.map((row) => row.map(cell).join(",")).join("\n") + "\n";
}

// `contents` is text or a Blob.
export function download(name, type, contents) {
  const url = URL.createObjectURL(new Blob([contents], { type }));
  Object.assign(document.createElement("a"), { href: url, download: name }).click();
  setTimeout(() => URL.revokeObjectURL(url), 60000);
}
