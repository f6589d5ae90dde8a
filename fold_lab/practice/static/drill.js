// Problems without end. The kind of a miss returns soon, and again on later days.
import { actOnAttempt, attemptView, isRight, newAttempt } from "./attempt.js";
import { answerEntry, dayOf, dueDays, topicOf } from "./progress.js";
import { keep } from "./record.js";

const RETURN_AFTER = 2; // other problems come between a miss and its return
const DRAWS_REMEMBERED = 200;
const AHEAD = 12; // unseen problems to hold in the topic, and at least two of each kind
const REASONS = {
  new: "",
  repeat: "seen before",
  missed: "like one that you missed",
  weak: "missed on an earlier day",
};

export function drillRound(bank, kernel) {
  const stock = structuredClone(bank.stock);
  const ordered = new Map(Object.keys(stock).map((kind) => [kind, stock[kind].length]));
  const menuEntry = (topic) => bank.menu.find(({ label }) => label === topic);
  const chosen = (drill) => menuEntry(drill.topic) ?? menuEntry(bank.topic);

  function sittingIn(record) {
    const kept = record.drills.find(({ id }) => id === bank.name || id === bank.former);
    if (kept) return kept;
    const drill = { id: bank.name, topic: bank.topic, turn: 0, drawn: [], missed: [] };
    drawNext(drill, record);
    return drill;
  }

  function drawNext(drill, { answers }) {
    const { kinds } = chosen(drill);
    const history = historyOf(drill, answers);
    drill.turn += 1;
    // Returns never come two in a row, or a run of misses would shut out every other kind.
    const waiting = drill.reason === "missed" ? [] : drill.missed;
    const miss = waiting.find(
      ({ kind, turn }) => kinds.includes(kind) && drill.turn - turn > RETURN_AFTER,
    );
    const weak = weakKind(kinds, drill, answers);
    const kind = miss?.kind ?? weak ?? stalest(kinds, history, "kind");
    const ids = stock[kind].map(({ id }) => id);
    drill.attempt = newAttempt(stock[kind][ids.indexOf(stalest(ids, history, "problem"))]);
    const { id } = drill.attempt.problem;
    if (miss) drill.reason = "missed";
    else if (weak) drill.reason = "weak";
    else drill.reason = history.some((seen) => seen.problem === id) ? "repeat" : "new";
    drill.missed = drill.missed.filter((other) => other !== miss);
    drill.drawn = [...drill.drawn, { kind, problem: id, time: Date.now() }];
    drill.drawn = drill.drawn.slice(-DRAWS_REMEMBERED);
  }

  function act(record, action, value) {
    const drill = sittingIn(record);
    const { attempt } = drill;
    const wasOpen = attempt.first === null;
    actOnAttempt(attempt, action, value);
    if (wasOpen && attempt.first) {
      const { problem, first } = attempt;
      record.answers.push(answerEntry(problem, first));
      const miss = { kind: problem.kind, problem: problem.id, turn: drill.turn };
      if (!isRight(first)) drill.missed.push(miss);
    }
    if (action === "topic") drill.topic = value;
    if (action === "topic" || action === "next") drawNext(drill, record);
    keep(record.drills, drill);
  }

  // Order problems before they are wanted, so that Next never waits for the kernel.
  async function restock(record) {
    const drill = sittingIn(record);
    const { kinds } = chosen(drill);
    const seen = new Set(historyOf(drill, record.answers).map(({ problem }) => problem));
    const wanted = Math.max(2, Math.ceil(AHEAD / kinds.length));
    const numbers = [];
    for (const kind of kinds) {
      for (let held = stock[kind].filter(({ id }) => !seen.has(id)).length; held < wanted; held++) {
        numbers.push([kind, ordered.get(kind)]);
        ordered.set(kind, ordered.get(kind) + 1);
      }
    }
    if (numbers.length === 0) return;
    for (const one of await kernel.request("problems", { numbers })) stock[one.kind].push(one);
  }

  function view(record) {
    const drill = sittingIn(record);
    const { kind, seed } = drill.attempt.problem;
    const midnight = new Date().setHours(0, 0, 0, 0);
    const today = record.answers.filter(({ time }) => time >= midnight);
    const score = `Today: ${today.filter(({ right }) => right).length} of ${today.length} right`;
    const label = [topicOf(kind, bank.glossary), `${kind}, seed ${seed}`, REASONS[drill.reason]];
    return {
      ...attemptView(drill.attempt),
      title: "Drill",
      status: today.length > 0 ? score : "",
      at: drill.turn,
      topics: bank.menu.map((entry) => entry.label),
      topic: chosen(drill).label,
      label: label.filter(Boolean).join(" · "),
      exhausted: drill.reason === "repeat",
      buttons: [{ action: "next", label: "Next", primary: true }],
    };
  }

  return { act, view, restock };
}

// What was shown or answered, oldest first.
function historyOf(drill, answers) {
  return [...answers, ...drill.drawn].sort((a, b) => a.time - b.time);
}

// The value that has gone longest without appearing in this field of the history.
function stalest(values, history, field) {
  const places = new Map(history.map((entry, place) => [entry[field], place]));
  const last = (value) => places.get(value) ?? -1;
  return values.reduce((best, value) => (last(value) < last(best) ? value : best));
}

// A kind that is due, and that today's drill has not yet offered.
function weakKind(kinds, drill, answers) {
  const [due, today] = [dueDays(answers), dayOf(Date.now())];
  const offered = drill.drawn.filter(({ time }) => dayOf(time) === today).map(({ kind }) => kind);
  return kinds.find((kind) => due.get(kind) <= today && !offered.includes(kind));
}
