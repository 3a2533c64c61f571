// How times, states and targets are written.

/** @import {Chart, Rule, Step, Target} from "page/trace.js" */
/** @import {Moment} from "page/story.js" */

export const SECOND = 1e9;

/**
 * @param {number} time
 * @param {number} [digits] of a second
 */
export function duration(time, digits = 1) {
  const seconds = Number((Math.max(0, time) / SECOND).toFixed(digits));
  if (seconds < 60) return `${seconds.toFixed(digits)}s`;
  if (seconds < 3600) return `${Math.floor(seconds / 60)}m ${(seconds % 60).toFixed(digits)}s`;
  // What the game means by "never" is centuries.
  return seconds > 1e9 ? "∞" : `${Math.floor(seconds / 3600)}h ${Math.floor((seconds % 3600) / 60)}m`;
}

/** @param {number} time */
export const clock = (time) => duration(time, 3);

/**
 * @param {number} count
 * @param {string} noun
 */
export const counted = (count, noun) => `${count.toLocaleString("en")} ${noun}${count === 1 ? "" : "s"}`;

/**
 * @param {Chart} chart
 * @param {number | null} state
 */
export const nameOf = (chart, state) => (state === null ? "anywhere" : chart.states[state].name);

/**
 * From the outermost state down to this one.
 * @param {Chart} chart
 * @param {number | null} state
 */
export function lineage(chart, state) {
  const states = [];
  for (; state !== null; state = chart.states[state].parent) states.unshift(state);
  return states;
}

/**
 * Sorts as the chart is written: a parent before its children.
 * @param {number[]} a
 * @param {number[]} b
 */
export function compareLineages(a, b) {
  const fork = a.findIndex((it, depth) => it !== b[depth]);
  return fork < 0 ? a.length - b.length : a[fork] - (b[fork] ?? -1);
}

/**
 * What a state is known by across reloads.
 * @param {Chart} chart
 * @param {number} state
 */
export const pathOf = (chart, state) => JSON.stringify(lineage(chart, state).map((it) => nameOf(chart, it)));

/**
 * @param {Chart} chart
 * @param {Target} target
 */
export function destination(chart, { how, to }) {
  if (to === null) return how === "undecided" ? "→ ?" : how;
  return `${how === "go" ? "→" : how} ${nameOf(chart, to)}`;
}

/**
 * @param {Chart} chart
 * @param {number | null} from
 * @param {Target} target
 */
export const way = (chart, from, target) => `${nameOf(chart, from)}${target.how === "go" ? "" : ":"} ${destination(chart, target)}`;

/**
 * A file and a line, without the folders.
 * @param {string} source
 */
export const shortSource = (source) => source.replace(/^.*[/\\]/s, "");

/**
 * With those of its sub-machines.
 * @param {Step} step
 */
export const activeIn = (step) => [...step.active.map(([state]) => state), ...(step.inner ?? [])];

/**
 * The innermost active states.
 * @param {Chart} chart
 * @param {Step} step
 */
export function leaves(chart, step) {
  const active = activeIn(step);
  const above = new Set(active.flatMap((state) => lineage(chart, chart.states[state].parent)));
  return active.filter((state) => !above.has(state)).sort((a, b) => compareLineages(lineage(chart, a), lineage(chart, b)));
}

/**
 * @param {Chart} chart
 * @param {Step} step
 */
export const standing = (chart, step) => leaves(chart, step).map((it) => nameOf(chart, it)).join(", ") || "not running";

/**
 * What the chart alone says would keep a rule from leading anywhere.
 * @param {Moment} moment
 * @param {Rule} rule
 */
export function obstacle({ scene: { chart, step }, time }, { trigger, how, to }) {
  const left = (step.cooling?.find(([state]) => state === to)?.[1] ?? time) - time;
  // A `queue` rule is taken all the same, and its state waits.
  if (trigger === "on" && how !== "queue" && left > 0) return `${nameOf(chart, to)} is cooling for ${duration(left)}`;
  return how === "pop" && !step.paused?.length ? "nothing is paused for a pop" : undefined;
}

/** A sign for each verdict and each kind of event, so that none is told by colour alone. @type {Record<string, string>} */
export const SIGNS = {
  fires: "✓",
  false: "✕",
  held: "!",
  untried: "–",
  waits: "…",
  transition: "→",
  message: "»",
  unhandled: "?",
  fault: "!",
  note: "✎",
  other: "·",
  missed: "⋯",
};
