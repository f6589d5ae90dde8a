// What the history of answers says: how strong each topic is, and which kinds are due again.
import { isRight } from "./attempt.js";

const RECENT = 20; // a topic's strength is its share right among this many latest answers
const LATELY = 60; // weak points come from this many latest answers
const WEAK_POINTS = 5;
const WAITS = [1, 3, 7]; // days before a missed kind returns, growing each time that it is right

// Days begin at the learner's own midnight.
export function dayOf(time) {
  return Math.floor((time / 60_000 - new Date(time).getTimezoneOffset()) / (24 * 60));
}

export function answerEntry(problem, mark, given = Date.now()) {
  const right = isRight(mark);
  return {
    id: `${given} ${problem.id}`,
    time: given,
    kind: problem.kind,
    problem: problem.id,
    right,
    misconceptions: mark?.misconceptions ?? [],
    sources: right ? [] : problem.sources,
  };
}

// For each weak kind, the day when it is due. A right answer before that day does not move it.
export function dueDays(answers) {
  const weak = new Map();
  for (const { kind, time, right } of answers) {
    if (right && !(weak.get(kind)?.due <= dayOf(time))) continue;
    const step = right ? weak.get(kind).step + 1 : 0;
    if (step === WAITS.length) weak.delete(kind);
    else weak.set(kind, { step, due: dayOf(time) + WAITS[step] });
  }
  return new Map([...weak].map(([kind, { due }]) => [kind, due]));
}

export function topicOf(kind, glossary) {
  return Object.hasOwn(glossary.topics, kind) ? glossary.topics[kind] : "Other";
}

// Weakest first.
export function strengths(answers, glossary, latest = RECENT) {
  return [...Map.groupBy(answers, ({ kind }) => topicOf(kind, glossary))]
    .map(([topic, all]) => {
      const recent = all.slice(-latest);
      return { topic, right: recent.filter(({ right }) => right).length, count: recent.length };
    })
    .sort((a, b) => a.right / a.count - b.right / b.count);
}

function commonest(items, keyOf) {
  const groups = [...Map.groupBy(items, keyOf).values()].sort((a, b) => b.length - a.length);
  return groups.slice(0, WEAK_POINTS).map((all) => ({ ...all[0], times: all.length }));
}

export function slips(answers, { misconceptions: known }) {
  const codes = answers.flatMap(({ misconceptions }) => misconceptions);
  const held = codes.filter((code) => Object.hasOwn(known, code)).map((code) => known[code]);
  return commonest(held, ({ name }) => name);
}

export function progressView({ answers, scores }, glossary) {
  const today = dayOf(Date.now());
  const due = [...dueDays(answers).values()];
  const lately = answers.slice(-LATELY);
  const places = lately.flatMap(({ sources }) => sources);
  return {
    recent: RECENT,
    topics: strengths(answers, glossary),
    due: [due.filter((day) => day <= today).length, due.filter((day) => day > today).length],
    reading: commonest(places, ({ lesson, heading, label }) => lesson + (heading || label)),
    slips: slips(lately, glossary),
    scores,
  };
}
