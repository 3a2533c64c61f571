// Places the boxes of an outline, and leads its arrows between them and never across one.

/** @import {Box, Link, Row} from "page/outline.js" */
/** @import {Pin} from "page/columns.js" */
import { Slot, assignColumns, heightOf, stack } from "page/columns.js";

/** As in the style sheet. */
const HEAD = 32;
const [PADDING, TURN, GUTTER, WIDEST_GUTTER] = [14, 40, 44, 150];
/** The columns of the outermost states, and of those further in. */
const SHAPES = [4, 3, 2].flatMap((outer) => [4, 2, 1].map((inner) => [outer, inner]));
const MOST_BOXES_TO_RESHAPE = 60;

/**
 * A point that an arrow passes, level and heading right (1) or left (-1).
 * @typedef {{pin: Pin, x: (slot: Slot) => number, heading: number}} Waypoint
 */

/**
 * @typedef {{width: number, height: number}} Size
 * @typedef {{sizeOf: (box: Box) => Size, middleOf: (row: Row) => number}} Measures of a group, only its caption
 */

/** The inside of a group. Columns -1 and `count` are its borders. */
class Floor {
  /** @type {Map<string, Slot>} */
  lanes = new Map();
  /** @type {Slot[]} */
  slots = [];
  /** Whether an arrow turns round after the last column. */
  hasTurn = false;

  /**
   * @param {Slot} slot
   * @param {number} count
   */
  constructor(slot, count) {
    this.slot = slot;
    this.count = count;
  }

  /**
   * Arrows with one `bundle` share their lanes.
   * @param {number} column
   * @param {string} bundle
   * @returns {Pin}
   */
  lane(column, bundle) {
    const key = `${column} ${bundle}`;
    const slot = this.lanes.get(key) ?? new Slot(this.slot, column);
    if (!this.lanes.has(key)) this.slots.push(slot);
    this.lanes.set(key, slot);
    return { slot, offset: { y: 0 } };
  }

  /**
   * @param {number} side
   * @param {string} bundle
   */
  border(side, bundle) {
    return this.lane(side < 0 ? -1 : this.count, bundle);
  }

  /**
   * @param {Pin} start
   * @param {Pin} end
   * @param {string} bundle
   * @returns {Waypoint[]}
   */
  cross(start, end, bundle) {
    const heading = Math.sign(end.slot.column - start.slot.column);
    if (!heading) {
      this.hasTurn ||= start.slot.column === this.count - 1;
      return [columnSide(start, 1, 1), columnSide(end, 1, -1)];
    }
    const pins = [start];
    for (let it = start.slot.column + heading; it !== end.slot.column; it += heading) pins.push(this.lane(it, bundle));
    return [...pins.slice(1), end].flatMap((next, index) => {
      const pin = pins[index];
      if (pin.slot.ties.every((it) => it.other.slot !== next.slot || it.own.offset !== pin.offset)) {
        pin.slot.ties.push({ own: pin, other: next });
        next.slot.ties.push({ own: next, other: pin });
      }
      return [columnSide(pin, heading, heading), columnSide(next, -heading, heading)];
    });
  }

  /**
   * Sizes the group, once its boxes have their sizes.
   * @param {Box} group
   * @param {number} leastWidth
   */
  arrange({ isParallel, parent }, leastWidth) {
    const columns = Array.from({ length: this.count + 2 }, (_, index) => this.slots.filter((it) => it.column === index - 1));
    stack(columns, isParallel ? columns[1] : undefined);
    const top = this.slots.reduce((top, it) => Math.min(top, it.y), Infinity) - (parent ? HEAD + 4 : 0);
    for (const slot of this.slots) slot.y -= top;
    let x = 0;
    columns.forEach((column, index) => {
      const width = column.reduce((width, it) => Math.max(width, it.width), 0);
      const ties = column.flatMap((it) => it.ties).filter(({ own, other }) => other.slot.column < own.slot.column);
      const climb = ties.reduce((climb, it) => Math.max(climb, Math.abs(heightOf(it.own) - heightOf(it.other))), 0);
      const isBorder = index === 1 || index === this.count + 1;
      const idle = index > this.count && this.hasTurn ? TURN : PADDING;
      if (index > 0) x += isBorder && !ties.length ? idle : Math.round(Math.min((isBorder ? TURN : GUTTER) + climb / 6, WIDEST_GUTTER));
      if (index > this.count) x = Math.max(x, leastWidth);
      for (const slot of column) {
        if (slot.isLayer) slot.width = width;
        [slot.left, slot.right, slot.x] = [x, x + width, x + Math.round((width - slot.width) / 2)];
      }
      x += width;
    });
    this.slot.width = x;
    this.slot.height = this.slots.reduce((bottom, it) => Math.max(bottom, it.y + it.height), 0) + PADDING;
  }
}

/** @type {(group: Box) => boolean} */
const isOuter = ({ parent }) => !parent || (parent.isParallel && isOuter(parent));

/** @type {(pin: Pin, side: number, heading: number) => Waypoint} */
const columnSide = (pin, side, heading) => ({ pin, heading, x: (it) => (side < 0 ? it.left : it.right) });
/** @type {(pin: Pin, side: number, heading: number) => Waypoint} */
const boxSide = (pin, side, heading) => ({ pin, heading, x: (it) => (side < 0 ? it.x : it.x + it.width) });

/**
 * The boxes that an arrow leaves, innermost first, and those that it enters, outermost first.
 * @param {Link} link
 */
function course({ from, to }) {
  /** @type {(box: Box | undefined) => Box[]} */
  const chain = (box) => (box ? [...chain(box.parent), box] : []);
  const [up, down] = [chain(from), chain(to)];
  const shared = up.findIndex((it, index) => it !== down[index]);
  return { around: up[shared - 1], left: up.slice(shared).reverse(), entered: down.slice(shared) };
}

