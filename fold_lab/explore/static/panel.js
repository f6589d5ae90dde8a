// One panel: its marks as SVG, and a grip that takes the mouse, a finger or the arrow keys.
import { element, svgElement } from "../../show/static/dom.js";
import { indexOf, lookUp, moves, phrase, placesOf, spoken, whereIs } from "./table.js";

export function makePanel(view, panel, moveTo) {
  const [width, height] = panel.size;
  const marks = panel.marks.map((mark) => {
    const node = svgElement(mark.tag);
    node.style.color = `var(--${mark.colour})`;
    drawMark(view, mark, node, 0);
    return { mark, node };
  });
  const moving = marks.filter(({ mark }) => moves(mark));
  const svg = svgElement("svg", { viewBox: `0 0 ${width} ${height}`, role: "img" }, ...marks.map((m) => m.node));
  const figure = element("div", { class: "fl-panel", "data-role": panel.role }, svg);
  const grip = panel.grip && makeGrip(view, panel, svg, moveTo);
  if (grip) figure.append(grip.node);

  function draw(index) {
    for (const { mark, node } of moving) drawMark(view, mark, node, index);
    svg.setAttribute("aria-label", spoken(view, panel, index));
    grip?.draw(index);
  }
  return { node: figure, svg, panel, draw };
}

function drawMark(view, mark, node, index) {
  for (const [name, value] of Object.entries(mark.attributes)) {
    if (value !== null) node.setAttribute(name, lookUp(view, value, index));
  }
  if (mark.place) {
    const [x, y, angle] = mark.place.map((value) => lookUp(view, value, index));
    node.setAttribute("transform", `translate(${x} ${y}) rotate(${angle})`);
  }
  if (mark.tag === "text") node.textContent = phrase(view, mark.text, index);
}

function makeGrip(view, panel, svg, moveTo) {
  const flat = view.axes.length === 1;
  let current = 0;
  const node = element("div", {
    class: "fl-grip",
    role: "slider",
    tabindex: 0,
    "aria-label": `Dragged point, ${panel.title}. Use the arrow keys; hold Shift for larger steps.`,
    "aria-valuemin": 0,
    "aria-valuemax": indexOf(view, [Infinity, Infinity]),
    onkeydown(event) {
      const up = flat ? [1, 0] : [0, 1];
      const steps = {
        ArrowRight: [1, 0], ArrowLeft: [-1, 0], ArrowUp: up, ArrowDown: up.map((s) => -s),
        Home: [-1e6, 0], End: [1e6, 0],
      }[event.key];
      if (!steps) return;
      event.preventDefault();
      const stride = event.shiftKey ? 10 : 1;
      moveTo(indexOf(view, placesOf(view, current).map((place, k) => place + stride * steps[k])));
    },
  });

  function follow(event) {
    const at = new DOMPoint(event.clientX, event.clientY).matrixTransform(svg.getScreenCTM().inverse());
    moveTo(indexOf(view, panel.pixels.map((pixels, k) => nearest(pixels, k ? at.y : at.x))));
  }
  for (const target of [node, svg]) {
    target.addEventListener("pointerdown", (event) => {
      // Away from the grip, a finger scrolls the page and a tap moves the point.
      if (event.button !== 0 || (target === svg && event.pointerType === "touch")) return;
      event.preventDefault();
      target.setPointerCapture(event.pointerId);
      node.focus({ preventScroll: true, focusVisible: false });
      if (target === svg) follow(event);
    });
    target.addEventListener("pointermove", (event) => target.hasPointerCapture(event.pointerId) && follow(event));
  }
  svg.addEventListener("click", (event) => event.pointerType === "touch" && follow(event));

  function draw(index) {
    current = index;
    const [x, y] = panel.grip.map((value, k) => `${(100 * lookUp(view, value, index)) / panel.size[k]}%`);
    Object.assign(node.style, { left: x, top: y });
    node.setAttribute("aria-valuenow", index);
    node.setAttribute("aria-valuetext", whereIs(view, index));
  }
  return { node, draw };
}

function nearest(pixels, target) {
  const distances = pixels.map((pixel) => Math.abs(pixel - target));
  return distances.indexOf(Math.min(...distances));
}
