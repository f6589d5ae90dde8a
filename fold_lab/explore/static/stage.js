// The stage has two hosts: a kernel in a notebook, and prepared data on an exported page.
import { render } from "./kernel.js";
import { renderPage } from "./prepared.js";

export { render, renderPage };
