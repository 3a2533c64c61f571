// A crowd can be searched.

import assert from "node:assert/strict";
import { test } from "node:test";
import { GUARD, boss, open, puppet, sees } from "./harness.js";

const NAMES = "#agents .item > :first-child";
const RESTLESS = 'version = 2\nstate = [{ name = "awake", transitions = [{ on = "noise", to = "sleep" }] }, { name = "sleep" }]';

async function withCrowd(t, count, options) {
  const game = await puppet(t);
  for (let npc = count - 1; npc >= 0; npc--) await game.do("agent", `npc ${npc}`, RESTLESS);
  await game.do("update", 2);
  const page = await open(t, game.url, options);
  await sees(page, "#agent-count", `${count} AGENTS`);
  return { game, page };
}

test("an exact name comes first, times do not match, and a search starts at its first match", async (t) => {
  const { page } = await withCrowd(t, 130);
  await page.locator("#agents").press("End");
  await page.fill("#search", "NPC 2");
  await sees(page, "#agent-count", "31 OF 130 AGENTS");
  await sees(page, NAMES, /^npc 2 \| npc 29 \|/);
  assert.equal(await page.locator("#agents").evaluate((it) => it.scrollTop), 0);
  await page.press("#search", "Enter");
  await sees(page, "#agent", "npc 2");
  await page.fill("#search", "2s");
  await sees(page, "#agent-count", "0 OF 130 AGENTS");
});

test("the arrow keys keep their place when the chosen agent leaves a narrowed list", async (t) => {
  const { game, page } = await withCrowd(t, 6);
  await page.locator("#census .item", { hasText: "awake" }).click();
  for (const [presses, chosen, leaving, key, next] of [[3, "npc 2", 3, "ArrowDown", "npc 1"], [0, "npc 1", 4, "ArrowUp", "npc 3"]]) {
    for (let press = 0; press < presses; press++) await page.locator("#agents").press("ArrowDown");
    await sees(page, "#agent", chosen);
    await game.do("tell", "noise", leaving);
    await sees(page, NAMES, new RegExp(`^(?!.*${chosen})`));
    await page.locator("#agents").press(key);
    await sees(page, "#agent", next);
  }
});

test("at 900 pixels the time in a state is whole, however long the names", async (t) => {
  const game = await puppet(t);
  await game.do("agent", "the captain of the northern gate", GUARD.replace("lock_gate", "waiting_for_the_keys_of_the_gate"));
  await game.do("update", 754);
  const page = await open(t, game.url, { viewport: { width: 900, height: 800 } });
  await sees(page, "#agents .item > :last-child", "12m 34s");
  const isWhole = (it) => it.scrollWidth <= it.clientWidth && it.getBoundingClientRect().right <= it.closest(".list").getBoundingClientRect().right;
  assert.ok(await page.locator("#agents .item > :last-child").evaluate(isWhole));
});

test("the counts are in the chart's order, are one Tab stop, and lose states that are removed", async (t) => {
  const game = await puppet(t);
  await game.do("agent", "Cy", GUARD);
  await game.do("agent", "boss", boss());
  const page = await open(t, game.url);
  await sees(page, "#census .item", /lock_gate 1/);
  await game.do("reload", boss());
  await sees(page, "#census .item", "All agents 2 | guard 2 | body 2 | calm 2 | calm_stalk 2 | voice 2 | silent 2");
  await game.do("tell", "noise", 1);
  await sees(page, "#census .item", /calm_stalk 1 \| calm_block 1 \| voice 2/);

  await page.locator("#agents").press("Tab");
  for (let press = 0; press < 5; press++) await page.keyboard.press("ArrowDown");
  await sees(page, `#agent-count, ${NAMES}`, "1 OF 2 AGENTS IN CALM_BLOCK | boss");
  await page.keyboard.press("Tab");
  assert.equal(await page.evaluate(() => document.activeElement.id), "side-edge");
});

test("an agent that is gone is listed as gone", async (t) => {
  const game = await puppet(t);
  await game.do("hero", "Ada");
  await game.do("despawn");
  await sees(await open(t, game.url), "#agents .item, #moment", "Ada gone | Gone · 0.000s");
});
