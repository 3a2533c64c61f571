// The past of one agent, and moments in it.

/** @import {Agent, Chart, Fault, Gap, Step, Taken} from "page/trace.js" */

/**
 * A step with its chart. The machine is known to have stood so at least `until` a time.
 * @typedef {{number: number, gap?: Gap | null, step: Step, chart: Chart, until: number}} Scene
 * @typedef {{scene: Scene, time: number, gap?: Gap}} Moment In a `gap` nothing is known, and its scene is empty.
 */

const ERRORS_KEPT = 200;

export class Story {
  /** @type {Scene[]} */
  scenes = [];
  /** @type {Fault[]} */
  errors = [];
  /** The first step to ask the game for. The last one is read again, since the game may have replaced it. */
  unread = 0;
  /** How many errors the agent had when its steps were last read. */
  faultsRead = 0;
  isShown = false;
  /** How many steps `trim` leaves. */
  room = 0;

  /** @param {Agent} agent */
  constructor(agent) {
    this.agent = agent;
  }

  /** What it is now, to stay so while the game runs on. */
  copy() {
    return Object.assign(new Story(this.agent), this, { agent: { ...this.agent } });
  }

  /**
   * Takes in what a trace has of the agent, in place of any steps that it has too.
   * @param {Agent} agent
   * @param {Map<number, Chart>} charts
   */
  add(agent, charts) {
    let number = agent.first - 1;
    const news = agent.steps.flatMap((step) => {
      const chart = charts.get(step.chart);
      number += 1 + (step.gap?.steps ?? 0);
      return chart ? { number, gap: step.gap, step, chart, until: step.at } : [];
    });
    const scenes = this.scenes.filter((it) => it.number < (news[0]?.number ?? Infinity));
    for (const scene of news) {
      const last = scenes.at(-1);
      const steps = last ? scene.number - last.number - 1 : 0;
      scenes.push({ ...scene, gap: last && steps > 0 ? { steps, since: scene.gap?.since ?? last.until } : undefined });
    }
    if (news.length) scenes[scenes.length - 1].until = agent.now;
    const errors = [...this.errors.filter((it) => it.order < (agent.errors[0]?.order ?? Infinity)), ...agent.errors];
    [this.agent, this.scenes, this.errors] = [agent, scenes, errors.slice(-ERRORS_KEPT)];
  }

  /**
   * Whether this word of the agent, such as a roster's, is later than its own.
   * @param {Agent} agent
   */
  isBehind({ now, first, steps, gone }) {
    return now > this.agent.now || first + steps.length - 1 > (this.scenes.at(-1)?.number ?? -1) || (gone && !this.agent.gone);
  }

  trim() {
    if (this.scenes.length <= this.room) return;
    this.scenes = this.scenes.slice(-this.room);
    if (this.scenes[0].gap) this.scenes[0] = { ...this.scenes[0], gap: undefined };
  }

  /** @returns {Agent} all of it, as a trace has it */
  whole() {
    const steps = this.scenes.map(({ step, gap }) => ({ ...step, gap }));
    return { ...this.agent, errors: this.errors, first: this.scenes[0]?.number ?? 0, steps };
  }

  /** @returns {Moment | undefined} */
  get now() {
    const scene = this.scenes.at(-1);
    return scene && { scene, time: this.agent.now };
  }

  /**
   * @param {number} time
   * @returns {Moment}
   */
  at(time) {
    const place = Math.max(0, this.scenes.findLastIndex((it) => it.step.at <= time));
    const [scene, gap] = [this.scenes[place], this.scenes[place + 1]?.gap];
    if (!gap || time <= gap.since) return { scene, time: Math.max(time, scene.step.at) };
    return { scene: { ...scene, gap: undefined, step: { at: gap.since, chart: scene.chart.id, active: [] } }, time, gap };
  }

  /**
   * The nearest step with events before or after a moment.
   * @param {Moment | undefined} moment with none, after all steps
   * @param {number} direction
   */
  beside(moment, direction) {
    const [eventful, number] = [this.scenes.filter((it) => it.step.events?.length), moment?.scene.number ?? Infinity];
    const isBefore = (/** @type {Scene} */ it) => it.number < number || (it.number === number && it.step.at < (moment?.time ?? 0));
    const scene = direction < 0 ? eventful.findLast(isBefore) : eventful.find((it) => it.number > number);
    return scene && momentOf(scene);
  }

  /**
   * The latest step up to a moment with such an event, unless the chart has changed since.
   * @param {Moment} moment
   * @param {(event: import("page/trace.js").Happening) => boolean} isWanted
   */
  #latest({ scene: until, gap }, isWanted) {
    const scene = gap ? undefined : this.scenes.findLast((it) => it.number <= until.number && (it.gap || it.step.events?.some(isWanted)));
    // A chart that has gained a sub-machine keeps its positions.
    return scene && (scene.chart === until.chart || begins(until.chart, scene.chart)) ? (scene.step.events ?? []) : [];
  }

  /**
   * What the last step to make a transition took, and the rules that have only acted in the last step to have any.
   * @param {Moment} moment
   * @returns {Taken[]}
   */
  lastTaken(moment) {
    const moved = this.#latest(moment, (it) => it.kind === "transition" && it.taken?.how !== "stay");
    return [...moved, ...this.#latest(moment, (it) => it.kind === "transition")].flatMap((it) => it.taken ?? []);
  }

  /**
   * The states that failed in the last step to have an error.
   * @param {Moment} moment
   */
  lastFailed(moment) {
    return this.errors.length ? this.#latest(moment, (it) => it.kind === "fault").flatMap((it) => it.failed ?? []) : [];
  }
}

/**
 * @param {Chart} whole
 * @param {Chart} start
 */
function begins(whole, start) {
  return (
    start.states.every((it, index) => it.name === whole.states[index]?.name) &&
    start.rules.every((it, index) => it.label === whole.rules[index]?.label && it.to === whole.rules[index].to)
  );
}

/**
 * @param {Scene} scene
 * @returns {Moment}
 */
export const momentOf = (scene) => ({ scene, time: scene.step.at });
