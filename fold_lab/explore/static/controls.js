// The scene's settings, and the boxes in which the point's position is typed.
import { element } from "../../show/static/dom.js";

// Each field is made once, so that it keeps the focus while the views change under it.
export function makeField({ label, kind, options }, change) {
  const { input, extra = [], set } = FIELDS[kind](options, change);
  input.setAttribute("aria-label", label);
  return { node: element("label", { class: "fl-field" }, element("span", {}, label), input, ...extra), set };
}

const FIELDS = {
  choice(options, change) {
    const input = element("select", { onchange: () => change(input.value) });
    input.append(...options.map((text) => element("option", { value: text }, text)));
    return { input, set: (value) => (input.value = value) };
  },
  slider(options, change) {
    const shown = element("b", { "aria-hidden": "true" });
    const input = element("input", { type: "range", max: options.length - 1 });
    const set = (value) => {
      input.value = options.indexOf(value);
      input.setAttribute("aria-valuetext", (shown.textContent = value));
    };
    input.addEventListener("input", () => {
      set(options[input.value]);
      change(options[input.value]);
    });
    return { input, extra: [shown], set };
  },
  typed(_, change) {
    const attributes = { type: "text", size: 6, maxlength: 200, spellcheck: "false", autocomplete: "off" };
    const input = element("input", { ...attributes, onchange: () => change(input.value) });
    return { input, set: (value) => (input.value = value) };
  },
};

export function button(label, onclick) {
  return element("button", { type: "button", onclick }, label);
}

export function toggle(label, switched) {
  const node = button(label, () => {
    const on = node.getAttribute("aria-pressed") !== "true";
    node.setAttribute("aria-pressed", on);
    switched(on);
  });
  node.setAttribute("aria-pressed", false);
  return node;
}
