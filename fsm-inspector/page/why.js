// Says why the agent stands where it does: for now each rule's verdict, and for the past what happened then.

/** @import {Agent, Explanation, Clause, Plan, Rule} from "page/trace.js" */
/** @import {Moment} from "page/story.js" */
import { byId, html, set, sync, write } from "page/dom.js";
import { happenings } from "page/events.js";
import { shows } from "page/outline.js";
import { SECOND, SIGNS, clock, counted, duration, heldFor, lineage, nameOf, obstacle, openIn, shortSource, tidy, way } from "page/words.js";

/** @typedef {{kind: string, title: string, lines: string[], clauses?: Clause[], source?: string | null}} Card */

const NOT_LENT = "For verdicts and values, lend the context after each update: fsm.observer().explain(&fsm, &ctx)";
/** A game that lends the context has done so by then. */
const LENT_BY = 2 * SECOND;
/** @type {Record<string, string | undefined>} */
const UNJUDGED = { on: "waits for that message", done: "waits for the state to finish", when: "not judged" };

/** The engine gives times to the nanosecond. @param {string} text */
const rounded = (text) => text.replace(/\b\d+\.\d{3,}(?=m?s\b)/g, (it) => Number(it).toFixed(2));

/** @type {(kind: string, title: string, text: string) => Card} */
const plain = (kind, title, text) => ({ kind, title, lines: ["", text] });

/**
 * Each rule of the active states. Those of the innermost come first: they are what a stuck agent waits for.
 * @param {Moment} moment
 * @param {Explanation | undefined} explanation
 * @returns {Card[]}
 */
function verdicts(moment, explanation) {
  const { chart, step } = moment.scene;
  const open = openIn(chart, step);
  /** @type {(rule: Rule, index: number) => Card[]} */
  const card = (rule, index) => {
    if (rule.from === null ? !open.size : !open.has(rule.from)) return [];
    const judged = explanation?.rules.find((it) => it.rule === index);
    const wait = explanation?.waits.find((it) => it.rule === index)?.text.split(": ").at(-1);
    const timer = rule.trigger === "after" ? step.timers?.find((it) => shows({ ...rule, rule: index }, it)) : undefined;
    const due = timer && (timer.until === null ? "due" : `due in ${duration(timer.until - moment.time)}`);
    const isInner = rule.trigger === "when" && lineage(chart, rule.from).some((it) => chart.states[it].machine);
    const said = rounded(judged?.text ?? due ?? wait ?? (isInner ? "not judged in a sub-machine" : UNJUDGED[rule.trigger]) ?? "waits");
    const held = !judged && obstacle(moment, rule);
    const lines = [rule.label, held ? `${said}; ${held}` : said];
    return [{ kind: judged?.verdict ?? (held ? "held" : "waits"), title: way(chart, rule.from, rule), lines, clauses: judged?.clauses, source: rule.source }];
  };
  const depth = (/** @type {Rule} */ rule) => lineage(chart, rule.from).length;
  return [...chart.rules.entries()].sort(([, a], [, b]) => depth(b) - depth(a)).flatMap(([index, rule]) => card(rule, index));
}

/**
 * What a step says is still to come.
 * @param {Moment} moment
 * @param {Plan[]} timers
 * @returns {Card[]}
 */
function countdowns({ scene: { chart, step }, time }, timers) {
  /** @type {(what: string, untimed: string, plans?: Plan[]) => Card[]} */
  const planned = (what, untimed, plans) =>
    (plans ?? []).map((it) => plain("waits", way(chart, it.state, it), it.until === null ? untimed : `${what}, ${duration(it.until - time)} left`));
  return [
    ...planned("timer", "timer, due", timers),
    ...planned("queued", "queued", step.queued),
    ...(step.cooling ?? []).filter(([, until]) => until > time).map(([state, until]) => plain("waits", nameOf(chart, state), `cooling, ${duration(until - time)} left`)),
    ...(step.awaited ?? []).map((layer) => plain("waits", nameOf(chart, layer), "its end is waited for")),
  ];
}

/**
 * @param {Moment} moment
 * @returns {Card[]}
 */
const standingStill = ({ scene: { chart, step } }) => [
  ...(step.paused ?? []).map(([state, spent]) => plain("paused", nameOf(chart, state), spent === null ? "paused" : `paused after ${duration(spent)}`)),
  ...(step.paused_timers ?? []).map((it) => plain("paused", way(chart, it.state, it), `timer, paused with ${duration(it.left)} left`)),
];

/**
 * The values of the active states that have fields.
 * @param {Moment} moment
 * @returns {Card[]}
 */
const values = ({ scene: { step } }) => (step.fields ?? []).map(([, value]) => ({ kind: "value", title: tidy(value), lines: [] }));

/**
 * @param {Element} parent
 * @param {Clause[]} clauses
 */
function showClauses(parent, clauses) {
  const make = () => html("li", "", html("span", "sign"), html("code"), html("span", "values"));
  sync(parent, clauses.map((it, index) => ({ ...it, key: String(index) })), make, (item, clause) => {
    const [{ text, holds, values }, held] = [clause, heldFor(clause)];
    const [sign, code, numbers] = item.children;
    const verdict = holds === null ? "untried" : holds ? "fires" : "false";
    set(item, { "data-verdict": verdict });
    set(sign, { role: "img", "aria-label": holds === null ? "not asked" : String(holds) });
    write(sign, SIGNS[verdict]);
    write(code, text);
    write(numbers, held ?? values.map(([name, value]) => `${name} = ${tidy(value, text)}`).join(", "));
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
 * @param {Agent} agent
 * @param {Explanation | undefined} explanation
 * @param {boolean} isLive then an explanation is always a beat behind
 */
export function showLatest(moment, { lent }, explanation, isLive) {
  const { chart, step } = moment.scene;
  const inCode = (step.timers ?? []).filter((plan) => !chart.rules.some((it, rule) => it.trigger === "after" && shows({ ...it, rule }, plan)));
  const waits = explanation?.waits.filter((it) => it.rule === null).map((it) => plain("waits", rounded(it.text), "")) ?? countdowns(moment, inCode);
  const cards = [...verdicts(moment, explanation), ...waits, ...standingStill(moment)];
  const age = explanation && moment.time - explanation.at > (isLive ? 1.5 * SECOND : 0) ? `As judged at ${clock(explanation.at)}.` : "";
  const idle = step.active.length ? "No declared rule leads out of here: only the game's code can." : "The machine is not running.";
  const remembered = explanation?.memories?.map(([name, value]) => `${name} = ${tidy(value)}`).join("\n");
  const memory = remembered ? [{ kind: "value", title: "Memory", lines: [remembered] }] : [];
  const note = !cards.length ? idle : !lent && moment.time > LENT_BY ? NOT_LENT : age;
  show(isLive ? "Why it is here now" : "Why it was here last", note, [...memory, ...values(moment), ...cards]);
}

/** @param {Moment} moment */
export function showPast(moment) {
  const [{ scene, time, gap }, heading] = [moment, `At ${clock(moment.time)}`];
  if (gap) return show(heading, `Nothing is known of this moment: the page missed ${counted(gap.steps, "step")} after ${clock(gap.since)}.`, []);
  const events = happenings(scene).map(({ kind, text, cause }) => ({ kind, title: tidy(text), lines: [cause ?? ""] }));
  const since = events.length && time > scene.step.at ? `The last events were at ${clock(scene.step.at)}. ` : "";
  const cards = [...events, ...values(moment), ...countdowns(moment, scene.step.timers ?? []), ...standingStill(moment)];
  show(heading, `${since}Rules are judged for the latest moment only.`, cards);
}
