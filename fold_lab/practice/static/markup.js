// A problem's HTML may have come from a loaded file, so it never goes into the page as it is. It
// is copied, keeping only what lays out words, tables and plots. The rest shows as text.

const names = (text) => new Set(text.trim().split(/\s+/));

const TAGS = names(`
  p div pre br b ol li table caption thead tbody tr th td svg g path line polyline text`);
const ATTRIBUTES = names(`
  class role aria-label tabindex scope data-heading
  viewBox width height d points x y x1 x2 y1 y2 transform text-anchor opacity
  font-size font-weight font-family fill fill-opacity stroke stroke-width stroke-dasharray
  stroke-linecap`);
const PAINT = /^(none|currentColor)$/; // any other could be the address of something to fetch

function isHarmless({ name, value }) {
  if (name === "fill" || name === "stroke") return PAINT.test(value);
  if (name === "class") return /^(fl-[\w-]+ ?)+$/.test(value);
  return ATTRIBUTES.has(name);
}

function copied(node) {
  if (node.nodeType !== Node.ELEMENT_NODE) return node.textContent;
  if (!TAGS.has(node.localName)) return node.outerHTML;
  const copy = document.createElementNS(node.namespaceURI, node.localName);
  for (const { name, value } of [...node.attributes].filter(isHarmless)) {
    copy.setAttribute(name, value);
  }
  for (const child of node.childNodes) copy.append(copied(child));
  return copy;
}

export function typeset(html) {
  const template = document.createElement("template"); // nothing inside one loads or runs
  template.innerHTML = html;
  const fragment = document.createDocumentFragment();
  for (const node of template.content.childNodes) fragment.append(copied(node));
  return fragment;
}
