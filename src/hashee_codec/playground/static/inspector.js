// Beside a card: what its notification says, what the relay saw, and what became of its answers.

import { h, text } from "./dom.js";

const TONES = { counted: "good", refused: "bad", unsent: "bad" };
export const toneOfAnswer = (answer) => TONES[answer?.state] ?? "plain";

const section = (title, aside, ...body) => h("section", {}, h("h3", {}, title, h("span", {}, aside)), body);

const drawAnswer = (answer) =>
  h(
    "div.answer",
    { "data-state": answer.state },
    h(
      "div.line",
      {},
      h("span", {}, `${answer.sender} · revision ${answer.revision}`),
      h("span.chip", { "data-tone": toneOfAnswer(answer) }, answer.state),
    ),
    h("p.values", {}, JSON.stringify({ ref_action: answer.action, values: answer.values })),
    answer.reason && h("p.reason", {}, answer.reason),
  );

/** `answers` are newest first. */
export function inspector({ revision }, frame, preview, answers) {
  const { encrypted_payload: payload, ...header } = JSON.parse(frame);
  const fields = [...Object.entries(header), ["encrypted_payload", payload.slice(0, 60)]];
  const field = ([name, value]) => [h("dt", {}, name), h("dd", { title: text(value) }, text(value))];
  const bytes = new TextEncoder().encode(frame).length.toLocaleString("en");
  // Refused answers must not push out the one that the card reflects.
  const counted = answers.find(({ state }) => state === "counted");
  const latest = answers.filter((answer, index) => index < 2 || answer === counted);
  return h(
    "aside.inspector",
    { "aria-label": "Behind this card" },
    section("Notification", "", h("p.notification", { dir: "auto" }, preview)),
    section("What the relay saw", `revision ${revision} · ${bytes} bytes`, h("dl.wire", {}, fields.map(field))),
    latest.length > 0 && section("Latest answers, decrypted", "", latest.map(drawAnswer)),
  );
}
