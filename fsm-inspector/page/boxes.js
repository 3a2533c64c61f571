// The elements of a picture's states and rules, and how a moment lights them.

/** @import {Chart, Judged, Taken} from "page/trace.js" */
/** @import {Box, Row} from "page/outline.js" */
/** @import {Moment} from "page/story.js" */
import { html, set, sync, write } from "page/dom.js";
import { canWait, captionOf, isSameWay, shows } from "page/outline.js";
import { SIGNS, duration, heldFor, lineage, openIn, shortNameOf, tidy } from "page/words.js";

/**
 * @typedef {{moment: Moment, taken: Taken[], failed: number[], verdicts: Judged[]}} Light
 * @typedef {{fold: (state: number, isOpen: boolean) => void, reveal: (state: number) => void}} Commands
 */

export class Boxes {
  /** @type {{box: Box, state: number, element: HTMLElement, clock: HTMLElement, badges?: HTMLElement, fields?: HTMLElement}[]} */
  #states = [];
  /** @type {Map<Row, {element: HTMLElement, sign: HTMLElement, clock: HTMLElement, line?: Element}>} */
  rows = new Map();

  /**
   * @param {Chart} chart
   * @param {Set<number>} withFields the states that have been seen to have any
   * @param {Commands} commands
   */
  constructor(chart, withFields, commands) {
    this.chart = chart;
    this.withFields = withFields;
    this.commands = commands;
  }

  /**
   * A state with its rules, or the frame of a group.
   * @param {Box} box
   */
  make(box) {
    const [{ name, tags }, { kind, state }] = [captionOf(this.chart, box), box];
    const head = html("div", "head", html("span", "name", name), ...tags.map((it) => html("span", "tag", it)));
    const element = html("div", `box ${kind}`, head, ...box.rows.map((it) => this.#row(it)));
    element.classList.toggle("layer", Boolean(box.parent?.isParallel) && kind !== "any");
    set(element, { role: "group", "aria-label": name });
    if (state === null || kind === "any") return element;

    const [clock, badges, fields] = [head.appendChild(html("span", "clock")), element.appendChild(html("div", "badges")), html("code", "fields")];
    if (this.withFields.has(state) && kind !== "group") head.after(fields);
    element.classList.toggle("final", Boolean(this.chart.states[state].final));
    this.#states.push({ box, state, element, clock, badges, fields });
    if (kind !== "card") {
      const fold = html("button", "fold");
      set(fold, { id: `fold-${state}`, "aria-expanded": kind === "group", "aria-label": `Fold ${name}` });
      fold.onclick = () => this.commands.fold(state, kind === "group");
      head.prepend(fold);
    }
    return element;
  }

  /**
   * A state by its name alone. The keyboard reaches it by the search for a state.
   * @param {Box} box
   * @param {number} state
   */
  chip(box, state) {
    const [{ name, cooldown, final }, clock] = [this.chart.states[state], html("span", "clock")];
    const element = html("button", `chip ${box.kind === "card" ? "" : "parent"} ${final ? "final" : ""}`, html("span", "name", shortNameOf(this.chart, state)), ...(cooldown ? [clock] : []));
    set(element, { tabindex: -1, title: `Find ${name} in the chart` });
    element.onclick = () => this.commands.reveal(state);
    this.#states.push({ box, state, element, clock });
    return element;
  }

  /** @param {Row} row */
  #row(row) {
    // A clock has its room before it runs.
    const room = /, for \d/.test(row.label) ? "holding" : row.arrows.some(canWait) ? "timed" : "";
    const [sign, clock, [{ rule }]] = [html("span", "sign"), html("span", `clock ${room}`), row.arrows];
    const element = html("div", rule === null ? "row seen" : "row", sign, html("span", "label", row.label), clock, html("span", "to", row.destination));
    set(element, { title: rule === null ? null : this.chart.rules[rule].source });
    this.rows.set(row, { element, sign, clock });
    return element;
  }

  /** @param {Light} light */
  light(light) {
    const open = openIn(this.chart, light.moment.scene.step);
    this.#lightStates(light, open);
    this.#lightRows(light, open);
  }

  /**
   * @param {Light} light
   * @param {Set<number>} open
   */
  #lightStates({ moment: { scene: { chart, step }, time }, taken, failed }, open) {
    const [entered, paused, cooling, values] = [new Map(step.active), new Map(step.paused), new Map(step.cooling), new Map(step.fields)];
    const held = new Set([...paused.keys()].flatMap((it) => lineage(chart, it)));
    for (const { box, state, element, clock, badges, fields } of this.#states) {
      const [left, since, spent] = [(cooling.get(state) ?? time) - time, entered.get(state), paused.get(state)];
      const [status, text] = open.has(state)
        ? ["active", typeof since === "number" ? duration(time - since) : "active"]
        : held.has(state) ? ["paused", typeof spent === "number" ? duration(spent) : "paused"] : left > 0 ? ["cooling", duration(left)] : [null, ""];
      // What stands for a parent stands for the states that it hides.
      const standsFor = (/** @type {number | null} */ it) => it === state || ((box.kind === "folded" || !badges) && lineage(chart, it).includes(state));
      const hasFailed = failed.some(standsFor);
      set(element, { "data-status": status, "data-failed": hasFailed || null, "aria-current": status === "active" || null });
      write(clock, text);
      if (!badges || !fields) {
        set(element, { "data-last": (status !== "active" && taken.some((it) => it.from === state)) || null });
        continue;
      }
      write(fields, tidy(values.get(state) ?? "").replace(/^\w+\s*/, ""));
      set(fields, { title: fields.textContent });
      const below = (step.paused ?? []).filter(([it]) => it === state).length;
      const marks = [
        { key: "failed", text: hasFailed && "! failed" },
        { key: "paused", text: below > Number(status === "paused") && `‖ ${below} paused` },
        { key: "awaited", text: step.awaited?.includes(state) && "… waited for" },
      ];
      sync(badges, marks.filter((it) => it.text), (it) => html("span", it.key), (badge, it) => write(badge, it.text || ""));
    }
  }

