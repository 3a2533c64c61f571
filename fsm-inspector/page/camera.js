// Pans and zooms the picture, by pointer and by keyboard.

import { byId, onKeys } from "page/dom.js";

/** @typedef {{x: number, y: number, width: number, height: number}} Frame */

/** At this scale the picture's smallest text, of 12 pixels, has 11. */
export const LEGIBLE = 0.92;
const [SMALLEST, LARGEST_FIT, LARGEST] = [0.03, 1.1, 3];
const [MARGIN, STRIDE, ZOOM, TREMBLE] = [14, 60, 1.25, 3];

export class Camera {
  #view = byId("view");
  #x = 0;
  #y = 0;
  #scale = 1;

  /** @param {() => void} onSteer is told when the reader moves it */
  constructor(onSteer) {
    const view = this.#view;
    const steer = (/** @type {() => void} */ command) => () => {
      onSteer();
      command();
    };
    const [closer, further] = [steer(() => this.#zoom(ZOOM)), steer(() => this.#zoom(1 / ZOOM))];
    const stride = (/** @type {number} */ right, /** @type {number} */ down) => steer(() => this.pan(right * STRIDE, down * STRIDE));
    [byId("zoom-in").onclick, byId("zoom-out").onclick] = [closer, further];
    onKeys({ "+": closer, "=": closer, "-": further });
    onKeys({ ArrowLeft: stride(1, 0), ArrowRight: stride(-1, 0), ArrowUp: stride(0, 1), ArrowDown: stride(0, -1) }, view);
    view.onwheel = (event) => {
      event.preventDefault();
      const { left, top } = view.getBoundingClientRect();
      steer(() => this.#zoom(Math.exp(-event.deltaY / 500), event.clientX - left, event.clientY - top))();
    };
    view.onpointerdown = (down) => {
      if (/** @type {Element} */ (down.target).closest("button")) return;
      let last = down;
      view.setPointerCapture(down.pointerId);
      view.onpointermove = (move) => {
        const [right, lower] = [move.clientX - last.clientX, move.clientY - last.clientY];
        // A click is no reason to stop following.
        if (last === down && Math.hypot(right, lower) < TREMBLE) return;
        steer(() => this.pan(right, lower))();
        last = move;
      };
    };
    view.onlostpointercapture = () => (view.onpointermove = null);
    view.addEventListener("focusin", ({ target }) => {
      const [it, { left, top, right, bottom, width, height }] = [/** @type {Element} */ (target).getBoundingClientRect(), view.getBoundingClientRect()];
      const isSeen = it.left >= left && it.right <= right && it.top >= top && it.bottom <= bottom;
      if (!isSeen) steer(() => this.pan(left + width / 3 - it.left, top + height / 3 - it.top))();
    });
  }

  /** The size of the view, less its margins. */
  get room() {
    return { width: Math.max(1, this.#view.clientWidth - 2 * MARGIN), height: Math.max(1, this.#view.clientHeight - 2 * MARGIN) };
  }

  /**
   * The scale at which all of a frame is in view.
   * @param {Frame} frame
   */
  fitting({ width, height }) {
    return Math.max(SMALLEST, Math.min(this.room.width / width, this.room.height / height, LARGEST_FIT));
  }

  /**
   * @param {Frame} frame
   * @param {number} scale
   */
  centre({ x, y, width, height }, scale = this.fitting({ x, y, width, height })) {
    [this.#x, this.#y, this.#scale] = [this.#view.clientWidth / 2, this.#view.clientHeight / 2, scale];
    this.pan(-(x + width / 2) * scale, -(y + height / 2) * scale);
  }

  /**
   * Shows a part of the picture legibly. It stays still if that is in view, and otherwise wastes no room beyond the edges.
   * @param {Frame} part
   * @param {Frame} whole
   */
  keepInView(part, whole) {
    const { room } = this;
    const axes = /** @type {const} */ ([["x", "width", this.#x], ["y", "height", this.#y]]);
    const isSeen = this.#scale === LEGIBLE && axes.every(([axis, side, shift]) => {
      const start = shift - MARGIN + part[axis] * LEGIBLE;
      return start >= -1 && start + part[side] * LEGIBLE <= room[side] + 1;
    });
    if (isSeen) return;
    const [x, y] = axes.map(([axis, side]) => {
      const half = Math.min(room[side] / LEGIBLE, whole[side]) / 2;
      return Math.max(half, Math.min(whole[side] - half, part[axis] + part[side] / 2));
    });
    this.centre({ x, y, width: 0, height: 0 }, LEGIBLE);
  }

  /** @param {number} factor */
  #zoom(factor, x = this.#view.clientWidth / 2, y = this.#view.clientHeight / 2) {
    const change = Math.min(LARGEST, Math.max(SMALLEST, this.#scale * factor)) / this.#scale;
    this.#scale *= change;
    this.pan((x - this.#x) * (1 - change), (y - this.#y) * (1 - change));
  }

  /**
   * @param {number} right
   * @param {number} down
   */
  pan(right, down) {
    this.#x += right;
    this.#y += down;
    byId("picture").style.transform = `translate(${Math.round(this.#x)}px, ${Math.round(this.#y)}px) scale(${this.#scale})`;
  }
}
