// The row on which a queued state, a timer or a transition is shown.

import assert from "node:assert/strict";
import { test } from "node:test";
import { ACTIVE, box, open, puppet, sees } from "./harness.js";

const ON_ROLL = 'on word if word == "roll", within 9 * SECOND';
const WAITING = ".row:has(.clock:not(:empty))";

async function withBoxer(t, ...words) {
  const game = await puppet(t);
  await game.do("boxer", "Ali");
  for (const word of words) await game.do("coach", word);
  return { game, page: await open(t, game.url) };
}

test("a queued state shows on the row of its rule, and adds no arrow", async (t) => {
  const { game, page } = await withBoxer(t, "roll", "roll");
  await sees(page, WAITING, `after 1s 1.0s finish | ★ ${ON_ROLL} 9.0s queue Roll`);
  await game.do("update", 1);
  await sees(page, ACTIVE, "Ready");
  await sees(page, WAITING, `★ ${ON_ROLL} 8.0s queue Roll`);
  await sees(page, ".row[data-last]", `★ after 1s finish | ★ done → Ready | ★ ${ON_ROLL} 8.0s queue Roll`);
  await game.do("update", 3);
  await sees(page, ACTIVE, "Roll");
  await sees(page, ".row[data-last]", `★ ${ON_ROLL} queue Roll`);
  await game.do("coach", "again");
  await sees(page, WAITING, 'on word if word == "again" queued queue Roll | after 1s 1.0s finish');
  assert.equal(await page.locator(".seen").count(), 0);
});

test("a state that a hook queues has an arrow of its own", async (t) => {
  const { game, page } = await withBoxer(t, "roll");
  await game.do("update", 1);
  await game.do("coach", "duck");
  await sees(page, WAITING, "in code queued → Roll");
});

test("a cooldown does not hold back a rule that queues", async (t) => {
  const { game, page } = await withBoxer(t, "roll");
  await game.do("update", 1);
  await sees(page, `${box("Roll")} .head`, "Roll cooldown 3s 3.0s");
  await sees(page, ".verdict:first-child", `… anywhere: queue Roll ${ON_ROLL} waits for that message`);
});

test("a guarded timer counts down on its row, and is then due", async (t) => {
  const { game, page } = await withBoxer(t, "hit");
  await game.do("update", 0.5);
  await sees(page, WAITING, /^after 2s.* 1.5s → Ready$/);
  await game.do("update", 2);
  await sees(page, WAITING, /after 2s.* due → Ready$/);
  await game.do("coach", "hit");
  await sees(page, WAITING, /after 2s.* 2.0s → Ready$/);
  await sees(page, ".row[data-last]", /^★ on word .*"hit" restart Reel$/);
  assert.equal(await page.locator(".seen").count(), 0);
});

test("what a rule's action asks for is drawn from the rule's state", async (t) => {
  const game = await puppet(t);
  const states = `{ name = "duty", transitions = [{ on = "noise", do = ["doze"] }] }, { name = "lock_gate", parent = "duty" }, { name = "sleep" }`;
  await game.do("agent", "Cy", `version = 2\nstate = [${states}]`);
  await game.do("tell", "noise");
  const page = await open(t, game.url);
  await sees(page, `${box("anywhere in duty")} .row.seen`, "★ in code → sleep");
  assert.equal(await page.locator(".row.seen").count(), 1);
});
