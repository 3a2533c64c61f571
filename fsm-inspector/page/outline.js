// What a chart is drawn as: boxes inside boxes, with a row for each transition.

/** @import {Chart, Plan, Target} from "page/trace.js" */
/** @import {Scene} from "page/story.js" */
import { destination, nameOf } from "page/words.js";

/**
 * A rule, or with no `rule` something that the game's code has been seen to do.
 * @typedef {Target & {from: number | null, rule: number | null, trigger: string, label: string}} Arrow
 * @typedef {{label: string, destination: string, arrows: Arrow[]}} Row
 * @typedef {{from: Box, row: Row, to: Box}} Link
 */

export class Box {
  /** @type {Box[]} */
  children = [];
  /** @type {Row[]} */
  rows = [];

  /**
   * @param {"card" | "folded" | "group" | "any"} kind `any` holds the rules of the group that it is in
   * @param {number | null} state
   * @param {Box} [parent]
   */
  constructor(kind, state, parent) {
    this.kind = kind;
    this.state = state;
    this.parent = parent;
    parent?.children.push(this);
  }

  isInitial = false;
  isParallel = false;

  /** @returns {Box[]} itself and all that it holds, parents first */
  get all() {
    return [this, ...this.children.flatMap((it) => it.all)];
  }
}

/**
 * @param {Target & {from: number | null}} a
 * @param {Target & {from: number | null}} b
 */
export const isSameWay = (a, b) => a.from === b.from && a.how === b.how && a.to === b.to;

/**
 * Adds to `arrows` what happened in these scenes and no rule declares.
 * @param {Arrow[]} arrows
 * @param {Scene[]} scenes
 */
export function discover(arrows, scenes) {
  for (const { step } of scenes) {
    for (const { taken } of step.events ?? []) {
      if (taken?.rule !== null || arrows.some((it) => it.rule === null && isSameWay(it, taken))) continue;
      arrows.push({ ...taken, trigger: "code", label: "in code" });
    }
    for (const plan of [...(step.timers ?? []), ...(step.paused_timers ?? []), ...(step.queued ?? [])]) {
      if (plan.to === null || arrows.some((it) => shows(it, plan))) continue;
      arrows.push({ from: plan.state, how: plan.how, to: plan.to, rule: null, trigger: "code", label: "in code" });
    }
  }
}

/** @param {Arrow} arrow */
const canBeTimed = ({ trigger }) => trigger === "after" || trigger === "code";

/** @param {Arrow} arrow */
export const canWait = (arrow) => canBeTimed(arrow) || arrow.how === "queue";

/**
 * Whether a timer or a queued state belongs on this arrow's row.
 * @param {Arrow} arrow
 * @param {Omit<Plan, "until">} plan
 */
export function shows(arrow, { state: from, how, to, rule }) {
  if (typeof rule === "number") return arrow.rule === rule;
  return canBeTimed(arrow) && (how === "undecided" ? arrow.from === from : isSameWay(arrow, { from, how, to }));
}

/**
 * @param {Chart} chart
 * @param {Arrow[]} arrows
 * @param {(state: number) => boolean} isFolded
 */
export function outline(chart, arrows, isFolded) {
  const root = new Box("group", null);
  root.isParallel = chart.parallel;
  const parents = new Set(chart.states.map((it) => it.parent));
  /** For each state, the box that shows it or hides it. @type {Box[]} */
  const boxes = [];
  const boxOf = (/** @type {number | null} */ state) => (state === null ? root : boxes[state]);
  chart.states.forEach(({ parent, initial, parallel }, state) => {
    const around = boxOf(parent);
    const kind = !parents.has(state) ? "card" : isFolded(state) ? "folded" : "group";
    const own = { isInitial: initial && !around.isParallel, isParallel: parallel };
    boxes.push(around.kind === "folded" ? around : Object.assign(new Box(kind, state, around), own));
  });

  /** @type {Link[]} */
  const links = [];
  for (const arrow of arrows) {
    const [owner, to] = [boxOf(arrow.from), arrow.to === null ? undefined : boxes[arrow.to]];
    const isHidden = owner.state !== arrow.from;
    if (isHidden && (!to || to === owner)) continue;
    const from = owner.kind === "group" ? anyIn(owner) : owner;
    const row = { label: isHidden ? "from inside" : arrow.label, destination: destination(chart, arrow), arrows: [arrow] };
    const twin = isHidden && from.rows.find((it) => it.label === row.label && it.destination === row.destination);
    if (twin) {
      twin.arrows.push(arrow);
    } else {
      from.rows.push(row);
      if (to && to !== from) links.push({ from, row, to });
    }
  }
  return { root, links, boxes };
}

/** @param {Box} group */
function anyIn(group) {
  return group.children.find((it) => it.kind === "any") ?? new Box("any", group.state, group);
}

/**
 * @param {Chart} chart
 * @param {Box} box
 */
export function captionOf(chart, { kind, state, isInitial, isParallel }) {
  if (state === null) return { name: "anywhere", tags: [] };
  if (kind === "any") return { name: `anywhere in ${nameOf(chart, state)}`, tags: [] };
  const { name, machine, history, cooldown, final } = chart.states[state];
  const tags = [
    isInitial && "start",
    final && "final",
    isParallel && "layers",
    machine && "sub-machine",
    history && `${history} history`,
    cooldown && `cooldown ${cooldown}`,
  ];
  return { name, tags: tags.filter((it) => typeof it === "string") };
}
