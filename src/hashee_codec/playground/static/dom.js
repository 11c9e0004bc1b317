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
const HANDLERS = ["onclick", "onerror", "oninput", "onkeydown", "onsubmit"];
const shown = (value) => value != null && value !== false;

/** Any JSON value as text. Payloads are unchecked, so a label can be anything. */
export const text = (value) => (typeof value === "string" ? value : value == null ? "" : JSON.stringify(value));

/** A link if `url` is http(s), mailto or tel, and otherwise only its text. Its tooltip always has the address. */
export function link(url, selector, children, title) {
  const allowed = typeof url === "string" && /^(https?:\/\/|mailto:|tel:)/i.test(url) && URL.canParse(url);
  if (!allowed) return h("span", {}, children);
  const { href } = new URL(url);
  const tooltip = title ? `${href}\n${title}` : href;
  return h(selector, { href, title: tooltip, target: "_blank", rel: "noopener noreferrer" }, children);
}

/** Makes `live` look like `fresh`, keeping each node whose tag and key match. Only attributes are copied. */
export function morph(live, fresh) {
  const focused = document.activeElement;
  patch(live, fresh);
  if (focused !== document.activeElement && focused.isConnected) focused.focus({ preventScroll: true });
}

function patch(live, fresh) {
  if (live.nodeType === Node.TEXT_NODE) {
    if (live.data !== fresh.data) live.data = fresh.data;
    return;
  }
  for (const name of new Set([...live.getAttributeNames(), ...fresh.getAttributeNames()])) {
    const value = fresh.getAttribute(name);
    if (value === live.getAttribute(name)) continue;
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
