// Chooses how the chart is drawn and which part of it is in view.

/** @import {Chart, Judged} from "page/trace.js" */
/** @import {Arrow} from "page/outline.js" */
/** @import {Moment, Story} from "page/story.js" */
/** @import {Light} from "page/boxes.js" */
/** @import {Frame} from "page/camera.js" */
/** @import {Picture} from "page/picture.js" */
import { Boxes } from "page/boxes.js";
import { Camera, LEGIBLE } from "page/camera.js";
import { byId, html, input, onKeys, set } from "page/dom.js";
import { discover, outline } from "page/outline.js";
import { drawDigest, drawMap } from "page/picture.js";
import { recall, remember } from "page/settings.js";
import { lineage, nameOf, openIn, pathOf, ranked } from "page/words.js";

/**
 * The forms of a picture, from the fullest. To follow is to take the first in which all that is active is legible:
 * the whole map; the map with its idle parents folded; a digest; that in smaller text; that without the paused states; and
 * that without the names of the others.
 */
const [WHOLE, FOLDED, DIGEST, SMALL_DIGEST, ACTIVE_DIGEST, BARE_DIGEST] = [0, 1, 2, 3, 4, 5];
/** No map of more states is legible as a whole, so none is tried. */
const MOST_STATES_TO_TRY_WHOLE = 60;

/** @param {Frame[]} frames */
function around(frames) {
  const [x, y] = [Math.min(...frames.map((it) => it.x)), Math.min(...frames.map((it) => it.y))];
  return { x, y, width: Math.max(...frames.map((it) => it.x + it.width)) - x, height: Math.max(...frames.map((it) => it.y + it.height)) - y };
}

export class Diagram {
  #camera = new Camera(() => this.#setMode("hand"));
  /** Who moves the view: the active states, the size of the picture, or the reader. @type {"follow" | "fit" | "hand"} */
  #mode = "follow";
  #form = WHOLE;
  /** The states that a folded map leaves open. @type {Set<number>} */
  #open = new Set();
  /** Those that the reader has folded, by machine and path, so that a fold outlasts a reload. */
  #folded = new Set([recall("folds")].flat().filter((it) => typeof it === "string"));
  /** @type {Light | undefined} */
  #light;
  /** What the steps have shown beyond the chart, and how far they have been read. */
  #seen = { arrows: /** @type {Arrow[]} */ ([]), withFields: new Set(), agent: NaN, first: 0, last: 0 };
  /** Counts the changes that make any picture out of date. */
  #edition = 0;
  /** @type {(Picture & {boxes: Boxes, key: string, size: string}) | undefined} */
  #drawn;
  /** What the form was chosen for. */
  #basis = "";

