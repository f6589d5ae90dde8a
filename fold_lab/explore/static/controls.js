// The scene's settings, and the boxes in which the point's position is typed.
import { element } from "../../show/static/dom.js";
import { placeNear } from "./table.js";

// Each field is made once, so that it keeps the focus while the views change under it.
// `set(value)` shows a value, and `offer(options)` says which can be picked.
export function makeField({ label, kind, options }, change) {
  const { parts, set, offer = () => {} } = FIELDS[kind](label, change);
  offer(options);
  const name = element("span", { "aria-hidden": "true" }, label);
  return { node: element("span", { class: "fl-field" }, name, ...parts), set, offer };
}

const FIELDS = {
  choice(label, change) {
    const list = element("select", { "aria-label": label, onchange: () => change(list.value) });
    return {
      parts: [list],
      set: (value) => (list.value = value),
      offer: (options) => list.replaceChildren(...options.map((text) => new Option(text, text))),
    };
  },

  slider(label, change) {
    const shown = element("b", { "aria-hidden": "true" });
    const range = makeRange(label, change);
    return {
      parts: [range.node, shown],
      set: (value) => range.set((shown.textContent = value)),
      offer(options) {
        shown.style.minWidth = `${Math.max(...options.map((text) => text.length)) + 0.5}ch`;
        range.offer(options);
      },
    };
  },

  typed(label, change) {
    const [range, box] = [makeRange(`${label} slider`, change), FIELDS.box(label, change)];
    return {
      parts: [range.node, ...box.parts],
      set: (value) => [range, box].forEach((part) => part.set(value)),
      offer: range.offer,
    };
  },

  // What is being typed is never overwritten: the box is its owner's until Enter, Tab or Escape.
  box(label, change) {
    let [typing, latest] = [false, ""];
    const plain = { spellcheck: "false", autocomplete: "off", maxlength: 200 };
    const box = element("input", { type: "text", size: 6, "aria-label": label, ...plain });
    function set(value) {
      latest = value;
      if (typing || box.value === value) return;
      box.value = value;
      if (document.activeElement === box) box.select();
    }
    function finish(keep) {
      if (!typing) return;
      typing = false;
      if (keep) change(box.value.trim());
      else set(latest);
    }
    box.addEventListener("input", () => (typing = true));
    box.addEventListener("blur", () => finish(true));
    box.addEventListener("keydown", ({ key }) => {
      if (key === "Enter" || key === "Escape") finish(key === "Enter");
    });
    return { parts: [box], set };
  },
};

function makeRange(label, change) {
  let options, place;
  let finger = null; // where one came down, until it is clear that it is not scrolling the page
  const node = element("input", { type: "range", "aria-label": label });
  node.oninput = () => (finger ? (node.value = place) : change(options[node.value]));
  node.onpointerdown = (press) => (finger = press.pointerType === "touch" ? press : null);
  node.onpointermove = ({ clientX: x, clientY: y }) => {
    if (finger && Math.abs(x - finger.clientX) > 10 + Math.abs(y - finger.clientY)) finger = null;
  };
  node.addEventListener("touchend", () => (finger = null));
  return {
    node,
    set(value) {
      node.value = place = placeNear(options, value);
      node.setAttribute("aria-valuetext", value);
    },
    offer(offered) {
      options = offered;
      node.max = options.length - 1;
    },
  };
}

export function button(label, onclick, attributes = {}) {
  return element("button", { type: "button", onclick, ...attributes }, label);
}
