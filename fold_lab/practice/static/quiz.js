import { mountCard } from "./card.js";

const PATIENCE = 4000; // milliseconds
const SILENT = {
  tone: "again",
  text: "The kernel is not answering. Wait if a cell is running; otherwise run this cell again.",
};

// With a kernel: send each action to Python, and draw the view that comes back.
export function render({ model, el }) {
  const card = mountCard(el, act);
  let waiting, ticking, explorerId, explorerView;

  function act(action, value = null) {
    waiting ??= setTimeout(() => card.say(SILENT), PATIENCE);
    try {
      model.send({ action, value, at: model.get("view").at ?? null });
    } catch {
      card.say(SILENT); // the kernel is gone
    }
  }

  function countDown(seconds) {
    clearInterval(ticking);
    card.clock.textContent = "";
    if (seconds == null) return;
    const end = Date.now() + 1000 * seconds;
    const tick = () => {
      const left = Math.max(0, Math.ceil((end - Date.now()) / 1000));
      card.clock.textContent = `${Math.floor(left / 60)}:${String(left % 60).padStart(2, "0")} left`;
      if (left > 0) return;
      clearInterval(ticking);
      act("tick");
    };
    ticking = setInterval(tick, 250);
    tick();
  }

  async function showExplorer(id) {
    if (id === explorerId) return;
    explorerId = id;
    explorerView?.remove();
    if (!id) return;
    const manager = model.widget_manager;
    const view = await manager.create_view(await manager.get_model(id));
    if (id !== explorerId) return view.remove();
    explorerView = view;
    card.explorer.replaceChildren(view.el);
    // An open solution can push it off the screen.
    if (el.contains(document.activeElement)) view.el.scrollIntoView({ block: "nearest" });
  }

  function update() {
    const view = model.get("view");
    clearTimeout(waiting);
    waiting = null;
    card.draw(view);
    countDown(view.seconds);
    showExplorer(view.explorer);
  }

  model.on("change:view", update);
  update();
  if (model.get("view").seconds != null) act("tick"); // after a reload, the time on show is stale
  return () => {
    clearTimeout(waiting);
    countDown(null);
    showExplorer(null);
  };
}

// Without one: every choice comes with its mark, so answering is looking it up.
export function renderPage({ data: { title, problems }, el }) {
  const states = problems.map(() => ({}));
  const card = mountCard(el, act);
  let at = 0;

  function act(action, value) {
    if (action === "answer") states[at].given = value;
    else if (action === "go") at = value;
    else if (action === "next") at += 1;
    else states[at][action] = !states[at][action];
    update();
  }

  function update() {
    const [problem, state] = [problems[at], states[at]];
    const toggle = (action, label) => problem[action] && { action, label, expanded: !!state[action] };
    const next = at + 1 < problems.length && { action: "next", label: "Next" };
    card.draw({
      ...problem,
      title,
      at,
      tabs: problems.map(({ marks }, i) => marks[states[i].given]?.tone ?? "open"),
      given: state.given,
      feedback: problem.marks[state.given],
      hint: state.hint && problem.hint,
      solution: state.solution && problem.solution,
      buttons: [toggle("hint", "Hint"), toggle("solution", "Solution"), next].filter(Boolean),
    });
  }

  update();
}
