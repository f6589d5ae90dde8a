// A picture opens where the learner left it. A notebook adds a kernel, and a page its address.
import { keepPlace, placeOf, whenAskedAgain } from "../../show/static/place.js";
import { makeBoard } from "./board.js";
import { hostOnPage } from "./exported.js";
import { hostInNotebook } from "./kernel.js";
import { makeLibrary } from "./library.js";

export async function mount({ data: { name, outline, views }, el, line, signal }) {
  const onPage = line === undefined;
  const remembers = !el.closest(".fl-slide"); // a slide opens on its question
  el.dataset.name = name;
  const twin = [...document.querySelectorAll(`[data-name="${name}"]`)].indexOf(el);
  const key = `${onPage ? location.pathname : "notebook"} ${name} ${twin}`;
  const place = remembers && placeOf(key);

  const library = makeLibrary();
  await library.add([...views, ...(place?.views ?? [])]);
  if (signal.aborted) return;
  const events = { rested, lacking: (kind) => host.lacking(kind) };
  const board = makeBoard(el, outline, library, views[0].choice, events, signal);
  const host = onPage ? hostOnPage(board, outline) : hostInNotebook(board, name, line, signal);

  // The view on show goes with the place, unless the output has it: only Python could draw it again.
  function rested() {
    if (!remembers) return;
    const state = board.state();
    const { packed } = library.find(state.choice);
    const chosen = JSON.stringify(state.choice);
    const given = views.some(({ choice }) => JSON.stringify(choice) === chosen);
    keepPlace(key, { ...state, views: given ? [] : [{ choice: state.choice, view: packed }] });
    if (!signal.aborted) host.rested();
  }

  if (place) board.restore(place);
  board.hush(); // the learner has done nothing yet
  if (remembers) whenAskedAgain(board.startOver, signal);
  if (remembers) host.start();
  board.root.dispatchEvent(new Event("fl-ready", { bubbles: true }));
}
