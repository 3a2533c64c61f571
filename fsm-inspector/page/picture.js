// Two ways to put an outline on the page: a map with arrows, and a digest of what is active for when no map is legible.

/** @import {Box, Link} from "page/outline.js" */
/** @import {Boxes} from "page/boxes.js" */
/** @import {Frame} from "page/camera.js" */
/** @import {Size} from "page/layout.js" */
import { byId, html, svg } from "page/dom.js";
import { layOut, lookup } from "page/layout.js";

/**
 * `parts` has the frame of each card, and of each group's caption.
 * @typedef {{whole: Frame, parts: Map<Box, Frame>, elements: Map<Box, HTMLElement>}} Picture
 */

/**
 * @param {{root: Box, links: Link[]}} outline
 * @param {Boxes} boxes
 * @param {Size} room
 * @returns {Picture}
 */
export function drawMap({ root, links }, boxes, room) {
  const elements = new Map(root.all.slice(1).map((it) => [it, boxes.make(it)]));
  const map = html("div", "map");
  for (const element of elements.values()) map.append(element);
  byId("picture").replaceChildren(map);

  // The browser wraps the text, so it is asked for the sizes. It rounds them, perhaps down.
  const sizes = new Map([...elements].map(([box, it]) => [box, { width: it.offsetWidth + 1, height: it.offsetHeight }]));
  const middles = new Map([...boxes.rows].map(([row, { element }]) => [row, element.offsetTop + Math.round(element.offsetHeight / 2)]));
  const sizeOf = lookup(sizes.set(root, { width: 0, height: 0 }));
  const { frameOf, paths } = layOut(root, links, { sizeOf, middleOf: lookup(middles) }, room);
  for (const [box, element] of elements) {
    const { x, y, width, height } = frameOf(box);
    element.style.cssText = `left: ${x}px; top: ${y}px; width: ${width}px; height: ${height}px`;
  }

  const lines = map.appendChild(svg("svg", { class: "arrows", "aria-hidden": true }));
  links.forEach(({ row }, index) => {
    const line = lines.appendChild(svg("g", { class: row.arrows[0].rule === null ? "arrow seen" : "arrow" }));
    line.append(svg("path", { d: paths[index].line }), svg("path", { class: "tip", d: paths[index].tip }));
    const drawn = Object.assign(lookup(boxes.rows)(row), { line });
    drawn.element.onpointerenter = () => lines.appendChild(line).classList.add("traced");
    drawn.element.onpointerleave = () => line.classList.remove("traced");
  });
  const parts = new Map([...elements.keys()].map((it) => [it, it.kind === "group" ? { ...frameOf(it), ...sizeOf(it) } : frameOf(it)]));
  return { whole: frameOf(root), parts, elements };
}

/**
 * The wanted states with their rules, packed into the room. The others are only named.
 * @param {Box} root
 * @param {Boxes} boxes
 * @param {Size} room
 * @param {{wanted: Set<number>, namesOthers: boolean}} choice
 * @returns {Picture}
 */
export function drawDigest(root, boxes, room, { wanted, namesOthers }) {
  /** @type {Map<Box, HTMLElement>} */
  const elements = new Map();
  /** @type {(group: Box) => HTMLElement} */
  const inside = ({ children, isParallel }) => {
    const states = children.filter((it) => it.kind !== "any");
    const chips = namesOthers && !isParallel && states.length > 1 ? states.map((it) => boxes.chip(it, it.state ?? 0)) : [];
    const shown = [...states.filter((it) => wanted.has(it.state ?? -1)), ...children.filter((it) => it.kind === "any")];
    const row = html("div", "chips");
    for (const chip of chips) row.append(chip);
    return html("div", "inside", row, ...shown.map(draw));
  };
  const draw = (/** @type {Box} */ box) => {
    const element = boxes.make(box);
    if (box.kind === "group") element.append(inside(box));
    elements.set(box, element);
    return element;
  };
  const digest = html("div", "digest", inside(root));
  digest.style.width = `${Math.floor(room.width)}px`;
  byId("picture").replaceChildren(digest);

  const parts = new Map([...elements].map(([box, element]) => {
    const frame = { x: 0, y: 0, width: element.offsetWidth, height: box.kind === "group" ? 0 : element.offsetHeight };
    for (let it = element; it !== digest; it = /** @type {HTMLElement} */ (it.offsetParent)) [frame.x, frame.y] = [frame.x + it.offsetLeft, frame.y + it.offsetTop];
    return [box, frame];
  }));
  // It hangs from the top of the view, so that it does not jump as its cards change.
  return { whole: { x: 0, y: 0, width: digest.offsetWidth, height: Math.max(Math.floor(room.height), digest.offsetHeight) }, parts, elements };
}
