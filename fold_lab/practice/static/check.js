// Fixed questions, in any order, each marked at once.
import { askedAgainAt } from "../../show/static/place.js";
import { actOnAttempt, attemptView, isRight, moveButtons, moveIn, newAttempt } from "./attempt.js";
import { keep } from "./record.js";

// A check belongs to the last lesson that it draws on. A single question belongs to none.
function lessonOf(attempts) {
  const lessons = attempts.flatMap(({ problem }) => problem.sources.map(({ lesson }) => lesson));
  return attempts.length > 1 && lessons.sort().at(-1);
}

export function checkRound(bank) {
  const blank = () => ({ id: bank.name, at: 0, attempts: bank.problems.map(newAttempt) });
  const lesson = lessonOf(blank().attempts);

  // If the lesson's questions have changed, the answers to the old ones show until Start again.
  function sittingIn({ checks }) {
    const kept = checks.filter(({ changed }) => changed > askedAgainAt());
    const begun = kept.filter(({ attempts }) => attempts.some(({ first }) => first));
    const former = begun.findLast(({ attempts }) => lesson && lessonOf(attempts) === lesson);
    return kept.find(({ id }) => id === bank.name) ?? former ?? blank();
  }

  function act(record, action, value) {
    const check = action === "restart" ? blank() : sittingIn(record);
    actOnAttempt(check.attempts[check.at], action, value);
    moveIn(check, action, value);
    keep(record.checks, check);
  }

  function view(record) {
    const check = sittingIn(record);
    const firsts = check.attempts.map(({ first }) => first).filter(Boolean);
    const score = `${firsts.filter(isRight).length} of ${firsts.length} right first time`;
    const shown = attemptView(check.attempts[check.at], bank.reveal);
    const restart = firsts.length > 0 && { action: "restart", label: "Start again" };
    return {
      ...shown,
      missed: shown.missed && !bank.title, // a lesson's own check needs no link to the lesson
      title: bank.title,
      status: firsts.length > 0 ? score : "",
      headButtons: [restart],
      aside: check.id !== bank.name && "Press Start again for this edition's questions.",
      at: check.at,
      tabs: check.attempts.map(({ mark }) => (mark && mark.tone !== "again" ? mark.tone : "open")),
      buttons: bank.title ? moveButtons(check) : [restart],
    };
  }

  return { act, view };
}
