// The record: all that a learner has done. The browser's storage and a saved file hold the same
// JSON. To change its shape, raise VERSION, and teach readRecord to convert the older ones.

const FORMAT = "fold_lab practice";
const VERSION = 1;
const REVIEWS_KEPT = 10; // older papers leave only their score

const isText = (value) => typeof value === "string";
const isFlag = (value) => typeof value === "boolean";
const isCount = (value) => Number.isInteger(value) && value >= 0;
const isTime = (value) => isCount(value) && value < 1e14; // milliseconds
const matches = (pattern) => (value) => isText(value) && pattern.test(value);
const orNull = (shape) => (value) => value === null || faultIn(value, shape) === null;

const MARK = { tone: matches(/^(right|wrong|again)$/), text: isText, misconceptions: [isText] };
// A source may also have a `heading`, which only ever becomes the fragment of a link.
const SOURCE = { lesson: matches(/^(\d\d_\w+)?$/), label: isText };
const PROBLEM = {
  id: isText,
  kind: isText,
  seed: isText,
  question: isText,
  choices: [{ letter: matches(/^[A-E]$/), text: isText, mark: MARK }],
  hint: isText,
  solution: isText,
  numeric: isFlag,
  explorer: isFlag,
  sources: [SOURCE],
};
const ATTEMPT = {
  problem: PROBLEM,
  given: isText,
  mark: orNull(MARK), // null while typed text waits for Python
  first: orNull(MARK), // the mark that scores
  hint: isFlag,
  solution: isFlag,
};
const RECORD = {
  answers: [
    {
      id: isText,
      time: isTime,
      kind: isText,
      problem: isText,
      right: isFlag,
      misconceptions: [isText],
      sources: [SOURCE],
    },
  ],
  scores: [
    {
      id: isText, // of the ended exam
      time: isTime,
      paper: isText,
      sitting: isText, // the exam's id while it was open
      lastChoice: isTime,
      right: isCount,
      count: isCount,
    },
  ],
  checks: [{ id: isText, changed: isTime, at: isCount, attempts: [ATTEMPT] }],
  drills: [
    {
      id: isText,
      changed: isTime,
      topic: isText,
      turn: isCount,
      attempt: ATTEMPT,
      reason: matches(/^(new|repeat|missed|weak)$/),
      drawn: [{ kind: isText, problem: isText, time: isTime }],
      missed: [{ kind: isText, problem: isText, turn: isCount }],
    },
  ],
  exams: [
    {
      id: isText,
      changed: isTime,
      name: isText, // of the quiz that shows it
      paper: isText,
      at: isCount,
      attempts: [{ ...ATTEMPT, chosen: matches(/^[A-E]?$/), chosenAt: isTime }],
      allowed: orNull(isTime),
      spent: isTime, // before `since`
      since: orNull(isTime), // null while the clock stands
      ended: matches(/^(|handed in|time up)$/),
    },
  ],
};

// The first place where a value departs from a shape, such as ".answers[3].time"; or null.
function faultIn(value, shape, place = "") {
  if (typeof shape === "function") return shape(value) ? null : place;
  if (typeof value !== "object" || value === null) return place;
  if (Array.isArray(value) !== Array.isArray(shape)) return place;
  const faults = Array.isArray(shape)
    ? value.map((item, i) => faultIn(item, shape[0], `${place}[${i}]`))
    : Object.keys(shape).map((key) => faultIn(value[key], shape[key], `${place}.${key}`));
  return faults.find((fault) => fault !== null) ?? null;
}

export function emptyRecord() {
  const lists = Object.fromEntries(Object.keys(RECORD).map((list) => [list, []]));
  return { format: FORMAT, version: VERSION, ...lists };
}

