// A quiz is the same in a notebook and on a page: a round (check.js, drill.js or exam.js) asks
// from the bank and writes in the record, and the card draws it. A kernel only adds to that.
import { element } from "../../show/static/dom.js";
import { whenAskedAgain } from "../../show/static/place.js";
import { connect } from "../../show/static/python.js";
import { mountCard } from "./card.js";
import { checkRound } from "./check.js";
import { mountClock } from "./clock.js";
import { drillRound } from "./drill.js";
import { examRound } from "./exam.js";
import { mountHelps } from "./helps.js";
import { mountKeeping } from "./keeping.js";
import { openStore } from "./store.js";

const ROUNDS = { check: checkRound, drill: drillRound, exam: examRound };

// JupyterLab opens a lesson by its path from the server's root, and its address names the notebook
// that is in use. Other hosts follow the link.
function openInJupyterLab({ currentTarget: link }) {
  const folder = decodeURIComponent(location.pathname).match(/\/tree\/(.*\/)?.*\.ipynb$/);
  if (!folder) return;
  const [file, id] = link.getAttribute("href").split(/(?=#)/);
  link.dataset.commandlinkerCommand = "rendermime:handle-local-link";
  link.dataset.commandlinkerArgs = JSON.stringify({ path: (folder[1] ?? "") + file, id });
}

export function mount({ data: bank, el, line, signal }) {
  const onPage = line === undefined;
  function link({ lesson, heading, label }) {
    const place = heading ? `#${String(heading).replaceAll(" ", "-")}` : "";
    const href = `${lesson}.${onPage ? "html" : "ipynb"}${place}`;
    return lesson ? element("a", { href, onclick: !onPage && openInJupyterLab }, label) : label;
  }
  const store = openStore();
  const kernel = onPage ? null : connect(line, redraw, signal);
  const round = ROUNDS[bank.mode](bank, kernel);
  const card = mountCard(el, press, link);
  const setClock = mountClock(card.clock, () => act("tick", null, shown), signal);
  const keeping = bank.glossary && mountKeeping(el, store, bank.glossary, redraw);
  const helps = kernel && mountHelps(kernel, line, card.explorer, act, redraw);
  let shown;

  function redraw() {
    if (signal.aborted) return;
    const { record, trouble } = store.read();
    shown = round.view(record);
    helps?.follow(shown);
    setClock(shown.clock);
    const foot = keeping?.view(record, trouble, shown.sitting);
    card.draw({ ...shown, ...helps?.additions(shown), ...foot });
  }

  // `seen` is the view that the action was meant for. Another tab may have moved on since.
  function act(action, value, seen) {
    store.update((record) => {
      const { at, problem } = round.view(record);
      if (at === seen.at && problem?.id === seen.problem?.id) round.act(record, action, value);
    });
  }

  function press(action, value) {
    if (keeping?.act(action)) return redraw();
    if (action === "explorer") helps.toggleExplorer(shown);
    act(action, value, shown);
    if (["next", "topic", "start", "another"].includes(action)) restock();
  }

  function restock() {
    if (kernel) round.restock?.(store.read().record).then(redraw);
  }

  store.watch(redraw, signal);
  whenAskedAgain(redraw, signal);
  redraw();
  restock();
}
