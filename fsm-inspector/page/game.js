// Asks the game again and again, and keeps the answers in a recording for each of its runs.

/** @import {Agent, Trace} from "page/trace.js" */
/** @import {Story} from "page/story.js" */
import { NOTHING, Recording } from "page/recording.js";
import { VERSION } from "page/trace.js";

/** In milliseconds. */
const [BEAT, RETRY, PATIENCE, PATIENCE_FOR_ALL] = [100, 500, 3000, 60_000];
const BEATS_BETWEEN_ROSTERS = 5;
/** The steps of an agent that has been shown, and of one that is read only for its errors. */
const [STEPS_KEPT, STEPS_KEPT_UNSHOWN] = [2000, 250];
const CHARTS_KEPT = 100;
const LABEL = "The game";

export class Game {
  run = new Recording(NOTHING, LABEL, "connecting");
  /** The game that answers has a trace format that this page lacks. */
  isForeign = false;
  /** @type {string | undefined} */
  #id;
  #wake = () => {};
  /** By topic. The first is on its way. @type {Map<unknown, object>} */
  #wishes = new Map();
  /** Reads wait for each other, so that none brings older news than the last. @type {Promise<unknown>} */
  #reading = Promise.resolve();

  /**
   * @param {() => void} onChange
   * @param {(ended: Recording) => void} onRestart
   */
  constructor(onChange, onRestart) {
    this.onRestart = onRestart;
    void this.#follow(onChange);
  }

  /** Asks without waiting for the next beat. */
  hurry() {
    this.#wake();
  }

  /** @param {() => void} onChange */
  async #follow(onChange) {
    for (let beat = 0; ; beat++) {
      try {
        if (beat % BEATS_BETWEEN_ROSTERS === 0 || this.run.status !== "live") await this.#readRoster();
        for (const story of [this.run.story, ...this.#withUnreadErrors()]) if (story) await this.read(story);
        this.run.status = "live";
      } catch {
        this.run.status = "lost";
      }
      await new Promise((resolve) => {
        this.#wake = () => resolve(undefined);
        setTimeout(resolve, this.run.status === "live" ? BEAT : RETRY);
        onChange();
      });
    }
  }

  /** A few at a time, and first those that have waited longest. */
  #withUnreadErrors() {
    const { run } = this;
    const readOf = (/** @type {Agent} */ it) => run.stories.get(it.id)?.faultsRead ?? 0;
    const unread = run.agents.filter((it) => it.faults > readOf(it)).sort((a, b) => readOf(a) - readOf(b));
    return unread.slice(0, 3).map((it) => run.storyOf(it));
  }

  async #readRoster() {
    const trace = await ask("agents");
    this.isForeign = Boolean(trace?.run) && trace?.version !== VERSION;
    if (!trace || trace.version !== VERSION) throw new Error("Another program has the port.");
    if (trace.run !== this.#id && this.#id) {
      const ended = Object.assign(this.run, { status: "ended" });
      this.run = new Recording(NOTHING, LABEL, "connecting");
      this.onRestart(ended);
    }
    this.#id = trace.run;
    const { charts, stories } = this.run;
    const needed = await this.#readCharts(trace);
    if (charts.size > CHARTS_KEPT) {
      for (const story of stories.values()) for (const { chart } of story.scenes) needed.add(chart.id);
      for (const id of charts.keys()) if (!needed.has(id)) charts.delete(id);
    }
    this.run.list(trace);
    this.#takeControls(trace);
  }

  /** @param {Trace} trace */
  #takeControls({ controls, run }) {
    if (controls && run === this.#id && controls.inputs >= (this.run.controls?.inputs ?? 0)) this.run.controls = controls;
  }

  get isSending() {
    return this.#wishes.size > 0;
  }

  /**
   * Sends a sandbox its input, in order.
   * @param {object} wish
   * @param {unknown} topic It takes the place of a wish of that topic which is still waiting.
   * @returns {Promise<string | undefined>} why one was refused
   */
  async send(wish, topic = wish) {
    const [wasSending, wishes] = [this.isSending, this.#wishes.set(topic, wish)];
    let refusal;
    while (!wasSending && wishes.size) {
      const [[topic, wish]] = wishes;
      try {
        const response = await fetch("input", { method: "POST", body: JSON.stringify(wish), signal: AbortSignal.timeout(PATIENCE) });
        if (response.ok) this.#takeControls(await response.json());
        else refusal = await response.text();
      } catch {
        refusal = "The sandbox does not answer.";
      }
      if (wishes.get(topic) === wish) wishes.delete(topic);
      this.hurry();
    }
    return refusal;
  }

  /**
   * Brings a story of the present run up to date.
   * @param {Story} story
   */
  read(story) {
    const { run } = this;
    const read = this.#reading.then(async () => {
      const trace = await ask(`agents/${story.agent.id}/${story.unread}`);
      if (run !== this.run) return;
      // The game has forgotten it, or has restarted. The next roster says which.
      if (!trace || trace.run !== this.#id) return void (story.faultsRead = story.agent.faults);
      await this.#readCharts(trace);
      this.#takeControls(trace);
      const [agent] = trace.agents;
      story.add(agent, run.charts);
      // The game may keep more than the page would.
      story.room = Math.max(story.room, agent.steps.length, story.isShown ? STEPS_KEPT : STEPS_KEPT_UNSHOWN);
      story.trim();
      [story.unread, story.faultsRead] = [story.scenes.at(-1)?.number ?? 0, agent.faults];
    });
    this.#reading = read.catch(() => {});
    return read;
  }

  /** All that the game has of its present run, if it answers. */
  async readAll() {
    const id = this.#id;
    const trace = await ask("trace", PATIENCE_FOR_ALL).catch(() => undefined);
    return trace?.run === id ? trace : undefined;
  }

  /** @param {Trace} trace */
  async #readCharts({ agents, run }) {
    const [{ charts }, ids] = [this.run, new Set(agents.flatMap((agent) => agent.steps.map((it) => it.chart)))];
    for (const id of ids) {
      const trace = charts.has(id) ? undefined : await ask(`charts/${id}`);
      if (trace && trace.run === run) charts.set(id, trace.charts[0]);
    }
    return ids;
  }
}

/**
 * @param {string} path
 * @returns {Promise<Trace | undefined>} nothing if the game no longer has it
 */
async function ask(path, patience = PATIENCE) {
  const response = await fetch(path, { signal: AbortSignal.timeout(patience) });
  return response.status === 404 ? undefined : response.json();
}
