// The working under the picture. It follows the point in decimals, and is exact where it can be.
import { element } from "../../show/static/dom.js";
import { lookUp, phrase, whereIs } from "./table.js";

const OPERATORS = ["+", "−", "⋅", "·", "×"];
const PADDING = 6; // pixels at the foot of the last row that can be cut off unnoticed

export function makeWorking(folded) {
  let latest, mounted;
  let slots = [];
  const heading = element("summary");
  const region = { tabindex: 0, role: "group", "aria-label": "Working" };
  const sheet = element("div", { class: "fl-scroll fl-stack", ...region });
  const node = element("details", { class: "fl-working", open: !folded && "" }, heading, sheet);
  node.addEventListener("toggle", () => latest && show(...latest));

  // Numbers of other lengths would resize the table, so while the point moves it keeps its sizes.
  let frozen = null;
  function freeze() {
    if (frozen || !node.open || !sheet.offsetHeight) return;
    const sizes = (selector) =>
      [...sheet.querySelectorAll(selector)].map((part) => part.getBoundingClientRect());
    frozen = { rows: sizes("tr"), columns: sizes("thead tr > *") };
    sheet.style.height = `${sheet.getBoundingClientRect().height}px`;
    keepSizes();
  }
  function keepSizes() {
    if (!frozen) return;
    for (const [k, { style }] of sheet.querySelectorAll("tr").entries())
      style.minHeight = style.height = `${frozen.rows[k]?.height}px`;
    for (const [k, { style }] of sheet.querySelectorAll("thead tr > *").entries())
      style.width = `${frozen.columns[k]?.width}px`;
  }
  function thaw() {
    frozen = mounted = null;
    sheet.style.height = "";
  }
  function resize() {
    thaw();
    show(...latest);
  }
  let width;
  new ResizeObserver(([{ contentRect }]) => {
    if (frozen && contentRect.width !== width) requestAnimationFrame(resize);
    width = contentRect.width;
  }).observe(node);

  function mount(html) {
    if (html === mounted) return;
    sheet.innerHTML = mounted = html; // made in Python, which escapes all text
    slots = [...sheet.querySelectorAll(".fl-slot")].map((slot) => [slot, needsBrackets(slot)]);
    keepSizes();
  }

  // Exact working has other heights than decimals, so it waits until the point is at rest.
  function show(view, index, atRest) {
    latest = [view, index, atRest];
    const { following, exact } = view;
    const template = following?.templates[lookUp(view, following.case, index)];
    const inDecimals = template && !(atRest && index in exact);
    const at = inDecimals || index in exact ? index : view.index;
    node.hidden = !(view.index in exact);
    node.dataset.state = inDecimals ? "decimals" : at === index ? "exact" : "elsewhere";
    heading.textContent = view.axes.length ? `Working for ${whereIs(view, at)}` : "Working";
    if (node.hidden || !node.open) return;
    mount(inDecimals ? template.html : exact[at]);
    slots.forEach(([slot, bracket], k) => {
      const text = phrase(view, [template.slots[k]], index);
      slot.textContent = bracket && text.startsWith("−") ? `(${text})` : text;
    });
    // Decimals can wrap where the exact form did not, and a result must not stay cut off.
    if (frozen && atRest && sheet.scrollHeight > sheet.offsetHeight + PADDING) resize();
  }

  return { node, show, freeze, thaw };
}

// As in 3 − (−2) and (−2)².
function needsBrackets(slot) {
  let term = slot;
  while (term.parentNode.localName === "mrow" && term.parentNode.children.length === 1)
    term = term.parentNode;
  const before = term.previousElementSibling?.textContent;
  return term.parentNode.localName === "msup" || OPERATORS.includes(before);
}
