// The trace: its types, and reading one that may be damaged or newer.

/**
 * Times are nanoseconds on the agent's own clock. States and rules are known by their positions.
 * @typedef {{how: string, to: number | null}} Target
 * @typedef {{name: string, parent: number | null, initial: boolean, parallel: boolean, machine: boolean, final?: boolean,
 *   history: string | null, cooldown: string | null}} State
 * @typedef {Target & {from: number | null, trigger: string, label: string, source: string | null}} Rule
 * @typedef {{id: number, title: string, parallel: boolean, states: State[], rules: Rule[]}} Chart
 * @typedef {Target & {from: number | null, rule: number | null}} Taken
 * @typedef {{kind: string, text: string, cause?: string, taken?: Taken, failed?: number | null}} Happening
 * @typedef {Target & {state: number | null, until: number | null, rule?: number | null}} Plan `rule` is the one that has queued it
 * @typedef {Target & {state: number | null, left: number}} PausedTimer
 * @typedef {[state: number, time: number | null]} Visit
 * @typedef {{steps: number, since: number}} Gap the steps just before one that the page never saw, and the last time that it did see
 * @typedef {{at: number, chart: number, gap?: Gap | null, events?: Happening[], missed?: number, repeated?: {times: number, until: number},
 *   active: Visit[], fields?: [number, string][], paused?: Visit[], timers?: Plan[], paused_timers?: PausedTimer[], queued?: Plan[],
 *   cooling?: [state: number, until: number][], awaited?: number[]}} Step
 * @typedef {{text: string, holds: boolean | null, values: [string, string][]}} Clause
 * @typedef {{rule: number, verdict: string, text: string, clauses: Clause[]}} Judged
 * @typedef {{at: number, chart: number, rules: Judged[], waits: {rule: number | null, text: string}[],
 *   memories?: [string, string][]}} Explanation
 * @typedef {{order: number, at: number, step: number, text: string}} Fault
 * @typedef {{id: number, name: string, now: number, gone: boolean, lent: boolean, faults: number, errors: Fault[],
 *   first: number, steps: Step[], explanation: Explanation | null}} Agent
 * @typedef {{order: number, level: string, text: string, source: string | null, excerpt: string | null, runs_on: boolean}} Report
 * @typedef {{version: number, title: string, run?: string, controls?: import("page/controls.js").Settings | null,
 *   charts: Chart[], agents: Agent[], reports: Report[]}} Trace
 */

export const VERSION = 2;
const LARGEST_FILE = 200_000_000;
const DEEPEST = 1000;

/**
 * A type's name, a list of one kind, or an object. A key or a type that ends in `?` may be null or missing.
 * @typedef {string | Form[] | {[key: string]: Form}} Form
 */

const target = { how: "string", "to?": "state" };
const visits = [["state", "number?"]];
const plans = [{ ...target, "state?": "state", "until?": "number", "rule?": "rule" }];
const state = { name: "string", "parent?": "state", "history?": "string", "cooldown?": "string" };
const rule = { ...target, "from?": "state", trigger: "string", label: "string", "source?": "string" };
const clause = { text: "string", "holds?": "boolean", values: [["string", "string"]] };
const taken = { ...target, "from?": "state", "rule?": "rule" };

const step = {
  at: "number",
  chart: "chart",
  "gap?": { steps: "number", since: "number" },
  "events?": [{ kind: "string", text: "string", "cause?": "string", "taken?": taken, "failed?": "state" }],
  "missed?": "number",
  "repeated?": { times: "number", until: "number" },
  active: visits,
  "fields?": [["state", "string"]],
  "paused?": visits,
  "timers?": plans,
  "paused_timers?": [{ ...target, "state?": "state", left: "number" }],
  "queued?": plans,
  "cooling?": [["state", "number"]],
  "awaited?": ["state"],
};
const explanation = {
  at: "number",
  chart: "chart",
  rules: [{ rule: "rule", verdict: "string", text: "string", clauses: [clause] }],
  waits: [{ "rule?": "rule", text: "string" }],
  "memories?": [["string", "string"]],
};
const agent = { id: "number", name: "string", now: "number", faults: "number", first: "number", "explanation?": explanation };
const charts = [{ id: "number", title: "string", states: [state], rules: [rule] }];

/** By version. @type {Record<number, Form>} */
const FORMS = {
  1: {
    title: "string",
    charts,
    agents: [{ ...agent, "last_fault?": { at: "number", text: "string" }, steps: [{ ...step, "inner?": ["state"] }] }],
  },
  2: {
    title: "string",
    charts,
    agents: [{ ...agent, errors: [{ order: "number", at: "number", step: "number", text: "string" }], steps: [step] }],
    reports: [{ order: "number", level: "string", text: "string", "source?": "string", "excerpt?": "string" }],
  },
};

