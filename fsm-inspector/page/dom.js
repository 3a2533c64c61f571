// Making and updating elements. Nothing here parses markup, so a game's names stay text.

/** @typedef {Record<string, string | number | boolean | null | undefined>} Attributes */

/** The letters that run from right to left, and the marks that make others do so. */
const LEFTWARD = String.raw`\p{sc=Hebrew}\p{sc=Arabic}\p{sc=Syriac}\p{sc=Thaana}\p{sc=Nko}\p{sc=Adlam}\u200f\u202b\u202e\u2067`;
const LEFTWARD_NAME = new RegExp(String.raw`([${LEFTWARD}](?:[${LEFTWARD}\p{M}\d_\u200c\u200d]| (?=[${LEFTWARD}]))*)`, "u");

/**
 * Sets each name in Hebrew or Arabic apart, or it would turn round the arrows and numbers beside it. The game's
 * sentences come with their names in them, so the names are found by their letters.
 * @param {string} text
 * @returns {(Node | string)[]}
 */
function isolated(text) {
  return text.split(LEFTWARD_NAME).flatMap((part, index) => {
    if (!part) return [];
    return index % 2 ? Object.assign(document.createElement("bdi"), { textContent: part }) : part;
  });
}

/**
 * Removes those that are null or undefined, and leaves alone those that are unchanged.
 * @param {Element} element
 * @param {Attributes} attributes
 */
export function set(element, attributes) {
  for (const [name, value] of Object.entries(attributes)) {
    if (value === null || value === undefined) element.removeAttribute(name);
    else if (element.getAttribute(name) !== String(value)) element.setAttribute(name, String(value));
  }
}

/**
 * @param {string} tag
 * @param {string} [classes]
 * @param {(Node | string)[]} children
 */
export function html(tag, classes, ...children) {
  const element = document.createElement(tag);
  if (classes) element.className = classes;
  element.append(...children.flatMap((it) => (typeof it === "string" ? isolated(it) : it)));
  return element;
}

/**
 * @param {string} tag
 * @param {Attributes} attributes
 */
export function svg(tag, attributes) {
  const element = document.createElementNS("http://www.w3.org/2000/svg", tag);
  set(element, attributes);
  return element;
}

/** @param {string} id */
export function byId(id) {
  return /** @type {HTMLElement} */ (document.getElementById(id));
}

/** @param {string} id */
export function input(id) {
  return /** @type {HTMLInputElement} */ (byId(id));
}

/**
 * Writing the same text again would end the reader's selection.
 * @param {Element} element
 * @param {string} text
 */
export function write(element, text) {
  if (element.textContent !== text) element.replaceChildren(...isolated(text));
}

/** @type {WeakMap<Element, Map<string, HTMLElement>>} */
const childrenByKey = new WeakMap();

/**
 * Gives `parent` a child for each item. A child lasts as long as its key, and so keeps its focus.
 * @template {{key: string}} T
 * @param {Element} parent
 * @param {T[]} items
 * @param {(item: T) => HTMLElement} make
 * @param {(child: HTMLElement, item: T) => void} [update]
 */
export function sync(parent, items, make, update) {
  const old = childrenByKey.get(parent);
  const children = new Map(items.map((item) => [item.key, old?.get(item.key) ?? make(item)]));
  childrenByKey.set(parent, children);
  for (const [key, child] of old ?? []) if (!children.has(key)) child.remove();
  let next = parent.firstElementChild;
  for (const child of children.values()) {
    if (child === next) next = child.nextElementSibling;
    else parent.insertBefore(child, next);
  }
  for (const item of items) update?.(/** @type {HTMLElement} */ (children.get(item.key)), item);
}

/**
 * Has each key run its command, unless the reader is typing.
 * @param {Record<string, () => void>} commands
 * @param {Element | Document} [where]
 */
export function onKeys(commands, where = document) {
  where.addEventListener("keydown", (it) => {
    const { key, target, ctrlKey, altKey, metaKey } = /** @type {KeyboardEvent} */ (it);
    const isTyping = target instanceof Element && target.matches("input:not([type=range], [type=checkbox]), select");
    // Some keyboards make brackets with AltGr, which counts as both Ctrl and Alt.
    if (!Object.hasOwn(commands, key) || isTyping || metaKey || (ctrlKey && !altKey) || (altKey && key.startsWith("Arrow"))) return;
    it.preventDefault();
    commands[key]();
  });
}
