// The page beside a running game.

import assert from "node:assert/strict";
import { join } from "node:path";
import { test } from "node:test";
import { ACTIVE, GUARD, box, folder, open, puppet, sees, start } from "./harness.js";

async function withHero(t) {
  const game = await puppet(t);
  await game.do("hero", "Ada");
  const page = await open(t, game.url);
  await sees(page, ACTIVE, "Legs | Stand | Arms | Ready");
  return { game, page };
}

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
  await sees(page, '.box[data-status="paused"] > .head', "Dash cooldown 5s paused");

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
  await sees(page, "#events .item", /enter Combo::Hook/);
  await sees(page, ACTIVE, "Legs | Dash | Arms | Ready");
  await sees(page, ".verdict", "→ Stand -> Dash when |stamina| *stamina > 0 | … Dash → Stand timer, 2.0s left");

  await page.click("#now");
  await sees(page, ACTIVE, "Legs | Stand | Arms | Fight | Combo | Hook");
  await sees(page, "#lanes .lane", "Legs 4.0s | Stand 2.0s | Dash 2.0s | Arms 4.0s | Ready 3.0s | Fight 1.0s | Jab 1.0s | Hook 0.0s");
  await page.locator("#lanes svg").first().click();
  await sees(page, box("Dash"), "Dash cooldown 5s 1.0s after 2s 1.0s → Stand");
});

test("agents are searched and counted", async (t) => {
  const { game, page } = await withHero(t);
  await game.do("hero", "Bo");
  await game.do("agent", "Cy", GUARD);
  await game.do("send", "stun");
  await sees(page, ".chip", /Legs 2 .*lock_gate 1/);
  await page.getByRole("button", { name: "Stunned 1" }).click();
  await sees(page, "#agents .item", "Ada Stunned, Ready · 0s");
  await page.getByRole("button", { name: "Stunned 1" }).click();
  await page.fill("#search", "LOCK");
  await sees(page, "#agents .item", "Cy lock_gate · 0s");
  await game.do("despawn");
  await page.fill("#search", "ada");
  await sees(page, "#agents .item", "Ada gone");
});

test("an error in any agent is on top, and leads to its moment", async (t) => {
  const game = await puppet(t);
  await game.do("agent", "Cy", GUARD);
  await game.do("hero", "Ada");
  const page = await open(t, game.url);
  await game.do("update", 1);
  await game.do("send", "drop");
  await game.do("update", 1, 1);
  await sees(page, "#faults", "1 error Ada, at 1.000s: `Hero::Fumble` failed in `on_enter`: butter fingers Show");
  await page.click("#show-fault");
  await sees(page, "#agent, #moment", "Ada | The past · 1.000s");
  await sees(page, ".row.seen", "★ in code → Ready");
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

test("it says when it has missed events", async (t) => {
  const { game, page } = await withHero(t);
  await game.do("send", "hum");
  await sees(page, "#events .item", /nobody handled/);
  await page.context().setOffline(true);
  await sees(page, "#status", /does not answer/);
  await game.do("send", "hum", 300);
  await page.context().setOffline(false);
  await sees(page, "#missed", "events missed in 1 place");
  await page.locator("#events").press("Home");
  await sees(page, '#events [data-kind="missed"]', /Missed 50 steps/);
});

test("it finds the game again after a restart, and the same agent", async (t) => {
  const { game, page } = await withHero(t);
  await page.getByRole("option", { name: /Ada/ }).click();
  await game.stop();
  await sees(page, "#status, #agent", "The game does not answer. Trying again… | Ada");
  const again = await puppet(t, new URL(game.url).port);
  await again.do("agent", "Cy", GUARD);
  await sees(page, "#status, #agent", "Live | Cy");
  await again.do("hero", "Ada");
  await again.do("send", "stun");
  await sees(page, ACTIVE, "Legs | Stunned | Arms | Ready");
});

test("what the page has of a game that has crashed can be saved", async (t) => {
  const { game, page } = await withHero(t);
  await game.do("agent", "Cy", GUARD);
  await game.do("send", "</script>");
  await game.do("send", "stun");
  await sees(page, "#agents .item", /Ada Stunned.*Cy/);
  await sees(page, ACTIVE, /Stunned/);
  await game.stop();
  await sees(page, "#status", /does not answer/);
  const [download] = await Promise.all([page.waitForEvent("download"), page.click("#save")]);
  await download.saveAs(join(folder, "crash.html"));
  const saved = await open(t, `file://${join(folder, "crash.html")}`, { offline: true });
  await sees(saved, "#status, #agents .item", "Recorded | Ada Stunned, Ready · 0s | Cy lock_gate · 0s");
  await sees(saved, "#events .item", /nobody handled "<\/script>".*Stunned/);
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
  await sees(page, ".verdict > p", "waits for that message; shout is cooling for 5.0s | due in 2.35s; nothing is paused for a pop");
  await sees(page, '#events [data-kind="unhandled"]', '1.000s ? nobody handled "noise" on noise: shout is cooling for 5.0s');
});

test("names and messages stay text, live and saved", async (t) => {
  const evil = "</script><img src=x onerror=alert(1)><!--";
  const game = await puppet(t);
  await game.do("agent", evil, GUARD.replaceAll("lock_gate", evil.replaceAll("/", "")));
  await game.do("hero", "Ada");
  await game.do("send", evil);
  const live = await open(t, game.url);
  const [download] = await Promise.all([live.waitForEvent("download"), live.click("#save")]);
  await download.saveAs(join(folder, "evil.html"));
  for (const page of [live, await open(t, `file://${join(folder, "evil.html")}`, { offline: true })]) {
    await sees(page, `#agent, ${ACTIVE}`, `${evil} | ${evil.replaceAll("/", "")}`);
    await page.getByRole("option", { name: /Ada/ }).click();
    await sees(page, '#events [data-kind="message"]', `0.000s » message "${evil}"`);
    assert.equal(await page.locator("img").count(), 0);
  }
});
