// Draws inputs, selects and checkboxes. A Draft fills them in and reads them back.

import { h, text } from "./dom.js";
import { isObject } from "./changes.js";

// A control's name becomes a property of its form, so a key such as "submit" needs a prefix.
const nameOf = (block) => `field:${block.key}`;
const caption = ({ label, required }) => [
  text(label),
  required === true && h("span.required", { "aria-hidden": true }, "\u00a0*"),
];
const common = (block) => ({ name: nameOf(block), required: block.required === true });

// The last two are only for form payloads and apps.
const TYPES = new Map(Object.entries({ number: "number", date: "date", integer: "number", password: "password" }));

export function input(block) {
  const { variant, value, placeholder, min, max } = block;
  const type = TYPES.get(variant) ?? "text";
  const attributes = { ...common(block), key: type, placeholder, dir: "auto" };
  // Browsers take years of six digits, and a response may not.
  const bounds = {
    number: { min, max, step: variant === "integer" ? 1 : "any" },
    date: { min, max: max ?? "9999-12-31" },
  }[type];
  const control =
    variant === "textarea"
      ? h("textarea", { ...attributes, rows: 3 }, text(value))
      : h("input", { type, ...attributes, ...bounds, value });
  return h("label.field", {}, h("span", { dir: "auto" }, caption(block)), control);
}

export function checkbox(block) {
  const control = h("input", { type: "checkbox", ...common(block), checked: block.value === true });
  return h("label.choice", {}, control, h("span", { dir: "auto" }, caption(block)));
}

export function select(block) {
  // A value may be any scalar, so the control holds its JSON.
  const options = block.options.map((option) => {
    const { id = null, value = id, label } = isObject(option) ? option : { value: option };
    return { key: JSON.stringify(value), label: text(label ?? value), chosen: value === block.value };
  });
  if (block.variant === "radio") {
    const radio = ({ key, label, chosen }) =>
      h(
        "label.choice",
        { key },
        h("input", { type: "radio", ...common(block), value: key, checked: chosen }),
        h("span", { dir: "auto" }, label),
      );
    return h("fieldset.field", {}, block.label && h("legend", { dir: "auto" }, caption(block)), options.map(radio));
  }
  const items = options.map(({ key, label, chosen }) => h("option", { key, value: key, selected: chosen }, label));
  const control = h(
    "select",
    { ...common(block), "aria-label": block.label ? null : block.key },
    h("option", { value: "" }, "Choose…"),
    items,
  );
  return h("label.field", {}, block.label && h("span", { dir: "auto" }, caption(block)), control);
}
