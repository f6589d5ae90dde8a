// The views that the browser has, and which of them the controls have chosen.
// A choice is { settings, typed }: a label for each control, and a position that Python has read.
import { indexNear, labelsOf, placeAmong, readView } from "./table.js";

const keyOf = ({ settings, typed }) => JSON.stringify([settings, typed]);

export function makeLibrary() {
  const entries = new Map();
  return {
    find: (choice) => entries.get(keyOf(choice)),
    alias: (choice, entry) => entries.set(keyOf(choice), { ...entry, choice }),
    choices: () => [...entries.values()].map(({ choice }) => choice),
    async add(packed) {
      const unread = packed.filter(({ choice }) => !entries.has(keyOf(choice)));
      const views = await Promise.all(unread.map(({ view }) => view && readView(view)));
      for (const [k, entry] of unread.entries())
        entries.set(keyOf(entry.choice), { ...entry, packed: entry.view, view: views[k] });
    },
  };
}

// screen: { show(view, index), showFields(), say(text), index() }
// `lacking(kind)` is called when the library has no view for a "setting" or a "position".
export function makeChooser(controls, library, opening, screen, lacking) {
  let shown = opening,
    wanted = opening;
  let destination = null; // where the point goes with the wanted view: labels, or that view's "start"
  let postponed = null; // what was wanted when there was no kernel to draw it
  const view = () => library.find(shown).view;
  const position = () =>
    Array.isArray(destination) ? destination : labelsOf(view(), screen.index());

  function choose(choice, kind = "setting") {
    [wanted, postponed] = [choice, null];
    screen.say("");
    if (!settle()) lacking(kind);
    screen.showFields();
  }

  // Show the wanted view, if the library has it.
  function settle() {
    const entry = library.find(wanted);
    if (!entry) return false;
    if (entry.problem) giveUp(entry.problem);
    else if (wanted !== shown) {
      const atStart = destination === "start" || destination === wanted.typed;
      const index = atStart ? entry.view.index : indexNear(entry.view, position());
      shown = wanted = { ...wanted, settings: entry.view.settings };
      library.alias(shown, entry); // "1/2" was typed, and Python calls it "0.5"
      destination = null;
      screen.show(entry.view, index);
    }
    return true;
  }

  function giveUp(...message) {
    [wanted, destination] = [shown, null];
    screen.say(...message);
    screen.showFields();
  }

  function open(choice, labels = "start") {
    destination = labels;
    choose({ ...choice });
  }

  const unmet = () => (wanted === shown ? postponed : [wanted, destination ?? position()]);

  return {
    settle,
    giveUp,
    open,
    unmet,
    postpone(...message) {
      postponed = unmet();
      giveUp(...message);
    },
    retry: () => unmet() && open(...unmet()),
    position,
    shown: () => shown,
    wanted: () => wanted,
    waiting: () => wanted !== shown,
    dragged: () => (destination = null),
    set(name, text) {
      const k = controls.findIndex((control) => control.name === name);
      const { options, resetsPoint } = controls[k];
      const settings = wanted.settings.with(k, options[placeAmong(options, text)] ?? text);
      if (resetsPoint) destination = "start";
      choose({ settings, typed: resetsPoint ? [] : wanted.typed });
    },
    type(k, text) {
      const texts = position().with(k, text);
      const onLattice = view().axes.every(({ labels }, j) => placeAmong(labels, texts[j]) >= 0);
      destination = texts;
      choose({ ...wanted, typed: onLattice ? shown.typed : texts }, "position");
    },
  };
}
