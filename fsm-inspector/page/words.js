// How times, states and targets are written.

/** @import {Chart, Clause, Rule, Step, Target} from "page/trace.js" */
/** @import {Moment} from "page/story.js" */

export const SECOND = 1e9;

/**
 * @param {number} time
 * @param {number} [digits] of a second. With fewer than three, a long time has only its two largest units.
 */
export function duration(time, digits = 1) {
  const seconds = Number((Math.max(0, time) / SECOND).toFixed(digits));
  if (seconds < 60) return `${seconds.toFixed(digits)}s`;
  // What the game means by "never" is centuries.
  if (seconds > 1e9) return "∞";
  const [hours, minutes, rest] = [Math.floor(seconds / 3600), Math.floor((seconds % 3600) / 60), seconds % 60];
  if (digits === 3) return `${hours ? `${hours}h ` : ""}${minutes}m ${rest.toFixed(digits)}s`;
  return hours ? `${hours}h ${minutes}m` : `${minutes}m ${Math.floor(rest)}s`;
}

/** A moment, which has its milliseconds however late it is. @param {number} time */
export const clock = (time) => duration(time, 3);

/**
 * Rounds off the noise of floating point, as in `16.760002`.
 * @param {string} text
 * @param {string} [condition] A value is not rounded to one of its numbers, since 30 would then seem to be less than 30.
 */
export function tidy(text, condition = "") {
  const limits = (condition.match(/\d+(\.\d+)?/g) ?? []).map(Number);
  return text.replace(/"(?:[^"\\]|\\.)*"|\b\d+\.\d{3,}\b/g, (found) => {
    const rounded = Number(Number(found) < 1000 ? Number(found).toPrecision(5) : Number(found).toFixed(2));
    return Number.isNaN(rounded) || limits.includes(rounded) ? found : String(rounded);
  });
}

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
 * For under its parent: a part's `volley/aim` is just `aim`.
 * @param {Chart} chart
 * @param {number} state
 */
export function shortNameOf(chart, state) {
  const { name, parent } = chart.states[state];
  const host = name.slice(0, Math.max(0, name.lastIndexOf("/")));
  return lineage(chart, parent).some((it) => nameOf(chart, it) === host) ? name.slice(host.length + 1) : name;
}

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

/** @param {Step} step */
export const activeIn = (step) => step.active.map(([state]) => state);

/**
 * The active states, with the boxes of their sub-machines.
 * @param {Chart} chart
 * @param {Step} step
 */
export const openIn = (chart, step) => new Set(activeIn(step).flatMap((it) => lineage(chart, it)));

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

/**
 * How long the condition of a `for` has held, if this clause is one.
 * @param {Clause} clause
 */
export function heldFor({ text, values: [value] }) {
  return /^for \d/.test(text) && value?.[0] === "held" ? `held ${duration(Number(value[1]) * SECOND)}` : undefined;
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
  action: "▸",
  setting: "✎",
  paused: "‖",
  value: "=",
};

/**
 * Those that have each word of a search: first a name that is the search, then names that begin with it, names that
 * have it, names that have its words, and last those that need `more` to match.
 * @template {{name: string, more: string}} T
 * @param {T[]} items
 * @param {string} search
 */
export function ranked(items, search) {
  const words = search.toLowerCase().split(/\s+/).filter(Boolean);
  if (!words.length) return items;
  const [whole, hasAll] = [words.join(" "), (/** @type {string} */ text) => words.every((it) => text.includes(it))];
  const ranks = items.map((item) => {
    const name = item.name.toLowerCase();
    const tests = [name.replace(/ #\d+$/, "") === whole || name === whole, name.startsWith(whole), name.includes(whole), hasAll(name)];
    return { item, rank: [...tests, hasAll(`${name} ${item.more.toLowerCase()}`)].indexOf(true) };
  });
  return ranks.filter((it) => it.rank >= 0).sort((a, b) => a.rank - b.rank).map((it) => it.item);
}
