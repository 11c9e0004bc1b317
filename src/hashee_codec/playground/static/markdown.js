// The Markdown that chat messages use, as elements. Anything else, HTML included, stays text.

import { h, link } from "./dom.js";

// Each span stops at its next delimiter, so that no text takes quadratic time.
const SPANS = new RegExp(
  [
    /\\(?<escaped>[!-/:-@[-`{-~])/,
    /`(?<code>[^`\n]+)`/,
    /!?\[(?<label>[^[\]\n]+)\]\((?<url>[^\s()[]+(?:\([^\s()[]*\)[^\s()[]*)?)\)/,
    /\*\*(?<strong>[^\s*](?:[^*\n]|\*(?!\*))*)(?<!\s)\*\*/,
    /~~(?<del>[^~\n]+)~~/,
    /\*(?<em>[^\s*][^*\n]*)(?<!\s)\*/,
    /(?<![\p{L}\p{N}_])_(?<em2>[^\s_][^_\n]*)(?<!\s)_(?![\p{L}\p{N}_])/u,
  ]
    .map((part) => part.source)
    .join("|"),
  "gu",
);

function inline(source) {
  const nodes = [];
  let end = 0;
  for (const match of source.matchAll(SPANS)) {
    const { escaped, code, label, url, strong, del, em = match.groups.em2 } = match.groups;
    nodes.push(source.slice(end, match.index));
    if (escaped) nodes.push(escaped);
    else if (code) nodes.push(h("code", {}, code));
    else if (label) nodes.push(link(url, "a", inline(label)));
    else nodes.push(h(strong ? "strong" : del ? "del" : "em", {}, inline(strong ?? del ?? em)));
    end = match.index + match[0].length;
  }
  return [...nodes, source.slice(end)];
}

const LINES = [
  ["h3", /^#{1,6} +/],
  ["ul", /^ *[-*+] +/],
  ["ol", /^ *(\d{1,9})[.)] +/],
  ["blockquote", /^> ?/],
  ["p", /^(?=\s*\S)/],
];

export function markdown(source) {
  const prose = h("div.prose");
  let open = null;
  for (const line of source.split(/\r?\n/)) {
    if (/^`{3,}[^`]*$/.test(line)) {
      open = open?.localName === "pre" ? null : prose.appendChild(h("pre", { tabindex: 0 }));
    } else if (open?.localName === "pre") {
      open.append(`${line}\n`);
    } else {
      const [tag, mark] = LINES.find(([, pattern]) => pattern.test(line)) ?? [];
      if (!tag || tag === "h3" || tag !== open?.localName) open = null;
      if (!tag) continue;
      const [prefix, start] = line.match(mark);
      open ??= prose.appendChild(h(tag, { dir: "auto", start }));
      open.append(h(tag === "ul" || tag === "ol" ? "li" : "span", {}, inline(line.slice(prefix.length))));
    }
  }
  return prose;
}
