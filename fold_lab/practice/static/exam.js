// A timed paper. Nothing is marked until it ends; then it is reviewed, and may be tried again.
import {
  actOnAttempt,
  attemptView,
  isRight,
  markOf,
  moveButtons,
  moveIn,
  newAttempt,
} from "./attempt.js";
import { answerEntry, slips, strengths, topicOf } from "./progress.js";
import { keep, lastChoiceIn, tidy } from "./record.js";

const RULES =
  "You may change any answer until you hand in. A wrong answer costs no more than a blank, so " +
  "answer them all.";
const CLOCK_RULE = "The clock runs on while this page is closed, unless you press Pause.";

export function examRound(bank, kernel) {
  const papers = [...bank.papers];
  let ordered = papers.length;
  // These belong to this view of the quiz: another tab may be looking at another paper.
  let shownId = null;
  let choosing = false;
  let confirming = false;

  function sittingIn({ exams }) {
    const own = exams.filter(({ name }) => name === bank.name);
    own.sort((a, b) => b.changed - a.changed);
    const exam =
      exams.find(({ id }) => id === shownId) ??
      own.find(({ ended }) => !ended) ??
      (choosing ? null : own[0]);
    shownId = exam?.id ?? null;
    if (exam) choosing = false;
    return exam;
  }

  // A paper not yet sat, or else the one sat longest ago.
  function nextPaper({ scores, exams }) {
    const sat = [...scores, ...exams.filter(({ ended }) => !ended)].map(({ paper }) => paper);
    const last = (paper) => sat.lastIndexOf(paper.id);
    const paper = papers.reduce((best, other) => (last(other) < last(best) ? other : best));
    return { paper, repeat: last(paper) >= 0 };
  }

  // A seed may lead through papers already sat, but through no more than there have been sittings.
  async function restock(record) {
    while (nextPaper(record).repeat && ordered <= record.scores.length + record.exams.length) {
      papers.push(await kernel.request("paper", { number: ordered++ }));
    }
  }

  function show(record, exam) {
    if (!exam) return; // another tab has just erased it
    shownId = exam.id;
    if (!exam.ended) exam.name = bank.name;
    keep(record.exams, exam);
  }

  function act(record, action, value) {
    const exam = sittingIn(record);
    confirming = action === "finish";
    if (action === "start") return show(record, newExam(nextPaper(record).paper, value));
    const opened = record.exams.find(({ id }) => id === value);
    if (action === "open") return show(record, opened);
    if (action === "another") [shownId, choosing] = [null, true];
    else if (exam.ended)
      actOnAttempt(exam.attempts[exam.at], action, value); // the score stands
    else if (timeLeft(exam) === 0) endExam(exam, record, "time up");
    else if (action === "hand in") endExam(exam, record, "handed in");
    else actInSitting(exam, action, value);
    moveIn(exam, action, value);
    keep(record.exams, exam);
    if (!choosing) shownId = exam.id; // ending an exam changes its id
  }

  function lobbyView(record) {
    const { repeat } = nextPaper(record);
    const start = { action: "start", value: bank.minutes, label: "Start", primary: true };
    const untimed = { action: "start", value: null, label: "Start with no clock" };
    return {
      at: "lobby",
      notes: [
        [bank.length, RULES, bank.minutes && CLOCK_RULE].filter(Boolean).join(" "),
        repeat && "You have sat every paper here, so this one is a repeat.",
      ],
      exhausted: repeat,
      buttons: [start, bank.minutes && untimed],
      papers: record.exams.map((exam) => paperSummary(exam, record)).reverse(),
    };
  }

  function view(record) {
    const exam = sittingIn(record);
    const head = { title: "Mock exam", syllabus: bank.syllabus };
    if (!exam) return { ...head, ...lobbyView(record) };
    if (exam.ended) return { ...head, ...reviewView(exam, bank.glossary), syllabus: "" };
    if (exam.since === null) return { ...head, ...pausedView(exam) };
    return { ...head, ...sittingView(exam, confirming), syllabus: "" };
  }

  return { act, view, restock };
}

function newExam({ id, problems }, minutes) {
  return {
    id: `${Date.now()} ${id}`,
    paper: id,
    at: 0,
    attempts: problems.map((problem) => ({ ...newAttempt(problem), chosen: "", chosenAt: 0 })),
    allowed: minutes && Math.ceil(minutes * 60_000),
    spent: 0,
    since: Date.now(),
    ended: "",
  };
}

function timeSpent({ spent, since }) {
  return since === null ? spent : spent + Math.max(0, Date.now() - since);
}

