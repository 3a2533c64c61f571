// The agents: a list to search, and how many are in each state.

/** @import {Agent, Chart} from "page/trace.js" */
/** @import {Recording} from "page/source.js" */
import { byId, html, input, set, sync, write } from "page/dom.js";
import { List } from "page/list.js";
import { activeIn, counted, duration, nameOf, standing } from "page/words.js";

/** @typedef {{agent: Agent, machine: string, states: string[], standing: string}} Entry */

export class Roster {
  #list = new List("agents");
  /** @type {Agent[]} */
  #agents = [];
  /** @type {Entry[]} */
  #entries = [];
  /** States keep their places once they have been seen. @type {Map<string, Map<string, number>>} */
  #census = new Map();
  /** @type {{machine: string, state: string} | undefined} */
  #only;

  /**
   * @param {(agent: Agent) => void} choose
   * @param {() => void} redraw
   */
  constructor(choose, redraw) {
    this.choose = choose;
    this.redraw = redraw;
    input("search").oninput = redraw;
    input("search").onkeydown = (event) => {
      const [first] = this.#matches();
      if (!first || (event.key !== "Enter" && event.key !== "ArrowDown")) return;
      event.preventDefault();
      choose(first.agent);
      this.#list.element.focus();
    };
  }

  forget() {
    [this.#census, this.#only, this.#agents] = [new Map(), undefined, []];
  }

  /** @param {Recording} source */
  show({ agents, charts, story }) {
    if (agents !== this.#agents) this.#count(agents, charts);
    const items = this.#matches().map(({ agent, standing }) => ({
      key: String(agent.id),
      kind: agent.faults ? "fault" : agent.gone ? "gone" : undefined,
      cells: [agent.name, agent.faults ? `! ${agent.faults}` : "", standing],
      choose: () => this.choose(agent),
    }));
    const all = counted(agents.length, "agent");
    write(byId("agent-count"), (items.length < agents.length ? `${items.length} of ${all}` : all) + (this.#only ? ` in ${this.#only.state}` : ""));
    this.#list.show(items, story && String(story.agent.id));
    const machines = [...this.#census].map(([key, counts]) => ({ key, counts }));
    sync(byId("census"), machines, (it) => html("div", "machine", html("h3", "", it.key), html("div", "chips")), (element, it) =>
      this.#chips(element.children[1], it.key, it.counts),
    );
  }

  /**
   * @param {Agent[]} agents
   * @param {Map<number, Chart>} charts
   */
  #count(agents, charts) {
    this.#agents = agents;
    for (const counts of this.#census.values()) for (const state of counts.keys()) counts.set(state, 0);
    this.#entries = agents.map((agent) => {
      const step = agent.steps.at(-1);
      const chart = step && charts.get(step.chart);
      if (!chart || agent.gone) return { agent, machine: chart?.title ?? "", states: [], standing: agent.gone ? "gone" : "not started" };
      const states = [...new Set(activeIn(step).map((it) => nameOf(chart, it)))];
      const counts = this.#census.get(chart.title) ?? new Map();
      for (const state of states) counts.set(state, (counts.get(state) ?? 0) + 1);
      this.#census.set(chart.title, counts);
      const spent = step.active.length ? ` · ${duration(agent.now - Math.max(...step.active.map(([, entered]) => entered)), 0)}` : "";
      return { agent, machine: chart.title, states, standing: standing(chart, step) + spent };
    });
  }

  #matches() {
    const [words, only] = [input("search").value.toLowerCase().split(/\s+/), this.#only];
    return this.#entries.filter(({ agent, machine, states, standing }) => {
      const text = [agent.name, machine, standing, ...states, agent.faults ? "errors" : ""].join(" ").toLowerCase();
      return words.every((it) => text.includes(it)) && (!only || (machine === only.machine && states.includes(only.state)));
    });
  }

  /**
   * @param {Element} parent
   * @param {string} machine
   * @param {Map<string, number>} counts
   */
  #chips(parent, machine, counts) {
    const chips = [...counts].map(([key, count]) => ({ key, count }));
    sync(parent, chips, (it) => html("button", "chip", html("span", "", it.key), " ", html("b")), (chip, { key: state, count }) => {
      const isOn = this.#only?.machine === machine && this.#only.state === state;
      set(chip, { "aria-pressed": isOn, "data-count": count });
      write(chip.children[1], String(count));
      chip.onclick = () => {
        this.#only = isOn ? undefined : { machine, state };
        this.redraw();
      };
    });
  }
}
