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
  const page = await browser.newPage({ viewport: { width: 1440, height: 860 }, ...options });
  const faults = [];
  page.on("pageerror", (error) => faults.push(error.message));
  page.on("dialog", (dialog) => faults.push(dialog.message()) && dialog.dismiss());
  page.on("request", (request) => request.url().startsWith(url.split("#")[0]) || request.url().startsWith("data:") || faults.push(request.url()));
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
