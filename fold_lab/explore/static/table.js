// Reading the table that Python made. Nothing is computed here: values are looked up and printed.

const READERS = {
  "<i2": (data, i) => data.getInt16(2 * i, true) / 16,
  "<f4": (data, i) => Number(data.getFloat32(4 * i, true).toPrecision(6)),
  "<f8": (data, i) => data.getFloat64(8 * i, true),
};

export function moves(value) {
  if (value === null || typeof value !== "object") return false;
  return "column" in value || Object.values(value).some(moves);
}

export function lookUp(view, value, index) {
  if (value?.column === undefined) return value;
  const { kind, data } = view.columns[value.column];
  return READERS[kind](data, index);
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
  const within = (place, { labels }) => Math.max(0, Math.min(labels.length - 1, place));
  return view.axes.reduce((index, axis, k) => index * axis.labels.length + within(places[k], axis), 0);
}

export function labelsOf(view, index) {
  return placesOf(view, index).map((place, k) => view.axes[k].labels[place]);
}

export function whereIs(view, index) {
  return labelsOf(view, index).map((label, k) => `${view.axes[k].name} = ${label}`).join(", ");
}

export function spoken(view, panel, index) {
  const readouts = panel.readouts.map(([label, parts]) => `${label} ${phrase(view, parts, index)}`);
  return `${panel.title}, ${panel.subtitle}: ${readouts.join("; ")}.`;
}
