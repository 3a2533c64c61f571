// Arranges the inside of one box: things in columns, each as near as it can be to those that it is tied to.

/**
 * A point on the side of a slot. That of a group is where a lane inside it meets its border.
 * @typedef {{slot: Slot, offset: {y: number}}} Pin
 */

const [CARD_GAP, LANE_GAP] = [22, 11];
const SWEEPS = 6;

/** The room for a box, or for a lane, which takes arrows past the boxes of a column. */
export class Slot {
  x = 0;
  y = 0;
  width = 0;
  height = 0;
  /** @type {{own: Pin, other: Pin}[]} */
  ties = [];
  /** The sides of its column. */
  left = 0;
  right = 0;
  /** A layer is as wide as its column. */
  isLayer = false;

  /**
   * @param {Slot | undefined} group which its `x` and `y` are counted from
   * @param {number} column
   */
  constructor(group, column) {
    this.group = group;
    this.column = column;
  }
}

/** @param {Pin} pin */
export const heightOf = ({ slot, offset }) => slot.y + offset.y;

/**
 * Gives each item a column, from 0: one further than the first item that leads to it. A long chain winds back
 * and forth, and a full column spills into the next, so that the whole stays near the shape of a screen.
 * @template T
 * @param {T[]} items the search starts from them in this order
 * @param {(item: T) => T[]} targetsOf
 * @param {number} fewest columns to wind in; many items get more
 * @returns {Map<T, number>} in the order found
 */
export function assignColumns(items, targetsOf, fewest) {
  const side = Math.max(fewest, Math.floor(Math.sqrt(items.length)));
  const room = Math.max(1.5 * side, items.length / side + 1);
  const counts = Array.from({ length: side }, () => 0);
  /** @type {Map<T, number>} */
  const depths = new Map();
  const wound = (/** @type {number} */ depth) => Math.min(depth % (2 * side), 2 * side - 1 - (depth % (2 * side)));
  const place = (/** @type {T} */ item, /** @type {number} */ depth) => {
    while (counts[wound(depth)] >= room) depth++;
    counts[wound(depth)]++;
    depths.set(item, depth);
    return item;
  };
  for (const start of items) {
    const queue = depths.has(start) ? [] : [place(start, 0)];
    for (const item of queue) {
      for (const next of targetsOf(item)) if (!depths.has(next)) queue.push(place(next, (depths.get(item) ?? 0) + 1));
    }
  }
  return new Map([...depths].map(([item, depth]) => [item, wound(depth)]));
}

/**
 * Sets each `y`, counted from the middle.
 * @param {Slot[][]} columns
 * @param {Slot[]} [fixed] a column that keeps its order
 */
export function stack(columns, fixed) {
  for (const column of columns) pack(column, () => 0);
  for (let sweep = 0; sweep < SWEEPS; sweep++) {
    const direction = sweep % 2 ? -1 : 1;
    for (const column of direction > 0 ? columns : columns.toReversed()) {
      // At first a column follows the one just placed, which untangles; then both, which straightens.
      const wishes = new Map(column.map((it) => [it, wish(it, sweep < SWEEPS - 3 ? direction : 0)]));
      const middleOf = (/** @type {Slot} */ it) => wishes.get(it) ?? 0;
      if (column !== fixed) column.sort((a, b) => middleOf(a) - middleOf(b));
      pack(column, middleOf);
    }
  }
  columns.forEach(straighten);
}

/**
 * Makes each lane level with what comes before it, where there is room.
 * @param {Slot[]} column
 */
function straighten(column) {
  for (const index of [...column.keys(), ...[...column.keys()].reverse()]) {
    const [above, lane, below] = [column[index - 1], column[index], column[index + 1]];
    const tie = lane.ties.find((it) => it.other.slot.column < lane.column);
    if (lane.height || !tie) continue;
    const [top, bottom] = [above ? above.y + above.height + LANE_GAP : -Infinity, below ? below.y - LANE_GAP : Infinity];
    lane.y = Math.max(top, Math.min(bottom, heightOf(tie.other)));
  }
}

/**
 * Where a slot's middle would make its arrows level. A box is also drawn to the middle, or a chain would be a stair.
 * @param {Slot} slot
 * @param {number} direction
 */
function wish(slot, direction) {
  const ties = slot.ties.filter(({ other }) => (slot.column - other.slot.column) * direction >= 0);
  const sum = ties.reduce((sum, { own, other }) => sum + heightOf(other) - own.offset.y + slot.height / 2, 0);
  return ties.length ? sum / (ties.length + (slot.height ? 1 : 0)) : slot.y + slot.height / 2;
}

/**
 * Keeps the order. Slots that would overlap join in a run, which lies at the mean of their wishes.
 * @param {Slot[]} column
 * @param {(slot: Slot) => number} middleOf
 */
function pack(column, middleOf) {
  /** @type {{slots: Slot[], shift: number}[]} */
  const runs = [];
  column.forEach((slot, index) => {
    const above = column[index - 1];
    slot.y = above ? above.y + above.height + (above.height && slot.height ? CARD_GAP : LANE_GAP) : 0;
    let run = { slots: [slot], shift: middleOf(slot) - slot.height / 2 - slot.y };
    for (let last; (last = runs.at(-1)) && last.shift > run.shift; runs.pop()) {
      const slots = [...last.slots, ...run.slots];
      run = { slots, shift: (last.shift * last.slots.length + run.shift * run.slots.length) / slots.length };
    }
    runs.push(run);
  });
  for (const { slots, shift } of runs) for (const slot of slots) slot.y += Math.round(shift);
}
