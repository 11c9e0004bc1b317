// Markdown and code, typeset by the process that serves the page. It sends trees of
// nodes, `[tag, attributes, ...children]`, so a card's text only ever becomes text nodes.

import { h, link } from "./dom.js";
import { cell, scrolling } from "./widgets.js";

function build(node) {
  if (typeof node === "string") return node;
  const [tag, attributes, ...nodes] = node;
  const children = nodes.map(build);
  if (tag === "a") return link(attributes.href, "a", children, attributes.title);
  if (tag === "th" || tag === "td") return cell(tag, attributes["data-align"], children);
  if (tag === "table") return scrolling("Table", h(tag, {}, children));
  if (tag === "pre") return h(tag, { tabindex: 0 }, children);
  return h(tag, { ...attributes, dir: /^(p|h\d|ul|ol|blockquote)$/.test(tag) && "auto" }, children);
}

/** The passages of one card. */
export class Passages {
  #render;
  #nodes = new Map();
  #wanted = new Set();

  /** `render` takes a job as JSON, and resolves to its nodes, or to nothing if that failed. */
  constructor(render) {
    this.#render = render;
  }

  /** Resolves to new Passages that hold all that `draw` asks of them. */
  async load(draw) {
    const next = new Passages(this.#render);
    draw(next);
    const fetch = async (job) => next.#nodes.set(job, this.#nodes.get(job) ?? (await this.#render(job)));
    await Promise.all(Array.from(next.#wanted, fetch));
    return next;
  }

  markdown = (source) => h("div.prose", {}, this.#get("markdown", source) ?? h("p.plain", {}, source));
  code = (source, language) => (language && this.#get("code", source, language)) || source;

  #get(...parts) {
    const job = JSON.stringify(parts);
    this.#wanted.add(job);
    return this.#nodes.get(job)?.map(build);
  }
}
