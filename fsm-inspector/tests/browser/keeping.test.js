// It never loses what it has shown.

import assert from "node:assert/strict";
import { test } from "node:test";
import { ACTIVE, GUARD, choose, lengthOf, puppet, saveAndOpen, sees, withHero } from "./harness.js";

/** Has Ada hear a word so many times, in rounds that the page keeps up with. Each gives two events. */
async function chatter(game, page, rounds, word = "hum") {
  for (let round = 0; round < rounds; round++) {
    await game.do("send", `${word} ${round}`, 200);
    // A read in the middle of the round shows the word too, so wait for one that begins after it.
    await (await page.waitForRequest(/agents\/1\//)).response();
    await sees(page, "#events .item", new RegExp(`"${word} ${round}"$`));
  }
}

async function crash(game, page) {
  await game.stop();
  await sees(page, "#status", /does not answer/);
}

test("after a crash it has the past of each agent that it has shown, and of each with an error", async (t) => {
  const { game, page } = await withHero(t);
  await chatter(game, page, 2);
  await game.do("hero", "Bo");
  const wasRead = page.waitForResponse(/agents\/2\//);
  for (const word of ["early", "drop", "late"]) await game.do("whisper", word, 1);
  await wasRead;
  await page.waitForResponse(/agents\/1\//);
  await crash(game, page);

  await page.click("#act");
  await sees(page, "#agent, #events .item", /^Bo \| .*start.*"early".*butter fingers/);
  await choose(page, "Ada");
  await sees(page, "#agent, #moment, #why-heading", "Ada | WHY IT WAS HERE LAST | Last seen · 0.000s");
  assert.equal(await lengthOf(page, "#events"), 801);

  const saved = await saveAndOpen(t, page);
  await sees(saved, "#status, #agent", "Recorded | Ada");
  assert.equal(await lengthOf(saved, "#events"), 801);
  await saved.click("#act");
  await sees(saved, "#agent, #events .item", /^Bo \| .*"early".*butter fingers/);
});

test("a saved file has all that the page had, its gaps too, and what the game has of the others", async (t) => {
  const { game, page } = await withHero(t);
  await game.do("agent", "Cy", GUARD);
  await game.do("tell", "unseen");
  await game.do("tell", "last");
  await chatter(game, page, 2);
  await page.context().setOffline(true);
  await sees(page, "#status", /does not answer/);
  await game.do("send", "missed", 300);
  await page.context().setOffline(false);
  await sees(page, "#missed", "events missed in 1 place");

  const whileLive = await saveAndOpen(t, page);
  await crash(game, page);
  for (const it of [page, whileLive, await saveAndOpen(t, page)]) {
    await sees(it, "#missed", "events missed in 1 place");
    assert.equal(await lengthOf(it, "#events"), 1 + 800 + 1 + 500);
  }
  await choose(whileLive, "Cy");
  await sees(whileLive, "#events .item", /start.*"unseen".*"last"/);
});

test("a moment that is being read stays, and is saved, though the game runs far ahead", async (t) => {
  const { game, page } = await withHero(t);
  await game.do("send", "first");
  await page.getByRole("option", { name: /message "first"/ }).click();
  for (let round = 0; round < 11; round++) {
    await game.do("send", "hum", 200);
    for (let beat = 0; beat < 2; beat++) await page.waitForResponse(/agents\/1\//);
  }
  const saved = await saveAndOpen(t, page);
  await saved.locator("#events").press("Home");
  await sees(saved, "#events .item", /start.*"first"/);
  await page.click("#now");
  await sees(page, "#missed", "202 earlier steps not kept");
});

test("a restart leaves a reader of the past in the old run, which can be saved", async (t) => {
  const { game, page } = await withHero(t);
  await game.do("update", 1, 1);
  await game.do("send", "drop");
  await page.getByRole("option", { name: /Stand -> Dash/ }).click();
  await sees(page, "#notice", /butter fingers/);
  await crash(game, page);
  const again = await puppet(t, new URL(game.url).port);
  await again.do("hero", "Ada");
  await sees(page, "#status, #banner p, #moment", "An earlier run | The game has restarted This is the run before that. | The past · 1.000s");
  await sees(await saveAndOpen(t, page), "#notice, #events .item", /butter fingers.*Stand -> Dash/);

  await page.click("#act");
  await sees(page, "#status, #notice-count:visible, #moment", "Live | Now · 0.000s");
  await page.selectOption("#runs", { label: "Run 1, ended" });
  await sees(page, "#notice-count, #moment", "1 error | The past · 1.000s");
});

test("otherwise it follows the game into its new run, finds the same agent, and says so", async (t) => {
  const { game, page } = await withHero(t);
  await choose(page, "Ada");
  await crash(game, page);
  const again = await puppet(t, new URL(game.url).port);
  await again.do("agent", "Cy", GUARD);
  await sees(page, "#status, #notice-heading, #agent", "Live | The game has restarted | Cy");
  await again.do("hero", "Ada");
  await again.do("send", "stun");
  await sees(page, ACTIVE, "Legs | Stunned | Arms | Ready");
  await page.click("#act");
  await sees(page, `#status, ${ACTIVE}`, "An earlier run | Legs | Stand | Arms | Ready");
});
