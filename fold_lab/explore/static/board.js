// Everything on screen. A host supplies views and workings: the kernel, or a prepared page.
import { element, keepKeys } from "../../show/static/dom.js";
import { button, makeField, toggle } from "./controls.js";
import { makePanel } from "./panel.js";
import { makePlayer, savePicture } from "./present.js";
import { labelsOf, spoken, whereIs } from "./table.js";

// host: { moved(), change(name, text), positionFields(view) }
export function makeBoard(el, first, host) {
  let view, index, drawn = [], announcing;
  const root = element("div", { class: "fl fl-stage", role: "group", "aria-label": first.title });
  const panels = element("div", { class: "fl-panels" });
  const message = element("p", { class: "fl-message", role: "alert" });
  const voice = element("p", { class: "fl-unseen", role: "status" });
  const heading = element("summary");
  const sheet = element("div", { class: "fl-scroll fl-stack", tabindex: 0, role: "group", "aria-label": "Working" });
  const working = element("details", { class: "fl-working", open: !first.folded && "" }, heading, sheet);
  const player = makePlayer(() => ({ view, index }), moveTo);

  const change = (name) => (text) => {
    player.stop();
    say("");
    host.change(name, text);
  };
  const settings = first.controls.map((control) => makeField(control, change(control.name)));
  const position = host.positionFields(first, change);
  const flag = (name) => (on) => {
    root.classList.toggle(name, on);
    layOut();
  };
  const visible = () => drawn.filter(({ node }) => !node.hidden);
  const save = (format) => () => savePicture(root, visible().map(({ svg }) => svg), format);
  const fullScreen = () => (document.fullscreenElement ? document.exitFullscreen() : root.requestFullscreen());
  const buttons = [
    button("Reset", change("reset")),
    first.axes.length > 0 && player.node,
    first.panels.some(({ role }) => role === "each") && toggle("Refit on validation", flag("fl-with-each")),
    toggle("Hide the leak", flag("fl-predicting")),
    document.fullscreenEnabled && button("Full screen", fullScreen),
    button("Save SVG", save("svg")),
    button("Save PNG", save("png")),
  ].filter(Boolean);
  const fields = [...position.fields, ...settings].map(({ node }) => node);
  root.append(
    element("p", { class: "fl-hint" }, element("b", {}, first.title), " ", element("span", {}, first.hint)),
    panels,
    element("div", { class: "fl-bar" }, ...fields, element("span", { class: "fl-buttons" }, ...buttons)),
    message, working, voice,
  );
  keepKeys(root);
  el.append(root);

  function layOut() {
    const has = (name) => root.classList.contains(name);
    for (const { node, panel } of drawn) {
      const unwanted = panel.role === "each" && !has("fl-with-each");
      node.hidden = unwanted || (panel.role !== "local" && has("fl-predicting"));
    }
    // Hidden panels keep their room while the class predicts, so nothing jumps at the reveal.
    panels.dataset.count = drawn.filter(({ panel }) => panel.role !== "each" || has("fl-with-each")).length;
    voice.textContent = "";
  }

  function draw(to) {
    index = to;
    for (const panel of drawn) panel.draw(index);
    position.show(view, index, labelsOf(view, index));
    root.dataset.index = index;
  }

  function announce() {
    clearTimeout(announcing);
    announcing = setTimeout(() => {
      voice.textContent = visible().map(({ panel }) => spoken(view, panel, index)).join(" ");
    }, 500);
  }

  function moveTo(to) {
    if (to === index) return;
    say("");
    draw(to);
    announce();
    working.classList.add("fl-stale");
    host.moved();
  }

  function show(next, at) {
    const focused = drawn.findIndex(({ node }) => node.contains(document.activeElement));
    if (view) announce();
    player.stop();
    view = next;
    drawn = view.panels.map((panel) => makePanel(view, panel, (to) => (player.stop(), moveTo(to))));
    panels.replaceChildren(...drawn.map(({ node }) => node));
    layOut();
    draw(at);
    drawn[focused]?.node.querySelector(".fl-grip")?.focus({ preventScroll: true });
  }

  function showSettings() {
    settings.forEach((field, k) => field.set(view.controls[k].value));
    position.show(view, index, labelsOf(view, index));
  }

  // The heading always names the position that the working belongs to.
  function showWorking(html, at) {
    heading.textContent = view.axes.length ? `Working for ${whereIs(view, at)}` : "Working";
    sheet.innerHTML = html; // made in Python, which escapes all text
    working.hidden = !html;
    working.classList.toggle("fl-stale", at !== index);
  }

  function say(text) {
    message.textContent = text;
  }

  return {
    root, show, showSettings, showWorking, say, draw, moveTo,
    get view() { return view; },
    get index() { return index; },
  };
}