function timeLeft(exam) {
  return exam.allowed === null ? null : Math.max(0, exam.allowed - timeSpent(exam));
}

// A saved file holds a timed paper like this, as it may be loaded days later.
export function withClockStopped(exam) {
  return exam.allowed === null ? exam : { ...exam, spent: timeSpent(exam), since: null };
}

function actInSitting(exam, action, value) {
  if (action === "choose") {
    Object.assign(exam.attempts[exam.at], { chosen: value, chosenAt: Date.now() });
  }
  if (action === "pause") Object.assign(exam, withClockStopped(exam));
  if (action === "resume") exam.since ??= Date.now();
}

// Copies of one sitting may end with different answers. The new id lets both be kept.
function endExam(exam, record, how) {
  const [sitting, lastChoice] = [exam.id, lastChoiceIn(exam)];
  const id = `${sitting} ${lastChoice}`;
  const left = Math.max(0, (exam.allowed ?? Infinity) - exam.spent);
  const time = Math.min(Date.now(), (exam.since ?? exam.changed) + left); // it may be days ago
  Object.assign(exam, withClockStopped(exam), { id, ended: how, at: 0 });
  for (const attempt of exam.attempts) actOnAttempt(attempt, "choose", attempt.chosen);
  const answers = answersIn(exam);
  const known = new Set(record.answers.map((answer) => answer.id));
  // A blank says more about the clock than about the topic.
  record.answers.push(...answers.filter(({ id }, i) => exam.attempts[i].chosen && !known.has(id)));
  const marks = { right: answers.filter(({ right }) => right).length, count: answers.length };
  record.scores.push({ id, time, paper: exam.paper, sitting, lastChoice, ...marks });
  tidy(record);
}

function answersIn({ attempts }) {
  return attempts.map(({ problem, chosen, chosenAt }) =>
    answerEntry(problem, markOf(problem, chosen), chosenAt),
  );
}

function answeredIn({ attempts }) {
  return `${attempts.filter(({ chosen }) => chosen).length} of ${attempts.length} answered`;
}

function paperSummary(exam, { scores }) {
  const score = scores.find(({ id }) => id === exam.id);
  return {
    time: score?.time ?? exam.changed,
    text: score ? `scored ${score.right} of ${score.count}` : answeredIn(exam),
    button: { action: "open", value: exam.id, label: exam.ended ? "Review" : "Carry on" },
  };
}

function pausedView(exam) {
  return {
    at: "paused",
    status: answeredIn(exam),
    clock: { left: timeLeft(exam) },
    notes: ["The clock is stopped."],
    buttons: [{ action: "resume", label: "Carry on", primary: true }],
  };
}

function sittingView(exam, confirming) {
  const { problem, chosen } = exam.attempts[exam.at];
  const timed = exam.allowed !== null;
  const last = exam.at === exam.attempts.length - 1;
  return {
    problem,
    given: chosen,
    sitting: true,
    status: answeredIn(exam),
    clock: timed && { deadline: exam.since + exam.allowed - exam.spent },
    headButtons: [
      timed && { action: "pause", label: "Pause" },
      { action: "finish", label: "Finish" },
    ],
    confirm: confirming && {
      text: `${answeredIn(exam)}. Hand in? You cannot change an answer afterwards.`,
      buttons: [
        { action: "cancel", label: "Keep working" },
        { action: "hand in", label: "Hand in", primary: true },
      ],
    },
    at: exam.at,
    tabs: exam.attempts.map((attempt) => (attempt.chosen ? "answered" : "open")),
    buttons: moveButtons(exam),
    aside: last ? "This is the last question. Finish is at the top." : "",
  };
}

function reviewView(exam, glossary) {
  const answers = answersIn(exam);
  const attempt = exam.attempts[exam.at];
  const { problem, chosen } = attempt;
  const right = isRight(markOf(problem, chosen));
  const score = `You scored ${answers.filter((answer) => answer.right).length} of ${answers.length}.`;
  return {
    ...attemptView(attempt),
    missed: !right,
    headButtons: [{ action: "another", label: "Another paper" }],
    result: {
      text: exam.ended === "time up" ? `Time is up, and your paper was handed in. ${score}` : score,
      topics: strengths(answers, glossary, answers.length),
      slips: slips(answers, glossary),
    },
    at: exam.at,
    tabs: answers.map((answer) => (answer.right ? "right" : "wrong")),
    label: topicOf(problem.kind, glossary),
    handedIn: chosen
      ? `You handed in ${chosen}, which is ${right ? "right" : "wrong"}.`
      : "You left this one blank.",
    buttons: moveButtons(exam),
  };
}
