// Brings an output to life. Its data lies in its element, compressed, over a still.
// `mount({ data, el, line, signal })` draws it. `line` names its line to the kernel: on a page it
// is undefined, and where nothing has run it is empty. `signal` aborts when it leaves the page.
import { element, unpack } from "./dom.js";

async function enliven(el, mount, signal) {
  el.data ??= await unpack(el.dataset.packed);
  if (!signal.aborted) await mount({ data: el.data, el, line: el.dataset.line, signal });
  el.removeAttribute("data-packed");
}

export function mountAll(name, mount) {
  const dark = matchMedia("(prefers-color-scheme: dark)");
  const follow = () => (document.body.dataset.jpThemeLight = !dark.matches);
  dark.addEventListener("change", follow);
  follow();
  for (const el of document.querySelectorAll(`[data-widget="${name}"]`))
    enliven(el, mount, new AbortController().signal);
}

// A custom element hears when it joins the page and when it leaves, wherever the host puts scripts.
export function defineOutput(tag, css, mount) {
  document.head.append(element("style", {}, css));
  class Output extends HTMLElement {
    connectedCallback() {
      // JupyterLab's styles for prose would reach in.
      const prose = ["jp-RenderedHTMLCommon", "jp-RenderedHTML"];
      this.closest(".jp-RenderedHTML")?.classList.remove(...prose);
      this.querySelectorAll(":scope > :not(.fl-still)").forEach((drawn) => drawn.remove());
      this.removal = new AbortController();
      if (this.data ?? this.dataset.packed) enliven(this, mount, this.removal.signal);
    }
    disconnectedCallback() {
      this.removal.abort();
    }
  }
  customElements.define(tag, Output);
}
