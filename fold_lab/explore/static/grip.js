// Something on a picture that takes the mouse, a finger or the arrow keys.
import { element } from "../../show/static/dom.js";

const SLOP = { mouse: 4, pen: 4, touch: 10 }; // screen pixels that a press may wander and still be a tap
const TAP_MS = 500; // a finger that stays for longer is resting
const COAST_MS = 250; // a page that scrolled this lately is still moving
const ARROWS = {
  ArrowRight: [1, 0],
  ArrowLeft: [-1, 0],
  ArrowUp: [0, 1],
  ArrowDown: [0, -1],
  Home: [-1e6, 0],
  End: [1e6, 0],
};

function pixelOf(svg, event) {
  return new DOMPoint(event.clientX, event.clientY).matrixTransform(svg.getScreenCTM().inverse());
}

const wandered = (from, to) =>
  Math.hypot(to.clientX - from.clientX, to.clientY - from.clientY) >
  SLOP[to.pointerType || "mouse"];

// A touch that stops a flick is meant for the page, and not for whatever is passing under it.
let [flicked, stopsFlick, scrolledAt] = [false, false, 0];
function notePress({ timeStamp }) {
  [flicked, stopsFlick] = [false, flicked && timeStamp - scrolledAt < COAST_MS];
}
addEventListener("pointerdown", notePress, true);
addEventListener("pointercancel", () => (flicked = true), true); // the page has taken the finger
addEventListener("scroll", ({ timeStamp }) => (scrolledAt = timeStamp), true);

// `goTo` is given a pixel of the picture, and `step` a number of places to the right and up.
export function makeGrip(svg, { kind, goTo, step }) {
  let centre, held;
  const node = element("div", { class: kind, role: "slider", tabindex: 0, "aria-valuemin": 0 });

  function hold(event, offset) {
    event.preventDefault();
    node.setPointerCapture(event.pointerId);
    node.focus({ preventScroll: true, focusVisible: false });
    held = { press: event, offset, moving: false };
  }

  // The mark keeps its place under the pointer, so taking hold of it moves nothing.
  node.addEventListener("pointerdown", (event) => {
    const { x, y } = pixelOf(svg, event);
    if (event.button === 0 && !stopsFlick) hold(event, { x: centre.x - x, y: centre.y - y });
  });
  node.addEventListener("pointermove", (event) => {
    if (held?.press.pointerId !== event.pointerId) return;
    held.moving ||= wandered(held.press, event);
    const { x, y } = pixelOf(svg, event);
    if (held.moving) goTo({ x: x + held.offset.x, y: y + held.offset.y });
  });
  node.addEventListener("lostpointercapture", () => (held = null));
  node.addEventListener("keydown", (event) => {
    if (!ARROWS[event.key]) return;
    event.preventDefault();
    step(...ARROWS[event.key].map((places) => (event.shiftKey ? 10 * places : places)));
  });

  return {
    node,
    goTo,
    jumpTo(event) {
      goTo(pixelOf(svg, event));
      hold(event, { x: 0, y: 0 });
    },
    place(x, y, { now, max, text }) {
      const { width, height } = svg.viewBox.baseVal;
      centre = { x, y };
      Object.assign(node.style, { left: `${(100 * x) / width}%`, top: `${(100 * y) / height}%` });
      node.setAttribute("aria-valuenow", now);
      node.setAttribute("aria-valuemax", max);
      node.setAttribute("aria-valuetext", text);
    },
  };
}

// Away from a grip, a mouse takes it along at once. A finger scrolls the page, unless it taps.
export function pressesOn(svg, activeGrip) {
  let touch;
  svg.addEventListener("pointerdown", (event) => {
    if (event.pointerType === "touch") touch = stopsFlick ? null : event;
    else if (event.button === 0) activeGrip()?.jumpTo(event);
  });
  svg.addEventListener("pointerup", (event) => {
    const brief =
      touch?.pointerId === event.pointerId && event.timeStamp - touch.timeStamp < TAP_MS;
    if (brief && !wandered(touch, event)) activeGrip()?.goTo(pixelOf(svg, event));
    touch = null;
  });
}
