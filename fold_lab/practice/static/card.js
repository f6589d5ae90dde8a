// Draws a view, and reports what the learner does to `act(action, value)`. It keeps no sitting.
import { element, followTheme, keepKeys, runCellsButton } from "../../show/static/dom.js";
import { typeset } from "./markup.js";
import { paperList, progressParts, resultParts } from "./panels.js";

const TAB_STATES = {
  open: ["", "not answered"],
  answered: [" •", "answered"],
  right: [" ✓", "right"],
  wrong: [" ✗", "wrong"],
};
const [DOUBLE_TAP, FINGER] = [500, 32]; // milliseconds and pixels
const SHORT_CHOICE = 24; // characters; longer choices go one under another

// A control keeps its `key` from one drawing to the next, so that it can keep the focus.
function control(key, onclick, attributes, ...children) {
  return element(
    "button",
    { type: "button", "data-key": key, onclick, ...attributes },
    ...children,
  );
}

function actionButton({ action, value, label, expanded, disabled, primary }, act) {
  const attributes = {
    class: primary && "fl-primary",
    "aria-expanded": expanded?.toString(),
    "aria-disabled": disabled && "true", // a disabled button would drop the focus
  };
  const key = value === undefined ? action : `${action} ${value}`;
  return control(key, () => disabled || act(action, value), attributes, label);
}

function buttonRow(buttons, act, className = "quiz-row") {
  const shown = buttons.filter(Boolean).map((button) => actionButton(button, act));
  return shown.length > 0 ? element("div", { class: className }, ...shown) : "";
}

function paragraph(className, ...children) {
  return element("p", { class: className }, ...children);
}

// A part that can be handed the focus, so that a screen reader starts there.
function landing(key, name, className, ...children) {
  const attributes = { "data-key": key, tabindex: -1, role: "group", "aria-label": name };
  return element("div", { class: className, ...attributes }, ...children);
}

function question({ text, buttons }, act) {
  const parts = [element("p", {}, text), buttonRow(buttons, act)];
  return landing("confirm", text, "quiz-confirm", ...parts);
}

function topicMenu({ topics, topic }, act) {
  const options = topics.map((name) => element("option", { selected: name === topic }, name));
  const onchange = (event) => act("topic", event.target.value);
  const menu = element("select", { "data-key": "topic", onchange }, ...options);
  return element("label", { class: "quiz-topic" }, "Topic ", menu);
}

function tabRow({ tabs, at }, act) {
  const buttons = tabs.map((state, i) => {
    const [sign, words] = TAB_STATES[state];
    const attributes = { "aria-label": `Question ${i + 1}, ${words}`, "aria-current": i === at };
    return control(`tab ${i}`, () => act("go", i), attributes, `${i + 1}${sign}`);
  });
  const group = { class: "quiz-row quiz-tabs", role: "group", "aria-label": "Questions" };
  return element("div", group, ...buttons);
}

function choiceList({ problem: { choices }, given }, act) {
  const buttons = choices.map(({ letter, text }) =>
    control(
      `choice ${letter}`,
      () => act("choose", letter),
      { "aria-pressed": String(letter === given) },
      element("b", {}, letter),
      " ",
      element("span", {}, text),
    ),
  );
  const long = choices.some(({ text }) => text.length > SHORT_CHOICE);
  const layout = long ? "quiz-choices quiz-stacked" : "quiz-choices";
  return element("div", { class: layout, role: "group", "aria-label": "Choices" }, ...buttons);
}

function answerBox(value, act) {
  const plain = { autocomplete: "off", autocapitalize: "off", spellcheck: "false" };
  const input = element("input", { type: "text", "data-key": "box", value, ...plain });
  // A blank still goes to be marked, so that the learner is told what to type.
  const submit = () => act("type", input.value || " ");
  input.addEventListener("keydown", (event) => event.key === "Enter" && submit());
  const label = element("label", {}, "Or type it ", input);
  return element("div", { class: "quiz-row" }, label, control("mark", submit, {}, "Mark"));
}

function studyLinks({ sources }, link) {
  if (sources.length === 0) return "";
  const links = sources.flatMap((source, i) => (i > 0 ? ["; ", link(source)] : [link(source)]));
  return paragraph("quiz-study", "Taught in ", ...links, ".");
}

function headRow(view, clock, act) {
  const status = element("span", { class: "quiz-aside" }, view.status ?? "");
  const buttons = buttonRow(view.headButtons ?? [], act, "quiz-row quiz-end");
  const title = element("b", {}, view.title);
  return element("div", { class: "quiz-row quiz-head" }, title, status, clock, buttons);
}

function upperParts(view, typed, act) {
  const notes = (view.notes ?? []).filter(Boolean).map((note) => paragraph("", note));
  const asked = view.problem ? [typeset(view.problem.question)] : notes;
  return [
    view.trouble && paragraph("quiz-trouble", view.trouble),
    view.confirm && question(view.confirm, act),
    view.syllabus && paragraph("quiz-aside", view.syllabus),
    view.result && landing("result", "Result", "quiz-result", ...resultParts(view.result)),
    view.topics && topicMenu(view, act),
    view.tabs?.length > 1 && tabRow(view, act),
    view.label && paragraph("quiz-aside", view.label),
    landing("question", view.problem ? "Question" : "Instructions", "quiz-question", ...asked),
    view.problem && choiceList(view, act),
    view.typing && answerBox(typed, act),
    view.handedIn && paragraph("quiz-handed-in", view.handedIn),
  ];
}

