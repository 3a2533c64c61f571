// The page beside a running game.

import assert from "node:assert/strict";
import { test } from "node:test";
import { ACTIVE, GUARD, box, choose, open, puppet, saveAndOpen, sees, start, withHero } from "./harness.js";

test("the page alone says why the village's guard is stuck", async (t) => {
  const page = await open(t, (await start(t, "inspect", "serve", "0")).url);
  await page.getByRole("option", { name: /south guard/ }).click();
  await sees(page, ".verdict:first-child", /^✕ lock_gate → sleep when time > 1 and keys > 0 does not hold ✓ time > 1 time = [\d.]+ ✕ keys > 0 keys = 0 guard.toml:43$/);
  await page.locator("#events").press("Home");
  await sees(page, "#events .item", /on pickpocket, do lose_key/);
});

test("states light up, and timers and cooldowns count down", async (t) => {
  const { game, page } = await withHero(t);
  await game.do("update", 0.5, 1);
  await game.do("update", 0.5, 1);
  await sees(page, box("Dash"), "Dash cooldown 5s 0.5s after 2s 1.5s → Stand");
  await sees(page, ".row[data-last]", "★ when |stamina| *stamina > 0 → Dash");
  assert.equal(await page.locator(".arrow[data-last]").count(), 1);

  await game.do("send", "stun");
  await game.do("send", "fight");
  await sees(page, ACTIVE, "Legs | Stunned | Arms | Fight | Combo | Jab");
  await sees(page, '.box[data-status="paused"] > .head', "Dash cooldown 5s 0.5s");

  for (const seconds of [1, 1.5, 2]) await game.do("update", seconds, 1);
  await sees(page, `${box("Dash")} .head`, "Dash cooldown 5s 3.0s");
  await sees(page, ".verdict:first-child", /^! Stand → Dash .* holds, but Dash is cooling for 3s$/);
});

test("a chosen moment stays while the game runs on", async (t) => {
  const { game, page } = await withHero(t);
  await game.do("update", 1, 1);
  await game.do("update", 2);
  await page.getByRole("option", { name: /Stand -> Dash/ }).click();
  await game.do("send", "fight");
  await game.do("update", 1);
  await sees(page, "#agents .item", /Hook/);
  await sees(page, ACTIVE, "Legs | Dash | Arms | Ready");
  await sees(page, ".verdict", "→ Stand -> Dash when |stamina| *stamina > 0 | … Dash → Stand timer, 2.0s left");

  await page.click("#now");
  await sees(page, ACTIVE, "Legs | Stand | Arms | Fight | Combo | Hook");
  await sees(page, "#lanes .lane", "Legs 4.0s | Stand 2.0s | Dash 2.0s | Arms 4.0s | Ready 3.0s | Fight 1.0s | Jab 1.0s | Hook 0.0s");
  await page.locator("#lanes svg").first().click();
  await sees(page, box("Dash"), "Dash cooldown 5s 1.0s after 2s 1.0s → Stand");
});

test("the chart follows a reload", async (t) => {
  const game = await puppet(t);
  await game.do("agent", "Cy", GUARD);
  const page = await open(t, game.url);
  await sees(page, ".box .name", "lock_gate | sleep");
  await game.do("reload", GUARD.replaceAll("sleep", "tavern"));
  await sees(page, ".box .name", "lock_gate | tavern");
  await page.locator("#events").press("Home");
  await sees(page, ".box .name", "lock_gate | sleep");
});

test("a message that a cooldown holds back, and a pop with nothing paused, say so", async (t) => {
  const game = await puppet(t);
  await game.do("agent", "Cy", `version = 2
[[state]]
name = "shout"
cooldown = "5s"
transitions = [{ after = "1s", to = "rest" }]
[[state]]
name = "rest"
transitions = [{ on = "noise", to = "shout" }, { after = "2.345678s", pop = true }]`);
  await game.do("update", 1);
  await game.do("tell", "noise");
  const page = await open(t, game.url);
  await sees(page, ".verdict > p", "waits for that message; shout is cooling for 5.0s | due in 2.3s; nothing is paused for a pop");
  await sees(page, '#events [data-kind="unhandled"]', '1.000s ? nobody handled "noise" on noise: shout is cooling for 5.0s');
});

test("names and messages stay text, live and saved", async (t) => {
  const evil = "</script><img src=x onerror=alert(1)><!--";
  const game = await puppet(t);
  await game.do("agent", evil, GUARD.replaceAll("lock_gate", evil.replaceAll("/", "")));
  await game.do("hero", "Ada");
  await game.do("send", evil);
  const live = await open(t, game.url);
  for (const page of [live, await saveAndOpen(t, live)]) {
    await sees(page, `#agent, ${ACTIVE}`, `${evil} | ${evil.replaceAll("/", "")}`);
    await choose(page, "Ada");
    await sees(page, '#events [data-kind="message"]', `0.000s » message "${evil}"`);
    assert.equal(await page.locator("img").count(), 0);
  }
});

test("it shows fields, final states, and the layers that are waited for", async (t) => {
  const game = await puppet(t);
  await game.do("cook", "Cy");
  await game.do("order", "dinner");
  const page = await open(t, game.url);
  await sees(page, `${box("Bake")} .fields, .verdict:first-child`, "{ heat: 16.76 } | = Bake { heat: 16.76 }");
  await sees(page, ".box:has(> .badges > .awaited) > .head .name", "Oven | Table");
  await game.do("update", 1);
  await sees(page, '.final[data-status="active"]', "Baked final 0.0s");
  await sees(page, ".box:has(> .badges > .awaited) > .head .name", "Table");
  await sees(page, ".verdict", /Dinner waits for the end of Table/);
});

test("a rule that acts on every frame takes one row", async (t) => {
  const game = await puppet(t);
  await game.do("agent", "Cy", `version = 2\nstate = [{ name = "sleep", transitions = [{ when = "keys > 0", do = ["hum"] }] }]`);
  for (let frame = 0; frame < 300; frame++) await game.do("update", 0.01, 1);
  await sees(await open(t, game.url), "#events .item", /^0.000s .*start[^|]*\| 0.010s → sleep stays [^|]* 300 times, until 3.000s[^|]*$/);
});

test("it shows a brain's memories, and how long the condition of a `for` has held", async (t) => {
  const game = await puppet(t);
  await game.do("agent", "Cy", `version = 3
memory = { noises = 0, fear = 0.1 }
[[state]]
name = "watch"
transitions = [{ on = "noise", do = [{ add = { noises = 1, fear = 0.2 } }] }, { when = "keys > 0", for = "3s", to = "sleep" }]
[[state]]
name = "sleep"`);
  const page = await open(t, game.url);
  await game.do("tell", "noise");
  for (const keys of [1, 0, 1, 1]) await game.do("update", 1, keys);
  await sees(page, ".verdict:first-child", /^= Memory (?=.*noises = 1)(?=.*fear = 0.3( |$))/);
  await sees(page, ".row .holding, .values", "held 2.0s | keys = 1 | held 2.0s");
});
