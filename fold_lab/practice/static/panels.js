// The parts of a card that report: an exam's result, the list of papers, and progress.
import { element } from "../../show/static/dom.js";
import { counted } from "./files.js";

function dated(time) {
  return new Date(time).toLocaleString(undefined, { dateStyle: "medium", timeStyle: "short" });
}

// A titled list, or nothing if it would be empty.
function listed(title, items) {
  if (items.length === 0) return "";
  const list = element("ul", {}, ...items.map((item) => element("li", {}, ...item)));
  return element("div", { class: "quiz-list" }, element("b", {}, title), list);
}

function topicTable(caption, topics) {
  if (topics.length === 0) return "";
  const rows = topics.map(({ topic, right, count }) => {
    const filled = element("span", { style: `width: ${(100 * right) / count}%` });
    return element(
      "tr",
      {},
      element("th", { scope: "row" }, topic),
      element("td", {}, element("span", { class: "quiz-bar" }, filled), `${right} of ${count}`),
    );
  });
  const body = element("tbody", {}, ...rows);
  return element("table", { class: "quiz-topics" }, element("caption", {}, caption), body);
}

function slipList(slips) {
  const items = slips.map(({ name, cure, times }) => [
    `${name} (${times === 1 ? "once" : `${times} times`}). `,
    element("span", { class: "quiz-aside" }, cure),
  ]);
  return listed("Mistakes to watch for", items);
}

export function resultParts({ text, topics, slips }) {
  return [
    element("p", { class: "quiz-score" }, text),
    topicTable("By topic", topics),
    slipList(slips),
    element("p", {}, "Go through the questions below. Trying one again leaves your score alone."),
  ];
}

export function paperList(papers, button) {
  const items = papers.map((one) => [`${dated(one.time)}: ${one.text} `, button(one.button)]);
  return listed("Your papers", items);
}

export function progressParts({ topics, recent, due, reading, slips, scores }, link) {
  const misses = reading.map((source) => [link(source), ` (${source.times} missed)`]);
  const papers = scores.map(({ time, right, count }) => [`${dated(time)}: ${right} of ${count}`]);
  const owed = `Kinds of problem that the drill will bring back: ${due[0]} today, ${due[1]} later.`;
  const all = element("summary", {}, `Scores of ${counted(scores.length, "mock exam")}`);
  return [
    topics.length === 0 && element("p", {}, "Answer a problem first."),
    topicTable(`By topic (latest ${recent} answers)`, topics),
    due.some(Boolean) && element("p", {}, owed),
    listed("Where your recent misses are taught", misses),
    slipList(slips),
    scores.length > 0 && element("details", {}, all, listed("Latest first", papers.reverse())),
  ].filter(Boolean);
}
