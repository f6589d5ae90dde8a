// A slide show is a list of clicks. Each belongs to a slide, and is an item in that slide's notes.
const slides = [...document.querySelectorAll(".fl-slide")];
const clicks = [...document.querySelectorAll(".fl-slide aside li")];
const slideOf = (click) => click.closest(".fl-slide");
const explorerOf = (slide) => slide.querySelector(".fl-stage")?.explorer;
const isNotes = location.hash === "#notes"; // the notes' window is this same page
let current = Math.min(Number(location.hash.match(/^#(\d+)$/)?.[1] ?? 0), clicks.length - 1);
let notesWindow = null;
let steering = false; // while we drive an explorer, its events are not the class's doing
let tabbed = false; // only a control that was reached with Tab may keep the arrows and Space

const ACTS = {
  forward() {
    if (current === 0) ACTS.fill();
    goTo(current + 1);
  },
  back: () => goTo(current - 1),
  first: () => goTo(0),
  // A browser may refuse, as in a frame. The slides fill the window all the same.
  fill: () => document.documentElement.requestFullscreen?.().catch(() => {}),
  blank: () => document.body.classList.toggle("fl-blank"),
  notes: () => open(new URL("#notes", location), "fold_lab_notes", "popup,width=560,height=640"),
};

// Clickers send the page keys or the arrows, F5 or Escape in turn to start, and "." or "b" to blank.
const KEYS = {
  PageDown: "forward",
  ArrowRight: "forward",
  ArrowDown: "forward",
  " ": "forward",
  PageUp: "back",
  ArrowLeft: "back",
  ArrowUp: "back",
  Home: "first",
  F5: "fill",
  f: "fill",
  b: "blank",
  ".": "blank",
  n: "notes",
};

function pressed(event) {
  const { key, target } = event;
  tabbed ||= key === "Tab";
  const act = KEYS[key] ?? KEYS[key.toLowerCase()];
  const wanted = key === " " ? "button" : "[role=slider]";
  const taken = tabbed && target.matches(wanted) && /^( |Arrow|Home)/.test(key);
  if (!act || taken || event.ctrlKey || event.metaKey || event.altKey) return;
  event.preventDefault();
  event.stopPropagation();
  if (event.repeat) return; // a held key would run through the answers
  if (isNotes) opener?.postMessage(act, "*");
  else obey(act);
}

function obey(act) {
  ACTS[document.body.classList.contains("fl-blank") ? "blank" : act]();
}

function goTo(next) {
  if (!clicks[next]) return;
  const followsOn = next === current + 1;
  current = next;
  show();
  slides.forEach((slide) => explorerOf(slide)?.stop());
  (followsOn ? [clicks[next]] : soFar()).forEach(perform);
}

function soFar() {
  return clicks.slice(0, current + 1).filter((one) => slideOf(one) === slideOf(clicks[current]));
}

function perform(click) {
  const [method, ...values] = JSON.parse(click.dataset.does);
  steering = true;
  explorerOf(slideOf(click))?.[method](...values);
  steering = false;
}

function show() {
  const slide = slideOf(clicks[current]);
  slides.forEach((other) => (other.hidden = other !== slide));
  const parts = slide.querySelectorAll(".fl-shows");
  parts.forEach((part, k) => part.classList.toggle("fl-to-come", k >= soFar().length));
  document.querySelector(".fl-caption").textContent = clicks[current].dataset.caption;
  document.querySelector(".fl-count").textContent =
    `${slides.indexOf(slide) + 1} / ${slides.length}`;
  history.replaceState(null, "", `#${current}`);
  notesWindow?.postMessage(current, "*");
}

function runSlides() {
  for (const button of document.querySelectorAll("[data-act]"))
    button.addEventListener("click", () => obey(button.dataset.act));
  addEventListener("message", ({ source, data }) => {
    if (source?.opener !== window) return;
    notesWindow = source;
    if (Object.hasOwn(ACTS, data)) obey(data);
    notesWindow.postMessage(current, "*");
  });
  addEventListener("fl-ready", ({ target }) => {
    target.explorer.present(true);
    if (slideOf(target) === slideOf(clicks[current])) goTo(current);
  });
  // The teacher has entered the class's guess, which is as good as a click.
  addEventListener("fl-revealed", () => {
    if (steering) return;
    current += 1;
    show();
  });
  show();
}

// The notes keep asking where the slides are, because a reload makes the slides forget them.
function runNotes() {
  document.title = "Teacher’s notes";
  document.body.classList.add("fl-notes");
  document.querySelectorAll(".fl-slide > :not(aside)").forEach((part) => part.remove());
  addEventListener("message", ({ source, data }) => {
    if (source !== opener || clicks[data].hasAttribute("aria-current")) return;
    document.querySelector("[aria-current]")?.removeAttribute("aria-current");
    clicks[data].setAttribute("aria-current", "step");
    clicks[data].scrollIntoView({ block: "center" });
  });
  setInterval(() => opener?.postMessage("where", "*"), 200);
}

addEventListener("keydown", pressed, { capture: true });
addEventListener("pointerdown", () => (tabbed = false), { capture: true });
if (isNotes) runNotes();
else runSlides();
