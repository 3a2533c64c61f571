// The trace: its types, and reading one that may be damaged or newer.

/**
 * Times are nanoseconds on the agent's own clock. States and rules are known by their positions.
 * @typedef {{how: string, to: number | null}} Target
 * @typedef {{name: string, parent: number | null, initial: boolean, parallel: boolean, machine: boolean,
 *   history: string | null, cooldown: string | null}} State
 * @typedef {Target & {from: number | null, trigger: string, label: string, source: string | null}} Rule
 * @typedef {{id: number, title: string, parallel: boolean, states: State[], rules: Rule[]}} Chart
 * @typedef {Target & {from: number | null, rule: number | null}} Taken
 * @typedef {{kind: string, text: string, cause?: string, taken?: Taken}} Happening
 * @typedef {Target & {state: number | null, until: number | null, rule?: number | null}} Plan `rule` is the one that has queued it
 * @typedef {[state: number, time: number]} Timed
 * @typedef {{at: number, chart: number, events?: Happening[], missed?: number, active: Timed[], fields?: [number, string][], inner?: number[],
 *   paused?: Timed[], timers?: Plan[], queued?: Plan[], cooling?: Timed[]}} Step
 * @typedef {{text: string, holds: boolean | null, values: [string, string][]}} Clause
 * @typedef {{rule: number, verdict: string, text: string, clauses: Clause[]}} Judged
 * @typedef {{at: number, chart: number, rules: Judged[], waits: {rule: number | null, text: string}[]}} Explanation
 * @typedef {{id: number, name: string, now: number, gone: boolean, faults: number,
 *   last_fault: {at: number, text: string} | null, first: number, steps: Step[], explanation: Explanation | null}} Agent
 * @typedef {{version: number, title: string, run?: string, charts: Chart[], agents: Agent[]}} Trace
 */

export const VERSION = 1;
const LARGEST_FILE = 200_000_000;
const DEEPEST = 1000;

/**
 * A type's name, a list of one kind, or an object. A key that ends in `?` may be null or missing.
 * @typedef {string | Form[] | {[key: string]: Form}} Form
 */

const target = { how: "string", "to?": "state" };
const timed = [["state", "number"]];
const plans = [{ ...target, "state?": "state", "until?": "number", "rule?": "rule" }];
const state = { name: "string", "parent?": "state", "history?": "string", "cooldown?": "string" };
const rule = { ...target, "from?": "state", trigger: "string", label: "string", "source?": "string" };
const clause = { text: "string", "holds?": "boolean", values: [["string", "string"]] };
const taken = { ...target, "from?": "state", "rule?": "rule" };

/** @type {Form} */
const TRACE = {
  title: "string",
  charts: [{ id: "number", title: "string", states: [state], rules: [rule] }],
  agents: [
    {
      id: "number",
      name: "string",
      now: "number",
      faults: "number",
      "last_fault?": { at: "number", text: "string" },
      first: "number",
      steps: [
        {
          at: "number",
          chart: "chart",
          "events?": [{ kind: "string", text: "string", "cause?": "string", "taken?": taken }],
          "missed?": "number",
          active: timed,
          "fields?": [["state", "string"]],
          "inner?": ["state"],
          "paused?": timed,
          "timers?": plans,
          "queued?": plans,
          "cooling?": timed,
        },
      ],
      "explanation?": {
        at: "number",
        chart: "chart",
        rules: [{ rule: "rule", verdict: "string", text: "string", clauses: [clause] }],
        waits: [{ "rule?": "rule", text: "string" }],
      },
    },
  ],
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
    if (typeof value !== form) throw damaged(`${path} is no ${form}`);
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
  check(trace, TRACE, "trace", new Map());
  trace.charts.forEach(checkNesting);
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
