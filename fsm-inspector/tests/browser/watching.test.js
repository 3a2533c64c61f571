// A real chart can be watched.

import assert from "node:assert/strict";
import { test } from "node:test";
import { ACTIVE, boss, box, choose, open, puppet, sees, withHero } from "./harness.js";

/** Runs in the page: what is wrong with how the active states and their rules are shown. */
function illegible() {
  const view = document.getElementById("view").getBoundingClientRect();
  const scale = new DOMMatrix(document.getElementById("picture").style.transform).a;
  const leaves = document.getElementById("standing").textContent.split(" · ")[1].split(", ");
  const active = [...document.querySelectorAll('.box[data-status="active"]')];
  const faults = leaves.filter((name) => !active.some((it) => it.ariaLabel === name && it.matches(".card"))).map((it) => `${it} is not drawn`);
  const rules = ["anywhere", ...active.map((it) => `anywhere in ${it.ariaLabel}`)].flatMap((it) => document.querySelector(`[aria-label="${it}"]`) ?? []);
  for (const it of [...active, ...rules].flatMap((it) => [...it.querySelectorAll(":scope > .head > .name, :scope > .row > *")])) {
    const { left, top, right, bottom } = it.getBoundingClientRect();
    if (left < view.left || top < view.top || right > view.right || bottom > view.bottom) faults.push(`${it.textContent} is out of view`);
    if (parseFloat(getComputedStyle(it).fontSize) * scale < 11) faults.push(`${it.textContent} is too small`);
  }
  return leaves.length === 2 ? faults : ["a layer is missing"];
}

async function withBoss(t, options) {
  const game = await puppet(t);
  await game.do("agent", "boss", boss());
  const page = await open(t, game.url, options);
  await sees(page, ACTIVE, "body | calm | calm_stalk | voice | silent");
  return { game, page };
}

/** Plays for some seconds of game time, and waits for the page. */
async function play(game, page, from, to) {
  for (let frame = 0; frame < 8 * (to - from); frame++) await game.do("update", 1 / 8);
  await sees(page, "#moment", to < 60 ? `Now · ${to}.000s` : `Now · 1m ${to - 60}.000s`);
}

/** Runs in the page: where each thing is that a reader of the past may be pointing at. */
const places = () => [...document.querySelectorAll("#view, .box, .arrow, .lane, .lane path, #events .item")].map((it) => JSON.stringify([it.textContent, it.getBoundingClientRect()]));

test("a boss of 40 states has each active state in view and legible, for a minute, in the past, and after another agent", async (t) => {
  const { game, page } = await withBoss(t);
  const narrow = await open(t, game.url, { viewport: { width: 900, height: 800 } });
  assert.equal(await page.locator("#state-names option").count(), 40);
  for (let second = 1; second <= 60; second++) {
    await play(game, page, second - 1, second);
    for (const it of [page, narrow]) assert.deepEqual(await it.evaluate(illegible), [], `at ${second}s`);
  }
  await page.selectOption("#span", "1e9");
  for (const [place, phase] of [["50", "calm"], ["150", "angry"], ["250", "desperate"]]) {
    await page.fill("#scrub", place);
    await sees(page, ACTIVE, new RegExp(`^body \\| ${phase} \\|`));
    assert.deepEqual(await page.evaluate(illegible), []);
  }
  await game.do("agent", "twin", boss());
  await choose(page, "twin");
  await sees(page, ACTIVE, "body | calm | calm_stalk | voice | silent");
  assert.deepEqual(await page.evaluate(illegible), []);
});

test("a state is found by its name, which ends the following until a key resumes it", async (t) => {
  const { game, page } = await withBoss(t);
  await page.keyboard.press("f");
  await page.keyboard.type("desperate_sla");
  await page.keyboard.press("Enter");
  await sees(page, ".found .name", "desperate_slash");
  const [found, view] = [await page.locator(".found").boundingBox(), await page.locator("#view").boundingBox()];
  assert.ok(Math.abs(found.x + found.width / 2 - view.x - view.width / 2) < 2 && Math.abs(found.y + found.height / 2 - view.y - view.height / 2) < 2);
  await play(game, page, 0, 21);
  assert.deepEqual(await page.locator(".found").boundingBox(), found);
  assert.notDeepEqual(await page.evaluate(illegible), []);

  await page.locator("#view").press("a");
  assert.deepEqual(await page.evaluate(illegible), []);
  await page.locator("#view").press("ArrowLeft");
  assert.equal(await page.getAttribute("#follow", "aria-pressed"), "false");
});

test("while the reader looks at the past, nothing moves", async (t) => {
  const { game, page } = await withHero(t);
  await game.do("send", "hum", 20);
  await game.do("update", 1, 1);
  await page.getByRole("option", { name: /Stand -> Dash/ }).click();
  await sees(page, "#moment", "The past · 1.000s");
  const before = await page.evaluate(places);
  for (const word of ["drop", "stun", "fight"]) await game.do("send", word);
  await game.do("update", 40);
  await sees(page, "#notice, #agents .item", /butter fingers.*Hook/);
  assert.deepEqual(await page.evaluate(places), before);
});

