// Draws the ten kinds of block.

import { h, text } from "./dom.js";
import { checkbox, input, select } from "./fields.js";
import { actions, button, cell, code, image, json, scrolling, status } from "./widgets.js";

function table({ key, columns, rows }) {
  const cellsOf = (row) =>
    Array.isArray(row) ? row : columns.map((name) => (Object.hasOwn(row, name) ? row[name] : null));
  const body = rows.map(cellsOf);
  const numeric = columns.map((_, index) => body.every((row) => typeof (row[index] ?? 0) === "number"));
  const cells = (tag, row) => row.map((value, index) => cell(tag, numeric[index] && "right", text(value)));
  const lines = body.map((row) => h("tr", {}, cells("td", row)));
  return scrolling(key, h("table", {}, h("thead", {}, h("tr", {}, cells("th", columns))), h("tbody", {}, lines)));
}

const BLOCKS = new Map(
  Object.entries({
    input,
    select,
    checkbox,
    table,
    image,
    text: ({ content }, { passages }) => passages.markdown(content),
    status: ({ label, state, progress }) => status({ label, state, percent: progress }),
    code: ({ content, language }, { passages }) => code(passages.code(content, language), language),
    divider: () => h("hr"),
  }),
);

const unknown = (block) => json(block, "A block of a later version");

export function drawBlocks(blocks, context) {
  const buttons = blocks.filter((block) => block.tag === "action");
  const hasPrimary = buttons.some((block) => block.variant === "primary");

  function action({ key, label, variant }) {
    const backingOut = hasPrimary && (variant === "secondary" || variant === "danger");
    const press = ({ currentTarget: { form } }) => void context.answer(key, context.draft.read(form, backingOut));
    return button(label, variant ?? (buttons.length === 1 ? "primary" : "secondary"), press, { key });
  }

  const drawn = [];
  for (const block of blocks) {
    if (block.tag !== "action") {
      drawn.push(
        h("div", { key: `${block.tag} ${block.key ?? ""}` }, (BLOCKS.get(block.tag) ?? unknown)(block, context)),
      );
    } else if (drawn.at(-1)?.matches(".actions")) {
      drawn.at(-1).append(action(block));
    } else {
      drawn.push(actions(action(block)));
    }
  }
  return drawn;
}