  constructor() {
    const commands = { follow: () => this.#follow(), fit: () => this.#fit(Math.min(this.#form, FOLDED)), all: () => this.#unfoldAll() };
    for (const [id, command] of Object.entries(commands)) byId(id).onclick = command;
    onKeys({ a: commands.follow, 0: commands.fit, u: commands.all, f: () => byId("find").focus() });
    input("find").oninput = () => set(byId("find"), { "aria-invalid": null });
    input("find").onchange = () => this.#find();
    input("find").onkeydown = ({ key }) => void (key === "Enter" && this.#find());
    new ResizeObserver(() => this.#render()).observe(byId("view"));
    this.#setMode("follow");
  }

  clear() {
    this.#light = this.#drawn = undefined;
    byId("picture").replaceChildren();
  }

  /**
   * @param {Story} story
   * @param {Moment} moment
   * @param {Judged[]} verdicts
   */
  show(story, moment, verdicts) {
    const [{ chart }, before] = [moment.scene, this.#light?.moment.scene.chart];
    if (chart !== before) this.#changeChart(chart, before);
    this.#discover(story, chart);
    this.#light = { moment, verdicts, taken: story.lastTaken(moment), failed: story.lastFailed(moment) };
    this.#render();
  }

  /**
   * @param {Chart} chart
   * @param {Chart} [before]
   */
  #changeChart(chart, before) {
    const wasOpen = new Set(before && [...this.#open].map((it) => pathOf(before, it)));
    this.#open = new Set([...chart.states.keys()].filter((it) => wasOpen.has(pathOf(chart, it))));
    this.#seen = { arrows: chart.rules.map((it, rule) => ({ ...it, rule })), withFields: new Set(), agent: NaN, first: 0, last: 0 };
    this.#edition++;
    if (chart.title !== before?.title) this.#setMode("follow");
    const names = html("datalist");
    for (const name of new Set(chart.states.map((it) => it.name))) names.append(new Option(name));
    byId("state-names").replaceWith(Object.assign(names, { id: "state-names" }));
  }

  /**
   * @param {Story} story
   * @param {Chart} chart
   */
  #discover({ agent, scenes }, chart) {
    const [seen, first] = [this.#seen, scenes[0].number];
    const [known, from] = [seen.arrows.length + seen.withFields.size, agent.id === seen.agent && first >= seen.first ? seen.last : 0];
    const news = scenes.filter((it) => it.number >= from && it.chart === chart);
    discover(seen.arrows, news);
    for (const { step } of news) for (const [state] of step.fields ?? []) seen.withFields.add(state);
    Object.assign(seen, { agent: agent.id, first, last: scenes[scenes.length - 1].number });
    if (seen.arrows.length + seen.withFields.size > known) this.#edition++;
  }

  /** The active states, and at the very moment of an error the state that failed. @param {Light} light */
  #wanted({ moment: { scene: { chart, step }, time } }) {
    const failed = time === step.at ? (step.events ?? []).flatMap((it) => lineage(chart, it.failed ?? null)) : [];
    return new Set([...openIn(chart, step), ...failed]);
  }

  /** Those, and the paused states, which are shown where there is room. @param {Light} light */
  #inUse(light) {
    const { chart, step } = light.moment.scene;
    return new Set([...this.#wanted(light), ...(step.paused ?? []).flatMap(([it]) => lineage(chart, it))]);
  }

  #render() {
    const light = this.#light;
    if (!light) return;
    const [wanted, { room }] = [this.#wanted(light), this.#camera];
    const before = [...this.#open].join();
    if (this.#mode !== "hand") this.#open = this.#inUse(light);
    if (this.#mode === "follow") {
      // A form is kept while it serves, so that the picture does not flicker. Only what a digest has left out comes back by itself.
      const basis = [this.#edition, room.width, room.height].join();
      if (basis !== this.#basis) this.#form = light.moment.scene.chart.states.length > MOST_STATES_TO_TRY_WHOLE ? FOLDED : WHOLE;
      else if ([...this.#open].join() !== before) this.#form = Math.min(this.#form, SMALL_DIGEST);
      this.#basis = basis;
      while (!this.#frame(this.#draw(light), wanted)) this.#form++;
    } else if (this.#mode === "fit") {
      this.#camera.centre(this.#draw(light).whole);
    }
    this.#draw(light).boxes.light(light);
  }

  /**
   * Brings the wanted states and their rules into view, unless a later form would show them better.
   * @param {Picture} picture
   * @param {Set<number>} wanted
   */
  #frame({ whole, parts }, wanted) {
    const camera = this.#camera;
    if (camera.fitting(whole) >= LEGIBLE) {
      camera.centre(whole);
      return true;
    }
    if (this.#form !== FOLDED && this.#form !== BARE_DIGEST) return false;
    const shown = [...parts].filter(([box]) => box.state === null || wanted.has(box.state));
    let part = shown.length ? around(shown.map(([, frame]) => frame)) : whole;
    if (wanted.size && camera.fitting(part) < LEGIBLE) {
      if (this.#form === FOLDED) return false;
      part = (shown.find(([box]) => box.kind === "card") ?? shown[0])[1];
    }
    camera.keepInView(part, whole);
    return true;
  }

  /** Draws the picture again only if it would differ. @param {Light} light */
  #draw(light) {
    const [form, { room }, { chart }] = [this.#form, this.#camera, light.moment.scene];
    const parents = new Set(chart.states.flatMap((it) => it.parent ?? []));
    const open = form >= ACTIVE_DIGEST ? this.#wanted(light) : form >= DIGEST ? this.#inUse(light) : new Set([...parents].filter((it) => form === WHOLE || this.#open.has(it)));
    const key = [this.#edition, form, ...open].join();
    const size = [room.width, room.height].join();
    if (this.#drawn?.key === key && (this.#mode === "hand" || this.#drawn.size === size)) return this.#drawn;

    const isFolded = (/** @type {number} */ it) => this.#folded.has(chart.title + pathOf(chart, it)) || !open.has(it);
    const shape = outline(chart, this.#seen.arrows, isFolded);
    const boxes = new Boxes(chart, this.#seen.withFields, { fold: (it, isOpen) => this.#fold(chart, it, isOpen), reveal: (it) => this.#reveal(chart, it) });
    const scale = form < SMALL_DIGEST ? 1 : LEGIBLE;
    const picture = form < DIGEST
      ? drawMap(shape, boxes, room)
      : drawDigest(shape.root, boxes, { width: room.width / scale, height: room.height / scale }, { wanted: open, namesOthers: form !== BARE_DIGEST });
    this.#drawn = { ...picture, boxes, key, size };
    return this.#drawn;
  }

  /** @param {"follow" | "fit" | "hand"} mode */
  #setMode(mode) {
    [this.#mode, this.#basis] = [mode, ""];
    for (const id of ["follow", "fit"]) set(byId(id), { "aria-pressed": id === mode });
  }

  #follow() {
    if (this.#light) this.#unfold(this.#light.moment.scene.chart, this.#wanted(this.#light));
    this.#setMode("follow");
    this.#render();
  }

  /** @param {number} form */
  #fit(form) {
    this.#form = form;
    this.#setMode("fit");
    this.#render();
  }

  #unfoldAll() {
    const chart = this.#light?.moment.scene.chart;
    if (chart) this.#unfold(chart, chart.states.keys());
    this.#fit(WHOLE);
  }

  /**
   * @param {Chart} chart
   * @param {Iterable<number>} states
   */
  #unfold(chart, states) {
    for (const state of states) if (this.#folded.delete(chart.title + pathOf(chart, state))) this.#edition++;
    remember("folds", [...this.#folded]);
  }

  /**
   * Its button stays under the pointer.
   * @param {Chart} chart
   * @param {number} state
   * @param {boolean} isOpen
   */
  #fold(chart, state, isOpen) {
    const place = () => byId(`fold-${state}`).getBoundingClientRect();
    const before = place();
    if (isOpen) this.#folded.add(chart.title + pathOf(chart, state));
    else this.#open.add(state);
    this.#unfold(chart, isOpen ? [] : [state]);
    this.#edition++;
    this.#setMode("hand");
    this.#render();
    this.#camera.pan(before.x - place().x, before.y - place().y);
    byId(`fold-${state}`).focus();
  }

  #find() {
    const [chart, search] = [this.#light?.moment.scene.chart, input("find").value];
    if (!chart || !search.trim()) return;
    const states = chart.states.map(({ name }, state) => ({ name, state, more: lineage(chart, state).map((it) => nameOf(chart, it)).join(" ") }));
    const [found] = ranked(states, search);
    set(byId("find"), { "aria-invalid": !found || null });
    if (found) this.#reveal(chart, found.state);
  }

  /**
   * Shows a state on the map, in the middle of the view.
   * @param {Chart} chart
   * @param {number} state
   */
  #reveal(chart, state) {
    this.#unfold(chart, lineage(chart, state));
    this.#open = new Set([...this.#open, ...lineage(chart, state)]);
    this.#form = Math.min(this.#form, FOLDED);
    this.#setMode("hand");
    this.#render();
    for (const [box, frame] of this.#drawn?.parts ?? []) {
      const isFound = box.state === state && box.kind !== "any";
      this.#drawn?.elements.get(box)?.classList.toggle("found", isFound);
      if (isFound) this.#camera.centre(frame, 1);
    }
  }
}
