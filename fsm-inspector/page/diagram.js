// Draws the chart, and lights it for a moment.

/** @import {Chart, Judged, Taken} from "page/trace.js" */
/** @import {Arrow, Box, Row} from "page/outline.js" */
/** @import {Moment, Story} from "page/story.js" */
/** @import {Frame} from "page/camera.js" */
import { Camera } from "page/camera.js";
import { byId, html, set, svg, write } from "page/dom.js";
import { layOut } from "page/layout.js";
import { canWait, captionOf, discover, isSameWay, outline, shows } from "page/outline.js";
import { SIGNS, activeIn, duration, leaves, lineage, pathOf } from "page/words.js";

const [NARROWEST, WIDEST] = [130, 360];
const ruler = /** @type {CanvasRenderingContext2D} */ (document.createElement("canvas").getContext("2d"));

/** @type {(text: string, font: string) => number} */
function measure(text, font) {
  ruler.font = `${font} system-ui, sans-serif`;
  return ruler.measureText(text).width;
}

/**
 * The constants are the paddings and the room for signs and clocks, as in the style sheet.
 * @param {Chart} chart
 * @param {Box} box
 */
function widthOf(chart, box) {
  const { name, tags } = captionOf(chart, box);
  const room = { any: 30, card: 82, folded: 106, group: 106 }[box.kind];
  const head = tags.reduce((sum, it) => sum + measure(it, "10px") + 18, measure(name, "600 13px") + room);
  const rows = box.rows.map((it) => measure(it.label + it.destination, "12px") + (it.arrows.some(canWait) ? 84 : 46));
  return Math.ceil(rows.reduce((width, row) => Math.max(width, Math.min(row, WIDEST)), Math.max(NARROWEST, Math.min(head, 2 * WIDEST))));
}

export class Diagram {
  #camera = new Camera(() => this.#moment && this.#frames[leaves(this.#moment.scene.chart, this.#moment.scene.step)[0]]);
  /** @type {Moment | undefined} */
  #moment;
  /** @type {Arrow[]} */
  #arrows = [];
  /** The story that the arrows have been discovered in, and how far. @type {{story?: Story, first?: number, last: number}} */
  #read = { last: 0 };
  /** By machine and path, so that a fold outlasts a reload. @type {Set<string>} */
  #folded = new Set();
  /** @type {Frame[]} */
  #frames = [];
  /** @type {{state: number, element: HTMLElement, clock: HTMLElement}[]} */
  #states = [];
  /** @type {Map<Row, {element: HTMLElement, sign: HTMLElement, clock: HTMLElement, line?: Element}>} */
  #rows = new Map();
  #relight = () => {};

  clear() {
    this.#moment = undefined;
    byId("picture").replaceChildren();
  }

