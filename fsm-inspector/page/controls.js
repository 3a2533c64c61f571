// The controls of a sandbox, which take the place of the list of agents.

import { byId, html, input, onKeys, set, sync, write } from "page/dom.js";
import { tidy } from "page/words.js";

/**
 * @typedef {{name: string, value: number | boolean | null, description: string | null, range: [number, number] | null}} Control
 * @typedef {{inputs: number, is_playing: boolean, speed: number, seed: number,
 *   messages: Control[], decisions: Control[], values: Control[], memories: Control[], finishing: Control[]}} Settings
 * @typedef {(wish: object, topic?: string) => void} Send A wish that is still waiting gives way to a later one of its topic.
 */

/**
 * @param {string} type
 * @param {string} label
 */
function field(type, label) {
  const element = /** @type {HTMLInputElement} */ (html("input"));
  set(element, { type, "aria-label": label });
  return element;
}

/**
 * What the reader is typing is left alone.
 * @param {HTMLInputElement} element
 * @param {number} value
 */
function fill(element, value) {
  const text = tidy(String(value));
  if (element.value !== text && !element.dataset.typed) element.value = text;
}

/**
 * Has a number taken when the reader has finished typing it.
 * @param {HTMLInputElement} element
 * @param {(value: number) => void} take
 */
function onNumber(element, take) {
  element.oninput = () => (element.dataset.typed = "yes");
  element.onblur = () => delete element.dataset.typed;
  element.onchange = () => {
    delete element.dataset.typed;
    if (element.value !== "") take(element.valueAsNumber);
  };
}

export class Controls {
  /** @type {Settings | undefined} */
  #settings;

  /** @param {Send} send */
  constructor(send) {
    this.send = send;
    const inSandbox = (/** @type {() => object} */ wish) => () => void (this.#settings && send(wish()));
    const [play, step] = [inSandbox(() => ({ play: !this.#settings?.is_playing })), inSandbox(() => ({ step: {} }))];
    [byId("play").onclick, byId("step").onclick] = [play, step];
    onKeys({ p: play, ".": step });
    input("speed").onchange = () => send({ speed: Number(input("speed").value) });
    byId("restart").onclick = () => send({ restart: { seed: this.#settings?.seed } });
    onNumber(input("seed"), (seed) => input("seed").reportValidity() && send({ restart: { seed } }));
  }

  /**
   * @param {Settings | undefined} settings with none, this is no sandbox
   * @param {boolean} isLive
   * @param {boolean} isBusy then the sandbox has yet to hear of a change, and would undo it
   */
  show(settings, isLive, isBusy) {
    this.#settings = isLive ? settings : undefined;
    [byId("crowd").hidden, byId("controls").hidden] = [Boolean(settings), !settings];
    set(byId("controls"), { disabled: isLive ? null : "" });
    if (!settings || isBusy) return;
    write(byId("play"), settings.is_playing ? "Pause" : "Play");
    if (Number(input("speed").value) !== settings.speed) input("speed").value = String(settings.speed);
    if (!input("seed").dataset.typed) input("seed").value = String(settings.seed);

    this.#section("messages", settings.messages, (it) => this.#button("message", it));
    this.#section("finishing", settings.finishing, (it) => this.#button("finish", it));
    this.#section("decisions", settings.decisions, (it) => this.#switch(it));
    this.#section("values", settings.values, (it) => this.#number("value", it));
    this.#section("memory", settings.memories, (it) => this.#number("memory", it));
  }

  /**
   * @param {string} id
   * @param {Control[]} controls
   * @param {(control: Control) => HTMLElement} make
   */
  #section(id, controls, make) {
    byId(id).hidden = !controls.length;
    sync(byId(id).children[1], controls.map((it) => ({ ...it, key: it.name })), make, (element, { value, description }) => {
      set(element, { title: description });
      for (const it of element.querySelectorAll("input")) {
        if (typeof value === "number") fill(it, value);
        else it.checked = Boolean(value);
      }
    });
  }

  /**
   * @param {string} verb
   * @param {Control} control
   */
  #button(verb, { name }) {
    const button = html("button", "", name);
    button.onclick = () => this.send({ [verb]: { name } });
    return button;
  }

  /** @param {Control} control */
  #switch({ name }) {
    const box = field("checkbox", name);
    set(box, { role: "switch" });
    box.onchange = () => this.send({ decision: { name, value: box.checked } });
    return html("label", "switch", box, html("span", "", name));
  }

  /**
   * @param {string} verb
   * @param {Control} control
   */
  #number(verb, { name, range }) {
    const [typed, dragged] = [field("number", name), field("range", `${name}, by dragging`)];
    const take = (/** @type {number} */ value) => {
      for (const it of [typed, dragged]) fill(it, value);
      this.send({ [verb]: { name, value } }, `${verb} ${name}`);
    };
    set(typed, { step: "any" });
    onNumber(typed, take);
    if (!range) return html("div", "number", html("span", "", name), typed);
    // A round step, of which the range has from 20 to 200.
    set(dragged, { min: range[0], max: range[1], step: 10 ** Math.floor(Math.log10((range[1] - range[0]) / 20)) || 1 });
    dragged.oninput = () => take(dragged.valueAsNumber);
    return html("div", "number", html("span", "", name), typed, dragged);
  }
}
