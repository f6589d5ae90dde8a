// Asking first: a card stands where the leak will be, until the learner guesses or skips.
import { element, svgElement } from "../../show/static/dom.js";
import { button } from "./controls.js";
import { makeGrip } from "./grip.js";
import { nearest } from "./table.js";

const LETTERS = { "text-anchor": "middle", "font-size": 13 };
const DOTTED = { stroke: "currentColor", "stroke-width": 2, "stroke-dasharray": "2 3" };
const HOW = "Drag the dotted line on the picture to where you expect it.";

// `panels()` are the ones on screen. `answered(reply)` is given the words for the guess.
export function makeQuestion(question, panels, guessed, answered) {
  const guess = question.line && makeGuess(question, panels, guessed, reveal);
  function reveal() {
    answered([guess?.words(), question.skipped].filter(Boolean).join(" "));
  }
  function skip() {
    guess?.put(null);
    reveal();
  }
  const card = element(
    "div",
    { class: "fl-card", role: "group", "aria-label": question.question, tabindex: -1 },
    element("p", { class: "fl-card-title" }, "Predict first"),
    ...(guess?.controls ??
      question.choices.map(([one, reply]) => button(one, () => answered(reply)))),
    button("Skip, and show me", skip, { class: "fl-quiet" }),
  );
  return { card, guess, reveal };
}

// A line that is dragged along the target's scale, and stays for comparison with the answer.
function makeGuess(question, panels, guessed, confirmed) {
  const { labels, pixels, verdicts, line, first, panels: places } = question;
  let place = null;
  let drawn = [];
  const confirm = button("", confirmed);
  const hosts = () => places.map((k) => panels()[k]).filter(({ node }) => !node.hidden);
  const last = labels.length - 1;
  const current = () => place ?? first;
  const oriented = (along, across) => (line.vertical ? [across, along] : [along, across]);
  const knob = line.start + (line.vertical ? 48 : 9);

  function put(to) {
    place = to;
    confirm.disabled = place === null;
    confirm.textContent = place === null ? "Place your guess" : `My guess is ${labels[place]}`;
  }

  function moveTo(to) {
    put(Math.max(0, Math.min(last, to)));
    drawn.forEach((one) => one.draw());
    guessed();
  }

  function drawOn(panel, asking) {
    const [[x1, y1], [x2, y2]] = [line.start, line.end].map((end) => oriented(0, end));
    const [cx, cy] = oriented(0, knob);
    const text = svgElement("text", { class: "fl-label", y: cy - 13, ...LETTERS }, "your guess");
    const marks = svgElement(
      "g",
      { class: "fl-guess", fill: "currentColor" },
      svgElement("line", { x1, y1, x2, y2, ...DOTTED }),
      svgElement("rect", { x: cx - 8, y: cy - 8, width: 16, height: 16, rx: 4 }),
      text,
    );
    const grip = makeGrip(panel.svg, {
      kind: "fl-guess-grip",
      goTo: ({ x, y }) => moveTo(nearest(pixels, line.vertical ? y : x)),
      step: (right, up) => moveTo(current() + right + up),
    });
    grip.node.setAttribute("aria-label", "Your guess. Use the arrow keys.");
    panel.svg.append(marks);
    if (asking) panel.node.append(grip.node);
    panel.sendPressesTo(asking ? grip : null);

    function draw() {
      const [x, y] = oriented(pixels[current()], 0);
      const inside = Math.max(40, Math.min(panel.svg.viewBox.baseVal.width - 40, x + cx));
      marks.setAttribute("transform", `translate(${x} ${y})`);
      text.setAttribute("x", inside - x);
      grip.place(x + cx, y + cy, { now: current(), max: last, text: labels[current()] });
    }
    function remove() {
      covered.forEach((label) => label.removeAttribute("visibility"));
      marks.remove();
      grip.node.remove();
      panel.sendPressesTo(null);
    }
    draw();
    // Python placed the labels without knowing where the guess would be.
    const others = asking ? [] : [...panel.svg.querySelectorAll(":scope > .fl-label")];
    const covered = others.filter((one) => [...marks.children].some((part) => overlap(part, one)));
    covered.forEach((label) => label.setAttribute("visibility", "hidden"));
    return { draw, remove };
  }

  function hide() {
    drawn.forEach((one) => one.remove());
    drawn = [];
  }

  put(null);
  return {
    put,
    hide,
    place: () => place,
    show(asking) {
      hide();
      if (asking || place !== null) drawn = hosts().map((panel) => drawOn(panel, asking));
    },
    words: () => place !== null && `You guessed ${labels[place]}, ${verdicts[place]}.`,
    controls: [element("p", {}, HOW), confirm],
  };
}

function overlap(...shapes) {
  const [a, b] = shapes.map((shape) => shape.getBoundingClientRect());
  return a.left < b.right && b.left < a.right && a.top < b.bottom && b.top < a.bottom;
}
