// What one person has entered in one card. It is kept apart from the controls, so it outlives them.

import { h } from "./dom.js";

const controlsOf = (form) => Array.from(form.querySelectorAll("[name]"));
const keyOf = (control) => control.name.slice("field:".length);
const isTyped = (control) => ["text", "textarea", "password"].includes(control.type);
// What Python also takes for white space.
const BLANK = /^[\s\x1c-\x1f\x85]*$/;

export class Draft {
  /** By the control's name: a checkbox's state, or any other's value. */
  entries = new Map();
  /** The controls that blocked the last press, by name. Each has a function that says what is wrong with it now. */
  faults = new Map();

  record(control) {
    this.entries.set(control.name, control.type === "checkbox" ? control.checked : control.value);
  }

  /** Forgets the fields that a card no longer has, so that a later question under the same key starts afresh. */
  trim(form) {
    const names = new Set(controlsOf(form).map((control) => control.name));
    for (const name of this.entries.keys()) if (!names.has(name)) this.entries.delete(name);
  }

  /** Fills a freshly drawn form. A control that the person has not touched follows the card. */
  restore(form) {
    for (const [name, group] of Map.groupBy(controlsOf(form), (control) => control.name)) {
      fill(group, this.entries.get(name));
      const fault = this.faults.get(name)?.(group[0]);
      if (fault) mark(group[0], fault);
    }
  }

  /** The form's values by key, or null if any is wrong. When `backingOut`, as with Cancel, none is required. */
  read(form, backingOut = false) {
    const values = new Map();
    const faultOf = (control) => (isMissing(control) ? !backingOut && whatIsMissing(control) : whatIsWrong(control));
    this.faults.clear();
    for (const control of controlsOf(form)) {
      if (faultOf(control)) this.faults.set(control.name, faultOf);
      else if (control.type !== "radio" || control.checked) values.set(keyOf(control), valueOf(control));
      else if (!values.has(keyOf(control))) values.set(keyOf(control), null);
    }
    return this.faults.size ? null : Object.fromEntries(values);
  }
}

function fill(group, entry) {
  const [control] = group;
  const chosen = (all, initial) => all.find(({ value }) => value === entry) ?? all.find((one) => one[initial]);
  if (control.type === "radio") {
    const checked = chosen(group, "defaultChecked");
    for (const radio of group) radio.checked = radio === checked;
  } else if (control.type === "checkbox") {
    control.checked = typeof entry === "boolean" ? entry : control.defaultChecked;
  } else {
    const typed = typeof entry === "string" ? entry : control.defaultValue;
    const value = control.options ? (chosen([...control.options], "defaultSelected")?.value ?? "") : typed;
    if (control.value !== value) control.value = value; // setting it moves the caret
  }
}

let marks = 0;

function mark(control, fault) {
  const id = `fault-${++marks}`;
  control.setAttribute("aria-invalid", true);
  control.setAttribute("aria-describedby", id);
  (control.closest(".field, .options") ?? control.parentNode).after(h("p.fault", { id }, fault));
}

const isMissing = (control) =>
  control.required && !control.validity.badInput && (control.validity.valueMissing || BLANK.test(control.value));

const MISSING = { checkbox: "Tick this box.", radio: "Choose one.", "select-one": "Choose one." };
const whatIsMissing = ({ type }) => MISSING[type] ?? "Fill in this field.";

function whatIsWrong({ type, value, validity, min, max }) {
  const date = type === "date";
  if (validity.badInput) return date ? "Enter a whole date." : "Enter a number.";
  if (validity.rangeUnderflow) return `Enter ${min} or ${date ? "later" : "more"}.`;
  if (validity.rangeOverflow) return `Enter ${max} or ${date ? "earlier" : "less"}.`;
  if (validity.stepMismatch) return "Enter a whole number.";
  return type === "number" && !isExact(value) && "This number has too many digits to be sent exactly.";
}

/** Whether a number is still the one typed once it is a double, as every number in a frame is. */
function isExact(typed) {
  const digits = (written) => written.replace(/e.*|\D/gi, "").replace(/^0+|0+$/g, "");
  const number = Number(typed);
  return digits(typed) === digits(String(number)) && (/e/i.test(typed) || Math.abs(number) <= Number.MAX_SAFE_INTEGER);
}

function valueOf(control) {
  if (control.type === "checkbox") return control.checked;
  if (isTyped(control)) return control.value.toWellFormed();
  if (control.value === "") return null;
  if (control.type === "date") return control.value;
  return control.type === "number" ? Number(control.value) : JSON.parse(control.value);
}
