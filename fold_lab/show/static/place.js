// The learner's place in each picture is kept in the browser, and not in the file. So it outlives
// running the cell again, a restart and a reload.

const PLACES = "fold_lab places";
const MOST = 1e6; // characters in all, which leaves room for the record of practice
const AGAIN = "fold-lab-ask-again";

function readPlaces() {
  try {
    return window.foldLabUnsaved ?? { places: {}, ...JSON.parse(localStorage.getItem(PLACES)) };
  } catch {
    return { places: {} };
  }
}

// The places that were left longest ago make room. What the browser refuses lasts until a reload.
function writePlaces(record) {
  for (const name in record.places) {
    if (JSON.stringify(record).length <= MOST) break;
    delete record.places[name];
  }
  try {
    localStorage.setItem(PLACES, JSON.stringify(record));
  } catch {
    window.foldLabUnsaved = record;
  }
}

export const placeOf = (name) => readPlaces().places[name];

export function keepPlace(name, place) {
  const record = readPlaces();
  delete record.places[name];
  record.places[name] = place;
  writePlaces(record);
}

// For a teacher, before the next class.
export function askAgain() {
  if (!confirm("Start every picture, vote and check over, in all the lessons?")) return;
  writePlaces({ places: {}, askedAgain: Date.now() });
  dispatchEvent(new Event(AGAIN));
}

// The time at which a teacher last did so. Answers from before it are out of date.
export const askedAgainAt = () => readPlaces().askedAgain ?? 0;

// In this tab or in another.
export function whenAskedAgain(startOver, signal) {
  let known = askedAgainAt();
  function check() {
    if (known === askedAgainAt()) return;
    known = askedAgainAt();
    startOver();
  }
  for (const event of [AGAIN, "storage", "pageshow"]) addEventListener(event, check, { signal });
}
