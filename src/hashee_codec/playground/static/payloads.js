// Draws each subtype of payload artifact.

import { drawApp } from "./apps.js";
import { drawBlocks } from "./blocks.js";
import { h, link, text } from "./dom.js";
import { actions, button, chip, facts, heading, image, json, literal, status } from "./widgets.js";

const ICONS = new Map(Object.entries({ info: "i", check: "✓", success: "✓", warning: "!", error: "×", question: "?" }));

const words = ({ title, question, body, text: plain }, { passages }) => [
  heading(title),
  heading(question),
  [body, plain].map((passage) => passage != null && passages.markdown(text(passage))),
];

/** The members of a free-form payload that nothing else has drawn, so that none is hidden from an approver. */
function rest(payload, ...drawn) {
  const entries = Object.entries(payload).filter(
    ([name]) => !["title", "question", "body", "text", ...drawn].includes(name),
  );
  const nested = ([, value]) => typeof value === "object";
  return [
    facts(entries.filter((entry) => !nested(entry))),
    entries.filter(nested).map(([name, value]) => json(value, name)),
  ];
}

const decision = ({ answer }) => {
  const approve = button("Approve", "primary", () => answer("approve"));
  return actions(
    approve,
    button("Deny", "danger", () => answer("deny")),
  );
};

function info(payload, context) {
  const icon = text(payload.icon);
  const symbol = ICONS.get(icon) ?? (/^\p{Extended_Pictographic}/u.test(icon) && icon.length < 16 ? icon : "i");
  const badge = icon && h("span.icon", { "aria-hidden": true }, symbol);
  const action = ({ label, id, url }) =>
    id != null ? button(label, "secondary", () => context.answer(id), { key: id }) : link(url, "a.button", `${label} ↗`);
  return [
    h("div.info", {}, badge, h("div.stack", {}, words(payload, context))),
    payload.actions?.length > 0 && actions(payload.actions.map(action)),
  ];
}

function tagOf({ type, options }) {
  if (type === "checkbox" || type === "boolean") return "checkbox";
  return (type === "select" || type === "radio") && Array.isArray(options) ? "select" : "input";
}

function form(payload, context) {
  const blocks = (payload.fields ?? []).map(({ id, label, type, required, options, min, max }) => ({
    tag: tagOf({ type, options }),
    key: id,
    label: label ?? id,
    variant: type,
    required,
    options,
    min,
    max,
  }));
  return [words(payload, context), drawBlocks([...blocks, { tag: "action", key: "submit", label: "Submit" }], context)];
}

function toolCall(payload, context) {
  const { tool_name: tool, permission_scope: scope, timeout_ms: timeout, call_id: call } = payload;
  return [
    words(payload, context),
    h("div.line", {}, h("code.tool", {}, literal(tool) || "Tool call"), chip(scope)),
    facts([
      ["Call", call],
      ["Timeout", timeout == null ? null : `${timeout / 1000} s`],
    ]),
    rest(payload, "tool_name", "permission_scope", "timeout_ms", "call_id"),
    decision(context),
  ];
}

function media(payload, context) {
  const { url, attachment_id: attachment, mime_type: type } = payload;
  if ((url ?? attachment) == null) return plain(payload, context);
  const picture = type == null || text(type).startsWith("image/");
  const shown = picture ? image(payload, context) : h("p", {}, link(url, "a", text(url ?? attachment)));
  return [words(payload, context), shown, rest(payload, "url", "attachment_id", "alt")];
}

const plain = (payload, context) => [words(payload, context), rest(payload)];

const PAYLOADS = new Map(
  Object.entries({
    info,
    form,
    media,
    app: drawApp,
    tool_call: toolCall,
    progress: (payload, context) => [
      words(payload, context),
      status({ state: payload.status, percent: payload.percent, secondsLeft: payload.eta_s }),
    ],
    approval: (payload, context) => [plain(payload, context), decision(context)],
  }),
);

export const drawPayload = ({ subtype, payload }, context) => (PAYLOADS.get(subtype) ?? plain)(payload, context);
