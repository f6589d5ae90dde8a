// The host on an exported page: every view was made ahead, and the address leads back to this one.
import { plainNumber } from "./table.js";

const ANY = "The notebook takes any.";
const CLICKER_KEYS = ["PageUp", "PageDown", "F5", "Escape"];

export function hostOnPage(board, outline) {
  const pictures = [...document.querySelectorAll('[data-widget="stage"]')];
  const key = `explorer${pictures.indexOf(board.root.parentNode) + 1}`;
  const address = () =>
    new URLSearchParams(location.hash.includes("=") ? location.hash.slice(1) : "");
  board.offerOnlyAhead(true);
  board.root.addEventListener("keydown", (event) => {
    const inUse = event.target.matches("input, select, [role=slider]");
    if (inUse && !CLICKER_KEYS.includes(event.key)) event.stopPropagation();
  });

  function lacking(kind) {
    const { chooser } = board;
    const isNumber = (text) => !Number.isNaN(plainNumber(text));
    if (kind === "setting" || !chooser.wanted().typed.some(isNumber))
      return chooser.giveUp(`This page has only the values that it offers. ${ANY}`);
    chooser.open(chooser.shown(), chooser.position());
    board.say(`That is the nearest position on this page. ${ANY}`);
  }

  function link() {
    const { choice, position, flags } = board.state();
    const on = Object.keys(flags).filter((flag) => flags[flag]);
    const links = address();
    links.delete(key); // the last one is scrolled to
    links.set(key, [...choice.settings, ...position, ...on].join("|"));
    history.replaceState(null, "", `#${links}`);
  }

  function follow() {
    const parts = address().get(key)?.split("|");
    if (!parts) return;
    const settings = parts.splice(0, outline.controls.length);
    const position = parts.splice(0, board.state().position.length);
    const [asking, hidden, refit] = ["asking", "hidden", "refit"].map((on) => parts.includes(on));
    const flags = { asking: asking && Boolean(outline.question), hidden, refit };
    board.restore({ ...board.state(), choice: { settings, typed: [] }, position, flags });
    if ([...address().keys()].at(-1) === key) keepInView(board.root);
  }

  // After a reload or Back, the reader has a place of their own, perhaps far below this picture.
  function start() {
    if (performance.getEntriesByType("navigation")[0]?.type === "navigate") follow();
    addEventListener("hashchange", follow);
  }

  return { start, rested: link, lacking };
}

// Widgets higher up the page may still be appearing, and would push this one away.
function keepInView(root) {
  const growing = new ResizeObserver(() => root.scrollIntoView());
  growing.observe(document.body);
  setTimeout(() => growing.disconnect(), 1000);
}
