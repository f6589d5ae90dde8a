// On an exported page there is no kernel: each widget's data lies in its element, compressed.
export function mountAll(name, renderPage) {
  const dark = matchMedia("(prefers-color-scheme: dark)");
  const follow = () => (document.body.dataset.jpThemeLight = !dark.matches);
  dark.addEventListener("change", follow);
  follow();
  document.querySelectorAll(`[data-widget="${name}"]`).forEach(async (el, number) => {
    const data = JSON.parse(new TextDecoder().decode(await unpack(el.dataset.packed)));
    el.removeAttribute("data-packed");
    el.replaceChildren();
    renderPage({ data, el, number });
  });
}

export function bytes(base64) {
  const text = atob(base64);
  const array = new Uint8Array(text.length);
  for (let i = 0; i < text.length; i++) array[i] = text.charCodeAt(i);
  return array;
}

function unpack(base64) {
  const stream = new Blob([bytes(base64)]).stream().pipeThrough(new DecompressionStream("gzip"));
  return new Response(stream).arrayBuffer();
}
