// A list to choose from, of any length: only the rows in view exist.

import { byId, html, set, sync, write } from "page/dom.js";

/** As in the style sheet. */
const ROW = 26;

/** @typedef {{key: string, kind?: string, depth?: number, cells: string[], choose: () => void}} Item */

export class List {
  /** @type {Item[]} */
  #items = [];
  /** @type {string | undefined} */
  #chosen;
  /** The place of the item after the chosen one, if that has left the list. @type {number | undefined} */
  #vacancy;
  /** @type {"start" | "end" | undefined} */
  #side;
  /** As the reader has last left it. */
  isAtEnd = true;
  #rows = html("div", "rows");

  /** @param {string} id */
  constructor(id) {
    this.element = byId(id);
    this.element.append(this.#rows);
    this.element.onscroll = () => {
      const { scrollTop, clientHeight } = this.element;
      if (clientHeight) this.isAtEnd = scrollTop + clientHeight > this.#items.length * ROW - ROW;
      this.#draw();
    };
    new ResizeObserver(() => {
      if (this.#side === "end" && this.isAtEnd) this.element.scrollTop = this.#items.length * ROW;
      this.#draw();
    }).observe(this.element);
    this.element.onkeydown = (event) => {
      const [count, page] = [this.#items.length, Math.floor(this.element.clientHeight / ROW)];
      const move = { ArrowDown: 1, ArrowUp: -1, PageDown: page, PageUp: -page, End: count, Home: -count }[event.key];
      if (!move) return;
      event.preventDefault();
      // A chosen item that has left the list is between those that were its neighbours.
      const outside = this.#vacancy === undefined ? (move < 0 ? count : -1) : this.#vacancy - Number(move > 0);
      const from = this.#place < 0 ? outside : this.#place;
      this.#items[Math.max(0, Math.min(count - 1, from + move))]?.choose();
    };
  }

  get #place() {
    return this.#items.findIndex((it) => it.key === this.#chosen);
  }

  /**
   * @param {Item[]} items
   * @param {string | undefined} chosen its key
   * @param {"start" | "end"} [side] to scroll to. Otherwise the rows in view stay where they are.
   */
  show(items, chosen, side) {
    const [list, old, isNew] = [this.element, this.#items, chosen !== this.#chosen];
    const [wasAt, first, offset] = [this.#place < 0 ? this.#vacancy : this.#place, Math.floor(list.scrollTop / ROW), list.scrollTop % ROW];
    const places = new Map(items.map((it, place) => [it.key, place]));
    /** Where the first of the old items from `start` on is now. @param {number} start */
    const survivor = (start) => places.get(old.find((it, place) => place >= start && places.has(it.key))?.key ?? "");
    [this.#items, this.#chosen, this.#side] = [items, chosen, side];
    this.isAtEnd ||= side === "end";
    this.#vacancy = isNew || side || wasAt === undefined || this.#place >= 0 ? undefined : (survivor(wasAt) ?? items.length);
    this.#rows.style.height = `${items.length * ROW}px`;

    const [top, moved] = [this.#place * ROW, list.scrollTop ? survivor(first) : undefined];
    if (side) list.scrollTop = side === "end" ? items.length * ROW : 0;
    else if (moved !== undefined && moved !== first) list.scrollTop = moved * ROW + offset;
    if (!side && isNew && top >= 0) list.scrollTop = Math.min(top, Math.max(list.scrollTop, top + ROW - list.clientHeight));
    this.#draw();
  }

  #draw() {
    const { id, scrollTop, clientHeight } = this.element;
    const first = Math.max(0, Math.floor(scrollTop / ROW) - 4);
    const shown = this.#items.slice(first, first + clientHeight / ROW + 9).map((it, index) => ({ ...it, place: first + index }));
    const make = (/** @type {Item} */ item) => html("div", "item", ...item.cells.map(() => html("span")));
    sync(this.#rows, shown, make, (row, { key, kind, depth, cells, place, choose }) => {
      set(row, { id: `${id}-${place}`, role: "option", "aria-selected": key === this.#chosen, "data-kind": kind });
      set(row, { "aria-posinset": place + 1, "aria-setsize": this.#items.length, title: cells.filter(Boolean).join(" ") });
      row.style.setProperty("--depth", String(depth ?? 0));
      row.style.top = `${place * ROW}px`;
      // In a list that moves, the row may be gone before the button is let go.
      row.onpointerdown = choose;
      cells.forEach((text, index) => write(row.children[index], text));
    });
    const isShown = shown.some((it) => it.key === this.#chosen);
    set(this.element, { "aria-activedescendant": isShown ? `${id}-${this.#place}` : null });
  }
}
