// A list to choose from, of any length: only the rows in view exist.

import { byId, html, set, sync, write } from "page/dom.js";

/** As in the style sheet. */
const ROW = 26;

/** @typedef {{key: string, kind?: string, cells: string[], choose: () => void}} Item */

export class List {
  /** @type {Item[]} */
  #items = [];
  /** @type {string | undefined} */
  #chosen;
  #rows = html("div", "rows");

  /** @param {string} id */
  constructor(id) {
    this.element = byId(id);
    this.element.append(this.#rows);
    this.element.onscroll = () => this.#draw();
    new ResizeObserver(() => this.#draw()).observe(this.element);
    this.element.onkeydown = (event) => {
      const [count, page] = [this.#items.length, Math.floor(this.element.clientHeight / ROW)];
      const move = { ArrowDown: 1, ArrowUp: -1, PageDown: page, PageUp: -page, End: count, Home: -count }[event.key];
      if (!move) return;
      event.preventDefault();
      const from = this.#place < 0 && move < 0 ? count : this.#place;
      this.#items[Math.max(0, Math.min(count - 1, from + move))]?.choose();
    };
  }

  get #place() {
    return this.#items.findIndex((it) => it.key === this.#chosen);
  }

  get isAtEnd() {
    return this.element.scrollTop + this.element.clientHeight > this.#items.length * ROW - ROW;
  }

  /**
   * @param {Item[]} items
   * @param {string | undefined} chosen its key
   */
  show(items, chosen, goesToEnd = false) {
    const [list, isNew] = [this.element, chosen !== this.#chosen];
    [this.#items, this.#chosen] = [items, chosen];
    this.#rows.style.height = `${items.length * ROW}px`;
    const top = this.#place * ROW;
    if (goesToEnd) list.scrollTop = items.length * ROW;
    else if (isNew && top >= 0) list.scrollTop = Math.min(top, Math.max(list.scrollTop, top + ROW - list.clientHeight));
    this.#draw();
  }

  #draw() {
    const { id, scrollTop, clientHeight } = this.element;
    const first = Math.max(0, Math.floor(scrollTop / ROW) - 4);
    const shown = this.#items.slice(first, first + clientHeight / ROW + 9).map((it, index) => ({ ...it, place: first + index }));
    const make = (/** @type {Item} */ item) => html("div", "item", ...item.cells.map(() => html("span")));
    sync(this.#rows, shown, make, (row, { key, kind, cells, place, choose }) => {
      set(row, { id: `${id}-${key}`, role: "option", "aria-selected": key === this.#chosen, "data-kind": kind });
      set(row, { "aria-posinset": place + 1, "aria-setsize": this.#items.length, title: cells.join(" ").trim() });
      row.style.top = `${place * ROW}px`;
      // In a list that moves, the row may be gone before the button is let go.
      row.onpointerdown = choose;
      cells.forEach((text, index) => write(row.children[index], text));
    });
    const isShown = shown.some((it) => it.key === this.#chosen);
    set(this.element, { "aria-activedescendant": isShown ? `${id}-${this.#chosen}` : null });
  }
}
