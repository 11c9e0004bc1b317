// Builds elements, and brings the page up to date without replacing what a person is using.
// Text only ever becomes text nodes: no module here parses HTML.

/** `h("p.hint.small", {title}, ...children)`. A child that is null, undefined or false is left out. */
export function h(selector, attributes = {}, ...children) {
  const [tag, ...classes] = selector.split(".");
  const element = document.createElement(tag);
  if (classes.length) element.className = classes.join(" ");
  for (const [name, value] of Object.entries(attributes)) {
    if (name === "key" || name.startsWith("on")) element[name === "key" ? KEY : name] = value;
    else if (name.startsWith("aria-") ? value != null : shown(value)) {
      element.setAttribute(name, value === true && !name.startsWith("aria-") ? "" : value);
    }
  }
  for (const child of children.flat(Infinity)) if (shown(child) && child !== "") element.append(child);
  return element;
}

const KEY = Symbol("key");
const HANDLERS = ["onclick", "oninput", "onkeydown", "onsubmit"];
const shown = (value) => value != null && value !== false;

/** Any JSON value as text. Payloads are unchecked, so a label can be anything. */
export const text = (value) => (typeof value === "string" ? value : value == null ? "" : JSON.stringify(value));

/** A link if `url` is http(s), and otherwise only its text. */
export function link(url, selector, ...children) {
  const href = typeof url === "string" && /^https?:\/\//i.test(url) && URL.canParse(url) && new URL(url).href;
  const attributes = { href, title: href, target: "_blank", rel: "noopener noreferrer" };
  return href ? h(selector, attributes, ...children) : h("span", {}, ...children);
}

/**
 * Makes `live` look like `fresh`, keeping each node whose tag and key match. Only attributes are copied,
 * and a control that a person has edited ignores its `value` attribute, so what they typed stays.
 */
export function morph(live, fresh) {
  const focused = document.activeElement;
  patch(live, fresh);
  if (focused !== document.activeElement && focused.isConnected) focused.focus({ preventScroll: true });
}

// A browser does let `selected` or `checked` on another option undo a choice, so those are left alone.
const chosen = new WeakSet();
const groupOf = (element) => element.closest("select, fieldset.field");
addEventListener("input", ({ target }) => groupOf(target) && chosen.add(groupOf(target)));

function patch(live, fresh) {
  if (live.nodeType === Node.TEXT_NODE) {
    if (live.data !== fresh.data) live.data = fresh.data;
    return;
  }
  for (const name of new Set([...live.getAttributeNames(), ...fresh.getAttributeNames()])) {
    const value = fresh.getAttribute(name);
    const kept = (name === "selected" || name === "checked") && chosen.has(groupOf(live));
    if (kept || value === live.getAttribute(name)) continue;
    if (value === null) live.removeAttribute(name);
    else live.setAttribute(name, value);
  }
  for (const name of HANDLERS) if (live[name] || fresh[name]) live[name] = fresh[name];

  const spare = identify(live);
  const pairs = Array.from(identify(fresh), ([id, node]) => {
    const match = spare.get(id);
    spare.delete(id);
    return [match, node];
  });
  for (const node of spare.values()) node.remove();
  let next = live.firstChild;
  for (const [match, node] of pairs) {
    if (match && match === next) next = next.nextSibling;
    else live.insertBefore(match ?? node, next);
    if (match) patch(match, node);
  }
}

/** A node's children by tag and key. Those with no key count off among their kind. */
function identify(parent) {
  const [children, counts] = [new Map(), new Map()];
  for (let node = parent.firstChild; node; node = node.nextSibling) {
    const kind = `${node.nodeName} ${node[KEY] ?? node.className}`;
    counts.set(kind, (counts.get(kind) ?? 0) + 1);
    children.set(`${counts.get(kind)} ${kind}`, node);
  }
  return children;
}
