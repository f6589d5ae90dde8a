// Where the record lives. Every change starts from what is stored now, so tabs never undo each
// other. What the browser will not store stays with the window, for all its quizzes to share.
import { emptyRecord, merged, readRecord } from "./record.js";

const KEY = "fold_lab practice";
const CHANGED = "fold-lab-practice"; // a "storage" event reaches only the other tabs
const FOR_NOW = "Your work lasts only while this page is open, so save it to a file.";
const REFUSED = `This browser refuses to store your progress, or has no room. ${FOR_NOW}`;

export function openStore() {
  // `last` is what was last read or written: reading a long record on every press would be slow.
  const shared = (window.foldLabProgress ??= { last: {}, unsaved: null });

  function stored() {
    let text;
    try {
      text = localStorage.getItem(KEY);
    } catch {
      return { record: emptyRecord(), trouble: REFUSED };
    }
    if (text !== shared.last.text) {
      shared.last = { text, ...parsed(text) };
      shared.unsaved &&= merged(shared.unsaved, shared.last.record);
    }
    return shared.last;
  }

  function read() {
    const { record, trouble } = stored();
    return { record: shared.unsaved ?? record, trouble: trouble ?? (shared.unsaved && REFUSED) };
  }

  function write(record) {
    if (stored().trouble) return false; // what we cannot read, we do not overwrite
    const text = JSON.stringify(record);
    try {
      localStorage.setItem(KEY, text);
    } catch {
      return false;
    }
    shared.last = { text, record };
    return true;
  }

  // `change` alters the record in place.
  function update(change) {
    const { record } = read();
    change(record);
    shared.unsaved = write(record) ? null : record;
    window.dispatchEvent(new Event(CHANGED));
  }

  function erase() {
    shared.unsaved = null;
    shared.last = {};
    if (stored().trouble !== REFUSED) localStorage.removeItem(KEY);
    window.dispatchEvent(new Event(CHANGED));
  }

  function watch(listener, signal) {
    for (const name of [CHANGED, "storage", "pageshow"]) {
      window.addEventListener(name, listener, { signal });
    }
  }

  return { read, update, erase, watch };
}

function parsed(text) {
  try {
    return { record: text === null ? emptyRecord() : readRecord(text) };
  } catch (error) {
    const cure = "It is left as it is, unless you erase it under Progress.";
    const trouble = `What this browser has stored ${error.message} ${cure} ${FOR_NOW}`;
    return { record: emptyRecord(), trouble };
  }
}
