// How many agents are in each state: a tree of the states that have been seen active, which narrows the roster.

/** @import {Chart} from "page/trace.js" */
import { List } from "page/list.js";
import { compareLineages, lineage, pathOf, shortNameOf } from "page/words.js";

/** @typedef {{key: string, name: string, machine: string, order: number[]}} Line a state, or with no `order` a machine */

/** @type {WeakMap<Chart, Line[]>} */
const linesByChart = new WeakMap();

/**
 * A line for each state, and last one for the machine. A key holds the whole path, so states of one name stay apart.
 * @param {Chart} chart
 */
function linesOf(chart) {
  const machine = chart.title;
  const lines = linesByChart.get(chart) ?? [
    ...chart.states.map((_, it) => ({ key: `${pathOf(chart, it)} ${machine}`, name: shortNameOf(chart, it), machine, order: lineage(chart, it) })),
    { key: `[] ${machine}`, name: machine, machine, order: [] },
  ];
  linesByChart.set(chart, lines);
  return lines;
}

/**
 * The keys of the lines that count an agent.
 * @param {Chart} chart
 * @param {Iterable<number>} states
 */
export const keysOf = (chart, states) => [...states, chart.states.length].map((it) => linesOf(chart)[it].key);

export class Census {
  #list = new List("census");
  /** @type {Line[]} */
  #lines = [];
  /** A state keeps its line while nobody is in it, so that the others stay where they are. @type {Map<string, number>} */
  #counts = new Map();
  #total = 0;
  /** The roster lists only the agents that this line counts. @type {Line | undefined} */
  only;

  /** @param {() => void} redraw */
  constructor(redraw) {
    this.redraw = redraw;
  }

  forget() {
    [this.#counts, this.only] = [new Map(), undefined];
  }

  /** @param {{chart?: Chart, keys: string[]}[]} agents */
  count(agents) {
    const charts = [...new Set(agents.flatMap((it) => it.chart ?? []))].sort((a, b) => a.id - b.id);
    const existing = new Map(charts.flatMap(linesOf).map((it) => [it.key, it]));
    const counts = new Map([...this.#counts.keys()].filter((it) => existing.has(it)).map((it) => [it, 0]));
    for (const { keys } of agents) for (const key of keys) counts.set(key, (counts.get(key) ?? 0) + 1);
    this.#lines = [...existing.values()].filter((it) => counts.has(it.key));
    this.#lines.sort((a, b) => a.machine.localeCompare(b.machine) || compareLineages(a.order, b.order));
    [this.#counts, this.#total] = [counts, agents.length];
    if (this.only && !counts.has(this.only.key)) this.only = undefined;
  }

  show() {
    const choose = (/** @type {Line | undefined} */ line) => () => {
      this.only = line;
      this.redraw();
    };
    const items = this.#lines.map((line) => {
      const count = this.#counts.get(line.key) ?? 0;
      const kind = !line.order.length ? "machine" : count ? undefined : "empty";
      return { key: line.key, kind, depth: line.order.length, cells: [line.name, String(count)], choose: choose(line) };
    });
    this.#list.show([{ key: "all", cells: ["All agents", String(this.#total)], choose: choose(undefined) }, ...items], this.only?.key ?? "all");
  }
}
