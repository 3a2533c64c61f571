// The past of the chosen agent, and moments in it.

/** @import {Agent, Chart, Step, Taken} from "page/trace.js" */

/**
 * A step with its chart. `gap` counts the steps just before it that the page never saw.
 * @typedef {{number: number, gap: number, step: Step, chart: Chart}} Scene
 * @typedef {{scene: Scene, time: number}} Moment
 */

/** Of a game that is running. */
const STEPS_KEPT = 2000;

export class Story {
  /** @type {Scene[]} */
  scenes = [];

  /** @param {Agent} agent */
  constructor(agent) {
    this.agent = agent;
  }

  /** The last step is read again, since the game may have replaced it. */
  get unread() {
    return this.scenes.at(-1)?.number ?? 0;
  }

  /**
   * @param {Agent} agent
   * @param {Map<number, Chart>} charts
   */
  add(agent, charts) {
    this.agent = agent;
    agent.steps.forEach((step, index) => {
      const [number, chart] = [agent.first + index, charts.get(step.chart)];
      if (!chart) return;
      const last = this.scenes.at(-1);
      const gap = last?.number === number ? this.scenes.pop()?.gap : last && number - last.number - 1;
      this.scenes.push({ number, gap: gap ?? 0, step, chart });
    });
    if (this.scenes.length > agent.steps.length) this.scenes = this.scenes.slice(-Math.max(STEPS_KEPT, agent.steps.length));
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
    const scene = this.scenes.findLast((it) => it.step.at <= time) ?? this.scenes[0];
    return { scene, time: Math.max(time, scene.step.at) };
  }

  /**
   * The nearest step with events before or after a moment.
   * @param {Moment} moment
   * @param {number} direction
   */
  beside({ scene: { number, step }, time }, direction) {
    const eventful = this.scenes.filter((it) => it.step.events?.length);
    const isBefore = (/** @type {Scene} */ it) => it.number < number || (it.number === number && step.at < time);
    const scene = direction < 0 ? eventful.findLast(isBefore) : eventful.find((it) => it.number > number);
    return scene && momentOf(scene);
  }

  /**
   * What the last step to take any transition took, unless the chart has changed since.
   * @param {Scene} until
   * @returns {Taken[]}
   */
  lastTaken(until) {
    const hasTransition = (/** @type {Scene} */ it) => it.step.events?.some((event) => event.kind === "transition");
    const scene = this.scenes.findLast((it) => it.number <= until.number && hasTransition(it));
    // A chart that has gained a sub-machine keeps its positions.
    const isKept = scene && (scene.chart === until.chart || begins(until.chart, scene.chart));
    return isKept ? (scene.step.events ?? []).flatMap((it) => it.taken ?? []) : [];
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
