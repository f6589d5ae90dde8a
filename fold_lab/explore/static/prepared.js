// The host on an exported page: every view was made ahead, with working at a few positions.
import { element } from "../../show/static/dom.js";
import { bytes } from "../../show/static/page.js";
import { makeBoard } from "./board.js";
import { indexOf, labelsOf, whereIs } from "./table.js";

const ELSEWHERE = "<p>The picture shows decimals here. For exact working, pick a position from the list.</p>";

export function renderPage({ data, el, number }) {
  const key = `explorer${number + 1}`;
  let settings = data.opening, linking;

  function viewFor(labels) {
    const view = data.views[labels.join("|")];
    for (const column of view?.columns ?? []) {
      if (typeof column.data === "string") column.data = new DataView(bytes(column.data).buffer);
    }
    return view && { ...view, folded: data.folded };
  }

  function open(labels, position) {
    const view = viewFor(labels);
    if (view?.problem) board.say(view.problem);
    else if (view) {
      settings = labels;
      const places = view.axes.map((axis, k) => axis.labels.indexOf(position?.[k]));
      board.show(view, places.includes(-1) ? view.index : indexOf(view, places));
    }
    board.showSettings();
    showWorking();
  }

  function showWorking() {
    const { workings } = board.view;
    board.showWorking(workings[board.index] ?? (Object.keys(workings).length ? ELSEWHERE : ""), board.index);
  }

  // The address always leads back to what is on screen.
  function link() {
    clearTimeout(linking);
    linking = setTimeout(() => {
      const address = new URLSearchParams(location.hash.includes("=") ? location.hash.slice(1) : "");
      address.set(key, [...settings, ...labelsOf(board.view, board.index)].join("|"));
      history.replaceState(null, "", `#${address}`);
    }, 250);
  }

  function follow() {
    const labels = new URLSearchParams(location.hash.slice(1)).get(key)?.split("|");
    if (labels) open(labels.slice(0, settings.length), labels.slice(settings.length));
  }

  const board = makeBoard(el, viewFor(settings), {
    moved: () => (showWorking(), link()),
    change(name, text) {
      const { controls } = board.view;
      const k = controls.findIndex((control) => control.name === name);
      if (name === "reset") open(data.opening);
      else if (name === "stop") board.moveTo(Number(text));
      else open(settings.with(k, text), controls[k].resets_point ? null : labelsOf(board.view, board.index));
      link();
    },
    positionFields(first, change) {
      const list = element("select", { onchange: () => change("stop")(list.value) });
      const node = element("label", { class: "fl-field" }, element("span", {}, "Position"), list);
      let shown;
      const here = element("option", { hidden: "" });
      function show(view, index) {
        if (shown !== view) {
          const stops = Object.keys(view.workings).map((i) => element("option", { value: i }, whereIs(view, +i)));
          list.replaceChildren(...stops, here);
        }
        shown = view;
        Object.assign(here, { value: index, textContent: whereIs(view, index) });
        list.value = index;
      }
      return { fields: first.axes.length ? [{ node }] : [], show };
    },
  });
  open(settings);
  follow();
  addEventListener("hashchange", follow);
}
