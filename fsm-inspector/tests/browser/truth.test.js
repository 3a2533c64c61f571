// It never says what is not so.

import assert from "node:assert/strict";
import { mkdtempSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { ACTIVE, GUARD, box, choose, folder, open, puppet, saveAndOpen, sees, withHero } from "./harness.js";

test("a mistake in a brain file shows until a good save, and so do warnings", async (t) => {
  const [game, brains] = [await puppet(t), mkdtempSync(join(folder, "brains-"))];
  const save = async (text) => {
    writeFileSync(join(brains, "guard.toml"), text);
    await game.do("rescan");
  };
  writeFileSync(join(brains, "guard.toml"), GUARD);
  await game.do("library", brains, "guard");
  const page = await open(t, game.url);
  await save(GUARD.replace('to = "sleep"', 'to = "slep"'));
  const mistake = "guard.toml:4 · the old version runs there is no state `slep`: did you mean `sleep`?";
  await sees(page, "#banner > p, #notice-count", `${mistake} | 1 mistake`);
  await sees(await saveAndOpen(t, page), "#banner > p", mistake);
  await page.click("#notice-count");
  await sees(page, "#notices pre", /to = "slep".*\^{6}/);

  await save(`${GUARD}\n[[state]]\nname = "attic"`);
  await sees(page, '#banner[data-level="warning"] > p, #notice-count', /^guard.toml:8 .*`attic`.* \| 1 warning$/);
  await save(GUARD);
  await sees(page, "#banner > p, #notice-count:visible", "Loaded guard.");
});

test("the verdicts of a state that has been left are gone, live and saved", async (t) => {
  const game = await puppet(t);
  await game.do("agent", "Cy", GUARD);
  const page = await open(t, game.url);
  await game.do("update", 2);
  await sees(page, ".row", /^✕ when/);
  await game.do("tick", 0.01, 1);
  await sees(page, ACTIVE, "sleep");
  for (const it of [page, await saveAndOpen(t, page)]) await sees(it, ".row, .verdict", "★ when time > 1 and keys > 0 → sleep");
});

test("a moment among missed steps is not known, and an error that is no longer kept says so", async (t) => {
  const { game, page } = await withHero(t);
  await game.do("update", 5);
  await sees(page, "#moment", "Now · 5.000s");
  await page.context().setOffline(true);
  await sees(page, "#status", /does not answer/);
  await game.do("send", "drop");
  await game.do("update", 15, 1);
  await game.do("send", "hum", 300);
  await page.context().setOffline(false);
  await sees(page, "#missed", "events missed in 1 place");

  await page.locator("#lanes svg").first().click();
  await sees(page, `#standing, ${ACTIVE}, #why-note`, "Hero · not known | Nothing is known of this moment: the page missed 52 steps after 5.000s.");
  await page.locator("#lanes svg").first().click({ position: { x: 10, y: 5 } });
  await sees(page, ACTIVE, "Legs | Stand | Arms | Ready");
  await page.click("#act");
  await sees(page, "#notice", /^The steps of Ada at 5.000s are no longer kept.*butter fingers$/);
});

test("the banner has the newest error, can be dismissed, and leads to earlier ones, whose state is marked", async (t) => {
  const { game, page } = await withHero(t);
  await game.do("hero", "Bo");
  for (const hero of [0, 1, 0, 1]) {
    await game.do("update", 1);
    await game.do("whisper", "drop", hero);
  }
  await sees(page, "#notice-heading, #notice-count", "Bo, at 4.000s | 4 errors");
  await page.click("#dismiss");
  await sees(page, "#banner > p", "No new errors.");
  await game.do("whisper", "drop", 0);
  await sees(page, "#notice-heading", "Ada, at 4.000s");

  await choose(page, "Bo");
  await sees(page, "#events .item", /4.000s/);
  await page.click("#notice-count");
  await sees(page, "#notices b", "Ada, at 4.000s | Bo, at 4.000s | Ada, at 3.000s | Bo, at 2.000s | Ada, at 1.000s");
  await page.locator("#notices button").last().click();
  await sees(page, "#agent, #moment", "Ada | The past · 1.000s");
  await sees(page, ".box[data-failed]", "Fumble ★ in code → Ready ! failed");
});

test("it asks for the context only in a game that does not lend it", async (t) => {
  const game = await puppet(t);
  for (const name of ["Cy", "Di"]) await game.do("agent", name, GUARD);
  await game.do("tick", 3);
  const page = await open(t, game.url);
  await sees(page, "#why-note", /lend the context/);
  await game.do("update", 1);
  await sees(page, "#agents .item, .verdict", /Di lock_gate 4s .*does not hold/);
  const notes = await page.evaluateHandle(() => {
    const [notes, note] = [[], document.getElementById("why-note")];
    new MutationObserver(() => notes.push(note.textContent)).observe(note, { childList: true });
    return notes;
  });
  await choose(page, "Di");
  await sees(page, "#agent, .verdict", /^Di .*does not hold/);
  assert.deepEqual(await notes.jsonValue(), []);
});

test("an inner machine is shown as the outer one is", async (t) => {
  const game = await puppet(t);
  for (const name of ["Cy", "Di"]) await game.do("cook", name);
  await game.do("order", "soup");
  await game.do("update", 0.5);
  const page = await open(t, game.url);
  await sees(page, "#census .item", "All agents 2 | Cook 2 | Idle 1 | Stir 1 | Pot 1 | Idle 1");
  for (const seconds of [1.5, 3]) await game.do("update", seconds);
  await sees(page, "#agents .item", "Cy Boil 3s | Di Idle 5s");
  await sees(page, "#events .item", /2.000s → Pot: Idle -> Boil after 2s$/);
  await sees(page, ".row[data-last], [data-status=cooling] .head", "Idle start cooldown 20s 17.0s | ★ after 2s → Boil");
  await sees(page, box("Boil"), /^Boil 3.0s .*after 8s 5.0s → Burn/);

  await game.do("order", "phone");
  await game.do("update", 4);
  await sees(page, `${box("Phone")} .head`, "Phone 4.0s");
  await sees(page, `${box("Boil")}[data-status="paused"]`, /^Boil 3.0s .*after 8s 5.0s → Burn/);
  for (const seconds of [1, 5]) await game.do("update", seconds);
  await sees(page, ".box[data-failed] .name", "Burn");
});

test("a paused state's time stands still, and one that is pushed over itself shows both visits", async (t) => {
  const { game, page } = await withHero(t);
  for (const seconds of [1, 0.5]) await game.do("update", seconds, 1);
  await game.do("send", "stun");
  await game.do("update", 0.75);
  await game.do("send", "stun");
  await game.do("update", 0.5);
  await sees(page, `${box("Stunned")}[data-status="active"]`, "Stunned 0.5s after 1s 0.5s pop ‖ 1 paused");
  await sees(page, `${box("Dash")}[data-status="paused"]`, "Dash cooldown 5s 0.5s after 2s 1.5s → Stand");
  await sees(page, '.verdict[data-verdict="paused"]', /Dash paused after 0.5s \| ‖ Stunned paused after 0.8s \| ‖ Dash → Stand timer, paused with 1.5s left/);
});

test("names in Hebrew and Arabic leave arrows and times as they are", async (t) => {
  const game = await puppet(t);
  await game.do("agent", "שומר", 'version = 2\nstate = [{ name = "שער", transitions = [{ after = "1s", to = "نوم" }] }, { name = "نوم" }]');
  await game.do("update", 1);
  await game.do("update", 1);
  const page = await open(t, game.url);
  await sees(page, "#events .item", /نوم/);
  /** The characters of an element from left to right, as they are drawn. */
  const drawn = (selector) => page.locator(selector).last().evaluate((element) => {
    const [walker, letters] = [document.createTreeWalker(element, NodeFilter.SHOW_TEXT), []];
    for (let node; (node = walker.nextNode()); ) {
      for (let at = 0; at < node.length; at++) {
        const range = new Range();
        range.setStart(node, at);
        range.setEnd(node, at + 1);
        letters.push([range.getBoundingClientRect().left, node.data[at]]);
      }
    }
    return letters.sort(([a], [b]) => a - b).map(([, it]) => it).join("");
  });
  const leftward = (name) => [...name].reverse().join("");
  assert.equal(await drawn("#events .item > :nth-child(3)"), `${leftward("שער")} -> ${leftward("نوم")}`);
  assert.equal(await drawn("#agents .item"), `${leftward("שומר")}${leftward("نوم")}1s`);
});

test("late moments keep their seconds, and values lose their noise but not their meaning", async (t) => {
  const game = await puppet(t);
  await game.do("agent", "Cy", GUARD.replace("time > 1 and keys > 0", "time > 99999 or time < 30 and keys > 0"));
  const page = await open(t, game.url);
  await game.do("update", 16.760002);
  await sees(page, ".values", "time = 16.76 | time = 16.76 | keys = 0");
  await game.do("update", 13.239996);
  await sees(page, ".values", "time = 30 | time = 29.999998 | keys = 0");
  await game.do("update", 4053.250002);
  await game.do("tell", "late");
  await sees(page, "#events .item > :first-child", "0.000s | 1h 8m 3.250s | 1h 8m 3.250s");
});

test("agents that share a name are told apart, also after a reload", async (t) => {
  const { game, page } = await withHero(t);
  await game.do("hero", "Ada");
  await game.do("whisper", "stun", 1);
  await sees(page, "#agents .item", "Ada #1 Stand, Ready 0s | Ada #2 Stunned, Ready 0s");
  await choose(page, "#2");
  await page.reload();
  await sees(page, `#agent, ${ACTIVE}`, "Ada #2 | Legs | Stunned | Arms | Ready");
});