test("panels are resized and hidden, and what is fitted stays so", async (t) => {
  const { page } = await withBoss(t);
  const frame = (selector) => page.locator(selector).boundingBox();
  /** The narrowest margin of the map, which is the view's own if it is fitted. */
  const isFitted = () => page.waitForFunction(() => {
    const [view, ...boxes] = [...document.querySelectorAll("#view, .box, .arrow")].map((it) => it.getBoundingClientRect());
    const margin = Math.min(...boxes.flatMap((it) => [it.left - view.left, view.right - it.right, it.top - view.top, view.bottom - it.bottom]));
    return margin >= 0 && margin < 30;
  });
  await page.click("#fit");
  await isFitted();
  const [{ width }, edge] = [await frame("#why"), await frame("#why-edge")];
  await page.mouse.move(edge.x + 3, edge.y + 100);
  await page.mouse.down();
  await page.mouse.move(edge.x - 197, edge.y + 100);
  await page.mouse.up();
  assert.equal((await frame("#why")).width, Math.round(width + 200));
  await isFitted();
  const { height } = await frame("#timeline");
  await page.locator("#timeline-edge").press("ArrowUp");
  assert.equal((await frame("#timeline")).height, Math.round(height + 20));
  for (const panel of ["side", "why", "timeline"]) await page.click(`#${panel}-toggle`);
  await isFitted();
  await page.reload();
  await sees(page, "#agent", "boss");
  assert.equal((await frame("#view")).width, 1440);
});

test("a folded box stays under the pointer, and folds and the theme outlast a reload", async (t) => {
  const { page } = await withHero(t);
  const fold = page.getByRole("button", { name: "Fold Arms" });
  const before = await fold.boundingBox();
  await fold.click();
  await sees(page, ACTIVE, "Legs | Stand | Arms");
  const after = await fold.boundingBox();
  assert.ok(Math.hypot(after.x - before.x, after.y - before.y) < 2);
  await page.click("#theme");
  await page.reload();
  await sees(page, ACTIVE, "Legs | Stand | Arms");
  assert.equal(await page.evaluate(() => getComputedStyle(document.body).backgroundColor), "rgb(23, 27, 35)");
});

test("arrows have a contrast of 3 to 1 in both themes", async (t) => {
  const { page } = await withHero(t);
  for (const theme of ["light", "dark"]) {
    const ratios = await page.evaluate(() => {
      const pixel = document.createElement("canvas").getContext("2d");
      const luminance = (...layers) => {
        for (const colour of layers) Object.assign(pixel, { fillStyle: colour }).fillRect(0, 0, 1, 1);
        const linear = [...pixel.getImageData(0, 0, 1, 1).data].map((it) => it / 255).map((it) => (it <= 0.04045 ? it / 12.92 : ((it + 0.055) / 1.055) ** 2.4));
        return 0.2126 * linear[0] + 0.7152 * linear[1] + 0.0722 * linear[2] + 0.05;
      };
      const [canvas, group] = ["#view", ".box.group"].map((it) => getComputedStyle(document.querySelector(it)).backgroundColor);
      const grounds = [luminance(canvas), luminance(canvas, group, group, group)];
      const strokes = [...document.querySelectorAll(".arrow")].map((it) => luminance(getComputedStyle(it).color));
      return strokes.flatMap((stroke) => grounds.map((ground) => Math.max(stroke / ground, ground / stroke)));
    });
    assert.ok(ratios.length && Math.min(...ratios) >= 3, `${theme}: ${Math.min(...ratios)}`);
    await page.click("#theme");
  }
});

test("a long rule is shown whole", async (t) => {
  const game = await puppet(t);
  const long = (end) => `{ when = "${"keys > 1 and time > 2 and ".repeat(4)}keys > ${end}", to = "sleep" }`;
  await game.do("agent", "Cy", `version = 2\nstate = [{ name = "watch", transitions = [${long(7)}, ${long(8)}] }, { name = "sleep" }]`);
  const page = await open(t, game.url);
  await sees(page, `${box("watch")} .label`, /keys > 7 \| .*keys > 8$/);
  const isCut = await page.locator(".label").evaluateAll((labels) => labels.map((it) => {
    return it.scrollWidth > it.clientWidth || it.getBoundingClientRect().bottom > it.closest(".box").getBoundingClientRect().bottom;
  }));
  assert.deepEqual(isCut, [false, false]);
});

test("the first step back goes to the newest event", async (t) => {
  const { game, page } = await withHero(t);
  await game.do("update", 1, 1);
  await sees(page, ACTIVE, /Dash/);
  await page.keyboard.press("[");
  await sees(page, "#moment, #events [aria-selected=true]", /^The past · 1.000s \| .*Stand -> Dash/);
});
