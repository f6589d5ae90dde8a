// The foot of a drill or an exam: progress, saving, loading and erasing.
import { element } from "../../show/static/dom.js";
import { loadFile, saveFile } from "./files.js";
import { progressView } from "./progress.js";

const ERASE = { buttons: [{ action: "erase?", label: "Erase progress" }] };
const ERASE_FOR_SURE = {
  text: "Erase every answer, paper and score that this browser holds for this address?",
  buttons: [
    { action: "spare", label: "Keep them" },
    { action: "erase", label: "Erase them" },
  ],
};

export function mountKeeping(el, store, glossary, redraw) {
  let showing = false;
  let erasing = false;
  let filed = null;

  async function onchange() {
    const [file] = picker.files;
    if (file) filed = await loadFile(store, file);
    picker.value = ""; // so that the same file can be picked again
    redraw();
  }

  const picker = element("input", { type: "file", accept: ".json,application/json", onchange });
  picker.hidden = true;
  el.append(picker);

  // Every press comes here first. Returns whether it was one of ours.
  function act(action) {
    erasing = action === "erase?";
    filed = action === "save" ? saveFile(store) : null;
    if (action === "progress") showing = !showing;
    if (action === "load") picker.click();
    if (action === "erase") store.erase();
    return ["progress", "save", "load", "erase?", "spare", "erase"].includes(action);
  }

  // In mid-exam, the cures under Progress would be hints.
  function view(record, trouble, inExam) {
    const buttons = [
      !inExam && { action: "progress", label: "Progress", expanded: showing },
      { action: "save", label: "Save to file" },
      { action: "load", label: "Load from file" },
    ];
    return {
      trouble,
      filed,
      keeping: { buttons, note: trouble ? "" : "Kept in this browser, and nowhere else." },
      progress: showing && !inExam && progressView(record, glossary),
      erase: erasing ? ERASE_FOR_SURE : ERASE,
    };
  }

  return { act, view };
}