/**
 * @template K, V
 * @param {Map<K, V>} map
 * @returns {(key: K) => V}
 */
export const lookup = (map) => (key) => /** @type {V} */ (map.get(key));

/**
 * @param {Box} root
 * @param {Link[]} links
 * @param {Measures} measures
 * @param {Size} view
 */
export function layOut(root, links, measures, view) {
  const tried = SHAPES.slice(0, root.all.length > MOST_BOXES_TO_RESHAPE ? 1 : undefined).map((it) => inShape(root, links, measures, it));
  const scaleOf = (/** @type {typeof tried[0]} */ { frameOf }) => Math.min(1, view.width / frameOf(root).width, view.height / frameOf(root).height);
  // A chart reads best from left to right, so a narrower one must be clearly larger.
  return tried.reduce((best, it) => (scaleOf(it) > 1.08 * scaleOf(best) ? it : best));
}

/**
 * @param {Box} root
 * @param {Link[]} links
 * @param {Measures} measures
 * @param {number[]} shape
 */
function inShape(root, links, { sizeOf, middleOf }, [outer, inner]) {
  const [boxes, courses] = [root.all, links.map(course)];
  const targets = new Map(boxes.map((it) => [it, /** @type {Box[]} */ ([])]));
  for (const { left, entered } of courses) targets.get(left[left.length - 1])?.push(...entered.slice(0, 1));
  const [slots, floors] = [new Map([[root, new Slot(undefined, 0)]]), /** @type {Map<Box, Floor>} */ (new Map())];
  const [slotOf, floorOf] = [lookup(slots), lookup(floors)];
  for (const group of boxes.filter((it) => it.children.length)) {
    const urgency = (/** @type {Box} */ it) => (it.isInitial ? 2 : Number(it.kind === "any"));
    const children = group.children.toSorted((a, b) => urgency(b) - urgency(a));
    const columns = group.isParallel ? new Map(children.map((it) => [it, 0])) : assignColumns(children, lookup(targets), isOuter(group) ? outer : inner);
    const floor = new Floor(slotOf(group), [...columns.values()].reduce((a, b) => Math.max(a, b)) + 1);
    for (const [box, column] of columns) slots.set(box, Object.assign(new Slot(floor.slot, column), { isLayer: group.isParallel && box.kind === "group" }));
    floor.slots = [...columns.keys()].map(slotOf);
    floors.set(group, floor);
  }

  const routes = links.map(({ from, row, to }, index) => {
    const { around, left, entered } = courses[index];
    const towards = entered.length ? slotOf(entered[0]).column - slotOf(left[left.length - 1]).column : 1;
    const [leaving, arriving] = [towards < 0 ? -1 : 1, towards > 0 ? 1 : -1];
    /** Leads out through `groups`, from a pin in the first. @type {(pin: Pin, groups: Box[], side: number, bundle: string) => [Pin, Waypoint[]]} */
    const leadOut = (pin, groups, side, bundle) => {
      const way = [boxSide(pin, side, side)];
      for (const group of groups) {
        const border = floorOf(group).border(side, bundle);
        way.push(...floorOf(group).cross(pin, border, bundle));
        pin = { slot: slotOf(group), offset: border.slot };
      }
      return [pin, way];
    };
    const port = { slot: slotOf(from), offset: { y: middleOf(row) } };
    const [start, out] = leadOut(port, [...left.slice(1), ...(entered.length ? [] : [to])], leaving, `${to.state} ${leaving}`);
    if (!entered.length) return out;
    // The way in is found as a way out, and walked backwards.
    const head = { slot: slotOf(to), offset: { y: HEAD / 2 } };
    const [end, back] = leadOut(head, entered.slice(0, -1).reverse(), -arriving, `${to.state} ${arriving}`);
    const across = floorOf(around).cross(start, end, `${to.state} ${leaving}`);
    return [...out, ...across, ...back.reverse().map((it) => ({ ...it, heading: -it.heading }))];
  });

  for (const box of boxes.toReversed()) {
    if (floors.has(box)) floorOf(box).arrange(box, sizeOf(box).width);
    else Object.assign(slotOf(box), sizeOf(box));
  }
  const frames = new Map(boxes.map((it) => [it, { ...slotOf(it), ...cornerOf(slotOf(it)) }]));
  return { frameOf: lookup(frames), paths: routes.map(path) };
}

/**
 * @param {Slot | undefined} slot
 * @returns {{x: number, y: number}} in the whole picture
 */
function cornerOf(slot) {
  if (!slot) return { x: 0, y: 0 };
  const { x, y } = cornerOf(slot.group);
  return { x: x + slot.x, y: y + slot.y };
}

/** @param {Waypoint[]} way */
function path(way) {
  const points = way.map(({ pin, x, heading }) => {
    const corner = cornerOf(pin.slot.group);
    return { x: corner.x + x(pin.slot), y: corner.y + heightOf(pin), heading };
  });
  const pieces = points.map(({ x, y, heading }, index) => {
    const last = points[index - 1];
    if (!last) return `M${x} ${y}`;
    if (last.y === y) return last.x === x ? "" : `H${x}`;
    const reach = last.heading === heading ? Math.abs(x - last.x) * 0.55 : Math.min(TURN + 4, 26 + Math.abs(y - last.y) / 12);
    return `C${last.x + last.heading * reach} ${last.y} ${x - heading * reach} ${y} ${x} ${y}`;
  });
  const { x, y, heading } = points[points.length - 1];
  return { line: pieces.join(""), tip: `M${x} ${y}l${-8 * heading} -4v8z` };
}
