// What the reader has set, kept in the browser across reloads.

const PREFIX = "fsm-inspector ";

/**
 * @param {string} name
 * @returns {unknown} whatever is stored, which another version of the page may have written
 */
export function recall(name) {
  try {
    return JSON.parse(localStorage.getItem(PREFIX + name) ?? "null");
  } catch {
    return null;
  }
}

/**
 * @param {string} name
 * @param {unknown} value
 */
export function remember(name, value) {
  try {
    localStorage.setItem(PREFIX + name, JSON.stringify(value));
  } catch {
    // A browser may forbid storage. The setting then lasts until the page is closed.
  }
}
