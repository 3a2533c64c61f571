// All that the page has of one run of a game, live or from a file, and the reader's place in it.

/** @import {Agent, Trace} from "page/trace.js" */
/** @import {Moment} from "page/story.js" */
import { Story } from "page/story.js";
import { VERSION } from "page/trace.js";

/** @typedef {"recorded" | "connecting" | "live" | "lost" | "ended"} Status */

/** @type {Trace} */
export const NOTHING = { version: VERSION, title: "", charts: [], agents: [], reports: [] };

export class Recording {
  /** By agent: those that have been shown, and those with errors. @type {Map<number, Story>} */
  stories = new Map();
  /** The chosen agent's. @type {Story | undefined} */
  story;
  /** With none, the page follows the game. Its story is a copy, so nothing in it moves. @type {{story: Story, moment: Moment} | undefined} */
  past;
  /** The chosen agent is shown only because the wanted one is not there yet. */
  isStandIn = true;
  /** The keys of the notices that the reader has closed. @type {Set<string>} */
  dismissed = new Set();
  /** Errors up to this `order` are closed too. */
  errorsDismissed = 0;
  /** If it is of a sandbox. @type {import("page/controls.js").Settings | undefined} */
  controls;
  /** The names that several agents have. @type {Set<string>} */
  #shared = new Set();
  /** @type {Agent[]} */
  agents = [];

  /**
   * @param {Trace} trace
   * @param {string} label
   * @param {Status} status
   */
  constructor(trace, label, status) {
    this.label = label;
    this.status = status;
    this.title = trace.title;
    this.reports = trace.reports;
    this.charts = new Map(trace.charts.map((it) => [it.id, it]));
    this.list(trace);
  }

  /**
   * Takes in a new roster. An agent that the game has forgotten stays, if the page has its past.
   * @param {Trace} trace
   */
  list({ title, agents, reports }) {
    const listed = new Set(agents.map((it) => it.id));
    const forgotten = [...this.stories.values()].filter((it) => !listed.has(it.agent.id));
    for (const { agent } of forgotten) agent.gone = true;
    [this.title, this.reports, this.agents] = [title, reports, [...agents, ...forgotten.map((it) => it.agent)]];
    const seen = new Set();
    this.#shared = new Set(this.agents.map((it) => it.name).filter((name) => seen.has(name) || !seen.add(name)));
  }

  /**
   * What tells an agent from others of its name, if there are any.
   * @param {Agent} agent
   */
  tagOf({ name, id }) {
    return this.#shared.has(name) ? `#${id}` : "";
  }

  /** @param {Agent} agent */
  nameOf(agent) {
    return `${agent.name} ${this.tagOf(agent)}`.trim();
  }

  /**
   * Its story, with what the roster knows beyond that.
   * @param {Agent} agent
   */
  storyOf(agent) {
    const known = this.stories.get(agent.id);
    const story = known ?? new Story(agent);
    if (!known || story.isBehind(agent)) story.add(agent, this.charts);
    this.stories.set(agent.id, story);
    return story;
  }

  /** @param {Agent} agent */
  choose(agent) {
    if (agent.id === this.story?.agent.id) return;
    [this.story, this.past] = [this.storyOf(agent), undefined];
    this.story.isShown = true;
  }

  /**
   * The errors that the page knows of, the newest first.
   * @param {number} most
   */
  errors(most) {
    const all = this.agents.filter((it) => it.faults).flatMap((agent) => {
      const known = this.stories.get(agent.id)?.errors.slice(-most) ?? [];
      const later = agent.errors.filter((it) => it.order > (known.at(-1)?.order ?? -1));
      return [...known, ...later].map((error) => ({ agent, error }));
    });
    return all.sort((a, b) => b.error.order - a.error.order).slice(0, most);
  }

  /** The newest, unless the reader has closed it. */
  get freshError() {
    return this.errors(1).find((it) => it.error.order > this.errorsDismissed);
  }

  /**
   * All that the page has.
   * @param {Trace} [latest] all that the game has, if it still answers
   * @returns {Trace}
   */
  toTrace(latest) {
    const charts = new Map([...this.charts, ...(latest?.charts ?? []).map((it) => /** @type {const} */ ([it.id, it]))]);
    const words = new Map([...this.agents, ...(latest?.agents ?? [])].map((it) => [it.id, it]));
    const stories = [...words.values()].map((agent) => {
      const known = this.stories.get(agent.id);
      for (const { chart } of known?.scenes ?? []) charts.set(chart.id, chart);
      // The moment that is being read may be older than all that its story still has.
      const story = (known && known === this.story && this.past?.story.copy()) || new Story(agent);
      if (known) story.add(known.whole(), charts);
      if (!known || story.isBehind(agent) || (latest && agent !== known.agent)) story.add(agent, charts);
      return story;
    });
    const used = new Map(stories.flatMap((it) => it.scenes).map(({ chart }) => [chart.id, chart]));
    const agents = stories.map((it) => it.whole()).map((it) => (used.has(it.explanation?.chart ?? NaN) ? it : { ...it, explanation: null }));
    return { version: VERSION, title: this.title, charts: [...used.values()], agents, reports: latest?.reports ?? this.reports };
  }
}
