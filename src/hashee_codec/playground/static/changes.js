// Applies the three kinds of change. A card's keys can be anything, "__proto__" included, so members
// are read with Object.hasOwn and written with Object.defineProperty.

import { CodecError } from "./frames.js";

export const isObject = (value) => typeof value === "object" && value !== null && !Array.isArray(value);

function need(condition) {
  if (!condition) throw new CodecError("invalid_change", "this change does not fit the card");
}

/** A new artifact: `old` with the content of an update that is not a whole card. */
export function changed(old, { updates, artifact, patch }) {
  if (patch) return patched(old, patch);
  if (artifact) {
    need("payload" in old);
    return { ...old, payload: artifact.payload };
  }
  need("blocks" in old);
  const keys = new Set(old.blocks.map((block) => block.key));
  const byKey = new Map(Object.entries(updates));
  for (const [key, fields] of byKey) need(keys.has(key) && isObject(fields) && !("key" in fields || "tag" in fields));
  return { ...old, blocks: old.blocks.map((block) => ({ ...block, ...byKey.get(block.key) })) };
}

/** RFC 6902, with add, remove and replace. */
function patched(old, patch) {
  const root = { "": structuredClone(old) };
  for (const operation of patch) {
    const { op, path, value } = operation ?? {};
    need(op === "remove" || (["add", "replace"].includes(op) && value !== undefined));
    need(typeof path === "string" && /^(\/|$)/.test(path) && !/~(?![01])/.test(path));
    const tokens = path.split("/");
    const last = tokens.pop();
    const parent = tokens.reduce((node, token) => node[placeIn(node, token, false)], root);
    const place = placeIn(parent, last, op === "add");
    if (Array.isArray(parent)) parent.splice(place, op === "add" ? 0 : 1, ...(op === "remove" ? [] : [value]));
    else if (op === "remove") delete parent[place];
    else Object.defineProperty(parent, place, { value, writable: true, enumerable: true, configurable: true });
  }
  need(isObject(root[""]));
  return root[""];
}

function placeIn(parent, token, adding) {
  if (Array.isArray(parent)) {
    if (adding && token === "-") return parent.length;
    need(/^(0|[1-9]\d*)$/.test(token) && Number(token) < parent.length + adding);
    return Number(token);
  }
  const key = token.replaceAll("~1", "/").replaceAll("~0", "~");
  need(isObject(parent) && (adding || Object.hasOwn(parent, key)));
  return key;
}
