// The timeline as a list of events with their causes.

/** @import {Happening, Rule} from "page/trace.js" */
/** @import {Moment, Scene, Story} from "page/story.js" */
/** @import {Item} from "page/list.js" */
import { byId, write } from "page/dom.js";
import { List } from "page/list.js";
import { momentOf } from "page/story.js";
import { SIGNS, clock, counted, obstacle, shortSource, tidy } from "page/words.js";

/**
 * The `on` rules that a cooldown keeps from matching any message.
 * @param {Scene} scene
 */
function heldBack(scene) {
  const isOpen = (/** @type {Rule} */ { from }) => from === null || scene.step.active.some(([state]) => state === from);
  const rules = scene.chart.rules.filter((it) => it.trigger === "on" && it.to !== null && isOpen(it));
  return rules.flatMap((rule) => {
    const why = obstacle(momentOf(scene), rule);
    return why ? `${rule.label}: ${why}` : [];
  }).join("; ");
}

/**
 * A step's events, with word of those that were missed.
 * @param {Scene} scene
 * @returns {Happening[]}
 */
export function happenings(scene) {
  const { gap, step, chart } = scene;
  const events = (step.events ?? []).map((event) => {
    const rule = chart.rules[event.taken?.rule ?? -1];
    if (!rule) return event.kind === "unhandled" ? { ...event, cause: heldBack(scene) } : event;
    const label = event.text.endsWith(`(${rule.label})`) ? "" : rule.label;
    return { ...event, cause: [label, shortSource(rule.source ?? "")].filter(Boolean).join(" · ") };
  });
  if (step.missed) events.splice(-1, 0, { kind: "missed", text: `Missed ${counted(step.missed, "event")} of this call` });
  const again = step.repeated && `${counted(step.repeated.times + 1, "time")}, until ${clock(step.repeated.until)}`;
  const all = again ? events.map((it) => ({ ...it, cause: [again, it.cause].filter(Boolean).join(" · ") })) : events;
  return gap ? [{ kind: "missed", text: `Missed ${counted(gap.steps, "step")} since ${clock(gap.since)}` }, ...all] : all;
}

export class Events {
  #list = new List("events");
  /** @type {WeakMap<Scene, Item[]>} */
  #items = new WeakMap();
  /** The story that the list has followed to its end. @type {Story | undefined} */
  #followed;
  /** The event last chosen here, of which the moment knows only the step. */
  #chosen = "";

  /** @param {(moment: Moment) => void} travel */
  constructor(travel) {
    this.travel = travel;
  }

  clear() {
    this.#list.show([], undefined);
    write(byId("missed"), "");
  }

  /**
   * @param {Story} story
   * @param {Moment} moment
   * @param {boolean} isNow
   */
  show(story, moment, isNow) {
    const items = story.scenes.flatMap((it) => this.#itemsOf(it));
    const shown = story.scenes.findLast((it) => it.number <= moment.scene.number && this.#itemsOf(it).length);
    const own = shown && !isNow && !moment.gap ? this.#itemsOf(shown) : [];
    const chosen = own.find((it) => it.key === this.#chosen) ?? own.findLast((it) => it.kind === "fault") ?? own.at(-1);
    const goesToEnd = isNow && (story !== this.#followed || this.#list.isAtEnd);
    this.#list.show(items, chosen?.key, goesToEnd ? "end" : undefined);
    this.#followed = isNow ? story : undefined;

    const [gaps, dropped] = [story.scenes.filter((it) => it.gap || it.step.missed).length, story.scenes[0].number];
    const notes = [gaps && `events missed in ${counted(gaps, "place")}`, dropped && `${counted(dropped, "earlier step")} not kept`];
    write(byId("missed"), notes.filter(Boolean).join("; "));
  }

  /** @param {Scene} scene */
  #itemsOf(scene) {
    const items = this.#items.get(scene) ?? happenings(scene).map(({ kind, text, cause }, index) => {
      const key = `${scene.number}-${index}`;
      const choose = () => {
        this.#chosen = key;
        this.travel(momentOf(scene));
      };
      return { key, kind, cells: [clock(scene.step.at), SIGNS[kind] ?? "", tidy(text), cause ?? ""], choose };
    });
    this.#items.set(scene, items);
    return items;
  }
}