// Throws an Error whose message follows the name of what was read.
export function readRecord(text) {
  let record;
  try {
    record = JSON.parse(text);
  } catch {
    throw new Error("is damaged, or is not saved progress: it cannot be read as JSON in UTF-8.");
  }
  if (record?.format !== FORMAT) throw new Error("is not progress that fold_lab saved.");
  if (isCount(record.version) && record.version > VERSION) {
    throw new Error(`has format ${record.version}, from a newer fold_lab. Upgrade to read it.`);
  }
  const fault = faultIn(record, { version: (version) => version === VERSION, ...RECORD });
  if (fault !== null) throw new Error(`is damaged: ${fault.slice(1)} is missing or wrong.`);
  if ([...record.checks, ...record.exams].some(({ at, attempts }) => at >= attempts.length)) {
    throw new Error("is damaged: a sitting has lost some of its questions.");
  }
  return record;
}

// Plain ASCII, so that an editor which saves it in another code page does it no harm.
export function fileText(record) {
  const escaped = (letter) => `\\u${letter.charCodeAt(0).toString(16).padStart(4, "0")}`;
  return `${JSON.stringify(record, null, 1).replace(/[\u007f-\uffff]/g, escaped)}\n`;
}

// Everything that either record knows. Merging the same record twice changes nothing.
export function merged(ours, theirs) {
  const union = (list, settle) => {
    const byId = new Map(ours[list].map((item) => [item.id, item]));
    for (const item of theirs[list]) {
      byId.set(item.id, byId.has(item.id) ? settle(byId.get(item.id), item) : item);
    }
    return [...byId.values()];
  };
  return tidy({
    ...emptyRecord(),
    answers: union("answers", later),
    scores: union("scores", later),
    checks: union("checks", mergedCheck),
    drills: union("drills", mergedDrill),
    exams: union("exams", mergedExam),
  });
}

function later(our, their) {
  return their.changed > our.changed ? their : our;
}

// A question keeps its answer from whichever copy has one, and its miss if either copy missed it.
function mergedCheck(our, their) {
  const newer = later(our, their);
  const attempts = newer.attempts.map((attempt, i) => {
    const both = [attempt, (newer === our ? their : our).attempts[i]];
    const answered = both.filter((one) => one?.first);
    const missed = answered.find(({ first }) => first.tone === "wrong");
    return { ...(answered[0] ?? attempt), first: (missed ?? answered[0] ?? attempt).first };
  });
  return { ...newer, attempts };
}

function mergedDrill(our, their) {
  const misses = new Map([...our.missed, ...their.missed].map((miss) => [miss.problem, miss]));
  const turn = Math.max(our.turn, their.turn);
  return { ...later(our, their), turn, missed: [...misses.values()] };
}

function mergedExam(our, their) {
  if (our.ended || their.ended) return later(our, their);
  const attempts = our.attempts.map((attempt, i) =>
    their.attempts[i]?.chosenAt > attempt.chosenAt ? their.attempts[i] : attempt,
  );
  const { at, ...rest } = later(our, their);
  return { ...rest, at: Math.min(at, attempts.length - 1), attempts };
}

export function lastChoiceIn({ attempts }) {
  return attempts.reduce((latest, { chosenAt }) => Math.max(latest, chosenAt), 0);
}

// A browser has room for a few megabytes, so old papers go. So does an open copy of an exam that
// has ended, unless work went on in that copy: it may have been carried to another device.
export function tidy(record) {
  for (const history of [record.answers, record.scores]) history.sort((a, b) => a.time - b.time);
  const old = new Set(record.scores.slice(0, -REVIEWS_KEPT).map((score) => score.id));
  const ended = new Map();
  for (const { sitting, lastChoice } of record.scores) {
    ended.set(sitting, Math.max(lastChoice, ended.get(sitting) ?? 0));
  }
  const overtaken = (exam) => ended.get(exam.id) >= lastChoiceIn(exam);
  record.exams = record.exams.filter((exam) => !old.has(exam.id) && !overtaken(exam));
  return record;
}

// Put a new or changed sitting in its list.
export function keep(list, sitting) {
  sitting.changed = Date.now();
  const place = list.findIndex((other) => other.id === sitting.id);
  list[place < 0 ? list.length : place] = sitting;
}
