// The pieces that blocks, payloads and apps share.

import { h, text } from "./dom.js";

const figure = (selector, content, caption) =>
  h(selector, {}, caption && h("figcaption", {}, text(caption)), h("pre", { tabindex: 0 }, content));

export const code = (content, caption) => figure("figure.code", content, caption);

// Joiners are left alone, since emoji and several scripts need them.
const UNSEEN = /(?![\u200c\u200d])\p{Cf}/gu;
const escaped = (mark) => mark.replace(/[^]/g, (unit) => `\\u${unit.charCodeAt().toString(16).padStart(4, "0")}`);

/** Data that a person decides on. Characters that hide text or turn it round are spelled as in JSON. */
export const literal = (value) => text(value).replace(UNSEEN, escaped);

export const json = (value, caption) =>
  figure("figure.code.json", literal(JSON.stringify(value, null, 2)), literal(caption));

/** The inner box keeps its text's width, so that a wide table scrolls and does not squeeze. */
export const cell = (tag, align, content) => h(tag, { "data-align": align }, h("div", {}, content));

export const scrolling = (label, table) => h("div.table", { tabindex: 0, role: "region", "aria-label": label }, table);

export const heading = (words) => words != null && h("p.heading", { dir: "auto" }, text(words));

/** Enter in a box presses the form's first submit button, so only a primary one is that. */
export function button(label, variant, onclick, attributes = {}) {
  const type = variant === "primary" ? "submit" : "button";
  return h("button.button", { type, "data-variant": variant, onclick, ...attributes }, text(label));
}

export const actions = (...buttons) => h("div.actions", {}, buttons);

const TONES = [
  ["good", /^(done|success|succeeded|complete|completed|ok|approved)$/i],
  ["bad", /^(error|failed|failure|denied|rejected|cancell?ed)$/i],
  ["busy", /^(running|starting|working|in_progress)$/i],
];

export const toneOf = (state) => TONES.find(([, words]) => words.test(text(state)))?.[0] ?? "plain";

export const chip = (state) => state != null && h("span.chip", { "data-tone": toneOf(state) }, text(state));

export function status({ label, state, percent, secondsLeft }) {
  const known = typeof percent === "number";
  const left =
    typeof secondsLeft === "number" &&
    (secondsLeft < 90 ? `${Math.round(secondsLeft)} s` : `${Math.round(secondsLeft / 60)} min`);
  return h(
    "div.status",
    { "data-tone": toneOf(state) },
    h(
      "div.line",
      { "aria-live": "polite" },
      label != null && h("span.label", { dir: "auto" }, text(label)),
      chip(state),
    ),
    known && h("progress", { max: 100, value: percent, "aria-label": text(label) || "Progress" }),
    (known || left) &&
      h(
        "div.line.muted",
        {},
        h("span", {}, known && `${Math.floor(percent)}%`),
        left && h("span", {}, `about ${left} left`),
      ),
  );
}

/** Names and values, such as a tool call's details. */
export function facts(entries) {
  const given = entries.filter(([, value]) => value != null);
  const pair = ([name, value]) => [h("dt", {}, literal(name)), h("dd", { dir: "auto" }, literal(value))];
  return given.length > 0 && h("dl.facts", {}, given.map(pair));
}

/** Fetching a remote image would tell its host that the card was read, so that takes a click. */
export function image({ url, attachment_id: attachment, alt }, { images, redraw }) {
  const embedded = /^data:image\/(png|jpe?g|gif|webp|avif|bmp)[;,]/i.test(url);
  const remote = /^https:\/\//i.test(url) && URL.canParse(url);
  const set = (state) => () => {
    images.set(url, state);
    redraw();
  };
  const state = images.get(url) ?? (embedded && "wanted");
  if (state === "wanted") {
    return h("img.image", { referrerpolicy: "no-referrer", src: url, alt: text(alt), onerror: set("failed") });
  }
  const other = attachment ? `Attachment ${text(attachment)}` : "This address cannot be shown.";
  return h(
    "div.placeholder",
    {},
    h("span", { dir: "auto" }, text(alt) || "Image"),
    state === "failed" && h("span.fault", {}, "This image could not be loaded."),
    remote && button(`Load from ${new URL(url).host}`, "secondary", set("wanted")),
    !remote && !embedded && h("span.muted", {}, other),
  );
}