  /**
   * @param {Story} story
   * @param {Moment} moment
   * @param {Judged[]} verdicts
   */
  show(story, moment, verdicts) {
    const [{ chart }, before] = [moment.scene, this.#moment?.scene.chart];
    this.#moment = moment;
    if (chart !== before) this.#arrows = chart.rules.map((it, rule) => ({ ...it, rule }));
    const [known, first] = [this.#arrows.length, story.scenes[0].number];
    const from = chart === before && story === this.#read.story && first >= (this.#read.first ?? 0) ? this.#read.last : 0;
    discover(this.#arrows, story.scenes.filter((it) => it.number >= from && it.chart === chart));
    this.#read = { story, first, last: story.unread };
    const taken = story.lastTaken(moment.scene);
    this.#relight = () => this.#light(moment, taken, verdicts);
    if (chart !== before || this.#arrows.length > known) this.#draw(chart, chart.title !== before?.title);
    this.#relight();
  }

  /**
   * @param {Chart} chart
   * @param {boolean} isAnother
   */
  #draw(chart, isAnother) {
    const { root, links, boxes } = outline(chart, this.#arrows, (it) => this.#folded.has(chart.title + pathOf(chart, it)));
    const { frameOf, paths } = layOut(root, links, (it) => widthOf(chart, it), byId("view").getBoundingClientRect());
    [this.#states, this.#rows, this.#frames] = [[], new Map(), boxes.map(frameOf)];
    const picture = document.createDocumentFragment();
    for (const box of root.all.slice(1)) picture.append(this.#box(chart, box, frameOf(box)));
    const lines = picture.appendChild(svg("svg", { class: "arrows", "aria-hidden": true }));
    links.forEach(({ row }, index) => {
      const line = lines.appendChild(svg("g", { class: row.arrows[0].rule === null ? "arrow seen" : "arrow" }));
      line.append(svg("path", { d: paths[index].line }), svg("path", { class: "tip", d: paths[index].tip }));
      const drawn = this.#rows.get(row);
      if (!drawn) return;
      drawn.line = line;
      drawn.element.onpointerenter = () => lines.appendChild(line).classList.add("traced");
      drawn.element.onpointerleave = () => line.classList.remove("traced");
    });
    byId("picture").replaceChildren(picture);
    this.#camera.frame(frameOf(root), isAnother);
  }

  /**
   * @param {Chart} chart
   * @param {Box} box
   * @param {Frame} frame
   */
  #box(chart, box, { x, y, width, height }) {
    const [{ name, tags }, { kind, state }, clock] = [captionOf(chart, box), box, html("span", "clock")];
    const head = html("div", "head", html("span", "name", name), ...tags.map((it) => html("span", "tag", it)), clock);
    const element = html("div", `box ${kind}`, head, ...box.rows.map((it) => this.#row(chart, it)));
    element.classList.toggle("layer", box.parent?.isParallel && kind !== "any");
    element.style.cssText = `left: ${x}px; top: ${y}px; width: ${width}px; height: ${height}px`;
    set(element, { role: "group", "aria-label": name });
    if (state === null || kind === "any") return element;
    this.#states.push({ state, element, clock });
    if (kind !== "card") {
      const [fold, key] = [html("button", "fold"), chart.title + pathOf(chart, state)];
      set(fold, { id: `fold-${state}`, "aria-expanded": kind === "group", "aria-label": `Fold ${name}` });
      fold.onclick = () => {
        if (!this.#folded.delete(key)) this.#folded.add(key);
        this.#draw(chart, false);
        this.#relight();
        byId(fold.id).focus();
      };
      head.prepend(fold);
    }
    return element;
  }

  /**
   * @param {Chart} chart
   * @param {Row} row
   */
  #row(chart, row) {
    const [sign, clock, [{ rule }]] = [html("span", "sign"), html("span", "clock"), row.arrows];
    const element = html("div", rule === null ? "row seen" : "row", sign, html("span", "label", row.label), clock, html("span", "to", row.destination));
    element.title = `${row.label} ${row.destination}\n${(rule !== null && chart.rules[rule].source) || ""}`.trim();
    this.#rows.set(row, { element, sign, clock });
    return element;
  }

  /**
   * @param {Moment} moment
   * @param {Taken[]} taken
   * @param {Judged[]} verdicts
   */
  #light({ scene: { chart, step }, time }, taken, verdicts) {
    const active = new Set(activeIn(step).flatMap((it) => lineage(chart, it)));
    const [entered, paused, cooling] = [new Map(step.active), new Map(step.paused), new Map(step.cooling)];
    for (const { state, element, clock } of this.#states) {
      const left = (cooling.get(state) ?? time) - time;
      const [status, text] = active.has(state)
        ? ["active", entered.has(state) ? duration(time - (entered.get(state) ?? 0)) : "active"]
        : paused.has(state) ? ["paused", "paused"] : left > 0 ? ["cooling", duration(left)] : [null, ""];
      set(element, { "data-status": status, "aria-current": status === "active" || null });
      write(clock, text);
    }
    const plans = [
      ...(step.timers ?? []).map((it) => ({ ...it, untimed: "due" })),
      ...(step.queued ?? []).map((it) => ({ ...it, untimed: "queued" })),
    ];
    for (const [{ arrows }, { element, sign, clock, line }] of this.#rows) {
      const isLast = arrows.some((arrow) => taken.some((it) => it.rule === arrow.rule && (it.rule !== null || isSameWay(it, arrow))));
      const verdict = verdicts.find((it) => it.rule === arrows[0].rule)?.verdict;
      const plan = plans.find((it) => arrows.some((arrow) => shows(arrow, it)));
      const isOpen = arrows.some(({ from }) => from === null || active.has(from));
      set(element, { "data-last": isLast || null, "data-verdict": verdict });
      write(sign, verdict ? SIGNS[verdict] : isLast ? "★" : "");
      write(clock, !plan ? "" : plan.until === null ? plan.untimed : duration(plan.until - time));
      if (!line) continue;
      // Over the arrows that share its lanes.
      if (isLast && !line.hasAttribute("data-last")) line.parentNode?.append(line);
      set(line, { "data-last": isLast || null, "data-open": isOpen || null });
    }
  }
}
