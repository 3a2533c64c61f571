// The agents, as a list to search.

/** @import {Agent, Chart} from "page/trace.js" */
/** @import {Recording} from "page/recording.js" */
import { Census, keysOf } from "page/census.js";
import { byId, input, write } from "page/dom.js";
import { List } from "page/list.js";
import { counted, duration, nameOf, openIn, ranked, standing } from "page/words.js";

/**
 * `more` is what the search matches beside the name, and has no times.
 * @typedef {{agent: Agent, name: string, more: string, chart?: Chart, keys: string[], cells: string[]}} Entry
 */

/**
 * @param {Agent} agent
 * @param {Recording} recording
 * @returns {Entry}
 */
function entryOf(agent, recording) {
  const step = agent.steps.at(-1);
  const chart = step && recording.charts.get(step.chart);
  const [name, errors] = [recording.nameOf(agent), agent.faults ? "errors" : ""];
  const cells = [agent.name, recording.tagOf(agent), agent.faults ? `! ${agent.faults}` : ""];
  if (!chart || agent.gone) {
    const where = agent.gone ? "gone" : "not started";
    return { agent, name, more: [chart?.title, where, errors].join(" "), keys: [], cells: [...cells, where, ""] };
  }
  const [open, where] = [openIn(chart, step), standing(chart, step)];
  const spent = step.active.length ? duration(agent.now - Math.max(...step.active.map(([, entered]) => entered ?? step.at)), 0) : "";
  const more = [chart.title, where, errors, ...[...open].map((it) => nameOf(chart, it))].join(" ");
  return { agent, name, more, chart, keys: keysOf(chart, open), cells: [...cells, where, spent] };
}

export class Roster {
  #list = new List("agents");
  /** @type {Agent[]} */
  #agents = [];
  /** @type {Entry[]} */
  #entries = [];
  #census;
  /** What the list was last narrowed by. */
  #query = "";

  /**
   * @param {(agent: Agent) => void} choose
   * @param {() => void} redraw
   */
  constructor(choose, redraw) {
    this.choose = choose;
    this.#census = new Census(redraw);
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
    this.#census.forget();
    [this.#agents, input("search").value] = [[], ""];
  }

  /** @param {Recording} recording */
  show(recording) {
    const { agents, story } = recording;
    if (agents !== this.#agents) {
      [this.#agents, this.#entries] = [agents, agents.map((it) => entryOf(it, recording))];
      this.#census.count(this.#entries);
    }
    const items = this.#matches().map(({ agent, cells }) => ({
      key: String(agent.id),
      kind: agent.gone ? "gone" : undefined,
      cells,
      choose: () => this.choose(agent),
    }));
    const [all, { only }] = [counted(agents.length, "agent"), this.#census];
    write(byId("agent-count"), (items.length < agents.length ? `${items.length} of ${all}` : all) + (only ? ` in ${only.name}` : ""));
    const query = input("search").value + (only?.key ?? "");
    this.#list.show(items, story && String(story.agent.id), query === this.#query ? undefined : "start");
    this.#query = query;
    this.#census.show();
  }

  #matches() {
    const { only } = this.#census;
    return ranked(this.#entries.filter((it) => !only || it.keys.includes(only.key)), input("search").value);
  }
}
