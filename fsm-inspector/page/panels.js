// The frame of the page: its theme, and the panels around the chart, which can be resized and hidden.

import { byId, onKeys, set } from "page/dom.js";
import { recall, remember } from "page/settings.js";

/** In pixels. */
const [SMALLEST, STRIDE] = [120, 20];
const LARGEST_SHARE = { width: 0.4, height: 0.7 };

/**
 * @param {string} name
 * @param {"width" | "height"} side
 * @param {number} growth 1 if it grows as its edge moves right or down, and otherwise -1
 */
function setUpPanel(name, side, growth) {
  const [panel, edge, toggle] = [byId(name), byId(`${name}-edge`), byId(`${name}-toggle`)];
  const [stored, isWide] = [recall(`${name} size`), side === "width"];
  let [size, isHidden] = [typeof stored === "number" ? stored : undefined, recall(`${name} hidden`) === true];
  const largest = () => LARGEST_SHARE[side] * document.body.getBoundingClientRect()[side];
  const measure = () => panel.getBoundingClientRect()[side];
  const apply = () => {
    panel.hidden = edge.hidden = isHidden;
    set(toggle, { "aria-pressed": !isHidden });
    const limit = `${100 * LARGEST_SHARE[side]}${isWide ? "vw" : "vh"}`;
    byId("panels").style.setProperty(`--${name}`, isHidden ? "0px" : size ? `min(${size}px, ${limit})` : "");
    set(edge, { "aria-valuemin": SMALLEST, "aria-valuemax": Math.round(largest()), "aria-valuenow": Math.round(measure()) });
  };
  const resize = (/** @type {number} */ wanted) => {
    size = Math.round(Math.max(SMALLEST, Math.min(largest(), wanted)));
    remember(`${name} size`, size);
    apply();
  };
  toggle.onclick = () => {
    isHidden = !isHidden;
    remember(`${name} hidden`, isHidden);
    apply();
  };
  edge.onpointerdown = (down) => {
    const before = measure();
    down.preventDefault();
    edge.setPointerCapture(down.pointerId);
    edge.onpointermove = (move) => resize(before + growth * (isWide ? move.clientX - down.clientX : move.clientY - down.clientY));
  };
  edge.onlostpointercapture = () => (edge.onpointermove = null);
  const [back, forth] = isWide ? ["ArrowLeft", "ArrowRight"] : ["ArrowUp", "ArrowDown"];
  onKeys({ [back]: () => resize(measure() - growth * STRIDE), [forth]: () => resize(measure() + growth * STRIDE) }, edge);
  apply();
}

function setUpTheme() {
  const [{ style }, stored] = [document.documentElement, recall("theme")];
  if (stored === "light" || stored === "dark") style.colorScheme = stored;
  byId("theme").onclick = () => {
    const isDark = style.colorScheme ? style.colorScheme === "dark" : matchMedia("(prefers-color-scheme: dark)").matches;
    style.colorScheme = isDark ? "light" : "dark";
    remember("theme", style.colorScheme);
  };
}

export function setUpFrame() {
  setUpTheme();
  setUpPanel("side", "width", 1);
  setUpPanel("why", "width", -1);
  setUpPanel("timeline", "height", -1);
}
