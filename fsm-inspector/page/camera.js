// Pans and zooms the picture, by pointer and by keyboard.

import { byId } from "page/dom.js";

/** @typedef {{x: number, y: number, width: number, height: number}} Frame */

const [SMALLEST, READABLE, LARGEST_FIT, LARGEST] = [0.03, 0.5, 1.15, 3];
const [MARGIN, STRIDE, ZOOM] = [20, 60, 1.25];

export class Camera {
  #view = byId("view");
  #x = 0;
  #y = 0;
  #scale = 1;
  /** Until the reader moves it, it keeps the picture in view. */
  #isMoved = false;
  /** @type {Frame} */
  #whole = { x: 0, y: 0, width: 1, height: 1 };

  /** @param {() => Frame | undefined} active finds the active state */
  constructor(active) {
    this.active = active;
    const view = this.#view;
    const commands = {
      "zoom-in": () => this.#zoom(ZOOM),
      "zoom-out": () => this.#zoom(1 / ZOOM),
      fit: () => this.#centre(this.#whole, this.#fitting()),
      find: () => this.#centre(active() ?? this.#whole, Math.max(this.#scale, 0.85)),
    };
    for (const [id, command] of Object.entries(commands)) byId(id).onclick = () => this.#steer(command);
    /** @type {Record<string, () => void>} */
    const keys = {
      "+": commands["zoom-in"],
      "=": commands["zoom-in"],
      "-": commands["zoom-out"],
      0: commands.fit,
      a: commands.find,
      ArrowLeft: () => this.#pan(STRIDE, 0),
      ArrowRight: () => this.#pan(-STRIDE, 0),
      ArrowUp: () => this.#pan(0, STRIDE),
      ArrowDown: () => this.#pan(0, -STRIDE),
    };
    document.addEventListener("keydown", (event) => {
      // Lists and fields need some of these keys for themselves.
      const isOurs = event.key.startsWith("Arrow") ? view.contains(document.activeElement) : !document.activeElement?.matches("#search, select");
      if (!isOurs || !keys[event.key] || event.ctrlKey || event.metaKey || event.altKey) return;
      event.preventDefault();
      this.#steer(keys[event.key]);
    });
    view.onwheel = (event) => {
      event.preventDefault();
      const { left, top } = view.getBoundingClientRect();
      this.#steer(() => this.#zoom(Math.exp(-event.deltaY / 500), event.clientX - left, event.clientY - top));
    };
    view.onpointerdown = (down) => {
      if (/** @type {Element} */ (down.target).closest("button")) return;
      let last = down;
      view.setPointerCapture(down.pointerId);
      view.onpointermove = (move) => {
        this.#steer(() => this.#pan(move.clientX - last.clientX, move.clientY - last.clientY));
        last = move;
      };
    };
    view.onlostpointercapture = () => (view.onpointermove = null);
    view.addEventListener("focusin", ({ target }) => this.#reveal(/** @type {Element} */ (target)));
    new ResizeObserver(() => this.frame(this.#whole, false)).observe(view);
  }

  /**
   * @param {Frame} whole
   * @param {boolean} isAnother picture, and not the same one redrawn
   */
  frame(whole, isAnother) {
    this.#whole = whole;
    this.#isMoved &&= !isAnother;
    if (this.#isMoved) return;
    const active = this.#fitting() < READABLE && this.active();
    this.#centre(active || whole, active ? 0.7 : this.#fitting());
  }

  /** @param {Element} element */
  #reveal(element) {
    const [it, view] = [element.getBoundingClientRect(), this.#view.getBoundingClientRect()];
    if (it.left >= view.left && it.right <= view.right && it.top >= view.top && it.bottom <= view.bottom) return;
    this.#steer(() => this.#pan(view.left + view.width / 3 - it.left, view.top + view.height / 3 - it.top));
  }

  /** @param {() => void} command */
  #steer(command) {
    this.#isMoved = true;
    command();
  }

  #fitting() {
    const [{ clientWidth, clientHeight }, { width, height }] = [this.#view, this.#whole];
    return Math.max(SMALLEST, Math.min((clientWidth - 2 * MARGIN) / width, (clientHeight - 2 * MARGIN) / height, LARGEST_FIT));
  }

  /**
   * @param {Frame} frame
   * @param {number} scale
   */
  #centre({ x, y, width, height }, scale) {
    [this.#x, this.#y, this.#scale] = [this.#view.clientWidth / 2, this.#view.clientHeight / 2, scale];
    this.#pan(-(x + width / 2) * scale, -(y + height / 2) * scale);
  }

  /** @param {number} factor */
  #zoom(factor, x = this.#view.clientWidth / 2, y = this.#view.clientHeight / 2) {
    const change = Math.min(LARGEST, Math.max(SMALLEST, this.#scale * factor)) / this.#scale;
    this.#scale *= change;
    this.#pan((x - this.#x) * (1 - change), (y - this.#y) * (1 - change));
  }

  /**
   * @param {number} right
   * @param {number} down
   */
  #pan(right, down) {
    this.#x += right;
    this.#y += down;
    byId("picture").style.transform = `translate(${Math.round(this.#x)}px, ${Math.round(this.#y)}px) scale(${this.#scale})`;
  }
}
