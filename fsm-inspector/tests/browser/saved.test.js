// A saved page, with no server and no network.

import { execFileSync } from "node:child_process";
import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { ACTIVE, example, folder, open, sees } from "./harness.js";

const village = join(folder, "village.html");
execFileSync(example("inspect"), ["save", village]);
const html = readFileSync(village, "utf8");
const fixture = readFileSync(new URL("../trace-v1.json", import.meta.url), "utf8");

function write(text) {
  const file = join(folder, "edited.html");
  writeFileSync(file, text);
  return file;
}

const withTrace = (json) => `${html.split('id="trace">')[0]}id="trace">${json}</script>`;

function edited(edit) {
  const trace = JSON.parse(fixture);
  edit(trace);
  return withTrace(JSON.stringify(trace));
}

test("the village's recording has the stuck guard, and the error", async (t) => {
  const page = await open(t, `file://${village}#agent=south+guard`, { offline: true });
  await sees(page, ".verdict:first-child", /does not hold ✓ time > 1 .* ✕ keys > 0 keys = 0/);
  await sees(page, "#status, #faults", /^Recorded \| 1 error potter, .* the pot has cracked Show$/);
});

test("a trace of version 1 opens", async (t) => {
  const page = await open(t, `file://${write(withTrace(fixture))}`);
  await sees(page, ACTIVE, "Legs | Stand | Arms | Fight | Combo | Hook");
  await sees(page, ".verdict:first-child", /Dash is cooling for 4s/);
  await page.getByRole("option", { name: /halfway/ }).click();
  await sees(page, '.box[data-status="paused"] .name', "Dash");
});

for (const [name, text, message] of [
  ["is newer", edited((it) => Object.assign(it, { version: 2, agents: "new" })), /version 2, and this page reads up to 1/],
  ["has no version", withTrace("[]"), /damaged: it has no version/],
  ["is cut in its trace", html.slice(0, -2000), /damaged: it is cut short/],
  ["is cut before its trace", html.split('<script type="application/json"')[0], /has no trace: it is cut short/],
  ["is cut in its scripts", html.slice(0, html.indexOf("importmap") + 9000), /may be cut short/],
  ["lacks a field", edited((it) => delete it.agents[1].steps), /damaged: trace.agents\[1\].steps is no list/],
  ["lacks a state", edited((it) => (it.agents[0].steps[1].active[0][0] = 99)), /steps\[1\].active\[0\]\[0\] names a state that it lacks/],
  ["lacks a chart", edited((it) => it.charts.pop()), /names a chart that it lacks/],
  ["nests in a circle", edited((it) => (it.charts[0].states[0].parent = 1)), /Legs comes before its parent/],
]) {
  test(`a file that ${name} gets a message`, async (t) => sees(await open(t, `file://${write(text)}`), "#problem:visible", message));
}

test("another page can be opened in this one, and a bad one changes nothing", async (t) => {
  const page = await open(t, `file://${village}`);
  await page.setInputFiles("#file", write(`\uFEFF${withTrace(fixture).replaceAll("\n", "\r\n")}`));
  await sees(page, "#agent", "hero");
  await page.setInputFiles("#file", write("a shopping list"));
  await sees(page, "#problem, #agent", /has no trace.* \| hero$/);
});
