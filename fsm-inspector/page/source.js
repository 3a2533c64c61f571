// Where the agents come from: a saved trace, or a game that is asked again and again.

/** @import {Agent, Chart, Trace} from "page/trace.js" */
import { Story } from "page/story.js";
import { VERSION } from "page/trace.js";

/** In milliseconds. */
const [BEAT, RETRY, PATIENCE] = [100, 500, 3000];
const BEATS_BETWEEN_ROSTERS = 5;

/** @typedef {"recorded" | "connecting" | "live" | "lost"} Status */

export class Recording {
  /** @type {Status} */
  status = "recorded";
  /** @type {Story | undefined} */
  story;

  /** @param {Trace} trace */
  constructor({ title, charts, agents }) {
    this.title = title;
    this.charts = new Map(charts.map((it) => [it.id, it]));
    this.agents = agents;
  }

  /** @param {Agent} agent */
  choose(agent) {
    this.story = new Story(agent);
    this.story.add(agent, this.charts);
  }

  /**
   * What the page has of a game that is gone: the chosen agent's past since its last gap, and how the others stood.
   * @returns {Trace}
   */
  remains() {
    const [story, charts] = [this.story, new Map(this.charts)];
    const scenes = story?.scenes.slice(Math.max(0, story.scenes.findLastIndex((it) => it.gap))) ?? [];
    for (const { chart } of scenes) charts.set(chart.id, chart);
    const others = this.agents.filter((it) => it.id !== story?.agent.id && it.steps.every((step) => charts.has(step.chart)));
    const chosen = story && scenes.length ? [{ ...story.agent, first: scenes[0].number, steps: scenes.map((it) => it.step) }] : [];
    for (const agent of chosen) if (agent.explanation && !charts.has(agent.explanation.chart)) agent.explanation = null;
    return { version: VERSION, title: this.title, charts: [...charts.values()], agents: [...chosen, ...others] };
  }

  /** Ends when the chosen agent's past is all there. */
  async whenRead() {}

  close() {}
}

export class Game extends Recording {
  /**
   * @override
   * @type {Status}
   */
  status = "connecting";
  /** @type {string | undefined} */
  #run;
  #isClosed = false;
  /** The first step to ask for. */
  #from = 0;
  #wake = () => {};
  #onRead = () => {};

  /** @param {() => void} onChange */
  constructor(onChange) {
    super({ version: VERSION, title: "", charts: [], agents: [] });
    void this.#follow(onChange);
  }

  /**
   * @override
   * @param {Agent} agent
   */
  choose(agent) {
    // Its last step is shown until the rest has come.
    super.choose(agent);
    this.#from = 0;
    this.#wake();
  }

  /** @override */
  async whenRead() {
    if (this.#from === 0) await new Promise((resolve) => (this.#onRead = () => resolve(undefined)));
  }

  /** @override */
  close() {
    this.#isClosed = true;
  }

  /** @param {() => void} onChange */
  async #follow(onChange) {
    for (let beat = 0; !this.#isClosed; beat++) {
      try {
        if (beat % BEATS_BETWEEN_ROSTERS === 0 || this.status !== "live") await this.#readRoster();
        await this.#readStory();
        this.status = "live";
      } catch {
        this.status = "lost";
      }
      await new Promise((resolve) => {
        this.#wake = () => resolve(undefined);
        setTimeout(resolve, this.status === "live" ? BEAT : RETRY);
        if (!this.#isClosed) onChange();
      });
    }
  }

  async #readRoster() {
    const trace = await ask("agents");
    if (!trace) throw new Error("Another program has the port.");
    if (trace.run !== this.#run) {
      // The game has restarted, perhaps with another page.
      if (trace.version !== VERSION) location.reload();
      [this.#run, this.story, this.agents, this.charts] = [trace.run, undefined, [], new Map()];
    }
    const needed = await this.#readCharts(trace.agents);
    for (const { chart } of this.story?.scenes ?? []) needed.add(chart.id);
    for (const id of this.charts.keys()) if (!needed.has(id)) this.charts.delete(id);
    [this.title, this.agents] = [trace.title, trace.agents];
  }

  async #readStory() {
    const { story } = this;
    const trace = story && (await ask(`agents/${story.agent.id}/${this.#from}`));
    if (story && !trace) story.agent.gone = true;
    if (!trace || trace.run !== this.#run) return;
    await this.#readCharts(trace.agents);
    if (story !== this.story) return;
    if (this.#from === 0) story.scenes = [];
    story.add(trace.agents[0], this.charts);
    this.#from = story.unread;
    this.#onRead();
  }

  /** @param {Agent[]} agents */
  async #readCharts(agents) {
    const ids = new Set(agents.flatMap((agent) => agent.steps.map((it) => it.chart)));
    for (const id of ids) {
      const trace = this.charts.has(id) ? undefined : await ask(`charts/${id}`);
      if (trace && trace.run === this.#run) this.charts.set(id, trace.charts[0]);
    }
    return ids;
  }
}

/**
 * @param {string} path
 * @returns {Promise<Trace | undefined>} nothing if the game no longer has it
 */
async function ask(path) {
  const response = await fetch(path, { signal: AbortSignal.timeout(PATIENCE) });
  return response.status === 404 ? undefined : response.json();
}
