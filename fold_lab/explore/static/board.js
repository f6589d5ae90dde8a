// Everything on screen. Its host is a notebook, which may have a kernel, or an exported page.
import { element, followTheme } from "../../show/static/dom.js";
import { button, makeField } from "./controls.js";
import { makeChooser } from "./library.js";
import { makePanel } from "./panel.js";
import { makePlayer, makePresenting } from "./present.js";
import { makeQuestion } from "./question.js";
import { indexNear, labelsOf, whereIs } from "./table.js";
import { makeWorking } from "./working.js";

const REST_MS = 120; // a point that has been still for this long, and is not held, is at rest

// host: { rested(), lacking(kind) }. The second is called when a choice needs Python.
export function makeBoard(el, outline, library, opening, host, signal) {
  const first = library.find(opening).view;
  const asks = Boolean(outline.question);
  const flags = { asking: asks, hidden: asks, refit: false };
  const panels = [];
  let view, index, resting;
  let atRest = true;

  const screen = { show, showFields, say, index: () => index };
  const chooser = makeChooser(outline.controls, library, opening, screen, (kind) => {
    rest(); // what is wanted is part of the learner's place
    host.lacking(kind);
  });
  const reset = () => chooser.open(opening);
  const player = makePlayer(() => ({ view, index }), moveTo);
  const working = makeWorking(outline.folded);
  const question = outline.question && makeQuestion(outline.question, () => panels, rest, answered);

  const settings = outline.controls.map((control) =>
    makeField(control, (text) => chooser.set(control.name, text)),
  );
  const position = first.axes.map(({ name, named, labels }, k) =>
    makeField({ label: name, kind: named ? "choice" : "box", options: labels }, (text) =>
      chooser.type(k, text),
    ),
  );
  const has = (role) => first.panels.some((panel) => panel.role === role);
  const refit = button("Refit on validation", () => setFlags({ refit: !flags.refit }));
  const hide = button("Hide the leak", () => setFlags({ hidden: !flags.hidden }));
  refit.hidden = !has("each");
  hide.hidden = !has("leaked");

  const root = element("div", { class: "fl fl-stage", role: "group", "aria-label": outline.title });
  const presenting = makePresenting(root, first.axes.length ? [player.node, hide] : [hide], scene);
  const hint = element("span", {}, outline.hint);
  const asked = element("p", { class: "fl-question" }, outline.question?.question ?? "");
  const grid = element("div", { class: "fl-panels" }, question?.card ?? "");
  const reply = element("p", { class: "fl-reply", role: "status", tabindex: -1 });
  reply.hidden = !asks;
  const message = element("p", { class: "fl-message", role: "alert" });
  const voice = element("p", { class: "fl-unseen fl-voice", role: "status" });
  const fields = [...position, ...settings].map(({ node }) => node);
  const again = button("Reset", startOver, { class: "fl-quiet" });
  const buttons = element("span", { class: "fl-buttons" }, refit, again, presenting.opener);
  root.append(
    element("p", { class: "fl-hint" }, element("b", {}, outline.title), " ", hint),
    asked,
    element("div", { class: "fl-frame" }, grid),
    reply,
    element("div", { class: "fl-bar" }, ...fields, buttons),
    presenting.tools,
    message,
    working.node,
    voice,
  );

  function show(next, at) {
    player.stop();
    if (next === view) moveTo(at);
    else {
      [view, index] = [next, at];
      view.panels.forEach((panel, k) => (panels[k] ??= addPanel()).show(view, panel));
      layOut();
    }
    showFields();
    rest();
  }

  function addPanel() {
    const panel = makePanel((to) => {
      player.stop();
      chooser.dragged();
      moveTo(to);
    });
    grid.insertBefore(panel.node, question?.card ?? null);
    return panel;
  }

  function layOut() {
    const roles = view.panels.map(({ role }) => role);
    // A second row would be out of sight, so the refitted side takes the place of a summary.
    const unwanted = (role) => (role === "each" ? !flags.refit : role === "ink" && flags.refit);
    const known = (role) => role === "local" || (role === "ink" && !has("local"));
    const shows = (role) => role && !unwanted(role) && (known(role) || !flags.hidden);
    panels.forEach(({ node }, k) => (node.hidden = !shows(roles[k])));
    // Hidden panels keep their room, so nothing jumps when they are revealed.
    const places = roles.filter((role) => !unwanted(role)).length;
    grid.dataset.count = flags.asking ? visible().length + 1 : places;
    const shapes = view.panels.map(({ size }) => size[0] / size[1]);
    grid.style.setProperty("--shape", Math.min(...shapes));
    for (const [name, on] of Object.entries(flags)) root.classList.toggle(`fl-${name}`, on);
    refit.setAttribute("aria-pressed", flags.refit);
    hide.setAttribute("aria-pressed", flags.hidden);
    asked.hidden = !flags.asking && !reply.textContent;
    working.thaw();
    draw();
    showGuess();
  }

  // The guess, the question and the reply are about the opening picture, and would contradict any
  // other. There the guess goes, and the words get a tab that says what they are about.
  function showGuess() {
    const opened = view === first && index === first.index;
    if (flags.asking || (opened && atRest && !flags.refit)) question?.guess?.show(flags.asking);
    else question?.guess?.hide();
  }

  function showTabs() {
    const moved = (view !== first || index !== first.index) && !outline.question?.about;
    const changed = chosenIn(first).filter((setting) => !chosenIn(view).includes(setting));
    const about = [whereIs(first, first.index), ...changed].filter(Boolean).join(", ");
    asked.dataset.asked = reply.dataset.asked = moved && about ? `For ${about}` : "";
  }

  function chosenIn({ settings }) {
    return outline.controls.map(({ label }, k) => `${label}: ${settings[k]}`);
  }

  function visible() {
    return panels.filter(({ node }) => !node.hidden);
  }

  function draw() {
    for (const panel of visible()) panel.draw(index, flags.hidden);
    working.show(view, index, atRest);
    showFields();
    showTabs();
  }

  function showFields() {
    chooser.wanted().settings.forEach((text, k) => settings[k].set(text));
    chooser.position().forEach((text, k) => position[k].set(text));
    root.classList.toggle("fl-changing", chooser.waiting());
  }

  function moveTo(to) {
    if (to === index) return;
    working.freeze();
    [index, atRest] = [to, false];
    draw();
    if (!flags.asking) showGuess();
    rest();
  }

  function rest() {
    hush();
    resting = setTimeout(() => {
      if (panels.some(({ node }) => node.matches(":active"))) return rest();
      [atRest, resting] = [true, null];
      working.show(view, index, atRest);
      if (!flags.asking) showGuess();
      const spoken = visible().map(({ svg }) => svg.getAttribute("aria-label"));
      voice.textContent = spoken.join(" ");
      host.rested();
    }, REST_MS);
  }

  // Calls off the coming rest, and says whether there was one.
  function hush() {
    const coming = resting;
    resting = clearTimeout(resting);
    return coming;
  }

  function setFlags(changes) {
    Object.assign(flags, changes);
    layOut();
    rest();
  }

  function ask() {
    reply.textContent = "";
    question?.guess?.put(null);
    reset();
    setFlags({ asking: asks, hidden: true, refit: false });
  }

  function startOver() {
    const hadFocus = root.contains(document.activeElement);
    ask();
    setFlags({ hidden: asks });
    if (hadFocus) question?.card.focus({ preventScroll: true });
  }

  function restore(state) {
    reply.textContent = state.flags.asking ? "" : state.reply;
    question?.guess?.put(state.guess);
    chooser.open(state.choice, state.position);
    setFlags(state.flags);
    if (state.unmet) chooser.open(...state.unmet);
  }

  // The answer is about the opening position, so the point goes back there.
  function answered(words) {
    const hadFocus = question.card.contains(document.activeElement);
    reply.textContent = words;
    reset();
    setFlags({ asking: false, hidden: false, refit: Boolean(outline.question.showsRefit) });
    if (hadFocus) reply.focus({ preventScroll: true });
    reply.scrollIntoView({ block: "nearest" });
    root.dispatchEvent(new Event("fl-revealed", { bubbles: true }));
  }

  function say(...parts) {
    message.replaceChildren(...parts.filter(Boolean));
  }

  // What a saved picture shows.
  function scene() {
    const caption = [whereIs(view, index), ...chosenIn(view)].filter(Boolean).join("  ·  ");
    return { title: outline.title, caption, svgs: visible().map(({ svg }) => svg) };
  }

  root.explorer = {
    ask,
    reset,
    reveal: () => (flags.asking ? question.reveal() : setFlags({ hidden: false })),
    hide: () => setFlags({ hidden: true }),
    refit: (on = true) => setFlags({ refit: on && has("each") }),
    moveTo: (...values) => show(view, indexNear(view, values.map(String))),
    set: (name, label) => chooser.set(name, String(label)),
    play: player.start,
    stop: player.stop,
    present: presenting.enlarge,
  };

  show(first, first.index);
  el.replaceChildren(root);
  followTheme(root);
  // What was done a moment before the cell ran again, or the page closed, is kept too.
  addEventListener("pagehide", () => hush() && host.rested(), { signal });
  signal.addEventListener("abort", () => hush() && host.rested());

  return {
    root,
    chooser,
    library,
    say,
    hush,
    restore,
    startOver,
    state: () => ({
      choice: chooser.shown(),
      index,
      position: labelsOf(view, index),
      unmet: chooser.unmet(),
      flags: { ...flags },
      guess: question?.guess?.place(),
      reply: reply.textContent,
    }),
    // The position whose exact working is on show if anyone can supply it.
    unworked: () =>
      atRest && !working.node.hidden && !(index in view.exact) ? { view, index } : null,
    showWorking: () => working.show(view, index, atRest),
    offerOnlyAhead(only) {
      settings.forEach((field, k) => field.offer(outline.controls[k][only ? "ahead" : "options"]));
      showFields();
    },
  };
}
