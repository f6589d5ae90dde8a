import { element, keepKeys } from "../../show/static/dom.js";

const STATES = {
  open: ["", "not answered"],
  answered: [" •", "answered"],
  right: [" ✓", "right"],
  wrong: [" ✗", "wrong"],
};

// HTML that the package wrote, with every word in it escaped.
function typeset(className, html, attributes = {}) {
  const node = element("div", { class: className, ...attributes });
  node.innerHTML = html;
  return node;
}

// A control keeps its `key` from one drawing to the next, so that it can keep the focus.
function control(key, onclick, attributes, ...children) {
  return element("button", { type: "button", "data-key": key, onclick, ...attributes }, ...children);
}

function topicMenu({ topics, topic }, act) {
  const options = topics.map((name) => element("option", { selected: name === topic }, name));
  const onchange = (event) => act("topic", event.target.value);
  const menu = element("select", { "data-key": "topic", onchange }, ...options);
  return element("label", {}, "Topic ", menu);
}

function tabRow({ tabs, at }, act) {
  const buttons = tabs.map((state, i) => {
    const [sign, words] = STATES[state];
    const attributes = { "aria-label": `Question ${i + 1}, ${words}`, "aria-current": i === at };
    return control(`tab ${i}`, () => act("go", i), attributes, `${i + 1}${sign}`);
  });
  return element("div", { class: "quiz-row", role: "group", "aria-label": "Questions" }, ...buttons);
}

function choiceList({ choices, given }, act) {
  const buttons = Object.entries(choices).map(([letter, text]) =>
    control(
      `choice ${letter}`,
      () => act("answer", letter),
      { "aria-pressed": String(letter === given) },
      element("b", {}, letter),
      " ",
      element("span", {}, text),
    ),
  );
  const long = Object.values(choices).some((text) => text.length > 24);
  const layout = long ? "quiz-choices quiz-stacked" : "quiz-choices";
  return element("div", { class: layout, role: "group", "aria-label": "Choices" }, ...buttons);
}

function answerBox(value, act) {
  const plain = { autocomplete: "off", autocapitalize: "off", spellcheck: "false" };
  const input = element("input", { type: "text", "data-key": "box", value, ...plain });
  const submit = () => act("answer", input.value);
  input.addEventListener("keydown", (event) => event.key === "Enter" && submit());
  const label = element("label", {}, "Or type it ", input);
  return element("div", { class: "quiz-row" }, label, control("mark", submit, {}, "Mark"));
}

function actionRow({ buttons }, act) {
  const controls = buttons.map(({ action, label, expanded }) =>
    control(action, () => act(action), { "aria-expanded": expanded?.toString() }, label),
  );
  return element("div", { class: "quiz-row" }, ...controls);
}

// Draws views in `el`, and reports what the learner does to `act(action, value)`.
export function mountCard(el, act) {
  const [above, below, explorer] = [element("div"), element("div"), element("div")];
  const clock = element("span", { role: "timer", class: "quiz-clock" });
  // Screen readers announce a live region only if it stays in the page, so these are never redrawn.
  const reply = element("div", { role: "status", class: "quiz-reply" });
  const spoken = element("div", { role: "status", class: "fl-unseen" });
  const root = element("div", { class: "fl fl-quiz" }, above, reply, below, spoken);
  const find = (key) => root.querySelector(`[data-key="${key}"]`);
  let last = {};
  keepKeys(root);
  el.append(root, explorer);

  function say(feedback) {
    reply.dataset.tone = feedback?.tone ?? "";
    reply.textContent = feedback?.text ?? "";
  }

  function draw(view) {
    const focused = root.contains(document.activeElement) && document.activeElement.dataset.key;
    const moved = view.at !== last.at;
    const typed = view.choices && view.given in view.choices ? "" : view.given;
    const status = element("span", { class: "quiz-aside" }, view.status ?? "");
    const landing = (key, name) => ({ "data-key": key, tabindex: -1, role: "group", "aria-label": name });
    const top = [
      view.title && element("div", { class: "quiz-row" }, element("b", {}, view.title), status, clock),
      view.result && typeset("quiz-panel", view.result, landing("result", "Result")),
      view.topics && topicMenu(view, act),
      view.tabs?.length > 1 && tabRow(view, act),
      view.label && element("p", { class: "quiz-aside" }, view.label),
      typeset("quiz-question", view.question, landing("question", "Question")),
      view.choices && choiceList(view, act),
      view.typing && answerBox((!moved && find("box")?.value) || typed, act),
    ];
    const bottom = [
      view.buttons.length && actionRow(view, act),
      view.hint && element("p", { class: "quiz-panel" }, view.hint),
      view.solution && typeset("quiz-panel quiz-solution", view.solution),
      view.review && typeset("quiz-panel", view.review),
    ];
    above.replaceChildren(...top.filter(Boolean));
    below.replaceChildren(...bottom.filter(Boolean));
    const repeated = view.feedback?.text === reply.textContent && view.given === last.given;
    if (!repeated) say(view.feedback);
    if (view.hint !== last.hint) spoken.textContent = view.hint || "";
    if (focused) {
      const onward = view.result && !last.result ? "result" : "question";
      const stays = focused === "topic" || (!moved && onward === "question");
      const target = (stays && find(focused)) || find(onward);
      target.focus();
      target.setSelectionRange?.(target.value.length, target.value.length);
    }
    last = view;
  }

  return { draw, say, clock, explorer };
}
