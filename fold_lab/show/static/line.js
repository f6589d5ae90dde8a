// The unseen widget, which lends the kernel to the outputs that bear its name: see python.js.
export function render({ model, el }) {
  (window.foldLabLines ??= {})[model.get("name")] = { model, el };
  dispatchEvent(new Event("fold-lab-line"));

  // Inside another widget there is no such output, so this view asks for one, and shows it.
  const html = () => model.get("html");
  const draw = () => el.replaceChildren(document.createRange().createContextualFragment(html()));
  model.on("change:html", draw);
  if (html()) draw();
  else if (html() === "") model.send({ id: "", want: "html" });
}
