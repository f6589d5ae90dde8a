// The live host. The picture never waits for it: only the working and new settings do.
import { makeBoard } from "./board.js";
import { makeField } from "./controls.js";

const REST_MS = 25; // a point that has stopped this long is asked for at once
const PATIENCE_MS = 4000;
const SILENT =
  "The kernel is not answering. Dragging still works. If it has restarted, run the cells again " +
  "for the exact working and the settings.";

export function render({ model, el }) {
  const name = Math.random().toString(36).slice(2); // a model may have several views
  let sent = 0, waiting = null, changing = false, moved = false, changes = {}, resting, impatient;

  function send() {
    clearTimeout(resting);
    if (!waiting) impatient = setTimeout(giveUp, PATIENCE_MS);
    waiting = `${name}-${++sent}`;
    changing = Object.keys(changes).length > 0;
    board.root.classList.toggle("fl-changing", changing);
    const request = { id: waiting, version: board.view.version, index: board.index, changes };
    [moved, changes] = [false, {}];
    try {
      model.send(request);
    } catch {
      giveUp(); // the connection is closed
    }
  }

  function giveUp() {
    board.say(SILENT);
    board.root.classList.replace("fl-changing", "fl-silent") || board.root.classList.add("fl-silent");
    board.showSettings();
    [waiting, changing, changes] = [null, false, {}];
  }

  // Requests do not pile up behind a slow link: one is under way, and the newest goes next.
  const board = makeBoard(el, model.get("view"), {
    moved() {
      moved = true;
      clearTimeout(resting);
      if (!waiting) send();
      else if (!changing) resting = setTimeout(send, REST_MS);
    },
    change(control, text) {
      changes = control === "reset" ? { reset: "" } : { ...changes, [control]: text };
      if (!changing) send();
    },
    positionFields(view, change) {
      const fields = view.axes.map((axis, k) => makeField({ label: axis.name, kind: "typed" }, change(`axis ${k}`)));
      return { fields, show: (_view, _index, labels) => fields.forEach((field, k) => field.set(labels[k])) };
    },
  });

  function update() {
    const [view, working] = [model.get("view"), model.get("working")];
    if (working.version !== view.version) return;
    if (board.view?.version !== view.version) board.show(view, working.index);
    else if (!waiting && !moved && !silent()) board.draw(working.index); // moved in another view
    board.showWorking(working.html, working.index);
    if (!waiting) board.showSettings();
  }

  const silent = () => board.root.classList.contains("fl-silent");

  function answered({ answers, problem }) {
    if (!answers.startsWith(name)) return;
    if (silent()) board.say("");
    board.root.classList.remove("fl-silent");
    if (waiting && answers !== waiting) return;
    clearTimeout(impatient);
    const wasChanging = changing;
    [waiting, changing] = [null, false];
    board.root.classList.remove("fl-changing");
    if (problem) board.say(problem);
    if (moved || Object.keys(changes).length) return send();
    if (wasChanging) board.showSettings();
    const working = model.get("working");
    if (working.version === board.view.version) board.showWorking(working.html, working.index);
  }

  update();
  model.on("change:working", update);
  model.on("change:view", update);
  model.on("msg:custom", answered);
  return () => [resting, impatient].forEach(clearTimeout);
}
