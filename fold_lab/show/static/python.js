// Asking the kernel, over a line that may come late, die, or never come: see line.js.

const PATIENCE = 3000; // milliseconds

// `changed` is called when the kernel falls `silent`, and when it speaks again. One that is also
// `absent` is known to be gone; any other may only be busy.
export function connect(name, changed, signal) {
  const caller = Math.random().toString(36).slice(2); // a line may serve several outputs
  const open = new Map();
  const kernel = { silent: false, absent: false, request };
  let line, impatient;
  let sent = 0;

  function become(silent, absent) {
    if (signal.aborted || (kernel.silent === silent && kernel.absent === absent)) return;
    Object.assign(kernel, { silent, absent });
    queueMicrotask(changed);
  }

  function send(message) {
    impatient ??= setTimeout(() => become(true, kernel.absent || !line), PATIENCE);
    if (!name || line?.el.closest(".jupyter-widgets-disconnected")) return become(true, true);
    try {
      line?.model.send(message);
    } catch {
      become(true, true); // the kernel has been shut down
    }
  }

  // The promise waits for as long as it takes: a busy kernel will answer in the end.
  function request(want, details = {}) {
    const message = { id: `${caller} ${++sent}`, want, ...details };
    return new Promise((resolve, reject) => {
      open.set(message.id, { message, resolve, reject });
      send(message);
    });
  }

  function receive({ id, result, error }) {
    clearTimeout(impatient);
    impatient = null;
    if (error) open.get(id)?.reject(new Error(error));
    else open.get(id)?.resolve(result);
    open.delete(id);
    become(false, false);
  }

  function join() {
    if (line === window.foldLabLines?.[name]) return;
    line?.model.off("msg:custom", receive);
    line = window.foldLabLines[name];
    line.model.on("msg:custom", receive);
    open.forEach(({ message }) => send(message));
  }

  addEventListener("fold-lab-line", join, { signal });
  signal.addEventListener("abort", () => line?.model.off("msg:custom", receive));
  join();
  request("greeting");
  return kernel;
}
