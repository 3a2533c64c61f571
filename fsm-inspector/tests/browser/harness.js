// Starts games and pages for the tests. `.ci/inspector` builds the games, and names the browser.

import assert from "node:assert/strict";
import { spawn } from "node:child_process";
import { once } from "node:events";
import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { createInterface } from "node:readline";
import { after } from "node:test";
import { setTimeout as sleep } from "node:timers/promises";
import { chromium } from "playwright-core";

const browser = await chromium.launch({ executablePath: process.env.CHROMIUM });
export const folder = mkdtempSync(join(tmpdir(), "inspector-"));
after(async () => {
  await browser.close();
  rmSync(folder, { recursive: true });
});

export const example = (name) => join(process.env.EXAMPLES, name);

export async function start(test, name, ...args) {
  const game = spawn(example(name), args);
  const lines = createInterface(game.stdout)[Symbol.asyncIterator]();
  test.after(() => game.kill());
  game.stderr.pipe(process.stderr);
  const [greeting] = await once(createInterface(game.stderr), "line");
  const [url] = greeting.match(/http\S+/);
  return {
    url,
    stop: () => game.kill() && once(game, "exit"),
    async do(verb, a = null, b = null) {
      game.stdin.write(`${JSON.stringify([verb, a, b])}\n`);
      assert.equal((await lines.next()).value, "done");
    },
  };
}

export const puppet = (test, port = "0") => start(test, "puppet", port);

/** The test fails if the page throws, opens a dialog, or asks anyone but its own server for anything. */
export async function open(test, url, options = {}) {
  const page = await browser.newPage({ viewport: { width: 1440, height: 900 }, ...options });
  const faults = [];
  page.on("pageerror", (error) => faults.push(error.message));
  page.on("dialog", (dialog) => faults.push(dialog.message()) && dialog.dismiss());
  page.on("request", (request) => request.url().startsWith(url.split("#")[0]) || /^(data|blob):/.test(request.url()) || faults.push(request.url()));
  test.after(async () => {
    await page.close();
    assert.deepEqual(faults, []);
  });
  await page.goto(url);
  return page;
}

/** Waits until what a reader sees of these elements, with `|` between them, is as expected. */
export async function sees(page, selector, expected) {
  const read = async () => (await page.locator(selector).allInnerTexts()).map((it) => it.replace(/\s+/g, " ").trim()).join(" | ");
  const agrees = (text) => (expected instanceof RegExp ? expected.test(text) : text === expected);
  let text = await read();
  for (const deadline = Date.now() + 30_000; !agrees(text) && Date.now() < deadline; text = await read()) await sleep(40);
  assert.ok(agrees(text), `${selector} shows\n  ${text}\nand not\n  ${expected}`);
}

/** Presses *Save*, and opens the file with no network. */
export async function saveAndOpen(test, page, hash = "") {
  const [download] = await Promise.all([page.waitForEvent("download"), page.click("#save")]);
  const file = join(mkdtempSync(join(folder, "saved-")), "trace.html");
  await download.saveAs(file);
  return open(test, `file://${file}${hash}`, { offline: true });
}

/** Chooses an agent by its name. */
export const choose = (page, name) => page.locator("#agents .item", { has: page.getByText(name, { exact: true }) }).click();

/** How many rows a list has, of which only some are in view. */
export const lengthOf = async (page, list) => Number(await page.locator(`${list} .item`).first().getAttribute("aria-setsize"));

/** A game with one hero, Ada, and its page. */
export async function withHero(test) {
  const game = await puppet(test);
  await game.do("hero", "Ada");
  const page = await open(test, game.url);
  await sees(page, ACTIVE, "Legs | Stand | Arms | Ready");
  return { game, page };
}

export const ACTIVE = '.box[data-status="active"] > .head .name';
export const box = (name) => `.box[aria-label="${name}"]`;

export const GUARD = `version = 2
[[state]]
name = "lock_gate"
transitions = [{ when = "time > 1 and keys > 0", to = "sleep" }]
[[state]]
name = "sleep"`;

/** A brain whose states nest and lead anywhere, the same for one seed. */
export function tangle(count, seed) {
  const below = (limit) => (seed = (seed * 48271) % 2147483647) % limit;
  const states = Array.from({ length: count }, (_, state) => {
    const parent = state > 0 && below(4) > 0 ? `parent = "s${below(Math.ceil(state / 5))}"` : "";
    const rules = Array.from({ length: 1 + below(2) }, (_, rule) => `{ when = "keys > ${9 - rule}", to = "s${below(count)}" }`);
    return `[[state]]\nname = "s${state}"\n${parent}\ntransitions = [${rules}]`;
  });
  return `version = 2\n${states.join("\n")}`;
}

/** A boss of 40 states: a body with three phases of nine moves each, and a voice. It is in its last phase after 40 seconds. */
export function boss() {
  const state = (name, parent, ...rules) => `[[state]]\nname = "${name}"\n${parent ? `parent = "${parent}"` : ""}\ntransitions = [${rules}]`;
  const moves = ["stalk", "wind_up", "slash", "leap", "slam", "sweep", "recover", "taunt", "block"];
  const phases = ["calm", "angry", "desperate"];
  const phase = (name, index) => [
    state(name, "body", ...phases.slice(index + 1, index + 2).map((next) => `{ after = "20s", to = "${next}" }`), `{ on = "noise", to = "${name}_block" }`),
    ...moves.map((move, place) => {
      const [next, other] = [1, 4].map((it) => `${name}_${moves[(place + it) % moves.length]}`);
      return state(`${name}_${move}`, name, `{ when = "keys > ${place + 3} and time > 0.25", to = "${other}" }`, `{ after = "${0.8 + place / 8}s", to = "${next}" }`);
    }),
  ];
  const lines = ["silent", "growl", "mock", "threaten", "roar", "pant", "plead"];
  return [
    'version = 2\nparallel = true\n[anywhere]\ntransitions = [{ when = "keys > 99", to = "dead" }]',
    state("body"),
    ...phases.flatMap(phase),
    state("dead", "body"),
    state("voice"),
    ...lines.map((line, place) => state(line, "voice", `{ after = "2.5s", to = "${lines[(place + 1) % lines.length]}" }`)),
  ].join("\n");
}
