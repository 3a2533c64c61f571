// Times the page in a real browser, beside a small chart and a small crowd. Run it with `.ci/inspector --measure`.

import { test } from "node:test";
import { setTimeout as sleep } from "node:timers/promises";
import { GUARD, open, puppet, sees, tangle } from "../tests/browser/harness.js";

for (const states of [5, 200]) {
  test(`from the address to a painted chart of ${states} states`, async (t) => {
    const game = await puppet(t);
    await game.do("agent", "large", tangle(states, states));
    const page = await open(t, game.url);
    const times = [];
    for (let round = 0; round < 5; round++) {
      await page.reload({ waitUntil: "commit" });
      await page.waitForFunction(() => document.querySelector(".box"));
      times.push(await page.evaluate(() => new Promise((end) => requestAnimationFrame(() => setTimeout(() => end(performance.now()))))));
    }
    t.diagnostic(`median ${times.sort((a, b) => a - b)[2].toFixed()} ms`);
  });
}

for (const agents of [10, 1000]) {
  test(`frames of the page with ${agents} agents`, async (t) => {
    const game = await puppet(t);
    // Each switches on every tenth frame.
    const restless = `${GUARD.replace("time > 1 and keys > 0", "time > 0.16")}\ntransitions = [{ after = "160ms", to = "lock_gate" }]`;
    for (let agent = 0; agent < agents; agent++) await game.do("agent", `guard ${agent}`, restless);
    const page = await open(t, game.url);
    await sees(page, "#status", "Live");
    let gaps;
    void page.evaluate(async () => {
      const times = [];
      while (times.length < 600) times.push(await new Promise(requestAnimationFrame));
      return times.slice(1).map((it, index) => it - times[index]).sort((a, b) => a - b);
    }).then((it) => (gaps = it));
    while (!gaps) await Promise.all([game.do("update", 1 / 60), sleep(16)]);
    t.diagnostic(`median ${gaps[300].toFixed(1)} ms, 99th percentile ${gaps[593].toFixed(1)} ms, longest ${gaps[598].toFixed(1)} ms`);
  });
}
