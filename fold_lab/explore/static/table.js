// Reading the table that Python made. Nothing is computed here: values are looked up and printed.
import { inflate } from "../../show/static/dom.js";

// Undoes `_compressible` in packing.py.
function readColumn(bytes, per) {
  if (!per) return new Float64Array(bytes.slice().buffer);
  const values = new Float64Array(bytes.length / 4);
  let whole = 0,
    change = 0;
  for (let i = 0; i < values.length; i++) {
    for (let k = 0; k < 4; k++) change = (change + (bytes[k * values.length + i] << (8 * k))) | 0;
    whole = (whole + change) | 0;
    values[i] = whole / per;
  }
  return values;
}

// A line of JSON, and then the bytes of each column.
export async function readView(packed) {
  const whole = await inflate(packed);
  let offset = whole.indexOf("\n".charCodeAt(0)) + 1;
  const view = JSON.parse(new TextDecoder().decode(whole.subarray(0, offset)));
  view.columns = view.columns.map(({ per, length }) =>
    readColumn(whole.subarray(offset, (offset += length)), per),
  );
  return view;
}

export function moves(value) {
  if (value === null || typeof value !== "object") return false;
  return "column" in value || Object.values(value).some(moves);
}

export function lookUp(view, value, index) {
  return value?.column === undefined ? value : view.columns[value.column][index];
}

export function phrase(view, parts, index) {
  const word = (part) => {
    if (typeof part === "string") return part;
    if (part.of) return part.of[lookUp(view, part.pick, index)];
    return String(Number(lookUp(view, part.number, index).toPrecision(15))).replaceAll("-", "−");
  };
  return parts.map(word).join("");
}

// A position is one index into the table, or one place along each axis.
export function placesOf(view, index) {
  const rows = view.axes[1]?.labels.length ?? 1;
  return [Math.floor(index / rows), index % rows].slice(0, view.axes.length);
}

export function indexOf(view, places) {
  const next = (index, { labels: { length } }, k) =>
    index * length + Math.max(0, Math.min(length - 1, places[k]));
  return view.axes.reduce(next, 0);
}

export function labelsOf(view, index) {
  return placesOf(view, index).map((place, k) => view.axes[k].labels[place]);
}

// NaN for anything but a plain decimal or fraction: Python reads the rest.
export function plainNumber(text) {
  const plain = /^([-+]?(?:\d+\.?\d*|\.\d+))(?: *\/ *([1-9]\d*))?$/;
  const [, top, bottom = 1] = String(text).trim().replace("−", "-").match(plain) ?? [];
  return top / bottom;
}

// The place of a label, however its number was typed; or -1.
export function placeAmong(labels, text) {
  const number = plainNumber(text);
  return labels.findIndex((label) => label === text || plainNumber(label) === number);
}

export function nearest(values, target) {
  const distances = values.map((value) =>
    Number.isNaN(value) ? Infinity : Math.abs(value - target),
  );
  return distances.indexOf(Math.min(...distances));
}

// The place of a label, or of the closest number; or -1 if the text is neither.
export function placeNear(labels, text) {
  const place = placeAmong(labels, text);
  return place < 0 ? nearest(labels.map(plainNumber), plainNumber(text)) : place;
}

// The index of the position with these labels, or of the closest one.
export function indexNear(view, texts) {
  const near = view.axes.map(({ labels }, k) => placeNear(labels, texts[k]));
  const places = placesOf(view, view.index).map((start, k) => (near[k] < 0 ? start : near[k]));
  return indexOf(view, places);
}

export function whereIs(view, index) {
  return labelsOf(view, index)
    .map((label, k) => `${view.axes[k].name} = ${label}`)
    .join(", ");
}

export function spoken(view, panel, index, keepSecrets) {
  const readouts = panel.readouts
    .filter(({ secret }) => !(secret && keepSecrets))
    .map(({ label, text }) => `${label} ${phrase(view, text, index)}`);
  return `${panel.title}, ${panel.subtitle}: ${readouts.join("; ")}.`;
}