/** @param {string} why */
const damaged = (why) => new Error(`This trace is damaged: ${why}.`);

/**
 * @param {any} value
 * @param {Form} form
 * @param {string} path
 * @param {Map<unknown, Chart>} charts those that have been checked
 * @param {Chart} [chart] the one whose states and rules are meant here
 */
function check(value, form, path, charts, chart) {
  if (form === "state" || form === "rule" || form === "chart") {
    const list = form === "state" ? chart?.states : chart?.rules;
    const exists = form === "chart" ? charts.has(value) : Number.isInteger(value) && list?.[value];
    if (!exists) throw damaged(`${path} names a ${form} that it lacks`);
  } else if (typeof form === "string") {
    const type = form.replace("?", "");
    if (typeof value !== type && (value !== null || type === form)) throw damaged(`${path} is no ${type}`);
  } else if (Array.isArray(form)) {
    const isPair = form.length > 1;
    if (!Array.isArray(value) || (isPair && value.length !== 2)) throw damaged(`${path} is no ${isPair ? "pair" : "list"}`);
    value.forEach((item, index) => check(item, form[isPair ? index : 0], `${path}[${index}]`, charts, chart));
  } else {
    if (typeof value !== "object" || value === null) throw damaged(`${path} is no object`);
    const meant = "states" in form ? value : (charts.get(value.chart) ?? chart);
    for (const [key, inner] of Object.entries(form)) {
      const name = key.replace("?", "");
      if (name !== key && (value[name] ??= null) === null) continue;
      check(value[name], inner, `${path}.${name}`, charts, meant);
    }
    if ("states" in form) charts.set(value.id, value);
  }
}

/** @param {Chart} chart */
function checkNesting({ title, states }) {
  /** @type {number[]} */
  const depths = [];
  for (const { name, parent } of states) {
    const depth = parent === null ? 1 : depths[parent] + 1;
    if (!(depth <= DEEPEST)) throw damaged(`in ${title}, ${name} comes before its parent, or is nested over ${DEEPEST} deep`);
    depths.push(depth);
  }
}

/**
 * Makes a trace of version 1 into one of today.
 * @param {Omit<Trace, "agents"> & {agents: (Agent & {last_fault?: Fault, steps: {inner?: number[]}[]})[]}} trace
 */
function upgrade(trace) {
  Object.assign(trace, { version: VERSION, reports: [] });
  trace.agents.forEach((agent, order) => {
    /** @type {(step: Step, kind: string) => boolean | undefined} */
    const has = (step, kind) => step.events?.some((it) => it.kind === kind);
    const { steps, last_fault, explanation } = agent;
    agent.errors = last_fault ? [{ ...last_fault, order: order + 1, step: agent.first + steps.findLastIndex((it) => has(it, "fault")) }] : [];
    agent.lent = Boolean(explanation);
    // That version kept the verdicts of a state that had been left.
    if (explanation && steps.some((it) => it.at > explanation.at && has(it, "transition"))) agent.explanation = null;
    for (const step of /** @type {(Step & {inner?: number[]})[]} */ (steps)) for (const state of step.inner ?? []) step.active.push([state, null]);
  });
}

/**
 * @param {Document} page a saved page
 * @returns {Trace}
 */
export function readTrace(page) {
  const text = page.getElementById("trace")?.textContent;
  if (!text) throw new Error("This file has no trace: it is cut short, or the inspector did not save it.");
  let trace;
  try {
    trace = JSON.parse(text);
  } catch (error) {
    throw damaged(`it is cut short, or is no JSON (${/** @type {Error} */ (error).message})`);
  }
  if (!Number.isInteger(trace?.version) || trace.version < 1) throw damaged("it has no version");
  if (trace.version > VERSION) {
    throw new Error(`This trace has version ${trace.version}, and this page reads up to ${VERSION}. Open it with a newer fsm-inspector.`);
  }
  check(trace, FORMS[trace.version], "trace", new Map());
  trace.charts.forEach(checkNesting);
  if (new Set(trace.agents.map((/** @type {Agent} */ it) => it.id)).size < trace.agents.length) throw damaged("two agents have one id");
  if (trace.version === 1) upgrade(trace);
  return trace;
}

/**
 * A saved page, as the game would write it.
 * @param {string} blank the page before anything was drawn
 * @param {Trace} trace
 */
export function writeFile(blank, trace) {
  const json = JSON.stringify(trace).replaceAll("<", "\\u003c");
  return new Blob([`<!doctype html>${blank}<script type="application/json" id="trace">${json}</script>\n`], { type: "text/html" });
}

/** @param {File} file a saved page, whose scripts are not run */
export async function readFile(file) {
  if (file.size > LARGEST_FILE) throw new Error(`This file is over ${LARGEST_FILE / 1e6} MB, the most that the page opens.`);
  return readTrace(new DOMParser().parseFromString(await file.text(), "text/html"));
}
