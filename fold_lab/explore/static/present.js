// For the front of a room: sweeping the point, filling the screen, and saving the picture.
import { element, svgElement } from "../../show/static/dom.js";
import { askAgain } from "../../show/static/place.js";
import { button } from "./controls.js";
import { indexOf, placesOf } from "./table.js";

const SWEEP_MS = 5000;

// `now()` gives the current view and index. Someone who asked for less motion gets one jump a press.
export function makePlayer(now, moveTo) {
  const calm = matchMedia("(prefers-reduced-motion: reduce)");
  let frame = null;
  const node = button("", () => (frame ? stop() : start()));

  function stop() {
    cancelAnimationFrame(frame);
    frame = null;
    node.textContent = calm.matches ? "Step" : "Play";
  }

  function start() {
    stop();
    const { view, index } = now();
    const places = placesOf(view, index);
    const from = places[view.sweep];
    const last = view.axes[view.sweep].labels.length - 1;
    const go = (place) => moveTo(indexOf(view, places.with(view.sweep, Math.round(place))));
    if (calm.matches) return go(from === last ? 0 : from + last / 8);
    const began = performance.now();
    node.textContent = "Pause";
    const tick = () => {
      // Out to one end, across to the other, and back to where it began.
      const travelled = Math.min(2, (performance.now() - began) / SWEEP_MS) * last;
      go(last - Math.abs(last - ((from + travelled) % (2 * last))));
      if (travelled === 2 * last || !node.isConnected) stop();
      else frame = requestAnimationFrame(tick);
    };
    frame = requestAnimationFrame(tick);
  }

  stop();
  return { node, start, stop };
}

// One button opens the tools. `scene()` gives the title, the caption and the panels on show.
export function makePresenting(root, extras, scene) {
  const enlarge = (on = true) => root.classList.toggle("fl-presenting", on);
  const fullScreen = button("Full screen", () =>
    root.matches(":fullscreen") ? document.exitFullscreen() : root.requestFullscreen(),
  );
  fullScreen.hidden = !document.fullscreenEnabled;
  root.addEventListener("fullscreenchange", () => enlarge(root.matches(":fullscreen")));
  const savers = ["svg", "png"].map((format) =>
    button(`Save ${format.toUpperCase()}`, () => savePicture(root, scene(), format)),
  );
  const all = [fullScreen, ...extras, ...savers, button("Ask every question again", askAgain)];
  const tools = element("div", { class: "fl-tools", hidden: "" }, ...all);
  const opener = button("Present", toggle, { class: "fl-quiet fl-opener" });
  opener.setAttribute("aria-expanded", false);
  function toggle() {
    tools.hidden = !tools.hidden;
    opener.setAttribute("aria-expanded", !tools.hidden);
  }
  return { opener, tools, enlarge };
}

async function savePicture(root, scene, format) {
  const markup = new XMLSerializer().serializeToString(standalone(root, scene));
  let href = `data:image/svg+xml,${encodeURIComponent(markup)}`;
  if (format === "png") {
    const image = element("img", { src: href });
    await image.decode();
    const canvas = element("canvas", { width: 3 * image.width, height: 3 * image.height });
    canvas.getContext("2d").drawImage(image, 0, 0, canvas.width, canvas.height);
    href = canvas.toDataURL();
  }
  const about = `${scene.title} ${scene.caption}`.replaceAll("−", " minus ").toLowerCase();
  const name = about.match(/[\p{L}\p{N}.]+/gu)?.join("_") ?? "picture";
  element("a", { href, download: `${name.slice(0, 100)}.${format}` }).click();
}

// The panels under their title and over their settings. The theme does not travel with the file.
function standalone(root, { title, caption, svgs }) {
  const { fontFamily, color, backgroundColor } = getComputedStyle(root);
  const across = svgs[0].viewBox.baseVal.width + 16;
  const width = across * svgs.length + 16;
  const height = Math.max(...svgs.map((svg) => svg.viewBox.baseVal.height)) + 84;
  const line = (text, y, size, weight) => {
    const fitting = Math.min(size, (width - 48) / (0.62 * text.length));
    const font = { "font-size": fitting, "font-weight": weight };
    return svgElement("text", { x: 24, y, fill: color, ...font }, text);
  };
  const copied = (mark) => {
    const copy = mark.cloneNode(false);
    copy.removeAttribute("style");
    copy.setAttribute("color", getComputedStyle(mark).color);
    copy.append(...(mark.children.length ? drawnIn(mark).map(copied) : [mark.textContent]));
    return copy;
  };
  const drawnIn = (parent) =>
    [...parent.children].filter((mark) => getComputedStyle(mark).display !== "none");
  const placed = (k) => ({ transform: `translate(${16 + k * across} 48)` });
  return svgElement(
    "svg",
    { width, height, "font-family": fontFamily, role: "img" },
    svgElement("title", {}, svgs.map((svg) => svg.getAttribute("aria-label")).join(" ")),
    svgElement("rect", { width, height, fill: backgroundColor }),
    line(title, 34, 22, 700),
    ...svgs.map((svg, k) => svgElement("g", placed(k), ...drawnIn(svg).map(copied))),
    line(caption, height - 14, 13, 400),
  );
}
