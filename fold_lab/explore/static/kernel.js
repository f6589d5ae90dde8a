// The host in a notebook. Dragging, the working and the usual settings need no kernel. One that
// answers adds exact working, typed values, and views made ahead while nothing else is happening.
import { keepKeys, runCellsButton, unpack } from "../../show/static/dom.js";
import { connect } from "../../show/static/python.js";

const IDLE_MS = 150;
const BUSY = "Python is busy, and this will change when it answers. If it has stopped: ";

export function hostInNotebook(board, name, line, signal) {
  const { chooser, library } = board;
  const kernel = connect(line, changed, signal);
  let asking = false; // one request is under way; others do not pile up behind it
  let aheadOf = null; // the choice for which every likely next view has arrived
  keepKeys(board.root);

  function changed() {
    board.offerOnlyAhead(kernel.absent);
    if (kernel.silent) explain();
    else chooser.retry();
    proceed();
  }

  function explain() {
    if (!chooser.waiting()) return;
    if (!kernel.absent) return board.say(BUSY, runCellsButton());
    const { choice, position } = board.state();
    const shown = [...position, ...choice.settings];
    const wanted = [...chooser.position(), ...chooser.wanted().settings];
    const value = wanted.find((text, k) => text !== shown[k]);
    chooser.postpone(`${value ? `“${value}”` : "That"} needs Python. `, runCellsButton());
  }

  async function fetchView(choice) {
    const problem = ({ message }) => ({ choice, problem: message });
    await library.add([await kernel.request("view", { choice }).catch(problem)]);
    chooser.settle();
  }

  async function fetchWorking({ view, index }) {
    const details = { choice: chooser.shown(), index };
    view.exact[index] = await kernel.request("working", details).catch(() => "");
    board.showWorking();
  }

  async function fetchAhead(choice) {
    const details = { choice, have: library.choices() };
    const entries = await kernel.request("ahead", details).catch(() => []);
    if (!entries.length) aheadOf = choice;
    await library.add(entries);
    chooser.settle();
  }

  async function proceed() {
    if (asking || kernel.silent || signal.aborted) return;
    const unworked = board.unworked();
    if (!chooser.waiting() && !unworked && aheadOf === chooser.shown()) return;
    asking = true;
    if (chooser.waiting()) await fetchView(chooser.wanted());
    else await (unworked ? fetchWorking(unworked) : fetchAhead(chooser.shown()));
    asking = false;
    proceed();
  }

  function lacking() {
    if (kernel.silent) explain();
    proceed();
  }

  // Python prints and saves the picture as it is on screen.
  function rested() {
    const { choice, index } = board.state();
    if (!kernel.silent) kernel.request("shown", { choice, index });
    proceed();
  }

  // The views that Python made ahead are saved in a later output: see `Stage._some_ahead`.
  async function start() {
    await new Promise((resolve) => setTimeout(resolve, IDLE_MS));
    const saved = document.querySelector(`[data-views-of="${name}"]`)?.dataset.views;
    if (saved) await library.add(await unpack(saved));
    chooser.settle();
    rested();
  }

  return { start, rested, lacking };
}