  /**
   * @param {Light} light
   * @param {Set<number>} open
   */
  #lightRows({ moment: { scene: { step }, time }, taken, verdicts }, open) {
    /** @type {(untimed: string) => (plan: import("page/trace.js").Plan) => Omit<typeof plan, "until"> & {text: string, isPaused?: boolean}} */
    const running = (untimed) => (it) => ({ ...it, text: it.until === null ? untimed : duration(it.until - time) });
    const plans = [
      ...(step.timers ?? []).map(running("due")),
      ...(step.queued ?? []).map(running("queued")),
      ...(step.paused_timers ?? []).toReversed().map((it) => ({ ...it, text: duration(it.left), isPaused: true })),
    ];
    for (const [{ arrows }, { element, sign, clock, line }] of this.rows) {
      const isLast = arrows.some((arrow) => taken.some((it) => it.rule === arrow.rule && (it.rule !== null || isSameWay(it, arrow))));
      const { verdict, clauses } = verdicts.find((it) => it.rule === arrows[0].rule) ?? {};
      const plan = plans.find((it) => arrows.some((arrow) => shows(arrow, it)));
      // The rule that has just fired is not crossed out for no longer holding.
      const shown = isLast && (verdict === "false" || verdict === "untried") ? undefined : verdict;
      set(element, { "data-last": isLast || null, "data-verdict": shown, "data-status": plan?.isPaused ? "paused" : null });
      write(sign, shown ? SIGNS[shown] : isLast ? "★" : "");
      write(clock, plan?.text ?? clauses?.map(heldFor).find(Boolean) ?? "");
      if (!line) continue;
      // Over the arrows that share its lanes.
      if (isLast && !line.hasAttribute("data-last")) line.parentNode?.append(line);
      set(line, { "data-last": isLast || null, "data-open": arrows.some(({ from }) => from === null || open.has(from)) || null });
    }
  }
}
