// element("button", { type: "button", onclick }, "Reset"). A string child is always text.
export function element(tag, attributes = {}, ...children) {
  return fill(document.createElement(tag), attributes, children);
}

export function svgElement(tag, attributes = {}, ...children) {
  return fill(document.createElementNS("http://www.w3.org/2000/svg", tag), attributes, children);
}

function fill(node, attributes, children) {
  for (const [name, value] of Object.entries(attributes)) {
    if (typeof value === "function") node.addEventListener(name.slice(2), value);
    else if (value !== false && value != null) node.setAttribute(name, value);
  }
  node.append(...children);
  return node;
}

// Keys pressed in a widget are the widget's: in JupyterLab, "dd" would delete the cell.
// Saving is the exception.
export function keepKeys(root) {
  root.dataset.lmSuppressShortcuts = "true";
  root.addEventListener("keydown", (event) => {
    const saving = (event.ctrlKey || event.metaKey) && event.key.toLowerCase() === "s";
    if (!saving) return event.stopPropagation();
    delete root.dataset.lmSuppressShortcuts;
    setTimeout(() => (root.dataset.lmSuppressShortcuts = "true"));
  });
}

// Hosts name their themes in many ways, but all of them set light text on a dark ground.
// Call this once the root has a parent.
export function followTheme(root) {
  const probe = element("span", { class: "fl-theme-probe" });
  root.before(probe);
  function follow() {
    if (!probe.isConnected) return;
    const pen = element("canvas", { width: 1, height: 1 }).getContext("2d");
    pen.fillStyle = getComputedStyle(probe).color;
    pen.fillRect(0, 0, 1, 1);
    const [red, green, blue] = pen.getImageData(0, 0, 1, 1).data;
    root.dataset.theme = red + green + blue > 3 * 128 ? "dark" : "light";
  }
  probe.addEventListener("transitionend", follow); // its colour has changed
  new ResizeObserver(follow).observe(probe); // it has joined the page
}

// JupyterLab and Notebook 7 act on these attributes. "Run All" would scroll to the notebook's end.
export function runCellsButton() {
  const commands = ["notebook:run-all-above", "notebook:run-cell"];
  const command = {
    "data-commandlinker-command": "apputils:run-all-enabled",
    "data-commandlinker-args": JSON.stringify({ commands }),
    onclick: holdScroll,
  };
  return element("button", { type: "button", class: "fl-primary", ...command }, "Run the cells");
}

// While its output is gone the cell is short, and the notebook slips.
function holdScroll({ target }) {
  const cell = target.closest(".jp-Cell");
  const top = () => cell.getBoundingClientRect().top;
  const before = cell && top();
  const back = () => cell.closest(".jp-WindowedPanel-outer")?.scrollBy(0, top() - before);
  cell?.addEventListener("fl-ready", back, { once: true });
}

// The bytes that Python compressed with gzip and wrote in base 64.
export async function inflate(base64) {
  const text = atob(base64);
  const packed = new Uint8Array(text.length).map((_, i) => text.charCodeAt(i));
  const stream = new Blob([packed]).stream().pipeThrough(new DecompressionStream("gzip"));
  return new Uint8Array(await new Response(stream).arrayBuffer());
}

export async function unpack(base64) {
  return JSON.parse(new TextDecoder().decode(await inflate(base64)));
}
