// The timeline as bars of time in each state.

/** @import {Chart} from "page/trace.js" */
/** @import {Moment, Story} from "page/story.js" */
import { byId, html, input, set, svg, sync, write } from "page/dom.js";
import { SECOND, activeIn, clock, compareLineages, duration, lineage, pathOf, shortNameOf } from "page/words.js";

/** The width of a lane in its own units. */
const WIDTH = 1000;

/** @typedef {{key: string, name: string, order: number[], active: number[][], paused: number[][]}} Lane */

/**
 * The stretches of each state between two times, in the order of the chart.
 * @param {Story} story
 * @param {number} start
 * @param {number} end
 */
function lanesOf({ scenes, agent }, start, end) {
  /** @type {Map<string, Lane>} */
  const lanes = new Map();
  /** @type {Map<Chart, Lane[]>} */
  const known = new Map();
  const laneOf = (/** @type {Chart} */ chart, /** @type {number} */ state) => {
    const ofChart = known.get(chart) ?? [];
    known.set(chart, ofChart);
    if (ofChart[state]) return ofChart[state];
    const key = pathOf(chart, state);
    const lane = lanes.get(key) ?? { key, name: shortNameOf(chart, state), order: [], active: [], paused: [] };
    lanes.set(key, Object.assign(lane, { order: lineage(chart, state) }));
    return (ofChart[state] = lane);
  };
  scenes.forEach(({ step, chart }, index) => {
    const next = scenes[index + 1];
    const [from, to] = [Math.max(start, step.at), Math.min(end, next?.gap?.since ?? next?.step.at ?? agent.now)];
    const extend = (/** @type {number[][]} */ stretches, isEntered = false) => {
      const last = stretches.at(-1);
      if (last?.[1] === from && !isEntered) last[1] = to;
      else stretches.push([from, to]);
    };
    // A state keeps its lane after its bars have left the window, so that the others stay where they are.
    const [active, paused] = [activeIn(step), (step.paused ?? []).map(([state]) => state)].map((states) => [...new Set(states)].map((it) => laneOf(chart, it)));
    if (from > to) return;
    active.forEach((lane, place) => extend(lane.active, step.active[place]?.[1] === from));
    for (const lane of paused) extend(lane.paused);
  });
  return [...lanes.values()].sort((a, b) => compareLineages(a.order, b.order));
}

export class Bars {
  #start = 0;
  #end = 0;
  /** @type {Story | undefined} */
  #story;

  /**
   * @param {(time: number) => void} travel
   * @param {() => void} redraw
   */
  constructor(travel, redraw) {
    const [lanes, scrub] = [byId("lanes"), input("scrub")];
    const go = (/** @type {number} */ share) => travel(this.#start + Math.max(0, Math.min(1, share)) * (this.#end - this.#start));
    const point = (/** @type {PointerEvent} */ event) => {
      const { left, width } = byId("track").getBoundingClientRect();
      go((event.clientX - left) / width);
    };
    scrub.oninput = () => go(scrub.valueAsNumber / Number(scrub.max));
    lanes.onpointerdown = (event) => {
      lanes.setPointerCapture(event.pointerId);
      lanes.onpointermove = point;
      point(event);
    };
    lanes.onlostpointercapture = () => (lanes.onpointermove = null);
    input("span").onchange = redraw;
  }

  clear() {
    sync(byId("lanes"), [], () => html("div"));
    for (const id of ["start", "end"]) write(byId(id), "");
  }

  /**
   * @param {Story} story
   * @param {Moment} moment
   * @param {boolean} isNow
   */
  show(story, { time }, isNow) {
    const [span, { now }] = [Number(input("span").value) * SECOND, story.agent];
    // In the past the window stands still, so that what the reader points at stays there.
    if (isNow || story !== this.#story) this.#end = now;
    this.#story = story;
    if (time > this.#end || time < this.#end - span) this.#end = Math.min(now, time + span / 2);
    this.#start = Math.max(Math.min(time, story.scenes[0].step.at), this.#end - span);
    const [start, end] = [this.#start, this.#end];
    const share = (/** @type {number} */ at) => (end > start ? (at - start) / (end - start) : 1);
    const shape = (/** @type {number[][]} */ stretches) =>
      stretches.map(([from, to]) => `M${(share(from) * WIDTH).toFixed(1)} 0h${Math.max(1.5, (share(to) - share(from)) * WIDTH - 1.5).toFixed(1)}v1H${(share(from) * WIDTH).toFixed(1)}z`).join("");
    const make = (/** @type {Lane} */ { name }) => {
      const bars = svg("svg", { viewBox: `0 0 ${WIDTH} 1`, preserveAspectRatio: "none", "aria-hidden": true });
      bars.append(svg("path", { class: "active" }), svg("path", { class: "paused", transform: "translate(0 .35) scale(1 .3)" }));
      return html("div", "lane", html("span", "name", name), bars, html("span", "total"));
    };
    sync(byId("lanes"), lanesOf(story, start, end), make, (lane, { order, active, paused }) => {
      const [, bars, total] = lane.children;
      lane.style.setProperty("--depth", String(order.length - 1));
      set(bars.children[0], { d: shape(active) });
      set(bars.children[1], { d: shape(paused) });
      write(total, duration(active.reduce((sum, [from, to]) => sum + to - from, 0)));
    });
    byId("bars").style.setProperty("--moment", String(share(time)));
    input("scrub").valueAsNumber = share(time) * Number(input("scrub").max);
    set(byId("scrub"), { "aria-valuetext": clock(time) });
    write(byId("start"), duration(start));
    write(byId("end"), duration(end));
  }
}
