// A designer's sandbox, on the roster of the example `enemy`.

import assert from "node:assert/strict";
import { cpSync, mkdirSync, mkdtempSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { fileURLToPath } from "node:url";
import axe from "axe-core";
import { ACTIVE, folder, open, saveAndOpen, sees, start } from "./harness.js";

const ROSTER = fileURLToPath(new URL("../../../examples/assets", import.meta.url));

const tryOut = async (t, file, options) => open(t, (await start(t, "enemy", "--try", file)).url, options);
const press = (page, name) => page.locator("#controls").getByRole("button", { name, exact: true }).click();

/** Opens a brain with time standing still at its start. */
async function paused(t, file, options) {
  const page = await tryOut(t, file, options);
  await press(page, "Pause");
  await sees(page, "#status, #play", "Sandbox | Play");
  return page;
}

test("a designer makes the boss change phase and stagger, and saves that run", async (t) => {
  const page = await tryOut(t, join(ROSTER, "boss.toml"));
  await sees(page, ACTIVE, "patrol");
  await page.getByRole("switch", { name: "player_in_view" }).check();
  await sees(page, ACTIVE, /^fight \| testing/);
  const slider = await page.getByRole("slider", { name: "health" }).boundingBox();
  await page.mouse.move(slider.x + slider.width - 8, slider.y + slider.height / 2);
  await page.mouse.down();
  await page.mouse.move(slider.x + slider.width / 2, slider.y + slider.height / 2, { steps: 10 });
  await page.mouse.up();
  await sees(page, ACTIVE, /^fight \| dueling/);
  await press(page, "Pause");
  for (let hit = 0; hit < 5; hit++) await press(page, "hit");
  await sees(page, ACTIVE, "staggered");
  assert.equal(await page.getByRole("spinbutton", { name: "health" }).inputValue(), "15");

  const saved = await saveAndOpen(t, page);
  await sees(saved, `#status, #controls:visible, ${ACTIVE}, .verdict:first-child`, "Recorded | staggered | = Memory hits = 0 phase = 2");
  await sees(saved, "#events .item", /take_damage\(1\).*push\(staggered\).*say\("Oof!"\) on entering staggered$/);
});

test("time is stepped and sped up, a state is finished, and the brain starts again", async (t) => {
  const file = join(mkdtempSync(join(folder, "brains-")), "sentry.toml");
  writeFileSync(file, `version = 3
state = [
  { name = "doze", transitions = [{ when = "distance < 2", to = "aim" }] },
  { name = "aim", update = ["mark_player"], done = "wait" },
  { name = "wait", transitions = [{ after = "60s", to = "leave" }] },
  { name = "leave" },
]`);
  const page = await paused(t, file);
  const distance = page.getByRole("spinbutton", { name: "distance" });
  await distance.fill("1.25");
  await distance.press("Enter");
  await sees(page, `${ACTIVE}, .verdict`, /^doze \| ✓ doze → aim .*distance = 1.25/);
  await press(page, "Step");
  for (let step = 0; step < 6; step++) await page.keyboard.press(".");
  await sees(page, '.box[data-status="active"] .head', "aim 0.1s");
  await sees(page, '#events [data-kind="action"]', /^\S+ ▸ mark_player on every frame of aim$/);
  await press(page, "aim");
  await sees(page, `.row[data-last], ${ACTIVE}`, "★ done → wait | wait");

  await page.selectOption("#speed", "16");
  await press(page, "Play");
  await sees(page, ACTIVE, "leave");
  await page.fill("#seed", "42");
  await page.press("#seed", "Enter");
  await sees(page, `${ACTIVE}, #events .item`, /^doze .*started again, with the seed 42/);
  assert.equal(await distance.inputValue(), "4");
});

test("saving a part reloads the brain, and a mistake shows until it is mended", async (t) => {
  const brains = mkdtempSync(join(folder, "brains-"));
  cpSync(ROSTER, brains, { recursive: true });
  mkdirSync(join(brains, "castle"));
  writeFileSync(join(brains, "castle/king.toml"), 'version = 3\nextends = "../boss"');
  const [page, part] = [await paused(t, join(brains, "castle/king.toml")), join(brains, "parts/volley.toml")];
  const good = readFileSync(part, "utf8");
  writeFileSync(part, good.replace('to = "shoot"', 'to = "shot"'));
  await sees(page, "#banner > p", /^volley.toml:\d+ · the old version runs there is no state .*shot`/);
  writeFileSync(part, good.replace('after = "500ms"', 'when = { sees_player = 7 }'));
  await sees(page, "#banner > p, #decisions label", "Loaded castle/king. | player_in_view | sees_player(7)");
});

test("its controls pass the checks of contrast and of roles", async (t) => {
  const page = await paused(t, join(ROSTER, "boss.toml"), { bypassCSP: true });
  await page.evaluate(axe.source);
  const { violations } = await page.evaluate(() => window.axe.run("#controls", { runOnly: ["wcag2a", "wcag2aa"] }));
  assert.deepEqual(violations.flatMap((it) => it.nodes.map((node) => `${node.html}: ${node.failureSummary}`)), []);
});
