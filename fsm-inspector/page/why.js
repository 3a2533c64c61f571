// Says why the agent stands where it does: for now each rule's verdict, and for the past what happened then.

/** @import {Explanation, Clause, Rule} from "page/trace.js" */
/** @import {Moment} from "page/story.js" */
import { byId, html, set, sync, write } from "page/dom.js";
import { happenings } from "page/events.js";
import { SECOND, SIGNS, activeIn, clock, duration, lineage, nameOf, obstacle, shortSource, way } from "page/words.js";

/** @typedef {{kind: string, title: string, lines: string[], clauses?: Clause[], source?: string | null}} Card */

const NOT_LENT = "For verdicts and values, lend the context after each update: fsm.observer().explain(&fsm, &ctx)";

/** The engine gives times to the nanosecond. @param {string} text */
const rounded = (text) => text.replace(/\b\d+\.\d{3,}(?=m?s\b)/g, (it) => Number(it).toFixed(2));

/**
 * Each rule of the active states, and what else they wait for.
 * @param {Moment} moment
 * @param {Explanation | undefined} explanation
 * @returns {Card[]}
 */
function verdicts(moment, explanation) {
  const { chart, step } = moment.scene;
  const [own, all] = [new Set(step.active.map(([state]) => state)), new Set(activeIn(step).flatMap((it) => lineage(chart, it)))];
  /** @type {(rule: Rule, index: number) => Card[]} */
  const card = (rule, index) => {
    const judged = explanation?.rules.find((it) => it.rule === index);
    const wait = explanation?.waits.find((it) => it.rule === index);
    if (!judged && !(rule.from === null ? own.size : all.has(rule.from))) return [];
    const isInner = rule.from !== null && !own.has(rule.from);
    const unjudged = { on: "waits for that message", done: "waits for the state to finish", when: isInner ? "not judged in a sub-machine" : "not judged" };
    const said = rounded(judged?.text ?? wait?.text.split(": ").at(-1) ?? /** @type {Record<string, string>} */ (unjudged)[rule.trigger] ?? "waits");
    const held = !judged && !isInner && obstacle(moment, rule);
    const lines = [rule.label, held ? `${said}; ${held}` : said];
    return [{ kind: judged?.verdict ?? (held ? "held" : "waits"), title: way(chart, rule.from, rule), lines, clauses: judged?.clauses, source: rule.source }];
  };
  const waits = (explanation?.waits ?? []).filter((it) => it.rule === null);
  // Those of the innermost states first: they are what a stuck agent waits for.
  const depth = (/** @type {Rule} */ rule) => lineage(chart, rule.from).length;
  const rules = [...chart.rules.entries()].sort(([, a], [, b]) => depth(b) - depth(a));
  return [...rules.flatMap(([index, rule]) => card(rule, index)), ...waits.map((it) => ({ kind: "waits", title: rounded(it.text), lines: [] }))];
}

/**
 * @param {Moment} moment
 * @returns {Card[]}
 */
function countdowns({ scene: { chart, step }, time }) {
  const waits = (/** @type {string} */ title, /** @type {string} */ text) => ({ kind: "waits", title, lines: ["", text] });
  /** @type {(what: string, untimed: string, plans?: import("page/trace.js").Plan[]) => Card[]} */
  const planned = (what, untimed, plans) =>
    (plans ?? []).map((it) => waits(way(chart, it.state, it), it.until === null ? untimed : `${what}, ${duration(it.until - time)} left`));
  return [
    ...planned("timer", "timer, due", step.timers),
    ...planned("queued", "queued", step.queued),
    ...(step.cooling ?? []).map(([state, until]) => waits(nameOf(chart, state), `cooling, ${duration(until - time)} left`)),
    ...(step.paused ?? []).map(([state, spent]) => waits(nameOf(chart, state), `paused after ${duration(spent)}`)),
  ];
}

/**
 * The values of the active states that have fields.
 * @param {Moment} moment
 * @returns {Card[]}
 */
const values = ({ scene: { step } }) => (step.fields ?? []).map(([, value]) => ({ kind: "other", title: value, lines: [] }));

/**
 * @param {Element} parent
 * @param {Clause[]} clauses
 */
function showClauses(parent, clauses) {
  const make = () => html("li", "", html("span", "sign"), html("code"), html("span", "values"));
  sync(parent, clauses.map((it, index) => ({ ...it, key: String(index) })), make, (item, { text, holds, values }) => {
    const [sign, code, numbers] = item.children;
    const verdict = holds === null ? "untried" : holds ? "fires" : "false";
    set(item, { "data-verdict": verdict });
    set(sign, { role: "img", "aria-label": holds === null ? "not asked" : String(holds) });
    write(sign, SIGNS[verdict]);
    write(code, text);
    write(numbers, values.map(([name, value]) => `${name} = ${value}`).join(", "));
  });
}

/**
 * @param {string} heading
 * @param {string} note
 * @param {Card[]} cards
 */
function show(heading, note, cards) {
  write(byId("why-heading"), heading);
  write(byId("why-note"), note);
  const make = () => html("li", "verdict", html("span", "sign"), html("b"), html("code"), html("p"), html("ul", "clauses"), html("small"));
  sync(byId("verdicts"), cards.map((it, index) => ({ ...it, key: String(index) })), make, (item, { kind, title, lines, clauses, source }) => {
    set(item, { "data-verdict": kind });
    [SIGNS[kind], title, lines[0], lines[1]].forEach((text, index) => write(item.children[index], text ?? ""));
    showClauses(item.children[4], clauses ?? []);
    write(item.children[5], shortSource(source ?? ""));
    set(item.children[5], { title: source });
  });
}

export const showNothing = () => show("Why", "", []);

/**
 * @param {Moment} moment
 * @param {Explanation | undefined} explanation
 * @param {boolean} isLive then an explanation is always a beat behind
 */
export function showNow(moment, explanation, isLive) {
  const cards = [...verdicts(moment, explanation), ...(explanation ? [] : countdowns(moment))];
  const age = explanation && moment.time - explanation.at > (isLive ? SECOND / 2 : 0) ? `As judged at ${clock(explanation.at)}.` : "";
  const idle = moment.scene.step.active.length ? "No declared rule leads out of here: only the game's code can." : "The machine is not running.";
  show("Why it is here now", !cards.length ? idle : explanation ? age : NOT_LENT, [...values(moment), ...cards]);
}

/** @param {Moment} moment */
export function showPast(moment) {
  const events = happenings(moment.scene).map(({ kind, text, cause }) => ({ kind, title: text, lines: [cause ?? ""] }));
  const since = events.length && moment.time > moment.scene.step.at ? `The last events were at ${clock(moment.scene.step.at)}. ` : "";
  show(`At ${clock(moment.time)}`, `${since}Rules are judged for now only.`, [...events, ...values(moment), ...countdowns(moment)]);
}
