// The picture, the keyboard and the themes.

import assert from "node:assert/strict";
import { test } from "node:test";
import axe from "axe-core";
import { ACTIVE, box, open, puppet, sees, tangle } from "./harness.js";

/** Runs in the page. */
function flaws() {
  const boxes = [...document.querySelectorAll(".box")].map((it) => {
    const [left, top] = [it.offsetLeft, it.offsetTop];
    return { name: it.ariaLabel, isCard: !it.matches(".group"), left, top, right: left + it.offsetWidth, bottom: top + it.offsetHeight };
  });
  const holds = (a, b) => a.left < b.left && a.top < b.top && a.right > b.right && a.bottom > b.bottom;
  const meets = (a, b) => a.left < b.right && b.left < a.right && a.top < b.bottom && b.top < a.bottom;
  const found = boxes.flatMap((a, index) =>
    boxes.slice(index + 1).filter((b) => meets(a, b) && (a.isCard || !holds(a, b))).map((b) => `${a.name} overlaps ${b.name}`),
  );
  const cards = boxes.filter((it) => it.isCard);
  for (const line of document.querySelectorAll(".arrow > :first-child")) {
    const length = line.getTotalLength();
    for (let at = 2; at < length - 2; at += Math.max(8, length / 60)) {
      const { x, y } = line.getPointAtLength(at);
      const crossed = cards.find((it) => holds(it, { left: x, right: x, top: y, bottom: y }));
      if (crossed) found.push(`an arrow crosses ${crossed.name}`);
    }
    const { x, y } = line.getPointAtLength(length);
    if (!boxes.some((it) => [it.left, it.right].some((side) => Math.abs(side - x) < 1) && y > it.top && y < it.bottom)) found.push("an arrow ends nowhere");
  }
  return found;
}

test("no boxes overlap and no arrow crosses a state, in charts of up to 200", async (t) => {
  const game = await puppet(t);
  const sizes = [2, 3, 5, 8, 13, 21, 34, 55, 200];
  for (const size of sizes) await game.do("agent", `of ${size}.`, tangle(size, size));
  const page = await open(t, game.url);
  for (const size of sizes) {
    await page.getByRole("option", { name: `of ${size}.` }).click();
    await sees(page, "#agent", `of ${size}.`);
    await page.click("#all");
    await page.waitForFunction((size) => document.querySelectorAll(".box:not(.any)").length === size, size);
    assert.deepEqual(await page.evaluate(flaws), [], `of ${size}`);
  }
});

test("it pans, zooms and folds by pointer", async (t) => {
  const game = await puppet(t);
  await game.do("hero", "Ada");
  const page = await open(t, game.url);
  const frame = () => page.locator(box("Dash")).boundingBox();
  const before = await frame();
  await page.mouse.move(before.x + 40, before.y + 10);
  await page.mouse.down();
  await page.mouse.move(before.x + 70, before.y + 30);
  await page.mouse.up();
  const moved = await frame();
  assert.deepEqual([moved.x - before.x, moved.y - before.y].map(Math.round), [30, 20]);
  await page.mouse.wheel(0, -200);
  await page.waitForFunction(([it, width]) => document.querySelector(it).getBoundingClientRect().width > 1.2 * width, [box("Dash"), moved.width]);
  await page.click("#fit");
  assert.deepEqual(await frame(), before);

  await page.getByRole("button", { name: "Fold Legs" }).click();
  await sees(page, ACTIVE, "Legs | Arms | Ready");
});

test("all of it works by keyboard", async (t) => {
  const game = await puppet(t);
  for (const name of ["Ada", "Bo", "Bob"]) await game.do("hero", name);
  await game.do("update", 1, 1);
  const page = await open(t, game.url);
  const press = async (...keys) => {
    for (const key of keys) await page.keyboard.press(key);
  };
  const tabTo = async (selector) => {
    for (let tabs = 0; !(await page.locator(`${selector}:focus`).count()); tabs++) await press(tabs < 40 ? "Tab" : assert.fail(selector));
  };
  await sees(page, "#agent", "Ada");
  await press("/", "b", "Enter", "ArrowDown");
  await sees(page, "#agent, #events .item", /^Bob \| .*start.* \| .*Stand -> Dash/);
  await press("[", "[");
  await sees(page, ACTIVE, "Legs | Stand | Arms | Ready");
  await press("n");
  await tabTo("#view");
  const before = await page.locator(box("Dash")).boundingBox();
  await press("ArrowLeft");
  assert.equal(Math.round((await page.locator(box("Dash")).boundingBox()).x - before.x), 60);
  await press("Tab", "Enter");
  await sees(page, ACTIVE, "Legs | Arms | Ready");
  await press("Enter");
  await sees(page, ACTIVE, "Legs | Dash | Arms | Ready");
  await tabTo("#scrub");
  await press("Home");
  await sees(page, "#moment", "The past · 0.000s");
  await press("+");
  assert.equal(Math.round((100 * (await page.locator(box("Dash")).boundingBox()).width) / before.width), 125);
});

test("both themes pass the checks of contrast and of roles", async (t) => {
  const game = await puppet(t);
  await game.do("hero", "Ada");
  await game.do("update", 1, 1);
  for (const word of ["drop", "stun", "hum"]) await game.do("send", word);
  const page = await open(t, game.url, { colorScheme: "dark", bypassCSP: true });
  await sees(page, "#events .item", /nobody handled/);
  await page.evaluate(axe.source);
  for (const background of ["rgb(23, 27, 35)", "rgb(255, 255, 255)"]) {
    assert.equal(await page.evaluate(() => getComputedStyle(document.body).backgroundColor), background);
    const { violations } = await page.evaluate(() => window.axe.run({ runOnly: ["wcag2a", "wcag2aa"] }));
    assert.deepEqual(violations.flatMap((it) => it.nodes.map((node) => `${node.html}: ${node.failureSummary}`)), []);
    await page.click("#theme");
  }
});
