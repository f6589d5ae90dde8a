// What only a kernel can add to a problem: marking typed text, and an explorer with its numbers.

const OR_WAIT = "If a cell is running, wait for it.";
const NEEDS = {
  mark: `Marking a typed answer needs Python. Run the cells, or press a choice. ${OR_WAIT}`,
  explorer: `“Show me” needs Python. ${OR_WAIT}`,
  more: `New problems need Python. ${OR_WAIT}`,
};

// `act(action, value, view)` applies a late reply, if that view's problem is still the one shown.
export function mountHelps(kernel, line, el, act, redraw) {
  const reference = ({ id, kind, seed }) => ({ id, kind, seed });
  let marking = null; // the typed text that is on its way
  let explored = null; // { id, html }, where the picture is missing until it arrives

  async function mark(view) {
    const { problem, given: text } = view;
    if (marking === `${problem.id} ${text}`) return;
    marking = `${problem.id} ${text}`;
    const reply = await kernel
      .request("mark", { problem: reference(problem), text })
      .catch((error) => ({ tone: "again", text: error.message, misconceptions: [] }));
    marking = null;
    act("marked", { text, mark: reply }, view);
  }

  function closeExplorer() {
    el.replaceChildren();
    explored = null;
  }

  async function toggleExplorer(view) {
    if (explored) return closeExplorer();
    const wanted = (explored = { id: view.problem.id });
    try {
      wanted.html = await kernel.request("explorer", { problem: reference(view.problem), line });
    } catch (error) {
      wanted.error = { tone: "again", text: error.message };
      return redraw();
    }
    if (explored !== wanted) return;
    // An open solution can push it off the screen.
    el.addEventListener("fl-ready", () => el.scrollIntoView({ block: "nearest" }), { once: true });
    el.replaceChildren(document.createRange().createContextualFragment(wanted.html));
    act("explored", null, view);
  }

  // Start or stop whatever this view calls for.
  function follow(view) {
    if (explored && explored.id !== view.problem?.id) closeExplorer();
    if (view.waiting) mark(view);
  }

  function need(view) {
    if (view.waiting) return NEEDS.mark;
    if (explored && !explored.html) return NEEDS.explorer;
    return view.exhausted && NEEDS.more;
  }

  function additions(view) {
    const needsPython = kernel.silent && need(view);
    if (!view.marking) return { needsPython };
    const show = { action: "explorer", label: "Show me", expanded: explored !== null };
    return {
      needsPython,
      typing: view.problem.numeric,
      feedback: explored?.error ?? view.feedback,
      helps: [...view.helps, view.problem.explorer && show],
    };
  }

  return { follow, additions, toggleExplorer };
}
