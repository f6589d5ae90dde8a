// One panel: its marks as SVG, and the grip on its point. It outlasts a change of view, so that a
// drag can carry on through one.
import { element, svgElement } from "../../show/static/dom.js";
import { makeGrip, pressesOn } from "./grip.js";
import { indexOf, lookUp, moves, nearest, phrase, placesOf, spoken, whereIs } from "./table.js";

const KEYS = "Use the arrow keys; hold Shift for larger steps.";
const STICKY = 5; // pixels within which a special value, such as a tie, catches the point

export function makePanel(moveTo) {
  let view, panel, index, moving, guessGrip;
  let marks = [];
  const svg = svgElement("svg", { role: "img" });
  const grip = makeGrip(svg, { kind: "fl-grip", goTo, step });
  const node = element("div", { class: "fl-panel" }, svg, grip.node);
  pressesOn(svg, () => guessGrip ?? (panel.grip && grip));

  // The direction of each axis on the picture. A lone one may run either way.
  function directions() {
    if (view.axes.length > 1) return ["x", "y"];
    return moves(panel.grip[0]) ? ["x"] : ["y"];
  }

  function goTo(pixel) {
    const places = directions().map((direction, k) => {
      const [pixels, target] = [panel.pixels[k], pixel[direction]];
      const caught = view.axes[k].sticky.find((place) => Math.abs(pixels[place] - target) < STICKY);
      return caught ?? nearest(pixels, target);
    });
    moveTo(indexOf(view, places));
  }

  function step(right, up) {
    const runsDown = directions()[0] === "y" && panel.pixels[0][1] > panel.pixels[0][0];
    const steps = view.axes.length > 1 ? [right, up] : [runsDown ? right - up : right + up];
    const places = placesOf(view, index).map((place, k) => place + steps[k]);
    moveTo(indexOf(view, places));
  }

  // Most marks outlast a change of setting, and laying out new text is what takes a browser time.
  function shapeFor(mark, old) {
    if (old && kindOf(old.mark) === kindOf(mark)) return old.shape;
    const shape = makeShape(mark);
    if (old) old.shape.replaceWith(shape);
    else svg.append(shape);
    return shape;
  }

  function show(nextView, nextPanel) {
    [view, panel] = [nextView, nextPanel];
    const before = marks;
    marks = panel.marks.map((mark, k) => ({ mark, shape: shapeFor(mark, before[k]) }));
    for (const { shape } of before.slice(marks.length)) shape.remove();
    for (const { mark, shape } of marks) if (!moves(mark)) drawMark(view, mark, shape, 0);
    moving = marks.filter(({ mark }) => moves(mark));
    update(svg, "viewBox", `0 0 ${panel.size.join(" ")}`);
    node.dataset.role = panel.role;
    grip.node.hidden = !panel.grip;
    grip.node.setAttribute("aria-label", `Dragged point, ${panel.title}. ${KEYS}`);
  }

  function draw(to, keepSecrets) {
    index = to;
    for (const { mark, shape } of moving) drawMark(view, mark, shape, index);
    svg.setAttribute("aria-label", spoken(view, panel, index, keepSecrets));
    if (!panel.grip) return;
    const [x, y] = panel.grip.map((value) => lookUp(view, value, index));
    const max = indexOf(view, [Infinity, Infinity]);
    grip.place(x, y, { now: index, max, text: whereIs(view, index) });
  }

  return { node, svg, show, draw, sendPressesTo: (other) => (guessGrip = other) };
}

function kindOf(mark) {
  return [mark.tag, mark.colour, Object.keys(mark), Object.keys(mark.attributes)].join();
}

function makeShape(mark) {
  const shape = svgElement(mark.tag);
  shape.style.color = `var(--${mark.colour})`;
  if (mark.secret) shape.dataset.secret = "";
  return shape;
}

function update(shape, name, value) {
  if (shape.getAttribute(name) !== String(value)) shape.setAttribute(name, value);
}

function drawMark(view, mark, shape, index) {
  const here = (value) => lookUp(view, value, index);
  for (const [name, value] of Object.entries(mark.attributes)) update(shape, name, here(value));
  if (mark.place) {
    const [x, y, angle] = mark.place.map(here);
    update(shape, "transform", `translate(${x} ${y}) rotate(${angle})`);
  }
  if (mark.points) update(shape, "points", mark.points.map(here).join(" "));
  if (mark.hidden) update(shape, "display", here(mark.hidden) ? "none" : "inline");
  const text = phrase(view, mark.text ?? [], index);
  if (shape.textContent !== text) shape.textContent = text;
}
