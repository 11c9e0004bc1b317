// Draws the ten kinds of block.

import { h, text } from "./dom.js";
import { checkbox, input, readValues, select } from "./fields.js";
import { markdown } from "./markdown.js";
import { actions, button, code, image, json, status } from "./widgets.js";

function table({ key, columns, rows }) {
  const cellsOf = (row) =>
    Array.isArray(row) ? row : columns.map((name) => (Object.hasOwn(row, name) ? row[name] : null));
  const body = rows.map(cellsOf);
  const numeric = columns.map((_, index) => body.every((row) => typeof (row[index] ?? 0) === "number"));
  const line = (tag, cells) =>
    h(
      "tr",
      {},
      cells.map((cell, index) => h(numeric[index] ? `${tag}.number` : tag, {}, text(cell))),
    );
  const drawn = h(
    "table",
    {},
    h("thead", {}, line("th", columns)),
    h(
      "tbody",
      {},
      body.map((cells) => line("td", cells)),
    ),
  );
  return h("div.table", { tabindex: 0, role: "region", "aria-label": key }, drawn);
}

const BLOCKS = new Map(
  Object.entries({
    input,
    select,
    checkbox,
    table,
    image,
    text: ({ content }) => markdown(content),
    status: ({ label, state, progress }) => status({ label, state, percent: progress }),
    code: ({ content, language }) => code(content, language),
    divider: () => h("hr"),
  }),
);

const unknown = (block) => json(block, "A block of a later version");

export function drawBlocks(blocks, context) {
  const buttons = blocks.filter((block) => block.tag === "action");
  const hasPrimary = buttons.some((block) => block.variant === "primary");

  function action({ key, label, variant }) {
    const backingOut = hasPrimary && (variant === "secondary" || variant === "danger");
    const press = ({ currentTarget }) => {
      const values = readValues(currentTarget.form, backingOut);
      if (values) context.answer(key, values);
    };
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
