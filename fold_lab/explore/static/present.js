// For the front of a room: sweeping the point, and saving the picture.
import { element, svgElement } from "../../show/static/dom.js";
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
  return { node, stop };
}

export async function savePicture(root, svgs, format) {
  const style = getComputedStyle(root);
  const height = Math.max(...svgs.map((svg) => svg.viewBox.baseVal.height));
  const picture = svgElement("svg", { "font-family": style.fontFamily, role: "img" });
  picture.append(svgElement("title", {}, svgs.map((svg) => svg.getAttribute("aria-label")).join(" ")));
  picture.append(svgElement("rect", { width: "100%", height: "100%", fill: style.backgroundColor }));
  let width = 8;
  for (const svg of svgs) {
    const group = svgElement("g", { transform: `translate(${width} 8)` });
    for (const mark of svg.children) {
      const copy = group.appendChild(mark.cloneNode(true));
      copy.removeAttribute("style"); // the theme does not travel with the file
      copy.setAttribute("color", getComputedStyle(mark).color);
    }
    picture.append(group);
    width += svg.viewBox.baseVal.width + 8;
  }
  picture.setAttribute("width", width);
  picture.setAttribute("height", height + 16);
  let href = `data:image/svg+xml,${encodeURIComponent(new XMLSerializer().serializeToString(picture))}`;
  if (format === "png") {
    const image = element("img", { src: href });
    await image.decode();
    const canvas = element("canvas", { width: 3 * image.width, height: 3 * image.height });
    canvas.getContext("2d").drawImage(image, 0, 0, canvas.width, canvas.height);
    href = canvas.toDataURL();
  }
  element("a", { href, download: `fold_lab.${format}` }).click();
}