function lowerParts(view, act, link) {
  const helps = buttonRow(view.helps ?? [], act);
  const moves = buttonRow(view.buttons, act, view.problem ? "quiz-row quiz-end" : "quiz-row");
  const solution = { class: "quiz-panel quiz-solution" };
  return [
    view.missed && studyLinks(view.problem, link),
    element("div", { class: "quiz-actions" }, helps, moves),
    view.aside && paragraph("quiz-aside", view.aside),
    view.hint && paragraph("quiz-panel", view.problem.hint),
    view.solution && element("div", solution, typeset(view.problem.solution)),
    view.papers && paperList(view.papers, (button) => actionButton(button, act)),
  ];
}

function keepingRow({ buttons, note }, act) {
  const aside = element("span", { class: "quiz-aside" }, note);
  return element("div", { class: "quiz-keeping" }, buttonRow(buttons, act), aside);
}

function progressPanel({ progress, erase }, act, link) {
  const panel = element("div", { class: "quiz-progress" }, ...progressParts(progress, link));
  return [panel, erase.text ? question(erase, act) : buttonRow(erase.buttons, act)];
}

// Screen readers announce a live region only if it stays in the page, so one is never redrawn.
function liveRegion(className) {
  const node = element("div", { role: "status", class: className });
  function say(message) {
    node.dataset.tone = message?.tone ?? "";
    if (node.textContent !== (message?.text ?? "")) node.textContent = message?.text ?? "";
  }
  return { node, say };
}

// Where the focus belongs after the learner has pressed the control with this key.
function nextFocus(view, last, pressed) {
  if (view.confirm || view.erase?.text) return "confirm";
  if (view.result && !last.result) return "result";
  if (view.at !== last.at && pressed !== "topic") return "question";
  return pressed;
}

// The first tap of a double tap may bring up a new question, with a choice under the finger.
function ignoreSecondTap(event) {
  const { clientX: x, clientY: y, timeStamp: time } = event;
  const [key, first] = [event.target.closest("button")?.dataset.key, window.foldLabTap];
  const again = time - first?.time < DOUBLE_TAP && Math.hypot(x - first.x, y - first.y) < FINGER;
  if (event.detail > 0 && again && key !== first.key) event.stopImmediatePropagation();
  else window.foldLabTap = { x, y, time, key };
}

// `link(source)` makes the link to a lesson.
export function mountCard(el, act, link) {
  const [head, upper, lower, foot, report, explorer] = Array.from({ length: 6 }, () =>
    element("div"),
  );
  const clock = element("span", { role: "timer", class: "quiz-clock" });
  const prompt = element("div", { role: "status", class: "quiz-run" });
  const [reply, filed, spoken] = ["quiz-reply", "quiz-filed", "fl-unseen"].map(liveRegion);
  const parts = [head, upper, reply.node, prompt, lower, foot, filed.node, report, spoken.node];
  const root = element("div", { class: "fl fl-quiz" }, ...parts);
  const find = (key) => [...root.querySelectorAll("[data-key]")].find((c) => c.dataset.key === key);
  let last = {};
  keepKeys(root);
  root.addEventListener("click", ignoreSecondTap, true);
  // Safari does not focus a button that is pressed.
  root.addEventListener("click", (event) => event.target.closest("button")?.focus(), true);
  el.append(root, explorer);
  followTheme(root);

  function typedText(view) {
    const chosen = view.problem?.choices.some(({ letter }) => letter === view.given);
    const staying = view.problem?.id === last.problem?.id;
    return (staying && find("box")?.value) || (chosen ? "" : view.given?.trim());
  }

  function draw(view) {
    if (JSON.stringify(view) === JSON.stringify(last)) return;
    const focused = root.contains(document.activeElement) && document.activeElement.dataset.key;
    const show = (node, children) => node.replaceChildren(...children.filter(Boolean));
    show(head, [view.title && headRow(view, clock, act)]);
    show(upper, upperParts(view, typedText(view), act));
    show(lower, lowerParts(view, act, link));
    show(foot, [view.keeping && keepingRow(view.keeping, act)]);
    show(report, view.progress ? progressPanel(view, act, link) : []);
    head.className = view.clock ? "quiz-timed" : "";
    if (view.needsPython !== last.needsPython) {
      show(prompt, view.needsPython ? [paragraph("", view.needsPython), runCellsButton()] : []);
    }
    reply.say(view.feedback);
    filed.say(view.filed);
    if (view.filed && !last.filed) filed.node.scrollIntoView({ block: "nearest" });
    spoken.say({ text: view.hint ? view.problem.hint : (view.result?.text ?? view.trouble) });
    if (view.clock?.deadline && !last.title) requestAnimationFrame(() => root.scrollIntoView());
    if (focused) refocus(nextFocus(view, last, focused), focused);
    last = view;
  }

  function refocus(key, pressed) {
    const target = find(key) ?? find("question");
    target.focus({ preventScroll: true });
    target.setSelectionRange?.(target.value.length, target.value.length);
    // Another tab's doings must not scroll this one.
    if (key !== pressed && document.hasFocus()) target.scrollIntoView({ block: "nearest" });
  }

  return { draw, clock, explorer };
}
