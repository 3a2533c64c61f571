// A saved page, with no server and no network.

import { execFileSync } from "node:child_process";
import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { ACTIVE, example, folder, open, sees, withHero } from "./harness.js";

const village = join(folder, "village.html");
execFileSync(example("inspect"), ["save", village]);
const html = readFileSync(village, "utf8");
const FIXTURES = Object.fromEntries([1, 2].map((it) => [it, readFileSync(new URL(`../trace-v${it}.json`, import.meta.url), "utf8")]));

function write(text) {
  const file = join(folder, "edited.html");
  writeFileSync(file, text);
  return file;
}

const withTrace = (json) => `${html.split('id="trace">')[0]}id="trace">${json}</script>`;

function edited(edit, fixture = FIXTURES[1]) {
  const trace = JSON.parse(fixture);
  edit(trace);
  return withTrace(JSON.stringify(trace));
}

test("the village's recording has the stuck guard, and the error", async (t) => {
  const page = await open(t, `file://${village}#agent=south+guard`, { offline: true });
  await sees(page, ".verdict:first-child", /does not hold ✓ time > 1 .* ✕ keys > 0 keys = 0/);
  await sees(page, "#status, #banner", /^Recorded \| potter, .* the pot has cracked Show 1 error/);
});

for (const [version, fixture] of Object.entries(FIXTURES)) {
  test(`a trace of version ${version} opens`, async (t) => {
    const page = await open(t, `file://${write(withTrace(fixture))}`);
    await sees(page, ACTIVE, "Legs | Stand | Arms | Fight | Combo | Hook");
    await sees(page, ".verdict:first-child", /Dash is cooling for 4s/);
    await page.getByRole("option", { name: /halfway/ }).click();
    await sees(page, '.box[data-status="paused"] .name', "Dash");
    await page.click("#act");
    await sees(page, '#moment, .verdict[data-verdict="fault"]', /butter fingers \| The past · 0.500s$/);
  });
}

test("the verdicts that version 1 kept of a state that was left are not shown", async (t) => {
  const page = await open(t, `file://${write(edited((it) => (it.agents[0].explanation.at = 1e9)))}`);
  await sees(page, ".verdict:first-child > p", "not judged");
});

for (const [name, text, message] of [
  ["is newer", edited((it) => Object.assign(it, { version: 3, agents: "new" })), /version 3, and this page reads up to 2/],
  ["has no version", withTrace("[]"), /damaged: it has no version/],
  ["is cut in its trace", html.slice(0, -2000), /damaged: it is cut short/],
  ["is cut before its trace", html.split('<script type="application/json"')[0], /has no trace: it is cut short/],
  ["is cut in its scripts", html.slice(0, html.indexOf("importmap") + 9000), /may be cut short/],
  ["lacks a field", edited((it) => delete it.agents[1].steps), /damaged: trace.agents\[1\].steps is no list/],
  ["lacks a state", edited((it) => (it.agents[0].steps[1].active[0][0] = 99)), /steps\[1\].active\[0\]\[0\] names a state that it lacks/],
  ["lacks a chart", edited((it) => it.charts.pop()), /names a chart that it lacks/],
  ["has an agent twice", edited((it) => it.agents.push(it.agents[0])), /two agents have one id/],
  ["is of version 2 and lacks its errors", edited((it) => delete it.agents[0].errors, FIXTURES[2]), /trace.agents\[0\].errors is no list/],
  ["nests in a circle", edited((it) => (it.charts[0].states[0].parent = 1)), /Legs comes before its parent/],
]) {
  test(`a file that ${name} gets a message`, async (t) => sees(await open(t, `file://${write(text)}`), '#banner[data-level="problem"]', message));
}

test("another page can be opened in this one, and a bad one changes nothing", async (t) => {
  const page = await open(t, `file://${village}`);
  await page.setInputFiles("#file", write(`\uFEFF${withTrace(FIXTURES[1]).replaceAll("\n", "\r\n")}`));
  await sees(page, "#agent", "hero");
  await page.setInputFiles("#file", write("a shopping list"));
  await sees(page, "#notice, #agent", /has no trace.* \| hero$/);
});

test("an opened file is named, clears the search, and leaves a way back to the game", async (t) => {
  const { game, page } = await withHero(t);
  await page.fill("#search", "ada");
  await page.setInputFiles("#file", village);
  await sees(page, "#runs :checked, #status, #agent-count", "village.html | Recorded | 12 AGENTS");
  await game.do("send", "stun");
  await page.selectOption("#runs", { label: "The game" });
  await sees(page, `#status, ${ACTIVE}`, "Live | Legs | Stunned | Arms | Ready");
});
